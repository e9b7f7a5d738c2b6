//! A program to run, with its labels.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rpg64_emu::{C64, Key, Labels, LoadError, Ram, Video};
use rpg64_language::diagnostics::{Checked, Diagnostic, Location};

use super::game::Playable;
use super::media::Medium;
use super::packs::Stats;
use crate::game::hints::Hints;
use crate::pack::read_limited;

const BASIC_START: u16 = 0x0801;
const MAX_TEXT_BYTES: u64 = 16 << 20;
const LABEL_EXTENSIONS: [&str; 4] = ["lbl", "labels", "vs", "sym"];

pub struct Program {
    pub name: String,
    pub medium: Medium,
    pub labels: Arc<Labels>,
    /// Only a pack has these.
    pub stats: Option<Stats>,
    pub game: Option<Arc<Playable>>,
    pub hints: Hints,
    /// Where a pack's game takes the seed of its dice.
    pub seed_bytes: Vec<SeedByte>,
    /// How a pack's font draws the characters that the C64 does not have.
    pub letters: Vec<(char, [u8; 8])>,
    pub files_read: Vec<PathBuf>,
    /// The same for programs whose profiles can be added up.
    pub code_id: u64,
}

pub struct SeedByte {
    pub address: u16,
    /// Which of the seed's four, from the lowest.
    pub byte: usize,
}

pub fn code_id(name: &str, code: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    (name, code).hash(&mut hasher);
    hasher.finish()
}

impl Program {
    /// Before its first key. A cartridge looks at the keyboard as it starts, to see whether it should step aside.
    pub fn frames_before_keys(&self) -> u64 {
        if matches!(self.medium, Medium::Cartridge(_)) { 2 } else { 0 }
    }

    /// With no label file given, it takes one beside the program that has the same stem.
    pub fn read(path: &Path, label_file: Option<&Path>, warnings: &mut Vec<Diagnostic>) -> Checked<Self> {
        let medium = Medium::read(path)?;
        let beside = LABEL_EXTENSIONS
            .iter()
            .map(|extension| path.with_extension(extension))
            .find(|path| path.is_file());
        let files_read =
            [path].into_iter().chain(label_file.or(beside.as_deref())).map(Path::to_owned).collect();
        let labels = match (label_file, beside) {
            (Some(file), _) => read_labels(file)?,
            (None, Some(file)) => read_labels(&file).unwrap_or_else(|error| {
                warnings.push(Diagnostic::warning(format!(
                    "`{}` is not used: {}",
                    file.display(),
                    error.message
                )));
                Labels::default()
            }),
            (None, None) => Labels::default(),
        };
        let name = path.display().to_string();
        let code_id = code_id(&name, if let Medium::Prg(prg) = &medium { prg } else { &[] });
        Ok(Self {
            name,
            medium,
            labels: labels.into(),
            stats: None,
            game: None,
            hints: Hints::default(),
            seed_bytes: Vec::new(),
            letters: Vec::new(),
            files_read,
            code_id,
        })
    }

    /// Gets it going after it was loaded. `enters_a_line` says whether RETURN will be pressed.
    pub fn start(&self, c64: &mut C64, enters_a_line: bool) -> Result<(), String> {
        if self.medium.starts_by_itself() { Ok(()) } else { self.run(c64, enters_a_line) }
    }

    /// Does what `RUN` does.
    pub fn run(&self, c64: &mut C64, enters_a_line: bool) -> Result<(), String> {
        match c64.start() {
            // BASIC is still at its prompt, where that line may be the `SYS` that starts it.
            Err(LoadError::NothingToRun(_)) if enters_a_line => Ok(()),
            outcome => outcome.map_err(|error| self.refusal(error)),
        }
    }

    fn prg(&self) -> Result<&[u8], String> {
        match &self.medium {
            Medium::Prg(prg) => Ok(prg),
            Medium::Game(_) => Err("`load` takes a PRG; a pack is named by `pack`".to_owned()),
            Medium::Disk(_) => Err("`load` takes a PRG; a disk goes into the drive with `insert`".to_owned()),
            Medium::Cartridge(_) => Err("`load` takes a PRG; a cartridge is named by `program`".to_owned()),
        }
    }

    /// Whether it can go into memory beside another program.
    pub fn check_loadable(&self) -> Result<(), String> {
        let loaded = C64::new(Video::Pal, Ram::Filled(0)).load(self.prg()?);
        loaded.map_err(|error| format!("cannot load `{}`: {error}", self.name))
    }

    /// Puts it in the memory of a machine that has a program already.
    pub fn load_beside(&self, c64: &mut C64) -> Result<(), String> {
        let prg = self.prg()?;
        match *prg {
            // Only a file that takes the place of the BASIC program may move BASIC's pointers.
            [low, high, ref body @ ..] if [low, high] != BASIC_START.to_le_bytes() => {
                let addresses = u16::from_le_bytes([low, high])..=u16::MAX;
                addresses.zip(body).for_each(|(address, byte)| c64.poke(address, *byte));
                Ok(())
            }
            _ => c64.load(prg).map_err(|error| self.refusal(error)),
        }
    }

    /// Its own labels, and those of `earlier` whose names it does not use.
    pub fn labels_over(&self, earlier: &Arc<Labels>) -> Arc<Labels> {
        if self.labels.names().next().is_none() {
            return earlier.clone();
        }
        let mut all = Labels::clone(&self.labels);
        for name in earlier.names().filter(|name| self.labels.addresses(name).is_empty()) {
            earlier.addresses(name).into_iter().for_each(|address| all.insert(name, address));
        }
        all.into()
    }

    /// For a pack's game that is in memory and has not yet begun.
    pub(super) fn set_seed(&self, c64: &mut C64, seed: u32) {
        for SeedByte { address, byte } in &self.seed_bytes {
            c64.poke(*address, seed.to_le_bytes()[*byte]);
        }
    }

    pub(super) fn refusal(&self, error: LoadError) -> String {
        let hint = match error {
            LoadError::NoSysLine => "; give an address to start at, or ROMs for a BASIC program",
            LoadError::NothingToRun(_) => "; give an address to start at",
            _ => "",
        };
        format!("cannot run `{}`: {error}{hint}", self.name)
    }
}

pub fn enters_a_line(keys: &[Key]) -> bool {
    Key::from_petscii(b'\r').is_some_and(|enter| keys.contains(&enter))
}

fn read_labels(path: &Path) -> Checked<Labels> {
    let file = decode(path, &read_limited(path, MAX_TEXT_BYTES)?)?;
    Labels::parse(file.text())
        .map_err(|error| file.lines().nth(error.line - 1).unwrap_or(file.clone()).error(error.to_string()))
}

pub fn decode(path: &Path, bytes: &[u8]) -> Checked<Location> {
    crate::pack::decode(path, path, bytes).map(|file| file.contents)
}
