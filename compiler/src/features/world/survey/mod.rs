//! Looks for dead ends. `reach` works out all that could ever happen, erring towards too much, and whatever is not
//! among that is sure to be out of every player's reach.

mod possible;
mod reach;

use std::collections::BTreeSet;

use rpg64_language::diagnostics::Diagnostic;

use super::World;
use super::errands::END;
use super::events::Deed;
use crate::features::quests::{QuestData, STATUSES, status_flag};
use crate::features::stats::kinds::ItemData;
use crate::features::story::scenario::{Command, Probe, Script};
use crate::pack::Catalogue;
use reach::Reach;

/// What a crawl's floors hold. A hero who gets to any is taken to get to all of it.
#[derive(Default)]
pub struct Underworld {
    pub scenes: Vec<usize>,
    pub items: Vec<usize>,
}

impl World {
    pub fn dead_ends(
        &self,
        script: &Script,
        underworld: Option<&Underworld>,
        catalogue: &Catalogue,
    ) -> Vec<Diagnostic> {
        if self.atlas.starts_elsewhere() {
            return Vec::new();
        }
        let reach = Reach::of(&self.atlas, script, underworld);
        [
            keys(&reach, script, catalogue),
            self.maps_and_events(&reach),
            quests(&reach, script, catalogue),
            endings(&reach, script),
        ]
        .concat()
    }

    fn maps_and_events(&self, reach: &Reach) -> Vec<Diagnostic> {
        let mut warnings = Vec::new();
        for (map, chart) in self.atlas.charts.iter().enumerate() {
            if reach.arrivals[map].is_empty() {
                warnings.push(chart.at.warning(format!(
                    "the map `{}` cannot be reached: no way that can be taken leads there",
                    chart.id
                )));
                continue;
            }
            for (number, event) in chart.events.iter().enumerate() {
                let deeds = Vec::from_iter(event.pages.iter().filter(|page| page.deed != Deed::Nothing));
                let why = if deeds.is_empty() || reach.fired.contains(&(map, number)) {
                    continue;
                } else if deeds.iter().all(|page| page.is_touch && page.is_solid) {
                    "it is solid, so the hero never steps on it; give it `\"Solid\": false`"
                } else if !reach.possible_pages(event).any(|page| page.deed != Deed::Nothing) {
                    "its condition never holds"
                } else {
                    "the hero can never get to its cell"
                };
                warnings.push(event.at.warning(format!("the event `{}` cannot be reached: {why}", event.id)));
            }
        }
        warnings
    }
}

/// Items that a condition asks for.
fn keys(reach: &Reach, script: &Script, catalogue: &Catalogue) -> Vec<Diagnostic> {
    let (mut warnings, mut named) = (Vec::new(), BTreeSet::new());
    for condition in reach.conditions.iter().map(|number| &script.conditions[*number]) {
        for probe in &condition.probes {
            if let Probe::Count { item } | Probe::Wears { item, .. } = *probe
                && !reach.possible.items.contains(&item)
                && named.insert(item)
            {
                let id = catalogue.at::<ItemData>(item).id;
                warnings.push(
                    condition
                        .at
                        .warning(format!("this asks for `{id}`, which nothing that can be reached gives")),
                );
            }
        }
    }
    warnings
}

fn quests(reach: &Reach, script: &Script, catalogue: &Catalogue) -> Vec<Diagnostic> {
    let ended = STATUSES.len() as i64 - 1;
    let warning = |id: &str| {
        let flag = script.flag_called(&status_flag(id))?;
        let starts =
            |step: &&usize| matches!(script.steps[**step].command, Command::SetFlag(set, 1) if set == flag);
        let start = reach.steps.iter().find(starts).filter(|_| !reach.possible.may_be(flag, ended))?;
        Some(script.steps[*start].at.warning(format!(
            "the quest `{id}` cannot end: no line that can be reached sets its status to `End`"
        )))
    };
    catalogue.ids::<QuestData>().filter_map(warning).collect()
}

/// A line that `call` or an event has copied counts as reached if any copy is.
fn endings(reach: &Reach, script: &Script) -> Vec<Diagnostic> {
    let line = |step: usize| (script.steps[step].at.file_id(), script.steps[step].at.bytes.start);
    let endings = Vec::from_iter(script.errands().filter(|errand| errand.verb == END));
    let mut known = BTreeSet::from_iter(
        endings.iter().filter(|errand| reach.steps.contains(&errand.step)).map(|errand| line(errand.step)),
    );
    endings
        .into_iter()
        .filter(|errand| known.insert(line(errand.step)))
        .map(|errand| errand.at.warning("this ending cannot be reached"))
        .collect()
}
