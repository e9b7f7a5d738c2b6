//! Adds up the profiles of each program's tests as they finish, since a profile is too large to keep for each.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use rpg64_emu::{Profile, Routine};

use super::Case;
use super::program::Program;

/// All the tests of one program together.
pub struct Measured {
    pub program: Arc<Program>,
    pub routines: Vec<Routine>,
}

/// By each program's `code_id`.
pub struct Totals(HashMap<u64, Mutex<Total>>);

#[derive(Default)]
struct Total {
    tests_left: usize,
    /// Kept only while there are tests left.
    profile: Option<Profile>,
    routines: Option<Vec<Routine>>,
}

impl Totals {
    pub fn new(cases: &[Case]) -> Self {
        let mut counts = HashMap::new();
        for case in cases {
            *counts.entry(case.program.code_id).or_default() += 1;
        }
        let total = |tests_left| Mutex::new(Total { tests_left, ..Total::default() });
        Self(counts.into_iter().map(|(id, count)| (id, total(count))).collect())
    }

    /// To be called once for each case.
    pub fn add(&self, program: &Program, profile: Option<Profile>) {
        let mut total = self.0[&program.code_id].lock().unwrap_or_else(PoisonError::into_inner);
        match (&mut total.profile, profile) {
            (Some(sum), Some(profile)) => sum.merge(&profile),
            (sum @ None, first) => *sum = first,
            (Some(_), None) => {}
        }
        total.tests_left -= 1;
        if total.tests_left == 0 {
            total.routines = total.profile.take().map(|sum| sum.routines(&program.labels));
        }
    }

    /// In the order of each program's first test. Empty if nothing was profiled.
    pub fn finish(mut self, cases: &[Case]) -> Vec<Measured> {
        let measured = |case: &Case| {
            let total =
                self.0.remove(&case.program.code_id)?.into_inner().unwrap_or_else(PoisonError::into_inner);
            Some(Measured { program: case.program.clone(), routines: total.routines? })
        };
        cases.iter().filter_map(measured).collect()
    }
}
