//! Follows every way through a world until nothing new turns up. Nothing is ever taken away again, so the order
//! in which a player does things plays no part.

use std::collections::BTreeSet;

use super::Underworld;
use super::possible::Possible;
use crate::features::stats::book::Act;
use crate::features::story::scenario::{Command, ErrandPlan, Script};
use crate::features::world::atlas::Atlas;
use crate::features::world::events::{Deed, Event, Page};
use crate::features::world::terrain::{Place, beside};
use crate::features::world::ways::{Way, exits};

pub struct Reach<'a> {
    atlas: &'a Atlas,
    script: &'a Script,
    underworld: Option<&'a Underworld>,
    pub possible: Possible,
    scenes: BTreeSet<usize>,
    pub steps: BTreeSet<usize>,
    /// Those that are ever looked at.
    pub conditions: BTreeSet<usize>,
    /// For each map, the cells that the hero may be put on.
    pub arrivals: Vec<BTreeSet<Place>>,
    /// Each is a map and one of its events.
    pub fired: BTreeSet<(usize, usize)>,
}

impl<'a> Reach<'a> {
    pub fn of(atlas: &'a Atlas, script: &'a Script, underworld: Option<&'a Underworld>) -> Self {
        let arrivals = vec![BTreeSet::new(); atlas.charts.len()];
        let scenes = BTreeSet::from_iter(atlas.first_scene);
        let mut reach = Self {
            atlas,
            script,
            underworld,
            possible: Possible::default(),
            scenes,
            steps: BTreeSet::new(),
            conditions: BTreeSet::new(),
            arrivals,
            fired: BTreeSet::new(),
        };
        if let Some(map) = atlas.charts.iter().position(|chart| Some(chart.scene) == atlas.first_scene) {
            reach.enter(map);
        }
        reach.spread();
        // The first scene may end with no map entered.
        if reach.arrivals.iter().all(BTreeSet::is_empty) {
            reach.enter(0);
            reach.spread();
        }
        reach
    }

    fn spread(&mut self) {
        loop {
            let before = (self.possible.clone(), self.scenes.len(), self.steps.len(), self.arrivals.clone());
            self.scenes.clone().into_iter().for_each(|scene| self.play(scene));
            (0..self.arrivals.len()).for_each(|map| self.walk(map));
            if before == (self.possible.clone(), self.scenes.len(), self.steps.len(), self.arrivals.clone()) {
                return;
            }
        }
    }

    fn allows(&mut self, condition: usize, outcome: bool) -> bool {
        self.conditions.insert(condition);
        self.possible.allows(&self.script.conditions[condition], outcome)
    }

    fn enter(&mut self, map: usize) {
        self.arrive(map, None);
    }

    fn arrive(&mut self, map: usize, place: Option<Place>) {
        let chart = &self.atlas.charts[map];
        self.arrivals[map]
            .insert(place.filter(|place| chart.terrain.get(*place).is_some()).unwrap_or(chart.spawn));
        self.scenes.insert(chart.scene);
    }

    fn switch_to(&mut self, scene: usize) {
        self.scenes.insert(scene);
        self.atlas
            .charts
            .iter()
            .position(|chart| chart.scene == scene)
            .into_iter()
            .for_each(|map| self.enter(map));
    }

    fn take(&mut self, way: Way, from: Place) {
        match (way, self.underworld) {
            (Way::ToMap { map: Some(map), arrival, .. }, _) => self.arrive(map, arrival.from(from)),
            (Way::ToMap { map: None, arrival, .. }, _) => {
                let entered =
                    Vec::from_iter((0..self.arrivals.len()).filter(|map| !self.arrivals[*map].is_empty()));
                entered.into_iter().for_each(|map| self.arrive(map, arrival.from(from)));
            }
            (Way::ToFloor(_), Some(Underworld { scenes, items })) => self.gain(scenes, items),
            (Way::ToFloor(_), None) => {}
        }
    }

    fn gain(&mut self, scenes: &[usize], items: &[usize]) {
        scenes.iter().for_each(|scene| self.switch_to(*scene));
        self.possible.items.extend(items);
    }

    fn play(&mut self, scene: usize) {
        let script = self.script;
        for scenario in script.scenes[scene].scenarios.iter().map(|number| &script.scenarios[*number]) {
            let is_due = scenario
                .after
                .is_none_or(|earlier| self.steps.contains(&script.scenarios[earlier].steps.start));
            if !is_due || scenario.condition.is_some_and(|condition| !self.allows(condition, true)) {
                continue;
            }
            let (mut met, mut pending) = (BTreeSet::new(), vec![scenario.steps.start]);
            while let Some(step) = pending.pop() {
                if met.insert(step) {
                    pending.extend(self.follow(step));
                }
            }
            self.steps.extend(met);
        }
    }

    /// Notes what a step does, and gives those that may come next.
    fn follow(&mut self, step: usize) -> Vec<usize> {
        let script = self.script;
        match &script.steps[step].command {
            Command::End => return Vec::new(),
            Command::Goto(target) => return vec![*target],
            Command::Check(_, targets) => return targets.to_vec(),
            Command::When(condition, targets) => {
                return targets
                    .iter()
                    .zip([true, false])
                    .filter(|(_, outcome)| self.allows(*condition, *outcome))
                    .map(|(target, _)| *target)
                    .collect();
            }
            choice @ Command::Choose { choices, .. } => {
                let listed = choices
                    .iter()
                    .filter(|choice| choice.condition.is_none_or(|condition| self.allows(condition, true)));
                return listed
                    .map(|choice| choice.target)
                    .chain(choice.may_be_skipped().then_some(step + 1))
                    .collect();
            }
            Command::SetFlag(flag, value) => {
                _ = self.possible.values.entry(*flag).or_default().insert(*value)
            }
            Command::ReckonFlag(flag, _) => _ = self.possible.reckoned.insert(*flag),
            Command::Act(_, Act::AddItem(item, _))
            | Command::ReckonedAct { act: Act::AddItem(item, _), .. }
            | Command::Give { item, .. } => _ = self.possible.items.insert(*item),
            Command::SwitchScene(Some(scene)) => self.switch_to(*scene),
            Command::Errand(errand) => {
                errand
                    .flag
                    .into_iter()
                    .for_each(|flag| _ = self.possible.values.entry(flag).or_default().insert(1));
                match (self.atlas.teleports.get(&step), &errand.plan) {
                    (Some(way), _) => self.take(*way, [0, 0]),
                    (None, Some(ErrandPlan { scenes, items, .. })) => self.gain(scenes, items),
                    (None, None) => {}
                }
            }
            _ => {}
        }
        vec![step + 1]
    }

    /// Those that may count at some time, and whether the event may be absent too.
    fn pages_and_absence<'e>(&self, event: &'e Event) -> (Vec<&'e Page>, bool) {
        let allows = |page: &Page, outcome: bool| match page.condition {
            Some(number) => {
                self.possible.allows(&self.script.conditions[self.script.given_conditions[number]], outcome)
            }
            None => outcome,
        };
        let sure = event.pages.iter().position(|page| !allows(page, false));
        let pages = event.pages.iter().take(sure.map_or(usize::MAX, |last| last + 1));
        (pages.filter(|page| allows(page, true)).collect(), sure.is_none())
    }

    pub fn possible_pages<'e>(&self, event: &'e Event) -> impl Iterator<Item = &'e Page> + use<'e> {
        self.pages_and_absence(event).0.into_iter()
    }

    fn walk(&mut self, map: usize) {
        let chart = &self.atlas.charts[map];
        if self.arrivals[map].is_empty() {
            return;
        }
        let roams = |number: usize, event: &Event| {
            self.atlas.moved.contains(&(map, number)) || event.pages.iter().any(|page| page.route.is_some())
        };
        let roaming =
            Vec::from_iter(chart.events.iter().enumerate().map(|(number, event)| roams(number, event)));
        let always_blocks = |event: &Event| {
            let (pages, may_be_absent) = self.pages_and_absence(event);
            !may_be_absent && pages.iter().all(|page| page.is_solid)
        };
        let blocked = BTreeSet::from_iter(
            chart
                .events
                .iter()
                .zip(&roaming)
                .filter(|(event, roams)| !**roams && always_blocks(event))
                .map(|(event, _)| event.home),
        );
        let offset = |[x, y]: Place| y * chart.terrain.size[0] + x;
        let (mut is_met, mut pending) =
            (vec![false; chart.terrain.cells.len()], Vec::from_iter(self.arrivals[map].iter().copied()));
        while let Some(place) = pending.pop() {
            if !std::mem::replace(&mut is_met[offset(place)], true) {
                pending.extend(
                    (0..4)
                        .map(|direction| beside(place, direction))
                        .filter(|next| chart.terrain.is_open(*next) && !blocked.contains(next)),
                );
            }
        }
        let is_met = |place: Place| chart.terrain.get(place).is_some() && is_met[offset(place)];
        for (number, event) in chart.events.iter().enumerate() {
            self.conditions.extend(
                event.pages.iter().filter_map(|page| Some(self.script.given_conditions[page.condition?])),
            );
            let (is_entered, is_faced) =
                (is_met(event.home), (0..4).any(|direction| is_met(beside(event.home, direction))));
            for page in self.possible_pages(event) {
                let can_fire = if page.is_touch {
                    !page.is_solid && (is_entered || roaming[number])
                } else {
                    is_entered || is_faced || roaming[number]
                };
                match page.deed {
                    Deed::Script(script) if can_fire => _ = self.scenes.insert(self.atlas.scripts[script]),
                    Deed::Travel(way) if can_fire => self.take(way, event.home),
                    _ => continue,
                }
                self.fired.insert((map, number));
            }
        }
        for (direction, way) in
            chart.edges.iter().enumerate().filter_map(|(direction, way)| Some((direction, (*way)?)))
        {
            exits(&chart.terrain, direction)
                .filter(|exit| is_met(*exit))
                .for_each(|exit| self.take(way, exit));
        }
        chart.encounters.outcomes.iter().for_each(|outcome| self.gain(&outcome.scenes, &outcome.items));
    }
}
