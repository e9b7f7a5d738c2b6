//! Disks and the drive that needs no ROM, as a program and a test see them.

mod folders;
mod support;
