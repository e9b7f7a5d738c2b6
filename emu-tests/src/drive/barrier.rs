//! The light that shines through a disk's notch. A disk on its way in or out blocks it too, and that is the
//! only way for a drive to know of a swap.

use std::collections::VecDeque;

/// The cycles that a hand takes to pull a disk out, to find the next, and to push that in.
const HAND_CYCLES: u64 = 250_000;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Barrier {
    /// When a moving disk starts and ends blocking the light.
    changes: VecDeque<u64>,
    is_passing: bool,
}

impl Barrier {
    pub fn pull_out(&mut self, now: u64) {
        self.pass(self.rests_at().unwrap_or(now));
    }

    pub fn push_in(&mut self, now: u64) {
        self.pass(self.rests_at().unwrap_or(now) + HAND_CYCLES);
    }

    fn pass(&mut self, start: u64) {
        self.changes.extend([start, start + HAND_CYCLES]);
    }

    pub fn rests_at(&self) -> Option<u64> {
        self.changes.back().copied()
    }

    pub fn next_change(&self) -> u64 {
        self.changes.front().copied().unwrap_or(u64::MAX)
    }

    pub fn change(&mut self) {
        self.is_passing ^= self.changes.pop_front().is_some();
    }

    pub fn is_blocked(&self, notch_is_covered: bool) -> bool {
        if self.changes.is_empty() { notch_is_covered } else { self.is_passing }
    }
}
