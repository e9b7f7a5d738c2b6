//! The model as a JSON Schema, for editors to complete from.

use serde_json::{Map, Value, json};

use super::looks::COLOURS;
use super::model::{KINDS, Key, MANIFEST, OF_EVERY_ITEM, Shape};

/// One schema for manifests and for files of items. It gives each key's usual spelling, and forbids no other.
pub fn schema() -> Value {
    let of_kind = |(kind, keys): (&str, &[Key])| {
        json!({
            "if": {"required": ["Kind"], "properties": {"Kind": {"const": kind}}},
            "then": {"properties": {"Items": {"items": {
                "required": ["Id"],
                "properties": properties(&[OF_EVERY_ITEM, keys].concat()),
            }}}},
        })
    };
    let manifest = json!({"if": {"required": ["Kind"]}, "else": {"properties": properties(MANIFEST)}});
    json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "A file of an rpg64 pack",
        // Visual Studio Code reads these two.
        "allowComments": true,
        "allowTrailingCommas": true,
        "type": "object",
        "properties": {
            "Kind": {"description": "What the items of this file are", "enum": KINDS.map(|(kind, _)| kind)},
            "Items": {"type": "array", "items": {"type": "object"}},
        },
        "dependencies": {"Kind": ["Items"]},
        "allOf": Vec::from_iter(KINDS.map(of_kind).into_iter().chain([manifest])),
    })
}

/// Any key may be `null`, which removes what it would inherit.
fn properties(keys: &[Key]) -> Map<String, Value> {
    let property = |Key { name, shape, about, .. }: &Key| {
        ((*name).to_owned(), json!({"description": about, "anyOf": [of_shape(*shape), {"type": "null"}]}))
    };
    keys.iter().map(property).collect()
}

fn of_shape(shape: Shape) -> Value {
    match shape {
        Shape::Text | Shape::Formula | Shape::Rule | Shape::Id(_) => json!({"type": ["string", "number"]}),
        Shape::Flag => json!({"type": "boolean"}),
        Shape::Number => json!({"type": "number"}),
        Shape::Whole(low, high) => json!({"type": "integer", "minimum": low, "maximum": high}),
        Shape::Colour => {
            json!({"anyOf": [{"enum": COLOURS}, {"const": "floor"}, of_shape(Shape::Whole(0, 15))]})
        }
        Shape::Pixels => {
            json!({"type": "array", "minItems": 8, "maxItems": 8, "items": {"pattern": "^[#.]{8}$"}})
        }
        Shape::Word(words) => json!({"type": "string", "examples": words}),
        Shape::Choice(words) => json!({"enum": words}),
        Shape::List(entry) => json!({"type": "array", "items": of_shape(*entry)}),
        Shape::Map(value) => json!({"type": "object", "additionalProperties": of_shape(*value)}),
        Shape::Weights(_) => {
            json!({"type": "object", "additionalProperties": {"type": "integer", "minimum": 0}})
        }
        Shape::Object(keys) => json!({"type": "object", "properties": properties(keys)}),
        Shape::Unused => json!({}),
    }
}
