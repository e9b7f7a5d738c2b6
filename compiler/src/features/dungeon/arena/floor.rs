//! The floor: a plan of metatiles, each three tiles by three.

use rpg64_language::diagnostics::{Checked, Location};

use super::Reader;
use super::cast::PLAYER;
use crate::assets::font::{Look, Role};
use crate::features::dungeon::kinds::{DungeonMetatile, FloorData, RandomData};
use crate::features::story::kinds::{MetatileData, TileData};
use crate::pack::{Field, Json, View};

pub const METATILE_SIDE: usize = 3;
/// What fits above the lines of text.
const MAX_COLUMNS: usize = 13;
const MAX_ROWS: usize = 7;
/// With one character to a metatile, this also keeps the cast within 7 bits.
const MAX_METATILES: usize = 100;
const MAX_TILES: usize = 128;
const MAX_TOTAL_WEIGHT: i64 = 256;
const RANDOM: &str = "?";

pub struct Tile {
    id: String,
    pub look: Look,
    pub solid: bool,
}

pub struct Metatile {
    id: String,
    /// Row by row.
    pub tiles: Vec<usize>,
    /// The character at the centre.
    pub occupant: Option<usize>,
}

#[derive(Default)]
pub struct Floor {
    pub tiles: Vec<Tile>,
    pub metatiles: Vec<Metatile>,
    /// Rows of metatiles. `None` is chosen anew for each game.
    pub plan: Vec<Vec<Option<usize>>>,
    /// The metatiles to choose from, each with its weight.
    pub random: Vec<(usize, usize)>,
    pub max_monsters: usize,
    pub drawn_monsters: usize,
}

impl Floor {
    /// In tiles.
    pub fn size(&self) -> (usize, usize) {
        (self.plan[0].len() * METATILE_SIDE, self.plan.len() * METATILE_SIDE)
    }

    pub fn total_weight(&self) -> usize {
        self.random.iter().map(|(_, weight)| weight).sum()
    }
}

/// Each character of a row, with its place in the file.
fn symbols(row: &Json) -> Checked<Vec<(String, Location)>> {
    let symbol = |(start, symbol): (usize, char)| {
        (symbol.to_string(), row.place_of(&(start..start + symbol.len_utf8())))
    };
    Ok(row.text()?.char_indices().take(MAX_COLUMNS + 1).map(symbol).collect())
}

impl Reader<'_> {
    pub fn floor(&mut self, item: &FloorData, max_monsters: usize) -> Checked<Floor> {
        let mut floor = Floor { max_monsters, ..Floor::default() };
        let rows = item.rows().require()?;
        if !(1..=MAX_ROWS).contains(&rows.list()?.len()) {
            return Err(rows.at.error(format!("a floor has 1 to {MAX_ROWS} rows")));
        }
        let mut has_start = false;
        for row in rows.list()? {
            let symbols = symbols(row)?;
            if !(1..=MAX_COLUMNS).contains(&symbols.len())
                || floor.plan.first().is_some_and(|first| first.len() != symbols.len())
            {
                return Err(row
                    .at
                    .error(format!("a floor's rows are of one length, from 1 to {MAX_COLUMNS} metatiles")));
            }
            let mut cells = Vec::new();
            for (id, at) in symbols {
                let metatile = if id == RANDOM { None } else { Some(self.metatile(&mut floor, &id, &at)?) };
                match metatile.and_then(|metatile| floor.metatiles[metatile].occupant) {
                    Some(PLAYER) if has_start => {
                        return Err(at.error("the player already has a place on this floor"));
                    }
                    Some(PLAYER) => has_start = true,
                    Some(_) if floor.drawn_monsters == max_monsters => {
                        return Err(at.error(format!(
                            "this is monster {}, and `MaxMonsters` is {max_monsters}",
                            max_monsters + 1
                        )));
                    }
                    Some(_) => floor.drawn_monsters += 1,
                    None => {}
                }
                cells.push(metatile);
            }
            floor.plan.push(cells);
        }
        if !has_start {
            let player = &self.cast[PLAYER].id;
            return Err(rows
                .at
                .error(format!("the floor needs one metatile whose `Occupant` is the player, `{player}`")));
        }
        if floor.plan.iter().flatten().any(Option::is_none) {
            self.random_metatiles(&mut floor, item.random())?;
        }
        Ok(floor)
    }

    fn random_metatiles(&mut self, floor: &mut Floor, random: Field<RandomData>) -> Checked<()> {
        let weights = random.require()?;
        for choice in random.entries(usize::MAX)? {
            let id = choice.metatile().require()?;
            let metatile = self.metatile(floor, id.text()?, &id.at)?;
            if floor.metatiles[metatile].occupant == Some(PLAYER) {
                return Err(id.at.error("the player's place cannot be left to chance"));
            }
            let weight =
                choice.weight().get().map_or(Ok(1), |weight| weight.whole_number(1..=MAX_TOTAL_WEIGHT))?;
            floor.random.push((metatile, weight as usize));
        }
        if !(1..=MAX_TOTAL_WEIGHT as usize).contains(&floor.total_weight()) {
            return Err(weights
                .at
                .error(format!("the weights must sum to between 1 and {MAX_TOTAL_WEIGHT}")));
        }
        Ok(())
    }

    fn metatile(&mut self, floor: &mut Floor, id: &str, at: &Location) -> Checked<usize> {
        if let Some(known) = floor.metatiles.iter().position(|metatile| metatile.id == id) {
            return Ok(known);
        }
        if floor.metatiles.len() == MAX_METATILES {
            return Err(at.error(format!("a floor may use {MAX_METATILES} metatiles at most")));
        }
        let item = self.context.catalogue.find::<MetatileData>(id, at)?;
        let rows = item.rows().require()?;
        let cells = rows.list()?.iter().map(symbols).collect::<Checked<Vec<_>>>()?;
        if cells.len() != METATILE_SIDE || cells.iter().any(|row| row.len() != METATILE_SIDE) {
            return Err(rows
                .at
                .error(format!("a metatile has {METATILE_SIDE} rows of {METATILE_SIDE} tiles")));
        }
        let tiles =
            cells.iter().flatten().map(|(id, at)| self.tile(floor, id, at)).collect::<Checked<Vec<_>>>()?;
        let occupant =
            DungeonMetatile::of(&item).occupant().get().map(|id| self.character(id)).transpose()?;
        if occupant.is_some() && floor.tiles[tiles[tiles.len() / 2]].solid {
            return Err(cells[1][1].1.error("the `Occupant` stands here, so this tile cannot be solid"));
        }
        floor.metatiles.push(Metatile { id: id.to_owned(), tiles, occupant });
        Ok(floor.metatiles.len() - 1)
    }

    fn tile(&mut self, floor: &mut Floor, id: &str, at: &Location) -> Checked<usize> {
        if let Some(known) = floor.tiles.iter().position(|tile| tile.id == id) {
            return Ok(known);
        }
        if floor.tiles.len() == MAX_TILES {
            return Err(at.error(format!("a floor may use {MAX_TILES} tiles at most")));
        }
        let item = self.context.catalogue.find::<TileData>(id, at)?;
        let solid = item.solid().flag()?;
        let look =
            self.context.look(item.glyph(), item.colour(), if solid { Role::Wall } else { Role::Floor })?;
        floor.tiles.push(Tile { id: id.to_owned(), look, solid });
        Ok(floor.tiles.len() - 1)
    }
}
