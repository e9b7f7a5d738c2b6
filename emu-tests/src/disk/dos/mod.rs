//! The disk operating system of a 1541: its channels, and what bytes sent to them or asked of them do.
//!
//! It writes the same sectors in the same order as the real one. `tests/differential` compares the two.

mod buffers;
mod commands;
mod directory;
mod formatting;
mod listing;
mod memory;
mod opening;
mod relative;
mod request;
mod sequential;
mod side_sectors;

use std::collections::{BTreeMap, VecDeque};

use super::bam::Bam;
use super::entry::*;
use super::format::SECTOR_SIZE;
use super::mechanism::Mechanism;
use super::status::*;
use super::{Block, Disk, Format, Sector, names};
use crate::Crash;
use buffers::Buffer;
pub use directory::empty_directory_block;
use memory::Memory;
use relative::Records;
pub use sequential::DATA_PER_BLOCK;
use sequential::{Reader, Writer};

pub const LOAD_CHANNEL: u8 = 0;
pub const SAVE_CHANNEL: u8 = 1;
pub const COMMAND_CHANNEL: u8 = 15;
const RETURN: u8 = 0x0D;

/// A byte that the drive has ready to send.
#[derive(Clone, Copy)]
pub struct Offer {
    pub byte: u8,
    pub is_last: bool,
}

/// What a channel is open for.
#[derive(Clone)]
enum Channel {
    Reading(Reader),
    Writing(Writer),
    Listing(VecDeque<u8>),
    Buffer(Buffer),
    Records(Records),
}

#[derive(Clone, Default)]
pub struct Dos {
    pub mechanism: Mechanism,
    /// It is read when it is first needed.
    bam: Option<Bam>,
    channels: BTreeMap<u8, Channel>,
    memory: Memory,
    status: DriveStatus,
    /// What the command channel has left to give. If that is nothing, it starts on the status.
    answer: VecDeque<u8>,
    /// `LOAD"*"` loads this file again.
    pub last_program: Option<Block>,
    pub crash: Option<Crash>,
}

impl Dos {
    /// For work on a disk that is in no computer's drive.
    pub fn on(disk: Disk) -> Self {
        let mut dos = Self::default();
        dos.mechanism.swap(Some(disk), 0);
        dos
    }

    pub fn into_disk(mut self) -> Outcome<Disk> {
        self.mechanism.swap(None, 0).ok_or(error(NOT_READY))
    }

    /// Open files are forgotten, and not closed.
    pub fn reset(&mut self) {
        *self = Self { mechanism: std::mem::take(&mut self.mechanism), ..Self::default() };
        self.set_status(DriveStatus::of(VERSION));
    }

    /// What the drive does when it sees that the disk was changed.
    pub fn forget_disk(&mut self) {
        (self.bam, self.last_program) = (None, None);
        self.channels.clear();
    }

    /// For when the disk was changed behind the drive's back. Open files keep the blocks that they have taken.
    pub fn adopt_map(&mut self, before: &Disk) {
        let (Some(bam), Ok(after)) = (&mut self.bam, self.mechanism.disk()) else { return };
        let (Ok(before), Ok(after)) = (before.bam(), after.bam()) else { return };
        for block in bam.format.blocks().filter(|block| before.is_free(*block) != after.is_free(*block)) {
            bam.set_free(block, after.is_free(block));
        }
    }

    pub fn status(&self) -> DriveStatus {
        self.status
    }

    pub fn set_status(&mut self, status: DriveStatus) {
        self.status = status;
        self.answer.clear();
    }

    /// Gives whether all went well.
    fn report(&mut self, outcome: Outcome) -> bool {
        match outcome {
            Ok(()) => {}
            Err(Trouble::Status(status)) => self.set_status(status),
            Err(Trouble::Crash(crash)) => self.crash = Some(crash),
        }
        outcome.is_ok()
    }

    /// `request` is a file's name as in `@0:NAME,S,W`, or on the command channel a command.
    pub fn open(&mut self, number: u8, request: &[u8]) {
        self.set_status(DriveStatus::default());
        let outcome = match number {
            COMMAND_CHANNEL => self.obey(request),
            _ => self.open_channel(number, request),
        };
        self.report(outcome);
    }

    /// The drive does not listen on a channel that is not open for writing.
    pub fn can_write(&self, number: u8) -> bool {
        matches!(
            self.channels.get(&number),
            Some(Channel::Writing(_) | Channel::Buffer(_) | Channel::Records(_))
        )
    }

    pub fn write(&mut self, number: u8, byte: u8, is_last: bool) {
        self.use_channel(number, |dos, channel| match channel {
            Channel::Writing(writer) => dos.put(writer, byte),
            Channel::Buffer(buffer) => {
                buffer.put(&mut dos.memory, byte);
                Ok(())
            }
            Channel::Records(records) => dos.put_in_record(records, byte, is_last),
            Channel::Reading(_) | Channel::Listing(_) => Ok(()),
        });
    }

    /// The next byte of a channel. It stays the next until [`advance`](Self::advance).
    pub fn offer(&mut self, number: u8) -> Option<Offer> {
        let first_of =
            |bytes: &VecDeque<u8>| Some(Offer { byte: *bytes.front()?, is_last: bytes.len() == 1 });
        if number == COMMAND_CHANNEL {
            if self.answer.is_empty() {
                self.answer.extend(self.status.to_string().bytes().chain([RETURN]));
            }
            return first_of(&self.answer);
        }
        match self.channels.get(&number)? {
            Channel::Reading(reader) => reader.offer(),
            Channel::Listing(bytes) => first_of(bytes),
            Channel::Buffer(buffer) => Some(buffer.offer),
            Channel::Records(records) => Some(records.offer()),
            Channel::Writing(_) => None,
        }
    }

    pub fn advance(&mut self, number: u8) {
        if number == COMMAND_CHANNEL {
            self.answer.pop_front();
            if self.answer.is_empty() {
                self.status = DriveStatus::default();
            }
        }
        self.use_channel(number, |dos, channel| match channel {
            Channel::Reading(reader) => reader.advance(&mut dos.mechanism),
            Channel::Listing(bytes) => {
                bytes.pop_front();
                Ok(())
            }
            Channel::Buffer(buffer) => {
                buffer.advance(&dos.memory);
                Ok(())
            }
            Channel::Records(records) => dos.advance_in_record(records),
            Channel::Writing(_) => Ok(()),
        });
    }

    /// An error ends a sequential file where it is, unclosed.
    fn use_channel(&mut self, number: u8, work: impl FnOnce(&mut Self, &mut Channel) -> Outcome) {
        let Some(mut channel) = self.channels.remove(&number) else { return };
        let outcome = work(self, &mut channel);
        if self.report(outcome) || matches!(channel, Channel::Records(_)) {
            self.channels.insert(number, channel);
        }
    }

    /// Closing the command channel closes all the others.
    pub fn close(&mut self, number: u8) {
        if number == COMMAND_CHANNEL {
            return (0..COMMAND_CHANNEL).rev().for_each(|number| self.close(number));
        }
        let outcome = match self.channels.remove(&number) {
            Some(Channel::Writing(writer)) => self.finish(writer),
            Some(Channel::Records(records)) => self.close_records(records),
            Some(Channel::Buffer(_)) => self.write_bam(),
            Some(Channel::Reading(_) | Channel::Listing(_)) | None => Ok(()),
        };
        self.report(outcome);
    }

    fn bam(&mut self) -> Outcome<&mut Bam> {
        let bam = match self.bam.take() {
            Some(bam) => bam,
            None => Bam::read(self.mechanism.format()?, |block| self.mechanism.read(block))?,
        };
        Ok(self.bam.insert(bam))
    }

    fn write_bam(&mut self) -> Outcome {
        self.bam.as_mut().map_or(Ok(()), |bam| bam.write(&mut self.mechanism))
    }
}
