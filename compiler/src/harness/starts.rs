//! Keeps the machines that several tests go on from, so that the steps which they share run once.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use super::script::StartKey;

pub struct Starts<T>(HashMap<StartKey, Mutex<Start<T>>>);

struct Start<T> {
    tests_left: usize,
    /// Kept only while there are tests left.
    state: Option<T>,
}

impl<T: Clone> Starts<T> {
    /// With a key for each start of each case.
    pub fn new(keys: impl IntoIterator<Item = StartKey>) -> Self {
        let mut counts = HashMap::new();
        for key in keys {
            *counts.entry(key).or_default() += 1;
        }
        let start = |tests_left| Mutex::new(Start { tests_left, state: None });
        Self(counts.into_iter().map(|(key, count)| (key, start(count))).collect())
    }

    /// To be called once for each of those. Only the first to ask calls `run`, and others wait for it.
    pub fn reach(&self, key: StartKey, run: impl FnOnce() -> T) -> T {
        let mut start = self.0[&key].lock().unwrap_or_else(PoisonError::into_inner);
        let state = start.state.take().unwrap_or_else(run);
        start.tests_left -= 1;
        start.state = (start.tests_left > 0).then(|| state.clone());
        state
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_start_is_run_once_and_is_not_kept_after_its_last_test() {
        let key = |mark| StartKey { file: 0, settings: 0, variant: 0, mark, enters_a_line: false };
        let keys = [0, 1, 0, 0].map(key);
        let (starts, mut runs) = (Starts::new(keys), 1..);
        assert_eq!(keys.map(|key| starts.reach(key, || runs.next().unwrap())), [1, 2, 1, 1]);
        assert!(starts.0.values().all(|start| start.lock().unwrap().state.is_none()));
    }
}
