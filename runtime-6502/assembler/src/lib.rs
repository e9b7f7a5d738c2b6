//! Assembles and links 6502 source written in a subset of ca65's language.
//!
//! All sources share one namespace, as if each were `.include`d in turn. Every `.proc`, and
//! every label outside one, starts a *piece*; the linker keeps only the pieces that its roots reach.

mod expr;
mod flat;
mod image;
mod lexer;
mod link;
mod opcodes;
mod packing;
mod parser;
mod region;
mod slot;
mod symbols;
#[cfg(test)]
mod tests;

pub use image::{Image, Placed};
pub use link::link;
pub use region::Region;

/// The text of one assembly file.
#[derive(Clone, Debug)]
pub struct Source {
    name: String,
    text: String,
}

impl Source {
    /// `name` stands in messages and listings.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into() }
    }

    pub fn text(&self) -> &str {
        &self.text
    }
}

/// Why sources could not be linked.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("{file}:{line}: {message}")]
    Source { file: String, line: usize, message: String },
    #[error("{0}")]
    Layout(String),
    /// The region for `segments` is too small by `excess` bytes. `pieces` are those of all regions.
    #[error("{} take {excess} bytes too many", segments.join(", "))]
    Overflow { segments: &'static [&'static str], excess: usize, pieces: Vec<Placed> },
}

/// A line of a source.
#[derive(Clone, Copy, Debug)]
struct Line<'a> {
    file: &'a str,
    number: usize,
    text: &'a str,
}

impl Line<'_> {
    fn error(self, message: impl Into<String>) -> Error {
        Error::Source { file: self.file.to_owned(), line: self.number, message: message.into() }
    }
}
