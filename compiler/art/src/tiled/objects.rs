//! A map's objects, each with what it inherits and the cells that it covers.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::tilesets::{Files, Tileset, Tilesets, beside};
use super::{Properties, SIDE, documents};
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

pub struct Reader<'a> {
    map: &'a Path,
    size: [usize; 2],
    tilesets: &'a Tilesets,
    templates: HashMap<PathBuf, (documents::Object, Tilesets)>,
}

impl<'a> Reader<'a> {
    pub fn new(map: &'a Path, size: [usize; 2], tilesets: &'a Tilesets) -> Self {
        Self { map, size, tilesets, templates: HashMap::new() }
    }

    /// `None` for a text, which is a note for the author. `offset` is that of its layer.
    pub fn object(
        &mut self,
        own: &documents::Object,
        offset: [f64; 2],
        files: &mut Files,
    ) -> Result<Option<Object>, Fault> {
        let path = own.template.as_ref().map(|name| beside(self.map, name));
        if let Some(path) = path.as_ref().filter(|path| !self.templates.contains_key(*path)) {
            let documents::Template { tileset, object } = files.document(path)?;
            self.templates.insert(path.clone(), (object, files.tilesets(path, Vec::from_iter(tileset))?));
        }
        let (base, base_tilesets) = match path.map(|path| &self.templates[&path]) {
            Some((object, tilesets)) => (object, tilesets),
            None => (own, self.tilesets),
        };
        if own.text.is_some() || base.text.is_some() {
            return Ok(None);
        }
        let gid = own.gid.map(|gid| self.tilesets.find(gid)).or(base.gid.map(|gid| base_tilesets.find(gid)));
        let (tileset, id) = gid.transpose()?.unzip();
        let tile = tileset.zip(id).and_then(|(tileset, id)| tileset.tiles.get(&id));

        let name = own.name.clone().or(base.name.clone()).unwrap_or_default();
        let size = [own.width.or(base.width), own.height.or(base.height)];
        let size = size.map(|side| side.unwrap_or(if tileset.is_some() { SIDE as f64 } else { 0.0 }));
        let rotation = own.rotation.or(base.rotation).unwrap_or(0.0);
        let [across, down] = bounds([own.x + offset[0], own.y + offset[1]], size, rotation, tileset);
        let [across, down] = match tileset {
            // A tile may be a figure that is larger than the cell on which it stands.
            Some(_) => [[across[0].midpoint(across[1]); 2], [down[0].max(down[1] - SIDE as f64), down[1]]],
            None => [across, down],
        };
        let (Some([x, width]), Some([y, height])) = (cells(across, self.size[0]), cells(down, self.size[1]))
        else {
            let called = if name.is_empty() { own.id.to_string() } else { format!("`{name}`") };
            return Err(fault!("the object {called} lies outside the map"));
        };
        let classes = [own.r#type.as_ref(), base.r#type.as_ref(), tile.map(|tile| &tile.r#type)];
        let class =
            classes.into_iter().flatten().find(|class| !class.is_empty()).cloned().unwrap_or_default();
        let inherited = tile.into_iter().flat_map(|tile| &tile.properties).chain(&base.properties);
        let properties = documents::properties(inherited.chain(&own.properties));
        Ok(Some(Object { id: own.id, name, class, x, y, width, height, properties }))
    }
}

/// Left and right, then top and bottom, in pixels. A shape hangs from its top left, and a tile stands on its
/// bottom left unless its tileset says otherwise. Both turn about that point.
fn bounds(at: [f64; 2], [width, height]: [f64; 2], degrees: f64, tileset: Option<&Tileset>) -> [[f64; 2]; 2] {
    let alignment = match tileset.map(|tileset| tileset.document.objectalignment.as_str()) {
        None => "topleft",
        Some("" | "unspecified") => "bottomleft",
        Some(alignment) => alignment,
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
fn cells(span: [f64; 2], limit: usize) -> Option<[usize; 2]> {
    let [start, end] = span.map(|pixel| pixel / SIDE as f64);
    let middle = start.midpoint(end).floor();
    let [first, after] =
        if end.round() > start.round() { [start.round(), end.round()] } else { [middle, middle + 1.0] };
    let [first, after] = [first, after].map(|cell| cell.clamp(0.0, limit as f64) as usize);
    (after > first).then(|| [first, after - first])
}
