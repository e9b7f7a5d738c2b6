//! A disk as the head sees it, and the sector image that says the same.

use std::sync::Arc;

use super::sectors::{self, Id, Reading};
use super::stepper::HALF_TRACKS;
use super::track::Track;
use crate::disk::{Block, Disk};

/// The DOS takes a disk's ID from the header of this block. An image has only a copy in its data.
const ID_BLOCK: Block = Block { track: 18, sector: 0 };
const ID_OFFSET: usize = 0xA2;

/// The half tracks, from track 1 inward. A clone shares them until they are written to.
#[derive(Clone, Debug, PartialEq)]
pub struct Surface(pub Vec<Arc<Track>>);

pub fn half_track(track: u8) -> usize {
    2 * usize::from(track - 1)
}

impl Surface {
    pub fn blank() -> Self {
        Self(std::iter::repeat_n(Arc::new(Track::blank()), HALF_TRACKS).collect())
    }

    pub fn of(disk: &Disk) -> Self {
        if let Some(g64) = &disk.g64 {
            return g64.surface();
        }
        let id = disk.sector(ID_BLOCK).map_or([0; 2], |sector| [sector[ID_OFFSET], sector[ID_OFFSET + 1]]);
        let mut surface = Self::blank();
        for track in 1..=disk.format().tracks() {
            surface.0[half_track(track)] = Arc::new(sectors::record(disk, track, id));
        }
        surface
    }

    fn id(&self) -> Option<Id> {
        sectors::read(&self.0[half_track(ID_BLOCK.track)], ID_BLOCK.track, 1)[0].id
    }

    fn read(&self, disk: &Disk, track: u8) -> Vec<Reading> {
        sectors::read(&self.0[half_track(track)], track, disk.format().sectors(track))
    }

    /// Puts into a disk, whose surface was `before`, what has been written since.
    pub fn store_changes(&self, before: &Self, disk: &mut Disk) {
        let is_written = |half_track: &usize| self.0[*half_track] != before.0[*half_track];
        let tracks = 1..=disk.format().tracks();
        let tracks: Vec<u8> = tracks.filter(|track| is_written(&half_track(*track))).collect();
        let id = tracks.first().and_then(|_| self.id());
        let g64 = disk.g64.take();
        for track in tracks {
            let readings = self.read(disk, track).into_iter().zip(before.read(disk, track));
            for (sector, (new, _)) in (0..).zip(readings).filter(|(_, (new, old))| new != old) {
                new.store(disk, Block { track, sector }, id);
            }
        }
        disk.g64 = g64.map(|mut g64| {
            (0..HALF_TRACKS).filter(is_written).for_each(|index| g64.set_track(index, &self.0[index]));
            g64
        });
    }

    pub fn store_all(&self, disk: &mut Disk) {
        let id = self.id();
        for track in 1..=disk.format().tracks() {
            for (sector, reading) in (0..).zip(self.read(disk, track)) {
                reading.store(disk, Block { track, sector }, id);
            }
        }
    }

    /// Records afresh the tracks on which `disk` differs from what it was `before`.
    pub fn record_changes(&mut self, before: &Disk, disk: &Disk) {
        if disk.g64.is_some() {
            return *self = Self::of(disk);
        }
        let id = self.id().unwrap_or_default();
        let differs = |block: &Block| {
            disk.sector(*block) != before.sector(*block) || disk.error(*block) != before.error(*block)
        };
        let mut tracks: Vec<u8> = disk.format().blocks().filter(differs).map(|block| block.track).collect();
        tracks.dedup();
        for track in tracks {
            self.0[half_track(track)] = Arc::new(sectors::record(disk, track, id));
        }
    }
}
