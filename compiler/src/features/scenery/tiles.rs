//! Encodes tiles as multicolour characters, four for each, and shares those that are the same.

use std::collections::{BTreeMap, BTreeSet};

use rpg64_art::chars::{self, Char};
use rpg64_art::{Fit, Image};
use rpg64_language::diagnostics::Checked;

use crate::assets::stock::TILE_COLOURS;
use crate::assets::studio::{Drawing, Shape, Studio, TILE_FRAMES, as_a_tile};

pub const CHARACTERS: usize = 256;
/// The interrupt renews one in each frame.
pub const MOST_ANIMATED: usize = 8;
/// It is black whatever the background is.
pub const BLANK: Char = Char { rows: [0xFF; 8], colour: 0 };
/// The frame of a figure that stands and faces down.
const FACING_DOWN: usize = 2;

/// The background, and the two other colours that all characters share.
pub type Colours = [u8; 3];
/// The four characters of each frame, row by row.
pub type Tile = Vec<Vec<Char>>;

/// Built-in art is drawn in `own` colours, which stand for the `shared` ones.
pub fn in_colours<const COUNT: usize>(
    drawing: &Drawing,
    own: [u8; COUNT],
    shared: [u8; COUNT],
) -> Vec<Image> {
    let swapped =
        |colour: u8| own.iter().position(|known| *known == colour).map_or(colour, |place| shared[place]);
    let frames = drawing.frames.iter();
    frames.map(|frame| if drawing.is_built_in { frame.recoloured(swapped) } else { frame.clone() }).collect()
}

/// The frames of the packs' own drawings among these, which decide the shared colours.
pub fn own_frames<'d>(drawings: impl IntoIterator<Item = &'d Drawing>) -> Vec<&'d Image> {
    drawings.into_iter().filter(|drawing| !drawing.is_built_in).flat_map(|drawing| &drawing.frames).collect()
}

fn frames_of(shape: usize, studio: &Studio, shared: Colours) -> Checked<Vec<Image>> {
    Ok(match &studio.shapes[shape] {
        Shape::Figure(drawing) => vec![as_a_tile(&drawing.frames[FACING_DOWN])],
        Shape::Tile(drawing) => {
            let frames = in_colours(drawing, TILE_COLOURS, shared);
            chars::encode_frames(&frames, shared, drawing.fit).map_err(|fault| drawing.blame(&fault))?;
            frames
        }
        Shape::Stack(top, below) => {
            let [top, below] = [frames_of(*top, studio, shared)?, frames_of(*below, studio, shared)?];
            let frame =
                |number: usize| chars::lay(&top[number % top.len()], &below[number % below.len()], shared);
            (0..top.len().max(below.len())).map(frame).collect()
        }
    })
}

/// Keeps what it has encoded, as the maps are tried together in many ways.
#[derive(Default)]
pub struct Tiler(BTreeMap<(usize, Colours), Tile>);

impl Tiler {
    pub fn prepare(&mut self, shape: usize, studio: &Studio, shared: Colours) -> Checked<()> {
        if let std::collections::btree_map::Entry::Vacant(new) = self.0.entry((shape, shared)) {
            let tile = chars::encode_frames(&frames_of(shape, studio, shared)?, shared, Fit::Convert);
            new.insert(tile.map_err(|fault| studio.drawings(shape)[0].blame(&fault))?);
        }
        Ok(())
    }

    /// It has been prepared.
    pub fn tile(&self, shape: usize, shared: Colours) -> &Tile {
        &self.0[&(shape, shared)]
    }
}

pub struct Charset {
    /// Those of the animated tiles come first.
    pub characters: Vec<Char>,
    /// For each shape, the places of its four.
    pub places: BTreeMap<usize, [usize; 4]>,
    pub blank: usize,
    animated: Vec<Tile>,
    /// The animated shapes that there is no room for, and that stand still.
    pub stilled: Vec<usize>,
}

impl Charset {
    /// It may have more characters than the VIC-II does.
    pub fn of(shapes: &BTreeSet<usize>, tiler: &Tiler, shared: Colours) -> Self {
        let is_animated = |shape: &usize| tiler.tile(*shape, shared).len() == TILE_FRAMES;
        let mut moving = Vec::from_iter(shapes.iter().copied().filter(is_animated));
        let stilled = moving.split_off(moving.len().min(MOST_ANIMATED));
        let animated = Vec::from_iter(moving.iter().map(|shape| tiler.tile(*shape, shared).clone()));
        let mut characters = Vec::from_iter(animated.iter().flat_map(|tile| tile[0].iter().copied()));
        let mut places = BTreeMap::from_iter(
            moving
                .iter()
                .enumerate()
                .map(|(place, shape)| (*shape, [0, 1, 2, 3].map(|corner| 4 * place + corner))),
        );
        let mut known = BTreeMap::new();
        let mut place_of = |character: Char| {
            *known.entry(character).or_insert_with(|| {
                characters.push(character);
                characters.len() - 1
            })
        };
        let blank = place_of(BLANK);
        for shape in shapes {
            let first_frame = &tiler.tile(*shape, shared)[0];
            places
                .entry(*shape)
                .or_insert_with(|| std::array::from_fn(|corner| place_of(first_frame[corner])));
        }
        Self { characters, places, blank, animated, stilled }
    }

    pub fn animated_tiles(&self) -> usize {
        self.animated.len()
    }

    /// One frame of all the animated tiles.
    pub fn animation(&self, frame: usize) -> impl Iterator<Item = u8> {
        self.animated.iter().flat_map(move |tile| tile[frame].iter().flat_map(|character| character.rows))
    }
}
