//! The VIC-II, exact to the cycle, but run only when something depends on it.
//!
//! The chip stays at the start of a line for as long as it can. Its interrupts (`interrupts`) and the cycles that it
//! takes (`stalls`) are foreseen from there, and the line is later passed in one step (`line`). Only a line in which
//! the program reads or changes something that matters is gone through cycle by cycle (`cycle`).

mod access;
mod border;
mod canvas;
mod cycle;
mod graphics;
mod interrupts;
mod line;
mod overlay;
pub mod registers;
mod splits;
mod sprites;
mod stalls;
#[cfg(test)]
mod tests;
mod text;
mod timing;

use crate::chips::Line;
use border::Border;
pub use canvas::Canvas;
use graphics::Graphics;
use interrupts::LightPen;
use overlay::Overlay;
use registers::*;
use splits::Splits;
pub use splits::TextRow;
use sprites::Sprites;
use text::Text;
pub use timing::Video;

const RASTER_INTERRUPT: u8 = 1;
const BACKGROUND_HIT_INTERRUPT: u8 = 2;
const SPRITE_HIT_INTERRUPT: u8 = 4;
const LIGHT_PEN_INTERRUPT: u8 = 8;

#[derive(Clone)]
pub struct Vic {
    pub video: Video,
    pub registers: Registers,
    /// The IRQ line.
    pub line: Line,
    /// The processor may read without asking until this time.
    pub next_stall: u64,
    /// The raster line that the chip has come to, the time of its first cycle, and how many of its cycles are done.
    raster: u16,
    line_start: u64,
    cycles_done: u8,
    /// The registers without the write of the latest cycle, and whether there was one.
    before: Registers,
    is_settling: bool,
    /// A register of collisions is cleared only in the cycle after it is read.
    hits_being_cleared: Option<usize>,
    /// When the raster next comes to the line that it is compared with.
    next_match: u64,
    light_pen: LightPen,
    /// For how many cycles the chip has been asking for the bus, and what the processor is waiting to read.
    cycles_stalled: u8,
    held_byte: u8,
    last_fetch: u8,
    text: Text,
    border: Border,
    sprites: Sprites,
    graphics: Graphics,
    overlay: Overlay,
    splits: Splits,
    canvas: Option<Canvas>,
}

impl Vic {
    /// The chip at power-on, which is time 0 and the start of a frame.
    pub fn new(video: Video) -> Self {
        let registers = Registers([0; REGISTERS]);
        Self {
            video,
            registers,
            line: Line::HIGH,
            next_stall: 0,
            raster: 0,
            line_start: 0,
            cycles_done: 0,
            before: registers,
            is_settling: false,
            hits_being_cleared: None,
            next_match: 1,
            light_pen: LightPen::default(),
            cycles_stalled: 0,
            held_byte: 0,
            last_fetch: 0,
            text: Text::new(),
            border: Border::new(),
            sprites: Sprites::default(),
            graphics: Graphics::default(),
            overlay: Overlay::default(),
            splits: Splits::new(),
            canvas: None,
        }
    }

    /// Finishes every line that has ended by `time`.
    #[inline]
    pub fn run_to_line_of(&mut self, time: u64, memory: &VideoMemory) {
        if time >= self.line_start + self.video.cycles_per_line() {
            self.finish_lines(time, memory);
        }
    }

    fn finish_lines(&mut self, time: u64, memory: &VideoMemory) {
        while time >= self.line_start + self.video.cycles_per_line() {
            if !self.pass_line(memory) {
                self.tick_through(self.video.last_cycle(), memory);
            }
            self.line_start += self.video.cycles_per_line();
            self.cycles_done = 0;
            self.raster += 1;
            if self.raster == self.video.lines() {
                self.raster = 0;
                self.text.begin_frame();
                self.splits.begin_frame();
            }
        }
    }

    /// Does every cycle up to and with the one at `time`.
    pub fn run_through(&mut self, time: u64, memory: &VideoMemory) {
        self.run_to_line_of(time, memory);
        self.tick_through(self.cycle_at(time), memory);
    }

    #[inline(never)]
    fn tick_through(&mut self, cycle: u8, memory: &VideoMemory) {
        while self.cycles_done < cycle {
            self.tick(memory);
        }
    }

    /// The number of a cycle of the current line.
    fn cycle_at(&self, time: u64) -> u8 {
        (time + 1).saturating_sub(self.line_start) as u8
    }

    fn has_sprites_in_view(&self) -> bool {
        self.overlay.armed | self.overlay.running | self.sprites.shown != 0
    }

    /// Whether a sprite could have a pixel in the current line.
    fn may_collide(&self) -> bool {
        self.has_sprites_in_view() || self.sprites.fetching | Sprites::due(self.raster, &self.registers) != 0
    }
}
