//! Maps from Tiled, in XML or JSON.

mod documents;
mod objects;
mod tilesets;
mod xml;

use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;

pub use objects::Object;
use tilesets::{Files, NUMBER, Tilesets};

use crate::{Fault, Fit, Image, chars, fault};

/// Of a tile, in pixels.
pub const SIDE: usize = 16;
/// Of a map, in tiles.
pub const MAX_SIDE: usize = 128;
pub const MAX_FRAMES: usize = 4;
const MAX_TILE_LAYERS: usize = 32;

/// Gives a file's bytes, or says why not. It must refuse what lies outside the pack: a path that is absolute, or
/// starts with `..`.
pub type Open<'a> = &'a mut dyn FnMut(&Path) -> Result<Vec<u8>, String>;
/// Tiled's custom properties. A class is an object, and a reference to an object is its id.
pub type Properties = serde_json::Map<String, serde_json::Value>;

#[derive(Clone, Debug, PartialEq)]
pub struct Map {
    pub width: usize,
    pub height: usize,
    /// No two have the same frames and are equally solid. They come in the order of their first cells.
    pub tiles: Vec<Tile>,
    /// Row by row, places in `tiles`.
    pub cells: Vec<usize>,
    pub properties: Properties,
    /// Of all object layers, hidden or not.
    pub objects: Vec<Object>,
}

/// What a cell shows: the tiles of all visible layers, one over the other.
#[derive(Clone, Debug, PartialEq)]
pub struct Tile {
    /// 1 to [`MAX_FRAMES`] pictures. What no layer covers is transparent.
    pub frames: Vec<Image>,
    pub is_solid: bool,
    /// The frames of each layer, from the bottom.
    layers: Vec<Rc<[Image]>>,
}

impl Tile {
    fn new(layers: Vec<Rc<[Image]>>, is_solid: bool) -> Self {
        let count = layers.iter().map(|frames| frames.len()).max().unwrap_or(1);
        let mut frames = stacked(&layers, count, Image::over);
        if frames.iter().all(|frame| *frame == frames[0]) {
            frames.truncate(1);
        }
        Self { frames, is_solid, layers }
    }

    /// Its frames, with each layer put on those below it by [`chars::lay`].
    pub fn laid(&self, shared: [u8; 3]) -> Vec<Image> {
        stacked(&self.layers, self.frames.len(), |object, ground| chars::lay(object, ground, shared))
    }
}

/// A shorter animation starts again.
fn stacked(layers: &[Rc<[Image]>], count: usize, put: impl Fn(&Image, &Image) -> Image) -> Vec<Image> {
    let frame = |step: usize| {
        let mut images = layers.iter().map(|frames| &frames[step % frames.len()]);
        let bottom = images.next().cloned().unwrap_or_else(|| Image::blank(SIDE, SIDE));
        images.fold(bottom, |below, image| put(image, &below))
    };
    (0..count).map(frame).collect()
}

/// A layer, with what it has from the groups that it is in.
struct Placed<'a> {
    layer: &'a documents::Layer,
    is_visible: bool,
    offset: [f64; 2],
}

/// Reads the map at `path`, and its tilesets, templates and images, all through `open`. `fit` is for the images.
pub fn read(path: &Path, fit: Fit, open: Open) -> Result<Map, Fault> {
    let map: documents::Map = documents::parse(&open(path).map_err(Fault)?)?;
    check(&map)?;
    let documents::Map { width, height, .. } = map;
    let mut files = Files::new(open, fit);
    let tilesets = files.tilesets(path, map.tilesets)?;
    let layers = flattened(&map.layers, true, [0.0; 2]);
    let (tiles, cells) = tiles(&layers, width * height, &tilesets, &mut files)?;
    let (mut reader, mut objects) = (objects::Reader::new(path, [width, height], &tilesets), Vec::new());
    for Placed { layer, offset, .. } in layers {
        for object in &layer.objects {
            objects.extend(reader.object(object, offset, &mut files)?);
        }
    }
    Ok(Map { width, height, tiles, cells, properties: documents::properties(&map.properties), objects })
}

fn check(map: &documents::Map) -> Result<(), Fault> {
    let &documents::Map { ref orientation, width, height, tilewidth, tileheight, .. } = map;
    if orientation != "orthogonal" {
        Err(fault!("the map is {orientation}, but must be orthogonal"))
    } else if map.infinite {
        Err(fault!("the map is infinite: untick Infinite in Tiled's Map Properties"))
    } else if [tilewidth, tileheight] != [SIDE; 2] {
        Err(fault!("the map has tiles of {tilewidth} by {tileheight}, but they must be {SIDE} by {SIDE}"))
    } else if [width, height].iter().any(|side| !(1..=MAX_SIDE).contains(side)) {
        Err(fault!("the map is {width} by {height} tiles, but a side may be 1 to {MAX_SIDE}"))
    } else {
        Ok(())
    }
}

/// From the bottom.
fn flattened(layers: &[documents::Layer], is_visible: bool, [x, y]: [f64; 2]) -> Vec<Placed<'_>> {
    let mut flat = Vec::new();
    for layer in layers {
        let is_visible = is_visible && layer.visible != Some(false);
        let offset = [x + layer.offsetx, y + layer.offsety];
        flat.push(Placed { layer, is_visible, offset });
        flat.extend(flattened(&layer.layers, is_visible, offset));
    }
    flat
}

/// The distinct tiles, and which one each cell has.
fn tiles(
    layers: &[Placed],
    count: usize,
    tilesets: &Tilesets,
    files: &mut Files,
) -> Result<(Vec<Tile>, Vec<usize>), Fault> {
    let layers = Vec::from_iter(layers.iter().filter(|it| it.layer.r#type == "tilelayer"));
    if layers.len() > MAX_TILE_LAYERS {
        return Err(fault!("the map has {} tile layers, and the limit is {MAX_TILE_LAYERS}", layers.len()));
    }
    // For each cell, its tiles from the bottom, and whether the collision layer has one.
    let mut stacks = vec![(Vec::new(), false); count];
    for Placed { layer, is_visible, offset } in layers {
        let is_collision = layer.name.eq_ignore_ascii_case("collision");
        if !is_visible && !is_collision {
            continue;
        } else if *offset != [0.0; 2] {
            return Err(fault!("the layer `{}` has an offset, but tiles must lie on the grid", layer.name));
        }
        for ((stack, collides), gid) in stacks.iter_mut().zip(layer.gids(count)?) {
            match gid & NUMBER {
                0 => {}
                _ if is_collision => *collides = true,
                _ => stack.push(gid),
            }
        }
    }
    let mut tiles = Vec::new();
    let (mut by_stack, mut by_looks, mut by_gid) = (HashMap::new(), HashMap::new(), HashMap::new());
    for key @ (stack, collides) in &stacks {
        if by_stack.contains_key(key) {
            continue;
        }
        let (mut layers, mut is_solid) = (Vec::new(), false);
        for gid in stack {
            if !by_gid.contains_key(gid) {
                by_gid.insert(gid, Rc::<[Image]>::from(tilesets.frames(*gid, files)?));
            }
            layers.push(by_gid[gid].clone());
            is_solid = solidity(*gid, tilesets)?.unwrap_or(is_solid);
        }
        let tile = Tile::new(layers, is_solid || *collides);
        let place = *by_looks.entry((tile.frames.clone(), tile.is_solid)).or_insert(tiles.len());
        if place == tiles.len() {
            tiles.push(tile);
        }
        by_stack.insert(key, place);
    }
    Ok((tiles, stacks.iter().map(|stack| by_stack[stack]).collect()))
}

/// What a tile's property `Solid` says. The topmost tile that has one decides, so a bridge may lie on water.
fn solidity(gid: u32, tilesets: &Tilesets) -> Result<Option<bool>, Fault> {
    let (tileset, id) = tilesets.find(gid)?;
    let mut properties = tileset.tiles.get(&id).into_iter().flat_map(|tile| &tile.properties);
    let Some(solid) = properties.find(|it| it.name.eq_ignore_ascii_case("solid")) else { return Ok(None) };
    let name = &tileset.document.name;
    let is_solid = solid.value.as_bool().or_else(|| solid.value.as_str()?.parse().ok());
    is_solid
        .map(Some)
        .ok_or_else(|| fault!("`{}` of tile {id} in the tileset `{name}` must be a bool", solid.name))
}
