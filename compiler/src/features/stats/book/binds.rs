//! Decides which of a character's four numbers come from its sheet, and which from its file.

use std::collections::BTreeSet;

use super::{Book, Layer, Person};
use crate::features::menu::kinds::AnyFloor;
use crate::features::stats::kinds::{CharacterData, player_of_the_game};
use crate::pack::{Json, Source};

impl Book {
    /// In Stats Engine, any `Stats` or `Traits` hand every bound number to the sheet. A monster of a game with
    /// floors, which Stats Engine has not, keeps each number that it was given and that those do not bear on.
    pub(super) fn choose_binds(&self, person: &mut Person, item: &CharacterData, source: &mut Source) {
        let has_layer = item.stats().get().or(item.traits().get()).is_some();
        let player = player_of_the_game(source.catalogue);
        let is_person = |id: &str| id.trim().eq_ignore_ascii_case(&person.id);
        let is_player = player.is_some_and(|id| id.text().is_ok_and(is_person));
        let changes_stats = !person.layer.stats.is_empty() || !person.layer.traits.is_empty();
        let may_keep = changes_stats && !is_player && source.catalogue.has_any::<AnyFloor>();
        for (bind, key) in item.bindable().into_iter().enumerate() {
            let Some(stat) = self.binds[bind] else { continue };
            let given = key.get().filter(|_| person.numbers[bind] > 0);
            let keeps = may_keep && given.is_some() && !self.bears_on(&person.layer, stat);
            person.from_sheet[bind] = has_layer && !keeps;
            let cause = match person.archetype {
                Some(_) => "an `Archetype`",
                None if person.from_sheet[bind] => "`Stats` or `Traits`",
                None => continue,
            };
            // A patch that gives a character of another pack its stats means them to take over.
            let is_patched = |given: &Json| {
                item.stats().get().is_some_and(|stats| stats.at.file_id() != given.at.file_id())
            };
            if let Some(given) = given.filter(|given| !is_patched(given) || person.archetype.is_some()) {
                let (who, stat, number) = (&person.id, &self.stats[stat].id, person.numbers[bind]);
                let key = key.name;
                let message = format!(
                    "`{key}` has no effect: `{who}` has {cause}, so the stat `{stat}` gives it; \
                     to fix the number, put `\"{stat}\": {number}` in its `Stats`"
                );
                source.warn(&given.at, message);
            }
        }
    }

    /// Whether the layer changes the stat, or any that it is worked out from.
    fn bears_on(&self, layer: &Layer, stat: usize) -> bool {
        let (mut read, mut pending) = (BTreeSet::new(), vec![stat]);
        while let Some(stat) = pending.pop() {
            if let Some(formula) = self.stats[stat].formula.as_ref().filter(|_| !read.contains(&stat)) {
                pending.extend(formula.expr.names().into_iter().filter_map(|(name, _)| self.stat(name)));
            }
            read.insert(stat);
        }
        let mut changed = layer.stats.keys().chain(layer.traits.iter().map(|found| &found.stat));
        changed.any(|stat| read.contains(stat))
    }
}
