//! Packs as a linked game. `build`, `check` and `test` all come this way, so each refuses what the others do.

use std::path::PathBuf;

use clap::Args;
use rpg64_assembler::Image;
use rpg64_backend::optimise::Goal;
use rpg64_language::diagnostics::{Checked, Diagnostic};

use super::packs::PackOptions;
use super::product::Product;
use crate::layout::link::Layout;

#[derive(Args, Clone, PartialEq)]
pub struct GameOptions {
    /// Where in memory the game lies
    #[arg(long, value_enum, default_value_t = Layout::Bank)]
    pub layout: Layout,
    /// What the code of formulas favours
    #[arg(long, value_enum, default_value_t)]
    pub opt: Goal,
    #[command(flatten)]
    pub packs: PackOptions,
}

impl Default for GameOptions {
    fn default() -> Self {
        Self { layout: Layout::Bank, opt: Goal::default(), packs: PackOptions::default() }
    }
}

pub struct Game {
    pub product: Product,
    pub image: Image,
    pub files_read: Vec<PathBuf>,
    pub seed: Option<u32>,
}

impl GameOptions {
    /// With no `seed`, the game's timers seed its dice.
    pub fn compile(
        &self,
        packs: &[PathBuf],
        seed: Option<u32>,
        warnings: &mut Vec<Diagnostic>,
    ) -> Checked<Game> {
        let mut catalogue = self.packs.load(packs, warnings)?;
        catalogue.goal = self.opt;
        let product = Product::read(&catalogue, warnings)?;
        let image = product.link(seed, self.layout)?;
        self.packs.judge(warnings)?;
        Ok(Game { product, image, files_read: catalogue.files_read(), seed })
    }

    pub fn starting_at(mut self, scene: Option<&String>) -> Self {
        self.packs.settings.extend(scene.map(|scene| ("entry.scene".to_owned(), scene.clone())));
        self
    }

    /// Whether any option changes the game that packs give.
    pub fn change_the_game(&self) -> bool {
        self.layout != Layout::Bank || self.opt != Goal::default() || self.packs.change_the_game()
    }
}
