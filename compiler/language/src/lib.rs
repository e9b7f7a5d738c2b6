//! The languages of rpg64, and what they mean. Nothing here knows the 6502's instructions.

mod range;
pub mod rules;

pub use range::Range;
