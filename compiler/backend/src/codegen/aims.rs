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
    /// In percent.
    growth_past_smallest: Option<u32>,
}

/// How hard the search tries. It is counted in steps, not seconds, so that the output is the same on every host.
#[derive(Clone, Copy)]
pub struct Effort {
    /// The steps of byte IR that are compiled in all.
    pub compiled_steps: usize,
    /// The inputs that cycles are counted on.
    pub samples: usize,
    /// The best few plans, which get a wide beam and are polished.
    pub finalists: usize,
    /// The instructions that are run to try changes to the best code.
    pub polishing_steps: u64,
    /// The most cycles that one run of every input may take, if changes are to be proven.
    pub proof_cycles: u64,
    /// Whether to try the choices that only buy cycles with bytes.
    pub is_thorough: bool,
}

impl Effort {
    /// A pack has many formulas, and is built after every edit.
    pub fn of(setting: Setting) -> Self {
        match setting {
            Setting::Alone => Self {
                compiled_steps: 24_000,
                samples: 128,
                finalists: 12,
                polishing_steps: 5_000_000,
                proof_cycles: 50_000_000,
                is_thorough: true,
            },
            Setting::InPack => Self {
                compiled_steps: 6000,
                samples: 32,
                finalists: 5,
                polishing_steps: 0,
                proof_cycles: 0,
                is_thorough: false,
            },
        }
    }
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
            // Code with no loop has few cycles to spare before it is slower than the obvious code.
            (Goal::Balanced, Setting::Alone) if has_loops => ((2, 1), (3, 2), 145),
            (Goal::Balanced, Setting::Alone) => ((3, 1), (3, 2), 130),
            (Goal::Balanced, Setting::InPack) => ((1, 4), (6, 1), 100),
            (Goal::Size, Setting::Alone) => ((1, 32), (16, 1), 100),
            (Goal::Size, Setting::InPack) => ((1, 12), (16, 1), 100),
        };
        let most_bytes = (plain_bytes.saturating_mul(growth) / 100).min(MAX_FAST_BYTES).max(plain_bytes);
        let is_quick = (goal, setting) == (Goal::Balanced, Setting::Alone) && !has_loops;
        let growth_past_smallest = is_quick.then_some(125);
        Self { powers, prices: Prices { byte, cycle }, most_bytes, growth_past_smallest }
    }

    /// Cycles weigh much in balanced code with no loop, so its size is held near that of the smallest found.
    pub fn given_smallest(self, bytes: u32) -> Self {
        let limit = self.growth_past_smallest.map_or(u32::MAX, |percent| bytes.saturating_mul(percent) / 100);
        Self { most_bytes: self.most_bytes.min(limit), ..self }
    }

    /// The rank of code with so many percent more of both cycles and bytes.
    pub fn a_little_worse_than(&self, rank: f64, percent: u32) -> f64 {
        (0..self.powers.0 + self.powers.1).fold(rank, |rank, _| rank * f64::from(100 + percent) / 100.0)
    }

    /// Lower is better. It takes only products, which are the same on every host.
    pub fn rank(&self, measure: Measure) -> f64 {
        let power = |base: f64, times: u32| (0..times).fold(1.0, |product, _| product * base);
        let rank = power(measure.cycles, self.powers.0) * power(measure.bytes.into(), self.powers.1);
        if measure.bytes > self.most_bytes { rank * TOO_LARGE } else { rank }
    }
}
