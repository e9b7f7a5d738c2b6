//! Compiles formulas and rules to 6502 code.

// Tests write their expectations anew when they are blessed.
#![cfg_attr(test, allow(clippy::disallowed_methods))]

pub mod codegen;
pub mod graph;
pub mod lower;
pub mod memo;
pub mod optimise;
mod plan;
mod rewrite;
pub mod rules;
