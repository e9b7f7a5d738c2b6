//! The rule book of the stats engine: stats, archetypes, characters, gear and skills, as packs give them.

mod binds;
mod gear;
mod order;
mod people;
mod skills;
mod stats;
mod values;

use std::collections::BTreeMap;

use num_bigint::BigInt;
use num_rational::BigRational;
use rpg64_backend::optimise::Goal;
use rpg64_language::diagnostics::{Checked, Location};
use rpg64_language::formula::{self, Expr};

use super::kinds::{
    ActionData, ArchetypeData, CharacterData, ItemData, SlotData, StatData, StatsSettings, TraitData,
};
use crate::pack::{Field, Json, Source};

pub const BINDS: usize = 4;
pub const HEALTH: usize = 0;
pub const ATTACK: usize = 1;
pub const DEFENCE: usize = 2;
pub const POINT: usize = 3;
pub const MAX_EXP: i64 = 0xFF_FFFF;
/// What health, attack, defence and points saturate to.
pub const MAX_BOUND: i64 = i16::MAX as i64;
pub const MAX_COUNT: i64 = u16::MAX as i64;
const DEFAULT_MAX_LEVEL: i64 = 99;
const DEFAULT_CURVE: &str = "10 * level * (level - 1)";

#[derive(Clone)]
pub struct Formula {
    pub expr: Expr,
    pub written: Json,
}

pub struct Stat {
    /// In lower case.
    pub id: String,
    /// `None` for a stat that is only named by a layer, which is neither limited nor shown.
    pub item: Option<StatData>,
    pub at: Location,
    pub default: BigRational,
    pub formula: Option<Formula>,
    pub min: Option<BigRational>,
    pub max: Option<BigRational>,
    pub is_pool: bool,
    pub bonus_limits: (i64, i64),
    /// Of every amount that is added to it, or spent from it, while the game runs.
    pub step_denominator: BigInt,
}

pub struct Trait {
    pub stat: usize,
    pub add: BigRational,
    pub percent: BigRational,
    pub formula: Option<Formula>,
}

/// What an archetype or a character lays over the stats' definitions.
#[derive(Default)]
pub struct Layer {
    /// `None` is a broken formula, which gives the stat's default.
    pub stats: BTreeMap<usize, Option<Formula>>,
    pub traits: Vec<Trait>,
}

pub struct Archetype {
    pub layer: Layer,
    /// Each skill with its level.
    pub learnings: Vec<(usize, i64)>,
    pub curve: Formula,
    pub max_level: i64,
}

pub struct Person {
    pub id: String,
    /// Any id has a sheet, even with no character behind it.
    pub item: Option<CharacterData>,
    pub level: i64,
    pub exp: i64,
    pub numbers: [i64; BINDS],
    pub archetype: Option<usize>,
    pub layer: Layer,
    /// The binds that its sheet gives from the start. An archetype, a bonus or gear makes it give them all.
    pub from_sheet: [bool; BINDS],
    pub skills: Vec<usize>,
}

pub struct Item {
    pub id: String,
    /// Those that it fits, in their order.
    pub slots: Vec<usize>,
    /// Who may put it on. Anyone may if this is empty.
    pub archetypes: Vec<usize>,
    pub traits: Vec<Trait>,
    pub bonuses: Vec<(usize, BigRational)>,
    pub heal: i64,
    pub revives: bool,
    /// Using it ends some status.
    pub cures: bool,
    /// No pack's item, but the traits of a status, which is worn in a slot of its own while it lasts.
    pub is_hidden: bool,
}

impl Item {
    /// It may be used in a battle.
    pub fn is_a_remedy(&self) -> bool {
        self.is_used_up() && (self.heal > 0 || self.cures)
    }

    pub fn is_used_up(&self) -> bool {
        self.slots.is_empty() && (self.heal > 0 || self.cures || !self.bonuses.is_empty())
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Effect {
    Damage,
    Pierce,
    Heal,
    Shield,
}

pub struct Skill {
    pub id: String,
    pub item: ActionData,
    pub formula: Formula,
    pub effect: Effect,
    pub is_for_self: bool,
    pub points: i64,
    /// In steps on a map.
    pub range: i64,
    /// Where the range is written, if it is.
    pub range_at: Option<Location>,
    /// A pool and an amount.
    pub cost: Option<(usize, i64)>,
    /// Its turns, and its chance in percent.
    pub stun: Option<(i64, i64)>,
    /// What only other features make use of.
    pub extras: SkillExtras,
    /// No pack's action, but the formula of a status.
    pub is_hidden: bool,
}

impl Skill {
    /// Otherwise it only stuns, gives a status or cures one.
    pub fn has_amount(&self) -> bool {
        !self.formula.written.text().is_ok_and(str::is_empty)
    }
}

#[derive(Clone, Default)]
pub struct SkillExtras {
    /// Its `Type` is `ToAlias`, or is none and it helps.
    pub is_for_an_ally: bool,
    /// Where it says that it is for a whole side, if it does.
    pub for_all: Option<Location>,
    pub revives: bool,
    pub element: Option<Json>,
    pub status: Option<Affliction>,
    /// Ids of statuses, with commas between them.
    pub cures: Option<Json>,
    /// Its stun is given by `StateTurns`, of which Stats Engine's battles lose the last.
    pub has_a_long_stun: bool,
}

#[derive(Clone)]
pub struct Affliction {
    /// A place in the catalogue.
    pub status: usize,
    /// In place of the status's own.
    pub turns: Option<i64>,
    pub percent: i64,
    pub is_a_buff: bool,
}

/// A change to a character, or to the bag.
#[derive(Clone, Debug)]
pub enum Act {
    AddBonus(usize, BigRational),
    /// `None` is that of the character's file.
    SetArchetype(Option<usize>),
    AddExp(i64),
    RestoreAll,
    RestoreHealth,
    RestorePool(usize),
    Equip {
        item: usize,
        slot: Option<usize>,
        give: bool,
    },
    Unequip(usize),
    AddItem(usize, i64),
    RemoveItem(usize, i64),
    UseItem(usize),
    Join,
    UseSkill {
        skill: usize,
        target: Option<usize>,
    },
}

/// Archetypes and items are in the catalogue's order. People and skills join as they are first named.
pub struct Book {
    pub stats: Vec<Stat>,
    /// The order in which stats are computed. A formula reads a later stat as 0.
    pub order: Vec<usize>,
    pub binds: [Option<usize>; BINDS],
    pub archetypes: Vec<Archetype>,
    pub people: Vec<Person>,
    /// In a game with patterns: the people from this one on have no record, and the game only makes copies of them.
    pub first_pattern: Option<usize>,
    /// Their ids and items, in their order.
    pub slots: Vec<(String, SlotData)>,
    /// The last ones, which hold the traits of statuses.
    pub hidden_slots: usize,
    pub items: Vec<Item>,
    pub skills: Vec<Skill>,
    pub curve: Formula,
    pub everyone_levels: bool,
    pub goal: Goal,
}

impl Source<'_> {
    /// `None`, after a warning, if it is broken. `instead` says what then applies.
    fn formula(&mut self, written: &Json, instead: &str) -> Checked<Option<Formula>> {
        let parsed = formula::parse_among(written.text()?, &|name| self.names_stat(name)).map_err(|fault| {
            self.warnings.push(
                written
                    .place_of(&fault.span)
                    .warning(format!("broken formula, so {instead}: {}", fault.message)),
            );
        });
        Ok(parsed.ok().map(|expr| Formula { expr, written: written.clone() }))
    }

    /// Whether the packs have such a stat, which a word like `d20` then means. Layers bring stats of their own.
    fn names_stat(&self, name: &str) -> bool {
        let is_it = |id: &str| id.trim().to_lowercase() == name;
        let in_stats = |stats: Field| stats.members().unwrap_or_default().iter().any(|stat| is_it(&stat.key));
        let changes_it = |found: &TraitData| found.stat().get().is_some_and(|id| id.text().is_ok_and(is_it));
        let in_traits =
            |traits: Field<TraitData>| traits.entries(usize::MAX).unwrap_or_default().iter().any(changes_it);
        let catalogue = self.catalogue;
        let mut archetypes = catalogue.all::<ArchetypeData>().map(|entry| entry.item);
        let mut characters = catalogue.all::<CharacterData>().map(|entry| entry.item);
        catalogue.ids::<StatData>().any(is_it)
            || archetypes.any(|item| in_stats(item.stats()) || in_traits(item.traits()))
            || characters.any(|item| in_stats(item.stats()) || in_traits(item.traits()))
            || catalogue.all::<ItemData>().any(|entry| in_traits(entry.item.traits()))
    }

    fn warn(&mut self, at: &Location, message: impl Into<String>) {
        self.warnings.push(at.warning(message));
    }

    /// A broken formula gives 0.
    pub fn formula_or_zero(&mut self, written: &Json) -> Checked<Formula> {
        let zero = || Formula { expr: Expr::whole(0), written: written.clone() };
        Ok(self.formula(written, "it gives 0")?.unwrap_or_else(zero))
    }
}

impl Book {
    /// Reads all but the people. Call `finish` once they have been named.
    pub fn read(source: &mut Source) -> Checked<Self> {
        let default_curve =
            Json::literal(DEFAULT_CURVE, &Location::whole("the default exp curve", DEFAULT_CURVE));
        let leveling = StatsSettings::leveling(source.catalogue).map(Json::text).transpose()?;
        let mut book = Self {
            goal: source.catalogue.goal,
            stats: Vec::new(),
            order: Vec::new(),
            binds: [None; BINDS],
            archetypes: Vec::new(),
            people: Vec::new(),
            first_pattern: None,
            slots: Vec::new(),
            hidden_slots: 0,
            items: Vec::new(),
            skills: Vec::new(),
            curve: source
                .formula_or_zero(StatsSettings::exp_curve(source.catalogue).unwrap_or(&default_curve))?,
            everyone_levels: leveling.is_some_and(|who| who.trim().eq_ignore_ascii_case("all")),
        };
        book.read_stats(source)?;
        book.read_archetypes(source)?;
        book.read_gear(source)?;
        Ok(book)
    }

    /// Past this, exp brings no level. It is 0 for one who does not level at all.
    pub fn max_level(&self, archetype: Option<usize>) -> i64 {
        archetype.map_or(if self.everyone_levels { DEFAULT_MAX_LEVEL } else { 0 }, |archetype| {
            self.archetypes[archetype].max_level
        })
    }

    /// No character is ever above it.
    pub fn highest_level(&self) -> i64 {
        let limits =
            self.archetypes.iter().map(|archetype| archetype.max_level).chain([self.max_level(None), 1]);
        limits.chain(self.people.iter().map(|person| person.level)).max().unwrap_or(1)
    }

    pub fn curve_of(&self, archetype: Option<usize>) -> &Formula {
        archetype.map_or(&self.curve, |archetype| &self.archetypes[archetype].curve)
    }

    /// No archetype, then each of them.
    pub fn archetype_choices(&self) -> impl Iterator<Item = Option<usize>> + Clone + use<> {
        std::iter::once(None).chain((0..self.archetypes.len()).map(Some))
    }
}

fn check_count(count: usize, most: usize, what: &str, at: &Location) -> Checked<()> {
    if count > most { Err(at.error(format!("a game may have {most} {what} at most"))) } else { Ok(()) }
}
