//! Characters with stats, classes, gear and skills, and the party's bag.
//!
//! `book` reads them from a pack, and `engine` compiles that to formulas and tables for the files in `rules`.
//! `reference` says what a sheet must come to, and `host` does the drivers' work by it. `rig` calls the rules one
//! by one, for the `checks` of a build and for the commands that show sheets, and holds each call to the `laws`.

pub mod book;
mod checks;
pub mod engine;
mod host;
pub mod kinds;
mod laws;
pub mod reference;
mod rig;
mod state;
#[cfg(test)]
mod tests;

use fastrand::Rng;
use rpg64_assembler::Source;
use rpg64_backend::codegen::Routine;
use rpg64_language::diagnostics::Checked;
use rpg64_language::rules::File;
use rpg64_runtime::{Helper, Part};

use super::bench::{Build, Driven, DriverCall, Report};
use super::{Constant, Feature, Witness, rule_files};
use crate::layout::link::Owners;
pub use engine::{Engine, Field, NONE};
pub use rig::Rig;
pub use state::{Sheet, bag_count, fraction, rounded};

impl Feature for Engine {
    fn rule_files(&self) -> Vec<File<'static>> {
        rule_files![
            "rules/characters.rules",
            "rules/sheet.rules",
            "rules/levels.rules",
            "rules/binds.rules",
            "rules/gear.rules",
            "rules/skills.rules"
        ]
    }

    fn constants(&self) -> Vec<Constant> {
        self.given_constants()
    }

    fn sources(&self) -> Vec<Source> {
        [Part::Stats.sources(), vec![self.glue.clone(), self.tables()]].concat()
    }

    fn formulas(&self) -> Vec<&Routine> {
        self.routines.iter().collect()
    }

    fn helpers(&self) -> Vec<Helper> {
        vec![Helper::new("multiply", 4, 2), Helper::new("divide", 4, 2), Helper::new("roll", 2, 2)]
    }

    fn charge(&self, owners: &mut Owners) {
        for (number, stat) in self.book.stats.iter().enumerate() {
            owners.charge(format!("stat{number}"), &format!("the formulas of stat `{}`", stat.id));
        }
        for (number, skill) in self.book.skills.iter().enumerate() {
            owners.charge(format!("skill{number}"), &format!("the formula of skill `{}`", skill.id));
        }
    }

    fn drive(&self, call: &mut DriverCall) -> Option<Driven> {
        self.host_work(call)
    }

    fn check(&self, build: &Build, rng: &mut Rng) -> Checked<Report> {
        self.check_all(build, rng)
    }

    fn witness(&self) -> Option<Box<dyn Witness + '_>> {
        Some(Box::new(laws::PartyWitness::new(self)))
    }
}
