//! Reads the cells of a map, from rows of tiles or from Stats Engine's layers.

use std::collections::{BTreeMap, BTreeSet};

use rpg64_language::diagnostics::{Checked, Location};

use super::guises::{Guise, keys_of};
use super::kinds::{LONGEST_SIDE, MapData, NumberedTile, TilesetData};
use crate::assets::font::Role;
use crate::features::likeness::{self, Likeness};
use crate::features::menu::Context;
use crate::features::story::kinds::TileData;
use crate::pack::looks::colour;
use crate::pack::{Field, Json};

/// For a cell that blocks the way and has no tile that shows it.
const OBSTACLE: Likeness = ("", "rock", "grey");
const MAX_TILES: usize = 65_536;

/// A column and a row.
pub type Place = [usize; 2];

#[derive(Clone, Copy)]
pub struct Cell {
    pub look: Guise,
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

    /// A tile that is partly transparent, such as a tree, gets the commonest ground that is next to it, or else
    /// the commonest of the map.
    fn lay_on_the_ground(&mut self, context: &mut Context) {
        let shapes = BTreeSet::from_iter(self.cells.iter().map(|cell| cell.look.shape));
        let opaque = BTreeSet::from_iter(shapes.into_iter().filter(|shape| context.studio.is_opaque(*shape)));
        let is_ground = |cell: &Cell| {
            let shape = cell.look.shape;
            !cell.is_solid && opaque.contains(&shape) && !context.studio.is_animated(shape)
        };
        let mut counts = BTreeMap::<Guise, usize>::new();
        self.cells
            .iter()
            .filter(|cell| is_ground(cell))
            .for_each(|cell| *counts.entry(cell.look).or_default() += 1);
        let commonest = counts.keys().copied().max_by_key(|look| counts[look]);
        let ground_at = |place: Place| {
            let around = (0..4).filter_map(|direction| self.get(beside(place, direction)));
            let around =
                Vec::from_iter(around.map(|cell| cell.look).filter(|look| counts.contains_key(look)));
            let weight = |look: &Guise| (around.iter().filter(|other| *other == look).count(), counts[look]);
            around.iter().copied().max_by_key(weight).or(commonest)
        };
        let is_bare = |place: &Place| self.get(*place).is_some_and(|cell| !opaque.contains(&cell.look.shape));
        let grounds = Vec::from_iter(
            self.places().filter(is_bare).filter_map(|place| Some((place, ground_at(place)?))),
        );
        for ([x, y], ground) in grounds {
            let cell = &mut self.cells[y * self.size[0] + x];
            cell.look = context.laid(cell.look, ground);
        }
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
        if map.rows().is_given() || map.file().is_given() {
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
    pub fn look(&self, name: &Json, ink: Option<&Json>, context: &mut Context) -> Checked<Option<Guise>> {
        Ok(match (self, name.whole_number(i32::MIN.into()..=i32::MAX.into())) {
            (_, Ok(..0)) => None,
            (Self::Numbered(_), Ok(number)) => Some(self.numbered(number, ink, &name.at, context)?.look),
            _ => Some(named(name.text()?, ink, &name.at, context)?.look),
        })
    }

    fn known(&self, number: i64) -> Option<&NumberedTile> {
        if let Self::Numbered(tiles) = self { tiles.get(&number) } else { None }
    }

    fn numbered(
        &self,
        number: i64,
        ink: Option<&Json>,
        at: &Location,
        context: &mut Context,
    ) -> Checked<Cell> {
        let Some(tile) = self.known(number) else {
            let like = likeness::of_anything_else(&number.to_string(), "flagstones");
            let look = context.guise_or_like([None, ink], like, Role::Floor, at)?;
            return Ok(Cell { look, is_solid: false });
        };
        let is_solid = tile.solid().flag()?;
        let tag = tile.tag().filled().map_or(Ok(number.to_string()), |tag| tag.text().map(str::to_owned))?;
        let plain = || likeness::of_anything_else(&tag, if is_solid { "bricks" } else { "flagstones" });
        let like = likeness::of_a_thing(&tag).unwrap_or_else(plain);
        Ok(Cell {
            look: context.guise_or_like(
                keys_of(tile.glyph(), tile.colour(), ink),
                like,
                role(is_solid),
                &tile.at,
            )?,
            is_solid,
        })
    }

    /// `imported` is that of the map's `File`.
    pub fn terrain(
        &self,
        map: &MapData,
        imported: Option<Terrain>,
        context: &mut Context,
    ) -> Checked<Terrain> {
        let mut terrain = match (self, imported) {
            (_, Some(terrain)) => terrain,
            (Self::Named, None) => drawn(map.rows().require()?, context)?,
            (Self::Numbered(_), None) => self.layered(map, context)?,
        };
        let [width, height] = terrain.size;
        for (y, row) in map.collision().list(usize::MAX)?.iter().take(height).enumerate() {
            for (x, sign) in row.text()?.chars().take(width).enumerate() {
                let cell = &mut terrain.cells[y * width + x];
                if sign == '#' && !cell.is_solid && !matches!(self, Self::Named) {
                    let obstacle = context.guise_like(OBSTACLE, Role::Wall, &row.at)?;
                    cell.look = context.laid(obstacle, cell.look);
                }
                cell.is_solid = sign == '#' || cell.is_solid && sign != 'o';
            }
        }
        if context.frames.has_scenery {
            terrain.lay_on_the_ground(context);
        }
        Ok(terrain)
    }

    /// With no scenery, a cell shows one tile: the topmost that has a `Glyph`, or else what blocks the way.
    fn layered(&self, map: &MapData, context: &mut Context) -> Checked<Terrain> {
        let size = [map.width(), map.height()]
            .map(|side| side.require().and(side.number_or(1)).map(|cells| cells.max(1) as usize));
        let size = [size[0].clone()?, size[1].clone()?];
        let blank = context.blank_guise(&map.at)?;
        let Some(layers) = map.layers().part()? else {
            return Ok(Terrain {
                size,
                cells: vec![Cell { look: blank, is_solid: false }; size[0] * size[1]],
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
            let layers_seen =
                if context.frames.has_scenery { [back, main, front] } else { [shown, None, None] };
            let mut look = None;
            for number in layers_seen.into_iter().flatten() {
                let own = match known.get(&number) {
                    Some(own) => *own,
                    None => self.numbered(number, None, &layers.at, context)?.look,
                };
                known.insert(number, own);
                look = Some(look.map_or(own, |below| context.laid(own, below)));
            }
            let look = look.unwrap_or(blank);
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

fn named(id: &str, ink: Option<&Json>, at: &Location, context: &mut Context) -> Checked<Cell> {
    let tile = context.catalogue.find::<TileData>(id, at)?;
    let is_solid = tile.solid().flag()?;
    let glyph = tile.glyph().require()?;
    let like = likeness::of_a_thing(glyph.text()?).filter(|_| !context.frames.has_scenery);
    let ink = colour(ink.or(tile.colour().get()), like.map_or("white", |(.., ink)| ink))?;
    Ok(Cell { look: context.guise(glyph, ink, role(is_solid))?, is_solid })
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
                None if symbol == ' ' => Cell { look: context.blank_guise(&row.at)?, is_solid: true },
                None => named(
                    &symbol.to_string(),
                    None,
                    &row.place_of(&(start..start + symbol.len_utf8())),
                    context,
                )?,
            };
            cells.push(*known.entry(symbol).or_insert(cell));
        }
    }
    Ok(Terrain { size, cells })
}
