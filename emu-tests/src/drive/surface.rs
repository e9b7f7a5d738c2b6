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

fn half_track(track: u8) -> usize {
    2 * usize::from(track - 1)
}

impl Surface {
    pub fn blank() -> Self {
        Self(std::iter::repeat_n(Arc::new(Track::blank()), HALF_TRACKS).collect())
    }

    pub fn of(disk: &Disk) -> Self {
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

    /// Puts into a disk, whose surface was `before`, the sectors that read differently now.
    pub fn store_changes(&self, before: &Self, disk: &mut Disk) {
        let is_written = |track: &u8| self.0[half_track(*track)] != before.0[half_track(*track)];
        let tracks: Vec<u8> = (1..=disk.format().tracks()).filter(is_written).collect();
        let id = if tracks.is_empty() { None } else { self.id() };
        for track in tracks {
            for (sector, (new, old)) in (0..).zip(self.read(disk, track).iter().zip(before.read(disk, track)))
            {
                let block = Block { track, sector };
                if *new != old {
                    if let Some(data) = &new.data {
                        disk.write_sector(block, data);
                    }
                    disk.set_error(block, new.error(id.or(new.id).unwrap_or_default()));
                }
            }
        }
    }

    /// Records afresh the tracks on which `disk` differs from what it was `before`.
    pub fn record_changes(&mut self, before: &Disk, disk: &Disk) {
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
