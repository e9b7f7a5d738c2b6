//! Cuts a PNG into cells of 8 by 8 pixels, and tells their ink from their background.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::Cursor;

use png::{ColorType, Decoder, Transformations};

const MAX_SIDE: u32 = 1024;

/// A sheet with fewer transparent pixels than one in this many is not drawn on transparency.
const STRAY_SHARE: usize = 16;
/// A colour within this part of the sheet's whole contrast is still the background, as after a JPEG.
const NOISE_SHARE: u8 = 10;

type Colour = [u8; 3];
/// `None` is transparent.
type Pixel = Option<Colour>;
/// Row by row.
type Cell = [Pixel; 64];

/// The width, and the pixels row by row.
fn pixels(png: &[u8]) -> Result<(usize, Vec<Pixel>), String> {
    let broken = |error: png::DecodingError| format!("this PNG is damaged: {error}");
    let mut decoder = Decoder::new(Cursor::new(png));
    decoder.set_transformations(Transformations::ALPHA | Transformations::STRIP_16);
    let mut reader = decoder.read_info().map_err(broken)?;
    let (width, height) = reader.info().size();
    if [width, height].iter().any(|side| !side.is_multiple_of(8) || *side > MAX_SIDE) {
        return Err(format!(
            "this PNG is {width} by {height} pixels; each side must be a multiple of 8, up to {MAX_SIDE}"
        ));
    }
    let mut buffer = vec![0; reader.output_buffer_size().unwrap_or_default()];
    let frame = reader.next_frame(&mut buffer).map_err(broken)?;
    if (frame.width, frame.height) != (width, height) {
        return Err("this PNG is an animation; save one frame of it".to_owned());
    }
    let is_grey = frame.color_type == ColorType::GrayscaleAlpha;
    let samples = buffer.chunks_exact(frame.color_type.samples());
    let alpha = |pixel: &[u8]| pixel[pixel.len() - 1];
    // A layer may have been saved half see-through.
    let most_alpha = samples.clone().map(alpha).max().unwrap_or(0);
    let pixel = |pixel: &[u8]| {
        (alpha(pixel) > most_alpha / 2)
            .then(|| if is_grey { [pixel[0]; 3] } else { [pixel[0], pixel[1], pixel[2]] })
    };
    Ok((width as usize, samples.map(pixel).collect()))
}

fn colours<'a>(cells: impl IntoIterator<Item = &'a Cell>) -> impl Iterator<Item = Colour> {
    cells.into_iter().flatten().flatten().copied()
}

/// Of two as common, the darker.
fn commonest(colours: impl Iterator<Item = Colour>) -> Option<Colour> {
    let mut counts = BTreeMap::<Colour, usize>::new();
    colours.for_each(|colour| *counts.entry(colour).or_default() += 1);
    let brightness = |colour: &Colour| colour.iter().map(|part| u32::from(*part)).sum::<u32>();
    counts
        .into_iter()
        .max_by_key(|(colour, count)| (*count, Reverse(brightness(colour))))
        .map(|(colour, _)| colour)
}

fn difference(a: Colour, b: Colour) -> u8 {
    a.iter().zip(b).map(|(a, b)| a.abs_diff(b)).max().unwrap_or(0)
}

fn has_two_colours(cell: &Cell) -> bool {
    colours([cell]).min() != colours([cell]).max()
}

fn is_opaque(cell: &Cell) -> bool {
    cell.iter().all(Option::is_some)
}

/// Whether the background is painted in a colour, so that any transparency is a slip or an unused cell.
fn is_painted(cells: &[Cell]) -> bool {
    let used = Vec::from_iter(cells.iter().filter(|cell| cell.iter().any(Option::is_some)).flatten());
    let transparent = used.iter().filter(|pixel| pixel.is_none()).count();
    cells.iter().all(is_opaque) || transparent * STRAY_SHARE < used.len() && cells.iter().any(has_two_colours)
}

struct Background {
    colour: Colour,
    /// The greatest `difference` from it that is no ink.
    noise: u8,
}

impl Background {
    fn of(cells: &[&Cell]) -> Option<Self> {
        let all = || colours(cells.iter().copied());
        let colour = commonest(all())?;
        Some(Self { colour, noise: all().map(|other| difference(colour, other)).max()? / NOISE_SHARE })
    }

    fn matches(&self, colour: Colour) -> bool {
        difference(self.colour, colour) <= self.noise
    }
}

/// What is transparent is never ink. Nor is the commonest colour, where a background is painted.
pub fn cells(png: &[u8]) -> Result<Vec<[u8; 8]>, String> {
    let (width, pixels) = pixels(png)?;
    let cell =
        |band: &[Pixel], x: usize| std::array::from_fn(|index| band[index / 8 * width + x + index % 8]);
    let bands = pixels.chunks(8 * width);
    let cells: Vec<Cell> = bands.flat_map(|band| (0..width).step_by(8).map(move |x| cell(band, x))).collect();
    // Among figures on transparency, a tile may still be painted from edge to edge.
    let is_all_painted = is_painted(&cells);
    let has_background = |cell: &Cell| is_all_painted || is_opaque(cell) && has_two_colours(cell);
    let of_sheet = Background::of(&Vec::from_iter(cells.iter().filter(|cell| has_background(cell))));
    Ok(cells.iter().map(|cell| rows(cell, of_sheet.as_ref().filter(|_| has_background(cell)))).collect())
}

fn rows(cell: &Cell, background: Option<&Background>) -> [u8; 8] {
    let mut is_ink =
        cell.map(|pixel| pixel.is_some_and(|colour| !background.is_some_and(|paper| paper.matches(colour))));
    // A drawing on a background of its own would come out as a solid block.
    if let Some(of_sheet) = background.filter(|_| !is_ink.contains(&false))
        && let Some(colour) = commonest(colours([cell]))
    {
        let own = Background { colour, ..*of_sheet };
        let drawing = cell.map(|pixel| pixel.is_some_and(|colour| !own.matches(colour)));
        if drawing.contains(&true) {
            is_ink = drawing;
        }
    }
    std::array::from_fn(|y| is_ink[8 * y..][..8].iter().fold(0, |bits, pixel| bits << 1 | u8::from(*pixel)))
}
