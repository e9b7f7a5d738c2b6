//! Tests that span several stages. Those that go through the binary are in `tests/`.

mod big_counts;
pub mod big_games;
mod ca65;
mod corruption;
mod crawls;
mod crunching;
mod disk_loading;
mod fitting;
mod formulas;
pub mod fuzz;
mod fuzz_images;
mod goals;
mod interpreter;
mod layers;
mod listings;
pub mod mutation;
mod random_crawls;
mod random_formulas;
mod random_packs;
mod recordings;
mod saved_state;
pub mod support;
mod techniques;
pub mod trial;
