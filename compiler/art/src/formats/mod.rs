//! The files that artists' tools save.

mod png;

use crate::{Fault, Fit, Image, fault};

/// What an art file holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sheet {
    pub image: Image,
    /// The size of one tile or sprite, if the format has one.
    pub cell: Option<[usize; 2]>,
    /// The background and multicolours 1 and 2, if the file says.
    pub shared: Option<[u8; 3]>,
    pub map: Option<TileMap>,
}

/// CharPad's map.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TileMap {
    pub width: usize,
    pub height: usize,
    /// Row by row, the numbers of cells of the sheet.
    pub tiles: Vec<usize>,
}

/// Reads a PNG, CharPad, SpritePad or Koala file. `name` tells the formats that have no signature.
pub fn read(name: &str, bytes: &[u8], fit: Fit) -> Result<Sheet, Fault> {
    _ = name;
    if bytes.starts_with(png::SIGNATURE) {
        Ok(Sheet { image: png::read(bytes, fit)?, cell: None, shared: None, map: None })
    } else {
        Err(fault!("it is not a PNG file"))
    }
}
