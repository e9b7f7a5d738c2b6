//! The counters that walk through the screen's cells, in text and bitmap modes alike, and what they fetch.

use std::ops::RangeInclusive;

use super::registers::*;
use crate::screen::COLUMNS;

pub const BAD_LINES: RangeInclusive<u16> = 0x30..=0xF7;
const CELL_NUMBERS: usize = 1024;
const LAST_LINE_OF_ROW: usize = 7;
/// The address lines that extended colour mode holds low.
const EXTENDED_COLOUR_LINES: usize = 0x0600;

/// One line of one cell.
#[derive(Clone, Copy, Default)]
pub struct Cell {
    pub bits: u8,
    pub code: u8,
    pub colour: u8,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Text {
    /// The display was on when this frame came to the first line that can be bad.
    pub is_allowed: bool,
    /// No row is being shown, and the chip draws the byte at its idle address.
    pub is_idle: bool,
    /// The number of the row's first cell.
    pub first_cell: usize,
    pub line_in_row: usize,
    /// The cells fetched so far on this line.
    column: usize,
    codes: [u8; COLUMNS],
    colours: [u8; COLUMNS],
}

impl Text {
    pub fn new() -> Self {
        Self {
            is_allowed: false,
            is_idle: true,
            first_cell: 0,
            line_in_row: 0,
            column: 0,
            codes: [0; COLUMNS],
            colours: [0; COLUMNS],
        }
    }

    /// Whether the line is bad, given how far into it the chip has come. It looks at the display's switch all
    /// through the first line that can be bad, and in the first cycle of the next.
    #[inline]
    pub fn is_bad(&self, line: u16, is_first_cycle: bool, registers: &Registers) -> bool {
        (self.is_allowed || Self::looks_at_switch(line, is_first_cycle) && registers.has(CONTROL, SCREEN_ON))
            && BAD_LINES.contains(&line)
            && line as u8 & SCROLL == registers.0[CONTROL] & SCROLL
    }

    fn looks_at_switch(line: u16, is_first_cycle: bool) -> bool {
        line == *BAD_LINES.start() || line == BAD_LINES.start() + 1 && is_first_cycle
    }

    /// What the chip checks in every cycle. Gives whether the line is bad.
    #[inline]
    pub fn check_line(&mut self, line: u16, is_first_cycle: bool, registers: &Registers) -> bool {
        self.is_allowed |= Self::looks_at_switch(line, is_first_cycle) && registers.has(CONTROL, SCREEN_ON);
        let is_bad = self.is_bad(line, is_first_cycle, registers);
        self.is_idle &= !is_bad;
        is_bad
    }

    pub fn begin_frame(&mut self) {
        self.is_allowed = false;
        self.first_cell = 0;
    }

    pub fn begin_line(&mut self, is_bad: bool) {
        self.column = 0;
        if is_bad {
            self.line_in_row = 0;
        }
    }

    /// Does the counting of all the line's fetches of pixels.
    pub fn pass_columns(&mut self) {
        self.column = if self.is_idle { 0 } else { COLUMNS };
    }

    pub fn end_line(&mut self, is_bad: bool) {
        if self.line_in_row == LAST_LINE_OF_ROW {
            self.is_idle = !is_bad;
            self.first_cell = self.cell_number(self.column);
        }
        if !self.is_idle {
            self.line_in_row = (self.line_in_row + 1) % 8;
        }
    }

    fn cell_number(&self, column: usize) -> usize {
        (self.first_cell + column) % CELL_NUMBERS
    }

    pub fn fetch_code(&mut self, registers: &Registers, memory: &VideoMemory) {
        let cell = self.cell_number(self.column);
        self.codes[self.column] = registers.fetch(memory, registers.screen() + cell);
        self.colours[self.column] = memory.colours[cell];
    }

    /// The processor still has the bus, so the chip gets no code, and for a colour what the processor is reading.
    /// That makes the three blank columns of an FLI picture.
    pub fn miss_code(&mut self, data_bus: u8) {
        self.codes[self.column] = 0xFF;
        self.colours[self.column] = data_bus & 0x0F;
    }

    pub fn fetch_all_codes(&mut self, registers: &Registers, memory: &VideoMemory) {
        let screen = registers.bytes_from(memory, registers.screen());
        if self.first_cell + COLUMNS <= CELL_NUMBERS {
            self.codes.copy_from_slice(&screen[self.first_cell..][..COLUMNS]);
            self.colours.copy_from_slice(&memory.colours[self.first_cell..][..COLUMNS]);
        } else {
            self.codes = std::array::from_fn(|column| screen[self.cell_number(column)]);
            self.colours = std::array::from_fn(|column| memory.colours[self.cell_number(column)]);
        }
    }

    /// `control` is the register that holds the mode.
    #[inline]
    fn pixel_address(&self, column: usize, control: u8, registers: &Registers) -> usize {
        let address = if self.is_idle {
            IDLE_ADDRESS
        } else if control & BITMAP != 0 {
            (registers.font() & 0x2000) + self.cell_number(column) * 8 + self.line_in_row
        } else {
            registers.font() + usize::from(self.codes[column]) * 8 + self.line_in_row
        };
        if control & EXTENDED_COLOUR != 0 { address & !EXTENDED_COLOUR_LINES } else { address }
    }

    #[inline]
    fn cell_with(&self, column: usize, bits: u8) -> Cell {
        if self.is_idle {
            return Cell { bits, ..Cell::default() };
        }
        Cell { bits, code: self.codes[column], colour: self.colours[column] }
    }

    /// A cell of a line on which no register changes.
    #[inline]
    pub fn cell(&self, column: usize, registers: &Registers, memory: &VideoMemory) -> Cell {
        let address = self.pixel_address(column, registers.0[CONTROL], registers);
        self.cell_with(column, registers.fetch(memory, address))
    }

    /// `before` has the registers of a cycle ago, since the fetch leaves bitmap mode a cycle late.
    #[inline]
    pub fn fetch_cell(&mut self, before: &Registers, now: &Registers, memory: &VideoMemory) -> Cell {
        let (old_control, control) = (before.0[CONTROL], now.0[CONTROL]);
        let mut address = self.pixel_address(self.column, control | old_control & BITMAP, now);
        if (old_control ^ control) & BITMAP != 0 {
            let old = self.pixel_address(self.column, old_control, now);
            let new = self.pixel_address(self.column, control, now);
            // The low byte is latched early in the cycle, and a ROM answers to the rest as it is at the end.
            if now.in_character_rom(memory, old).is_none() && now.in_character_rom(memory, new).is_some() {
                address = new & !0xFF | old & 0xFF;
            }
        }
        let cell = self.cell_with(self.column, now.fetch(memory, address));
        self.column += usize::from(!self.is_idle);
        cell
    }
}
