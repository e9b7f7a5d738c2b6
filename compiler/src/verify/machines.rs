//! Which games verification plays, and on what machines.
//!
//! Four machines play side by side, each with witnesses of its own. If a story then has branches left, one set of
//! witnesses takes over what those have seen, and plays on.

use fastrand::Rng;
use rpg64_emu::{Ram, Video};
use rpg64_language::diagnostics::{Checked, Diagnostic};
use rpg64_language::reference::Dice;
use rpg64_runtime::memory::{FIX_FLAG, FIXED};

use super::games::{Games, Step};
use super::layout;
use crate::features::Witness;
use crate::features::bench::{Build, Tally, side_by_side};
use crate::features::menu::Shell;

/// A machine starts and leaves the game twice. The second run keeps the default keys.
const RUNS: [&[Step]; 2] = [
    &[Step::Redefine, Step::Redefine, Step::Play, Step::Reseed, Step::Play],
    &[Step::Stray, Step::Play, Step::Reseed, Step::Play],
];
const GAMES_IN_THOSE_RUNS: usize = 4;
/// On each machine, for as long as a branch has not been taken.
const FURTHER_RUN: &[Step] = &[Step::Reseed, Step::PlayWhileWanted(20)];

#[derive(Clone, Copy)]
struct Setup {
    video: Video,
    ram: Ram,
    /// What lies by chance where a game that has started leaves its flag.
    stray_flag: u8,
}

/// One set of witnesses, and what has happened before their eyes.
struct Table<'a> {
    build: &'a Build<'a>,
    shell: &'a Shell,
    witnesses: Vec<Box<dyn Witness + 'a>>,
    tally: Tally,
    /// As the first key of each run left them.
    first_dice: Vec<Option<Dice>>,
}

pub fn play_on_each(build: &Build, shell: &Shell, rng: &mut Rng) -> Checked<Tally> {
    let setups = [
        Setup { video: Video::Pal, ram: Ram::Junk(rng.u64(..)), stray_flag: 0 },
        Setup { video: Video::Ntsc, ram: Ram::Junk(rng.u64(..)), stray_flag: FIXED },
        Setup { video: Video::Pal, ram: Ram::Filled(0), stray_flag: FIXED },
        Setup { video: Video::Ntsc, ram: Ram::Filled(0xFF), stray_flag: 0 },
    ];
    build.progress.inc_length((setups.len() * GAMES_IN_THOSE_RUNS) as u64 * Games::PROGRESS);
    let played = side_by_side(setups.into_iter().enumerate(), rng, |(number, setup), rng| {
        let mut table = Table::new(build, shell, Tally::default());
        table.play(setup, &RUNS, number * GAMES_IN_THOSE_RUNS, rng)?;
        Ok((table.tally, table.first_dice))
    })?;
    let (tallies, first_dice): (Vec<_>, Vec<_>) = played.into_iter().unzip();
    if build.fixed_seed.is_none() && first_dice.concat().windows(2).any(|pair| pair[0] == pair[1]) {
        return Err(Diagnostic::error(
            "verification failed on seeding from the timers: two runs got the same dice",
        ));
    }

    let mut table = Table::new(build, shell, tallies.into_iter().fold(Tally::default(), Tally::merged));
    table.witnesses.iter_mut().for_each(|witness| witness.take_over(&table.tally));
    for setup in setups {
        if table.witnesses.iter().any(|witness| witness.wants_more_games()) {
            table.play(setup, &[FURTHER_RUN], table.tally.games, rng)?;
        }
    }
    Ok(table.tally)
}

impl<'a> Table<'a> {
    fn new(build: &'a Build<'a>, shell: &'a Shell, tally: Tally) -> Self {
        let witnesses = build.features.iter().filter_map(|feature| feature.witness()).collect();
        Self { build, shell, witnesses, tally, first_dice: Vec::new() }
    }

    /// `first_game` is the number that the witnesses are told for it.
    fn play(&mut self, setup: Setup, runs: &[&[Step]], first_game: usize, rng: &mut Rng) -> Checked<()> {
        let lent = self.witnesses.iter_mut().map(|witness| &mut **witness as &mut dyn Witness).collect();
        let mut games = Games::new(self.build, self.shell, (setup.video, setup.ram), lent, rng)?;
        games.games_played = first_game;
        layout::check_file(&games.machine, self.build.program.prg)?;
        games.machine.c64.poke(FIX_FLAG, setup.stray_flag);
        for script in runs {
            games.run(script)?;
            self.first_dice.push(games.first_dice);
        }
        self.tally.runs += runs.len();
        self.tally.games += games.games_played - first_game;
        self.tally.keys += games.keys_pressed.len();
        self.witnesses.iter_mut().for_each(|witness| witness.report(&mut self.tally));
        Ok(())
    }
}
