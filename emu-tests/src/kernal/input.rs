//! GETIN and CHRIN, and the wait at BASIC's prompt.
//!
//! CHRIN lets the user edit the screen until RETURN, and then reads the cursor's line back from the screen, a
//! character with each call.

use super::editor::REVERSED;
use super::printing::{self, PI};
use super::*;
use crate::cpu::stack;

/// Where the processor waits while a line is typed, so that interrupts go on.
pub const TYPING: u16 = 0xE5D4;
/// One round of waiting for a key.
const WAIT_CYCLES: u64 = 13;
const SHIFTED_RUN_STOP: u8 = 0x83;
const TYPED_BY_SHIFTED_RUN_STOP: &[u8] = b"LOAD\rRUN\r";
/// The other code of π, which its key gives.
const PI_KEY: u8 = 0xDE;

pub fn get_character(c64: &mut C64) {
    match c64.cpu.memory.ram[INPUT_DEVICE] {
        KEYBOARD => keys::take_if_any(&mut c64.cpu),
        _ => read_device(c64),
    }
}

pub fn read_character(c64: &mut C64) {
    let cpu = &mut *c64.cpu;
    let ram = &mut cpu.memory.ram;
    if ram[INPUT_DEVICE] == KEYBOARD {
        (ram[INPUT_ROW], ram[INPUT_COLUMN]) = (ram[CURSOR_ROW], ram[CURSOR_COLUMN]);
        if ram[LINE_IS_ENTERED] == 0 {
            stack::push(cpu, cpu.registers.index_y);
            stack::push(cpu, cpu.registers.index_x);
            cpu.registers.program_counter = TYPING;
            return;
        }
        read_screen(cpu);
    } else {
        read_device(c64);
    }
    return_to_caller(&mut c64.cpu);
}

fn read_device(c64: &mut C64) {
    let bus = &mut c64.cpu.memory;
    match bus.ram[INPUT_DEVICE] {
        SCREEN => {
            (bus.ram[LINE_IS_ENTERED], bus.ram[INPUT_END]) = (SCREEN, bus.ram[LAST_COLUMN]);
            read_screen(&mut c64.cpu);
        }
        FIRST_SERIAL_DEVICE.. if bus.ram[STATUS] != 0 => _ = leave(&mut c64.cpu).result(RETURN).carry(false),
        FIRST_SERIAL_DEVICE.. => _ = serial::receive(c64),
        device => bus.raise(Alarm::UnknownDevice(device)),
    }
}

/// Takes one key, if there is one. After RETURN, CHRIN returns with the line's first character.
pub fn edit_line(cpu: &mut Cpu) {
    cpu.cycles += WAIT_CYCLES;
    let bus = &mut cpu.memory;
    (bus.ram[CURSOR_IS_OFF], bus.ram[IS_TYPING]) = (bus.ram[KEYS_WAITING], bus.ram[KEYS_WAITING]);
    if keys::finds_none(bus) {
        return;
    }
    editor::put_out_cursor(bus);
    match keys::take(cpu) {
        SHIFTED_RUN_STOP => {
            cpu.memory.fill(KEY_BUFFER, TYPED_BY_SHIFTED_RUN_STOP);
            cpu.memory.ram[KEYS_WAITING] = TYPED_BY_SHIFTED_RUN_STOP.len() as u8;
        }
        RETURN => {
            let (x, y) = (stack::pull(cpu), stack::pull(cpu));
            leave(cpu).x(x).y(y);
            enter_line(cpu);
            cpu::perform(cpu, Instruction::RTS);
        }
        key => printing::print(cpu, key),
    }
}

fn enter_line(cpu: &mut Cpu) {
    let bus = &mut cpu.memory;
    let last = bus.ram[LAST_COLUMN];
    // So an empty line reads as one space.
    let last_used = (1..=last).rev().find(|column| lines::read_code(bus, *column) != b' ').unwrap_or(0);
    (bus.ram[LINE_IS_ENTERED], bus.ram[INPUT_END]) = (last, last_used.wrapping_add(1));
    [IS_TYPING, CURSOR_COLUMN, IN_QUOTES].into_iter().for_each(|variable| bus.ram[variable] = 0);
    if is_on_line_of_prompt(bus) {
        bus.ram[CURSOR_COLUMN] = bus.ram[INPUT_COLUMN];
        if bus.ram[CURSOR_COLUMN] >= bus.ram[INPUT_END] {
            return end_line(cpu);
        }
    }
    read_screen(cpu);
}

fn is_on_line_of_prompt(bus: &mut Bus) -> bool {
    let (prompt_row, row) = (bus.ram[INPUT_ROW], bus.ram[CURSOR_ROW]);
    let has_scrolled_away = prompt_row.cast_signed() < 0;
    if has_scrolled_away || row == prompt_row {
        return !has_scrolled_away;
    }
    let first_row = lines::first_row(bus, row);
    lines::point_at_row(bus, first_row);
    first_row == prompt_row
}

fn read_screen(cpu: &mut Cpu) {
    let bus = &mut cpu.memory;
    let column = bus.ram[CURSOR_COLUMN];
    let screen_code = lines::read_code(bus, column);
    let code = petscii(screen_code, bus.ram[IN_QUOTES] != 0);
    bus.add(CURSOR_COLUMN, 1);
    bus.ram[IN_QUOTES] ^= u8::from(code == b'"');
    let is_past_end = column == bus.ram[INPUT_END];
    leave(cpu).overflow_of(screen_code << 1);
    if is_past_end { end_line(cpu) } else { give(cpu, code) }
}

/// Within quotes, a reversed letter or graphic stands for the control code that was typed.
fn petscii(screen_code: u8, is_in_quotes: bool) -> u8 {
    let is_control = is_in_quotes && screen_code & REVERSED != 0;
    match screen_code & !REVERSED {
        code @ ..0x20 if !is_control => code + 0x40,
        code @ ..0x40 => code,
        code @ ..0x60 if !is_control => code + 0x80,
        code => code + 0x40,
    }
}

fn end_line(cpu: &mut Cpu) {
    let ram = &mut cpu.memory.ram;
    ram[LINE_IS_ENTERED] = 0;
    // A program that writes to the screen is expected to end the line there itself.
    if ram[INPUT_DEVICE] == SCREEN || ram[OUTPUT_DEVICE] != SCREEN {
        printing::print(cpu, RETURN);
    }
    give(cpu, RETURN);
}

fn give(cpu: &mut Cpu, code: u8) {
    cpu.memory.ram[LAST_CHARACTER] = code;
    match code {
        PI_KEY => leave(cpu).result(PI).carry(false),
        _ => leave(cpu).a(code).comparison(code, PI_KEY).carry(false),
    };
}

/// There is no BASIC to read them, so keys are dropped.
pub fn wait_at_prompt(cpu: &mut Cpu) {
    if !keys::finds_none(&mut cpu.memory) {
        keys::remove_first(&mut cpu.memory);
    }
    leave(cpu).interrupts(true);
    cpu.cycles += WAIT_CYCLES;
}
