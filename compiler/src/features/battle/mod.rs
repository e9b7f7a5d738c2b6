//! Battles in turns between the party and a *troop*, which is the foes that are fought together.
//!
//! `muster` reads troops and their foes, and `tables` gives them to the files in `rules`. `witness` follows battles
//! in verification, and `tactician` plays them well, for tests and for `rpg64 simulate`.

mod muster;
mod tables;
mod tactician;
#[cfg(test)]
mod tests;
mod witness;

use rpg64_assembler::code::Source;
use rpg64_language::rules::File;

use super::naming::Naming;
use super::story::scenario::{Manner, Meaning, Verb, Vocabulary};
use super::{Constant, Feature, Witness, rule_files};
pub use muster::{Foe, Muster, Troop};
pub use tactician::{Tactician, party_health};

pub const START: &str = "rpg.battle";

pub const VOCABULARY: Vocabulary = Vocabulary {
    verbs: &[Verb {
        name: START,
        meaning: Meaning::Errand(&["enemies", "win_flag", "then", "flee", "music"], Manner::Silent),
    }],
    terms: None,
};

pub struct Battles {
    /// The rules count them from 1.
    pub troops: Vec<Troop>,
    pub foes: Vec<Foe>,
    has_statuses: bool,
    constants: Vec<Constant>,
    tables: Source,
}

impl Battles {
    /// Those that may follow a battle.
    pub fn scenes(&self) -> impl Iterator<Item = usize> {
        let of_deaths = self.foes.iter().filter_map(|foe| foe.death_scene);
        self.troops.iter().filter_map(|troop| troop.sequel).chain(of_deaths)
    }
}

impl Feature for Battles {
    fn rule_files(&self) -> Vec<File<'static>> {
        let mut files = rule_files![
            "rules/battle.rules",
            "rules/arena.rules",
            "rules/orders.rules",
            "rules/tactics.rules",
            "rules/deeds.rules",
            "rules/spoils.rules"
        ];
        if self.has_statuses {
            files.extend(rule_files!["rules/ailments.rules"]);
        }
        files
    }

    fn constants(&self) -> Vec<Constant> {
        self.constants.clone()
    }

    fn sources(&self) -> Vec<Source> {
        vec![self.tables.clone()]
    }

    fn name_state(&self, naming: &mut Naming) {
        naming.count("Troop", 1, self.troops.iter().map(|troop| &troop.name));
    }

    fn witness(&self) -> Option<Box<dyn Witness + '_>> {
        Some(Box::new(witness::Referee::new(self)))
    }
}
