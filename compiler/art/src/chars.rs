//! Multicolour character mode.
//!
//! A cell of 8 by 8 has pixels two wide, in three shared colours and one of its own. Or it is hires, in the
//! background and its own colour. Its own colour is one of the first eight.

use std::collections::BTreeMap;

use crate::colours::{Colours, Histogram};
use crate::{Fault, Fit, Image, fault, inks};

const MULTICOLOUR: u8 = 8;
/// In [`lay`], one wrong pixel of the object outweighs a whole cell of ground.
const OBJECT_WEIGHT: u64 = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Char {
    pub rows: [u8; 8],
    /// The colour RAM value: 8 + c for multicolour, c for hires.
    pub colour: u8,
}

fn inks_of(colour: u8, shared: [u8; 3]) -> Vec<u8> {
    let [background, one, two] = shared.map(|colour| colour & 15);
    if colour & MULTICOLOUR == 0 {
        vec![background, colour & 7]
    } else {
        vec![background, one, two, colour & 7]
    }
}

/// The colour RAM value whose inks have the least error. Multicolour wins a tie.
fn best_colour(shared: [u8; 3], error: impl Fn(&[u8]) -> u64) -> u8 {
    let colours = (MULTICOLOUR..16).chain(0..MULTICOLOUR);
    colours.min_by_key(|colour| error(&inks_of(*colour, shared))).unwrap_or(MULTICOLOUR)
}

/// What decides whether a cell obeys the rules.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Needs {
    colours: Colours,
    is_hires: bool,
}

impl Needs {
    fn of(pixels: &[u8]) -> Self {
        Self { colours: Colours::of(pixels), is_hires: inks::first_narrow(pixels).is_some() }
    }

    fn own(self, shared: [u8; 3]) -> Colours {
        self.colours.without(Colours::of(if self.is_hires { &shared[..1] } else { &shared }))
    }

    fn are_met(self, shared: [u8; 3]) -> bool {
        self.own(shared).len() <= 1 && self.own(shared).are_low()
    }
}

/// The background and multicolours 1 and 2 under which the fewest cells of these images break the rules.
/// Of those that do equally well, the most like `usual`.
pub fn best_shared(images: &[&Image], usual: [u8; 3]) -> [u8; 3] {
    // The background fills what is transparent, so each has cells of its own.
    let by_background = Vec::from_iter((0..16).map(|background| {
        let mut kinds = BTreeMap::<Needs, (usize, Histogram)>::new();
        for (image, place) in images.iter().flat_map(|image| image.char_places().map(move |at| (image, at))) {
            let pixels = image.char_at(place, background);
            let (count, histogram) = kinds.entry(Needs::of(&pixels)).or_default();
            *count += 1;
            pixels.iter().for_each(|pixel| histogram.0[usize::from(*pixel)] += 1);
        }
        Vec::from_iter(kinds)
    }));
    let broken = |shared: [u8; 3]| {
        by_background[usize::from(shared[0])].iter().filter(move |(needs, _)| !needs.are_met(shared))
    };
    let error = |[background, one, two]: [u8; 3], histogram: &Histogram| {
        (0..8).map(|own| histogram.error(&[background, one, two, own])).min().unwrap_or_default()
    };
    inks::best_shared(
        usual.map(|colour| colour & 15),
        |shared| broken(shared).map(|(_, (count, _))| count).sum(),
        |shared| broken(shared).map(|(_, (_, histogram))| error(shared, histogram)).sum(),
    )
}

/// Row by row. Transparent counts as background, and so does what fills up a cell at the edge.
pub fn encode(image: &Image, shared: [u8; 3], fit: Fit) -> Result<Vec<Char>, Fault> {
    Ok(encode_frames(std::slice::from_ref(image), shared, fit)?.concat())
}

/// The frames of an animation: each cell gets one colour RAM value for all frames.
pub fn encode_frames(frames: &[Image], shared: [u8; 3], fit: Fit) -> Result<Vec<Vec<Char>>, Fault> {
    let Some(first) = frames.first() else { return Ok(Vec::new()) };
    if frames.iter().any(|frame| (frame.width, frame.height) != (first.width, first.height)) {
        return Err(fault!("the frames of an animation must all have one size"));
    }
    let shared = shared.map(|colour| colour & 15);
    let mut encoded = vec![Vec::new(); frames.len()];
    for place in first.char_places() {
        let pixels = Vec::from_iter(frames.iter().flat_map(|frame| frame.char_at(place, shared[0])));
        let needs = Needs::of(&pixels);
        let colour = if needs.are_met(shared) {
            let mode = if needs.is_hires { 0 } else { MULTICOLOUR };
            mode | needs.own(shared).iter().next().unwrap_or(0)
        } else if fit == Fit::Convert {
            best_colour(shared, |inks| inks::error(&pixels, inks))
        } else {
            return Err(clash(place, &pixels, shared));
        };
        let inks = inks_of(colour, shared);
        for (chars, pixels) in encoded.iter_mut().zip(pixels.chunks(64)) {
            chars.push(Char { rows: inks::pack(pixels, &inks), colour });
        }
    }
    Ok(encoded)
}

fn clash(place: [usize; 2], pixels: &[u8], shared: [u8; 3]) -> Fault {
    let own = Needs::of(pixels).own(shared);
    let cell = inks::cell_name(place) + if pixels.len() > 64 { ", over all its frames," } else { "" };
    let rule = "one more colour, out of black, white, red, cyan, purple, green, blue and yellow";
    match inks::first_narrow(pixels) {
        Some(narrow) => fault!(
            "{cell} has {own} on the background {}, but a pixel that is not two wide (at {}) makes it hires, \
             which allows only {rule}",
            Colours::of(&shared[..1]),
            inks::narrow_in_cell(place, narrow),
        ),
        None => {
            fault!("{cell} has {own} besides the shared {}, but may have only {rule}", Colours::of(&shared))
        }
    }
}

/// An object over a ground. Where a cell then breaks the rules, the object's pixels keep their colours and
/// the ground's give way.
pub fn lay(object: &Image, ground: &Image, shared: [u8; 3]) -> Image {
    let shared = shared.map(|colour| colour & 15);
    let mut laid = object.over(ground);
    for [column, row] in laid.char_places() {
        let pixels = laid.char_at([column, row], shared[0]);
        let at = |place: usize| (8 * column + place % 8, 8 * row + place / 8);
        let is_object: [bool; 64] =
            std::array::from_fn(|place| object.get(at(place).0, at(place).1).is_some());
        if !is_object.contains(&true) || Needs::of(&pixels).are_met(shared) {
            continue;
        }
        let weight = |place: usize| if is_object[place] { OBJECT_WEIGHT } else { 1 };
        let colour =
            best_colour(shared, |inks| inks::choices(&pixels, inks, weight).map(|(_, off)| off).sum());
        let inks = inks_of(colour, shared);
        let patterns = Vec::from_iter(inks::choices(&pixels, &inks, weight));
        for place in (0..64).filter(|place| !is_object[*place]) {
            let ((x, y), (pattern, _)) = (at(place), patterns[place * patterns.len() / 64]);
            laid.set(x, y, Some(inks[usize::from(pattern)]));
        }
    }
    laid
}

/// What the VIC-II shows for characters that lie row by row.
pub fn decode(chars: &[Char], columns: usize, shared: [u8; 3]) -> Image {
    let cells = Vec::from_iter(chars.iter().map(|char| {
        let pixels = inks::unpack(&char.rows, &inks_of(char.colour, shared));
        Image { width: 8, height: 8, pixels: pixels.into_iter().map(Some).collect() }
    }));
    Image::of_cells(&cells, columns)
}
