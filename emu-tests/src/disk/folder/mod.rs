//! A folder's files as a disk. The folder is read once, and never written to.

mod changes;
mod host_names;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::dos::{DATA_PER_BLOCK, Dos};
use super::entry::{Entry, FIRST_BLOCK, Slot};
use super::format::{SIDE_TRACKS, SPARE_SECTORS};
use super::{Block, Disk, DiskError, Format, Sector, names};
pub use changes::FolderChange;
use host_names::Meaning;

/// As on an empty 1541 disk, however much the folder holds.
const FREE_BLOCKS: u16 = 664;
const MOST_FILES: usize = 2000;
const LARGEST_FILE: u64 = 1_000_000;
const LARGEST_TOTAL: u64 = 12_000_000;

/// What is known of the folder that a disk was made from.
#[derive(Clone)]
pub struct Folder {
    listing: Arc<Listing>,
    /// The files that the DOS has scratched or replaced.
    released: BTreeSet<Slot>,
}

#[derive(Default)]
struct Listing {
    path: PathBuf,
    files: BTreeMap<Slot, HostFile>,
    /// The names that find a file, each with the one that the file has on the disk.
    aliases: BTreeMap<Vec<u8>, Vec<u8>>,
    /// In lower case, the name of everything in the folder, whether it is on the disk or not.
    taken: BTreeSet<String>,
    left_out: Vec<String>,
}

struct HostFile {
    path: PathBuf,
    entry: Entry,
}

/// A file on its way to the disk.
struct Found {
    path: PathBuf,
    meaning: Meaning,
    bytes: Vec<u8>,
}

impl Folder {
    /// Notes what a sector that is being written does to the folder's files.
    pub fn watch(&mut self, block: Block, sector: &Sector) {
        for entry in Entry::all_in(block, *sector) {
            let is_gone = |file: &HostFile| {
                entry.is_vacant() || entry.link(FIRST_BLOCK) != file.entry.link(FIRST_BLOCK)
            };
            if self.listing.files.get(&entry.slot).is_some_and(is_gone) {
                self.released.insert(entry.slot);
            }
        }
    }
}

impl Listing {
    /// Links and folders are passed over, since a program could reach other places through them.
    fn read_files(&mut self) -> std::io::Result<Vec<Found>> {
        let mut entries = self.path.read_dir()?.collect::<Result<Vec<_>, _>>()?;
        entries.sort_by_cached_key(|entry| (entry.file_name().to_ascii_lowercase(), entry.file_name()));
        let (mut found, mut total) = (Vec::new(), 0);
        for entry in entries {
            let (name, path) = (entry.file_name().to_string_lossy().into_owned(), entry.path());
            self.taken.insert(name.to_lowercase());
            let Some(size) = entry.metadata().ok().filter(|file| file.is_file()).map(|file| file.len())
            else {
                continue;
            };
            let bytes = match size {
                _ if name.starts_with('.') => continue,
                _ if size > LARGEST_FILE => Err(format!("it has more than {LARGEST_FILE} bytes")),
                _ if total + size > LARGEST_TOTAL || found.len() == MOST_FILES => {
                    Err(format!("a folder gives at most {MOST_FILES} files and {LARGEST_TOTAL} bytes"))
                }
                _ => std::fs::read(&path).map_err(|error| error.to_string()),
            };
            match bytes {
                Ok(bytes) => {
                    total += size;
                    found.push(Found { path, meaning: Meaning::of(&name), bytes });
                }
                Err(cause) => self.leave_out(&path, &cause),
            }
        }
        Ok(found)
    }

    fn leave_out(&mut self, path: &Path, cause: &str) {
        self.left_out.push(format!("`{}` is not on the disk: {cause}", path.display()));
    }

    /// No two files get the same name, so that what is done to one cannot hit another.
    fn put_on_disk(&mut self, found: Vec<Found>, dos: &mut Dos) {
        let mut other_names = Vec::new();
        for Found { path, meaning, bytes } in found {
            let name =
                meaning.names_on_disk().find(|name| !self.aliases.contains_key(name)).unwrap_or_default();
            let slot = match meaning.record_length {
                Some(length) => dos.write_relative_file(&name, length, &bytes),
                None => dos.write_file(&name, meaning.kind, &bytes),
            };
            match slot.and_then(|slot| dos.read_entry(slot)) {
                Ok(entry) => _ = self.files.insert(entry.slot, HostFile { path, entry }),
                Err(trouble) => self.leave_out(&path, &DiskError::from(trouble).to_string()),
            }
            other_names.extend([(meaning.whole, name.clone()), (meaning.stem, name.clone())]);
            self.aliases.insert(name.clone(), name);
        }
        for (alias, name) in other_names {
            self.aliases.entry(alias).or_insert(name);
        }
    }
}

/// With room for these files, their entries and side sectors, and then [`FREE_BLOCKS`].
fn format_for(found: &[Found]) -> Format {
    let blocks: usize = found.iter().map(|file| file.bytes.len().div_ceil(DATA_PER_BLOCK)).sum();
    let spare_tracks = (blocks + blocks / 100 + 2 * found.len()).div_ceil(usize::from(SPARE_SECTORS) - 1);
    Format::Folder { tracks: SIDE_TRACKS.saturating_add(spare_tracks.try_into().unwrap_or(u8::MAX)) }
}

impl Disk {
    /// Puts a folder's files on a disk, which then has 664 blocks free.
    ///
    /// `LEVEL1` finds `level1`, `level1.prg` or `level1.seq`, in either case. Links, folders and hidden files
    /// are left out. [`changes`](Self::changes) tells what a program would have done to the folder.
    pub fn from_folder(path: &Path) -> Result<Self, DiskError> {
        let mut listing = Listing { path: path.to_owned(), ..Listing::default() };
        let found = listing.read_files()?;
        let mut dos =
            Dos::on(Self::blank(format_for(&found), &path.file_name().unwrap_or_default().to_string_lossy()));
        listing.put_on_disk(found, &mut dos);
        let mut disk = dos.into_disk()?;
        disk.fill(FREE_BLOCKS);
        disk.folder = Some(Folder { listing: Arc::new(listing), released: BTreeSet::new() });
        Ok(disk.taken_as_new())
    }

    /// Whether it was made from a folder.
    pub fn is_folder(&self) -> bool {
        self.folder.is_some()
    }

    /// A sentence for each file of the folder that is too large or unreadable, and so is not on the disk.
    pub fn left_out(&self) -> Vec<String> {
        self.folder.as_ref().map(|folder| folder.listing.left_out.clone()).unwrap_or_default()
    }

    /// In a folder, case does not count, and a file is also known by its name with the ending.
    pub(super) fn name_on_disk(&self, name: &[u8]) -> Vec<u8> {
        let Some(folder) = &self.folder else { return name.to_vec() };
        let name = names::folded(name);
        folder.listing.aliases.get(&name).cloned().unwrap_or(name)
    }
}
