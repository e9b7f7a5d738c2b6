//! One cycle of the chip. This is the exact account, to which `line` and `stalls` are shortcuts.

use super::graphics::Pixels;
use super::overlay::{Beam, Hits};
use super::registers::*;
use super::sprites::Sprites;
use super::text::Cell;
use super::timing::*;
use super::{Vic, stalls};

/// DRAM is refreshed downwards through the last page of the bank, from its top in each frame.
const REFRESH_PAGE: usize = 0x3F00;

impl Vic {
    /// Does all that the chip does in the line's next cycle, which comes before the processor's access in it.
    pub(super) fn tick(&mut self, memory: &VideoMemory) {
        self.cycles_done += 1;
        let cycle = self.cycles_done;
        let slot = self.video.slot(cycle);
        let cell = PIXEL_FETCHES.contains(&cycle);
        let cell = cell.then(|| self.text.fetch_cell(&self.before, &self.registers, memory));
        let border = self.border.check_sides(self.raster, cycle, &self.registers);
        self.draw(cycle, cell, border);
        self.border.check_line(self.raster, cycle == 1, &self.registers);
        let is_bad = self.text.check_line(self.raster, cycle == 1, &self.registers);
        self.count(cycle, is_bad);
        let wants_bus = is_bad && BAD_LINE_STALL.contains(&cycle) || self.sprites_want_bus(cycle);
        self.cycles_stalled = if wants_bus { (self.cycles_stalled + 1).min(BUS_NOTICE + 1) } else { 0 };
        let has_bus = self.cycles_stalled > BUS_NOTICE;
        if is_bad && CODE_FETCHES.contains(&cycle) {
            match has_bus {
                true => self.text.fetch_code(&self.registers, memory),
                false => self.text.miss_code(self.held_byte),
            }
        }
        self.last_fetch = match cell {
            Some(cell) => cell.bits,
            None if slot < SPRITE_SLOTS => self.sprites.fetch(slot, has_bus, &self.registers, memory),
            None => self.registers.fetch(memory, self.unused_address(cycle)),
        };
        if self.is_settling {
            self.is_settling = false;
            self.before = self.registers;
        }
    }

    fn sprites_want_bus(&self, cycle: u8) -> bool {
        let step = (self.video.slot(cycle) + BUS_NOTICE) % self.video.last_cycle();
        self.sprites.fetching != 0 && u128::from(stalls::for_sprites(self.sprites.fetching)) >> step & 1 != 0
    }

    fn unused_address(&self, cycle: u8) -> usize {
        if !REFRESHES.contains(&cycle) {
            return IDLE_ADDRESS;
        }
        let earlier = usize::from(self.raster) * REFRESHES.len() + usize::from(cycle - REFRESHES.start());
        REFRESH_PAGE + (!earlier & 0xFF)
    }

    fn count(&mut self, cycle: u8, is_bad: bool) {
        match cycle {
            LINE_OF_TEXT_BEGINS => self.text.begin_line(is_bad),
            SPRITE_ROWS_ADVANCE => self.sprites.advance_rows(),
            MIDDLE_OF_LINE => self.note_row(is_bad),
            LINE_OF_TEXT_ENDS => self.text.end_line(is_bad),
            _ => {}
        }
        let first_slot = self.video.first_sprite_slot();
        if cycle == first_slot - BUS_NOTICE || cycle == first_slot - BUS_NOTICE + 1 {
            self.sprites.start_fetching(Sprites::due(self.raster, &self.registers));
        }
        if cycle == TALL_SPRITES_TOGGLE {
            self.sprites.toggle_tall(&self.registers);
        }
        if cycle == first_slot {
            self.sprites.start_showing(Sprites::due(self.raster, &self.registers));
        }
    }

    /// Pixels are worked out only for a picture, or where sprites could collide.
    fn draw(&mut self, cycle: u8, cell: Option<Cell>, border: u8) {
        let slot = self.video.slot(cycle).wrapping_sub(1);
        let shown = self.sprites.shown;
        self.load_shifter(slot);
        if self.canvas.is_some() || self.has_sprites_in_view() {
            let mut pixels: Pixels = match self.canvas {
                Some(_) => self.graphics.draw::<true>(&self.before, &self.registers),
                None => self.graphics.draw::<false>(&self.before, &self.registers),
            };
            self.graphics.queue(cell.filter(|_| !self.border.is_vertical), &self.registers);
            let beam = Beam { position: self.video.position(cycle), slot };
            if self.overlay.involved(beam, shown, &self.before) != 0 {
                let hits = self.overlay.draw(beam, shown, [&self.before, &self.registers], &mut pixels);
                self.add_hits(hits, self.line_start + u64::from(cycle) - 1);
            }
            if let Some(canvas) = &mut self.canvas {
                canvas.paint(self.line_start, cycle, pixels.inks, border, [&self.before, &self.registers]);
            }
        }
        if let Some(register) = self.hits_being_cleared.take() {
            self.registers.0[register] = 0;
        }
        if slot == 0 {
            self.overlay.armed = shown;
        }
    }

    /// In the cycle after its second slot, a sprite's row goes to its shift register.
    #[inline]
    pub(super) fn load_shifter(&mut self, slot: u8) {
        if slot < SPRITE_SLOTS && slot % 2 == 1 {
            let number = usize::from(slot / 2);
            self.overlay.load(number, self.sprites.row(number));
        }
    }

    /// Only the first hit since its register was read raises an interrupt.
    pub(super) fn add_hits(&mut self, hits: Hits, time: u64) {
        if let Some(canvas) = &mut self.canvas {
            canvas.hits.sprites |= hits.sprites;
            canvas.hits.background |= hits.background;
        }
        for (register, interrupt, sprites) in [
            (SPRITE_HITS, super::SPRITE_HIT_INTERRUPT, hits.sprites),
            (BACKGROUND_HITS, super::BACKGROUND_HIT_INTERRUPT, hits.background),
        ] {
            if sprites != 0 && self.registers.0[register] == 0 && self.hits_being_cleared != Some(register) {
                self.raise(interrupt, time);
            }
            self.registers.0[register] |= sprites;
        }
    }
}
