//! The author's own glyphs: a C64 character set, with or without a load address, or a PNG.

use std::ops::RangeInclusive;

use rpg64_language::diagnostics::{Checked, Location};

use super::bdf::Bdf;
use super::kinds::{FONT_ORDERS, FontSettings};
use super::picture;
use crate::pack::{Catalogue, Json};

type Cell = [u8; 8];

const BLANK: Cell = [0; 8];
const SOLID: Cell = [0xFF; 8];
const SPACE: usize = 32;
const SET: usize = 256;
/// The upper-case set and then the lower-case one, as in the C64's ROM.
const BOTH_SETS: usize = 2 * SET;
const CAPITALS: usize = 64;
const LETTERS: RangeInclusive<usize> = 1..=26;
/// The video chip finds a character set only at a multiple of this.
const SET_ALIGNMENT: u16 = 0x800;
/// Files that would otherwise pass for pixels whenever their size happened to fit.
const OTHER_FORMATS: [(&[u8], &str); 11] = [
    (b"CTM", "a CharPad project"),
    (b"VChar", "a VChar64 project"),
    (b"GIF8", "a GIF"),
    (b"\xFF\xD8\xFF", "a JPEG"),
    (b"BM", "a BMP"),
    (b"RIFF", "a WebP"),
    (b"gimp xcf", "a GIMP project"),
    (b"8BPS", "a Photoshop project"),
    (b"PK\x03\x04", "a ZIP archive"),
    (b"\x72\xB5\x4A\x86", "a PSF console font"),
    (b"STARTFONT", "a BDF font, which only the setting `font` takes"),
];

/// Never empty.
pub struct Charset(pub Vec<Cell>);

#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    ScreenCodes,
    Ascii,
}

pub enum FontFile {
    Bdf(Bdf),
    Cells(Charset, Order),
}

impl FontFile {
    /// Editors give these files any extension, so only the contents count.
    pub fn of_setting(catalogue: &Catalogue) -> Checked<Option<Self>> {
        let Some(name) = FontSettings::font(catalogue) else { return Ok(None) };
        let bytes = catalogue.named_file(name)?;
        // Its notices are often Latin-1, and are never shown.
        let text = String::from_utf8_lossy(&bytes);
        if text.contains("STARTFONT") || text.contains("FONTBOUNDINGBOX") {
            let file = Location::whole(name.text()?, text.replace("\r\n", "\n").replace('\r', "\n"));
            return Ok(Some(Self::Bdf(Bdf::read(&file)?)));
        }
        let order = FontSettings::order(catalogue).map(|order| order.one_of("order", FONT_ORDERS));
        let order = [Order::ScreenCodes, Order::Ascii][order.transpose()?.unwrap_or(0)];
        let Charset(mut cells) = Charset::read(name, &bytes)?;
        if order == Order::ScreenCodes && cells.len() == BOTH_SETS && has_text(&cells[SET..]) {
            cells.drain(..SET);
        }
        // With its reversed half a font has as much ink as background, and only the space tells which is which.
        if cells.get(SPACE) == Some(&SOLID) {
            cells.iter_mut().flatten().for_each(|row| *row = !*row);
        }
        let starts_with_the_space = cells[0] == BLANK && cells.get(SPACE).is_some_and(|cell| *cell != BLANK);
        if starts_with_the_space && order == Order::ScreenCodes {
            return Err(name.at.error(
                "this font starts with a space, and not with `@` as screen codes do; if it is in ASCII order, set `font.order` to `ascii`",
            ));
        } else if starts_with_the_space {
            cells.splice(..0, [BLANK; SPACE]);
        }
        if order == Order::ScreenCodes && has_graphics_for_capitals(&cells) {
            cells.truncate(CAPITALS);
        }
        Ok(Some(Self::Cells(Charset(cells), order)))
    }
}

/// Editors save both sets, and fill one that was never drawn with the same byte throughout.
fn has_text(set: &[Cell]) -> bool {
    let letters = LETTERS.flat_map(|code| [set[code], set[CAPITALS + code]]);
    let mut rows = letters.chain(set[SPACE..CAPITALS].iter().copied()).flatten();
    let first = rows.next();
    rows.any(|row| Some(row) != first)
}

/// The upper-case set has an upright bar where the other has `B`, and a level one for `C`.
fn has_graphics_for_capitals(cells: &[Cell]) -> bool {
    let Some([upright, level]) = cells.get(CAPITALS + 2..CAPITALS + 4) else { return false };
    let is_upright = upright.iter().all(|row| *row == upright[0]);
    let is_level = level.iter().all(|row| [0, 0xFF].contains(row));
    is_upright && is_level && ![upright, level].iter().any(|bar| [BLANK, SOLID].contains(bar))
}

/// What a file is, if it is plainly not raw pixels.
fn other_format(bytes: &[u8]) -> Option<&'static str> {
    let is_text = bytes.contains(&b'\n')
        && bytes.iter().all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace());
    let known = OTHER_FORMATS.iter().find(|(start, _)| bytes.starts_with(start));
    known.map(|(_, format)| *format).or(is_text.then_some("text, such as an assembler's source"))
}

/// `None` if the file's size fits no character set.
fn raw_cells(bytes: &[u8]) -> Option<Vec<Cell>> {
    let cells = match (bytes.as_rchunks(), bytes.split_first_chunk()) {
        (([] | [_, _], cells), _) => cells.to_vec(),
        // A monitor that saves up to an address, and not through it, leaves the last row out or adds one.
        (_, Some((address, rest)))
            if *address != [0, 0] && u16::from_le_bytes(*address).is_multiple_of(SET_ALIGNMENT) =>
        {
            [rest, &[0]].concat().as_chunks().0.to_vec()
        }
        _ => return None,
    };
    (1..=BOTH_SETS).contains(&cells.len()).then_some(cells)
}

impl Charset {
    pub fn read(name: &Json, bytes: &[u8]) -> Checked<Self> {
        if bytes.starts_with(b"\x89PNG") {
            return picture::cells(bytes).map(Self).map_err(|fault| name.at.error(fault));
        }
        if let Some(format) = other_format(bytes) {
            return Err(name
                .at
                .error(format!("this is {format}; export it as a raw character set or a PNG")));
        }
        raw_cells(bytes).map(Self).ok_or_else(|| {
            name.at.error(format!(
                "this file of {} bytes is neither a PNG nor a character set, which has 8 bytes for each of up to {BOTH_SETS} glyphs, and may start with a load address",
                bytes.len()
            ))
        })
    }

    fn drawn(&self, index: u8) -> Option<Cell> {
        self.0.get(usize::from(index)).copied().filter(|cell| *cell != BLANK)
    }

    /// A character of the text set. In a font with one case, that one serves for both.
    pub fn letter(&self, code: u8, character: char, order: Order) -> Option<Cell> {
        match order {
            // The screen is cleared with it.
            _ if character == ' ' => None,
            Order::ScreenCodes => self.drawn(code).or_else(|| self.drawn(code.checked_sub(CAPITALS as u8)?)),
            Order::Ascii => self.further_letter(character, order),
        }
    }

    /// A character that has no screen code of its own.
    pub fn further_letter(&self, character: char, order: Order) -> Option<Cell> {
        let code = u8::try_from(character).ok().filter(|code| order == Order::Ascii && code.is_ascii())?;
        self.drawn(code).or_else(|| self.drawn(code.to_ascii_uppercase()))
    }
}
