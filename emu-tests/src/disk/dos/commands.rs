//! The commands of channel 15, and those of them that work on whole files.

use super::request::{self, split_at};
use super::*;

/// The user commands, by the low four bits of their character, so that `U1` is also `UA`.
const READ_BLOCK: u8 = 1;
const WRITE_BLOCK: u8 = 2;
const JUMPS_INTO_BUFFER: std::ops::RangeInclusive<u8> = 3..=8;
const WARM_RESET: u8 = 9;
const COLD_RESET: u8 = 10;
/// After a cold reset the drive tests its memory for this many of the computer's cycles.
const SELF_TEST: u64 = 1_000_000;

/// What follows the colon.
pub fn operand(command: &[u8]) -> Outcome<&[u8]> {
    request::after_drive(command)?.ok_or(error(NO_NAME))
}

impl Dos {
    pub(super) fn obey(&mut self, whole: &[u8]) -> Outcome {
        let command = request::trimmed(whole)?;
        match command {
            [] => Ok(()),
            [b'I', ..] => self.initialise(),
            [b'V', ..] => self.validate(),
            [b'N', ..] => self.format(operand(command)?),
            [b'S', ..] => self.scratch(operand(command)?),
            [b'R', ..] => self.rename(operand(command)?),
            [b'C', ..] if command.contains(&b':') => self.copy(operand(command)?),
            [b'B', ..] => self.obey_block_command(command),
            [b'U', ..] => self.obey_user_command(command),
            // Their last byte is a number, even if it looks like RETURN.
            [b'M', ..] => self.obey_memory_command(whole, command.len()),
            [b'P', ..] => self.position(&whole[1..], command.len() - 1),
            [b'&', ..] => Err(Trouble::Crash(Crash::DriveCode)),
            _ => Err(error(BAD_COMMAND)),
        }
    }

    fn obey_user_command(&mut self, command: &[u8]) -> Outcome {
        match command.get(1).ok_or(error(BAD_COMMAND))? & 0x0F {
            READ_BLOCK => self.read_whole_block(command),
            WRITE_BLOCK => self.write_whole_block(command),
            number if JUMPS_INTO_BUFFER.contains(&number) => Err(Trouble::Crash(Crash::DriveCode)),
            // These two choose the bus's speed for a VIC-20 or a C64.
            WARM_RESET if matches!(command.get(2), Some(b'+' | b'-')) => Ok(()),
            number @ (WARM_RESET | COLD_RESET) => {
                self.mechanism.spend(if number == COLD_RESET { SELF_TEST } else { 0 });
                self.reset();
                Ok(())
            }
            0 => Ok(()),
            _ => Err(error(BAD_COMMAND)),
        }
    }

    /// Open files are forgotten, and so is what the BAM has gained since it was written.
    pub(super) fn initialise(&mut self) -> Outcome {
        self.channels.retain(|number, _| *number == LOAD_CHANNEL);
        self.bam = None;
        let header = self.format_or_no_sync()?.header();
        self.mechanism.seek(header)?;
        self.bam().map(drop)
    }

    /// These commands find that there is no disk by failing to read it.
    pub(super) fn format_or_no_sync(&self) -> Outcome<Format> {
        self.mechanism.format().map_err(|_| error_at(NO_SYNC, Format::STANDARD.header()))
    }

    /// Spares a file that is locked or open. An unclosed file's blocks are not known, and are left as they are.
    fn scratch(&mut self, list: &[u8]) -> Outcome {
        let (patterns, mut count) = (self.names_in(list)?, 0_u8);
        for entry in self.entries()? {
            let is_named = patterns.iter().any(|pattern| names::matches(pattern, entry.name()));
            if is_named && !entry.is(LOCKED) && !self.is_open(entry.slot) {
                self.vacate(entry)?;
                if entry.is(CLOSED) {
                    self.mark_file(&entry, true)?;
                    self.write_bam()?;
                }
                count = count.wrapping_add(1);
            }
        }
        self.set_status(DriveStatus { code: SCRATCHED, track: count, sector: 0 });
        Ok(())
    }

    pub(super) fn vacate(&mut self, mut entry: Entry) -> Outcome {
        entry.vacate();
        self.write_entry(&entry)
    }

    /// For `NEW=OLD,OTHER`, gives the new name, which no file has yet, and the entries of the others.
    fn target_and_sources(&mut self, operand: &[u8]) -> Outcome<(Vec<u8>, Vec<Entry>)> {
        let (target, sources) = split_at(operand, b'=').ok_or(error(BAD_SYNTAX))?;
        if names::is_pattern(operand) || target.contains(&b',') {
            return Err(error(BAD_SYNTAX));
        }
        if target.is_empty() {
            return Err(error(NO_NAME));
        }
        let (target, sources) = (self.name_on_disk(target)?, self.names_in(sources)?);
        let sources = sources.iter().map(|name| self.find(name)?.ok_or(error(NOT_FOUND)));
        let sources = sources.collect::<Outcome<_>>()?;
        if self.find(&target)?.is_some() { Err(error(EXISTS)) } else { Ok((target, sources)) }
    }

    fn rename(&mut self, operand: &[u8]) -> Outcome {
        let (name, sources) = self.target_and_sources(operand)?;
        let [mut entry] = sources[..] else { return Err(error(BAD_SYNTAX)) };
        entry.rename(&name);
        self.write_entry(&entry)
    }

    /// Several files are joined. The copy has the type of the first.
    fn copy(&mut self, operand: &[u8]) -> Outcome {
        let (name, sources) = self.target_and_sources(operand)?;
        let is_relative = |entry: &Entry| entry.kind() == FileKind::Relative;
        let mut bytes = Vec::new();
        for source in &sources {
            if !source.is(CLOSED) {
                return Err(error(UNCLOSED));
            }
            if is_relative(source) != is_relative(&sources[0]) {
                return Err(error(WRONG_TYPE));
            }
            bytes.extend(self.contents(source)?);
        }
        match sources[0].kind() {
            FileKind::Relative => self.write_relative_file(&name, sources[0].record_length(), &bytes),
            kind => self.write_file(&name, kind, &bytes),
        }
        .map(drop)
    }
}
