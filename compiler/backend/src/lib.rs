//! Compiles formulas and rules to 6502 code.

pub mod rules;
