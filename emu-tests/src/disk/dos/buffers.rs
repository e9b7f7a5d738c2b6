//! Channels that were opened as `#`, and the commands that work on single blocks.

use super::memory::BUFFERS;
use super::request::split_at;
use super::*;

/// The BAM has the last buffer.
const FREE_BUFFERS: u8 = BUFFERS - 1;
/// With no colon, a command's numbers start here.
const FIRST_NUMBER: usize = 3;
const CURSOR_RIGHT: u8 = 0x1D;

#[derive(Clone)]
pub struct Buffer {
    number: u8,
    pointer: u8,
    /// The place of the last byte to read, after which reading starts again at 1.
    last: u8,
    /// It is fetched ahead, so later writes do not change it.
    pub offer: Offer,
}

impl Buffer {
    pub fn put(&mut self, memory: &mut Memory, byte: u8) {
        memory.buffer_mut(self.number)[usize::from(self.pointer)] = byte;
        self.pointer = self.pointer.wrapping_add(1);
    }

    pub fn advance(&mut self, memory: &Memory) {
        self.point_at(memory, if self.pointer == self.last { 1 } else { self.pointer.wrapping_add(1) });
    }

    fn point_at(&mut self, memory: &Memory, pointer: u8) {
        let byte = memory.buffer(self.number)[usize::from(pointer)];
        (self.pointer, self.offer) = (pointer, Offer { byte, is_last: pointer == self.last });
    }
}

/// Four decimal numbers, with 0 for any that is missing.
fn numbers(text: &[u8]) -> [u8; 4] {
    let is_separator = |code: &u8| [b' ', b',', CURSOR_RIGHT].contains(code);
    let value = |word: &[u8]| {
        let digits = word.iter().take_while(|code| code.is_ascii_digit());
        digits.fold(0_u8, |value, digit| value.wrapping_mul(10).wrapping_add(digit - b'0'))
    };
    let mut values = text.split(is_separator).filter(|word| !word.is_empty()).map(value);
    std::array::from_fn(|_| values.next().unwrap_or(0))
}

fn operands(command: &[u8]) -> [u8; 4] {
    numbers(split_at(command, b':').map_or(command.get(FIRST_NUMBER..).unwrap_or_default(), |(_, rest)| rest))
}

impl Dos {
    /// The first byte that it gives is its number.
    pub(super) fn open_buffer(&mut self, wanted: &[u8]) -> Outcome<Buffer> {
        let is_free = |number: &u8| {
            let has_it =
                |channel: &Channel| matches!(channel, Channel::Buffer(buffer) if buffer.number == *number);
            !self.channels.values().any(has_it)
        };
        let is_wanted = |number: &u8| wanted.is_empty() || numbers(wanted)[0] == *number;
        let number = (0..FREE_BUFFERS).rev().filter(is_wanted).find(is_free).ok_or(error(NO_CHANNEL))?;
        Ok(Buffer { number, pointer: 1, last: u8::MAX, offer: Offer { byte: number, is_last: false } })
    }

    pub(super) fn obey_block_command(&mut self, command: &[u8]) -> Outcome {
        let (_, name) = split_at(command, b'-').ok_or(error(BAD_COMMAND))?;
        let [first, second, third, _] = operands(command);
        match name.first() {
            Some(b'A') => self.allocate(Block { track: second, sector: third }),
            Some(b'F') => {
                let block = self.mapped(Block { track: second, sector: third })?;
                self.bam().map(|bam| bam.set_free(block, true))
            }
            Some(b'P') => self.with_buffer(first, |dos, buffer| {
                buffer.point_at(&dos.memory, second);
                Ok(())
            }),
            Some(b'R') => self.read_counted_block(command),
            Some(b'W') => self.write_counted_block(command),
            Some(b'E') => Err(Trouble::Crash(Crash::DriveCode)),
            _ => Err(error(BAD_COMMAND)),
        }
    }

    fn mapped(&mut self, block: Block) -> Outcome<Block> {
        if self.bam()?.has(block) { Ok(block) } else { Err(error_at(OFF_THE_DISK, block)) }
    }

    /// If the block is taken, the error names the next one that is free.
    fn allocate(&mut self, wanted: Block) -> Outcome {
        self.mapped(wanted)?;
        let bam = self.bam()?;
        match bam.format.blocks().find(|block| *block >= wanted && bam.is_free(*block)) {
            Some(block) if block == wanted => {
                bam.set_free(block, false);
                Ok(())
            }
            other => Err(error_at(NO_BLOCK, other.unwrap_or_default())),
        }
    }

    fn with_buffer(&mut self, channel: u8, work: impl FnOnce(&mut Self, &mut Buffer) -> Outcome) -> Outcome {
        let Some(Channel::Buffer(mut buffer)) = self.channels.get(&channel).cloned() else {
            return Err(error(NO_CHANNEL));
        };
        let outcome = work(self, &mut buffer);
        self.channels.insert(channel, Channel::Buffer(buffer));
        outcome
    }

    /// For a command that gives a channel, the drive, a track and a sector.
    fn with_block(&mut self, command: &[u8], work: fn(&mut Self, &mut Buffer, Block) -> Outcome) -> Outcome {
        let [channel, _, track, sector] = operands(command);
        self.with_buffer(channel, |dos, buffer| work(dos, buffer, Block { track, sector }))
    }

    /// A block with a wrong checksum is read all the same.
    pub(super) fn fetch(&mut self, buffer: u8, block: Block) -> Outcome {
        let outcome = self.mechanism.read(block).map(drop);
        if matches!(outcome, Ok(()) | Err(Trouble::Status(DriveStatus { code: BAD_CHECKSUM, .. }))) {
            *self.memory.buffer_mut(buffer) = self.mechanism.latest(block)?;
        }
        outcome
    }

    pub(super) fn store(&mut self, buffer: u8, block: Block) -> Outcome {
        self.mechanism.write(block, self.memory.buffer(buffer))
    }

    /// `U1`
    pub(super) fn read_whole_block(&mut self, command: &[u8]) -> Outcome {
        self.with_block(command, |dos, buffer, block| {
            dos.fetch(buffer.number, block)?;
            buffer.last = u8::MAX;
            buffer.point_at(&dos.memory, 0);
            Ok(())
        })
    }

    /// `U2`
    pub(super) fn write_whole_block(&mut self, command: &[u8]) -> Outcome {
        self.with_block(command, |dos, buffer, block| dos.store(buffer.number, block))
    }

    /// `B-R`, for which a block's first byte is the place of its last.
    fn read_counted_block(&mut self, command: &[u8]) -> Outcome {
        self.with_block(command, |dos, buffer, block| {
            dos.fetch(buffer.number, block)?;
            buffer.last = dos.memory.buffer(buffer.number)[0];
            buffer.point_at(&dos.memory, 1);
            Ok(())
        })
    }

    /// `B-W`
    fn write_counted_block(&mut self, command: &[u8]) -> Outcome {
        self.with_block(command, |dos, buffer, block| {
            dos.memory.buffer_mut(buffer.number)[0] = buffer.pointer.wrapping_sub(1).max(1);
            dos.store(buffer.number, block)?;
            buffer.point_at(&dos.memory, 1);
            Ok(())
        })
    }
}
