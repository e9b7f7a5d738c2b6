//! Tells a PRG that rpg64 made from anyone else's. None has room for a mark, so each goes by its code.

use fastrand::Rng;
use rpg64_emu::{C64, Cartridge, Ram, Video};

use crate::layout::crunch::is_crunched;

/// The load address, and `10 SYS2061`.
const GAME_START: &[u8] = b"\x01\x08\x0b\x08\x0a\x00\x9e2061\0\0\0";
/// The first instructions of `memory_fix`, which lower BASIC's top to the font.
const MEMORY_FIX: &[u8] = b"\xa9\x00\xa2\x38\x85\x37\x86\x38\x85\x33\x86\x34";
/// Its last ones, which leave the flag at address 2.
const FIX_FLAG_IS_SET: &[u8] = b"\x8d\x91\x02\xa9\x49\x85\x02\x60";
/// The first instructions of `rpg_sys`, each as its opcode and its length:
/// `php`, `sei`, `cld`, `sta`, `stx`, `ldx #`, `lda ,x`, `sta ,x`, `dex`, `bne`, `lda`, `ldx` and `jsr`.
#[rustfmt::skip]
const LIBRARY_GATE: [(u8, usize); 13] = [
    (0x08, 1), (0x78, 1), (0xD8, 1), (0x8D, 3), (0x8E, 3), (0xA2, 2), (0xB5, 2),
    (0x9D, 3), (0xCA, 1), (0xD0, 2), (0xAD, 3), (0xAE, 3), (0x20, 3),
];

const FORMULA_ENTRY: u16 = 0x1000;
const FORMULA_CELLS: std::ops::Range<usize> = 3..0x100;
const FORMULA_CYCLES: u64 = 1_000_000;
/// A formula need not return for inputs outside their ranges, so it is tried with bytes up to each of these.
const LARGEST_INPUT_BYTES: [u8; 8] = [1, 2, 3, 7, 15, 63, 127, 255];
const JAM: u8 = 0x02;
const PORT: u16 = 1;
const ONLY_RAM: u8 = 0x34;

pub fn is_ours(prg: &[u8]) -> bool {
    is_game(prg) || is_crunched(prg) || is_library(prg) || is_formula(prg)
}

pub fn is_our_cartridge(crt: &[u8]) -> bool {
    Cartridge::is_crt(crt) && holds(crt, GAME_START.split_at(2).1) && holds(crt, MEMORY_FIX)
}

fn is_game(prg: &[u8]) -> bool {
    prg.starts_with(GAME_START) && holds(prg, MEMORY_FIX) && holds(prg, FIX_FLAG_IS_SET)
}

fn holds(file: &[u8], code: &[u8]) -> bool {
    file.windows(code.len()).any(|window| window == code)
}

fn is_library(prg: &[u8]) -> bool {
    // The load address is the user's choice.
    let mut place = 2;
    LIBRARY_GATE.into_iter().all(|(opcode, length)| {
        place += length;
        prg.get(place - length) == Some(&opcode)
    })
}

fn is_formula(prg: &[u8]) -> bool {
    prg.starts_with(&FORMULA_ENTRY.to_le_bytes())
        && LARGEST_INPUT_BYTES.into_iter().any(|largest| only_calculates(prg, largest))
}

/// Whether it leaves a result in the zero page and returns, with no call to a ROM and no write but to a
/// formula's scratch bytes. A tune or a program that loads at the same address does more.
fn only_calculates(prg: &[u8], largest_input_byte: u8) -> bool {
    let mut c64 = C64::new(Video::Pal, Ram::Filled(JAM));
    if c64.load(prg).is_err() {
        return false;
    }
    let mut rng = Rng::with_seed(largest_input_byte.into());
    for cell in FORMULA_CELLS {
        c64.poke(cell as u16, rng.u8(..=largest_input_byte));
    }
    c64.poke(PORT, ONLY_RAM);
    c64.protect((0x0200..0xC000).chain(0xD000..=0xFFFF));
    let before = c64.ram()[FORMULA_CELLS].to_vec();
    c64.call(FORMULA_ENTRY, [0; 4], FORMULA_CYCLES).is_ok() && c64.ram()[FORMULA_CELLS] != before
}
