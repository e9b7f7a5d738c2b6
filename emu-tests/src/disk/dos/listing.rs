//! The directory as the BASIC program that `LOAD"$",8` gives.

use super::request::{self, split_at};
use super::*;

const LOAD_ADDRESS: [u8; 2] = [0x01, 0x04];
/// BASIC works the links out again, so any will do that does not end the program.
const ANY_LINK: [u8; 2] = [1, 1];
const END_OF_PROGRAM: [u8; 2] = [0, 0];
const REVERSE_ON: u8 = 0x12;
const FILE_LINE_LENGTH: usize = 27;
const LAST_LINE: &[u8] = b"BLOCKS FREE.             ";

fn line(number: u16, text: &[u8]) -> Vec<u8> {
    [&ANY_LINK, &number.to_le_bytes(), text, &[0]].concat()
}

fn title(label: &[u8]) -> Vec<u8> {
    let label: Vec<u8> = label.iter().map(|code| if *code == PADDING { b' ' } else { *code }).collect();
    let (name, rest) = label.split_at(NAME_LENGTH);
    line(0, &[&[REVERSE_ON, b'"'], name, b"\" ", &rest[2..]].concat())
}

fn file_line(entry: &Entry) -> Vec<u8> {
    let indent = match entry.blocks() {
        ..10 => 3,
        10..100 => 2,
        _ => 1,
    };
    // The quote ends at the first padding. Some disks have more to show after that.
    let mut name = [entry.padded_name(), &[PADDING]].concat();
    let end = name.iter().position(|code| [PADDING, b'"'].contains(code)).unwrap_or(NAME_LENGTH);
    name[end] = b'"';
    name[end..].iter_mut().for_each(|code| *code &= 0x7F);
    let mut text = [&b"   "[..indent], b"\"", &name].concat();
    text.push(if entry.is(CLOSED) { b' ' } else { b'*' });
    text.extend(entry.kind().to_string().bytes());
    text.push(if entry.is(LOCKED) { b'<' } else { b' ' });
    text.resize(FILE_LINE_LENGTH, b' ');
    line(entry.blocks(), &text)
}

impl Dos {
    /// `choice` follows the `$`, as in `0:A*,B*=S`.
    pub(super) fn listing(&mut self, choice: &[u8]) -> Outcome<Vec<u8>> {
        let choice = match (request::after_drive(choice)?, choice) {
            (Some(choice), _) => choice,
            (None, [] | [b'0']) => b"*",
            (None, [b'1']) => return Err(error(NOT_READY)),
            (None, _) => choice,
        };
        let (patterns, kind) = split_at(choice, b'=').unwrap_or((choice, &[]));
        let kind =
            kind.first().and_then(|letter| request::kind_of(if *letter == b'R' { b'L' } else { *letter }));
        let patterns = self.names_in(patterns)?;
        let mut program = [&LOAD_ADDRESS[..], &title(self.bam()?.label())].concat();
        for entry in self.entries()? {
            let is_named = patterns.iter().any(|pattern| names::matches(pattern, entry.name()));
            if is_named && kind.is_none_or(|kind| kind == entry.kind()) {
                program.extend(file_line(&entry));
            }
        }
        program.extend(line(self.bam()?.free_blocks(), LAST_LINE));
        program.extend(END_OF_PROGRAM);
        Ok(program)
    }
}
