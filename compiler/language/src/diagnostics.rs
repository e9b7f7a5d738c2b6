//! Errors and warnings that point at the author's own text.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Renderer, Snippet};
use serde_json::json;

/// Past this, a name in a message is not compared with the known ones.
const MAX_COMPARED_BYTES: usize = 200;
/// Of a line, from the place that is marked. A file that a program wrote may be all one line.
const MAX_SHOWN_BYTES: usize = 1000;
/// Of errors, and of warnings.
pub const MAX_SHOWN: usize = 100;

#[derive(Debug)]
pub struct File {
    pub name: String,
    pub text: String,
    /// For a text that was joined from several files: where each piece starts in it, and where it was written.
    pieces: Vec<(usize, Location)>,
}

#[derive(Clone, Debug)]
pub struct Location {
    pub file: Arc<File>,
    pub bytes: Range<usize>,
}

impl Location {
    pub fn whole(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self::all_of(File { name: name.into(), text: text.into(), pieces: Vec::new() })
    }

    /// The pieces as one text. A message about any part of it still points at the file that the part came from.
    pub fn joined(name: &str, pieces: Vec<Self>) -> Self {
        let mut file = File { name: name.to_owned(), text: String::new(), pieces: Vec::new() };
        for piece in pieces {
            let start = file.text.len();
            file.text.push_str(piece.text());
            file.pieces.push((start, piece));
        }
        Self::all_of(file)
    }

    fn all_of(file: File) -> Self {
        Self { bytes: 0..file.text.len(), file: Arc::new(file) }
    }

    /// In the file that the author wrote, as far as the piece in which this starts goes.
    fn as_written(&self) -> Self {
        let following = self.file.pieces.partition_point(|(start, _)| *start <= self.bytes.start);
        let Some((start, piece)) = self.file.pieces[..following].last() else { return self.clone() };
        let in_piece = |offset: usize| (piece.bytes.start + offset - start).min(piece.bytes.end);
        piece.at(in_piece(self.bytes.start)..in_piece(self.bytes.end))
    }

    /// The same for two locations only if they lie in one file, as it was read once.
    pub fn file_id(&self) -> usize {
        Arc::as_ptr(&self.file).addr()
    }

    /// Another stretch of the same file.
    pub fn at(&self, bytes: Range<usize>) -> Self {
        let text = &self.file.text;
        Self {
            file: self.file.clone(),
            bytes: text.floor_char_boundary(bytes.start)..text.ceil_char_boundary(bytes.end),
        }
    }

    pub fn text(&self) -> &str {
        &self.file.text[self.bytes.clone()]
    }

    /// Each line, without the space around it.
    pub fn lines(&self) -> impl Iterator<Item = Self> {
        self.text().split_inclusive('\n').scan(self.bytes.start, |start, line| {
            *start += line.len();
            Some(self.at(*start - line.len()..*start).trimmed())
        })
    }

    /// Without the space around it.
    pub fn trimmed(&self) -> Self {
        let start = self.bytes.end - self.text().trim_start().len();
        self.at(start..start + self.text().trim().len())
    }

    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic { location: Some(self.clone()), ..Diagnostic::error(message) }
    }

    pub fn warning(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic { is_error: false, ..self.error(message) }
    }

    fn line_and_column(&self) -> (usize, usize) {
        let before = &self.file.text[..self.bytes.start];
        (before.matches('\n').count() + 1, before.chars().rev().take_while(|c| *c != '\n').count() + 1)
    }

    /// Only the first line, as a whole object would fill the terminal and a whole file is slow to lay out.
    fn snippet(&self) -> Snippet<'_, Annotation<'_>> {
        let text = &self.file.text;
        // What is missing at the end of a file is shown after its last line, not on an empty one.
        let start = self.bytes.start.min(text.trim_end_matches('\n').len());
        let line_start = text[..start].rfind('\n').map_or(0, |end| end + 1);
        let shown = &text[start..text.floor_char_boundary(start + MAX_SHOWN_BYTES)];
        let line_end = start + shown.find('\n').unwrap_or(shown.len());
        let marked = start - line_start..self.bytes.end.min(line_end) - line_start;
        Snippet::source(&text[line_start..line_end])
            .line_start(text[..line_start].matches('\n').count() + 1)
            .path(&self.file.name)
            .annotation(AnnotationKind::Primary.span(marked))
    }
}

#[derive(Clone, Debug)]
pub struct Diagnostic {
    is_error: bool,
    pub message: String,
    location: Option<Location>,
    /// Further lines, such as a screen or a table.
    details: String,
    /// The errors that were found after this one. None of them has any of its own.
    others: Vec<Diagnostic>,
}

pub type Checked<T> = Result<T, Diagnostic>;

/// As `collect`, but it goes on after an error, so that the author learns of all of them at once.
pub fn gather<T>(outcomes: impl IntoIterator<Item = Checked<T>>) -> Checked<Vec<T>> {
    let (mut values, mut errors) = (Vec::new(), Vec::new());
    for outcome in outcomes {
        match outcome {
            Ok(value) => values.push(value),
            Err(error) => errors.push(error),
        }
    }
    let mut errors = errors.into_iter();
    errors.next().map_or(Ok(values), |first| Err(first.and(errors)))
}

impl Diagnostic {
    pub fn error(message: impl Into<String>) -> Self {
        Self {
            is_error: true,
            message: message.into(),
            location: None,
            details: String::new(),
            others: Vec::new(),
        }
    }

    pub fn warning(message: impl Into<String>) -> Self {
        Self { is_error: false, ..Self::error(message) }
    }

    pub fn with_details(self, details: String) -> Self {
        Self { details, ..self }
    }

    pub fn and(mut self, others: impl IntoIterator<Item = Self>) -> Self {
        self.others.extend(others.into_iter().flat_map(Self::flattened));
        self
    }

    pub fn flattened(mut self) -> impl Iterator<Item = Self> {
        let others = std::mem::take(&mut self.others);
        std::iter::once(self).chain(others)
    }

    pub fn encloses(&self, other: &Self) -> bool {
        self.location.as_ref().zip(other.location.as_ref()).is_some_and(|(outer, inner)| {
            Arc::ptr_eq(&outer.file, &inner.file) && outer.bytes.contains(&inner.bytes.start)
        })
    }

    /// `outcome` says what happens instead of a failure.
    pub fn into_warning(self, outcome: &str) -> Self {
        Self { is_error: false, message: format!("{outcome}: {}", self.message), ..self }
    }

    fn as_written(&self) -> Option<Location> {
        self.location.as_ref().map(Location::as_written)
    }

    pub fn render(&self) -> String {
        let level = if self.is_error { Level::ERROR } else { Level::WARNING };
        let written = self.as_written();
        let snippet = written.as_ref().map(Location::snippet);
        let report = Group::with_title(level.primary_title(&self.message)).elements(snippet);
        format!("{}\n{}", Renderer::plain().render(&[report]), self.details)
    }

    pub fn to_json(&self) -> serde_json::Value {
        let written = self.as_written();
        let place = written.as_ref().map(Location::line_and_column);
        json!({
            "level": if self.is_error { "error" } else { "warning" },
            "message": self.message,
            "file": written.as_ref().map(|location| &location.file.name),
            "line": place.map(|(line, _)| line),
            "column": place.map(|(_, column)| column),
        })
    }
}

/// The warnings and then the errors, without repeats. Those past the first `MAX_SHOWN` of each are summed up.
pub fn condensed(all: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let mut seen = HashSet::new();
    // Two errors about one stretch of text are one fault in different words.
    let is_new = |next: &Diagnostic| {
        let place = next.as_written().map(|at| (at.file.name.clone(), at.bytes));
        seen.insert(((!next.is_error || place.is_none()).then(|| next.message.clone()), place))
    };
    let distinct = all.into_iter().flat_map(Diagnostic::flattened).filter(is_new);
    let (mut errors, mut warnings): (Vec<_>, Vec<_>) = distinct.partition(|diagnostic| diagnostic.is_error);
    for (shown, what, is_error) in [(&mut warnings, "warnings", false), (&mut errors, "errors", true)] {
        if shown.len() > MAX_SHOWN {
            let more = shown.split_off(MAX_SHOWN).len();
            shown.push(Diagnostic {
                is_error,
                ..Diagnostic::error(format!("{more} more {what} are not shown"))
            });
        }
    }
    [warnings, errors].concat()
}

/// The known name that `name` could be a slip for.
pub fn nearest<T: AsRef<str>>(name: &str, known: impl IntoIterator<Item = T>) -> Option<T> {
    let lower = (name.len() <= MAX_COMPARED_BYTES).then(|| name.to_lowercase())?;
    let length = lower.chars().count();
    let most_slips = (length + 1) / 3;
    // Lengths are far cheaper to compare than spellings.
    let alike =
        known.into_iter().filter(|other| other.as_ref().chars().count().abs_diff(length) <= most_slips);
    let scored = alike.map(|other| (strsim::osa_distance(&lower, &other.as_ref().to_lowercase()), other));
    let (distance, best) = scored.min_by_key(|(distance, _)| *distance)?;
    (distance <= most_slips).then_some(best)
}

/// The end of a message about an unknown name: a suggestion, or nothing.
pub fn did_you_mean<T: AsRef<str>>(name: &str, known: impl IntoIterator<Item = T>) -> String {
    nearest(name, known).map_or(String::new(), |near| format!("; did you mean `{}`?", near.as_ref()))
}
