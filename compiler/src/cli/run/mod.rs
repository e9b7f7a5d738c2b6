//! `rpg64 run`.

mod course;
mod inputs;
mod memory;

use std::path::PathBuf;

use clap::Args;
use rpg64_emu::{C64, Guard, Stop, Video};
use rpg64_language::diagnostics::{Checked, Diagnostic};
use serde_json::json;

use course::Course;
use inputs::Inputs;
use memory::MemoryView;

use super::Answer;
use super::output::{Kind, Outputs};
use crate::harness::profile::Measures;
use crate::harness::program::{self, Program, Setup};
use crate::harness::{DEFAULT_SEED, RamPattern, words};

#[derive(Args)]
pub struct Run {
    /// The program to load and run
    prg: PathBuf,
    /// Keys to press, each once the one before is taken, such as 'qaop{space}{return}'. Among them,
    /// '{joy2 fire}' taps a joystick, '{joy2 up+left 25}' holds it for 25 frames, and '{wait 50}' lets 50 pass
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    keys: Option<Inputs>,
    /// Stop after this many frames in all [default: 100 after the last key]
    #[arg(long, value_name = "N", conflicts_with = "cycles")]
    frames: Option<u64>,
    /// Stop after this many cycles in all
    #[arg(long, value_name = "N")]
    cycles: Option<u64>,
    /// Be an NTSC machine, not a PAL one
    #[arg(long)]
    ntsc: bool,
    /// Boot the BASIC, KERNAL and character ROMs in this folder
    #[arg(long, value_name = "DIR")]
    roms: Option<PathBuf>,
    /// Let the program load from this folder, and save to it, as drive 8
    #[arg(long, value_name = "DIR", conflicts_with = "roms")]
    disk: Option<PathBuf>,
    /// Start at this address or label, as SYS would
    #[arg(long, value_name = "ADDRESS")]
    start: Option<String>,
    /// What RAM holds at power-on: `random`, or a byte such as `00` or `ff`
    #[arg(long, value_name = "PATTERN", default_value = "random")]
    ram: RamPattern,
    /// The seed of random RAM [default: 64]
    #[arg(long, value_name = "N")]
    seed: Option<u32>,
    /// The program's label file [default: one beside the PRG]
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
    /// Show the bytes at these addresses or labels at the end, such as `lives` or `map..map+39`; may be repeated
    #[arg(long, value_name = "FIRST[..LAST]")]
    memory: Vec<String>,
    /// Write a picture of the final screen
    #[arg(long, value_name = "F.png")]
    screenshot: Option<PathBuf>,
    /// Write an animation of the whole run
    #[arg(long, value_name = "F.gif")]
    gif: Option<PathBuf>,
    /// Write the 65,536 bytes of RAM
    #[arg(long, value_name = "F.bin")]
    dump: Option<PathBuf>,
    #[command(flatten)]
    measures: Measures,
}

impl Run {
    pub(super) fn run(&self, diagnostics: &mut Vec<Diagnostic>) -> Checked<Answer> {
        let program = Program::read(&self.prg, self.labels.as_deref(), diagnostics)?;
        let (mut c64, labels) = (self.start(&program)?, &program.labels);
        let views = self.memory.iter().map(|text| MemoryView::read(text, labels));
        let views: Vec<_> = views.collect::<Result<_, _>>().map_err(Diagnostic::error)?;
        let stop = self.play(&mut c64, diagnostics);
        diagnostics.extend(program::unclosed_files(&c64).map(Diagnostic::warning));
        self.write_files(&program, &c64, stop)?;
        let (name, exit_code) = match stop {
            Stop::Limit => ("limit", None),
            Stop::Basic => ("basic", None),
            Stop::Exit(code) => ("exit", Some(code)),
            _ => ("crash", None),
        };
        let (screen, cycles, cause) = (c64.screen_text(), c64.cycles(), c64.explain(stop, labels));
        if name == "crash" {
            diagnostics.push(Diagnostic::error(&cause).with_details(c64.trace(labels)));
        }
        let mut json = json!({"stop": name, "exit_code": exit_code, "cycles": cycles, "screen": screen});
        json["memory"] = views.iter().map(|view| view.json(&c64)).collect();
        let measures =
            c64.profile().map(|profile| self.measures.report(&profile.routines(labels), labels, &mut json));
        Ok(Answer {
            text: format!(
                "{}\nstopped after {cycles} cycles: {cause}\n{}{}",
                screen.join("\n"),
                String::from_iter(views.iter().map(|view| view.text(&c64))),
                measures.unwrap_or_default()
            ),
            json,
            succeeded: name != "crash" && exit_code.unwrap_or(0) == 0,
        })
    }

    fn start(&self, program: &Program) -> Checked<C64> {
        if self.seed.is_some() && !self.ram.is_random() {
            return Err(Diagnostic::error("`--seed` is for random RAM, and `--ram` gives a byte"));
        }
        let seed = self.seed.unwrap_or(DEFAULT_SEED);
        let guards = match (self.guards, self.no_guards) {
            (true, _) => Guard::ALL,
            (_, true) => &[],
            _ => Guard::DEFAULT,
        };
        let setup = Setup {
            video: if self.ntsc { Video::Ntsc } else { Video::Pal },
            ram: self.ram.with_seed(seed),
            seed,
            guards: guards.to_vec(),
            roms: self.roms.as_deref().map(program::read_roms).transpose()?,
            disk: self.disk.clone(),
        };
        let mut c64 = setup.load(program).map_err(Diagnostic::error)?;
        match self.start.as_ref().map(|text| words::number(text, &program.labels, words::ADDRESSES)) {
            Some(address) => c64.start_at(address.map_err(Diagnostic::error)? as u16),
            None => program
                .start(&mut c64, program::enters_a_line(&self.inputs().keys()))
                .map_err(Diagnostic::error)?,
        }
        for range in &self.protect {
            c64.protect(words::addresses(range, &program.labels).map_err(Diagnostic::error)?);
        }
        if self.measures.are_wanted() {
            c64.start_profiling();
        }
        if self.gif.is_some() {
            c64.start_filming();
        }
        Ok(c64)
    }

    fn inputs(&self) -> Inputs {
        self.keys.clone().unwrap_or_default()
    }

    fn play(&self, c64: &mut C64, warnings: &mut Vec<Diagnostic>) -> Stop {
        let frame = c64.video().cycles_per_frame();
        let limit = self.cycles.or(self.frames.map(|frames| frames.saturating_mul(frame)));
        Course { c64, limit, has_roms: self.roms.is_some(), warnings }.run(&self.inputs().0)
    }

    fn write_files(&self, program: &Program, c64: &C64, stop: Stop) -> Checked<()> {
        let screenshot = || {
            // A program may have left a raster interrupt behind, whose effect only the next frames show.
            let mut later = c64.clone();
            later.run(if stop == Stop::Basic { 2 * c64.video().cycles_per_frame() } else { 0 });
            later.picture().to_png()
        };
        let mut outputs = Outputs::sparing(program.files_read.clone());
        for change in c64.disk().map(|disk| disk.changes()).unwrap_or_default() {
            use rpg64_emu::FolderChange::{Create, Replace};
            if let Create(path, contents) | Replace(path, contents) = change {
                outputs.add(path, Kind::Requested, contents);
            }
        }
        if let Some(path) = &self.screenshot {
            outputs.add(path, Kind::Screenshot, screenshot());
        }
        if let Some(path) = &self.gif {
            outputs.add(path, Kind::Animation, c64.gif());
        }
        if let Some(path) = &self.dump {
            outputs.add(path, Kind::Dump, c64.ram());
        }
        outputs.write()
    }
}
