//! A user of the drive, who goes through the KERNAL as a program would.

use rpg64_emu::*;

pub const SECOND: u64 = 1_000_000;
pub const COMMANDS: u8 = 15;
/// Where saved bytes come from.
pub const SAVED_AT: u16 = 0x1000;
const PATIENCE: u64 = 300 * SECOND;
const NAME: u16 = 0xC800;
const POINTER: u8 = 0xFB;
const STATUS: u16 = 0x90;
const READ_TIMED_OUT: u8 = 0x02;
const CARRY: u8 = 0x01;

const SETLFS: u16 = 0xFFBA;
const SETNAM: u16 = 0xFFBD;
const OPEN: u16 = 0xFFC0;
const CLOSE: u16 = 0xFFC3;
const CHKIN: u16 = 0xFFC6;
const CHKOUT: u16 = 0xFFC9;
const CLRCHN: u16 = 0xFFCC;
const CHRIN: u16 = 0xFFCF;
const CHROUT: u16 = 0xFFD2;
const LOAD: u16 = 0xFFD5;
const SAVE: u16 = 0xFFD8;

/// Each file has the number of its channel. The command channel is always open.
#[derive(Clone)]
pub struct User {
    pub c64: C64,
    /// The cycles that one call may take.
    pub patience: u64,
}

/// Bytes that differ from block to block.
pub fn noise(length: usize) -> Vec<u8> {
    let mut rng = fastrand::Rng::with_seed(length as u64);
    std::iter::repeat_with(|| rng.u8(..)).take(length).collect()
}

pub fn blank() -> Disk {
    Disk::blank(Format::STANDARD, "test")
}

impl User {
    pub fn with(disk: Disk) -> Self {
        Self::on(C64::new(Video::Pal, Ram::Filled(0)), disk)
    }

    pub fn on(mut c64: C64, disk: Disk) -> Self {
        c64.insert_disk(disk);
        let mut user = Self { c64, patience: PATIENCE };
        user.open(COMMANDS, "");
        user
    }

    pub fn disk(&self) -> Disk {
        self.c64.disk().unwrap()
    }

    pub fn poke(&mut self, start: u16, bytes: &[u8]) {
        (start..).zip(bytes).for_each(|(address, byte)| self.c64.poke(address, *byte));
    }

    pub fn try_call(&mut self, routine: u16, [a, x, y]: [u8; 3]) -> Result<Registers, Stop> {
        self.c64.call(routine, [a, x, y, 0], self.patience).map(|_| self.c64.registers())
    }

    pub fn call(&mut self, routine: u16, registers: [u8; 3]) -> Registers {
        self.try_call(routine, registers).unwrap()
    }

    fn name_file(&mut self, channel: u8, name: &[u8]) {
        let [low, high] = NAME.to_le_bytes();
        self.poke(NAME, name);
        self.call(SETNAM, [name.len() as u8, low, high]);
        self.call(SETLFS, [channel, 8, channel]);
    }

    pub fn open(&mut self, channel: u8, name: impl AsRef<[u8]>) {
        self.name_file(channel, name.as_ref());
        self.call(OPEN, [0; 3]);
    }

    pub fn close(&mut self, channel: u8) {
        self.call(CLOSE, [channel, 0, 0]);
    }

    pub fn try_write(&mut self, channel: u8, bytes: impl AsRef<[u8]>) -> Result<(), Stop> {
        self.try_call(CHKOUT, [0, channel, 0])?;
        for byte in bytes.as_ref() {
            self.try_call(CHROUT, [*byte, 0, 0])?;
        }
        self.try_call(CLRCHN, [0; 3]).map(drop)
    }

    pub fn write(&mut self, channel: u8, bytes: impl AsRef<[u8]>) {
        self.try_write(channel, bytes).unwrap();
    }

    /// Up to the byte that is marked as the last, or `most` bytes.
    pub fn read(&mut self, channel: u8, most: usize) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.call(CHKIN, [0, channel, 0]);
        while self.c64.peek(STATUS) == 0 && bytes.len() < most {
            let byte = self.call(CHRIN, [0; 3]).a;
            bytes.extend((self.c64.peek(STATUS) & READ_TIMED_OUT == 0).then_some(byte));
        }
        self.call(CLRCHN, [0; 3]);
        bytes
    }

    pub fn status(&mut self) -> String {
        String::from_utf8_lossy(&self.read(COMMANDS, 100)).trim_end().to_owned()
    }

    /// Gives the status.
    pub fn command(&mut self, command: impl AsRef<[u8]>) -> String {
        self.write(COMMANDS, command);
        self.status()
    }

    /// Gives the status. `name` is as in `NOTES,S,W`.
    pub fn write_file(&mut self, name: impl AsRef<[u8]>, bytes: impl AsRef<[u8]>) -> String {
        self.open(2, name);
        self.write(2, bytes);
        self.close(2);
        self.status()
    }

    pub fn read_file(&mut self, name: &str) -> Vec<u8> {
        self.open(2, name);
        let bytes = self.read(2, usize::MAX);
        self.close(2);
        bytes
    }

    pub fn try_save(&mut self, name: &str, bytes: &[u8]) -> Result<(), Stop> {
        self.poke(SAVED_AT, bytes);
        self.poke(POINTER.into(), &SAVED_AT.to_le_bytes());
        self.name_file(1, name.as_bytes());
        let [low, high] = (SAVED_AT + bytes.len() as u16).to_le_bytes();
        self.try_call(SAVE, [POINTER, low, high]).map(drop)
    }

    /// Gives the status.
    pub fn save(&mut self, name: &str, bytes: &[u8]) -> String {
        self.try_save(name, bytes).unwrap();
        self.status()
    }

    /// Loads to [`SAVED_AT`], and gives the bytes or the KERNAL's number for the error.
    pub fn try_load(&mut self, name: &str) -> Result<Result<Vec<u8>, u8>, Stop> {
        self.name_file(0, name.as_bytes());
        let [low, high] = SAVED_AT.to_le_bytes();
        let Registers { a, x, y, flags, .. } = self.try_call(LOAD, [0, low, high])?;
        let loaded = || self.c64.ram()[SAVED_AT.into()..u16::from_le_bytes([x, y]).into()].to_vec();
        Ok(if flags & CARRY == 0 { Ok(loaded()) } else { Err(a) })
    }

    pub fn load(&mut self, name: &str) -> Result<Vec<u8>, u8> {
        self.try_load(name).unwrap()
    }
}
