//! What a program has done to a folder's disk, as things to do to the folder.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use super::host_names::names_on_host;
use super::{Folder, HostFile};
use crate::disk::dos::Dos;
use crate::disk::entry::{CLOSED, Entry};
use crate::disk::{Disk, DiskError, FileKind, names};

/// One thing to do to a folder, so that it holds what its disk does.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FolderChange {
    /// A new file. When the folder was read nothing had this name, in upper or lower case.
    Create(PathBuf, Vec<u8>),
    /// The program replaced this very file, added to it, or took its name away and gave that to another.
    Replace(PathBuf, Vec<u8>),
    /// The program scratched or renamed this file.
    Remove(PathBuf),
    /// A sentence on something that a folder cannot hold.
    NotKept(String),
}

impl Folder {
    fn unused_path(&self, entry: &Entry, taken: &mut BTreeSet<String>) -> PathBuf {
        let name = names_on_host(entry).find(|name| taken.insert(name.to_lowercase()));
        self.listing.path.join(name.unwrap_or_default())
    }

    /// Where a file would be kept.
    pub(in crate::disk) fn path_of(&self, entry: &Entry) -> PathBuf {
        let same_name = self.listing.files.values().find(|file| file.entry.name() == entry.name());
        same_name.map_or_else(
            || self.unused_path(entry, &mut self.listing.taken.clone()),
            |file| file.path.clone(),
        )
    }

    /// Only the DOS's own ways of changing a file may reach the user's copy of it.
    fn change_to(&self, file: &HostFile, old: &[u8], entry: &Entry, new: Vec<u8>) -> Option<FolderChange> {
        let is_another = entry.slot != file.entry.slot || self.released.contains(&entry.slot);
        if new == old {
            None
        } else if is_another || new.starts_with(old) || entry.kind() == FileKind::Relative {
            Some(FolderChange::Replace(file.path.clone(), new))
        } else {
            let path = file.path.display();
            Some(FolderChange::NotKept(format!(
                "the program wrote single blocks over `{path}`, which stays as it was"
            )))
        }
    }

    fn changes(&self, mut before: Dos, mut now: Dos) -> Result<Vec<FolderChange>, DiskError> {
        // A relative file's record length is part of its name in the folder.
        let key = |entry: &Entry| (entry.name().to_vec(), entry.record_length());
        let mut unseen: BTreeMap<_, _> =
            self.listing.files.values().map(|file| (key(&file.entry), file)).collect();
        let (mut changes, mut taken) = (Vec::new(), self.listing.taken.clone());
        for entry in now.entries()?.into_iter().filter(|entry| entry.is(CLOSED)) {
            changes.extend(match (unseen.remove(&key(&entry)), now.contents(&entry)) {
                (Some(file), Ok(bytes)) => {
                    self.change_to(file, &before.contents(&file.entry)?, &entry, bytes)
                }
                (None, Ok(bytes)) => Some(FolderChange::Create(self.unused_path(&entry, &mut taken), bytes)),
                (_, Err(trouble)) => {
                    let (name, cause) = (names::shown(entry.name()), DiskError::from(trouble));
                    Some(FolderChange::NotKept(format!("the file `{name}` is not kept: {cause}")))
                }
            });
        }
        changes.extend(unseen.into_values().map(|file| FolderChange::Remove(file.path.clone())));
        changes.sort();
        Ok(changes)
    }
}

impl Disk {
    /// For a disk that was made from a folder, what to do to that folder, with new files first. A file that was
    /// never closed is not among them.
    pub fn changes(&self) -> Vec<FolderChange> {
        let Some(folder) = self.folder.as_ref().filter(|_| self.is_changed()) else { return Vec::new() };
        let changes = folder.changes(Dos::on(self.original()), Dos::on(self.clone()));
        changes.unwrap_or_else(|cause| {
            vec![FolderChange::NotKept(format!("nothing on the disk is kept: {cause}"))]
        })
    }
}
