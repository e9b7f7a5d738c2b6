//! What takes time, what refills, and who gets exp when.

use pretty_assertions::assert_eq;
use rpg64_emu::Key;

use super::{FRAME, arena_with, health, lane, messages, rows};

const GUARD: &str = r#", "Behaviour": "guard""#;

fn hero_with(keys: &str) -> String {
    format!(r#"{{"Items": [{{"Id": "hero", {keys}}}]}}"#)
}

#[test]
fn a_step_into_a_wall_takes_no_time_and_one_onto_stairs_names_them() {
    let built = arena_with(">@m", "", &[]);
    assert_eq!([health(&built, " qa"), health(&built, " qa ")], ["29/29", "26/29"]);
    assert_eq!(messages(&arena_with(">@", "", &[]), " o").len(), 1);
}

#[test]
fn the_others_act_once_all_of_the_heros_points_are_spent() {
    let hero = hero_with(r#""Point": 3"#);
    let built = arena_with(">@m", "", &[("patches/character.json", &hero)]);
    let after_waits = |waits: usize| health(&built, &" ".repeat(1 + waits));
    assert_eq!([2, 3, 5, 6].map(after_waits), ["29/29", "26/29", "26/29", "23/29"]);
}

#[test]
fn the_next_skill_goes_round_and_takes_no_time() {
    let hero = hero_with(r#""Actions": ["classic/heal"]"#);
    let built = arena_with(">@m", "", &[("patches/character.json", &hero)]);
    let chosen = |keys: &str| rows(&built.after(keys), 1..2).concat();
    assert_eq!(
        [" ", " d", " dd"].map(chosen),
        ["Mana 28/28  Heal", "Mana 28/28  Fireball", "Mana 28/28  Heal"]
    );
    assert_eq!(health(&built, " dd"), "29/29");
}

#[test]
fn a_skill_reaches_as_far_as_its_range_and_no_further() {
    let hero = hero_with(r#""Actions": ["dart"]"#);
    let dart = r#"{"Id": "dart", "Name": "Dart", "Values": ["Formula=1", "Range=2", "RequiredPoint=1"]}"#;
    let built = arena_with(">@..m", GUARD, &[("patches/character.json", &hero), ("action", dart)]);
    assert_eq!([messages(&built, " s"), messages(&built, " ps")], [["Nothing in range."], ["Dart! m -1"]]);
}

#[test]
fn the_heros_shield_refills_only_with_no_foe_in_sight() {
    let hero = hero_with(r#""Archetype": null, "Health": 20, "Defence": 3"#);
    let bolt = r#"{"Id": "bolt", "Values": ["Formula=2"]}"#;
    let files =
        [("patches/character.json", hero.as_str()), ("action", bolt), ("scenarios/prologue.scenario", "end")];
    let archer = r#", "Behaviour": "guard", "Range": 4, "Actions": ["bolt"]"#;
    let built = arena_with(">@...m", archer, &files);
    assert_eq!([health(&built, "  "), health(&built, "   ")], ["20/20", "19/20"]);
    // On the stairs the archer is five cells away, and out of sight.
    assert_eq!(health(&built, "  op"), "20/20");
}

#[test]
fn a_monster_that_flees_fights_when_it_is_cornered() {
    let built = arena_with(">@m", r#", "Behaviour": "flee""#, &[]);
    assert_eq!(messages(&built, " p"), ["Hero 10+2 vs 9: m -4", "m 10+2 vs 9: Hero -3"]);
    assert_eq!(lane(&built, " p"), ">@m");
}

#[test]
fn on_the_map_a_held_key_repeats_even_after_a_scene() {
    let mut c64 = arena_with(">@?......", "", &[]).after(" p ");
    c64.hold(Key::from_petscii(b'P'));
    c64.run(200 * FRAME);
    assert!(rows(&c64, 2..21)[1].ends_with("w@#"), "{:?}", rows(&c64, 2..21));
}

#[test]
fn a_skill_that_the_hero_lacks_or_cannot_pay_for_is_refused_and_takes_no_time() {
    let dear = r#"{"Id": "dear", "Values": ["Formula=1", "Cost=mp:99", "RequiredPoint=1"]}"#;
    let refusals = [r#""Actions": ["dear"]"#, r#""Archetype": null, "Health": 20"#].map(|keys| {
        let hero = hero_with(keys);
        let files = [
            ("patches/character.json", hero.as_str()),
            ("action", dear),
            ("scenarios/prologue.scenario", "end"),
        ];
        let built = arena_with(">@m", "", &files);
        assert_eq!(health(&built, " s"), health(&built, " "));
        messages(&built, " s")
    });
    assert_eq!(refusals, [["Too tired for that."]; 2]);
}
