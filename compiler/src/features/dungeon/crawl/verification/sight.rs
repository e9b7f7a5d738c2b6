//! What the hero can see, worked out from the manual's words. It shares nothing with the tables of sight that
//! the compiler writes, so a mistake in those cannot confirm itself.

use std::sync::LazyLock;

use super::board::{MAP_CELLS, MAP_ROWS, Place, offset_of};
use crate::features::dungeon::kinds::MAX_RADIUS;
use crate::features::menu::lines::COLUMNS;

/// Across and down from the hero.
type Way = [isize; 2];

/// The straight line from the hero to a cell.
struct Line {
    end: Way,
    /// The cells on both sides of the point where it is one step from its end: the one that it passes through,
    /// and the other. If it passes midway, the first is the one in line with the end.
    passed: Way,
    touched: Way,
}

/// To each cell that any hero could see. Each comes after those that it leads through.
static LINES: LazyLock<Vec<Line>> = LazyLock::new(|| {
    let span = || -MAX_RADIUS as isize..=MAX_RADIUS as isize;
    let mut ends = Vec::from_iter(span().flat_map(|down| span().map(move |across| [across, down])));
    ends.sort_by_key(|end| steps_to(*end));
    ends.into_iter().filter(|end| *end != [0, 0]).map(Line::to).collect()
});

fn steps_to([across, down]: Way) -> isize {
    across.abs().max(down.abs())
}

impl Line {
    fn to(end: Way) -> Self {
        let steps = steps_to(end) as f64;
        let point = end.map(|whole| whole as f64 * (steps - 1.0) / steps);
        let passed = point.map(|part| part.round() as isize);
        let touched = [0, 1].map(|axis| (point[axis].floor() + point[axis].ceil()) as isize - passed[axis]);
        Self { end, passed, touched }
    }

    /// The centre of its last cell is within `radius` and a half cells of the hero's.
    fn is_in_reach(&self, radius: usize) -> bool {
        let [across, down] = self.end.map(isize::unsigned_abs);
        4 * (across * across + down * down) < (2 * radius + 1).pow(2)
    }
}

/// For each cell of the map, row by row.
pub fn seen_from(hero: Place, radius: usize, is_open: impl Fn(Place) -> bool) -> Vec<bool> {
    let on_the_map = |[across, down]: Way| {
        let x = hero[0].checked_add_signed(across).filter(|x| *x < COLUMNS)?;
        let y = hero[1].checked_add_signed(down).filter(|y| *y < MAP_ROWS)?;
        Some([x, y])
    };
    let mut is_seen = vec![false; MAP_CELLS];
    is_seen[offset_of(hero)] = true;
    for line in LINES.iter().filter(|line| line.is_in_reach(radius)) {
        let Some(cell) = on_the_map(line.end) else { continue };
        let lets_light_on =
            |way| on_the_map(way).is_some_and(|before| is_seen[offset_of(before)] && is_open(before));
        is_seen[offset_of(cell)] =
            lets_light_on(line.passed) || !is_open(cell) && lets_light_on(line.touched);
    }
    is_seen
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pillar_casts_a_shadow_and_sight_is_round() {
        let floor = ["@.#....", ".......", ".......", "...#...", "......."];
        let is_open = |[x, y]: Place| floor.get(y).is_some_and(|row| row.as_bytes()[x] != b'#');
        let is_seen = seen_from([0, 0], 5, is_open);
        let row = |y| String::from_iter((0..7).map(|x| if is_seen[offset_of([x, y])] { 'o' } else { ' ' }));
        assert_eq!([0, 1, 2, 3, 4].map(row), ["ooo    ", "oooooo ", "oooooo ", "ooooo  ", "oooo   "]);
    }
}
