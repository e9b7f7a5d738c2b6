//! CRT files, and machines with one plugged in.

use rpg64_emu::*;

pub const PLAIN: u16 = 0;
pub const OCEAN: u16 = 5;
pub const MAGIC_DESK: u16 = 19;
pub const EASYFLASH: u16 = 32;
pub const GMOD2: u16 = 60;

pub const BANK: usize = 0x2000;
pub const BANK_REGISTER: u16 = 0xDE00;
pub const EASYFLASH_CONTROL: u16 = 0xDE02;
pub const SECOND: u64 = 1_000_000;

/// A packet: its bank, its address and its bytes.
pub type Chip = (u16, u16, Vec<u8>);

pub fn crt(type_number: u16, chips: &[Chip]) -> Vec<u8> {
    let mut file = b"C64 CARTRIDGE   \0\0\0\x40\x01\0".to_vec();
    file.extend(type_number.to_be_bytes());
    file.resize(0x20, 0);
    file.extend(b"TEST");
    file.resize(0x40, 0);
    for (bank, address, bytes) in chips {
        let size = bytes.len() as u16;
        file.extend(b"CHIP");
        file.extend([0, size + 16, 0, *bank, *address, size].into_iter().flat_map(u16::to_be_bytes));
        file.extend(bytes);
    }
    file
}

/// Banks at $8000, each filled with its number.
pub fn numbered_banks(count: u16) -> Vec<Chip> {
    (0..count).map(|bank| (bank, 0x8000, vec![bank as u8; BANK])).collect()
}

/// A bank for $8000 whose code, at $8009, the KERNAL starts.
pub fn with_signature(code: &[u8]) -> Vec<u8> {
    let mut bytes = [b"\x09\x80\x09\x80\xC3\xC2\xCD80", code].concat();
    bytes.resize(BANK, 0xFF);
    bytes
}

pub fn plugged_in(file: &[u8]) -> C64 {
    let mut c64 = C64::new(Video::Pal, Ram::Filled(0xEE));
    c64.insert_cartridge(Cartridge::from_crt(file).unwrap());
    c64
}

/// Keeps the processor in a loop in RAM, so that the test can act for it.
pub fn park(c64: &mut C64) {
    poke_each(c64, &[(0x200, 0x4C), (0x201, 0x00), (0x202, 0x02)]);
    c64.set_registers(Registers { a: 0, x: 0, y: 0, flags: 0x24, sp: 0xFF, pc: 0x200 });
}

pub fn parked(file: &[u8]) -> C64 {
    let mut c64 = plugged_in(file);
    park(&mut c64);
    c64
}

pub fn poke_each(c64: &mut C64, pairs: &[(u16, u8)]) {
    pairs.iter().for_each(|&(address, value)| c64.poke(address, value));
}

/// A read by the processor, with its effects.
pub fn read(c64: &mut C64, address: u16) -> u8 {
    let [low, high] = address.to_le_bytes();
    poke_each(c64, &[(0x210, 0xAD), (0x211, low), (0x212, high), (0x213, 0x60)]);
    c64.call(0x210, [0; 4], 100).unwrap();
    c64.registers().a
}
