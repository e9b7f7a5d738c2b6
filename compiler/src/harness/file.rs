//! Turns a test file into cases.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use rpg64_emu::{Guard, Roms};
use rpg64_language::diagnostics::{Checked, Diagnostic, Location};

use super::discover::{Subject, TestFile, identity};
use super::program::{Program, Setup};
use super::programs::Programs;
use super::script::{Case, Step};
use super::settings::{Settings, Variant};
use super::steps;
use super::words::{Word, Words};
use crate::game::options::GameOptions;

/// What the command line gives to every test that does not choose for itself.
#[derive(Default)]
pub struct Defaults {
    pub roms: Option<Arc<Roms>>,
    pub labels: Option<PathBuf>,
    pub guards: bool,
    pub game: GameOptions,
}

#[derive(Default)]
struct Draft {
    name: Option<Word>,
    settings: Settings,
    /// With their line numbers.
    steps: Vec<(usize, Words)>,
}

pub struct Reader<'a> {
    defaults: Defaults,
    programs: Programs,
    test_files: Vec<PathBuf>,
    warnings: &'a mut Vec<Diagnostic>,
}

/// Every test starts with what stands before the first. A file with no `test` line is one test.
fn drafts(file: &Location) -> Checked<Vec<Draft>> {
    let (mut drafts, mut names) = (vec![Draft::default()], HashSet::new());
    for (number, line) in (1..).zip(file.lines()) {
        if let Some(name) = test_name(&line)? {
            if !names.insert(name.text.clone()) {
                return Err(name.at.error("another test in this file has this name"));
            }
            let (settings, steps) = (drafts[0].settings.inherited(), drafts[0].steps.clone());
            drafts.push(Draft { name: Some(name), settings, steps });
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

/// What the test names for itself, or else what its file is for.
fn subject(settings: &Settings, file: &TestFile) -> Option<Subject> {
    let folder_or_name = |word: &Word| {
        Some(file.beside(&word.text)).filter(|folder| folder.is_dir()).unwrap_or(word.text.clone().into())
    };
    match (&settings.program, &settings.packs[..]) {
        (Some(prg), _) => Some(Subject::Prg(file.beside(&prg.text))),
        (None, []) => file.subject.clone(),
        (None, packs) => Some(Subject::Packs(packs.iter().map(folder_or_name).collect())),
    }
}

impl<'a> Reader<'a> {
    pub fn new(defaults: Defaults, warnings: &'a mut Vec<Diagnostic>) -> Self {
        Self { defaults, programs: Programs::default(), test_files: Vec::new(), warnings }
    }

    pub fn cases(&mut self, file: &TestFile) -> Checked<Vec<Case>> {
        self.test_files.extend(file.built_in.is_none().then(|| file.path.clone()));
        let mut cases = Vec::new();
        for draft in drafts(&file.contents)? {
            cases.extend(self.variants(&draft, file)?);
        }
        Ok(cases)
    }

    /// The test files, and what their programs were made of.
    pub fn files_read(self) -> Vec<PathBuf> {
        self.test_files.into_iter().chain(self.programs.files_read()).collect()
    }

    fn variants(&mut self, Draft { name, settings, steps }: &Draft, file: &TestFile) -> Checked<Vec<Case>> {
        let at = name.as_ref().map_or(&file.contents, |name| &name.at);
        let subject = subject(settings, file)
            .ok_or_else(|| at.error("this test has no program: add a line such as `program game.prg`"))?;
        if let Some(wanted) = &file.only_for
            && !matches!(&subject, Subject::Prg(prg) if wanted.contains(&identity(prg)))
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
        let roms = self.roms(settings, file)?;
        let program = self.program(&subject, settings, file, at)?;
        let step = |(line, words): &(usize, Words)| {
            let action = steps::read(&mut words.clone(), &program, file)?;
            Ok(Step { line: *line, text: words.line.text().to_owned(), action })
        };
        let steps: Arc<[Step]> = steps.iter().map(step).collect::<Checked<_>>()?;
        let is_pack = matches!(subject, Subject::Packs(_));
        let usual_guards = if is_pack || self.defaults.guards { Guard::ALL } else { Guard::DEFAULT };
        let guards = settings.guards.as_deref().unwrap_or(usual_guards);
        let disk = settings.disk.as_ref().map(|word| file.beside(&word.text));
        let stem = file.path.file_stem().unwrap_or_default().to_string_lossy();
        let case = |Variant { video, ram, seed, suffix }| Case {
            file: file.path.display().to_string(),
            name: format!("{}{suffix}", name.as_ref().map_or(stem.as_ref(), |name| &name.text)),
            program: program.clone(),
            setup: Setup {
                video,
                ram,
                seed,
                guards: guards.to_vec(),
                roms: roms.clone(),
                disk: disk.clone(),
            },
            timeout_frames: settings.timeout_frames,
            steps: steps.clone(),
        };
        Ok(settings.variants().into_iter().map(case).collect())
    }

    fn roms(&mut self, settings: &Settings, file: &TestFile) -> Checked<Option<Arc<Roms>>> {
        let roms = match &settings.roms {
            Some(folder) => Some(self.programs.roms(&file.beside(&folder.text))?),
            None => self.defaults.roms.clone(),
        };
        match &settings.disk {
            Some(disk) if roms.is_some() => Err(disk
                .at
                .error("only the built-in KERNAL has a drive for this disk, and this test boots ROMs")),
            _ => Ok(roms),
        }
    }

    fn program(
        &mut self,
        subject: &Subject,
        settings: &Settings,
        file: &TestFile,
        test: &Location,
    ) -> Checked<Arc<Program>> {
        match subject {
            Subject::Prg(path) => {
                settings.check_for_prg(test)?;
                let own = settings.labels.as_ref().map(|word| file.beside(&word.text));
                self.programs.prg(path, own.as_deref().or(self.defaults.labels.as_deref()), self.warnings)
            }
            Subject::Packs(paths) => {
                settings.check_for_pack()?;
                self.programs.game(paths, &self.defaults.game, &settings.game, self.warnings)
            }
        }
    }
}
