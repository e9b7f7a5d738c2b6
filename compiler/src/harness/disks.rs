//! Reads the steps that handle the drive, and checks the files on its disk.

use rpg64_emu::{C64, Disk, Format, Labels};
use rpg64_language::diagnostics::Checked;

use super::checks::in_hexadecimal;
use super::conditions::equal_bytes;
use super::discover::TestFile;
use super::media::DiskFile;
use super::source::NamedPath;
use super::steps::Scope;
use super::words::{Word, Words};

pub const STEPS: [&str; 5] = ["insert", "eject", "fill", "write", "drive"];
const SWITCH: [(&str, bool); 2] = [("on", true), ("off", false)];
/// What a D81 holds.
pub const MAX_BLOCKS: i64 = 3200;
pub const MAX_FILE_BYTES: i64 = MAX_BLOCKS * 254;
const BLANK: &str = "blank disk";
const NO_DISK: &str = "there is no disk in the drive";
/// Of a disk's names, in a message.
const SHOWN_NAMES: usize = 20;

pub enum DriveStep {
    Insert(DiskFile),
    Eject,
    Fill { free_blocks: u16 },
    WriteProtect(bool),
    Connect(bool),
}

pub enum FileCheck {
    IsThere,
    IsNotThere,
    Bytes { offset: usize, bytes: Vec<u8> },
}

/// `name` is one of `STEPS`.
pub fn step(name: &str, words: &mut Words, scope: &mut Scope, file: &TestFile) -> Checked<DriveStep> {
    Ok(match name {
        "insert" => DriveStep::Insert(disk_to_insert(words, scope, file)?),
        "eject" => {
            words.take("disk");
            DriveStep::Eject
        }
        "fill" => {
            words.choice(&[("disk", ())])?;
            let free = (!words.is_empty()).then(|| words.number(&Labels::default(), 0..=MAX_BLOCKS));
            DriveStep::Fill { free_blocks: free.transpose()?.unwrap_or(0) as u16 }
        }
        "write" => {
            words.choice(&[("protect", ())])?;
            DriveStep::WriteProtect(words.is_empty() || words.choice(&SWITCH)?)
        }
        _ => DriveStep::Connect(words.choice(&SWITCH)?),
    })
}

fn disk_to_insert(words: &mut Words, scope: &mut Scope, file: &TestFile) -> Checked<DiskFile> {
    let mut rest = words.clone();
    if BLANK.split(' ').all(|word| rest.take(word)) && rest.is_empty() {
        *words = rest;
        return Ok(DiskFile { path: BLANK.into(), disk: Disk::blank(Format::STANDARD, "BLANK") });
    }
    scope.programs.disk(&NamedPath::read(words, file, "a disk image, a folder or `blank disk`")?)
}

pub fn file_name(words: &mut Words) -> Checked<String> {
    match words.next("a file's name in quotes")? {
        Word { text, is_quoted: true, .. } if !text.is_empty() => Ok(text),
        word => Err(word.at.error("write the file's name in quotes, as the disk has it")),
    }
}

/// What follows `file "NAME"`.
pub fn file_check(words: &mut Words, labels: &Labels) -> Checked<FileCheck> {
    if words.is_empty() {
        return Ok(FileCheck::IsThere);
    }
    words.choice(&[("bytes", ()), ("size", ())])?;
    let starts_at_once = ["==", "="].iter().any(|sign| words.clone().take(sign));
    let offset = if starts_at_once { 0 } else { words.number(labels, 0..=MAX_FILE_BYTES)? as usize };
    Ok(FileCheck::Bytes { offset, bytes: equal_bytes(words, labels)? })
}

pub fn inserted(c64: &C64) -> Result<Disk, String> {
    c64.disk().ok_or_else(|| NO_DISK.to_owned())
}

/// Or why they cannot be read.
pub fn contents(c64: &C64, name: &str) -> Result<Vec<u8>, String> {
    let disk = inserted(c64)?;
    disk.file(name).map_err(|error| error.to_string())?.ok_or_else(|| {
        let files = disk.files().unwrap_or_default();
        let names = Vec::from_iter(files.iter().take(SHOWN_NAMES).map(|file| format!("\"{}\"", file.name)));
        match files.len() {
            0 => "there is no such file; the disk is empty".to_owned(),
            1..=SHOWN_NAMES => format!("there is no such file; the disk has {}", names.join(", ")),
            all => format!("there is no such file; the disk has {all}, from {}", names.join(", ")),
        }
    })
}

impl FileCheck {
    /// What there is instead, unless it holds.
    pub fn mismatch(&self, c64: &C64, name: &str) -> Option<String> {
        if matches!(self, Self::IsNotThere)
            && c64.disk().is_some_and(|disk| matches!(disk.file(name), Ok(None)))
        {
            return None;
        }
        match (self, contents(c64, name)) {
            (_, Err(why)) => Some(why),
            (Self::IsThere, Ok(_)) => None,
            (Self::IsNotThere, Ok(file)) => Some(format!("the file is there, with {} bytes", file.len())),
            (Self::Bytes { offset, bytes }, Ok(file)) => match file.get(*offset..offset + bytes.len()) {
                Some(actual) => (actual != bytes).then(|| format!("they are {}", in_hexadecimal(actual))),
                None => Some(format!("the file has only {} bytes", file.len())),
            },
        }
    }
}
