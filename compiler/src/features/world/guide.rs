//! A world as one memory has it, and the way from the hero to a cell.

use std::collections::VecDeque;

use rpg64_language::rules::State;

use super::World;
use super::atlas::Chart;
use super::events::{Deed, Page};
use super::terrain::{Place, beside};

/// The action that follows the four directions.
pub const ACT: usize = 4;

/// An event whose condition holds.
pub struct Present<'a> {
    /// Its place among the map's events, and that of its page among the map's pages.
    pub event: usize,
    pub number: usize,
    pub page: &'a Page,
    pub place: Place,
}

pub struct Guide<'a> {
    pub map: usize,
    pub chart: &'a Chart,
    pub hero: Place,
    pub facing: usize,
    /// In the order of the events.
    pub present: Vec<Present<'a>>,
}

impl World {
    /// `None` until a map has been entered.
    pub fn guide<'a>(&'a self, state: State) -> Option<Guide<'a>> {
        let map = (state.get("land") as usize).checked_sub(1)?;
        let chart = self.atlas.charts.get(map)?;
        let pages = Vec::from_iter(chart.pages());
        let present = (0..chart.events.len()).filter_map(|event| {
            let [number, x, y] = ["event_page", "event_x", "event_y"]
                .map(|name| state.variable(name).entry(event as i64).get() as usize);
            let number = number.checked_sub(1)?;
            Some(Present { event, number, page: pages.get(number)?.1, place: [x, y] })
        });
        let [x, y, facing] = ["hero_x", "hero_y", "facing"].map(|name| state.get(name) as usize);
        // A map that is not yet shown has its spawn still to be filled in.
        let hero = if chart.terrain.get([x, y]).is_some() { [x, y] } else { chart.spawn };
        Some(Guide { map, chart, hero, facing, present: present.collect() })
    }
}

impl Guide<'_> {
    pub fn at(&self, place: Place) -> impl Iterator<Item = &Present<'_>> {
        self.present.iter().filter(move |present| present.place == place)
    }

    pub fn is_open(&self, place: Place) -> bool {
        self.chart.terrain.is_open(place) && self.at(place).all(|present| !present.page.is_solid)
    }

    /// The one that this trigger fires there.
    pub fn fired_at(&self, place: Place, is_touch: bool) -> Option<&Present<'_>> {
        self.at(place).find(|present| present.page.is_touch == is_touch)
    }

    /// The first step of the shortest way to a cell that `is_goal`. It keeps off events that a step would start, and
    /// clear of walkers, unless there is no other way. Time passes as the hero bumps into one of those.
    pub fn step_towards(&self, is_goal: impl Fn(Place) -> bool) -> Option<usize> {
        let terrain = &self.chart.terrain;
        let offset = |[x, y]: Place| y * terrain.size[0] + x;
        let mut obstacles = vec![0; terrain.cells.len()];
        for Present { page, place, .. } in &self.present {
            let starts_something = page.is_touch && page.deed != Deed::Nothing && !is_goal(*place);
            let weight = if page.is_solid {
                if page.route.is_some() { 1 } else { 3 }
            } else if starts_something {
                2
            } else {
                0
            };
            obstacles[offset(*place)] = weight.max(obstacles[offset(*place)]);
        }
        (0..3).find_map(|endured| {
            let mut is_met = vec![false; terrain.cells.len()];
            let mut frontier = VecDeque::from_iter((0..ACT).map(|first| (first, beside(self.hero, first))));
            is_met[offset(self.hero)] = true;
            while let Some((first, place)) = frontier.pop_front() {
                if !terrain.is_open(place)
                    || obstacles[offset(place)] > endured
                    || std::mem::replace(&mut is_met[offset(place)], true)
                {
                    continue;
                } else if is_goal(place) {
                    return Some(first);
                }
                frontier.extend((0..ACT).map(|direction| (first, beside(place, direction))));
            }
            None
        })
    }

    /// The next action of a hero who is to act on that cell. One that is open is acted on from where it is faced
    /// after a step, since turning to it would enter it.
    pub fn action_to_use(&self, goal: Place) -> Option<usize> {
        if beside(self.hero, self.facing) == goal || self.hero == goal {
            return Some(ACT);
        }
        let is_next_to_it = |place: Place| (0..ACT).any(|direction| beside(place, direction) == goal);
        (0..ACT)
            .find(|direction| beside(self.hero, *direction) == goal)
            .or_else(|| self.step_towards(is_next_to_it))
    }
}
