//! Names for the numbers that a library takes. Nothing of an author's id can become code.

use std::collections::HashSet;

use super::routines::ROUTINES;
use crate::features::stats::book::{ATTACK, Book, DEFENCE, HEALTH, POINT};
use crate::features::stats::engine::NONE;
use crate::features::stats::kinds::{ArchetypeData, ItemData};
use crate::pack::Catalogue;

/// cc65 reads 64 characters of a name, and this leaves room for a number.
const MAX_NAME_BYTES: usize = 58;
const MAX_REMARK_CHARACTERS: usize = 60;

pub struct Constant {
    pub name: String,
    pub value: usize,
    /// The id that it stands for, fit for a comment in any of the languages; or empty.
    pub remark: String,
}

/// `player` is the id of the character that the word stands for.
pub fn constants(book: &Book, player: &str, catalogue: &Catalogue) -> Vec<Constant> {
    let fixed =
        [("NONE", NONE), ("HEALTH", HEALTH), ("ATTACK", ATTACK), ("DEFENCE", DEFENCE), ("POINTS", POINT)];
    let calls = ROUTINES.iter().map(|routine| format!("CALL_{}", routine.name.to_uppercase())).zip(0..);
    let fixed = fixed.into_iter().map(|(name, value)| (name.to_owned(), value)).chain(calls);
    let mut all = Vec::from_iter(fixed.map(|(name, value)| Constant {
        name: format!("RPG_{name}"),
        value,
        remark: String::new(),
    }));

    let kinds = [
        ("CHARACTER", 0, Vec::from_iter(book.people.iter().map(|person| person.id.as_str()))),
        ("ARCHETYPE", 1, Vec::from_iter(catalogue.ids::<ArchetypeData>())),
        ("STAT", 0, Vec::from_iter(book.stats.iter().map(|stat| stat.id.as_str()))),
        ("ITEM", 1, Vec::from_iter(catalogue.ids::<ItemData>())),
        ("SLOT", 0, Vec::from_iter(book.slots.iter().map(|(id, _)| id.as_str()))),
        ("SKILL", 0, Vec::from_iter(book.skills.iter().map(|skill| skill.id.as_str()))),
    ];
    let mut taken = HashSet::new();
    for (kind, first, ids) in kinds {
        for (id, value) in ids.into_iter().zip(first..).filter(|(id, _)| !id.is_empty()) {
            let plain = identifier(kind, id);
            let (mut name, mut number) = (plain.clone(), 1);
            while !taken.insert(name.clone()) {
                number += 1;
                name = format!("{plain}_{number}");
            }
            all.push(Constant { name, value, remark: remark(id) });
        }
    }
    let name = identifier("CHARACTER", "player");
    let value = book.people.iter().position(|person| person.id == player).filter(|_| !taken.contains(&name));
    all.extend(value.map(|value| Constant { name, value, remark: remark(player) }));
    all
}

fn identifier(kind: &str, id: &str) -> String {
    let mut name = format!("RPG_{kind}_");
    name.extend(id.chars().map(|character| match character {
        _ if character.is_ascii_alphanumeric() => character.to_ascii_uppercase().to_string(),
        _ if character.is_alphanumeric() => format!("U{:04X}", u32::from(character)),
        _ => "_".to_owned(),
    }));
    name.truncate(MAX_NAME_BYTES);
    name
}

/// Keeps only what cannot end a comment or carry it on to the next line.
fn remark(id: &str) -> String {
    let is_harmless = |character: char| character.is_alphanumeric() || " /_-.".contains(character);
    let each = id.chars().take(MAX_REMARK_CHARACTERS).map(|character| match is_harmless(character) {
        true => character.to_string(),
        false => format!("<U+{:04X}>", u32::from(character)),
    });
    each.collect()
}
