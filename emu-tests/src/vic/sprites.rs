//! Which sprites the chip fetches on a line, and which of their rows.

use super::registers::*;

/// The offset after a sprite's last row.
const END: u8 = 63;
const BYTES_PER_ROW: u8 = 3;
const OFFSETS: u8 = 64;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Counters {
    pointer: u8,
    /// Offsets in the sprite's 64 bytes: of the row, and of the next byte.
    row_start: u8,
    next_byte: u8,
    /// The latest three bytes fetched.
    row: u32,
}

/// A field of one byte has a bit for each sprite.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sprites {
    pub fetching: u8,
    pub shown: u8,
    /// The tall sprites that will show their row a second time.
    repeating: u8,
    counters: [Counters; 8],
}

impl Sprites {
    pub fn row(&self, number: usize) -> u32 {
        self.counters[number].row
    }

    /// Those that are on, and whose Y is this line.
    #[inline]
    pub fn due(line: u16, registers: &Registers) -> u8 {
        if registers.0[SPRITES_ON] == 0 {
            return 0;
        }
        // All eight at once: each sprite's X and Y make 16 bits, of which the ninth stays set if Y differs by 0.
        const EACH: u64 = 0x0001_0001_0001_0001;
        const GATHERING: u64 = 1 << 48 | 1 << 33 | 1 << 18 | 1 << 3;
        let [first, last] = [0, 1].map(|half| {
            let positions = u64::from_le_bytes(registers.0.as_chunks().0[half]);
            let differences = (positions >> 8 & (EACH * 0xFF)) ^ (EACH * u64::from(line as u8));
            ((EACH << 8) - differences) >> 8 & EACH
        });
        ((first | last << 4).wrapping_mul(GATHERING) >> 48) as u8 & registers.0[SPRITES_ON]
    }

    /// Those that end when the rows next advance. `has_fetched` says that this line's row is in.
    pub fn ending(&self, has_fetched: bool) -> u8 {
        let ends = |number: &usize| {
            let Counters { row_start, next_byte, .. } = self.counters[*number];
            END == if has_fetched { next_byte } else { row_start + BYTES_PER_ROW }
        };
        each(self.fetching & !self.repeating).filter(ends).fold(0, |ending, number| ending | 1 << number)
    }

    pub fn advance_rows(&mut self) {
        for number in each(self.fetching & !self.repeating) {
            let counters = &mut self.counters[number];
            counters.row_start = counters.next_byte;
            self.fetching &= !(u8::from(counters.row_start == END) << number);
        }
    }

    pub fn start_fetching(&mut self, due: u8) {
        let starting = due & !self.fetching;
        each(starting).for_each(|number| self.counters[number].row_start = 0);
        self.repeating &= !starting;
        self.fetching |= starting;
    }

    pub fn toggle_tall(&mut self, registers: &Registers) {
        self.repeating ^= self.fetching & registers.0[SPRITES_TALL];
    }

    pub fn start_showing(&mut self, due: u8) {
        self.counters.iter_mut().for_each(|counters| counters.next_byte = counters.row_start);
        self.shown = (self.shown | due) & self.fetching;
    }

    /// A write to the register of tall sprites. Just before the rows advance, it mixes the two offsets of a sprite
    /// that was to repeat its row, which is known as crunching it.
    pub fn set_tall(&mut self, tall: u8, is_just_before_advance: bool) {
        for number in each(self.repeating & !tall).filter(|_| is_just_before_advance) {
            let Counters { row_start, next_byte, .. } = &mut self.counters[number];
            *next_byte = *row_start & *next_byte | (*row_start | *next_byte) & 0b01_0101;
        }
        self.repeating &= tall;
    }

    /// Does the two fetches of a slot, and gives the first. The second needs the processor off the bus.
    #[inline]
    pub fn fetch(&mut self, slot: u8, has_bus: bool, registers: &Registers, memory: &VideoMemory) -> u8 {
        let number = usize::from(slot / 2 % 8);
        let is_fetching = self.fetching >> number & 1 != 0;
        let counters = &mut self.counters[number];
        let next_byte = |counters: &mut Counters| {
            let address = usize::from(counters.pointer) * 64 + usize::from(counters.next_byte);
            counters.next_byte = (counters.next_byte + 1) % OFFSETS;
            registers.fetch(memory, address)
        };
        let first = if slot.is_multiple_of(2) {
            counters.pointer = registers.fetch(memory, registers.screen() + POINTERS_IN_SCREEN + number);
            counters.pointer
        } else {
            let middle =
                if is_fetching { next_byte(counters) } else { registers.fetch(memory, IDLE_ADDRESS) };
            counters.row = counters.row << 8 | u32::from(middle);
            middle
        };
        let second = is_fetching.then(|| next_byte(counters)).filter(|_| has_bus).unwrap_or(0xFF);
        counters.row = (counters.row << 8 | u32::from(second)) & 0xFF_FFFF;
        first
    }

    /// Does both slots of a sprite that is being fetched, and has the bus.
    #[inline]
    pub fn fetch_row(&mut self, number: usize, registers: &Registers, memory: &VideoMemory) {
        let counters = &mut self.counters[number];
        counters.pointer = registers.fetch(memory, registers.screen() + POINTERS_IN_SCREEN + number);
        let bytes = &registers.bytes_from(memory, usize::from(counters.pointer) * 64)[..OFFSETS.into()];
        let byte = |place: u8| bytes[usize::from((counters.next_byte + place) % OFFSETS)];
        counters.row = u32::from_be_bytes([0, byte(0), byte(1), byte(2)]);
        counters.next_byte = (counters.next_byte + BYTES_PER_ROW) % OFFSETS;
    }

    /// The processor has read or written a register in this slot. The sprite takes that byte for its own.
    pub fn overhear(&mut self, slot: u8, value: u8) {
        let row = &mut self.counters[usize::from(slot / 2)].row;
        *row = *row & !0xFF | u32::from(value);
    }
}
