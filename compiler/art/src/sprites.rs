//! Sprites of 24 by 21.
//!
//! A sprite has pixels two wide, in two shared colours and one of its own. Or it is hires, in its own colour.

use crate::colours::{CLEAR, Colours, Histogram};
use crate::{Fault, Fit, Image, fault, inks};

pub const WIDTH: usize = 24;
pub const HEIGHT: usize = 21;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Sprite {
    pub bytes: [u8; 63],
    pub colour: u8,
    pub is_multicolour: bool,
}

fn inks_of(colour: u8, is_multicolour: bool, shared: [u8; 2]) -> Vec<u8> {
    if is_multicolour {
        vec![CLEAR, shared[0] & 15, colour & 15, shared[1] & 15]
    } else {
        vec![CLEAR, colour & 15]
    }
}

fn pixels_of(image: &Image) -> impl Iterator<Item = u8> {
    image.pixels.iter().map(|pixel| pixel.map_or(CLEAR, |colour| colour & 15))
}

/// The values for $D025 and $D026 under which the fewest of these images break the rules. Each image is one
/// figure, or a strip of its frames. Of those that do equally well, the most like `usual`.
pub fn best_shared(images: &[&Image], usual: [u8; 2]) -> [u8; 2] {
    let figures = Vec::from_iter(images.iter().map(|image| {
        let pixels = Vec::from_iter(pixels_of(image));
        (Colours::of(&pixels), Histogram::of(&pixels))
    }));
    let broken = |shared: [u8; 2]| {
        figures.iter().filter(move |(colours, _)| colours.without(Colours::of(&shared)).len() > 1)
    };
    let error = |[one, two]: [u8; 2], histogram: &Histogram| {
        (0..16).map(|own| histogram.error(&[one, two, own])).min().unwrap_or_default()
    };
    inks::best_shared(
        usual.map(|colour| colour & 15),
        |shared| broken(shared).count(),
        |shared| broken(shared).map(|(_, histogram)| error(shared, histogram)).sum(),
    )
}

/// The frames of one figure: all get one own colour and one mode, which is hires only if they need it.
/// A smaller frame lies at the top left.
pub fn encode(frames: &[Image], shared: [u8; 2], fit: Fit) -> Result<Vec<Sprite>, Fault> {
    encode_in(&[true, false], frames, shared, fit)
}

/// For one that is shown in multicolour whatever it is.
pub fn encode_in_multicolour(image: &Image, shared: [u8; 2], fit: Fit) -> Result<Sprite, Fault> {
    Ok(encode_in(&[true], std::slice::from_ref(image), shared, fit)?.remove(0))
}

/// `modes` say whether it may be in multicolour, and in hires.
fn encode_in(modes: &[bool], frames: &[Image], shared: [u8; 2], fit: Fit) -> Result<Vec<Sprite>, Fault> {
    if let Some(Image { width, height, .. }) = frames.iter().find(|it| it.width > WIDTH || it.height > HEIGHT)
    {
        return Err(fault!("a sprite is at most {WIDTH} by {HEIGHT} pixels, not {width} by {height}"));
    }
    let shared = shared.map(|colour| colour & 15);
    let whole = Vec::from_iter(frames.iter().map(|frame| frame.crop(0, 0, WIDTH, HEIGHT)));
    let pixels = Vec::from_iter(whole.iter().flat_map(pixels_of));
    let modes = modes.iter().flat_map(|mode| (0..16).map(move |colour| (colour, *mode)));
    let tried =
        modes.map(|(colour, mode)| (inks::error(&pixels, &inks_of(colour, mode, shared)), colour, mode));
    let (error, colour, is_multicolour) = tried.min_by_key(|(error, ..)| *error).unwrap_or_default();
    if error > 0 && fit == Fit::Exact {
        return Err(clash(&pixels, shared));
    }
    let inks = inks_of(colour, is_multicolour, shared);
    let sprite = |pixels| Sprite { bytes: inks::pack(pixels, &inks), colour, is_multicolour };
    Ok(pixels.chunks(WIDTH * HEIGHT).map(sprite).collect())
}

fn clash(pixels: &[u8], shared: [u8; 2]) -> Fault {
    let (colours, shared) = (Colours::of(pixels), Colours::of(&shared));
    match inks::first_narrow(pixels) {
        Some(place) => fault!(
            "the sprite has {colours}, but a pixel that is not two wide (at {}, {} in frame {}) makes it \
             hires, which allows only one colour",
            place % WIDTH,
            place / WIDTH % HEIGHT,
            place / (WIDTH * HEIGHT),
        ),
        None => fault!(
            "the sprite has {} besides the shared {shared}, but may have only one more colour",
            colours.without(shared)
        ),
    }
}

/// What the VIC-II shows.
pub fn decode(sprite: &Sprite, shared: [u8; 2]) -> Image {
    let pixels = inks::unpack(&sprite.bytes, &inks_of(sprite.colour, sprite.is_multicolour, shared));
    let pixels = pixels.into_iter().map(|pixel| (pixel != CLEAR).then_some(pixel)).collect();
    Image { width: WIDTH, height: HEIGHT, pixels }
}
