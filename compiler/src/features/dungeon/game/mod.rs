//! A game as its packs describe it, checked and with every reference resolved.

pub mod cast;
pub mod floor;
pub mod rules;
mod tables;
mod texts;

use rpg64_language::diagnostics::{Checked, Diagnostic};

use crate::features::menu::lines::COLUMNS;
use crate::features::menu::{Context, Shell};
use crate::features::stats::engine::Engine;
use crate::pack::{Catalogue, Json};
use cast::Character;
use floor::Floor;
use rules::Rules;

const DEFAULT_MAX_MONSTERS: i64 = 10;
/// One on every metatile but the player's.
const MAX_MONSTERS: i64 = 90;
/// The rows of the screen above the lines of text.
const MAP_AREA_ROWS: usize = 21;

pub struct Game {
    pub shell: Shell,
    /// The player, then each kind of monster.
    pub cast: Vec<Character>,
    /// `None` if none of the cast has a sheet. Otherwise its people are the cast.
    pub engine: Option<Engine>,
    pub floor: Floor,
    pub rules: Rules,
}

/// Gathers what a game uses from the catalogue. Each neighbouring module adds the part it is named for.
pub struct Reader<'a> {
    context: Context<'a>,
    cast: Vec<Character>,
    engine: Option<Engine>,
}

impl Game {
    pub fn read(item: &Json, catalogue: &Catalogue, warnings: &mut Vec<Diagnostic>) -> Checked<Self> {
        let part = |kind: &'static str, key: &str| catalogue.named_by(kind, item.require(key)?);
        let mut reader =
            Reader { context: Context::new(catalogue, warnings)?, cast: Vec::new(), engine: None };
        reader.character(item.require("Player")?)?;
        let max_monsters = item.number_or("MaxMonsters", DEFAULT_MAX_MONSTERS, 0..=MAX_MONSTERS)?;
        let floor = reader.floor(part("floor", "Floor")?, max_monsters as usize)?;
        reader.read_sheets()?;
        let rules = reader.rules(part("combat", "Combat")?)?;
        let lines = reader.lines(&rules, floor.max_monsters)?;
        let Reader { context, cast, engine } = reader;
        let shell = context.into_shell(
            Some(item),
            item.get("Title").unwrap_or(item.require("Id")?),
            floor.tiles[0].look,
            lines,
        )?;
        Ok(Self { shell, cast, engine, floor, rules })
    }

    /// The column and row of the screen at which the map starts, so that it is centred.
    pub fn map_corner(&self) -> (usize, usize) {
        let (columns, rows) = self.floor.size();
        ((COLUMNS - columns) / 2, (MAP_AREA_ROWS - rows) / 2)
    }
}
