//! Foresees the cycles in which the chip holds the processor, so that the chip need not be run through them.

use super::Vic;
use super::registers::*;
use super::sprites::Sprites;
use super::text::BAD_LINES;
use super::timing::*;

/// A bit for each cycle that these sprites hold, counted from the notice for the first sprite's fetch.
#[inline]
pub fn for_sprites(sprites: u8) -> u32 {
    const HELD_BY_FIRST: u32 = (1 << (BUS_NOTICE + 2)) - 1;
    const HELD: &[u32; 256] = &{
        let (mut held, mut sprites) = ([0; 256], 1_usize);
        while sprites < held.len() {
            held[sprites] = held[sprites & (sprites - 1)] | HELD_BY_FIRST << (2 * sprites.trailing_zeros());
            sprites += 1;
        }
        held
    };
    HELD[usize::from(sprites)]
}

impl Vic {
    /// Gives the first cycle from `time` on in which the processor can read, and sets `next_stall` after it.
    /// `held_byte` is what the processor is trying to read.
    pub fn wait_for_bus(&mut self, mut time: u64, held_byte: u8, memory: &VideoMemory) -> u64 {
        loop {
            self.run_to_line_of(time, memory);
            let passed = time - self.line_start;
            let ahead = self.stalls_of_line() >> passed;
            let held = u64::from(ahead.trailing_ones());
            time += held;
            if held > 0 && self.cycles_done > 0 {
                self.held_byte = held_byte;
                self.run_through(time - 1, memory);
            }
            if passed + held < self.video.cycles_per_line() {
                self.next_stall = match ahead >> held {
                    0 => self.next_line_that_may_stall(),
                    later => time + u64::from(later.trailing_zeros()),
                };
                return time;
            }
        }
    }

    /// A bit for each cycle of this line, the first in the lowest. It is right for those that are still to come.
    pub(super) fn stalls_of_line(&self) -> u128 {
        let is_bad = self.text.is_bad(self.raster, self.cycles_done == 0, &self.registers);
        let bad_line = (1 << BAD_LINE_STALL.end()) - (1 << (BAD_LINE_STALL.start() - 1));
        let for_text = if is_bad { bad_line } else { 0 };
        if self.sprites.fetching | self.registers.0[SPRITES_ON] == 0 {
            return for_text;
        }
        let first_notice = self.video.first_sprite_slot() - BUS_NOTICE;
        let mut fetching_next = self.sprites.fetching;
        if self.cycles_done < SPRITE_ROWS_ADVANCE {
            fetching_next &= !self.sprites.ending(self.cycles_done >= LINE_OF_TEXT_BEGINS);
        }
        if self.cycles_done <= first_notice {
            fetching_next |= Sprites::due(self.raster, &self.registers);
        }
        let steps_in_line = self.video.last_cycle() + 1 - first_notice;
        let at_start = for_sprites(self.sprites.fetching) >> steps_in_line;
        let at_end = for_sprites(fetching_next) & ((1 << steps_in_line) - 1);
        for_text | u128::from(at_start) | u128::from(at_end) << (first_notice - 1)
    }

    /// No stall begins before this time, as long as no register is written. It may be too early.
    fn next_line_that_may_stall(&self) -> u64 {
        let next = self.raster + 1;
        let start_of =
            |line: u16| self.line_start + u64::from(line - self.raster) * self.video.cycles_per_line();
        let mut earliest = start_of(self.video.lines());
        if self.sprites.fetching != 0 {
            return start_of(next);
        }
        for number in each(self.registers.0[SPRITES_ON]) {
            let y = self.registers.sprite_y(number);
            let line =
                if y == self.raster as u8 { next } else { next + u16::from(y.wrapping_sub(next as u8)) };
            earliest = earliest.min(start_of(line));
        }
        let first = next.max(*BAD_LINES.start());
        let bad_line = first + u16::from(self.registers.0[CONTROL].wrapping_sub(first as u8) & SCROLL);
        if BAD_LINES.contains(&bad_line) && (self.text.is_allowed || self.registers.has(CONTROL, SCREEN_ON)) {
            earliest = earliest.min(start_of(bad_line) + u64::from(BAD_LINE_STALL.start() - 1));
        }
        earliest
    }
}
