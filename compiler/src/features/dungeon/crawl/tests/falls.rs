//! The less usual ways to fall.

use pretty_assertions::assert_eq;

use super::{arena_with, health, messages, rows};

#[test]
fn a_new_level_that_leaves_no_health_ends_the_game() {
    let files = [
        ("patches/character.json", r#"{"Items": [{"Id": "hero", "Stats": {"hp": "20 - 10 * level"}}]}"#),
        ("patches/stat.json", r#"{"Items": [{"Id": "hp", "Min": 0}]}"#),
    ];
    let built = arena_with(">@m", r#", "Exp": 20"#, &files);
    assert_eq!(messages(&built, " pp")[1..], ["m falls.", "A new level!", "Hero falls."]);
    assert_eq!(rows(&built.after(" pp "), 0..1), ["THE END"]);
}

#[test]
fn a_miss_wounds_the_attacker_who_may_fall_by_it() {
    let combat = r#"{"Items": [{"Id": "d20", "Roll": 1, "MissDamage": 5}]}"#;
    let built = arena_with(">@m", "", &[("patches/combat.json", combat)]);
    assert_eq!(health(&built, " p"), "24/29");
    assert_eq!(messages(&built, " p "), ["m 1+2 vs 9: miss", "m falls."]);
}
