//! Which of the two is drive 8. With its ROM it is the real 1541, except for a disk that none can read.

use super::{Drive, SharedDrive};
use crate::{C64, Disk, Format};

impl C64 {
    pub(crate) fn real_drive(&self) -> Option<&SharedDrive> {
        self.cpu.memory.chips.serial.drive.as_ref()
    }

    pub(crate) fn real_drive_mut(&mut self) -> Option<&mut Drive> {
        self.cpu.memory.chips.serial.drive.as_mut().map(SharedDrive::get_mut)
    }

    /// Makes drive 8 the one for this disk, or for none. If that is the other, it is empty and off.
    pub(crate) fn choose_drive(&mut self, disk: Option<&Disk>) {
        let is_of_1541 = disk.is_none_or(|disk| matches!(disk.format(), Format::D64 { .. }));
        let rom = self.cpu.memory.roms.as_ref().and_then(|roms| roms.drive.clone()).filter(|_| is_of_1541);
        if rom.is_some() == self.real_drive().is_some() {
            return;
        }
        self.remove_drive();
        self.eject_disk();
        self.device_mut().bytes_moved += self.real_drive().map_or(0, |drive| drive.get().work());
        let video = self.video();
        self.cpu.memory.chips.serial.drive = rom.map(|rom| SharedDrive::new(Drive::new(rom, video)));
    }
}
