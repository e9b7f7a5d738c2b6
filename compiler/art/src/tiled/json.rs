//! Tiled's JSON, turned into its XML: the crate `tiled` reads no JSON.

use serde_json::Value;

use super::xml::Element;
use crate::{Fault, fault};

pub fn parse(text: &str) -> Result<Element, Fault> {
    let root: Value =
        serde_json::from_str(text).map_err(|error| fault!("it is not as Tiled writes it: {error}"))?;
    let tag = match (root.get("orientation"), root.get("object")) {
        (Some(_), _) => "map",
        (_, Some(_)) => "template",
        _ => "tileset",
    };
    Ok(element(tag, &root))
}

fn element(tag: &str, fields: &Value) -> Element {
    let mut it = Element::new(tag);
    for (key, value) in fields.as_object().into_iter().flatten() {
        let items = value.as_array().into_iter().flatten();
        match (key.as_str(), value) {
            (_, Value::Null) => {}
            ("tileset" | "object" | "tileoffset" | "text", _) => it.children.push(element(key, value)),
            ("tilesets" | "objects" | "tiles", _) => {
                it.children.extend(items.map(|item| element(key.trim_end_matches('s'), item)));
            }
            ("layers", _) => it.children.extend(items.map(|layer| match layer["type"].as_str() {
                Some("tilelayer") => element("layer", layer),
                kind => element(kind.unwrap_or_default(), layer),
            })),
            ("animation", _) => it.children.push(holding(key, items.map(|frame| element("frame", frame)))),
            ("properties", _) => {
                let properties = items.map(|it| property("property", &words(&it["name"]), &it["value"]));
                it.children.push(holding(key, properties));
            }
            ("image", _) => {
                let mut image = Element::new(key);
                image.set("source", words(value));
                image.set("trans", words(&fields["transparentcolor"]));
                it.children.push(image);
            }
            ("data", _) => {
                let mut data = Element::new(key);
                data.set("encoding", if fields["encoding"] == "base64" { "base64" } else { "csv" });
                data.set("compression", words(&fields["compression"]));
                data.text = words(value).trim_matches(['[', ']']).to_owned();
                it.children.push(data);
            }
            (_, Value::Bool(is_on)) => it.set(key, u8::from(*is_on)),
            (_, Value::String(_) | Value::Number(_)) => it.set(key, words(value)),
            _ => {}
        }
    }
    it
}

/// A property, or an item of a list. Its value tells its type, which the members of a class do not declare.
fn property(tag: &str, name: &str, value: &Value) -> Element {
    let (kind, children) = match value {
        Value::Object(members) => {
            let members = members.iter().map(|(name, value)| property("property", name, value));
            ("class", vec![holding("properties", members)])
        }
        Value::Array(items) => {
            let items = items.iter().map(|item| property("item", "", item.get("value").unwrap_or(item)));
            ("list", items.collect())
        }
        Value::Bool(_) => ("bool", Vec::new()),
        Value::Number(_) => ("float", Vec::new()),
        Value::String(_) | Value::Null => ("string", Vec::new()),
    };
    let mut it = holding(tag, children);
    it.set("name", name);
    it.set("type", kind);
    if it.children.is_empty() {
        it.set("value", words(value));
    }
    it
}

fn holding(tag: &str, children: impl IntoIterator<Item = Element>) -> Element {
    Element { children: Vec::from_iter(children), ..Element::new(tag) }
}

fn words(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        _ => value.to_string(),
    }
}
