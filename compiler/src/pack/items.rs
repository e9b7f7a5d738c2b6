//! The items of all packs, by kind and id.

use std::collections::{BTreeMap, HashMap};

use rpg64_language::diagnostics::{Checked, Diagnostic, gather};

use super::format::{AnyItem, FileOfItems};
use super::json::Json;
use super::merge::merged;
use super::model::{KindModel, Model};
use super::object::Object;
use super::{Kind, View, unknown};

const MAX_ITEMS_OF_A_KIND: usize = 2000;

#[derive(Clone)]
pub struct Entry<Item = Json> {
    pub id: String,
    pub item: Item,
    /// The place in the load order of the pack that gave it.
    pack: usize,
}

impl Entry {
    pub(super) fn viewed<V: View>(&self) -> Entry<V> {
        Entry { id: self.id.clone(), item: V::of(&self.item), pack: self.pack }
    }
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
pub fn kind_named<'a>(
    name: &Json,
    model: &'a Model,
    warnings: &mut Vec<Diagnostic>,
) -> Option<&'a KindModel> {
    match name.one_of("kind", &model.kind_names()) {
        Ok(index) => Some(&model.kinds[index]),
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

    pub fn define(
        &mut self,
        file: &FileOfItems,
        model: &Model,
        pack: usize,
        warnings: &mut Vec<Diagnostic>,
    ) -> Checked<()> {
        let Some(kind) = file.kind().get() else {
            warnings.push(file.at.warning("this file has no `Kind`, and is skipped"));
            return Ok(());
        };
        let Some(kind) = kind_named(kind, model, warnings) else { return Ok(()) };
        unknown::warn_of_keys(file, FileOfItems::KEYS, warnings);
        let define = |item: &Json| {
            unknown::warn_of_item_keys(item, &kind.keys, warnings);
            self.define_one(kind, &AnyItem::of(item), pack, warnings)
        };
        gather(file.items().require()?.list()?.iter().map(define)).map(drop)
    }

    fn define_one(
        &mut self,
        model: &KindModel,
        item: &AnyItem,
        pack: usize,
        warnings: &mut Vec<Diagnostic>,
    ) -> Checked<()> {
        let kind = model.name;
        item.object()?;
        let Some(id) = item.id().get() else {
            warnings.push(item.at.warning("this item has no `Id`, and is skipped"));
            return Ok(());
        };
        let entry = Entry { id: id.text()?.to_owned(), item: Json::clone(item), pack };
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
        if model.does_last_count {
            shelf.entries.remove(place);
            shelf.places.values_mut().filter(|later| **later > place).for_each(|later| *later -= 1);
            shelf.push(entry);
        } else {
            shelf.entries[place] = entry;
        }
        Ok(())
    }

    /// Lays `changes` over the item with their `Id`, or adds them as an item.
    pub fn amend<K: Kind>(&mut self, changes: Json) -> Checked<()> {
        let kind = K::NAME;
        let id = AnyItem::of(&changes).id().require()?.text()?.to_owned();
        let place = self.position(kind, &id);
        let shelf = self.0.entry(kind).or_default();
        match place.map(|place| &mut shelf.entries[place].item) {
            Some(item) => {
                *item = merged(Some(item), &without(&changes, &[AnyItem::ID])?, K::KEYS, &mut Vec::new())?
            }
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
