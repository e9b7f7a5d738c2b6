//! A folder as the disk in drive 8. It is only ever read: what a program saves stays in memory.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::variables::RETURN;
use crate::C64;

pub const LOAD_CHANNEL: u8 = 0;
pub const SAVE_CHANNEL: u8 = 1;
const COMMAND_CHANNEL: u8 = 15;
/// A 1541 holds 664 blocks of 254 bytes, in 144 files with names of 16 characters.
const CAPACITY: usize = 664 * 254;
const MAX_SAVED_FILES: usize = 144;
const MAX_NAME: usize = 16;
const MAX_COMMAND: usize = 58;

const OK: &str = "00, OK,00";
const BAD_COMMAND: &str = "31,SYNTAX ERROR,00";
const BAD_NAME: &str = "33,SYNTAX ERROR,00";
const NOT_FOUND: &str = "62,FILE NOT FOUND,00";
const EXISTS: &str = "63,FILE EXISTS,00";
const FULL: &str = "72,DISK FULL,00";

#[derive(Clone)]
enum File {
    OnHost,
    Saved(Vec<u8>),
    Scratched,
    /// A link or a folder, through which a program could reach other places.
    Barred,
}

#[derive(Clone)]
pub struct Disk {
    folder: PathBuf,
    /// By their names on the host.
    files: BTreeMap<String, File>,
    channels: [Transfer; COMMAND_CHANNEL as usize],
    /// The files that were opened for writing, until they are closed.
    unclosed: BTreeSet<String>,
    status: VecDeque<u8>,
    command: Vec<u8>,
}

/// What a channel is open for.
#[derive(Clone, Default)]
enum Transfer {
    #[default]
    Nothing,
    Reading(VecDeque<u8>),
    Writing(String, Vec<u8>),
}

impl C64 {
    /// Makes the files in a folder those of drive 8, for the built-in KERNAL. The folder is never written to.
    ///
    /// `LEVEL1` finds `level1`, `level1.prg` or `level1.seq`, in either case. Links and folders are not followed.
    pub fn insert_disk(&mut self, folder: &Path) -> io::Result<()> {
        let mut files = BTreeMap::new();
        for entry in folder.read_dir()? {
            let entry = entry?;
            let file = if entry.file_type()?.is_file() { File::OnHost } else { File::Barred };
            files.insert(entry.file_name().to_string_lossy().into_owned(), file);
        }
        files.retain(|name, _| !name.starts_with('.'));
        self.kernal.disk = Some(Disk {
            folder: folder.to_owned(),
            files,
            channels: Default::default(),
            unclosed: BTreeSet::new(),
            status: status(OK),
            command: Vec::new(),
        });
        Ok(())
    }

    /// What the program has saved, each file with the path that it would have in the disk's folder.
    pub fn saved_files(&self) -> Vec<(PathBuf, Vec<u8>)> {
        let Some(disk) = &self.kernal.disk else { return Vec::new() };
        let saved = |(name, file): (&String, &File)| match file {
            File::Saved(bytes) => Some((disk.folder.join(name), bytes.clone())),
            _ => None,
        };
        disk.files.iter().filter_map(saved).collect()
    }

    /// The files that the program has opened for writing and not closed, by the paths that they would have.
    /// They are not among the [`saved_files`](Self::saved_files), as a real drive could not read them back.
    pub fn unclosed_files(&self) -> Vec<PathBuf> {
        let Some(disk) = &self.kernal.disk else { return Vec::new() };
        disk.unclosed.iter().map(|name| disk.folder.join(name)).collect()
    }
}

fn status(message: &str) -> VecDeque<u8> {
    message.bytes().chain(*b",00").chain([RETURN]).collect()
}

fn lower_case_ascii(petscii: &[u8]) -> String {
    petscii.iter().map(|code| char::from(code & 0x7F).to_ascii_lowercase()).collect()
}

fn matches(pattern: &str, host_name: &str) -> bool {
    let host_name = host_name.to_ascii_lowercase();
    let (fixed, is_open) = pattern.split_once('*').map_or((pattern, false), |(fixed, _)| (fixed, true));
    ["", ".prg", ".seq"].iter().filter_map(|extension| host_name.strip_suffix(extension)).any(|name| {
        (name.len() == fixed.len() || is_open && name.len() > fixed.len())
            && fixed.bytes().zip(name.bytes()).all(|(wanted, found)| wanted == b'?' || wanted == found)
    })
}

fn is_safe(name: &str) -> bool {
    (1..=MAX_NAME).contains(&name.len())
        && !name.starts_with('.')
        && !name.contains(|character: char| character.is_control() || r#"/\:*?"<>|"#.contains(character))
}

impl Disk {
    /// `request` is a name as in `@0:NAME,S,W`.
    pub fn open(&mut self, channel: u8, request: &[u8]) {
        if channel == COMMAND_CHANNEL {
            self.command = request.to_vec();
            return self.finish_command();
        }
        let request = lower_case_ascii(request);
        let mut parts = request.split_once(':').map_or(&request[..], |(_, rest)| rest).split(',');
        let (name, options) =
            (parts.next().unwrap_or_default(), parts.filter_map(|part| part.chars().next()));
        let options: String = options.collect();
        let transfer = if options.contains('a') {
            self.contents(name).map(|(name, bytes)| Transfer::Writing(name, bytes))
        } else if channel == SAVE_CHANNEL || options.contains('w') {
            let is_program = options.contains('p') || channel == SAVE_CHANNEL && !options.contains('s');
            self.create(name, if is_program { "prg" } else { "seq" }, request.starts_with('@'))
        } else {
            self.contents(name).map(|(_, bytes)| Transfer::Reading(bytes.into()))
        };
        self.status = status(transfer.as_ref().err().unwrap_or(&OK));
        if let Ok(Transfer::Writing(name, _)) = &transfer {
            self.unclosed.insert(name.clone());
        }
        self.channels[usize::from(channel)] = transfer.unwrap_or_default();
    }

    fn contents(&self, pattern: &str) -> Result<(String, Vec<u8>), &'static str> {
        let read = |name: &str| {
            let mut bytes = Vec::new();
            let file = std::fs::File::open(self.folder.join(name));
            file.and_then(|file| file.take(CAPACITY as u64).read_to_end(&mut bytes)).ok().map(|_| bytes)
        };
        let mut found = self.files.iter().filter(|(name, _)| matches(pattern, name));
        let found = found.find_map(|(name, file)| match file {
            File::OnHost => Some((name.clone(), read(name)?)),
            File::Saved(bytes) => Some((name.clone(), bytes.clone())),
            File::Scratched | File::Barred => None,
        });
        found.ok_or(NOT_FOUND)
    }

    fn create(&self, name: &str, extension: &str, replaces: bool) -> Result<Transfer, &'static str> {
        let host_name = match self.files.iter().find(|(host_name, _)| matches(name, host_name)) {
            _ if !is_safe(name) => return Err(BAD_NAME),
            None if name.ends_with(&format!(".{extension}")) => name.to_owned(),
            None => format!("{name}.{extension}"),
            Some((host_name, File::Scratched)) => host_name.clone(),
            Some((host_name, File::OnHost | File::Saved(_))) if replaces => host_name.clone(),
            Some(_) => return Err(EXISTS),
        };
        Ok(Transfer::Writing(host_name, Vec::new()))
    }

    /// The next byte, and whether it is the last.
    pub fn read(&mut self, channel: u8) -> Option<(u8, bool)> {
        if self.status.is_empty() {
            self.status = status(OK);
        }
        let bytes = match self.channels.get_mut(usize::from(channel)) {
            Some(Transfer::Reading(bytes)) => bytes,
            Some(Transfer::Nothing | Transfer::Writing(..)) => return None,
            None => &mut self.status,
        };
        Some((bytes.pop_front()?, bytes.is_empty()))
    }

    /// The drive does not listen on a channel that it could not open.
    pub fn is_open(&self, channel: u8) -> bool {
        !matches!(self.channels.get(usize::from(channel)), Some(Transfer::Nothing))
    }

    pub fn write(&mut self, channel: u8, byte: u8) {
        match self.channels.get_mut(usize::from(channel)) {
            Some(Transfer::Writing(_, bytes)) if bytes.len() <= CAPACITY => bytes.push(byte),
            None if self.command.len() < MAX_COMMAND => self.command.push(byte),
            _ => {}
        }
    }

    /// As on a 1541, closing the command channel closes all the others.
    pub fn close(&mut self, channel: u8) {
        if channel == COMMAND_CHANNEL {
            return (0..COMMAND_CHANNEL).for_each(|channel| self.close(channel));
        }
        let Transfer::Writing(name, bytes) = std::mem::take(&mut self.channels[usize::from(channel)]) else {
            return;
        };
        self.unclosed.remove(&name);
        let others = self.files.iter().filter(|(other, _)| **other != name);
        let sizes: Vec<usize> = others
            .filter_map(|(_, file)| if let File::Saved(bytes) = file { Some(bytes.len()) } else { None })
            .collect();
        if sizes.len() < MAX_SAVED_FILES && sizes.iter().sum::<usize>() + bytes.len() <= CAPACITY {
            self.files.insert(name, File::Saved(bytes));
        } else {
            self.status = status(FULL);
        }
    }

    /// Carries out what was written to the command channel: scratch, or initialise.
    pub fn finish_command(&mut self) {
        let command = lower_case_ascii(&std::mem::take(&mut self.command));
        match (command.chars().next(), command.trim_end_matches('\r').split_once(':')) {
            (None, _) => {}
            (Some('i'), _) => self.status = status(OK),
            (Some('s'), Some((_, pattern))) => {
                let found = self.files.iter_mut().filter(|(name, file)| {
                    matches(pattern, name) && matches!(file, File::OnHost | File::Saved(_))
                });
                let count = found.fold(0, |count, (_, file)| {
                    *file = File::Scratched;
                    count + 1
                });
                self.status = status(&format!("01, FILES SCRATCHED,{count:02}"));
            }
            _ => self.status = status(BAD_COMMAND),
        }
    }
}
