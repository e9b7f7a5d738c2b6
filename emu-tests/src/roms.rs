//! The user's own ROMs, in place of the built-in KERNAL.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::bus::Bank;
use crate::kernal::variables::{CURSOR_COLUMN, CURSOR_IS_OFF, CURSOR_ROW, KEYS_WAITING};
use crate::screen::ROWS;
use crate::{C64, Ram, Stop, Video, drive};

const KERNAL_START: u16 = 0xE000;

/// The BASIC, KERNAL and character ROMs, and perhaps the 1541's.
#[derive(Clone)]
pub struct Roms {
    basic: [u8; 8192],
    kernal: [u8; 8192],
    pub(crate) characters: [u8; 4096],
    pub(crate) drive: Option<Arc<drive::Rom>>,
}

/// Why ROMs cannot be read or booted.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct RomError(String);

/// How the file of one ROM is named.
struct Names {
    prefixes: &'static [&'static str],
    /// Of several files, the first of these is taken: the plain name, or else the one that VICE would take.
    preferred: [&'static str; 2],
}

const BASIC: Names = Names { prefixes: &["basic"], preferred: ["basic", "basic-901226-01"] };
const KERNAL: Names = Names { prefixes: &["kernal"], preferred: ["kernal", "kernal-901227-03"] };
const CHARACTERS: Names = Names { prefixes: &["char"], preferred: ["chargen", "chargen-901225-01"] };
const DRIVE: Names =
    Names { prefixes: &["dos1541", "d1541", "1541"], preferred: ["dos1541", "dos1541-325302-01+901229-05"] };
const ROM_EXTENSIONS: [&str; 3] = ["", "bin", "rom"];

impl Roms {
    /// Reads the files in a folder whose names start with `basic`, `kernal` and `char`, as those of VICE and
    /// Open ROMs do. If one starts with `dos1541`, `d1541` or `1541`, the machine gets a real drive.
    ///
    /// The folder may also be VICE's whole data folder, which has all four in `C64` and `DRIVES`.
    pub fn read(folder: &Path) -> Result<Self, RomError> {
        let own = Folder::read(folder)?;
        let is_of_vice = own.named(&KERNAL).next().is_none() && folder.join("C64").is_dir();
        let part = |name: &str| {
            let path = folder.join(name);
            if is_of_vice && path.is_dir() { Folder::read(&path) } else { Ok(own.clone()) }
        };
        let computer = part("C64")?;
        Ok(Self {
            basic: computer.rom(&BASIC)?,
            kernal: computer.rom(&KERNAL)?,
            characters: computer.rom(&CHARACTERS)?,
            drive: part("DRIVES")?.drive_rom()?.map(Arc::new),
        })
    }

    /// Whether the 1541's ROM is among them.
    pub fn have_drive(&self) -> bool {
        self.drive.is_some()
    }

    pub(crate) fn byte(&self, address: u16) -> u8 {
        (if address >= KERNAL_START { &self.kernal } else { &self.basic })[usize::from(address) % 8192]
    }
}

#[derive(Clone)]
struct Folder {
    path: PathBuf,
    files: Vec<PathBuf>,
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn has_size(path: &Path, size: usize) -> bool {
    path.metadata().is_ok_and(|file| file.len() == size as u64)
}

impl Folder {
    fn read(path: &Path) -> Result<Self, RomError> {
        let files = path.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let mut files: Vec<PathBuf> =
            files.map_err(|error| RomError(format!("cannot read `{}`: {error}", path.display())))?;
        files.retain(|file| file.is_file());
        files.sort();
        Ok(Self { path: path.to_owned(), files })
    }

    fn named(&self, names: &Names) -> impl Iterator<Item = &PathBuf> {
        self.files.iter().filter(|path| names.prefixes.iter().any(|prefix| stem(path).starts_with(prefix)))
    }

    fn rom<const SIZE: usize>(&self, names: &Names) -> Result<[u8; SIZE], RomError> {
        let found: Vec<_> = self.named(names).filter(|path| has_size(path, SIZE)).collect();
        let best = names.preferred.iter().find_map(|name| found.iter().find(|path| stem(path) == *name));
        let (folder, prefix, plain) = (self.path.display(), names.prefixes[0], names.preferred[0]);
        let path = match (best, &found[..]) {
            (Some(path), _) | (None, [path]) => path,
            (None, []) => {
                return Err(RomError(format!("`{folder}` has no file `{prefix}...` of {SIZE} bytes")));
            }
            (None, _) => {
                return Err(RomError(format!("`{folder}` has several `{prefix}...`; name one `{plain}`")));
            }
        };
        let failure = |cause: String| RomError(format!("cannot read `{}`: {cause}", path.display()));
        let bytes = std::fs::read(path).map_err(|error| failure(error.to_string()))?;
        bytes.try_into().map_err(|_| failure("its size changed".to_owned()))
    }

    fn drive_rom(&self) -> Result<Option<drive::Rom>, RomError> {
        if self.named(&DRIVE).any(|path| has_size(path, drive::ROM_SIZE)) {
            return self.rom(&DRIVE).map(Some);
        }
        let is_rom = |path: &&PathBuf| {
            ROM_EXTENSIONS
                .iter()
                .any(|known| path.extension().unwrap_or_default().eq_ignore_ascii_case(known))
        };
        match self.named(&DRIVE).find(is_rom) {
            Some(path) => Err(RomError(format!(
                "`{}` does not have the {} bytes of a 1541's ROM; if it is a half, join the two, $C000 first",
                path.display(),
                drive::ROM_SIZE
            ))),
            None => Ok(None),
        }
    }
}

impl C64 {
    /// A machine that has booted these ROMs as far as the `READY.` prompt. With the 1541's, it has that drive.
    pub fn with_roms(video: Video, contents: Ram, roms: Roms) -> Result<Self, RomError> {
        let has_drive = roms.have_drive();
        let mut c64 = Self::before_reset(video, contents, Some(roms));
        if has_drive {
            c64.choose_drive(None);
            c64.attach_drive();
        }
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
