//! The model as a JSON Schema, for editors to complete from.

use serde_json::{Map, Value, json};

use super::format::{AnyItem, Manifest};
use super::looks::COLOURS;
use super::model::{KindModel, Model};
use super::{Key, Shape, View};

/// One schema for manifests and for files of items. It gives each key's usual spelling, and forbids no other.
pub fn schema(model: &Model) -> Value {
    let of_kind = |kind: &KindModel| {
        json!({
            "if": {"required": ["Kind"], "properties": {"Kind": {"const": kind.name}}},
            "then": {"properties": {"Items": {"items": {
                "required": ["Id"],
                "properties": properties(&[AnyItem::KEYS, &kind.keys].concat(), model),
            }}}},
        })
    };
    let manifest =
        json!({"if": {"required": ["Kind"]}, "else": {"properties": properties(Manifest::KEYS, model)}});
    json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "A file of an rpg64 pack",
        // Visual Studio Code reads these two.
        "allowComments": true,
        "allowTrailingCommas": true,
        "type": "object",
        "properties": {
            "Kind": {"description": "What the items of this file are", "enum": model.kind_names()},
            "Items": {"type": "array", "items": {"type": "object"}},
        },
        "dependencies": {"Kind": ["Items"]},
        "allOf": Vec::from_iter(model.kinds.iter().map(of_kind).chain([manifest])),
    })
}

/// Any key may be `null`, which removes what it would inherit.
fn properties(keys: &[Key], model: &Model) -> Map<String, Value> {
    let property = |Key { name, shape, about, .. }: &Key| {
        (
            (*name).to_owned(),
            json!({"description": about, "anyOf": [of_shape(*shape, model), {"type": "null"}]}),
        )
    };
    keys.iter().map(property).collect()
}

fn of_shape(shape: Shape, model: &Model) -> Value {
    match shape {
        Shape::Text | Shape::Formula | Shape::Rule | Shape::Id(_) => json!({"type": ["string", "number"]}),
        Shape::Flag => json!({"type": "boolean"}),
        Shape::Number => json!({"type": "number"}),
        Shape::Whole(low, high) => json!({"type": "integer", "minimum": low, "maximum": high}),
        Shape::Colour => {
            json!({"anyOf": [{"enum": COLOURS}, {"const": "floor"}, of_shape(Shape::Whole(0, 15), model)]})
        }
        Shape::Pixels => {
            json!({"type": "array", "minItems": 8, "maxItems": 8, "items": {"pattern": "^[#.]{8}$"}})
        }
        Shape::Word(words) => json!({"type": "string", "examples": words}),
        Shape::Choice(words) => json!({"enum": words}),
        Shape::List(entry) => json!({"type": "array", "items": of_shape(*entry, model)}),
        Shape::Map(value) => json!({"type": "object", "additionalProperties": of_shape(*value, model)}),
        Shape::Weights(_) => {
            json!({"type": "object", "additionalProperties": {"type": "integer", "minimum": 0}})
        }
        Shape::Object(keys) => json!({"type": "object", "properties": properties(keys, model)}),
        Shape::Settings => json!({"type": "object", "properties": properties(&model.settings, model)}),
        Shape::Unused => json!({}),
    }
}
