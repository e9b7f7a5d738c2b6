//! The chip's interrupts, and when the next may come.

use super::registers::*;
use super::{
    BACKGROUND_HIT_INTERRUPT, LIGHT_PEN_INTERRUPT, RASTER_INTERRUPT, SPRITE_HIT_INTERRUPT, Vic, Video,
};

/// The light pen's pin, which the first CIA can pull too. It latches the beam's place once in a frame.
#[derive(Clone, Copy, Default)]
pub struct LightPen {
    is_low: bool,
    /// When it will next latch.
    next: Option<u64>,
    /// It cannot latch again before this time.
    rests_until: u64,
}

impl Vic {
    /// Brings the interrupt line up to `time`.
    #[inline]
    pub fn catch_up(&mut self, time: u64, memory: &VideoMemory) {
        self.run_to_line_of(time, memory);
        if self.awaits_hit() && self.may_collide() {
            self.run_through(time, memory);
        }
        while self.next_match <= time {
            self.raise(RASTER_INTERRUPT, self.next_match);
            self.next_match += self.video.cycles_per_frame();
        }
        while let Some(latch_time) = self.light_pen.next.take_if(|next| *next <= time) {
            self.latch_light_pen(latch_time);
        }
    }

    /// The line cannot fall before this time.
    pub fn next_event(&self) -> u64 {
        let mut next = u64::MAX;
        if self.registers.has(ENABLED, RASTER_INTERRUPT) {
            next = self.next_match;
        }
        if self.registers.has(ENABLED, LIGHT_PEN_INTERRUPT) {
            next = next.min(self.light_pen.next.unwrap_or(u64::MAX));
        }
        if self.awaits_hit() {
            // A sprite is fetched before it shows, and that holds the processor.
            next = next.min(if self.may_collide() { 0 } else { self.next_stall });
        }
        next
    }

    fn awaits_hit(&self) -> bool {
        let awaits = |interrupt: u8, register: usize| {
            let is_clear = self.registers.0[register] == 0 || self.hits_being_cleared == Some(register);
            self.registers.has(ENABLED, interrupt) && is_clear
        };
        awaits(SPRITE_HIT_INTERRUPT, SPRITE_HITS) || awaits(BACKGROUND_HIT_INTERRUPT, BACKGROUND_HITS)
    }

    pub fn can_interrupt(&self) -> bool {
        self.registers.has(ENABLED, 0x0F)
    }

    pub(super) fn raise(&mut self, interrupts: u8, time: u64) {
        self.registers.0[RAISED] |= interrupts;
        self.line.set(self.registers.has(RAISED, self.registers.0[ENABLED]), time);
    }

    /// The raster register at a time. It goes back to 0 a cycle after the frame begins.
    pub(super) fn raster_at(&self, time: u64) -> u16 {
        let in_line = time.wrapping_sub(self.line_start) < self.video.cycles_per_line();
        if in_line && self.raster != 0 {
            return self.raster;
        }
        match time % self.video.cycles_per_frame() {
            0 => self.video.lines() - 1,
            in_frame => (in_frame / self.video.cycles_per_line()) as u16,
        }
    }

    /// After a write at `time` has changed the compared line from `old`. The interrupt comes when the two become equal.
    pub(super) fn compare_anew(&mut self, old: u16, time: u64) {
        let line = self.registers.compared_line();
        let next_cycle = time + 1;
        if self.raster_at(next_cycle) == line && self.raster_at(time) != old {
            self.raise(RASTER_INTERRUPT, next_cycle);
        }
        let frame = self.video.cycles_per_frame();
        let in_frame = (u64::from(line) * self.video.cycles_per_line()).max(1);
        let in_this_frame = next_cycle - next_cycle % frame + in_frame;
        self.next_match = match in_this_frame {
            _ if line >= self.video.lines() => u64::MAX,
            later if later > next_cycle => later,
            earlier => earlier + frame,
        };
    }

    pub fn set_light_pen(&mut self, is_low: bool, time: u64) {
        let pen = &mut self.light_pen;
        if is_low != pen.is_low {
            pen.is_low = is_low;
            pen.next = is_low.then_some(pen.rests_until.max(time + 1));
        }
    }

    fn latch_light_pen(&mut self, time: u64) {
        let frame = self.video.cycles_per_frame();
        let cycle = (time % self.video.cycles_per_line()) as u8 + 1;
        let is_frame_start = time % frame == 1;
        self.light_pen.rests_until = time.next_multiple_of(frame) + 1;
        self.light_pen.next = self.light_pen.is_low.then_some(self.light_pen.rests_until);
        let line = self.raster_at(time);
        if line == self.video.lines() - 1 && cycle > 1 {
            return;
        }
        self.registers.0[LIGHT_PEN_X] = match self.video {
            Video::Pal if is_frame_start => 0xD1,
            Video::Ntsc if is_frame_start => 0xD5,
            video => (video.position(cycle % video.last_cycle() + 1) / 2 + 2) as u8,
        };
        self.registers.0[LIGHT_PEN_Y] = line as u8;
        self.raise(LIGHT_PEN_INTERRUPT, time);
    }
}
