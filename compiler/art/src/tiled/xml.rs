//! Tiled's XML, turned into its JSON.
//!
//! The crate `tiled` reads no JSON, although a map in one form may use a tileset in the other, and it panics on
//! a layer that is too short.

use std::error::Error;

use quick_xml::events::{BytesStart, Event};
use serde_json::{Map, Value};

use super::documents::plain;
use crate::{Fault, fault};

const MAX_DEPTH: usize = 64;
#[rustfmt::skip]
const NUMBERS: [&str; 16] = [
    "columns", "firstgid", "gid", "height", "id", "margin", "offsetx", "offsety", "rotation", "spacing",
    "tileheight", "tileid", "tilewidth", "width", "x", "y",
];

type Fields = Map<String, Value>;

pub fn to_json(text: &str) -> Result<Value, Fault> {
    let mut reader = quick_xml::Reader::from_str(text);
    root(&mut reader).map_err(|error| {
        let line = 1 + text.bytes().take(reader.buffer_position() as usize).filter(|it| *it == b'\n').count();
        fault!("its XML is damaged in line {line}: {error}")
    })
}

fn root(reader: &mut quick_xml::Reader<&[u8]>) -> Result<Value, Box<dyn Error>> {
    reader.config_mut().expand_empty_elements = true;
    // Each element that is not closed yet, with the text that it has so far.
    let mut open = Vec::<(String, Fields, String)>::new();
    loop {
        let text = match reader.read_event()? {
            Event::Start(_) if open.len() == MAX_DEPTH => return Err("it is nested too deeply".into()),
            Event::Start(start) => {
                let tag = str::from_utf8(start.name().0)?.to_owned();
                open.push((tag, attributes(&start)?, String::new()));
                continue;
            }
            Event::End(_) => {
                let (tag, fields, text) = open.pop().ok_or("an element ends that never began")?;
                let Some((parent_tag, parent, _)) = open.last_mut() else { return Ok(fields.into()) };
                attach(&tag, fields, text, parent_tag, parent);
                continue;
            }
            Event::Text(text) => str::from_utf8(&text)?.replace("\r\n", "\n"),
            Event::CData(text) => str::from_utf8(&text)?.to_owned(),
            Event::GeneralRef(name) => {
                quick_xml::escape::unescape(&format!("&{};", str::from_utf8(&name)?))?.into_owned()
            }
            Event::Eof => return Err("it ends too soon".into()),
            _ => continue,
        };
        if let Some((_, _, so_far)) = open.last_mut() {
            *so_far += &text;
        }
    }
}

fn attributes(start: &BytesStart) -> Result<Fields, Box<dyn Error>> {
    let mut fields = Fields::new();
    for attribute in start.attributes() {
        let attribute = attribute?;
        let name = str::from_utf8(attribute.key.0)?;
        let text = quick_xml::escape::unescape(str::from_utf8(&attribute.value)?)?;
        let value = match name {
            "visible" | "infinite" => Value::Bool(text != "0"),
            _ if NUMBERS.contains(&name) => {
                Value::Number(text.parse().map_err(|_| format!("`{name}` is no number"))?)
            }
            _ => text.into(),
        };
        fields.insert(name.to_owned(), value);
    }
    Ok(fields)
}

/// Puts an element where the JSON has it.
fn attach(tag: &str, mut fields: Fields, text: String, parent_tag: &str, parent: &mut Fields) {
    let mut push = |list: &str, item: Value| {
        if let Value::Array(items) = parent.entry(list).or_insert(Value::Array(Vec::new())) {
            items.push(item);
        }
    };
    match (parent_tag, tag) {
        ("template", _) | (_, "tileoffset" | "text") => _ = parent.insert(tag.to_owned(), fields.into()),
        (_, "layer" | "objectgroup" | "group") => {
            fields.insert("type".to_owned(), if tag == "layer" { "tilelayer" } else { tag }.into());
            push("layers", fields.into());
        }
        ("data", "tile") => push("data", fields.remove("gid").unwrap_or(0.into())),
        (_, "tile" | "tileset" | "object") => push(&format!("{tag}s"), fields.into()),
        (_, "frame") => push("animation", fields.into()),
        (_, "property") => push("properties", with_value(fields, text)),
        (_, "item") => push("value", with_value(fields, text)),
        (_, "properties" | "animation") => parent.extend(fields),
        (_, "data") => {
            fields.entry("data").or_insert(text.into());
            parent.extend(fields);
        }
        (_, "image") => {
            for (from, to) in [("source", "image"), ("trans", "transparentcolor")] {
                parent.extend(fields.remove(from).map(|value| (to.to_owned(), value)));
            }
        }
        _ => {}
    }
}

/// A property, or an item of a list, with its value in the type that it declares.
fn with_value(fields: Fields, text: String) -> Value {
    let mut property = Value::from(fields);
    let words = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    property["value"] = match (property["value"].take(), words(&property["type"]).as_str()) {
        (_, "class") => {
            let members = property["properties"].as_array().into_iter().flatten();
            members.map(|it| (words(&it["name"]), plain(&words(&it["type"]), &it["value"]))).collect()
        }
        (Value::Null, "list") => Value::Array(Vec::new()),
        (Value::Null, _) => text.into(),
        (Value::String(text), "bool") => (text == "true").into(),
        (Value::String(text), "int" | "float" | "object") => text.parse().map_or(text.into(), Value::Number),
        (value, _) => value,
    };
    property
}
