//! What a set of packs builds: the features that it needs, put together.

use rpg64_assembler::{Image, Source};
use rpg64_language::diagnostics::{Checked, Diagnostic};
use rpg64_runtime::memory;

use super::faults;
use crate::features::bench::{Build, Program};
use crate::features::dice::DiceFeature;
use crate::features::dungeon::arena::Game;
use crate::features::dungeon::crawl::Crawl;
use crate::features::dungeon::kinds::{DungeonGame, FloorData};
use crate::features::menu::{Shell, seed_settings};
use crate::features::stats::engine::Engine;
use crate::features::story::Novel;
use crate::features::{Assembled, Feature, read_extras};
use crate::layout::link::{self, Layout, Owners};
use crate::pack::{Catalogue, Purpose};

/// A crawl if the `game` has `Floors`, a dungeon if it has one `Floor`, and else a story.
pub enum Mode {
    Dungeon(Box<Game>),
    Crawl(Box<Crawl>),
    Story(Box<Novel>),
}

impl Mode {
    fn read(catalogue: &Catalogue, warnings: &mut Vec<Diagnostic>) -> Checked<Self> {
        let has_floors = catalogue.has_any::<FloorData>();
        let is_dungeon =
            |game: &DungeonGame| game.floor().is_given() || game.floors().is_given() || has_floors;
        Ok(match &catalogue.last().filter(is_dungeon) {
            Some(game) if game.floors().get().is_some() => {
                Self::Crawl(Crawl::read(game, catalogue, warnings)?.into())
            }
            Some(game) => Self::Dungeon(Game::read(game, catalogue, warnings)?.into()),
            None => Self::Story(Novel::read(catalogue, warnings)?.into()),
        })
    }

    fn purpose(&self) -> Purpose {
        match self {
            Self::Dungeon(_) => Purpose::Dungeon,
            Self::Crawl(_) => Purpose::Crawl,
            Self::Story(_) => Purpose::Story,
        }
    }

    /// Each comes after those that it builds on.
    fn features_with<'a>(&'a self, extras: &'a [Box<dyn Feature>]) -> Vec<&'a dyn Feature> {
        let mut features = self.own_features();
        features.extend(extras.iter().map(|extra| &**extra));
        features
    }

    fn own_features(&self) -> Vec<&dyn Feature> {
        match self {
            Self::Dungeon(game) => match &game.engine {
                Some(engine) => vec![&DiceFeature, &game.shell, engine, &**game],
                None => vec![&DiceFeature, &game.shell, &**game],
            },
            Self::Crawl(crawl) => {
                vec![&DiceFeature, &crawl.shell, &crawl.story.engine, &crawl.story, &**crawl]
            }
            Self::Story(novel) => {
                vec![&DiceFeature, &novel.shell, &novel.story.engine, &novel.story, &**novel]
            }
        }
    }
}

pub struct Product {
    pub mode: Mode,
    extras: Vec<Box<dyn Feature>>,
    assembled: Assembled,
}

impl Product {
    pub fn read(catalogue: &Catalogue, warnings: &mut Vec<Diagnostic>) -> Checked<Self> {
        let read = |catalogue: &Catalogue, warnings: &mut Vec<Diagnostic>| {
            Ok((Mode::read(catalogue, warnings)?, read_extras(catalogue, warnings)?))
        };
        let (mode, extras) =
            read(catalogue, warnings).map_err(|first| faults::with_the_rest(first, catalogue, read))?;
        warnings.extend(catalogue.unused(mode.purpose()));
        let features = mode.features_with(&extras);
        let assembled = Assembled::of(&features, &[seed_settings(None)], memory::ZERO_PAGE_BYTES)?;
        Ok(Self { mode, extras, assembled })
    }

    pub fn shell(&self) -> &Shell {
        match &self.mode {
            Mode::Dungeon(game) => &game.shell,
            Mode::Crawl(crawl) => &crawl.shell,
            Mode::Story(novel) => &novel.shell,
        }
    }

    /// `None` for a dungeon in which nobody has a sheet.
    pub fn engine(&self) -> Option<&Engine> {
        match &self.mode {
            Mode::Dungeon(game) => game.engine.as_ref(),
            Mode::Crawl(crawl) => Some(&crawl.story.engine),
            Mode::Story(novel) => Some(&novel.story.engine),
        }
    }

    /// With no `seed`, the game's timers seed its dice.
    pub fn sources(&self, seed: Option<u32>) -> Vec<Source> {
        [&[seed_settings(seed)], &self.assembled.sources[..]].concat()
    }

    pub fn link(&self, seed: Option<u32>, layout: Layout) -> Checked<Image> {
        let owners = || {
            let mut owners = Owners::default();
            self.mode.features_with(&self.extras).iter().for_each(|feature| feature.charge(&mut owners));
            owners
        };
        link::link(&self.sources(seed), &self.assembled.roots, &self.shell().font, layout, owners)
    }

    /// For verifying `program`, which was linked from this with `seed`.
    pub fn build<'a>(&'a self, program: Program<'a>, seed: Option<u32>) -> Build<'a> {
        Build::new(self.mode.features_with(&self.extras), &self.assembled.rules, program, seed)
    }
}

#[cfg(test)]
impl Product {
    pub fn rule_files(&self) -> Vec<rpg64_language::rules::File<'static>> {
        self.mode.features_with(&self.extras).iter().flat_map(|feature| feature.rule_files()).collect()
    }

    pub fn replace_rules(&mut self, files: &[rpg64_language::rules::File]) -> Checked<()> {
        let settings = [seed_settings(None)];
        self.assembled = Assembled::of_files(
            files,
            &self.mode.features_with(&self.extras),
            &settings,
            memory::ZERO_PAGE_BYTES,
        )?;
        Ok(())
    }
}
