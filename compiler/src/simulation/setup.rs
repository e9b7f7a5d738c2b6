//! Changes a game for a simulation. A duel is then a game like any other.

use rpg64_language::diagnostics::{Checked, Location};

use crate::features::dungeon::kinds::{DungeonGame, DungeonTile, FloorData};
use crate::features::stats::book::Book;
use crate::features::stats::kinds::{CharacterData, GameWithHero};
use crate::features::story::kinds::TileData;
use crate::pack::{Amendment, Catalogue, View};

/// Tile ids for private use, which no pack will have.
const HERO: char = '\u{F0000}';
const MONSTER: char = '\u{F0001}';
const GROUND: char = '\u{F0002}';
const STAIRS: char = '\u{F0003}';

pub fn start_at_level(catalogue: &mut Catalogue, game: &DungeonGame, level: u8) -> Checked<()> {
    let game = GameWithHero::of(game);
    game.player().find(catalogue)?;
    let player = game.player().require()?;
    catalogue.amend(Amendment::of(player.text()?).with(CharacterData::level, level))
}

/// For all whom scenarios name, since any of those may join the party.
pub fn raise_the_cast(catalogue: &mut Catalogue, book: &Book, level: u8) -> Checked<()> {
    let mut cast = book.people[..book.cast()].iter().filter(|person| person.item.is_some());
    cast.try_for_each(|person| catalogue.amend(Amendment::of(&person.id).with(CharacterData::level, level)))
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
    catalogue.amend(Amendment::of(HERO).with(TileData::occupant, player.text()?))?;
    catalogue.amend(Amendment::of(MONSTER).with(TileData::occupant, monster))?;
    catalogue.amend(Amendment::<TileData>::of(GROUND))?;
    catalogue.amend(Amendment::of(STAIRS).with(DungeonTile::stairs, true))?;
    catalogue.amend(Amendment::of(&passage).with(FloorData::rows, [passage.as_str()]))?;
    catalogue.amend(Amendment::of(game.player().item_id()?.text()?).with(DungeonGame::floors, [passage]))
}
