//! Lays one item over another, for patches and `Extends`.

use rpg64_language::diagnostics::{Checked, Diagnostic};

use super::json::{Data, Json};
use super::key::{Key, key_named};
use super::object::{Member, Object};

/// Each entry of a change is compared with each of the list's. No game takes a list that is nearly so long.
const MAX_CHANGED_LIST: usize = 1000;

#[derive(Clone, Copy, PartialEq)]
pub enum Operation {
    Merge,
    Set,
    Add,
    Remove,
}

/// The name that a key such as `Loot$add` changes, and how. A lone `$` is an ordinary key, as a tile may have it.
pub fn split_key(member: &Member) -> Checked<(&str, Operation)> {
    let parts = member.key.rsplit_once('$').filter(|(_, ending)| !ending.is_empty());
    let Some((name, ending)) = parts else { return Ok((&member.key, Operation::Merge)) };
    match ending.to_lowercase().as_str() {
        "set" if !name.is_empty() => Ok((name, Operation::Set)),
        "add" if !name.is_empty() => Ok((name, Operation::Add)),
        "remove" if !name.is_empty() => Ok((name, Operation::Remove)),
        _ => Err(member.key_at.error("a key's name may be followed by `$set`, `$add` or `$remove`")),
    }
}

/// Objects merge, anything else replaces, and `null` removes. A key that ends in `$set` replaces an object
/// whole; `$add` and `$remove` change a list. `idle` gets a warning for each entry that removes nothing.
/// `declared` are the keys of the item's kind.
pub fn merged(
    base: Option<&Json>,
    patch: &Json,
    declared: &[Key],
    idle: &mut Vec<Diagnostic>,
) -> Checked<Json> {
    let Some(changes) = patch.as_object() else { return Ok(patch.clone()) };
    let base = base.filter(|base| base.as_object().is_some());
    let mut object = base.and_then(Json::as_object).map(Object::copy).unwrap_or_default();
    for change in changes.all_written() {
        let (name, operation) = split_key(change)?;
        let old = object.member(name).map(|member| &member.value);
        let value = match operation {
            Operation::Merge => merged(old, &change.value, declared, idle)?,
            Operation::Set => change.value.clone(),
            Operation::Add => ListChange::read(name, old, change, declared)?.added(idle)?,
            Operation::Remove => ListChange::read(name, old, change, declared)?.removed(idle)?,
        };
        object.set(name, &change.key_at, value);
    }
    Ok(Json::of_object(object, &base.unwrap_or(patch).at))
}

/// The entries of an `$add` or `$remove`, or those of a plain list.
pub fn entries_of(value: &Json) -> Checked<&[Json]> {
    value.peek("$items").unwrap_or(value).list()
}

struct ListChange<'a> {
    written: &'a Member,
    list: Vec<Json>,
    entries: &'a [Json],
    /// Entries with the same values for all of these are one entry. With none, entries are compared whole.
    keys: Vec<&'a str>,
    declared: &'a [Key],
}

impl<'a> ListChange<'a> {
    fn read(name: &str, old: Option<&Json>, written: &'a Member, declared: &'a [Key]) -> Checked<Self> {
        let no_list = |_| written.key_at.error(format!("`{name}` is not a list"));
        let list = old.map_or(Ok(&[][..]), Json::list).map_err(no_list)?;
        let keys = match written.value.as_object() {
            Some(_) => stated_keys(&written.value)?,
            None => Vec::from_iter(key_named(declared, name).and_then(|key| key.entry_key)),
        };
        let entries = entries_of(&written.value)?;
        if list.len() + entries.len() > MAX_CHANGED_LIST {
            let message = format!("a list and a change to it may have {MAX_CHANGED_LIST} entries at most");
            return Err(written.key_at.error(message));
        }
        Ok(Self { written, list: list.to_vec(), entries, keys, declared })
    }

    fn added(mut self, idle: &mut Vec<Diagnostic>) -> Checked<Json> {
        for entry in self.entries {
            let known = self
                .key_values(entry)
                .and_then(|key| self.list.iter().position(|old| self.has_key(old, &key)));
            match known {
                Some(place) => {
                    self.list[place] = merged(Some(&self.list[place]), entry, self.declared, idle)?
                }
                None => self.list.push(merged(None, entry, self.declared, idle)?),
            }
        }
        Ok(Json::of_list(self.list, &self.written.value.at))
    }

    fn removed(mut self, idle: &mut Vec<Diagnostic>) -> Checked<Json> {
        let mut list = std::mem::take(&mut self.list);
        for entry in self.entries {
            let length = list.len();
            if self.keys.is_empty() {
                list.retain(|old| !is_same(old, entry));
            } else {
                let bare = (self.keys.len() == 1 && entry.text().is_ok()).then(|| vec![entry]);
                let key = bare.or_else(|| self.key_values(entry)).ok_or_else(|| {
                    entry.at.error(format!("an entry to remove needs `{}`", self.keys.join("` and `")))
                })?;
                list.retain(|old| !self.has_key(old, &key));
            }
            if list.len() == length {
                idle.push(entry.at.warning("the list has no such entry to remove"));
            }
        }
        Ok(Json::of_list(list, &self.written.value.at))
    }

    /// `None` if the list has no keys, or the entry lacks one.
    fn key_values<'j>(&self, entry: &'j Json) -> Option<Vec<&'j Json>> {
        let values: Option<Vec<_>> = self.keys.iter().map(|key| entry.peek(key)).collect();
        values.filter(|values| !values.is_empty())
    }

    fn has_key(&self, entry: &Json, wanted: &[&Json]) -> bool {
        let is_same_id = |a: &Json, b: &Json| match (&a.data, &b.data) {
            (Data::Text(x), Data::Text(y)) if x.to_lowercase() == y.to_lowercase() => true,
            _ => is_same(a, b),
        };
        let mut pairs = self.keys.iter().zip(wanted);
        pairs.all(|(key, wanted)| entry.peek(key).is_some_and(|value| is_same_id(value, wanted)))
    }
}

/// Those of `{ "$key": "Stat", "$items": [...] }`, where `$key` may also be a list.
fn stated_keys(form: &Json) -> Checked<Vec<&str>> {
    let is_whole = form.peek("$items").is_some() && form.object()?.all_written().len() == 2;
    let Some(keys) = form.peek("$key").filter(|_| is_whole) else {
        return Err(form.at.error("expected a list in `[ ]`, or an object with only `$key` and `$items`"));
    };
    keys.list().unwrap_or(std::slice::from_ref(keys)).iter().map(Json::text).collect()
}

fn is_same(a: &Json, b: &Json) -> bool {
    match (&a.data, &b.data) {
        (Data::Text(x), Data::Text(y)) => {
            x == y || x.parse::<f64>().is_ok_and(|number| y.parse() == Ok(number))
        }
        (Data::List(x), Data::List(y)) => {
            x.len() == y.len() && x.iter().zip(y.iter()).all(|(a, b)| is_same(a, b))
        }
        (Data::Object(x), Data::Object(y)) => {
            let given =
                |object| Object::all_written(object).into_iter().filter(|member| !member.value.is_null());
            given(x).count() == given(y).count()
                && given(x)
                    .all(|member| b.peek(&member.key).is_some_and(|other| is_same(&member.value, other)))
        }
        _ => a.is_null() && b.is_null(),
    }
}
