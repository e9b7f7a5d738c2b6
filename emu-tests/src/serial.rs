//! The three lines of the serial bus. Each is low while anything on the bus pulls it.

use crate::disk::{Device, Wire};
use crate::drive::Drive;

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
    /// The real 1541, if there is a ROM for it.
    pub drive: Option<Box<Drive>>,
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
            drive.set_lines(now, self.computer);
        }
        if self.device.is_on {
            self.wire.follow(&mut self.device, self.computer, now);
            self.needs_attention = true;
        }
    }

    /// The CIA is about to read its port.
    pub fn catch_up(&mut self, now: u64) {
        if let Some(drive) = &mut self.drive {
            self.drive_pulls = drive.pulls(now);
        }
        if self.device.is_on {
            self.wire.before_read(&mut self.device, self.computer, now);
            self.needs_attention = true;
        }
    }

    /// What the CIA reads on its port, given what it drives itself.
    pub fn pins(&self, port: u8) -> u8 {
        let device_pulls = self.wire.pulled(&self.device);
        let clock = self.computer.clock || self.drive_pulls.clock || device_pulls.clock;
        let data = self.computer.data || self.drive_pulls.data || device_pulls.data;
        port & !(u8::from(clock) * CLOCK_IN) & !(u8::from(data) * DATA_IN)
    }
}
