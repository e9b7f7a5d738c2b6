//! A player who knows the map: it fights what it sees, gathers what there is, and then takes the stairs.

use std::collections::VecDeque;

use num_rational::BigRational;

use super::map::{MAP_ROWS, beside};
use super::world::{HERO, World};
use crate::features::dungeon::crawl::tiles::Tile;
use crate::features::menu::lines::COLUMNS;
use crate::features::stats::book::{Effect, HEALTH, POINT};
use crate::verify::party::fraction;

pub const WAIT: usize = 4;
pub const SKILL: usize = 5;
pub const NEXT_SKILL: usize = 6;
pub const SHEET: usize = 7;
pub const BAG: usize = 8;

/// An action, and for the bag, the item to use.
pub fn choose(world: &World) -> (usize, Option<usize>) {
    let hero = &world.party.people[HERO];
    let is_hurt = 5 * hero.current[HEALTH] < 2 * hero.maximum[HEALTH];
    let use_skill = |place: usize| (if place == world.chosen_skill { SKILL } else { NEXT_SKILL }, None);
    let foe = world.nearest_foe(HERO).map(|(.., distance)| distance as i64);
    let fits = |skill: usize, heals: bool| {
        let skill = &world.party.book().skills[skill];
        let can_pay = skill.cost.is_none_or(|(pool, cost)| hero.pool(pool) >= fraction(cost))
            && (1..=hero.current[POINT]).contains(&skill.points);
        can_pay
            && if heals {
                skill.effect == Effect::Heal
            } else {
                foe.is_some_and(|distance| distance <= skill.range)
            }
    };
    let healing = hero.skills.iter().position(|skill| is_hurt && fits(*skill, true));
    let harming = hero.skills.iter().position(|skill| !world.helps(*skill) && fits(*skill, false));
    let item = (0..world.party.bag.len())
        .find(|item| world.party.bag[*item] > 0 && is_worth_using(world, *item, is_hurt));
    let chosen = healing.map(use_skill).or(item.map(|item| (BAG, Some(item)))).or(harming.map(use_skill));
    chosen.unwrap_or_else(|| (first_step(world).unwrap_or(WAIT), None))
}

fn is_worth_using(world: &World, number: usize, is_hurt: bool) -> bool {
    let (items, build) = (&world.party.book().items, &world.party.people[HERO].build);
    let (item, worth) =
        (&items[number], |item: usize| items[item].traits.iter().map(|worn| &worn.add).sum::<BigRational>());
    match item.slots.iter().map(|slot| build.worn[*slot]).min_by_key(Option::is_some) {
        Some(worn) => {
            let is_allowed = item.archetypes.is_empty()
                || build.archetype.is_some_and(|own| item.archetypes.contains(&own));
            is_allowed && worn.is_none_or(|worn| worth(worn) < worth(number))
        }
        None => item.is_used_up() && world.party.would_gain_by(HERO, number) && (is_hurt || item.heal == 0),
    }
}

/// `None` on the stairs, once nothing else is left.
fn first_step(world: &World) -> Option<usize> {
    let (start, mut seen, mut to_stairs) = (world.hero(), [[false; COLUMNS]; MAP_ROWS], None);
    let mut frontier = VecDeque::from_iter((0..4).map(|direction| (direction, beside(start, direction))));
    seen[start[1]][start[0]] = true;
    let adjacent_foe =
        frontier.iter().find(|(_, place)| world.occupant(*place).is_some_and(|who| world.is_monster(who)));
    if let Some((direction, _)) = adjacent_foe {
        return Some(*direction);
    }
    while let Some((first, place)) = frontier.pop_front() {
        let cell = world.map[place];
        if !cell.tile.is_open() || std::mem::replace(&mut seen[place[1]][place[0]], true) {
            continue;
        }
        let is_prey = |who: usize| world.is_monster(who) && cell.is_seen && !world.wants_to_flee(who);
        if matches!(cell.tile, Tile::Item(_) | Tile::Event(_)) || world.occupant(place).is_some_and(is_prey) {
            return Some(first);
        }
        to_stairs = to_stairs.or(matches!(cell.tile, Tile::Stairs(_)).then_some(first));
        frontier.extend((0..4).map(|direction| (first, beside(place, direction))));
    }
    to_stairs.filter(|_| !matches!(world.map[start].tile, Tile::Stairs(_)))
}
