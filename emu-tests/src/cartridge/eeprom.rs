//! The M93C86: 1,024 words of serial EEPROM, after its data sheet. A cycle stands for a microsecond.

use std::ops::Range;
use std::sync::Arc;

pub const SIZE: usize = 2048;
const WORDS: usize = SIZE / 2;
const ERASED_WORD: u16 = 0xFFFF;

/// After its start bit, an instruction has two bits that say what to do, and an address. Some have a word too.
const ADDRESS_BITS: u8 = 10;
const INSTRUCTION_BITS: u8 = 2 + ADDRESS_BITS;
const WORD_BITS: u8 = 16;

const WRITE: u32 = 0b01;
const READ: u32 = 0b10;
const ERASE: u32 = 0b11;
/// With 00, the top two bits of the address say what to do.
const FORBID_WRITES: usize = 0b00;
const WRITE_ALL: usize = 0b01;
const ERASE_ALL: usize = 0b10;

const WRITE_CYCLES: u64 = 5000;

/// The levels on the chip's inputs.
#[derive(Clone, Copy, Default)]
pub struct Pins {
    pub select: bool,
    pub clock: bool,
    pub data: bool,
}

#[derive(Clone)]
struct Write {
    words: Range<usize>,
    value: u16,
}

#[derive(Clone)]
enum State {
    AwaitingStartBit,
    Instruction {
        bits: u32,
        count: u8,
    },
    Word {
        write: Write,
        count: u8,
    },
    /// It starts when the chip is deselected. One more pulse of the clock calls it off.
    ReadyToWrite(Write),
    /// `next` counts bits from the start of the memory.
    Reading {
        next: usize,
        output: bool,
    },
    AwaitingDeselection,
}

#[derive(Clone)]
pub struct Eeprom {
    /// Each word with its high byte first.
    pub bytes: Arc<[u8; SIZE]>,
    state: State,
    pins: Pins,
    allows_writes: bool,
    /// With the time at which it began.
    writing: Option<(Write, u64)>,
}

impl Eeprom {
    pub fn new(bytes: Arc<[u8; SIZE]>) -> Self {
        Self {
            bytes,
            state: State::AwaitingStartBit,
            pins: Pins::default(),
            allows_writes: false,
            writing: None,
        }
    }

    fn is_busy(&self, now: u64) -> bool {
        self.writing.as_ref().is_some_and(|(_, start)| now < start + WRITE_CYCLES)
    }

    /// The level on the output, while the chip is selected: a bit that is being read, or whether it is ready.
    pub fn output(&self, now: u64) -> Option<bool> {
        self.pins.select.then(|| match self.state {
            State::Reading { output, .. } => output,
            _ => !self.is_busy(now),
        })
    }

    pub fn set_pins(&mut self, pins: Pins, now: u64) {
        let clock_rises = pins.clock && !self.pins.clock;
        self.pins = pins;
        if self.is_busy(now) {
            return;
        }
        if let Some((write, _)) = self.writing.take() {
            self.store(write);
        }
        if !pins.select || clock_rises {
            match std::mem::replace(&mut self.state, State::AwaitingStartBit) {
                state if pins.select => self.state = self.take_bit(state, pins.data),
                State::ReadyToWrite(write) if self.allows_writes => self.writing = Some((write, now)),
                _ => {}
            }
        }
    }

    fn take_bit(&mut self, state: State, bit: bool) -> State {
        match state {
            State::AwaitingStartBit if bit => State::Instruction { bits: 0, count: 0 },
            State::AwaitingStartBit => state,
            State::Instruction { bits, count } => {
                let (bits, count) = (bits << 1 | u32::from(bit), count + 1);
                if count == INSTRUCTION_BITS { self.decode(bits) } else { State::Instruction { bits, count } }
            }
            State::Word { mut write, count } => {
                write.value = write.value << 1 | u16::from(bit);
                let count = count + 1;
                if count == WORD_BITS { State::ReadyToWrite(write) } else { State::Word { write, count } }
            }
            State::Reading { next, .. } => {
                let output = self.bytes[next / 8] << (next % 8) & 0x80 != 0;
                State::Reading { next: (next + 1) % (8 * SIZE), output }
            }
            State::ReadyToWrite(_) | State::AwaitingDeselection => State::AwaitingDeselection,
        }
    }

    fn decode(&mut self, instruction: u32) -> State {
        let address = instruction as usize % WORDS;
        let erase = |words| Write { words, value: ERASED_WORD };
        match (instruction >> ADDRESS_BITS, address >> (ADDRESS_BITS - 2)) {
            // A 0 comes out before the first word.
            (READ, _) => State::Reading { next: address * usize::from(WORD_BITS), output: false },
            (WRITE, _) => State::Word { write: erase(address..address + 1), count: 0 },
            (ERASE, _) => State::ReadyToWrite(erase(address..address + 1)),
            (_, WRITE_ALL) => State::Word { write: erase(0..WORDS), count: 0 },
            (_, ERASE_ALL) => State::ReadyToWrite(erase(0..WORDS)),
            (_, other) => {
                self.allows_writes = other != FORBID_WRITES;
                State::AwaitingDeselection
            }
        }
    }

    fn store(&mut self, Write { words, value }: Write) {
        let (all_words, _) = Arc::make_mut(&mut self.bytes).as_chunks_mut();
        all_words[words].fill(value.to_be_bytes());
    }

    /// A write begins by erasing its word, and one that is cut short leaves it so.
    pub fn lose_power(&mut self, now: u64) {
        let is_cut_short = self.is_busy(now);
        if let Some((write, _)) = self.writing.take() {
            self.store(if is_cut_short { Write { value: ERASED_WORD, ..write } } else { write });
        }
        *self = Self::new(self.bytes.clone());
    }
}
