//! The image of a 1541 disk, on which a program is put beside the files that are there.

mod blocks;
mod entry;
mod games;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use blocks::{BLOCK_BYTES, Block, USUAL_TRACKS, blocks_on, sectors_on};
use entry::{ENTRY_BYTES, Entry, PADDING, petscii_name};
pub use games::Reserve;

/// The first two bytes of a block name the next.
const LINK_BYTES: usize = 2;
pub const DATA_BYTES: usize = BLOCK_BYTES - LINK_BYTES;
const SLOT_BYTES: usize = LINK_BYTES + ENTRY_BYTES;
const END_OF_DIRECTORY: [u8; LINK_BYTES] = [0, 0xFF];
/// For each track, the map has the number of free blocks and then a bit for each.
const MAP_BYTES_PER_TRACK: usize = 4;
const NAME_IN_MAP: usize = 0x90;
const TRACK_COUNTS: [u8; 3] = [USUAL_TRACKS, 40, 42];
/// An image may end in a byte for each block that tells how reading it went. Higher codes are failures.
const READ_WELL: u8 = 1;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("the file there is not the image of a 1541 disk; move it away, or choose another name")]
    NotADisk,
    #[error("the disk is damaged in {0}; mend it, or choose another name")]
    Damaged(String),
    #[error("the disk has a file `{0}` that rpg64 did not write; rename that, or choose another name")]
    NameIsTaken(String),
    #[error("the disk's file `{0}` is locked")]
    Locked(String),
    #[error("the program needs {needed} blocks, and the disk has {free} free")]
    Full { needed: usize, free: usize },
    #[error("the disk's directory is full")]
    DirectoryIsFull,
}

pub struct Disk {
    image: Vec<u8>,
    tracks: u8,
}

/// Blocks that each name the next.
struct Chain {
    blocks: Vec<Block>,
    /// It neither leaves the disk nor runs in a circle.
    is_sound: bool,
}

impl Disk {
    pub fn blank(name: &str) -> Self {
        let mut disk = Self { image: vec![0; blocks_on(USUAL_TRACKS) * BLOCK_BYTES], tracks: USUAL_TRACKS };
        let (format, disk_id, dos_version) = (b"A", b"64", b"2A");
        let label = [&petscii_name(name)[..], &[PADDING; 2], disk_id, &[PADDING], dos_version, &[PADDING; 4]];
        disk.write(Block::MAP, 0, &[&Block::DIRECTORY.link(), format]);
        disk.write(Block::MAP, NAME_IN_MAP, &label);
        disk.write(Block::DIRECTORY, 0, &[&END_OF_DIRECTORY]);
        for block in blocks::for_files().chain(blocks::for_the_directory()) {
            disk.mark(block, block != Block::MAP && block != Block::DIRECTORY);
        }
        disk
    }

    /// Refuses a damaged disk, on which nobody can tell which blocks are safe to take.
    pub fn open(image: Vec<u8>) -> Result<Self, Error> {
        let has_size = |tracks: &u8| {
            [BLOCK_BYTES, BLOCK_BYTES + 1].iter().any(|bytes| image.len() == blocks_on(*tracks) * bytes)
        };
        let tracks = TRACK_COUNTS.into_iter().find(has_size).ok_or(Error::NotADisk)?;
        let disk = Self { image, tracks };
        if Block::linked_by(disk.read(Block::MAP)).is_none() {
            return Err(Error::NotADisk);
        }
        if !disk.directory().is_sound {
            return Err(Error::Damaged("its directory".to_owned()));
        }
        let is_broken = |entry: &Entry| entry.is_whole_file() && !disk.chain(entry.first_block()).is_sound;
        match disk.entries().into_iter().find(is_broken) {
            Some(entry) => Err(Error::Damaged(format!("its file `{}`", entry.shown_name()))),
            None => Ok(disk),
        }
    }

    pub fn into_image(self) -> Vec<u8> {
        self.image
    }

    /// A file of this name is replaced only if its contents pass `may_replace`, and keeps its place in the
    /// directory. A new one comes first, where `LOAD"*"` finds it.
    pub fn put(&mut self, name: &str, prg: &[u8], may_replace: impl Fn(&[u8]) -> bool) -> Result<(), Error> {
        let name = petscii_name(name);
        let mut entries = self.entries();
        let namesake = entries.iter().position(|entry| entry.is_called(&name));
        let earlier = namesake.map(|place| std::mem::take(&mut entries[place]));
        let in_use = self.blocks_in_use(&entries);
        if let Some(earlier) = earlier {
            self.scratch(&earlier, &in_use, may_replace)?;
        }
        let blocks = self.store(prg, &in_use)?;
        if namesake.is_none() {
            if !entries.iter().any(Entry::is_vacant) {
                self.extend_directory(&in_use)?;
                entries = self.entries();
            }
            let vacant = entries.iter().position(Entry::is_vacant).ok_or(Error::DirectoryIsFull)?;
            entries[..=vacant].rotate_right(1);
        }
        entries[namesake.unwrap_or(0)] = Entry::of_program(name, &blocks);
        self.write_entries(entries);
        Ok(())
    }

    /// The rest of the directory becomes vacant.
    fn write_entries(&mut self, entries: Vec<Entry>) {
        let entries = entries.into_iter().chain(std::iter::repeat(Entry::default()));
        for ((block, start), entry) in self.slots().into_iter().zip(entries) {
            self.write(block, start, &[&entry.0]);
        }
    }

    /// Those of its blocks that another file shares stay.
    fn scratch(
        &mut self,
        entry: &Entry,
        in_use: &HashSet<Block>,
        may_replace: impl Fn(&[u8]) -> bool,
    ) -> Result<(), Error> {
        let blocks = self.chain(entry.first_block()).blocks;
        if !may_replace(&self.contents(&blocks)) {
            return Err(Error::NameIsTaken(entry.shown_name()));
        }
        if entry.is_locked() {
            return Err(Error::Locked(entry.shown_name()));
        }
        for block in blocks.into_iter().filter(|block| !in_use.contains(block)) {
            self.write(block, 0, &[&[0; BLOCK_BYTES]]);
            self.mark(block, true);
        }
        Ok(())
    }

    fn store(&mut self, contents: &[u8], in_use: &HashSet<Block>) -> Result<Vec<Block>, Error> {
        let needed = contents.len().div_ceil(DATA_BYTES);
        let blocks =
            Vec::from_iter(blocks::for_files().filter(|block| self.is_free(*block, in_use)).take(needed));
        if blocks.len() < needed {
            return Err(Error::Full { needed, free: blocks.len() });
        }
        self.write_chain(contents, &blocks);
        Ok(blocks)
    }

    fn write_chain(&mut self, contents: &[u8], blocks: &[Block]) {
        for (index, data) in contents.chunks(DATA_BYTES).enumerate() {
            // The last block has no track to name, and gives the place of its last byte.
            let link = blocks.get(index + 1).map_or([0, data.len() as u8 + 1], |next| next.link());
            self.write(blocks[index], 0, &[&link, data]);
            self.mark(blocks[index], false);
        }
    }

    fn extend_directory(&mut self, in_use: &HashSet<Block>) -> Result<(), Error> {
        let last = self.directory().blocks.pop().unwrap_or(Block::DIRECTORY);
        let free = blocks::for_the_directory().find(|block| self.is_free(*block, in_use));
        let new = free.ok_or(Error::DirectoryIsFull)?;
        self.write(last, 0, &[&new.link()]);
        self.write(new, 0, &[&END_OF_DIRECTORY, &[0; DATA_BYTES]]);
        self.mark(new, false);
        Ok(())
    }

    fn blocks_in_use(&self, entries: &[Entry]) -> HashSet<Block> {
        let files = entries.iter().filter(|entry| !entry.is_vacant());
        let of_files = files.flat_map(|entry| self.chain(entry.first_block()).blocks);
        of_files.chain(self.directory().blocks).chain([Block::MAP]).collect()
    }

    /// The map alone is not trusted, since some tools leave it wrong.
    fn is_free(&self, block: Block, in_use: &HashSet<Block>) -> bool {
        let read_code = self.image.get(blocks_on(self.tracks) * BLOCK_BYTES + block.number());
        self.free_sectors(block.track) & 1 << block.sector != 0
            && !in_use.contains(&block)
            && read_code.is_none_or(|code| *code <= READ_WELL)
    }

    /// A bit for each.
    fn free_sectors(&self, track: u8) -> u32 {
        let row = &self.read(Block::MAP)[MAP_BYTES_PER_TRACK * usize::from(track)..];
        u32::from_le_bytes([row[1], row[2], row[3], 0]) & ((1 << sectors_on(track)) - 1)
    }

    fn mark(&mut self, block: Block, is_free: bool) {
        // Each DOS that has further tracks keeps their map in a place of its own.
        if block.track <= USUAL_TRACKS {
            let others = self.free_sectors(block.track) & !(1 << block.sector);
            let free = others | u32::from(is_free) << block.sector;
            let row = MAP_BYTES_PER_TRACK * usize::from(block.track);
            self.write(Block::MAP, row, &[&[free.count_ones() as u8], &free.to_le_bytes()[..3]]);
        }
    }

    fn directory(&self) -> Chain {
        self.chain(Some(Block::DIRECTORY))
    }

    /// The block of each entry, and where in it the entry starts.
    fn slots(&self) -> Vec<(Block, usize)> {
        let slots_in = |block| (LINK_BYTES..BLOCK_BYTES).step_by(SLOT_BYTES).map(move |start| (block, start));
        self.directory().blocks.into_iter().flat_map(slots_in).collect()
    }

    /// With the vacant ones.
    fn entries(&self) -> Vec<Entry> {
        let entry = |(block, start)| Entry(std::array::from_fn(|place| self.read(block)[start + place]));
        self.slots().into_iter().map(entry).collect()
    }

    fn chain(&self, first: Option<Block>) -> Chain {
        let (mut blocks, mut seen, mut next) = (Vec::new(), HashSet::new(), first);
        while let Some(block) = next {
            if block.track > self.tracks || block.sector >= sectors_on(block.track) || !seen.insert(block) {
                return Chain { blocks, is_sound: false };
            }
            blocks.push(block);
            next = Block::linked_by(self.read(block));
        }
        Chain { blocks, is_sound: true }
    }

    fn contents(&self, blocks: &[Block]) -> Vec<u8> {
        let data = |block: &Block| match self.read(*block) {
            [0, last_place, data @ ..] => &data[..usize::from(*last_place).saturating_sub(1)],
            bytes => &bytes[LINK_BYTES..],
        };
        blocks.iter().flat_map(data).copied().collect()
    }

    fn read(&self, block: Block) -> &[u8] {
        &self.image[block.number() * BLOCK_BYTES..][..BLOCK_BYTES]
    }

    fn write(&mut self, block: Block, start: usize, parts: &[&[u8]]) {
        let bytes = parts.concat();
        self.image[block.number() * BLOCK_BYTES + start..][..bytes.len()].copy_from_slice(&bytes);
    }
}
