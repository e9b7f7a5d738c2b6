//! Floors that the tutorial's is not like: open at their edges, random, and with sheets.

use pretty_assertions::assert_eq;

use super::{LETTERS, Table};
use crate::tests::support::Built;

#[test]
fn a_floor_with_no_walls_verifies_along_all_its_edges() {
    Table::with(r#"["@"]"#, 1).built.verified();
}

#[test]
fn each_random_metatile_is_laid_as_often_as_its_weight_says() {
    let rows = format!(r#""@{}"{}"#, "?".repeat(12), format!(r#", "{}""#, "?".repeat(13)).repeat(6));
    let random = r#"[{"Metatile": "|", "Weight": 1}, {"Metatile": ".", "Weight": 2}]"#;
    let floor = format!(r#"{{"Id": "cellar", "Rows": [{rows}], "Random": {random}}}"#);
    let mut table = Table::of(Built::with(&[LETTERS[0], LETTERS[1], ("floor", &floor)]));
    let walls: usize = (0..10).map(|_| table.press("{stop} ").map().concat().matches('#').count()).sum();
    // A third of 900, with three tiles of wall in each, give or take four standard deviations.
    assert!((3 * 244..3 * 356).contains(&walls), "{walls}");
    table.built.verified();
}

#[test]
fn a_fighter_with_a_sheet_starts_each_game_with_the_health_that_it_gives() {
    let characters = r#"{"Id": "hero", "Glyph": "@", "Stats": {"hp": 7}},
        {"Id": "goblin", "Glyph": "g", "Stats": {"hp": 0}}"#;
    let combat = r#"{"Id": "d20", "Roll": "b.hp", "Bonus": 0, "ArmourClass": 0, "Hit": 1, "Damage": 1, "MissDamage": 0}"#;
    let files = [
        ("character", characters),
        ("stat", r#"{"Id": "hp", "Binds": "health"}"#),
        ("combat", combat),
        ("floor", r#"{"Id": "cellar", "Rows": ["@g"]}"#),
    ];
    let mut table = Table::of(Built::with(&files));
    assert_eq!(table.press(" pp").messages()[..2], ["Health 7/7   Goblins 0", "You roll 1+0 against 0."]);
    table.built.verified();
}
