//! Dungeons. `game` is the tutorial's single floor; `crawl` has several, with sight, fights and scenes.

pub mod crawl;
pub mod game;
