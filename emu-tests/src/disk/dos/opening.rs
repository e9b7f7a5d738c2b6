//! Opens a channel for what a name asks for.

use super::request::{self, Mode, Request};
use super::*;

/// The drive's memory has room for no more.
const MOST_OPEN_FILES: usize = 3;

impl Dos {
    pub(super) fn open_channel(&mut self, number: u8, text: &[u8]) -> Outcome {
        let text = request::trimmed(text)?;
        self.channels.remove(&number);
        let channel = match text {
            [b'#', wanted @ ..] => Channel::Buffer(self.open_buffer(wanted)?),
            _ if self.is_out_of_channels()? => return Err(error(NO_CHANNEL)),
            [b'$', choice @ ..] if number == LOAD_CHANNEL => Channel::Listing(self.listing(choice)?.into()),
            [b'$', ..] => {
                let header = self.bam()?.format.header();
                Channel::Reading(Reader::new(&mut self.mechanism, Some(header), None)?)
            }
            [b'*', ..] if number == LOAD_CHANNEL => self.open_any_program()?,
            _ => self.open_file(number, &self.parse_request(number, text)?)?,
        };
        self.channels.insert(number, channel);
        Ok(())
    }

    fn is_out_of_channels(&self) -> Outcome<bool> {
        let is_small = matches!(self.mechanism.format()?, Format::D64 { .. } | Format::D71);
        Ok(is_small && self.channels.len() >= MOST_OPEN_FILES)
    }

    /// The one that was loaded or saved last, or else the first.
    fn open_any_program(&mut self) -> Outcome<Channel> {
        if self.last_program.is_some() {
            return Ok(Channel::Reading(Reader::new(&mut self.mechanism, self.last_program, None)?));
        }
        let entry = self.find_where(|entry| entry.kind() == FileKind::Program)?.ok_or(error(NOT_FOUND))?;
        if !entry.is(CLOSED) {
            return Err(error(UNCLOSED));
        }
        self.open_to_read(LOAD_CHANNEL, &entry)
    }

    fn open_file(&mut self, number: u8, request: &Request) -> Outcome<Channel> {
        if request.name.is_empty() && request.mode == Mode::Write {
            return Err(error(NO_NAME));
        }
        let Some(entry) = self.find(&request.name)? else { return self.open_new(number, request) };
        let is_relative = entry.kind() == FileKind::Relative;
        // A folder's files have whatever type is asked for, since their endings say little.
        let is_of_any_kind =
            self.mechanism.disk()?.is_folder() && !is_relative && request.kind != Some(FileKind::Relative);
        let is_of_kind = |kind| kind == entry.kind() || is_of_any_kind;
        match request.mode {
            Mode::Write if !request.replaces && names::is_pattern(&request.name) => Err(error(BAD_NAME)),
            Mode::Write if !request.replaces => Err(error(EXISTS)),
            Mode::Write if is_relative || !is_of_kind(request.kind.unwrap_or(FileKind::Sequential)) => {
                Err(error(WRONG_TYPE))
            }
            Mode::Write => {
                let writer = self.replace(entry)?;
                Ok(self.note_saving(number, writer))
            }
            Mode::Read | Mode::Append if !entry.is(CLOSED) => Err(error(UNCLOSED)),
            _ if !request.kind.is_none_or(is_of_kind) => Err(error(WRONG_TYPE)),
            _ if is_relative => Ok(Channel::Records(self.open_records(entry, request.record_length)?)),
            Mode::Append => Ok(Channel::Writing(self.append(entry)?)),
            Mode::Read | Mode::Recover => self.open_to_read(number, &entry),
        }
    }

    fn open_new(&mut self, number: u8, request: &Request) -> Outcome<Channel> {
        if request.mode != Mode::Write && request.record_length.is_none() {
            return Err(error(NOT_FOUND));
        }
        if names::is_pattern(&request.name) {
            return Err(error(BAD_NAME));
        }
        if request.kind == Some(FileKind::Relative) {
            let length = request.record_length.unwrap_or(0);
            return Ok(Channel::Records(self.create_records(&request.name, length)?));
        }
        let writer = self.create(&request.name, request.kind.unwrap_or(FileKind::Sequential))?;
        Ok(self.note_saving(number, writer))
    }

    fn note_saving(&mut self, number: u8, writer: Writer) -> Channel {
        if number == SAVE_CHANNEL {
            self.last_program = Some(writer.block);
        }
        Channel::Writing(writer)
    }

    fn open_to_read(&mut self, number: u8, entry: &Entry) -> Outcome<Channel> {
        let reader = Reader::new(&mut self.mechanism, entry.link(FIRST_BLOCK), Some(entry.slot))?;
        if number == LOAD_CHANNEL {
            self.last_program = entry.link(FIRST_BLOCK);
        }
        Ok(Channel::Reading(reader))
    }

    pub(super) fn is_open(&self, slot: Slot) -> bool {
        self.channels.values().any(|channel| match channel {
            Channel::Reading(reader) => reader.slot == Some(slot),
            Channel::Writing(writer) => writer.slot == slot,
            Channel::Records(records) => records.slot() == slot,
            Channel::Listing(_) | Channel::Buffer(_) => false,
        })
    }
}
