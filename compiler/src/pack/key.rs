//! What a declaration says of one key: its name, the shape of its value, and when it has an effect.
//!
//! Warnings, the list of faults and the JSON Schema all come from these.

#[derive(Clone, Copy)]
pub enum Shape {
    Text,
    /// A broken one is only a warning.
    Formula,
    /// A formula that must be whole.
    Rule,
    Flag,
    Number,
    /// From and to: the widest range that any sort of game takes.
    Whole(i64, i64),
    Colour,
    Pixels,
    /// One that only warns of any other word.
    Word(&'static [&'static str]),
    Choice(&'static [&'static str]),
    /// That of an item of this kind.
    Id(&'static str),
    List(&'static Shape),
    /// With any keys.
    Map(&'static Shape),
    /// Ids of this kind, each with a weight.
    Weights(&'static str),
    Object(&'static [Key]),
    /// An object with the settings of all features.
    Settings,
    /// Stats Engine's, and accepted whatever it holds.
    Unused,
}

/// What packs are read for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// A game with one `Floor`.
    Dungeon,
    Crawl,
    Story,
    /// The stats engine without a game.
    Rules,
}

#[derive(Clone, Copy)]
pub struct Key {
    pub name: &'static str,
    pub shape: Shape,
    /// What it is for.
    pub about: &'static str,
    /// The sorts of game that read it; all of them if this is empty.
    pub readers: &'static [Purpose],
    /// Beside one of these keys it has no effect.
    pub rivals: &'static [&'static str],
    /// A game reads it only if it shows or needs it, so it is no fault that nothing did.
    pub is_on_demand: bool,
    /// Of a list: the key by which patches match its entries, although no `$key` says so.
    pub entry_key: Option<&'static str>,
    /// Of a key that is added to another feature's kind: the key of that kind after which it is listed.
    pub follows: Option<&'static str>,
}

impl Key {
    pub const fn new(name: &'static str, shape: Shape, about: &'static str) -> Self {
        Self {
            name,
            shape,
            about,
            readers: &[],
            rivals: &[],
            is_on_demand: false,
            entry_key: None,
            follows: None,
        }
    }

    /// Accepted in silence, although nothing reads it.
    pub const fn unused(name: &'static str) -> Self {
        Self::new(name, Shape::Unused, "Stats Engine's; rpg64 makes no use of it").on_demand()
    }

    pub const fn keyed_by(self, entry_key: &'static str) -> Self {
        Self { entry_key: Some(entry_key), ..self }
    }

    pub const fn after(self, key: &'static str) -> Self {
        Self { follows: Some(key), ..self }
    }

    pub const fn only_in(self, readers: &'static [Purpose]) -> Self {
        Self { readers, ..self }
    }

    pub const fn unless(self, rivals: &'static [&'static str]) -> Self {
        Self { rivals, ..self }
    }

    pub const fn on_demand(self) -> Self {
        Self { is_on_demand: true, ..self }
    }
}

/// Keys ignore case.
pub fn key_named<'a>(keys: impl IntoIterator<Item = &'a Key>, name: &str) -> Option<&'a Key> {
    keys.into_iter().find(|key| key.name.eq_ignore_ascii_case(name))
}
