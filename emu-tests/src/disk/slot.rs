//! What a person does with drive 8: switching it, and putting disks in and taking them out.

use super::{Device, Disk, DriveStatus};
use crate::C64;

/// How long the drive takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DriveTime {
    /// Next to no time.
    #[default]
    Instant,
    /// As long as a stock 1541.
    Real,
}

impl C64 {
    pub(crate) fn device(&self) -> &Device {
        &self.cpu.memory.chips.serial.device
    }

    pub(crate) fn device_mut(&mut self) -> &mut Device {
        &mut self.cpu.memory.chips.serial.device
    }

    /// Puts a disk in drive 8, in place of any other. A new machine has no drive, and gets one by this.
    pub fn insert_disk(&mut self, disk: Disk) {
        self.choose_drive(Some(&disk));
        if !self.drive_is_on() {
            self.attach_drive();
            self.device_mut().dos.set_status(DriveStatus::default());
        }
        self.swap_disk(Some(disk));
    }

    /// Takes the disk out, as it is at this moment. Open files are not closed.
    pub fn eject_disk(&mut self) -> Option<Disk> {
        self.swap_disk(None)
    }

    fn swap_disk(&mut self, disk: Option<Disk>) -> Option<Disk> {
        let now = self.cpu.cycles;
        if let Some(drive) = self.real_drive_mut() {
            return drive.swap(now, disk);
        }
        let dos = &mut self.device_mut().dos;
        dos.forget_disk();
        dos.mechanism.swap(disk, now)
    }

    /// The disk in drive 8, as it would be if the power went now.
    pub fn disk(&self) -> Option<Disk> {
        match self.real_drive() {
            Some(drive) => drive.get().disk(self.cpu.cycles),
            None => self.device().dos.mechanism.disk_at(self.cpu.cycles),
        }
    }

    /// Changes the disk where it is, as to fill or protect it. The drive first finishes what it is writing.
    /// A real 1541 then sees the disk taken out and put back.
    pub fn change_disk<R>(&mut self, change: impl FnOnce(&mut Disk) -> R) -> Option<R> {
        let now = self.cpu.cycles;
        if let Some(drive) = self.real_drive_mut() {
            return drive.change_disk(now, change);
        }
        let dos = &mut self.device_mut().dos;
        let disk = dos.mechanism.finished_disk()?;
        let before = disk.clone();
        let result = change(disk);
        dos.adopt_map(&before);
        Some(result)
    }

    /// Switches drive 8 on, with whatever disk it has.
    pub fn attach_drive(&mut self) {
        if !self.drive_is_on() {
            self.power_drive(true);
        }
    }

    /// Switches drive 8 off, so that nothing answers on the bus. The disk stays in it.
    pub fn remove_drive(&mut self) {
        self.power_drive(false);
    }

    fn power_drive(&mut self, is_on: bool) {
        self.cpu.memory.chips.serial.set_drive_power(is_on, self.cpu.cycles);
    }

    pub(super) fn drive_is_on(&self) -> bool {
        self.cpu.memory.chips.serial.drive_is_on()
    }

    /// Chooses how long the drive takes from now on. A real 1541 always takes its time.
    pub fn set_drive_time(&mut self, time: DriveTime) {
        self.device_mut().dos.mechanism.is_timed = time == DriveTime::Real;
    }

    /// What the drive's command channel would say, if the drive is on. Asking here does not clear it.
    /// A real 1541 has none once a loader has taken that part of its memory.
    pub fn drive_status(&self) -> Option<DriveStatus> {
        match self.real_drive() {
            Some(drive) => drive.get().status(self.cpu.cycles),
            None => self.device().is_on.then(|| self.device().dos.status()),
        }
    }

    /// A number that grows for as long as the drive is used or busy.
    pub fn drive_work(&self) -> u64 {
        let device = self.device();
        let mechanism = &device.dos.mechanism;
        device.bytes_moved
            + self.real_drive().map_or(0, |drive| drive.get().work())
            + mechanism.time_spent.saturating_sub(mechanism.time.saturating_sub(self.cpu.cycles))
    }
}
