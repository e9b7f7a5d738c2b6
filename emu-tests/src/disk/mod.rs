//! Disks, and a drive for them that needs no ROM.
//!
//! From the bottom up: a [`Disk`] is sectors, the `mechanism` reads and writes them in a 1541's time, the `dos`
//! makes files and channels of them, the `device` gives those to the serial bus, and the `wire` works its lines.

mod bam;
mod booting;
pub mod device;
mod dos;
mod entry;
mod files;
mod folder;
mod format;
mod image;
mod layout;
mod mechanism;
mod names;
mod quick_load;
mod slot;
mod status;
mod wire;

pub use device::Device;
pub use dos::{LOAD_CHANNEL, SAVE_CHANNEL};
pub use entry::FileKind;
pub use files::File;
pub use folder::FolderChange;
pub use format::{Block, Format, Sector};
pub use image::{Disk, DiskError};
pub use slot::DriveTime;
pub use status::DriveStatus;
pub use wire::Wire;
