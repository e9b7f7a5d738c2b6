//! Where the VIC-II is in the screen and in each sprite, line by line.

use super::registers::*;
use crate::screen::COLUMNS;

const FIRST_BAD_LINE: u16 = 0x30;
const LAST_BAD_LINE: u16 = 0xF7;
const SPRITE_HALF_ROWS: u8 = 42;

#[derive(Clone, Copy, Default)]
pub struct Scan {
    /// The first cell of the row of characters, and the line within them. `None` in the idle state.
    pub text: Option<(usize, usize)>,
    /// The same for the latest line before this one that the border did not cover.
    pub text_before: Option<(usize, usize)>,
    /// The line lies between the upper and the lower border.
    pub is_inside: bool,
    /// A bit for each sprite that the line shows.
    pub sprites: u8,
    /// The display was on at the line where the chip looks, at the top of the latest frame.
    pub screen_is_on: bool,
    next_cell: usize,
    /// Counted in halves, so that a tall sprite shows each row twice.
    sprite_half_rows: [u8; 8],
}

impl Scan {
    /// On a bad line the chip fetches a row of characters, and stops the processor meanwhile.
    pub fn is_bad(&self, line: u16, registers: &Registers) -> bool {
        self.screen_is_on
            && (FIRST_BAD_LINE..=LAST_BAD_LINE).contains(&line)
            && line & 7 == u16::from(registers.0[CONTROL] & 7)
    }

    pub fn enter(&mut self, line: u16, registers: &Registers) {
        self.text_before = if self.is_inside { self.text } else { self.text_before };
        self.text = self.text.and_then(|(cell, row)| {
            if row == 7 {
                self.next_cell = cell + COLUMNS;
            }
            (row < 7).then_some((cell, row + 1))
        });
        match line {
            0 => self.next_cell = 0,
            FIRST_BAD_LINE => self.screen_is_on = registers.has(CONTROL, SCREEN_ON),
            _ => {}
        }
        if self.is_bad(line, registers) {
            self.text = Some((self.next_cell, 0));
        }
        // The border only ever changes on these lines, which is how programs keep it open.
        let (top, bottom) = if registers.has(CONTROL, TALL_SCREEN) { (51, 251) } else { (55, 247) };
        self.is_inside =
            line != bottom && (self.is_inside || line == top && registers.has(CONTROL, SCREEN_ON));
        if self.sprites | registers.0[SPRITES_ON] != 0 {
            self.advance_sprites(line, registers);
        }
    }

    fn advance_sprites(&mut self, line: u16, registers: &Registers) {
        for (sprite, half_row) in self.sprite_half_rows.iter_mut().enumerate() {
            let bit = 1 << sprite;
            if self.sprites & bit != 0 {
                *half_row += if registers.has(SPRITES_TALL, bit) { 1 } else { 2 };
                if *half_row < SPRITE_HALF_ROWS {
                    continue;
                }
            }
            let starts =
                registers.has(SPRITES_ON, bit) && line > 0 && registers.0[2 * sprite + 1] == (line - 1) as u8;
            (*half_row, self.sprites) = (0, if starts { self.sprites | bit } else { self.sprites & !bit });
        }
    }

    pub fn sprite_row(&self, sprite: usize) -> Option<usize> {
        (self.sprites >> sprite & 1 != 0).then(|| usize::from(self.sprite_half_rows[sprite] / 2))
    }

    /// Each sprite takes two cycles, and needs the processor stopped three cycles before them.
    pub fn sprite_cycles(&self) -> u64 {
        let shown = (0..8).filter(|sprite| self.sprites >> sprite & 1 != 0);
        shown.fold(0_u32, |cycles, sprite| cycles | 0b11111 << (2 * sprite)).count_ones().into()
    }
}
