//! The bytes of the ROMs that can be known without having them: vectors, and tables that follow from
//! arithmetic or from the keyboard's layout.

use super::printing::COLOUR_CODES;
use super::routines::HOOKS;
use super::{COLD_START, IRQ_ENTRY, NMI_ENTRY, RESET, WARM_START};
use crate::cpu::NMI_VECTOR;
use crate::keyboard::Layout;
use crate::screen::{COLUMNS, ROWS};

const BASIC_VECTORS: u16 = 0xA000;
const COLOUR_CODE_TABLE: u16 = 0xE8DA;
const KEY_TABLE_POINTERS: u16 = 0xEB79;
/// The low byte of the address of each row of the screen.
const ROW_TABLE: u16 = 0xECF0;
/// What RESTOR copies to the vectors from $0314.
pub const HOOK_TABLE: u16 = 0xFD30;

/// Where the table is that gives each key's code in a layout.
pub fn key_table(layout: Layout) -> u16 {
    match layout {
        Layout::Plain => 0xEB81,
        Layout::Shifted => 0xEBC2,
        Layout::Commodore => 0xEC03,
        Layout::Control => 0xEC78,
    }
}

pub fn known_byte(address: u16) -> Option<u8> {
    let offset_from = |start: u16| usize::from(address.wrapping_sub(start));
    let in_words = |start: u16, words: &[u16]| {
        let offset = offset_from(start);
        words.get(offset / 2).map(|word| word.to_le_bytes()[offset % 2])
    };
    let row = offset_from(ROW_TABLE);
    in_words(NMI_VECTOR, &[NMI_ENTRY, RESET, IRQ_ENTRY])
        .or_else(|| in_words(BASIC_VECTORS, &[COLD_START, WARM_START]))
        .or_else(|| in_words(HOOK_TABLE, &HOOKS))
        .or_else(|| in_words(KEY_TABLE_POINTERS, &Layout::ALL.map(key_table)))
        .or_else(|| (row < ROWS).then_some((row * COLUMNS) as u8))
        .or_else(|| COLOUR_CODES.get(offset_from(COLOUR_CODE_TABLE)).copied())
        .or_else(|| Layout::ALL.into_iter().find_map(|layout| layout.entry(offset_from(key_table(layout)))))
}
