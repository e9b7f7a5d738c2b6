//! A story in parts. `outline` says what it has, `cutting` divides its tables, and `copies` gives each part the
//! texts and routines that its steps name. `tour` has verification play them all.
//!
//! A scenario's header and its end stay resident, as do the tables of scenes. So a scene has one address whichever
//! part is present, and a scenario that is not due loads nothing.

mod copies;
mod cutting;
mod outline;
mod tour;

use rpg64_language::diagnostics::Checked;

use super::{Shortcut, Story};
use crate::features::parts::Parts;
use crate::pack::Layout;
pub use copies::Copies;
pub use outline::Outline;
pub use tour::Tour;

impl Story {
    /// The caller may have added more to the outline. Call this once, and only in a layout that has parts.
    pub fn divide(&mut self, outline: &Outline, layout: Layout) -> Checked<Parts> {
        let mut parts = Parts::divide(&outline.plan, layout)?;
        for (table, units) in std::mem::take(&mut self.tables).into_iter().zip(&outline.units_of_rows) {
            if table.scenario.is_none() {
                self.tables.push(table);
                continue;
            }
            let homes = Vec::from_iter(units.iter().map(|unit| parts.home_of(*unit)));
            self.tables.extend(cutting::cut(&table, &homes, &mut parts));
        }
        self.copy_into_parts(&outline.originals);
        self.locate_tables();
        self.shortcuts().iter().for_each(|shortcut| parts.add_loader(shortcut.part, Shortcut::TABLE));
        Ok(parts)
    }
}
