//! Finds a pack, on disk or built in, and reads the files that rpg64 has a use for.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rpg64_language::diagnostics::{Checked, Diagnostic, Location, did_you_mean};
use walkdir::WalkDir;

use super::includes::Includes;
use super::paths;
use super::text::{decode, read_limited, unreadable};

/// One file may have all the texts of a full cartridge, at two bytes a letter.
const MAX_FILE_BYTES: u64 = 4 << 20;
const MAX_NAMED_FILE_BYTES: u64 = 16 << 20;
const MAX_ENTRIES: usize = 10_000;
const TEXT_ENDINGS: [&str; 3] = [".json", ".properties", ".scenario"];
/// Maps, tilesets and templates, which name further files.
const TILED_ENDINGS: [&str; 6] = [".tmx", ".tmj", ".tsx", ".tsj", ".tx", ".tj"];
/// What editors and their users make of those, and what was meant.
const MISTAKEN_ENDINGS: [(&str, &str); 5] = [
    (".json.txt", ".json"),
    (".jsonc", ".json"),
    (".json5", ".json"),
    (".properties.txt", ".properties"),
    (".scenario.txt", ".scenario"),
];

#[derive(Clone)]
pub struct PackFile {
    /// Inside the pack, as `paths::plain` gives it.
    pub path: String,
    pub contents: Location,
}

/// A file that may or may not be read.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Stored {
    /// Inside the pack, as `paths::plain` gives it.
    path: String,
    /// For a file on disk, this also opens it.
    shown: PathBuf,
    built_in: Option<&'static [u8]>,
}

#[derive(Clone, Default)]
pub struct Folder {
    pub name: String,
    /// With every link resolved. `None` for a built-in pack.
    root: Option<PathBuf>,
    /// The texts, each with what it includes, sorted by path.
    pub files: Vec<PackFile>,
    /// Why each of the other texts is not among `files`.
    pub unreadable: Vec<Diagnostic>,
    /// Warnings of files that seem meant for the pack, and are not read.
    pub skipped: Vec<Diagnostic>,
    /// Every file, sorted by path.
    stored: Vec<Stored>,
    /// The paths that texts have named so far, whether or not there is such a file.
    named: RefCell<BTreeSet<String>>,
}

impl Folder {
    pub fn open(pack: &Path) -> Checked<Self> {
        let shown = pack.display().to_string();
        if pack.is_dir() {
            return Self::from_disk(pack);
        }
        Self::built_in(&shown).ok_or_else(|| {
            Diagnostic::error(if pack.exists() {
                format!("`{shown}` is a file; a pack is the folder that holds it")
            } else {
                format!(
                    "`{shown}` is neither a folder nor a built-in pack{}",
                    did_you_mean(&shown, rpg64_rulepacks::names())
                )
            })
        })
    }

    pub fn built_in(name: &str) -> Option<Self> {
        let stored = rpg64_rulepacks::files(name)?.into_iter().map(|(path, bytes)| Stored {
            path: paths::plain(path),
            shown: Path::new(name).join(path),
            built_in: Some(bytes),
        });
        Some(Self { name: name.to_owned(), stored: stored.collect(), ..Self::default() }.with_texts())
    }

    pub fn is_built_in(&self) -> bool {
        self.root.is_none()
    }

    fn from_disk(root: &Path) -> Checked<Self> {
        let full = root.canonicalize().map_err(|error| unreadable(root, &error))?;
        let name = full.file_name().unwrap_or_default().display().to_string();
        let mut folder = Self { name, root: Some(full), ..Self::default() };
        let walk = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
        for (count, entry) in
            walk.filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry.path())).enumerate()
        {
            if count == MAX_ENTRIES {
                return Err(Diagnostic::error(format!(
                    "`{}` is too large for a pack: {MAX_ENTRIES} files at most",
                    root.display()
                )));
            }
            match entry {
                Ok(entry) if entry.file_type().is_file() => {
                    let path = paths::plain(entry.path().strip_prefix(root).unwrap_or(entry.path()));
                    folder.stored.push(Stored { path, shown: entry.into_path(), built_in: None });
                }
                Ok(_) => {}
                Err(error) => folder.pass_over_link(&error)?,
            }
        }
        Ok(folder.with_texts())
    }

    /// A link to nothing, as an editor's lock file is, or back to a folder above it. Any other fault stands.
    fn pass_over_link(&mut self, error: &walkdir::Error) -> Checked<()> {
        let is_harmless =
            |path: &&Path| path.is_symlink() && (!path.exists() || error.loop_ancestor().is_some());
        let link = error.path().filter(is_harmless);
        let link = link.ok_or_else(|| Diagnostic::error(format!("cannot read the pack: {error}")))?;
        if is_text(&paths::plain(link)) && !is_hidden(link) {
            let message = format!("`{}` is skipped: it is a link that leads nowhere", link.display());
            self.skipped.push(Diagnostic::warning(message));
        }
        Ok(())
    }

    fn with_texts(mut self) -> Self {
        self.stored.sort();
        let (mut includes, mut files, mut faults) = (Includes::of(&self), Vec::new(), Vec::new());
        for stored in self.stored.iter().filter(|stored| is_text(&stored.path)) {
            match self.read_text(stored).and_then(|file| includes.expanded(file)) {
                Ok(file) => files.push(file),
                Err(fault) => faults.push(fault),
            }
        }
        let parts = includes.into_parts();
        files.retain(|file| !parts.contains(&file.path));
        (self.files, self.unreadable) = (files, faults);
        for stored in self.stored.iter().filter(|stored| !parts.contains(&stored.path)) {
            if let Some((_, meant)) =
                MISTAKEN_ENDINGS.iter().find(|(ending, _)| stored.path.ends_with(ending))
            {
                let message =
                    format!("`{}` is skipped: its name must end in `{meant}`", stored.shown.display());
                self.skipped.push(Diagnostic::warning(message));
            }
        }
        self
    }

    /// A pack from a stranger must not bring the user's own files into a game or a message.
    fn read(&self, stored: &Stored, limit: u64) -> Checked<Vec<u8>> {
        let (Some(root), path) = (&self.root, &stored.shown) else {
            return Ok(stored.built_in.unwrap_or_default().to_vec());
        };
        if !path.canonicalize().map_err(|error| unreadable(path, &error))?.starts_with(root) {
            return Err(Diagnostic::error(format!(
                "`{}` is behind a link that leads out of the pack; copy it in",
                path.display()
            )));
        }
        read_limited(path, limit)
    }

    fn read_text(&self, stored: &Stored) -> Checked<PackFile> {
        decode(Path::new(&stored.path), &stored.shown, &self.read(stored, MAX_FILE_BYTES)?)
    }

    fn find(&self, path: &str) -> Option<&Stored> {
        self.named.borrow_mut().insert(path.to_owned());
        let following = self.stored.partition_point(|stored| stored.path.as_str() <= path);
        self.stored[..following].last().filter(|stored| stored.path == path)
    }

    pub fn paths(&self) -> impl Iterator<Item = &String> {
        self.stored.iter().map(|stored| &stored.path)
    }

    pub fn has(&self, path: &str) -> bool {
        self.find(path).is_some()
    }

    /// As it is written, with nothing included.
    pub fn text(&self, path: &str) -> Option<Checked<PackFile>> {
        Some(self.read_text(self.find(path)?))
    }

    pub fn asset(&self, path: &str) -> Option<Checked<Vec<u8>>> {
        Some(self.read(self.find(path)?, MAX_NAMED_FILE_BYTES))
    }

    /// Those on disk.
    pub fn files_read(&self) -> Vec<PathBuf> {
        let was_read = |stored: &&Stored| is_text(&stored.path) || self.named.borrow().contains(&stored.path);
        let on_disk = self.stored.iter().filter(|stored| stored.built_in.is_none());
        on_disk.filter(was_read).map(|stored| stored.shown.clone()).collect()
    }
}

/// Editors begin the names of their lock files and swap files with one of these.
fn is_hidden(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    name.starts_with(b".") || name.starts_with(b"~$")
}

fn is_text(plain_path: &str) -> bool {
    TEXT_ENDINGS.iter().any(|ending| plain_path.ends_with(ending)) && !plain_path.ends_with(".schema.json")
}

/// Whether a build could read this file: it is a text, or an include, a JSON file, a file of Tiled or a setting has its name.
pub fn may_read(path: &Path, packs: &[PathBuf], settings: &[(String, String)]) -> bool {
    let name = paths::plain(path.file_name().unwrap_or_default().as_ref());
    let names_it = |text: &str| text.to_lowercase().split(['"', '/', '\\']).any(|word| word.trim() == name);
    let is_named_in = |folder: Folder| {
        folder.named.borrow().iter().any(|included| paths::file_name(included) == name)
            || folder.files.iter().any(|file| file.path.ends_with(".json") && names_it(file.contents.text()))
            || folder
                .paths()
                .filter(|path| TILED_ENDINGS.iter().any(|ending| path.ends_with(ending)))
                .any(|path| matches!(folder.text(path), Some(Ok(file)) if names_it(file.contents.text())))
    };
    is_text(&name)
        || settings.iter().any(|(_, value)| names_it(value))
        || packs.iter().filter_map(|pack| Folder::open(pack).ok()).any(is_named_in)
}
