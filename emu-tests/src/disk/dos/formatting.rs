//! The commands that make the BAM anew: `N` for an empty disk, and `V` for the files that are there.

use super::request::split_at;
use super::*;
use crate::disk::mechanism::TRACK_FORMATTING;

/// What a 1541 leaves in a sector.
const FIRST_FILLER: u8 = 0x4B;
const FILLER: u8 = 0x01;

impl Dos {
    /// `NAME,ID` writes every sector. With no ID only the directory is emptied.
    pub(super) fn format(&mut self, operand: &[u8]) -> Outcome {
        let format = self.format_or_no_sync()?;
        let (name, id) = match split_at(operand, b',') {
            Some((name, id)) => {
                self.erase(format)?;
                (name, [0, 1].map(|place| id.get(place).copied().unwrap_or(RETURN)))
            }
            None => (operand, self.bam()?.id()),
        };
        self.forget_disk();
        Bam::new(format, name, id).write(&mut self.mechanism)?;
        self.mechanism.write(format.first_directory_block(), &empty_directory_block())
    }

    fn erase(&mut self, format: Format) -> Outcome {
        let mut filled = [FILLER; SECTOR_SIZE];
        filled[0] = FIRST_FILLER;
        for block in format.blocks().take_while(|block| block.track <= format.mapped_tracks()) {
            if block.sector == 0 {
                self.mechanism.seek(block)?;
                self.mechanism.work_for(TRACK_FORMATTING);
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
