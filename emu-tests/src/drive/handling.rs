//! What a person does with the drive: looking at it, and swapping or changing its disk.

use super::Drive;
use super::barrier::Barrier;
use crate::disk::{Disk, DriveStatus};

/// The DOS looks at the light barrier in its interrupt, and acts on it after that.
const NOTICING_CYCLES: u64 = 100_000;
/// Enough for the DOS to close a file, which it does while the computer goes on.
const FINISHING_CYCLES: u64 = 3_000_000;
/// Where the DOS keeps the text for its command channel.
const STATUS_TEXT: std::ops::Range<usize> = 0x02D5..0x02F9;

impl Drive {
    /// The disk with all that has been written to it by this time.
    pub fn disk(&mut self, time: u64) -> Option<Disk> {
        self.catch_up(time);
        self.board.mechanism.disk()
    }

    /// What the DOS has ready for its command channel, which reads as `CODE,TEXT,TRACK,SECTOR`.
    pub fn status(&mut self, time: u64) -> Option<DriveStatus> {
        self.catch_up(time);
        let mut fields = self.board.ram[STATUS_TEXT].split(|byte| *byte == b',');
        let number = |field: &[u8]| str::from_utf8(field.get(..2)?).ok()?.parse().ok();
        let (code, track, sector) = (fields.next()?, fields.nth(1)?, fields.next()?);
        Some(DriveStatus { code: number(code)?, track: number(track)?, sector: number(sector)? })
    }

    /// Takes out the disk, if there is one, and puts in this D64, if it is one. Gives the old disk.
    pub fn swap(&mut self, time: u64, disk: Option<Disk>) -> Option<Disk> {
        self.catch_up(time);
        let old = self.board.mechanism.disk();
        match disk {
            Some(disk) => self.board.mechanism.insert(disk),
            None => self.board.mechanism.eject(),
        }
        self.finish_swap_unseen();
        old
    }

    fn finish_swap_unseen(&mut self) {
        if !self.is_on {
            self.board.mechanism.barrier = Barrier::default();
        }
        if let Some(end) = self.board.mechanism.barrier.rests_at() {
            self.board.schedule(self.board.now);
            self.run_ahead_unseen(end + NOTICING_CYCLES);
        }
    }

    /// Lets the drive live on to a cycle at once, so that a test need not wait for it. That is not done if the
    /// computer could tell, because the drive would use the bus meanwhile.
    fn run_ahead_unseen(&mut self, cycle: u64) {
        let mut later = self.clone();
        later.origin.1 += cycle - self.board.now;
        later.run_to(cycle);
        later.board.catch_up();
        if later.board.cable.changes == self.board.cable.changes {
            *self = later;
        }
    }

    pub fn change_disk<R>(&mut self, time: u64, change: impl FnOnce(&mut Disk) -> R) -> Option<R> {
        self.catch_up(time);
        if self.is_on {
            self.run_ahead_unseen(self.board.now + FINISHING_CYCLES);
        }
        let outcome = self.board.mechanism.change_disk(change);
        self.finish_swap_unseen();
        outcome
    }
}
