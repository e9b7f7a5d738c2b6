//! Everything that a cell of the map can be.

use std::collections::{BTreeMap, BTreeSet};

use rpg64_language::diagnostics::{Checked, Diagnostic, Location};

use super::Reader;
use crate::assets::font::{Look, Role};
use crate::features::menu::Context;
use crate::features::stats::book::Book;
use crate::features::story::scenario::Script;
use crate::pack::looks::is_floor_colour;
use crate::pack::{Json, Source};

/// In place of a colour: that of the floor.
pub const FLOOR_COLOUR: u8 = 0x80;
/// A cell has six bits for it.
const MAX_TILES: usize = 64;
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
    place: usize,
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
    /// In the order of their numbers.
    pub looks: BTreeMap<Tile, Look>,
    pub scenes: BTreeMap<Tile, usize>,
}

impl Tiles {
    /// For a tile that is not in use, the number of the next one that is.
    pub fn number(&self, tile: Tile) -> usize {
        self.looks.range(..tile).count()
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
        self.source.catalogue.find("character", id, at)?;
        self.book.person(id, at, &mut self.source).map(Tile::Person)
    }

    pub(super) fn item(&mut self, id: &str, at: &Location) -> Checked<Tile> {
        Ok(self.noted(Tile::Item(self.source.catalogue.position("item", id, at)?)))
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
        let place = catalogue.position("tile", id, at)?;
        if place == self.palette.wall {
            return Ok(Tile::Wall);
        } else if place == self.palette.ground {
            return Ok(Tile::Ground);
        }
        let written = &catalogue.all("tile")[place].item;
        let occupant = written.filled("Occupant").map(|id| self.person(id.text()?, &id.at)).transpose()?;
        let occupant = occupant.and_then(Tile::occupant);
        let item =
            written.filled("Item").map(|id| catalogue.position("item", id.text()?, &id.at)).transpose()?;
        let event = Event {
            place,
            item,
            has_scene: written.filled("Scene").is_some(),
            has_stairs: is(written, "Stairs")?,
        };
        let must_be_open = match event {
            _ if occupant.is_some() => Some("its `Occupant` stands on it"),
            Event { item: Some(_), .. } => Some("its `Item` is taken by stepping on it"),
            Event { has_stairs: true, .. } => Some("stairs are taken by standing on them"),
            Event { has_scene, .. } => no_barrier.filter(|_| has_scene),
        };
        let is_solid = is(written, "Solid")?;
        if let Some((solid, reason)) = written.get("Solid").filter(|_| is_solid).zip(must_be_open) {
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

fn is(tile: &Json, key: &str) -> Checked<bool> {
    tile.get(key).map_or(Ok(false), Json::flag)
}

/// The game's wall and ground are only that, whatever else their tiles say.
fn warn_of_idle_keys(tile: &Json, role: &str, warnings: &mut Vec<Diagnostic>) -> Checked<()> {
    let mut idle =
        Vec::from_iter(["Occupant", "Item", "Scene"].into_iter().filter(|key| tile.filled(key).is_some()));
    idle.extend(is(tile, "Stairs")?.then_some("Stairs"));
    idle.extend((is(tile, "Solid")? != (role == "Wall")).then_some("Solid"));
    for (key, value) in idle.into_iter().filter_map(|key| Some((key, tile.get(key)?))) {
        warnings.push(value.at.warning(format!("`{key}` has no effect: this tile is the game's `{role}`")));
    }
    Ok(())
}

impl Palette {
    pub(super) fn new(game: &Json, source: &mut Source) -> Checked<Self> {
        let mut place_of = |role: &str| {
            let id = game.require(role)?;
            let place = source.catalogue.position("tile", id.text()?, &id.at)?;
            warn_of_idle_keys(&source.catalogue.all("tile")[place].item, role, source.warnings)
                .map(|()| place)
        };
        Ok(Self {
            wall: place_of("Wall")?,
            ground: place_of("Ground")?,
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
        let (catalogue, mut tiles) =
            (context.catalogue, Tiles { looks: BTreeMap::new(), scenes: BTreeMap::new() });
        let of_kind = |kind: &str, place: usize| Some(&catalogue.all(kind)[place].item);
        for tile in self.used.into_iter().chain((0..book.people.len()).map(Tile::Person)) {
            let (item, role, stand_in) = match tile {
                Tile::Wall => (of_kind("tile", self.wall), Role::Wall, b'#'),
                Tile::Solid(place) | Tile::Barrier(place) => (of_kind("tile", place), Role::Wall, b'#'),
                Tile::Ground => (of_kind("tile", self.ground), Role::Floor, b'.'),
                Tile::Open(place) => (of_kind("tile", place), Role::Floor, b'.'),
                Tile::Stairs(place) => (of_kind("tile", place), Role::Text, b'>'),
                Tile::Event(Event { place, item: Some(item), .. })
                    if catalogue.all("tile")[place].item.get("Glyph").is_none() =>
                {
                    (of_kind("item", item), Role::Text, b'*')
                }
                Tile::Event(Event { place, .. }) => (of_kind("tile", place), Role::Text, b'?'),
                Tile::Item(item) => (of_kind("item", item), Role::Text, b'*'),
                Tile::Person(person) | Tile::Standing(person, _) => {
                    (book.people[person].item.as_ref(), Role::Creature, 0)
                }
            };
            let colour = item.and_then(|item| item.get("Colour")).filter(|_| tile < Tile::Person(0));
            let is_of_the_floor = colour.is_some_and(is_floor_colour);
            let look = Look {
                glyph: item
                    .and_then(|item| item.get("Glyph"))
                    .map_or(Ok(stand_in), |name| context.glyph(name, role))?,
                colour: if is_of_the_floor {
                    FLOOR_COLOUR
                } else {
                    crate::pack::looks::colour(item, "Colour", "white")?
                },
            };
            tiles.looks.insert(tile, look);
            if let Tile::Barrier(place) | Tile::Event(Event { place, .. }) = tile
                && let Some(name) = catalogue.all("tile")[place].item.filled("Scene")
            {
                tiles.scenes.insert(tile, script.entry(name)?);
            }
        }
        if tiles.looks.len() > MAX_TILES {
            return Err(at.error(format!(
                "the map may have {MAX_TILES} kinds of tile, item and character in all, not {}",
                tiles.looks.len()
            )));
        }
        Ok(tiles)
    }
}
