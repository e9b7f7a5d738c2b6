//! Assembles and links 6502 code.
//!
//! A [`Source`] is either text in a subset of ca65's language, or is built from the typed
//! instructions of [`code`]. All sources share one namespace, as if each were `.include`d in turn.
//! Every procedure, table and variable is a *piece*. A [`Program`] is the pieces that some roots
//! reach, and linking it into [`Region`]s gives an [`Image`].

pub mod code;
mod expr;
mod filling;
mod flat;
mod gather;
mod image;
mod instruction;
mod lexer;
mod link;
mod listing;
mod opcodes;
mod outline;
mod packing;
mod parser;
mod parts;
mod program;
mod region;
mod shrink;
mod slot;
mod source;
mod symbols;
#[cfg(test)]
mod tests;

pub use code::{Code, Statement};
pub use expr::{Expr, Name};
pub use image::{Image, Placed};
pub use instruction::{Instruction, Operand};
pub use opcodes::{Mnemonic, Mode};
pub use outline::{Outline, outline};
pub use parts::Part;
pub use program::Program;
pub use region::Region;
pub use source::Source;

/// Links the pieces that `roots` name, and all that they refer to, just as they are written.
pub fn link(sources: &[Source], regions: &[Region], roots: &[&str]) -> Result<Image, Error> {
    Program::new(sources, roots)?.link(regions)
}

/// Why sources could not be linked.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// `line` counts in [`Source::text`].
    #[error("{file}:{line}: {message}")]
    Source { file: String, line: usize, message: String },
    #[error("{0}")]
    Layout(String),
    /// A fixed region lies on the `other`, or with none where nothing is loaded.
    #[error("there is no room for {region} at its address")]
    Clash { region: String, addresses: std::ops::Range<usize>, other: Option<String> },
    /// The region for `segments` is too small by `excess` bytes. `pieces` are those of all regions.
    #[error("{} take {excess} bytes too many", segments.join(", "))]
    Overflow { segments: Vec<String>, excess: usize, pieces: Vec<Placed> },
}
