//! The lines of a test file, with those of the files that it includes in their places.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use rpg64_language::diagnostics::{Checked, Location};

use super::discover::{TestFile, identity};
use super::words::{Word, Words};

const MAX_DEPTH: usize = 16;
/// Files that each include the next twice would run to gigabytes, so every inclusion counts.
const MAX_INCLUSIONS: usize = 10_000;
const MAX_INCLUDED_BYTES: usize = 4 << 20;

/// A setting or a step.
#[derive(Clone)]
pub struct Line {
    /// Where it is written. Its paths start there.
    pub file: Rc<TestFile>,
    pub number: usize,
    pub words: Words,
}

/// A file or folder that a line names.
#[derive(Clone)]
pub struct NamedPath {
    pub path: PathBuf,
    pub at: Location,
}

impl NamedPath {
    /// From the rest of a line of `file`. `what` is for the message if there is no rest.
    pub fn read(words: &mut Words, file: &TestFile, what: &str) -> Checked<Self> {
        let word = words.phrase(what)?;
        Ok(Self { path: file.beside(&word.text), at: word.at })
    }

    pub fn existing(&self) -> Checked<&Path> {
        match self.path.exists() {
            true => Ok(&self.path),
            false => Err(self.at.error(format!("there is no `{}`", self.path.display()))),
        }
    }
}

pub enum Statement {
    /// With its name.
    Test(Word),
    Other(Line),
}

#[derive(Default)]
pub struct Source {
    pub statements: Vec<Statement>,
    pub included: Vec<PathBuf>,
    included_bytes: usize,
    /// The files that are being read, the outermost first.
    open: Vec<Rc<TestFile>>,
}

impl Source {
    pub fn read(file: &TestFile) -> Checked<Self> {
        let mut source = Self::default();
        source.add(Rc::new(file.clone()))?;
        Ok(source)
    }

    fn add(&mut self, file: Rc<TestFile>) -> Checked<()> {
        self.open.push(file.clone());
        for (number, line) in (1..).zip(file.contents.lines()) {
            if let Some(name) = test_name(&line)? {
                self.statements.push(Statement::Test(name));
                continue;
            }
            let mut words = Words::split(line)?;
            if words.take("include") {
                let name = words.phrase("a file")?;
                let included = self.open_included(&name, &file)?;
                self.add(Rc::new(included))?;
            } else if !words.is_empty() {
                self.statements.push(Statement::Other(Line { file: file.clone(), number, words }));
            }
        }
        self.open.pop();
        Ok(())
    }

    fn open_included(&mut self, name: &Word, within: &TestFile) -> Checked<TestFile> {
        let file = within.included(name)?;
        let own_identity = identity(&file.path);
        if let Some(first) = self.open.iter().position(|open| identity(&open.path) == own_identity) {
            let circle = self.open[first..].iter().map(|open| &open.path).chain([&file.path]);
            let names = Vec::from_iter(circle.map(|path| format!("`{}`", path.display())));
            return Err(name.at.error(format!("this goes round in a circle: {}", names.join(" includes "))));
        }
        if self.open.len() > MAX_DEPTH {
            return Err(name.at.error(format!("includes may go {MAX_DEPTH} files deep at most")));
        }
        self.included.push(file.path.clone());
        self.included_bytes += file.contents.text().len();
        if self.included.len() > MAX_INCLUSIONS || self.included_bytes > MAX_INCLUDED_BYTES {
            return Err(name.at.error(format!(
                "a test file may include {MAX_INCLUSIONS} files and {MAX_INCLUDED_BYTES} bytes at most"
            )));
        }
        Ok(file)
    }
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
