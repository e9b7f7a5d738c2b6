//! A save as a file on a disk.

use rpg64_emu::{Disk, FileKind};

pub const VERSION_OFFSET: usize = 2;
const FIRST_FILE: &str = "SAVE 3ADE 1A";

/// The only save that the disk has.
pub fn taken_from(disk: &Disk) -> Vec<u8> {
    disk.file(FIRST_FILE).unwrap().expect("there is a save")
}

pub fn put_on(disk: &mut Disk, file: &[u8]) {
    disk.add_file(FIRST_FILE, FileKind::Sequential, file).unwrap();
}
