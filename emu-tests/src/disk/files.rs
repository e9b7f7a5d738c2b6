//! A disk's files as a test sees them, from outside the computer.

use super::bam::Bam;
use super::dos::{Dos, empty_directory_block};
use super::entry::{BEING_REPLACED, CLOSED, Entry, FIRST_BLOCK, LOCKED};
use super::status::{self, Outcome, error};
use super::{Disk, DiskError, FileKind, Format, names};

const BLANK_ID: [u8; 2] = *b"64";

/// A line of a disk's directory.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    /// In capitals, with `?` for what ASCII lacks.
    pub name: String,
    /// Its type.
    pub kind: FileKind,
    /// The size that the directory gives.
    pub blocks: u16,
    /// A directory shows a file that was never closed with a `*`.
    pub is_closed: bool,
    /// A locked file cannot be scratched.
    pub is_locked: bool,
}

impl Disk {
    /// An empty disk, as the DOS's `N` leaves it.
    pub fn blank(format: Format, name: &str) -> Self {
        let mut disk = Self::unformatted(format);
        disk.write_sector(format.first_directory_block(), &empty_directory_block());
        disk.write_bam(&Bam::new(format, &names::folded(name.as_bytes()), BLANK_ID));
        disk.taken_as_new()
    }

    /// The directory.
    pub fn files(&self) -> Result<Vec<File>, DiskError> {
        let describe = |entry: &Entry| File {
            name: names::shown(entry.name()),
            kind: entry.kind(),
            blocks: entry.blocks(),
            is_closed: entry.is(CLOSED),
            is_locked: entry.is(LOCKED),
        };
        Ok(Dos::on(self.clone()).entries()?.iter().map(describe).collect())
    }

    /// All the bytes of the first file that has this name, in either case. `*` and `?` work.
    pub fn file(&self, name: &str) -> Result<Option<Vec<u8>>, DiskError> {
        let (mut dos, pattern) = (Dos::on(self.clone()), self.name_on_disk(&names::folded(name.as_bytes())));
        match dos.find_where(|entry| names::matches(&pattern, &names::folded(entry.name())))? {
            Some(entry) if !entry.is(CLOSED) => Err(DiskError::Unclosed(names::shown(entry.name()))),
            entry => Ok(entry.map(|entry| dos.contents(&entry)).transpose()?),
        }
    }

    /// Saves a file as a drive would. A relative file gets records of 254 bytes.
    pub fn add_file(&mut self, name: &str, kind: FileKind, bytes: &[u8]) -> Result<(), DiskError> {
        let (mut dos, name) = (Dos::on(self.clone()), names::folded(name.as_bytes()));
        match kind {
            _ if dos.find(&name)?.is_some() => Err(error(status::EXISTS)),
            FileKind::Relative => dos.write_relative_file(&name, super::dos::DATA_PER_BLOCK as u8, bytes),
            _ => dos.write_file(&name, kind, bytes),
        }?;
        *self = dos.into_disk()?;
        Ok(())
    }

    /// The files that were opened for writing since the disk was made, and not closed. Those of a folder are
    /// named by their paths.
    pub fn unclosed_files(&self) -> Vec<String> {
        let unclosed = |disk: Self| {
            let entries = Dos::on(disk).entries().unwrap_or_default().into_iter();
            entries.filter(|entry| !entry.is(CLOSED) || entry.is(BEING_REPLACED)).collect::<Vec<_>>()
        };
        let before = unclosed(self.original());
        let is_new =
            |entry: &&Entry| !before.iter().any(|old| old.slot == entry.slot && old.name() == entry.name());
        let name = |entry: &Entry| match &self.folder {
            Some(folder) => folder.path_of(entry).display().to_string(),
            None => names::shown(entry.name()),
        };
        unclosed(self.clone()).iter().filter(is_new).map(name).collect()
    }

    /// As the directory's last line gives them.
    pub fn free_blocks(&self) -> u16 {
        self.bam().map_or(0, |bam| bam.free_blocks())
    }

    /// Marks blocks as used, from the last on, until at most this many are free. It adds no file.
    pub fn fill(&mut self, leaving: u16) {
        let Ok(mut bam) = self.bam() else { return };
        let directory_track = bam.format.header().track;
        let free = bam.format.blocks().filter(|block| block.track != directory_track && bam.is_free(*block));
        free.skip(leaving.into())
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|block| bam.set_free(block, false));
        self.write_bam(&bam);
    }

    /// The address at which `LOAD"*",8,1` puts the first program.
    pub(crate) fn first_load_address(&self) -> Option<u16> {
        let entry = Dos::on(self.clone()).find_where(|entry| entry.kind() == FileKind::Program).ok()??;
        let [_, _, low, high, ..] = self.sector(entry.link(FIRST_BLOCK)?)?;
        Some(u16::from_le_bytes([*low, *high]))
    }

    pub(super) fn bam(&self) -> Outcome<Bam> {
        Bam::read(self.format(), |block| self.sector(block).copied().ok_or(error(status::OFF_THE_DISK)))
    }

    fn write_bam(&mut self, bam: &Bam) {
        bam.sectors().for_each(|(block, sector)| _ = self.write_sector(block, sector));
    }
}
