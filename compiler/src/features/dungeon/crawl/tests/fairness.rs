//! The rules neither cheat the player nor can be cheated, and the key matrix plays no tricks.

use pretty_assertions::assert_eq;
use rpg64_emu::{ControlPort, Joystick, Key};

use super::{FRAME, arena_with, health, messages, rows};
use crate::tests::support::Built;

/// The hero has two actions in a turn, and a ring of these traits in the bag.
fn with_ring(floor: &str, traits: &str) -> Built {
    let ring = format!(r#"{{"Id": "band", "Name": "Band", "Equip": "ring", "Traits": [{traits}]}}"#);
    let files = [
        ("item", ring.as_str()),
        ("stat", r#"{"Id": "pace", "Default": 2, "Binds": "point", "Hidden": true}"#),
        ("patches/floor.json", r#"{"Items": [{"Id": "arena", "Scene": "gift"}]}"#),
        ("gift.scenario", "action item.add id=band"),
    ];
    arena_with(floor, "", &files)
}

/// Takes off whatever is worn on the sheet, and puts on the first item of the bag.
const WEAR_AGAIN: &str = "c123  b1";

#[test]
fn wearing_gear_again_gives_no_further_action() {
    let built = with_ring(">@m", r#"{"Stat": "pace", "Add": 1}"#);
    assert_eq!(health(&built, " b1  "), "29/29");
    assert_eq!(health(&built, &format!(" b1  {WEAR_AGAIN} ")), "26/29");
}

#[test]
fn one_whom_gear_leaves_with_no_health_is_said_to_fall() {
    let curse = r#"{"Stat": "hp", "Add": -99}"#;
    let no_minimum = ("patches/stat.json", r#"{"Items": [{"Id": "hp", "Min": 0}]}"#);
    let ring = format!(r#"{{"Id": "band", "Equip": "ring", "Traits": [{curse}]}}"#);
    let tile = r#"{"Kind": "tile", "Items": [{"Id": "R", "Item": "band"}]}"#;
    let built = arena_with(">@R?...", "", &[("item", &ring), ("ring.json", tile), no_minimum]);
    assert_eq!(
        (health(&built, " pb1"), messages(&built, " pb1")),
        ("0/0".to_owned(), vec!["Hero falls.".to_owned()])
    );
    assert_eq!(rows(&built.after(" pb1 "), 0..1), ["THE END"]);
    assert_eq!(messages(&built, " pp pcpb1 "), ["wren falls."]);
}

#[test]
fn healing_the_unhurt_is_refused_at_no_cost() {
    let healer = ("patches/character.json", r#"{"Items": [{"Id": "hero", "Actions": ["classic/heal"]}]}"#);
    let built = arena_with(">@!..m", "", &[healer]);
    assert_eq!(rows(&built.after(" s"), 1..2), ["Mana 28/28  Heal"]);
    assert_eq!(messages(&built, " s"), ["No need to heal."]);
    let bag = rows(&built.after(" pb1"), 3..21);
    assert!(bag[0].starts_with("1 Healing potion") && bag[1] == "That cannot be used.", "{bag:?}");
    assert_eq!([health(&built, " p  "), health(&built, " p  b1")], ["26/29", "29/29"]);
}

#[test]
fn stats_engines_plain_stun_of_three_turns_costs_two() {
    let stunner = ("patches/character.json", r#"{"Items": [{"Id": "hero", "Actions": ["physics/stun"]}]}"#);
    let stun = ("action", r#"{"Id": "physics/stun", "Values": ["Turn=3", "RequiredPoint=1"]}"#);
    let built = arena_with(">@m", "", &[stunner, stun]);
    assert_eq!([health(&built, " s "), health(&built, " s  ")], ["29/29", "26/29"]);
}

#[test]
fn two_held_keys_are_no_push_of_the_joystick() {
    let built = arena_with("@>", "", &[]);
    // Each pair joins one of the joystick's lines to the column that the KERNAL leaves driven.
    for pair in ["{q+o}", "{q+u}", "{q+t}", "{q+e}", "{q+f5}"] {
        let mut c64 = built.after(" p");
        let before = c64.screen_text()[..21].to_vec();
        for held in [Key::parse_all(pair).unwrap().pop(), None] {
            c64.hold(held);
            c64.run(20 * FRAME);
        }
        assert_eq!(c64.screen_text()[..21], before, "{pair}");
    }
}

#[test]
fn a_push_with_a_key_held_in_its_column_types_nothing() {
    let built = arena_with("... .@. ..>", "", &[]);
    let mut c64 = built.after(" ");
    // Fire with O held reads as Q, which is up.
    c64.joystick(ControlPort::Two, Joystick::FIRE);
    c64.run(2 * FRAME);
    c64.hold(Key::from_petscii(b'O'));
    c64.run(10 * FRAME);
    assert_eq!(rows(&c64, 2..21), rows(&built.after(" "), 2..21));
}
