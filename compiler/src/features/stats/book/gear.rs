//! Reads slots and items.

use rpg64_language::Range;
use rpg64_language::diagnostics::Checked;

use super::{Book, Item, MAX_BOUND, check_count};
use crate::features::stats::kinds::{ArchetypeData, ItemData, SlotData, TraitData};
use crate::pack::{Field, Json, Source, View};

/// A digit takes each one off.
const MAX_SLOTS: usize = 9;
const MAX_LISTED: usize = 50;

impl Book {
    /// Those of an item's number, which counts from 1.
    pub fn item_bytes(&self) -> usize {
        Range::new(0, self.items.len() as i64).bytes()
    }

    pub(super) fn read_gear(&mut self, source: &mut Source) -> Checked<()> {
        let mut slots = Vec::new();
        for entry in source.catalogue.all::<SlotData>() {
            check_count(slots.len() + 1, MAX_SLOTS, "slots", &entry.item.at)?;
            let accepts =
                entry.item.accepts().list(MAX_LISTED)?.iter().map(|kind| Ok(kind.text()?.to_lowercase()));
            let mut accepts = accepts.collect::<Checked<Vec<_>>>()?;
            if accepts.is_empty() {
                accepts.push(entry.id.to_lowercase());
            }
            slots.push((entry.item.order().number_or(0)?, entry, accepts));
        }
        slots.sort_by_key(|(order, entry, _)| (*order, entry.id.to_lowercase()));
        self.slots = slots.iter().map(|(_, entry, _)| (entry.id.clone(), entry.item.clone())).collect();
        for entry in source.catalogue.all::<ItemData>() {
            let mut item = self.read_item(&entry.id, &entry.item, source)?;
            if let Some(written) = entry.item.equip().filled() {
                let kind = written.text()?.to_lowercase();
                item.slots = (0..slots.len()).filter(|slot| slots[*slot].2.contains(&kind)).collect();
                if item.slots.is_empty() {
                    source.warnings.push(
                        written.at.warning(format!("no slot accepts `{kind}`, so this cannot be worn")),
                    );
                }
            }
            warn_of_idle_keys(&entry.item, &item, source);
            self.items.push(item);
        }
        Ok(())
    }

    fn read_item(&mut self, id: &str, item: &ItemData, source: &mut Source) -> Checked<Item> {
        let mut bonuses = Vec::new();
        for member in item.stat_up().members()? {
            let amount = member.value.fraction()?;
            if let Some(stat) = self.known_stat(&member.key, &member.key_at, "gets no bonus", source.warnings)
            {
                check_count(bonuses.len() + 1, MAX_LISTED, "bonuses on one item", &member.key_at)?;
                self.allow_bonus(stat, &amount, &member.value.at, source);
                bonuses.push((stat, amount));
            }
        }
        let traits = self.read_traits(item.traits(), source)?;
        traits.iter().for_each(|worn| self.allow_step(worn.stat, &worn.add));
        let archetypes = item
            .archetypes()
            .list(MAX_LISTED)?
            .iter()
            .map(|id| source.catalogue.position::<ArchetypeData>(id.text()?, &id.at));
        let heal = item.heal().number_or(0)?.min(MAX_BOUND);
        let (archetypes, revives) = (archetypes.collect::<Checked<_>>()?, heal > 0 && item.revives().flag()?);
        Ok(Item {
            id: id.to_owned(),
            slots: Vec::new(),
            archetypes,
            traits,
            bonuses,
            heal,
            revives,
            cures: false,
            is_hidden: false,
        })
    }

    /// Adds a slot that the sheet does not show, and an item with these traits for it. Gives their places.
    pub fn add_hidden_gear(
        &mut self,
        id: &str,
        traits: Field<TraitData>,
        at: &Json,
        source: &mut Source,
    ) -> Checked<(usize, usize)> {
        let traits = self.read_traits(traits, source)?;
        traits.iter().for_each(|worn| self.allow_step(worn.stat, &worn.add));
        let (slot, item) = (self.slots.len(), self.items.len());
        self.slots.push((format!("the status {id}"), SlotData::of(at)));
        self.hidden_slots += 1;
        self.items.push(Item {
            id: format!("the status {id}"),
            slots: vec![slot],
            archetypes: Vec::new(),
            traits,
            bonuses: Vec::new(),
            heal: 0,
            revives: false,
            cures: false,
            is_hidden: true,
        });
        Ok((slot, item))
    }
}

/// An item is either worn or used up, and each way has keys of its own.
fn warn_of_idle_keys(written: &ItemData, item: &Item, source: &mut Source) {
    let (keys, reason) = if !item.slots.is_empty() {
        (
            [(written.heal(), item.heal > 0), (written.stat_up(), !item.bonuses.is_empty())],
            "gear is worn, and never used up",
        )
    } else if written.equip().filled().is_none() {
        let keys = [
            (written.traits().untyped(), !item.traits.is_empty()),
            (written.archetypes().untyped(), !item.archetypes.is_empty()),
        ];
        (keys, "it is for gear, and this item has no `Equip`")
    } else {
        return;
    };
    for (key, is_given) in keys {
        if let Some(value) = key.get().filter(|_| is_given) {
            source.warn(&value.at, format!("`{}` has no effect: {reason}", key.name));
        }
    }
}
