//! A map's objects, each with what it inherits and the cells that it covers.

use tiled::{ObjectAlignment, ObjectShape, Tileset, TilesetLocation};

use super::tilesets::refuse_stray;
use super::{Properties, SIDE, properties};
use crate::{Fault, fault};

#[derive(Clone, Debug, PartialEq)]
pub struct Object {
    /// What a property of the type `object` refers to.
    pub id: u32,
    pub name: String,
    pub class: String,
    /// Its cell, or the top left one of those that it covers.
    pub x: usize,
    pub y: usize,
    /// In cells: at least 1, and within the map.
    pub width: usize,
    pub height: usize,
    /// Its own, over its template's, over its tile's.
    pub properties: Properties,
}

/// `None` for a text, which is a note for the author. `offset` is that of its layer.
pub fn object(own: &tiled::Object, offset: [f64; 2]) -> Result<Option<Object>, Fault> {
    let size = match own.shape {
        ObjectShape::Text { .. } => return Ok(None),
        // The guard leaves no other shape: only the bounds count.
        ObjectShape::Rect { width, height } => [width, height].map(f64::from),
        _ => [0.0; 2],
    };
    let placed = own.get_tile();
    if let Some(tile) = &placed
        && let TilesetLocation::Map(tileset) = tile.tileset_location()
    {
        refuse_stray(*tileset, tile.id())?;
    }
    let tileset = placed.as_ref().map(|it| it.get_tileset());
    let tile = placed.and_then(|it| it.get_tile());

    let (id, name) = (own.id(), own.name.clone());
    let size = size.map(|side| if side == 0.0 && tileset.is_some() { SIDE as f64 } else { side });
    let at = [f64::from(own.x) + offset[0], f64::from(own.y) + offset[1]];
    let [across, down] = bounds(at, size, own.rotation.into(), tileset);
    let [across, down] = match tileset {
        // A tile may be a figure that is larger than the cell on which it stands.
        Some(_) => [[across[0].midpoint(across[1]); 2], [down[0].max(down[1] - SIDE as f64), down[1]]],
        None => [across, down],
    };
    let map = own.map();
    let (Some([x, width]), Some([y, height])) = (cells(across, map.width), cells(down, map.height)) else {
        let called = if name.is_empty() { id.to_string() } else { format!("`{name}`") };
        return Err(fault!("the object {called} lies outside the map"));
    };
    let class = match &tile {
        Some(tile) if own.user_type.is_empty() => tile.user_type.clone(),
        _ => own.user_type.clone(),
    };
    let properties = properties(tile.iter().flat_map(|tile| &tile.properties).chain(&own.properties));
    Ok(Some(Object { id, name, class, x, y, width, height, properties }))
}

/// Left and right, then top and bottom, in pixels. A shape hangs from its top left, and a tile stands on its
/// bottom left unless its tileset says otherwise. Both turn about that point.
fn bounds(at: [f64; 2], [width, height]: [f64; 2], degrees: f64, tileset: Option<&Tileset>) -> [[f64; 2]; 2] {
    let alignment = match tileset.map(|tileset| tileset.object_alignment) {
        None => "topleft".to_owned(),
        Some(ObjectAlignment::Unspecified) => "bottomleft".to_owned(),
        Some(alignment) => alignment.to_string(),
    };
    let share = |start, end| {
        if alignment.contains(start) {
            0.0
        } else if alignment.contains(end) {
            1.0
        } else {
            0.5
        }
    };
    let (left, top) = (-width * share("left", "right"), -height * share("top", "bottom"));
    let (sine, cosine) = degrees.to_radians().sin_cos();
    let corners = [(left, top), (left + width, top), (left, top + height), (left + width, top + height)];
    let turned = corners.map(|(x, y)| [x * cosine - y * sine, x * sine + y * cosine]);
    [0, 1].map(|axis| {
        let places = turned.map(|corner| at[axis] + corner[axis]).into_iter();
        [places.clone().fold(f64::MAX, f64::min), places.fold(f64::MIN, f64::max)]
    })
}

/// The first and the number of the cells whose middle a span covers, or else the cell that has its own middle.
fn cells(span: [f64; 2], limit: u32) -> Option<[usize; 2]> {
    let [start, end] = span.map(|pixel| pixel / SIDE as f64);
    let middle = start.midpoint(end).floor();
    let [first, after] =
        if end.round() > start.round() { [start.round(), end.round()] } else { [middle, middle + 1.0] };
    let [first, after] = [first, after].map(|cell| cell.clamp(0.0, limit.into()) as usize);
    (after > first).then(|| [first, after - first])
}
