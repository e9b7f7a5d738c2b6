//! Packs as one game: loads them, has each feature read them, and links what the features give.

mod advice;
pub mod faults;
pub mod hints;
pub mod kinds;
pub mod options;
pub mod packs;
pub mod product;
