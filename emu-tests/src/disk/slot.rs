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
        if !self.device().is_on {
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
        let dos = &mut self.device_mut().dos;
        dos.forget_disk();
        dos.mechanism.swap(disk, now)
    }

    /// The disk in drive 8, as it would be if the power went now.
    pub fn disk(&self) -> Option<Disk> {
        self.device().dos.mechanism.disk_at(self.cpu.cycles)
    }

    /// Changes the disk where it is, as to fill or protect it. The drive first finishes what it is writing.
    pub fn change_disk<R>(&mut self, change: impl FnOnce(&mut Disk) -> R) -> Option<R> {
        let dos = &mut self.device_mut().dos;
        let disk = dos.mechanism.finished_disk()?;
        let before = disk.clone();
        let result = change(disk);
        dos.adopt_map(&before);
        Some(result)
    }

    /// Switches drive 8 on, with whatever disk it has.
    pub fn attach_drive(&mut self) {
        if !self.device().is_on {
            self.power_drive(true);
        }
    }

    /// Switches drive 8 off, so that nothing answers on the bus. The disk stays in it.
    pub fn remove_drive(&mut self) {
        self.power_drive(false);
    }

    fn power_drive(&mut self, is_on: bool) {
        let now = self.cpu.cycles;
        self.device_mut().set_power(is_on, now);
        self.cpu.memory.chips.serial.wire.rest();
    }

    /// Chooses how long the drive takes from now on.
    pub fn set_drive_time(&mut self, time: DriveTime) {
        self.device_mut().dos.mechanism.is_timed = time == DriveTime::Real;
    }

    /// What the drive's command channel would say, if the drive is on. Asking here does not clear it.
    pub fn drive_status(&self) -> Option<DriveStatus> {
        self.device().is_on.then(|| self.device().dos.status())
    }

    /// A number that grows for as long as the drive is used or busy.
    pub fn drive_work(&self) -> u64 {
        let device = self.device();
        let mechanism = &device.dos.mechanism;
        device.bytes_moved
            + mechanism.time_spent.saturating_sub(mechanism.time.saturating_sub(self.cpu.cycles))
    }
}
