//! Packs as a linked game. `build`, `check` and `test` all come this way, so each refuses what the others do.

use std::path::PathBuf;

use clap::Args;
use rpg64_assembler::Image;
use rpg64_backend::optimise::Goal;
use rpg64_language::diagnostics::{Checked, Diagnostic};

use super::advice;
use super::hints::Hints;
use super::packs::PackOptions;
use super::product::Product;
use crate::layout::shipping::Shipping;
use crate::pack::{Catalogue, Layout};

#[derive(Args, Clone, Default, PartialEq)]
pub struct GameOptions {
    /// What the game is shipped as [default: the setting `layout`, else bank]
    #[arg(long, value_enum)]
    pub layout: Option<Layout>,
    /// What the code of formulas favours
    #[arg(long, value_enum, default_value_t)]
    pub opt: Goal,
    #[command(flatten)]
    pub packs: PackOptions,
}

pub struct Game {
    pub product: Product,
    pub image: Image,
    /// The PRG, D64 or CRT.
    pub file: Vec<u8>,
    /// The same with no saves, if it may have kept a player's.
    unplayed: Option<Vec<u8>>,
    pub files_read: Vec<PathBuf>,
    pub seed: Option<u32>,
    pub hints: Hints,
}

impl Game {
    /// The file as a new player gets it.
    pub fn unplayed(&self) -> &[u8] {
        self.unplayed.as_ref().unwrap_or(&self.file)
    }
}

impl GameOptions {
    /// With no `seed`, the game's timers seed its dice.
    pub fn compile(
        &self,
        packs: &[PathBuf],
        seed: Option<u32>,
        warnings: &mut Vec<Diagnostic>,
    ) -> Checked<Game> {
        self.make(&self.load(packs, warnings)?, seed, &Shipping::default(), warnings)
    }

    /// The first half of [`compile`](Self::compile), after which the layout is known.
    pub fn load(&self, packs: &[PathBuf], warnings: &mut Vec<Diagnostic>) -> Checked<Catalogue> {
        let mut catalogue = self.packs.load(packs, warnings)?;
        catalogue.goal = self.opt;
        catalogue.layout = self.layout.unwrap_or(catalogue.layout);
        Ok(catalogue)
    }

    pub fn make(
        &self,
        catalogue: &Catalogue,
        seed: Option<u32>,
        shipping: &Shipping,
        warnings: &mut Vec<Diagnostic>,
    ) -> Checked<Game> {
        let (product, image) = Product::read_and_link(catalogue, seed, warnings)?;
        let advised = |failure| advice::with_a_layout_that_has_room(failure, &product, catalogue);
        let image = image.map_err(advised)?;
        // A larger layout is no cure for what is wrong with an earlier disk.
        let file = product.ship(&image, shipping).map_err(|failure| {
            let fits_alone = shipping.earlier.is_some() && product.ship(&image, &Shipping::default()).is_ok();
            if fits_alone { failure } else { advised(failure) }
        })?;
        self.packs.judge(warnings)?;
        Ok(Game {
            unplayed: shipping.without_saves(&file, &image, &product.save_files())?,
            product,
            image,
            file,
            files_read: catalogue.files_read(),
            seed,
            hints: Hints::of(catalogue),
        })
    }

    pub fn starting_at(mut self, scene: Option<&String>) -> Self {
        self.packs.settings.extend(scene.map(|scene| ("entry.scene".to_owned(), scene.clone())));
        self
    }

    /// Whether any option changes the game that packs give.
    pub fn change_the_game(&self) -> bool {
        self.layout.is_some_and(|layout| layout != Layout::Bank)
            || self.opt != Goal::default()
            || self.packs.change_the_game()
    }
}
