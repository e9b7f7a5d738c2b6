//! Reads the values that say how something looks: colours, and glyphs drawn as rows of pixels.

use rpg64_language::diagnostics::{Checked, gather};

use super::Json;

/// The pixels along a glyph's edge.
pub const SIDE: usize = 8;

pub const COLOURS: [&str; 16] = rpg64_art::COLOUR_NAMES;

pub fn drawn_glyph(rows: &Json) -> Checked<[u8; SIDE]> {
    let row = |row: &Json| match row.text()? {
        pixels if pixels.len() == SIDE && pixels.chars().all(|pixel| "#.".contains(pixel)) => {
            Ok(pixels.chars().fold(0, |bits, pixel| bits << 1 | u8::from(pixel == '#')))
        }
        _ => Err(row.at.error("a glyph's row is 8 pixels, each `#` or `.`")),
    };
    let bytes = gather(rows.list()?.iter().map(row))?;
    bytes.try_into().map_err(|_| rows.at.error("a glyph has 8 rows"))
}

/// Whether this stands for the colour of whichever floor a tile is on.
pub fn is_floor_colour(value: &Json) -> bool {
    value.one_of("colour", &["floor"]).is_ok()
}

/// A colour by name or number.
pub fn colour(value: Option<&Json>, default: &str) -> Checked<u8> {
    let default = COLOURS.iter().position(|known| *known == default).unwrap_or_default();
    value.map_or(Ok(default as u8), colour_of)
}

pub fn colour_of(value: &Json) -> Checked<u8> {
    let name = value.text()?.trim().to_lowercase().replace("gray", "grey").replace(['_', '-'], " ");
    match COLOURS.iter().position(|known| *known == name) {
        Some(number) => Ok(number as u8),
        None if name.parse::<f64>().is_ok() => value.whole_number(0..=15).map(|number| number as u8),
        None => {
            Err(value.at.error(format!("unknown colour; write 0 to 15, or one of: {}", COLOURS.join(", "))))
        }
    }
}
