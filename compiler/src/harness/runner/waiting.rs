//! Lets the program run, and keeps track of how it ends.

use rpg64_emu::{C64, Stop};

use super::{Done, Runner};
use crate::harness::checks::{Mismatch, View};
use crate::harness::patience::Patience;
use crate::harness::script::{Condition, Event};

/// How often a wait looks at what is slow to find, such as the screen or a stat.
const POLL_CYCLES: u64 = 4000;

/// A game with scenery has this. It waits for a key before its interrupt has shown the new screen.
const SCENERY_LABEL: &str = "scenery_split";
const FRAMES_TO_SHOW_A_STAGE: u64 = 2;

impl Runner<'_> {
    pub(super) fn wait(&mut self, event: &Event) -> Done {
        let is_ending = matches!(event, Event::Basic | Event::Exit(_) | Event::Crash(_));
        if !(is_ending && self.ended.is_some()) {
            self.go_on()?;
        }
        let (start, was_unsettled) = (self.c64.cpu_cycles(), self.unsettled.take().is_some());
        match event {
            Event::Frames(frames) => return self.run_frames(*frames),
            Event::Cycles(cycles) => return self.run_cycles(*cycles),
            Event::Label(address) => {
                // A second wait for the same label means the next time there.
                let mut is_first = !was_unsettled;
                let mut is_there =
                    |c64: &C64| !std::mem::take(&mut is_first) && c64.registers().pc == *address;
                let reached =
                    self.timeout().wait(&mut self.c64, |c64, cycles| c64.run_until(cycles, &mut is_there));
                reached.map_err(|stop| self.stopped(stop))?;
            }
            Event::Idle => {
                self.timeout().wait(&mut self.c64, C64::run_until_idle).map_err(|stop| self.stopped(stop))?
            }
            Event::Holds(condition) => self.wait_until(condition)?,
            Event::Basic | Event::Exit(_) | Event::Crash(_) => self.wait_for_end(event)?,
        }
        self.cycles = Some(self.c64.cpu_cycles() - start);
        self.check_budget("the wait", self.c64.cpu_cycles() - start)
    }

    fn run_frames(&mut self, frames: u64) -> Done {
        self.run_cycles(self.frames(frames))
    }

    pub(super) fn run_cycles(&mut self, cycles: u64) -> Done {
        let end = self.c64.cycles() + cycles;
        while self.c64.cycles() < end && !self.is_halted {
            let stop = self.c64.run(end - self.c64.cycles());
            self.note(stop)?;
        }
        Ok(())
    }

    fn wait_until(&mut self, condition: &Condition) -> Done {
        let (mut deadline, cycles) = (self.timeout().start(&self.c64), self.cycles);
        while !self.view(&self.c64).holds(condition)? {
            let left = deadline.cycles_left(&self.c64);
            if left == 0 || self.is_halted {
                // A program that has ended says more than the time-out that follows it.
                let mismatch = self.stopped(self.ended.unwrap_or(Stop::Limit));
                return Err(mismatch
                    .with_message(|cause| format!("{}: {cause}", self.view(&self.c64).instead(condition))));
            }
            let outcome = if condition.is_quick() {
                let holds =
                    |c64: &_| View { c64, registers: c64.registers(), cycles }.holds(condition) != Ok(false);
                self.c64.run_until(left, holds)
            } else {
                Err(self.c64.run(left.min(POLL_CYCLES)))
            };
            outcome.or_else(|stop| self.note(stop))?;
        }
        // The text may be only the first part of a screen.
        self.unsettled = condition.may_hold_early().then_some(0);
        Ok(())
    }

    fn wait_for_end(&mut self, event: &Event) -> Done {
        let stop = self.ended.take().unwrap_or_else(|| self.timeout().run(&mut self.c64));
        self.is_halted = !matches!(stop, Stop::Basic | Stop::Limit);
        self.has_left = matches!(stop, Stop::Basic | Stop::Exit(_));
        let is_expected = match (event, stop) {
            (Event::Basic, Stop::Basic) => true,
            (Event::Exit(expected), Stop::Exit(code)) => *expected == code,
            (Event::Crash(text), Stop::Crash(_)) => self.c64.explain(stop, &self.labels).contains(text),
            _ => false,
        };
        if is_expected { Ok(()) } else { Err(self.stopped(stop)) }
    }

    /// Lets the program finish what the last step set off, which it has done when it asks for a key.
    pub(super) fn settle(&mut self) -> Done {
        let Some(frames) = self.unsettled.take().filter(|_| !self.is_halted) else { return Ok(()) };
        let mut ahead = self.c64.clone();
        match self.timeout().wait(&mut ahead, C64::run_until_idle) {
            Ok(()) if !self.case.program.labels.addresses(SCENERY_LABEL).is_empty() => {
                self.c64 = ahead;
                return self.run_cycles(self.frames(FRAMES_TO_SHOW_A_STAGE));
            }
            Ok(()) => self.c64 = ahead,
            // A game that reads the keys by itself, or that only ends much later, must not be run that far.
            Err(Stop::Limit) => return self.run_past_loading(frames),
            Err(_) if ahead.cycles() - self.c64.cycles() > self.frames(super::FRAMES_AFTER_START) => {
                return self.run_past_loading(frames);
            }
            Err(stop) => {
                self.c64 = ahead;
                return self.note(stop);
            }
        }
        Ok(())
    }

    fn run_past_loading(&mut self, frames: u64) -> Done {
        let mut deadline = Patience { cycles: self.frames(frames), ..self.timeout() }.start(&self.c64);
        while let cycles @ 1.. = deadline.cycles_left(&self.c64)
            && !self.is_halted
        {
            self.run_cycles(cycles)?;
        }
        Ok(())
    }

    /// A crash fails the step. Other ends are kept for later steps to judge.
    pub(super) fn note(&mut self, stop: Stop) -> Done {
        match stop {
            Stop::Limit => {}
            Stop::Basic | Stop::Exit(_) => {
                (self.ended, self.has_left) = (Some(stop), true);
                self.is_halted = stop != Stop::Basic;
            }
            _ => return Err(self.stopped(stop)),
        }
        Ok(())
    }

    pub(super) fn stopped(&mut self, stop: Stop) -> Mismatch {
        self.has_crashed = matches!(stop, Stop::Crash(_));
        let cause = self.c64.explain(stop, &self.labels);
        let timeout = format!("the time-out of {} frames was reached", self.timeout_frames());
        cause.replace(&Stop::Limit.to_string(), &timeout).into()
    }
}
