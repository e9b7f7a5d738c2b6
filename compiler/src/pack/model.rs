//! All that packs may hold. Takes the declarations of every feature, and gives each kind with all of its keys.

use super::format::PackSettings;
use super::key::Key;
use super::kind::Declaration;

#[derive(Default)]
pub struct Model {
    pub(super) kinds: Vec<KindModel>,
    pub(super) settings: Vec<Key>,
}

/// What all declarations of one kind say together.
#[derive(Default)]
pub struct KindModel {
    pub name: &'static str,
    pub keys: Vec<Key>,
    pub is_of_rules: bool,
    pub does_last_count: bool,
}

impl Model {
    /// Faults and the schema go through the kinds in order: those in `leading`, then the rest as they are declared.
    pub fn new(declarations: &[Declaration], leading: &[&str]) -> Self {
        let mut model = Self::default();
        for declaration in [PackSettings::DECLARATION].iter().chain(declarations) {
            let Some(name) = declaration.kind else {
                add_keys(&mut model.settings, declaration.keys);
                continue;
            };
            let place = model.kinds.iter().position(|kind| kind.name == name).unwrap_or_else(|| {
                model.kinds.push(KindModel { name, ..KindModel::default() });
                model.kinds.len() - 1
            });
            let kind = &mut model.kinds[place];
            add_keys(&mut kind.keys, declaration.keys);
            kind.is_of_rules |= declaration.is_of_rules;
            kind.does_last_count |= declaration.does_last_count;
        }
        model.kinds.sort_by_key(|kind| leading.iter().take_while(|name| **name != kind.name).count());
        model
    }

    pub(super) fn kind_names(&self) -> Vec<&'static str> {
        self.kinds.iter().map(|kind| kind.name).collect()
    }
}

/// A key that names none to follow comes after the one that was added before it.
fn add_keys(known: &mut Vec<Key>, added: &[Key]) {
    let mut place = known.len();
    for key in added {
        let place_of = |name: &str| known.iter().position(|other| other.name.eq_ignore_ascii_case(name));
        assert!(place_of(key.name).is_none(), "`{}` is declared twice", key.name);
        if let Some(earlier) = key.follows {
            place = 1 + place_of(earlier).expect("a key follows one of an earlier declaration");
        }
        known.insert(place, *key);
        place += 1;
    }
}
