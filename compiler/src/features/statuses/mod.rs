//! What a skill does besides its amount: statuses that last some turns, their cures, and elements.

mod elements;

use std::collections::BTreeSet;

use rpg64_assembler::code::Source;
use rpg64_language::diagnostics::Checked;
use rpg64_language::rules::File;

use super::menu::Context;
use super::naming::Naming;
use super::stats::NONE;
use super::stats::book::{Book, Effect, Skill};
use super::stats::engine::counted;
use super::stats::kinds::{AnyStatus, CharacterData, ItemData, TraitData};
use super::trade::known;
use super::{Constant, Feature, constants, rule_files};
use crate::pack::{Catalogue, Declaration, Json, Kind, View, kind};
pub use elements::{Elements, element_halves};

pub const KINDS: &[Declaration] = &[StatusData::DECLARATION, Susceptible::DECLARATION, Remedy::DECLARATION];
const MAX_STATUSES: usize = 16;
const MAX_LISTED: usize = 50;
const UNTIL_THE_END: i64 = 255;

kind! {
    /// Its name is read as that of the skill which stands for it.
    pub struct StatusData: AnyStatus {
        _name "Name": Text, "A locale key, or the text itself" .on_demand();

        duration "Duration": Whole(i32::MIN as i64, 254), "In turns of its owner. With none it lasts the battle";
        traits "Traits": Entries<TraitData>, "Changes to stats while it lasts";
        damage "Damage": Formula, "The health that its owner, `a.`, loses in each turn";
        heal "Heal": Formula, "The health that its owner gains in each turn" .unless(&["Damage"]);
        [unused "Description", "Icon", "Actions"]
    }

    pub struct Susceptible: CharacterData {
        weak "Weak": List(&Text), "Elements that do twice their damage";
        resists "Resists": List(&Text), "Elements that do half";
        immune "Immune": List(&Text), "Elements that do none, and the ids of statuses that it never gets";
    }

    pub struct Remedy: ItemData {
        cures "Cures": List(&Text), "The ids of the statuses that using it ends";
    }
}

/// Then each record must say which person it is a copy of.
pub fn may_be_needed(catalogue: &Catalogue) -> bool {
    let minds =
        |item: Susceptible| [item.weak(), item.resists(), item.immune()].iter().any(|key| key.is_given());
    catalogue.has_any::<StatusData>() || catalogue.all::<Susceptible>().any(|entry| minds(entry.item))
}

struct Status {
    id: String,
    stuns: bool,
    turns: i64,
    skill: usize,
    has_formula: bool,
    /// The hidden slot and item that have its traits.
    gear: Option<(usize, usize)>,
}

impl Status {
    fn read(place: usize, book: &mut Book, context: &mut Context) -> Checked<Self> {
        let entry = context.catalogue.at::<StatusData>(place);
        let (id, item, mut source) = (entry.id, entry.item, context.source());
        let (written, effect) = match item.damage().filled() {
            Some(damage) => (Some(damage), Effect::Pierce),
            None => (item.heal().filled(), Effect::Heal),
        };
        let formula = source.formula_or_zero(written.unwrap_or(&Json::literal("0", &item.at)))?;
        let has_traits = !item.traits().list(usize::MAX)?.is_empty();
        let any = AnyStatus::of(&item);
        let sort = any.sort().filled().map(|sort| sort.one_of("type", &["Stun", "Buff", "Debuff"]));
        let sort = sort.and_then(|sort| {
            sort.map_err(|unknown| source.warnings.push(unknown.into_warning("this is no stun"))).ok()
        });
        Ok(Self {
            stuns: sort == Some(0),
            turns: Some(item.duration().number_or(0)?).filter(|turns| *turns > 0).unwrap_or(UNTIL_THE_END),
            skill: book.add_hidden_skill(format!("the status {id}"), &item, formula, effect)?,
            has_formula: written.is_some(),
            gear: has_traits
                .then(|| book.add_hidden_gear(&id, item.traits(), &item, &mut source))
                .transpose()?,
            id,
        })
    }
}

pub struct Statuses {
    list: Vec<Status>,
    tables: Source,
}

impl Statuses {
    /// Those that the book's skills give, or `None`. The book gains what they need.
    pub fn read(book: &mut Book, context: &mut Context) -> Checked<Option<Self>> {
        let given = book.skills.iter().filter_map(|skill| Some(skill.extras.status.as_ref()?.status));
        let places = Vec::from_iter(BTreeSet::from_iter(given));
        if let Some(surplus) = places.get(MAX_STATUSES) {
            let at = &context.catalogue.at::<StatusData>(*surplus).item.at;
            return Err(at.error(format!("a game may have {MAX_STATUSES} statuses at most")));
        }
        let list =
            places.iter().map(|place| Status::read(*place, book, context)).collect::<Checked<Vec<_>>>()?;
        let bit = |place: usize| places.binary_search(&place).map_or(0, |number| 1_usize << number);
        let cured = |ids: &[Json], context: &mut Context| {
            ids.iter().try_fold(0, |bits, id| {
                Ok(bits | known::<StatusData>(id, "nothing cures it", context)?.map_or(0, bit))
            })
        };
        let mut by_skills = Vec::new();
        for skill in &book.skills {
            let written = skill
                .extras
                .cures
                .iter()
                .map(|cures| Ok(cures.text()?.split(',').map(|id| Json::literal(id, &cures.at))));
            by_skills.push(cured(
                &Vec::from_iter(written.collect::<Checked<Vec<_>>>()?.into_iter().flatten()),
                context,
            )?);
        }
        let mut by_items = vec![0; book.items.len() + 1];
        for (place, entry) in
            context.catalogue.all::<Remedy>().enumerate().filter(|(_, entry)| entry.item.cures().is_given())
        {
            by_items[place + 1] = cured(entry.item.cures().list(MAX_LISTED)?, context)?;
            book.items[place].cures = by_items[place + 1] != 0;
        }
        if list.is_empty() {
            return Ok(None);
        }
        let mut immunities = Vec::new();
        for item in book.people.iter().map(|person| person.item.as_ref().map(|item| Susceptible::of(item))) {
            let ids = item.as_ref().map_or(Ok(&[][..]), |item| item.immune().list(MAX_LISTED))?;
            let place = |id: &Json| context.catalogue.position::<StatusData>(id.text().ok()?, &id.at).ok();
            immunities.push(ids.iter().filter_map(place).fold(0, |bits, place| bits | bit(place)));
        }
        let mut tables = Source::named("the statuses");
        tables
            .segment("RODATA")
            .split_table("skill_cures", by_skills)
            .split_table("item_cures", by_items)
            .split_table("person_immunities", immunities);
        add_tables(&list, &places, &book.skills, &mut tables);
        Ok(Some(Self { list, tables }))
    }
}

/// `places` are those of the statuses in the catalogue.
fn add_tables(list: &[Status], places: &[usize], skills: &[Skill], tables: &mut Source) {
    let given = |skill: &Skill| {
        let affliction = skill.extras.status.as_ref()?;
        let number = places.binary_search(&affliction.status).ok()?;
        Some([number as i64, affliction.turns.unwrap_or(list[number].turns), affliction.percent])
    };
    for (column, table) in
        ["skill_status", "skill_status_turns", "skill_status_chance"].into_iter().enumerate()
    {
        tables.byte_table(
            table,
            skills.iter().map(|skill| given(skill).unwrap_or([NONE as i64, 0, 0])[column]),
        );
    }
    tables
        .split_table("status_bit", (0..list.len()).map(|number| 1_usize << number))
        .byte_table("status_stuns", list.iter().map(|status| status.stuns))
        .byte_table("status_skill", list.iter().map(|status| status.skill))
        .byte_table("status_has_formula", list.iter().map(|status| status.has_formula))
        .split_table("status_item", list.iter().map(|status| counted(status.gear.map(|(_, item)| item))))
        .byte_table("status_slot", list.iter().map(|status| status.gear.map_or(0, |(slot, _)| slot)));
}

impl Feature for Statuses {
    fn rule_files(&self) -> Vec<File<'static>> {
        rule_files!["statuses.rules"]
    }

    fn constants(&self) -> Vec<Constant> {
        let has_traits = self.list.iter().any(|status| status.gear.is_some());
        constants([
            ("HAS_STATUSES", 1),
            ("STATUSES", self.list.len()),
            ("HAS_STATUS_TRAITS", has_traits.into()),
        ])
    }

    fn sources(&self) -> Vec<Source> {
        vec![self.tables.clone()]
    }

    fn name_state(&self, naming: &mut Naming) {
        naming.count("Status", 0, self.list.iter().map(|status| &status.id));
    }
}
