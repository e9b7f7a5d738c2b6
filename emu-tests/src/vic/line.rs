//! A whole raster line in one step, which is how the chip passes every line that the program leaves alone.

use std::ops::Range;

use super::overlay::Hits;
use super::registers::*;
use super::sprites::Sprites;
use super::timing::{BUS_NOTICE, SPRITE_SLOTS};
use super::{Vic, graphics};
use crate::screen::COLUMNS;

const SCREEN_LEFT: u16 = 24;
/// Beyond this position the first sprite's row is replaced, and each further sprite's 16 pixels later.
const FIRST_FETCH_POSITION: u16 = 352;
/// The beam has come this far when a line ends.
const END_OF_LINE: u16 = 392;

/// The pixels of a sprite's row that are not transparent, the first in the highest bit.
#[derive(Clone, Copy, Default)]
struct Shape {
    left: u16,
    pixels: u64,
}

impl Shape {
    fn new(row: u32, number: usize, registers: &Registers) -> Self {
        let mut pixels = u64::from(row);
        if registers.has(SPRITES_MULTICOLOUR, 1 << number) {
            pixels = ((pixels | pixels >> 1) & 0x55_5555) * 3;
        }
        let is_wide = registers.has(SPRITES_WIDE, 1 << number);
        let pixels = if is_wide { (spread(pixels as u32) * 3) << 16 } else { pixels << 40 };
        Self { left: registers.sprite_x(number), pixels }
    }

    fn touches(self, other: Self) -> bool {
        let (first, second) = if self.left < other.left { (self, other) } else { (other, self) };
        first.pixels & second.pixels.unbounded_shr((second.left - first.left).into()) != 0
    }
}

/// Moves bit n to bit 2n.
fn spread(bits: u32) -> u64 {
    let mut bits = u64::from(bits);
    bits = (bits | bits << 16) & 0x0000_FFFF_0000_FFFF;
    bits = (bits | bits << 8) & 0x00FF_00FF_00FF_00FF;
    bits = (bits | bits << 4) & 0x0F0F_0F0F_0F0F_0F0F;
    bits = (bits | bits << 2) & 0x3333_3333_3333_3333;
    (bits | bits << 1) & 0x5555_5555_5555_5555
}

impl Vic {
    /// Does the whole line at once, unless something in it depends on the cycle. Says which.
    #[inline]
    pub(super) fn pass_line(&mut self, memory: &VideoMemory) -> bool {
        let is_untouched = self.cycles_done == 0 && !self.is_settling && self.hits_being_cleared.is_none();
        let due = Sprites::due(self.raster, &self.registers);
        let has_sprites = due | self.sprites.fetching != 0 || self.has_sprites_in_view();
        if !is_untouched || self.canvas.is_some() || has_sprites && !self.sprites_are_clear_of_fetches(due) {
            return false;
        }
        self.border.pass_line(self.raster, &self.registers);
        let is_bad = self.text.check_line(self.raster, true, &self.registers);
        self.text.begin_line(is_bad);
        if is_bad {
            self.text.fetch_all_codes(&self.registers, memory);
        }
        self.note_row(is_bad);
        if has_sprites {
            self.pass_sprites(due, memory);
        }
        self.text.pass_columns();
        self.text.end_line(is_bad);
        true
    }

    /// Whether each sprite that the line may show lies wholly between its two fetches, and within the line.
    fn sprites_are_clear_of_fetches(&self, due: u8) -> bool {
        let is_clear = |number: usize| {
            let left = self.registers.sprite_x(number);
            let width = if self.registers.has(SPRITES_WIDE, 1 << number) { 48 } else { 24 };
            let limit = (FIRST_FETCH_POSITION + 16 * number as u16).min(END_OF_LINE);
            left < FIRST_FETCH_POSITION && left + width < limit
        };
        self.overlay.running == 0 && each(self.overlay.armed | due).all(is_clear)
    }

    #[inline(never)]
    fn pass_sprites(&mut self, due: u8, memory: &VideoMemory) {
        let first_of_this_line = self.video.slot(1);
        // What the others would fetch is replaced before it can show.
        let involved = self.sprites.fetching | self.overlay.armed | due;
        self.load_shifter(first_of_this_line - 1);
        self.pass_slots(first_of_this_line..SPRITE_SLOTS, involved, memory);
        self.collide(memory);
        self.sprites.advance_rows();
        self.sprites.start_fetching(due);
        self.sprites.toggle_tall(&self.registers);
        self.sprites.start_showing(due);
        self.overlay.armed = self.sprites.shown;
        self.pass_slots(0..first_of_this_line, involved, memory);
        let steps_so_far = u32::from(first_of_this_line + BUS_NOTICE);
        let stalls = super::stalls::for_sprites(self.sprites.fetching) << (32 - steps_so_far);
        self.cycles_stalled = (stalls.leading_ones() as u8).min(BUS_NOTICE + 1);
    }

    /// Only a sprite that was switched on too late can lack the bus, and that line is never passed here.
    #[inline(always)]
    fn pass_slots(&mut self, slots: Range<u8>, sprites: u8, memory: &VideoMemory) {
        for number in each(sprites) {
            let second = 2 * number as u8 + 1;
            let own = slots.start.max(second - 1)..slots.end.min(second + 1);
            if own.len() == 2 && self.sprites.fetching >> number & 1 != 0 {
                self.sprites.fetch_row(number, &self.registers, memory);
            } else {
                own.for_each(|slot| _ = self.sprites.fetch(slot, true, &self.registers, memory));
            }
            // A row that is complete only in the line's last cycle is loaded in the next line.
            if slots.contains(&second) && second + 1 != self.video.slot(1) {
                self.load_shifter(second);
            }
        }
    }

    fn collide(&mut self, memory: &VideoMemory) {
        let mut hits = Hits::default();
        let mut shapes = [Shape::default(); 8];
        let armed = self.overlay.armed;
        for number in each(armed) {
            let bit = 1 << number;
            let shape = Shape::new(self.overlay.unload(number), number, &self.registers);
            shapes[number] = shape;
            for other in each(armed & (bit - 1)).filter(|other| shapes[*other].touches(shape)) {
                hits.sprites |= bit | 1 << other;
            }
            if !self.registers.has(BACKGROUND_HITS, bit) && self.touches_foreground(shape, memory) {
                hits.background |= bit;
            }
        }
        self.add_hits(hits, self.line_start);
    }

    fn touches_foreground(&self, shape: Shape, memory: &VideoMemory) -> bool {
        if shape.pixels == 0 || self.border.is_vertical {
            return false;
        }
        let screen_left = SCREEN_LEFT + u16::from(self.registers.0[CONTROL_2] & SCROLL);
        let right = shape.left + 64 - shape.pixels.trailing_zeros() as u16;
        let first = shape.left.saturating_sub(screen_left) / 8;
        let end = right.saturating_sub(screen_left).div_ceil(8).min(COLUMNS as u16);
        (first..end).any(|column| {
            let cell = self.text.cell(column.into(), &self.registers, memory);
            let pixels = u64::from(graphics::foreground(cell, &self.registers)) << 56;
            shape.touches(Shape { left: screen_left + column * 8, pixels })
        })
    }
}
