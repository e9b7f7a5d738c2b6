//! Stats, classes, gear and skills. `book` reads them, `engine` compiles them, and `reference` says
//! what a sheet must come to.

pub mod book;
pub mod engine;
pub mod reference;
