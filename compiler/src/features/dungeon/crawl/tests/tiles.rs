//! Tiles that have several keys at once.

use pretty_assertions::assert_eq;

use super::{arena_with, lane, messages, rows};
use crate::tests::support::Built;

/// `X` is the tile with these keys. The scene `hum` says whether the bag holds a potion.
fn with_tile(floor: &str, keys: &str) -> Built {
    let tile = format!(r#"{{"Kind": "tile", "Items": [{{"Id": "X", {keys}}}]}}"#);
    let scene = "when \"item(potion) > 0\" -> :gift\ntext \"It hums.\"\nend\n:gift\ntext \"It gives.\"\n";
    arena_with(floor, r#", "Behaviour": "guard""#, &[("x.json", &tile), ("hum.scenario", scene)])
}

fn first_line(built: &Built, keys: &str) -> String {
    rows(&built.after(keys), 2..3).concat()
}

fn has_won(built: &Built, keys: &str) -> bool {
    rows(&built.after(keys), 0..1) == ["VICTORY"]
}

#[test]
fn a_tile_gives_its_item_and_then_plays_its_scene_once() {
    let built = with_tile(">@X.", r#""Item": "potion", "Scene": "hum""#);
    assert_eq!(
        [lane(&built, " "), first_line(&built, " p"), lane(&built, " p opp")],
        [">@!.", "It gives.", ">..@"]
    );
}

#[test]
fn a_solid_tile_plays_its_scene_at_each_bump_and_stays_solid() {
    let built = with_tile(">@X", r#""Glyph": "+", "Solid": true, "Scene": "hum""#);
    assert_eq!([first_line(&built, " p"), first_line(&built, " p p")], ["It hums."; 2]);
    assert_eq!([lane(&built, " p p "), lane(&built, " q")], [">@+"; 2]);
}

#[test]
fn stairs_with_a_scene_are_still_stairs() {
    let built = with_tile("@X", r#""Glyph": ">", "Stairs": true, "Scene": "hum""#);
    assert_eq!([first_line(&built, " p"), lane(&built, " p o")], ["It hums.", "@>"]);
    assert!(has_won(&built, " p  "));
}

#[test]
fn an_occupant_stands_on_its_tiles_item_and_stairs() {
    let built = with_tile("@X", r#""Occupant": "m", "Item": "potion", "Stairs": true"#);
    assert_eq!([lane(&built, " "), lane(&built, " pp")], ["@m", "@!"]);
    assert_eq!(messages(&built, " ppp"), ["Found: Healing potion"]);
    assert!(has_won(&built, " ppp "));
}
