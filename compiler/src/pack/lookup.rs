//! Finds items in the catalogue. The kind is given as a view, and items come back in that view.

use rpg64_language::diagnostics::{Checked, Location};

use super::{Catalogue, Entry, Json, Kind};

impl Catalogue {
    /// In the order of first definition.
    pub fn all<K: Kind>(&self) -> impl Iterator<Item = Entry<K>> + Clone + use<'_, K> {
        self.items.of_kind(K::NAME).iter().map(Entry::viewed)
    }

    pub fn ids<K: Kind>(&self) -> impl Iterator<Item = &str> + use<'_, K> {
        self.items.of_kind(K::NAME).iter().map(|entry| entry.id.as_str())
    }

    pub fn has_any<K: Kind>(&self) -> bool {
        !self.items.of_kind(K::NAME).is_empty()
    }

    /// For a kind of which the item loaded last counts.
    pub fn last<K: Kind>(&self) -> Option<K> {
        self.items.of_kind(K::NAME).last().map(|entry| K::of(&entry.item))
    }

    /// The one at this place in `all`.
    pub fn at<K: Kind>(&self, place: usize) -> Entry<K> {
        self.items.of_kind(K::NAME)[place].viewed()
    }

    pub fn entry<K: Kind>(&self, id: &str) -> Option<Entry<K>> {
        self.items.position(K::NAME, id).map(|place| self.at(place))
    }

    pub fn get<K: Kind>(&self, id: &str) -> Option<K> {
        self.entry(id).map(|entry| entry.item)
    }

    /// The place in `all`. `used_at` is where the author wrote the id.
    pub fn position<K: Kind>(&self, id: &str, used_at: &Location) -> Checked<usize> {
        self.position_in(K::NAME, id, used_at)
    }

    pub fn find<K: Kind>(&self, id: &str, used_at: &Location) -> Checked<K> {
        Ok(self.at(self.position::<K>(id, used_at)?).item)
    }

    pub fn named_by<K: Kind>(&self, id: &Json) -> Checked<K> {
        self.find(id.text()?, &id.at)
    }

    pub(super) fn position_in(&self, kind: &str, id: &str, used_at: &Location) -> Checked<usize> {
        self.items.position(kind, id).ok_or_else(|| {
            let ids = || self.items.of_kind(kind).iter().map(|entry| &entry.id);
            let last_part = format!("/{id}");
            let in_a_folder = ids().find(|known| known.ends_with(&last_part));
            let hint = in_a_folder
                .map_or_else(|| self.hint(id, ids()), |known| format!("; did you mean `{known}`?"));
            used_at.error(format!("unknown {kind} `{id}`{hint}"))
        })
    }
}
