//! What each goal means in numbers.

use super::machine::Setting;
use super::select::Prices;
use crate::optimise::Goal;

/// No goal lets a routine grow past this for the sake of speed.
const MAX_FAST_BYTES: u32 = 1024;

/// Ranks code that is too large after all that is not, yet in order, since a further change may shrink it.
const TOO_LARGE: f64 = 1e60;

#[derive(Clone, Copy)]
pub struct Measure {
    /// With the tables.
    pub bytes: u32,
    pub cycles: f64,
}

#[derive(Clone, Copy)]
pub struct Aims {
    /// Code is ranked by its cycles and its bytes, raised to these powers and multiplied.
    powers: (u32, u32),
    pub prices: Prices,
    pub most_bytes: u32,
}

/// The most bytes of one table that are worth trying.
pub fn table_limit(goal: Goal, setting: Setting) -> usize {
    if (goal, setting) == (Goal::Speed, Setting::Alone) { MAX_FAST_BYTES as usize } else { 96 }
}

impl Aims {
    /// Until the plain code has been measured, its size is not limited.
    pub fn of(goal: Goal, setting: Setting, plain: Option<(u32, bool)>) -> Self {
        let (plain_bytes, has_loops) = plain.unwrap_or((u32::MAX, false));
        // The last number is the growth allowed, in percent. A pack has many routines and few bytes.
        let (powers, (byte, cycle), growth) = match (goal, setting) {
            (Goal::Speed, Setting::Alone) => ((24, 1), (1, 12), u32::MAX),
            (Goal::Speed, Setting::InPack) => ((2, 1), (1, 2), 200),
            // Code with no loop is quick already, and further bytes buy little.
            (Goal::Balanced, Setting::Alone) if has_loops => ((2, 1), (3, 2), 145),
            (Goal::Balanced, Setting::Alone) => ((1, 1), (3, 2), 115),
            (Goal::Balanced, Setting::InPack) => ((1, 4), (6, 1), 100),
            (Goal::Size, Setting::Alone) => ((1, 32), (16, 1), 100),
            (Goal::Size, Setting::InPack) => ((1, 12), (16, 1), 100),
        };
        let most_bytes = (plain_bytes.saturating_mul(growth) / 100).min(MAX_FAST_BYTES).max(plain_bytes);
        Self { powers, prices: Prices { byte, cycle }, most_bytes }
    }

    /// Lower is better. It takes only products, which are the same on every host.
    pub fn rank(&self, measure: Measure) -> f64 {
        let power = |base: f64, times: u32| (0..times).fold(1.0, |product, _| product * base);
        let rank = power(measure.cycles, self.powers.0) * power(measure.bytes.into(), self.powers.1);
        if measure.bytes > self.most_bytes { rank * TOO_LARGE } else { rank }
    }
}
