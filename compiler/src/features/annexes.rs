//! Reads the features that build on a story, in the order in which they need each other.
//!
//! A novel and a crawl both go through a [`Draft`]: its files, then the script, the errands, the engine, and the
//! story. What comes out beside the story are its *annexes*. A game has only those that its packs ask for.

use rpg64_language::diagnostics::{Checked, Diagnostic};

use super::Feature;
use super::battle::{self, Battles, Muster};
use super::forms::{Forms, Wording};
use super::menu::Context;
use super::music::{Music, Occasions};
use super::parts::{Parts, Unit};
use super::party::{self, Christening, Party};
use super::quests::Journal;
use super::scenery::{self, Scenery, Showings};
use super::stats::Engine;
use super::stats::book::Book;
use super::statuses::{self, Elements, Statuses};
use super::story::parts::Outline;
use super::story::scenario::{File, Script};
use super::story::{Additions, Story};
use super::trade::{self, Trade};
use super::world::{Atlas, Neighbours, Underworld, World};
use crate::pack::{Catalogue, Json, Layout, Source};

#[derive(Default)]
pub struct Draft {
    /// The author's, and then those that maps bring.
    pub files: Vec<File>,
    atlas: Option<Atlas>,
    muster: Muster,
    showings: Showings,
    additions: Additions,
    features: Vec<Box<dyn Feature>>,
    neighbours: Neighbours,
    has_statuses: bool,
    has_floors: bool,
}

pub struct Annexes {
    pub battles: Option<Battles>,
    pub world: Option<World>,
    pub scenery: Option<Scenery>,
    pub has_statuses: bool,
    others: Vec<Box<dyn Feature>>,
}

impl Draft {
    /// `floors` are the ids of a crawl's, which maps may lead to. `entry` names the first scene.
    pub fn read(
        mut files: Vec<File>,
        floors: &[Json],
        entry: Option<&Json>,
        context: &mut Context,
    ) -> Checked<Self> {
        scenery::decide(context)?;
        let atlas = Atlas::read(&mut files, floors, entry, context)?;
        Ok(Self { files, atlas, has_floors: !floors.is_empty(), ..Self::default() })
    }

    pub fn has_maps(&self) -> bool {
        self.atlas.is_some()
    }

    /// Whether the people who are named after the script must be patterns.
    pub fn needs_patterns(&self, catalogue: &Catalogue) -> bool {
        self.has_maps()
            || statuses::may_be_needed(catalogue)
            || self.files.iter().any(|file| file.has_action(battle::START))
    }

    pub fn script(&self, book: &mut Book, source: &mut Source) -> Checked<Script> {
        Script::read(&self.files, self.atlas.as_ref().map_or(&[], |atlas| &atlas.conditions), book, source)
    }

    /// The book gains the foes of battles, and what statuses need.
    pub fn read_errands(
        &mut self,
        script: &mut Script,
        book: &mut Book,
        context: &mut Context,
    ) -> Checked<()> {
        if let Some(atlas) = &mut self.atlas {
            atlas.take_on(script, book, &mut self.muster, context)?;
        }
        self.muster.take_on_errands(script, book, context)?;
        self.showings = Showings::read(script, context)?;
        self.additions.has_portraits = !self.showings.portraits.is_empty();
        let occasions = Occasions {
            atlas: self.atlas.as_ref(),
            troops: self.muster.troops(),
            has_floors: self.has_floors,
        };
        self.features.extend(Music::read(occasions, script, context)?.map(|music| Box::new(music) as _));
        let is_played_in_turns =
            !self.muster.is_empty() || context.catalogue.has_any::<super::menu::kinds::AnyFloor>();
        if is_played_in_turns {
            self.read_statuses(book, context)?;
        }
        let wording = &mut Wording { texts: &mut self.additions.texts, context };
        let trade = Trade::read(script, wording)?;
        let journal = Journal::read(script, wording)?;
        let has_a_party = self.atlas.is_some()
            || !self.muster.is_empty()
            || party::VERBS.iter().chain([&trade::INN]).any(|verb| script.has_errand(verb));
        self.neighbours.currency = trade.as_ref().and_then(Trade::currency);
        self.neighbours.has_a_journal = journal.is_some();
        if has_a_party || trade.is_some() || journal.is_some() {
            self.features.push(Box::new(Forms::new(wording)?));
            self.additions.has_forms = true;
        }
        if has_a_party {
            self.features.push(Box::new(Party::read(script, wording)?));
        }
        if script.has_errand(party::NAME) {
            let christening = Christening::new(book, wording)?;
            self.additions.hero_name = Some(christening.name);
            self.features.push(Box::new(christening));
        }
        self.features.extend(trade.map(|trade| Box::new(trade) as _));
        self.features.extend(journal.map(|journal| Box::new(journal) as _));
        Ok(())
    }

    fn read_statuses(&mut self, book: &mut Book, context: &mut Context) -> Checked<()> {
        let statuses = Statuses::read(book, context)?;
        self.has_statuses = statuses.is_some();
        self.features.extend(statuses.map(|statuses| Box::new(statuses) as _));
        let elements = Elements::read(book, context.catalogue, context.warnings)?;
        self.features.extend(elements.map(|elements| Box::new(elements) as _));
        Ok(())
    }

    /// It has records for the foes of battles. Any others that the caller adds come before those.
    pub fn engine(&self, book: Book, warnings: &mut Vec<Diagnostic>) -> Checked<Engine> {
        let mut engine = Engine::compile(book, warnings)?;
        engine.spare_records = self.muster.foe_seats();
        Ok(engine)
    }

    /// `entries` are the scenes that the game itself starts.
    pub fn story(
        mut self,
        engine: Engine,
        script: Script,
        entries: &[usize],
        title: &Json,
        context: &mut Context,
    ) -> Checked<(Story, Annexes)> {
        let wording = &mut Wording { texts: &mut self.additions.texts, context };
        let muster = Some(self.muster).filter(|muster| !muster.is_empty());
        let battles = muster
            .map(|muster| Battles::new(muster, self.has_statuses, &engine, &script, wording))
            .transpose()?;
        self.neighbours.troops = battles.as_ref().map_or(0, |battles| battles.troops.len());
        let mut world =
            self.atlas.map(|atlas| World::new(atlas, self.neighbours, &engine.book, wording)).transpose()?;
        let scenery_words =
            wording.context.frames.has_scenery.then(|| scenery::words(wording)).transpose()?;
        let of_annexes = battles.iter().flat_map(Battles::scenes).chain(world.iter().flat_map(World::scenes));
        let entries = Vec::from_iter(entries.iter().copied().chain(of_annexes));
        let mut story = Story::compile(engine, script, self.additions, &entries, title, context)?;
        let scenery = world
            .as_mut()
            .zip(scenery_words)
            .map(|(world, words)| {
                Scenery::new(self.showings, words, (world, battles.as_ref(), &story), context)
            })
            .transpose()?;
        world.iter_mut().try_for_each(|world| world.compile(&mut story, context.warnings))?;
        Ok((
            story,
            Annexes { battles, world, scenery, has_statuses: self.has_statuses, others: self.features },
        ))
    }
}

impl Annexes {
    /// Each comes after those that it builds on.
    pub fn features(&self) -> impl Iterator<Item = &dyn Feature> {
        let battles = self.battles.iter().map(|battles| battles as &dyn Feature);
        self.others
            .iter()
            .map(|other| &**other)
            .chain(battles)
            .chain(self.world.iter().map(|world| world as _))
            .chain(self.scenery.iter().map(|scenery| scenery as _))
    }

    /// Warns of the dead ends of a world. `underworld` is what its floors hold, if it has any.
    pub fn survey(&self, story: &Story, underworld: Option<&Underworld>, context: &mut Context) {
        if let Some(world) = &self.world {
            context.warnings.extend(world.dead_ends(&story.script, underworld, context.catalogue));
        }
    }

    /// As [`Story::divide`], with the maps and their art too.
    pub fn divide(&mut self, story: &mut Story, mut outline: Outline, layout: Layout) -> Checked<Parts> {
        let units = self.world.as_ref().map(|world| world.add_to(&mut outline));
        let art = self.scenery.as_ref().map(|scenery| scenery.add_to(&mut outline.plan));
        // The stage takes so much of the memory that these have no room in it.
        let names = self.scenery.as_ref().filter(|_| story.has_saves).map(|_| {
            let place = outline.plan.add_place("the names of saved games".to_owned());
            outline.plan.add_unit(Unit { place, keeps_apart: true, ..Unit::default() })
        });
        let mut parts = story.divide(&outline, layout)?;
        names.into_iter().for_each(|unit| parts.keep_for_the_names_of_saves(unit));
        if let Some((scenery, units)) = self.scenery.as_mut().zip(art) {
            scenery.settle_in(&mut parts, &units);
        }
        if let Some((world, units)) = self.world.as_mut().zip(units) {
            world.settle_in(&mut parts, &units);
        }
        Ok(parts)
    }
}
