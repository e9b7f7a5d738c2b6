//! The parts that games are made of, one to a folder. Each reads its share of a pack, and gives
//! sources for the linker.

pub mod dungeon;
pub mod menu;
pub mod stats;
pub mod story;
