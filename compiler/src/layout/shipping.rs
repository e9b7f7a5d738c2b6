//! Makes a linked game into the file that is shipped: a PRG, a D64 or a CRT.

use rpg64_assembler::Image;
use rpg64_emu::Cartridge;
use rpg64_language::diagnostics::Checked;

use super::link::Owners;
use super::packing::Effort;
use super::{cartridge, crunch, disk};
use crate::pack::Layout;

const MAX_PRG_BYTES: usize = 2 + 0x1_0000;
/// Packing this much thoroughly takes some seconds.
const MAX_THOROUGH_BYTES: usize = 20_000;

/// What a shipped file is, as its bytes show.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Medium {
    Prg,
    CrunchedPrg,
    Disk,
    Cartridge,
}

impl Medium {
    pub fn of(file: &[u8]) -> Self {
        if Cartridge::is_crt(file) {
            Self::Cartridge
        } else if file.len() > MAX_PRG_BYTES {
            Self::Disk
        } else if crunch::is_crunched(file) {
            Self::CrunchedPrg
        } else {
            Self::Prg
        }
    }
}

/// A file that the game may write to its disk.
pub struct SaveFile {
    /// As the directory shows it.
    pub name: String,
    /// The most that it can have.
    pub bytes: usize,
}

/// All that decides the shipped file, beside the game.
#[derive(Clone)]
pub struct Shipping {
    /// Makes a PRG unpack itself.
    pub crunch: bool,
    /// Of a cartridge, or of a disk and its first file.
    pub name: String,
    /// What messages call the file.
    pub shown_name: String,
    /// The disk or cartridge that the new one replaces.
    pub earlier: Option<Vec<u8>>,
    /// Whether rpg64 made this program, which on that disk has the game's name.
    pub is_ours: fn(&[u8]) -> bool,
}

impl Default for Shipping {
    fn default() -> Self {
        Self {
            crunch: false,
            name: "game".to_owned(),
            shown_name: "the game's disk".to_owned(),
            earlier: None,
            is_ours: crunch::is_crunched,
        }
    }
}

impl Shipping {
    /// A file that `ship` gave, less the saves that it kept of the earlier one. `None` if there was none.
    pub fn without_saves(&self, file: &[u8], image: &Image, saves: &[SaveFile]) -> Checked<Option<Vec<u8>>> {
        match Medium::of(file) {
            _ if self.earlier.is_none() => Ok(None),
            Medium::Disk => disk::without_saves(file, self, saves).map(Some),
            Medium::Cartridge => {
                cartridge::ship(image, &Self { earlier: None, ..self.clone() }, Owners::default).map(Some)
            }
            Medium::Prg | Medium::CrunchedPrg => Ok(None),
        }
    }

    /// `owners` is asked only if the game is too large.
    pub fn ship(
        &self,
        image: &Image,
        layout: Layout,
        saves: &[SaveFile],
        owners: impl FnOnce() -> Owners,
    ) -> Checked<Vec<u8>> {
        match layout {
            Layout::Disk => disk::ship(image, self, saves, owners),
            Layout::Cartridge => cartridge::ship(image, self, owners),
            Layout::Bank | Layout::Extended if self.crunch => {
                let is_small = image.prg().len() <= MAX_THOROUGH_BYTES;
                crunch::crunch(image, if is_small { Effort::Thorough } else { Effort::Quick })
            }
            Layout::Bank | Layout::Extended => Ok(image.prg()),
        }
    }
}
