//! Changes a game for a simulation. A duel is then a game like any other.

use rpg64_language::diagnostics::{Checked, Location};
use serde_json::json;

use crate::pack::{Catalogue, Json};

/// Tile ids for private use, which no pack will have.
const HERO: char = '\u{F0000}';
const MONSTER: char = '\u{F0001}';
const GROUND: char = '\u{F0002}';
const STAIRS: char = '\u{F0003}';

pub fn start_at_level(catalogue: &mut Catalogue, game: &Json, level: u8) -> Checked<()> {
    let player = game.require("Player")?;
    catalogue.named_by("character", player)?;
    catalogue.amend("character", &json!({"Id": player.text()?, "Level": level}))
}

/// One floor in place of all: a passage whose stairs lie behind the monster.
pub fn duel(catalogue: &mut Catalogue, game: &Json, monster: &str) -> Checked<()> {
    let (player, at) = (game.require("Player")?, Location::whole("--duel", monster));
    if catalogue.position("character", monster, &at)?
        == catalogue.position("character", player.text()?, &player.at)?
    {
        return Err(at.error("this is the hero; name a monster"));
    }
    let passage = String::from_iter([HERO, GROUND, GROUND, MONSTER, STAIRS]);
    for (kind, item) in [
        ("tile", json!({"Id": HERO, "Occupant": player.text()?})),
        ("tile", json!({"Id": MONSTER, "Occupant": monster})),
        ("tile", json!({"Id": GROUND})),
        ("tile", json!({"Id": STAIRS, "Stairs": true})),
        ("floor", json!({"Id": passage, "Rows": [passage]})),
        ("game", json!({"Id": game.require("Id")?.text()?, "Floors": [passage]})),
    ] {
        catalogue.amend(kind, &item)?;
    }
    Ok(())
}
