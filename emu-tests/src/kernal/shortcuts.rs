//! Inner parts of the routines for the screen, which books list and programs call to save a few bytes.

use super::lines::{self, Cell};
use super::routines::Routine;
use super::*;
use crate::cpu::stack;

/// Where CHROUT returns to, so that a program's own CHROUT sees the character.
const AFTER_CHARACTER: u16 = 0xAB4A;
const AFTER_RETURN: u16 = 0xAADC;
const AFTER_LINE_END: u16 = 0xAAE5;
/// The file that BASIC prints to. Those from 128 up get a line feed after each RETURN.
const BASIC_FILE: usize = 0x13;
const LINE_FEED: u8 = 0x0A;

pub fn find(address: u16) -> Option<(&'static str, Routine)> {
    use Routine::{Jumping, Subroutine};
    Some(match address {
        0xE50C => ("PLOT", Subroutine(|c64| move_cursor(&mut c64.cpu))),
        0xE510 => ("PLOT", Subroutine(|c64| follow_cursor(&mut c64.cpu))),
        0xE9F0 => ("SETPNT", Subroutine(|c64| point_at_row_x(&mut c64.cpu))),
        0xEA13 => ("DSPP", Subroutine(|c64| show(&mut c64.cpu, editor::show))),
        0xEA1C => ("DSPP2", Subroutine(|c64| show(&mut c64.cpu, write_at_cursor))),
        0xAAD7 => ("CRDO", Jumping(|c64| print(&mut c64.cpu, RETURN, AFTER_RETURN))),
        AFTER_RETURN => ("CRDO", Jumping(|c64| feed_line(&mut c64.cpu))),
        AFTER_LINE_END => ("CRDO", Subroutine(|c64| invert_a(&mut c64.cpu))),
        0xAB3F => ("OUTSPC", Jumping(|c64| print(&mut c64.cpu, b' ', AFTER_CHARACTER))),
        0xAB47 => ("OUTDO", Jumping(|c64| print_a(&mut c64.cpu))),
        AFTER_CHARACTER => ("OUTDO", Subroutine(|c64| test_a(&mut c64.cpu))),
        _ => return None,
    })
}

/// To row X and column Y, whatever the carry.
fn move_cursor(cpu: &mut Cpu) {
    cpu.memory.ram[CURSOR_ROW] = cpu.registers.index_x;
    cpu.memory.ram[CURSOR_COLUMN] = cpu.registers.index_y;
    follow_cursor(cpu);
}

/// For after the cursor's row and column have been poked.
fn follow_cursor(cpu: &mut Cpu) {
    editor::point_at_cursor(cpu);
    let place = u16::from_le_bytes([cpu.memory.ram[CURSOR_ROW], cpu.memory.ram[CURSOR_COLUMN]]);
    leave(cpu).pointer(place);
}

fn point_at_row_x(cpu: &mut Cpu) {
    lines::point_at_row(&mut cpu.memory, cpu.registers.index_x);
    let [_, page] = cpu.memory.word(LINE).to_le_bytes();
    leave(cpu).result(page);
}

fn write_at_cursor(bus: &mut Bus, cell: Cell) {
    lines::write(bus, bus.ram[CURSOR_COLUMN], cell);
}

/// The screen code in A, in the colour in X.
fn show(cpu: &mut Cpu, write: fn(&mut Bus, Cell)) {
    let (code, colour) = (cpu.registers.accumulator, cpu.registers.index_x);
    write(&mut cpu.memory, Cell { code, colour });
    let column = cpu.memory.ram[CURSOR_COLUMN];
    leave(cpu).result(colour).y(column);
}

fn print(cpu: &mut Cpu, code: u8, goes_on_at: u16) {
    leave(cpu).a(code);
    stack::push_word(cpu, goes_on_at - 1);
    jump_through(cpu, CHROUT_HOOK);
}

fn print_a(cpu: &mut Cpu) {
    print(cpu, cpu.registers.accumulator, AFTER_CHARACTER);
}

fn feed_line(cpu: &mut Cpu) {
    let file = cpu.memory.ram[BASIC_FILE];
    leave(cpu).overflow_of(file);
    if file >= 0x80 {
        print(cpu, LINE_FEED, AFTER_LINE_END);
    } else {
        cpu.registers.program_counter = AFTER_LINE_END;
    }
}

fn test_a(cpu: &mut Cpu) {
    let value = cpu.registers.accumulator;
    leave(cpu).flags_of(value);
}

fn invert_a(cpu: &mut Cpu) {
    let value = cpu.registers.accumulator;
    leave(cpu).result(!value);
}
