//! What a game promises of memory, while it runs and after it has left.

use rpg64_language::diagnostics::Checked;
use rpg64_runtime::memory::{FIX_FLAG, FIXED, FONT, PROGRAM};

use crate::features::bench::Machine;
use crate::features::menu::Shell;
use crate::layout::shipping::Medium;

const PROCESSOR_PORT: u16 = 1;
const ALL_BANKS: u8 = 0x07;
const BASIC_ZERO_PAGE: std::ops::Range<u16> = 0x03..0x90;
const BASIC_VARIABLES: u16 = 45;
const BASIC_STRINGS: u16 = 51;
const BASIC_TOP: u16 = 55;
const KEY_REPEAT: u16 = 650;
const VECTORS: std::ops::Range<u16> = 0x0300..0x0334;
/// `SYS` itself stores the registers here, among the vectors.
const SYS_REGISTERS: std::ops::Range<u16> = 0x030C..0x0310;
const VIC_MEMORY: u16 = 53272;
const VIC_BORDER: u16 = 53280;
const VIC_BACKGROUND: u16 = 53281;
/// 30 is written, and the unused bit 0 reads as 1.
const SCREEN_AND_FONT: u8 = 31;

/// Any other file than a plain PRG has been checked by what it put into memory.
pub fn check_file(machine: &Machine, prg: &[u8]) -> Checked<()> {
    if Medium::of(prg) != Medium::Prg {
        return Ok(());
    }
    machine.expect("the load address", &PROGRAM.to_le_bytes()[..], &prg[..2])?;
    let end = machine.label("__HIGH_LAST__")?;
    machine.expect("the size of the file", usize::from(2 + end - PROGRAM), prg.len())
}

pub fn check_memory(machine: &Machine, shell: &Shell) -> Checked<()> {
    let c64 = &machine.c64;
    let word = |address: u16| u16::from_le_bytes([c64.peek(address), c64.peek(address + 1)]);
    machine.expect("register 53272", SCREEN_AND_FONT, c64.peek(VIC_MEMORY))?;
    machine.expect("the flag in byte 2", FIXED, c64.peek(FIX_FLAG))?;
    machine.expect("BASIC's top and strings", [FONT; 2], [BASIC_TOP, BASIC_STRINGS].map(word))?;
    let program_end = machine.label("__MAIN_LAST__")?;
    machine.expect(
        "BASIC's variables and arrays",
        [program_end; 3],
        [0, 2, 4].map(|next| word(BASIC_VARIABLES + next)),
    )?;
    let (font, unused) = (shell.font.bytes(), shell.font.unused_codes());
    let is_shown = |offset: &usize| !unused.iter().any(|codes| codes.contains(&(offset / 8)));
    let wrong_byte = (0..font.len())
        .filter(is_shown)
        .find(|offset| font[*offset] != c64.ram()[usize::from(FONT) + offset]);
    machine.expect("the first wrong byte of the font", None, wrong_byte)
}

pub fn check_colours(machine: &Machine, shell: &Shell) -> Checked<()> {
    let actual = [VIC_BORDER, VIC_BACKGROUND].map(|register| machine.c64.peek(register) & 0x0F);
    machine.expect("the border and background", [shell.border, shell.background], actual)
}

/// Everything that a game must give back to BASIC as it was, by address.
pub fn borrowed_state(machine: &Machine) -> Vec<(u16, u8)> {
    let is_moved = |address: &u16| {
        (BASIC_VARIABLES..BASIC_STRINGS + 2).contains(address) || (BASIC_TOP..BASIC_TOP + 2).contains(address)
    };
    let vectors = VECTORS.filter(|address| !SYS_REGISTERS.contains(address));
    let addresses = BASIC_ZERO_PAGE.filter(|address| !is_moved(address)).chain(vectors).chain([
        KEY_REPEAT,
        VIC_BORDER,
        VIC_BACKGROUND,
    ]);
    addresses.map(|address| (address, machine.c64.peek(address))).collect()
}

pub fn check_given_back(machine: &Machine, before: &[(u16, u8)]) -> Checked<()> {
    machine.expect(
        "the ROMs that are switched in",
        ALL_BANKS,
        machine.c64.peek(PROCESSOR_PORT) & ALL_BANKS,
    )?;
    before.iter().try_for_each(|&(address, value)| {
        machine.expect(&format!("BASIC's byte {address}"), value, machine.c64.peek(address))
    })
}
