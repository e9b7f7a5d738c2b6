//! Where on each kind of disk the DOS keeps its own records.

use super::format::{Block, Format, SIDE_TRACKS};

/// The byte of the header that says which DOS may write to the disk.
pub const VERSION_OFFSET: usize = 2;
/// A 1571 keeps the map of the second side here, and the counts in the header.
const SECOND_MAP: Block = Block { track: 53, sector: 0 };
const SECOND_COUNTS: usize = 0xDD;
const TRACKS_PER_D81_MAP: u8 = 40;

/// A byte of the disk.
#[derive(Clone, Copy)]
pub struct Place {
    pub block: Block,
    pub offset: usize,
}

/// Where the block availability map (BAM) describes one track.
pub struct TrackRecord {
    /// How many sectors are free.
    pub count: Place,
    /// A bit for each sector, set if it is free.
    pub bits: Place,
}

impl Format {
    /// The block with the disk's name.
    pub(super) fn header(self) -> Block {
        Block { track: if self == Self::D81 { 40 } else { 18 }, sector: 0 }
    }

    pub(super) fn first_directory_block(self) -> Block {
        Block { sector: if self == Self::D81 { 3 } else { 1 }, ..self.header() }
    }

    /// Where in the header the name is, with the ID and the DOS's type after it.
    pub(super) fn label_offset(self) -> usize {
        if self == Self::D81 { 0x04 } else { 0x90 }
    }

    pub(super) fn dos_type(self) -> [u8; 2] {
        if self == Self::D81 { *b"3D" } else { *b"2A" }
    }

    /// How many sectors apart the blocks of a file are put.
    pub(super) fn interleave(self) -> u8 {
        match self {
            Self::D64 { .. } | Self::Folder { .. } => 10,
            Self::D71 => 6,
            Self::D81 => 1,
        }
    }

    pub(super) fn directory_interleave(self) -> u8 {
        if self == Self::D81 { 1 } else { 3 }
    }

    /// The last track that the BAM describes. A 1541 leaves those after 35 alone.
    pub(super) fn mapped_tracks(self) -> u8 {
        if matches!(self, Self::D64 { .. }) { SIDE_TRACKS } else { self.tracks() }
    }

    pub(super) fn track_record(self, track: u8) -> TrackRecord {
        let together = |block, offset| TrackRecord {
            count: Place { block, offset },
            bits: Place { block, offset: offset + 1 },
        };
        match (self, track) {
            (Self::D81, _) => {
                let (map, row) = ((track - 1) / TRACKS_PER_D81_MAP, (track - 1) % TRACKS_PER_D81_MAP);
                together(Block { sector: 1 + map, ..self.header() }, 0x10 + 6 * usize::from(row))
            }
            (Self::D71, 36..) => {
                let row = usize::from(track - SIDE_TRACKS - 1);
                TrackRecord {
                    count: Place { block: self.header(), offset: SECOND_COUNTS + row },
                    bits: Place { block: SECOND_MAP, offset: 3 * row },
                }
            }
            (Self::Folder { .. }, 36..) => together(Block { track, sector: 0 }, 0),
            _ => together(self.header(), 4 * usize::from(track)),
        }
    }

    /// The header and the blocks of the BAM, in the order of the disk.
    pub(super) fn map_blocks(self) -> Vec<Block> {
        let records = (1..=self.mapped_tracks()).map(|track| self.track_record(track).bits.block);
        let mut blocks: Vec<Block> = std::iter::once(self.header()).chain(records).collect();
        blocks.dedup();
        blocks
    }

    /// The blocks that no file may have, even on an empty disk.
    pub(super) fn reserved_blocks(self) -> Vec<Block> {
        let beside_second_map = |block: &Block| self == Self::D71 && block.track == SECOND_MAP.track;
        let mut blocks = self.map_blocks();
        blocks.extend(self.blocks().filter(beside_second_map));
        blocks
    }
}
