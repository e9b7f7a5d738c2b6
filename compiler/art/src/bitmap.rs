//! Bitmaps of 320 by 200.
//!
//! A cell of 8 by 8 has pixels two wide, in one shared background and any three colours. Or the whole picture is
//! hires, with any two colours in a cell.

use std::cmp::Reverse;

use crate::colours::{Colours, Histogram};
use crate::{Fault, Fit, Image, fault, inks};

const COLUMNS: usize = 40;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bitmap {
    /// 8000 bytes.
    pub pixels: Vec<u8>,
    /// 1000 bytes.
    pub screen: Vec<u8>,
    /// 1000 bytes for the colour RAM. Hires does not use them.
    pub colours: Vec<u8>,
    pub background: u8,
    pub is_multicolour: bool,
}

/// Takes 320 by 200, or 160 by 200 as multicolour pixels. Transparent counts as background.
pub fn encode(image: &Image, fit: Fit) -> Result<Bitmap, Fault> {
    let image = match (image.width, image.height) {
        (320, 200) => image,
        (160, 200) => &Image::from_fn(320, 200, |x, y| image.get(x / 2, y)),
        (width, height) => {
            return Err(fault!("a picture must be 320 by 200 or 160 by 200, not {width} by {height}"));
        }
    };
    let cells = |background| Vec::from_iter(image.char_places().map(|at| image.char_at(at, background)));
    let on_black = cells(0);
    let narrow = inks::first_narrow(on_black.as_flattened());
    let not_hires = on_black.iter().position(|cell| Colours::of(cell).len() > 2);
    match (narrow, not_hires, fit) {
        (Some(_), None, _) => return Ok(assemble(&on_black, None)),
        (Some(narrow), Some(cell), Fit::Exact) => {
            return Err(fault!(
                "{} has {}, but a pixel that is not two wide (at {}) makes the picture hires, which allows only \
                 two colours in a cell",
                inks::cell_name(place_of(cell)),
                Colours::of(&on_black[cell]),
                inks::narrow_in_cell(place_of(narrow / 64), narrow),
            ));
        }
        _ => {}
    }
    let cost = |background: &u8| {
        let cells = cells(*background);
        let error = |cell: &[u8; 64]| match fit {
            Fit::Exact => u64::from(breaks_rules(cell, *background)),
            Fit::Convert => Histogram::of(cell).error(&kept(cell, &[*background], 4)),
        };
        let area = cells.as_flattened().iter().filter(|pixel| *pixel == background).count();
        (cells.iter().map(error).sum::<u64>(), Reverse(area))
    };
    let background = (0..16).min_by_key(cost).unwrap_or_default();
    let cells = cells(background);
    match cells.iter().position(|cell| breaks_rules(cell, background)) {
        Some(cell) if fit == Fit::Exact => Err(fault!(
            "{} has {} besides the background {}, but may have only three more colours",
            inks::cell_name(place_of(cell)),
            Colours::of(&cells[cell]).without(Colours::of(&[background])),
            Colours::of(&[background]),
        )),
        _ => Ok(assemble(&cells, Some(background))),
    }
}

fn place_of(cell: usize) -> [usize; 2] {
    [cell % COLUMNS, cell / COLUMNS]
}

fn breaks_rules(cell: &[u8], background: u8) -> bool {
    Colours::of(cell).without(Colours::of(&[background])).len() > 3
}

/// `fixed`, and then those of a cell's colours that would be missed most: at most `room` in all.
fn kept(cell: &[u8], fixed: &[u8], room: usize) -> Vec<u8> {
    let histogram = Histogram::of(cell);
    let mut kept = fixed.to_vec();
    kept.extend(Colours::of(cell).without(Colours::of(fixed)).iter());
    while kept.len() > room {
        let loss = |place: &usize| histogram.error(&[&kept[..*place], &kept[place + 1..]].concat());
        kept.remove((fixed.len()..kept.len()).min_by_key(loss).unwrap_or(room));
    }
    kept
}

/// Hires has no background. A colour stays in its slot from cell to cell, and so does one that is not needed:
/// that makes runs in the colours, and repeats in the pixels.
fn assemble(cells: &[[u8; 64]], background: Option<u8>) -> Bitmap {
    let (fixed, is_multicolour) = (background.as_slice(), background.is_some());
    let background = background.unwrap_or(0);
    let mut bitmap = Bitmap { pixels: vec![], screen: vec![], colours: vec![], background, is_multicolour };
    let mut slots = vec![background; if is_multicolour { 4 } else { 2 }];
    for cell in cells {
        let wanted = kept(cell, fixed, slots.len());
        let is_free =
            |slot: &usize| !wanted.contains(&slots[*slot]) || slots[..*slot].contains(&slots[*slot]);
        let free = Vec::from_iter((0..slots.len()).filter(is_free));
        let new = Vec::from_iter(wanted.iter().filter(|colour| !slots.contains(colour)));
        free.into_iter().zip(new).for_each(|(slot, colour)| slots[slot] = *colour);
        bitmap.pixels.extend(inks::pack::<8>(cell, &slots));
        bitmap.screen.push(slots[1] << 4 | slots[if is_multicolour { 2 } else { 0 }]);
        bitmap.colours.push(slots.get(3).copied().unwrap_or(0));
    }
    bitmap
}

/// What the VIC-II shows.
pub fn decode(bitmap: &Bitmap) -> Image {
    let cells = bitmap.pixels.chunks_exact(8).zip(&bitmap.screen).zip(&bitmap.colours);
    let cells = Vec::from_iter(cells.map(|((rows, screen), colour)| {
        let (high, low) = (Some(screen >> 4), Some(screen & 15));
        let multicolour = [Some(bitmap.background & 15), high, low, Some(colour & 15)];
        let inks = if bitmap.is_multicolour { &multicolour[..] } else { &[low, high] };
        Image { width: 8, height: 8, pixels: inks::unpack(rows, inks) }
    }));
    Image::of_cells(&cells, COLUMNS)
}
