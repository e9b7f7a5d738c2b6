//! `rpg64 run`.

mod course;
mod debugging;
mod inputs;
mod memory;

use std::path::{Path, PathBuf};

use clap::Args;
use rpg64_emu::{Access, C64, ControlPort, Crash, Guard, Joystick, Sound, Stop};
use rpg64_language::diagnostics::{Checked, Diagnostic};
use serde_json::json;

use super::Answer;
use super::machine::Machine;
use super::output::{Kind, Outputs};
use crate::harness::media::Medium;
use crate::harness::profile::Measures;
use crate::harness::program::{self, Program};
use crate::harness::setup::Setup;
use crate::harness::{DEFAULT_SEED, RamPattern, words};
use course::Course;
use debugging::Debugging;
use inputs::Inputs;

#[derive(Args)]
pub struct Run {
    /// The PRG, disk image (D64, D71, D81, G64) or cartridge (CRT) to run
    program: PathBuf,
    /// Keys to press, each once the one before is taken, such as 'qaop{space}{return}'. Among them,
    /// '{joy2 fire}' taps a joystick, '{joy2 up+left 25}' holds it for 25 frames, and '{wait 50}' lets 50 pass
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    keys: Option<Inputs>,
    /// Hold a joystick from the start, such as `2:fire` or `1:up+left`
    #[arg(long, value_name = "PORT:POSITION", value_parser = inputs::held_joystick)]
    joystick: Option<(ControlPort, Joystick)>,
    /// Stop after this many frames in all [default: 100 after the last key; for a disk, cartridge or crunched game, 500 after any loading]
    #[arg(long, value_name = "N", conflicts_with = "cycles")]
    frames: Option<u64>,
    /// Stop after this many cycles in all
    #[arg(long, value_name = "N")]
    cycles: Option<u64>,
    #[command(flatten)]
    machine: Machine,
    /// Start at this address or label, as SYS would
    #[arg(long, value_name = "ADDRESS")]
    start: Option<String>,
    /// What RAM holds at power-on: `random`, or a byte such as `00` or `ff`
    #[arg(long, value_name = "PATTERN", default_value = "random")]
    ram: RamPattern,
    /// The seed of random RAM [default: 64]
    #[arg(long, value_name = "N")]
    seed: Option<u32>,
    /// The program's label file [default: one beside the program]
    #[arg(long, value_name = "FILE")]
    labels: Option<PathBuf>,
    /// Also stop at a read of memory never written, a stack overflow, any BRK or a hang
    #[arg(long)]
    guards: bool,
    /// Go on even when the program uses a byte of ROM that the built-in KERNAL does not have
    #[arg(long, conflicts_with = "guards")]
    no_guards: bool,
    /// Stop at a write to these addresses or labels, both included; may be repeated
    #[arg(long, value_name = "FIRST..LAST")]
    protect: Vec<String>,
    #[command(flatten)]
    debugging: Debugging,
    /// Write a picture of the final screen
    #[arg(long, value_name = "F.png")]
    screenshot: Option<PathBuf>,
    /// Write an animation of the whole run
    #[arg(long, value_name = "F.gif")]
    gif: Option<PathBuf>,
    /// Write the sound of the whole run
    #[arg(long, value_name = "F.wav")]
    wav: Option<PathBuf>,
    /// Write the 65,536 bytes of RAM
    #[arg(long, value_name = "F.bin")]
    dump: Option<PathBuf>,
    #[command(flatten)]
    measures: Measures,
}

impl Run {
    pub(super) fn run(&self, diagnostics: &mut Vec<Diagnostic>) -> Checked<Answer> {
        let program = Program::read(&self.program, self.labels.as_deref(), diagnostics)?;
        let (setup, labels) = (self.setup(&program)?, &program.labels);
        let views = self.debugging.views(labels).map_err(Diagnostic::error)?;
        let inputs = self.keys.clone().unwrap_or_default();
        let mut c64 = self.start(&program, &setup, &inputs).map_err(Diagnostic::error)?;
        self.machine.rehearse_writing(&program, &setup, &c64)?;
        let frame = c64.video().cycles_per_frame();
        let limit = self.cycles.or(self.frames.map(|frames| frames.saturating_mul(frame)));
        let stop = Course { c64: &mut c64, limit, program: &program, setup: &setup, warnings: diagnostics }
            .run(&inputs.0);
        let mut outputs = self.machine.changes(&program, &setup, &c64, diagnostics);
        self.add_recordings(&mut c64, stop, &mut outputs, diagnostics);
        outputs.write()?;
        let (name, exit_code) = match stop {
            Stop::Limit => ("limit", None),
            Stop::Basic => ("basic", None),
            Stop::Exit(code) => ("exit", Some(code)),
            Stop::Watch { access: Access::Execute, .. } => ("break", None),
            Stop::Watch { .. } => ("watch", None),
            _ => ("crash", None),
        };
        let (screen, cycles, cause) = (c64.screen_text(), c64.cycles(), c64.explain(stop, labels));
        if name == "crash" {
            let needs_roms = matches!(stop, Stop::Crash(Crash::UnknownRom(_)));
            let hint =
                if needs_roms { "; if it means to call the ROM, give real ones with `--roms`" } else { "" };
            diagnostics.push(Diagnostic::error(format!("{cause}{hint}")).with_details(c64.trace(labels)));
        }
        let mut json = json!({"stop": name, "exit_code": exit_code, "cycles": cycles, "screen": screen});
        let mut text = format!("{}\nstopped after {cycles} cycles: {cause}\n", screen.join("\n"));
        text += &debugging::report(&c64, stop, &views, labels, &mut json);
        text.extend(
            c64.profile().map(|profile| self.measures.report(&profile.routines(labels), labels, &mut json)),
        );
        Ok(Answer { text, json, succeeded: name != "crash" && exit_code.unwrap_or(0) == 0 })
    }

    fn setup(&self, program: &Program) -> Checked<Setup> {
        if self.seed.is_some() && !self.ram.is_random() {
            return Err(Diagnostic::error("`--seed` is for random RAM, and `--ram` gives a byte"));
        }
        if self.start.is_some() && matches!(program.medium, Medium::Cartridge(_)) {
            return Err(Diagnostic::error("`--start` is for a PRG or a disk; a cartridge starts itself"));
        }
        let seed = self.seed.unwrap_or(DEFAULT_SEED);
        let guards = match (self.guards, self.no_guards) {
            (true, _) => Guard::ALL,
            (_, true) => &[],
            _ => Guard::DEFAULT,
        };
        self.machine.setup(program, self.ram.with_seed(seed), seed, guards)
    }

    fn start(&self, program: &Program, setup: &Setup, inputs: &Inputs) -> Result<C64, String> {
        let (mut c64, labels) = (setup.load(program)?, &program.labels);
        match &self.start {
            Some(address) => c64.start_at(words::number(address, labels, words::ADDRESSES)? as u16),
            None => program.start(&mut c64, program::enters_a_line(&inputs.keys()))?,
        }
        if let Some((port, position)) = self.joystick {
            c64.joystick(port, position);
        }
        for range in &self.protect {
            c64.protect(words::addresses(range, labels)?);
        }
        self.debugging.set_watches(&mut c64, labels)?;
        if self.measures.are_wanted() {
            c64.start_profiling();
        }
        if self.gif.is_some() {
            c64.start_filming();
        }
        if self.wav.is_some() {
            c64.record_sound();
        }
        Ok(c64)
    }

    fn add_recordings(
        &self,
        c64: &mut C64,
        stop: Stop,
        outputs: &mut Outputs,
        warnings: &mut Vec<Diagnostic>,
    ) {
        if let Some((path, sound)) = self.wav.as_ref().zip(c64.take_sound()) {
            add_sound(outputs, path, &sound, warnings);
        }
        if let Some(path) = &self.screenshot {
            // A program may have left a raster interrupt behind, whose effect only the next frames show.
            let mut later = c64.clone();
            later.run(if stop == Stop::Basic { 2 * c64.video().cycles_per_frame() } else { 0 });
            outputs.add(path, Kind::Screenshot, later.picture().to_png());
        }
        if let Some(path) = &self.gif {
            outputs.add(path, Kind::Animation, c64.gif());
        }
        if let Some(path) = &self.dump {
            outputs.add(path, Kind::Dump, c64.ram());
        }
    }
}

pub fn add_sound(outputs: &mut Outputs, path: &Path, sound: &Sound, warnings: &mut Vec<Diagnostic>) {
    if sound.was_cut() {
        let (path, seconds) = (path.display(), Sound::MAX_SECONDS);
        warnings.push(Diagnostic::warning(format!("`{path}` holds only the first {seconds} seconds")));
    }
    outputs.add(path, Kind::Sound, sound.to_wav());
}
