//! Finds out that the program is waiting, so that the turns of its loop can be counted and need not be run.
//!
//! When the trace shows two turns alike, the next is run under observation. If it leaves all as it was
//! and depends on nothing that changes by itself, the same will happen until the next event. Only the VIC-II then
//! has to be run, for the cycles that it takes.

use crate::chips::Chips;
use crate::cpu::Turn;
use crate::{C64, Stop, kernal};

/// In instructions.
const LONGEST_TURN: usize = 64;
/// The cycles between two looks at the trace. They grow while the program is at work.
const FIRST_PATIENCE: u64 = 128;
const MOST_PATIENCE: u64 = 8192;
/// The VIC-II never leaves the processor less than half of the time, but for a bad line at either end.
const BAD_LINES_AT_ENDS: u64 = 130;

#[derive(Clone, Default)]
pub struct Lookout {
    pub next_look: u64,
    patience: u64,
    #[cfg(test)]
    pub skipped_cycles: u64,
}

/// The processor gets at least this many cycles before `horizon`.
fn sure_cycles(chips: &Chips, horizon: u64) -> u64 {
    let before_stall = horizon.min(chips.vic.next_stall).saturating_sub(chips.now + 1);
    before_stall.max(horizon.saturating_sub(chips.now + BAD_LINES_AT_ENDS) / 2)
}

impl C64 {
    /// Runs for a while, or not at all. `done` is asked between the instructions that are run.
    #[inline(never)]
    pub(super) fn skip_waiting(&mut self, until: u64, done: &dyn Fn(&Self) -> bool) -> Result<(), Stop> {
        let horizon = until.min(self.cpu.memory.chips.next_event);
        if self.cpu.cycles + 2 * BAD_LINES_AT_ENDS < horizon
            && let Some(steps) = self.trace.steps_in_loop(&self.cpu.registers, LONGEST_TURN)
            && let Some(turn) = self.observe_turn(steps, horizon, done)?
        {
            self.skip_turns(&turn, steps, horizon);
            (self.lookout.patience, self.lookout.next_look) = (0, horizon);
        } else {
            let patience = (self.lookout.patience * 3 / 2).clamp(FIRST_PATIENCE, MOST_PATIENCE);
            (self.lookout.patience, self.lookout.next_look) = (patience, self.cpu.cycles + patience);
        }
        Ok(())
    }

    /// Runs up to `steps` instructions, and gives their account if they would be repeated until `horizon`.
    fn observe_turn(
        &mut self,
        steps: usize,
        horizon: u64,
        done: &dyn Fn(&Self) -> bool,
    ) -> Result<Option<Turn>, Stop> {
        let (registers, start, mut turn) = (self.cpu.registers, self.cpu_cycles(), Turn::new(steps));
        for _ in 0..steps {
            let address = self.cpu.registers.program_counter;
            let code = if !self.cpu.memory.is_built_in(address) {
                self.cpu.step_observed(&mut turn, &mut self.trace)
            } else if kernal::only_finds_no_key(&self.cpu) {
                let before = self.cpu_cycles();
                let code = self.execute(0)?;
                turn.add_reads(self.cpu_cycles() - before);
                code
            } else {
                return Ok(None);
            };
            self.attend_if_due(code)?;
            let was_interrupted = self.cpu_cycles() - start != turn.cycles();
            if was_interrupted || !turn.is_repeatable() || self.cpu.cycles >= horizon || done(self) {
                return Ok(None);
            }
        }
        let bus = &self.cpu.memory;
        let is_as_before = self.cpu.registers == registers && turn.has_restored(&bus.ram);
        Ok((is_as_before && bus.chips.vic.is_line_untouched(self.cpu.cycles)).then_some(turn))
    }

    /// Leaves time for one more turn to be run, which brings the chips to where they would have been.
    fn skip_turns(&mut self, turn: &Turn, steps: usize, horizon: u64) {
        let (chips, memory) = self.cpu.memory.chips_and_memory();
        let horizon = horizon.min(chips.next_event);
        let mut skipped = 0;
        while let fitting @ 2.. = sure_cycles(chips, horizon) / turn.cycles() {
            let turns = fitting - 1;
            chips.spend_with_writes(turns * turn.cycles(), |cycle| turn.writes_in(cycle), &memory);
            skipped += turns;
        }
        self.cpu.cycles = chips.now;
        self.trace.repeat(steps, skipped as usize);
        #[cfg(test)]
        {
            self.lookout.skipped_cycles += skipped * turn.cycles();
        }
    }
}
