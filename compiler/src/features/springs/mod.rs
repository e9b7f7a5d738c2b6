//! A trial feature, which only tests compile: a spring heals the hero of a crawl on reaching each floor.
//!
//! It shows all that a feature needs: this folder, and its name in `extras!`.

mod tests;

use rpg64_language::diagnostics::{Checked, Diagnostic};
use rpg64_language::rules::File;

use super::bench::Prompt;
use super::dungeon::kinds::DungeonGame;
use super::{Constant, Feature, Laws, Witness, require, rule_files};
use crate::pack::{Catalogue, Declaration, Kind, kind};

pub const KINDS: &[Declaration] = &[SpringData::DECLARATION];
const DEFAULT_HEAL: i64 = 5;

kind! {
    struct SpringData = "spring" .last_counts() {
        heal "Heal": Whole(1, 99), "The health that the hero gains on reaching a floor";
    }
}

struct Springs {
    heal: i64,
}

/// `None` unless the packs have a spring, and a crawl for it to be in.
pub fn read(catalogue: &Catalogue, _warnings: &mut Vec<Diagnostic>) -> Checked<Option<Box<dyn Feature>>> {
    let is_crawl = catalogue.last::<DungeonGame>().is_some_and(|game| game.floors().is_given());
    let Some(spring) = catalogue.last::<SpringData>().filter(|_| is_crawl) else { return Ok(None) };
    Ok(Some(Box::new(Springs { heal: spring.heal().number_or(DEFAULT_HEAL)? })))
}

impl Feature for Springs {
    fn rule_files(&self) -> Vec<File<'static>> {
        rule_files!["springs.rules"]
    }

    fn constants(&self) -> Vec<Constant> {
        vec![("SPRING_HEAL".to_owned(), self.heal)]
    }

    fn witness(&self) -> Option<Box<dyn Witness + '_>> {
        Some(Box::new(SpringWitness))
    }
}

struct SpringWitness;

impl Witness for SpringWitness {
    fn laws(&mut self, prompt: &Prompt) -> Laws {
        if !prompt.is_in("floor_explore") {
            return Ok(());
        }
        let state = prompt.state();
        require(state.get("springs_drunk") == state.get("depth"), "the hero drinks once on each floor")
    }
}
