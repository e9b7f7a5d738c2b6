//! A crawl between two keys, read from the machine's own state for the laws and the bot.

use rpg64_language::rules::State;

use crate::features::dungeon::crawl::Crawl;
use crate::features::dungeon::crawl::tables::LAST_MAP_ROW;
use crate::features::dungeon::crawl::tiles::Tile;
use crate::features::menu::lines::COLUMNS;
use crate::features::stats::book::{HEALTH, POINT};

pub const HERO: usize = 0;
/// The rows of the screen down to the map's last.
pub const MAP_ROWS: usize = LAST_MAP_ROW + 1;
pub const MAP_CELLS: usize = MAP_ROWS * COLUMNS;
/// The parts of a cell of terrain.
pub const TILE_BITS: u8 = 0x3F;
pub const SEEN: u8 = 0x40;
pub const VISIBLE: u8 = 0x80;
/// The first actions, in this order: up, down, left and right.
pub const DIRECTIONS: std::ops::Range<usize> = 0..4;

/// A column and a row of the screen.
pub type Place = [usize; 2];

/// Row by row.
pub fn places() -> impl Iterator<Item = Place> {
    (0..MAP_CELLS).map(|offset| [offset % COLUMNS, offset / COLUMNS])
}

pub fn offset_of([x, y]: Place) -> usize {
    y * COLUMNS + x
}

/// In steps.
pub fn distance(from: Place, to: Place) -> usize {
    from[0].abs_diff(to[0]) + from[1].abs_diff(to[1])
}

pub fn beside([x, y]: Place, direction: usize) -> Place {
    [[x, y - 1], [x, y + 1], [x - 1, y], [x + 1, y]][direction]
}

#[derive(Clone, Copy, PartialEq)]
pub struct Cell {
    pub tile: Tile,
    pub is_seen: bool,
    pub is_visible: bool,
    pub occupant: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Creature {
    pub is_monster: bool,
    pub is_in_party: bool,
    pub person: usize,
    /// `None` off the map.
    pub place: Option<Place>,
    pub health: i64,
    pub max_health: i64,
    pub points: i64,
    pub level: i64,
    pub exp: i64,
}

#[derive(PartialEq)]
pub struct Board {
    /// From 1.
    pub depth: usize,
    pub cells: Vec<Cell>,
    /// The people, and then the floor's monsters, dead or alive.
    pub creatures: Vec<Creature>,
    pub hero: Place,
}

impl std::ops::Index<Place> for Board {
    type Output = Cell;

    fn index(&self, place: Place) -> &Cell {
        &self.cells[offset_of(place)]
    }
}

impl Board {
    /// `state` is that of `ram`. It fails with the law that the state breaks, if it is no board at all.
    pub fn of(crawl: &Crawl, state: State, ram: &[u8]) -> Result<Self, String> {
        let tiles = Vec::from_iter(crawl.tiles.looks.keys().copied());
        let layer = |name: &str| &ram[state.variable("map").field(name).address().into()..][..MAP_CELLS];
        let cell = |(terrain, occupant): (&u8, &u8)| Cell {
            tile: tiles[usize::from(terrain & TILE_BITS)],
            is_seen: terrain & SEEN != 0,
            is_visible: terrain & VISIBLE != 0,
            occupant: usize::from(*occupant).checked_sub(1),
        };
        if layer("terrain").iter().any(|terrain| usize::from(terrain & TILE_BITS) >= tiles.len()) {
            return Err("each cell is a tile".to_owned());
        }
        let count = crawl.minds.len() + state.variable("creatures").field("monsters").get() as usize;
        let creatures = Vec::from_iter((0..count).map(|who| Creature::of(crawl, state, who)));
        Ok(Self {
            depth: state.get("depth") as usize,
            cells: layer("terrain").iter().zip(layer("occupants")).map(cell).collect(),
            hero: creatures[HERO].place.ok_or("the hero is on the map")?,
            creatures,
        })
    }

    pub fn monsters(&self) -> impl Iterator<Item = &Creature> {
        self.creatures.iter().filter(|creature| creature.is_monster)
    }

    pub fn monster_at(&self, place: Place) -> Option<&Creature> {
        self[place].occupant.map(|who| &self.creatures[who]).filter(|creature| creature.is_monster)
    }

    pub fn is_on_stairs(&self) -> bool {
        matches!(self[self.hero].tile, Tile::Stairs(_))
    }
}

impl Creature {
    fn of(crawl: &Crawl, state: State, who: usize) -> Self {
        let creatures = state.variable("creatures");
        let own = |name: &str| creatures.field(name).entry(who as i64).get() as usize;
        let sheet = crawl.story.engine.sheet(state, who);
        let is_monster = who >= crawl.minds.len();
        Self {
            is_monster,
            is_in_party: sheet.is_in_party(),
            person: if is_monster { own("person") } else { who },
            place: Some([own("x"), own("y")]).filter(|[x, _]| *x > 0),
            health: sheet.current(HEALTH),
            max_health: sheet.maximum(HEALTH),
            points: sheet.current(POINT),
            level: sheet.level(),
            exp: sheet.exp(),
        }
    }
}
