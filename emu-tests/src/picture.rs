//! The screen as a picture, and a run as an animation.

use crate::vic::Canvas;
use crate::{C64, Stop};

/// Philip Timmermann's measurements of the VIC-II.
const PALETTE: [u32; 16] = [
    0x000000, 0xFFFFFF, 0x68372B, 0x70A4B2, 0x6F3D86, 0x588D43, 0x352879, 0xB8C76F, 0x6F4F25, 0x433900,
    0x9A6759, 0x444444, 0x6C6C6C, 0x9AD284, 0x6C5EB5, 0x959595,
];
/// Browsers slow down a GIF that is much faster than every second frame.
const FRAMES_PER_SHOT: u64 = 2;
const MAX_SHOTS: usize = 3000;
/// In hundredths of a second: how long the last picture stays before the animation starts again.
const FINAL_PAUSE: u64 = 100;

/// The screen with its border. It has the same size on PAL and NTSC.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    pixels: Vec<u8>,
}

/// Bytes that are not a screenshot.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct PictureError(String);

fn palette() -> Vec<u8> {
    PALETTE.iter().flat_map(|rgb| rgb.to_be_bytes().into_iter().skip(1)).collect()
}

impl Picture {
    /// In pixels. The first column of text starts at 32.
    pub const WIDTH: usize = 384;
    /// In pixels. The first row of text starts at 35.
    pub const HEIGHT: usize = 272;

    /// The C64's colour numbers, row by row.
    pub fn pixels(&self) -> &[u8] {
        &self.pixels
    }

    /// The picture as a PNG file.
    pub fn to_png(&self) -> Vec<u8> {
        Self::png_of(Self::WIDTH, &self.pixels)
    }

    /// Whole rows of the C64's colour numbers as a PNG file.
    ///
    /// # Panics
    /// If there are none, or if the last row is not whole.
    pub fn png_of(width: usize, pixels: &[u8]) -> Vec<u8> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, width as u32, (pixels.len() / width) as u32);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(palette());
        let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(pixels));
        written.expect("whole rows can be written to memory");
        file
    }

    /// Reads what [`to_png`](Self::to_png) wrote, also after an optimiser or an editor has saved it again.
    pub fn from_png(file: &[u8]) -> Result<Self, PictureError> {
        let broken = |error: png::DecodingError| PictureError(format!("it is not a PNG file: {error}"));
        let mut decoder = png::Decoder::new(std::io::Cursor::new(file));
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let mut reader = decoder.read_info().map_err(broken)?;
        let (width, height) = reader.info().size();
        if (width as usize, height as usize) != (Self::WIDTH, Self::HEIGHT) {
            let (right_width, right_height) = (Self::WIDTH, Self::HEIGHT);
            return Err(PictureError(format!(
                "it is {width} by {height}, not {right_width} by {right_height}"
            )));
        }
        let mut bytes = vec![0; 4 * Self::WIDTH * Self::HEIGHT];
        let frame = reader.next_frame(&mut bytes).map_err(broken)?;
        let colour = |samples: &[u8]| {
            let rgb = match *samples {
                [red, green, blue, ..] => u32::from_be_bytes([0, red, green, blue]),
                _ => u32::from(samples[0]) * 0x01_0101,
            };
            let number = PALETTE.iter().position(|known| *known == rgb);
            number
                .map(|number| number as u8)
                .ok_or_else(|| PictureError(format!("#{rgb:06X} is not in the palette")))
        };
        let pixels = bytes.chunks(frame.color_type.samples()).take(Self::WIDTH * Self::HEIGHT).map(colour);
        Ok(Self { pixels: pixels.collect::<Result<_, _>>()? })
    }
}

/// The pictures of a run that differ from the one before, compressed, each with its cycle.
#[derive(Clone, Default)]
pub(crate) struct Film {
    shots: Vec<(u64, gif::Frame<'static>)>,
    latest: Option<Picture>,
}

impl Film {
    fn add(&mut self, cycle: u64, picture: Picture) {
        if self.latest.as_ref() != Some(&picture) {
            let (width, height) = (Picture::WIDTH as u16, Picture::HEIGHT as u16);
            let mut frame = gif::Frame::from_indexed_pixels(width, height, picture.pixels(), None);
            frame.make_lzw_pre_encoded();
            self.shots.push((cycle, frame));
            self.latest = Some(picture);
        }
    }
}

impl C64 {
    /// The next frame that the VIC-II would draw. Taking it leaves the machine as it is.
    ///
    /// The processor stands still for it, so that it shows this very moment. Only a program that splits the screen
    /// runs on, since the picture is then partly its work.
    pub fn picture(&self) -> Picture {
        Picture { pixels: self.next_frame().pixels }
    }

    pub(crate) fn next_frame(&self) -> Canvas {
        let mut vic = self.vic_as_of_now();
        let start = vic.next_frame(self.cpu.cycles);
        if vic.has_splits() {
            return self.clone().draw_while_running(start);
        }
        let memory = self.cpu.memory.video_memory();
        vic.run_to_line_of(start, &memory);
        let end = vic.start_picture(start);
        vic.finish_picture(end, &memory)
    }

    fn draw_while_running(mut self, start: u64) -> Canvas {
        (self.profile, self.film) = (None, None);
        self.guard(&[]);
        self.clear_watches();
        let run_to = |c64: &mut Self, time: u64| {
            while !matches!(c64.run_to_event(time, |_| false), Err(Stop::Limit | Stop::Crash(_))) {}
        };
        run_to(&mut self, start);
        let end = self.cpu.memory.chips.vic.start_picture(start);
        self.cpu.memory.map();
        run_to(&mut self, end);
        let (chips, memory) = self.cpu.memory.chips_and_memory();
        chips.vic.finish_picture(end, &memory)
    }

    /// Starts to keep pictures for [`gif`](Self::gif). Only the first 3,000 changes and the last picture are kept.
    pub fn start_filming(&mut self) {
        self.film = Some(Film::default());
    }

    pub(crate) fn film_frame(&mut self, frame: u64) {
        if frame.is_multiple_of(FRAMES_PER_SHOT)
            && let Some(mut film) = self.film.take_if(|film| film.shots.len() < MAX_SHOTS)
        {
            film.add(self.cycles(), self.picture());
            self.film = Some(film);
        }
    }

    /// The run since [`start_filming`](Self::start_filming), at the C64's speed, as an animated GIF file.
    pub fn gif(&self) -> Vec<u8> {
        let mut film = self.film.clone().unwrap_or_default();
        film.add(self.cycles(), self.picture());
        let hundredths = |cycle: u64| cycle * 100 / self.video().cycles_per_second();
        let starts: Vec<u64> = film.shots.iter().map(|(cycle, _)| hundredths(*cycle)).collect();
        let ends = starts.iter().skip(1).copied().chain([hundredths(self.cycles()) + FINAL_PAUSE]);
        let write = || {
            let mut encoder =
                gif::Encoder::new(Vec::new(), Picture::WIDTH as u16, Picture::HEIGHT as u16, &palette())?;
            encoder.set_repeat(gif::Repeat::Infinite)?;
            for ((cycle, mut frame), end) in film.shots.into_iter().zip(ends) {
                frame.delay = (end - hundredths(cycle)).clamp(2, u16::MAX.into()) as u16;
                encoder.write_lzw_pre_encoded_frame(&frame)?;
            }
            encoder.into_inner()
        };
        write().expect("pictures of fixed size can be written to memory")
    }
}
