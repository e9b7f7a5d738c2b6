//! Art files to pixels, and pixels to what the VIC-II shows.
//!
//! [`read`] turns a file into an [`Image`]. [`chars`], [`sprites`] and [`bitmap`] encode an image, or say
//! which rule of the chip it breaks. [`tiled`] reads maps.

pub mod bitmap;
pub mod chars;
mod colours;
mod formats;
mod image;
mod inks;
pub mod sprites;
#[cfg(test)]
mod tests;
pub mod tiled;

pub use colours::COLOUR_NAMES;
pub use formats::{Sheet, TileMap, read};
pub use image::Image;

/// What to do with a picture that the VIC-II cannot show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fit {
    /// Refuse it.
    Exact,
    /// Change it as little as possible, until it obeys the rules.
    Convert,
}

/// Why a file or a picture cannot be used: one sentence, without a capital or a full stop.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Fault(String);

macro_rules! fault {
    ($($words:tt)*) => { $crate::Fault(format!($($words)*)) };
}
use fault;
