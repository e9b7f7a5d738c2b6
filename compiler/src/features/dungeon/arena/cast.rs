//! The characters of a game: the player, and the kinds of monster.

use std::collections::BTreeMap;

use rpg64_language::diagnostics::Checked;

use super::Reader;
use crate::assets::font::{Look, Role};
use crate::features::dungeon::kinds::DungeonCharacter;
use crate::features::stats::book::{Book, HEALTH, MAX_BOUND};
use crate::features::stats::engine::Engine;
use crate::features::stats::kinds::CharacterData;
use crate::pack::{Field, Json, View};

/// The player's place in the cast.
pub const PLAYER: usize = 0;

pub struct Character {
    pub(super) item: CharacterData,
    pub id: String,
    /// In screen codes.
    pub name: Vec<u8>,
    pub look: Look,
    /// With a sheet, the most that it could be.
    pub health: i64,
    pub numbers: BTreeMap<String, i64>,
}

impl Character {
    pub fn number(&self, name: &str) -> i64 {
        self.numbers.get(name).copied().unwrap_or(0)
    }
}

fn has_sheet(item: &CharacterData) -> bool {
    item.archetype().filled().or_else(|| item.stats().filled()).or_else(|| item.traits().filled()).is_some()
}

impl Reader<'_> {
    /// The character's place in the cast, which it joins when first named.
    pub fn character(&mut self, id: &Json) -> Checked<usize> {
        let catalogue = self.context.catalogue;
        let entry = catalogue.at::<CharacterData>(catalogue.position::<CharacterData>(id.text()?, &id.at)?);
        if let Some(known) = self.cast.iter().position(|character| character.id == entry.id) {
            return Ok(known);
        }
        let (item, mut numbers) = (&entry.item, BTreeMap::new());
        for number in DungeonCharacter::of(item).numbers().members()? {
            if number.key.eq_ignore_ascii_case("health") {
                return Err(number
                    .key_at
                    .error("`health` is the character's `Health`, and cannot also be one of its `Numbers`"));
            }
            numbers.insert(
                number.key.to_lowercase(),
                number.value.whole_number(i32::MIN.into()..=i32::MAX.into())?,
            );
        }
        let (name, name_at) = self.context.name_of(item.name())?;
        let character = Character {
            item: item.clone(),
            id: entry.id.clone(),
            name: self.context.encode(&name, &name_at)?,
            look: self.context.look(item.glyph(), item.colour(), Role::Creature)?,
            health: if has_sheet(item) {
                item.health().number_within(1, 1..=MAX_BOUND)?
            } else {
                item.health().require()?.whole_number(1..=MAX_BOUND)?
            },
            numbers,
        };
        self.cast.push(character);
        Ok(self.cast.len() - 1)
    }

    /// A cast with no sheets gets no engine, and has its files' numbers as constants.
    pub fn read_sheets(&mut self) -> Checked<()> {
        if !self.cast.iter().any(|character| has_sheet(&character.item)) {
            for character in &mut self.cast {
                let item = &character.item;
                let number = |key: Field, default| key.number_within(default, 0..=MAX_BOUND);
                for (name, value) in [
                    ("attack", number(item.attack(), 0)?),
                    ("defence", number(item.defence(), 0)?),
                    ("point", number(item.point(), 0)?),
                    ("level", number(item.level(), 1)?),
                    ("hp_max", character.health),
                ] {
                    character.numbers.entry(name.to_owned()).or_insert(value);
                }
            }
            return Ok(());
        }
        let mut source = self.context.source();
        let mut book = Book::read(&mut source)?;
        self.cast.iter().try_for_each(|character| {
            book.person(&character.id, &character.item.at, &mut source).map(drop)
        })?;
        let engine = Engine::compile(book, source.warnings)?;
        if let Some(scale) = engine.book.binds[HEALTH].map(|stat| &engine.scales[stat]) {
            let most = (scale.value.high / scale.denominator + 1).min(MAX_BOUND);
            self.cast.iter_mut().for_each(|character| character.health = character.health.max(most));
        }
        self.engine = Some(engine);
        Ok(())
    }
}
