//! The screen editor's routines that programs call directly, and the blinking cursor.

use super::lines::{self, Cell, LAST_ROW, ROW_LENGTH};
use super::*;

const BLINK_JIFFIES: u8 = 20;
/// After a character is printed, the cursor shows this soon.
pub const JIFFIES_TO_SHOW: u8 = 2;
pub const REVERSED: u8 = 0x80;

pub fn size(cpu: &mut Cpu) {
    leave(cpu).pointer(u16::from_le_bytes([ROW_LENGTH, LAST_ROW + 1]));
}

/// With carry clear, moves the cursor to row X and column Y. Gives its place in those either way.
pub fn plot(cpu: &mut Cpu) {
    if !carry(cpu) {
        cpu.memory.ram[CURSOR_ROW] = cpu.registers.index_x;
        cpu.memory.ram[CURSOR_COLUMN] = cpu.registers.index_y;
        point_at_cursor(cpu);
    }
    let place = u16::from_le_bytes([cpu.memory.ram[CURSOR_ROW], cpu.memory.ram[CURSOR_COLUMN]]);
    leave(cpu).pointer(place);
}

pub fn point_at_cursor(cpu: &mut Cpu) {
    let next_row = lines::point_at_cursor(cpu);
    let its_link = lines::link(&cpu.memory, next_row);
    point_at_colours(cpu);
    leave(cpu).x(next_row).y(its_link);
}

pub fn point_at_colours(cpu: &mut Cpu) {
    lines::point_at_colours(&mut cpu.memory);
    let [_, page] = cpu.memory.word(LINE_COLOURS).to_le_bytes();
    leave(cpu).result(page);
}

pub fn home(cpu: &mut Cpu) {
    (cpu.memory.ram[CURSOR_ROW], cpu.memory.ram[CURSOR_COLUMN]) = (0, 0);
    point_at_cursor(cpu);
}

pub fn clear(cpu: &mut Cpu) {
    lines::clear(&mut cpu.memory);
    leave(cpu).carry(true).overflow(false);
    home(cpu);
}

pub fn clear_row_x(cpu: &mut Cpu) {
    lines::clear_row(&mut cpu.memory, cpu.registers.index_x);
    leave(cpu).a(b' ').y(0xFF).flags_of(0xFF);
}

pub fn scroll(cpu: &mut Cpu) {
    let bus = &mut cpu.memory;
    let last_link = lines::scroll(bus);
    let (keys, row, saved) =
        (keys::stop_column(bus), bus.ram[CURSOR_ROW], bus.ram[usize::from(SAVE_POINTER)]);
    let y = if keys == keys::ONLY_CONTROL { 0 } else { last_link };
    leave(cpu).result(saved).x(row).y(y).carry(keys >= keys::ONLY_CONTROL);
}

/// Writes at the cursor, and does not move it.
pub fn show(bus: &mut Bus, cell: Cell) {
    bus.ram[BLINK_COUNTDOWN] = JIFFIES_TO_SHOW;
    lines::point_at_colours(bus);
    lines::write(bus, bus.ram[CURSOR_COLUMN], cell);
}

pub fn blink(bus: &mut Bus) {
    if bus.ram[CURSOR_IS_OFF] != 0 || bus.subtract(BLINK_COUNTDOWN, 1) > 0 {
        return;
    }
    bus.ram[BLINK_COUNTDOWN] = BLINK_JIFFIES;
    let (column, was_lit) = (bus.ram[CURSOR_COLUMN], bus.ram[CURSOR_IS_LIT] & 1 != 0);
    bus.ram[CURSOR_IS_LIT] = bus.ram[CURSOR_IS_LIT] / 2 + u8::from(!was_lit);
    if !was_lit {
        lines::point_at_colours(bus);
        let under = lines::read(bus, column);
        (bus.ram[UNDER_CURSOR], bus.ram[COLOUR_UNDER_CURSOR]) = (under.code, under.colour);
    }
    let colour = bus.ram[if was_lit { COLOUR_UNDER_CURSOR } else { TEXT_COLOUR }];
    let code = lines::read_code(bus, column) ^ REVERSED;
    lines::write(bus, column, Cell { code, colour });
}

pub fn put_out_cursor(bus: &mut Bus) {
    if std::mem::take(&mut bus.ram[CURSOR_IS_LIT]) != 0 {
        show(bus, Cell { code: bus.ram[UNDER_CURSOR], colour: bus.ram[COLOUR_UNDER_CURSOR] });
    }
}
