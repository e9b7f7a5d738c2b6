//! The language in which the rules of the game are written. `docs/rules-language.md` describes it.
//!
//! [`check`] turns rule files and a pack's constants into a [`program::Program`]. The back end compiles that, and
//! the [`Interpreter`] runs it on a memory laid out as the machine's is.

mod check;
mod interpreter;
mod lexer;
mod memory;
mod parser;
pub mod program;
mod state;
mod syntax;
#[cfg(test)]
mod tests;
pub mod types;

pub use check::check;
pub use interpreter::{Host, Interpreter, Outcome, Stop};
pub use memory::Memory;
pub use state::{Addresses, Difference, Spot, State, View};

/// The text of a rule file.
#[derive(Clone, Copy, Debug)]
pub struct File<'a> {
    pub name: &'a str,
    pub text: &'a str,
}

/// A mistake in the rules, found by checking them or by running them.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{file}:{line}: {message}")]
pub struct Error {
    pub file: String,
    pub line: u32,
    pub message: String,
}

/// A line of a rule file.
#[derive(Clone, Copy, Debug)]
struct Site<'a> {
    file: &'a str,
    line: u32,
}

impl Site<'_> {
    fn error(self, message: impl Into<String>) -> Error {
        Error { file: self.file.to_owned(), line: self.line, message: message.into() }
    }
}
