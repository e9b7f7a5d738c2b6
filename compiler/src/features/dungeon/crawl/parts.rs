//! A crawl in parts: each floor lies in one with its metatiles, and as far as there is room with its scenes.

use std::collections::{BTreeMap, BTreeSet};

use rpg64_assembler::code::Source;
use rpg64_language::diagnostics::Checked;

use super::Crawl;
use super::floors::{Floor, Metatile};
use crate::features::parts::{PartNumber, Tie, Unit, label_in, segment};
use crate::features::story::parts::Outline;
use crate::pack::Layout;

const ADDRESS_BYTES: usize = 2;
/// The resident tables that lead into parts, beside `floor_part`.
const LOADERS: [&str; 4] = ["floor_data_low", "floor_data_high", "floor_rooms_low", "floor_rooms_high"];

/// Sorted and without repeats.
fn metatiles_of(floor: &Floor) -> Vec<&Metatile> {
    Vec::from_iter(BTreeSet::from_iter(&floor.rooms))
}

impl Crawl {
    /// `ids` are those of the floors.
    pub(super) fn divide(&mut self, ids: &[String], layout: Layout) -> Checked<()> {
        let mut outline = self.story.outline();
        let units = self.add_floors_to(&mut outline, ids);
        let mut parts = self.annexes.divide(&mut self.story, outline, layout)?;
        self.floor_parts = units.into_iter().map(|unit| parts.home_of(unit)).collect();
        for part in &self.floor_parts {
            LOADERS.iter().for_each(|table| parts.add_loader(*part, table));
        }
        self.story.parts = Some(parts);
        Ok(())
    }

    /// Gives the unit of each.
    fn add_floors_to(&self, outline: &mut Outline, ids: &[String]) -> Vec<usize> {
        let labels = self.metatile_labels();
        let mut units: Vec<usize> = Vec::new();
        for ((floor, arrival), id) in self.floors.iter().zip(&self.arrivals).zip(ids) {
            let plan = &mut outline.plan;
            let metatiles = metatiles_of(floor);
            let bytes = self.floor_data(floor, *arrival, &metatiles).len() + ADDRESS_BYTES * metatiles.len();
            let needs =
                metatiles.iter().map(|room| plan.need(&labels[*room], self.runs(room).len())).collect();
            let place = plan.add_place(format!("floor `{id}`"));
            let unit = plan.add_unit(Unit { place, bytes, needs, ..Unit::default() });
            units.last().into_iter().for_each(|above| plan.link(*above, unit, Tie::Onward));
            units.push(unit);
            arrival.iter().for_each(|scene| outline.lead_to(unit, *scene, Tie::Instant));
            for scene in BTreeSet::from_iter(floor.tiles().filter_map(|tile| self.tiles.scenes.get(&tile))) {
                outline.lead_to(unit, *scene, Tie::SameSpot);
            }
        }
        self.prologue.into_iter().for_each(|scene| outline.start_with(scene));
        outline.plan.starts.extend(units.first());
        if let Some((last, victory)) = units.last().zip(self.victory) {
            outline.lead_to(*last, victory, Tie::Onward);
        }
        units
    }

    fn metatile_labels(&self) -> BTreeMap<&Metatile, String> {
        self.metatiles()
            .into_iter()
            .zip(0..)
            .map(|(room, number)| (room, format!("metatile{number}")))
            .collect()
    }

    /// In place of the tables that all floors share in other layouts.
    pub(super) fn add_floors_in_parts(&self, source: &mut Source) {
        let labels = self.metatile_labels();
        let mut written = BTreeSet::<(PartNumber, &Metatile)>::new();
        for (number, (floor, &part)) in self.floors.iter().zip(&self.floor_parts).enumerate() {
            let metatiles = metatiles_of(floor);
            let label = |room: &Metatile| label_in(part, &labels[room]);
            source
                .segment(segment(part))
                .byte_table(
                    format!("floor{number}_data"),
                    self.floor_data(floor, self.arrivals[number], &metatiles),
                )
                .word_table(format!("floor{number}_rooms"), metatiles.iter().map(|room| label(room)));
            for room in metatiles.into_iter().filter(|room| written.insert((part, room))) {
                source.byte_table(label(room), self.runs(room));
            }
        }
        let of_each =
            |what: &'static str| (0..self.floors.len()).map(move |number| format!("floor{number}_{what}"));
        source
            .segment("RODATA")
            .byte_table("floor_part", &self.floor_parts)
            .split_table("floor_data", of_each("data"))
            .split_table("floor_rooms", of_each("rooms"));
    }
}
