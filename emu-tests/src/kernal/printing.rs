//! CHROUT, and what each PETSCII code does on the screen.

use mos6502::memory::Bus as _;

use super::editor::{self, line, place};
use super::*;
use crate::screen::{CELLS, COLUMNS};

const CHARACTER_CYCLES: u64 = 200;
const DELETE: u8 = 0x14;
const INSERT: u8 = 0x94;
const SHIFTED_RETURN: u8 = 0x8D;
/// The PETSCII code that selects each colour.
pub const COLOUR_CODES: [u8; 16] =
    [144, 5, 28, 159, 156, 30, 31, 158, 129, 149, 150, 151, 152, 153, 154, 155];

pub fn write_character(c64: &mut C64) {
    if c64.cpu.memory.ram[OUTPUT_DEVICE] == SCREEN {
        return write_to_screen(c64);
    }
    files::write(c64, c64.cpu.registers.accumulator);
    set_carry(&mut c64.cpu, false);
}

pub fn write_to_screen(c64: &mut C64) {
    let cpu = &mut *c64.cpu;
    print(&mut cpu.memory, cpu.registers.accumulator);
    cpu.cycles += CHARACTER_CYCLES;
    cpu::load_accumulator(cpu, cpu.registers.accumulator);
    // The real routine ends with CLC and CLI.
    cpu.registers.status.remove(Status::PS_CARRY | Status::PS_DISABLE_INTERRUPTS);
}

fn write_all(c64: &mut C64, text: Vec<u8>) {
    for code in text {
        c64.cpu.registers.accumulator = code;
        write_character(c64);
    }
}

/// BASIC's routine for the text at A and Y, which ends at a 0 or a quote.
pub fn write_string(c64: &mut C64) {
    let start = u16::from_le_bytes([c64.cpu.registers.accumulator, c64.cpu.registers.index_y]);
    let bytes = (0..255).map(|offset| c64.peek(start.wrapping_add(offset)));
    write_all(c64, bytes.take_while(|code| !b"\0\"".contains(code)).collect());
}

/// BASIC's routine for the number in X and A.
pub fn write_number(c64: &mut C64) {
    let number = u16::from_le_bytes([c64.cpu.registers.index_x, c64.cpu.registers.accumulator]);
    write_all(c64, number.to_string().into_bytes());
}

pub fn print(bus: &mut Bus, code: u8) {
    let is_quoted = match code {
        RETURN | SHIFTED_RETURN => false,
        DELETE => bus.ram[INSERTS] > 0,
        INSERT => bus.ram[IN_QUOTES] != 0,
        _ => bus.ram[IN_QUOTES] != 0 || bus.ram[INSERTS] > 0,
    };
    match code {
        ..0x20 if is_quoted => put(bus, code | 0x80),
        0x80..0xA0 if is_quoted => put(bus, code | 0x40),
        ..0x20 | 0x80..0xA0 => control(bus, code),
        _ => {
            bus.ram[IN_QUOTES] ^= u8::from(code == b'"');
            put(bus, screen_code(code) | u8::from(bus.ram[REVERSE] != 0) << 7);
        }
    }
}

fn put(bus: &mut Bus, screen_code: u8) {
    let mut cursor = editor::cursor(bus);
    editor::write(bus, cursor, (screen_code, bus.ram[TEXT_COLOUR]));
    bus.ram[INSERTS] = bus.ram[INSERTS].saturating_sub(1);
    let line = line(bus, cursor);
    if cursor + 1 == line.end && line.len() == COLUMNS {
        if line.end == CELLS {
            cursor -= editor::scroll(bus);
        }
        editor::link(bus, cursor / COLUMNS + 1, false);
        editor::link(bus, cursor / COLUMNS + 2, true);
    }
    place(bus, cursor + 1);
}

fn control(bus: &mut Bus, code: u8) {
    let cursor = editor::cursor(bus);
    let line = line(bus, cursor);
    match code {
        RETURN | SHIFTED_RETURN => {
            (bus.ram[REVERSE], bus.ram[IN_QUOTES], bus.ram[INSERTS]) = (0, 0, 0);
            place(bus, line.end);
        }
        0x08 => bus.ram[CASE_LOCK] |= 0x80,
        0x09 => bus.ram[CASE_LOCK] &= 0x7F,
        0x0E => bus.set_byte(VIC_MEMORY, bus.peek(VIC_MEMORY) | 2),
        0x8E => bus.set_byte(VIC_MEMORY, bus.peek(VIC_MEMORY) & !2),
        0x11 => place(bus, cursor + COLUMNS),
        0x91 => place(bus, cursor.checked_sub(COLUMNS).unwrap_or(cursor)),
        0x1D => place(bus, cursor + 1),
        0x9D => place(bus, cursor.saturating_sub(1)),
        0x12 => bus.ram[REVERSE] = code,
        0x92 => bus.ram[REVERSE] = 0,
        0x13 => place(bus, 0),
        0x93 => editor::clear(bus),
        DELETE if cursor > 0 => {
            let end = if cursor == line.start { cursor } else { line.end };
            (cursor..end).for_each(|cell| editor::write(bus, cell - 1, editor::read(bus, cell)));
            editor::blank(bus, end - 1..end);
            place(bus, cursor - 1);
        }
        INSERT if editor::read(bus, line.end - 1).0 == b' ' => {
            (cursor + 1..line.end)
                .rev()
                .for_each(|cell| editor::write(bus, cell, editor::read(bus, cell - 1)));
            editor::blank(bus, cursor..cursor + 1);
            bus.ram[INSERTS] = bus.ram[INSERTS].saturating_add(1);
        }
        _ => {
            if let Some(colour) = COLOUR_CODES.iter().position(|known| *known == code) {
                bus.ram[TEXT_COLOUR] = colour as u8;
            }
        }
    }
}

fn screen_code(petscii: u8) -> u8 {
    match petscii {
        0x40..0x60 | 0xA0..0xC0 => petscii - 0x40,
        0x60..0x80 => petscii - 0x20,
        0xFF => 0x5E,
        0xC0.. => petscii - 0x80,
        _ => petscii,
    }
}

pub fn petscii(screen_code: u8) -> u8 {
    match screen_code & 0x7F {
        code @ (..0x20 | 0x60..) => code + 0x40,
        code @ 0x40.. => code + 0x80,
        code => code,
    }
}
