//! The files that packs name, such as fonts.

use std::path::PathBuf;

use rpg64_language::diagnostics::Checked;

use super::files::Folder;
use super::{Catalogue, Json, paths};

impl Catalogue {
    /// Looks in the pack that names it, and then in the others from the last to the first.
    pub fn named_file(&self, name: &Json) -> Checked<Vec<u8>> {
        let written = name.text()?.trim();
        let outside =
            || name.at.error("a file must lie inside the pack; give its path from the pack's folder");
        let path = paths::followed("", written).ok_or_else(outside)?;
        let own = self.pack_of(&name.at).map(|pack| &self.folders[pack]);
        match own.into_iter().chain(self.folders.iter().rev()).find_map(|folder| folder.asset(&path)) {
            Some(bytes) => bytes.map_err(|failure| name.at.error(failure.message)),
            None => {
                let hint = self.hint(&path, self.folders.iter().flat_map(Folder::paths));
                Err(name.at.error(format!("no pack has the file `{written}`{hint}")))
            }
        }
    }

    /// Every file on disk that was read so far. Fonts and tiles are read only with the game that names them.
    pub fn files_read(&self) -> Vec<PathBuf> {
        self.folders.iter().flat_map(Folder::files_read).collect()
    }
}
