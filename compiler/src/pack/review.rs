//! Holds the values of items up to the model.

use std::collections::HashMap;
use std::sync::Arc;

use rpg64_language::diagnostics::{Checked, Diagnostic};
use rpg64_language::formula;

use super::Catalogue;
use super::json::{Data, Json};
use super::key::{Key, Shape};
use super::looks::{colour_of, drawn_glyph};
use super::object::{Layer, Member, Object};

struct Review<'a> {
    /// `None` while a file is unreadable, since any id may be in that.
    ids: Option<&'a Catalogue>,
    faults: Vec<Diagnostic>,
    /// The faulty members of each layer of an object, by its address, as many items may share a wide one.
    of_layers: HashMap<usize, Vec<(Arc<Member>, Diagnostic)>>,
}

impl Catalogue {
    /// Gives the catalogue without the values that the model refuses, and their faults.
    pub fn reviewed(&self, knows_every_id: bool) -> (Self, Vec<Diagnostic>) {
        let ids = knows_every_id.then_some(self);
        let mut review = Review { ids, faults: Vec::new(), of_layers: HashMap::new() };
        let mut sound = self.clone();
        for kind in &self.model.kinds {
            let entries = self.items.of_kind(kind.name).iter();
            let items = entries.map(|entry| review.sound(&entry.item, Shape::Object(&kind.keys)));
            sound.items.replace_all(kind.name, items.collect());
        }
        (sound, review.faults)
    }
}

impl Review<'_> {
    /// The value without what is faulty inside it, or `None` if it cannot stay at all.
    fn sound(&mut self, value: &Json, shape: Shape) -> Option<Json> {
        self.check(value, shape).map_err(|fault| self.faults.push(fault)).ok()?;
        let earlier_faults = self.faults.len();
        let mended = match (&value.data, shape) {
            (Data::List(entries), Shape::List(shape)) => Json::of_list(
                entries.iter().filter_map(|entry| self.sound(entry, *shape)).collect(),
                &value.at,
            ),
            (Data::Object(object), Shape::Object(keys)) => {
                Json::of_object(self.sound_keys(object, keys), &value.at)
            }
            (Data::Object(object), Shape::Map(_) | Shape::Weights(_)) => {
                Json::of_object(self.sound_members(object, shape), &value.at)
            }
            _ => value.clone(),
        };
        Some(if self.faults.len() == earlier_faults { value.clone() } else { mended })
    }

    fn sound_keys(&mut self, object: &Object, keys: &[Key]) -> Object {
        let mut given =
            Vec::from_iter(keys.iter().filter_map(|key| Some((object.member(key.name)?, key.shape))));
        given.sort_by_key(|(member, _)| member.key_at.bytes.start);
        let mut sound = object.copy();
        for (member, shape) in given.into_iter().filter(|(member, _)| !member.value.is_blank()) {
            let earlier_faults = self.faults.len();
            let value = self.sound(&member.value, shape).unwrap_or_else(|| Json::null(&member.value.at));
            if self.faults.len() > earlier_faults {
                sound.set(&member.key, &member.key_at, value);
            }
        }
        sound
    }

    /// For an object whose keys are the author's own.
    fn sound_members(&mut self, object: &Object, shape: Shape) -> Object {
        let mut sound = object.copy();
        for layer in object.layers() {
            let address = layer.as_ptr().addr();
            if !self.of_layers.contains_key(&address) {
                self.of_layers.insert(address, self.faulty_members(layer, shape));
            }
            for (member, fault) in self.of_layers[&address].iter().filter(|(member, _)| object.shows(member))
            {
                self.faults.push(fault.clone());
                sound.set(&member.key, &member.key_at, Json::null(&member.value.at));
            }
        }
        sound
    }

    fn faulty_members(&self, layer: &Layer, shape: Shape) -> Vec<(Arc<Member>, Diagnostic)> {
        let mut faulty = Vec::new();
        for member in layer.iter().filter(|member| !member.value.is_null()) {
            let checks = match shape {
                Shape::Weights(kind) => vec![
                    self.check(&Json::literal(&member.key, &member.key_at), Shape::Id(kind)),
                    self.check(&member.value, Shape::Number),
                ],
                Shape::Map(of_values) => vec![self.check(&member.value, *of_values)],
                _ => Vec::new(),
            };
            faulty.extend(checks.into_iter().filter_map(Result::err).map(|fault| (member.clone(), fault)));
        }
        faulty.sort_by_key(|(member, _)| member.key_at.bytes.start);
        faulty
    }

    fn check(&self, value: &Json, shape: Shape) -> Checked<()> {
        match shape {
            Shape::Text | Shape::Formula | Shape::Word(_) => value.text().map(drop),
            Shape::Rule => formula::parse(value.text()?)
                .map(drop)
                .map_err(|fault| value.place_of(&fault.span).error(fault.message)),
            Shape::Flag => value.flag().map(drop),
            Shape::Number => value.fraction().map(drop),
            Shape::Whole(low, high) => value.whole_number(low..=high).map(drop),
            Shape::Colour if crate::pack::looks::is_floor_colour(value) => Ok(()),
            Shape::Colour => colour_of(value).map(drop),
            Shape::Pixels => drawn_glyph(value).map(drop),
            Shape::Choice(words) => value.one_of("word", words).map(drop),
            Shape::Id(kind) => self
                .ids
                .map_or(Ok(()), |catalogue| catalogue.position_in(kind, value.text()?, &value.at).map(drop)),
            Shape::List(_) => value.list().map(drop),
            Shape::Map(_) | Shape::Weights(_) | Shape::Object(_) | Shape::Settings => {
                value.object().map(drop)
            }
            Shape::Unused => Ok(()),
        }
    }
}
