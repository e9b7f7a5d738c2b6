//! What the hero can see, worked out from the manual's words. It shares nothing with the tables of sight that
//! the compiler writes, so a mistake in those cannot confirm itself.

use super::board::{Place, places};

/// The cell's centre is within `radius` and a half cells of the hero's.
fn is_in_reach(hero: Place, cell: Place, radius: usize) -> bool {
    let [across, down] = [0, 1].map(|axis| hero[axis].abs_diff(cell[axis]));
    4 * (across * across + down * down) < (2 * radius + 1).pow(2)
}

/// The cells on both sides of the point where the line from `hero` to `cell` is one step from its end. The one
/// that the line passes through comes first. If it passes midway, that is the one in line with `cell`.
fn cells_before(hero: Place, cell: Place) -> [Place; 2] {
    let way = [0, 1].map(|axis| cell[axis] as f64 - hero[axis] as f64);
    let steps = way[0].abs().max(way[1].abs());
    let point = way.map(|whole| whole * (steps - 1.0) / steps);
    let passed = point.map(f64::round);
    let touched = [0, 1].map(|axis| point[axis].floor() + point[axis].ceil() - passed[axis]);
    [passed, touched].map(|offset| [0, 1].map(|axis| (hero[axis] as f64 + offset[axis]) as usize))
}

fn can_see(hero: Place, cell: Place, radius: usize, is_open: &impl Fn(Place) -> bool) -> bool {
    if cell == hero {
        return true;
    }
    if !is_in_reach(hero, cell, radius) {
        return false;
    }
    let [passed, touched] = cells_before(hero, cell);
    let lets_light_on = |before: Place| is_open(before) && can_see(hero, before, radius, is_open);
    lets_light_on(passed) || !is_open(cell) && lets_light_on(touched)
}

/// For each cell of the map, row by row.
pub fn seen_from(hero: Place, radius: usize, is_open: impl Fn(Place) -> bool) -> Vec<bool> {
    let is_near = |cell: Place| cell[1].abs_diff(hero[1]) <= radius;
    places().map(|cell| is_near(cell) && can_see(hero, cell, radius, &is_open)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pillar_casts_a_shadow_and_sight_is_round() {
        let floor = ["@.#....", ".......", ".......", "...#...", "......."];
        let is_open = |[x, y]: Place| floor[y].as_bytes()[x] != b'#';
        let row = |y| {
            String::from_iter((0..7).map(|x| if can_see([0, 0], [x, y], 5, &is_open) { 'o' } else { ' ' }))
        };
        assert_eq!([0, 1, 2, 3, 4].map(row), ["ooo    ", "oooooo ", "oooooo ", "ooooo  ", "oooo   "]);
    }
}
