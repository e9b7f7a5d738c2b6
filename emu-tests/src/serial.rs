//! The three lines of the serial bus. Each is low while anything on the bus pulls it.

use crate::disk::{Device, Wire};
use crate::drive::SharedDrive;

/// Bits of the second CIA's port A. A 1 in an output pulls its line.
const ATTENTION_OUT: u8 = 0x08;
const CLOCK_OUT: u8 = 0x10;
const DATA_OUT: u8 = 0x20;
const CLOCK_IN: u8 = 0x40;
const DATA_IN: u8 = 0x80;

/// Which lines are pulled low.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Lines {
    pub attention: bool,
    pub clock: bool,
    pub data: bool,
}

#[derive(Clone, Default)]
pub struct SerialBus {
    pub computer: Lines,
    /// The real 1541, while that is drive 8.
    pub drive: Option<SharedDrive>,
    /// What that pulled when it last caught up.
    drive_pulls: Lines,
    /// The drive that needs no ROM.
    pub device: Box<Device>,
    pub wire: Wire,
    /// The computer has used the port while that drive is on, so [`C64::attend_to_device`](crate::C64) is due.
    pub needs_attention: bool,
}

impl SerialBus {
    /// The second CIA has put `port` on its pins.
    pub fn set_outputs(&mut self, port: u8, now: u64) {
        let pulls = |output: u8| port & output != 0;
        self.computer =
            Lines { attention: pulls(ATTENTION_OUT), clock: pulls(CLOCK_OUT), data: pulls(DATA_OUT) };
        if let Some(drive) = &mut self.drive {
            drive.get_mut().set_lines(now, self.computer);
        }
        if self.device.is_on {
            self.wire.follow(&mut self.device, self.computer, now);
            self.needs_attention = true;
        }
    }

    /// The CIA is about to read its port.
    pub fn catch_up(&mut self, now: u64) {
        if let Some(drive) = &mut self.drive {
            self.drive_pulls = drive.get_mut().pulls(now);
        }
        if self.device.is_on {
            self.wire.before_read(&mut self.device, self.computer, now);
            self.needs_attention = true;
        }
    }

    /// Switches drive 8 off, and then on if `is_on`.
    pub fn set_drive_power(&mut self, is_on: bool, now: u64) {
        self.drive_pulls = Lines::default();
        let Some(drive) = self.drive.as_mut().map(SharedDrive::get_mut) else {
            self.device.set_power(is_on, now);
            return self.wire.rest();
        };
        drive.switch_off(now);
        if is_on {
            drive.switch_on(now, self.computer);
            drive.skip_self_test();
        }
    }

    pub fn drive_is_on(&self) -> bool {
        self.drive.as_ref().map_or(self.device.is_on, |drive| drive.get().is_on())
    }

    /// The bus when the power has gone at `now` and is back, with the drive as it was switched.
    pub fn after_power_cut(&mut self, now: u64) -> Self {
        let was_on = self.drive_is_on();
        self.set_drive_power(false, now);
        let (drive, device) = (self.drive.take(), std::mem::take(&mut self.device));
        let mut bus = Self { drive, device, ..Self::default() };
        bus.set_drive_power(was_on, 0);
        bus
    }

    /// What the CIA reads on its port, given what it drives itself.
    pub fn pins(&self, port: u8) -> u8 {
        let device_pulls = self.wire.pulled(&self.device);
        let clock = self.computer.clock || self.drive_pulls.clock || device_pulls.clock;
        let data = self.computer.data || self.drive_pulls.data || device_pulls.data;
        port & !(u8::from(clock) * CLOCK_IN) & !(u8::from(data) * DATA_IN)
    }
}
