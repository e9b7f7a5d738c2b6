//! What a verification has checked and measured. `rpg64 build` prints it.

use std::collections::{BTreeMap, BTreeSet};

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
    /// Adds the report of other checks. The cases of two samples with one name add up.
    pub fn merged(mut self, other: Self) -> Self {
        for check in other.checks {
            match self.checks.iter_mut().find(|known| known.name == check.name) {
                Some(known) => known.cases += check.cases,
                None => self.checks.push(check),
            }
        }
        self.longest_floor_cycles = self.longest_floor_cycles.max(other.longest_floor_cycles);
        self.longest_sheet_cycles = self.longest_sheet_cycles.max(other.longest_sheet_cycles);
        self
    }

    pub fn of(check: Check) -> Self {
        Self { checks: vec![check], ..Self::default() }
    }

    pub fn of_all(reports: Vec<Self>) -> Self {
        reports.into_iter().fold(Self::default(), Self::merged)
    }

    pub fn with_games(mut self, mut tally: Tally) -> Self {
        self.checks.push(Check::sampled("boot_and_exit", tally.runs));
        self.checks.push(Check::sampled("keys_played", tally.keys));
        self.checks.extend(tally.saves.map(|games| Check::sampled("saves", games)));
        self.checks.extend(tally.branches.map(|all| Check::coverage("branches", tally.taken.len(), all)));
        self.checks
            .extend(tally.parts.map(|all| Check::coverage("parts_played", tally.parts_played.len(), all)));
        self.checks
            .extend(tally.covered.iter().map(|(name, (all, met))| Check::coverage(name, met.len(), *all)));
        tally.turns.sort_unstable();
        self.usual_turn_cycles = tally.turns.get(tally.turns.len() / 2).copied().unwrap_or(0);
        self.longest_turn_cycles = tally.turns.last().copied().unwrap_or(0);
        self
    }
}

/// One way out of a story's step that has several: an option's place, or 0 for a success and 1 for a failure.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Branch {
    pub step: usize,
    pub way: usize,
}

/// What has happened in the games that verification plays.
#[derive(Default)]
pub struct Tally {
    /// From `RUN` until BASIC is back.
    pub runs: usize,
    pub games: usize,
    pub keys: usize,
    /// The cycles of each.
    pub turns: Vec<u64>,
    /// How many the game has, in a layout with parts, and those that were loaded.
    pub parts: Option<usize>,
    pub parts_played: BTreeSet<u8>,
    pub scenarios_played: BTreeSet<usize>,
    /// The maps, events and troops that a world's witness has taken games to.
    pub visits: BTreeSet<usize>,
    /// How many the story has, if there is one.
    pub branches: Option<usize>,
    /// How often each has been taken.
    pub taken: BTreeMap<Branch, usize>,
    /// The games that were saved and continued, if the game has saves.
    pub saves: Option<usize>,
    /// By its name: how many there are of something that games should meet, and those that they have met.
    pub covered: BTreeMap<&'static str, (usize, BTreeSet<usize>)>,
}

impl Tally {
    /// Those that have been met, of `all`.
    pub fn cover(&mut self, name: &'static str, all: usize) -> &mut BTreeSet<usize> {
        &mut self.covered.entry(name).or_insert((all, BTreeSet::new())).1
    }

    pub fn merged(mut self, other: Self) -> Self {
        self.parts = self.parts.or(other.parts);
        self.parts_played.extend(other.parts_played);
        self.scenarios_played.extend(other.scenarios_played);
        self.visits.extend(other.visits);
        other.covered.into_iter().for_each(|(name, (all, met))| self.cover(name, all).extend(met));
        self.runs += other.runs;
        self.games += other.games;
        self.keys += other.keys;
        self.turns.extend(other.turns);
        self.saves = self.saves.into_iter().chain(other.saves).reduce(|own, more| own + more);
        self.branches = self.branches.or(other.branches);
        for (branch, times) in other.taken {
            *self.taken.entry(branch).or_default() += times;
        }
        self
    }
}
