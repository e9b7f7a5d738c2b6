//! The programs, disks and ROMs of a run of tests. Each is read or built once, however many tests use it.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rpg64_emu::Roms;
use rpg64_language::diagnostics::{Checked, Diagnostic};

use super::discover::identity;
use super::media::DiskFile;
use super::program::Program;
use super::settings::GameSettings;
use super::source::NamedPath;
use super::{packs, setup};
use crate::game::options::GameOptions;

/// The paths in the keys are identities.
#[derive(Default)]
pub struct Programs {
    /// By the PRG and its label file.
    prgs: HashMap<(PathBuf, Option<PathBuf>), Arc<Program>>,
    games: HashMap<(Vec<PathBuf>, GameSettings), Arc<Program>>,
    verified: HashSet<Vec<PathBuf>>,
    disks: HashMap<PathBuf, DiskFile>,
    roms: HashMap<PathBuf, Arc<Roms>>,
}

impl Programs {
    pub fn prg(
        &mut self,
        path: &Path,
        labels: Option<&Path>,
        warnings: &mut Vec<Diagnostic>,
    ) -> Checked<Arc<Program>> {
        once(self.prgs.entry((identity(path), labels.map(identity))), || {
            Program::read(path, labels, warnings).map(Arc::new)
        })
    }

    /// `own` is what the test lays over the command line's `options`.
    pub fn game(
        &mut self,
        paths: &[PathBuf],
        options: &GameOptions,
        own: &GameSettings,
        warnings: &mut Vec<Diagnostic>,
    ) -> Checked<Arc<Program>> {
        let identities = Vec::from_iter(paths.iter().map(|path| identity(path)));
        once(self.games.entry((identities.clone(), own.clone())), || {
            let options = own.laid_over(options);
            let game = options.compile(paths, None, warnings)?;
            // Verifying takes longer than most tests, so it is not repeated for each scene that one starts at.
            if self.verified.insert(identities) || *own == GameSettings::default() {
                game.verify()?;
            }
            packs::program(game, paths).map(Arc::new)
        })
    }

    pub fn disk(&mut self, named: &NamedPath) -> Checked<DiskFile> {
        let path = named.existing()?;
        let file = once(self.disks.entry(identity(path)), || DiskFile::read(path));
        file.map_err(|error| named.at.error(error.message))
    }

    pub fn roms(&mut self, folder: &Path) -> Checked<Arc<Roms>> {
        once(self.roms.entry(identity(folder)), || setup::read_roms(folder))
    }

    pub fn files_read(&self) -> impl Iterator<Item = PathBuf> {
        let programs = self.prgs.values().chain(self.games.values());
        programs.flat_map(|program| program.files_read.clone()).chain(self.disks.keys().cloned())
    }
}

fn once<K, V: Clone>(entry: Entry<K, V>, make: impl FnOnce() -> Checked<V>) -> Checked<V> {
    Ok(match entry {
        Entry::Occupied(known) => known.get().clone(),
        Entry::Vacant(new) => new.insert(make()?).clone(),
    })
}
