//! The `Key=value` strings of an action. Each is taken by the code that uses it, and the rest are reported.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use rpg64_language::diagnostics::{Checked, Location, did_you_mean};

use crate::features::stats::kinds::{ActionData, ValueKey};
use crate::pack::{Json, Source};

const MAX_VALUES: usize = 100;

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
        entries.remove(&ValueKey::UNUSED.to_lowercase());
        Ok(Self(entries))
    }

    /// Adds a value that the action at `at` has without saying so.
    pub(super) fn supply(&mut self, key: ValueKey, value: &str, at: &Location) {
        let entry = Entry { key: key.name(), at: at.clone(), value: Json::literal(value, at) };
        self.0.insert(key.name().to_lowercase(), entry);
    }

    pub(super) fn has(&self, key: ValueKey) -> bool {
        self.0.contains_key(&key.name().to_lowercase())
    }

    pub(super) fn take(&mut self, key: ValueKey) -> Option<Json> {
        self.0.remove(&key.name().to_lowercase()).map(|entry| entry.value)
    }

    pub(super) fn number_or(
        &mut self,
        key: ValueKey,
        default: i64,
        range: RangeInclusive<i64>,
    ) -> Checked<i64> {
        self.take(key).map_or(Ok(default), |value| value.whole_number(range))
    }

    pub(super) fn warn_of_the_rest(self, source: &mut Source) {
        for Entry { key, at, .. } in self.0.into_values() {
            let declared =
                ValueKey::ALL.into_iter().find(|(known, _)| known.name().eq_ignore_ascii_case(&key));
            let message = match declared {
                Some((known, Some(reason))) => format!("`{}` has no effect: {reason}", known.name()),
                _ => {
                    let known = ValueKey::ALL.map(|(known, _)| known.name());
                    format!("unknown key `{key}`{}", did_you_mean(&key, known))
                }
            };
            source.warn(&at, message);
        }
    }
}
