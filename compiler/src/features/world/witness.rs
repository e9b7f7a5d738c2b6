//! Follows worlds in verification. It wanders about each map, and is taken to every map, event and troop in turn.

use std::collections::BTreeSet;

use rpg64_language::rules::Interpreter;

use super::World;
use super::events::Deed;
use super::guide::{ACT, Guide};
use super::laws::Turn;
use super::terrain::Place;
use crate::features::bench::{Prompt, Tally};
use crate::features::menu::bot::{NO_ACTION_KEY, STOP, key_of};
use crate::features::{Laws, Witness};

/// The first games, on all machines together, share the visits out among themselves.
const FIRST_GAMES: usize = 16;
/// At the start of a game, and on each map that it is taken to.
const KEYS_AT_THE_START: usize = 50;
const KEYS_ON_A_MAP: usize = 12;
/// A game may have no map near its start.
const MOST_GAMES_IN_VAIN: usize = 3;
const LAST_MENU_ACTION: usize = 8;

/// Something that a game is taken to from outside.
#[derive(Clone, Copy)]
enum Visit {
    Map(usize),
    /// A map, one of its pages, and where that page's event starts.
    Page(usize, usize, Place),
    Troop(usize),
}

pub struct Wanderer<'a> {
    world: &'a World,
    visits: Vec<Visit>,
    /// Places in `visits`: those of this game, the last first, and those that any game has made.
    plan: Vec<usize>,
    made: BTreeSet<usize>,
    has_taken_over: bool,
    games_in_vain: usize,
    keys_left: usize,
    /// The cell that it is on its way to act on.
    goal: Option<Place>,
    turn: Option<Turn>,
    turn_cycles: Vec<u64>,
    maps_entered: BTreeSet<usize>,
    /// Each as its place in `visits`.
    pages_fired: BTreeSet<usize>,
}

impl<'a> Wanderer<'a> {
    pub fn new(world: &'a World) -> Self {
        let mut visits = Vec::new();
        for (map, chart) in world.atlas.charts.iter().enumerate() {
            visits.push(Visit::Map(map));
            let with_deeds = chart.pages().enumerate().filter(|(_, (_, page))| page.deed != Deed::Nothing);
            visits.extend(
                with_deeds.map(|(number, (event, _))| Visit::Page(map, number, chart.events[event].home)),
            );
        }
        visits.extend((1..=world.neighbours.troops).map(Visit::Troop));
        Self {
            world,
            visits,
            plan: Vec::new(),
            made: BTreeSet::new(),
            has_taken_over: false,
            games_in_vain: 0,
            keys_left: 0,
            goal: None,
            turn: None,
            turn_cycles: Vec::new(),
            maps_entered: BTreeSet::new(),
            pages_fired: BTreeSet::new(),
        }
    }

    /// Flags that no game leads to must not be what sends a sound story round in circles.
    fn visits_left(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.visits.len()).filter(|visit| self.world.may_be_toured && !self.made.contains(visit))
    }

    /// The map goes on with whatever has been made due, after any key.
    fn make(&mut self, visit: usize, prompt: &mut Prompt) {
        let changes = match self.visits[visit] {
            Visit::Map(map) => {
                self.keys_left = KEYS_ON_A_MAP;
                vec![("land", map + 1), ("is_land_fresh", 1), ("hero_x", 255)]
            }
            Visit::Page(map, page, [x, y]) => vec![
                ("land", map + 1),
                ("is_land_fresh", 1),
                ("hero_x", x),
                ("hero_y", y),
                ("page_due", page + 1),
            ],
            Visit::Troop(troop) => vec![("battle_due", troop)],
        };
        for (name, value) in changes {
            let spot = prompt.state().variable(name).spot();
            prompt.set(spot, value as i64);
        }
        self.made.insert(visit);
        (self.goal, self.games_in_vain) = (None, 0);
    }

    /// Mostly it heads for some event.
    fn action(&mut self, guide: &Guide, prompt: &mut Prompt) -> usize {
        if self.goal.is_none() {
            let distance =
                |place: &Place| place[0].abs_diff(guide.hero[0]) + place[1].abs_diff(guide.hero[1]);
            let some = prompt.rng.choose_multiple(guide.present.iter().map(|present| present.place), 3);
            self.goal = some.into_iter().min_by_key(distance);
        }
        let planned = self.goal.and_then(|goal| guide.action_to_use(goal));
        let action = match prompt.rng.u8(..16) {
            0 => prompt.rng.usize(ACT..=LAST_MENU_ACTION),
            1..4 => prompt.rng.usize(..ACT),
            _ => planned.unwrap_or_else(|| prompt.rng.usize(..=ACT)),
        };
        self.goal = self.goal.filter(|_| planned.is_some() && action != ACT);
        action
    }
}

fn is_on_the_map(prompt: &Prompt) -> bool {
    prompt.rules.callers().next() == Some("land_walk")
}

impl Witness for Wanderer<'_> {
    fn start_game(&mut self, number: usize) {
        // A game has neighbouring events, so that it loads few maps. Battles take long, so they are dealt out singly.
        let on_maps = self.visits.len() - self.world.neighbours.troops;
        let game_for =
            |visit: usize| if visit < on_maps { visit * FIRST_GAMES / on_maps } else { visit % FIRST_GAMES };
        let is_own = |visit: &usize| self.has_taken_over || game_for(*visit) == number;
        self.plan = self.visits_left().rev().filter(is_own).collect();
        self.keys_left = if self.has_taken_over { 0 } else { KEYS_AT_THE_START };
        (self.goal, self.turn) = (None, None);
        self.games_in_vain += 1;
    }

    fn watch(&mut self, rules: &Interpreter, function: &str, _arguments: &[i64]) {
        if function == "page_fire" {
            let [map, page] = ["land", "page_due"].map(|name| rules.state().get(name) as usize - 1);
            let is_it = |visit: &Visit| matches!(*visit, Visit::Page(own_map, own_page, _) if (own_map, own_page) == (map, page));
            self.pages_fired.extend(self.visits.iter().position(is_it));
            self.turn.iter_mut().for_each(|turn| turn.fired = Some(page));
        } else if matches!(function, "scenes_play" | "battle_play" | "floors_go_on") {
            self.turn.iter_mut().for_each(|turn| turn.has_left_the_map = true);
        }
    }

    fn laws(&mut self, prompt: &Prompt) -> Laws {
        if !is_on_the_map(prompt) {
            return Ok(());
        }
        let guide = self.world.guide(prompt.state()).ok_or("the hero is on a map")?;
        self.maps_entered.insert(guide.map);
        if let Some(turn) = self.turn.take() {
            turn.laws(&guide, prompt.state())?;
            // With scenery, a step lasts as long as its glide.
            self.turn_cycles.extend(
                (turn.fires.is_none() && !turn.has_left_the_map && !self.world.has_scenery)
                    .then(|| prompt.c64.response_cycles()),
            );
        }
        self.world.laws_of_the_map(&guide, prompt)
    }

    fn key(&mut self, prompt: &mut Prompt) -> Option<u8> {
        let guide = self.world.guide(prompt.state()).filter(|_| is_on_the_map(prompt))?;
        if self.keys_left == 0 {
            let Some(visit) = self.plan.pop() else { return Some(STOP) };
            self.make(visit, prompt);
            return Some(NO_ACTION_KEY);
        }
        self.keys_left -= 1;
        let action = self.action(&guide, prompt);
        self.turn = (action <= ACT).then(|| Turn::foreseen(&guide, action, prompt.state()));
        Some(key_of(action, prompt))
    }

    fn wants_more_games(&self) -> bool {
        self.visits_left().next().is_some() && self.games_in_vain < MOST_GAMES_IN_VAIN
    }

    fn report(&mut self, tally: &mut Tally) {
        let pages = self.visits.iter().filter(|visit| matches!(visit, Visit::Page(..))).count();
        tally.cover("maps", self.world.atlas.charts.len()).extend(&self.maps_entered);
        tally.cover("events", pages).extend(&self.pages_fired);
        tally.visits.extend(&self.made);
        tally.turns.append(&mut self.turn_cycles);
    }

    fn take_over(&mut self, tally: &Tally) {
        self.made.clone_from(&tally.visits);
        self.has_taken_over = true;
    }
}
