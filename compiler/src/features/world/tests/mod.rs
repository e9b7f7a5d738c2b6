//! Worlds as a player and an author meet them.

mod controls;
mod dead_ends;
mod events;
mod floors;
mod maps;
mod speed;
