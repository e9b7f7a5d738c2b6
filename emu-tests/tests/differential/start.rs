//! The state in which `RUN` hands over to machine code.

use std::ops::RangeInclusive;

use rpg64_emu::{C64, Ram, Registers, Video};

use crate::observer::describe;
use crate::{at_entry, recording, with_commodores_roms};

const RECORDING: &str = "start.txt";

const NOT_COMPARED: [RangeInclusive<usize>; 11] = [
    // BASIC's working bytes, which hold junk in the built-in machine.
    0x07..=0x12,
    0x19..=0x2A,
    0x43..=0x52,
    0x55..=0x72,
    // Code and a number that are copied from the ROM.
    0x73..=0x79,
    0x7C..=0x8F,
    // The clock, and what depends on the lines that were typed and printed before.
    0xA0..=0xA2,
    0xC8..=0xCA,
    0xD1..=0xD6,
    0xF3..=0xF4,
    0x0200..=0x0258,
];

/// The text of each line after the first's link, which is wrong as it often is. `$9E` is `SYS`, `$8F` is `REM`.
const PROGRAMS: [&[u8]; 10] = [
    b"\x9e2304",
    b"\x9e 2304 (2)",
    b"\x9e(2304) BY ME",
    b"\x9e23.04E2",
    b"\x9e2 3 0 4.9:\x8f",
    b"::\x9e230400E\xab2",
    b"\x9e2048\xaa2\xae4\xac(17\xab1)",
    b"\x9e\xc2(43)\xaa256\xac\xc2(44)\xaa255",
    b"\x9e\xff\xac733.5",
    b"\x8f HELLO\0\x01\x01\x14\x00\x9e2304",
];
const ENTRY: u16 = 2304;

fn states(machine: &C64) -> Vec<String> {
    let state = |text: &[u8]| {
        let mut prg = [b"\x01\x08\xff\xff\x0a\x00", text].concat();
        prg.resize(2 + usize::from(ENTRY) - 0x0801, 0);
        prg.push(0xEA);
        let c64 = at_entry(machine.clone(), &prg, ENTRY);
        let Registers { a, x, y, flags, sp, .. } = c64.registers();
        let (stack, program) = (0x0101 + usize::from(sp)..0x01FB, 0x0800..0x0830);
        let addresses = (0..0x0100).chain(stack).chain(0x0200..0x0400).chain(program);
        let compared = addresses.filter(|address| !NOT_COMPARED.iter().any(|range| range.contains(address)));
        let bytes = compared.map(|address| (address, c64.ram()[address])).filter(|(_, byte)| *byte != 0);
        let bytes = String::from_iter(bytes.map(|(address, byte)| format!(" {address:02X}:{byte:02X}")));
        format!("{} -> {} s={sp:02X}{bytes}", text.escape_ascii(), describe([a, x, y, flags]))
    };
    PROGRAMS.map(state).to_vec()
}

#[test]
fn run_leaves_what_commodores_basic_was_recorded_to_leave() {
    recording::assert_same(&recording::read(RECORDING), &states(&C64::new(Video::Pal, Ram::Filled(0))));
}

#[test]
#[ignore = "needs COMMODORE_ROMS"]
fn the_recording_is_what_commodores_basic_leaves() {
    recording::store_or_compare(RECORDING, &states(&with_commodores_roms(Video::Pal)));
}
