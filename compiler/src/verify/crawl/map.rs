//! How a floor is laid out and what the hero sees of it, on the host. It shares no code with the runtime.

use rpg64_language::reference::Dice;

use super::sight::can_see;
use crate::features::dungeon::crawl::floors::Floor;
use crate::features::dungeon::crawl::tiles::Tile;
use crate::features::menu::lines::COLUMNS;

/// The rows of the screen down to the map's last.
pub const MAP_ROWS: usize = 21;

/// A column and a row of the screen.
pub type Place = [usize; 2];

pub fn distance(a: Place, b: Place) -> usize {
    a[0].abs_diff(b[0]) + a[1].abs_diff(b[1])
}

/// Directions are numbered as the actions are.
pub fn beside([x, y]: Place, direction: usize) -> Place {
    [[x, y - 1], [x, y + 1], [x - 1, y], [x + 1, y]][direction]
}

#[derive(Clone, Copy)]
pub struct Cell {
    pub tile: Tile,
    pub is_seen: bool,
    pub is_visible: bool,
}

pub struct Map {
    cells: [[Cell; COLUMNS]; MAP_ROWS],
    /// Each person who starts on it, in the order in which they were placed.
    pub arrivals: Vec<(usize, Place)>,
}

impl std::ops::Index<Place> for Map {
    type Output = Cell;

    fn index(&self, [x, y]: Place) -> &Cell {
        &self.cells[y][x]
    }
}

pub fn places() -> impl Iterator<Item = Place> {
    (0..MAP_ROWS).flat_map(|y| (0..COLUMNS).map(move |x| [x, y]))
}

fn pick<'a, T>(list: &'a [T], dice: &mut Dice) -> &'a T {
    &list[dice.roll(list.len() as u64 - 1) as usize]
}

pub fn byte(dice: &mut Dice) -> u8 {
    dice.roll(u8::MAX.into()) as u8
}

impl Map {
    pub fn solid() -> Self {
        Self {
            cells: [[Cell { tile: Tile::Wall, is_seen: false, is_visible: false }; COLUMNS]; MAP_ROWS],
            arrivals: Vec::new(),
        }
    }

    pub fn new(floor: &Floor, dice: &mut Dice) -> Self {
        let mut map = Self::solid();
        for grid in (0..floor.grid[1]).flat_map(|y| (0..floor.grid[0]).map(move |x| [x, y])) {
            let corner = [0, 1].map(|axis| floor.corner[axis] + grid[axis] * (floor.room_size[axis] + 1));
            for (y, row) in (corner[1]..).zip(pick(&floor.rooms, dice)) {
                (corner[0]..).zip(row).for_each(|(x, tile)| map.put([x, y], *tile));
            }
            let wish = usize::from(byte(dice) & 1);
            let sure = if grid[wish] > 0 { wish } else { 1 - wish };
            for axis in [sure, 1 - sure] {
                if (axis == sure || byte(dice) < floor.loops) && grid[axis] > 0 {
                    map.open_side(corner, floor.room_size[1 - axis], axis, byte(dice) < floor.halls);
                }
            }
        }
        for group in floor.groups.iter().flat_map(|group| std::iter::repeat_n(group, group.count)) {
            let hero =
                map.arrivals.iter().find(|(person, _)| *person == 0).map_or([0, 0], |(_, place)| *place);
            let is_free = |place: &Place| {
                map[*place].tile == Tile::Ground && map.arrivals.iter().all(|(_, taken)| taken != place)
            };
            let tries = std::iter::repeat_with(|| {
                [COLUMNS, MAP_ROWS].map(|count| dice.roll(count as u64 - 1) as usize)
            });
            let place = tries
                .filter(is_free)
                .find(|place| distance(*place, hero) >= group.least_distance)
                .unwrap_or(hero);
            map.put(place, *pick(&group.tiles, dice));
        }
        map
    }

    pub fn put(&mut self, place @ [x, y]: Place, tile: Tile) {
        self.arrivals.extend(tile.occupant().map(|person| (person, place)));
        self.cells[y][x].tile = tile.terrain();
    }

    fn open_side(&mut self, corner: Place, length: usize, axis: usize, is_wide: bool) {
        for along in (0..length).filter(|along| is_wide || *along == length / 2) {
            let [inside, wall, beyond] = [0, 1, 2].map(|back| {
                let mut place = corner;
                (place[axis], place[1 - axis]) = (corner[axis] - back, corner[1 - axis] + along);
                place
            });
            if self[inside].tile.is_open() && self[beyond].tile.is_open() {
                self.put(wall, Tile::Ground);
            }
        }
    }

    pub fn look_from(&mut self, hero: Place, radius: i64) {
        for place @ [x, y] in places() {
            let is_visible = can_see(hero, place, radius as usize, &|place| self[place].tile.is_open());
            self.cells[y][x].is_visible = is_visible;
            self.cells[y][x].is_seen |= is_visible;
        }
    }
}
