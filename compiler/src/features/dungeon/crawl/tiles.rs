//! Everything that a cell of the map can be.

use std::collections::{BTreeMap, BTreeSet};

use rpg64_language::diagnostics::{Checked, Diagnostic, Location};

use super::Reader;
use crate::assets::font::{Look, Role};
use crate::features::dungeon::kinds::{DungeonGame, DungeonTile};
use crate::features::menu::Context;
use crate::features::stats::book::Book;
use crate::features::stats::kinds::{CharacterData, ItemData};
use crate::features::story::kinds::TileData;
use crate::features::story::scenario::Script;
use crate::pack::looks::{colour, is_floor_colour};
use crate::pack::{Field, Json, Source, View};

/// In place of a colour: that of the floor.
pub const FLOOR_COLOUR: u8 = 0x80;
const MAX_TILES: usize = 4000;
/// A cell of terrain has six bits for its tile. With more tiles, those are the high bits of a *wide* number.
const MOST_NARROW_TILES: usize = 64;
/// What fits the title screen.
const MAX_PARADE: usize = 13;

/// The runtime tells the kinds apart by this order. Each holds a place in the catalogue, or in the book.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tile {
    Wall,
    Solid(usize),
    /// It is solid, and each bump plays its scene.
    Barrier(usize),
    /// What doors are, and where things are strewn.
    Ground,
    Open(usize),
    Stairs(usize),
    Item(usize),
    Event(Event),
    /// Ground, with this person on it.
    Person(usize),
    /// A person on something else. No cell holds this: it is laid as its two parts.
    Standing(usize, Event),
}

/// A tile with any of a scene, an item and stairs. The first step on it takes the item and plays the scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Event {
    pub place: usize,
    item: Option<usize>,
    has_scene: bool,
    has_stairs: bool,
}

impl Event {
    /// The simplest tile that does all of it.
    fn tile(self) -> Tile {
        match (self.item, self.has_scene, self.has_stairs) {
            (None, false, true) => Tile::Stairs(self.place),
            (Some(item), false, false) => Tile::Item(item),
            _ => Tile::Event(self),
        }
    }
}

impl Tile {
    pub fn is_open(self) -> bool {
        self >= Self::Ground
    }

    /// Whether a walk could pass here, were there no barriers.
    pub fn joins_cells(self) -> bool {
        self >= Self::Barrier(0)
    }

    pub fn occupant(self) -> Option<usize> {
        match self {
            Self::Person(person) | Self::Standing(person, _) => Some(person),
            _ => None,
        }
    }

    /// The tile without its occupant.
    pub fn terrain(self) -> Self {
        match self {
            Self::Person(_) => Self::Ground,
            Self::Standing(_, event) => event.tile(),
            other => other,
        }
    }

    pub fn item(self) -> Option<usize> {
        match self.terrain() {
            Self::Item(item) => Some(item),
            Self::Event(event) => event.item,
            _ => None,
        }
    }

    /// What is left once the hero has stepped on it.
    pub fn remains(self) -> Self {
        match self.terrain() {
            Self::Event(event) if event.has_stairs => Self::Stairs(event.place),
            Self::Event(_) | Self::Item(_) => Self::Ground,
            other => other,
        }
    }

    pub fn has_stairs(self) -> bool {
        matches!(self.remains(), Self::Stairs(_))
    }
}

/// The tiles in use so far.
pub(super) struct Palette {
    wall: usize,
    ground: usize,
    used: BTreeSet<Tile>,
}

pub struct Tiles {
    pub looks: BTreeMap<Tile, Look>,
    pub scenes: BTreeMap<Tile, usize>,
    in_order: Vec<Tile>,
    /// The wall's. Wide numbers start so that the high byte alone says whether a tile is open.
    first_number: usize,
}

impl Tiles {
    fn new(looks: BTreeMap<Tile, Look>, scenes: BTreeMap<Tile, usize>) -> Self {
        let in_order = Vec::from_iter(looks.keys().copied());
        let mut tiles = Self { looks, scenes, in_order, first_number: 0 };
        if tiles.are_wide() {
            let solid = tiles.number(Tile::Ground);
            tiles.first_number = solid.next_multiple_of(256) - solid;
        }
        tiles
    }

    pub fn are_wide(&self) -> bool {
        self.in_order.len() > MOST_NARROW_TILES
    }

    /// For a tile that is not in use, the number of the next one that is.
    pub fn number(&self, tile: Tile) -> usize {
        self.first_number + self.in_order.partition_point(|other| *other < tile)
    }

    pub fn last_number(&self) -> usize {
        self.first_number + self.in_order.len() - 1
    }

    pub fn with_number(&self, number: usize) -> Option<Tile> {
        self.in_order.get(number.checked_sub(self.first_number)?).copied()
    }

    pub(super) fn parade(&self) -> Vec<Look> {
        let people = self.looks.iter().filter(|(tile, _)| matches!(tile, Tile::Person(_)));
        people.map(|(_, look)| *look).take(MAX_PARADE).collect()
    }
}

impl Reader<'_, '_> {
    fn noted(&mut self, tile: Tile) -> Tile {
        self.palette.used.extend([tile, tile.terrain(), tile.remains()]);
        tile
    }

    pub(super) fn person(&mut self, id: &str, at: &Location) -> Checked<Tile> {
        self.source.catalogue.find::<CharacterData>(id, at)?;
        self.book.person(id, at, &mut self.source).map(Tile::Person)
    }

    pub(super) fn item(&mut self, id: &str, at: &Location) -> Checked<Tile> {
        Ok(self.noted(Tile::Item(self.source.catalogue.position::<ItemData>(id, at)?)))
    }

    pub(super) fn tile(&mut self, id: &str, at: &Location) -> Checked<Tile> {
        self.read_tile(id, at, None)
    }

    /// As `tile`, for one that is put anywhere on the ground.
    pub(super) fn spawned_tile(&mut self, id: &str, at: &Location) -> Checked<Tile> {
        self.read_tile(id, at, Some("a spawned tile could block the only way"))
    }

    /// `no_barrier` says why a tile with a scene cannot be solid here, if it cannot.
    fn read_tile(&mut self, id: &str, at: &Location, no_barrier: Option<&str>) -> Checked<Tile> {
        let catalogue = self.source.catalogue;
        let place = catalogue.position::<TileData>(id, at)?;
        if place == self.palette.wall {
            return Ok(Tile::Wall);
        } else if place == self.palette.ground {
            return Ok(Tile::Ground);
        }
        let written = catalogue.at::<TileData>(place).item;
        let on_map = DungeonTile::of(&written);
        let occupant = written.occupant().filled().map(|id| self.person(id.text()?, &id.at)).transpose()?;
        let occupant = occupant.and_then(Tile::occupant);
        let item = written.item().place(catalogue)?;
        let event = Event {
            place,
            item,
            has_scene: on_map.scene().filled().is_some(),
            has_stairs: on_map.stairs().flag()?,
        };
        let must_be_open = match event {
            _ if occupant.is_some() => Some("its `Occupant` stands on it"),
            Event { item: Some(_), .. } => Some("its `Item` is taken by stepping on it"),
            Event { has_stairs: true, .. } => Some("stairs are taken by standing on them"),
            Event { has_scene, .. } => no_barrier.filter(|_| has_scene),
        };
        let is_solid = written.solid().flag()?;
        if let Some((solid, reason)) = written.solid().get().filter(|_| is_solid).zip(must_be_open) {
            self.source.warnings.push(solid.at.warning(format!("`Solid` has no effect: {reason}")));
        }
        let is_plain = item.is_none() && !event.has_scene && !event.has_stairs;
        Ok(self.noted(match occupant {
            Some(person) if is_plain => Tile::Person(person),
            Some(person) => Tile::Standing(person, event),
            None if is_plain && is_solid => Tile::Solid(place),
            None if is_plain => Tile::Open(place),
            None if is_solid && must_be_open.is_none() => Tile::Barrier(place),
            None => event.tile(),
        }))
    }
}

/// The values that say how a tile, an item or a character looks.
#[derive(Default)]
struct WrittenLook {
    glyph: Option<Json>,
    colour: Option<Json>,
}

impl WrittenLook {
    fn read(glyph: Field, colour: Field) -> Self {
        Self { glyph: glyph.get().cloned(), colour: colour.get().cloned() }
    }
}

/// The game's wall and ground are only that, whatever else their tiles say.
fn warn_of_idle_keys(
    tile: &TileData,
    role: &str,
    is_solid: bool,
    warnings: &mut Vec<Diagnostic>,
) -> Checked<()> {
    let on_map = DungeonTile::of(tile);
    let mut idle = vec![tile.occupant().untyped(), tile.item().untyped(), on_map.scene()];
    idle.retain(|key| key.filled().is_some());
    idle.extend(on_map.stairs().flag()?.then(|| on_map.stairs()));
    idle.extend((tile.solid().flag()? != is_solid).then(|| tile.solid()));
    for key in idle {
        let message = format!("`{}` has no effect: this tile is the game's `{role}`", key.name);
        warnings.extend(key.get().map(|value| value.at.warning(message)));
    }
    Ok(())
}

impl Palette {
    pub(super) fn new(game: &DungeonGame, source: &mut Source) -> Checked<Self> {
        let mut place_of = |role: Field<TileData>, is_solid: bool| {
            let id = role.require()?;
            let place = source.catalogue.position::<TileData>(id.text()?, &id.at)?;
            warn_of_idle_keys(
                &source.catalogue.at::<TileData>(place).item,
                role.name,
                is_solid,
                source.warnings,
            )
            .map(|()| place)
        };
        Ok(Self {
            wall: place_of(game.wall(), true)?,
            ground: place_of(game.ground(), false)?,
            used: [Tile::Wall, Tile::Ground].into(),
        })
    }

    pub(super) fn numbered(
        self,
        book: &Book,
        script: &mut Script,
        context: &mut Context,
        at: &Location,
    ) -> Checked<Tiles> {
        let catalogue = context.catalogue;
        let mut looks = BTreeMap::new();
        let mut scenes = BTreeMap::new();
        let of_tile = |place: usize| {
            let tile = catalogue.at::<TileData>(place).item;
            WrittenLook::read(tile.glyph(), tile.colour())
        };
        let of_item = |place: usize| {
            let item = catalogue.at::<ItemData>(place).item;
            WrittenLook::read(item.glyph(), item.colour())
        };
        let of_character = |item: &CharacterData| WrittenLook::read(item.glyph(), item.colour());
        for tile in self.used.into_iter().chain((0..book.people.len()).map(Tile::Person)) {
            let (written, role, stand_in) = match tile {
                Tile::Wall => (of_tile(self.wall), Role::Wall, b'#'),
                Tile::Solid(place) | Tile::Barrier(place) => (of_tile(place), Role::Wall, b'#'),
                Tile::Ground => (of_tile(self.ground), Role::Floor, b'.'),
                Tile::Open(place) => (of_tile(place), Role::Floor, b'.'),
                Tile::Stairs(place) => (of_tile(place), Role::Text, b'>'),
                Tile::Event(Event { place, item: Some(item), .. })
                    if catalogue.at::<TileData>(place).item.glyph().get().is_none() =>
                {
                    (of_item(item), Role::Text, b'*')
                }
                Tile::Event(Event { place, .. }) => (of_tile(place), Role::Text, b'?'),
                Tile::Item(item) => (of_item(item), Role::Text, b'*'),
                Tile::Person(person) | Tile::Standing(person, _) => (
                    book.people[person].item.as_ref().map(of_character).unwrap_or_default(),
                    Role::Creature,
                    0,
                ),
            };
            let is_of_the_floor =
                tile < Tile::Person(0) && written.colour.as_ref().is_some_and(is_floor_colour);
            let look = Look {
                glyph: written.glyph.as_ref().map_or(Ok(stand_in), |name| context.glyph(name, role))?,
                colour: if is_of_the_floor {
                    FLOOR_COLOUR
                } else {
                    colour(written.colour.as_ref(), "white")?
                },
            };
            looks.insert(tile, look);
            if let Tile::Barrier(place) | Tile::Event(Event { place, .. }) = tile
                && let Some(name) = catalogue.at::<DungeonTile>(place).item.scene().filled()
            {
                scenes.insert(tile, script.entry(name)?);
            }
        }
        if looks.len() > MAX_TILES {
            return Err(at.error(format!(
                "the map may have {MAX_TILES} kinds of tile, item and character in all, not {}",
                looks.len()
            )));
        }
        Ok(Tiles::new(looks, scenes))
    }
}
