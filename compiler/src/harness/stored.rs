//! Screens and screenshots that are kept in files.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use rpg64_emu::{C64, Picture};
use rpg64_language::diagnostics::{Checked, Diagnostic};

use super::checks::Mismatch;
use super::discover::TestFile;
use super::program::decode;
use super::runner::Outcome;
use super::words::Words;

/// Where the first cell of text lies in a picture.
const TEXT_ORIGIN: (usize, usize) = (32, 35);

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Text,
    Picture,
}

#[derive(PartialEq)]
enum Contents {
    Rows(Vec<String>),
    Picture(Picture),
}

pub struct Stored {
    pub path: PathBuf,
    format: Format,
    is_built_in: bool,
    /// As it is in the file, if there is one. A decoded picture is too large to keep for every test.
    file: Option<Vec<u8>>,
}

/// What a test found for a stored file, when new ones are accepted.
#[derive(Clone)]
pub struct Found {
    path: PathBuf,
    file: Vec<u8>,
    is_new: bool,
}

/// Editors drop the spaces at the ends of rows, and the blank rows at the end.
fn trimmed<'a>(rows: impl Iterator<Item = &'a str>) -> Contents {
    let mut rows: Vec<String> = rows.map(|row| row.trim_end().to_owned()).collect();
    while rows.pop_if(|row| row.is_empty()).is_some() {}
    Contents::Rows(rows)
}

impl Contents {
    fn to_file(&self) -> Vec<u8> {
        match self {
            Self::Rows(rows) => (rows.join("\n") + "\n").into_bytes(),
            Self::Picture(picture) => picture.to_png(),
        }
    }
}

impl Stored {
    pub fn read(words: &mut Words, format: Format, file: &TestFile) -> Checked<Self> {
        let extension = if format == Format::Text { "txt" } else { "png" };
        let word = words.phrase(&format!("the name of a .{extension} file"))?;
        let (name, path) = (word.text.replace('\\', "/"), file.beside(&word.text));
        // `--accept` writes this file, so a test must not be able to name just any.
        let stays_inside = Path::new(&name)
            .components()
            .all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
        if !stays_inside || path.extension().is_none_or(|end| !end.eq_ignore_ascii_case(extension)) {
            return Err(word
                .at
                .error(format!("name a .{extension} file in this test's folder, or in one inside it")));
        }
        Ok(Self { path, format, is_built_in: file.built_in.is_some(), file: file.read_beside(&name)? })
    }

    /// Or why there is nothing to compare with.
    fn expected(&self) -> Result<Contents, String> {
        let bytes = self.file.as_ref().ok_or("there is no such file")?;
        match self.format {
            Format::Text => decode(&self.path, bytes)
                .map(|text| trimmed(text.text().lines()))
                .map_err(|error| error.message),
            Format::Picture => {
                Picture::from_png(bytes).map(Contents::Picture).map_err(|error| error.to_string())
            }
        }
    }

    /// Gives what it found only if new screens are accepted.
    pub fn compare(&self, c64: &C64, accepts: bool) -> Result<Option<Found>, Mismatch> {
        let contents = match self.format {
            Format::Text => trimmed(c64.screen_text().iter().map(String::as_str)),
            Format::Picture => Contents::Picture(c64.picture()),
        };
        let expected = self.expected();
        let is_new = expected.as_ref() != Ok(&contents);
        if !is_new || accepts && !self.is_built_in {
            return Ok(accepts.then(|| Found { path: self.path.clone(), file: contents.to_file(), is_new }));
        }
        let path = self.path.display();
        let hint = if self.is_built_in { "" } else { "; if the screen is right, `--accept` stores it" };
        Err(match (&expected, &contents) {
            (Ok(Contents::Rows(expected)), Contents::Rows(actual)) => Mismatch {
                message: format!("the screen differs from `{path}`{hint}"),
                screen: Some(row_diff(expected, actual)),
            },
            (Ok(Contents::Picture(expected)), Contents::Picture(actual)) => {
                picture_diff(expected, actual, c64)
                    .with_message(|pixels| format!("{pixels} differ from `{path}`{hint}"))
            }
            (expected, _) => format!(
                "cannot compare with `{path}`: {}{hint}",
                expected.as_ref().err().map_or("", String::as_str)
            )
            .into(),
        })
    }
}

fn row_diff(expected: &[String], actual: &[String]) -> String {
    let line = |row: usize| {
        let [expected, actual] = [expected, actual].map(|rows| rows.get(row).map_or("", String::as_str));
        if expected == actual {
            format!("  {row:2} |{actual:40}|\n")
        } else {
            format!("- {row:2} |{expected:40}|\n+ {row:2} |{actual:40}|\n")
        }
    };
    (0..expected.len().max(actual.len())).map(line).collect()
}

/// The screen's text, with a mark under each cell whose pixels differ.
fn picture_diff(expected: &Picture, actual: &Picture, c64: &C64) -> Mismatch {
    let pixels = expected.pixels().iter().zip(actual.pixels()).enumerate();
    let wrong: Vec<usize> =
        pixels.filter(|(_, (expected, actual))| expected != actual).map(|(at, _)| at).collect();
    let rows = c64.screen_text();
    let mut marks: Vec<Vec<char>> = rows.iter().map(|row| row.chars().map(|_| ' ').collect()).collect();
    let mut in_border = 0;
    for at in &wrong {
        let (x, y) = (
            (at % Picture::WIDTH).wrapping_sub(TEXT_ORIGIN.0),
            (at / Picture::WIDTH).wrapping_sub(TEXT_ORIGIN.1),
        );
        match marks.get_mut(y / 8).and_then(|row| row.get_mut(x / 8)) {
            Some(mark) => *mark = '^',
            None => in_border += 1,
        }
    }
    let line = |(number, (row, marks)): (usize, (&String, Vec<char>))| {
        let marks = if marks.contains(&'^') {
            format!("      {}\n", String::from_iter(marks).trim_end())
        } else {
            String::new()
        };
        format!("  {number:2} |{row}|\n{marks}")
    };
    Mismatch {
        message: format!("{} pixels, {in_border} of them in the border,", wrong.len()),
        screen: Some(rows.iter().zip(marks).enumerate().map(line).collect()),
    }
}

/// The files that the tests would have otherwise. Tests that share one must agree on it.
pub fn files_to_accept(outcomes: &[Outcome]) -> Checked<Vec<(PathBuf, Vec<u8>)>> {
    let mut files = BTreeMap::new();
    for found in outcomes.iter().flat_map(|outcome| &outcome.found) {
        if files.entry(&found.path).or_insert(found).file != found.file {
            let path = found.path.display();
            return Err(Diagnostic::error(format!(
                "nothing is accepted: tests would store different screens in `{path}`"
            )));
        }
    }
    let new = files.into_values().filter(|found| found.is_new);
    Ok(new.map(|found| (found.path.clone(), found.file.clone())).collect())
}
