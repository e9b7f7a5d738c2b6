//! A game of one floor, as the tutorial is: read from its packs, with every reference resolved.

pub mod bot;
pub mod cast;
pub mod combat;
pub mod floor;
mod host;
mod laws;
mod tables;
#[cfg(test)]
mod tests;
mod texts;

use fastrand::Rng;
use rpg64_assembler::Source;
use rpg64_backend::codegen::Routine;
use rpg64_emu::{Ram, Video};
use rpg64_language::diagnostics::{Checked, Diagnostic};
use rpg64_language::rules::File;

use super::kinds::DungeonGame;
use crate::features::bench::{Build, Check, Driven, DriverCall, Report, formula, side_by_side};
use crate::features::menu::kinds::GameData;
use crate::features::menu::lines::COLUMNS;
use crate::features::menu::{Context, Shell};
use crate::features::stats::engine::Engine;
use crate::features::stats::kinds::GameWithHero;
use crate::features::{Constant, Feature, Witness, rule_files};
use crate::pack::{Catalogue, View};
use cast::Character;
use combat::Rules;
use floor::Floor;

const DEFAULT_MAX_MONSTERS: i64 = 10;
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
    pub fn read(item: &DungeonGame, catalogue: &Catalogue, warnings: &mut Vec<Diagnostic>) -> Checked<Self> {
        let mut reader =
            Reader { context: Context::new(catalogue, warnings)?, cast: Vec::new(), engine: None };
        reader.character(GameWithHero::of(item).player().require()?)?;
        let max_monsters = item.max_monsters().number_or(DEFAULT_MAX_MONSTERS)?;
        let floor = reader.floor(&item.floor().find(catalogue)?, max_monsters as usize)?;
        reader.read_sheets()?;
        let rules = reader.rules(&item.combat().find(catalogue)?)?;
        let lines = reader.lines(&rules, floor.max_monsters)?;
        let Reader { mut context, cast, engine } = reader;
        context.names = cast.iter().map(|character| character.name.clone()).collect();
        let shell = context.into_shell(GameData::of(item).title_or_id()?, floor.tiles[0].look, lines)?;
        Ok(Self { shell, cast, engine, floor, rules })
    }

    /// The column and row of the screen at which the map starts, so that it is centred.
    pub fn map_corner(&self) -> (usize, usize) {
        let (columns, rows) = self.floor.size();
        ((COLUMNS - columns) / 2, (MAP_AREA_ROWS - rows) / 2)
    }
}

impl Feature for Game {
    fn rule_files(&self) -> Vec<File<'static>> {
        rule_files!["arena.rules", "floor.rules", "map.rules"]
    }

    fn constants(&self) -> Vec<Constant> {
        self.counts()
    }

    fn sources(&self) -> Vec<Source> {
        vec![self.tables(), Source::new("move.s", include_str!("move.s"))]
    }

    fn formulas(&self) -> Vec<&Routine> {
        self.rules.all().into()
    }

    fn drive(&self, call: &mut DriverCall) -> Option<Driven> {
        if call.name == "opponent_load_stats" {
            // The host finds the inputs of each formula for itself.
            return Some(Ok(0));
        }
        let rule = self.rules.all().into_iter().find(|rule| rule.labels.routine == call.name)?;
        Some(self.apply(rule, call))
    }

    fn check(&self, build: &Build, rng: &mut Rng) -> Checked<Report> {
        let checks = side_by_side(self.rules.all(), rng, |rule, rng| {
            let mut machine = build.machine(Video::Pal, Ram::Junk(rng.u64(..)))?;
            let outcome = formula::check(&mut machine, rule, rng)?;
            Ok(Check {
                exhaustive: outcome.exhaustive,
                ..Check::sampled(&rule.labels.routine, outcome.cases)
            })
        })?;
        Ok(Report { checks, ..Report::default() })
    }

    fn witness(&self) -> Option<Box<dyn Witness + '_>> {
        Some(Box::new(bot::Hunter::new(self)))
    }
}
