//! How each character behaves on the map, and what it leaves behind.

use rpg64_language::diagnostics::Checked;

use super::roles::Role;
use crate::features::dungeon::kinds::DungeonCharacter;
use crate::features::stats::book::{Book, Person};
use crate::features::stats::kinds::{FoeData, ItemData, LootData};
use crate::pack::{Field, Json, Source, View};

const MAX_MONSTER_EXP: i64 = 4000;
/// The runtime finds one character's rows, and their end, with one index.
const MAX_LOOT_BYTES: usize = 255;
const LOOT_BYTES_BESIDE_THE_ITEM: usize = 3;

/// `minds.rules` has them in the same order.
#[derive(Clone, Copy, PartialEq)]
pub enum Behaviour {
    Chase,
    Guard,
    Wander,
    Flee,
}

/// `base` is Stats Engine's, and `shoot` chases with a range.
const BEHAVIOURS: [(&str, Behaviour); 6] = [
    ("shoot", Behaviour::Chase),
    ("chase", Behaviour::Chase),
    ("base", Behaviour::Chase),
    ("guard", Behaviour::Guard),
    ("wander", Behaviour::Wander),
    ("flee", Behaviour::Flee),
];

pub struct Loot {
    pub item: usize,
    pub percent: i64,
    pub least: i64,
    pub most: i64,
}

pub struct Mind {
    pub role: Role,
    pub behaviour: Behaviour,
    /// In steps.
    pub range: i64,
    pub loot: Vec<Loot>,
    pub death_scene: Option<Json>,
    /// A companion does if its file lists any `Actions`.
    pub uses_skills: bool,
}

impl Mind {
    pub(super) fn of_all(book: &Book, roles: &[Role], sight: i64, source: &mut Source) -> Checked<Vec<Self>> {
        let most_loot = MAX_LOOT_BYTES / (LOOT_BYTES_BESIDE_THE_ITEM + book.item_bytes());
        let people = book.people.iter().zip(roles);
        people.map(|(person, role)| Self::read(person, *role, sight, most_loot, source)).collect()
    }

    /// Asks only for the keys that the role has a use for, so that the others are reported.
    fn read(person: &Person, role: Role, sight: i64, most_loot: usize, source: &mut Source) -> Checked<Self> {
        let mut mind = Self {
            role,
            behaviour: Behaviour::Chase,
            range: 1,
            loot: Vec::new(),
            death_scene: None,
            uses_skills: role.is_companion
                && person.item.as_ref().is_some_and(|item| item.actions().is_given()),
        };
        let Some(item) = person.item.as_ref().filter(|_| role.is_monster || role.is_companion) else {
            return Ok(mind);
        };
        let (on_map, as_a_foe) = (DungeonCharacter::of(item), FoeData::of(item));
        if let Some(written) = as_a_foe.behaviour().filled() {
            let (name, behaviour) =
                BEHAVIOURS[written.one_of("behaviour", &BEHAVIOURS.map(|(name, _)| name))?];
            mind.behaviour = behaviour;
            mind.range = if name == "shoot" { sight } else { 1 };
        }
        mind.range = on_map.range().number_or(mind.range)?;
        if role.is_monster {
            item.exp().number_within(0, 0..=MAX_MONSTER_EXP)?;
            mind.death_scene = as_a_foe.death_scene().filled().cloned();
            let rows = as_a_foe.loot().entries(most_loot)?;
            mind.loot = rows.iter().map(|row| loot(row, source)).collect::<Checked<_>>()?;
        }
        Ok(mind)
    }
}

/// As in Stats Engine, a negative count is 0, and the two counts may come in either order.
fn loot(row: &LootData, source: &mut Source) -> Checked<Loot> {
    let count = |key: Field| key.number().map(|count| count.map(|count| count.max(0)));
    let (least, most) = match (count(row.min_count())?, count(row.max_count())?) {
        (Some(one), Some(other)) => (one.min(other), one.max(other)),
        (Some(least), None) => (least, least),
        (None, Some(most)) => (most.min(1), most),
        (None, None) => (1, 1),
    };
    let percent = row.probability().number_or(0)?.clamp(0, 100);
    if row.probability().filled().is_none() {
        source.warnings.push(row.at.warning("this loot never drops: give it a `Probability`, in percent"));
    }
    let id = row.item_id().require()?;
    Ok(Loot { item: source.catalogue.position::<ItemData>(id.text()?, &id.at)?, percent, least, most })
}
