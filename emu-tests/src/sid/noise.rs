//! The shift register that makes a voice's noise.

const BITS: u32 = 23;
const ALL_ONES: u32 = (1 << BITS) - 1;
/// The new bit is this one XOR the highest.
const FEEDBACK_BIT: u32 = 17;
/// After this many shifts, the register is as it was.
const PERIOD: u64 = (1 << BITS) - 1;
/// The cells that drive the upper eight of the twelve waveform lines, from the lowest.
const TAPS: [u32; 8] = [0, 2, 5, 9, 11, 14, 18, 20];
const FIRST_LINE: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Noise(u32);

impl Noise {
    /// What the cells drift to while the test bit keeps them from being refreshed.
    pub const FADED: Self = Self(ALL_ONES);
    /// A reset acts as a long test bit, with one shift at its end.
    pub const AT_RESET: Self = Self(ALL_ONES - 1);

    pub fn shift(&mut self, count: u64) {
        let mut left = count % PERIOD;
        while left > 0 {
            // This many new bits follow from old ones alone.
            let count = left.min(u64::from(FEEDBACK_BIT) + 1) as u32;
            let feedback = self.0 >> (BITS - count) ^ self.0 >> (FEEDBACK_BIT + 1 - count);
            self.0 = (self.0 << count | feedback & ((1 << count) - 1)) & ALL_ONES;
            left -= u64::from(count);
        }
    }

    /// The test bit stands in for the highest cell, so it can restart a register of zeros.
    pub fn shift_under_test(&mut self) {
        self.0 = (self.0 << 1 | !self.0 >> FEEDBACK_BIT & 1) & ALL_ONES;
    }

    pub fn lines(self) -> u16 {
        let mut tapped = 0;
        for tap in TAPS.into_iter().rev() {
            tapped = tapped << 1 | self.0 >> tap & 1;
        }
        (tapped << FIRST_LINE) as u16
    }

    /// Clears the cells whose lines another waveform holds low.
    pub fn pull_down(&mut self, lines: u16) {
        for (tap, line) in TAPS.iter().zip(FIRST_LINE..) {
            self.0 &= !(u32::from(!lines >> line & 1) << tap);
        }
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }
}
