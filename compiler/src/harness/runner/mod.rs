//! Runs one case.

use std::sync::Arc;

use rpg64_emu::{C64, Labels, Profile, Registers, Stop};

use super::checks::{Mismatch, View};
use super::media::Medium;
use super::patience::Patience;
use super::printing::Printed;
use super::script::{Case, Step};
use super::settings::DEFAULT_TIMEOUT;
use super::setup;
use super::starts::Starts;
use super::stored::Found;

mod drive;
mod input;
mod outcome;
mod performing;
mod playing;
mod waiting;

use drive::Shelf;
pub use outcome::{Failure, Outcome};

/// How long a program that never asks the KERNAL for a key runs between its start and a check.
const FRAMES_AFTER_START: u64 = 100;

#[derive(Clone, Copy)]
pub struct Options {
    pub accepts: bool,
    pub profiles: bool,
    pub films: bool,
    pub records_sound: bool,
}

type Done<T = ()> = Result<T, Mismatch>;

/// A clone is a snapshot of the test.
#[derive(Clone)]
pub struct Runner<'a> {
    case: &'a Case,
    options: Options,
    c64: C64,
    shelf: Shelf,
    labels: Arc<Labels>,
    /// Once there is one, no further step is performed.
    failure: Option<(&'a Step, Mismatch)>,
    found: Vec<Found>,
    printed: Vec<Printed>,
    has_started: bool,
    /// The program has yet to finish what a step set off. Holds the frames to give it if it never says so.
    unsettled: Option<u64>,
    /// How the program ended, until a `wait` claims that.
    ended: Option<Stop>,
    /// It has ended in a way that nothing can follow.
    is_halted: bool,
    /// It has returned to BASIC or written its exit code.
    has_left: bool,
    has_crashed: bool,
    returned: Option<Registers>,
    cycles: Option<u64>,
    budget: Option<u64>,
}

/// A test so far, or why its program could not be loaded.
type Progress<'a> = Result<Runner<'a>, String>;

pub fn run<'a>(
    case: &'a Case,
    options: Options,
    starts: &Starts<Progress<'a>>,
) -> (Outcome, Option<Profile>) {
    let advance = |progress: Option<Progress<'a>>, steps: &'a [Step]| {
        let fresh = || case.setup.load(&case.program).map(|c64| Runner::new(case, c64, options));
        let mut runner = Runner { case, ..progress.unwrap_or_else(fresh)? };
        runner.perform_all(steps);
        Ok(runner)
    };
    let (mut progress, mut done) = (None, 0);
    for start in &case.starts {
        progress = Some(starts.reach(start.key, || advance(progress, &case.steps[done..start.steps])));
        done = start.steps;
    }
    match advance(progress, &case.steps[done..]) {
        Ok(runner) => runner.conclude(),
        Err(message) => (Outcome::not_loaded(case, message), None),
    }
}

impl<'a> Runner<'a> {
    fn new(case: &'a Case, mut c64: C64, options: Options) -> Self {
        if options.profiles {
            c64.start_profiling();
        }
        if options.films {
            c64.start_filming();
        }
        if options.records_sound {
            c64.record_sound();
        }
        Self {
            case,
            shelf: Shelf::new(&case.setup),
            options,
            c64,
            labels: case.program.labels.clone(),
            failure: None,
            found: Vec::new(),
            printed: Vec::new(),
            has_started: false,
            unsettled: None,
            ended: None,
            is_halted: false,
            has_left: false,
            has_crashed: false,
            returned: None,
            cycles: None,
            budget: None,
        }
    }

    /// What the last step set off may still go wrong.
    fn finish(&mut self) -> Done {
        self.settle()?;
        if let Some(stop @ Stop::Exit(1..)) = self.ended {
            return Err(stop.to_string().into());
        }
        match setup::unclosed_files(&self.c64).next() {
            Some(message) if self.has_left => Err(message.into()),
            _ => Ok(()),
        }
    }

    fn view<'b>(&self, c64: &'b C64) -> View<'b> {
        View { c64, registers: self.returned.unwrap_or(c64.registers()), cycles: self.cycles }
    }

    fn frames(&self, frames: u64) -> u64 {
        frames * self.c64.video().cycles_per_frame()
    }

    fn timeout_frames(&self) -> u64 {
        self.case.timeout_frames.unwrap_or(DEFAULT_TIMEOUT)
    }

    /// A `timeout` line means what it says, also for loading.
    fn timeout(&self) -> Patience {
        let Case { timeout_frames, setup, program, .. } = self.case;
        let outlasts_loading = timeout_frames.is_none() && setup.may_load_slowly(program);
        Patience { cycles: self.frames(self.timeout_frames()), outlasts_loading }
    }

    fn start(&mut self, address: Option<u16>) -> Done {
        let is_cartridge = matches!(self.case.program.medium, Medium::Cartridge(_));
        if is_cartridge && self.has_started && address.is_none() {
            return Err("a cartridge starts again only with `power cycle`".to_owned().into());
        }
        let is_typed = self.has_started || address.is_some();
        if self.case.setup.roms.is_some() && is_typed && !self.c64.is_at_prompt() {
            return Err("with ROMs, `run` needs BASIC's prompt".to_owned().into());
        }
        self.finish()?;
        match address {
            Some(address) => self.c64.start_at(address),
            None if self.has_started => self.case.program.run(&mut self.c64, self.case.enters_a_line)?,
            None => self.case.program.start(&mut self.c64, self.case.enters_a_line)?,
        }
        self.forget_the_last_run();
        (self.has_started, self.unsettled) = (true, Some(FRAMES_AFTER_START));
        Ok(())
    }

    fn forget_the_last_run(&mut self) {
        (self.ended, self.returned) = (None, None);
        (self.is_halted, self.has_left) = (false, false);
    }

    /// For a step that lets the program run.
    fn go_on(&mut self) -> Done {
        self.returned = None;
        match self.ended {
            _ if self.is_halted => Err("the program has ended".to_owned().into()),
            _ if self.has_started => Ok(()),
            _ => self.start(None),
        }
    }

    /// Keys and the joystick may be down from the very start, but must not run into an earlier key.
    fn get_ready_for_input(&mut self) -> Done {
        self.settle()?;
        self.go_on()?;
        self.unsettled = None;
        Ok(())
    }

    /// A test that only calls routines never starts the program.
    fn get_ready_for_check(&mut self) -> Done {
        if !self.has_started && self.returned.is_none() {
            self.start(None)?;
        }
        self.settle()
    }
}
