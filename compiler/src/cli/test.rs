//! `rpg64 test`.

use std::collections::HashSet;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, ValueEnum};
use rpg64_language::diagnostics::{Checked, Diagnostic};
use serde_json::Value;

use super::Answer;
use super::output::{Kind, Outputs};
use super::run::add_sound;
use crate::game::options::GameOptions;
use crate::harness::profile::Measures;
use crate::harness::report::Report;
use crate::harness::{self, Case, Defaults, Options, Reader, discover, setup};

const BAD_INPUT_STATUS: u8 = 3;
const NO_TESTS_STATUS: u8 = 4;
const CRASH_STATUS: u8 = 5;
const MAX_FILE_STEM: usize = 80;

#[derive(Args)]
pub struct Test {
    /// Packs, PRGs, disks, cartridges, test files, or folders to search for .c64test files
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// Run only the tests whose `FILE: NAME` contains this; may be repeated
    #[arg(short, long, value_name = "TEXT", allow_hyphen_values = true)]
    filter: Vec<String>,
    /// Make each filter match a whole `FILE: NAME`
    #[arg(long, requires = "filter")]
    exact: bool,
    /// Store the screens and screenshots that are missing or differ
    #[arg(long)]
    accept: bool,
    /// How many tests run at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "F.xml")]
    junit: Option<PathBuf>,
    /// Write a picture of the final screen of each test that fails
    #[arg(long, value_name = "DIR")]
    screenshots: Option<PathBuf>,
    /// Write an animated GIF of each test
    #[arg(long, value_name = "DIR")]
    gifs: Option<PathBuf>,
    /// Write the sound of each test
    #[arg(long, value_name = "DIR")]
    wavs: Option<PathBuf>,
    #[command(flatten)]
    measures: Measures,
    /// Turn all the guards on for PRGs too
    #[arg(long)]
    guards: bool,
    /// The label file of the PRG [default: one beside it]
    #[arg(long, value_name = "FILE")]
    labels: Option<PathBuf>,
    /// Boot the BASIC, KERNAL and character ROMs in this folder
    #[arg(long, value_name = "DIR")]
    roms: Option<PathBuf>,
    /// Exit with 3 for wrong input, 4 for no tests and 5 for a crash, and not with 1 for all
    #[arg(long)]
    detailed_status: bool,
    #[command(flatten)]
    game: GameOptions,
}

impl Test {
    pub(super) fn run(&self, diagnostics: &mut Vec<Diagnostic>) -> Checked<Answer> {
        let (all, files_read) = self.read_cases(diagnostics)?;
        let stored_screens = Vec::from_iter(all.iter().flat_map(Case::stored_screens));
        let found = all.len();
        let cases: Vec<Case> = all.into_iter().filter(|case| self.is_wanted(&case.id())).collect();
        let options = Options {
            accepts: self.accept,
            profiles: self.measures.are_wanted(),
            films: self.gifs.is_some(),
            records_sound: self.wavs.is_some(),
        };
        let jobs = self.jobs.or(std::thread::available_parallelism().ok()).unwrap_or(NonZeroUsize::MIN);
        let (outcomes, measured) = harness::run_all(&cases, options, jobs);
        let report =
            Report { cases: &cases, outcomes: &outcomes, measured: &measured, command: self.command() };
        let accepted = harness::files_to_accept(&outcomes)?;
        let stored: String =
            accepted.iter().map(|(path, _)| format!("stored {}\n", path.display())).collect();
        let replaced: HashSet<_> = accepted.iter().map(|(path, _)| path).collect();
        let kept = stored_screens.into_iter().filter(|path| !replaced.contains(path));
        let mut outputs = Outputs::sparing(files_read.into_iter().chain(kept).collect());
        accepted.into_iter().for_each(|(path, contents)| outputs.add(path, Kind::Requested, contents));
        self.add_reports(&report, &mut outputs, diagnostics)?;
        outputs.write()?;
        if cases.is_empty() {
            diagnostics.push(Diagnostic::error(match found {
                0 => format!("no test was found; test files end in `.{}`", discover::EXTENSION),
                _ => format!("none of the {found} tests matches the filter"),
            }));
        }
        let mut json = report.json();
        let text = report.text() + &report.measures(&self.measures, &mut json) + &stored + &report.summary();
        Ok(Answer { text, json, succeeded: !cases.is_empty() && report.failures().next().is_none() })
    }

    pub(super) fn failure_status(&self, answer: &Value) -> ExitCode {
        match answer["tests"].as_array() {
            _ if !self.detailed_status => ExitCode::FAILURE,
            None => BAD_INPUT_STATUS.into(),
            Some(tests) if tests.is_empty() => NO_TESTS_STATUS.into(),
            Some(tests) if tests.iter().any(|test| test["failure"]["crash"] == true) => CRASH_STATUS.into(),
            Some(_) => ExitCode::FAILURE,
        }
    }

    /// Also gives the files that were read for them, but for stored screens.
    fn read_cases(&self, warnings: &mut Vec<Diagnostic>) -> Checked<(Vec<Case>, Vec<PathBuf>)> {
        let roms = self.roms.as_deref().map(setup::read_roms).transpose()?;
        let defaults =
            Defaults { roms, labels: self.labels.clone(), guards: self.guards, game: self.game.clone() };
        let (mut reader, mut cases) = (Reader::new(defaults, warnings), Vec::new());
        for file in discover::find(&self.paths)? {
            cases.extend(reader.cases(&file)?);
        }
        let files_read = reader.files_read();
        self.game.packs.judge(warnings)?;
        self.refuse_idle_options(&cases)?;
        Ok((cases, files_read))
    }

    fn refuse_idle_options(&self, cases: &[Case]) -> Checked<()> {
        let packs = cases.iter().filter(|case| case.program.stats.is_some()).count();
        let prgs = cases.len() - packs;
        if packs == 0 && prgs > 0 && self.game.change_the_game() {
            return Err(Diagnostic::error(
                "`--lang`, `--set`, `--layout` and `--opt` are for packs, and these tests are of PRGs",
            ));
        }
        if prgs == 0 && packs > 0 && self.labels.is_some() {
            return Err(Diagnostic::error("`--labels` is for a PRG, and these tests are of packs"));
        }
        Ok(())
    }

    fn is_wanted(&self, id: &str) -> bool {
        let matches = |filter: &String| {
            if self.exact { id == filter } else { id.to_lowercase().contains(&filter.to_lowercase()) }
        };
        self.filter.is_empty() || self.filter.iter().any(matches)
    }

    /// All that decides how a test runs.
    fn command(&self) -> Vec<String> {
        let mut words = vec!["rpg64".to_owned(), "test".to_owned()];
        words.extend(self.paths.iter().map(|path| path.display().to_string()));
        for (flag, path) in [("--labels", &self.labels), ("--roms", &self.roms)] {
            words.extend(path.iter().flat_map(|path| [flag.to_owned(), path.display().to_string()]));
        }
        words.extend(self.guards.then(|| "--guards".to_owned()));
        let (given, usual) = (&self.game, GameOptions::default());
        for (flag, value, usual) in [
            ("--lang", given.packs.lang.clone(), usual.packs.lang),
            ("--layout", given.layout.map(name_of).unwrap_or_default(), String::new()),
            ("--opt", name_of(given.opt), name_of(usual.opt)),
        ] {
            if value != usual {
                words.extend([flag.to_owned(), value]);
            }
        }
        for (key, value) in &given.packs.settings {
            words.extend(["--set".to_owned(), format!("{key}={value}")]);
        }
        words
    }

    fn add_reports(
        &self,
        report: &Report,
        outputs: &mut Outputs,
        warnings: &mut Vec<Diagnostic>,
    ) -> Checked<()> {
        if let Some(path) = &self.junit {
            let xml = report
                .junit()
                .map_err(|error| Diagnostic::error(format!("cannot write JUnit XML: {error}")))?;
            outputs.add(path, Kind::JUnit, xml);
        }
        for (number, (case, outcome)) in (1..).zip(report.cases.iter().zip(report.outcomes)) {
            let words = case.name.split(|next: char| !next.is_alphanumeric()).filter(|word| !word.is_empty());
            let stem: String =
                format!("{number}-{}", Vec::from_iter(words).join("-")).chars().take(MAX_FILE_STEM).collect();
            let screenshot = outcome.failure.as_ref().and_then(|failure| failure.screenshot.as_deref());
            if let (Some(folder), Some(png)) = (&self.screenshots, screenshot) {
                outputs.add(folder.join(format!("{stem}.png")), Kind::Screenshot, png);
            }
            if let (Some(folder), Some(gif)) = (&self.gifs, outcome.gif.as_deref()) {
                outputs.add(folder.join(format!("{stem}.gif")), Kind::Animation, gif);
            }
            if let (Some(folder), Some(sound)) = (&self.wavs, &outcome.sound) {
                add_sound(outputs, &folder.join(format!("{stem}.wav")), sound, warnings);
            }
        }
        Ok(())
    }
}

/// As it is written on the command line.
fn name_of(value: impl ValueEnum) -> String {
    value.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}
