//! The user's own ROMs, in place of the built-in KERNAL.

use std::path::{Path, PathBuf};

use crate::bus::Bank;
use crate::kernal::variables::{CURSOR_COLUMN, CURSOR_IS_OFF, CURSOR_ROW, KEYS_WAITING};
use crate::screen::ROWS;
use crate::{C64, Ram, Stop, Video};

const KERNAL_START: u16 = 0xE000;

/// The BASIC, KERNAL and character ROMs.
#[derive(Clone)]
pub struct Roms {
    basic: [u8; 8192],
    kernal: [u8; 8192],
    pub(crate) characters: [u8; 4096],
}

/// Why ROMs cannot be read or booted.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct RomError(String);

impl Roms {
    /// Reads the files in a folder whose names start with `basic`, `kernal` and `char`, as those of VICE and
    /// Open ROMs do. Of several, it takes the one with the plain name, or else the one that VICE would.
    pub fn read(folder: &Path) -> Result<Self, RomError> {
        let paths = folder.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let paths: Vec<PathBuf> =
            paths.map_err(|error| RomError(format!("cannot read `{}`: {error}", folder.display())))?;
        Ok(Self {
            basic: read_one(folder, &paths, "basic", ["basic", "basic-901226-01"])?,
            kernal: read_one(folder, &paths, "kernal", ["kernal", "kernal-901227-03"])?,
            characters: read_one(folder, &paths, "char", ["chargen", "chargen-901225-01"])?,
        })
    }

    pub(crate) fn byte(&self, address: u16) -> u8 {
        (if address >= KERNAL_START { &self.kernal } else { &self.basic })[usize::from(address) % 8192]
    }
}

fn read_one<const SIZE: usize>(
    folder: &Path,
    paths: &[PathBuf],
    prefix: &str,
    preferred: [&str; 2],
) -> Result<[u8; SIZE], RomError> {
    let stem = |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    let has_size =
        |path: &Path| path.metadata().is_ok_and(|file| file.is_file() && file.len() == SIZE as u64);
    let found: Vec<_> =
        paths.iter().filter(|path| stem(path).starts_with(prefix) && has_size(path)).collect();
    let best = preferred.iter().find_map(|name| found.iter().filter(|path| stem(path) == *name).min());
    let (folder, plain) = (folder.display(), preferred[0]);
    let path = match (best, &found[..]) {
        (Some(path), _) | (None, [path]) => path,
        (None, []) => return Err(RomError(format!("`{folder}` has no file `{prefix}...` of {SIZE} bytes"))),
        (None, _) => {
            return Err(RomError(format!("`{folder}` has several `{prefix}...`; name one `{plain}`")));
        }
    };
    let failure = |cause: String| RomError(format!("cannot read `{}`: {cause}", path.display()));
    let bytes = std::fs::read(path).map_err(|error| failure(error.to_string()))?;
    bytes.try_into().map_err(|_| failure("its size changed".to_owned()))
}

impl C64 {
    /// A machine that has booted these ROMs as far as the `READY.` prompt.
    pub fn with_roms(video: Video, contents: Ram, roms: Roms) -> Result<Self, RomError> {
        let mut c64 = Self::before_reset(video, contents, Some(roms));
        c64.boot_roms().map_err(RomError)?;
        Ok(c64)
    }

    #[inline]
    pub(crate) fn has_roms(&self) -> bool {
        self.cpu.memory.roms.is_some()
    }

    /// Goes by what a person would see, since ROMs differ in where they wait.
    pub(crate) fn check_for_prompt(&mut self) -> Result<(), Stop> {
        let (ram, bus) = (self.ram(), &self.cpu.memory);
        // In an interrupt, the processor's place says nothing about the program's.
        if !self.has_roms() || self.is_at_prompt && bus.bank(bus.instruction) != Bank::Rom {
            return Ok(());
        }
        let row_above = usize::from(ram[CURSOR_ROW]).checked_sub(1).filter(|row| *row < ROWS);
        let is_at_prompt = bus.bank(bus.instruction) == Bank::Rom
            && [CURSOR_IS_OFF, KEYS_WAITING, CURSOR_COLUMN].iter().all(|variable| ram[*variable] == 0)
            && row_above.is_some_and(|row| self.screen_text()[row].trim_end().eq_ignore_ascii_case("ready."));
        let was_at_prompt = std::mem::replace(&mut self.is_at_prompt, is_at_prompt);
        if is_at_prompt && !was_at_prompt { Err(Stop::Basic) } else { Ok(()) }
    }
}
