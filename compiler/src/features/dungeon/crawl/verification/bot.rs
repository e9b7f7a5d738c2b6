//! Decides for a hero who knows the map: it fights what it sees, gathers what there is, and then takes
//! the stairs.

use std::collections::VecDeque;

use num_rational::BigRational;
use num_traits::Signed;
use rpg64_language::rules::State;

use super::board::{Board, Creature, DIRECTIONS, HERO, MAP_CELLS, beside, distance, offset_of};
use crate::features::dungeon::crawl::Crawl;
use crate::features::dungeon::crawl::minds::Behaviour;
use crate::features::dungeon::crawl::tiles::Tile;
use crate::features::stats::book::{Book, Effect, Skill};
use crate::features::stats::{Sheet, bag_count, fraction};

/// The actions that follow the four directions.
pub const WAIT: usize = 4;
pub const SKILL: usize = 5;
pub const NEXT_SKILL: usize = 6;
pub const SHEET: usize = 7;
pub const BAG: usize = 8;

pub struct Choice {
    pub action: usize,
    /// What to use, once the bag is open.
    pub item: Option<usize>,
}

pub fn choose(crawl: &Crawl, board: &Board, state: State) -> Choice {
    let engine = &crawl.story.engine;
    let hero = Hero { book: &engine.book, sheet: engine.sheet(state, HERO), numbers: board.creatures[HERO] };
    let plain = |action: usize| Choice { action, item: None };
    let use_skill =
        |place: usize| plain(if place as i64 == state.get("chosen_skill") { SKILL } else { NEXT_SKILL });

    if let Some(place) = hero.skill_that(|skill| hero.is_hurt() && skill.effect == Effect::Heal) {
        return use_skill(place);
    }
    let mut held = (0..engine.book.items.len()).filter(|item| bag_count(state, *item) > 0);
    if let Some(item) = held.find(|item| hero.gains_by(*item)) {
        return Choice { action: BAG, item: Some(item) };
    }
    let foes = board.monsters().filter_map(|monster| monster.place).filter(|place| board[*place].is_visible);
    let nearest = foes.map(|place| distance(board.hero, place) as i64).min();
    let harms = |skill: &Skill| !skill.is_for_self && matches!(skill.effect, Effect::Damage | Effect::Pierce);
    match hero.skill_that(|skill| harms(skill) && nearest.is_some_and(|steps| steps <= skill.range)) {
        Some(place) => use_skill(place),
        None => plain(first_step(crawl, board).unwrap_or(WAIT)),
    }
}

struct Hero<'a> {
    book: &'a Book,
    sheet: Sheet<'a>,
    numbers: Creature,
}

impl Hero<'_> {
    /// Below two fifths of its health.
    fn is_hurt(&self) -> bool {
        5 * self.numbers.health < 2 * self.numbers.max_health
    }

    /// The place of the first such skill that it can pay for. One that takes no time could go on for ever.
    fn skill_that(&self, fits: impl Fn(&Skill) -> bool) -> Option<usize> {
        self.sheet.skills().into_iter().map(|number| &self.book.skills[number]).position(|skill| {
            fits(skill)
                && (1..=self.numbers.points).contains(&skill.points)
                && skill.cost.is_none_or(|(pool, cost)| self.sheet.pool(pool) >= fraction(cost))
        })
    }

    fn gains_by(&self, number: usize) -> bool {
        let item = &self.book.items[number];
        // An empty slot, or else the first, is the one that the item would go to.
        let Some(replaced) = item.slots.iter().map(|slot| self.sheet.worn(*slot)).min_by_key(Option::is_some)
        else {
            let has_room = item.bonuses.iter().any(|(stat, step)| self.has_room_for(*stat, step));
            return item.is_used_up() && if item.heal > 0 { self.is_hurt() } else { has_room };
        };
        let is_allowed = item.archetypes.is_empty()
            || self.sheet.archetype().is_some_and(|own| item.archetypes.contains(&own));
        is_allowed && replaced.is_none_or(|worn| self.worth(worn) < self.worth(number))
    }

    fn has_room_for(&self, stat: usize, step: &BigRational) -> bool {
        let (lowest, highest) = self.book.stats[stat].bonus_limits;
        let bonus = self.sheet.bonus(stat);
        step.is_positive() && bonus < fraction(highest) || step.is_negative() && bonus > fraction(lowest)
    }

    fn worth(&self, item: usize) -> BigRational {
        self.book.items[item].traits.iter().map(|worn| &worn.add).sum()
    }
}

/// The direction to the nearest thing worth going to. `None` on the stairs, once nothing else is left.
fn first_step(crawl: &Crawl, board: &Board) -> Option<usize> {
    let is_foe_there = |direction: &usize| board.monster_at(beside(board.hero, *direction)).is_some();
    if let Some(direction) = DIRECTIONS.into_iter().find(is_foe_there) {
        return Some(direction);
    }
    let flees = |monster: &Creature| {
        crawl.minds[monster.person].behaviour == Behaviour::Flee && 2 * monster.health <= monster.max_health
    };
    let mut is_reached = [false; MAP_CELLS];
    is_reached[offset_of(board.hero)] = true;
    let mut frontier = VecDeque::from_iter(DIRECTIONS.map(|first| (first, beside(board.hero, first))));
    let mut to_stairs = None;
    while let Some((first, place)) = frontier.pop_front() {
        let cell = board[place];
        if !cell.tile.is_open() || std::mem::replace(&mut is_reached[offset_of(place)], true) {
            continue;
        }
        let has_prey = cell.is_seen && board.monster_at(place).is_some_and(|monster| !flees(monster));
        if has_prey || matches!(cell.tile, Tile::Item(_) | Tile::Event(_)) {
            return Some(first);
        }
        if matches!(cell.tile, Tile::Stairs(_)) {
            to_stairs = to_stairs.or(Some(first));
        }
        for next in DIRECTIONS.map(|direction| beside(place, direction)) {
            if !is_reached[offset_of(next)] {
                frontier.push_back((first, next));
            }
        }
    }
    to_stairs.filter(|_| !board.is_on_stairs())
}
