//! The built-in KERNAL against Commodore's.
//!
//! The same calls are made on both, and each call is written down as a line: the registers that it left, and
//! what it changed. Some of what the real ones wrote is stored beside this file, so that the ordinary tests need
//! nothing. The ignored tests ask the real ones again, and with `RECORD=1` store their answers.

mod drive;
mod observer;
mod recording;
mod routines;
mod session;
mod shortcuts;
mod start;

use rpg64_emu::{C64, Ram, Roms, Video};

fn with_commodores_roms(video: Video) -> C64 {
    let folder =
        std::env::var_os("COMMODORE_ROMS").expect("COMMODORE_ROMS names a folder of Commodore's ROMs");
    C64::with_roms(video, Ram::Filled(0), Roms::read(folder.as_ref()).unwrap()).unwrap()
}

const ENTRY: u16 = 2061;

/// `10 SYS2061`, and the code.
fn prg(code: &[u8]) -> Vec<u8> {
    [b"\x01\x08\x0b\x08\x0a\x00\x9e2061\0\0\0", code].concat()
}

/// Loads and runs a PRG as far as the first instruction of its machine code.
fn at_entry(mut c64: C64, prg: &[u8], entry: u16) -> C64 {
    c64.load(prg).unwrap();
    c64.start().unwrap();
    c64.run_until(1_000_000, |c64| c64.registers().pc == entry).unwrap();
    c64
}

/// The addresses of the routines.
mod entries {
    pub const STROUT: u16 = 0xAB1E;
    pub const LINPRT: u16 = 0xBDCD;
    pub const RESET_EDITOR: u16 = 0xE518;
    pub const CLEAR_IN_COLOUR: u16 = 0xE536;
    pub const CLEAR: u16 = 0xE544;
    pub const HOME: u16 = 0xE566;
    pub const POINT_AT_CURSOR: u16 = 0xE56C;
    pub const RESET_VIDEO: u16 = 0xE5A0;
    pub const TAKE_KEY: u16 = 0xE5B4;
    pub const PRINT: u16 = 0xE716;
    pub const SCROLL: u16 = 0xE8EA;
    pub const CLEAR_ROW: u16 = 0xE9FF;
    pub const POINT_AT_COLOURS: u16 = 0xEA24;
    pub const TAKE_ANY_KEY: u16 = 0xF142;
    pub const NMI: u16 = 0xFE43;
    pub const IRQ: u16 = 0xFF48;
    pub const CINT: u16 = 0xFF81;
    pub const IOINIT: u16 = 0xFF84;
    pub const RAMTAS: u16 = 0xFF87;
    pub const RESTOR: u16 = 0xFF8A;
    pub const VECTOR: u16 = 0xFF8D;
    pub const SETMSG: u16 = 0xFF90;
    pub const SECOND: u16 = 0xFF93;
    pub const TKSA: u16 = 0xFF96;
    pub const MEMTOP: u16 = 0xFF99;
    pub const MEMBOT: u16 = 0xFF9C;
    pub const SCNKEY: u16 = 0xFF9F;
    pub const SETTMO: u16 = 0xFFA2;
    pub const ACPTR: u16 = 0xFFA5;
    pub const CIOUT: u16 = 0xFFA8;
    pub const UNTLK: u16 = 0xFFAB;
    pub const UNLSN: u16 = 0xFFAE;
    pub const LISTEN: u16 = 0xFFB1;
    pub const TALK: u16 = 0xFFB4;
    pub const READST: u16 = 0xFFB7;
    pub const SETLFS: u16 = 0xFFBA;
    pub const SETNAM: u16 = 0xFFBD;
    pub const OPEN: u16 = 0xFFC0;
    pub const CLOSE: u16 = 0xFFC3;
    pub const CHKIN: u16 = 0xFFC6;
    pub const CHKOUT: u16 = 0xFFC9;
    pub const CLRCHN: u16 = 0xFFCC;
    pub const CHRIN: u16 = 0xFFCF;
    pub const CHROUT: u16 = 0xFFD2;
    pub const LOAD: u16 = 0xFFD5;
    pub const SAVE: u16 = 0xFFD8;
    pub const SETTIM: u16 = 0xFFDB;
    pub const RDTIM: u16 = 0xFFDE;
    pub const STOP: u16 = 0xFFE1;
    pub const GETIN: u16 = 0xFFE4;
    pub const CLALL: u16 = 0xFFE7;
    pub const UDTIM: u16 = 0xFFEA;
    pub const SCREEN: u16 = 0xFFED;
    pub const PLOT: u16 = 0xFFF0;
    pub const IOBASE: u16 = 0xFFF3;
}
