//! Draws a whole frame from the registers that each line had, and from memory as it is now.

use super::pixels::RasterLine;
use super::registers::{CONTROL, Registers, SCREEN_ON, VideoMemory};
use super::scan::Scan;
use super::{HISTORY, Vic};
use crate::Picture;

/// The same part of the frame as in VICE's PAL screenshots.
const FIRST_LINE: u16 = 16;
const FIRST_POSITION: i32 = -8;
/// A split may come a few lines later in one frame than in the one before.
const SPLIT_JITTER: usize = 16;

impl Vic {
    pub fn draw(&self, memory: VideoMemory) -> Vec<u8> {
        let (registers, lines) = (self.registers_by_line(memory), self.video.lines());
        let mut pixels = vec![0; Picture::WIDTH * Picture::HEIGHT];
        let mut rows = pixels.chunks_mut(Picture::WIDTH);
        let mut scan = Scan::default();
        // The first frame only settles what carries over to the next, such as an opened border.
        for step in 0..lines + FIRST_LINE + Picture::HEIGHT as u16 {
            let registers = &registers[usize::from(step % lines)];
            scan.enter(step % lines, registers);
            if step >= lines + FIRST_LINE
                && let Some(row) = rows.next()
            {
                RasterLine { registers, scan: &scan, memory }.draw(row, FIRST_POSITION);
            }
        }
        pixels
    }

    /// A program may turn the display off in every frame and on again in time for the next, which hides nothing.
    pub fn is_display_on(&self) -> bool {
        let is_on = |registers: &Registers| registers.has(CONTROL, SCREEN_ON);
        if is_on(&self.registers) {
            return true;
        }
        let ages = 0..usize::from(self.video.lines()) + SPLIT_JITTER;
        let was_off_and_then_on =
            ages.map(|age| is_on(self.lines_ago(age))).skip_while(|is_on| !is_on).any(|is_on| !is_on);
        was_off_and_then_on && self.scan.screen_is_on
    }

    fn lines_ago(&self, age: usize) -> &Registers {
        &self.history[self.lines_drawn.saturating_sub(age) % HISTORY]
    }

    /// A register that changed only once is no split, so it has its new value on every line.
    /// Otherwise a picture would show where the beam happened to be at the time.
    fn registers_by_line(&self, memory: VideoMemory) -> Vec<Registers> {
        let mut now = self.registers;
        now.fetch_sprite_pointers(memory);
        let (raster, lines) = (usize::from(self.raster), usize::from(self.video.lines()));
        let lines_ago = |age: usize| self.lines_ago(age);
        let recent: Vec<_> = std::iter::once(&now).chain((0..lines + SPLIT_JITTER).map(lines_ago)).collect();
        let is_split: [bool; 64] = std::array::from_fn(|register| {
            recent.windows(2).filter(|pair| pair[0].0[register] != pair[1].0[register]).count() > 1
        });
        let on_line = |line: usize| {
            let then = lines_ago((raster + lines - line) % lines);
            Registers(std::array::from_fn(
                |register| if is_split[register] { then } else { &now }.0[register],
            ))
        };
        (0..lines).map(on_line).collect()
    }
}
