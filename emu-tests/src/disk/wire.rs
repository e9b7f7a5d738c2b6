//! The device's end of the serial bus's lines: Commodore's protocol, bit by bit, for any ROM or program.
//!
//! Nothing here runs by itself. The computer's reads and writes of its port move it on, and so it is never too
//! fast for the computer, whatever the VIC-II does.

use super::Device;
use super::dos::Offer;
use crate::serial::Lines;

/// The computer reads its port until two reads agree, so it is sure of a state that it has read this often.
const READS_TO_NOTICE: u8 = 3;
/// A talker marks its last byte by not starting on it for this many cycles.
const LAST_BYTE_PAUSE: u64 = 256;
const BITS: u8 = 8;

#[derive(Clone, Copy, Default, PartialEq)]
enum Phase {
    /// With DATA held if the device listens, and CLOCK if it talks.
    #[default]
    BetweenBytes,
    /// ATN has fallen, and CLOCK is yet to.
    Alerted,
    ReadyToReceive,
    /// DATA is held for a moment, to say that the pause before the last byte was noticed.
    ConfirmingLast,
    /// A bit is read when CLOCK is let go, and is over when that is pulled again.
    AwaitingBit(u8),
    AfterBit(u8),
    ConfirmingByte,
    /// The computer is yet to let CLOCK go, so that the device can talk.
    Turning,
    ReadyToSend,
    /// Before the last byte, the computer pulls DATA and lets it go again.
    PausingForLast,
    LastIsConfirmed,
    /// Some ROMs want to see DATA high before the first bit.
    Starting,
    SettingBit(u8),
    ShowingBit(u8),
    AwaitingConfirmation,
}

#[derive(Clone, Default)]
pub struct Wire {
    phase: Phase,
    /// How often the computer has read the port in this phase, and when it first did.
    reads: u8,
    first_read_at: u64,
    byte: u8,
    is_last: bool,
    byte_began_at: u64,
}

impl Wire {
    /// For when the built-in KERNAL has moved a byte without the lines.
    pub fn rest(&mut self) {
        *self = Self::default();
    }

    pub fn is_ready_to_send(&self) -> bool {
        self.phase == Phase::ReadyToSend
    }

    /// The lines that the device pulls.
    pub fn pulled(&self, device: &Device) -> Lines {
        let is_zero = |bit: u8| self.byte >> bit & 1 == 0;
        let (clock, data) = match self.phase {
            Phase::BetweenBytes => (device.is_talker(), device.is_listening()),
            Phase::Alerted | Phase::ConfirmingLast | Phase::ConfirmingByte => (false, true),
            Phase::SettingBit(bit) => (true, is_zero(bit)),
            Phase::ShowingBit(bit) => (false, is_zero(bit)),
            Phase::Starting | Phase::AwaitingConfirmation => (true, false),
            _ => (false, false),
        };
        Lines { attention: false, clock, data }
    }

    /// The computer is about to read its port.
    pub fn before_read(&mut self, device: &mut Device, computer: Lines, now: u64) {
        self.follow(device, computer, now);
        if self.reads == 0 {
            self.first_read_at = now;
        }
        self.reads = self.reads.saturating_add(1);
    }

    /// The computer pulls these lines.
    pub fn follow(&mut self, device: &mut Device, computer: Lines, now: u64) {
        if device.has_attention() != computer.attention {
            device.set_attention(computer.attention);
            self.enter(match computer.attention {
                true => Phase::Alerted,
                false if device.is_talker() => Phase::Turning,
                false => Phase::BetweenBytes,
            });
        }
        while let Some(phase) =
            self.receive(device, computer, now).or_else(|| self.send(device, computer, now))
        {
            self.enter(phase);
        }
    }

    fn enter(&mut self, phase: Phase) {
        (self.phase, self.reads) = (phase, 0);
    }

    fn is_noticed(&self) -> bool {
        self.reads >= READS_TO_NOTICE
    }

    /// The next phase of listening, if it has come.
    fn receive(&mut self, device: &mut Device, computer: Lines, now: u64) -> Option<Phase> {
        let has_paused = self.is_noticed() && now >= self.first_read_at + LAST_BYTE_PAUSE;
        Some(match self.phase {
            Phase::Alerted if computer.clock => Phase::BetweenBytes,
            Phase::BetweenBytes if !computer.clock && device.is_listening() && device.is_free(now) => {
                (self.is_last, self.byte_began_at) = (false, now);
                Phase::ReadyToReceive
            }
            Phase::ReadyToReceive if computer.clock => Phase::AwaitingBit(0),
            Phase::ReadyToReceive if has_paused && !self.is_last => Phase::ConfirmingLast,
            Phase::ConfirmingLast if self.is_noticed() || computer.clock => {
                self.is_last = true;
                Phase::ReadyToReceive
            }
            Phase::AwaitingBit(bit) if !computer.clock => {
                self.byte = self.byte >> 1 | u8::from(!computer.data) << 7;
                Phase::AfterBit(bit)
            }
            Phase::AfterBit(bit) if computer.clock && bit + 1 < BITS => Phase::AwaitingBit(bit + 1),
            Phase::AfterBit(_) if computer.clock => {
                device.take(self.byte, self.is_last, self.byte_began_at);
                Phase::ConfirmingByte
            }
            Phase::ConfirmingByte if self.is_noticed() || !computer.clock => Phase::BetweenBytes,
            _ => return None,
        })
    }

    /// The next phase of talking, if it has come.
    fn send(&mut self, device: &mut Device, computer: Lines, now: u64) -> Option<Phase> {
        Some(match self.phase {
            Phase::Turning if !computer.clock => Phase::BetweenBytes,
            Phase::BetweenBytes if self.is_noticed() && device.is_talker() && device.is_free(now) => {
                Phase::ReadyToSend
            }
            Phase::ReadyToSend if !computer.data => {
                let Some(Offer { byte, is_last }) = device.offer() else { return Some(Phase::BetweenBytes) };
                (self.byte, self.byte_began_at) = (byte, now);
                if is_last { Phase::PausingForLast } else { Phase::Starting }
            }
            Phase::PausingForLast if computer.data => Phase::LastIsConfirmed,
            Phase::LastIsConfirmed if !computer.data => Phase::Starting,
            Phase::Starting if self.is_noticed() => Phase::SettingBit(0),
            Phase::SettingBit(bit) if self.is_noticed() => Phase::ShowingBit(bit),
            Phase::ShowingBit(bit) if self.is_noticed() && bit + 1 < BITS => Phase::SettingBit(bit + 1),
            Phase::ShowingBit(_) if self.is_noticed() => Phase::AwaitingConfirmation,
            Phase::AwaitingConfirmation if computer.data => {
                device.give(self.byte_began_at);
                Phase::BetweenBytes
            }
            _ => return None,
        })
    }
}
