//! The gallery holds the *exhibits* that may be needed while a map is shown: portraits, and the pictures of foes.
//!
//! It starts with the low and the high bytes of each exhibit's address, which is 0 for one that it lacks. A portrait is
//! four sprites, each with its colour in its last byte. A foe is its width and its first row, and then for each cell a
//! colour and eight bytes, or only a 0 if it is blank.

use std::collections::BTreeSet;

use rpg64_art::chars::{self, Char};
use rpg64_art::{Image, sprites};
use rpg64_language::diagnostics::Checked;

use super::memory::GALLERY;
use super::tiles::{Colours, in_colours, own_frames};
use crate::assets::stock::{FOE_COLOURS, PORTRAIT_COLOURS};
use crate::assets::studio::{Drawing, FIGURE};
use crate::pack::looks::SIDE;

/// Foes stand on this row of the screen.
const FOE_FLOOR: usize = crate::features::story::windows::ARENA_TOP - 1;

pub struct Exhibit {
    pub name: String,
    bytes: Vec<u8>,
    /// For a foe: its cells across, and those that are not blank.
    pub width: usize,
    pub characters: usize,
}

fn quarters(portrait: &Image) -> Vec<Image> {
    (0..4).filter_map(|index| portrait.cell(FIGURE, index)).collect()
}

/// Also gives the two colours that they share.
pub fn portraits(drawings: &[Drawing]) -> Checked<(Vec<Exhibit>, [u8; 2])> {
    let on_black = |image: &Image| {
        Image::from_fn(image.width, image.height, |x, y| image.get(x, y).filter(|colour| *colour != 0))
    };
    let own = Vec::from_iter(own_frames(drawings).into_iter().flat_map(|image| quarters(&on_black(image))));
    let shared = if own.is_empty() {
        PORTRAIT_COLOURS
    } else {
        sprites::best_shared(&Vec::from_iter(&own), PORTRAIT_COLOURS)
    };
    let exhibit = |drawing: &Drawing| {
        let mut bytes = Vec::new();
        for quarter in quarters(&on_black(&in_colours(drawing, PORTRAIT_COLOURS, shared)[0])) {
            let sprite = sprites::encode_in_multicolour(&quarter, shared, drawing.fit)
                .map_err(|fault| drawing.blame(&fault))?;
            bytes.extend(sprite.bytes.into_iter().chain([sprite.colour]));
        }
        Ok(Exhibit { name: drawing.name.clone(), bytes, width: 0, characters: 0 })
    };
    Ok((drawings.iter().map(exhibit).collect::<Checked<_>>()?, shared))
}

/// Also gives the colours that they share.
pub fn foes(drawings: &[Drawing]) -> Checked<(Vec<Exhibit>, Colours)> {
    let own = own_frames(drawings);
    let shared = if own.is_empty() { FOE_COLOURS } else { chars::best_shared(&own, FOE_COLOURS) };
    let exhibit = |drawing: &Drawing| {
        let image = &in_colours(drawing, FOE_COLOURS, shared)[0];
        let cells = chars::encode(image, shared, drawing.fit).map_err(|fault| drawing.blame(&fault))?;
        let is_blank = |cell: &Char| cell.rows == [0; SIDE] || cell.colour == 0;
        let mut bytes = vec![(image.width / SIDE) as u8, (FOE_FLOOR - image.height / SIDE) as u8];
        for cell in &cells {
            bytes.extend(if is_blank(cell) { vec![0] } else { [&[cell.colour], &cell.rows[..]].concat() });
        }
        let characters = cells.iter().filter(|cell| !is_blank(cell)).count();
        Ok(Exhibit { name: drawing.name.clone(), bytes, width: image.width / SIDE, characters })
    };
    Ok((drawings.iter().map(exhibit).collect::<Checked<_>>()?, shared))
}

/// The bytes for each stretch of `GALLERY`. `None` if the exhibits at these places do not fit.
pub fn arranged(wanted: &BTreeSet<usize>, all: &[Exhibit]) -> Option<[Vec<u8>; 2]> {
    let mut stretches = [vec![0; 2 * all.len()], Vec::new()];
    let mut largest_first = Vec::from_iter(wanted.iter().copied());
    largest_first.sort_by_key(|number| std::cmp::Reverse(all[*number].bytes.len()));
    for number in largest_first {
        let bytes = &all[number].bytes;
        let place = (0..2).find(|place| stretches[*place].len() + bytes.len() <= GALLERY[*place].len())?;
        let [low, high] = ((GALLERY[place].start + stretches[place].len()) as u16).to_le_bytes();
        (stretches[0][number], stretches[0][all.len() + number]) = (low, high);
        stretches[place].extend(bytes);
    }
    Some(stretches)
}

pub fn too_full(wanted: &BTreeSet<usize>, all: &[Exhibit]) -> String {
    let sizes = wanted.iter().map(|number| format!("`{}` {}", all[*number].name, all[*number].bytes.len()));
    let room = GALLERY.iter().map(|stretch| stretch.len()).sum::<usize>() - 2 * all.len();
    format!(
        "the portraits and foes of a map have room for {room} bytes, and these do not fit: {}",
        Vec::from_iter(sizes).join(", ")
    )
}
