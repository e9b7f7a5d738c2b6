//! Compiles RPG rule packs to verified Commodore 64 programs.
//!
//! The command line is the whole interface. `docs/architecture.md` describes the stages.

// Only `cli::output` may write files, but tests set up their own.
#![cfg_attr(test, allow(clippy::disallowed_methods))]

mod assembly;
mod book;
mod cli;
mod codegen;
mod crawl;
mod d64;
mod diagnostics;
mod engine;
mod export;
mod faults;
mod formula;
mod game;
mod graph;
mod harness;
mod link;
mod lower;
mod optimise;
mod pack;
mod plan;
mod play;
mod product;
mod reference;
mod rewrite;
mod scenario;
mod shell;
mod simulation;
mod standalone;
mod story;
#[cfg(test)]
mod tests;
mod verify;

pub use cli::main;
