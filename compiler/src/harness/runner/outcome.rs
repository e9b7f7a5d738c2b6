//! What there is to report of a case that has run.

use rpg64_emu::{Profile, Sound};

use super::Runner;
use crate::harness::checks::{self, Mismatch};
use crate::harness::printing::Printed;
use crate::harness::script::{Case, Step};
use crate::harness::stored::Found;

#[derive(Default)]
pub struct Outcome {
    pub cycles: u64,
    pub failure: Option<Failure>,
    /// Empty unless new screens are accepted.
    pub found: Vec<Found>,
    pub printed: Vec<Printed>,
    pub gif: Option<Vec<u8>>,
    pub sound: Option<Sound>,
}

pub struct Failure {
    /// The one that has the line.
    pub file: String,
    pub line: usize,
    pub step: String,
    pub message: String,
    /// The program crashed, or a guard stopped it.
    pub is_crash: bool,
    /// The screen and the last instructions.
    pub details: String,
    pub screenshot: Option<Vec<u8>>,
}

impl Failure {
    fn at(step: &Step, message: String) -> Self {
        Self {
            file: step.file.clone(),
            line: step.line,
            step: step.text.clone(),
            message,
            is_crash: false,
            details: String::new(),
            screenshot: None,
        }
    }
}

impl Outcome {
    pub(super) fn not_loaded(case: &Case, message: String) -> Self {
        Self { failure: Some(Failure::at(&case.steps[0], message)), ..Self::default() }
    }
}

impl Runner<'_> {
    pub(super) fn conclude(mut self) -> (Outcome, Option<Profile>) {
        let last = &self.case.steps[self.case.steps.len() - 1];
        let failure = self.failure.take().or_else(|| self.finish().err().map(|mismatch| (last, mismatch)));
        let (sound, c64) = (self.c64.take_sound(), &self.c64);
        let failure = failure.map(|(step, Mismatch { message, screen })| {
            let screen = screen.unwrap_or_else(|| checks::numbered_rows(c64));
            let left_out = c64.disk().map(|disk| disk.left_out()).unwrap_or_default();
            let left_out = String::from_iter(left_out.iter().map(|sentence| format!("{sentence}\n")));
            Failure {
                is_crash: self.has_crashed,
                details: format!("{left_out}{screen}\n{}", c64.trace(&self.labels)),
                screenshot: Some(c64.picture().to_png()),
                ..Failure::at(step, message)
            }
        });
        let gif = self.options.films.then(|| c64.gif());
        (
            Outcome { cycles: c64.cycles(), failure, found: self.found, printed: self.printed, gif, sound },
            c64.profile(),
        )
    }
}
