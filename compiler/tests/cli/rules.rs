//! What `check` says of skills, items, tiles and characters that cannot work as written, and where it says so.

use pretty_assertions::assert_eq;

use crate::workspace::Workspace;

/// The starter, with more files. A name with no extension is a kind, and its text is the items.
fn starter_with(files: &[(&str, &str)]) -> Workspace {
    let workspace = Workspace::new();
    workspace.succeed("new game");
    for (name, text) in files {
        match name.contains('.') {
            true => workspace.write(format!("game/{name}"), text),
            false => workspace
                .write(format!("game/zz_{name}.json"), format!(r#"{{"Kind": "{name}", "Items": [{text}]}}"#)),
        }
    }
    workspace
}

/// Each expectation is the text that a diagnostic points at, and some of its words. There may be no others,
/// but for those about an item that replaces one of the starter's.
fn assert_said(files: &[(&str, &str)], expected: &[(&str, &str)]) {
    let workspace = starter_with(files);
    let report = workspace.run("check game --json").json();
    let mut unsaid = expected.to_vec();
    for diagnostic in report["diagnostics"].as_array().unwrap() {
        let message = diagnostic["message"].as_str().unwrap();
        let [line, column] = ["line", "column"].map(|key| diagnostic[key].as_u64().unwrap() as usize - 1);
        let file = workspace.text(diagnostic["file"].as_str().unwrap());
        let marked = &file.lines().nth(line).unwrap()[column..];
        match unsaid.iter().position(|(text, words)| marked.starts_with(text) && message.contains(words)) {
            Some(place) => _ = unsaid.remove(place),
            None => assert!(message.contains("replaces another"), "{message}\n{marked}"),
        }
    }
    assert_eq!(unsaid, []);
}

#[test]
fn every_value_of_a_skill_is_used_or_reported() {
    let skills = r#"
        {"Id": "a", "Type": "ToSelv", "Values": ["Formula=3", "Effect=healing", "Attack=2", "Sparkle=1", "Turn=3"]},
        {"Id": "b", "Type": "Passive", "Values": ["Defence=1", "Pierce=1", "Effect=heal", "StateTurns=2"]},
        {"Id": "c", "Values": ["Formla=1", "Cost=wits:1", "RequiredPoint=2"]},
        {"Id": "d", "Type": "ToAlias", "Values": ["Turn=1", "Range=2", "Range=3", "AttackType=Physics"]}"#;
    let hero = r#"{"Items": [{"Id": "hero", "Actions": ["a", "b", "c", "d"]}]}"#;
    assert_said(
        &[("action", skills), ("patches/character.json", hero)],
        &[
            ("\"ToSelv", "did you mean `ToSelf`"),
            ("healing", "only `Effect=heal` heals"),
            ("\"Attack=2", "no effect"),
            ("\"Sparkle", "unknown key"),
            ("\"Turn=3", "no effect"),
            ("\"Passive", "no skill is passive"),
            ("\"Pierce", "does no damage"),
            ("\"Effect=heal\"", "needs a `Formula`"),
            ("\"StateTurns", "needs a `State`"),
            ("\"Formla", "did you mean `Formula`"),
            ("{\"Id\": \"c\"", "does nothing"),
            ("{\"Id\": \"c\"", "it takes 2 points, of 1"),
            ("wits:1", "no `Pool`"),
            ("1\", \"Range", "`Turn=2` costs it one"),
            ("\"Range=2", "given again"),
        ],
    );
}

#[test]
fn keys_of_items_and_stats_that_cancel_each_other_are_reported() {
    let items = r#"{"Id": "ring", "Equip": "ring", "Heal": 5, "StatUp": {"wits": 1}},
        {"Id": "idol", "Traits": [{"Stat": "wits", "Add": 1}], "Archetypes": ["scout"]},
        {"Id": "tome", "StatUp": {"zeal": 50}}"#;
    let stats = r#"{"Id": "zeal", "Min": 7, "Max": 2, "BonusMax": 9, "Binds": "attack"}"#;
    assert_said(
        &[("equip_slot", r#"{"Id": "ring"}"#), ("item", items), ("stat", stats)],
        &[
            ("5,", "`Heal` has no effect"),
            ("{\"wits", "`StatUp` has no effect"),
            ("[{\"Stat", "no `Equip`"),
            ("[\"scout", "no `Equip`"),
            ("50", "stops at 9"),
            ("7,", "above `Max`"),
            ("\"attack", "`atk` binds the same"),
        ],
    );
}

#[test]
fn what_a_monster_cannot_use_is_reported() {
    let ogre = r#"{"Items": [{"Id": "ogre", "Stats": {"might": 6}, "Health": 99, "Attack": 0, "Point": 300,
        "Actions": ["a", "b"], "Loot": [{"ItemId": "potion"}]}]}"#;
    let skills = r#"{"Id": "a", "Values": ["Attack=1", "Range=4"]}, {"Id": "b", "Values": ["Attack=2"]}"#;
    assert_said(
        &[("action", skills), ("patches/character.json", ogre)],
        &[
            ("99", "put `\"hp\": 99` in its `Stats`"),
            ("300", "255 actions at most"),
            ("[\"a\"", "only the first"),
            ("4\"", "attacks from its own `Range`, 1"),
            ("{\"ItemId", "never drops"),
        ],
    );
}

#[test]
fn a_tile_that_cannot_be_solid_or_more_than_a_wall_is_reported() {
    let tiles = r#"{"Id": "c", "Item": "potion", "Solid": true}, {"Id": "d", "Scene": "victory", "Solid": "true"},
        {"Id": "e", "Stairs": true, "Solid": "TRUE"}"#;
    assert_said(
        &[
            ("tile", tiles),
            ("patches/tile.json", r##"{"Items": [{"Id": "#", "Scene": "victory", "Solid": true}]}"##),
            ("floor", r#"{"Id": "cellar", "Rows": ["@ced>"]}"#),
        ],
        &[
            ("true}", "its `Item` is taken"),
            ("\"TRUE", "stairs are taken"),
            ("\"victory", "the game's `Wall`"),
            (">", "a solid tile stays solid"),
        ],
    );
}

#[test]
fn a_long_name_is_reported_where_it_is_written() {
    let name = |letter: &str| letter.repeat(45);
    let ogre = format!(r#"{{"Items": [{{"Id": "ogre", "Name": "{}"}}]}}"#, name("O"));
    assert_said(&[("patches/character.json", &ogre)], &[("\"OOO", "only 15 characters")]);
    let skill = format!(r#"{{"Id": "a", "Name": "{}", "Values": ["Attack=1"]}}"#, name("S"));
    let hero = r#"{"Items": [{"Id": "hero", "Actions": ["a"]}]}"#;
    let potion = format!(r#"{{"Items": [{{"Id": "potion", "Name": "{}"}}]}}"#, name("P"));
    assert_said(
        &[("action", &skill), ("patches/character.json", hero), ("patches/item.json", &potion)],
        &[("\"SSS", "only 40 characters"), ("\"PPP", "room for 40")],
    );
}

#[test]
fn a_long_name_is_shortened_in_a_game_of_one_floor_too() {
    let workspace = Workspace::with_pack();
    workspace.write(
        "pack/patches/character.json",
        r#"{"Items": [{"Id": "goblin", "Name": "Grumbold the Goblin of the Cellar"}]}"#,
    );
    let said = workspace.succeed("build pack").stderr;
    assert!(said.contains("characters of this name") && said.contains("Grumbold"), "{said}");
}

#[test]
fn a_crawl_with_a_stun_and_a_monster_of_no_health_passes_its_verification() {
    let workspace = starter_with(&[
        ("action", r#"{"Id": "a", "Values": ["Formula=1", "State=stun"]}"#),
        ("patches/stat.json", r#"{"Items": [{"Id": "hp", "Binds": null}]}"#),
        (
            "patches/character.json",
            r#"{"Items": [{"Id": "hero", "Health": 50, "Actions": ["a"]}, {"Id": "ogre", "Health": null}]}"#,
        ),
    ]);
    let said = workspace.succeed("build game --seed 1").stderr;
    assert!(said.contains("`ogre` has no `Health`"), "{said}");
}
