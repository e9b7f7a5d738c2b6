//! Reading and writing a file from its start to its end.

use super::directory::Chain;
use super::*;
use crate::disk::format::SIDE_TRACKS;

/// A block's data follows the link to the next. The last block has 0 there, and the place of its last byte.
pub const DATA_START: usize = 2;
pub const DATA_PER_BLOCK: usize = SECTOR_SIZE - DATA_START;
const FEW_BLOCKS: u16 = 3;

#[derive(Clone)]
pub struct Reader {
    chain: Chain,
    sector: Sector,
    position: usize,
    pub slot: Option<Slot>,
}

#[derive(Clone)]
pub struct Writer {
    pub slot: Slot,
    pub block: Block,
    data: Vec<u8>,
    /// The block before, which becomes the last if no more bytes come.
    previous: Option<Block>,
    blocks_written: u16,
}

/// Where a block's data ends.
pub fn data_end(sector: &Sector) -> usize {
    match sector {
        [0, last, ..] => usize::from(*last).max(DATA_START) + 1,
        _ => SECTOR_SIZE,
    }
}

pub fn data_block(link: [u8; 2], data: &[u8]) -> Sector {
    let mut sector = [0; SECTOR_SIZE];
    sector[..DATA_START].copy_from_slice(&link);
    sector[DATA_START..][..data.len()].copy_from_slice(data);
    sector
}

pub fn last_block(data: &[u8]) -> Sector {
    data_block([0, (DATA_START + data.len() - 1) as u8], data)
}

impl Reader {
    pub fn new(mechanism: &mut Mechanism, first: Option<Block>, slot: Option<Slot>) -> Outcome<Self> {
        let mut chain = Chain::from(Some(first.unwrap_or_default()));
        let (_, sector) = chain.step(mechanism)?.ok_or(error(OFF_THE_DISK))?;
        Ok(Self { chain, sector, position: DATA_START, slot })
    }

    pub fn offer(&self) -> Option<Offer> {
        let data = &self.sector[..data_end(&self.sector)];
        let is_last = self.position + 1 == data.len() && Block::linked_by(data).is_none();
        Some(Offer { byte: *data.get(self.position)?, is_last })
    }

    pub fn advance(&mut self, mechanism: &mut Mechanism) -> Outcome {
        self.position += 1;
        if self.position == SECTOR_SIZE
            && let Some((_, sector)) = self.chain.step(mechanism)?
        {
            (self.sector, self.position) = (sector, DATA_START);
        }
        Ok(())
    }
}

impl Writer {
    fn new(slot: Slot, block: Block) -> Self {
        Self { slot, block, data: Vec::new(), previous: None, blocks_written: 0 }
    }
}

impl Dos {
    pub fn contents(&mut self, entry: &Entry) -> Outcome<Vec<u8>> {
        let blocks = self.chain(entry.link(FIRST_BLOCK))?;
        Ok(blocks.iter().flat_map(|(_, sector)| &sector[DATA_START..data_end(sector)]).copied().collect())
    }

    pub fn write_file(&mut self, name: &[u8], kind: FileKind, bytes: &[u8]) -> Outcome<Slot> {
        let mut writer = self.create(name, kind)?;
        bytes.iter().try_for_each(|byte| self.put(&mut writer, *byte))?;
        let slot = writer.slot;
        self.finish(writer).map(|()| slot)
    }

    /// The entry is written at once, as that of an unclosed file.
    pub(super) fn create(&mut self, name: &[u8], kind: FileKind) -> Outcome<Writer> {
        let first = self.take_first()?;
        Ok(Writer::new(self.add_entry(Entry::new(name, kind, first))?, first))
    }

    /// The old file stays until the new one is closed, so the disk needs room for both.
    pub(super) fn replace(&mut self, mut entry: Entry) -> Outcome<Writer> {
        let first = self.take_first()?;
        entry.set(BEING_REPLACED, true);
        entry.set_link(REPLACEMENT, Some(first));
        self.write_entry(&entry)?;
        Ok(Writer::new(entry.slot, first))
    }

    /// Meanwhile the file counts as unclosed.
    pub(super) fn append(&mut self, mut entry: Entry) -> Outcome<Writer> {
        entry.set(CLOSED, false);
        self.write_entry(&entry)?;
        let (block, sector) = self.chain(entry.link(FIRST_BLOCK))?.pop().ok_or(error(OFF_THE_DISK))?;
        // The last block is written again. A 1541 counts it twice if it is full.
        let blocks_written = entry.blocks().saturating_sub((data_end(&sector) < SECTOR_SIZE).into());
        let mut writer = Writer { blocks_written, ..Writer::new(entry.slot, block) };
        sector[DATA_START..data_end(&sector)].iter().try_for_each(|byte| self.put(&mut writer, *byte))?;
        Ok(writer)
    }

    /// A block is written as soon as it is full, with a link to one that has nothing in it yet.
    pub(super) fn put(&mut self, writer: &mut Writer, byte: u8) -> Outcome {
        writer.data.push(byte);
        if writer.data.len() == DATA_PER_BLOCK {
            let next = self.take_next(writer.block)?;
            self.mechanism.write(writer.block, &data_block(next.to_link(), &writer.data))?;
            writer.previous = Some(std::mem::replace(&mut writer.block, next));
            writer.blocks_written = writer.blocks_written.wrapping_add(1);
            writer.data.clear();
        }
        Ok(())
    }

    pub(super) fn take_first(&mut self) -> Outcome<Block> {
        let bam = self.bam()?;
        if bam.free_blocks() == 0 && matches!(bam.format, Format::D64 { .. }) {
            // A 1541 searches on past its last track.
            return Err(error_at(SEARCHED_TOO_FAR, Block { track: SIDE_TRACKS + 1, sector: 1 }));
        }
        bam.take_first()
    }

    pub(super) fn take_next(&mut self, previous: Block) -> Outcome<Block> {
        let bam = self.bam()?;
        bam.take_after(previous, bam.format.interleave()).inspect(|block| self.warn_if_nearly_full(*block))
    }

    /// The writing goes on all the same. A 1541 gives no such warning as it opens a file.
    fn warn_if_nearly_full(&mut self, Block { track, sector }: Block) {
        if self.bam.as_ref().is_some_and(|bam| bam.free_blocks() < FEW_BLOCKS) {
            self.set_status(DriveStatus { code: FULL, track, sector });
        }
    }

    /// Writes the last block, then the entry, and then the BAM.
    pub(super) fn finish(&mut self, mut writer: Writer) -> Outcome {
        if let (Some(full), []) = (writer.previous, &writer.data[..]) {
            // The block that was taken for more stays taken, as on a 1541.
            let sector = self.mechanism.latest(full)?;
            self.mechanism.write(full, &last_block(&sector[DATA_START..]))?;
        } else {
            // No file is empty.
            let data = if writer.data.is_empty() { &[RETURN] } else { &writer.data[..] };
            self.mechanism.write(writer.block, &last_block(data))?;
            writer.blocks_written = writer.blocks_written.wrapping_add(1);
        }
        let mut entry = self.read_entry(writer.slot)?;
        if entry.is(BEING_REPLACED) {
            self.mark_chain(entry.link(FIRST_BLOCK), true)?;
            self.write_bam()?;
            entry.set_link(FIRST_BLOCK, entry.link(REPLACEMENT));
            entry.set_link(REPLACEMENT, None);
            entry.set(BEING_REPLACED | LOCKED, false);
        }
        entry.set(CLOSED, true);
        entry.set_blocks(writer.blocks_written);
        self.write_entry(&entry)?;
        self.write_bam()
    }
}
