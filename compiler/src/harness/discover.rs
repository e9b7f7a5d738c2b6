//! Finds the test files that a command line means, and what each tests if it does not say.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rpg64_language::diagnostics::{Checked, Diagnostic, Location, did_you_mean};
use walkdir::{DirEntry, WalkDir};

use super::media;
use super::program::decode;
use super::words::Word;
use crate::pack::read_limited;

pub const EXTENSION: &str = "c64test";
const TESTS_FOLDER: &str = "tests";
const MANIFEST: &str = "manifest.json";
const MAX_FILE_BYTES: u64 = 1 << 20;
const MAX_ENTRIES: usize = 200_000;
/// What tools fill with copies and other people's files.
const SKIPPED_FOLDERS: [&str; 2] = ["target", "node_modules"];

#[derive(Clone, PartialEq)]
pub enum Subject {
    /// Or a disk or a cartridge.
    Prg(PathBuf),
    Packs(Vec<PathBuf>),
}

#[derive(Clone)]
pub struct TestFile {
    pub path: PathBuf,
    pub contents: Location,
    /// The built-in pack that holds it.
    pub built_in: Option<String>,
    /// What it tests, unless it has a `program` line.
    pub subject: Option<Subject>,
    /// It was only found beside the PRGs with these identities, so its tests of others were not asked for.
    pub only_for: Option<Rc<HashSet<PathBuf>>>,
}

impl TestFile {
    /// A path that the file names, with `\` as on Windows.
    pub fn beside(&self, name: &str) -> PathBuf {
        self.path.with_file_name("").join(name.replace('\\', "/"))
    }

    /// The file that an `include` line names.
    pub fn included(&self, name: &Word) -> Checked<Self> {
        let path = self.beside(&name.text);
        // Opening a pipe could wait for ever.
        let is_readable = self.built_in.is_some() || path.is_file();
        let bytes = if is_readable { self.read_beside(&name.text) } else { Ok(None) };
        let bytes = bytes.map_err(|error| name.at.error(error.message))?;
        let bytes = bytes.ok_or_else(|| name.at.error(format!("there is no file `{}`", path.display())))?;
        Ok(Self { contents: decode(&path, &bytes)?, path, ..self.clone() })
    }

    /// `None` if there is no such file.
    pub fn read_beside(&self, name: &str) -> Checked<Option<Vec<u8>>> {
        let path = self.beside(name);
        let Some(pack) = &self.built_in else {
            return path.exists().then(|| read_limited(&path, MAX_FILE_BYTES)).transpose();
        };
        let mut files = rpg64_rulepacks::files(pack).into_iter().flatten();
        Ok(files.find(|(inside, _)| Path::new(pack).join(inside) == path).map(|(_, bytes)| bytes.to_vec()))
    }
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|end| end.eq_ignore_ascii_case(extension))
}

/// The same for every way to spell the path of one file or folder. The name of a built-in pack stays as it is.
pub fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

pub fn find(arguments: &[PathBuf]) -> Checked<Vec<TestFile>> {
    let (prgs, places): (Vec<_>, Vec<_>) = arguments.iter().partition(|path| media::names_a_program(path));
    if let Some(missing) = prgs.iter().find(|prg| !prg.exists()) {
        return Err(Diagnostic::error(format!("there is no file `{}`", missing.display())));
    }
    if places.is_empty() {
        return beside_prgs(&prgs);
    }
    if prgs.len() > 1 {
        return Err(Diagnostic::error("give one program with test files, or only programs"));
    }
    let mut packs = PackFinder::new(places.iter().copied().filter(|place| is_pack(place)).cloned().collect());
    let (mut files, mut seen) = (Vec::new(), HashSet::new());
    for place in places {
        if !place.exists() {
            files.extend(built_in(place, &packs.given)?);
            continue;
        }
        let paths = if place.is_dir() { walk(place, usize::MAX)? } else { vec![place.clone()] };
        for path in paths.into_iter().filter(|path| seen.insert(identity(path))) {
            let prg = prgs.first().map(|prg| (*prg).clone()).or_else(|| namesakes(&path, &["prg"]).next());
            let subject = prg.map(Subject::Prg).or_else(|| packs.around(&path).map(Subject::Packs));
            // An image in a pack's folder is more likely an earlier build than what is to be tested.
            let subject = subject.or_else(|| namesakes(&path, &media::EXTENSIONS).next().map(Subject::Prg));
            files.push(open(path, subject)?);
        }
    }
    Ok(files)
}

fn open(path: PathBuf, subject: Option<Subject>) -> Checked<TestFile> {
    let path = path.strip_prefix(".").map_or(path.clone(), Path::to_owned);
    let contents = decode(&path, &read_limited(&path, MAX_FILE_BYTES)?)?;
    Ok(TestFile { path, contents, built_in: None, subject, only_for: None })
}

fn built_in(name: &Path, packs: &[PathBuf]) -> Checked<Vec<TestFile>> {
    let shown = name.display().to_string();
    let mut files = rpg64_rulepacks::files(&shown).ok_or_else(|| {
        let hint = did_you_mean(&shown, rpg64_rulepacks::names());
        Diagnostic::error(format!("`{shown}` is no file, folder or built-in pack{hint}"))
    })?;
    files.retain(|(inside, _)| has_extension(inside, EXTENSION));
    files.sort();
    let open = |(inside, bytes): (&Path, &[u8])| {
        let (path, subject) = (name.join(inside), Some(Subject::Packs(packs.to_vec())));
        Ok(TestFile {
            contents: decode(&path, bytes)?,
            path,
            built_in: Some(shown.clone()),
            subject,
            only_for: None,
        })
    };
    files.into_iter().map(open).collect()
}

fn walk(folder: &Path, depth: usize) -> Checked<Vec<PathBuf>> {
    let is_wanted = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !name.starts_with('.') && !SKIPPED_FOLDERS.contains(&name.as_ref())
    };
    let entries =
        WalkDir::new(folder).max_depth(depth).sort_by_file_name().into_iter().filter_entry(is_wanted);
    let mut paths = Vec::new();
    for (count, entry) in entries.enumerate() {
        if count == MAX_ENTRIES {
            return Err(Diagnostic::error(format!(
                "`{}` has too many files to search for tests",
                folder.display()
            )));
        }
        let path = entry
            .map_err(|error| Diagnostic::error(format!("cannot search for tests: {error}")))?
            .into_path();
        paths.extend((has_extension(&path, EXTENSION) && path.is_file()).then_some(path));
    }
    Ok(paths)
}

/// The test files in the folders of these PRGs, and in `tests` there.
fn beside_prgs(prgs: &[&PathBuf]) -> Checked<Vec<TestFile>> {
    let mut folders: BTreeMap<PathBuf, Vec<&PathBuf>> = BTreeMap::new();
    for prg in prgs {
        folders.entry(Path::new(".").join(prg).with_file_name("")).or_default().push(prg);
    }
    let identities =
        |prgs: &[&PathBuf]| Some(Rc::new(HashSet::from_iter(prgs.iter().map(|prg| identity(prg)))));
    let mut files = Vec::new();
    for (folder, prgs) in folders {
        let (tests, all) = (folder.join(TESTS_FOLDER), identities(&prgs));
        let in_tests = if tests.is_dir() { walk(&tests, usize::MAX)? } else { Vec::new() };
        for path in walk(&folder, 1)?.into_iter().chain(in_tests) {
            // A game may be built as a PRG and as an image, and the command line says which is meant.
            let is_given = |own: &PathBuf| all.as_ref().is_some_and(|all| all.contains(&identity(own)));
            let given_namesake = namesakes(&path, &media::EXTENSIONS).find(is_given);
            if let Some(own) = given_namesake.or_else(|| namesakes(&path, &["prg"]).next()) {
                files.push(TestFile { only_for: all.clone(), ..open(path, Some(Subject::Prg(own)))? });
                continue;
            }
            for &prg in &prgs {
                let subject = Some(Subject::Prg(prg.clone()));
                files.push(TestFile { only_for: identities(&[prg]), ..open(path.clone(), subject)? });
            }
        }
    }
    Ok(files)
}

/// Such as `game.prg` for `game.c64test`.
fn namesakes(test: &Path, extensions: &[&str]) -> impl Iterator<Item = PathBuf> + use<> {
    let paths = Vec::from_iter(extensions.iter().map(|extension| test.with_extension(extension)));
    paths.into_iter().filter(|program| program.is_file())
}

/// A pack needs no manifest, so any folder with data files directly or one level inside it counts.
fn is_pack(place: &Path) -> bool {
    let entries = WalkDir::new(place).max_depth(2).into_iter().flatten();
    let data: Vec<_> = entries
        .filter(|entry| ["json", "scenario"].iter().any(|end| has_extension(entry.path(), end)))
        .collect();
    let holds_packs = data.iter().any(|entry| entry.depth() == 2 && entry.file_name() == MANIFEST);
    !place.exists() || place.join(MANIFEST).is_file() || place.is_dir() && !data.is_empty() && !holds_packs
}

struct PackFinder {
    /// On the command line.
    given: Vec<PathBuf>,
    given_identities: HashSet<PathBuf>,
    /// Whether each folder is a pack. Finding out means listing it, and it may hold thousands of tests.
    known: HashMap<PathBuf, bool>,
}

impl PackFinder {
    fn new(given: Vec<PathBuf>) -> Self {
        Self {
            given_identities: given.iter().map(|pack| identity(pack)).collect(),
            given,
            known: HashMap::new(),
        }
    }

    /// The pack that a test file lies in. If that is among the given ones, they all load together.
    fn around(&mut self, test: &Path) -> Option<Vec<PathBuf>> {
        let full = test.canonicalize().ok()?;
        let holds_tests =
            |folder: &Path| full.starts_with(folder.join(TESTS_FOLDER)) || full.parent() == Some(folder);
        let pack = full.ancestors().skip(1).find(|folder| {
            self.given_identities.contains(*folder)
                || folder.join(MANIFEST).is_file()
                || holds_tests(folder) && *self.known.entry(folder.into()).or_insert_with(|| is_pack(folder))
        })?;
        if self.given_identities.contains(pack) {
            return Some(self.given.clone());
        }
        let as_written = test.ancestors().find(|folder| identity(folder) == pack);
        Some(vec![as_written.unwrap_or(pack).to_owned()])
    }
}
