//! Finds the mods that a `collection.json` of Stats Engine lists.

use std::path::{Path, PathBuf};

use rpg64_language::diagnostics::Checked;

use super::View;
use super::files::Folder;
use super::format::Collection;
use super::json::{self, Json};

const COLLECTION: &str = "collection.json";
const MODS: &str = "../../mods";

/// Where the mods of a collection lie, and those that it needs.
pub struct Mods {
    pub folder: PathBuf,
    pub needed: Vec<Json>,
}

/// `None` unless the pack at `path` is a collection with a folder of mods.
pub fn mods_of(pack: &Folder, path: &Path) -> Checked<Option<Mods>> {
    let folder = path.join(MODS);
    let file = pack.files.iter().find(|file| file.path == COLLECTION);
    let Some(file) = file.filter(|_| !pack.is_built_in() && folder.is_dir()) else { return Ok(None) };
    let mut needed = Vec::new();
    for mechanic in Collection::of(&json::parse(&file.contents)?).mechanics().entries(usize::MAX)? {
        if !mechanic.optional().flag()? {
            needed.extend_from_slice(mechanic.mods().list(usize::MAX)?);
        }
    }
    Ok(Some(Mods { folder, needed }))
}

/// Only a plain name counts, so that a stranger's collection can reach no other folder.
pub fn find(folders: &[PathBuf], id: &str) -> Option<PathBuf> {
    let is_plain = !id.is_empty() && id.chars().all(|sign| sign.is_alphanumeric() || "_-".contains(sign));
    folders.iter().map(|folder| folder.join(id)).find(|path| is_plain && path.is_dir())
}
