//! What verification needs of the crawl: the host's work for its drivers, its laws, and a bot that plays it.

pub mod board;
mod bot;
mod descent;
pub mod guide;
mod host;
mod laws;
pub mod player;
pub mod record;
mod sight;

use fastrand::Rng;
use rpg64_language::diagnostics::Checked;
use rpg64_language::reference::Dice;

use super::Crawl;
use crate::features::bench::formula::{self, Cases};
use crate::features::bench::{Bench, Build};
use crate::features::parts::RESIDENT;
use board::Board;

const CASES_OF_A_FIGHT_FORMULA: Cases = Cases { all: 64, sampled: 32, edges: 32, cycles: 200_000 };

impl Crawl {
    /// Calls the formulas of the skills and of an attack, as the games may never use some. Gives the number of cases.
    pub fn check_fight_formulas(&self, build: &Build, rng: &mut Rng) -> Checked<usize> {
        let mut machine = Bench::new(build, rng)?.machine;
        let mut cases = 0;
        for routine in &self.story.engine.routines {
            let label = &routine.labels.routine;
            let is_of_a_fight = routine.labels.result == "skill_amount"
                || self.combat.0.iter().any(|rule| rule.routine == *label);
            if is_of_a_fight && machine.address(label).is_some() {
                cases += formula::check_on(&mut machine, routine, CASES_OF_A_FIGHT_FORMULA, rng)?.cases;
            }
        }
        Ok(cases)
    }

    /// Builds each floor with this many seeds. Gives the most cycles that one took to build and draw.
    pub fn check_floors(&self, build: &Build, seeds: usize, rng: &mut Rng) -> Checked<u64> {
        let mut bench = Bench::new(build, rng)?;
        bench.call("characters_reset", &[])?;
        bench.call("sight_prepare", &[])?;
        let mut most_cycles = 0;
        for (depth, floor) in (1..).zip(&self.floors) {
            // Loading is no part of the time that a floor takes to build.
            if let Some(part) = self.floor_parts.get(depth as usize - 1).filter(|part| **part != RESIDENT) {
                bench.call("part_load", &[(*part).into()])?;
            }
            for _ in 0..seeds {
                let dice = Dice(rng.u32(..));
                bench.set_dice(dice);
                bench.set(bench.state().variable("depth").spot(), depth);
                bench.call("character_select", &[board::HERO as i64])?;
                let mut cycles = 0;
                for routine in ["floor_build", "map_screen_clear", "sight_update"] {
                    cycles += bench.call(routine, &[])?.cycles;
                }
                most_cycles = most_cycles.max(cycles);
                let board = Board::of(self, bench.state(), bench.machine.c64.ram());
                if let Err(law) = board.and_then(|board| laws::of_a_new_floor(floor, &board)) {
                    bench.machine.doing = format!("building floor {depth} with dice={}", dice.0);
                    return Err(bench.machine.failure("a law of the game", &law, "it does not hold"));
                }
            }
        }
        Ok(most_cycles)
    }
}
