//! What the character sheet lists, and what it calls each thing.

use rpg64_assembler::code::{Expr, Source};
use rpg64_language::diagnostics::{Checked, Location};

use super::texts::{NO_TEXT, TextId};
use crate::features::menu::Context;
use crate::features::stats::book::{Book, HEALTH, Person};
use crate::features::stats::engine::Engine;
use crate::features::stats::kinds::{ArchetypeData, ItemData};
use crate::pack::{Field, Json};

/// A text in the chosen language, and where it is written.
pub type Name = (String, Location);

/// In the order of the rules' `RowKind`.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Plain,
    Pool,
    Health,
    Caption,
}

pub struct Row<T> {
    pub name: T,
    pub kind: Kind,
    pub stat: usize,
}

/// Each list is in the book's order.
pub struct View<T = TextId> {
    pub has_levels: bool,
    pub rows: Vec<Row<T>>,
    pub people: Vec<T>,
    pub archetypes: Vec<T>,
    pub descriptions: Vec<Option<T>>,
    pub slots: Vec<T>,
    /// The first stands for an empty slot.
    pub items: Vec<T>,
    pub skills: Vec<T>,
}

impl Context<'_> {
    /// What an item's `Name` says, or else its id.
    pub fn name_of(&mut self, key: Field) -> Checked<Name> {
        match key.filled() {
            Some(name) => self.translated(name),
            None => key.item_id().and_then(|id| Ok((id.text()?.to_owned(), id.at.clone()))),
        }
    }

    pub fn name_of_person(&mut self, person: &Person) -> Checked<Name> {
        let you = self.catalogue.interface_text("player");
        match &person.item {
            Some(item) => self.name_of(item.name()),
            None if person.id == "player" => Ok((you.text().to_owned(), you)),
            None => Ok((person.id.clone(), Location::whole("a character's id", &person.id))),
        }
    }

    fn names_of<'j>(&mut self, keys: impl Iterator<Item = Field<'j>>) -> Checked<Vec<Name>> {
        keys.map(|key| self.name_of(key)).collect()
    }

    /// Rows sort by `Order`, then id, and each group stands where its first row does.
    fn rows(&mut self, book: &Book) -> Checked<Vec<Row<Name>>> {
        let mut shown = Vec::new();
        for (index, stat) in book.stats.iter().enumerate() {
            let Some(item) = &stat.item else { continue };
            if !item.hidden().flag()? {
                shown.push((
                    (item.order().number_or(0)?, &stat.id),
                    index,
                    item,
                    item.group().filled().map(Json::text).transpose()?.map(str::trim),
                ));
            }
        }
        shown.sort_by_key(|(order, ..)| *order);
        let mut rows = Vec::new();
        while let Some(&(_, _, first, group)) = shown.first() {
            if let Some(group) = group {
                let caption = self.catalogue.text(&format!("stats/group/{group}"));
                let name = caption.map_or((group.to_owned(), first.at.clone()), |text| {
                    (text.text().to_owned(), text.clone())
                });
                rows.push(Row { name, kind: Kind::Caption, stat: 0 });
            }
            let is_in_group =
                |other: Option<&str>| other.map(str::to_lowercase) == group.map(str::to_lowercase);
            for (_, stat, item, _) in shown.extract_if(.., |(.., other)| is_in_group(*other)) {
                let pool_or_plain = if book.stats[stat].is_pool { Kind::Pool } else { Kind::Plain };
                let kind = if book.binds[HEALTH] == Some(stat) { Kind::Health } else { pool_or_plain };
                rows.push(Row { name: self.name_of(item.name())?, kind, stat });
            }
        }
        Ok(rows)
    }
}

impl View<Name> {
    pub fn read(book: &Book, context: &mut Context) -> Checked<Self> {
        let archetypes = Vec::from_iter(context.catalogue.all::<ArchetypeData>().map(|entry| entry.item));
        let items = Vec::from_iter(context.catalogue.all::<ItemData>().map(|entry| entry.item));
        let you = context.catalogue.interface_text("player");
        let people =
            book.people.iter().map(|person| context.name_of_person(person)).collect::<Checked<_>>()?;
        let nothing = ("-".to_owned(), you.clone());
        let descriptions = archetypes
            .iter()
            .map(|item| item.description().filled().map(|text| context.translated(text)).transpose());
        Ok(Self {
            has_levels: book.highest_level() > 1 || !book.archetypes.is_empty(),
            people,
            descriptions: descriptions.collect::<Checked<_>>()?,
            archetypes: context.names_of(archetypes.iter().map(ArchetypeData::name))?,
            rows: context.rows(book)?,
            slots: context.names_of(book.slots.iter().map(|(_, item)| item.name()))?,
            items: [
                vec![nothing.clone()],
                context.names_of(items.iter().map(ItemData::name))?,
                vec![nothing; book.hidden_slots],
            ]
            .concat(),
            skills: context.names_of(book.skills.iter().map(|skill| skill.item.name()))?,
        })
    }

    pub(super) fn map(self, mut add: impl FnMut(Name) -> Checked<TextId>) -> Checked<View> {
        let rows = self
            .rows
            .into_iter()
            .map(|Row { name, kind, stat }| Ok(Row { name: add(name)?, kind, stat }))
            .collect::<Checked<_>>()?;
        let descriptions = self
            .descriptions
            .into_iter()
            .map(|name| name.map(&mut add).transpose())
            .collect::<Checked<_>>()?;
        let mut all = |names: Vec<Name>| names.into_iter().map(&mut add).collect::<Checked<Vec<_>>>();
        Ok(View {
            has_levels: self.has_levels,
            rows,
            descriptions,
            people: all(self.people)?,
            archetypes: all(self.archetypes)?,
            slots: all(self.slots)?,
            items: all(self.items)?,
            skills: all(self.skills)?,
        })
    }
}

impl View {
    /// As `sheet_screen.rules` declares them.
    pub(super) fn add_tables(
        &self,
        engine: &Engine,
        people: impl Iterator<Item = TextId>,
        source: &mut Source,
    ) {
        let descriptions = self.descriptions.iter().map(|text| text.map_or(NO_TEXT.into(), Expr::from));
        source
            .split_table("sheet_row_name", self.rows.iter().map(|row| row.name))
            .byte_table("sheet_row_kind", self.rows.iter().map(|row| row.kind as u8))
            .byte_table("sheet_row_stat", self.rows.iter().map(|row| engine.stat_id(row.stat)))
            .split_table("person_name", people)
            .split_table("archetype_name", &self.archetypes)
            .split_table("archetype_description", descriptions)
            .split_table("slot_name", &self.slots)
            .split_table("item_name", &self.items)
            .split_table("skill_name", &self.skills);
    }
}
