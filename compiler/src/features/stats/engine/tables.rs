//! The constants and tables that the runtime's `stats` sources name.

use std::collections::BTreeMap;

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{ToPrimitive, Zero};

use super::calls::NONE;
use super::{Engine, Scale};
use crate::emit::assembly::{byte_table, constants, split_table};
use crate::features::stats::book::{BINDS, Effect, Item, Person, Skill, Stat};

/// In place of a person's number: the sheet gives it.
const FROM_SHEET: i64 = 0x8000;

fn bytes(value: i64, count: usize) -> impl Iterator<Item = usize> {
    value.to_le_bytes().into_iter().take(count).map(usize::from)
}

/// A table of addresses, and the lists that they point to, each ended by `NONE`. Equal lists are shared.
fn lists(label: &str, lists: impl Iterator<Item = Vec<usize>>) -> String {
    let mut distinct: BTreeMap<Vec<usize>, String> = BTreeMap::new();
    let labels: Vec<String> = lists
        .enumerate()
        .map(|(number, list)| distinct.entry(list).or_insert(format!("{label}{number}")).clone())
        .collect();
    let bodies: String =
        distinct.iter().map(|(list, label)| byte_table(label, list.iter().chain([&NONE]))).collect();
    split_table(label, labels.iter()) + &bodies
}

/// One row for each byte of the numbers, the lowest first.
fn byte_rows(label: &str, values: &[i64], count: usize) -> String {
    byte_table(
        label,
        (0..count).flat_map(|offset| values.iter().map(move |value| value.to_le_bytes()[offset])),
    )
}

impl Engine {
    pub(super) fn constants(&self) -> String {
        let (book, record) = (&self.book, &self.record);
        let mut text = constants(&[
            ("WIDTH", record.width),
            ("STAT_BYTES", record.stat(book.stats.len())),
            ("RECORD_BYTES", record.size()),
            ("PEOPLE", book.people.len()),
            ("RECORDS", book.people.len() + self.spare_records),
            ("FIGHTER_BYTES", self.fighter_offsets().len()),
            ("SLOTS", book.slots.len()),
            ("ITEMS", book.items.len()),
            ("SKILLS", book.skills.len()),
        ]);
        text.extend(record.fields.iter().map(|(label, _)| {
            format!("{0} = {1}\n{label} = record + {0}\n", label.to_uppercase(), record.offset(label))
        }));
        text
    }

    pub(super) fn tables(&self) -> String {
        [
            ".segment \"RODATA\"\n".to_owned(),
            self.stat_tables(),
            self.people_tables(),
            self.item_tables(),
            self.skill_tables(),
            self.fighter_table(),
        ]
        .concat()
    }

    fn stat_tables(&self) -> String {
        let table = |label: &str, value: fn(&Stat, &Scale) -> i64| {
            byte_table(
                label,
                self.book
                    .stats
                    .iter()
                    .zip(&self.scales)
                    .flat_map(|(stat, scale)| bytes(value(stat, scale), self.record.width)),
            )
        };
        [
            table("stat_min", |_, scale| scale.min),
            table("stat_max", |_, scale| scale.max.unwrap_or(0)),
            table("stat_denominator", |_, scale| scale.denominator),
            table("stat_base_factor", |_, scale| scale.denominator / scale.base_denominator),
            table("stat_bonus_min", |stat, scale| stat.bonus_limits.0 * scale.base_denominator),
            table("stat_bonus_max", |stat, scale| stat.bonus_limits.1 * scale.base_denominator),
            byte_table(
                "bind_stat",
                self.book.binds.iter().flat_map(|bind| [bind.map_or(NONE, |stat| self.record.stat(stat)), 0]),
            ),
        ]
        .concat()
    }

    fn people_tables(&self) -> String {
        let (book, people) = (&self.book, &self.book.people);
        let learnings = book.archetype_choices().map(|archetype| {
            let learnings = archetype.into_iter().flat_map(|archetype| &book.archetypes[archetype].learnings);
            learnings.flat_map(|&(skill, level)| [skill, level as usize]).collect()
        });
        let numbers = |person: &Person| -> [i64; BINDS] {
            std::array::from_fn(
                |bind| if person.from_sheet[bind] { FROM_SHEET } else { person.numbers[bind] },
            )
        };
        [
            byte_table("person_level", people.iter().map(|person| person.level)),
            byte_rows("person_exp", &Vec::from_iter(people.iter().map(|person| person.exp)), 3),
            byte_table(
                "person_archetype",
                people.iter().map(|person| person.archetype.map_or(0, |index| index + 1)),
            ),
            byte_table("person_numbers", people.iter().flat_map(numbers).flat_map(|number| bytes(number, 2))),
            lists("person_skills", people.iter().map(|person| person.skills.clone())),
            byte_table(
                "archetype_max_level",
                book.archetype_choices().map(|archetype| book.max_level(archetype)),
            ),
            lists("archetype_learnings", learnings),
        ]
        .concat()
    }

    fn item_tables(&self) -> String {
        let nothing = Item {
            slots: Vec::new(),
            archetypes: Vec::new(),
            traits: Vec::new(),
            bonuses: Vec::new(),
            heal: 0,
        };
        let items = || std::iter::once(&nothing).chain(&self.book.items);
        let entry = |stat: usize, numerator: i64| {
            std::iter::once(self.record.stat(stat)).chain(bytes(numerator, self.record.width))
        };
        let numerator = |stat: usize, add: &BigRational| {
            (add * BigInt::from(self.scales[stat].base_denominator)).to_i64().unwrap_or(0)
        };
        let adds = |item: &Item| {
            let adding = item.traits.iter().filter(|worn| !worn.add.is_zero());
            adding.flat_map(|worn| entry(worn.stat, numerator(worn.stat, &worn.add))).collect()
        };
        let bonuses = |item: &Item| {
            item.bonuses
                .iter()
                .flat_map(|(stat, amount)| entry(*stat, self.bonus_step(*stat, amount)))
                .collect()
        };
        let kind = |item: &Item| match item {
            _ if item.is_used_up() => "USED_UP",
            _ if item.traits.is_empty() => "0",
            _ => "GEAR_WITH_TRAITS",
        };
        [
            lists(
                "item_changes",
                items().map(|item| if item.is_used_up() { bonuses(item) } else { adds(item) }),
            ),
            lists("item_slots", items().map(|item| item.slots.clone())),
            lists(
                "item_archetypes",
                items().map(|item| item.archetypes.iter().map(|index| index + 1).collect()),
            ),
            byte_table("item_kind", items().map(kind)),
            split_table("item_heal", items().map(|item| item.heal)),
        ]
        .concat()
    }

    fn skill_tables(&self) -> String {
        let skills = || self.book.skills.iter();
        let effect = |skill: &Skill| match skill.effect {
            Effect::Damage => "EFFECT_DAMAGE",
            Effect::Pierce => "EFFECT_PIERCE",
            Effect::Heal => "EFFECT_HEAL",
            Effect::Shield => "EFFECT_SHIELD",
        };
        // A cost that the pool can never pay is cut to just that, so that it fits the width of a stat.
        let numerator = |(pool, amount): (usize, i64)| {
            (amount * self.scales[pool].denominator).min(self.scales[pool].value.high.max(0) + 1)
        };
        let costs = Vec::from_iter(skills().map(|skill| skill.cost.map_or(0, numerator)));
        [
            byte_table("skill_effect", skills().map(effect)),
            byte_table("skill_is_for_self", skills().map(|skill| u8::from(skill.is_for_self))),
            byte_table("skill_points", skills().map(|skill| skill.points)),
            byte_table(
                "skill_pool",
                skills().map(|skill| skill.cost.map_or(NONE, |(pool, _)| self.record.stat(pool))),
            ),
            byte_rows("skill_cost", &costs, self.record.width),
            byte_table("skill_stun_turns", skills().map(|skill| skill.stun.map_or(0, |(turns, _)| turns))),
            byte_table("skill_stun_chance", skills().map(|skill| skill.stun.map_or(0, |(_, chance)| chance))),
        ]
        .concat()
    }
}
