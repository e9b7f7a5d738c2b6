//! The block availability map (BAM), as the drive holds it in its memory, and the choice of free blocks.

use std::collections::{BTreeMap, BTreeSet};

use super::entry::{NAME_LENGTH, PADDING, padded};
use super::format::SECTOR_SIZE;
use super::layout::{Place, VERSION_OFFSET};
use super::mechanism::Mechanism;
use super::status::*;
use super::{Block, Format, Sector};

/// The name, the ID and the DOS's type, with the padding between them.
pub const LABEL_LENGTH: usize = 23;
pub const ID_OFFSET: usize = NAME_LENGTH + 2;
const TWO_SIDES: u8 = 0x80;
/// A 1581 is to verify what it writes, and to check each header.
const D81_CHECKS: u8 = 0xC0;

#[derive(Clone)]
pub struct Bam {
    pub format: Format,
    sectors: BTreeMap<Block, Sector>,
    /// The blocks that differ from the disk's.
    changed: BTreeSet<Block>,
}

impl Bam {
    pub fn read(format: Format, mut read: impl FnMut(Block) -> Outcome<Sector>) -> Outcome<Self> {
        let sectors = format.map_blocks().into_iter().map(|block| Ok((block, read(block)?)));
        Ok(Self { format, sectors: sectors.collect::<Outcome<_>>()?, changed: BTreeSet::new() })
    }

    /// That of an empty disk.
    pub fn new(format: Format, name: &[u8], id: [u8; 2]) -> Self {
        let blocks = format.map_blocks();
        let sectors = blocks.iter().map(|block| (*block, [0; SECTOR_SIZE])).collect();
        let mut bam = Self { format, sectors, changed: blocks.iter().copied().collect() };
        let (header, dos_type) = (format.header(), format.dos_type());
        let padding = if format == Format::D81 { &[PADDING; 2][..] } else { &[PADDING; 4] };
        let label = [&padded(name)[..], &[PADDING; 2], &id, &[PADDING], &dos_type, padding].concat();
        bam.put(header, 0, &format.first_directory_block().to_link());
        bam.put(header, VERSION_OFFSET, &[dos_type[1], if format == Format::D71 { TWO_SIDES } else { 0 }]);
        bam.put(header, format.label_offset(), &label);
        if let (Format::D81, [_, first, second]) = (format, &blocks[..]) {
            for (block, link) in [(first, second.to_link()), (second, [0, u8::MAX])] {
                bam.put(*block, 0, &[&link[..], &[dos_type[1], !dos_type[1]], &id, &[D81_CHECKS]].concat());
            }
        }
        bam.free_all();
        bam.set_free(format.first_directory_block(), false);
        bam
    }

    pub fn write(&mut self, mechanism: &mut Mechanism) -> Outcome {
        let changed = std::mem::take(&mut self.changed);
        changed.into_iter().try_for_each(|block| mechanism.write(block, &self.sectors[&block]))
    }

    pub fn sectors(&self) -> impl Iterator<Item = (Block, &Sector)> {
        self.sectors.iter().map(|(block, sector)| (*block, sector))
    }

    pub fn header(&self) -> &Sector {
        &self.sectors[&self.format.header()]
    }

    pub fn label(&self) -> &[u8] {
        &self.header()[self.format.label_offset()..][..LABEL_LENGTH]
    }

    pub fn id(&self) -> [u8; 2] {
        [self.label()[ID_OFFSET], self.label()[ID_OFFSET + 1]]
    }

    fn get(&self, Place { block, offset }: Place) -> u8 {
        self.sectors[&block][offset]
    }

    fn put(&mut self, block: Block, offset: usize, bytes: &[u8]) {
        self.sectors.entry(block).and_modify(|sector| sector[offset..][..bytes.len()].copy_from_slice(bytes));
        self.changed.insert(block);
    }

    pub fn has(&self, block: Block) -> bool {
        block.track <= self.format.mapped_tracks() && block.sector < self.format.sectors(block.track)
    }

    fn bit(&self, block: Block) -> (Place, u8) {
        let bits = self.format.track_record(block.track).bits;
        (Place { offset: bits.offset + usize::from(block.sector / 8), ..bits }, 1 << (block.sector % 8))
    }

    pub fn is_free(&self, block: Block) -> bool {
        self.has(block) && {
            let (place, mask) = self.bit(block);
            self.get(place) & mask != 0
        }
    }

    pub fn set_free(&mut self, block: Block, is_free: bool) {
        if self.has(block) && self.is_free(block) != is_free {
            let ((place, mask), count) = (self.bit(block), self.format.track_record(block.track).count);
            self.put(place.block, place.offset, &[self.get(place) ^ mask]);
            let new_count = self.get(count).wrapping_add_signed(if is_free { 1 } else { -1 });
            self.put(count.block, count.offset, &[new_count]);
        }
    }

    /// All but the DOS's own blocks.
    pub fn free_all(&mut self) {
        for track in 1..=self.format.mapped_tracks() {
            let (record, sectors) = (self.format.track_record(track), self.format.sectors(track));
            let mut bits = vec![u8::MAX; usize::from(sectors / 8)];
            bits.extend((sectors % 8 > 0).then(|| (1 << (sectors % 8)) - 1));
            self.put(record.count.block, record.count.offset, &[sectors]);
            self.put(record.bits.block, record.bits.offset, &bits);
        }
        self.format.reserved_blocks().into_iter().for_each(|block| self.set_free(block, false));
    }

    pub fn free_on(&self, track: u8) -> u8 {
        self.get(self.format.track_record(track).count)
    }

    /// Those of the directory's track do not count.
    pub fn free_blocks(&self) -> u16 {
        let tracks = (1..=self.format.mapped_tracks()).filter(|track| *track != self.format.header().track);
        tracks.map(|track| u16::from(self.free_on(track))).sum()
    }

    /// A file starts as near to the directory as it can.
    pub fn take_first(&mut self) -> Outcome<Block> {
        let middle = self.format.header().track;
        let around = |distance| [middle.checked_sub(distance), middle.checked_add(distance)];
        let track = (1..=u8::MAX).flat_map(around).flatten().find(|track| self.has_room_on(*track));
        self.take_from(Block { track: track.ok_or(error(FULL))?, sector: 0 })
    }

    /// It goes on along its track, then away from the directory, and then on the directory's other side.
    pub fn take_after(&mut self, previous: Block, interleave: u8) -> Outcome<Block> {
        let (middle, last) = (self.format.header().track, self.format.mapped_tracks());
        let inward = |from: u8| (1..=from).rev().collect::<Vec<u8>>();
        let outward = |from: u8| (from..=last).collect::<Vec<u8>>();
        let sweeps = match previous.track {
            track if self.has_room_on(track) => return self.take_beside(previous, interleave),
            track if track < middle => [inward(track), outward(middle + 1), inward(middle - 1)],
            track => [outward(track), inward(middle - 1), outward(middle + 1)],
        };
        for (sweep, sector) in sweeps.into_iter().zip([previous.sector, 0, 0]) {
            if let Some(track) = sweep.into_iter().find(|track| self.has_room_on(*track)) {
                return self.take_beside(Block { track, sector }, interleave);
            }
        }
        Err(error(FULL))
    }

    fn has_room_on(&self, track: u8) -> bool {
        track != self.format.header().track && self.has(Block { track, sector: 0 }) && self.free_on(track) > 0
    }

    /// On the same track. Each round of it starts a sector earlier than the count alone would give.
    pub fn take_beside(&mut self, Block { track, sector }: Block, interleave: u8) -> Outcome<Block> {
        let sectors = u16::from(self.format.sectors(track));
        let stepped = u16::from(sector) + u16::from(interleave);
        let sector = stepped.checked_sub(sectors).map_or(stepped, |wrapped| wrapped.saturating_sub(1));
        self.take_from(Block { track, sector: sector as u8 })
    }

    fn take_from(&mut self, Block { track, sector }: Block) -> Outcome<Block> {
        let on_track = (0..self.format.sectors(track)).map(|sector| Block { track, sector });
        let free: Vec<Block> = on_track.filter(|block| self.is_free(*block)).collect();
        let chosen = free.iter().find(|block| block.sector >= sector).or(free.first());
        let agrees = free.len() == usize::from(self.free_on(track));
        let block = *chosen.filter(|_| agrees).ok_or(error_at(BAD_MAP, Block { track, sector }))?;
        self.set_free(block, false);
        Ok(block)
    }
}
