//! PNG, in any palette.

use std::collections::BTreeSet;

use super::MAX_SIDE;
use crate::colours::{COLODORE, PALETTES, Palette, nearest};
use crate::{Fault, Fit, Image, fault};

pub const SIGNATURE: &[u8] = b"\x89PNG";
/// A picture with more colours was not drawn with any palette of the C64.
const MAX_TELLING_COLOURS: usize = 256;

/// `key` is the red, green and blue of pixels that count as transparent.
pub fn read(bytes: &[u8], fit: Fit, key: Option<u32>) -> Result<Image, Fault> {
    let damaged = |error: png::DecodingError| {
        fault!("the PNG file is damaged: {}", error.to_string().trim_end_matches('.'))
    };
    let mut decoder = png::Decoder::new(std::io::Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let (width, height) = decoder.read_header_info().map_err(damaged)?.size();
    if width.max(height) as usize > MAX_SIDE {
        return Err(fault!("it is {width} by {height} pixels, and the limit is {MAX_SIDE} by {MAX_SIDE}"));
    }
    let mut reader = decoder.read_info().map_err(damaged)?;
    let mut samples = vec![0; 4 * width as usize * height as usize];
    let frame = reader.next_frame(&mut samples).map_err(damaged)?;
    let pixels = samples[..frame.buffer_size()].chunks(frame.color_type.samples());
    let looks = Vec::from_iter(pixels.map(|samples| look(samples).filter(|rgb| Some(*rgb) != key)));

    let mut used = BTreeSet::new();
    let mut opaque = looks.iter().flatten();
    while let Some(rgb) = opaque.next().filter(|_| used.len() <= MAX_TELLING_COLOURS) {
        used.insert(*rgb);
    }
    if used.len() > 16 && fit == Fit::Exact {
        return Err(fault!("it has more colours than the C64's 16"));
    }
    let palette = best_palette(&used);
    let colour =
        |run: &[Option<u32>]| std::iter::repeat_n(run[0].map(|rgb| nearest(palette, rgb).0), run.len());
    let pixels = looks.chunk_by(PartialEq::eq).flat_map(colour).collect();
    Ok(Image { width: frame.width as usize, height: frame.height as usize, pixels })
}

/// Red, green and blue, or `None` if it is more transparent than not.
fn look(samples: &[u8]) -> Option<u32> {
    match *samples {
        [_, alpha] | [_, _, _, alpha] if alpha < 128 => None,
        [red, green, blue, ..] => Some(u32::from_be_bytes([0, red, green, blue])),
        _ => Some(u32::from(samples[0]) * 0x01_0101),
    }
}

fn best_palette(used: &BTreeSet<u32>) -> &'static Palette {
    let error = |palette: &&Palette| used.iter().map(|rgb| nearest(palette, *rgb).1).sum::<u64>();
    PALETTES.iter().min_by_key(error).filter(|_| used.len() <= MAX_TELLING_COLOURS).unwrap_or(&COLODORE)
}
