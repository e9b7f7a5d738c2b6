//! Checks and mends a file before the crate `tiled` sees it.
//!
//! The crate trusts its input: it panics on a short layer, inflates and allocates without limit, and overflows the
//! stack on a template that names itself.

use std::io::{self, Read};
use std::mem;

use base64::Engine;

use super::xml::Element;
use super::{MAX_SIDE, MAX_TILE_LAYERS, SIDE};
use crate::{Fault, fault};

/// What is left of a tile's number without its flips.
const NUMBER: u32 = (1 << 28) - 1;
/// Each object gets a copy of its template and of its tile's properties, so both their count and size matter.
const MAX_OBJECTS: usize = 1024;
const MAX_INHERITED_KB: usize = 64;

/// The attributes and the children of an element that rpg64 uses. The crate sees no others.
fn used(tag: &str) -> [&'static str; 2] {
    match tag {
        "map" => {
            ["orientation width height tilewidth tileheight", "properties tileset layer objectgroup group"]
        }
        "group" => ["name visible offsetx offsety", "layer objectgroup group"],
        "layer" => ["name visible offsetx offsety", "data"],
        "data" => ["encoding compression", ""],
        "objectgroup" => ["name visible offsetx offsety", "object"],
        "object" => ["id template name type class gid x y width height rotation", "properties text"],
        "template" => ["", "tileset object"],
        "tileset" => [
            "firstgid source name tilewidth tileheight margin spacing columns objectalignment",
            "image tileoffset tile",
        ],
        "tileoffset" => ["x y", ""],
        "image" => ["source trans", ""],
        "tile" => ["id type class x y width height", "properties image animation"],
        "animation" => ["", "frame"],
        "frame" => ["tileid", ""],
        "properties" => ["", "property"],
        "property" | "item" => ["name type value", "properties item"],
        _ => ["", ""],
    }
}

pub fn prepare(root: &mut Element) -> Result<(), Fault> {
    // The crate looks a tile up among the tilesets that it has met so far, from the last.
    root.children.sort_by_key(|it| (it.tag != "tileset", it.number("firstgid").ok()));
    let mut size = [0; 2];
    match root.tag.as_str() {
        "map" => {
            size = check_map(root)?;
            // It would drop a tile that is in no tileset. This one catches those.
            let mut strays = Element::new("tileset");
            strays.set("firstgid", 1);
            root.children.insert(0, strays);
        }
        "template" => mend_template(root)?,
        "tileset" => _ = root.attributes.remove("source"),
        _ => return Err(fault!("it is not one of Tiled's files")),
    }
    mend(root, size)
}

/// Gives the width and the height.
fn check_map(map: &Element) -> Result<[usize; 2], Fault> {
    let number = |name| map.number(name).map(|number| number as usize);
    let [width, height] = [number("width")?, number("height")?];
    let [tilewidth, tileheight] = [number("tilewidth")?, number("tileheight")?];
    let (orientation, layers, objects) = (map.get("orientation"), count(map, "layer"), count(map, "object"));
    if orientation != "orthogonal" {
        Err(fault!("the map is {orientation}, but must be orthogonal"))
    } else if !matches!(map.get("infinite"), "" | "0") {
        Err(fault!("the map is infinite: untick Infinite in Tiled's Map Properties"))
    } else if [tilewidth, tileheight] != [SIDE; 2] {
        Err(fault!("the map has tiles of {tilewidth} by {tileheight}, but they must be {SIDE} by {SIDE}"))
    } else if [width, height].iter().any(|side| !(1..=MAX_SIDE).contains(side)) {
        Err(fault!("the map is {width} by {height} tiles, but a side may be 1 to {MAX_SIDE}"))
    } else if layers > MAX_TILE_LAYERS {
        Err(fault!("the map has {layers} tile layers, and the limit is {MAX_TILE_LAYERS}"))
    } else if objects > MAX_OBJECTS {
        Err(fault!("the map has {objects} objects, and the limit is {MAX_OBJECTS}"))
    } else {
        Ok([width, height])
    }
}

/// Those in an embedded tileset, which are its tiles' shapes, do not count.
fn count(element: &Element, tag: &str) -> usize {
    let children = element.children.iter().filter(|child| child.tag != "tileset");
    usize::from(element.tag == tag) + children.map(|child| count(child, tag)).sum::<usize>()
}

/// The crate takes a template's tileset to start at 1, whatever it says.
fn mend_template(template: &mut Element) -> Result<(), Fault> {
    let tileset = template.children.iter().rfind(|it| it.tag == "tileset");
    let first = tileset.map(|it| it.number("firstgid")).transpose()?;
    for object in template.children.iter_mut().filter(|it| it.tag == "object") {
        object.attributes.remove("template");
        if !object.get("gid").is_empty() {
            let number = object.number("gid")? & NUMBER;
            let id = first.and_then(|first| number.checked_sub(first));
            object.set("gid", 1 + id.ok_or_else(|| fault!("tile {number} is in no tileset"))?);
        }
    }
    Ok(())
}

/// Leaves what is [`used`], and adds what the crate demands. `size` is the map's.
fn mend(it: &mut Element, size: [usize; 2]) -> Result<(), Fault> {
    let [attributes, children] = used(&it.tag).map(str::split_whitespace);
    let is_property = matches!(it.tag.as_str(), "property" | "item");
    it.attributes.retain(|name, value| {
        attributes.clone().any(|used| used == name) && (!value.is_empty() || is_property || name == "name")
    });
    it.children.retain(|child| children.clone().any(|used| used == child.tag));
    let mut zeroed: &[&str] = &[];
    match it.tag.as_str() {
        "map" => zeroed = &["version"],
        "frame" => zeroed = &["duration"],
        // The PNG file has the true size.
        "image" => zeroed = &["width", "height"],
        // It allocates for `tilecount`, and its own count of columns can overflow.
        "tileset" if it.get("source").is_empty() => {
            zeroed = &["tilecount", "columns", "tilewidth", "tileheight"]
        }
        // It takes the end tag of a reference to a file for the end of the map.
        "tileset" => *it = Element { attributes: mem::take(&mut it.attributes), ..Element::new("tileset") },
        "layer" => mend_layer(it, size)?,
        // Only Tiled 1.9 wrote `class`, which the crate would put below a template's.
        "object" => {
            let class = it.attributes.remove("class");
            it.attributes.extend(class.map(|class| ("type".to_owned(), class)));
        }
        // It cuts numbers to 32 bits and refuses an unset colour, so both go as text, numbers marked as `file`.
        "property" | "item" => match it.get("type") {
            "bool" | "class" | "list" => {}
            "int" | "float" | "object" => it.set("type", "file"),
            _ => it.set("type", "string"),
        },
        _ => {}
    }
    for name in zeroed {
        it.attributes.entry((*name).to_owned()).or_insert_with(|| "0".to_owned());
    }
    it.children.iter_mut().try_for_each(|child| mend(child, size))?;
    if matches!(it.tag.as_str(), "object" | "tile") && it.to_string().len() > MAX_INHERITED_KB << 10 {
        return Err(fault!("one {} has more than {MAX_INHERITED_KB} KB of properties", it.tag));
    }
    Ok(())
}

/// Makes sure that a layer has a tile for each cell, which the crate neither checks nor tells.
fn mend_layer(layer: &mut Element, [width, height]: [usize; 2]) -> Result<(), Fault> {
    let (count, mut data) = (width * height, layer.children.pop().unwrap_or_default());
    if data.get("encoding").is_empty() {
        // The crate does not read an element for each tile.
        let gids = data.children.iter().map(|tile| tile.attributes.get("gid").map_or("0", String::as_str));
        data.text = Vec::from_iter(gids).join(",");
        data.set("encoding", "csv");
    }
    let found = if data.get("encoding") == "base64" {
        packed_tiles(&data, count)?
    } else {
        data.attributes.remove("compression");
        data.text.split(',').try_fold(0, |found, gid| gid.trim().parse::<u32>().ok().map(|_| found + 1))
    };
    if found != Some(count) {
        return Err(fault!("the layer `{}` is damaged: it does not hold {count} tiles", layer.get("name")));
    }
    layer.children = vec![data];
    layer.set("width", width);
    layer.set("height", height);
    Ok(())
}

/// Counts to one more than `count` at most.
fn packed_tiles(data: &Element, count: usize) -> Result<Option<usize>, Fault> {
    let Ok(packed) = base64::prelude::BASE64_STANDARD.decode(data.text.trim()) else { return Ok(None) };
    let reader: &mut dyn Read = match data.get("compression") {
        "" => &mut packed.as_slice(),
        "zlib" => &mut flate2::read::ZlibDecoder::new(packed.as_slice()),
        "gzip" => &mut flate2::read::GzDecoder::new(packed.as_slice()),
        other => {
            return Err(fault!("it is packed with {other}: set the map's Tile Layer Format to CSV or zlib"));
        }
    };
    let bytes = io::copy(&mut reader.take(4 * count as u64 + 4), &mut io::sink());
    Ok(bytes.ok().map(|bytes| bytes as usize / 4))
}
