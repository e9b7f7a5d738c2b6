//! Floors: a grid of rooms, or one drawn as text, and what is strewn over it.

use std::collections::BTreeSet;

use num_integer::Integer;
use rpg64_language::diagnostics::{Checked, Location, gather};

use super::tiles::Tile;
use super::{MAX_MONSTERS, Reader};
use crate::features::dungeon::kinds::{DungeonGame, FloorData, SpawnData};
use crate::features::story::kinds::MetatileData;
use crate::pack::looks::colour;
use crate::pack::{Field, Json};

/// The columns and rows that rooms may take; a wall goes round them.
pub const AREA: [usize; 2] = [38, 17];
const AREA_CORNER: [usize; 2] = [1, 3];
/// A floor's record must stay within a page.
const MAX_LISTED: usize = 200;
const MAX_GROUPS: usize = 12;
/// Nothing is put nearer to the hero, so not even diagonally beside.
const LEAST_DISTANCE: usize = 3;

pub type Metatile = Vec<Vec<Tile>>;

/// In these lists an entry stands as often as its weight says.
pub struct Group {
    pub count: usize,
    /// From the hero, in steps.
    pub least_distance: usize,
    pub tiles: Vec<Tile>,
}

/// Each pair is across and down.
pub struct Floor {
    pub corner: [usize; 2],
    pub grid: [usize; 2],
    pub room_size: [usize; 2],
    pub rooms: Vec<Metatile>,
    /// These two are out of 256.
    pub loops: u8,
    pub halls: u8,
    pub colour: u8,
    pub groups: Vec<Group>,
    /// In a world: its stairs up lead to a map.
    pub is_top: bool,
}

fn extent(grid: [usize; 2], room_size: [usize; 2]) -> [usize; 2] {
    [0, 1].map(|axis| grid[axis] * (room_size[axis] + 1) - 1)
}

impl Floor {
    /// All that may be laid or spawned on it, with repeats.
    pub fn tiles(&self) -> impl Iterator<Item = Tile> {
        self.rooms
            .iter()
            .flatten()
            .flatten()
            .chain(self.groups.iter().flat_map(|group| &group.tiles))
            .copied()
    }

    pub fn end(&self) -> [usize; 2] {
        [0, 1].map(|axis| self.corner[axis] + extent(self.grid, self.room_size)[axis])
    }
}

fn count(room: &Metatile, is: impl Fn(Tile) -> bool) -> usize {
    room.iter().flatten().filter(|tile| is(**tile)).count()
}

/// The open cells that can be walked to from `start`.
pub fn reachable(start: [usize; 2], is_open: impl Fn([usize; 2]) -> bool) -> BTreeSet<[usize; 2]> {
    let (mut found, mut pending) = (BTreeSet::new(), vec![start]);
    while let Some(cell @ [x, y]) = pending.pop() {
        if is_open(cell) && found.insert(cell) {
            pending.extend([[x + 1, y], [x.wrapping_sub(1), y], [x, y + 1], [x, y.wrapping_sub(1)]]);
        }
    }
    found
}

type Find<'a, 'b, T> = fn(&mut Reader<'a, 'b>, &str, &Location) -> Checked<T>;

impl<'a, 'b> Reader<'a, 'b> {
    pub(super) fn floor(&mut self, item: &FloorData, game: &DungeonGame) -> Checked<Floor> {
        let is_drawn = item.rows().get().is_some();
        let rooms = if is_drawn {
            vec![self.metatile(item.rows())?]
        } else {
            self.weighted(item.rooms().require()?, Self::room)?
        };
        let room_size = [rooms[0][0].len(), rooms[0].len()];
        if rooms.iter().any(|room| [room[0].len(), room.len()] != room_size) {
            return Err(item.at.error("the rooms of a floor must be of one size"));
        }
        // A drawn floor has no use for these keys, and they are reported if nothing asks for them.
        let of_rooms = |key: Field, default: i64, range| {
            if is_drawn { Ok(default) } else { key.number_within(default, range) }
        };
        let most = [0, 1]
            .map(|axis| if is_drawn { 1 } else { (AREA[axis] + 1) as i64 / (room_size[axis] + 1) as i64 });
        let grid = [
            of_rooms(item.across(), most[0], 1..=most[0])? as usize,
            of_rooms(item.down(), most[1], 1..=most[1])? as usize,
        ];
        let odds = |key| of_rooms(key, 25, 0..=100).map(|percent| (percent * 256 / 100).min(255) as u8);
        let mut floor = Floor {
            corner: [0, 1].map(|axis| AREA_CORNER[axis] + (AREA[axis] - extent(grid, room_size)[axis]) / 2),
            grid,
            room_size,
            rooms,
            loops: odds(item.loops())?,
            halls: odds(item.halls())?,
            colour: colour(item.colour().get(), "grey")?,
            groups: Vec::new(),
            is_top: false,
        };
        self.strew(&mut floor, item, game)?;
        Ok(floor)
    }

    /// In a world: says which floors start a dungeon, and gives the stairs up.
    pub(super) fn hang_off_the_maps(
        &mut self,
        floors: &mut [Floor],
        items: &[FloorData],
        game: &DungeonGame,
    ) -> Checked<Tile> {
        for (number, (floor, item)) in floors.iter_mut().zip(items).enumerate() {
            floor.is_top = item.top().flag()? || number == 0;
        }
        let id = game.stairs_up().require()?;
        let tile = self.tile(id.text()?, &id.at)?;
        let is_its_own = floors.iter().flat_map(Floor::tiles).all(|other| other.remains() != tile);
        let message = "this tile needs `\"Stairs\": true`, and nothing else; no floor may have it besides";
        Some(tile)
            .filter(|tile| matches!(tile, Tile::Stairs(_)) && is_its_own)
            .ok_or_else(|| id.at.error(message))
    }

    /// The hero, then the stairs, unless they are drawn; then the floor's `Spawns`.
    fn strew(&mut self, floor: &mut Floor, item: &FloorData, game: &DungeonGame) -> Checked<()> {
        let one = |tile: Tile| Group { count: 1, least_distance: 0, tiles: vec![tile] };
        let (heroes, has_stairs) = (
            count(&floor.rooms[0], |tile| tile.occupant() == Some(0)),
            count(&floor.rooms[0], Tile::has_stairs) > 0,
        );
        let mut groups = Vec::new();
        if !has_stairs {
            let id = item.stairs().get().map_or_else(|| game.stairs().require(), Ok)?;
            let stairs = Some(self.tile(id.text()?, &id.at)?)
                .filter(|tile| tile.has_stairs() && tile.occupant() != Some(0));
            groups.push(one(stairs.ok_or_else(|| {
                id.at.error("this tile needs `\"Stairs\": true`, and cannot hold the player")
            })?));
        }
        for spawn in item.spawns().entries(MAX_GROUPS)? {
            groups.push(self.group(&spawn)?);
        }
        groups.retain(|group| group.count > 0);
        let is_monster = |tile: Tile| tile.occupant().is_some_and(|person| person > 0);
        let monsters = count(&floor.rooms[0], is_monster)
            + groups
                .iter()
                .filter(|group| group.tiles.iter().any(|tile| is_monster(*tile)))
                .map(|group| group.count)
                .sum::<usize>();
        let ground =
            floor.rooms.iter().map(|room| count(room, |tile| tile == Tile::Ground)).min().unwrap_or(0)
                * floor.grid[0]
                * floor.grid[1];
        // Enough ground must lie far enough away, wherever the hero is.
        let strewn: usize = groups.iter().map(|group| group.count).sum();
        let has_room = |distance: &usize| {
            strewn + usize::from(heroes == 0) == 0 || ground > strewn + 2 * distance * (distance - 1)
        };
        let listed = floor.rooms.len() + groups.iter().map(|group| group.tiles.len()).sum::<usize>();
        let fault = match (LEAST_DISTANCE..=self.sight as usize + 2).rfind(has_room) {
            _ if heroes > 1 => "the player may have only one place on a floor".to_owned(),
            _ if monsters > MAX_MONSTERS => {
                format!("this floor has {monsters} monsters, and may have {MAX_MONSTERS}")
            }
            _ if listed > MAX_LISTED => format!("the weights of a floor may sum to {MAX_LISTED} at most"),
            None => format!(
                "this floor can have as few as {ground} cells of ground, too few for what is put on it"
            ),
            Some(distance) => {
                groups.iter_mut().for_each(|group| group.least_distance = distance);
                // Some corner's room lies wholly this far away.
                let far = (extent(floor.grid, floor.room_size).iter().sum::<usize>() / 2)
                    .saturating_sub(floor.room_size.iter().sum());
                groups
                    .iter_mut()
                    .take(usize::from(!has_stairs))
                    .for_each(|stairs| stairs.least_distance = distance.max(far));
                floor.groups =
                    (heroes == 0).then(|| one(Tile::Person(0))).into_iter().chain(groups).collect();
                return Ok(());
            }
        };
        Err(item.at.error(fault))
    }

    fn group(&mut self, spawn: &SpawnData) -> Checked<Group> {
        let finders: [(Option<&Json>, Find<'a, 'b, Tile>); 3] = [
            (spawn.monsters().get(), Self::person),
            (spawn.items().get(), Self::item),
            (spawn.tiles().get(), Self::spawned_tile),
        ];
        let given = Vec::from_iter(finders.into_iter().filter_map(|(weights, find)| Some((weights?, find))));
        let [(weights, find)] = given[..] else {
            return Err(spawn.at.error("a spawn needs one of `Monsters`, `Items` and `Tiles`"));
        };
        let tiles = self.weighted(weights, find)?;
        if tiles.iter().any(|tile| !tile.is_open() || tile.occupant() == Some(0)) {
            return Err(weights.at.error("neither the player nor a solid tile can be spawned"));
        }
        Ok(Group { count: spawn.count().number_or(1)? as usize, least_distance: 0, tiles })
    }

    fn weighted<T: Clone>(&mut self, weights: &Json, find: Find<'a, 'b, T>) -> Checked<Vec<T>> {
        let members = weights.members()?;
        let numbers = members
            .iter()
            .map(|member| member.value.whole_number(0..=MAX_LISTED as i64))
            .collect::<Checked<Vec<_>>>()?;
        let common =
            Some(numbers.iter().fold(0, |common, weight| weight.gcd(&common))).filter(|common| *common > 0);
        let common = common.ok_or_else(|| weights.at.error("this needs an id with a weight above 0"))?;
        let entries = members.iter().zip(numbers).map(|(member, weight)| {
            Ok(vec![find(self, &member.key, &member.key_at)?; (weight / common) as usize])
        });
        Ok(entries.collect::<Checked<Vec<_>>>()?.concat())
    }

    fn room(&mut self, id: &str, at: &Location) -> Checked<Metatile> {
        let item = self.source.catalogue.find::<MetatileData>(id, at)?;
        let room = self.metatile(item.rows())?;
        let (width, height) = (room[0].len(), room.len());
        let doors = [(width / 2, 0), (width / 2, height - 1), (0, height / 2), (width - 1, height / 2)];
        if doors.iter().any(|(x, y)| !room[*y][*x].is_open())
            || count(&room, |tile| tile == Tile::Ground) == 0
        {
            return Err(item.at.error(
                "a room needs some ground, and an open tile at the middle of each side, where doors go",
            ));
        } else if count(&room, |tile| tile.occupant().is_some() || tile.has_stairs()) > 0 {
            return Err(item
                .at
                .error("a room may be laid many times, so it cannot hold stairs or a character"));
        }
        Ok(room)
    }

    fn metatile(&mut self, rows: Field) -> Checked<Metatile> {
        let rows = rows.require()?;
        let widths = rows
            .list()?
            .iter()
            .map(|row| Ok(row.text()?.chars().count()))
            .collect::<Checked<BTreeSet<_>>>()?;
        if widths.len() != 1
            || !widths.iter().all(|width| (1..=AREA[0]).contains(width))
            || rows.list()?.len() > AREA[1]
        {
            return Err(rows.at.error(format!(
                "this takes 1 to {} rows of one length, from 1 to {} tiles",
                AREA[1], AREA[0]
            )));
        }
        let place =
            |row: &Json, (start, symbol): (usize, char)| row.place_of(&(start..start + symbol.len_utf8()));
        let mut read = |row: &Json| {
            row.text()?
                .char_indices()
                .map(|found| self.tile(&found.1.to_string(), &place(row, found)))
                .collect()
        };
        let cells: Metatile = gather(rows.list()?.iter().map(&mut read))?;
        let place_of = |[x, y]: [usize; 2]| {
            let row = &rows.list()?[y];
            Ok(place(row, row.text()?.char_indices().nth(x).unwrap_or_default()))
        };
        if let Some(cell) = first_cut_off(&cells, Tile::joins_cells) {
            return Err(place_of(cell)?.error("this tile cannot be reached from the others"));
        } else if let Some(cell) = first_cut_off(&cells, Tile::is_open) {
            let message =
                "this tile cannot be reached from the others: a solid tile stays solid after its scene";
            self.source.warnings.push(place_of(cell)?.warning(message));
        }
        Ok(cells)
    }
}

/// An open cell that no way over `passable` tiles joins to the first open one.
fn first_cut_off(cells: &Metatile, passable: fn(Tile) -> bool) -> Option<[usize; 2]> {
    let tile = |[x, y]: [usize; 2]| cells.get(y)?.get(x).copied();
    let all = (0..cells.len()).flat_map(|y| (0..cells[y].len()).map(move |x| [x, y]));
    let mut open = all.filter(|cell| tile(*cell).is_some_and(Tile::is_open));
    let joined = reachable(open.next()?, |cell| tile(cell).is_some_and(passable));
    open.find(|cell| !joined.contains(cell))
}
