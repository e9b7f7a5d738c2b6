//! Puts several files in place, or leaves everything as it was.

#![expect(clippy::disallowed_methods, reason = "this is where files are written")]

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use rpg64_language::diagnostics::{Checked, Diagnostic};
use tempfile::{NamedTempFile, TempPath};

use super::cannot_write;

/// Dropped without a commit, it leaves no file or folder behind.
#[derive(Default)]
pub struct Batch {
    files: Vec<Staged>,
    /// Each after the one that holds it.
    new_folders: Vec<PathBuf>,
}

/// The new contents wait beside the target, so that one rename puts them in place.
struct Staged {
    target: PathBuf,
    new: TempPath,
    /// A copy of the file that is replaced.
    backup: Option<TempPath>,
}

impl Batch {
    /// `target` is a full path with no link in it.
    pub fn stage(&mut self, target: PathBuf, contents: &[u8]) -> io::Result<()> {
        let folder = target.parent().ok_or(io::ErrorKind::IsADirectory)?;
        self.make_folder(folder)?;
        let mut new = temporary_file(folder)?;
        new.as_file_mut().write_all(contents)?;
        let mut backup = None;
        if let Ok(earlier) = target.metadata() {
            let mut copy = temporary_file(folder)?;
            io::copy(&mut File::open(&target)?, copy.as_file_mut())?;
            // Some file systems, such as a memory card's, cannot keep these.
            _ = earlier.modified().and_then(|time| copy.as_file().set_modified(time));
            _ = copy.as_file().set_permissions(earlier.permissions());
            _ = new.as_file().set_permissions(earlier.permissions());
            backup = Some(copy.into_temp_path());
        }
        self.files.push(Staged { target, new: new.into_temp_path(), backup });
        Ok(())
    }

    /// Waits until the file that was staged last is on the host's disk, so that a power cut leaves the old or the new.
    pub fn flush_latest(&self) -> io::Result<()> {
        self.files.last().map_or(Ok(()), |staged| File::options().write(true).open(&staged.new)?.sync_all())
    }

    fn make_folder(&mut self, folder: &Path) -> io::Result<()> {
        let missing = Vec::from_iter(folder.ancestors().take_while(|folder| !folder.exists()));
        self.new_folders.extend(missing.into_iter().rev().map(Path::to_owned));
        fs::create_dir_all(folder)
    }

    /// Windows refuses to replace a file that is open elsewhere, so any rename may fail after others are done.
    pub fn commit(mut self) -> Checked<()> {
        let mut done = Vec::new();
        for Staged { target, new, backup } in std::mem::take(&mut self.files) {
            let placed = if backup.is_none() && target.exists() {
                Err(io::Error::other("another file has just taken this name"))
            } else {
                new.persist(&target).map_err(|failure| failure.error)
            };
            if let Err(error) = placed {
                let not_undone = done.into_iter().filter_map(|(target, backup)| undo(target, backup).err());
                return Err(cannot_write(&target, &error).and(not_undone));
            }
            done.push((target, backup));
        }
        self.new_folders.clear();
        Ok(())
    }
}

impl Drop for Batch {
    fn drop(&mut self) {
        self.files.clear();
        for folder in self.new_folders.iter().rev() {
            // One that someone else has put a file in stays.
            _ = fs::remove_dir(folder);
        }
    }
}

/// Unlike the crate's default, it has the permissions of any other new file.
fn temporary_file(folder: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().make_in(folder, |path| File::create_new(path))
}

fn undo(target: PathBuf, backup: Option<TempPath>) -> Checked<()> {
    let shown = target.display();
    let Some(backup) = backup else {
        return fs::remove_file(&target)
            .map_err(|error| Diagnostic::error(format!("cannot remove the new `{shown}`: {error}")));
    };
    backup.persist(&target).map_err(|mut failure| {
        failure.path.disable_cleanup(true);
        let (error, kept) = (failure.error, failure.path.display());
        Diagnostic::error(format!("cannot put the earlier `{shown}` back: {error}; it is kept as `{kept}`"))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn when_one_file_cannot_be_replaced_those_before_it_are_put_back() {
        let folder = tempfile::tempdir().unwrap();
        let [replaced, added, held] = ["replaced", "new/added", "held"].map(|name| folder.path().join(name));
        fs::write(&replaced, "earlier").unwrap();
        fs::write(&held, "earlier").unwrap();
        let time = replaced.metadata().unwrap().modified().unwrap();
        let mut batch = Batch::default();
        for target in [&replaced, &added, &held] {
            batch.stage(target.clone(), b"later").unwrap();
        }
        // On any host, renaming onto a folder fails as renaming onto an open file does on Windows.
        fs::remove_file(&held).unwrap();
        fs::create_dir(&held).unwrap();

        assert!(batch.commit().unwrap_err().message.contains("held"));
        assert_eq!(fs::read_to_string(&replaced).unwrap(), "earlier");
        assert_eq!(replaced.metadata().unwrap().modified().unwrap(), time);
        assert_eq!(folder.path().read_dir().unwrap().count(), 2);
    }
}
