//! What the manual says of maps, checked against the machine's own state and screen.

use rpg64_language::rules::{State, View};

use super::World;
use super::encoding::Test;
use super::events::Deed;
use super::guide::{ACT, Guide};
use super::guises::Guise;
use super::terrain::{Place, beside};
use super::ways::Way;
use crate::assets::font::Look;
use crate::features::bench::Prompt;
use crate::features::bench::screen::COLUMNS;
use crate::features::{Laws, require};

pub fn bag(state: State) -> Vec<i64> {
    state.variable("bag").entries().map(View::get).collect()
}

impl World {
    /// What holds whenever the hero is to act.
    pub(super) fn laws_of_the_map(&self, guide: &Guide, prompt: &Prompt) -> Laws {
        for (event, written) in guide.chart.events.iter().enumerate() {
            let shown =
                guide.present.iter().find(|present| present.event == event).map(|present| present.page);
            for page in &written.pages {
                let counts = shown.is_some_and(|shown| std::ptr::eq(shown, page));
                let flag = |flag: usize| prompt.state().variable("flags").entry(flag as i64).get();
                let holds = match page.condition.map_or(Test::Always, |number| self.tests[number]) {
                    Test::Always => true,
                    Test::FlagIs(number, value) => flag(number) == value,
                    Test::FlagIsNot(number, value) => flag(number) != value,
                    Test::Numbered(_) => counts,
                };
                require(
                    holds == counts,
                    "the last page whose condition holds counts, or else the event itself",
                )?;
                if counts {
                    break;
                }
            }
        }
        if self.has_scenery { Ok(()) } else { self.laws_of_the_view(guide, prompt) }
    }

    fn laws_of_the_view(&self, guide: &Guide, prompt: &Prompt) -> Laws {
        let chart = guide.chart;
        let (size, corner) = (chart.view_size(), chart.view_corner());
        let first = [0, 1].map(|axis| {
            guide.hero[axis].saturating_sub(size[axis] / 2).min(chart.terrain.size[axis] - size[axis])
        });
        let first = [0, 1].map(|axis| if size[axis] == chart.terrain.size[axis] { 0 } else { first[axis] });
        for (row, column) in (0..size[1]).flat_map(|row| (0..size[0]).map(move |column| (row, column))) {
            let place = [first[0] + column, first[1] + row];
            let cell = (corner[1] + row) * COLUMNS + corner[0] + column;
            let shown = Look {
                glyph: prompt.screen_row(cell / COLUMNS)[cell % COLUMNS],
                colour: prompt.c64.colours()[cell] & 0x0F,
            };
            let is = |guise: Guise| {
                guise.look().glyph == shown.glyph && (shown.glyph == b' ' || guise.colour == shown.colour)
            };
            if place == guide.hero {
                require(is(self.hero[guide.facing]), "the view follows the hero")?;
            } else if chart.sight > 0 && !self.was_seen(guide.map, place, prompt.state()) {
                let [across, down] = [0, 1].map(|axis| place[axis].abs_diff(guide.hero[axis]));
                let is_in_sight =
                    across.max(down) <= chart.sight && across + down <= chart.sight + chart.sight / 2;
                require(
                    shown.glyph == b' ' && !is_in_sight,
                    "fog hides just what has never been within `Sight`",
                )?;
            } else {
                let is_bare = guide.at(place).filter(|present| present.page.look.is_some()).count() != 1
                    || guide.at(place).count() > 1
                    || !chart.terrain.is_open(place);
                let is_an_events =
                    guide.at(place).any(|present| present.page.look.map_or(present.page.is_solid, is));
                let is_the_terrains = chart.terrain.get(place).is_some_and(|cell| is(cell.look));
                require(
                    is_an_events || is_bare && is_the_terrains,
                    "a cell shows its event, or else its tile",
                )?;
            }
        }
        Ok(())
    }

    pub fn was_seen(&self, map: usize, [x, y]: Place, state: State) -> bool {
        let row = state.variable("fog_lifted").entry(self.fog_place(map) as i64).entry(y as i64);
        row.entry(x as i64 / 8).get() >> (x % 8) & 1 == 1
    }
}

/// What one key on a map must lead to.
pub struct Turn {
    map: usize,
    hero: Place,
    facing: usize,
    /// The page that it fires, counted as the chart does.
    pub fires: Option<usize>,
    way: Option<(Way, Place)>,
    places: Vec<(usize, Place)>,
    bag: Vec<i64>,
    /// These two are filled in as the key is answered.
    pub fired: Option<usize>,
    pub has_left_the_map: bool,
}

impl Turn {
    /// `action` is a direction or `ACT`.
    pub fn foreseen(guide: &Guide, action: usize, state: State) -> Self {
        let facing = if action == ACT { guide.facing } else { action };
        let ahead = beside(guide.hero, facing);
        let moves = action != ACT && guide.is_open(ahead);
        let met = match action {
            ACT => guide.fired_at(ahead, false).or(guide.fired_at(guide.hero, false)),
            _ => guide.fired_at(ahead, true).filter(|_| moves),
        };
        let mut deed =
            met.map(|present| (present.number, present.page.deed)).filter(|(_, deed)| *deed != Deed::Nothing);
        if action != ACT && guide.chart.terrain.get(ahead).is_none() {
            let number = guide.chart.pages().count() + guide.chart.edges[..action].iter().flatten().count();
            deed = guide.chart.edges[action].map(|way| (number, Deed::Travel(way)));
        }
        let hero = if moves { ahead } else { guide.hero };
        Self {
            map: guide.map,
            hero,
            facing,
            fires: deed.map(|(number, _)| number),
            way: deed
                .and_then(|(_, deed)| if let Deed::Travel(way) = deed { Some((way, hero)) } else { None }),
            places: guide.present.iter().map(|present| (present.event, present.place)).collect(),
            bag: bag(state),
            fired: None,
            has_left_the_map: false,
        }
    }

    /// `guide` is the world when the hero is next to act.
    pub fn laws(&self, guide: &Guide, state: State) -> Laws {
        require(
            self.fired == self.fires,
            "a step fires the first `Touch` of its cell, and acting the first `Action` ahead or underfoot",
        )?;
        if self.has_left_the_map {
            return Ok(());
        }
        require(bag(state) == self.bag, "walking makes and loses no item")?;
        if let Some((Way::ToMap { map, arrival, facing }, from)) = self.way {
            let aim = arrival.from(from).filter(|place| guide.chart.terrain.get(*place).is_some());
            let (place, facing) =
                aim.map_or((guide.chart.spawn, guide.chart.facing), |place| (place, facing));
            return require(
                (Some(guide.map), guide.hero, guide.facing) == (map, place, facing),
                "a teleport or an edge leads where it says",
            );
        }
        require(
            (guide.map, guide.hero, guide.facing) == (self.map, self.hero, self.facing),
            "the hero moves unless the cell is solid, and else only turns",
        )?;
        for (present, (_, old)) in
            guide.present.iter().zip(&self.places).filter(|(present, (_, old))| present.place != *old)
        {
            let is_one_step = (0..ACT).any(|direction| beside(*old, direction) == present.place);
            let is_free = guide.chart.terrain.is_open(present.place) && present.place != guide.hero;
            require(
                present.page.route.is_some() && is_one_step && is_free,
                "only an event with a route walks, a cell at a time, and into no wall",
            )?;
        }
        Ok(())
    }
}
