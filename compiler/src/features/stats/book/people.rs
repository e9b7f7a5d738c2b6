//! Reads archetypes and characters.

use rpg64_language::diagnostics::{Checked, Location};

use super::{Archetype, BIND_KEYS, Book, DEFAULT_MAX_LEVEL, Layer, MAX_BOUND, MAX_EXP, Person, check_count};
use crate::pack::{Json, Source};

const MAX_ARCHETYPES: usize = 100;
/// The runtime finds a character's four numbers with one index.
const MAX_PEOPLE: usize = 32;
const MAX_SKILLS_LISTED: usize = 100;
const MAX_LEVEL: i64 = 255;

impl Book {
    pub(super) fn read_archetypes(&mut self, source: &mut Source) -> Checked<()> {
        for entry in source.catalogue.all("archetype") {
            let item = &entry.item;
            check_count(self.archetypes.len() + 1, MAX_ARCHETYPES, "archetypes", &item.at)?;
            let max_level = item.number_or("MaxLevel", 0, i32::MIN.into()..=MAX_LEVEL)?;
            let max_level = if max_level > 0 { max_level } else { DEFAULT_MAX_LEVEL };
            let mut learnings = Vec::new();
            for learning in item.list_at("Learnings", MAX_SKILLS_LISTED)? {
                let level = learning.number_or("Level", 1, 0..=MAX_LEVEL)?;
                if level > max_level {
                    source.warn(
                        &learning.at,
                        format!("exp never brings this level: `MaxLevel` is {max_level}"),
                    );
                }
                learnings
                    .extend(self.skill(learning.require("Action")?, source)?.map(|skill| (skill, level)));
            }
            let archetype = Archetype {
                layer: self.read_layer(item, source)?,
                learnings,
                curve: item
                    .filled("ExpCurve")
                    .map_or(Ok(self.curve.clone()), |curve| source.formula_or_zero(curve))?,
                max_level,
            };
            self.archetypes.push(archetype);
        }
        Ok(())
    }

    /// The person's place in the book. The first one named is the player.
    pub fn person(&mut self, id: &str, at: &Location, source: &mut Source) -> Checked<usize> {
        let entry = source.catalogue.entry("character", id);
        let id = entry.map_or_else(|| id.to_lowercase(), |entry| entry.id.clone());
        if let Some(known) = self.people.iter().position(|person| person.id == id) {
            return Ok(known);
        }
        check_count(self.people.len() + 1, MAX_PEOPLE, "characters with sheets", at)?;
        let mut person = Person {
            id,
            item: entry.map(|entry| entry.item.clone()),
            level: 1,
            exp: 0,
            numbers: Default::default(),
            archetype: None,
            layer: Layer::default(),
            from_sheet: Default::default(),
            skills: Vec::new(),
        };
        if let Some(item) = entry.map(|entry| &entry.item) {
            person.level = item.number_or("Level", 1, 0..=MAX_LEVEL)?.max(1);
            person.exp = item.number_or("Exp", 0, 0..=MAX_EXP)?;
            for (number, key) in person.numbers.iter_mut().zip(BIND_KEYS) {
                *number = item.number_or(key, 0, 0..=MAX_BOUND)?;
            }
            let archetype = |id: &Json| source.catalogue.position("archetype", id.text()?, &id.at);
            person.archetype = item.filled("Archetype").map(archetype).transpose()?;
            person.layer = self.read_layer(item, source)?;
            self.choose_binds(&mut person, item, source);
            for id in item.list_at("Actions", MAX_SKILLS_LISTED)? {
                person.skills.extend(self.skill(id, source)?);
            }
        }
        self.people.push(person);
        Ok(self.people.len() - 1)
    }
}
