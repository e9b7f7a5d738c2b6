mod encoders;
mod formats;
mod fuzz;
mod tiled;

use fastrand::Rng;

use crate::Image;

fn rounds_and_rng() -> (u64, Rng) {
    let setting =
        |name: &str, default: u64| std::env::var(name).map_or(default, |text| text.parse().unwrap());
    (setting("FUZZ_ROUNDS", 300), Rng::with_seed(setting("FUZZ_SEED", 1)))
}

/// A hexadecimal digit for each pixel, or a dot. The rows repeat until the size is filled.
fn drawn(width: usize, height: usize, rows: &[&str]) -> Image {
    Image::from_fn(width, height, |x, y| {
        let row = rows[y % rows.len()];
        char::from(row.as_bytes()[x % row.len()]).to_digit(16).map(|digit| digit as u8)
    })
}

/// Takes red, green, blue and alpha.
fn png(width: usize, pixels: &[u32]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width as u32, (pixels.len() / width) as u32);
    encoder.set_color(png::ColorType::Rgba);
    let samples = Vec::from_iter(pixels.iter().flat_map(|pixel| pixel.to_be_bytes()));
    encoder.write_header().unwrap().write_image_data(&samples).unwrap();
    file
}

fn png_of(image: &Image) -> Vec<u8> {
    let look = |colour| crate::colours::COLODORE[usize::from(colour)] << 8 | 0xFF;
    png(image.width, &Vec::from_iter(image.pixels.iter().map(|pixel| pixel.map_or(0, look))))
}
