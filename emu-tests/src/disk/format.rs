//! The kinds of disk: how many sectors each track has, and where the DOS keeps its own records.

use std::fmt;

/// The bytes of one sector.
pub type Sector = [u8; SECTOR_SIZE];
pub const SECTOR_SIZE: usize = 256;
/// The tracks that a 1541's DOS uses, which are also those of one side of a 1571's disk.
pub const SIDE_TRACKS: u8 = 35;
const SIDE_SECTORS: usize = 683;
const D81_TRACKS: u8 = 80;
const D81_SECTORS: u8 = 40;
/// The sectors on each of the tracks that a folder has beyond a 1541's.
pub const SPARE_SECTORS: u8 = 255;

/// The place of a sector on a disk.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Block {
    /// From 1.
    pub track: u8,
    /// From 0.
    pub sector: u8,
}

impl Block {
    /// The block that the first two of these bytes name. A track of 0 ends a chain.
    pub(crate) fn linked_by(bytes: &[u8]) -> Option<Self> {
        (bytes[0] != 0).then_some(Self { track: bytes[0], sector: bytes[1] })
    }

    pub(crate) fn to_link(self) -> [u8; 2] {
        [self.track, self.sector]
    }
}

impl fmt::Display for Block {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "track {}, sector {}", self.track, self.sector)
    }
}

/// A kind of disk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// A 1541's.
    D64 {
        /// 35, 40 or 42.
        tracks: u8,
    },
    /// A 1571's, with two sides of 35 tracks.
    D71,
    /// A 1581's.
    D81,
    /// A 1541's disk, followed by as many long tracks as give the files of a folder room.
    Folder {
        /// 35 or more.
        tracks: u8,
    },
}

impl Format {
    /// What a stock 1541 writes.
    pub const STANDARD: Self = Self::D64 { tracks: SIDE_TRACKS };
    pub(super) const OF_IMAGES: [Self; 5] =
        [Self::STANDARD, Self::D64 { tracks: 40 }, Self::D64 { tracks: 42 }, Self::D71, Self::D81];

    /// The number of the last track.
    pub fn tracks(self) -> u8 {
        match self {
            Self::D64 { tracks } | Self::Folder { tracks } => tracks,
            Self::D71 => 2 * SIDE_TRACKS,
            Self::D81 => D81_TRACKS,
        }
    }

    /// How many sectors a track has, which is 0 if there is no such track.
    pub fn sectors(self, track: u8) -> u8 {
        match (self, track) {
            _ if track == 0 || track > self.tracks() => 0,
            (Self::D81, _) => D81_SECTORS,
            (Self::D71, 36..) => self.sectors(track - SIDE_TRACKS),
            (Self::Folder { .. }, 36..) => SPARE_SECTORS,
            (_, ..=17) => 21,
            (_, ..=24) => 19,
            (_, ..=30) => 18,
            _ => 17,
        }
    }

    /// Every block, in the order of an image.
    pub fn blocks(self) -> impl Iterator<Item = Block> {
        let on_track = move |track| (0..self.sectors(track)).map(move |sector| Block { track, sector });
        (1..=self.tracks()).flat_map(on_track)
    }

    pub(super) fn block_count(self) -> usize {
        self.blocks_before(self.tracks()) + usize::from(self.sectors(self.tracks()))
    }

    /// A block's number in the order of an image.
    pub(super) fn index(self, Block { track, sector }: Block) -> Option<usize> {
        (sector < self.sectors(track)).then(|| self.blocks_before(track) + usize::from(sector))
    }

    fn blocks_before(self, track: u8) -> usize {
        match (self, track) {
            (Self::Folder { .. }, 36..) => {
                SIDE_SECTORS + usize::from(track - 36) * usize::from(SPARE_SECTORS)
            }
            _ => (1..track).map(|earlier| usize::from(self.sectors(earlier))).sum(),
        }
    }
}
