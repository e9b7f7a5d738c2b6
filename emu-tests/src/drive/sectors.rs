//! Sectors as the DOS lays them on a track, and the way back.
//!
//! A sector is a sync mark, a header, a gap, another sync mark, the data and another gap.

use std::iter::repeat_n;

use super::gcr;
use super::track::{Track, Zone};
use crate::disk::{Block, Disk, Sector};

const SYNC_BYTE: u8 = 0xFF;
const SYNC_BYTES: usize = 5;
const SYNC_BITS: usize = 10;
const GAP_BYTE: u8 = 0x55;
const HEADER_GAP: usize = 9;
/// The DOS leaves this much of each sector's share of a track to one long gap, in case the motor is fast.
const SPARE_BYTES: usize = 4;
const HEADER_MARK: u8 = 0x08;
const DATA_MARK: u8 = 0x07;
const HEADER_PADDING: u8 = 0x0F;
/// The DOS formats each track wherever the disk happens to be. Here that is this many hundredths further on.
const SKEW: usize = 37;

// The DOS's numbers for what can be wrong with a sector. Its others are troubles of a drive, not of a disk.
const NO_HEADER: u8 = 20;
const NO_SYNC: u8 = 21;
const NO_DATA: u8 = 22;
const DATA_CHECKSUM: u8 = 23;
const BAD_CODE: u8 = 24;
const HEADER_CHECKSUM: u8 = 27;
const WRONG_ID: u8 = 29;

/// The two characters that every header of a disk has.
pub type Id = [u8; 2];

fn checksum(bytes: &[u8]) -> u8 {
    bytes.iter().fold(0, |sum, byte| sum ^ byte)
}

/// A track of a disk, with the faults that its error bytes stand for.
pub fn record(disk: &Disk, track: u8, id: Id) -> Track {
    let length = Zone::of_track(track).bytes_per_turn();
    let count = disk.format().sectors(track);
    let mut bytes = Vec::with_capacity(length);
    for sector in 0..count {
        let block = Block { track, sector };
        if let Some(data) = disk.sector(block) {
            record_sector(&mut bytes, block, data, disk.error(block), id);
        }
        bytes.resize((length / usize::from(count) - SPARE_BYTES) * usize::from(sector + 1), GAP_BYTE);
    }
    bytes.resize(length, GAP_BYTE);
    bytes.rotate_right(length * (usize::from(track) * SKEW % 100) / 100);
    Track::new(bytes)
}

fn record_sector(bytes: &mut Vec<u8>, block: Block, data: &Sector, error: Option<u8>, id: Id) {
    // Only the last bit changes: a mark whose code began with a one would become part of the sync mark.
    let spoil = |cause: u8, byte: u8| if error == Some(cause) { byte ^ 1 } else { byte };
    let sync = if error == Some(NO_SYNC) { GAP_BYTE } else { SYNC_BYTE };
    let address = [block.sector, block.track, id[1], spoil(WRONG_ID, id[0])];
    let start = [spoil(NO_HEADER, HEADER_MARK), spoil(HEADER_CHECKSUM, checksum(&address))];
    bytes.extend(repeat_n(sync, SYNC_BYTES));
    bytes.extend(gcr::encode(&[&start[..], &address, &[HEADER_PADDING; 2]].concat()));
    bytes.extend(repeat_n(GAP_BYTE, HEADER_GAP));
    bytes.extend(repeat_n(sync, SYNC_BYTES));
    // A 1541 has no check of the code, and finds a bad one by the checksum.
    let sum = spoil(BAD_CODE, spoil(DATA_CHECKSUM, checksum(data)));
    bytes.extend(coded_data(spoil(NO_DATA, DATA_MARK), data, sum));
}

fn coded_data(mark: u8, data: &Sector, sum: u8) -> Vec<u8> {
    gcr::encode(&[&[mark][..], data, &[sum, 0, 0]].concat()).collect()
}

/// Writes a sector's data after its header, as a drive would. Gives whether the track has that header.
pub fn overwrite(track: &mut Track, block: Block, data: &Sector) -> bool {
    let starts = ends_of_syncs(track);
    let is_its_header = |start: &usize| {
        let ([mark, _, sector, on_track], _) = bytes_at(track, *start);
        mark == HEADER_MARK && block == Block { track: on_track, sector }
    };
    let Some(header) = starts.iter().position(is_its_header) else { return false };
    let coded = Track::new(coded_data(DATA_MARK, data, checksum(data)));
    for index in 0..coded.bits() {
        track.set_bit((starts[(header + 1) % starts.len()] + index) % track.bits(), coded.bit(index));
    }
    true
}

/// What a drive would find for one sector.
#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    pub id: Option<Id>,
    /// There is none if a write was cut short, which leaves bits that are no codes.
    pub data: Option<Sector>,
    error: Option<u8>,
}

impl Reading {
    /// The DOS's number for what is wrong, on a disk of this ID.
    pub fn error(&self, id: Id) -> Option<u8> {
        let is_foreign = self.id.is_some_and(|own| own != id) && self.error != Some(HEADER_CHECKSUM);
        if is_foreign { Some(WRONG_ID) } else { self.error }
    }

    pub fn store(&self, disk: &mut Disk, block: Block, id: Option<Id>) {
        if let Some(data) = &self.data {
            disk.write_sector(block, data);
        }
        disk.set_error(block, self.error(id.or(self.id).unwrap_or_default()));
    }
}

/// The first `count` sectors of the track with this number.
pub fn read(track: &Track, number: u8, count: u8) -> Vec<Reading> {
    let starts = ends_of_syncs(track);
    let error = Some(if starts.is_empty() { NO_SYNC } else { NO_HEADER });
    let mut readings = vec![Reading { id: None, data: None, error }; count.into()];
    for (start, next) in starts.iter().zip(starts.iter().cycle().skip(1)) {
        let ([mark, sum, address @ ..], _) = bytes_at::<6>(track, *start);
        let [sector, on_track, second, first] = address;
        let Some(reading) = readings.get_mut(usize::from(sector)) else { continue };
        if mark != HEADER_MARK || on_track != number || reading.error.is_none() {
            continue;
        }
        let ([mark, data @ .., data_sum], is_well_coded) = bytes_at::<258>(track, *next);
        let error = match mark {
            _ if sum != checksum(&address) => Some(HEADER_CHECKSUM),
            DATA_MARK => (!is_well_coded || data_sum != checksum(&data)).then_some(DATA_CHECKSUM),
            _ => Some(NO_DATA),
        };
        *reading = Reading {
            id: Some([first, second]),
            data: (mark == DATA_MARK && is_well_coded).then_some(data),
            error,
        };
    }
    readings
}

/// Also gives whether all were valid codes. The others read as 0.
fn bytes_at<const COUNT: usize>(track: &Track, start: usize) -> ([u8; COUNT], bool) {
    let mut bits = track.bits_from(start);
    let bytes: [_; COUNT] = std::array::from_fn(|_| gcr::decode(&mut bits));
    (bytes.map(Option::unwrap_or_default), bytes.iter().all(Option::is_some))
}

/// The first bit after each sync mark.
pub fn ends_of_syncs(track: &Track) -> Vec<usize> {
    let mut ones = (0..track.bits()).rev().take_while(|index| track.bit(*index)).count();
    let ends_sync = |index: &usize| {
        let before = ones;
        ones = if track.bit(*index) { ones + 1 } else { 0 };
        ones == 0 && before >= SYNC_BITS
    };
    (0..track.bits()).filter(ends_sync).collect()
}
