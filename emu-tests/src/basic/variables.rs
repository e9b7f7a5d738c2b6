//! BASIC's variables, as far as `RUN`, `SYS` and the routines that print change them.

use crate::bus::Bus;
use crate::kernal::variables::{MEMORY_BOTTOM, MEMORY_TOP};

pub const FIRST_DELIMITER: usize = 0x07;
pub const SECOND_DELIMITER: usize = 0x08;
pub const VALUE_TYPE: usize = 0x0D;
pub const HAS_COLLECTED: usize = 0x0F;
/// The last whole number that a statement worked out, such as the address of `SYS`.
pub const INTEGER: u16 = 0x14;
/// Where in the zero page the next temporary string will be described, and where the last one was.
pub const NEXT_DESCRIPTOR: usize = 0x16;
pub const LAST_DESCRIPTOR: usize = 0x17;
pub const INDEX: u16 = 0x22;
pub const SECOND_INDEX: u16 = 0x24;
pub const PROGRAM_START: u16 = 0x2B;
pub const VARIABLES_START: u16 = 0x2D;
const ARRAYS_START: u16 = 0x2F;
const ARRAYS_END: u16 = 0x31;
pub const STRINGS_BOTTOM: u16 = 0x33;
pub const NEW_STRING: u16 = 0x35;
const BASIC_TOP: u16 = 0x37;
pub const CURRENT_LINE: u16 = 0x39;
/// Where `CONT` would go on.
pub const STATEMENT: u16 = 0x3D;
const NEXT_DATA: u16 = 0x41;
pub const VARIABLE_POINTER: usize = 0x47;
pub const STRING_SOURCE: u16 = 0x50;
pub const OLD_ROUNDING: usize = 0x56;
pub const DECIMAL_EXPONENTS: usize = 0x5D;
/// The number being worked on: its exponent, four bytes of mantissa and its sign.
pub const FLOAT: usize = 0x61;
pub const FLOAT_LOW: u16 = 0x64;
pub const FLOAT_SIGN: usize = 0x66;
pub const FLOAT_OVERFLOW: usize = 0x68;
pub const SECOND_FLOAT: usize = 0x69;
pub const TEXT_START: u16 = 0x6F;
pub const FLOAT_ROUNDING: usize = 0x70;
pub const TEXT_END: u16 = 0x71;
/// The byte of the program that BASIC read last.
pub const TEXT_POINTER: u16 = 0x7A;
/// The sign of the last number printed. Its digits follow, at the bottom of the stack.
pub const PRINTED_SIGN: usize = 0xFF;
/// The vectors for an error, for waiting for a line, for turning it into tokens, and for carrying out a statement.
pub const ERROR_HOOK: u16 = 0x300;
pub const MAIN_LOOP_HOOK: u16 = 0x302;
pub const TOKENISE_HOOK: u16 = 0x304;
pub const STATEMENT_HOOK: u16 = 0x308;
/// A, X, Y and the flags, as `SYS` passes them.
pub const SYS_REGISTERS: usize = 0x030C;

const JMP: u8 = 0x4C;
const FIRST_DESCRIPTOR: u8 = 0x19;
const USR_HOOK: u16 = 0x311;
/// Each with the address in the ROM that it leads to.
const HOOKS: [(u16, u16); 6] = [
    (ERROR_HOOK, 0xE38B),
    (MAIN_LOOP_HOOK, 0xA483),
    (TOKENISE_HOOK, 0xA57C),
    (0x306, 0xA71A),
    (STATEMENT_HOOK, 0xA7E4),
    (0x30A, 0xAE86),
];
const OTHER_VECTORS: [(u16, u16); 3] = [(0x03, 0xB1AA), (0x05, 0xB391), (USR_HOOK, 0xB248)];

/// As at the first `READY.`.
pub fn power_on(bus: &mut Bus) {
    reset_hooks(bus);
    reset(bus);
    // From printing how many bytes are free.
    bus.ram[LAST_DESCRIPTOR] = FIRST_DESCRIPTOR - 3;
    bus.ram[PRINTED_SIGN] = b' ';
    bus.set_ram_word(super::START, 0);
    bus.set_ram_word(VARIABLES_START, super::START + 2);
    clear(bus);
}

pub fn reset_hooks(bus: &mut Bus) {
    HOOKS.into_iter().for_each(|(vector, routine)| bus.set_ram_word(vector, routine));
}

/// Gives BASIC the memory that the KERNAL has found. A program that is there stays.
pub fn reset(bus: &mut Bus) {
    OTHER_VECTORS.into_iter().for_each(|(vector, routine)| bus.set_ram_word(vector, routine));
    let (current_file, descriptor_size, jump_to_function, jump_to_usr) = (0x13, 0x53, 0x54, 0x310);
    let bottom = bus.word(MEMORY_BOTTOM);
    for (variable, value) in [
        (current_file, 0),
        (NEXT_DESCRIPTOR, FIRST_DESCRIPTOR),
        (LAST_DESCRIPTOR + 1, 0),
        (descriptor_size, 3),
        (jump_to_function, JMP),
        (jump_to_usr, JMP),
    ] {
        bus.fill(variable, &[value]);
    }
    bus.set_byte(bottom, 0);
    bus.set_ram_word(PROGRAM_START, bottom.wrapping_add(1));
    for pointer in [BASIC_TOP, STRINGS_BOTTOM] {
        bus.set_ram_word(pointer, bus.word(MEMORY_TOP));
    }
}

/// What `CLR` does, and `RUN` with it.
pub fn clear(bus: &mut Bus) {
    for (pointer, from) in
        [(ARRAYS_START, VARIABLES_START), (ARRAYS_END, VARIABLES_START), (STRINGS_BOTTOM, BASIC_TOP)]
    {
        bus.set_ram_word(pointer, bus.word(from));
    }
    bus.set_ram_word(NEXT_DATA, bus.word(PROGRAM_START).wrapping_sub(1));
    bus.ram[NEXT_DESCRIPTOR] = FIRST_DESCRIPTOR;
}
