//! The commands that make the BAM anew: `N` for an empty disk, and `V` for the files that are there.

use super::request::split_at;
use super::*;
use crate::disk::mechanism::ONE_TURN;

/// A 1541 measures, erases, writes and checks each track.
const TURNS_PER_TRACK: u64 = 10;
/// What it leaves in a sector.
const FIRST_FILLER: u8 = 0x4B;
const FILLER: u8 = 0x01;

impl Dos {
    /// `NAME,ID` writes every sector. With no ID only the directory is emptied.
    pub(super) fn format(&mut self, operand: &[u8]) -> Outcome {
        let format = self.mechanism.format().map_err(|_| error(NO_SYNC))?;
        let (name, id) = match split_at(operand, b',') {
            Some((name, id)) => {
                self.erase(format)?;
                (name, [0, 1].map(|place| id.get(place).copied().unwrap_or(RETURN)))
            }
            None => (operand, self.bam()?.id()),
        };
        self.forget_disk();
        self.mechanism.write(format.first_directory_block(), &empty_directory_block())?;
        self.bam = Some(Bam::new(format, name, id));
        self.write_bam()
    }

    fn erase(&mut self, format: Format) -> Outcome {
        let mut filled = [FILLER; SECTOR_SIZE];
        filled[0] = FIRST_FILLER;
        for block in format.blocks().take_while(|block| block.track <= format.mapped_tracks()) {
            if block.sector == 0 {
                self.mechanism.seek(block)?;
                self.mechanism.work_for(TURNS_PER_TRACK * ONE_TURN);
            }
            self.mechanism
                .lay_down(block, if block == format.header() { &[0; SECTOR_SIZE] } else { &filled })?;
        }
        Ok(())
    }

    /// Unclosed files are scratched, and blocks that belong to no file become free.
    pub(super) fn validate(&mut self) -> Outcome {
        self.initialise()?;
        let outcome = self.map_every_file();
        if outcome.is_err() {
            self.bam = None;
        }
        outcome.and_then(|()| self.write_bam())
    }

    fn map_every_file(&mut self) -> Outcome {
        let bam = self.bam()?;
        bam.free_all();
        let directory = bam.format.first_directory_block();
        for entry in self.entries()? {
            if entry.is(CLOSED) { self.mark_file(&entry, false) } else { self.vacate(entry) }?;
        }
        self.mark_chain(Some(directory), false)
    }
}
