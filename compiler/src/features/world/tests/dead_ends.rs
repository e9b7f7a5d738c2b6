//! Each warning of the survey, planted in a world that gets none without it.

use crate::tests::trial::Trial;

/// A key lies in the yard, and opens the door to the loft, where the quest and the game end.
fn sound() -> Trial {
    let yard = r#"{"Id": "chest", "X": 0, "Y": 0, "Commands": ["action item.add id=key"]},
        {"Id": "elder", "X": 2, "Y": 0, "Commands": ["action quest.set_status quest_id=bell status=Progress"]},
        {"Id": "stall", "X": 4, "Y": 0, "Commands": ["action trade.open shop=stall"]},
        {"Id": "door", "X": 6, "Y": 0, "Condition": "item(key) > 0",
         "Teleport": {"Map": "loft", "X": 0, "Y": 0}}"#;
    let loft = r#"{"Id": "bell", "X": 2, "Y": 0, "Commands": [
        "action quest.set_status quest_id=bell status=End",
        "action game.end"]}"#;
    let shop = r#"{"Id": "stall", "Sells": [{"Item": "rope", "Price": 5}],
        "Buys": [{"Item": "rope", "Price": 4}]}"#;
    Trial::yard()
        .with("rpg_map", r#"{"Id": "loft", "Rows": ["...#."]}"#)
        .with("item", r#"{"Id": "key"}, {"Id": "rope"}, {"Id": "money/coin"}"#)
        .with("quest", r#"{"Id": "bell"}"#)
        .with("shop", shop)
        .events("yard", yard)
        .events("loft", loft)
}

const YARD: &str = "map_events/yard/events.json";
const LOFT: &str = "map_events/loft/events.json";

/// `quoted` is a part of the line that the warning must point at.
#[track_caller]
fn is_warned_of(trial: Trial, message: &str, quoted: &str) {
    let warnings = Vec::from_iter(trial.warnings().iter().map(|warning| warning.render()));
    let is_it = |warning: &String| warning.contains(message) && warning.contains(quoted);
    assert!(warnings.iter().any(is_it), "{}", warnings.join("\n"));
}

#[test]
fn a_sound_world_gets_no_warning() {
    assert_eq!(Vec::from_iter(sound().warnings().iter().map(|warning| warning.render())), [""; 0]);
}

#[test]
fn a_teleport_into_a_wall() {
    let trial = sound().edited(YARD, r#""loft", "X": 0"#, r#""loft", "X": 3"#);
    is_warned_of(trial, "leads into a wall, at 3,0 of `loft`", "\"Teleport\"");
    let trial = sound().edited("rpg_map", r#""Spawn""#, r#""South": "loft", "Spawn""#);
    is_warned_of(trial, "this edge leads into a wall", "\"South\"");
}

#[test]
fn a_key_that_nothing_gives_and_all_that_lies_behind_it() {
    let trial = || sound().edited(YARD, "id=key", "id=rope");
    is_warned_of(trial(), "asks for `key`, which nothing", "item(key) > 0");
    is_warned_of(trial(), "the event `door` cannot be reached: its condition never holds", "\"door\"");
    is_warned_of(trial(), "the map `loft` cannot be reached", "\"loft\"");
    is_warned_of(trial(), "the quest `bell` cannot end", "status=Progress");
    is_warned_of(trial(), "this ending cannot be reached", "game.end");
}

#[test]
fn a_key_behind_its_own_door() {
    let trial =
        sound().edited(YARD, "id=key", "id=rope").edited(LOFT, "action game.end", "action item.add id=key");
    is_warned_of(trial, "asks for `key`", "item(key) > 0");
}

#[test]
fn an_event_that_is_walled_in_or_too_solid_to_touch() {
    is_warned_of(sound().edited(LOFT, r#""X": 2"#, r#""X": 4"#), "can never get to its cell", "\"bell\"");
    let solid = sound().edited(LOFT, r#""X": 2"#, r#""Trigger": "Touch", "Glyph": "?", "X": 2"#);
    is_warned_of(solid, "it is solid", "\"bell\"");
}

#[test]
fn a_flag_that_never_gets_the_value_asked_for() {
    let trial = sound().edited(YARD, "item(key) > 0", "stage == 2");
    is_warned_of(
        trial.clone().edited(YARD, "action item.add id=key", "flag stage 1"),
        "never holds",
        "\"door\"",
    );
    assert!(trial.edited(YARD, "action item.add id=key", "flag stage += 1").warnings().is_empty());
}

#[test]
fn an_item_that_sells_for_more_than_it_costs() {
    is_warned_of(
        sound().edited("shop", r#""Price": 4"#, r#""Price": 6"#),
        "sells for 6, more than the 5",
        "\"Price\": 6",
    );
}

#[test]
fn an_event_that_asks_for_a_variable() {
    let ghost = r#"{"Id": "ghost", "X": 4, "Y": 3, "Condition": "seen < 2", "Commands": ["set seen += 1"]}"#;
    is_warned_of(Trial::yard().events("yard", ghost), "the variable `seen` is lost", "seen < 2");
}
