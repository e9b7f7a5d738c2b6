//! The machine that a program runs on.

use std::path::Path;
use std::sync::Arc;

use clap::ValueEnum;
use rpg64_emu::{C64, Disk, DriveTime, Format, Guard, Ram, Roms, Video};
use rpg64_language::diagnostics::{Checked, Diagnostic};

use super::discover::identity;
use super::media::{DiskFile, Medium};
use super::program::Program;
use crate::assets::font::{further_letters, stock_glyph};
use crate::layout::{booting, shipping};

/// ASCII has these and the C64 does not, so a game gives them the codes of other signs.
const ASCII_SIGNS: &str = "\\^_`{|}~";

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum Loading {
    /// The drive answers at once
    #[default]
    Instant,
    /// It takes as long as a 1541
    Timed,
}

#[derive(Clone)]
pub struct Setup {
    pub video: Video,
    pub ram: Ram,
    /// For a pack's dice.
    pub seed: u32,
    pub guards: Vec<Guard>,
    pub roms: Option<Arc<Roms>>,
    /// In the drive at the start.
    pub disk: Option<DiskFile>,
    pub loading: Loading,
}

pub fn read_roms(folder: &Path) -> Checked<Arc<Roms>> {
    Roms::read(folder).map(Arc::new).map_err(|error| Diagnostic::error(error.to_string()))
}

/// The one that the user has `named`, or else the one that the program is on.
pub fn first_disk(program: &Program, named: Option<DiskFile>) -> Result<Option<DiskFile>, String> {
    match (&program.medium, named) {
        (Medium::Disk(own), Some(named)) if identity(&own.path) != identity(&named.path) => Err(format!(
            "the drive holds one disk, and the program needs `{}` there; a test can swap it with `insert`",
            own.path.display()
        )),
        (Medium::Disk(own), _) => Ok(Some(own.clone())),
        (Medium::Game(game), Some(_)) if game.medium() == shipping::Medium::Disk => Err(
            "the drive holds one disk, and the game needs its own there; a test can swap it with `insert`"
                .to_owned(),
        ),
        (_, named) => Ok(named),
    }
}

/// A message for each file that the program is still writing.
pub fn unclosed_files(c64: &C64) -> impl Iterator<Item = String> {
    let names = c64.disk().map(|disk| disk.unclosed_files()).unwrap_or_default();
    let message = |name| {
        format!("`{name}` was never closed, so it is not saved; a real drive could not read it either")
    };
    names.into_iter().map(message)
}

impl Setup {
    /// A machine that has loaded the program, and not started it.
    pub fn load(&self, program: &Program) -> Result<C64, String> {
        let mut c64 = match &self.roms {
            Some(roms) => {
                C64::with_roms(self.video, self.ram, Roms::clone(roms)).map_err(|error| error.to_string())?
            }
            None => C64::new(self.video, self.ram),
        };
        c64.guard(&self.guards);
        program.letters.iter().for_each(|(letter, rows)| c64.recognise(*rows, *letter));
        for letter in ASCII_SIGNS.chars().chain(further_letters()) {
            stock_glyph(letter).into_iter().for_each(|rows| c64.recognise(rows, letter));
        }
        c64.set_drive_time(if self.loading == Loading::Timed { DriveTime::Real } else { DriveTime::Instant });
        if let Some(file) = &self.disk {
            c64.insert_disk(file.disk.clone());
        }
        match &program.medium {
            Medium::Cartridge(file) => c64.insert_cartridge(file.cartridge.clone()),
            Medium::Game(game) => {
                if game.saves_to_disk && self.disk.is_none() {
                    c64.insert_disk(Disk::blank(Format::STANDARD, "SAVES"));
                }
                booting::insert(&mut c64, &game.file)?;
            }
            Medium::Prg(_) | Medium::Disk(_) => {}
        }
        self.load_after_power_on(program, &mut c64)?;
        Ok(c64)
    }

    /// A program on a disk comes from the one that is in the drive now.
    pub fn load_after_power_on(&self, program: &Program, c64: &mut C64) -> Result<(), String> {
        let game = match &program.medium {
            Medium::Prg(prg) => return c64.load(prg).map_err(|error| program.refusal(error)),
            Medium::Disk(_) => return c64.load_from_disk().map_err(|error| program.refusal(error)),
            Medium::Cartridge(_) => return Ok(()),
            Medium::Game(game) => game,
        };
        c64.unprotect();
        let booted = booting::boot_again(c64, &game.file, &game.image);
        booted.map_err(|why| format!("cannot run `{}`: {why}", program.name))?;
        program.set_seed(c64, self.seed);
        if self.guards.is_empty() {
            c64.unprotect();
        }
        Ok(())
    }

    /// Whether loading may outlast a time-out, as it can unless a PRG has a drive that answers at once.
    pub fn may_load_slowly(&self, program: &Program) -> bool {
        !program.medium.is_prg() || self.loading == Loading::Timed || self.roms.is_some()
    }
}
