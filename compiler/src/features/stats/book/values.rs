//! The `Key=value` strings of an action. Each is taken by the code that uses it, and the rest are reported.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use rpg64_language::diagnostics::{Checked, Location, did_you_mean};

use crate::features::stats::kinds::ActionData;
use crate::pack::{Json, Source};

const MAX_VALUES: usize = 100;
const ALWAYS_USED: [&str; 5] = ["Formula", "Cost", "RequiredPoint", "Range", "State"];
/// The other keys, each with the reason why it may be left over.
const SOMETIMES_USED: [(&str, &str); 7] = [
    ("Effect", "it needs a `Formula`"),
    ("Pierce", "this skill does no damage"),
    ("Attack", "`Formula` or `Defence` gives the amount"),
    ("Defence", "`Formula` gives the amount"),
    ("Turn", "a skill with a `Formula` or a `State` stuns by `State=stun` and `StateTurns`"),
    ("StateTurns", "it needs `State=stun`"),
    ("StateChance", "it needs `State=stun`"),
];
/// Stats Engine's own actions have this key, which changes none of their results.
const ACCEPTED: &str = "attacktype";

struct Entry {
    key: String,
    at: Location,
    value: Json,
}

/// By key in lower case.
pub(super) struct Values(BTreeMap<String, Entry>);

impl Values {
    pub(super) fn read(item: &ActionData, source: &mut Source) -> Checked<Self> {
        let mut entries = BTreeMap::new();
        for written in item.values().list(MAX_VALUES)? {
            let text = written.text()?.trim_end();
            let (key, value) =
                text.split_once('=').ok_or_else(|| written.at.error("expected `Key=value`"))?;
            let (key, value) = (key.trim(), value.trim_start());
            let value = Json::literal(value, &written.place_of(&(text.len() - value.len()..text.len())));
            let entry = Entry { key: key.to_owned(), at: written.at.clone(), value };
            // A patch, which is another file, adds a key in order to replace it.
            if let Some(earlier) = entries.insert(key.to_lowercase(), entry)
                && Arc::ptr_eq(&earlier.at.file, &written.at.file)
            {
                source.warn(&earlier.at, format!("`{key}` is given again, and the later one counts"));
            }
        }
        entries.remove(ACCEPTED);
        Ok(Self(entries))
    }

    /// Adds a value that the action at `at` has without saying so.
    pub(super) fn supply(&mut self, key: &str, value: &str, at: &Location) {
        let entry = Entry { key: key.to_owned(), at: at.clone(), value: Json::literal(value, at) };
        self.0.insert(key.to_lowercase(), entry);
    }

    pub(super) fn has(&self, key: &str) -> bool {
        self.0.contains_key(&key.to_lowercase())
    }

    pub(super) fn take(&mut self, key: &str) -> Option<Json> {
        self.0.remove(&key.to_lowercase()).map(|entry| entry.value)
    }

    pub(super) fn number_or(&mut self, key: &str, default: i64, range: RangeInclusive<i64>) -> Checked<i64> {
        self.take(key).map_or(Ok(default), |value| value.whole_number(range))
    }

    pub(super) fn warn_of_the_rest(self, source: &mut Source) {
        for Entry { key, at, .. } in self.0.into_values() {
            let message = match SOMETIMES_USED.iter().find(|(known, _)| known.eq_ignore_ascii_case(&key)) {
                Some((known, reason)) => format!("`{known}` has no effect: {reason}"),
                None => {
                    let known = ALWAYS_USED.into_iter().chain(SOMETIMES_USED.map(|(known, _)| known));
                    format!("unknown key `{key}`{}", did_you_mean(&key, known))
                }
            };
            source.warn(&at, message);
        }
    }
}
