//! What a build derives, what it refuses, and what saving costs.

use std::collections::BTreeMap;

use pretty_assertions::assert_eq;
use rpg64_language::rules::{self, File};

use super::*;
use crate::features::naming::{Naming, hashed};
use crate::features::saves::fields;
use crate::layout::link::Layout;

fn error_of(files: &Files) -> String {
    Built::of(&borrowed(files), "en").err().expect("it is refused").message
}

fn derived(text: &str, naming: &Naming) -> Result<Vec<String>, String> {
    let rules = rules::check(&[File { name: "test", text }], &|_| None).unwrap();
    let shown = |field: fields::Field| format!("{} {}x{}", field.path, field.rows.count, field.columns.count);
    fields::derive(&rules, naming).map(|fields| fields.into_iter().map(shown).collect())
}

#[test]
fn whatever_is_declared_as_saved_is_saved_or_refused() {
    let mut naming = Naming::default();
    naming.count("Pet", 0, ["cat", "dog"]);
    let text = "id Pet = 0..1; record Bowl { food: [u16; 3], is_clean: bool }
                saved bowls: [Bowl; Pet]; saved yard: [[u8; 4]; 5]; scratch mood: u8;";
    assert_eq!(derived(text, &naming).unwrap(), ["bowls.food 2x3", "bowls.is_clean 1x2", "yard 1x20"]);
    for (text, fault) in [
        ("id Toy = 0..1; saved toy: Toy;", "`toy` has a `Toy`, which nothing names"),
        ("saved bone: &[u8; 1];", "`bone` holds an address"),
        ("id Pet = 0..2; saved fed: [bool; Pet];", "`fed` has entries with no name"),
    ] {
        assert_eq!(derived(text, &naming).unwrap_err(), fault);
    }
}

#[test]
fn a_later_feature_is_saved_with_no_word_of_its_own() {
    let built = built(&edited(cellars(), &[("spring", "", r#"{"Id": "well"}"#)]));
    let continued = Session::new(&built).after("  2").after(SAVE).switched_off_and_on().after("c");
    assert_eq!(continued.read(|state| state.get("springs_drunk")), 1);
}

#[test]
fn two_ids_with_one_hash_are_refused() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut known = BTreeMap::new();
    let mut ids = std::iter::repeat_with(|| String::from_iter((0..8).map(|_| rng.lowercase())));
    let (first, second) = ids.find_map(|id| Some((known.insert(hashed(&id), id.clone())?, id))).unwrap();
    let items = format!(r#"{{"Id": "{first}"}}, {{"Id": "{second}"}}, {{"#);
    let message = error_of(&edited(inn(), &[("item", "{", &items)]));
    assert!(message.starts_with(&format!("a saved game could not tell the item `{second}` from `{first}`")));
}

#[test]
fn what_cannot_work_is_refused() {
    let one_floor =
        vec![("manifest.json", r#"{"depends": ["tutorial"], "settings": {"saves": 1}}"#.to_owned())];
    assert_eq!(error_of(&one_floor), "a game with one `Floor` cannot be saved; a story or a crawl can");
    assert!(error_of(&with_slots(inn(), 4)).contains('3'));
    let keys =
        [("game", "", r#"{"Id": "inn", "Keys": "own"}"#), ("keys", "", r#"{"Id": "own", "Wait": "F1"}"#)];
    assert_eq!(error_of(&edited(inn(), &keys)), "F1 is the key for `Wait`, so `Menu` needs another");
    let nowhere = built(&edited(inn(), &[("yard.scenario", "priority", "save_allowed: false\npriority")]));
    assert!(nowhere.warnings.iter().any(|warning| warning.starts_with("the game can be saved nowhere")));
}

#[test]
fn a_game_with_no_saves_has_none_of_their_bytes() {
    let built = built(&with_slots(inn(), 0));
    let words = ["save_", "storage", "place_pass", "notice", "walk_", "menu_save"];
    let is_of_saves = |name: &&str| words.iter().any(|word| name.contains(word));
    let pieces = built.image.pieces().iter().map(|piece| piece.name.as_str());
    assert_eq!(Vec::from_iter(pieces.filter(is_of_saves)), [""; 0]);
    assert!(!Session::new(&built).shows("Menu"));
}

#[test]
fn the_built_in_story_has_room_for_saves_in_the_bank() {
    let manifest = r#"{"depends": ["ferry"], "settings": {"saves": 3}}"#;
    let mut built = built(&vec![("manifest.json", manifest.to_owned())]);
    built.image = checked(built.game.link(built.seed, Layout::Bank));
    built.verified();
}
