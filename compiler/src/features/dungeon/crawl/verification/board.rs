//! A crawl between two keys, read from the machine's own state for the laws and the bot.

use rpg64_language::rules::State;

use crate::features::dungeon::crawl::Crawl;
use crate::features::dungeon::crawl::tables::LAST_MAP_ROW;
use crate::features::dungeon::crawl::tiles::{Tile, Tiles};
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

/// Where the tiles of the map lie.
pub struct Terrain<'a> {
    tiles: &'a Tiles,
    pub address: u16,
    /// Only wide tiles have these.
    low_bytes: Option<u16>,
}

impl<'a> Terrain<'a> {
    pub fn of(tiles: &'a Tiles, state: State) -> Self {
        let layer = |name: &str| state.variable("map").field(name).address();
        Self { tiles, address: layer("terrain"), low_bytes: tiles.are_wide().then(|| layer("low_bytes")) }
    }

    /// `None` if the cell at this offset has a number that is no tile's.
    #[inline]
    pub fn tile(&self, memory: &[u8], offset: usize) -> Option<Tile> {
        let byte = |layer: u16| memory[usize::from(layer) + offset];
        let bits = usize::from(byte(self.address) & TILE_BITS);
        self.tiles.with_number(self.low_bytes.map_or(bits, |low| bits << 8 | usize::from(byte(low))))
    }

    /// What makes the cell at this offset such a tile: each byte with its address.
    pub fn bytes_of(&self, offset: usize, tile: Tile, sight: u8) -> Vec<(u16, u8)> {
        let [low, high] = (self.tiles.number(tile) as u16).to_le_bytes();
        let cell = self.address + offset as u16;
        match self.low_bytes {
            Some(layer) => vec![(cell, high | sight), (layer + offset as u16, low)],
            None => vec![(cell, low | sight)],
        }
    }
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
    /// The cast, and then the floor's monsters, dead or alive.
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
        let terrain = Terrain::of(&crawl.tiles, state);
        let occupants = &ram[state.variable("map").field("occupants").address().into()..][..MAP_CELLS];
        let mut cells = Vec::with_capacity(MAP_CELLS);
        for (offset, (occupant, sight)) in occupants.iter().zip(&ram[terrain.address.into()..]).enumerate() {
            cells.push(Cell {
                tile: terrain.tile(ram, offset).ok_or("each cell is a tile")?,
                is_seen: sight & SEEN != 0,
                is_visible: sight & VISIBLE != 0,
                occupant: usize::from(*occupant).checked_sub(1),
            });
        }
        let count = crawl.cast() + state.variable("creatures").field("monsters").get() as usize;
        let creatures = Vec::from_iter((0..count).map(|who| Creature::of(crawl, state, who)));
        Ok(Self {
            depth: state.get("depth") as usize,
            cells,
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
        let is_monster = who >= crawl.cast();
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
