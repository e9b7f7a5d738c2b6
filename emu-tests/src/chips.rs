//! The chips at $D000, and the interrupt lines. A chip is brought up to date only when that matters.

use crate::Video;
use crate::cia::{Cia, PORT_A, PORT_B};
use crate::controls::Controls;
use crate::sid::Sid;
use crate::vic::Vic;
use crate::vic::registers::{BANK, VideoMemory};

const VIC: std::ops::Range<usize> = 0xD000..0xD400;
const SID: std::ops::Range<usize> = 0xD400..0xD800;
const CIAS: std::ops::Range<usize> = 0xDC00..0xDE00;
const CIA_MIRRORS: usize = 0xF0;
const SERIAL_PORT: usize = 0xDD00;
/// CLOCK and DATA. The two bits above them read the same lines.
const SERIAL_OUTPUTS: u8 = 0x30;

/// An interrupt line, with the times that let the processor see it as it was a few cycles ago.
#[derive(Clone, Copy)]
pub struct Line {
    pub fell_at: u64,
    rose_at: u64,
}

impl Line {
    pub const HIGH: Self = Self { fell_at: 0, rose_at: 0 };

    pub fn is_low(&self) -> bool {
        self.rose_at == u64::MAX
    }

    pub fn set(&mut self, low: bool, time: u64) {
        match (self.is_low(), low) {
            (false, true) => *self = Self { fell_at: time, rose_at: u64::MAX },
            (true, false) => self.rose_at = time,
            _ => {}
        }
    }

    fn was_low_at(&self, time: u64) -> bool {
        self.fell_at <= time && time <= self.rose_at && self.rose_at != 0
    }
}

#[derive(Clone)]
pub struct Chips {
    pub vic: Vic,
    pub cias: [Cia; 2],
    pub controls: Controls,
    sid: Sid,
    pub now: u64,
    /// Until this time, the processor runs without looking at anything else.
    pub next_event: u64,
    /// When the NMI line fell, if the processor has yet to answer.
    pub nmi_at: Option<u64>,
    /// All the cycles for which the VIC-II has stopped the processor.
    pub stolen: u64,
    /// The instruction is one that writes the old value back before the new one.
    pub is_modifying: bool,
    /// Set by every read, for whoever clears it first.
    pub was_read: bool,
    last_read: u8,
}

impl Chips {
    pub fn new(video: Video) -> Self {
        Self {
            vic: Vic::new(video),
            cias: [Cia::new(), Cia::new()],
            controls: Controls::default(),
            sid: Sid::new(),
            now: 0,
            next_event: 0,
            nmi_at: None,
            stolen: 0,
            is_modifying: false,
            was_read: false,
            last_read: 0,
        }
    }

    pub fn call_for_attention(&mut self) {
        self.next_event = 0;
    }

    pub fn schedule(&mut self) {
        self.next_event = self.vic.next_event.min(self.cias[0].next_event).min(self.cias[1].next_event);
    }

    /// Runs to `time`, and on through the cycles that the VIC-II takes meanwhile, which it gives.
    pub fn catch_up(&mut self, time: u64, memory: VideoMemory) -> u64 {
        let mut stolen = 0;
        while self.vic.next_event <= time + stolen {
            stolen += self.vic.handle_event(memory);
        }
        self.now = self.now.max(time + stolen);
        self.stolen += stolen;
        for number in 0..2 {
            if self.cias[number].next_event <= self.now {
                self.cia(number);
            }
        }
        stolen
    }

    fn cia(&mut self, number: usize) -> &mut Cia {
        let cia = &mut self.cias[number];
        let was_low = cia.line.is_low();
        cia.advance_to(self.now);
        if number == 1 && cia.line.is_low() && !was_low {
            self.nmi_at.get_or_insert(cia.line.fell_at);
        }
        cia
    }

    pub fn irq_is_low(&self) -> bool {
        self.vic.line.is_low() || self.cias[0].line.is_low()
    }

    pub fn may_interrupt_since(&self, time: u64) -> bool {
        self.nmi_at.is_some() || self.vic.line.rose_at.max(self.cias[0].line.rose_at) >= time
    }

    pub fn irq_was_low_at(&self, time: u64) -> bool {
        self.vic.line.was_low_at(time) || self.cias[0].line.was_low_at(time)
    }

    /// What the processor would read, with none of the effects of reading.
    pub fn peek(&self, address: usize) -> u8 {
        if VIC.contains(&address) {
            self.vic.peek(address % 64)
        } else if SID.contains(&address) {
            let mut sid = self.sid.clone();
            sid.advance_to(self.now);
            sid.peek(address % 32)
        } else if let Some(port) = Self::keyboard_port(address) {
            self.controls.pins([PORT_A, PORT_B].map(|port| self.cias[0].port(port)))[port]
        } else if address & !CIA_MIRRORS == SERIAL_PORT {
            // The two lines of the serial bus read low while the computer itself pulls them.
            let pins = self.cias[1].port(PORT_A);
            pins & !((pins & SERIAL_OUTPUTS) << 2)
        } else if CIAS.contains(&address) {
            let mut cia = self.cias[address >> 8 & 1].clone();
            cia.advance_to(self.now);
            cia.peek(address % 16)
        } else {
            0
        }
    }

    /// What was last written to a register that cannot be read back.
    pub fn write_only_register(&self, address: usize) -> Option<u8> {
        SID.contains(&address).then(|| self.sid.written(address % 32)).flatten()
    }

    pub fn keyboard_port(address: usize) -> Option<usize> {
        (address >> 8 == CIAS.start >> 8 && address % 16 <= PORT_B).then_some(address % 16)
    }

    pub fn read(&mut self, address: usize) -> u8 {
        if SID.contains(&address) {
            self.sid.advance_to(self.now);
        } else if CIAS.contains(&address) {
            self.cia(address >> 8 & 1);
        }
        self.last_read = self.peek(address);
        if VIC.contains(&address) {
            self.vic.note_read(address % 64);
        } else if CIAS.contains(&address) {
            self.cias[address >> 8 & 1].note_read(address % 16);
            self.call_for_attention();
        }
        self.was_read = true;
        self.last_read
    }

    pub fn write(&mut self, address: usize, value: u8) {
        if std::mem::take(&mut self.is_modifying) {
            // This is how `asl $d019` acknowledges.
            self.now += 1;
            self.write(address, self.last_read);
            self.now += 1;
        }
        if VIC.contains(&address) {
            self.vic.write(address % 64, value, self.now);
        } else if SID.contains(&address) {
            self.sid.advance_to(self.now);
            self.sid.write(address % 32, value);
        } else if CIAS.contains(&address) {
            self.cia(address >> 8 & 1).write(address % 16, value);
            self.vic.set(BANK, !self.cias[1].port(PORT_A) & 3, self.now);
        }
        self.call_for_attention();
    }
}
