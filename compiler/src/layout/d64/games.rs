//! Puts the many files of a game on a disk, and takes those of an earlier build off it.

use super::blocks::{self, Block};
use super::entry::{Entry, petscii_name};
use super::{BLOCK_BYTES, DATA_BYTES, Disk, Error, SLOT_BYTES};

const ENTRIES_PER_BLOCK: usize = BLOCK_BYTES / SLOT_BYTES;

/// What is to stay free for files that the drive will write later.
#[derive(Clone, Copy)]
pub struct Reserve {
    pub blocks: usize,
    pub entries: usize,
}

impl Disk {
    /// A file of nothing but zeros counts as none.
    pub fn open_or_blank(image: Option<Vec<u8>>, name: &str) -> Result<Self, Error> {
        match image {
            Some(image) if image.iter().any(|byte| *byte != 0) => Self::open(image),
            _ => Ok(Self::blank(name)),
        }
    }

    /// Refuses if there is a file of this name whose contents fail `is_ours`.
    pub fn remove_program(&mut self, name: &str, is_ours: impl Fn(&[u8]) -> bool) -> Result<(), Error> {
        let name = petscii_name(name);
        self.remove(|entry| entry.is_called(&name), is_ours)
    }

    pub fn remove_all(&mut self, is_meant: impl Fn(&str) -> bool) -> Result<(), Error> {
        self.remove(|entry| !entry.is_vacant() && is_meant(&entry.shown_name()), |_| true)
    }

    fn remove(
        &mut self,
        is_meant: impl Fn(&Entry) -> bool,
        is_ours: impl Fn(&[u8]) -> bool,
    ) -> Result<(), Error> {
        let (removed, kept): (Vec<_>, Vec<_>) = self.entries().into_iter().partition(is_meant);
        let in_use = self.blocks_in_use(&kept);
        removed.iter().try_for_each(|entry| self.scratch(entry, &in_use, &is_ours))?;
        self.write_entries(kept);
        Ok(())
    }

    /// 0 if there is no such file.
    pub fn blocks_of(&self, name: &str) -> usize {
        let entry = self.entries().into_iter().find(|entry| !entry.is_vacant() && entry.shown_name() == name);
        entry.map_or(0, |entry| self.chain(entry.first_block()).blocks.len())
    }

    /// The blocks that this many more files can have between them, with those that the directory will not need.
    pub fn room_for(&self, new_entries: usize) -> usize {
        self.free_among(blocks::for_files()).len() + self.spare_beside_directory(new_entries).len()
    }

    /// The drive itself never gives these to a file, but it reads a file that has them.
    fn spare_beside_directory(&self, new_entries: usize) -> Vec<Block> {
        let vacant = self.entries().into_iter().filter(Entry::is_vacant).count();
        let growth = new_entries.saturating_sub(vacant).div_ceil(ENTRIES_PER_BLOCK);
        self.free_among(blocks::for_the_directory()).into_iter().skip(growth).collect()
    }

    fn free_among(&self, blocks: impl Iterator<Item = Block>) -> Vec<Block> {
        let in_use = self.blocks_in_use(&self.entries());
        blocks.filter(|block| self.is_free(*block, &in_use)).collect()
    }

    /// Lists these programs before all other files. They go beside the directory only if the rest is too little.
    pub fn put_first(&mut self, programs: &[(String, &[u8])], reserve: Reserve) -> Result<(), Error> {
        let others = Vec::from_iter(self.entries().into_iter().filter(|entry| !entry.is_vacant()));
        while self.entries().len() < others.len() + programs.len() + reserve.entries {
            self.extend_directory(&self.blocks_in_use(&others))?;
        }
        let needed: usize = programs.iter().map(|(_, prg)| prg.len().div_ceil(DATA_BYTES)).sum();
        let usual = self.free_among(blocks::for_files());
        let lacking = (needed + reserve.blocks).saturating_sub(usual.len());
        let free = Vec::from_iter(self.spare_beside_directory(0).into_iter().take(lacking).chain(usual));
        if free.len() < needed + reserve.blocks {
            return Err(Error::Full { needed, free: free.len().saturating_sub(reserve.blocks) });
        }
        let (mut free, mut entries) = (free.into_iter(), Vec::new());
        for (name, prg) in programs {
            let blocks = Vec::from_iter(free.by_ref().take(prg.len().div_ceil(DATA_BYTES)));
            self.write_chain(prg, &blocks);
            entries.push(Entry::of_program(petscii_name(name), &blocks));
        }
        self.write_entries([entries, others].concat());
        Ok(())
    }
}
