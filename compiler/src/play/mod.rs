//! `rpg64 play`: a program in the terminal, at the speed of a C64.

mod cells;
pub mod recording;
mod session;
mod stick;
pub mod terminal;

pub use session::Session;
