//! Keeps the machines that several tests go on from, so that the steps which they share run once.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use super::script::{Case, StartKey};

pub struct Starts<T>(HashMap<StartKey, Mutex<Start<T>>>);

struct Start<T> {
    tests_left: usize,
    /// Kept only while there are tests left.
    state: Option<T>,
}

impl<T: Clone> Starts<T> {
    pub fn new(cases: &[Case]) -> Self {
        let mut counts = HashMap::new();
        for start in cases.iter().flat_map(|case| &case.starts) {
            *counts.entry(start.key).or_default() += 1;
        }
        let start = |tests_left| Mutex::new(Start { tests_left, state: None });
        Self(counts.into_iter().map(|(key, count)| (key, start(count))).collect())
    }

    /// To be called once for each start of each case. Only the first to ask calls `run`, and others wait for it.
    pub fn reach(&self, key: StartKey, run: impl FnOnce() -> T) -> T {
        let mut start = self.0[&key].lock().unwrap_or_else(PoisonError::into_inner);
        let state = start.state.take().unwrap_or_else(run);
        start.tests_left -= 1;
        start.state = (start.tests_left > 0).then(|| state.clone());
        state
    }
}
