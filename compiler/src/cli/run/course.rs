//! Takes a started program through its inputs, to the end of the run.

use rpg64_emu::{C64, Joystick, Stop};
use rpg64_language::diagnostics::Diagnostic;

use super::inputs::Input;
use crate::harness::media::Medium;
use crate::harness::patience::Patience;
use crate::harness::program::Program;
use crate::harness::setup::Setup;
use crate::layout::crunch::is_crunched;

/// With no limit given: how long a key may wait to be taken, and how long the run goes on after the last.
const FRAMES_PER_KEY: u64 = 500;
const FINAL_FRAMES: u64 = 100;
/// A crunched game, and many on a disk or a cartridge, unpack themselves for seconds before they show anything.
const FINAL_FRAMES_IF_PACKED: u64 = 500;

pub struct Course<'a> {
    pub c64: &'a mut C64,
    /// The cycles of the whole run, if the user gave them.
    pub limit: Option<u64>,
    pub program: &'a Program,
    pub setup: &'a Setup,
    pub warnings: &'a mut Vec<Diagnostic>,
}

impl Course<'_> {
    pub fn run(&mut self, inputs: &[Input]) -> Stop {
        for (taken, input) in inputs.iter().enumerate() {
            let is_first_key = taken == 0 && matches!(input, Input::Key(_));
            let frames = if is_first_key { self.program.frames_before_keys() } else { 0 };
            if let Err(stop) = self.wait(frames).and_then(|()| self.give(*input)) {
                let message = format!("the run ended with {taken} of {} keys taken", inputs.len());
                self.warnings.push(Diagnostic::warning(message));
                return stop;
            }
        }
        let is_plain = matches!(&self.program.medium, Medium::Prg(prg) if !is_crunched(prg));
        self.patience(if is_plain { FINAL_FRAMES } else { FINAL_FRAMES_IF_PACKED }).run(self.c64)
    }

    fn frames(&self, frames: u64) -> u64 {
        frames * self.c64.video().cycles_per_frame()
    }

    fn cycles_left(&self, usual_frames: u64) -> u64 {
        self.limit.map_or(self.frames(usual_frames), |limit| limit.saturating_sub(self.c64.cycles()))
    }

    fn patience(&self, usual_frames: u64) -> Patience {
        let outlasts_loading = self.limit.is_none() && self.setup.may_load_slowly(self.program);
        Patience { cycles: self.cycles_left(usual_frames), outlasts_loading }
    }

    fn give(&mut self, input: Input) -> Result<(), Stop> {
        match input {
            Input::Key(key) => loop {
                match self.patience(FRAMES_PER_KEY).tap(self.c64, key) {
                    // A real BASIC takes the rest of the keys.
                    Err(Stop::Basic) if self.setup.roms.is_some() => {}
                    outcome => return outcome,
                }
            },
            Input::Push { port, position, frames, rest_frames } => {
                self.c64.joystick(port, position);
                self.wait(frames)?;
                self.c64.joystick(port, Joystick::CENTRE);
                self.wait(rest_frames)
            }
            Input::Wait { frames } => self.wait(frames),
        }
    }

    fn wait(&mut self, frames: u64) -> Result<(), Stop> {
        let end = self.c64.cycles() + self.frames(frames);
        while self.c64.cycles() < end {
            match self.c64.run((end - self.c64.cycles()).min(self.cycles_left(frames))) {
                Stop::Limit if self.c64.cycles() >= end => {}
                Stop::Basic if self.setup.roms.is_some() => {}
                stop => return Err(stop),
            }
        }
        Ok(())
    }
}
