//! Reading and writing the records of a relative file, and the command `P` that chooses one.

use std::collections::BTreeSet;

use super::side_sectors::RelativeFile;
use super::*;

#[derive(Clone)]
pub struct Records {
    file: RelativeFile,
    /// Both from 0.
    record: usize,
    offset: usize,
    /// More was sent than the record holds.
    has_overflowed: bool,
    /// The numbers of the blocks that have changed since they were written.
    changed: BTreeSet<usize>,
}

impl Records {
    fn new(file: RelativeFile) -> Self {
        Self { file, record: 0, offset: 0, has_overflowed: false, changed: BTreeSet::new() }
    }

    pub fn slot(&self) -> Slot {
        self.file.entry.slot
    }

    fn range(&self) -> std::ops::Range<usize> {
        let length = self.file.record_length();
        self.record * length..(self.record + 1) * length
    }

    fn current(&self) -> Option<&[u8]> {
        self.file.bytes.get(self.range())
    }

    fn block_number(&self) -> usize {
        self.range().start / DATA_PER_BLOCK
    }

    /// A record ends at its last byte that is not 0, unless reading starts after that.
    pub fn offer(&self) -> Offer {
        let Some(record) = self.current().filter(|record| self.offset < record.len()) else {
            return Offer { byte: RETURN, is_last: true };
        };
        let used = record.iter().rposition(|byte| *byte != 0).unwrap_or(0);
        let last = if self.offset <= used { used } else { record.len() - 1 };
        Offer { byte: record[self.offset], is_last: self.offset == last }
    }

    fn store(&mut self, byte: u8) {
        let place = self.range().start + self.offset;
        self.file.bytes[place] = byte;
        self.changed.insert(place / DATA_PER_BLOCK);
        self.offset += 1;
    }
}

impl Dos {
    pub(super) fn open_records(&mut self, entry: Entry, record_length: Option<u8>) -> Outcome<Records> {
        if record_length.is_some_and(|length| length != entry.record_length()) {
            return Err(error(NO_RECORD));
        }
        self.read_relative_file(entry).map(Records::new)
    }

    pub(super) fn create_records(&mut self, name: &[u8], record_length: u8) -> Outcome<Records> {
        self.create_relative_file(name, record_length).map(Records::new)
    }

    pub fn write_relative_file(&mut self, name: &[u8], record_length: u8, bytes: &[u8]) -> Outcome<Slot> {
        let mut records = self.create_records(name, record_length)?;
        self.grow(&mut records.file, bytes.len().next_multiple_of(record_length.into()))?;
        records.file.bytes[..bytes.len()].copy_from_slice(bytes);
        records.changed.extend(0..bytes.len().div_ceil(DATA_PER_BLOCK));
        let slot = records.slot();
        self.close_records(records).map(|()| slot)
    }

    /// The operands are a channel, a record in two bytes, and a place in it. The last two count from 1.
    /// `length` does not count a RETURN at their end.
    pub(super) fn position(&mut self, operands: &[u8], length: usize) -> Outcome {
        let operand = |place: usize| operands.get(place).copied().unwrap_or(0);
        let number = operand(0) & COMMAND_CHANNEL;
        match self.channels.get(&number) {
            Some(Channel::Records(_)) => {}
            Some(_) => return Err(error(WRONG_TYPE)),
            None => return Err(error(NO_CHANNEL)),
        }
        let record = usize::from(u16::from_le_bytes([operand(1), operand(2)]).saturating_sub(1));
        let offset = usize::from(if length > 3 { operand(3).saturating_sub(1) } else { 0 });
        self.use_channel(number, |dos, channel| {
            let Channel::Records(records) = channel else { return Ok(()) };
            dos.go_to_record(records, record)?;
            if offset >= records.file.record_length() {
                return Err(error(LONG_RECORD));
            }
            records.offset = offset;
            records.current().map(drop).ok_or(error(NO_RECORD))
        });
        Ok(())
    }

    /// A block is written when the drive moves on from it.
    fn go_to_record(&mut self, records: &mut Records, record: usize) -> Outcome {
        let before = records.block_number();
        (records.record, records.offset, records.has_overflowed) = (record, 0, false);
        if records.block_number() == before {
            return Ok(());
        }
        self.write_changed_blocks(records)?;
        self.seek_data_block(&records.file, records.block_number())
    }

    fn write_changed_blocks(&mut self, records: &mut Records) -> Outcome {
        let changed = std::mem::take(&mut records.changed);
        changed.into_iter().try_for_each(|number| self.write_data_block(&records.file, number))
    }

    pub(super) fn advance_in_record(&mut self, records: &mut Records) -> Outcome {
        if records.current().is_none() {
            return Err(error(NO_RECORD));
        }
        if records.offer().is_last {
            return self.go_to_record(records, records.record + 1);
        }
        records.offset += 1;
        Ok(())
    }

    /// The last byte of a transfer ends the record, whose rest becomes 0.
    pub(super) fn put_in_record(&mut self, records: &mut Records, byte: u8, is_last: bool) -> Outcome {
        let (length, end) = (records.file.record_length(), records.range().end);
        if records.current().is_none() {
            self.grow(&mut records.file, end)?;
        }
        if records.offset < length {
            records.store(byte);
        } else {
            records.has_overflowed = true;
        }
        if !is_last {
            return Ok(());
        }
        let has_overflowed = records.has_overflowed;
        (records.offset..length).for_each(|_| records.store(0));
        self.go_to_record(records, records.record + 1)?;
        self.set_status(DriveStatus::of(if has_overflowed { LONG_RECORD } else { OK }));
        Ok(())
    }

    pub(super) fn close_records(&mut self, mut records: Records) -> Outcome {
        self.write_changed_blocks(&mut records)?;
        let mut entry = self.read_entry(records.slot())?;
        if entry.blocks() != records.file.block_count() {
            entry.set_blocks(records.file.block_count());
            self.write_entry(&entry)?;
        }
        self.write_bam()
    }
}
