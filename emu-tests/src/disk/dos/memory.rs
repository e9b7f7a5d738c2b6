//! The drive's memory, as far as programs use it without running code there.

use super::*;

pub const BUFFERS: u8 = 5;
const PAGES: usize = 8;
const FIRST_BUFFER_PAGE: u8 = 3;
const MAP_BUFFER: u8 = 4;

/// Each buffer has a byte from address 0 for its job, and from here a track and a sector.
const JOB_BLOCKS: usize = 0x06;
const DISK_ID: usize = 0x12;
/// The command that makes this drive listen, of which the low bits are its number.
const LISTEN_ADDRESS: usize = 0x77;
const FIRST_LISTEN_ADDRESS: u8 = 0x28;
const DEVICE_NUMBER: u8 = 0x1F;
const FREE_BLOCKS: [usize; 2] = [0x2FA, 0x2FC];
/// The port of the motor and the head, and its bit for the light that shines through the disk's notch.
const DRIVE_PORT: u16 = 0x1C00;
const NOTCH_IS_OPEN: u8 = 0x10;
const ROM_START: u16 = 0x8000;
/// Where the ROM has the text of status 73, by which programs tell the drives apart. Its ends have bit 7 set.
const VERSION_IN_ROM: u16 = 0xE5B7;

const READ_JOB: u8 = 0x80;
const WRITE_JOB: u8 = 0x90;
/// Verifying, finding a track, and moving the head to its stop.
const HARMLESS_JOBS: std::ops::RangeInclusive<u8> = 0xA0..=0xC0;
const JOB_DONE: u8 = 1;

#[derive(Clone)]
pub struct Memory(Box<[Sector; PAGES]>);

impl Default for Memory {
    fn default() -> Self {
        let mut memory = Self(Box::new([[0; SECTOR_SIZE]; PAGES]));
        memory.bytes()[LISTEN_ADDRESS] = FIRST_LISTEN_ADDRESS;
        memory
    }
}

impl Memory {
    fn bytes(&mut self) -> &mut [u8] {
        self.0.as_flattened_mut()
    }

    pub fn buffer(&self, number: u8) -> &Sector {
        &self.0[usize::from(FIRST_BUFFER_PAGE + number)]
    }

    pub fn buffer_mut(&mut self, number: u8) -> &mut Sector {
        &mut self.0[usize::from(FIRST_BUFFER_PAGE + number)]
    }
}

fn rom_byte(address: u16) -> Outcome<u8> {
    let (text, place) = (VERSION_TEXT.as_bytes(), usize::from(address.wrapping_sub(VERSION_IN_ROM)));
    let mark = if place == 0 || place == text.len() - 1 { 0x80 } else { 0 };
    Ok(text.get(place).ok_or(Trouble::Crash(Crash::DriveRomRead(address)))? | mark)
}

impl Dos {
    /// A program can change it with `M-W`.
    pub fn device_number(&self) -> u8 {
        self.memory.0[0][LISTEN_ADDRESS] & DEVICE_NUMBER
    }

    /// `length` does not count a RETURN at the command's end.
    pub(super) fn obey_memory_command(&mut self, command: &[u8], length: usize) -> Outcome {
        let [_, b'-', letter, low, high, rest @ ..] = command else { return Err(error(BAD_COMMAND)) };
        let addresses = (0..).map(|offset| u16::from_le_bytes([*low, *high]).wrapping_add(offset));
        match (letter, rest) {
            (b'R', _) => {
                let count = rest.first().filter(|_| length > command.len() - rest.len()).unwrap_or(&1);
                let addresses = addresses.take(usize::from(count.wrapping_sub(1)) + 1);
                self.show_map_in_memory();
                self.answer = addresses.map(|address| self.read_memory(address)).collect::<Outcome<_>>()?;
                self.answer.push_back(RETURN);
                Ok(())
            }
            (b'W', [count, bytes @ ..]) => {
                for (address, byte) in addresses.zip(bytes).take((*count).into()) {
                    self.memory
                        .bytes()
                        .get_mut(usize::from(address))
                        .into_iter()
                        .for_each(|cell| *cell = *byte);
                }
                (0..BUFFERS).try_for_each(|buffer| self.do_job(buffer))
            }
            (b'E', _) => Err(Trouble::Crash(Crash::DriveCode)),
            _ => Err(error(BAD_COMMAND)),
        }
    }

    fn show_map_in_memory(&mut self) {
        let Some(bam) = &self.bam else { return };
        *self.memory.buffer_mut(MAP_BUFFER) = *bam.header();
        self.memory.bytes()[DISK_ID..][..2].copy_from_slice(&bam.id());
        for (address, byte) in FREE_BLOCKS.into_iter().zip(bam.free_blocks().to_le_bytes()) {
            self.memory.bytes()[address] = byte;
        }
    }

    fn read_memory(&mut self, address: u16) -> Outcome<u8> {
        match address {
            DRIVE_PORT if self.mechanism.disk().is_ok_and(Disk::is_write_protected) => Ok(0),
            DRIVE_PORT => Ok(NOTCH_IS_OPEN),
            ROM_START.. => rom_byte(address),
            _ => Ok(self.memory.bytes().get(usize::from(address)).copied().unwrap_or(0)),
        }
    }

    /// Does what a program has asked of the disk controller, and leaves the outcome in the job's place.
    fn do_job(&mut self, buffer: u8) -> Outcome {
        let (bytes, place) = (self.memory.bytes(), usize::from(buffer));
        let block = Block::linked_by(&bytes[JOB_BLOCKS + 2 * place..]).unwrap_or_default();
        let outcome = match bytes[place] & 0xF0 {
            ..READ_JOB => return Ok(()),
            READ_JOB => self.fetch(buffer, block),
            WRITE_JOB => self.store(buffer, block),
            job if HARMLESS_JOBS.contains(&job) => self.mechanism.disk().map(drop),
            _ => Err(Trouble::Crash(Crash::DriveCode)),
        };
        self.memory.bytes()[place] = match outcome {
            Ok(()) => JOB_DONE,
            Err(Trouble::Status(DriveStatus { code: code @ NO_HEADER..=WRONG_ID, .. })) => code - JOB_TO_DOS,
            Err(Trouble::Status(_)) => NO_SYNC - JOB_TO_DOS,
            Err(crash) => return Err(crash),
        };
        Ok(())
    }
}
