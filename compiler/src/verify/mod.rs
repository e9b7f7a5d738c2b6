//! Runs the bytes that are about to be shipped, and compares them with the reference and the interpreted rules.

mod games;
mod layout;
mod library;

use fastrand::Rng;
use rpg64_backend::codegen::Routine;
use rpg64_emu::{Ram, Video};
use rpg64_language::diagnostics::Checked;
use rpg64_runtime::memory::{FIX_FLAG, FIXED};

use crate::features::Witness;
use crate::features::bench::{Build, Machine, formula};
pub use crate::features::bench::{Check, Program, Report};
use crate::game::options;
use crate::game::product::Product;
pub use games::{Games, Step};
pub use library::verify_library;

pub const DEFAULT_SEED: u32 = Build::DEFAULT_SEED;
/// On each start of the machine, for as long as a branch has not been taken.
const MAX_WALKS: usize = 6;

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
    let build = &product.build(program, fixed_seed);
    let mut rng = Rng::with_seed(build.seed.into());
    let mut direct_rng = rng.fork();
    let mut report = Report { seed: build.seed, ..Report::default() };
    let (direct, played) = rayon::join(
        || build.features.iter().try_for_each(|feature| feature.check(build, &mut direct_rng, &mut report)),
        || play_on_each_machine(product, build, &mut rng),
    );
    // A fault in a routine shows in play too, but is plainer in a direct call.
    direct?;
    let played = played?;
    report.checks.extend(played.checks);
    report.usual_turn_cycles = played.usual_turn_cycles;
    report.longest_turn_cycles = played.longest_turn_cycles;
    Ok(report)
}

/// Starts and leaves the game twice on each machine, and plays at least two games each time.
fn play_on_each_machine(product: &Product, build: &Build, rng: &mut Rng) -> Checked<Report> {
    let machines = [
        (Video::Pal, Ram::Junk(rng.u64(..)), 0),
        (Video::Ntsc, Ram::Junk(rng.u64(..)), FIXED),
        (Video::Pal, Ram::Filled(0), FIXED),
        (Video::Ntsc, Ram::Filled(0xFF), 0),
    ];
    let more = Step::PlayWhileWanted(MAX_WALKS - 1);
    let script = [Step::Redefine, Step::Redefine, Step::Play, more, Step::Reseed, Step::Play, more];
    let mut witnesses = Vec::from_iter(build.features.iter().filter_map(|feature| feature.witness()));
    let mut keys_pressed = 0;
    let mut games_played = 0;
    let mut earlier_dice = None;
    for (video, ram, stray_flag) in machines {
        let lent = witnesses.iter_mut().map(|witness| &mut **witness as &mut dyn Witness).collect();
        let mut games = Games::new(build, product.shell(), (video, ram), lent, rng)?;
        games.games_played = games_played;
        layout::check_file(&games.machine, build.program.prg)?;
        games.machine.c64.poke(FIX_FLAG, stray_flag);
        // The second run keeps the default keys.
        for script in [&script[..], &script[2..]] {
            games.run(script)?;
            if build.fixed_seed.is_none()
                && std::mem::replace(&mut earlier_dice, games.first_dice) == games.first_dice
            {
                return Err(games.machine.failure(
                    "seeding from the timers",
                    "other dice than last time",
                    "the same",
                ));
            }
        }
        keys_pressed += games.keys_pressed.len();
        games_played = games.games_played;
    }
    let checks = vec![
        Check::sampled("boot_and_exit", 2 * machines.len()),
        Check::sampled("keys_played", keys_pressed),
    ];
    let mut report = Report { checks, ..Report::default() };
    for witness in &witnesses {
        witness.report(&mut report);
    }
    Ok(report)
}

impl options::Game {
    pub fn verify(&self) -> Checked<Report> {
        verify_game(&self.product, Program { prg: &self.image.prg(), image: &self.image }, self.seed)
    }
}
