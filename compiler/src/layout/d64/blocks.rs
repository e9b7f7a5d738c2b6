//! Where the blocks of a 1541 disk lie in its image.

pub const BLOCK_BYTES: usize = 256;
/// The drive's own format. Some images have further tracks.
pub const USUAL_TRACKS: u8 = 35;
pub const DIRECTORY_TRACK: u8 = 18;
/// The drive has sent one block of a file by the time that the tenth after it comes round.
const FILE_INTERLEAVE: u8 = 10;
/// The drive itself takes 3, but is too slow for that when it looks for a name, and loses a turn on every block.
const DIRECTORY_INTERLEAVE: u8 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Block {
    /// Counted from 1.
    pub track: u8,
    pub sector: u8,
}

impl Block {
    /// It holds the disk's name, and which blocks are free.
    pub const MAP: Self = Self { track: DIRECTORY_TRACK, sector: 0 };
    pub const DIRECTORY: Self = Self { track: DIRECTORY_TRACK, sector: 1 };

    /// The block that the first two of these bytes name. Track 0 ends a chain.
    pub fn linked_by(bytes: &[u8]) -> Option<Self> {
        (bytes[0] != 0).then_some(Self { track: bytes[0], sector: bytes[1] })
    }

    pub fn link(self) -> [u8; 2] {
        [self.track, self.sector]
    }

    /// Its place among all the blocks of the image.
    pub fn number(self) -> usize {
        blocks_on(self.track - 1) + usize::from(self.sector)
    }
}

pub fn sectors_on(track: u8) -> u8 {
    match track {
        ..=17 => 21,
        18..=24 => 19,
        25..=30 => 18,
        _ => 17,
    }
}

/// How many there are on a disk of this many tracks.
pub fn blocks_on(tracks: u8) -> usize {
    (1..=tracks).map(|track| usize::from(sectors_on(track))).sum()
}

/// In the order to take them, nearest the directory first.
pub fn for_files() -> impl Iterator<Item = Block> {
    let tracks = (1..DIRECTORY_TRACK).rev().chain(DIRECTORY_TRACK + 1..=USUAL_TRACKS);
    tracks.flat_map(|track| interleaved(Block { track, sector: 0 }, FILE_INTERLEAVE))
}

pub fn for_the_directory() -> impl Iterator<Item = Block> {
    interleaved(Block::DIRECTORY, DIRECTORY_INTERLEAVE).into_iter()
}

/// Every block on the track of `first`.
fn interleaved(first: Block, step: u8) -> Vec<Block> {
    let (count, mut next, mut order) = (sectors_on(first.track), first, Vec::new());
    for _ in 0..count {
        while order.contains(&next) {
            next.sector = (next.sector + 1) % count;
        }
        order.push(next);
        next.sector = (next.sector + step) % count;
    }
    order
}
