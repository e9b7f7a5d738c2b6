//! Reads the cells of a map, from rows of tiles or from Stats Engine's layers.

use std::collections::BTreeMap;

use rpg64_language::diagnostics::{Checked, Location};

use super::kinds::{LONGEST_SIDE, MapData, NumberedTile, TilesetData};
use crate::assets::font::{Look, Role};
use crate::features::likeness::{self, Likeness};
use crate::features::menu::Context;
use crate::features::story::kinds::TileData;
use crate::pack::{Field, Json};

const BLANK: Look = Look { glyph: b' ', colour: 0 };
/// For a cell that blocks the way and has no tile that shows it.
const OBSTACLE: Likeness = ("", "rock", "grey");
const MAX_TILES: usize = 65_536;

/// A column and a row.
pub type Place = [usize; 2];

#[derive(Clone, Copy)]
pub struct Cell {
    pub look: Look,
    pub is_solid: bool,
}

pub struct Terrain {
    pub size: Place,
    /// Row by row.
    pub cells: Vec<Cell>,
}

impl Terrain {
    pub fn get(&self, [x, y]: Place) -> Option<Cell> {
        (x < self.size[0] && y < self.size[1]).then(|| self.cells[y * self.size[0] + x])
    }

    pub fn is_open(&self, place: Place) -> bool {
        self.get(place).is_some_and(|cell| !cell.is_solid)
    }

    pub fn places(&self) -> impl Iterator<Item = Place> + use<> {
        let [width, height] = self.size;
        (0..width * height).map(move |offset| [offset % width, offset / width])
    }
}

/// The neighbour in one of the rules' `Direction`s. Beyond an edge it is on no map.
pub fn beside([x, y]: Place, direction: usize) -> Place {
    [[x, y.wrapping_sub(1)], [x, y + 1], [x.wrapping_sub(1), y], [x + 1, y]][direction]
}

/// The tiles that a map and its events can name.
pub enum Tiles {
    /// The packs' own, by their ids.
    Named,
    Numbered(BTreeMap<i64, NumberedTile>),
}

fn role(is_solid: bool) -> Role {
    if is_solid { Role::Wall } else { Role::Floor }
}

impl Tiles {
    pub fn of(map: &MapData, context: &mut Context) -> Checked<Self> {
        if map.rows().is_given() {
            return Ok(Self::Named);
        }
        let mut tiles = BTreeMap::new();
        if let Some(id) = map.tileset().filled() {
            match context.catalogue.named_by::<TilesetData>(id) {
                Ok(tileset) => {
                    for tile in tileset.tiles().entries(MAX_TILES)? {
                        tile.solid().flag()?;
                        tiles.insert(tile.index().number_or(0)?, tile);
                    }
                }
                Err(unknown) => context.warnings.push(unknown.into_warning("no tile blocks the way")),
            }
        }
        Ok(Self::Numbered(tiles))
    }

    /// What an event's `Tile` names. `None` for a negative number.
    pub fn look(&self, name: &Json, context: &mut Context) -> Checked<Option<Look>> {
        Ok(match (self, name.whole_number(i32::MIN.into()..=i32::MAX.into())) {
            (_, Ok(..0)) => None,
            (Self::Numbered(_), Ok(number)) => Some(self.numbered(number, &name.at, context)?.look),
            _ => Some(named(name.text()?, &name.at, context)?.look),
        })
    }

    fn known(&self, number: i64) -> Option<&NumberedTile> {
        if let Self::Numbered(tiles) = self { tiles.get(&number) } else { None }
    }

    fn numbered(&self, number: i64, at: &Location, context: &mut Context) -> Checked<Cell> {
        let Some(tile) = self.known(number) else {
            let look = context.look_like(
                likeness::of_anything_else(&number.to_string(), "flagstones"),
                Role::Floor,
                at,
            )?;
            return Ok(Cell { look, is_solid: false });
        };
        let is_solid = tile.solid().flag()?;
        let tag = tile.tag().filled().map_or(Ok(number.to_string()), |tag| tag.text().map(str::to_owned))?;
        let plain = || likeness::of_anything_else(&tag, if is_solid { "bricks" } else { "flagstones" });
        let like = likeness::of_a_thing(&tag).unwrap_or_else(plain);
        Ok(Cell {
            look: context.look_or_like(tile.glyph(), tile.colour(), like, role(is_solid), &tile.at)?,
            is_solid,
        })
    }

    pub fn terrain(&self, map: &MapData, context: &mut Context) -> Checked<Terrain> {
        let mut terrain = match self {
            Self::Named => drawn(map.rows().require()?, context)?,
            Self::Numbered(_) => self.layered(map, context)?,
        };
        let [width, height] = terrain.size;
        for (y, row) in map.collision().list(usize::MAX)?.iter().take(height).enumerate() {
            for (x, sign) in row.text()?.chars().take(width).enumerate() {
                let cell = &mut terrain.cells[y * width + x];
                if sign == '#' && !cell.is_solid && !matches!(self, Self::Named) {
                    cell.look = context.look_like(OBSTACLE, Role::Wall, &row.at)?;
                }
                cell.is_solid = sign == '#' || cell.is_solid && sign != 'o';
            }
        }
        Ok(terrain)
    }

    /// A cell shows one tile. Stats Engine's `Front` hides what walks there, so it counts only with a `Glyph`.
    fn layered(&self, map: &MapData, context: &mut Context) -> Checked<Terrain> {
        let size = [map.width(), map.height()]
            .map(|side| side.require().and(side.number_or(1)).map(|cells| cells.max(1) as usize));
        let size = [size[0].clone()?, size[1].clone()?];
        let Some(layers) = map.layers().part()? else {
            return Ok(Terrain {
                size,
                cells: vec![Cell { look: BLANK, is_solid: false }; size[0] * size[1]],
            });
        };
        let [back, main, front] =
            [layers.back(), layers.main(), layers.front()].map(|rows| layer(rows, size, context));
        let (mut cells, mut known) = (Vec::new(), BTreeMap::new());
        for ((back, main), front) in back?.into_iter().zip(main?).zip(front?) {
            let is_solid =
                |number: &i64| self.known(*number).is_some_and(|tile| tile.solid().flag().unwrap_or(false));
            let has_art = |number: &i64| self.known(*number).is_some_and(|tile| tile.glyph().is_given());
            let blocking = main.filter(is_solid).or(back.filter(is_solid));
            let shown =
                front.filter(has_art).or(main.filter(has_art)).or(blocking).or(main).or(back).or(front);
            let look = match shown.map(|number| (number, known.get(&number).copied())) {
                Some((_, Some(look))) => look,
                Some((number, None)) => {
                    *known.entry(number).or_insert(self.numbered(number, &layers.at, context)?.look)
                }
                None => BLANK,
            };
            cells.push(Cell { look, is_solid: blocking.is_some() });
        }
        Ok(Terrain { size, cells })
    }
}

/// Row by row. As in Stats Engine, any word but a number from 0 up is no tile.
fn layer(rows: Field, [width, height]: Place, context: &mut Context) -> Checked<Vec<Option<i64>>> {
    let mut tiles = vec![None; width * height];
    let mut excess = None;
    for (y, row) in rows.list(usize::MAX)?.iter().enumerate() {
        for (x, word) in row.text()?.split_whitespace().enumerate() {
            let number = word.parse().ok().filter(|number| *number >= 0);
            if x < width && y < height {
                tiles[y * width + x] = number;
            } else if number.is_some() {
                excess = excess.or(Some(row));
            }
        }
    }
    context.warnings.extend(
        excess.map(|row| {
            row.at.warning(format!("tiles beyond the map's {width} by {height} cells are cut off"))
        }),
    );
    Ok(tiles)
}

fn named(id: &str, at: &Location, context: &mut Context) -> Checked<Cell> {
    let tile = context.catalogue.find::<TileData>(id, at)?;
    let is_solid = tile.solid().flag()?;
    Ok(Cell { look: context.look(tile.glyph(), tile.colour(), role(is_solid))?, is_solid })
}

fn drawn(rows: &Json, context: &mut Context) -> Checked<Terrain> {
    let list = rows.list()?;
    let size = [list.first().map_or(Ok(0), |row| row.text().map(|text| text.chars().count()))?, list.len()];
    if !size.iter().all(|side| (1..=LONGEST_SIDE as usize).contains(side)) {
        return Err(rows
            .at
            .error(format!("a map has 1 to {LONGEST_SIDE} rows of 1 to {LONGEST_SIDE} tiles")));
    }
    let (mut cells, mut known) = (Vec::new(), BTreeMap::new());
    for row in list {
        let width = row.text()?.chars().count();
        if width != size[0] {
            return Err(row.at.error(format!("this row has {width} tiles, and the first has {}", size[0])));
        }
        for (start, symbol) in row.text()?.char_indices() {
            let cell = match known.get(&symbol) {
                Some(cell) => *cell,
                None if symbol == ' ' => Cell { look: BLANK, is_solid: true },
                None => {
                    named(&symbol.to_string(), &row.place_of(&(start..start + symbol.len_utf8())), context)?
                }
            };
            cells.push(*known.entry(symbol).or_insert(cell));
        }
    }
    Ok(Terrain { size, cells })
}
