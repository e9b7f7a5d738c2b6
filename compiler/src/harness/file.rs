//! Turns a test file into cases.

use std::path::PathBuf;
use std::sync::Arc;

use rpg64_emu::{Guard, Roms};
use rpg64_language::diagnostics::{Checked, Diagnostic, Location};

use super::discover::{Subject, TestFile, identity};
use super::drafts::{self, Draft, Mark};
use super::media::DiskFile;
use super::program::{self, Program};
use super::programs::Programs;
use super::script::{self, Case, Start, StartKey, Step};
use super::settings::{Settings, Variant};
use super::setup::{self, Loading, Setup};
use super::source::Source;
use super::steps::Scope;
use crate::game::options::GameOptions;

/// What the command line gives to every test that does not choose for itself.
#[derive(Default)]
pub struct Defaults {
    pub roms: Option<Arc<Roms>>,
    pub labels: Option<PathBuf>,
    pub guards: bool,
    pub game: GameOptions,
}

pub struct Reader<'a> {
    defaults: Defaults,
    programs: Programs,
    test_files: Vec<PathBuf>,
    file_number: usize,
    warnings: &'a mut Vec<Diagnostic>,
}

/// What the test names for itself, or else what its file is for.
fn subject(settings: &Settings, file: &TestFile) -> Option<Subject> {
    match (&settings.program, &settings.packs[..]) {
        (Some(program), _) => Some(Subject::Prg(program.path.clone())),
        (None, []) => file.subject.clone(),
        (None, packs) => Some(Subject::Packs(packs.to_vec())),
    }
}

impl<'a> Reader<'a> {
    pub fn new(defaults: Defaults, warnings: &'a mut Vec<Diagnostic>) -> Self {
        Self { defaults, programs: Programs::default(), test_files: Vec::new(), file_number: 0, warnings }
    }

    pub fn cases(&mut self, file: &TestFile) -> Checked<Vec<Case>> {
        let source = Source::read(file)?;
        self.file_number += 1;
        if file.built_in.is_none() {
            self.test_files.push(file.path.clone());
            self.test_files.extend(source.included);
        }
        let mut cases = Vec::new();
        for draft in drafts::sort(source.statements)? {
            cases.extend(self.variants(&draft, file)?);
        }
        Ok(cases)
    }

    /// The test files, and what their programs were made of.
    pub fn files_read(self) -> Vec<PathBuf> {
        self.test_files.into_iter().chain(self.programs.files_read()).collect()
    }

    fn variants(&mut self, draft: &Draft, file: &TestFile) -> Checked<Vec<Case>> {
        let Draft { name, settings, items, .. } = draft;
        let at = name.as_ref().map_or(&file.contents, |name| &name.at);
        let subject = subject(settings, file)
            .ok_or_else(|| at.error("this test has no program: add a line such as `program game.prg`"))?;
        if let Some(wanted) = &file.only_for
            && !matches!(&subject, Subject::Prg(prg) if wanted.contains(&identity(prg)))
        {
            return Ok(Vec::new());
        }
        if items.is_empty() {
            return Err(at.error("this test does nothing"));
        }
        for named in [&settings.program, &settings.labels, &settings.roms] {
            named.iter().try_for_each(|named| named.existing().map(drop))?;
        }
        let roms = self.roms(settings)?;
        let program = self.program(&subject, settings, at)?;
        let steps: Arc<[Step]> = Scope::new(&program, &mut self.programs, self.warnings).steps(items)?.into();
        let disk = self.disk(settings, &program, &steps)?;
        let enters_a_line = program::enters_a_line(&script::keys(&steps));
        let start = |variant: usize, mark: &Mark| Start {
            key: StartKey {
                file: self.file_number,
                settings: draft.settings_from,
                variant,
                mark: mark.id,
                enters_a_line,
            },
            steps: mark.steps_before,
        };
        let is_pack = matches!(subject, Subject::Packs(_));
        let usual_guards = if is_pack || self.defaults.guards { Guard::ALL } else { Guard::DEFAULT };
        let guards = settings.guards.as_deref().unwrap_or(usual_guards);
        let stem = file.path.file_stem().unwrap_or_default().to_string_lossy();
        let case = |(variant, Variant { video, ram, seed, suffix })| Case {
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
                loading: settings.loading.as_ref().map_or(Loading::default(), |(loading, _)| *loading),
            },
            timeout_frames: settings.timeout_frames,
            steps: steps.clone(),
            starts: draft.marks.iter().map(|mark| start(variant, mark)).collect(),
            enters_a_line,
        };
        Ok(settings.variants().into_iter().enumerate().map(case).collect())
    }

    fn roms(&mut self, settings: &Settings) -> Checked<Option<Arc<Roms>>> {
        match &settings.roms {
            Some(folder) => self.programs.roms(&folder.path).map(Some),
            None => Ok(self.defaults.roms.clone()),
        }
    }

    /// The one that is in the drive at the start.
    fn disk(&mut self, settings: &Settings, program: &Program, steps: &[Step]) -> Checked<Option<DiskFile>> {
        let named = settings.disk.as_ref().map(|named| self.programs.disk(named)).transpose()?;
        let disk = setup::first_disk(program, named).map_err(|message| match &settings.disk {
            Some(named) => named.at.error(message),
            None => Diagnostic::error(message),
        })?;
        match &settings.loading {
            Some((Loading::Timed, line))
                if disk.is_none() && !program.medium.brings_a_disk() && !script::inserts_a_disk(steps) =>
            {
                Err(line.error("`loading` is for a disk, and this test has none"))
            }
            _ => Ok(disk),
        }
    }

    fn program(&mut self, subject: &Subject, settings: &Settings, test: &Location) -> Checked<Arc<Program>> {
        match subject {
            Subject::Prg(path) => {
                settings.check_for_prg(test)?;
                let own = settings.labels.as_ref().map(|labels| labels.path.as_path());
                self.programs.prg(path, own.or(self.defaults.labels.as_deref()), self.warnings)
            }
            Subject::Packs(paths) => {
                settings.check_for_pack()?;
                self.programs.game(paths, &self.defaults.game, &settings.game, self.warnings)
            }
        }
    }
}
