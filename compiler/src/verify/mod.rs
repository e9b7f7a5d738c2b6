//! Runs the bytes that are about to be shipped, and compares them with the reference and the interpreted rules.

mod games;
mod layout;
mod library;
mod machines;

use fastrand::Rng;
use indicatif::ProgressBar;
use rpg64_backend::codegen::Routine;
use rpg64_emu::{Ram, Video};
use rpg64_language::diagnostics::Checked;

use crate::features::bench::{Build, Machine, formula, side_by_side};
pub use crate::features::bench::{Check, Program, Report};
use crate::game::options;
use crate::game::product::Product;
pub use games::{Games, Step};
pub use library::verify_library;

pub const DEFAULT_SEED: u32 = Build::DEFAULT_SEED;

pub fn verify_formula(
    routine: &Routine,
    program: Program,
    cases: formula::Cases,
) -> Checked<formula::Outcome> {
    let mut machine = Machine::load(program, Video::Pal, Ram::Junk(DEFAULT_SEED.into()), DEFAULT_SEED)?;
    formula::check_on(&mut machine, routine, cases, &mut Rng::with_seed(DEFAULT_SEED.into()))
}

/// `fixed_seed` is the one built into the game, if any.
pub fn verify_game(product: &Product, program: Program, fixed_seed: Option<u32>) -> Checked<Report> {
    verify_build(&product.build(program, fixed_seed), product)
}

fn verify_build(build: &Build, product: &Product) -> Checked<Report> {
    let mut rng = Rng::with_seed(build.seed.into());
    let mut direct_rng = rng.fork();
    let (direct, played) = rayon::join(
        || side_by_side(&build.features, &mut direct_rng, |feature, rng| feature.check(build, rng)),
        || machines::play_on_each(build, product.shell(), &mut rng),
    );
    // A fault in a routine shows in play too, but is plainer in a direct call.
    Ok(Report { seed: build.seed, ..Report::of_all(direct?).with_games(played?) })
}

impl options::Game {
    pub fn verify(&self) -> Checked<Report> {
        verify_game(&self.product, Program { prg: self.unplayed(), image: &self.image }, self.seed)
    }

    /// The same, while `progress` counts the games that are played and the parts that are entered.
    pub fn verify_showing(&self, progress: &ProgressBar) -> Checked<Report> {
        let mut build = self.product.build(Program { prg: self.unplayed(), image: &self.image }, self.seed);
        build.progress = progress.clone();
        verify_build(&build, &self.product)
    }
}
