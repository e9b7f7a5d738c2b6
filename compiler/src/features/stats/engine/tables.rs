//! The constants and tables that the rule files are given, and those that their drivers read.

use std::collections::BTreeMap;

use num_bigint::BigInt;
use num_traits::{ToPrimitive, Zero};
use rpg64_assembler::Source;

use super::{Engine, NONE, Scale, counted};
use crate::features::stats::book::{BINDS, Effect, Item, Person, Skill, Stat};
use crate::features::{Constant, constants};

const EXP_BYTES: usize = 3;
const BOUND_BYTES: usize = 2;
/// A saved game may bring skills that only an earlier build taught. A record has room for as many of those as
/// this build can teach, and for these.
const SPARE_SKILL_PLACES: usize = 8;

/// The entry that each table of items has for `NO_ITEM`.
static NO_ITEM: Item = Item {
    id: String::new(),
    slots: Vec::new(),
    archetypes: Vec::new(),
    traits: Vec::new(),
    bonuses: Vec::new(),
    heal: 0,
    revives: false,
    cures: false,
    is_hidden: false,
};

fn bytes(value: i64, count: usize) -> impl Iterator<Item = usize> {
    value.to_le_bytes().into_iter().take(count).map(usize::from)
}

struct Tables {
    source: Source,
    /// The label of each list so far, so that equal ones are shared.
    lists: BTreeMap<Vec<usize>, String>,
}

impl Tables {
    /// A split table of the rules' `list`s.
    fn lists(&mut self, name: &str, lists: impl Iterator<Item = Vec<usize>>) {
        let mut labels = Vec::new();
        for (number, list) in lists.enumerate() {
            let label = self.lists.entry(list).or_insert_with_key(|list| {
                let label = format!("{name}{number}");
                self.source.byte_table(&label, list.iter().chain([&NONE]));
                label
            });
            labels.push(label.clone());
        }
        self.source.split_table(name, labels);
    }

    /// A split table of numbers of two bytes or more.
    fn split(&mut self, name: &str, width: usize, values: impl Iterator<Item = i64> + Clone) {
        let middle: &[&str] = match width {
            2 => &[],
            3 => &["middle"],
            _ => &["second", "third"],
        };
        for (place, part) in [&["low"], middle, &["high"]].concat().into_iter().enumerate() {
            let row = values.clone().map(|value| value.to_le_bytes()[place]);
            self.source.byte_table(format!("{name}_{part}"), row);
        }
    }
}

impl Engine {
    pub(in crate::features::stats) fn given_constants(&self) -> Vec<Constant> {
        let book = &self.book;
        let has_learnings = book.archetypes.iter().any(|archetype| !archetype.learnings.is_empty());
        constants([
            ("PEOPLE", book.people.len()),
            ("CAST", book.cast()),
            ("HAS_PATTERNS", book.first_pattern.is_some().into()),
            ("RECORDS", book.cast() + self.spare_records),
            ("STATS", book.stats.len()),
            ("WIDTH", self.width),
            ("ARCHETYPES", book.archetypes.len()),
            ("ITEMS", book.items.len()),
            ("SLOTS", book.slots.len()),
            ("SHOWN_SLOTS", book.slots.len() - book.hidden_slots),
            ("HAS_REVIVING_ITEMS", book.items.iter().any(|item| item.revives).into()),
            ("HAS_CURES", book.items.iter().any(|item| item.cures).into()),
            ("HAS_REVIVING_SKILLS", book.skills.iter().any(|skill| skill.extras.revives).into()),
            ("HAS_STATUSES", 0),
            ("HAS_ELEMENTS", 0),
            ("SKILLS", book.skills.len()),
            ("SKILL_PLACES", book.skills.len().min(2 * book.most_skills_taught() + SPARE_SKILL_PLACES)),
            ("HAS_LEARNINGS", has_learnings.into()),
            ("HAS_CLASS_GEAR", book.items.iter().any(|item| !item.archetypes.is_empty()).into()),
            ("HAS_TONICS", book.items.iter().any(|item| !item.bonuses.is_empty()).into()),
            ("HAS_POOL_COSTS", book.skills.iter().any(|skill| skill.cost.is_some()).into()),
            ("HAS_STUNS", book.skills.iter().any(|skill| skill.stun.is_some()).into()),
        ])
    }

    pub(in crate::features::stats) fn tables(&self) -> Source {
        let mut tables = Tables { source: Source::named("the rule book"), lists: BTreeMap::new() };
        tables.source.segment("RODATA");
        self.add_stats(&mut tables.source);
        self.add_people(&mut tables);
        self.add_archetypes(&mut tables);
        self.add_items(&mut tables);
        self.add_skills(&mut tables);
        tables.source
    }

    fn add_stats(&self, source: &mut Source) {
        let mut add = |name: &str, value: fn(&Stat, &Scale) -> i64| {
            let stats = self.book.stats.iter().zip(&self.scales);
            source.byte_table(name, stats.flat_map(|(stat, scale)| bytes(value(stat, scale), self.width)));
        };
        add("stat_min", |_, scale| scale.min);
        add("stat_max", |_, scale| scale.max.unwrap_or(0));
        add("stat_denominator", |_, scale| scale.denominator);
        add("stat_base_factor", |_, scale| scale.denominator / scale.base_denominator);
        add("stat_bonus_min", |stat, scale| stat.bonus_limits.0 * scale.base_denominator);
        add("stat_bonus_max", |stat, scale| stat.bonus_limits.1 * scale.base_denominator);
        // Binds are two bytes apart.
        source.word_table("bind_stat", self.book.binds.map(|stat| self.optional_stat_id(stat)));
    }

    fn optional_stat_id(&self, stat: Option<usize>) -> usize {
        stat.map_or(NONE, |stat| self.stat_id(stat))
    }

    fn add_people(&self, tables: &mut Tables) {
        let people = || self.book.people.iter();
        let numbers = |person: &Person| -> [rpg64_assembler::code::Expr; BINDS] {
            std::array::from_fn(|bind| match person.from_sheet[bind] {
                true => "FROM_SHEET".into(),
                false => person.numbers[bind].into(),
            })
        };
        tables
            .source
            .byte_table("person_level", people().map(|person| person.level))
            .byte_table("person_archetype", people().map(|person| counted(person.archetype)))
            .word_table("person_numbers", people().flat_map(numbers));
        tables.split("person_exp", EXP_BYTES, people().map(|person| person.exp));
        tables.lists("person_skills", people().map(|person| person.skills.clone()));
    }

    fn add_archetypes(&self, tables: &mut Tables) {
        let book = &self.book;
        let learnings = |archetype: Option<usize>| {
            let learnings = archetype.into_iter().flat_map(|archetype| &book.archetypes[archetype].learnings);
            learnings.flat_map(|&(skill, level)| [skill, level as usize]).collect()
        };
        let max_levels = book.archetype_choices().map(|archetype| book.max_level(archetype));
        tables.source.byte_table("archetype_max_level", max_levels);
        tables.lists("archetype_learnings", book.archetype_choices().map(learnings));
    }

    fn add_items(&self, tables: &mut Tables) {
        let items = || std::iter::once(&NO_ITEM).chain(&self.book.items);
        let kind = |item: &Item| match item {
            _ if item.is_used_up() => "ITEM_KIND_USED_UP",
            _ if item.traits.is_empty() || item.is_hidden => "ITEM_KIND_PLAIN",
            _ => "ITEM_KIND_GEAR_WITH_TRAITS",
        };
        let wearers = |item: &Item| item.archetypes.iter().map(|index| counted(Some(*index))).collect();
        tables.source.byte_table("item_kind", items().map(kind));
        tables.source.byte_table("item_revives", items().map(|item| item.revives));
        tables.lists("item_changes", items().map(|item| self.changes(item)));
        tables.lists("item_slots", items().map(|item| item.slots.clone()));
        tables.lists("item_archetypes", items().map(wearers));
        tables.split("item_heal", BOUND_BYTES, items().map(|item| item.heal));
    }

    /// The bytes of the item's `Change`s.
    fn changes(&self, item: &Item) -> Vec<usize> {
        let change =
            |stat: usize, step: i64| std::iter::once(self.stat_id(stat)).chain(bytes(step, self.width));
        if item.is_used_up() {
            let bonuses = item.bonuses.iter();
            return bonuses
                .flat_map(|(stat, amount)| change(*stat, self.bonus_step(*stat, amount)))
                .collect();
        }
        let adding = item.traits.iter().filter(|worn| !worn.add.is_zero());
        let changes = adding.flat_map(|worn| {
            let numerator = &worn.add * BigInt::from(self.scales[worn.stat].base_denominator);
            change(worn.stat, numerator.to_i64().unwrap_or(0))
        });
        changes.collect()
    }

    fn add_skills(&self, tables: &mut Tables) {
        let skills = || self.book.skills.iter();
        let effect = |skill: &Skill| match skill.effect {
            Effect::Damage => "EFFECT_DAMAGE",
            Effect::Pierce => "EFFECT_PIERCE",
            Effect::Heal => "EFFECT_HEAL",
            Effect::Shield => "EFFECT_SHIELD",
        };
        let pool = |skill: &Skill| self.optional_stat_id(skill.cost.map(|(pool, _)| pool));
        // A cost that the pool can never pay is cut to just that, so that it fits the width of a stat.
        let numerator = |(pool, amount): (usize, i64)| {
            let scale = &self.scales[pool];
            (amount * scale.denominator).min(scale.value.high.max(0) + 1)
        };
        let stuns = || skills().map(|skill| skill.stun.unwrap_or_default());
        tables
            .source
            .byte_table("skill_effect", skills().map(effect))
            .byte_table("skill_is_for_self", skills().map(|skill| skill.is_for_self))
            .byte_table("skill_is_for_an_ally", skills().map(|skill| skill.extras.is_for_an_ally))
            .byte_table("skill_is_for_all", skills().map(|skill| skill.extras.for_all.is_some()))
            .byte_table("skill_revives", skills().map(|skill| skill.extras.revives))
            .byte_table("skill_has_amount", skills().map(Skill::has_amount))
            .byte_table("skill_points", skills().map(|skill| skill.points))
            .byte_table("skill_pool", skills().map(pool))
            .byte_table("skill_stun_turns", stuns().map(|(turns, _)| turns))
            .byte_table("skill_stun_chance", stuns().map(|(_, chance)| chance));
        tables.split("skill_cost", self.width, skills().map(|skill| skill.cost.map_or(0, numerator)));
    }
}
