//! A user of the drive, who goes through the KERNAL as a program would.

use rpg64_emu::*;

pub const SECOND: u64 = 1_000_000;
pub const COMMANDS: u8 = 15;
/// Where saved bytes come from.
pub const SAVED_AT: u16 = 0x1000;
const PATIENCE: u64 = 120 * SECOND;
/// Less than the time between two of a drive's writes.
const GLANCE: u64 = 50_000;
/// A call, and after it a jump to itself.
const CALLER: u16 = 0xC700;
const IDLE: u16 = CALLER + 3;
const JSR: u8 = 0x20;
const JMP: u8 = 0x4C;
const NAME: u16 = 0xC800;
const POINTER: u8 = 0xFB;
const STATUS: u16 = 0x90;
const READ_TIMED_OUT: u8 = 0x02;
const CARRY: u8 = 0x01;

pub const SETLFS: u16 = 0xFFBA;
const SETNAM: u16 = 0xFFBD;
pub const OPEN: u16 = 0xFFC0;
pub const CLOSE: u16 = 0xFFC3;
pub const CHKIN: u16 = 0xFFC6;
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
    /// While writes are watched: the disk as it was last seen, and the blocks that have changed.
    writes: Option<(Disk, Vec<Block>)>,
}

/// Bytes that differ from block to block.
pub fn noise(length: usize) -> Vec<u8> {
    let mut rng = fastrand::Rng::with_seed(length as u64);
    std::iter::repeat_with(|| rng.u8(..)).take(length).collect()
}

pub fn blank() -> Disk {
    Disk::blank(Format::STANDARD, "test")
}

/// With the ROMs in the folder that a variable of the environment names.
pub fn with_roms(variable: &str) -> C64 {
    let folder = std::env::var_os(variable).unwrap_or_else(|| panic!("{variable} names a folder of ROMs"));
    C64::with_roms(Video::Pal, Ram::Filled(0), Roms::read(folder.as_ref()).unwrap()).unwrap()
}

/// A copy of a disk with error bytes, by which one block has this error.
pub fn with_error(disk: &Disk, block: Block, error: u8) -> Disk {
    let codes = disk.format().blocks().map(|other| if other == block { error - 18 } else { 1 });
    Disk::from_image(&disk.image().iter().copied().chain(codes).collect::<Vec<u8>>()).unwrap()
}

pub fn at(track: u8, sector: u8) -> Block {
    Block { track, sector }
}

pub fn patch(disk: &mut Disk, block: Block, offset: usize, bytes: &[u8]) {
    let mut sector = *disk.sector(block).unwrap();
    sector[offset..][..bytes.len()].copy_from_slice(bytes);
    disk.write_sector(block, &sector);
}

impl User {
    pub fn with(disk: Disk) -> Self {
        Self::on(C64::new(Video::Pal, Ram::Filled(0)), disk)
    }

    pub fn on(mut c64: C64, disk: Disk) -> Self {
        c64.insert_disk(disk);
        let mut user = Self { c64, patience: PATIENCE, writes: None };
        let [low, high] = IDLE.to_le_bytes();
        user.poke(IDLE, &[JMP, low, high]);
        user.c64.start_at(IDLE);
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
        let [low, high] = routine.to_le_bytes();
        self.poke(CALLER, &[JSR, low, high]);
        // An interrupt may be under way.
        self.c64.run_until(SECOND, |c64| c64.registers().pc == IDLE)?;
        self.c64.set_registers(Registers { a, x, y, flags: 0, pc: CALLER, ..self.c64.registers() });
        self.wait_for_return().map(|()| self.c64.registers())
    }

    pub fn wait_for_return(&mut self) -> Result<(), Stop> {
        self.run(self.patience, |c64| c64.registers().pc == IDLE)
    }

    fn run(&mut self, cycles: u64, done: impl Fn(&C64) -> bool) -> Result<(), Stop> {
        let Some((seen, written)) = &mut self.writes else { return self.c64.run_until(cycles, done) };
        for _ in 0..cycles / GLANCE {
            let outcome = self.c64.run_until(GLANCE, &done);
            let disk = self.c64.disk().unwrap();
            for block in disk.format().blocks().filter(|block| disk.sector(*block) != seen.sector(*block)) {
                written.push(block);
            }
            *seen = disk;
            if outcome != Err(Stop::Limit) {
                return outcome;
            }
        }
        Err(Stop::Limit)
    }

    /// The blocks that change on the disk through some work, in their order.
    pub fn blocks_written_by(&mut self, work: impl FnOnce(&mut Self)) -> Vec<Block> {
        self.writes = Some((self.disk(), Vec::new()));
        work(self);
        assert_eq!(self.run(GLANCE, |_| false), Err(Stop::Limit));
        let (_, mut blocks) = self.writes.take().unwrap();
        // A real drive's sector may be seen half written.
        blocks.dedup();
        blocks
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

    pub fn try_open(&mut self, channel: u8, name: impl AsRef<[u8]>) -> Result<(), Stop> {
        self.name_file(channel, name.as_ref());
        self.try_call(OPEN, [0; 3]).map(drop)
    }

    pub fn open(&mut self, channel: u8, name: impl AsRef<[u8]>) {
        self.try_open(channel, name).unwrap();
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
    pub fn try_read(&mut self, channel: u8, most: usize) -> Result<Vec<u8>, Stop> {
        let mut bytes = Vec::new();
        if self.try_call(CHKIN, [0, channel, 0])?.flags & CARRY != 0 {
            return Ok(bytes);
        }
        while self.c64.peek(STATUS) == 0 && bytes.len() < most {
            let byte = self.try_call(CHRIN, [0; 3])?.a;
            bytes.extend((self.c64.peek(STATUS) & READ_TIMED_OUT == 0).then_some(byte));
        }
        self.try_call(CLRCHN, [0; 3]).map(|_| bytes)
    }

    pub fn read(&mut self, channel: u8, most: usize) -> Vec<u8> {
        self.try_read(channel, most).unwrap()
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
