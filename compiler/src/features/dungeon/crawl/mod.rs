//! A game of several floors, with sight, monsters that fight back, items, companions and scenes.
//!
//! The modules here read it from the packs, and `tables` turns that into data for `rules` and `drivers`.

pub mod combat;
mod feature;
pub mod floors;
mod lines;
pub mod minds;
mod roles;
pub mod sight;
mod tables;
#[cfg(test)]
mod tests;
pub mod tiles;
pub mod verification;

use rpg64_language::diagnostics::{Checked, Diagnostic, gather};

use crate::features::menu::keys::CRAWL_ACTIONS;
use crate::features::menu::{Context, Shell};
use crate::features::stats::book::Book;
use crate::features::stats::engine::Engine;
use crate::features::story::Story;
use crate::features::story::scenario::{File, Script};
use crate::pack::{Catalogue, Json, MAX_RADIUS, Source};
use combat::Combat;
use floors::Floor;
use lines::Names;
use minds::Mind;
use roles::Role;
use tiles::{Palette, Tile, Tiles};

pub const MAX_MONSTERS: usize = 16;
const MAX_FLOORS: usize = 50;
const DEFAULT_SIGHT: i64 = 4;

pub struct Crawl {
    pub shell: Shell,
    pub story: Story,
    pub floors: Vec<Floor>,
    pub tiles: Tiles,
    pub combat: Combat,
    /// One for each of the book's people.
    pub minds: Vec<Mind>,
    pub names: Names,
    pub sight: i64,
    /// The stat that the status line shows, if any is a pool.
    pub pool: Option<usize>,
    pub prologue: Option<usize>,
    pub victory: Option<usize>,
    pub defeat: Option<usize>,
    /// The scene that each floor starts with.
    pub arrivals: Vec<Option<usize>>,
}

/// Gathers the floors and what is on them. Each neighbouring module adds the part it is named for.
struct Reader<'a, 'b> {
    source: Source<'b>,
    book: &'a mut Book,
    palette: Palette,
    sight: i64,
}

impl Crawl {
    pub fn read(game: &Json, catalogue: &Catalogue, warnings: &mut Vec<Diagnostic>) -> Checked<Self> {
        let mut context = Context::new(catalogue, warnings)?;
        let mut source = context.source();
        let (files, mut book) = (File::read_all(&mut source)?, Book::read(&mut source)?);
        let (player, sight) =
            (game.require("Player")?, game.number_or("Sight", DEFAULT_SIGHT, 2..=MAX_RADIUS)?);
        catalogue.named_by("character", player)?;
        book.person(player.text()?, &player.at, &mut source)?;
        let palette = Palette::new(game, &mut source)?;
        let mut reader = Reader { source, book: &mut book, palette, sight };
        let items = game
            .list_at("Floors", MAX_FLOORS)?
            .iter()
            .map(|id| catalogue.named_by("floor", id))
            .collect::<Checked<Vec<_>>>()?;
        let floors = gather(items.iter().map(|item| reader.floor(item, game)))?;
        let Reader { mut source, palette, .. } = reader;
        let mut script = Script::read(&files, &mut book, &mut source)?;
        let roles = Role::of_all(&book, &floors, &script);
        roles::provide_health(&mut book, &roles, &script, source.warnings);
        roles::limit_points(&mut book, source.warnings);
        let minds = Mind::of_all(&book, &roles, sight, &mut source)?;
        roles::warn_of_idle_skills(&book, &minds, source.warnings);

        let mut scene = |name: Option<&Json>| name.map(|name| script.entry(name)).transpose();
        let prologue = scene(catalogue.setting("entry.scene").or(game.filled("Prologue")))?;
        let (victory, defeat) = (scene(game.filled("Victory"))?, scene(game.filled("Defeat"))?);
        let arrivals = items.iter().map(|item| scene(item.filled("Scene"))).collect::<Checked<Vec<_>>>()?;
        let tiles = palette.numbered(&book, &mut script, &mut context, &game.at)?;

        let mut engine = Engine::compile(book, context.warnings)?;
        engine.spare_records = MAX_MONSTERS;
        let combat = Combat::read(
            catalogue.named_by("combat", game.require("Combat")?)?,
            &mut engine,
            context.warnings,
        )?;
        let title = game.get("Title").unwrap_or(game.require("Id")?);
        let entries = [prologue, victory, defeat]
            .iter()
            .chain(&arrivals)
            .flatten()
            .chain(tiles.scenes.values())
            .copied()
            .collect::<Vec<_>>();
        let story = Story::compile(engine, script, &entries, title, &mut context)?;
        let pool = story.engine.book.stats.iter().position(|stat| stat.is_pool);
        let mut names = Names::read(&story, &minds, &tiles, pool, &mut context)?;
        let lines = lines::read(&story, &mut names, &combat, &mut context)?;
        let mut frame = tiles.looks[&Tile::Wall];
        let first = floors.first().ok_or_else(|| game.at.error("`Floors` needs at least one floor"))?;
        frame.colour = if frame.colour == tiles::FLOOR_COLOUR { first.colour } else { frame.colour };
        // Unlike items, skills are named in most turns of a fight, so their names are not packed.
        context.names.extend(names.people.iter().map(|name| name.codes.clone()));
        context.names.push(story.codes(story.view.items[0]));
        context.names.extend(names.skills.iter().map(|name| name.codes.clone()));
        context.actions = CRAWL_ACTIONS;
        context.parade = tiles.parade();
        let shell = context.into_shell(Some(game), title, frame, lines)?;
        Ok(Self {
            shell,
            story,
            floors,
            tiles,
            combat,
            minds,
            names,
            sight,
            pool,
            prologue,
            victory,
            defeat,
            arrivals,
        })
    }
}
