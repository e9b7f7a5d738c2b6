//! `rpg64 play`.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::Args;
use rpg64_emu::{ControlPort, Guard, Ram, Stop};
use rpg64_language::diagnostics::{Checked, Diagnostic};
use serde_json::json;

use super::Answer;
use super::default_pack::Packs;
use super::machine::Machine;
use super::output::{self, Kind, Outputs};
use crate::game::options::GameOptions;
use crate::game::packs::PackOptions;
use crate::harness::discover::{EXTENSION, has_extension};
use crate::harness::program::Program;
use crate::harness::setup::{Loading, Setup};
use crate::harness::{PORTS, media, packs};
use crate::layout::link::Layout;
use crate::layout::shipping::Shipping;
use crate::play::recording::{self, quoted};
use crate::play::{Session, terminal};

#[derive(Args)]
pub struct Play {
    /// Folders or names of built-in packs, or one PRG, disk or cartridge [default: this folder if it is a pack, else the sample game]
    #[arg(value_name = "PACK|PROGRAM")]
    paths: Vec<PathBuf>,
    /// Write the keys and the last screen as a new test file
    #[arg(long, value_name = "F.c64test", conflicts_with = "write")]
    record: Option<PathBuf>,
    /// Seed a pack's dice, and random RAM [default: a new seed each time]
    #[arg(long, value_name = "N")]
    seed: Option<u32>,
    /// The scene, or the scenario, to start with
    #[arg(long, value_name = "NAME")]
    scene: Option<String>,
    /// Start with the arrows and Tab as the joystick in this port; F9 changes that
    #[arg(long, value_name = "1|2", value_parser = port)]
    joystick: Option<ControlPort>,
    #[command(flatten)]
    machine: Machine,
    #[command(flatten)]
    options: PackOptions,
}

/// What is played, and all that a test needs to get the same program.
struct Played {
    program: Program,
    paths: Vec<PathBuf>,
    options: GameOptions,
}

impl Play {
    pub(super) fn run(&self, diagnostics: &mut Vec<Diagnostic>) -> Checked<Answer> {
        let seed = self.seed.unwrap_or_else(|| RandomState::new().hash_one(()) as u32);
        let Packs { paths, notice } = Packs::or_default(&self.paths);
        let played = self.read(paths, diagnostics)?;
        let program = &played.program;
        let setup = self.setup(program, seed)?;
        let mut session = self.start(program, &setup)?;
        let record = self.record.as_deref().map(new_test_file).transpose()?;
        if !io::stdin().is_terminal() || !io::stderr().is_terminal() {
            return Err(Diagnostic::error("`rpg64 play` needs a terminal; `rpg64 run --keys` does not"));
        }
        // A file that cannot be written is better found before the play than after it.
        record.iter().try_for_each(|path| test_file(path, "").rehearse())?;
        self.machine.rehearse_writing(program, &setup, &session.c64)?;
        let shown = terminal::play(&mut session);
        let screen = session.c64.screen_text();
        let mut text = format!("{}\n{notice}played with seed {seed}\n", screen.join("\n").trim_end());
        let changes = self.machine.changes(program, &setup, &session.c64, diagnostics);
        if record.is_none() {
            changes.write()?;
        } else if !changes.is_empty() {
            let why =
                "the files that the program saved are not kept, so that the test finds the folder as you did";
            diagnostics.push(Diagnostic::warning(why));
        }
        if let Some(path) = record {
            let test = self.settings(&played, seed, &path) + &recording::steps(&session);
            test_file(&path, &test).write().map_err(|error| error.with_details(test))?;
            text += &format!("recorded {} keys in {}\n", session.key_count(), path.display());
        }
        shown.map_err(|error| Diagnostic::error(format!("the terminal failed: {error}")))?;
        let succeeded = matches!(session.stop, Stop::Limit | Stop::Basic | Stop::Exit(0));
        if !succeeded {
            let cause = session.c64.explain(session.stop, &program.labels);
            diagnostics.push(Diagnostic::error(cause).with_details(session.c64.trace(&program.labels)));
        }
        Ok(Answer { text, json: json!({"seed": seed, "screen": screen}), succeeded })
    }

    fn read(&self, paths: Vec<PathBuf>, warnings: &mut Vec<Diagnostic>) -> Checked<Played> {
        let options = GameOptions { packs: self.options.clone(), ..GameOptions::default() };
        let mut options = options.starting_at(self.scene.as_ref());
        let program = match &paths[..] {
            [prg] if media::names_a_program(prg) || prg.is_file() => {
                if options.change_the_game() {
                    return Err(Diagnostic::error(
                        "`--scene`, `--lang` and `--set` are for packs, and this is a built program",
                    ));
                }
                let program = Program::read(prg, None, warnings)?;
                self.options.judge(warnings)?;
                program
            }
            _ => {
                let mut catalogue = options.load(&paths, warnings)?;
                let own_layout = catalogue.layout;
                catalogue.layout = own_layout.roomy();
                let game = options.make(&catalogue, None, &Shipping::default(), warnings)?;
                if own_layout == Layout::Bank && game.product.link(None, own_layout).is_err() {
                    options.layout = Some(Layout::Extended);
                }
                packs::program(game, &paths)?
            }
        };
        Ok(Played { program, paths, options })
    }

    /// On the machine that a test with these settings gets.
    fn setup(&self, program: &Program, seed: u32) -> Checked<Setup> {
        let guards = if program.stats.is_some() { Guard::ALL } else { Guard::DEFAULT };
        self.machine.setup(program, Ram::Junk(seed.into()), seed, guards)
    }

    fn start(&self, program: &Program, setup: &Setup) -> Checked<Session> {
        let mut c64 = setup.load(program).map_err(Diagnostic::error)?;
        program.start(&mut c64, false).map_err(Diagnostic::error)?;
        Ok(Session::new(c64, self.joystick))
    }

    fn settings(&self, Played { program, paths, options }: &Played, seed: u32, test: &Path) -> String {
        let line = |setting: &str, path: &Path| format!("{setting} {}\n", quoted(&as_seen_from(test, path)));
        let kind = if program.stats.is_some() { "pack" } else { "program" };
        let mut text = String::from_iter(paths.iter().map(|path| line(kind, path)));
        text.extend(self.machine.roms.iter().map(|folder| line("roms", folder)));
        text.extend(self.machine.disk.iter().map(|disk| line("disk", disk)));
        text += if self.machine.loading == Loading::Timed { "loading timed\n" } else { "" };
        text += &format!("seed {seed}\n{}", if self.machine.ntsc { "video ntsc\n" } else { "" });
        if program.stats.is_some() {
            text += if options.layout == Some(Layout::Extended) { "layout extended\n" } else { "" };
            text += &format!("lang {}\n", quoted(&options.packs.lang));
            for (key, value) in &options.packs.settings {
                text += &format!("set {}\n", quoted(&format!("{key}={value}")));
            }
        }
        text + "\n"
    }
}

fn port(text: &str) -> Result<ControlPort, &'static str> {
    PORTS.into_iter().find(|(name, _)| *name == text).map(|(_, port)| port).ok_or("the ports are 1 and 2")
}

fn test_file(path: &Path, text: &str) -> Outputs {
    let mut outputs = Outputs::sparing(Vec::new());
    outputs.add(path, Kind::New, text);
    outputs
}

fn new_test_file(path: &Path) -> Checked<PathBuf> {
    let path =
        if has_extension(path, EXTENSION) { path.to_owned() } else { path.with_added_extension(EXTENSION) };
    match path.exists() {
        true => Err(Diagnostic::error(format!(
            "`{}` exists; record under another name, or remove it",
            path.display()
        ))),
        false => Ok(path),
    }
}

/// The name of a built-in pack stays as it is.
fn as_seen_from(test: &Path, path: &Path) -> String {
    let relative = || pathdiff::diff_paths(path.canonicalize().ok()?, output::resolve(test).ok()?.parent()?);
    let path = relative().unwrap_or_else(|| path.to_owned());
    // Only `/` works on every host, and the test may run on another.
    let separator = if path.is_relative() { "/" } else { std::path::MAIN_SEPARATOR_STR };
    let shown = path.display().to_string().replace(std::path::MAIN_SEPARATOR, separator);
    if shown.is_empty() { ".".to_owned() } else { shown }
}
