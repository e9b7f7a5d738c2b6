//! The drive that needs no ROM against a 1541 that runs Commodore's.
//!
//! Both go through the same sessions, and what they answer and write is noted in lines. Those of the real one are
//! stored in `sessions.txt`. The ignored tests ask it again, and with `RECORD=1` store its answers.

use rpg64_emu::*;

use crate::sessions::SESSIONS;
use crate::support::*;

const RECORDING: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/disks/sessions.txt");
const LONGEST_SHOWN: usize = 40;

/// A user who takes notes.
pub struct Session {
    pub user: User,
    lines: Vec<String>,
}

fn shown(bytes: &[u8]) -> String {
    if bytes.len() <= LONGEST_SHOWN {
        return format!("\"{}\"", bytes.escape_ascii());
    }
    let checksum = bytes.iter().fold(0_u32, |sum, byte| sum.wrapping_mul(31).wrapping_add((*byte).into()));
    format!("{} bytes, checksum {checksum:08X}", bytes.len())
}

fn list(blocks: &[Block]) -> String {
    blocks.iter().map(|block| format!(" {}/{}", block.track, block.sector)).collect()
}

fn chain(disk: &Disk, link: &[u8]) -> Vec<Block> {
    let mut link = [link[0], link[1]];
    let mut blocks = Vec::new();
    while let Some(sector) =
        disk.sector(at(link[0], link[1])).filter(|_| !blocks.contains(&at(link[0], link[1])))
    {
        blocks.push(at(link[0], link[1]));
        link = [sector[0], sector[1]];
    }
    blocks
}

impl Session {
    pub fn note(&mut self, what: impl AsRef<[u8]>, answer: impl AsRef<str>) {
        self.lines.push(format!("{} -> {}", what.as_ref().escape_ascii(), answer.as_ref()));
    }

    pub fn insert(&mut self, disk: Disk) {
        self.user.c64.insert_disk(disk);
        self.user.c64.run(2 * SECOND);
    }

    pub fn commands(&mut self, commands: &[&str]) {
        commands.iter().for_each(|command| self.command(command));
    }

    pub fn command(&mut self, command: impl AsRef<[u8]>) {
        let status = self.user.command(&command);
        self.note(command, status);
    }

    pub fn open(&mut self, channel: u8, name: impl AsRef<[u8]>) {
        self.user.open(channel, &name);
        let status = self.user.status();
        self.note([b"open ", name.as_ref()].concat(), status);
    }

    pub fn read(&mut self, channel: u8, most: usize) {
        let (bytes, status) = (self.user.read(channel, most), self.user.status());
        self.note("read", format!("{} {status}", shown(&bytes)));
    }

    pub fn write(&mut self, channel: u8, bytes: impl AsRef<[u8]>) {
        self.user.write(channel, &bytes);
        let status = self.user.status();
        self.note(format!("write {}", bytes.as_ref().len()), status);
    }

    pub fn close(&mut self, channel: u8) {
        self.user.close(channel);
        let status = self.user.status();
        self.note("close", status);
    }

    pub fn read_file(&mut self, name: &str) {
        self.open(2, name);
        self.read(2, usize::MAX);
        self.user.close(2);
    }

    pub fn write_file(&mut self, name: &str, length: usize) {
        let status = self.user.write_file(name, noise(length));
        self.note(format!("write {length} to {name}"), status);
    }

    pub fn save(&mut self, name: &str, length: usize) {
        let status = self.user.save(name, &noise(length));
        self.note(format!("save {length} as {name}"), status);
    }

    pub fn load(&mut self, name: &str) {
        let loaded =
            self.user.load(name).map_or_else(|error| format!("error {error}"), |bytes| shown(&bytes));
        let status = self.user.status();
        self.note(format!("load {name}"), format!("{loaded} {status}"));
    }

    pub fn list(&mut self, name: &str) {
        let listing = self.user.load(name).unwrap_or_default();
        listing.chunks(32).for_each(|part| self.note(name, shown(part)));
    }

    pub fn order_of(&mut self, what: &str, work: impl FnOnce(&mut User)) {
        self.user.c64.set_drive_time(DriveTime::Real);
        let blocks = self.user.blocks_written_by(work);
        self.user.c64.set_drive_time(DriveTime::Instant);
        self.note(format!("order of {what}"), list(&blocks));
    }

    /// All that means anything. The rest of a last block holds what happened to be in the drive's buffer.
    pub fn note_disk(&mut self) {
        let disk = self.user.disk();
        let header = disk.sector(at(18, 0)).unwrap();
        let label = shown(&header[0x90..0xAB]);
        self.note("header", format!("{label}, {} free, {}", disk.free_blocks(), shown(header)));
        for block in chain(&disk, header) {
            for entry in disk.sector(block).unwrap().chunks(32).filter(|entry| entry[2] != 0) {
                let blocks = chain(&disk, &entry[3..]);
                let data = blocks.iter().flat_map(|block| match disk.sector(*block).unwrap() {
                    sector @ [0, last, ..] => &sector[..=usize::from(*last)],
                    sector => sector,
                });
                let data = shown(&data.copied().collect::<Vec<u8>>());
                let places = list(&blocks[blocks.len().saturating_sub(24)..]);
                self.note(
                    format!("entry in{}", list(&[block])),
                    format!("{} {data} at{places}", shown(&entry[2..])),
                );
                for side in chain(&disk, &entry[21..]) {
                    self.note(format!("side sector{}", list(&[side])), shown(disk.sector(side).unwrap()));
                }
            }
        }
    }
}

fn notes_of(c64: &C64) -> String {
    let notes = SESSIONS.iter().flat_map(|(name, session)| {
        let mut notes = Session { user: User::on(c64.clone(), blank()), lines: vec![format!("# {name}")] };
        notes.user.status();
        session(&mut notes);
        notes.lines
    });
    notes.map(|line| line + "\n").collect()
}

fn assert_as_recorded(c64: &C64) {
    let notes = notes_of(c64);
    pretty_assertions::assert_str_eq!(std::fs::read_to_string(RECORDING).unwrap().replace('\r', ""), notes);
}

#[test]
fn the_drive_answers_and_writes_what_a_1541_was_recorded_to() {
    assert_as_recorded(&C64::new(Video::Pal, Ram::Filled(0)));
}

#[test]
#[ignore = "needs COMMODORE_ROMS"]
fn it_does_so_over_the_lines_of_the_bus_too() {
    assert_as_recorded(&with_roms("COMMODORE_ROMS"));
}

#[test]
#[ignore = "needs DRIVE_ROMS"]
fn the_recording_is_what_a_1541_answers_and_writes() {
    let real = with_roms("DRIVE_ROMS");
    if std::env::var_os("RECORD").is_some() {
        std::fs::write(RECORDING, notes_of(&real)).unwrap();
    } else {
        assert_as_recorded(&real);
    }
}
