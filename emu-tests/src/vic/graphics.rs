//! Turns fetched cells of text or bitmap into pixels, eight in a cycle.
//!
//! A write to a register does not take effect at a cycle's edge. `before` has the registers without the latest
//! cycle's write, `now` has them with it, and the constants say at which pixel each signal changes over.

use super::registers::*;
use super::text::Cell;

/// The colours of multicolour mode, and bitmap or extended colour mode going on.
const MODE_RISES: u8 = 4;
/// Bitmap or extended colour mode going off.
const MODE_FALLS: u8 = 6;
/// The taking of bits in pairs.
const PAIRING_CHANGES: u8 = 7;
const BLACK: Ink = 0;
/// In multicolour text, only a cell whose colour has this bit is in pairs.
const PAIRED_COLOUR: u8 = 0x08;

/// A colour from 0 to 15, or else the number of the register that holds it.
pub type Ink = u8;

/// The eight pixels of a cycle.
#[derive(Default)]
pub struct Pixels {
    pub inks: [Ink; 8],
    /// A bit for each that counts as foreground, the first in the highest.
    pub foreground: u8,
}

#[derive(Clone, Default)]
pub struct Graphics {
    /// A cell waits two cycles, and then for as many pixels as the screen is scrolled.
    waiting: [Cell; 2],
    scroll: u8,
    /// Its bits are shifted out to the left.
    current: Cell,
    is_inside_pair: bool,
    /// The two bits that choose the latest pixel's ink. 2 and 3 are foreground.
    choice: u8,
}

#[derive(Clone, Copy)]
struct Mode {
    /// The bits of the first control register.
    control: u8,
    has_four_inks: bool,
    takes_pairs: bool,
}

impl Mode {
    #[inline]
    fn at(pixel: u8, before: &Registers, now: &Registers) -> Self {
        let from = |first: u8| if pixel < first { before } else { now };
        Self {
            control: from(MODE_RISES).0[CONTROL] | from(MODE_FALLS).0[CONTROL],
            has_four_inks: from(MODE_RISES).has(CONTROL_2, MULTICOLOUR),
            takes_pairs: from(PAIRING_CHANGES).has(CONTROL_2, MULTICOLOUR),
        }
    }

    #[inline]
    fn inks(self, Cell { code, colour, .. }: Cell) -> [Ink; 4] {
        let background = |number: u8| BACKGROUND as u8 + number;
        let (low, high) = (code & 0x0F, code >> 4);
        match (self.control & (EXTENDED_COLOUR | BITMAP), self.has_four_inks) {
            (0, false) => [background(0), background(0), colour, colour],
            (0, true) => [background(0), background(1), background(2), colour & !PAIRED_COLOUR],
            (BITMAP, false) => [low, low, high, high],
            (BITMAP, true) => [background(0), high, low, colour],
            (EXTENDED_COLOUR, false) => [background(code >> 6), background(code >> 6), colour, colour],
            _ => [BLACK; 4],
        }
    }
}

fn can_pair(cell: Cell, control: u8) -> bool {
    control & BITMAP != 0 || cell.colour & PAIRED_COLOUR != 0
}

/// A bit for each pixel of a cell that counts as foreground.
#[inline]
pub fn foreground(cell: Cell, registers: &Registers) -> u8 {
    let is_paired = registers.has(CONTROL_2, MULTICOLOUR) && can_pair(cell, registers.0[CONTROL]);
    if is_paired { cell.bits & 0xAA | (cell.bits & 0xAA) >> 1 } else { cell.bits }
}

impl Graphics {
    /// Leaves out the inks unless `NEEDS_INKS`, since collisions need only the foreground.
    #[inline]
    pub fn draw<const NEEDS_INKS: bool>(&mut self, before: &Registers, now: &Registers) -> Pixels {
        let mut pixels = Pixels::default();
        let pairing_begins = !before.has(CONTROL_2, MULTICOLOUR) && now.has(CONTROL_2, MULTICOLOUR);
        for pixel in 0..8 {
            let mode = Mode::at(pixel, before, now);
            self.is_inside_pair |= pairing_begins && pixel == PAIRING_CHANGES;
            if pixel == self.scroll {
                self.current = self.waiting[0];
                self.is_inside_pair = false;
            }
            self.shift(mode);
            pixels.foreground = pixels.foreground << 1 | self.choice >> 1;
            if NEEDS_INKS {
                pixels.inks[usize::from(pixel)] = mode.inks(self.current)[usize::from(self.choice % 4)];
            }
        }
        pixels
    }

    #[inline]
    fn shift(&mut self, mode: Mode) {
        let bits = self.current.bits;
        self.choice = match (can_pair(self.current, mode.control), mode.takes_pairs) {
            (true, true) if self.is_inside_pair => self.choice,
            (true, true) => bits >> 6,
            // This shows for three pixels, when the four inks are on and pairing is not yet.
            (true, false) => (bits >> 7) * 2,
            (false, _) => (bits >> 7) * 3,
        };
        self.current.bits = bits << 1;
        self.is_inside_pair = !self.is_inside_pair;
    }

    /// Ends a cycle. With no new cell, the colours of the last one stay, which shows in an opened border.
    #[inline]
    pub fn queue(&mut self, cell: Option<Cell>, registers: &Registers) {
        let [_, latest] = self.waiting;
        self.waiting = [latest, cell.unwrap_or(Cell { bits: 0, ..latest })];
        if cell.is_some() {
            self.scroll = registers.0[CONTROL_2] & SCROLL;
        }
    }
}
