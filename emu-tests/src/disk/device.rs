//! The drive as a device on the serial bus, a byte at a time: who is addressed, and which channel is meant.
//!
//! The built-in KERNAL calls this directly. A ROM reaches it over the bus's lines.

use super::dos::{COMMAND_CHANNEL, Dos, Offer};
use crate::Crash;

/// The commands that address a device. Its number is added.
pub const LISTEN: u8 = 0x20;
pub const TALK: u8 = 0x40;
pub const UNLISTEN: u8 = 0x3F;
pub const UNTALK: u8 = 0x5F;
/// The commands that may follow. The channel's number is added.
pub const DATA: u8 = 0x60;
pub const CLOSE: u8 = 0xE0;
pub const OPEN: u8 = 0xF0;
const CHANNEL: u8 = 0x0F;
/// More than any request that the DOS accepts.
const LONGEST_TEXT: usize = 64;

/// What a byte takes between a C64 and a 1541, in the computer's cycles.
const COMMAND_CYCLES: u64 = 2_300;
const TO_DRIVE_CYCLES: u64 = 1_230;
const FROM_DRIVE_CYCLES: u64 = 1_965;

#[derive(Clone, Copy, Default, PartialEq)]
enum Role {
    #[default]
    Idle,
    Listener,
    Talker,
    /// Another device is addressed, so this one ignores the rest of the command.
    Bystander,
}

#[derive(Clone, Default)]
pub struct Device {
    pub dos: Dos,
    pub is_on: bool,
    /// How many bytes have gone to or from it.
    pub bytes_moved: u64,
    /// When the latest of them is through.
    pub transfer_ends_at: u64,
    /// How many it has given since it was last addressed.
    pub bytes_given: u64,
    /// That count when the computer's use of the bytes was last looked at, and whether a ROM's LOAD takes them.
    pub looked_at: Option<u64>,
    pub feeds_load: bool,
    /// The computer holds ATN low, so bytes are commands.
    has_attention: bool,
    role: Role,
    channel: u8,
    is_opening: bool,
    /// A name or a command, as far as it has come.
    text: Vec<u8>,
    /// One that is whole, with its channel. It is acted on when the bus is next let go.
    request: Option<(u8, Vec<u8>)>,
}

impl Device {
    /// Writes that were still to come are lost, and so are open files.
    pub fn set_power(&mut self, is_on: bool, now: u64) {
        let mut dos = std::mem::take(&mut self.dos);
        dos.mechanism.stop(now);
        dos.reset();
        *self = Self { dos, is_on, bytes_moved: self.bytes_moved, ..Self::default() };
    }

    pub fn set_attention(&mut self, has_attention: bool) {
        match (std::mem::replace(&mut self.has_attention, has_attention), has_attention) {
            (false, true) => {
                (self.role, self.bytes_given, self.looked_at, self.feeds_load) = (Role::Idle, 0, None, false);
            }
            (true, false) => {
                self.request.take().into_iter().for_each(|(channel, text)| self.dos.open(channel, &text))
            }
            _ => {}
        }
    }

    pub fn has_attention(&self) -> bool {
        self.has_attention
    }

    pub fn is_free(&self, now: u64) -> bool {
        self.dos.mechanism.time <= now
    }

    pub fn is_talker(&self) -> bool {
        self.role == Role::Talker && !self.has_attention
    }

    /// Whether it would take a byte.
    pub fn is_listening(&self) -> bool {
        match self.role {
            Role::Bystander => false,
            _ if self.has_attention => self.is_on,
            Role::Listener => self.wants_text() || self.dos.can_write(self.channel),
            Role::Idle | Role::Talker => false,
        }
    }

    fn wants_text(&self) -> bool {
        self.is_opening || self.channel == COMMAND_CHANNEL
    }

    /// The channel that was named last.
    pub fn channel(&self) -> u8 {
        self.channel
    }

    /// For a byte whose transfer began at `now`, or as soon after as the drive was free.
    pub fn take(&mut self, byte: u8, is_last: bool, now: u64) {
        self.transfer(now, if self.has_attention { COMMAND_CYCLES } else { TO_DRIVE_CYCLES });
        if self.has_attention {
            self.obey(byte);
        } else if self.wants_text() {
            self.text.extend((self.text.len() < LONGEST_TEXT).then_some(byte));
            self.request = is_last.then(|| (self.channel, std::mem::take(&mut self.text)));
        } else {
            self.dos.write(self.channel, byte, is_last);
        }
    }

    fn obey(&mut self, command: u8) {
        let number = self.dos.device_number();
        match command {
            UNLISTEN | UNTALK => self.role = Role::Idle,
            _ if command == LISTEN | number => self.role = Role::Listener,
            _ if command == TALK | number => self.role = Role::Talker,
            _ if command & DATA != DATA || self.role == Role::Idle => self.role = Role::Bystander,
            _ => {
                (self.channel, self.is_opening) = (command & CHANNEL, command & !CHANNEL == OPEN);
                if command & !CHANNEL == CLOSE {
                    self.dos.close(self.channel);
                }
            }
        }
    }

    /// The byte that it would send next. With none, it stops talking.
    pub fn offer(&mut self) -> Option<Offer> {
        let offer = self.is_talker().then(|| self.dos.offer(self.channel))?;
        if offer.is_none() {
            self.role = Role::Idle;
            if self.feeds_load {
                self.dos.crash.get_or_insert(Crash::EndlessLoad(self.dos.status()));
            }
        }
        offer
    }

    /// For when the offer was taken, in a transfer that began as for [`take`](Self::take).
    pub fn give(&mut self, now: u64) {
        self.transfer(now, FROM_DRIVE_CYCLES);
        self.feeds_load &= self.dos.offer(self.channel).is_some_and(|offer| !offer.is_last);
        self.bytes_given += 1;
        self.dos.advance(self.channel);
    }

    /// Takes as long as the drive is busy, and then `cycles`.
    pub fn transfer(&mut self, now: u64, cycles: u64) {
        let mechanism = &mut self.dos.mechanism;
        mechanism.settle(now);
        mechanism.time = mechanism.time.max(now);
        mechanism.spend(cycles);
        self.transfer_ends_at = mechanism.time;
        self.bytes_moved += 1;
    }
}
