//! The motor and the head: reading and writing sectors, and the time that this takes.
//!
//! The DOS does each piece of work at once, and this clock runs ahead of the computer's by as long as the work
//! would take. A sector is on the disk only when the computer's clock has reached the time of its writing.

use std::collections::VecDeque;

use super::layout::VERSION_OFFSET;
use super::status::*;
use super::{Block, Disk, Format, Sector};

/// Times in the computer's cycles, chosen to match a 1541 in `tests/disks/speed.rs`. Those for a sector include the usual wait for it.
const SPIN_UP: u64 = 980_000;
const MOTOR_RUNS_ON: u64 = 3_700_000;
const TRACK_STEP: u64 = 29_000;
const SECTOR_READ: u64 = 110_000;
/// The sector is then on the disk, and the drive reads it back on the next turn.
const SECTOR_WRITE: u64 = 150_000;
const ONE_TURN: u64 = 197_000;
/// Measuring, erasing, writing and checking it.
pub const TRACK_FORMATTING: u64 = 2_070_000;

#[derive(Clone)]
struct PendingWrite {
    done_at: u64,
    block: Block,
    sector: Sector,
}

#[derive(Clone, Default)]
pub struct Mechanism {
    disk: Option<Disk>,
    pending: VecDeque<PendingWrite>,
    pub is_timed: bool,
    /// When the work that has been asked for so far will be done.
    pub time: u64,
    /// How much of the time until then is work.
    pub time_spent: u64,
    motor_stops_at: u64,
    head_track: Option<u8>,
}

impl Mechanism {
    /// The disk as it is at this time, without the writes that are still to come.
    pub fn disk_at(&self, now: u64) -> Option<Disk> {
        let mut mechanism = self.clone();
        mechanism.settle(now);
        mechanism.disk
    }

    /// Writes that were still to come are lost.
    pub fn swap(&mut self, disk: Option<Disk>, now: u64) -> Option<Disk> {
        self.abandon_work(now);
        std::mem::replace(&mut self.disk, disk)
    }

    /// The disk with every write that has been asked for.
    pub fn finished_disk(&mut self) -> Option<&mut Disk> {
        self.settle(u64::MAX);
        self.disk.as_mut()
    }

    pub fn settle(&mut self, now: u64) {
        while let Some(write) = self.pending.pop_front_if(|write| write.done_at <= now) {
            self.disk.as_mut().map(|disk| disk.write_sector(write.block, &write.sector));
        }
    }

    pub fn spend(&mut self, cycles: u64) {
        if self.is_timed {
            self.time += cycles;
            self.time_spent += cycles;
        }
    }

    /// When the power goes. The computer's clock may then start again.
    pub fn stop(&mut self, now: u64) {
        self.abandon_work(now);
        (self.time, self.motor_stops_at) = (0, 0);
    }

    fn abandon_work(&mut self, now: u64) {
        self.settle(now);
        self.pending.clear();
        self.time_spent = self.time_spent.saturating_sub(self.time.saturating_sub(now));
        self.time = self.time.min(now);
    }

    /// For all that does not depend on what was written last.
    pub fn disk(&self) -> Outcome<&Disk> {
        self.disk.as_ref().ok_or(error(NOT_READY))
    }

    pub fn format(&self) -> Outcome<Format> {
        Ok(self.disk()?.format())
    }

    pub fn read(&mut self, block: Block) -> Outcome<Sector> {
        self.seek(block)?;
        self.work_for(SECTOR_READ);
        match self.error(block) {
            Some(NOT_VERIFIED | PROTECTED | LONG_DATA) | None => self.latest(block),
            Some(code) => Err(error_at(code, block)),
        }
    }

    pub fn write(&mut self, block: Block, sector: &Sector) -> Outcome {
        let format = self.format()?;
        if ![0, format.dos_type()[1]].contains(&self.latest(format.header())?[VERSION_OFFSET]) {
            return Err(error_at(VERSION, block));
        }
        self.seek(block)?;
        self.work_for(SECTOR_WRITE);
        // Writing mends a sector's data, but needs its header.
        if let Some(code) = self.error(block).filter(|code| !(NO_DATA..=BAD_BYTE).contains(code)) {
            return Err(error_at(code, block));
        }
        self.lay_down(block, sector)?;
        self.work_for(ONE_TURN);
        Ok(())
    }

    /// Writes whatever was there before, as formatting does.
    pub fn lay_down(&mut self, block: Block, sector: &Sector) -> Outcome {
        if self.disk()?.is_write_protected() {
            return Err(error_at(PROTECTED, block));
        }
        self.pending.push_back(PendingWrite { done_at: self.time, block, sector: *sector });
        if !self.is_timed {
            self.settle(u64::MAX);
        }
        Ok(())
    }

    pub fn seek(&mut self, block: Block) -> Outcome {
        let format = self.format()?;
        format.index(block).ok_or(error_at(OFF_THE_DISK, block))?;
        if self.time >= self.motor_stops_at {
            self.spend(SPIN_UP);
        }
        let from = self.head_track.replace(block.track).unwrap_or(format.header().track);
        self.work_for(TRACK_STEP * u64::from(from.abs_diff(block.track)));
        Ok(())
    }

    pub fn work_for(&mut self, cycles: u64) {
        self.spend(cycles);
        self.motor_stops_at = self.time + MOTOR_RUNS_ON;
    }

    fn pending_write(&self, block: Block) -> Option<&PendingWrite> {
        self.pending.iter().rfind(|write| write.block == block)
    }

    fn error(&self, block: Block) -> Option<u8> {
        self.disk.as_ref()?.error(block).filter(|_| self.pending_write(block).is_none())
    }

    /// What a block will hold, in no time and whatever its error.
    pub fn latest(&self, block: Block) -> Outcome<Sector> {
        let written = self.pending_write(block).map(|write| &write.sector);
        written.or(self.disk()?.sector(block)).copied().ok_or(error_at(OFF_THE_DISK, block))
    }
}
