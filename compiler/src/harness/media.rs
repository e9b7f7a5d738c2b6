//! The files that a program comes in: a PRG, a disk or a cartridge.

use std::path::{Path, PathBuf};

use rpg64_assembler::Image;
use rpg64_emu::{Cartridge, Disk};
use rpg64_language::diagnostics::{Checked, Diagnostic};

use super::discover::has_extension;
use crate::layout::shipping;
use crate::pack::read_limited;

const MAX_PRG_BYTES: usize = 2 + 0x1_0000;
/// More than any disk or cartridge that can be run.
const MAX_IMAGE_BYTES: u64 = 4 << 20;
const DISKS: [&str; 4] = ["d64", "d71", "d81", "g64"];
/// In the order in which a test looks for the program of its own name.
pub const EXTENSIONS: [&str; 6] = ["prg", "d64", "d71", "d81", "g64", "crt"];
/// What other emulators open, and what to do about it.
const OTHER_FORMATS: [(&[&str], &str); 3] = [
    (&["zip", "gz", "7z", "rar"], "an archive; unpack it first"),
    (&["t64", "tap", "p00"], "a container that rpg64 does not read; take its PRG out first"),
    (&["g71", "p64", "nib", "x64"], "a kind of disk image that rpg64 does not read; make it a D64 first"),
];

pub enum Medium {
    Prg(Vec<u8>),
    Disk(DiskFile),
    Cartridge(Box<CartridgeFile>),
    Game(Box<GameFile>),
}

/// What `build` would make of some packs. It is in no file of the host's, so nothing that it writes is kept.
pub struct GameFile {
    pub file: Vec<u8>,
    pub image: Image,
    pub saves_to_disk: bool,
}

impl GameFile {
    pub fn medium(&self) -> shipping::Medium {
        shipping::Medium::of(&self.file)
    }
}

/// An image, or a folder, as it was read.
#[derive(Clone)]
pub struct DiskFile {
    pub path: PathBuf,
    pub disk: Disk,
}

pub struct CartridgeFile {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    pub cartridge: Cartridge,
}

pub fn names_a_program(path: &Path) -> bool {
    EXTENSIONS.iter().any(|extension| has_extension(path, extension)) && !path.is_dir()
}

fn cannot_read(path: &Path, why: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(format!("cannot read `{}`: {why}", path.display()))
}

fn read_known_format(path: &Path) -> Checked<Vec<u8>> {
    let is_meant = |extensions: &[&str]| extensions.iter().any(|extension| has_extension(path, extension));
    match OTHER_FORMATS.iter().find(|(extensions, _)| is_meant(extensions)) {
        Some((_, what)) if path.is_file() => Err(cannot_read(path, format!("it is {what}"))),
        _ => read_limited(path, MAX_IMAGE_BYTES),
    }
}

impl Medium {
    /// It is in memory as soon as it is asked for, and then waits to be started.
    pub fn is_prg(&self) -> bool {
        match self {
            Self::Prg(_) => true,
            Self::Game(game) => game.medium() == shipping::Medium::Prg,
            Self::Disk(_) | Self::Cartridge(_) => false,
        }
    }

    /// It has been running since it was loaded.
    pub fn starts_by_itself(&self) -> bool {
        matches!(self, Self::Cartridge(_) | Self::Game(_)) && !self.is_prg()
    }

    /// Whether it puts a disk of its own into an empty drive.
    pub fn brings_a_disk(&self) -> bool {
        matches!(self, Self::Game(game) if game.saves_to_disk || game.medium() == shipping::Medium::Disk)
    }

    /// An image under another name is still known by its contents.
    pub fn read(path: &Path) -> Checked<Self> {
        let bytes = read_known_format(path)?;
        if has_extension(path, "crt") || Cartridge::is_crt(&bytes) {
            let cartridge = Cartridge::from_crt(&bytes).map_err(|error| cannot_read(path, error))?;
            return Ok(Self::Cartridge(CartridgeFile { path: path.to_owned(), bytes, cartridge }.into()));
        }
        let is_named_as_disk = DISKS.iter().any(|extension| has_extension(path, extension));
        if !is_named_as_disk && bytes.len() <= MAX_PRG_BYTES {
            return Ok(Self::Prg(bytes));
        }
        DiskFile::of_image(path, &bytes).map(Self::Disk).map_err(|error| match is_named_as_disk {
            true => error,
            false => cannot_read(path, "it is too large for a PRG, and is no disk image or cartridge"),
        })
    }
}

impl DiskFile {
    pub fn read(path: &Path) -> Checked<Self> {
        if path.is_dir() {
            let disk = Disk::from_folder(path).map_err(|error| cannot_read(path, error))?;
            return Ok(Self { path: path.to_owned(), disk });
        }
        Self::of_image(path, &read_known_format(path)?)
    }

    fn of_image(path: &Path, bytes: &[u8]) -> Checked<Self> {
        let disk = Disk::from_image(bytes).map_err(|error| cannot_read(path, error))?;
        Ok(Self { path: path.to_owned(), disk })
    }
}
