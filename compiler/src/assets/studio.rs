//! Finds the drawing that a name stands for: the pack's own, or else a built-in one, or else a glyph made large.
//!
//! What a map's cell or event looks like is a *shape*. The studio numbers those, and `scenery` encodes them.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use rpg64_art::{Fault, Fit, Image, Sheet};
use rpg64_language::diagnostics::{Checked, Diagnostic, Location, did_you_mean};

use super::font::Font;
use super::kinds::{ArtSource, FigureArt, FoeArt, GlyphData, PictureArt, PortraitArt, TileArt};
use super::stock::Shelf;
use crate::pack::looks::SIDE;
use crate::pack::{Catalogue, Field, Json, View};

/// In pixels.
pub const TILE: [usize; 2] = [16, 16];
pub const FIGURE: [usize; 2] = [24, 21];
pub const PORTRAIT: [usize; 2] = [48, 42];
const LARGEST_FOE: [usize; 2] = [96, 64];
pub const TILE_FRAMES: usize = 4;
pub const FIGURE_FRAMES: usize = 8;
/// For each colour, the nearest that a cell of multicolour characters can have for itself. Only black stays black.
pub const AS_A_CELLS_COLOUR: [u8; 16] = [0, 1, 2, 3, 4, 5, 6, 7, 2, 2, 2, 6, 1, 5, 3, 1];

#[derive(Clone)]
pub struct Drawing {
    pub name: String,
    pub frames: Vec<Image>,
    pub fit: Fit,
    /// Its shared colours stand for whichever the screen has.
    pub is_built_in: bool,
    pub at: Location,
}

pub enum Shape {
    Tile(Drawing),
    Figure(Drawing),
    /// The first lies on the second.
    Stack(usize, usize),
}

#[derive(Default)]
pub struct Studio {
    pub shapes: Vec<Shape>,
    /// By their names, and for a glyph by its colour too.
    numbers: BTreeMap<(String, Option<u8>), usize>,
    stacks: BTreeMap<[usize; 2], usize>,
    /// By the file that names each, and the name.
    sheets: BTreeMap<(String, String, bool), Sheet>,
}

/// The part of a figure that stands on its cell.
pub fn as_a_tile(figure: &Image) -> Image {
    figure.crop((FIGURE[0] - TILE[0]) / 2, FIGURE[1] - TILE[1], TILE[0], TILE[1])
}

fn enlarged(rows: [u8; SIDE], colour: u8, scale: usize) -> Image {
    let ink = AS_A_CELLS_COLOUR[usize::from(colour)];
    Image::from_fn(SIDE * scale, SIDE * scale, |x, y| {
        (rows[y / scale] << (x / scale) & 0x80 != 0).then_some(ink)
    })
}

impl Drawing {
    fn built_in(name: &str, image: &Image, size: [usize; 2], at: &Location) -> Self {
        let frames = (0..).map_while(|index| image.cell(size, index)).collect();
        Self { name: name.to_owned(), frames, fit: Fit::Convert, is_built_in: true, at: at.clone() }
    }

    fn of_one_image(name: &str, image: &Image, at: &Location) -> Self {
        Self::built_in(name, image, [image.width, image.height], at)
    }

    /// Stretches its frames to so many.
    fn with_frames(mut self, count: usize) -> Self {
        self.frames =
            (0..count).map(|frame| self.frames[frame * self.frames.len() / count].clone()).collect();
        self
    }

    pub fn blame(&self, fault: &Fault) -> Diagnostic {
        self.at.error(format!(
            "`{}` cannot be shown: {fault}; mend it, or give it `\"Convert\": true`",
            self.name
        ))
    }
}

fn frame_count(key: Field, allowed: &[i64]) -> Checked<usize> {
    match (key.number_or(1)?, key.get()) {
        (count, Some(written)) if !allowed.contains(&count) => {
            Err(written.at.error(format!("write one of {allowed:?}")))
        }
        (count, _) => Ok(count as usize),
    }
}

impl Studio {
    /// A file that has a glyph's or a figure's id counts before the built-in one.
    pub fn shape(
        &mut self,
        name: &Json,
        colour: u8,
        font: &mut Font,
        catalogue: &Catalogue,
    ) -> Checked<usize> {
        let (id, at) = (name.text()?, &name.at);
        if let Some(known) =
            [None, Some(colour)].iter().find_map(|ink| self.numbers.get(&(id.to_owned(), *ink)))
        {
            return Ok(*known);
        }
        let stock = |shelf: Shelf| shelf.image(id).filter(|_| catalogue.get::<GlyphData>(id).is_none());
        let mut ink = None;
        let shape = if let Some(item) = catalogue.get::<FigureArt>(id) {
            let frames = frame_count(item.frames(), &[1, 4, 8])?;
            Shape::Figure(self.read(id, &item, Some(FIGURE), frames, catalogue)?.with_frames(FIGURE_FRAMES))
        } else if let Some(item) = catalogue.get::<TileArt>(id) {
            let frames = frame_count(item.frames(), &[1, 2, 4])?;
            let drawing = self.read(id, &item, Some(TILE), frames, catalogue)?;
            Shape::Tile(if frames > 1 { drawing.with_frames(TILE_FRAMES) } else { drawing })
        } else if let Some(image) = stock(Shelf::Figures) {
            Shape::Figure(Drawing::built_in(id, &image, FIGURE, at))
        } else if let Some(image) = stock(Shelf::Tiles) {
            Shape::Tile(Drawing::built_in(id, &image, TILE, at))
        } else {
            ink = Some(colour);
            Shape::Tile(Drawing::of_one_image(id, &enlarged(rows_of(name, font, catalogue)?, colour, 2), at))
        };
        self.numbers.insert((id.to_owned(), ink), self.shapes.len());
        Ok(self.add(shape))
    }

    pub fn add(&mut self, shape: Shape) -> usize {
        self.shapes.push(shape);
        self.shapes.len() - 1
    }

    /// A tile becomes a figure that has it for every frame.
    pub fn as_a_figure(&mut self, shape: usize) -> usize {
        let Shape::Tile(drawing) = &self.shapes[shape] else { return shape };
        let [left, top] = [(FIGURE[0] - TILE[0]) / 2, FIGURE[1] - TILE[1]];
        let pixel = |x: usize, y: usize| drawing.frames[0].get(x.checked_sub(left)?, y.checked_sub(top)?);
        let frames = vec![Image::from_fn(FIGURE[0], FIGURE[1], pixel); FIGURE_FRAMES];
        self.add(Shape::Figure(Drawing { frames, fit: Fit::Convert, ..drawing.clone() }))
    }

    pub fn is_a_figure(&self, shape: usize) -> bool {
        matches!(self.shapes[shape], Shape::Figure(_))
    }

    /// Nothing below it shows.
    pub fn is_opaque(&self, shape: usize) -> bool {
        match &self.shapes[shape] {
            Shape::Tile(drawing) => drawing.frames.iter().all(|frame| !frame.pixels.contains(&None)),
            Shape::Figure(_) => false,
            Shape::Stack(_, below) => self.is_opaque(*below),
        }
    }

    pub fn is_animated(&self, shape: usize) -> bool {
        self.drawings(shape).iter().any(|drawing| drawing.frames.len() == TILE_FRAMES)
    }

    /// Those that it is made of, from the top.
    pub fn drawings(&self, shape: usize) -> Vec<&Drawing> {
        match &self.shapes[shape] {
            Shape::Tile(drawing) | Shape::Figure(drawing) => vec![drawing],
            Shape::Stack(top, below) => [self.drawings(*top), self.drawings(*below)].concat(),
        }
    }

    pub fn stack(&mut self, top: usize, below: usize) -> usize {
        if self.is_opaque(top) || top == below {
            return top;
        }
        *self.stacks.entry([top, below]).or_insert_with(|| {
            self.shapes.push(Shape::Stack(top, below));
            self.shapes.len() - 1
        })
    }

    /// `None` if there is none of this id.
    pub fn foe(&mut self, id: &str, at: &Location, catalogue: &Catalogue) -> Checked<Option<Drawing>> {
        let Some(item) = catalogue.get::<FoeArt>(id) else {
            return Ok(Shelf::Foes.image(id).map(|image| Drawing::of_one_image(id, &image, at)));
        };
        let whole = &self.sheet(&ArtSource::of(&item), catalogue)?.image;
        let size =
            [item.width().number_or(whole.width as i64)?, item.height().number_or(whole.height as i64)?];
        let size = size.map(|side| side as usize);
        if (0..2).any(|axis| size[axis] > LARGEST_FOE[axis] || !size[axis].is_multiple_of(SIDE)) {
            let ([width, height], [widest, highest]) = (size, LARGEST_FOE);
            return Err(item.at.error(format!(
                "a foe has up to {widest} by {highest} pixels, in multiples of {SIDE}, and this has {width} by {height}"
            )));
        }
        self.read(id, &item, Some(size), 1, catalogue).map(Some)
    }

    pub fn foe_of_a_glyph(
        name: &Json,
        colour: u8,
        font: &mut Font,
        catalogue: &Catalogue,
    ) -> Checked<Drawing> {
        Ok(Drawing::of_one_image(
            name.text()?,
            &enlarged(rows_of(name, font, catalogue)?, colour, 4),
            &name.at,
        ))
    }

    pub fn portrait(&mut self, name: &Json, catalogue: &Catalogue) -> Checked<Drawing> {
        let id = name.text()?.trim();
        match (catalogue.get::<PortraitArt>(id), Shelf::Portraits.image(id)) {
            (Some(item), _) => self.read(id, &item, Some(PORTRAIT), 1, catalogue),
            (None, Some(image)) => Ok(Drawing::of_one_image(id, &image, &name.at)),
            (None, None) => {
                let known = Vec::from_iter(
                    catalogue.ids::<PortraitArt>().chain(Shelf::Portraits.ids().map(|id| id as &str)),
                );
                Err(name.at.error(format!("unknown portrait `{id}`{}", did_you_mean(id, known))))
            }
        }
    }

    pub fn picture(&mut self, name: &Json, catalogue: &Catalogue) -> Checked<Drawing> {
        let item = catalogue.named_by::<PictureArt>(name)?;
        self.read(name.text()?, &item, None, 1, catalogue)
    }

    pub fn file(&mut self, file: &Json, fit: Fit, catalogue: &Catalogue) -> Checked<&Sheet> {
        let name = file.text()?;
        Ok(
            match self.sheets.entry((file.at.file.name.clone(), name.to_owned(), matches!(fit, Fit::Convert)))
            {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => {
                    let sheet = rpg64_art::read(name, &catalogue.named_file(file)?, fit);
                    new.insert(
                        sheet.map_err(|fault| file.at.error(format!("`{name}` cannot be read: {fault}")))?,
                    )
                }
            },
        )
    }

    fn sheet(&mut self, source: &ArtSource, catalogue: &Catalogue) -> Checked<&Sheet> {
        self.file(source.file().require()?, fit_of(source)?, catalogue)
    }

    /// With no `size` it is the whole file.
    fn read(
        &mut self,
        id: &str,
        item: &Json,
        size: Option<[usize; 2]>,
        count: usize,
        catalogue: &Catalogue,
    ) -> Checked<Drawing> {
        let source = ArtSource::of(item);
        let (file, first) = (source.file().require()?, source.index().number_or(0)? as usize);
        let image = &self.sheet(&source, catalogue)?.image;
        let size @ [width, height] = size.unwrap_or([image.width, image.height]);
        let frames = (first..first + count).map(|index| image.cell(size, index)).collect::<Option<_>>();
        let frames = frames.ok_or_else(|| {
            let held = image.width / width * (image.height / height);
            file.at.error(format!(
                "this file has {held} drawings of {width} by {height} pixels, and `{id}` needs {}",
                first + count
            ))
        })?;
        Ok(Drawing {
            name: id.to_owned(),
            frames,
            fit: fit_of(&source)?,
            is_built_in: false,
            at: file.at.clone(),
        })
    }
}

fn fit_of(source: &ArtSource) -> Checked<Fit> {
    Ok(if source.converts().flag()? { Fit::Convert } else { Fit::Exact })
}

fn rows_of(name: &Json, font: &mut Font, catalogue: &Catalogue) -> Checked<[u8; SIDE]> {
    let rows = font.rows_of(name.text()?, catalogue, &name.at)?;
    rows.ok_or_else(|| name.at.error("the font has no such character"))
}
