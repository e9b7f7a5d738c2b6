//! The blocks of a relative file: those with its records, and the side sectors that list them.

use super::directory::FULL_LAST_LINK;
use super::sequential::{DATA_START, data_block, data_end, last_block};
use super::*;

/// Offsets in a side sector.
const NUMBER: usize = 2;
const RECORD_LENGTH: usize = 3;
const SIDE_LIST: usize = 4;
const BLOCK_LIST: usize = 16;
const BLOCKS_PER_SIDE: usize = 120;
const SIDES_PER_GROUP: usize = 6;
/// On a 1581 a block with this number comes first, and lists the first side sector of each group.
const SUPER_NUMBER: u8 = 0xFE;
/// A record that was never written has this, and then zeros.
pub const EMPTY_RECORD: u8 = 0xFF;

/// A whole relative file. Changes to `bytes` reach the disk through [`Dos::write_data_block`].
#[derive(Clone)]
pub struct RelativeFile {
    pub entry: Entry,
    pub bytes: Vec<u8>,
    blocks: Vec<Block>,
    sides: Vec<Block>,
    super_side: Option<Block>,
}

fn links(blocks: impl IntoIterator<Item = Block>) -> Vec<u8> {
    blocks.into_iter().flat_map(Block::to_link).collect()
}

impl RelativeFile {
    pub fn record_length(&self) -> usize {
        self.entry.record_length().into()
    }

    pub fn block_count(&self) -> u16 {
        (self.blocks.len() + self.sides.len() + usize::from(self.super_side.is_some())) as u16
    }

    fn side_sector(&self, number: usize) -> Sector {
        let of_group = self.sides.chunks(SIDES_PER_GROUP).nth(number / SIDES_PER_GROUP).unwrap_or_default();
        let group = links(of_group.iter().copied());
        let listed = links(self.blocks.iter().copied().skip(number * BLOCKS_PER_SIDE).take(BLOCKS_PER_SIDE));
        let last_link = [0, (BLOCK_LIST + listed.len() - 1) as u8];
        let mut sector = data_block(self.sides.get(number + 1).map_or(last_link, |next| next.to_link()), &[]);
        sector[NUMBER] = (number % SIDES_PER_GROUP) as u8;
        sector[RECORD_LENGTH] = self.entry.record_length();
        sector[SIDE_LIST..][..group.len()].copy_from_slice(&group);
        sector[BLOCK_LIST..][..listed.len()].copy_from_slice(&listed);
        sector
    }

    fn super_side_sector(&self) -> Sector {
        let groups = links(self.sides.iter().copied().step_by(SIDES_PER_GROUP));
        let link = self.sides.first().map_or(FULL_LAST_LINK, |first| first.to_link());
        data_block(link, &[&[SUPER_NUMBER], &groups[..]].concat())
    }
}

impl Dos {
    pub(super) fn read_relative_file(&mut self, entry: Entry) -> Outcome<RelativeFile> {
        let mut sides = self.chain(entry.link(FIRST_SIDE_SECTOR))?;
        let has_super = sides.first().is_some_and(|(_, sector)| sector[NUMBER] == SUPER_NUMBER);
        let super_side = has_super.then(|| sides.remove(0).0);
        // A real drive reads these only when a record is wanted, so they take no time here.
        let is_timed = std::mem::replace(&mut self.mechanism.is_timed, false);
        let chain = self.chain(entry.link(FIRST_BLOCK));
        self.mechanism.is_timed = is_timed;
        let (blocks, sectors): (Vec<Block>, Vec<Sector>) = chain?.into_iter().unzip();
        if blocks.is_empty() || !(1..=DATA_PER_BLOCK).contains(&entry.record_length().into()) {
            return Err(error(NO_RECORD));
        }
        let bytes =
            sectors.iter().flat_map(|sector| &sector[DATA_START..data_end(sector)]).copied().collect();
        let sides = sides.into_iter().map(|(block, _)| block).collect();
        Ok(RelativeFile { entry, bytes, blocks, sides, super_side })
    }

    /// It has one block of empty records.
    pub(super) fn create_relative_file(&mut self, name: &[u8], record_length: u8) -> Outcome<RelativeFile> {
        if !(1..=DATA_PER_BLOCK).contains(&record_length.into()) {
            return Err(error(LONG_RECORD));
        }
        let first = self.take_first()?;
        let side = self.take_next(first)?;
        let super_side = (self.bam()?.format == Format::D81).then(|| self.take_next(side)).transpose()?;
        let mut entry = Entry::new(name, FileKind::Relative, first);
        entry.set_link(FIRST_SIDE_SECTOR, super_side.or(Some(side)));
        entry.set_record_length(record_length);
        entry.set(CLOSED, true);
        let mut file =
            RelativeFile { entry, bytes: Vec::new(), blocks: vec![first], sides: vec![side], super_side };
        self.grow(&mut file, record_length.into())?;
        file.entry.slot = self.add_entry(entry)?;
        Ok(file)
    }

    /// Adds empty records until the file has `size` bytes, and on to the end of its last block.
    pub(super) fn grow(&mut self, file: &mut RelativeFile, size: usize) -> Outcome {
        let (old_count, count) = (file.blocks.len(), size.div_ceil(DATA_PER_BLOCK).max(file.blocks.len()));
        let side_count = count.div_ceil(BLOCKS_PER_SIDE);
        let needed = count - old_count + side_count.saturating_sub(file.sides.len());
        let bam = self.bam()?;
        if needed > bam.free_blocks().into() || file.super_side.is_none() && side_count > SIDES_PER_GROUP {
            return Err(error(TOO_LARGE));
        }
        while file.blocks.len() < count || file.sides.len() < side_count {
            let block = self.take_next(file.blocks[file.blocks.len() - 1])?;
            if file.blocks.len() < count { &mut file.blocks } else { &mut file.sides }.push(block);
        }
        let length = file.record_length();
        let empty_byte = |place: usize| if place.is_multiple_of(length) { EMPTY_RECORD } else { 0 };
        file.bytes.extend((file.bytes.len()..count * DATA_PER_BLOCK / length * length).map(empty_byte));
        (old_count - 1..count).try_for_each(|number| self.write_data_block(file, number))?;
        for (number, side) in file.sides.iter().enumerate() {
            self.mechanism.write(*side, &file.side_sector(number))?;
        }
        if let Some(block) = file.super_side {
            self.mechanism.write(block, &file.super_side_sector())?;
        }
        self.write_bam()
    }

    pub(super) fn write_data_block(&mut self, file: &RelativeFile, number: usize) -> Outcome {
        let data = file.bytes.chunks(DATA_PER_BLOCK).nth(number).unwrap_or_default();
        let sector = match file.blocks.get(number + 1) {
            Some(next) => data_block(next.to_link(), data),
            None => last_block(data),
        };
        self.mechanism.write(file.blocks[number], &sector)
    }

    pub(super) fn seek_data_block(&mut self, file: &RelativeFile, number: usize) -> Outcome {
        file.blocks.get(number).map_or(Ok(()), |block| self.mechanism.read(*block).map(drop))
    }
}
