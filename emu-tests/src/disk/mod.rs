//! Disks, and a drive for them that needs no ROM.

mod format;
mod image;

pub use format::{Block, Format, Sector};
pub use image::{Disk, DiskError};
