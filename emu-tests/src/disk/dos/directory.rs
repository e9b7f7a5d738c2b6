//! Finding, adding and changing the entries of the directory, and following chains of blocks.

use std::collections::BTreeSet;

use super::*;

/// The link of a chain's last block, when all of the block is in use.
pub const FULL_LAST_LINK: [u8; 2] = [0, u8::MAX];

/// The way along a chain of blocks, each of which names the next.
#[derive(Clone)]
pub struct Chain {
    next: Option<Block>,
    seen: BTreeSet<Block>,
}

impl Chain {
    pub fn from(first: Option<Block>) -> Self {
        Self { next: first, seen: BTreeSet::new() }
    }

    pub fn step(&mut self, mechanism: &mut Mechanism) -> Outcome<Option<(Block, Sector)>> {
        let Some(block) = self.next else { return Ok(None) };
        if !self.seen.insert(block) {
            return Err(Trouble::Crash(Crash::EndlessFile(block)));
        }
        let sector = mechanism.read(block)?;
        self.next = Block::linked_by(&sector);
        Ok(Some((block, sector)))
    }
}

pub fn empty_directory_block() -> Sector {
    let mut sector = [0; SECTOR_SIZE];
    sector[..2].copy_from_slice(&FULL_LAST_LINK);
    sector
}

impl Dos {
    pub(super) fn chain(&mut self, first: Option<Block>) -> Outcome<Vec<(Block, Sector)>> {
        let mut chain = Chain::from(first);
        std::iter::from_fn(|| chain.step(&mut self.mechanism).transpose()).collect()
    }

    /// The first entry that is wanted, vacant or not. No more of the directory is read than that takes.
    fn search(&mut self, mut is_wanted: impl FnMut(&Entry) -> bool) -> Outcome<Option<Entry>> {
        let mut chain = Chain::from(Some(self.bam()?.format.first_directory_block()));
        while let Some((block, sector)) = chain.step(&mut self.mechanism)? {
            if let Some(entry) = Entry::all_in(block, sector).find(&mut is_wanted) {
                return Ok(Some(entry));
            }
        }
        Ok(None)
    }

    pub fn find_where(&mut self, is_wanted: impl Fn(&Entry) -> bool) -> Outcome<Option<Entry>> {
        self.search(|entry| !entry.is_vacant() && is_wanted(entry))
    }

    pub fn find(&mut self, pattern: &[u8]) -> Outcome<Option<Entry>> {
        self.find_where(|entry| names::matches(pattern, entry.name()))
    }

    pub fn entries(&mut self) -> Outcome<Vec<Entry>> {
        let mut entries = Vec::new();
        self.search(|entry| {
            entries.extend((!entry.is_vacant()).then_some(*entry));
            false
        })?;
        Ok(entries)
    }

    /// The directory grows by a block if it has to.
    pub(super) fn add_entry(&mut self, mut entry: Entry) -> Outcome<Slot> {
        let mut last = self.bam()?.format.first_directory_block();
        let vacant = self.search(|entry| {
            last = entry.slot.block;
            entry.is_vacant()
        })?;
        if let Some(vacant) = vacant {
            entry.slot = vacant.slot;
            return self.write_entry(&entry).map(|()| entry.slot);
        }
        let bam = self.bam()?;
        let block = match bam.format {
            _ if bam.has(last) && bam.free_on(last.track) > 0 => {
                bam.take_beside(last, bam.format.directory_interleave())?
            }
            Format::Folder { .. } => bam.take_first()?,
            _ => return Err(error(FULL)),
        };
        let mut linking = self.mechanism.latest(last)?;
        linking[..2].copy_from_slice(&block.to_link());
        self.mechanism.write(last, &linking)?;
        let mut sector = empty_directory_block();
        entry.slot = Slot::first_in(block);
        entry.store_in(&mut sector);
        self.mechanism.write(block, &sector).map(|()| entry.slot)
    }

    pub fn read_entry(&mut self, slot: Slot) -> Outcome<Entry> {
        Ok(Entry::at(slot, &self.mechanism.read(slot.block)?))
    }

    pub(super) fn write_entry(&mut self, entry: &Entry) -> Outcome {
        let mut sector = self.mechanism.latest(entry.slot.block)?;
        entry.store_in(&mut sector);
        self.mechanism.write(entry.slot.block, &sector)
    }

    pub(super) fn mark_chain(&mut self, first: Option<Block>, is_free: bool) -> Outcome {
        let mut chain = Chain::from(first);
        while let Some((block, _)) = chain.step(&mut self.mechanism)? {
            self.bam()?.set_free(block, is_free);
        }
        Ok(())
    }

    pub(super) fn mark_file(&mut self, entry: &Entry, is_free: bool) -> Outcome {
        if entry.kind() == FileKind::Partition {
            // Its blocks follow each other with no links.
            let (bam, first) = (self.bam()?, entry.link(FIRST_BLOCK));
            let blocks = bam.format.blocks().skip_while(|block| Some(*block) != first);
            blocks.take(entry.blocks().into()).for_each(|block| bam.set_free(block, is_free));
            return Ok(());
        }
        self.mark_chain(entry.link(FIRST_SIDE_SECTOR), is_free)?;
        self.mark_chain(entry.link(FIRST_BLOCK), is_free)
    }
}
