//! The pictures of a tileset's tiles.

use tiled::{LayerTile, Tileset};

use super::files::Files;
use super::{MAX_FRAMES, SIDE};
use crate::{Fault, Image, fault};

/// A tile as it lies in the map.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Laid {
    /// A place in the map's tilesets.
    tileset: usize,
    id: u32,
    /// Across, down and about the diagonal.
    flips: [bool; 3],
}

/// The map's first tileset is the one that the guard adds for tiles that have none.
pub fn refuse_stray(tileset: usize, id: u32) -> Result<(), Fault> {
    if tileset == 0 { Err(fault!("tile {} is in no tileset", id + 1)) } else { Ok(()) }
}

impl Laid {
    pub fn new(tile: &LayerTile) -> Result<Self, Fault> {
        let (tileset, id) = (tile.tileset_index(), tile.id());
        refuse_stray(tileset, id)?;
        Ok(Self { tileset, id, flips: [tile.flip_h, tile.flip_v, tile.flip_d] })
    }

    /// Those of a long animation are taken at even steps.
    pub fn frames(self, map: &tiled::Map, files: &mut Files) -> Result<Vec<Image>, Fault> {
        let tileset = &map.tilesets()[self.tileset];
        let tile = tileset.get_tile(self.id);
        let animation = tile.as_ref().and_then(|tile| tile.animation.as_deref()).unwrap_or_default();
        let count = animation.len().clamp(1, MAX_FRAMES);
        let id = |step| {
            animation.get(step * animation.len() / count).map_or(self.id, |it: &tiled::Frame| it.tile_id)
        };
        (0..count).map(|step| Ok(self.flipped(&picture(tileset, id(step), files)?))).collect()
    }

    /// What its property `Solid` says. The topmost tile that has one decides, so a bridge may lie on water.
    pub fn solidity(self, map: &tiled::Map) -> Result<Option<bool>, Fault> {
        let (tileset, id) = (&map.tilesets()[self.tileset], self.id);
        let Some(tile) = tileset.get_tile(id) else { return Ok(None) };
        let spellings = tile.properties.iter().filter(|(key, _)| key.eq_ignore_ascii_case("solid"));
        let Some((key, value)) = spellings.min_by_key(|(key, _)| *key) else { return Ok(None) };
        let (name, value) = (&tileset.name, super::plain(value));
        let is_solid = value.as_bool().or_else(|| value.as_str()?.parse().ok());
        is_solid
            .map(Some)
            .ok_or_else(|| fault!("`{key}` of tile {id} in the tileset `{name}` must be a bool"))
    }

    /// Tiled transposes first, so this undoes that last.
    fn flipped(self, image: &Image) -> Image {
        let [across, down, is_transposed] = self.flips;
        let flip = |place, is_flipped| if is_flipped { SIDE - 1 - place } else { place };
        Image::from_fn(SIDE, SIDE, |x, y| {
            let (x, y) = (flip(x, across), flip(y, down));
            if is_transposed { image.get(y, x) } else { image.get(x, y) }
        })
    }
}

fn picture(tileset: &Tileset, id: u32, files: &mut Files) -> Result<Image, Fault> {
    let name = &tileset.name;
    let missing = || fault!("the tileset `{name}` has no tile {id}");
    // No sum or product of the file's 32-bit numbers overflows these.
    let side = SIDE as i128;
    let (image, [x, y], [width, height]) = if let Some(image) = &tileset.image {
        let image = files.image(image)?;
        let [id, margin, spacing] = [id, tileset.margin, tileset.spacing].map(i128::from);
        let columns = match tileset.columns {
            0 => ((image.width as i128 + spacing - margin) / (side + spacing)).max(1),
            columns => columns.into(),
        };
        let place = [id % columns, id / columns].map(|n| margin + n * (side + spacing));
        (image, place, [tileset.tile_width, tileset.tile_height].map(i128::from))
    } else {
        let tile = tileset.get_tile(id).ok_or_else(missing)?;
        let (image, part) = tile.image.as_ref().zip(tile.image_rect.as_ref()).ok_or_else(missing)?;
        let image = files.image(image)?;
        let size = [(part.width, image.width), (part.height, image.height)];
        let size = size.map(|(part, whole)| if part == 0 { whole as i128 } else { part.into() });
        (image, [part.x, part.y].map(i128::from), size)
    };
    if [width, height] != [side; 2] {
        Err(fault!(
            "the tileset `{name}` has tiles of {width} by {height}, but they must be {SIDE} by {SIDE}"
        ))
    } else if [tileset.offset_x, tileset.offset_y] != [0; 2] {
        Err(fault!("the tileset `{name}` has a drawing offset, but tiles must lie on the grid"))
    } else if x.min(y) < 0 || x + side > image.width as i128 || y + side > image.height as i128 {
        Err(missing())
    } else {
        Ok(image.crop(x as usize, y as usize, SIDE, SIDE))
    }
}
