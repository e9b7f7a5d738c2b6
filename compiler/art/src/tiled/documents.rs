//! Tiled's files, in the shape of its JSON. Only what rpg64 uses is read.

use std::io::Read;

use base64::Engine;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Properties, xml};
use crate::{Fault, fault};

/// Reads JSON or XML, told by its first character.
pub fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Fault> {
    let text = str::from_utf8(bytes).map_err(|_| fault!("it is not one of Tiled's files"))?;
    let text = text.trim_start_matches('\u{FEFF}');
    let document = if text.trim_start().starts_with('<') {
        serde_json::from_value(xml::to_json(text)?)
    } else {
        serde_json::from_str(text)
    };
    document.map_err(|error| fault!("it is not as Tiled writes it: {error}"))
}

#[derive(Deserialize)]
pub struct Map {
    pub orientation: String,
    #[serde(default)]
    pub infinite: bool,
    pub width: usize,
    pub height: usize,
    pub tilewidth: usize,
    pub tileheight: usize,
    #[serde(default)]
    pub tilesets: Vec<Tileset>,
    #[serde(default)]
    pub layers: Vec<Layer>,
    #[serde(default)]
    pub properties: Vec<Property>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Layer {
    pub r#type: String,
    pub name: String,
    pub visible: Option<bool>,
    pub offsetx: f64,
    pub offsety: f64,
    encoding: String,
    compression: String,
    data: Value,
    pub objects: Vec<Object>,
    pub layers: Vec<Layer>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Tileset {
    pub firstgid: u32,
    /// The file that has all the other fields.
    pub source: Option<String>,
    pub name: String,
    pub tilewidth: u16,
    pub tileheight: u16,
    pub margin: u16,
    pub spacing: u16,
    pub columns: u16,
    pub tileoffset: Offset,
    pub objectalignment: String,
    /// `None` if each tile has an image of its own.
    pub image: Option<String>,
    pub transparentcolor: Option<String>,
    pub tiles: Vec<Tile>,
}

#[derive(Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Offset {
    x: f64,
    y: f64,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Tile {
    pub id: u32,
    /// Only Tiled 1.9 wrote `class`.
    #[serde(alias = "class")]
    pub r#type: String,
    pub image: Option<String>,
    /// Which part of its own image it is.
    pub x: u16,
    pub y: u16,
    pub width: Option<u16>,
    pub height: Option<u16>,
    pub animation: Vec<Frame>,
    pub properties: Vec<Property>,
}

#[derive(Clone, Deserialize)]
pub struct Frame {
    pub tileid: u32,
}

/// What is `None` comes from the template.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Object {
    pub id: u32,
    pub template: Option<String>,
    pub name: Option<String>,
    #[serde(alias = "class")]
    pub r#type: Option<String>,
    pub gid: Option<u32>,
    pub x: f64,
    pub y: f64,
    pub width: Option<f64>,
    pub height: Option<f64>,
    pub rotation: Option<f64>,
    pub text: Option<Value>,
    pub properties: Vec<Property>,
}

#[derive(Deserialize)]
pub struct Template {
    pub tileset: Option<Tileset>,
    pub object: Object,
}

#[derive(Clone, Deserialize)]
pub struct Property {
    pub name: String,
    #[serde(default)]
    r#type: String,
    #[serde(default)]
    pub value: Value,
}

/// Of two with one name, the later counts.
pub fn properties<'a>(list: impl IntoIterator<Item = &'a Property>) -> Properties {
    list.into_iter().map(|it| (it.name.clone(), plain(&it.r#type, &it.value))).collect()
}

/// A list gives each of its items with a type.
pub fn plain(kind: &str, value: &Value) -> Value {
    match (kind, value) {
        ("list", Value::Array(items)) => items
            .iter()
            .map(|item| plain(item["type"].as_str().unwrap_or_default(), &item["value"]))
            .collect(),
        _ => value.clone(),
    }
}

impl Layer {
    /// The numbers of its tiles, with their flips.
    pub fn gids(&self, count: usize) -> Result<Vec<u32>, Fault> {
        let gids = match (&self.data, self.encoding.as_str()) {
            (Value::String(text), "base64") => self.unpacked(text, count)?,
            (Value::String(text), _) => text.split(',').map(|gid| gid.trim().parse().ok()).collect(),
            (list, _) => Vec::deserialize(list).ok(),
        };
        gids.filter(|gids| gids.len() == count)
            .ok_or_else(|| fault!("the layer `{}` is damaged: it does not hold {count} tiles", self.name))
    }

    fn unpacked(&self, text: &str, count: usize) -> Result<Option<Vec<u32>>, Fault> {
        let Ok(packed) = base64::prelude::BASE64_STANDARD.decode(text.trim()) else { return Ok(None) };
        let reader: &mut dyn Read = match self.compression.as_str() {
            "" => &mut packed.as_slice(),
            "zlib" => &mut flate2::read::ZlibDecoder::new(packed.as_slice()),
            "gzip" => &mut flate2::read::GzDecoder::new(packed.as_slice()),
            other => {
                return Err(fault!(
                    "it is packed with {other}: set the map's Tile Layer Format to CSV or zlib"
                ));
            }
        };
        // One tile too many is enough to tell that there are too many.
        let mut bytes = Vec::new();
        let outcome = reader.take(4 * count as u64 + 4).read_to_end(&mut bytes);
        Ok(outcome.ok().map(|_| bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()))
    }
}
