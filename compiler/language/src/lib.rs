//! The languages of rpg64, and what they mean. Nothing here knows the 6502's instructions.

pub mod diagnostics;
pub mod formula;
mod range;
pub mod reference;
pub mod rules;

pub use range::Range;
