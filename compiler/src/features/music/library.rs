//! Finds tunes, instruments and effects by their ids: the author's, and else those that are built in.

use rpg64_language::diagnostics::{Checked, Location, did_you_mean};

use super::kinds::{InstrumentData, Library, SoundData, TuneData};
use crate::pack::{self, Catalogue, Field, Json, Kind, View};

pub const BUILT_IN: &str = include_str!("built_in.json");

pub struct Items<V> {
    kind: &'static str,
    /// By ids in lower case. The author's come first.
    all: Vec<(String, V)>,
}

impl<V: View + std::ops::Deref<Target = Json>> Items<V> {
    fn of<K: Kind + std::ops::Deref<Target = Json>>(
        catalogue: &Catalogue,
        built_in: Field<V>,
    ) -> Checked<Self> {
        let mut all =
            Vec::from_iter(catalogue.all::<K>().map(|entry| (entry.id.to_lowercase(), V::of(&entry.item))));
        for item in built_in.entries(usize::MAX)? {
            all.push((TuneData::of(&item).file().item_id()?.text()?.to_owned(), item));
        }
        Ok(Self { kind: K::NAME, all })
    }

    pub fn ids(&self) -> impl Iterator<Item = &String> {
        self.all.iter().map(|(id, _)| id)
    }

    /// `id` is in lower case.
    pub fn find(&self, id: &str, at: &Location) -> Checked<&V> {
        let found = self.all.iter().find(|(known, _)| known == id).map(|(_, item)| item);
        found.ok_or_else(|| at.error(format!("unknown {} `{id}`{}", self.kind, did_you_mean(id, self.ids()))))
    }
}

pub struct Shelf<'a> {
    pub catalogue: &'a Catalogue,
    pub tunes: Items<TuneData>,
    pub instruments: Items<InstrumentData>,
    pub sounds: Items<InstrumentData>,
}

impl<'a> Shelf<'a> {
    pub fn new(catalogue: &'a Catalogue) -> Checked<Self> {
        let library = Library::of(&pack::parse_json(&Location::whole("the built-in music", BUILT_IN))?);
        Ok(Self {
            catalogue,
            tunes: Items::of::<TuneData>(catalogue, library.tunes())?,
            instruments: Items::of::<InstrumentData>(catalogue, library.instruments())?,
            sounds: Items::of::<SoundData>(catalogue, library.sounds())?,
        })
    }
}
