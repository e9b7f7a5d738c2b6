//! The files that artists' tools save.

mod charpad;
pub(crate) mod png;
mod spritepad;

use std::path::Path;

use crate::bitmap::{self, Bitmap};
use crate::{Fault, Fit, Image, fault};

/// In pixels, for a picture.
const MAX_SIDE: usize = 2048;
/// The pixels, the screen, the colours and the background.
const KOALA_BYTES: usize = 8000 + 1000 + 1000 + 1;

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

impl Sheet {
    fn of_picture(image: Image) -> Self {
        Self { image, cell: None, shared: None, map: None }
    }

    /// The cells fill a rectangle, so that the sheet has no cell that the file has not.
    fn of_cells(cells: &[Image], shared: Option<[u8; 3]>) -> Self {
        let columns = (1..=16).rfind(|columns| cells.len().is_multiple_of(*columns)).unwrap_or(1);
        let cell = cells.first().map(|cell| [cell.width, cell.height]);
        Self { image: Image::of_cells(cells, columns), cell, shared, map: None }
    }

    /// What the map shows, if there is one of at most 2048 by 2048 pixels.
    pub fn map_picture(&self) -> Option<Image> {
        let (map, [width, height]) = (self.map.as_ref()?, self.cell?);
        if (map.width * width).max(map.height * height) > MAX_SIDE {
            return None;
        }
        let cells = map.tiles.iter().map(|tile| self.image.cell([width, height], *tile));
        Some(Image::of_cells(&cells.collect::<Option<Vec<_>>>()?, map.width))
    }
}

/// Reads a PNG, CharPad, SpritePad or Koala file. `name` tells the formats that have no signature.
///
/// [`Fit::Exact`] refuses a PNG of more than 16 colours.
pub fn read(name: &str, bytes: &[u8], fit: Fit) -> Result<Sheet, Fault> {
    let extension = Path::new(name).extension().unwrap_or_default().to_string_lossy().to_lowercase();
    match (bytes, extension.as_str()) {
        _ if bytes.starts_with(png::SIGNATURE) => png::read(bytes, fit, None).map(Sheet::of_picture),
        ([b'C', b'T', b'M', rest @ ..], _) => charpad::read(rest),
        ([b'S', b'P', b'D', rest @ ..], _) => spritepad::read(rest),
        (_, "spd") => spritepad::read_headerless(bytes),
        (_, "kla" | "koa" | "koala") => koala(bytes),
        _ if [KOALA_BYTES, 2 + KOALA_BYTES].contains(&bytes.len()) => koala(bytes),
        _ => Err(fault!("it is not a PNG, CharPad, SpritePad or Koala file")),
    }
}

fn koala(file: &[u8]) -> Result<Sheet, Fault> {
    // Some tools save a few bytes too many.
    let bytes = match file.len().checked_sub(KOALA_BYTES) {
        Some(0) => file,
        Some(2..256) => &file[2..],
        _ => return Err(fault!("a Koala file has 10003 bytes, or 10001, but this has {}", file.len())),
    };
    Ok(Sheet::of_picture(bitmap::decode(&Bitmap {
        pixels: bytes[..8000].to_vec(),
        screen: bytes[8000..9000].to_vec(),
        colours: bytes[9000..10000].to_vec(),
        background: bytes[10000],
        is_multicolour: true,
    })))
}

/// What is left of a file.
struct Bytes<'a>(&'a [u8]);

impl<'a> Bytes<'a> {
    fn take(&mut self, count: usize) -> Result<&'a [u8], Fault> {
        self.0.split_off(..count).ok_or_else(|| fault!("the file ends too soon"))
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N], Fault> {
        self.take(N).map(|bytes| std::array::from_fn(|place| bytes[place]))
    }

    fn byte(&mut self) -> Result<u8, Fault> {
        self.array().map(u8::from_le_bytes)
    }

    fn word(&mut self) -> Result<usize, Fault> {
        self.array().map(|bytes| u16::from_le_bytes(bytes).into())
    }

    fn words(&mut self, count: usize) -> Result<Vec<usize>, Fault> {
        (0..count).map(|_| self.word()).collect()
    }
}
