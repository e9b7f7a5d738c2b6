//! The chips at $D000, and the interrupt lines. A chip is brought up to date only when that matters.

use crate::Video;
use crate::cia::{Cia, PORT_A, PORT_B};
use crate::controls::Controls;
use crate::serial::SerialBus;
use crate::sid::Sid;
use crate::vic::Vic;
use crate::vic::registers::{BANK, VideoMemory};

const VIC: std::ops::Range<usize> = 0xD000..0xD400;
const SID: std::ops::Range<usize> = 0xD400..0xD800;
const CIAS: std::ops::Range<usize> = 0xDC00..0xDE00;
const CIA_MIRRORS: usize = 0xF0;
const SERIAL_PORT: usize = 0xDD00;
/// The pin of the first CIA's port B that is also the VIC-II's light pen.
const LIGHT_PEN: u8 = 0x10;
/// The processor acts on the interrupt lines as they were this many cycles before.
pub const POLL_DELAY: u64 = 2;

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
    pub serial: SerialBus,
    pub sid: Sid,
    pub now: u64,
    /// Until this time, the processor runs without looking at anything else.
    pub next_event: u64,
    /// When the NMI line fell, if the processor has yet to answer.
    pub nmi_at: Option<u64>,
    /// All the cycles for which the VIC-II has stopped the processor.
    pub stolen: u64,
    /// The latest of them.
    pub last_stall: std::ops::Range<u64>,
    /// Set by every read, for whoever clears it first.
    pub was_read: bool,
}

impl Chips {
    pub fn new(video: Video) -> Self {
        Self {
            vic: Vic::new(video),
            cias: [Cia::new(video), Cia::new(video)],
            controls: Controls::default(),
            serial: SerialBus::default(),
            sid: Sid::new(),
            now: 0,
            next_event: 0,
            nmi_at: None,
            stolen: 0,
            last_stall: 0..0,
            was_read: false,
        }
    }

    pub fn call_for_attention(&mut self) {
        self.next_event = 0;
    }

    pub fn schedule(&mut self) {
        self.next_event = self.vic.next_event().min(self.cias[0].next_event).min(self.cias[1].next_event);
    }

    /// Brings the interrupt lines up to `time`.
    pub fn catch_up(&mut self, time: u64, memory: &VideoMemory) {
        self.now = self.now.max(time);
        self.vic.catch_up(self.now, memory);
        for number in 0..2 {
            if self.cias[number].next_event <= self.now {
                self.cia(number);
            }
        }
    }

    /// Moves `now` on to the first cycle in which the processor can read.
    #[inline(never)]
    pub fn wait_for_bus(&mut self, held_byte: u8, memory: &VideoMemory) {
        let free_at = self.vic.wait_for_bus(self.now, held_byte, memory);
        if free_at > self.now {
            self.stolen += free_at - self.now;
            self.last_stall = self.now..free_at;
            self.now = free_at;
        }
    }

    /// Moves `now` on until the processor has had the bus for `cycles`.
    pub fn spend(&mut self, cycles: u64, memory: &VideoMemory) {
        self.spend_with_writes(cycles, |_| false, memory);
    }

    /// The same if some of those cycles, counted from 0, are writes, in which the processor cannot be held.
    pub fn spend_with_writes(&mut self, cycles: u64, is_write: impl Fn(u64) -> bool, memory: &VideoMemory) {
        let mut spent = 0;
        while spent < cycles {
            if self.now >= self.vic.next_stall && !is_write(spent) {
                self.wait_for_bus(0, memory);
            }
            let free = self.vic.next_stall.saturating_sub(self.now).clamp(1, cycles - spent);
            self.now += free;
            spent += free;
        }
    }

    pub fn was_held_before(&self, time: u64) -> bool {
        self.last_stall.end == time
    }

    /// Whether an NMI had come by `time`, which the processor then answers.
    pub fn take_nmi(&mut self, time: u64) -> bool {
        self.nmi_at.take_if(|fell_at| *fell_at <= time).is_some()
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
    pub fn peek(&self, address: usize, memory: &VideoMemory) -> u8 {
        if VIC.contains(&address) {
            self.vic.peek(address % 64, self.now, memory)
        } else if SID.contains(&address) {
            self.sid.peek(address % 32, self.now, self.cias[0].port(PORT_A))
        } else if let Some(port) = Self::keyboard_port(address) {
            self.controls.pins(self.cias[0].drive())[port]
        } else if address & !CIA_MIRRORS == SERIAL_PORT {
            self.serial.pins(self.cias[1].port(PORT_A))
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

    pub fn read(&mut self, address: usize, memory: &VideoMemory) -> u8 {
        if VIC.contains(&address) {
            let value = self.vic.read(address % 64, self.now, memory);
            // Reading a register of collisions lets the next one interrupt.
            self.next_event = self.next_event.min(self.vic.next_event());
            return value;
        }
        if SID.contains(&address) {
            return self.sid.read(address % 32, self.now, self.cias[0].port(PORT_A));
        }
        let number = address >> 8 & 1;
        self.cia(number);
        if address & !CIA_MIRRORS == SERIAL_PORT {
            self.serial.catch_up(self.now);
        }
        let is_port = address % 16 <= PORT_B;
        let value = if is_port { self.peek(address, memory) } else { self.cias[number].peek(address % 16) };
        self.cias[number].note_read(address % 16);
        if is_port {
            self.call_for_attention();
        } else {
            // Only an acknowledged interrupt changes what is due, so a loop that polls can run on.
            self.next_event = self.next_event.min(self.cias[number].next_event);
        }
        value
    }

    pub fn write(&mut self, address: usize, value: u8, memory: &VideoMemory) {
        if VIC.contains(&address) {
            self.vic.write(address % 64, value, self.now, memory);
        } else if SID.contains(&address) {
            return self.sid.write(address % 32, value, self.now);
        } else if CIAS.contains(&address) {
            let number = address >> 8 & 1;
            self.cia(number).write(address % 16, value);
            self.pass_on_port(number, memory);
        }
        self.call_for_attention();
    }

    /// Tells whatever hangs on a CIA's port what the CIA now drives.
    fn pass_on_port(&mut self, number: usize, memory: &VideoMemory) {
        if number == 0 {
            self.vic.catch_up(self.now, memory);
            self.vic.set_light_pen(self.cias[0].port(PORT_B) & LIGHT_PEN == 0, self.now);
        } else {
            let port = self.cias[1].port(PORT_A);
            self.vic.set(BANK, !port & 3, self.now, memory);
            self.serial.set_outputs(port, self.now);
        }
    }
}
