//! A crawl's floors under a map, and what worlds bring to floors: statuses, skills of companions, scenes at a death.

use crate::tests::trial::Trial;

const GAME: &str = r##"{"Id": "game", "Player": "hero", "Floors": ["cellar", "vault"], "Combat": "sure",
    "Wall": "#", "Ground": ".", "Stairs": ">", "StairsUp": "<"}"##;
const COMBAT: &str = r#"{"Id": "sure", "Roll": "1", "ArmourClass": "0", "Hit": "1", "Damage": "a.attack"}"#;
const TILES: &str = r#"{"Id": ">", "Glyph": ">", "Stairs": true}, {"Id": "<", "Glyph": "<", "Stairs": true},
    {"Id": "@", "Occupant": "hero"}, {"Id": "m", "Occupant": "mole"}, {"Id": "!", "Item": "gem"}"#;

/// The hatch is at the hero's right. `mole` has the keys of the one monster.
fn cellars(cellar: &str, mole: &str) -> Trial {
    let hatch = r#"{"Id": "hatch", "X": 5, "Y": 3, "Trigger": "Touch", "Teleport": {"Map": "cellar"}}"#;
    Trial::yard()
        .edited("manifest.json", r#", "stats.player": "hero""#, "")
        .with("game", GAME)
        .with("combat", COMBAT)
        .with("tile", TILES)
        .with("item", r#"{"Id": "gem", "Glyph": "*"}"#)
        .with("character", &format!(r#"{{"Id": "mole", "Name": "Mole", "Glyph": "M", {mole}}}"#))
        .with(
            "floor",
            &format!(r#"{{"Id": "cellar", "Rows": [{cellar}]}}, {{"Id": "vault", "Rows": ["@.>"]}}"#),
        )
        .events("yard", hatch)
}

#[test]
fn floors_stay_as_they_were_left_also_in_a_save() {
    let trial = cellars(r#""@!m.>""#, r#""Health": 10, "Attack": 1, "DeathScene": "dirge""#).in_tiles();
    trial.with("dirge.scenario", "flag dirges += 1").setting(r#""saves": 1"#).passes(
        "press right
        expect map cellar
        use 4 0
        expect map vault
        expect item gem == 1
        expect flag dirges == 1
        press space
        expect map cellar
        expect at 4 0
        use 0 0
        expect map yard
        press f1 1
        power cycle
        press c
        walk 4 3
        press right
        use 4 0
        expect item gem == 1
        expect flag dirges == 1
        use 2 0
        expect map yard",
    );
}

#[test]
fn poison_works_each_turn_and_is_shown() {
    let trial = cellars(r#""..@m#", ">####""#, r#""Health": 50, "Behaviour": "guard", "Actions": ["bite"]"#)
        .with("action", r#"{"Id": "bite", "Values": ["State=poison"]}"#)
        .with("status_effect", r#"{"Id": "poison", "Name": "Poison", "Duration": 4, "Damage": "2"}"#);
    trial.passes(
        r#"press right right
        expect text "- Poison"
        repeat 8 press left
        walk 0 1
        expect no text "- Poison"
        expect stat health == 22"#,
    );
}

#[test]
fn a_companion_uses_its_skills() {
    let trial =
        cellars(r#""...@..m", ">......""#, r#""Health": 40, "Behaviour": "guard", "DeathScene": "dirge""#)
            .with(
                "character",
                r#"{"Id": "imp", "Name": "Imp", "Glyph": "I", "Health": 9, "Actions": ["zap"]}"#,
            )
            .with("action", r#"{"Id": "zap", "Name": "Zap", "Values": ["Formula=20", "Range=4"]}"#)
            .with("dirge.scenario", "flag dirges += 1");
    trial.setting(r#""start.party": "imp""#).passes(
        "skip
        press right
        expect map cellar
        press left
        press right
        press right
        press left
        expect flag dirges == 1",
    );
}
