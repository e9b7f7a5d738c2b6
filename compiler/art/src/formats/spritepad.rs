//! SpritePad's SPD. Every version has three colours in its header, and then 64 bytes for each sprite.

use super::{Bytes, Sheet};
use crate::sprites::{self, Sprite};
use crate::{Fault, fault};

const MAX_SPRITES: usize = 8192;
/// In a sprite's last byte, whose low half is its colour.
const MULTICOLOUR: u8 = 0x80;

/// Takes what follows the signature.
pub fn read(file: &[u8]) -> Result<Sheet, Fault> {
    let mut file = Bytes(file);
    let version = file.byte()?;
    let count = match version {
        1 => {
            let [last_sprite, _last_animation] = file.array()?;
            usize::from(last_sprite) + 1
        }
        3..=5 => {
            let (_flags, count, _tiles_and_animations) = (file.byte()?, file.word()?, file.take(6)?);
            count
        }
        _ => return Err(fault!("it is version {version} of SpritePad's format: 1, 3, 4 and 5 are read")),
    };
    let colours = file.array()?;
    let _overlay_distances = file.take(if version >= 4 { 4 } else { 0 })?;
    sheet(colours, file.take(64 * count)?)
}

/// What SpritePad saved until 1.8.
pub fn read_headerless(file: &[u8]) -> Result<Sheet, Fault> {
    match file.split_first_chunk::<3>() {
        Some((colours, sprites)) if colours.iter().all(|it| *it < 16) && sprites.len().is_multiple_of(64) => {
            sheet(*colours, sprites)
        }
        _ => Err(fault!("it is not a SpritePad file")),
    }
}

fn sheet(colours: [u8; 3], bytes: &[u8]) -> Result<Sheet, Fault> {
    let (sprites, _) = bytes.as_chunks::<64>();
    if !(1..=MAX_SPRITES).contains(&sprites.len()) {
        return Err(fault!("it has {} sprites, but may have 1 to {MAX_SPRITES}", sprites.len()));
    }
    let shared @ [_, one, two] = colours.map(|colour| colour & 15);
    let cells = Vec::from_iter(sprites.iter().map(|&[bytes @ .., last]| {
        let sprite = Sprite { bytes, colour: last & 15, is_multicolour: last & MULTICOLOUR != 0 };
        sprites::decode(&sprite, [one, two])
    }));
    Ok(Sheet::of_cells(&cells, Some(shared)))
}
