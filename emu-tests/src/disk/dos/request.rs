//! Takes apart what a program sends as a file's name or as a command.

use super::*;

/// The drive's buffer holds no more.
const LONGEST_REQUEST: usize = 41;

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Read,
    Write,
    Append,
    /// Reads even a file that was never closed.
    Recover,
}

/// As in `@0:NAME,S,W` or `NAME,L,` and a byte.
pub struct Request {
    pub name: Vec<u8>,
    pub replaces: bool,
    pub kind: Option<FileKind>,
    pub mode: Mode,
    pub record_length: Option<u8>,
}

/// Without the RETURN that `PRINT#` adds, and the line feed that may follow it.
pub fn trimmed(text: &[u8]) -> Outcome<&[u8]> {
    let text = match text {
        [rest @ .., RETURN] | [rest @ .., RETURN, _] if !rest.is_empty() => rest,
        _ => text,
    };
    if text.len() > LONGEST_REQUEST { Err(error(LONG_COMMAND)) } else { Ok(text) }
}

pub fn split_at(text: &[u8], separator: u8) -> Option<(&[u8], &[u8])> {
    let place = text.iter().position(|code| *code == separator)?;
    Some((&text[..place], &text[place + 1..]))
}

/// What follows the colon, if there is one. The unit has only drive 0.
pub fn after_drive(text: &[u8]) -> Outcome<Option<&[u8]>> {
    match split_at(text, b':') {
        Some(([.., b'1'], _)) => Err(error(NOT_READY)),
        parts => Ok(parts.map(|(_, rest)| rest)),
    }
}

pub fn kind_of(letter: u8) -> Option<FileKind> {
    match letter {
        b'D' => Some(FileKind::Deleted),
        b'S' => Some(FileKind::Sequential),
        b'P' => Some(FileKind::Program),
        b'U' => Some(FileKind::User),
        b'L' => Some(FileKind::Relative),
        _ => None,
    }
}

impl Dos {
    /// The name under which the disk knows a file.
    pub(super) fn name_on_disk(&self, name: &[u8]) -> Outcome<Vec<u8>> {
        Ok(self.mechanism.disk()?.name_on_disk(name))
    }

    /// Names with commas between them, each of which may have its own drive.
    pub(super) fn names_in(&self, list: &[u8]) -> Outcome<Vec<Vec<u8>>> {
        let name = |part| self.name_on_disk(after_drive(part)?.unwrap_or(part));
        list.split(|code| *code == b',').map(name).collect()
    }

    pub(super) fn parse_request(&self, channel: u8, text: &[u8]) -> Outcome<Request> {
        let file = after_drive(text)?.unwrap_or(text);
        let (name, mut options) = split_at(file, b',').unwrap_or((file, &[]));
        let name = split_at(name, b'=').map_or(name, |(before, _)| before);
        let (mut kind, mut mode, mut record_length) = (None, Mode::Read, None);
        while let Some(&letter) = options.first() {
            options = split_at(options, b',').unwrap_or_default().1;
            match self.name_on_disk(&[letter])?[0] {
                b'R' => mode = Mode::Read,
                b'W' => mode = Mode::Write,
                b'A' => mode = Mode::Append,
                b'M' => mode = Mode::Recover,
                letter => kind = kind_of(letter).or(kind),
            }
            if kind == Some(FileKind::Relative) {
                record_length = options.first().copied();
                break;
            }
        }
        if channel <= SAVE_CHANNEL {
            mode = if channel == SAVE_CHANNEL { Mode::Write } else { Mode::Read };
            kind = kind.or(Some(FileKind::Program));
        }
        Ok(Request {
            name: self.name_on_disk(name)?,
            replaces: text.starts_with(b"@"),
            kind,
            mode,
            record_length,
        })
    }
}
