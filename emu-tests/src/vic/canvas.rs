//! Catches the pixels of one frame for a picture.

use super::Vic;
use super::graphics::Ink;
use super::overlay::Hits;
use super::registers::*;
use crate::Picture;

/// The same part of the frame as in VICE's PAL screenshots. On NTSC it runs on into the next frame.
const FIRST_LINE: u64 = 16;
const FIRST_CYCLE: u8 = 14;

#[derive(Clone)]
pub struct Canvas {
    /// When the picture's first line begins.
    start: u64,
    cycles_per_line: u64,
    pub pixels: Vec<u8>,
    /// All that collided in the frame, whether or not the program has read that.
    pub hits: Hits,
}

impl Canvas {
    /// A new colour shows from a cycle's second pixel.
    pub fn paint(
        &mut self,
        line_start: u64,
        cycle: u8,
        inks: [Ink; 8],
        border: u8,
        registers: [&Registers; 2],
    ) {
        let row = line_start.wrapping_sub(self.start) / self.cycles_per_line;
        let left = usize::from(cycle.wrapping_sub(FIRST_CYCLE)) * 8;
        if row >= Picture::HEIGHT as u64 || left >= Picture::WIDTH {
            return;
        }
        let pixels = &mut self.pixels[row as usize * Picture::WIDTH + left..][..8];
        for (pixel, (colour, ink)) in pixels.iter_mut().zip(inks).enumerate() {
            let register = if border << pixel & 0x80 != 0 { BORDER } else { usize::from(ink) };
            *colour = if register < BORDER { ink } else { registers[pixel.min(1)].0[register] & 0x0F };
        }
    }
}

impl Vic {
    /// When the first frame after `time` begins.
    pub fn next_frame(&self, time: u64) -> u64 {
        (time + 1).next_multiple_of(self.video.cycles_per_frame())
    }

    /// Starts to draw the frame that begins at `frame_start`, and gives the time when the picture is whole.
    /// Until then the chip must be run up to each write to memory.
    pub fn start_picture(&mut self, frame_start: u64) -> u64 {
        let cycles_per_line = self.video.cycles_per_line();
        let start = frame_start + FIRST_LINE * cycles_per_line;
        let pixels = vec![0; Picture::WIDTH * Picture::HEIGHT];
        self.canvas = Some(Canvas { start, cycles_per_line, pixels, hits: Hits::default() });
        start + Picture::HEIGHT as u64 * cycles_per_line
    }

    pub fn finish_picture(&mut self, end: u64, memory: &VideoMemory) -> Canvas {
        self.run_to_line_of(end, memory);
        self.canvas.take().expect("a picture was started")
    }

    pub fn is_drawing_picture(&self) -> bool {
        self.canvas.is_some()
    }
}
