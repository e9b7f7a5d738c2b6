//! The screen as text.

use crate::vic::registers::{BITMAP, CONTROL, CONTROL_2, EXTENDED_COLOUR, MULTICOLOUR, Registers};
use crate::vic::{TextRow, Vic};
use crate::{C64, glyphs};

pub const COLUMNS: usize = 40;
pub const ROWS: usize = 25;
pub const CELLS: usize = COLUMNS * ROWS;
/// Screen codes of the lower-case set.
const LAST_LETTER: u8 = 90;
/// Those of `£`, `↑` and `←`, where ASCII has `\`, `^` and `_`, and of the graphic before the capitals.
const SPARE_CODES: [u8; 4] = [28, 30, 31, 64];
/// In extended colour mode, the other two bits of a code pick the background.
const EXTENDED_CODES: u8 = 0x3F;

impl C64 {
    /// The 25 rows of 40 characters, each from wherever the VIC-II takes it, also across a split.
    ///
    /// A font in RAM is read as the lower-case set, and a reversed character as the plain one.
    /// A row is blank while the display is off, and where it shows a bitmap.
    pub fn screen_text(&self) -> Vec<String> {
        let (vic, memory) = (self.vic_as_of_now(), self.cpu.memory.video_memory());
        let mut known = [None; 256];
        let mut known_for = None;
        let mut read = |TextRow { fetched_with, drawn_with, first_cell, .. }| -> String {
            if known_for.replace(drawn_with).is_some_and(|before| before != drawn_with) {
                known = [None; 256];
            }
            let codes = if drawn_with.has(CONTROL, EXTENDED_COLOUR) { EXTENDED_CODES } else { 0xFF };
            let character = |cell: usize| {
                let code = fetched_with.fetch(&memory, fetched_with.screen() + cell % 1024) & codes;
                *known[usize::from(code)].get_or_insert_with(|| self.character(code, &drawn_with))
            };
            (first_cell..).take(COLUMNS).map(character).collect()
        };
        let rows = (0..ROWS).map(|row| vic.text_row(row).filter(|row| shows_text(&row.drawn_with)));
        rows.map(|row| row.map_or_else(|| " ".repeat(COLUMNS), &mut read)).collect()
    }

    /// Whether the VIC-II shows the screen, and does not cover it all with the border.
    pub fn is_display_on(&self) -> bool {
        let vic = self.vic_as_of_now();
        (0..ROWS).any(|row| vic.text_row(row).is_some())
    }

    /// A copy of the chip, which itself may lag by many lines.
    pub(crate) fn vic_as_of_now(&self) -> Vic {
        let mut vic = self.cpu.memory.chips.vic.clone();
        vic.run_to_line_of(self.cpu.cycles, &self.cpu.memory.video_memory());
        vic
    }

    /// Whether the VIC-II takes the code of a cell from this address of RAM.
    pub(crate) fn is_on_screen(&self, address: u16) -> bool {
        let registers = &self.cpu.memory.chips.vic.registers;
        usize::from(address).wrapping_sub(registers.address(registers.screen())) < CELLS
    }

    fn character(&self, code: u8, registers: &Registers) -> char {
        let memory = &self.cpu.memory.video_memory();
        let recognised = |code: u8| {
            let glyph = registers.font() + usize::from(code) * 8;
            let rows: [u8; 8] = std::array::from_fn(|row| registers.fetch(memory, glyph + row));
            let known = self.known_glyphs.iter().find(|(known, _)| *known == rows);
            known
                .map(|(_, character)| *character)
                .filter(|_| code > LAST_LETTER || SPARE_CODES.contains(&code))
        };
        match registers.in_character_rom(memory, registers.font()) {
            Some(offset) => glyphs::character(code, offset != 0),
            None => recognised(code).or(recognised(code & 0x7F)).unwrap_or(glyphs::character(code, true)),
        }
    }

    /// Makes [`screen_text`](Self::screen_text) give `character` for a glyph with these eight rows, where a font
    /// in RAM has it at a code where the lower-case set has no character of ASCII.
    pub fn recognise(&mut self, rows: [u8; 8], character: char) {
        self.known_glyphs.push((rows, character));
    }

    /// The 1,000 cells of colour RAM, whichever bank is switched in.
    pub fn colours(&self) -> &[u8] {
        &self.cpu.memory.colours[..CELLS]
    }

    /// What the processor would read at an address from $D000 to $DFFF if the chips were switched in.
    pub fn peek_chip(&self, address: u16) -> u8 {
        self.cpu.memory.peek_chip(address)
    }
}

/// Extended colour together with multicolour is all black.
fn shows_text(registers: &Registers) -> bool {
    let is_black = registers.has(CONTROL, EXTENDED_COLOUR) && registers.has(CONTROL_2, MULTICOLOUR);
    !registers.has(CONTROL, BITMAP) && !is_black
}
