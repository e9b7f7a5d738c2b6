//! Puts a game where it is to lie: its sources into memory, and its bytes into the file that is shipped.

pub mod booting;
pub mod cartridge;
pub mod crunch;
pub mod d64;
pub mod disk;
pub mod link;
pub mod packing;
pub mod shipping;
