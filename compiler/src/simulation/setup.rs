//! Changes a game for a simulation. A duel is then a game like any other.

use rpg64_language::diagnostics::{Checked, Location};
use serde_json::json;

use crate::features::dungeon::kinds::{DungeonGame, FloorData};
use crate::features::stats::kinds::{CharacterData, GameWithHero};
use crate::features::story::kinds::TileData;
use crate::pack::{Catalogue, View};

/// Tile ids for private use, which no pack will have.
const HERO: char = '\u{F0000}';
const MONSTER: char = '\u{F0001}';
const GROUND: char = '\u{F0002}';
const STAIRS: char = '\u{F0003}';

pub fn start_at_level(catalogue: &mut Catalogue, game: &DungeonGame, level: u8) -> Checked<()> {
    let game = GameWithHero::of(game);
    game.player().find(catalogue)?;
    let player = game.player().require()?;
    catalogue.amend::<CharacterData>(&json!({"Id": player.text()?, "Level": level}))
}

/// One floor in place of all: a passage whose stairs lie behind the monster.
pub fn duel(catalogue: &mut Catalogue, game: &DungeonGame, monster: &str) -> Checked<()> {
    let game = GameWithHero::of(game);
    let player = game.player().require()?;
    let at = Location::whole("--duel", monster);
    if catalogue.position::<CharacterData>(monster, &at)?
        == catalogue.position::<CharacterData>(player.text()?, &player.at)?
    {
        return Err(at.error("this is the hero; name a monster"));
    }
    let passage = String::from_iter([HERO, GROUND, GROUND, MONSTER, STAIRS]);
    for tile in [
        json!({"Id": HERO, "Occupant": player.text()?}),
        json!({"Id": MONSTER, "Occupant": monster}),
        json!({"Id": GROUND}),
        json!({"Id": STAIRS, "Stairs": true}),
    ] {
        catalogue.amend::<TileData>(&tile)?;
    }
    catalogue.amend::<FloorData>(&json!({"Id": passage, "Rows": [passage]}))?;
    catalogue.amend::<DungeonGame>(&json!({"Id": game.player().item_id()?.text()?, "Floors": [passage]}))
}
