//! Battles, with Stats Engine's worked examples among them. Each sign of the yard starts one.

use crate::tests::trial::Trial;

const FOES: &str = r#"{"Id": "wolf", "Name": "Wolf", "Level": 2, "Exp": 12, "Health": 10, "Attack": 1},
    {"Id": "slime", "Name": "Slime", "Level": 1, "Exp": 3, "Health": 10, "Attack": 1},
    {"Id": "ogre", "Name": "Ogre", "Health": 500, "Attack": 4}"#;
const FRIENDS: &str = r#"{"Id": "bo", "Name": "Bo", "Health": 30, "Attack": 10},
    {"Id": "cy", "Name": "Cy", "Health": 30, "Attack": 10}"#;

fn arena(signs: &[&str]) -> Trial {
    Trial::yard().with("character", FOES).with("character", FRIENDS).signs(signs)
}

/// The hero knows each of these skills, which are its id and its values.
fn knowing(mut trial: Trial, skills: &[(&str, &str)]) -> Trial {
    for (id, values) in skills {
        trial = trial.with("action", &format!(r#"{{"Id": "{id}", "Name": "{id}", "Values": [{values}]}}"#));
    }
    let ids = serde_json::json!(Vec::from_iter(skills.iter().map(|(id, _)| id)));
    trial.edited("character", r#""Name": "Ada""#, &format!(r#""Name": "Ada", "Actions": {ids}"#))
}

#[test]
fn exp_is_level_times_exp_divided_at_each_kill() {
    arena(&["action rpg.battle enemies=\"wolf, slime\"", "action party.add id=bo"]).passes(
        r#"test one hero
        use 0 0
        fight
        expect text "Ada gains 27 exp."
        expect stat exp == 27
        expect stat health == 29
        test two
        use 1 0
        skip
        use 0 0
        fight
        expect stat exp == 13
        expect stat exp of bo == 13"#,
    );
}

#[test]
fn an_escape_sets_the_flag_and_pays_nothing() {
    let trial =
        arena(&["action rpg.battle enemies=wolf win_flag=dead", "action rpg.battle enemies=wolf flee=false"]);
    trial.passes(
        r#"test fleeing
        seed 2
        use 0 0
        choose "Flee"
        expect text "There is no way out!"
        expect stat health == 29
        choose "Flee"
        expect text "gets away"
        expect flag dead == 1
        expect stat exp == 0
        test no way out
        use 1 0
        expect text "Wait"
        expect no text "Flee""#,
    );
}

#[test]
fn a_stun_skips_one_turn_less_than_it_lasts() {
    let skills = [("Long", r#""State=stun", "StateTurns=3""#), ("Short", r#""State=stun", "StateTurns=1""#)];
    knowing(arena(&["action rpg.battle enemies=ogre"]), &skills).passes(
        r#"use 0 0
        test three turns
        choose "Long"
        choose "Wait"
        expect stat health == 30
        choose "Wait"
        expect stat health == 26
        test one
        choose "Short"
        expect stat health == 26"#,
    );
}

#[test]
fn a_defeat_leads_to_the_title_and_the_last_save() {
    arena(&["action rpg.battle enemies=ogre win_flag=won"]).setting(r#""saves": 1"#).passes(
        r#"walk 2 2
        press f1 1
        use 0 0
        fight
        expect text "defeated"
        press space
        choose "Continue"
        expect at 2 2
        expect stat health == 30
        expect flag won == 0"#,
    );
}

#[test]
fn loot_is_rolled_by_rows_and_a_death_plays_its_scene() {
    let loot = r#""DeathScene": "howl", "Level": 2, "Loot": [
        {"ItemId": "fur", "Probability": 100, "MinCount": 3, "MaxCount": 2},
        {"ItemId": "fang", "Probability": 0, "MinCount": 1, "MaxCount": 1}]"#;
    let trial = arena(&["action rpg.battle enemies=wolf,wolf"]).edited("character", r#""Level": 2"#, loot);
    trial.with("item", r#"{"Id": "fur"}, {"Id": "fang"}"#).with("howl.scenario", "text A last howl").passes(
        r#"seed 1..6
        use 0 0
        fight
        expect item fur >= 4
        expect item fur <= 6
        expect item fang == 0
        press space
        expect text "A last howl""#,
    );
}

#[test]
fn three_against_four_with_a_sweep_an_element_and_a_revival() {
    let skills = [
        ("Blaze", r#""Formula=6", "Targets=all", "Element=fire""#),
        ("Raise", r#""Formula=7", "Effect=revive""#),
    ];
    let trial = arena(&["action rpg.battle enemies=wolf,slime,imp,wisp", "action rpg.battle enemies=giant"])
        .edited("character", r#""Name": "Wolf""#, r#""Name": "Wolf", "Weak": ["fire"]"#)
        .with("character", r#"{"Id": "imp", "Health": 9, "Resists": ["fire"]}, {"Id": "wisp", "Health": 9, "Immune": ["Fire"]}"#)
        .with("character", r#"{"Id": "giant", "Health": 999, "Attack": 30}"#)
        .setting(r#""start.party": "bo,cy""#);
    knowing(trial, &skills).passes(
        r#"skip
        test each takes its share
        use 0 0
        choose "Blaze"
        expect text "Wolf loses 12."
        expect text "Wolf falls."
        expect text "Slime loses 6."
        expect text "imp loses 3."
        expect text "wisp loses 0."
        fight
        expect text "Victory!"
        test only the fallen are raised
        seed 3
        use 1 0
        choose "Raise"
        expect text "Nobody needs that."
        repeat 3 choose "Wait"
        expect text "falls."
        choose "Raise"
        expect text "gains 7.""#,
    );
}

const STATUSES: &str = r#"{"Id": "poison", "Name": "Poison", "Duration": 3, "Damage": "5"},
    {"Id": "mending", "Name": "Mending", "Type": "Buff", "Heal": "3"},
    {"Id": "rage", "Name": "Rage", "Type": "Buff", "Duration": 2, "Traits": [{"Stat": "might", "Add": 5}]},
    {"Id": "sleep", "Name": "Sleep", "Type": "Stun", "Duration": 3}"#;

#[test]
fn statuses_harm_heal_strengthen_stun_and_end() {
    let skills = [
        ("Sting", r#""State=poison""#),
        ("Lull", r#""State=sleep""#),
        ("Mend", r#""State=mending""#),
        ("Roar", r#""State=rage""#),
    ];
    let trial = arena(&["action rpg.battle enemies=ogre", "action rpg.battle enemies=wolf"])
        .with("status_effect", STATUSES)
        .with("stat", r#"{"Id": "might", "Default": 10}"#)
        .edited("character", r#""Name": "Wolf""#, r#""Name": "Wolf", "Immune": ["poison"]"#);
    knowing(trial, &skills).passes(
        r#"test poison
        use 0 0
        choose "Sting"
        expect text "Poison: Ogre loses 5."
        repeat 4 choose "Wait"
        expect no text "Poison"
        expect text "485/500"
        test immunity
        use 1 0
        choose "Sting"
        expect no text "Poison"
        test sleep
        use 0 0
        choose "Lull"
        choose "Wait"
        expect stat health == 30
        choose "Wait"
        expect stat health == 26
        test one with no duration lasts the battle
        use 0 0
        choose "Mend"
        repeat 9 choose "Wait"
        expect stat health == 20
        test traits hold while it lasts
        use 0 0
        choose "Roar"
        expect stat might == 15
        choose "Wait"
        expect stat might == 10
        test none outlives a battle
        use 1 0
        choose "Mend"
        choose "Attack"
        press space
        use 0 0
        expect no text "Mending""#,
    );
}

#[test]
fn items_heal_and_cure_and_are_kept_if_they_would_not_help() {
    let items =
        r#"{"Id": "salve", "Name": "Salve", "Heal": 3}, {"Id": "root", "Name": "Root", "Cures": ["poison"]}"#;
    arena(&["action rpg.battle enemies=asp"])
        .with("character", r#"{"Id": "asp", "Health": 99, "Actions": ["bite"]}"#)
        .with("action", r#"{"Id": "bite", "Values": ["Formula=1", "State=poison"]}"#)
        .with("status_effect", STATUSES)
        .with("item", items)
        .setting(r#""start.items": "salve,root""#)
        .passes(
            r#"skip
            use 0 0
            choose "Item"
            choose "Root"
            expect text "That would not help."
            expect item root == 1
            choose "Wait"
            expect stat health == 24
            choose "Item"
            choose "Root"
            expect item root == 0
            choose "Item"
            choose "Salve"
            expect item salve == 0
            expect stat health == 15"#,
        );
}

#[test]
fn a_foe_heals_only_one_who_needs_it() {
    arena(&["action rpg.battle enemies=nun"])
        .with("character", r#"{"Id": "nun", "Name": "Nun", "Health": 100, "Attack": 1, "Actions": ["pray"]}"#)
        .with("action", r#"{"Id": "pray", "Name": "Pray", "Values": ["Formula=1", "Effect=heal"]}"#)
        .passes(
            r#"use 0 0
            repeat 4 choose "Attack"
            expect stat health == 26
            choose "Attack"
            repeat 12 choose "Wait"
            expect stat health > 13"#,
        );
}

#[test]
fn a_step_starts_a_battle_unless_it_touches_an_event() {
    let encounters = r#""Encounters": {"Steps": 1, "Groups": ["slime,slime"]}, "Spawn""#;
    let plate = r#"{"Id": "plate", "X": 5, "Y": 3, "Trigger": "Touch", "Commands": ["flag plate 1"]}"#;
    arena(&[]).edited("rpg_map", r#""Spawn""#, encounters).events("yard", plate).passes(
        r#"press right
        expect no text "Slime"
        press right
        fight
        expect stat exp == 6
        press space
        expect at 6 3"#,
    );
}

#[test]
fn the_player_names_the_hero_and_orders_the_party() {
    let signs = ["action party.name\ntext Hello, ${name(hero)}.", "action rpg.battle enemies=wolf"];
    arena(&signs).setting(r#""start.party": "bo", "saves": 1"#).passes(
        r#"skip
        use 0 0
        repeat 3 press del
        type "zoe{return}"
        expect text "Hello, Zoe."
        skip
        press m
        choose "Change the order"
        choose "Bo"
        press space space
        press f1 1
        power cycle
        press c
        use 1 0
        expect text "Zoe"
        choose "Attack"
        expect text "Bo hits Wolf for 10.""#,
    );
}
