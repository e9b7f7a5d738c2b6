//! A file's entry in the directory of a disk.

use std::ops::Range;

use super::blocks::Block;

/// Without the two bytes before each, which in the first of a block are the block's link.
pub const ENTRY_BYTES: usize = 30;
pub const PADDING: u8 = 0xA0;
const NAME_BYTES: usize = 16;

const TYPE: usize = 0;
const FIRST_BLOCK: Range<usize> = 1..3;
const NAME: Range<usize> = 3..3 + NAME_BYTES;
const BLOCK_COUNT: Range<usize> = 28..30;

const CLOSED: u8 = 0x80;
const LOCKED: u8 = 0x40;
const FORMAT: u8 = 0x0F;
const PRG: u8 = 2;

pub type Name = [u8; NAME_BYTES];

#[derive(Clone, Copy, Default)]
pub struct Entry(pub [u8; ENTRY_BYTES]);

impl Entry {
    pub fn of_program(name: Name, blocks: &[Block]) -> Self {
        let mut bytes = [0; ENTRY_BYTES];
        bytes[TYPE] = CLOSED | PRG;
        bytes[FIRST_BLOCK].copy_from_slice(&blocks[0].link());
        bytes[NAME].copy_from_slice(&name);
        bytes[BLOCK_COUNT].copy_from_slice(&(blocks.len() as u16).to_le_bytes());
        Self(bytes)
    }

    pub fn is_vacant(&self) -> bool {
        self.0[TYPE] == 0
    }

    /// Not a file that was never closed, nor a `DEL` line that only adorns the directory.
    pub fn is_whole_file(&self) -> bool {
        self.0[TYPE] & CLOSED != 0 && self.0[TYPE] & FORMAT != 0
    }

    pub fn is_locked(&self) -> bool {
        self.0[TYPE] & LOCKED != 0
    }

    pub fn first_block(&self) -> Option<Block> {
        Block::linked_by(&self.0[FIRST_BLOCK])
    }

    pub fn is_called(&self, name: &Name) -> bool {
        !self.is_vacant() && unpadded(&self.0[NAME]) == unpadded(name)
    }

    /// For a message.
    pub fn shown_name(&self) -> String {
        let shown = |code: &u8| if (b' '..=b'Z').contains(code) { char::from(*code) } else { '?' };
        unpadded(&self.0[NAME]).iter().map(shown).collect()
    }
}

fn unpadded(name: &[u8]) -> &[u8] {
    name.split(|code| *code == PADDING).next().unwrap_or_default()
}

/// Only what can be typed without SHIFT, and means nothing to the drive.
pub fn petscii_name(name: &str) -> Name {
    let plain = name.replace('_', "-").to_ascii_uppercase();
    let plain: String = plain.chars().filter(|c| c.is_ascii_alphanumeric() || " -.".contains(*c)).collect();
    let name = if plain.contains(|c: char| c.is_ascii_alphanumeric()) { plain.trim() } else { "GAME" };
    std::array::from_fn(|place| name.as_bytes().get(place).copied().unwrap_or(PADDING))
}
