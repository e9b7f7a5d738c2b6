//! Finds the way on a floor for a test, in the cells that its rows are drawn in.

use std::collections::VecDeque;

use rpg64_language::rules::State;

use super::board::{Board, DIRECTIONS, MAP_CELLS, MAP_ROWS, Place, beside, offset_of};
use crate::features::dungeon::crawl::Crawl;
use crate::features::menu::lines::COLUMNS;

pub struct FloorGuide {
    board: Board,
    /// Of the floor on the screen.
    corner: Place,
}

impl FloorGuide {
    /// `state` is that of `ram`. `None` unless the hero is on a floor.
    pub fn of(crawl: &Crawl, state: State, ram: &[u8]) -> Option<Self> {
        let corner = crawl.floors.get((state.get("depth") as usize).checked_sub(1)?)?.corner;
        Some(Self { board: Board::of(crawl, state, ram).ok()?, corner })
    }

    /// From 0.
    pub fn floor(&self) -> usize {
        self.board.depth - 1
    }

    pub fn hero(&self) -> Place {
        [0, 1].map(|axis| self.board.hero[axis] - self.corner[axis])
    }

    /// The first step of the shortest way. A step at a monster attacks it, and one at a solid goal bumps into it.
    pub fn step_towards(&self, goal: Place) -> Option<usize> {
        let goal = [0, 1].map(|axis| goal[axis] + self.corner[axis]);
        let mut is_met = [false; MAP_CELLS];
        let mut frontier =
            VecDeque::from_iter(DIRECTIONS.map(|first| (first, beside(self.board.hero, first))));
        while let Some((first, place)) =
            frontier.pop_front().filter(|_| goal[0] < COLUMNS && goal[1] < MAP_ROWS)
        {
            if place == goal {
                return Some(first);
            } else if self.board[place].tile.is_open()
                && !std::mem::replace(&mut is_met[offset_of(place)], true)
            {
                frontier.extend(DIRECTIONS.map(|direction| (first, beside(place, direction))));
            }
        }
        None
    }
}
