//! The order in which the scenarios of a scene play.

use std::collections::BTreeSet;

use rpg64_language::diagnostics::Checked;

use super::{File, Script};

/// Stats Engine sorts names as a dictionary does, with signs before digits and letters.
fn name_order(name: &str) -> Vec<(usize, char)> {
    const SIGNS: &str = " _-,;:!?.";
    name.chars().map(|character| (SIGNS.find(character).unwrap_or(SIGNS.len()), character)).collect()
}

impl Script {
    /// Finds what each `after` names. `scenes` has the scene of each scenario.
    pub(super) fn link_afters(&mut self, files: &[File], scenes: &[Option<usize>]) -> Checked<()> {
        for (number, file) in files.iter().enumerate() {
            let Some(name) = &file.header.after else { continue };
            let earlier = self.names.scenario(name, scenes[number], &mut self.warnings)?;
            if earlier.is_none() {
                let (text, hint) = (name.text()?, self.names.hint_for_scenario(name.text()?));
                self.warnings
                    .push(name.at.warning(format!("there is no scenario `{text}` to wait for{hint}")));
            }
            self.scenarios[number].after = earlier;
        }
        let mut seen = BTreeSet::new();
        for first in 0..files.len() {
            let chain = self.new_in_chain(first, &mut seen, |_| true);
            let Some(last) = chain.last() else { continue };
            if let Some(name) = &files[*last].header.after
                && self.scenarios[*last].after.is_some_and(|earlier| chain.contains(&earlier))
            {
                self.warnings
                    .push(name.at.warning("this scenario never plays, since it waits for itself in the end"));
            }
        }
        Ok(())
    }

    /// By priority, then by name, except that a scenario which `after` names is pulled ahead.
    pub(super) fn put_in_order(&mut self, files: &[File], scenes: &[Option<usize>]) {
        for scene in 0..self.scenes.len() {
            let mut sorted = std::mem::take(&mut self.scenes[scene].scenarios);
            sorted.sort_by_cached_key(|number| {
                (files[*number].header.priority, name_order(&files[*number].name))
            });
            let mut placed = BTreeSet::new();
            for number in sorted {
                let chain = self.new_in_chain(number, &mut placed, |earlier| scenes[earlier] == Some(scene));
                self.scenes[scene].scenarios.extend(chain.iter().rev());
            }
        }
    }

    /// `first`, the scenario that it waits for, and so on, for as long as they belong and have not been seen.
    fn new_in_chain(
        &self,
        first: usize,
        seen: &mut BTreeSet<usize>,
        belongs: impl Fn(usize) -> bool,
    ) -> Vec<usize> {
        let chain = std::iter::successors(Some(first), |number| self.scenarios[*number].after);
        chain.take_while(|number| belongs(*number) && seen.insert(*number)).collect()
    }
}
