//! Parts: what a game on a disk or a cartridge brings into one window of memory when it is needed.
//!
//! The story and the crawl say in a [`Plan`] what they have, and what can follow what. `division` decides what
//! goes together, and each then writes its tables into the segments of those parts. The layout has the loader.

mod division;
mod plan;
#[cfg(test)]
mod tests;
mod verification;

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::LazyLock;

use rpg64_assembler::{Image, Region, Source};
use rpg64_language::diagnostics::{Checked, Diagnostic};
use rpg64_language::rules::File;
use serde::Serialize;

use super::bench::{Driven, DriverCall};
use super::{Feature, Witness, rule_files};
use crate::pack::Layout;
use division::Room;
pub use plan::{Exit, Plan, Tie, Unit};
pub use verification::present;

/// Parts count from 1.
pub type PartNumber = u8;
/// In place of a part's number, for what is always in memory.
pub const RESIDENT: PartNumber = 0;
const MAX_PARTS: usize = 254;
/// Each part starts with its number, so that none is empty if the linker drops the rest.
const NUMBER_BYTES: usize = 1;
/// Every file wastes half a block. This many half-full parts are most of a disk.
const LOOSE_PARTS_ON_A_DISK: usize = 64;
/// This many fill the flash that the program and its saves leave.
const LOOSE_PARTS_IN_A_CARTRIDGE: usize = 200;
const LISTED_PLACES: usize = 12;

static SEGMENTS: LazyLock<Vec<String>> =
    LazyLock::new(|| (1..=MAX_PARTS).map(|number| format!("PART{number}")).collect());

/// That of what lies in this part.
pub fn segment(part: PartNumber) -> &'static str {
    usize::from(part).checked_sub(1).map_or("STORY", |place| &SEGMENTS[place])
}

/// The label of a part's own copy of something.
pub fn label_in(part: PartNumber, label: &str) -> String {
    if part == RESIDENT { label.to_owned() } else { format!("{label}_part{part}") }
}

struct Part {
    /// The names of the places that it has all or some of.
    places: Vec<String>,
    /// The pieces outside it that may name it, since they also give its number.
    loaders: BTreeSet<String>,
}

pub struct Parts {
    layout: Layout,
    list: Vec<Part>,
    /// For each unit of the plan.
    homes: Vec<PartNumber>,
    /// The one that is kept for the names in saved games, or `RESIDENT`.
    pub of_save_names: PartNumber,
}

/// A part, as the author is told of it.
#[derive(Serialize)]
pub struct Summary<'a> {
    pub number: PartNumber,
    pub used_bytes: usize,
    pub free_bytes: usize,
    pub holds: &'a [String],
}

impl Summary<'_> {
    /// For the map file.
    pub fn table(parts: &[Self]) -> String {
        let row = |part: &Self| {
            format!(
                "{:4}  {:5}  {:5}  {}\n",
                part.number,
                part.used_bytes,
                part.free_bytes,
                part.holds.join(", ")
            )
        };
        format!("part  bytes   free  holds\n{}", String::from_iter(parts.iter().map(row)))
    }
}

impl Parts {
    pub fn divide(plan: &Plan, layout: Layout) -> Checked<Self> {
        let room = Room {
            part_bytes: layout.part_bytes() - NUMBER_BYTES,
            parts: if layout == Layout::Disk { LOOSE_PARTS_ON_A_DISK } else { LOOSE_PARTS_IN_A_CARTRIDGE },
            // The first file then takes at most as long again as one part.
            resident_bytes: layout.part_bytes(),
        };
        let division = division::divide(plan, room);
        if division.len() > MAX_PARTS {
            return Err(too_many(division.len(), plan));
        }
        let mut homes = vec![RESIDENT; plan.units.len()];
        let mut list = Vec::new();
        for (units, number) in division.iter().zip(1..=PartNumber::MAX) {
            units.iter().for_each(|unit| homes[*unit] = number);
            let places = BTreeSet::from_iter(units.iter().map(|unit| plan.units[*unit].place));
            let places = places.into_iter().map(|place| plan.places[place].name.clone()).collect();
            list.push(Part { places, loaders: BTreeSet::new() });
        }
        Ok(Self { layout, list, homes, of_save_names: RESIDENT })
    }

    pub fn home_of(&self, unit: usize) -> PartNumber {
        self.homes[unit]
    }

    /// The unit has a part to itself. Those names are known only once the rules are.
    pub fn keep_for_the_names_of_saves(&mut self, unit: usize) {
        self.of_save_names = self.homes[unit];
        ["save_list_entries_low", "save_list_entries_high"]
            .iter()
            .for_each(|table| self.add_loader(self.homes[unit], table));
    }

    /// What one may hold.
    pub fn room(&self) -> usize {
        self.layout.part_bytes() - NUMBER_BYTES
    }

    pub fn is_in_the_window(&self, address: u16) -> bool {
        self.layout.window().contains(&address.into())
    }

    /// Lets the piece with this label name what is in `part`. The linker refuses any other that does.
    pub fn add_loader(&mut self, part: PartNumber, label: &str) {
        if let Some(place) = usize::from(part).checked_sub(1) {
            self.list[place].loaders.insert(label.to_owned());
        }
    }

    pub fn summaries(&self, image: &Image) -> Vec<Summary<'_>> {
        let parts = self.numbers().zip(&self.list).zip(image.parts());
        let summaries = parts.map(|((number, part), linked)| Summary {
            number,
            used_bytes: linked.bytes.len(),
            free_bytes: self.layout.part_bytes() - linked.bytes.len(),
            holds: &part.places,
        });
        summaries.collect()
    }

    fn numbers(&self) -> std::ops::RangeInclusive<PartNumber> {
        1..=self.list.len() as PartNumber
    }
}

fn too_many(count: usize, plan: &Plan) -> Diagnostic {
    let mut places = Vec::from_iter(plan.place_bytes().into_iter().zip(&plan.places));
    let total: usize = places.iter().map(|(bytes, _)| bytes).sum();
    places.sort_by_key(|(bytes, _)| Reverse(*bytes));
    let largest =
        places.iter().take(LISTED_PLACES).map(|(bytes, place)| format!("{bytes:8}  {}\n", place.name));
    let message = format!(
        "scenarios and floors take {total} bytes in {count} parts, and no layout has room for more than {MAX_PARTS}"
    );
    Diagnostic::error(message).with_details(String::from_iter(largest))
}

impl Feature for Parts {
    fn rule_files(&self) -> Vec<File<'static>> {
        rule_files!["parts.rules"]
    }

    fn sources(&self) -> Vec<Source> {
        let mut source = Source::named("the numbers of the parts");
        for number in self.numbers() {
            source.segment(segment(number)).byte_table(segment(number), [number]);
        }
        vec![source]
    }

    fn roots(&self) -> Vec<&'static str> {
        self.numbers().map(segment).collect()
    }

    fn part_regions(&self) -> Vec<Region> {
        let regions = self.numbers().map(segment).zip(&self.list).map(|(name, part)| {
            let loaders = Vec::from_iter(part.loaders.iter().map(String::as_str));
            Region::part(name, self.layout.window(), &[name], &loaders)
        });
        regions.collect()
    }

    fn drive(&self, call: &mut DriverCall) -> Option<Driven> {
        (call.name == "part_load").then(|| verification::load(call))
    }

    fn witness(&self) -> Option<Box<dyn Witness + '_>> {
        Some(Box::new(verification::Watcher::new(self.list.len())))
    }
}
