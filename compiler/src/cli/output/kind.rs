//! The kinds of output, and how an earlier one of each is told by its contents.
//!
//! What an earlier release wrote must be known too, so a change to a format adds a sign here and removes none.

use std::path::Path;

use super::programs;
use crate::export::NOTICE;
use crate::harness::discover::has_extension;

/// The signature, the size and the palette.
const PNG_HEAD_BYTES: usize = 93;
const PNG_PALETTE: std::ops::Range<usize> = 33..PNG_HEAD_BYTES;
const GIF_HEAD_BYTES: usize = 61;
/// A WAV names the software that wrote it before its samples.
const WAV_HEAD_BYTES: usize = 100;
const RAM_BYTES: usize = 0x1_0000;
/// The first byte of RAM: the directions of the processor's port, as the KERNAL sets them.
const USUAL_PORT_DIRECTIONS: u8 = 0x2F;
/// The linker's name for the end of the zero page, and the state of the dice.
const OUR_LABELS: [&str; 2] = [" .__ZP_LAST__", " .dice_state"];
const MAP_HEADING: &str = "start  bytes  segment   name";
const LISTING_HEADING: &str = "                   ; ZEROPAGE, from ";
const JUNIT_ROOT: &str = r#"<testsuites name="rpg64 test" "#;
const CHART_ROOT: &str = r#"<svg width="1020" height=""#;
const CHART_FIRST_COLOUR: &str = r##"fill="#0072B2""##;

const CONTAINERS: [&str; 9] = ["crt", "d71", "d81", "g64", "p00", "t64", "tap", "x64", "zip"];
const SOUNDS: [&str; 9] = ["aac", "aif", "aiff", "flac", "m4a", "mp3", "ogg", "opus", "sid"];
const PICTURES: [&str; 9] = ["bmp", "gif", "jpeg", "jpg", "mp4", "png", "svg", "webm", "webp"];

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// A game, an exported library or a formula.
    Program,
    /// The same, put on a disk image whose other files stay.
    ProgramOnDisk,
    /// A game on an EasyFlash.
    Cartridge,
    Labels,
    Map,
    Listing,
    ExportedSource,
    Screenshot,
    PictureOfMaps,
    Animation,
    Sound,
    Dump,
    JUnit,
    Chart,
    /// The user's own from the start, such as a recorded test. It replaces nothing.
    New,
    /// The user asked to have it replaced whatever it holds: a stored screen with `--accept`, a file that
    /// the program saves in the folder that it was given, or an image with `--write`.
    Requested,
}

fn names_us_in_its_head(wav: &[u8]) -> bool {
    let head = &wav[..wav.len().min(WAV_HEAD_BYTES)];
    (0..head.len()).any(|at| head[at..].starts_with(b"ISFT") && head[at..].get(8..13) == Some(b"rpg64"))
}

impl Kind {
    pub(super) fn may_replace(self, earlier: &[u8], new: &[u8]) -> bool {
        let nothing_is_lost = earlier.is_empty() || earlier == new;
        self != Self::New && (nothing_is_lost || self.recognises(earlier, new))
    }

    fn recognises(self, earlier: &[u8], new: &[u8]) -> bool {
        let text = String::from_utf8_lossy(earlier);
        // Git may have changed the line ends.
        let line = |number: usize| text.lines().nth(number).unwrap_or_default();
        let starts_alike = |bytes: usize| new.get(..bytes).is_some_and(|head| earlier.starts_with(head));
        match self {
            Self::Program | Self::ProgramOnDisk => programs::is_ours(earlier),
            Self::Cartridge => programs::is_our_cartridge(earlier),
            Self::Labels => {
                text.lines().all(|line| line.starts_with("al C:"))
                    && OUR_LABELS.iter().all(|label| text.lines().any(|line| line.ends_with(label)))
            }
            Self::Map => line(0) == MAP_HEADING,
            Self::Listing => line(0).starts_with(LISTING_HEADING),
            Self::ExportedSource => line(0).contains(NOTICE),
            Self::Screenshot => starts_alike(PNG_HEAD_BYTES),
            Self::PictureOfMaps => {
                earlier.get(PNG_PALETTE).is_some_and(|palette| new.get(PNG_PALETTE) == Some(palette))
            }
            Self::Animation => starts_alike(GIF_HEAD_BYTES),
            Self::Sound => earlier.starts_with(b"RIFF") && names_us_in_its_head(earlier),
            Self::Dump => {
                earlier.len() == RAM_BYTES && (earlier[0] == USUAL_PORT_DIRECTIONS || starts_alike(2))
            }
            Self::JUnit => line(1).starts_with(JUNIT_ROOT),
            Self::Chart => line(0).starts_with(CHART_ROOT) && line(2).contains(CHART_FIRST_COLOUR),
            Self::New => false,
            Self::Requested => true,
        }
    }

    pub(super) fn refusal(self) -> String {
        let what = match self {
            Self::Program | Self::ProgramOnDisk => "a program",
            Self::Cartridge => "a cartridge",
            Self::Labels => "a label file",
            Self::Map => "a map",
            Self::Listing => "a listing",
            Self::ExportedSource => "an exported source",
            Self::Screenshot => "a screenshot",
            Self::PictureOfMaps => "a picture",
            Self::Animation => "an animation",
            Self::Sound => "a recording",
            Self::Dump => "a dump",
            Self::JUnit => "a test report",
            Self::Chart => "a chart",
            Self::New | Self::Requested => return "it exists".to_owned(),
        };
        format!("the file there is not {what} that rpg64 wrote; move it away, or choose another name")
    }

    /// Refuses a name that promises another format, which other tools would then fail to open.
    pub(super) fn check_name(self, path: &Path) -> Result<(), String> {
        let (formats, own) = match self {
            Self::Program => (CONTAINERS, "prg"),
            Self::Screenshot | Self::PictureOfMaps => (PICTURES, "png"),
            Self::Animation => (PICTURES, "gif"),
            Self::Sound => (SOUNDS, "wav"),
            _ => return Ok(()),
        };
        match formats.into_iter().find(|format| *format != own && has_extension(path, format)) {
            Some(format) => Err(format!("this would be no .{format} file; end its name in `.{own}`")),
            None => Ok(()),
        }
    }
}
