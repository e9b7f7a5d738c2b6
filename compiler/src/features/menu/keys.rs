//! The player's actions, and the keys that can be bound to them.

use rpg64_language::diagnostics::{Checked, Location};

use super::kinds::KeysData;
use crate::pack::{Field, Json};

/// Each action's name, and its default key.
pub const ACTIONS: [(&str, u8); 9] = [
    ("Up", b'Q'),
    ("Down", b'A'),
    ("Left", b'O'),
    ("Right", b'P'),
    ("Wait", b' '),
    ("Skill", b'S'),
    ("Next_Skill", b'D'),
    ("Sheet", b'C'),
    ("Bag", b'B'),
];
/// The steps in X and Y of the actions that every game has. Only crawls and worlds have others.
pub const STEPS: [(i8, i8); 5] = [(0, -1), (0, 1), (-1, 0), (1, 0), (0, 0)];
pub const CRAWL_ACTIONS: usize = ACTIONS.len();

/// The actions that a game has, besides that of its menu.
#[derive(Clone, Copy, PartialEq)]
pub enum Actions {
    Steps,
    OfACrawl,
    OfAWorld,
}

impl Actions {
    fn with_keys(self) -> Vec<(&'static str, u8)> {
        let mut all = ACTIONS.to_vec();
        match self {
            Self::Steps => all.truncate(STEPS.len()),
            Self::OfACrawl => {}
            Self::OfAWorld => all[STEPS.len()..][..2].copy_from_slice(&[("Journal", b'J'), ("Party", b'M')]),
        }
        all
    }
}
/// In a game with saves, it follows the other actions.
const MENU: (&str, &str) = ("Menu", "F1");

/// The names of a game's actions, and that of any menu.
pub fn action_names(actions: Actions, has_menu: bool) -> Vec<&'static str> {
    actions.with_keys().into_iter().map(|(name, _)| name).chain(has_menu.then_some(MENU.0)).collect()
}

/// The keys that have no character, with their PETSCII codes.
pub const NAMED_KEYS: [(&str, u8); 12] = [
    ("SPACE", 0x20),
    ("RETURN", 0x0D),
    ("UP", 0x91),
    ("DOWN", 0x11),
    ("LEFT", 0x9D),
    ("RIGHT", 0x1D),
    ("F1", 0x85),
    ("F3", 0x86),
    ("F5", 0x87),
    ("F7", 0x88),
    ("DEL", 0x14),
    ("HOME", 0x13),
];

/// In the order of `ACTIONS`.
fn bindings(item: &KeysData, actions: Actions) -> [Field<'_>; ACTIONS.len()] {
    let is_world = actions == Actions::OfAWorld;
    [
        item.up(),
        item.down(),
        item.left(),
        item.right(),
        item.wait(),
        if is_world { item.journal() } else { item.skill() },
        if is_world { item.party() } else { item.next_skill() },
        item.sheet(),
        item.bag(),
    ]
}

/// The PETSCII code of each action's key.
pub fn read(item: Option<&KeysData>, sort: Actions, has_menu: bool) -> Checked<Vec<u8>> {
    let all = sort.with_keys();
    let actions = all.len();
    let mut codes = Vec::new();
    let defaults = all.iter().map(|(_, key)| char::from(*key).to_string());
    for (action, default) in defaults.chain(has_menu.then(|| MENU.1.to_owned())).enumerate() {
        let at = item.map_or_else(|| Location::whole("the default keys", ""), |item| item.at.clone());
        let default = Json::literal(&default, &at);
        let written = item.and_then(|item| match action < actions {
            true => bindings(item, sort)[action].get(),
            false => item.menu().get(),
        });
        let key = written.unwrap_or(&default);
        let code = match key.text()?.to_uppercase().parse() {
            Ok(character @ (' '..='[' | ']')) => character as u8,
            Ok('£') => 0x5C,
            Ok('↑') => 0x5E,
            Ok('←') => 0x5F,
            _ => NAMED_KEYS[key.one_of("key", &NAMED_KEYS.map(|(name, _)| name))?].1,
        };
        if let Some(other) = codes.iter().position(|taken| *taken == code) {
            let other = all[other].0;
            return Err(key.at.error(match written {
                None if action == actions => format!("F1 is the key for `{other}`, so `Menu` needs another"),
                _ => format!("this key is already the one for `{other}`"),
            }));
        }
        codes.push(code);
    }
    Ok(codes)
}
