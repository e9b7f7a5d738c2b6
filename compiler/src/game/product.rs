//! What a set of packs builds: a crawl if its `game` has `Floors`, a dungeon if it has one `Floor`, or a story.

use rpg64_assembler::{Image, Source};
use rpg64_language::diagnostics::{Checked, Diagnostic};

use super::faults;
use crate::features::dungeon::crawl::Crawl;
use crate::features::dungeon::game::Game;
use crate::features::menu::Shell;
use crate::features::stats::engine::Engine;
use crate::features::story::{Novel, Story};
use crate::layout::link::{self, Layout, Owners};
use crate::pack::Catalogue;

pub enum Product {
    Dungeon(Box<Game>),
    Crawl(Box<Crawl>),
    Story(Box<Novel>),
}

impl Product {
    pub fn read(catalogue: &Catalogue, warnings: &mut Vec<Diagnostic>) -> Checked<Self> {
        let product = Self::read_to_first_fault(catalogue, warnings)
            .map_err(|first| faults::with_the_rest(first, catalogue, Self::read_to_first_fault))?;
        warnings.extend(catalogue.unused(match product {
            Self::Dungeon(_) => crate::pack::Purpose::Dungeon,
            Self::Crawl(_) => crate::pack::Purpose::Crawl,
            Self::Story(_) => crate::pack::Purpose::Story,
        }));
        Ok(product)
    }

    fn read_to_first_fault(catalogue: &Catalogue, warnings: &mut Vec<Diagnostic>) -> Checked<Self> {
        Ok(
            match catalogue
                .game()
                .filter(|game| game.has("Floor") || game.has("Floors") || !catalogue.all("floor").is_empty())
            {
                Some(game) if game.get("Floors").is_some() => {
                    Self::Crawl(Crawl::read(game, catalogue, warnings)?.into())
                }
                Some(game) => Self::Dungeon(Game::read(game, catalogue, warnings)?.into()),
                None => Self::Story(Novel::read(catalogue, warnings)?.into()),
            },
        )
    }

    pub fn shell(&self) -> &Shell {
        match self {
            Self::Dungeon(game) => &game.shell,
            Self::Crawl(crawl) => &crawl.shell,
            Self::Story(novel) => &novel.shell,
        }
    }

    /// `None` for a dungeon in which nobody has a sheet.
    pub fn engine(&self) -> Option<&Engine> {
        match self {
            Self::Dungeon(game) => game.engine.as_ref(),
            Self::Crawl(crawl) => Some(&crawl.story.engine),
            Self::Story(novel) => Some(&novel.story.engine),
        }
    }

    /// The zero page is declared before it is used, as ca65 needs.
    pub fn sources(&self, seed: Option<u32>) -> Vec<Source> {
        let own = match self {
            Self::Dungeon(game) => game.sources(seed),
            Self::Crawl(crawl) => crawl.sources(seed),
            Self::Story(novel) => novel.sources(seed),
        };
        [rpg64_runtime::math_sources(), own].concat()
    }

    pub fn link(&self, seed: Option<u32>, layout: Layout) -> Checked<Image> {
        // A story has no fights, but its skills are there for `rpg64 test` and for verification.
        let has_skills = matches!(self, Self::Story(novel) if !novel.story.engine.book.skills.is_empty());
        let roots: &[&str] = if has_skills { &["skill_use"] } else { &[] };
        link::link(&self.sources(seed), roots, &self.shell().font, layout, || self.owners())
    }

    fn story(&self) -> Option<&Story> {
        match self {
            Self::Dungeon(_) => None,
            Self::Crawl(crawl) => Some(&crawl.story),
            Self::Story(novel) => Some(&novel.story),
        }
    }

    /// The stat, skill or scenario behind each numbered label.
    fn owners(&self) -> Owners {
        let mut owners = Owners::default();
        if let Some(Engine { book, .. }) = self.engine() {
            for (number, stat) in book.stats.iter().enumerate() {
                owners.charge(format!("stat{number}"), &format!("the formulas of stat `{}`", stat.id));
            }
            for (number, skill) in book.skills.iter().enumerate() {
                owners.charge(format!("skill{number}"), &format!("the formula of skill `{}`", skill.id));
            }
        }
        let Some(story) = self.story() else { return owners };
        for (number, scenario) in story.script.scenarios.iter().enumerate() {
            let owner = format!("the text and commands of scenario `{}`", scenario.name);
            owners.charge(format!("scenario{number}"), &owner);
            for text in story.step_texts.range(scenario.steps.clone()).flat_map(|(_, texts)| texts) {
                owners.charge(text.to_string(), &owner);
            }
        }
        owners
    }
}
