//! The members of a JSON object, and which of them a reader has asked for.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use rpg64_language::diagnostics::Location;

use super::json::Json;

#[derive(Clone, Debug)]
pub struct Member {
    pub key: String,
    pub key_at: Location,
    pub value: Json,
    /// The key in lower case.
    folded: String,
    /// Members are listed in this order.
    place: usize,
}

/// Sorted by key in lower case.
pub type Layer = Arc<[Arc<Member>]>;

#[derive(Debug, Default)]
pub struct Object {
    /// A later layer hides what an earlier one has under the same key. Layers never change, so an item that
    /// extends another shares its layers and costs only its own keys. Each is smaller than the one before.
    layers: Vec<Layer>,
    next_place: usize,
    listed: OnceLock<Vec<Member>>,
    /// In lower case.
    asked: Mutex<BTreeSet<String>>,
}

impl Object {
    /// One with the same members, of which nothing has been asked yet.
    pub fn copy(&self) -> Self {
        Self { layers: self.layers.clone(), next_place: self.next_place, ..Self::default() }
    }

    /// A member that is replaced keeps its place, and a new one comes last. `null` removes a member.
    pub fn set(&mut self, key: &str, key_at: &Location, value: Json) {
        let place = self.member(key).map_or(self.next_place, |old| old.place);
        self.next_place += 1;
        let member =
            Member { key: key.to_owned(), key_at: key_at.clone(), value, folded: key.to_lowercase(), place };
        let mut top = vec![Arc::new(member)];
        // Joining layers of like size keeps them few, and copies a member only when its layer doubles.
        while let Some(below) = self.layers.pop_if(|below| below.len() <= 2 * top.len()) {
            top.extend_from_slice(&below);
            top.sort_by(|a, b| a.folded.cmp(&b.folded));
            top.dedup_by(|hidden, newer| hidden.folded == newer.folded);
        }
        self.layers.push(top.into());
    }

    /// Keys ignore case. Its value may be `null`.
    pub fn written(&self, key: &str) -> Option<&Arc<Member>> {
        let folded = key.to_lowercase();
        self.layers.iter().rev().find_map(|layer| {
            let found = layer.binary_search_by(|member| member.folded.cmp(&folded));
            found.ok().map(|index| &layer[index])
        })
    }

    /// `null` counts as left out.
    pub fn member(&self, key: &str) -> Option<&Arc<Member>> {
        self.written(key).filter(|member| !member.value.is_null())
    }

    pub fn layers(&self) -> &[Layer] {
        &self.layers
    }

    /// Whether no later layer hides this member.
    pub fn shows(&self, member: &Arc<Member>) -> bool {
        self.written(&member.key).is_some_and(|shown| Arc::ptr_eq(shown, member))
    }

    /// In the author's order, with those that are `null`.
    pub fn all_written(&self) -> Vec<&Member> {
        let all = self.layers.iter().flat_map(|layer| layer.iter());
        let mut shown = Vec::from_iter(all.filter(|member| self.shows(member)).map(Arc::as_ref));
        shown.sort_by_key(|member| member.place);
        shown
    }

    /// In the author's order, without those that are `null`.
    pub fn members(&self) -> &[Member] {
        self.listed.get_or_init(|| {
            self.all_written().into_iter().filter(|member| !member.value.is_null()).cloned().collect()
        })
    }

    pub fn note_asked(&self, key: &str) {
        self.asked().insert(key.to_lowercase());
    }

    /// Listing the members asks for all of them.
    pub fn was_asked(&self, key: &str) -> bool {
        self.listed.get().is_some() || self.asked().contains(&key.to_lowercase())
    }

    fn asked(&self) -> MutexGuard<'_, BTreeSet<String>> {
        self.asked.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
