//! Reads a map that an artist's tool has saved: Tiled, with its objects as events; or CharPad, or a PNG of the whole.

use std::collections::BTreeMap;
use std::path::Path;

use rpg64_art::{Fit, Image, tiled};
use rpg64_language::diagnostics::{Checked, Location};
use serde_json::{Map, Value, json};

use super::guises::Guise;
use super::kinds::{EventData, LONGEST_SIDE, SpotData};
use super::terrain::{Cell, Place, Terrain};
use crate::assets::studio::{Drawing, Shape, TILE, TILE_FRAMES};
use crate::features::menu::Context;
use crate::pack::{Json, View, parse_json, warn_of_keys};

const OF_TILED: [&str; 3] = ["tmx", "tmj", "json"];
/// An object of this class or name is where the hero starts.
const SPAWN: &str = "spawn";
/// A property with one of these names is JSON in a text.
const STRUCTURED: [&str; 3] = ["teleport", "route", "pages"];

pub struct Imported {
    pub terrain: Terrain,
    pub events: Vec<EventData>,
    pub spawn: Option<SpotData>,
}

/// What a cell shows, and whether it is solid.
type Tile = (Vec<Image>, bool);

pub fn read(file: &Json, fit: Fit, context: &mut Context) -> Checked<Imported> {
    if !context.frames.has_scenery {
        return Err(file
            .at
            .error("a map from a file needs tiles: choose the layout `extended`, `disk` or `cartridge`"));
    }
    let name = file.text()?.trim();
    if OF_TILED.iter().any(|ending| name.to_lowercase().ends_with(&format!(".{ending}"))) {
        return of_tiled(file, fit, context);
    }
    let sheet = context.studio.file(file, fit, context.catalogue)?;
    let image = sheet.map_picture().unwrap_or_else(|| sheet.image.clone());
    let size = [image.width.div_ceil(TILE[0]), image.height.div_ceil(TILE[1])];
    if size.iter().any(|side| !(1..=LONGEST_SIDE as usize).contains(side)) {
        return Err(file
            .at
            .error(format!("a map has 1 to {LONGEST_SIDE} rows of 1 to {LONGEST_SIDE} tiles")));
    }
    let tile = |cell: usize| {
        (vec![image.crop(cell % size[0] * TILE[0], cell / size[0] * TILE[1], TILE[0], TILE[1])], false)
    };
    let terrain = terrain_of(size, (0..size[0] * size[1]).map(tile), file, fit, context);
    Ok(Imported { terrain, events: Vec::new(), spawn: None })
}

fn terrain_of(
    size: Place,
    tiles: impl Iterator<Item = Tile>,
    file: &Json,
    fit: Fit,
    context: &mut Context,
) -> Terrain {
    let mut shapes = BTreeMap::new();
    let cell = |(offset, (frames, is_solid)): (usize, Tile)| {
        let shape = *shapes.entry(frames).or_insert_with_key(|frames: &Vec<Image>| {
            let count = if frames.len() > 1 { TILE_FRAMES } else { 1 };
            context.studio.add(Shape::Tile(Drawing {
                name: format!("the tile at {},{}", offset % size[0], offset / size[0]),
                frames: (0..count).map(|frame| frames[frame * frames.len() / count].clone()).collect(),
                fit,
                is_built_in: false,
                at: file.at.clone(),
            }))
        });
        Cell { look: Guise { shape, colour: 0 }, is_solid }
    };
    Terrain { size, cells: tiles.enumerate().map(cell).collect() }
}

fn of_tiled(file: &Json, fit: Fit, context: &mut Context) -> Checked<Imported> {
    let (name, catalogue) = (file.text()?.trim(), context.catalogue);
    let mut open = |path: &Path| {
        catalogue
            .named_file(&Json::literal(&path.to_string_lossy(), &file.at))
            .map_err(|failure| failure.message)
    };
    let map = tiled::read(Path::new(name), fit, &mut open)
        .map_err(|fault| file.at.error(format!("`{name}` cannot be read: {fault}")))?;
    for property in map.properties.keys() {
        context.warnings.push(
            file.at.warning(format!(
                "the map's property `{property}` has no effect; give it here, beside `File`"
            )),
        );
    }
    let tiles = map.cells.iter().map(|place| (map.tiles[*place].frames.clone(), map.tiles[*place].is_solid));
    let terrain = terrain_of([map.width, map.height], tiles, file, fit, context);
    let mut imported = Imported { terrain, events: Vec::new(), spawn: None };
    for object in &map.objects {
        let written = |keys: Map<String, Value>| {
            parse_json(&Location::whole(
                format!("object {} of {name}", object.id),
                format!("{:#}", Value::Object(keys)),
            ))
        };
        if [&object.class, &object.name].iter().any(|word| word.eq_ignore_ascii_case(SPAWN)) {
            let spot = written(keys_of(object, [object.x, object.y], None))?;
            warn_of_keys(&spot, SpotData::KEYS, context.warnings);
            imported.spawn = Some(SpotData::of(&spot));
            continue;
        }
        let is_named_twice = map
            .objects
            .iter()
            .any(|other| other.id < object.id && other.name.eq_ignore_ascii_case(&object.name));
        let id = if object.name.is_empty() || is_named_twice {
            format!("{}{}", object.name, object.id)
        } else {
            object.name.clone()
        };
        for cell in 0..(object.width * object.height).min(super::events::MAX_PAGES + 1) {
            let place = [object.x + cell % object.width, object.y + cell / object.width];
            let event = written(keys_of(
                object,
                place,
                Some(if cell == 0 { id.clone() } else { format!("{id}.{cell}") }),
            ))?;
            warn_of_keys(&event, EventData::KEYS, context.warnings);
            imported.events.push(EventData::of(&event));
        }
    }
    Ok(imported)
}

/// The object as a pack would have it.
fn keys_of(object: &tiled::Object, [x, y]: Place, id: Option<String>) -> Map<String, Value> {
    let mut keys = Map::from_iter([("X".to_owned(), json!(x)), ("Y".to_owned(), json!(y))]);
    keys.extend(id.map(|id| ("Id".to_owned(), id.into())));
    for (key, value) in &object.properties {
        let value = match (key.to_lowercase().as_str(), value.as_str()) {
            ("commands", Some(lines)) => lines.lines().collect(),
            (key, Some(text)) if STRUCTURED.contains(&key) => {
                serde_json::from_str(text).unwrap_or_else(|_| value.clone())
            }
            _ => value.clone(),
        };
        keys.insert(key.clone(), value);
    }
    keys
}
