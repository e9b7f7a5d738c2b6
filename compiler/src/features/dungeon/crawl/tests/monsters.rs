//! How monsters move and use skills, which of their numbers they keep, and what they leave.

use pretty_assertions::assert_eq;

use super::{arena_with, health, messages, rows};
use crate::tests::support::Built;

const BLOW: &str = "m 10+2 vs 9: Hero -3";
const GUARDS: (&str, &str) = (
    "guards.json",
    r#"{"Kind": "character", "Items": [{"Id": "g", "Glyph": "g", "Health": 9, "Behaviour": "guard"}]}"#,
);
const GUARD_TILE: (&str, &str) =
    ("guard_tile.json", r#"{"Kind": "tile", "Items": [{"Id": "g", "Occupant": "g"}]}"#);

/// The monster `m` has one skill, `Art`, of these values, and these other keys.
fn with_skill(rows: &str, keys: &str, values: &str) -> Built {
    let action = format!(r#"{{"Id": "art", "Name": "Art", "Values": [{values}]}}"#);
    arena_with(rows, &format!(r#", "Actions": ["art"] {keys}"#), &[("action", &action)])
}

#[test]
fn beside_its_foe_a_monster_uses_its_skill_unless_it_can_shoot() {
    let (brawler, archer) = (
        with_skill(">@m", "", r#""Formula=5", "Pierce=1""#),
        with_skill(">@m", r#", "Range": 2"#, r#""Formula=5""#),
    );
    assert_eq!([messages(&brawler, "  "), messages(&archer, "  ")], [["Art! Hero -5"], [BLOW]]);
    assert_eq!(health(&brawler, "   "), "19/29");
}

#[test]
fn a_monster_heals_only_when_weak_and_raises_its_shield_only_once() {
    let healer = with_skill(">@m", "", r#""Formula=2", "Effect=heal""#);
    assert_eq!(messages(&healer, "  "), [BLOW]);
    assert_eq!(messages(&healer, " p "), [BLOW]);
    assert_eq!(messages(&healer, " p"), ["Hero 10+2 vs 9: m -4", "Art! m +2"]);
    let turtle = with_skill(">@m", "", r#""Defence=4""#);
    assert_eq!([messages(&turtle, "  "), messages(&turtle, "   ")], [["Art! m +4"], [BLOW]]);
}

#[test]
fn a_hero_who_is_stunned_again_and_again_still_gets_a_turn() {
    let brawler = with_skill(">@m", "", r#""State=stun", "StateTurns=2""#);
    assert_eq!(messages(&brawler, "  "), ["Art! Hero -0", BLOW, BLOW]);
    assert_eq!(messages(&brawler, " p")[1..], ["Art! Hero -0", BLOW, BLOW]);
    let archer = with_skill(">@..m", r#", "Behaviour": "shoot""#, r#""State=stun""#);
    assert_eq!(messages(&archer, "  "), ["Art! Hero -0"; 2]);
}

#[test]
fn a_chaser_steps_round_those_in_its_way() {
    for (floor, turns) in [
        ("..... @.gm. ....>", 5),
        ("@.gm. ....>", 5),
        (">@. ... .g. .m.", 5),
        ("..g.. ..g.. @.gm. ..g.. ....>", 12),
    ] {
        let built = arena_with(floor, "", &[GUARDS, GUARD_TILE]);
        assert_eq!(messages(&built, &" ".repeat(2 + turns)), [BLOW], "{floor}");
    }
}

#[test]
fn in_a_corridor_a_chaser_waits_its_turn() {
    let built = arena_with(">@.gm.", "", &[GUARDS, GUARD_TILE]);
    assert_eq!(super::lane(&built, "     "), ">@.gm.");
}

#[test]
fn a_monster_keeps_each_number_that_its_stats_do_not_bear_on() {
    let lucky = arena_with(">@m", r#", "Stats": {"luk": 9}"#, &[]);
    assert_eq!(messages(&lucky, " p"), ["Hero 10+2 vs 9: m -4", BLOW]);
    assert_eq!(messages(&lucky, " pp")[1], "m falls.");
    let sturdy = arena_with(">@m", r#", "Stats": {"vit": 5}"#, &[]);
    assert_eq!(messages(&sturdy, " pp")[1], BLOW);
    assert!(sturdy.warnings.iter().any(|warning| warning.starts_with("`Health` has no effect")));
}

#[test]
fn one_with_no_health_takes_it_from_the_stat() {
    let patch = r#"{"Items": [{"Id": "m", "Health": null}, {"Id": "hero", "Archetype": null, "Attack": 1}]}"#;
    let built =
        arena_with(">@m", "", &[("patches/character.json", patch), ("scenarios/prologue.scenario", "end")]);
    assert_eq!(messages(&built, " p"), ["Hero 10+2 vs 9: m -1", BLOW]);
}

#[test]
fn a_monster_acts_once_for_each_of_200_points() {
    let patch = r#"{"Items": [{"Id": "hero", "Stats": {"hp": 1000}}]}"#;
    let built = arena_with(">@m", r#", "Point": 200"#, &[("patches/character.json", patch)]);
    assert_eq!(health(&built, "  "), "400/1000");
}

#[test]
fn loot_needs_a_probability_and_may_count_none() {
    let loot = r#", "Loot": [{"ItemId": "classic/robe"},
        {"ItemId": "classic/dagger", "Probability": 100, "MinCount": -2, "MaxCount": 0},
        {"ItemId": "potion", "Probability": 100, "MinCount": 201, "MaxCount": 200}]"#;
    let built = arena_with(">@m", loot, &[]);
    assert_eq!(messages(&built, " pp")[1..], ["m falls.", "Found: Healing potion"]);
    let bag = rows(&built.after(" ppb"), 3..21);
    assert!(matches!(&bag[..], [only] if only.ends_with(" 200") || only.ends_with(" 201")), "{bag:?}");
}

#[test]
fn a_long_name_is_shortened_in_messages() {
    let built = arena_with(">@m", r#", "Name": "Grumbold the Ogre of the Cellar""#, &[]);
    assert_eq!(messages(&built, "  "), ["Grumbold the Og 10+2 vs 9: Hero -3"]);
}

#[test]
fn a_skill_that_does_not_stun_is_used_on_one_who_is_stunned() {
    let actions = r#"{"Id": "art", "Name": "Art", "Values": ["Formula=5", "Pierce=1"]},
        {"Id": "zap", "Values": ["State=stun"]}"#;
    let stunner =
        r#"{"Kind": "character", "Items": [{"Id": "g", "Glyph": "g", "Health": 9, "Actions": ["zap"]}]}"#;
    let files = [("action", actions), ("stunner.json", stunner), GUARD_TILE];
    let shown = messages(&arena_with(">g@m", r#", "Actions": ["art"]"#, &files), "  ");
    assert_eq!([&shown[1], &shown[3]], ["Art! Hero -5"; 2]);
}
