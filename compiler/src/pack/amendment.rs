//! Changes to an item that the compiler itself makes, written with the methods of the item's view.

use std::marker::PhantomData;

use rpg64_language::diagnostics::{Checked, Location};
use serde_json::{Map, Value};

use super::format::AnyItem;
use super::{Field, Json, Kind, json};

const ORIGIN: &str = "the command line";

/// Keys to lay over the item with this id, or to add as an item.
pub struct Amendment<K> {
    keys: Map<String, Value>,
    kind: PhantomData<K>,
}

impl<K: Kind> Amendment<K> {
    pub fn of(id: impl Into<String>) -> Self {
        Self { keys: Map::from_iter([(AnyItem::ID.to_owned(), id.into().into())]), kind: PhantomData }
    }

    /// `key` is the method that reads it.
    pub fn with<Target>(mut self, key: fn(&K) -> Field<'_, Target>, value: impl Into<Value>) -> Self {
        let blank = K::of(&Json::literal("", &Location::whole(ORIGIN, "")));
        self.keys.insert(key(&blank).name.to_owned(), value.into());
        self
    }

    pub(super) fn written(self) -> Checked<Json> {
        json::parse(&Location::whole(ORIGIN, Value::Object(self.keys).to_string()))
    }
}
