//! Dungeons. `arena` is the tutorial's single floor; `crawl` has several, with sight, fights and scenes.

pub mod arena;
pub mod crawl;
pub mod kinds;
