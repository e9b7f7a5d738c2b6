//! The language in which the rules of the game are written. `docs/rules-language.md` describes it.

pub mod program;
