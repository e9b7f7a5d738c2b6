//! Maps from Tiled, in XML or JSON. The crate `tiled` reads them, behind a [`guard`].

mod files;
mod guard;
mod json;
mod objects;
mod tilesets;
mod xml;

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::rc::Rc;

use files::Files;
pub use objects::Object;
use serde_json::Value;
use tiled::PropertyValue;
use tilesets::Laid;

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
pub type Properties = serde_json::Map<String, Value>;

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
    layer: tiled::Layer<'a>,
    is_visible: bool,
    offset: [f64; 2],
}

/// Reads the map at `path`, and its tilesets, templates and images, all through `open`. `fit` is for the images.
pub fn read(path: &Path, fit: Fit, open: Open) -> Result<Map, Fault> {
    let (map, mut files) = files::load(path, fit, open)?;
    let layers = flattened(map.layers(), true, [0.0; 2]);
    let (tiles, cells) = tiles(&map, &layers, &mut files)?;
    let mut objects = Vec::new();
    for Placed { layer, offset, .. } in layers {
        for object in layer.as_object_layer().iter().flat_map(|layer| layer.objects()) {
            objects.extend(objects::object(&object, offset)?);
        }
    }
    let (width, height) = (map.width as usize, map.height as usize);
    Ok(Map { width, height, tiles, cells, properties: properties(&map.properties), objects })
}

/// In the order of their names. Of two with one name, the later counts.
fn properties<'a>(list: impl IntoIterator<Item = (&'a String, &'a PropertyValue)>) -> Properties {
    let sorted = BTreeMap::from_iter(list);
    sorted.into_iter().map(|(name, value)| (name.clone(), plain(value))).collect()
}

fn plain(value: &PropertyValue) -> Value {
    match value {
        PropertyValue::BoolValue(is_on) => (*is_on).into(),
        PropertyValue::StringValue(text) => text.as_str().into(),
        // The guard passes numbers so, and leaves no types but these five.
        PropertyValue::FileValue(text) => text.parse().map_or_else(|_| text.as_str().into(), Value::Number),
        PropertyValue::ListValue(items) => items.iter().map(plain).collect(),
        PropertyValue::ClassValue { properties: members, .. } => properties(members).into(),
        _ => Value::Null,
    }
}

/// From the bottom.
fn flattened<'a>(
    layers: impl Iterator<Item = tiled::Layer<'a>>,
    is_visible: bool,
    [x, y]: [f64; 2],
) -> Vec<Placed<'a>> {
    let mut flat = Vec::new();
    for layer in layers {
        let is_visible = is_visible && layer.visible;
        let offset = [x + f64::from(layer.offset_x), y + f64::from(layer.offset_y)];
        flat.push(Placed { layer, is_visible, offset });
        if let Some(group) = layer.as_group_layer() {
            flat.extend(flattened(group.layers(), is_visible, offset));
        }
    }
    flat
}

/// The distinct tiles, and which one each cell has.
fn tiles(map: &tiled::Map, layers: &[Placed], files: &mut Files) -> Result<(Vec<Tile>, Vec<usize>), Fault> {
    let (width, count) = (map.width as i32, (map.width * map.height) as usize);
    // For each cell, its tiles from the bottom, and whether the collision layer has one.
    let mut stacks = vec![(Vec::new(), false); count];
    for Placed { layer, is_visible, offset } in layers {
        let Some(grid) = layer.as_tile_layer() else { continue };
        let is_collision = layer.name.eq_ignore_ascii_case("collision");
        if !is_visible && !is_collision {
            continue;
        } else if *offset != [0.0; 2] {
            return Err(fault!("the layer `{}` has an offset, but tiles must lie on the grid", layer.name));
        }
        for (cell, (stack, collides)) in (0..).zip(&mut stacks) {
            match grid.get_tile(cell % width, cell / width) {
                None => {}
                Some(_) if is_collision => *collides = true,
                Some(tile) => stack.push(Laid::new(&tile)?),
            }
        }
    }
    let mut tiles = Vec::new();
    let (mut by_stack, mut by_looks, mut by_tile) = (HashMap::new(), HashMap::new(), HashMap::new());
    for key @ (stack, collides) in &stacks {
        if by_stack.contains_key(key) {
            continue;
        }
        let (mut layers, mut is_solid) = (Vec::new(), false);
        for tile in stack {
            if !by_tile.contains_key(tile) {
                by_tile.insert(tile, Rc::<[Image]>::from(tile.frames(map, files)?));
            }
            layers.push(by_tile[tile].clone());
            is_solid = tile.solidity(map)?.unwrap_or(is_solid);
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
