//! What the processor sees in each 4 KB of its addresses, which its own port and a cartridge decide together.

use crate::cartridge::Mode;

const LOW_ROM: u8 = 0x01;
const HIGH_ROM: u8 = 0x02;
const CHIPS: u8 = 0x04;

#[derive(Clone, Copy, PartialEq)]
pub enum Bank {
    Ram,
    /// BASIC or the KERNAL.
    Rom,
    Characters,
    Chips,
    Cartridge,
    /// Nothing answers here.
    Open,
}

pub fn banks(port: u8, cartridge: Mode) -> [Bank; 16] {
    let [low_rom, high_rom, chips] = [LOW_ROM, HIGH_ROM, CHIPS].map(|line| port & line != 0);
    std::array::from_fn(|block| match (block, cartridge) {
        (0x0, _) => Bank::Ram,
        (0x8 | 0x9, Mode::Ultimax) => Bank::Cartridge,
        (0xD, Mode::Ultimax) => Bank::Chips,
        (0xE | 0xF, Mode::Ultimax) => Bank::Cartridge,
        (_, Mode::Ultimax) => Bank::Open,
        (0x8 | 0x9, Mode::Rom8K | Mode::Rom16K) if low_rom && high_rom => Bank::Cartridge,
        (0xA | 0xB, Mode::Rom16K) if high_rom => Bank::Cartridge,
        (0xA | 0xB, _) if low_rom && high_rom => Bank::Rom,
        (0xD, _) if (low_rom || high_rom) && chips => Bank::Chips,
        (0xD, _) if high_rom || low_rom && cartridge != Mode::Rom16K => Bank::Characters,
        (0xE | 0xF, _) if high_rom => Bank::Rom,
        _ => Bank::Ram,
    })
}
