//! Reads archetypes and characters.

use std::collections::BTreeSet;

use rpg64_language::diagnostics::{Checked, Location};

use super::{Archetype, Book, DEFAULT_MAX_LEVEL, Layer, Person, check_count};
use crate::features::stats::kinds::{ArchetypeData, CharacterData};
use crate::pack::Source;

const MAX_ARCHETYPES: usize = 100;
/// The number of each takes a byte.
const MAX_PEOPLE: usize = 250;
/// Each of these two lists lies within 256 bytes.
const MAX_ACTIONS: usize = 250;
const MAX_LEARNINGS: usize = 125;

impl Book {
    pub(super) fn read_archetypes(&mut self, source: &mut Source) -> Checked<()> {
        for entry in source.catalogue.all::<ArchetypeData>() {
            let item = &entry.item;
            check_count(self.archetypes.len() + 1, MAX_ARCHETYPES, "archetypes", &item.at)?;
            let max_level = item.max_level().number_or(0)?;
            let max_level = if max_level > 0 { max_level } else { DEFAULT_MAX_LEVEL };
            let mut learnings = Vec::new();
            for learning in item.learnings().entries(MAX_LEARNINGS)? {
                let level = learning.level().number_or(1)?;
                if level > max_level {
                    source.warn(
                        &learning.at,
                        format!("exp never brings this level: `MaxLevel` is {max_level}"),
                    );
                }
                learnings
                    .extend(self.skill(learning.action().require()?, source)?.map(|skill| (skill, level)));
            }
            let archetype = Archetype {
                layer: self.read_layer(item.stats(), item.traits(), source)?,
                learnings,
                curve: item
                    .exp_curve()
                    .filled()
                    .map_or(Ok(self.curve.clone()), |curve| source.formula_or_zero(curve))?,
                max_level,
            };
            self.archetypes.push(archetype);
        }
        Ok(())
    }

    /// How many of the people have a record.
    pub fn cast(&self) -> usize {
        self.first_pattern.unwrap_or(self.people.len())
    }

    /// The most skills that a character's file and the classes can give to one character.
    pub fn most_skills_taught(&self) -> usize {
        let learnings = self.archetypes.iter().flat_map(|archetype| &archetype.learnings);
        let learnt = BTreeSet::from_iter(learnings.map(|(skill, _)| skill));
        let only_own = |person: &Person| person.skills.iter().filter(|skill| !learnt.contains(skill)).count();
        learnt.len() + self.people.iter().map(only_own).max().unwrap_or(0)
    }

    /// The person's place in the book. The first one named is the player.
    pub fn person(&mut self, id: &str, at: &Location, source: &mut Source) -> Checked<usize> {
        let entry = source.catalogue.entry::<CharacterData>(id);
        let id = entry.as_ref().map_or_else(|| id.to_lowercase(), |entry| entry.id.clone());
        if let Some(known) = self.people.iter().position(|person| person.id == id) {
            return Ok(known);
        }
        self.add_person(id, at, source)
    }

    /// As `person`, for one of whom the game makes copies. One of the cast gets a second place for that.
    pub fn pattern(&mut self, id: &str, at: &Location, source: &mut Source) -> Checked<usize> {
        let id =
            source.catalogue.entry::<CharacterData>(id).map_or_else(|| id.to_lowercase(), |entry| entry.id);
        let cast = *self.first_pattern.get_or_insert(self.people.len());
        match self.people[cast..].iter().position(|person| person.id == id) {
            Some(known) => Ok(cast + known),
            None => self.add_person(id, at, source),
        }
    }

    fn add_person(&mut self, id: String, at: &Location, source: &mut Source) -> Checked<usize> {
        let entry = source.catalogue.entry::<CharacterData>(&id);
        check_count(self.people.len() + 1, MAX_PEOPLE, "characters with sheets", at)?;
        let mut person = Person {
            id,
            item: entry.map(|entry| entry.item),
            level: 1,
            exp: 0,
            numbers: Default::default(),
            archetype: None,
            layer: Layer::default(),
            from_sheet: Default::default(),
            skills: Vec::new(),
        };
        if let Some(item) = &person.item.clone() {
            person.level = item.level().number_or(1)?.max(1);
            person.exp = item.exp().number_or(0)?;
            for (number, key) in person.numbers.iter_mut().zip(item.bindable()) {
                *number = key.number_or(0)?;
            }
            person.archetype = item.archetype().place(source.catalogue)?;
            person.layer = self.read_layer(item.stats(), item.traits(), source)?;
            self.choose_binds(&mut person, item, source);
            for id in item.actions().list(MAX_ACTIONS)? {
                person.skills.extend(self.skill(id, source)?);
            }
        }
        self.people.push(person);
        Ok(self.people.len() - 1)
    }
}
