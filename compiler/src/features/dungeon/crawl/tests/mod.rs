//! The rules of a crawl, stated as screens. Their numbers are worked out from the manual.

mod chances;
mod fairness;
mod falls;
mod large;
mod monsters;
mod speed;
mod tiles;
mod turns;

use pretty_assertions::assert_eq;
use rpg64_emu::{C64, ControlPort, Joystick, Key};
use rpg64_language::diagnostics::Checked;

use crate::tests::support::{Built, checked};

const TILES: &str = r##"{"Id": "#", "Glyph": "#"}, {"Id": ".", "Glyph": ".", "Colour": "grey"}, {"Id": ">", "Glyph": ">", "Stairs": true},
    {"Id": "m", "Occupant": "m"}, {"Id": "!", "Item": "potion"}, {"Id": "?", "Glyph": "?", "Scene": "cage"}"##;
const STA_SID_CONTROL: [u8; 3] = [0x8D, 0x04, 0xD4];
const FRAME: u64 = 20_000;

/// One drawn floor, on which every roll is `roll`. `monster` is the keys of the character `m`.
fn arena_files(rows: &str, monster: &str, roll: i64) -> Vec<(&'static str, String)> {
    let rows = Vec::from_iter(rows.split(' ').map(|row| format!("{row:?}"))).join(",");
    vec![
        ("manifest.json", r#"{"depends": ["crawl"]}"#.to_owned()),
        (
            "patches/game.json",
            r#"{"Items": [{"Id": "crawl", "Floors": ["arena"], "Prologue": null}]}"#.to_owned(),
        ),
        (
            "patches/combat.json",
            format!(
                r#"{{"Items": [{{"Id": "d20", "Roll": {roll}, "Damage": "a.attack * (1 + critical)"}}]}}"#
            ),
        ),
        ("patches/item.json", r#"{"Items": [{"Id": "potion", "Glyph": "!"}]}"#.to_owned()),
        ("floor", format!(r#"{{"Id": "arena", "Rows": [{rows}]}}"#)),
        ("tile", TILES.to_owned()),
        (
            "character",
            format!(
                r#"{{"Id": "hero", "Name": "Hero", "Glyph": "@", "Archetype": "classic/mage"}}, {{"Id": "wren", "Glyph": "w", "Health": 9, "Attack": 1}},
                {{"Id": "m", "Glyph": "m", "Health": 8, "Attack": 3 {monster}}}"#
            ),
        ),
    ]
}

fn try_arena(rows: &str, monster: &str, roll: i64, more: &[(&str, &str)]) -> Checked<Built> {
    let files = arena_files(rows, monster, roll);
    let files = files.iter().map(|(name, text)| (*name, text.as_str()));
    Built::of(&Vec::from_iter(files.chain(more.iter().copied())), "en")
}

/// With `more` files. Every plain attack hits.
fn arena_with(rows: &str, monster: &str, more: &[(&str, &str)]) -> Built {
    checked(try_arena(rows, monster, 10, more))
}

fn health(built: &Built, keys: &str) -> String {
    built.after(keys).screen_text()[0].split(' ').nth(1).unwrap().to_owned()
}

fn arena(rows: &str, monster: &str, roll: i64) -> Built {
    checked(try_arena(rows, monster, roll, &[]))
}

fn rows(c64: &C64, rows: std::ops::Range<usize>) -> Vec<String> {
    c64.screen_text()[rows].iter().map(|row| row.trim().to_owned()).filter(|row| !row.is_empty()).collect()
}

/// The hero's row of the map, without walls.
fn lane(built: &Built, keys: &str) -> String {
    rows(&built.after(keys), 2..21).into_iter().find(|row| row.contains('@')).unwrap().replace('#', "")
}

fn messages(built: &Built, keys: &str) -> Vec<String> {
    rows(&built.after(keys), 21..25)
}

#[test]
fn walls_hide_what_is_behind_them_and_are_remembered() {
    let built = arena("@........ ########. >m.......", r#", "Behaviour": "guard""#, 10);
    assert_eq!(rows(&built.after(" "), 2..21), ["######", "#@....", "######"]);
    let later = built.after(" pppppp");
    assert_eq!(rows(&later, 2..21)[1], "#......@..#");
    assert_eq!([16, 20].map(|column| later.colours()[10 * 40 + column] & 15), [11, 12]);
}

#[test]
fn each_behaviour_plays_differently() {
    let lanes = |behaviour: &str, keys: &str| {
        lane(&arena(">@...m..", &format!(r#", "Behaviour": "{behaviour}""#), 10), keys)
    };
    assert_eq!(
        [lanes("chase", "   "), lanes("guard", "   "), lanes("shoot", "   ")],
        [">@.m..", ">@...m", ">@...m"]
    );
    assert_eq!([lanes("chase", "    p"), lanes("flee", "    p")], [">@m...", ">@.m.."]);
    assert_eq!(messages(&arena(">@...m..", r#", "Behaviour": "shoot""#, 10), "  "), ["m 10+2 vs 9: Hero -3"]);
    let far_away = |behaviour: &str| {
        let built = arena(">@...........m...", &format!(r#", "Behaviour": "{behaviour}""#), 10);
        built.after(&" ".repeat(80)).screen_text()[0].contains("29/29")
    };
    assert_eq!([far_away("chase"), far_away("wander")], [true, false]);
}

#[test]
fn a_monster_follows_round_a_corner_and_only_once_it_has_seen_the_hero() {
    assert_eq!(messages(&arena("m.... ####. ####@ ####>", "", 10), "         "), Vec::<String>::new());
    let built = arena("m..@. ####. ####. ####>", "", 10);
    assert_eq!(messages(&built, " paa    "), ["m 10+2 vs 9: Hero -3"]);
}

#[test]
fn blows_past_the_last_row_still_wound_and_a_death_takes_that_row() {
    let (blow, built) = ("m 7+2 vs 9: Hero -3", arena(">@m", r#", "Point": 6"#, 7));
    assert_eq!(messages(&built, "  "), [blow; 4]);
    assert!(built.after("  ").screen_text()[0].starts_with("Health 11/29"));
    assert_eq!(messages(&arena(">@m", r#", "Point": 12"#, 7), "  "), [blow, blow, blow, "Hero falls."]);
}

#[test]
fn both_sides_roll_the_same_die_and_a_miss_is_only_a_miss() {
    let fight = |roll| messages(&arena(">@m", "", roll), " p");
    assert_eq!(fight(1), ["Hero 1+2 vs 9: miss", "m 1+2 vs 9: miss"]);
    assert_eq!(fight(7), ["Hero 7+2 vs 9: m -4", "m 7+2 vs 9: Hero -3"]);
    assert_eq!(fight(20), ["Hero 20, critical! m -8", "m falls."]);
    assert_eq!(messages(&arena(">@m", r#", "Point": 2"#, 7), "  ").len(), 2);
}

#[test]
fn a_skill_costs_its_pool_and_a_kill_brings_loot_and_a_level() {
    let built = arena(">@..m", r#", "Exp": 20, "Loot": [{"ItemId": "potion", "Probability": 100}]"#, 10);
    let after = built.after(" s");
    assert_eq!(rows(&after, 0..2), ["Health 34/34  Level 2  Floor 1", "Mana 21/35  Fireball"]);
    assert_eq!(rows(&after, 22..25), ["m falls.", "Found: Healing potion", "A new level!"]);
    assert_eq!(messages(&built, " ss"), ["Nothing in range."]);
    built.verified();
}

#[test]
fn a_companion_follows_changes_places_and_fights() {
    let built = arena(">@?.....m", r#", "Behaviour": "guard""#, 10);
    assert_eq!([lane(&built, " p p"), lane(&built, " p po")], [">.w@....", ">.@w...."]);
    let beside = arena(">@?..... >......m", r#", "Behaviour": "guard""#, 10);
    assert!(messages(&beside, " p ppp    ").contains(&"wren 10+2 vs 9: m -1".to_owned()));
    built.verified();
}

#[test]
fn death_and_victory_have_their_screens_and_a_new_game_follows() {
    let built = arena(">@m", r#", "Point": 10"#, 10);
    let heading = |keys: &str| rows(&built.after(keys), 0..1).concat();
    assert_eq!(
        [heading("  "), heading("   "), heading("      ")],
        ["Health 0/29  Level 1  Floor 1", "THE END", "Health 29/29  Level 1  Floor 1"]
    );
    assert_eq!(rows(&arena(">@", "", 10).after(" o "), 0..1), ["VICTORY"]);
}

#[test]
fn a_miss_may_hurt_and_an_approximate_rule_is_verified() {
    let combat = r#"{"Items": [{"Id": "d20", "MissDamage": "2 + sqrt(a.hp) + sqrt(b.hp)", "Bonus": "-3"}]}"#;
    let built = Built::upon("crawl", &[("patches/combat.json", combat)]);
    assert!(built.warnings.iter().any(|warning| warning.contains("approximate")));
    built.verified();
}

#[test]
fn a_floor_that_cannot_work_is_refused() {
    for (rows, message) in [
        ("@.#>", "this tile cannot be reached"),
        ("@@>", "only one place"),
        ("@..", "too few"),
        (&format!("@>{}", "m".repeat(17)), "17 monsters"),
    ] {
        let refusal = try_arena(rows, "", 10, &[]).err().unwrap().message;
        assert!(refusal.contains(message), "{refusal}");
    }
}

#[test]
fn a_joystick_alone_starts_chooses_moves_and_opens_the_bag() {
    let (built, [up, down, right, fire]) =
        (Built::upon("crawl", &[]), [Joystick::UP, Joystick::DOWN, Joystick::RIGHT, Joystick::FIRE]);
    let push = |c64: &mut C64, pushes: &[Joystick]| {
        for (position, frames) in pushes.iter().flat_map(|push| [(*push, 3), (Joystick::CENTRE, 40)]) {
            c64.joystick(ControlPort::Two, position);
            c64.run(frames * FRAME);
        }
    };
    let mut c64 = built.after("0");
    push(&mut c64, &[fire, fire, down, down, down, up]);
    assert!(rows(&c64, 2..21).contains(&"2>A mage".to_owned()));
    push(&mut c64, &[fire]);
    assert_eq!(rows(&c64, 1..2), ["Mana 34/34  Fireball"]);

    let mut c64 = arena(">@!......", "", 10).after("0");
    push(&mut c64, &[fire, right, fire | right]);
    assert!(rows(&c64, 2..4)[1].starts_with("1 Healing potion"));
    push(&mut c64, &[down, fire]);
    assert_eq!(rows(&c64, 2..21)[2], "That cannot be used.");
    push(&mut c64, &[fire]);
    c64.joystick(ControlPort::Two, right);
    c64.run(25 * FRAME);
    assert_eq!(rows(&c64, 2..21)[1], "#>.....@..#");
}

#[test]
fn a_blow_sounds_and_a_step_does_not() {
    let mut c64 = arena(">.@..m", "", 7).after(" ");
    let starts_a_sound = |c64: &C64| {
        c64.ram()[c64.registers().pc.into()..].starts_with(&STA_SID_CONTROL) && c64.registers().a & 1 == 1
    };
    let mut sounds = |key| {
        c64.tap(Key::from_petscii(key).unwrap(), 50 * FRAME)
            .and_then(|()| c64.run_until(5 * FRAME, starts_a_sound))
            .is_ok()
    };
    assert_eq!(b"OPP".map(&mut sounds), [false, false, true]);
}

#[test]
fn dialogues_and_the_sheet_take_and_name_the_redefined_keys() {
    let (built, redefined) = (Built::upon("crawl", &[]), "r8k{left}2{space}sd{f1}@y ");
    assert_eq!(rows(&built.after(redefined), 23..24), ["SPACE go on   1-9 choose   F1 sheet"]);
    assert_eq!(rows(&built.after(&format!("{redefined}c")), 0..1), ["THE SUNKEN BELL"]);
    let on_the_sheet = |keys: &str| built.after(&format!("{redefined} 1{{f1}}{keys}"));
    assert_eq!(rows(&on_the_sheet("b"), 23..24), ["LEFT/2 member   1-9 take off   @ bag"]);
    assert!(rows(&on_the_sheet("1@"), 3..4)[0].starts_with("1 Wooden sword"));
}
