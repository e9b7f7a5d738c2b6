//! The screen as text.

use crate::{C64, glyphs};

pub const COLUMNS: usize = 40;
pub const ROWS: usize = 25;
pub const CELLS: usize = COLUMNS * ROWS;
/// Screen codes of the lower-case set.
const LAST_LETTER: u8 = 90;
/// Those of `£`, `↑` and `←`, where ASCII has `\`, `^` and `_`, and of the graphic before the capitals.
const SPARE_CODES: [u8; 4] = [28, 30, 31, 64];

impl C64 {
    /// The 25 rows of 40 characters, from wherever the VIC-II has the screen.
    ///
    /// A font in RAM is read as the lower-case set, and a reversed character as the plain one.
    /// While the display is off, every row is blank.
    pub fn screen_text(&self) -> Vec<String> {
        if !self.is_display_on() {
            return vec![" ".repeat(COLUMNS); ROWS];
        }
        let (registers, memory) = (&self.cpu.memory.chips.vic.registers, self.cpu.memory.video_memory());
        let mut known = [None; 256];
        let mut character = |cell: usize| {
            let code = registers.fetch(memory, registers.screen() + cell);
            *known[usize::from(code)].get_or_insert_with(|| self.character(code))
        };
        (0..ROWS).map(|row| (row * COLUMNS..).take(COLUMNS).map(&mut character).collect()).collect()
    }

    /// Whether the VIC-II shows the screen, and does not cover it all with the border.
    pub fn is_display_on(&self) -> bool {
        self.cpu.memory.chips.vic.is_display_on()
    }

    /// Whether the VIC-II takes the code of a cell from this address of RAM.
    pub(crate) fn is_on_screen(&self, address: u16) -> bool {
        let registers = &self.cpu.memory.chips.vic.registers;
        usize::from(address).wrapping_sub(registers.address(registers.screen())) < CELLS
    }

    fn character(&self, code: u8) -> char {
        let (registers, memory) = (&self.cpu.memory.chips.vic.registers, self.cpu.memory.video_memory());
        let recognised = |code: u8| {
            let glyph = registers.font() + usize::from(code) * 8;
            let rows: [u8; 8] = std::array::from_fn(|row| registers.fetch(memory, glyph + row));
            let known = self.known_glyphs.iter().find(|(known, _)| *known == rows);
            known
                .map(|(_, character)| *character)
                .filter(|_| code > LAST_LETTER || SPARE_CODES.contains(&code))
        };
        match registers.in_character_rom(registers.font()) {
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
        self.cpu.memory.chips.peek(address.into())
    }
}
