//! The border. It opens and closes only at exact places, so a program that moves them past the beam keeps it open.

use super::registers::*;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Border {
    /// The beam is above or below the screen. No text or bitmap is drawn there, even if the sides are kept open.
    pub is_vertical: bool,
    will_be_vertical: bool,
    is_closed: bool,
}

fn screen_lines(registers: &Registers) -> std::ops::Range<u16> {
    if registers.has(CONTROL, TALL_SCREEN) { 51..251 } else { 55..247 }
}

impl Border {
    pub fn new() -> Self {
        Self { is_vertical: true, will_be_vertical: true, is_closed: true }
    }

    /// What the chip checks in every cycle.
    #[inline]
    pub fn check_line(&mut self, line: u16, is_first_cycle: bool, registers: &Registers) {
        let lines = screen_lines(registers);
        if line == lines.start && registers.has(CONTROL, SCREEN_ON) {
            self.is_vertical = false;
            self.will_be_vertical = false;
        }
        self.will_be_vertical |= line == lines.end;
        if is_first_cycle {
            self.is_vertical = self.will_be_vertical;
        }
    }

    /// Gives a bit for each of the cycle's pixels that the border covers, the first in the highest.
    #[inline]
    pub fn check_sides(&mut self, line: u16, cycle: u8, registers: &Registers) -> u8 {
        let is_wide = registers.has(CONTROL_2, WIDE_SCREEN);
        let (left, right) = if is_wide { (17, 57) } else { (18, 56) };
        let was_closed = self.is_closed;
        if cycle == left {
            self.will_be_vertical |= line == screen_lines(registers).end;
            self.is_vertical = self.will_be_vertical;
            self.is_closed &= self.is_vertical;
        }
        self.is_closed |= cycle == right;
        let covers_last = if is_wide { was_closed } else { self.is_closed };
        (u8::from(was_closed) * 0xFE) | u8::from(covers_last)
    }

    /// A whole line on which no register changes.
    pub fn pass_line(&mut self, line: u16, registers: &Registers) {
        self.check_line(line, true, registers);
        self.is_closed = true;
    }
}
