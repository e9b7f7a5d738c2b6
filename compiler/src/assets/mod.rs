//! Turns the fonts and pictures of a pack into the C64's glyphs and screen codes.

mod bdf;
mod charset;
pub mod cyrillic;
pub mod font;
pub mod kinds;
mod picture;
mod shapes;
pub mod stock;
pub mod studio;
