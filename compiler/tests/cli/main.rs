//! The binary, as users and their scripts call it.

// Tests make the files of a user, and so write them directly.
#![allow(clippy::disallowed_methods)]

mod build;
mod cartridges;
mod chips;
mod debugging;
mod disks;
mod export;
mod faults;
mod field_faults;
mod first_game;
mod fitting;
mod fonts;
mod formula;
mod layouts;
mod new;
mod outputs;
mod packs;
mod play;
mod programs;
mod reading;
mod released;
mod rules;
mod run;
mod scenarios;
mod shared_steps;
mod sheet;
mod shipping;
mod simulate;
mod stats_engine;
mod test;
mod test_files;
mod toolchains;
mod watch;
mod workspace;
mod worlds;
