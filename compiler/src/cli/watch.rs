//! `--watch`: notices when a file that a build reads is saved, or a pack's whole folder is replaced.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};
use rpg64_language::diagnostics::{Checked, Diagnostic};
use same_file::Handle;

use crate::pack;

/// An editor saves in several steps, and "save all" writes several files.
const QUIET: Duration = Duration::from_millis(150);

pub struct Watch {
    /// Full paths with their links left in, so that they lead to a folder that takes the place of another.
    folders: Vec<PathBuf>,
    current_folder: PathBuf,
    settings: Vec<(String, String)>,
    output: PathBuf,
    /// `None` while a folder is missing.
    listener: Option<Listener>,
}

/// The host reports on the folders that were there when it was asked, and on no later ones of the same names.
struct Listener {
    /// With every link resolved, as in events.
    roots: Vec<PathBuf>,
    handles: Vec<Handle>,
    events: Receiver<notify::Result<Event>>,
    _watcher: RecommendedWatcher,
}

impl Watch {
    pub fn start(packs: &[PathBuf], settings: &[(String, String)], output: &Path) -> Checked<Self> {
        let current_folder = std::env::current_dir().map_err(|error| cannot_watch(error.into()))?;
        let folders = packs.iter().filter(|pack| pack.is_dir()).map(|pack| current_folder.join(pack));
        let folders = Vec::from_iter(folders);
        if folders.is_empty() {
            return Err(Diagnostic::error("`--watch` needs a pack that is a folder"));
        }
        let listener = Some(Listener::start(&folders).map_err(cannot_watch)?);
        Ok(Self { folders, current_folder, settings: settings.to_vec(), output: output.to_owned(), listener })
    }

    /// Waits a moment, and gives whether it is time to build again.
    pub fn has_changed(&mut self) -> Checked<bool> {
        std::thread::sleep(QUIET);
        let listener = self.listener.as_ref().filter(|listener| listener.hears(&self.folders));
        let Some(listener) = listener else { return self.listen_again() };
        let matters = |event: Event| {
            event.need_rescan()
                || !event.kind.is_access()
                    && event.paths.iter().any(|path| self.is_input(path, &listener.roots))
        };
        if !listener.events.try_iter().flatten().any(matters) {
            return Ok(false);
        }
        std::thread::sleep(QUIET);
        listener.events.try_iter().for_each(drop);
        // These may have been the first steps of replacing a folder.
        Ok(listener.hears(&self.folders))
    }

    /// Gives whether every folder is back.
    fn listen_again(&mut self) -> Checked<bool> {
        self.listener = None;
        match Listener::start(&self.folders) {
            Ok(listener) => self.listener = Some(listener),
            Err(error) if is_missing(&error) => return Ok(false),
            Err(error) => return Err(cannot_watch(error)),
        }
        // The current folder may be the one that was replaced. If it is gone, the build says what it lacks.
        _ = std::env::set_current_dir(&self.current_folder);
        Ok(true)
    }

    /// Outputs and logs often lie in the pack's folder, and must not start another build.
    fn is_input(&self, path: &Path, roots: &[PathBuf]) -> bool {
        let mut inside = roots.iter().filter_map(|folder| path.strip_prefix(folder).ok());
        let is_shown = |inside: &Path| !inside.iter().any(|part| part.as_encoded_bytes().starts_with(b"."));
        let is_output = self.output.canonicalize().is_ok_and(|output| output == path);
        let is_folder = path.is_dir() || !path.exists() && path.extension().is_none();
        inside.any(is_shown) && !is_output && (is_folder || pack::may_read(path, roots, &self.settings))
    }
}

impl Listener {
    fn start(folders: &[PathBuf]) -> notify::Result<Self> {
        let roots = folders.iter().map(|folder| folder.canonicalize()).collect::<Result<Vec<_>, _>>()?;
        let handles = roots.iter().map(Handle::from_path).collect::<Result<_, _>>()?;
        let (sender, events) = mpsc::channel();
        let mut watcher = notify::recommended_watcher(sender)?;
        roots.iter().try_for_each(|folder| watcher.watch(folder, RecursiveMode::Recursive))?;
        Ok(Self { roots, handles, events, _watcher: watcher })
    }

    /// Whether these names still lead to the folders that it listens to.
    fn hears(&self, folders: &[PathBuf]) -> bool {
        let is_same = |(folder, handle)| Handle::from_path(folder).is_ok_and(|now| &now == handle);
        folders.iter().zip(&self.handles).all(is_same)
    }
}

fn is_missing(error: &notify::Error) -> bool {
    match &error.kind {
        notify::ErrorKind::Io(error) => error.kind() == std::io::ErrorKind::NotFound,
        kind => matches!(kind, notify::ErrorKind::PathNotFound),
    }
}

fn cannot_watch(error: notify::Error) -> Diagnostic {
    Diagnostic::error(format!("cannot watch the packs: {error}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_a_build_reads_starts_another() {
        let folder = tempfile::tempdir().unwrap();
        let packs = [folder.path().canonicalize().unwrap()];
        let inputs = ["a.json", "B.Scenario", "Tiles.prg", "ground.png"];
        std::fs::write(packs[0].join("town.tsx"), r#"<image source="art/ground.png"/>"#).unwrap();
        let others = ["game.prg", "game.lst", "log", "shot.png", ".a.json", "a.json~", "rpg64.schema.json"];
        for name in inputs.iter().chain(&others) {
            std::fs::write(packs[0].join(name), r#"["prologue", "./tiles.prg", "game.prg"]"#).unwrap();
        }
        let watch = Watch::start(&packs, &[], &packs[0].join("game.prg")).unwrap();
        let read =
            inputs.into_iter().chain(others).filter(|name| watch.is_input(&packs[0].join(name), &packs));
        assert_eq!(Vec::from_iter(read), inputs);
    }
}
