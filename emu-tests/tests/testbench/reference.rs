//! Compares a picture with one of the bench's, which come in several sizes and palettes.

use std::collections::HashMap;
use std::path::Path;

use rpg64_emu::Picture;

/// An NTSC reference has fewer rows than ours, and starts this many lower.
const NTSC_FIRST_ROW: usize = 12;

pub fn compare(picture: &Picture, reference: &Path) -> Result<(), String> {
    let file = std::fs::read(reference).map_err(|_| "no reference picture")?;
    let mut decoder = png::Decoder::new(std::io::Cursor::new(file));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let mut reader = decoder.read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut bytes).unwrap();
    let first_row = if (frame.height as usize) < Picture::HEIGHT { NTSC_FIRST_ROW } else { 0 };
    let our_rows = picture.pixels().chunks(Picture::WIDTH).enumerate().skip(first_row);
    let palette = our_palette(picture);
    let mut numbers = HashMap::new();
    for ((y, ours), theirs) in our_rows.zip(bytes.chunks(frame.line_size)) {
        for (x, (number, colour)) in ours.iter().zip(theirs.chunks(frame.color_type.samples())).enumerate() {
            if number != numbers.entry(colour).or_insert_with(|| nearest(&palette, colour)) {
                return Err(format!("the picture differs at {x},{y}"));
            }
        }
    }
    Ok(())
}

fn our_palette(picture: &Picture) -> Vec<u8> {
    let reader = png::Decoder::new(std::io::Cursor::new(picture.to_png())).read_info().unwrap();
    reader.info().palette.as_deref().unwrap().to_vec()
}

/// The references for NTSC have a palette of their own, which is close to ours.
fn nearest(palette: &[u8], colour: &[u8]) -> u8 {
    let distance = |number: &u8| -> u32 {
        let ours = &palette[usize::from(*number) * 3..][..3];
        ours.iter().zip(colour).map(|(ours, theirs)| u32::from(ours.abs_diff(*theirs)).pow(2)).sum()
    };
    (0..16).min_by_key(distance).unwrap()
}
