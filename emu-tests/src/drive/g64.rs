//! The G64 file, which holds the bits of each half track instead of sectors.
//!
//! After its header come a table of where each half track is and a table of their zones. A track is its length,
//! and then its bytes.

use std::sync::Arc;

use super::sectors;
use super::stepper::HALF_TRACKS;
use super::surface::{Surface, half_track};
use super::track::{Track, Zone};
use crate::disk::{Block, Disk, DiskError, Format, Sector};

const SIGNATURE: &[u8] = b"GCR-1541";
const COUNT: usize = 9;
const LONGEST_TRACK: usize = 10;
const TABLES: usize = 12;
const ENTRY_SIZE: usize = 4;
/// A greater entry in the table of zones points to a zone for each byte.
const LAST_ZONE: u8 = 3;
/// The fastest zone has 7,692 bytes, so that no drive writes nearly this many.
const MOST_TRACK_BYTES: usize = 16_384;

/// A clone shares the file until one of the two is written to.
#[derive(Clone)]
pub struct G64 {
    file: Arc<Vec<u8>>,
    original: Arc<Vec<u8>>,
}

impl G64 {
    pub fn is_one(file: &[u8]) -> bool {
        file.starts_with(SIGNATURE)
    }

    pub fn read(file: &[u8]) -> Result<Self, DiskError> {
        let file = Arc::new(file.to_vec());
        let g64 = Self { original: file.clone(), file };
        let damage = |what: String| Err(DiskError::G64(what));
        if g64.file.len() < g64.zone_entry(g64.count()) {
            return damage("it ends before its first track".to_owned());
        }
        for half_track in 0..g64.count() {
            let name = format!("track {}", half_track as f32 / 2.0 + 1.0);
            match g64.bytes(half_track) {
                _ if g64.start(half_track).is_none() => {}
                _ if half_track >= HALF_TRACKS => return damage(format!("a 1541 cannot reach its {name}")),
                None => return damage(format!("its {name} goes past the end of the file")),
                Some(bytes) if bytes.len() > MOST_TRACK_BYTES => {
                    return damage(format!("its {name} is longer than {MOST_TRACK_BYTES} bytes"));
                }
                _ if g64.entry(g64.zone_entry(half_track)) > Some(LAST_ZONE.into()) => {
                    return damage(format!(
                        "its {name} changes speed on the way round, which is not emulated"
                    ));
                }
                _ => {}
            }
        }
        Ok(g64)
    }

    pub fn file(&self) -> &[u8] {
        &self.file
    }

    pub fn is_changed(&self) -> bool {
        self.file != self.original
    }

    fn count(&self) -> usize {
        self.file.get(COUNT).map_or(0, |count| usize::from(*count))
    }

    fn zone_entry(&self, half_track: usize) -> usize {
        TABLES + (self.count() + half_track) * ENTRY_SIZE
    }

    fn entry(&self, offset: usize) -> Option<usize> {
        Some(u32::from_le_bytes(*self.file.get(offset..)?.first_chunk()?) as usize)
    }

    fn start(&self, half_track: usize) -> Option<usize> {
        let start = self.entry(TABLES + half_track * ENTRY_SIZE)?;
        (half_track < self.count() && start != 0).then_some(start)
    }

    fn bytes(&self, half_track: usize) -> Option<&[u8]> {
        let (length, rest) = self.file.get(self.start(half_track)?..)?.split_first_chunk()?;
        rest.get(..u16::from_le_bytes(*length).into())
    }

    fn track(&self, half_track: usize) -> Track {
        Track::new(self.bytes(half_track).unwrap_or_default().to_vec())
    }

    pub(super) fn surface(&self) -> Surface {
        Surface((0..HALF_TRACKS).map(|half_track| Arc::new(self.track(half_track))).collect())
    }

    /// A track that has changed its length goes to the end of the file, so that all else stays where it is.
    pub(super) fn set_track(&mut self, half_track: usize, track: &Track) {
        let zone_entry = self.zone_entry(half_track);
        if half_track >= self.count() || self.entry(zone_entry).is_none() {
            return;
        }
        let bytes = track.bytes();
        let fits = self.bytes(half_track).is_some_and(|old| old.len() == bytes.len());
        let place = self.start(half_track).filter(|_| fits);
        let file = Arc::make_mut(&mut self.file);
        let start = place.unwrap_or(file.len());
        let length = bytes.len() as u16;
        let record = [&length.to_le_bytes(), bytes].concat();
        if place.is_none() {
            let longest = length.max(u16::from_le_bytes([file[LONGEST_TRACK], file[LONGEST_TRACK + 1]]));
            let zone = (0..=LAST_ZONE).find(|zone| track.suits(Zone(*zone))).unwrap_or(LAST_ZONE);
            file.resize(start + size_of::<u16>() + usize::from(longest), 0);
            let mut put = |offset: usize, bytes: &[u8]| file[offset..][..bytes.len()].copy_from_slice(bytes);
            put(LONGEST_TRACK, &longest.to_le_bytes());
            put(TABLES + half_track * ENTRY_SIZE, &(start as u32).to_le_bytes());
            put(zone_entry, &u32::from(zone).to_le_bytes());
        }
        file[start..][..record.len()].copy_from_slice(&record);
    }

    /// Writes a sector after its header, as a drive would, if the track has that header.
    pub fn write_sector(&mut self, block: Block, data: &Sector) {
        let mut track = self.track(half_track(block.track));
        if sectors::overwrite(&mut track, block, data) {
            self.set_track(half_track(block.track), &track);
        }
    }

    /// Its sectors are those of a D64 with error bytes, of the fewest tracks that hold all that can be read.
    pub fn into_disk(self) -> Result<Disk, DiskError> {
        let surface = self.surface();
        let has_data = |track: u8| {
            let count = Format::D64 { tracks: track }.sectors(track);
            sectors::read(&surface.0[half_track(track)], track, count)
                .iter()
                .any(|found| found.data.is_some())
        };
        let tracks = match (36..=42).rfind(|track| has_data(*track)) {
            None => 35,
            Some(..=40) => 40,
            Some(_) => 42,
        };
        let blocks = Format::D64 { tracks }.blocks().count();
        let mut disk = Disk::from_image(&vec![0; blocks * (size_of::<Sector>() + 1)])?;
        surface.store_all(&mut disk);
        disk.g64 = Some(self);
        Ok(disk)
    }
}
