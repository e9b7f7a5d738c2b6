//! A player who hunts monsters, with enough stray steps to bump into things.

use std::collections::VecDeque;

use fastrand::Rng;

use super::dungeon::{Dungeon, Position};
use crate::features::menu::keys::STEPS;
use crate::features::menu::lines::COLUMNS;

fn step((x, y): Position, action: usize) -> Position {
    (x + i64::from(STEPS[action].0), y + i64::from(STEPS[action].1))
}

/// `strays` is the share of turns, out of 8, that take any action at all.
pub fn choose_action(dungeon: &Dungeon, strays: u8, rng: &mut Rng) -> usize {
    let stray = rng.usize(..STEPS.len());
    if rng.u8(..8) < strays { stray } else { first_step_to_a_monster(dungeon).unwrap_or(stray) }
}

fn first_step_to_a_monster(dungeon: &Dungeon) -> Option<usize> {
    let mut seen = [[false; COLUMNS]; COLUMNS];
    let mut frontier: VecDeque<_> =
        (0..STEPS.len()).map(|first| (first, step(dungeon.player.position, first))).collect();
    while let Some((first, position)) = frontier.pop_front() {
        let is_floor = dungeon.tile(position).is_some_and(|tile| !tile.solid);
        if !is_floor || std::mem::replace(&mut seen[position.1 as usize][position.0 as usize], true) {
            continue;
        }
        if dungeon.monster_at(position).is_some() {
            return Some(first);
        }
        frontier.extend((0..STEPS.len()).map(|action| (first, step(position, action))));
    }
    None
}
