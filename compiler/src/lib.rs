//! Compiles RPG rule packs to verified Commodore 64 programs.
//!
//! The command line is the whole interface. `docs/architecture.md` describes the stages.
//! The modules form layers, whose order `tests/layers.rs` gives and keeps.

// Only `cli::output` may write files, but tests set up their own.
#![cfg_attr(test, allow(clippy::disallowed_methods))]

mod assets;
mod cli;
mod emit;
mod export;
mod features;
mod game;
mod harness;
mod layout;
mod pack;
mod play;
mod simulation;
#[cfg(test)]
mod tests;
mod verify;

pub use cli::main;
