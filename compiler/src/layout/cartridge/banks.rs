//! What an EasyFlash holds, and the CRT file that gives it to an emulator or a flashing tool.

use std::ops::Range;

pub const BANKS: usize = 64;
/// A bank has this much in each of two chips, which the processor sees one after the other.
pub const CHIP_BYTES: usize = 0x2000;
pub const BANK_BYTES: usize = 2 * CHIP_BYTES;
pub const BANK_ADDRESS: usize = 0x8000;
pub const CHIP_ADDRESSES: [usize; 2] = [BANK_ADDRESS, BANK_ADDRESS + CHIP_BYTES];
const ERASED: u8 = 0xFF;

const SIGNATURE: &[u8] = b"C64 CARTRIDGE   ";
const HEADER_BYTES: u32 = 0x40;
const VERSION: u16 = 0x0100;
const EASYFLASH: u16 = 32;
/// EXROM is high and GAME is low at the reset.
const ULTIMAX_LINES: [u8; 2] = [1, 0];
const NAME_PLACE: usize = 0x20;
const PACKET_SIGNATURE: &[u8] = b"CHIP";
const PACKET_BYTES: u32 = 0x10 + CHIP_BYTES as u32;
const FLASH_CHIP: usize = 2;

/// All banks in a row.
pub struct Banks(Vec<u8>);

impl Banks {
    pub fn erased() -> Self {
        Self(vec![ERASED; BANKS * BANK_BYTES])
    }

    /// Bytes that do not end within the bank run on into the next.
    pub fn put(&mut self, bank: usize, address: usize, bytes: &[u8]) {
        self.0[bank * BANK_BYTES + address - BANK_ADDRESS..][..bytes.len()].copy_from_slice(bytes);
    }

    /// It has the `needed` banks, and any others that are not erased. `name` is ASCII.
    pub fn crt(&self, name: &str, needed: Range<usize>) -> Vec<u8> {
        let numbers = [&HEADER_BYTES.to_be_bytes()[..], &VERSION.to_be_bytes(), &EASYFLASH.to_be_bytes()];
        let mut file = [SIGNATURE, &numbers.concat(), &ULTIMAX_LINES].concat();
        file.resize(NAME_PLACE, 0);
        file.extend(name.to_ascii_uppercase().bytes());
        file.resize(HEADER_BYTES as usize, 0);
        for (bank, chips) in self.0.chunks(BANK_BYTES).enumerate() {
            for (address, bytes) in CHIP_ADDRESSES.into_iter().zip(chips.chunks(CHIP_BYTES)) {
                if needed.contains(&bank) || bytes.iter().any(|byte| *byte != ERASED) {
                    let fields =
                        [FLASH_CHIP, bank, address, CHIP_BYTES].map(|field| (field as u16).to_be_bytes());
                    file.extend(
                        [PACKET_SIGNATURE, &PACKET_BYTES.to_be_bytes(), &fields.concat(), bytes].concat(),
                    );
                }
            }
        }
        file
    }
}
