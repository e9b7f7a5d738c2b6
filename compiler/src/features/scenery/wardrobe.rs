//! A *wardrobe* is all the art that is in memory while a map is shown: its tiles, its figures and its gallery.
//! Maps share one for as long as all fits, so that going from one to the other loads none.

use std::collections::{BTreeMap, BTreeSet};

use rpg64_art::chars;
use rpg64_assembler::code::Expr;
use rpg64_language::diagnostics::Checked;

use super::figures::{Cast, Detail};
use super::gallery::{self, Exhibit};
use super::memory::{BLANK_SPRITE, FIGURE_SPRITES, FIGURES, GALLERY, SPRITE_BYTES, TILE_CHARACTERS};
use super::tiles::{CHARACTERS, Charset, Colours, MOST_ANIMATED, Tiler, own_frames};
use crate::assets::stock::TILE_COLOURS;
use crate::assets::studio::{FIGURE_FRAMES, Studio, TILE_FRAMES};
use crate::features::menu::Context;
use crate::features::world::Chart;
use crate::pack::looks::colour_of;

/// Besides the hero.
const FIGURES_IN_VIEW: usize = 7;
/// The number of each takes a byte, as do the blank one's and the figures'.
const MOST_TILES: usize = 255 - FIGURE_SPRITES;

/// What one or more maps show. Shapes are the studio's.
#[derive(Clone)]
pub struct Needs {
    pub colours: Colours,
    tiles: BTreeSet<usize>,
    /// The hero's comes first. Each has whether it walks.
    figures: Vec<(usize, bool)>,
    /// For a figure that may have to do without a sprite, the tile that stands in for it.
    stand_ins: BTreeMap<usize, usize>,
    exhibits: BTreeSet<usize>,
}

impl Needs {
    /// `is_moved` says whether a scenario has the event at a place walk.
    pub fn of(
        chart: &Chart,
        hero: usize,
        is_moved: impl Fn(usize) -> bool,
        exhibits: BTreeSet<usize>,
        context: &mut Context,
    ) -> Checked<Self> {
        let studio = &mut context.studio;
        let mut needs = Self {
            colours: TILE_COLOURS,
            tiles: chart.terrain.cells.iter().map(|cell| cell.look.shape).collect(),
            figures: vec![(hero, true)],
            stand_ins: BTreeMap::new(),
            exhibits,
        };
        let mut people = BTreeMap::new();
        for (event, page) in chart.pages() {
            match page.look.map(|look| look.shape) {
                Some(shape) if studio.is_a_figure(shape) => {
                    needs.add_figure(shape, page.route.is_some() || is_moved(event));
                    people.entry(event).or_insert_with(Vec::new).push(shape);
                }
                shape => needs.tiles.extend(shape),
            }
        }
        if people.len() > FIGURES_IN_VIEW {
            for (event, shapes) in people {
                let Some(ground) = chart.terrain.get(chart.events[event].home) else { continue };
                for shape in shapes {
                    needs.stand_ins.entry(shape).or_insert_with(|| studio.stack(shape, ground.look.shape));
                }
            }
        }
        let own = own_frames(
            needs
                .tiles
                .iter()
                .filter(|shape| !studio.is_a_figure(**shape))
                .flat_map(|shape| studio.drawings(*shape)),
        );
        let own = Vec::from_iter(own.into_iter().filter(|image| image.width == image.height));
        needs.colours = match chart.item.palette().get() {
            Some(written) => {
                let colours = written.list()?.iter().map(colour_of).collect::<Checked<Vec<_>>>()?;
                colours
                    .try_into()
                    .map_err(|_| written.at.error("write three colours: the background, and two more"))?
            }
            None if own.is_empty() => TILE_COLOURS,
            None => chars::best_shared(&own, TILE_COLOURS),
        };
        Ok(needs)
    }

    fn add_figure(&mut self, shape: usize, walks: bool) {
        match self.figures.iter_mut().find(|(known, _)| *known == shape) {
            Some((_, known_to_walk)) => *known_to_walk |= walks,
            None => self.figures.push((shape, walks)),
        }
    }

    fn with(&self, other: &Self) -> Option<Self> {
        let mut both = Some(self).filter(|_| self.colours == other.colours)?.clone();
        both.tiles.extend(&other.tiles);
        both.exhibits.extend(&other.exhibits);
        both.stand_ins.extend(&other.stand_ins);
        other.figures.iter().for_each(|(shape, walks)| both.add_figure(*shape, *walks));
        Some(both)
    }

    fn drawn_shapes(&self) -> BTreeSet<usize> {
        self.tiles.iter().chain(self.stand_ins.values()).copied().collect()
    }
}

pub struct Wardrobe {
    pub needs: Needs,
    charset: Charset,
    cast: Cast,
    gallery: [Vec<u8>; 2],
}

/// The lengths of the tables: for each, the most that any wardrobe needs.
#[derive(Clone, Copy)]
pub struct Room {
    pub first_tile: usize,
    pub shapes: usize,
    pub animated: usize,
}

impl Room {
    pub fn of(wardrobes: &[Wardrobe]) -> Self {
        let most = |count: fn(&Wardrobe) -> usize| wardrobes.iter().map(count).max().unwrap_or(0);
        let first_tile = 1 + most(|wardrobe| wardrobe.needs.figures.len());
        Self {
            first_tile,
            shapes: first_tile + most(|wardrobe| wardrobe.needs.tiles.len()),
            animated: most(|wardrobe| wardrobe.charset.animated_tiles()),
        }
    }
}

/// Puts maps' needs together into wardrobes.
pub struct Tailor<'a> {
    pub tiler: Tiler,
    pub exhibits: &'a [Exhibit],
    pub wardrobes: Vec<Wardrobe>,
}

impl Tailor<'_> {
    /// Gives the place of the map's wardrobe.
    pub fn fit(&mut self, needs: Needs, chart: &Chart, context: &mut Context) -> Checked<usize> {
        let studio = &context.studio;
        needs
            .drawn_shapes()
            .into_iter()
            .try_for_each(|shape| self.tiler.prepare(shape, studio, needs.colours))?;
        let alone = self.sew(needs, studio)?.map_err(|shortage| chart.at.error(shortage))?;
        for shape in &alone.charset.stilled {
            let name = &studio.drawings(*shape)[0].name;
            let message =
                format!("a map may have {MOST_ANIMATED} animated tiles, so `{name}` stands still here");
            context.warnings.push(chart.at.warning(message));
        }
        for place in 0..self.wardrobes.len() {
            let known = &self.wardrobes[place];
            // Figures whose colours clash are no fault in different wardrobes.
            if let Some(Ok(Ok(both))) = known.needs.with(&alone.needs).map(|both| self.sew(both, studio))
                && both.charset.stilled.is_empty()
                && [&alone, known].iter().all(|apart| both.cast.detail >= apart.cast.detail)
                && both.cast.detail > Detail::Still
            {
                self.wardrobes[place] = both;
                return Ok(place);
            }
        }
        self.wardrobes.push(alone);
        Ok(self.wardrobes.len() - 1)
    }

    /// The inner error says what there is no room for.
    fn sew(&self, needs: Needs, studio: &Studio) -> Checked<Result<Wardrobe, String>> {
        let charset = Charset::of(&needs.drawn_shapes(), &self.tiler, needs.colours);
        if charset.characters.len() > CHARACTERS || needs.tiles.len() > MOST_TILES {
            return Ok(Err(format!(
                "a map has room for {MOST_TILES} tiles of {CHARACTERS} different characters, and this has {} of {}; a \
                 thing counts once for each ground that it stands on",
                needs.tiles.len(),
                charset.characters.len()
            )));
        }
        let Some(gallery) = gallery::arranged(&needs.exhibits, self.exhibits) else {
            return Ok(Err(gallery::too_full(&needs.exhibits, self.exhibits)));
        };
        let figures =
            Vec::from_iter(needs.figures.iter().map(|(shape, walks)| (studio.drawings(*shape)[0], *walks)));
        let cast = Cast::of(&figures)?.filter(|_| figures.len() <= FIGURE_SPRITES);
        let crowded = || {
            format!("a map has room for {} kinds of figure besides the hero", FIGURE_SPRITES - FIGURE_FRAMES)
        };
        Ok(cast.map(|cast| Wardrobe { needs, charset, cast, gallery }).ok_or_else(crowded))
    }
}

impl Wardrobe {
    /// What the rules call each shape. 0 is blank.
    pub fn numbers(&self, room: Room) -> BTreeMap<usize, u8> {
        let figures = self.needs.figures.iter().map(|(shape, _)| *shape).zip(1..);
        let tiles = self.needs.tiles.iter().copied().zip(room.first_tile..);
        tiles.chain(figures).map(|(shape, number)| (shape, number as u8)).collect()
    }

    /// As `view.s` reads it.
    pub fn tables(&self, room: Room) -> Vec<u8> {
        let (charset, cast) = (&self.charset, &self.cast);
        let mut bytes = [&self.needs.colours[..], &cast.shared, &[charset.animated_tiles() as u8]].concat();
        let mut add = |values: Vec<u8>, length: usize| {
            bytes.extend(values.into_iter().chain(std::iter::repeat(0)).take(length))
        };
        for corner in 0..4 {
            let mut characters = vec![charset.blank as u8; room.shapes];
            for (shape, number) in self.numbers(room) {
                if let Some(places) = charset.places.get(self.needs.stand_ins.get(&shape).unwrap_or(&shape)) {
                    characters[usize::from(number)] = places[corner] as u8;
                }
            }
            add(characters, room.shapes);
        }
        add([0; FIGURE_FRAMES].into_iter().chain(cast.pointers()).collect(), FIGURE_FRAMES * room.first_tile);
        add([0].into_iter().chain(cast.inks()).collect(), room.first_tile);
        add(charset.characters.iter().map(|character| character.colour).collect(), CHARACTERS);
        for frame in 0..TILE_FRAMES {
            add(charset.animation(frame).collect(), 4 * 8 * room.animated);
        }
        bytes
    }

    /// Each with its address.
    pub fn pieces(&self, room: Room) -> Vec<(Expr, Vec<u8>)> {
        let mut sprites = self.cast.bytes();
        sprites.resize(BLANK_SPRITE + SPRITE_BYTES - FIGURES, 0);
        let characters = self.charset.characters.iter().flat_map(|character| character.rows).collect();
        let mut pieces = vec![
            ("wardrobe".into(), self.tables(room)),
            (FIGURES.into(), sprites),
            (TILE_CHARACTERS.into(), characters),
        ];
        pieces.extend(
            GALLERY.iter().zip(&self.gallery).map(|(stretch, bytes)| (stretch.start.into(), bytes.clone())),
        );
        pieces.retain(|(_, bytes)| !bytes.is_empty());
        pieces
    }
}
