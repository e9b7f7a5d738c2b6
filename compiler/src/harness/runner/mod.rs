//! Runs one case.

use rpg64_emu::{C64, Profile, Registers, Stop};

use super::checks::{Mismatch, View};
use super::program;
use super::script::{Action, Case, Step};
use super::stored::Found;

mod input;
mod waiting;

/// How long a program that never asks the KERNAL for a key runs between its start and a check.
const FRAMES_AFTER_START: u64 = 100;

#[derive(Clone, Copy)]
pub struct Options {
    pub accepts: bool,
    pub profiles: bool,
    pub films: bool,
}

pub struct Outcome {
    pub cycles: u64,
    pub failure: Option<Failure>,
    /// Empty unless new screens are accepted.
    pub found: Vec<Found>,
    pub gif: Option<Vec<u8>>,
}

pub struct Failure {
    pub line: usize,
    pub step: String,
    pub message: String,
    /// The program crashed, or a guard stopped it.
    pub is_crash: bool,
    /// The screen and the last instructions.
    pub details: String,
    pub screenshot: Option<Vec<u8>>,
}

type Done<T = ()> = Result<T, Mismatch>;

struct Runner<'a> {
    case: &'a Case,
    c64: C64,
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

pub fn run(case: &Case, options: Options) -> (Outcome, Option<Profile>) {
    let failure = |step: &Step, message: String| {
        let (details, screenshot) = (String::new(), None);
        Failure { line: step.line, step: step.text.clone(), message, is_crash: false, details, screenshot }
    };
    let mut outcome = Outcome { cycles: 0, failure: None, found: Vec::new(), gif: None };
    let mut runner = match case.setup.load(&case.program) {
        Ok(c64) => Runner::new(case, c64, options),
        Err(message) => {
            return (Outcome { failure: Some(failure(&case.steps[0], message)), ..outcome }, None);
        }
    };
    let last = &case.steps[case.steps.len() - 1];
    let perform =
        |step| runner.perform(step, options, &mut outcome.found).map_err(|mismatch| (step, mismatch));
    let done = case
        .steps
        .iter()
        .try_for_each(perform)
        .and_then(|()| runner.finish().map_err(|mismatch| (last, mismatch)));
    let c64 = &runner.c64;
    outcome.failure = done.err().map(|(step, Mismatch { message, screen })| {
        let plain = || {
            c64.screen_text().iter().enumerate().map(|(row, text)| format!("  {row:2} |{text}|\n")).collect()
        };
        let details = format!("{}\n{}", screen.unwrap_or_else(plain), c64.trace(&case.program.labels));
        let screenshot = Some(c64.picture().to_png());
        Failure { is_crash: runner.has_crashed, details, screenshot, ..failure(step, message) }
    });
    (Outcome { cycles: c64.cycles(), gif: options.films.then(|| c64.gif()), ..outcome }, c64.profile())
}

impl<'a> Runner<'a> {
    fn new(case: &'a Case, mut c64: C64, options: Options) -> Self {
        if options.profiles {
            c64.start_profiling();
        }
        if options.films {
            c64.start_filming();
        }
        Self {
            case,
            c64,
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

    fn perform(&mut self, step: &Step, options: Options, found: &mut Vec<Found>) -> Done {
        match &step.action {
            Action::Run(address) => self.settle().and_then(|()| self.start(*address))?,
            Action::Press(keys) => keys.iter().try_for_each(|key| self.press(*key))?,
            Action::Hold(key) => {
                self.get_ready_for_input()?;
                self.c64.hold(*key);
            }
            Action::Joystick(port, position) => {
                self.get_ready_for_input()?;
                self.c64.joystick(*port, *position);
            }
            Action::Poke(start, bytes) => {
                self.settle()?;
                (0..).zip(bytes).for_each(|(offset, byte): (usize, _)| {
                    self.c64.poke(start.wrapping_add(offset as u16), *byte)
                });
            }
            Action::Call(address, registers) => {
                self.settle().and_then(|()| self.call(*address, *registers))?
            }
            Action::Protect(addresses) => self.settle().map(|()| self.c64.protect(addresses.clone()))?,
            Action::Budget(cycles) => self.budget = *cycles,
            Action::Wait(event) => self.wait(event)?,
            Action::Expect(condition) => {
                self.get_ready_for_check()?;
                if !self.view(&self.c64).holds(condition)? {
                    return Err(self.view(&self.c64).instead(condition).into());
                }
            }
            Action::Compare(stored) => {
                self.get_ready_for_check()?;
                found.extend(stored.compare(&self.c64, options.accepts)?);
            }
        }
        Ok(())
    }

    /// What the last step set off may still go wrong.
    fn finish(&mut self) -> Done {
        self.settle()?;
        if let Some(stop @ Stop::Exit(1..)) = self.ended {
            return Err(stop.to_string().into());
        }
        match program::unclosed_files(&self.c64).next() {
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

    fn timeout(&self) -> u64 {
        self.frames(self.case.timeout_frames)
    }

    fn start(&mut self, address: Option<u16>) -> Done {
        if self.case.setup.roms.is_some() && !self.c64.is_at_prompt() {
            return Err("with ROMs, `run` needs BASIC's prompt".to_owned().into());
        }
        self.finish()?;
        match address {
            Some(address) => self.c64.start_at(address),
            None => self.case.program.start(&mut self.c64, &self.case.keys())?,
        }
        (self.has_started, self.unsettled) = (true, Some(FRAMES_AFTER_START));
        (self.ended, self.returned) = (None, None);
        (self.is_halted, self.has_left) = (false, false);
        Ok(())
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
