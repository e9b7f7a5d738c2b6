//! The options of `run` and `play` that choose the machine, and what becomes of a program's changes to its files.

use std::path::{Path, PathBuf};

use clap::Args;
use rpg64_emu::{C64, Disk, FolderChange, Guard, Ram, Video};
use rpg64_language::diagnostics::{Checked, Diagnostic};

use super::output::{Kind, Outputs};
use crate::harness::media::{DiskFile, Medium};
use crate::harness::program::Program;
use crate::harness::setup::{self, Loading, Setup};

const FILE_NOT_FOUND: u8 = 62;

#[derive(Args)]
pub struct Machine {
    /// Be an NTSC machine, not a PAL one
    #[arg(long)]
    pub ntsc: bool,
    /// Boot the BASIC, KERNAL and character ROMs in this folder; with a 1541's ROM there, fast loaders run too
    #[arg(long, value_name = "DIR")]
    pub roms: Option<PathBuf>,
    /// Put this disk image, or this folder, in drive 8
    #[arg(long, value_name = "FILE|DIR")]
    pub disk: Option<PathBuf>,
    /// How long the drive takes
    #[arg(long, value_enum, default_value_t)]
    pub loading: Loading,
    /// Keep what the program writes to its disk image or cartridge
    #[arg(long)]
    write: bool,
}

/// An image that the run has in its machine.
struct Image<'a> {
    path: &'a Path,
    as_read: &'a [u8],
    /// If the program has changed it.
    now: Option<Vec<u8>>,
}

impl Machine {
    pub fn setup(&self, program: &Program, ram: Ram, seed: u32, guards: &[Guard]) -> Checked<Setup> {
        let named_disk = self.disk.as_deref().map(DiskFile::read).transpose()?;
        let disk = setup::first_disk(program, named_disk).map_err(Diagnostic::error)?;
        if disk.is_none() && !program.medium.brings_a_disk() && self.loading != Loading::default() {
            return Err(Diagnostic::error(
                "`--loading` is for a disk, and there is none; give one with `--disk`",
            ));
        }
        if disk.is_none() && self.write && matches!(program.medium, Medium::Game(_)) {
            return Err(Diagnostic::error(
                "`--write` needs a file to write to; build the pack, and play that",
            ));
        }
        if disk.is_none() && self.write && !matches!(program.medium, Medium::Cartridge(_)) {
            return Err(Diagnostic::error("`--write` is for a disk or a cartridge, and there is neither"));
        }
        Ok(Setup {
            video: if self.ntsc { Video::Ntsc } else { Video::Pal },
            ram,
            seed,
            guards: guards.to_vec(),
            roms: self.roms.as_deref().map(setup::read_roms).transpose()?,
            disk,
            loading: self.loading,
        })
    }

    /// A saved game that cannot be kept is better known of before the play than after it.
    pub fn rehearse_writing(&self, program: &Program, setup: &Setup, c64: &C64) -> Checked<()> {
        let mut outputs = Outputs::sparing(Vec::new());
        for Image { path, as_read, .. } in images(program, setup, c64).filter(|_| self.write) {
            outputs.update(path, as_read, as_read.to_vec());
        }
        outputs.rehearse()
    }

    /// Outputs that spare the run's inputs, and already hold the program's changes that are to be kept.
    pub fn changes(
        &self,
        program: &Program,
        setup: &Setup,
        c64: &C64,
        warnings: &mut Vec<Diagnostic>,
    ) -> Outputs {
        let disk_path = setup.disk.iter().map(|file| file.path.clone());
        let mut outputs = Outputs::sparing(program.files_read.iter().cloned().chain(disk_path).collect());
        warnings.extend(setup::unclosed_files(c64).map(Diagnostic::warning));
        for Image { path, as_read, now } in images(program, setup, c64) {
            match now {
                Some(now) if self.write => outputs.update(path, as_read, now),
                Some(_) => warnings.push(Diagnostic::warning(format!(
                    "the program wrote to `{}`, and that is not kept; `--write` keeps it",
                    path.display()
                ))),
                None => {}
            }
        }
        if let Some(disk) = c64.disk() {
            add_folder_changes(&disk, &mut outputs, warnings);
            if c64.drive_status().is_some_and(|status| status.code == FILE_NOT_FOUND) {
                warnings.extend(disk.left_out().into_iter().map(Diagnostic::warning));
            }
        }
        outputs
    }
}

fn images<'a>(program: &'a Program, setup: &'a Setup, c64: &C64) -> impl Iterator<Item = Image<'a>> {
    let disk = setup.disk.as_ref().filter(|file| !file.disk.is_folder()).map(|file| Image {
        path: &file.path,
        as_read: file.disk.image(),
        now: c64.disk().map(|disk| disk.image().to_vec()).filter(|now| now != file.disk.image()),
    });
    let cartridge = match &program.medium {
        Medium::Cartridge(file) => Some(Image {
            path: &file.path,
            as_read: &file.bytes,
            now: c64.cartridge().filter(|now| now.has_changed()).map(|now| now.to_crt()),
        }),
        _ => None,
    };
    disk.into_iter().chain(cartridge)
}

/// A pattern such as `S0:*` would take every file of the user's, so none is ever deleted.
fn add_folder_changes(disk: &Disk, outputs: &mut Outputs, warnings: &mut Vec<Diagnostic>) {
    for change in disk.changes() {
        match change {
            FolderChange::Create(path, bytes) => outputs.add(path, Kind::New, bytes),
            FolderChange::Replace(path, bytes) => outputs.add(path, Kind::Requested, bytes),
            FolderChange::Remove(path) => warnings.push(Diagnostic::warning(format!(
                "the program scratched or renamed `{}`, but it stays, as rpg64 deletes nothing in a folder",
                path.display()
            ))),
            FolderChange::NotKept(why) => warnings.push(Diagnostic::warning(why)),
        }
    }
}
