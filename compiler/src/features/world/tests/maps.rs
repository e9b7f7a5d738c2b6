//! Cells, the view, fog, and the ways between maps.

use crate::tests::trial::Trial;

const TILESET: &str = r#"{"Id": "set", "Tiles": [
    {"Index": 0, "Glyph": "Z", "Solid": true}, {"Index": 3, "Glyph": "Y", "Solid": true}]}"#;

fn layered(keys: &str) -> Trial {
    let map = format!(
        r#"{{"Id": "yard", "Tileset": "set", "Width": 5, "Height": 2, "Spawn": {{"Y": 1}}, {keys}}}"#
    );
    Trial::bare().with("rpg_tileset", TILESET).with("rpg_map", &map)
}

fn solid_cells(trial: &Trial) -> Vec<bool> {
    let built = trial.built();
    let terrain = &built.game.world().unwrap().atlas.charts[0].terrain;
    (0..5).map(|x| !terrain.is_open([x, 0])).collect()
}

#[test]
fn a_row_has_tiles_between_runs_of_spaces_and_all_else_is_empty() {
    let trial = layered(r#""Layers": {"Main": [" 3  . x 0"]}"#);
    assert_eq!(solid_cells(&trial), [true, false, false, true, false]);
    trial.passes("expect text \"Y  Z\"");
}

#[test]
fn collision_comes_before_tiles_and_the_front_never_blocks() {
    let keys =
        r#""Layers": {"Back": [". . . . 0"], "Main": ["3 . 3"], "Front": [". 3"]}, "Collision": ["o..#"]"#;
    assert_eq!(solid_cells(&layered(keys)), [false, false, true, true, true]);
}

#[test]
fn an_event_with_a_numbered_tile_blocks_and_so_is_never_touched() {
    let post =
        r#"{"Id": "post", "X": 1, "Y": 1, "Tile": 32, "Trigger": "Touch", "Commands": ["flag post 1"]}"#;
    layered(r#""Layers": {}"#)
        .events("yard", post)
        .passes("press right\nexpect at 0 1\nexpect flag post == 0");
}

#[test]
fn the_view_follows_the_hero_to_each_corner_of_the_largest_map() {
    let row = |y: usize| match y {
        0 => format!("W{}X", ".".repeat(126)),
        127 => format!("Y{}Z", ".".repeat(126)),
        _ => ".".repeat(128),
    };
    let map = serde_json::json!({"Id": "yard", "Rows": Vec::from_iter((0..128).map(row)), "Spawn": {"X": 1, "Y": 1}});
    let corners = ["W", "X", "Y", "Z"].map(|id| format!(r#"{{"Id": "{id}", "Glyph": "{id}"}}"#));
    let trial = Trial::bare().with("tile", &corners.join(",")).with("rpg_map", &map.to_string());
    trial.passes(
        r#"expect text "W.."
        walk 126 1
        expect text "..X"
        expect no text "W.."
        walk 126 126
        expect text "..Z"
        walk 0 126
        expect text "Y.."
        press left
        expect at 0 126"#,
    );
    assert!(trial.edited("rpg_map", "W.", "W..").refusal().contains("128"));
}

#[test]
fn fog_hides_what_was_never_near_and_stays_lifted() {
    let cave = r#"{"Id": "cave", "Sight": 2, "Rows": ["............X"], "West": "lawn"},
        {"Id": "lawn", "Rows": [".."], "East": "cave"}"#;
    let trial = Trial::bare().with("tile", r#"{"Id": "X", "Glyph": "X"}"#).with("rpg_map", cave);
    trial.setting(r#""saves": 1"#).passes(
        r#"walk 9 0
        expect no text ".X"
        walk 10 0
        expect text ".X"
        walk 0 0
        press left
        expect map lawn
        press f1 1
        power cycle
        press c
        press right
        expect map cave
        expect text ".X""#,
    );
}

#[test]
fn edges_and_teleports_lead_where_they_say() {
    let field = r#"{"Id": "field", "Name": "The field", "Spawn": {"X": 2, "Y": 1}, "West": "yard",
        "Rows": ["...", "...", "...", "...", "...", "...", "..."]}"#;
    let trial =
        Trial::yard().edited("rpg_map", r#""Spawn""#, r#""East": "field", "Spawn""#).with("rpg_map", field);
    let trial = trial.with("a.scenario", "scene: field\n---\nflag visits += 1").signs(&[
        "action rpg.teleport map=field x=1 y=5\nflag went 1",
        "action rpg.teleport map=field x=50 y=5",
        "action rpg.teleport x=7 y=6",
        "action rpg.teleport map=field x=1.5 y=1",
        "switch_scene field",
    ]);
    trial.passes(
        r#"test an edge keeps the row
        walk 8 4
        press right
        expect text "The field"
        expect at 0 4
        press left
        expect map yard
        expect at 8 4
        press right
        expect flag visits == 2
        test the script goes on after a teleport
        use 0 0
        expect at 1 5
        expect flag went == 1
        expect flag visits == 1
        test a place off the map is its spawn
        use 1 0
        expect at 2 1
        test no map is this one
        use 2 0
        expect map yard
        expect at 7 6
        test a fraction does nothing
        use 3 0
        expect map yard
        test a scene shows the map of its name
        use 4 0
        expect map field
        expect at 2 1"#,
    );
}

#[test]
fn a_game_can_start_anywhere_with_anything() {
    let trial = Trial::yard().with("rpg_map", r#"{"Id": "loft", "Rows": ["....", "...."]}"#);
    let trial = trial.with("item", r#"{"Id": "key"}, {"Id": "coin"}"#).with("quest", r#"{"Id": "rats"}"#);
    let settings = r#""start.map": "loft", "start.at": "3,1", "start.flags": "met,debt=20", "start.level": 4,
        "start.items": "key, coin=50", "start.quests": "rats=End", "start.class": "page""#;
    trial.with("archetype", r#"{"Id": "page"}"#).setting(settings).passes(
        "skip
        expect map loft
        expect at 3 1
        expect flag met == 1
        expect flag debt == 20
        expect item key == 1
        expect item coin == 50
        expect quest rats == End
        expect stat level == 4",
    );
}
