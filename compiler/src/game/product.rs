//! What a set of packs builds: the features that it needs, put together.

use rpg64_assembler::{Image, Source};
use rpg64_language::diagnostics::{Checked, Diagnostic};
use rpg64_runtime::{kernal_calls, memory};

use super::faults;
use crate::features::annexes::Annexes;
use crate::features::bench::{Build, Program};
use crate::features::dice::DiceFeature;
use crate::features::dungeon::arena::Game;
use crate::features::dungeon::crawl::Crawl;
use crate::features::dungeon::kinds::{DungeonGame, FloorData};
use crate::features::joystick::Joystick;
use crate::features::menu::kinds::SaveSettings;
use crate::features::menu::{Shell, seed_settings};
use crate::features::novel::Novel;
use crate::features::parts::{Parts, Summary};
use crate::features::stats::engine::Engine;
use crate::features::story::Story;
use crate::features::world::World;
use crate::features::{Assembled, Feature, read_extras, saves};
use crate::layout::link::{Layout, Owners, Unlinked, Usage};
use crate::layout::shipping::{SaveFile, Shipping};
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

    fn read_saves(
        &self,
        catalogue: &Catalogue,
        warnings: &mut Vec<Diagnostic>,
    ) -> Checked<Vec<Box<dyn Feature>>> {
        match self {
            Self::Crawl(crawl) => saves::read(
                &crawl.shell,
                &crawl.story,
                Some(crawl),
                crawl.annexes.world.as_ref(),
                catalogue,
                warnings,
            ),
            Self::Story(novel) => saves::read(
                &novel.shell,
                &novel.story,
                None,
                novel.annexes.world.as_ref(),
                catalogue,
                warnings,
            ),
            Self::Dungeon(game) => match SaveSettings::slots(catalogue).filter(|_| game.shell.slots > 0) {
                Some(slots) => {
                    Err(slots.at.error("a game with one `Floor` cannot be saved; a story or a crawl can"))
                }
                None => Ok(Vec::new()),
            },
        }
    }

    fn shell(&self) -> &Shell {
        match self {
            Self::Dungeon(game) => &game.shell,
            Self::Crawl(crawl) => &crawl.shell,
            Self::Story(novel) => &novel.shell,
        }
    }

    fn purpose(&self) -> Purpose {
        match self {
            Self::Dungeon(_) => Purpose::Dungeon,
            Self::Crawl(_) => Purpose::Crawl,
            Self::Story(_) => Purpose::Story,
        }
    }

    fn parts(&self) -> Option<&Parts> {
        match self {
            Self::Dungeon(_) => None,
            Self::Crawl(crawl) => crawl.story.parts.as_ref(),
            Self::Story(novel) => novel.story.parts.as_ref(),
        }
    }

    /// Each comes after those that it builds on.
    fn features_with<'a>(&'a self, extras: &'a [Box<dyn Feature>]) -> Vec<&'a dyn Feature> {
        let mut features = self.own_features();
        features.extend(
            Some(&self.shell().frames).filter(|frames| frames.is_needed()).map(|it| it as &dyn Feature),
        );
        features.extend(self.parts().map(|parts| parts as &dyn Feature));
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
                let base: [&dyn Feature; 5] = [
                    &DiceFeature,
                    &crawl.shell,
                    &crawl.story.engine,
                    &crawl.story,
                    &Joystick { has_floors: true },
                ];
                base.into_iter().chain(crawl.annexes.features()).chain([&**crawl as _]).collect()
            }
            Self::Story(novel) => {
                let own: &dyn Feature =
                    if novel.annexes.world.is_some() { &Joystick { has_floors: false } } else { &**novel };
                let base: [&dyn Feature; 5] =
                    [&DiceFeature, &novel.shell, &novel.story.engine, &novel.story, own];
                base.into_iter().chain(novel.annexes.features()).collect()
            }
        }
    }
}

/// Stand in for those that come only with linking, when the rules are compiled.
fn settings(layout: Layout) -> [Source; 2] {
    [seed_settings(None), kernal_calls(layout.has_parts())]
}

pub struct Product {
    pub mode: Mode,
    pub layout: Layout,
    extras: Vec<Box<dyn Feature>>,
    assembled: Assembled,
}

impl Product {
    pub fn read(catalogue: &Catalogue, warnings: &mut Vec<Diagnostic>) -> Checked<Self> {
        let read = |catalogue: &Catalogue, warnings: &mut Vec<Diagnostic>| {
            let mode = Mode::read(catalogue, warnings)?;
            let mut extras = read_extras(catalogue, warnings)?;
            extras.extend(mode.read_saves(catalogue, warnings)?);
            Ok((mode, extras))
        };
        let (mode, extras) =
            read(catalogue, warnings).map_err(|first| faults::with_the_rest(first, catalogue, read))?;
        warnings.extend(catalogue.unused(mode.purpose()));
        let features = mode.features_with(&extras);
        features.iter().try_for_each(|feature| feature.check_beside(mode.shell().frames))?;
        let assembled = Assembled::of(&features, &settings(catalogue.layout), memory::ZERO_PAGE_BYTES)?;
        Ok(Self { mode, layout: catalogue.layout, extras, assembled })
    }

    /// The inner error says that it could be read but not linked.
    pub fn read_and_link(
        catalogue: &Catalogue,
        seed: Option<u32>,
        warnings: &mut Vec<Diagnostic>,
    ) -> Checked<(Self, Checked<Image>)> {
        let product = Self::read(catalogue, warnings)?;
        let image = product.link(seed, product.layout);
        if image.is_ok() || !product.layout.has_parts() || catalogue.is_short_of_memory {
            return Ok((product, image));
        }
        let mut catalogue = catalogue.clone();
        catalogue.is_short_of_memory = true;
        Self::read_and_link(&catalogue, seed, &mut Vec::new())
    }

    pub fn shell(&self) -> &Shell {
        self.mode.shell()
    }

    /// `None` for a dungeon in which nobody has a sheet.
    pub fn engine(&self) -> Option<&Engine> {
        match &self.mode {
            Mode::Dungeon(game) => game.engine.as_ref(),
            Mode::Crawl(crawl) => Some(&crawl.story.engine),
            Mode::Story(novel) => Some(&novel.story.engine),
        }
    }

    /// `None` for a game with one floor.
    pub fn story(&self) -> Option<(&Story, &Annexes)> {
        match &self.mode {
            Mode::Dungeon(_) => None,
            Mode::Crawl(crawl) => Some((&crawl.story, &crawl.annexes)),
            Mode::Story(novel) => Some((&novel.story, &novel.annexes)),
        }
    }

    pub fn world(&self) -> Option<&World> {
        self.story()?.1.world.as_ref()
    }

    pub fn rules(&self) -> &rpg64_language::rules::program::Program {
        &self.assembled.rules
    }

    /// With no `seed`, the game's timers seed its dice.
    pub fn sources(&self, seed: Option<u32>) -> Vec<Source> {
        [&[seed_settings(seed)], &self.assembled.sources[..]].concat()
    }

    fn features(&self) -> Vec<&dyn Feature> {
        self.mode.features_with(&self.extras)
    }

    fn owners(&self) -> Owners {
        let mut owners = Owners::default();
        self.features().iter().for_each(|feature| feature.charge(&mut owners));
        owners
    }

    pub fn unlinked(&self, seed: Option<u32>) -> Unlinked<'_> {
        Unlinked {
            sources: self.sources(seed),
            roots: &self.assembled.roots,
            font: &self.shell().font,
            has_a_stage: self.shell().frames.has_scenery,
            parts: self.features().iter().flat_map(|feature| feature.part_regions()).collect(),
            fixed: self.features().iter().flat_map(|feature| feature.fixed_regions()).collect(),
        }
    }

    /// `layout` chooses between `bank` and `extended`. A game that was read with parts has only its own.
    pub fn link(&self, seed: Option<u32>, layout: Layout) -> Checked<Image> {
        let layout = if self.layout.has_parts() { self.layout } else { layout.min(Layout::Extended) };
        self.unlinked(seed).link(layout, || self.owners())
    }

    /// `image` was linked from this with `seed`.
    pub fn usage(&self, image: &Image, seed: Option<u32>) -> Usage {
        self.unlinked(seed).usage(image, self.layout)
    }

    /// `image` was linked from this.
    pub fn parts(&self, image: &Image) -> Vec<Summary<'_>> {
        self.mode.parts().map_or(Vec::new(), |parts| parts.summaries(image))
    }

    /// Every piece with its address, and then each part with what it holds.
    pub fn map(&self, image: &Image) -> String {
        let parts = self.parts(image);
        if parts.is_empty() { image.map() } else { format!("{}\n{}", image.map(), Summary::table(&parts)) }
    }

    pub fn save_files(&self) -> Vec<SaveFile> {
        self.features().iter().flat_map(|feature| feature.save_files()).collect()
    }

    /// The PRG, D64 or CRT. `image` was linked from this.
    pub fn ship(&self, image: &Image, shipping: &Shipping) -> Checked<Vec<u8>> {
        shipping.ship(image, self.layout, &self.save_files(), || self.owners())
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
        let settings = settings(self.layout);
        self.assembled = Assembled::of_files(
            files,
            &self.mode.features_with(&self.extras),
            &settings,
            memory::ZERO_PAGE_BYTES,
        )?;
        Ok(())
    }
}
