//! Puts a game where it is to lie: its sources into memory, and its files onto a disk.

pub mod d64;
pub mod link;
