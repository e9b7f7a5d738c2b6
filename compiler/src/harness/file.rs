//! Turns a test file into cases, and reads or builds the programs that they test.

use std::path::PathBuf;
use std::sync::Arc;

use rpg64_emu::{Guard, Roms};

use super::discover::{Subject, TestFile, is_same_file};
use super::program::{self, Program, Setup};
use super::script::{Case, Step};
use super::settings::{Settings, Variant};
use super::words::{Word, Words};
use super::{packs, steps};
use crate::cli::packs::PackOptions;
use crate::diagnostics::{Checked, Diagnostic, Location};

/// What the command line gives to every test that does not choose for itself.
#[derive(Default)]
pub struct Defaults {
    pub roms: Option<Arc<Roms>>,
    pub labels: Option<PathBuf>,
    pub guards: bool,
    pub packs: PackOptions,
}

#[derive(Clone, Default)]
struct Draft {
    name: Option<Word>,
    settings: Settings,
    /// With their line numbers.
    steps: Vec<(usize, Words)>,
}

/// All that decides what a program is.
#[derive(PartialEq)]
enum ProgramKey {
    Prg { path: PathBuf, labels: Option<PathBuf> },
    Packs { paths: Vec<PathBuf>, options: PackOptions, seed: u32 },
}

pub struct Reader<'a> {
    defaults: Defaults,
    programs: Vec<(ProgramKey, Arc<Program>)>,
    warnings: &'a mut Vec<Diagnostic>,
}

/// Every test starts with what stands before the first. A file with no `test` line is one test.
fn drafts(file: &Location) -> Checked<Vec<Draft>> {
    let mut drafts = vec![Draft::default()];
    for (number, line) in (1..).zip(file.lines()) {
        if let Some(name) = test_name(&line)? {
            if drafts.iter().flat_map(|draft| &draft.name).any(|other| other.text == name.text) {
                return Err(name.at.error("another test in this file has this name"));
            }
            drafts.push(Draft { name: Some(name), ..drafts[0].clone() });
            continue;
        }
        let (mut words, last) = (Words::split(line)?, drafts.len() - 1);
        if !words.is_empty() && !drafts[last].settings.read(&mut words)? {
            drafts[last].steps.push((number, words));
        }
    }
    if drafts.len() > 1 || drafts[0].steps.is_empty() {
        drafts.remove(0);
    }
    Ok(drafts)
}

/// A name is free text, so it is not split into words.
fn test_name(line: &Location) -> Checked<Option<Word>> {
    let (first, rest) = line.text().split_once(char::is_whitespace).unwrap_or((line.text(), ""));
    let name = rest.split(" #").next().unwrap_or_default().trim();
    let name = name.strip_prefix('"').and_then(|name| name.strip_suffix('"')).unwrap_or(name);
    match first.eq_ignore_ascii_case("test") {
        true if name.is_empty() => Err(line.error("this test needs a name")),
        is_test => Ok(is_test.then(|| Word { text: name.to_owned(), is_quoted: false, at: line.clone() })),
    }
}

impl<'a> Reader<'a> {
    pub fn new(defaults: Defaults, warnings: &'a mut Vec<Diagnostic>) -> Self {
        Self { defaults, programs: Vec::new(), warnings }
    }

    pub fn cases(&mut self, file: &TestFile) -> Checked<Vec<Case>> {
        let cases = drafts(&file.contents)?
            .iter()
            .map(|draft| self.variants(draft, file))
            .collect::<Checked<Vec<_>>>();
        Ok(cases?.into_iter().flatten().collect())
    }

    fn variants(&mut self, Draft { name, settings, steps }: &Draft, file: &TestFile) -> Checked<Vec<Case>> {
        let at = name.as_ref().map_or(&file.contents, |name| &name.at);
        let path = |word: &Option<Word>| word.as_ref().map(|word| file.beside(&word.text));
        let folder_or_name = |word: &Word| {
            Some(file.beside(&word.text)).filter(|folder| folder.is_dir()).unwrap_or(word.text.clone().into())
        };
        let packs = (!settings.packs.is_empty())
            .then(|| Subject::Packs(settings.packs.iter().map(folder_or_name).collect()));
        let subject = path(&settings.program).map(Subject::Prg).or(packs).or(file.subject.clone());
        let subject = subject
            .ok_or_else(|| at.error("this test has no program: add a line such as `program game.prg`"))?;
        if let Some(wanted) = &file.only_for
            && !matches!(&subject, Subject::Prg(prg) if is_same_file(prg, wanted))
        {
            return Ok(Vec::new());
        }
        if steps.is_empty() {
            return Err(at.error("this test does nothing"));
        }
        for word in
            [&settings.program, &settings.labels, &settings.roms, &settings.disk].into_iter().flatten()
        {
            if !file.beside(&word.text).exists() {
                return Err(word.at.error(format!("there is no `{}`", file.beside(&word.text).display())));
            }
        }
        let is_pack = matches!(subject, Subject::Packs(_));
        if !is_pack && (settings.lang.is_some() || !settings.game_settings.is_empty()) {
            return Err(at.error("`lang`, `scene` and `set` are for packs, and this tests a PRG"));
        }
        let usual_guards = if is_pack || self.defaults.guards { Guard::ALL } else { &[] };
        let guards = settings.guards.as_deref().unwrap_or(usual_guards);
        let roms = path(&settings.roms).map(|folder| program::read_roms(&folder)).transpose()?;
        let roms = roms.or(self.defaults.roms.clone());
        let labels = path(&settings.labels).or(self.defaults.labels.clone());
        let mut options = self.defaults.packs.clone();
        options.lang = settings.lang.clone().unwrap_or(options.lang);
        options.settings.extend(settings.game_settings.iter().cloned());
        let stem = file.path.file_stem().unwrap_or_default().to_string_lossy();
        let case = |variant: Variant| {
            let program = self.program(match subject.clone() {
                Subject::Prg(path) => ProgramKey::Prg { path, labels: labels.clone() },
                Subject::Packs(paths) => {
                    ProgramKey::Packs { paths, options: options.clone(), seed: variant.seed }
                }
            })?;
            let step = |(line, words): &(usize, Words)| {
                let action = steps::read(&mut words.clone(), &program, file)?;
                Ok(Step { line: *line, text: words.line.text().to_owned(), action })
            };
            let (video, ram, disk) = (variant.video, variant.ram, path(&settings.disk));
            Ok(Case {
                file: file.path.display().to_string(),
                name: format!("{}{}", name.as_ref().map_or(stem.as_ref(), |name| &name.text), variant.suffix),
                setup: Setup { video, ram, guards: guards.to_vec(), roms: roms.clone(), disk },
                timeout_frames: settings.timeout_frames,
                steps: steps.iter().map(step).collect::<Checked<_>>()?,
                program,
            })
        };
        settings.variants().into_iter().map(case).collect()
    }

    fn program(&mut self, key: ProgramKey) -> Checked<Arc<Program>> {
        if let Some((_, program)) = self.programs.iter().find(|(known, _)| *known == key) {
            return Ok(program.clone());
        }
        let program = Arc::new(match &key {
            ProgramKey::Prg { path, labels } => Program::read(path, labels.as_deref(), self.warnings)?,
            ProgramKey::Packs { paths, options, seed } => packs::build(paths, options, *seed, self.warnings)?,
        });
        self.programs.push((key, program.clone()));
        Ok(program)
    }
}
