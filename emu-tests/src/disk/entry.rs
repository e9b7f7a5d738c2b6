//! A file's entry in the directory.

use std::fmt;

use super::{Block, Sector};

pub const NAME_LENGTH: usize = 16;
/// A shifted space, which fills the rest of a name.
pub const PADDING: u8 = 0xA0;
const ENTRY_SIZE: usize = 32;
const ENTRIES_PER_BLOCK: usize = 8;

/// Offsets in an entry. Its first two bytes belong to the block.
const TYPE: usize = 2;
pub const FIRST_BLOCK: usize = 3;
const NAME: usize = 5;
pub const FIRST_SIDE_SECTOR: usize = 21;
const RECORD_LENGTH: usize = 23;
/// The first block of the file that is being written to replace this one.
pub const REPLACEMENT: usize = 28;
const BLOCK_COUNT: usize = 30;

/// Bits of the type.
const KIND: u8 = 0x07;
pub const BEING_REPLACED: u8 = 0x20;
pub const LOCKED: u8 = 0x40;
pub const CLOSED: u8 = 0x80;

/// The type of a file. It prints as in a directory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// `DEL`, which mostly adorns a directory.
    Deleted,
    /// `SEQ`
    Sequential,
    /// `PRG`
    Program,
    /// `USR`
    User,
    /// `REL`, which has records of one length.
    Relative,
    /// `CBM`, a part of a 1581's disk.
    Partition,
}

impl FileKind {
    const ALL: [Self; 6] =
        [Self::Deleted, Self::Sequential, Self::Program, Self::User, Self::Relative, Self::Partition];
}

impl fmt::Display for FileKind {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(["DEL", "SEQ", "PRG", "USR", "REL", "CBM"][*self as usize])
    }
}

/// Where in the directory an entry is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot {
    pub block: Block,
    number: usize,
}

impl Slot {
    pub fn first_in(block: Block) -> Self {
        Self { block, number: 0 }
    }
}

#[derive(Clone, Copy)]
pub struct Entry {
    pub slot: Slot,
    bytes: [u8; ENTRY_SIZE],
}

/// A longer name is cut.
pub fn padded(name: &[u8]) -> [u8; NAME_LENGTH] {
    std::array::from_fn(|place| name.get(place).copied().unwrap_or(PADDING))
}

impl Entry {
    pub fn at(slot: Slot, sector: &Sector) -> Self {
        Self { slot, bytes: sector.as_chunks().0[slot.number] }
    }

    pub fn all_in(block: Block, sector: Sector) -> impl Iterator<Item = Self> {
        (0..ENTRIES_PER_BLOCK).map(move |number| Self::at(Slot { block, number }, &sector))
    }

    /// That of a file which is not closed yet, and has no place in the directory.
    pub fn new(name: &[u8], kind: FileKind, first: Block) -> Self {
        let mut entry = Self { slot: Slot::first_in(Block::default()), bytes: [0; ENTRY_SIZE] };
        entry.bytes[TYPE] = kind as u8;
        entry.set_link(FIRST_BLOCK, Some(first));
        entry.rename(name);
        entry
    }

    pub fn store_in(&self, sector: &mut Sector) {
        sector[self.slot.number * ENTRY_SIZE..][TYPE..ENTRY_SIZE].copy_from_slice(&self.bytes[TYPE..]);
    }

    pub fn is_vacant(&self) -> bool {
        self.bytes[TYPE] == 0
    }

    pub fn vacate(&mut self) {
        self.bytes[TYPE] = 0;
    }

    pub fn kind(&self) -> FileKind {
        FileKind::ALL.get(usize::from(self.bytes[TYPE] & KIND)).copied().unwrap_or(FileKind::Deleted)
    }

    pub fn is(&self, flag: u8) -> bool {
        self.bytes[TYPE] & flag != 0
    }

    pub fn set(&mut self, flag: u8, is_set: bool) {
        self.bytes[TYPE] = self.bytes[TYPE] & !flag | if is_set { flag } else { 0 };
    }

    pub fn padded_name(&self) -> &[u8] {
        &self.bytes[NAME..][..NAME_LENGTH]
    }

    pub fn name(&self) -> &[u8] {
        self.padded_name().split(|code| *code == PADDING).next().unwrap_or_default()
    }

    pub fn rename(&mut self, name: &[u8]) {
        self.bytes[NAME..][..NAME_LENGTH].copy_from_slice(&padded(name));
    }

    /// `field` is [`FIRST_BLOCK`], [`FIRST_SIDE_SECTOR`] or [`REPLACEMENT`].
    pub fn link(&self, field: usize) -> Option<Block> {
        Block::linked_by(&self.bytes[field..])
    }

    pub fn set_link(&mut self, field: usize, block: Option<Block>) {
        self.bytes[field..][..2].copy_from_slice(&block.unwrap_or_default().to_link());
    }

    pub fn record_length(&self) -> u8 {
        self.bytes[RECORD_LENGTH]
    }

    pub fn set_record_length(&mut self, length: u8) {
        self.bytes[RECORD_LENGTH] = length;
    }

    pub fn blocks(&self) -> u16 {
        u16::from_le_bytes([self.bytes[BLOCK_COUNT], self.bytes[BLOCK_COUNT + 1]])
    }

    pub fn set_blocks(&mut self, count: u16) {
        self.bytes[BLOCK_COUNT..].copy_from_slice(&count.to_le_bytes());
    }
}
