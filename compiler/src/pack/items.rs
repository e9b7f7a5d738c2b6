//! The items of all packs, by kind and id.

use std::collections::{BTreeMap, HashMap};

use rpg64_language::diagnostics::{Checked, Diagnostic, gather};

use super::json::Json;
use super::merge::merged;
use super::model::{FILE_OF_ITEMS, KINDS, Key};
use super::object::Object;
use super::unknown;

const MAX_ITEMS_OF_A_KIND: usize = 2000;

#[derive(Clone)]
pub struct Entry {
    pub id: String,
    pub item: Json,
    /// The place in the load order of the pack that gave it.
    pack: usize,
}

/// The items of one kind, in the order of first definition.
#[derive(Clone, Default)]
struct Shelf {
    entries: Vec<Entry>,
    /// By `folded` id.
    places: HashMap<String, usize>,
}

#[derive(Clone, Default)]
pub struct Items(BTreeMap<&'static str, Shelf>);

/// Case matters only in an id of one character, as for the metatiles `o` and `O`.
fn folded(id: &str) -> String {
    if id.chars().count() > 1 { id.to_lowercase() } else { id.to_owned() }
}

/// `None` after a warning.
pub fn kind_named(name: &Json, warnings: &mut Vec<Diagnostic>) -> Option<(&'static str, &'static [Key])> {
    match name.one_of("kind", &KINDS.map(|(name, _)| name)) {
        Ok(index) => Some(KINDS[index]),
        Err(unknown) => {
            warnings.push(unknown.into_warning("this file is skipped"));
            None
        }
    }
}

impl Shelf {
    fn push(&mut self, entry: Entry) {
        self.places.insert(folded(&entry.id), self.entries.len());
        self.entries.push(entry);
    }
}

impl Items {
    pub fn of_kind(&self, kind: &str) -> &[Entry] {
        self.0.get(kind).map_or(&[], |shelf| &shelf.entries)
    }

    pub fn position(&self, kind: &str, id: &str) -> Option<usize> {
        self.0.get(kind)?.places.get(&folded(id)).copied()
    }

    /// Each item of the kind gives way to the one at its place in `items`, or is dropped if that is `None`.
    pub fn replace_all(&mut self, kind: &'static str, items: Vec<Option<Json>>) {
        let shelf = self.0.entry(kind).or_default();
        for (entry, item) in std::mem::take(shelf).entries.into_iter().zip(items) {
            if let Some(item) = item {
                shelf.push(Entry { item, ..entry });
            }
        }
    }

    /// The `game` defined last comes last.
    pub fn define(&mut self, file: &Json, pack: usize, warnings: &mut Vec<Diagnostic>) -> Checked<()> {
        let Some(kind) = file.get("Kind") else {
            warnings.push(file.at.warning("this file has no `Kind`, and is skipped"));
            return Ok(());
        };
        let Some((kind, keys)) = kind_named(kind, warnings) else { return Ok(()) };
        unknown::warn_of_keys(file, FILE_OF_ITEMS, warnings);
        let define = |item: &Json| {
            unknown::warn_of_item_keys(item, keys, warnings);
            self.define_one(kind, item, pack, warnings)
        };
        gather(file.require("Items")?.list()?.iter().map(define)).map(drop)
    }

    fn define_one(
        &mut self,
        kind: &'static str,
        item: &Json,
        pack: usize,
        warnings: &mut Vec<Diagnostic>,
    ) -> Checked<()> {
        item.object()?;
        let Some(id) = item.get("Id") else {
            warnings.push(item.at.warning("this item has no `Id`, and is skipped"));
            return Ok(());
        };
        let entry = Entry { id: id.text()?.to_owned(), item: item.clone(), pack };
        let place = self.position(kind, &entry.id);
        let shelf = self.0.entry(kind).or_default();
        let Some(place) = place else {
            if shelf.entries.len() == MAX_ITEMS_OF_A_KIND {
                return Err(Diagnostic::error(format!(
                    "packs may have {MAX_ITEMS_OF_A_KIND} items of a kind at most, and have more of `{kind}`"
                )));
            }
            shelf.push(entry);
            return Ok(());
        };
        if shelf.entries[place].pack == pack {
            warnings
                .push(id.at.warning(format!("this {kind} replaces another of its pack with the same `Id`")));
        }
        if kind == "game" {
            shelf.entries.remove(place);
            shelf.places.values_mut().filter(|later| **later > place).for_each(|later| *later -= 1);
            shelf.push(entry);
        } else {
            shelf.entries[place] = entry;
        }
        Ok(())
    }

    /// Lays `changes` over the item with their `Id`, or adds them as an item.
    pub fn amend(&mut self, kind: &'static str, changes: Json) -> Checked<()> {
        let id = changes.require("Id")?.text()?.to_owned();
        let place = self.position(kind, &id);
        let shelf = self.0.entry(kind).or_default();
        match place.map(|place| &mut shelf.entries[place].item) {
            Some(item) => *item = merged(Some(item), &without(&changes, &["Id"])?, &mut Vec::new())?,
            None => shelf.push(Entry { id, item: changes, pack: usize::MAX }),
        }
        Ok(())
    }
}

pub fn without(item: &Json, keys: &[&str]) -> Checked<Json> {
    let mut rest = Object::default();
    for member in item.object()?.all_written() {
        if !keys.iter().any(|key| key.eq_ignore_ascii_case(&member.key)) {
            rest.set(&member.key, &member.key_at, member.value.clone());
        }
    }
    Ok(Json::of_object(rest, &item.at))
}
