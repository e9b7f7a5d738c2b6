//! A game of several floors, with sight, monsters that fight back, items, companions and scenes.
//!
//! The modules here read it from the packs, and `tables` turns that into data for `rules` and `drivers`.

pub mod combat;
mod feature;
pub mod floors;
mod lines;
pub mod minds;
mod parts;
mod roles;
pub mod sight;
mod tables;
#[cfg(test)]
mod tests;
pub mod tiles;
pub mod verification;

use std::collections::BTreeSet;

use rpg64_language::diagnostics::{Checked, Diagnostic, gather};

use super::kinds::DungeonGame;
use crate::features::annexes::{Annexes, Draft};
use crate::features::menu::keys::Actions;
use crate::features::menu::kinds::{GameData, SaveSettings};
use crate::features::menu::{Context, Shell};
use crate::features::parts::PartNumber;
use crate::features::stats::book::Book;
use crate::features::world::Underworld;

use crate::features::stats::kinds::{CharacterData, GameWithHero};
use crate::features::story::Story;
use crate::features::story::scenario::File;
use crate::pack::{Catalogue, Json, PackSettings, Source, View};
use combat::Combat;
use floors::Floor;
use lines::Names;
use minds::Mind;
use roles::Role;
use tiles::{Palette, Tile, Tiles};

pub const MAX_MONSTERS: usize = 16;
const MAX_FLOORS: usize = 200;
/// With more characters than this, those that only floors name are patterns. See `characters.rules`.
const MOST_PEOPLE_WITH_RECORDS: usize = 32;
/// A cell holds 1 more than a creature's number in a byte.
const MAX_CAST: usize = 255 - MAX_MONSTERS;
/// The number of each takes a byte.
const MAX_ROOMS: usize = 256;
const DEFAULT_SIGHT: i64 = 4;

pub struct Crawl {
    pub shell: Shell,
    pub story: Story,
    pub annexes: Annexes,
    pub floors: Vec<Floor>,
    pub tiles: Tiles,
    pub combat: Combat,
    /// One for each of the book's people.
    pub minds: Vec<Mind>,
    pub names: Names,
    pub sight: i64,
    /// The stat that the status line shows, if any is a pool.
    pub pool: Option<usize>,
    /// The scenes that the crawl itself starts. Others only follow these.
    entries: BTreeSet<usize>,
    pub prologue: Option<usize>,
    pub victory: Option<usize>,
    pub defeat: Option<usize>,
    /// The scene that each floor starts with.
    pub arrivals: Vec<Option<usize>>,
    /// For each of the book's people.
    death_scenes: Vec<Option<usize>>,
    /// Only the floors of a world have them.
    pub stairs_up: Option<Tile>,
    /// Empty in a layout that has no parts.
    floor_parts: Vec<PartNumber>,
}

/// Gathers the floors and what is on them. Each neighbouring module adds the part it is named for.
struct Reader<'a, 'b> {
    source: Source<'b>,
    book: &'a mut Book,
    palette: Palette,
    sight: i64,
}

impl Crawl {
    /// The records before those of a floor's monsters.
    pub fn cast(&self) -> usize {
        self.story.engine.book.cast()
    }

    pub fn read(game: &DungeonGame, catalogue: &Catalogue, warnings: &mut Vec<Diagnostic>) -> Checked<Self> {
        let mut context = Context::new(catalogue, warnings)?;
        let (files, mut book) = (File::read_all(&mut context.source())?, Book::read(&mut context.source())?);
        let first_scene = PackSettings::entry_scene(catalogue).or(game.prologue().filled());
        let mut draft = Draft::read(files, game.floors().list(MAX_FLOORS)?, first_scene, &mut context)?;
        let mut source = context.source();
        let with_hero = GameWithHero::of(game);
        let player = with_hero.player().require()?;
        let sight = game.sight().number_or(DEFAULT_SIGHT)?;
        with_hero.player().find(catalogue)?;
        book.person(player.text()?, &player.at, &mut source)?;
        // Patterns must come last in the book, so the scenarios name their people before the floors do.
        let needs_patterns = SaveSettings::slots(catalogue).is_some() || draft.needs_patterns(catalogue);
        let may_have_patterns =
            needs_patterns || catalogue.ids::<CharacterData>().count() > MOST_PEOPLE_WITH_RECORDS;
        let early_script = may_have_patterns.then(|| draft.script(&mut book, &mut source)).transpose()?;
        let cast = book.people.len();
        let palette = Palette::new(game, &mut source)?;
        let mut reader = Reader { source, book: &mut book, palette, sight };
        let items = game.floors().find_all(MAX_FLOORS, catalogue)?;
        let mut floors = gather(items.iter().map(|item| reader.floor(item, game)))?;
        let stairs_up =
            draft.has_maps().then(|| reader.hang_off_the_maps(&mut floors, &items, game)).transpose()?;
        let Reader { mut source, palette, .. } = reader;
        let mut script = early_script.map_or_else(|| draft.script(&mut book, &mut source), Ok)?;
        // A save must mean the same once an update has added characters.
        if may_have_patterns && (needs_patterns || book.people.len() > MOST_PEOPLE_WITH_RECORDS) {
            book.first_pattern = Some(cast);
        }
        if book.cast() > MAX_CAST {
            return Err(game
                .at
                .error(format!("the scenarios of a crawl may name {MAX_CAST} characters at most")));
        }
        draft.read_errands(&mut script, &mut book, &mut context)?;
        let mut source = context.source();
        let roles = Role::of_all(&book, &floors, &script);
        roles::provide_health(&mut book, &roles, &script, source.warnings);
        roles::limit_points(&mut book, source.warnings);
        let minds = Mind::of_all(&book, &roles, sight, &mut source)?;
        roles::warn_of_idle_skills(&book, &minds, source.warnings);

        let mut scene = |name: Option<&Json>| name.map(|name| script.entry(name)).transpose();
        let prologue = scene(first_scene)?;
        let death_scenes =
            minds.iter().map(|mind| scene(mind.death_scene.as_ref())).collect::<Checked<Vec<_>>>()?;
        let (victory, defeat) = (scene(game.victory().filled())?, scene(game.defeat().filled())?);
        let arrivals = items.iter().map(|item| scene(item.scene().filled())).collect::<Checked<Vec<_>>>()?;
        let tiles = palette.numbered(&book, &mut script, &mut context, &game.at)?;

        let mut engine = draft.engine(book, context.warnings)?;
        engine.spare_records += MAX_MONSTERS;
        let combat = Combat::read(&game.combat().find(catalogue)?, &mut engine, context.warnings)?;
        let titled = GameData::of(game);
        let title = titled.title_or_id()?;
        let entries = [prologue, victory, defeat]
            .iter()
            .chain(&arrivals)
            .chain(&death_scenes)
            .flatten()
            .chain(tiles.scenes.values())
            .copied()
            .collect::<Vec<_>>();
        let different_entries = BTreeSet::from_iter(entries.iter().copied());
        let rooms = BTreeSet::from_iter(floors.iter().flat_map(|floor| &floor.rooms)).len();
        if rooms > MAX_ROOMS && !catalogue.layout.has_parts() {
            return Err(game.at.error(format!(
                "the floors may have {MAX_ROOMS} different rooms at most, and have {rooms}; the layouts `disk` \
                 and `cartridge` take any number"
            )));
        }
        let (story, annexes) = draft.story(engine, script, &entries, title, &mut context)?;
        let looted = minds.iter().flat_map(|mind| &mind.loot).map(|loot| loot.item);
        let items_below = tiles.looks.keys().filter_map(|tile| tile.item()).chain(looted).collect();
        let scenes_below = entries.iter().copied().filter(|scene| Some(*scene) != prologue).collect();
        annexes.survey(&story, Some(&Underworld { scenes: scenes_below, items: items_below }), &mut context);
        let pool = story.engine.book.stats.iter().position(|stat| stat.is_pool);
        let mut names = Names::read(&story, &minds, &tiles, pool, &mut context)?;
        names.has_statuses = annexes.has_statuses;
        let lines = lines::read(&story, &mut names, &combat, floors.len(), &mut context)?;
        let mut frame = tiles.looks[&Tile::Wall];
        let first = floors.first().ok_or_else(|| game.at.error("`Floors` needs at least one floor"))?;
        frame.colour = if frame.colour == tiles::FLOOR_COLOUR { first.colour } else { frame.colour };
        // Unlike items, skills are named in most turns of a fight, so their names are not packed.
        context.names.extend(names.people.iter().map(|name| name.codes.clone()));
        context.names.push(story.codes(story.view.items[0]));
        context.names.extend(names.skills.iter().map(|name| name.codes.clone()));
        context.names.extend(annexes.has_statuses.then(Vec::new));
        context.actions = Actions::OfACrawl;
        context.parade = tiles.parade();
        let shell = context.into_shell(title, frame, lines)?;
        let mut crawl = Self {
            shell,
            story,
            annexes,
            death_scenes,
            stairs_up,
            floors,
            tiles,
            combat,
            minds,
            names,
            sight,
            pool,
            entries: different_entries,
            prologue,
            victory,
            defeat,
            arrivals,
            floor_parts: Vec::new(),
        };
        if catalogue.layout.has_parts() {
            let ids = gather(items.iter().map(|item| Ok(item.scene().item_id()?.text()?.to_owned())))?;
            crawl.divide(&ids, catalogue.layout)?;
        }
        Ok(crawl)
    }
}
