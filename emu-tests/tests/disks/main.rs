//! Disks and the drive that needs no ROM, as a program and a test see them.

mod comparison;
mod folders;
mod images;
mod lines;
mod sessions;
mod speed;
mod starting;
mod support;
mod timing;
