//! Keeps the results of slow, pure work, for a process that builds nearly the same game again.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Far more than one game needs. Then all is forgotten, so that a long `--watch` does not grow for ever.
const MOST_RESULTS: usize = 4096;

pub struct Memo<Key, Value>(Mutex<BTreeMap<Key, Value>>);

impl<Key: Ord, Value: Clone> Memo<Key, Value> {
    pub const fn empty() -> Self {
        Self(Mutex::new(BTreeMap::new()))
    }

    /// `key` must hold all that `work` depends on. Other threads go on while it works.
    pub fn recall(&self, key: Key, work: impl FnOnce() -> Value) -> Value {
        if let Some(known) = self.results().get(&key) {
            return known.clone();
        }
        let value = work();
        let mut results = self.results();
        if results.len() == MOST_RESULTS {
            results.clear();
        }
        results.insert(key, value.clone());
        value
    }

    fn results(&self) -> MutexGuard<'_, BTreeMap<Key, Value>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_is_done_once_for_each_key_until_the_memo_is_full() {
        let memo = Memo::empty();
        assert_eq!([memo.recall(0, || 'a'), memo.recall(1, || 'b'), memo.recall(0, || 'c')], ['a', 'b', 'a']);
        (2..=MOST_RESULTS).for_each(|key| _ = memo.recall(key, || 'x'));
        assert_eq!(memo.recall(0, || 'd'), 'd');
    }
}
