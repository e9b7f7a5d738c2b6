//! What a verification has checked and measured. `rpg64 build` prints it.

use serde::Serialize;

#[derive(Serialize)]
pub struct Check {
    pub name: String,
    pub cases: usize,
    /// These were all the cases there are.
    pub exhaustive: bool,
    /// Given where this is coverage, and no check of its own: how many cases there are.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub possible: Option<usize>,
}

impl Check {
    pub fn sampled(name: &str, cases: usize) -> Self {
        Self { name: name.to_owned(), cases, exhaustive: false, possible: None }
    }

    pub fn coverage(name: &str, cases: usize, possible: usize) -> Self {
        Self { name: name.to_owned(), cases, exhaustive: cases == possible, possible: Some(possible) }
    }
}

#[derive(Default, Serialize)]
pub struct Report {
    pub seed: u32,
    pub checks: Vec<Check>,
    /// Each of these is 0 for a game that has no such thing.
    pub longest_turn_cycles: u64,
    /// The median.
    pub usual_turn_cycles: u64,
    pub longest_floor_cycles: u64,
    pub longest_sheet_cycles: u64,
}

impl Report {
    /// `turns` has the cycles of each.
    pub fn note_turns(&mut self, turns: &[u64]) {
        let mut turns = turns.to_vec();
        turns.sort_unstable();
        self.usual_turn_cycles = turns.get(turns.len() / 2).copied().unwrap_or(0);
        self.longest_turn_cycles = turns.last().copied().unwrap_or(0);
    }
}
