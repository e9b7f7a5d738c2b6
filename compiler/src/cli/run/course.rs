//! Takes a started program through its inputs, to the end of the run.

use rpg64_emu::{C64, Joystick, Stop};
use rpg64_language::diagnostics::Diagnostic;

use super::inputs::Input;

/// With no limit given: how long a key may wait to be taken, and how long the run goes on after the last.
const FRAMES_PER_KEY: u64 = 500;
const FINAL_FRAMES: u64 = 100;

pub struct Course<'a> {
    pub c64: &'a mut C64,
    /// The cycles of the whole run, if the user gave them.
    pub limit: Option<u64>,
    pub has_roms: bool,
    pub warnings: &'a mut Vec<Diagnostic>,
}

impl Course<'_> {
    pub fn run(&mut self, inputs: &[Input]) -> Stop {
        for (taken, input) in inputs.iter().enumerate() {
            if let Err(stop) = self.give(*input) {
                let message = format!("the run ended with {taken} of {} keys taken", inputs.len());
                self.warnings.push(Diagnostic::warning(message));
                return stop;
            }
        }
        self.c64.run(self.cycles_left(FINAL_FRAMES))
    }

    fn frames(&self, frames: u64) -> u64 {
        frames * self.c64.video().cycles_per_frame()
    }

    fn cycles_left(&self, usual_frames: u64) -> u64 {
        self.limit.map_or(self.frames(usual_frames), |limit| limit.saturating_sub(self.c64.cycles()))
    }

    fn give(&mut self, input: Input) -> Result<(), Stop> {
        match input {
            Input::Key(key) => loop {
                match self.c64.tap(key, self.cycles_left(FRAMES_PER_KEY)) {
                    // A real BASIC takes the rest of the keys.
                    Err(Stop::Basic) if self.has_roms => {}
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
                Stop::Basic if self.has_roms => {}
                stop => return Err(stop),
            }
        }
        Ok(())
    }
}
