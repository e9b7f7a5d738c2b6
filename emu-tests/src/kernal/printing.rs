//! CHROUT, and what each PETSCII code does on the screen.

use super::editor::REVERSED;
use super::lines::{self, Cell, END_OF_FIRST_ROW, END_OF_SECOND_ROW, LAST_ROW, ROW_LENGTH};
use super::*;

const CHARACTER_CYCLES: u64 = 200;
/// The PETSCII code that selects each colour.
pub const COLOUR_CODES: [u8; 16] =
    [144, 5, 28, 159, 156, 30, 31, 158, 129, 149, 150, 151, 152, 153, 154, 155];

const LOCK_CASE: u8 = 0x08;
const UNLOCK_CASE: u8 = 0x09;
const LOWER_CASE: u8 = 0x0E;
pub const DOWN: u8 = 0x11;
const REVERSE_ON: u8 = 0x12;
const HOME: u8 = 0x13;
pub const DELETE: u8 = 0x14;
pub const RIGHT: u8 = 0x1D;
const SHIFTED_RETURN: u8 = 0x8D;
const UPPER_CASE: u8 = 0x8E;
const UP: u8 = 0x91;
const REVERSE_OFF: u8 = 0x92;
const CLEAR: u8 = 0x93;
const INSERT: u8 = 0x94;
const LEFT: u8 = 0x9D;
pub const PI: u8 = 0xFF;

pub fn write_character(c64: &mut C64) {
    send(c64, c64.cpu.registers.accumulator);
}

/// Writes to the device that CHKOUT chose, and leaves the code in A.
pub fn send(c64: &mut C64, code: u8) {
    match c64.cpu.memory.ram[OUTPUT_DEVICE] {
        SCREEN => print(&mut c64.cpu, code),
        FIRST_SERIAL_DEVICE.. => serial::send(c64, code),
        device => c64.cpu.memory.raise(Alarm::UnknownDevice(device)),
    }
}

pub fn print_a(cpu: &mut Cpu) {
    print(cpu, cpu.registers.accumulator);
}

/// Writes to the screen, and leaves the code in A.
pub fn print(cpu: &mut Cpu, code: u8) {
    let (x, y) = (cpu.registers.index_x, cpu.registers.index_y);
    let ram = &mut cpu.memory.ram;
    (ram[LAST_CHARACTER], ram[LINE_IS_ENTERED]) = (code, 0);
    let is_quoted = match code {
        RETURN | SHIFTED_RETURN => false,
        DELETE => ram[INSERTS] > 0,
        INSERT => ram[IN_QUOTES] != 0,
        _ => ram[IN_QUOTES] != 0 || ram[INSERTS] > 0,
    };
    match code {
        ..0x20 if is_quoted => put(cpu, code | REVERSED),
        0x80..0xA0 if is_quoted => put(cpu, code | 0x40),
        ..0x20 | 0x80..0xA0 => control(cpu, code),
        _ => {
            ram[IN_QUOTES] ^= u8::from(code == b'"');
            let reversed = if ram[REVERSE] != 0 { REVERSED } else { 0 };
            put(cpu, screen_code(code) | reversed);
        }
    }
    // A quote typed into an inserted gap opens nothing.
    if cpu.memory.ram[INSERTS] > 0 {
        cpu.memory.ram[IN_QUOTES] >>= 1;
    }
    cpu.cycles += CHARACTER_CYCLES;
    leave(cpu).result(code).x(x).y(y).carry(false).interrupts(true);
}

fn screen_code(petscii: u8) -> u8 {
    match petscii {
        0x40..0x60 | 0xA0..0xC0 => petscii - 0x40,
        0x60..0x80 => petscii - 0x20,
        PI => 0x5E,
        0xC0.. => petscii - 0x80,
        _ => petscii,
    }
}

fn put(cpu: &mut Cpu, code: u8) {
    let bus = &mut cpu.memory;
    lines::check_row(bus);
    bus.ram[INSERTS] = bus.ram[INSERTS].saturating_sub(1);
    editor::show(bus, Cell { code, colour: bus.ram[TEXT_COLOUR] });
    // With the cursor already beyond the end of its row, the real editor extends the first line of the screen.
    let row = if is_at_end_of_row(bus) { bus.ram[CURSOR_ROW] } else { 0 };
    step_right(cpu);
    let bus = &mut cpu.memory;
    if bus.ram[CURSOR_COLUMN] <= bus.ram[LAST_COLUMN] {
        return;
    }
    if bus.ram[LAST_COLUMN] == END_OF_SECOND_ROW {
        wrap_to_next_line(cpu);
    } else if bus.ram[IS_TYPING] != 0 {
        lines::extend_by_new_row(cpu, row);
    } else {
        lines::extend_over_next_row(cpu);
    }
}

fn is_at_end_of_row(bus: &Bus) -> bool {
    matches!(bus.ram[CURSOR_COLUMN], END_OF_FIRST_ROW | END_OF_SECOND_ROW)
}

/// Moves a column on, and from the end of a row to the row below, whichever line that belongs to.
fn step_right(cpu: &mut Cpu) {
    let bus = &mut cpu.memory;
    let column = bus.ram[CURSOR_COLUMN];
    if is_at_end_of_row(bus) && bus.ram[CURSOR_ROW] != LAST_ROW + 1 {
        bus.add(CURSOR_ROW, 1);
    }
    bus.add(CURSOR_COLUMN, 1);
    if column != END_OF_FIRST_ROW {
        leave(cpu).overflow(false);
    }
}

/// For a cursor that has stepped off the end of its line.
fn wrap_to_next_line(cpu: &mut Cpu) {
    cpu.memory.subtract(CURSOR_ROW, 1);
    lines::go_to_next_line(cpu);
    cpu.memory.ram[CURSOR_COLUMN] = 0;
}

fn control(cpu: &mut Cpu, code: u8) {
    let bus = &mut cpu.memory;
    match code {
        RETURN | SHIFTED_RETURN => {
            [REVERSE, IN_QUOTES, INSERTS, CURSOR_COLUMN]
                .into_iter()
                .for_each(|variable| bus.ram[variable] = 0);
            lines::go_to_next_line(cpu);
        }
        LOCK_CASE => bus.ram[CASE_LOCK] |= 0x80,
        UNLOCK_CASE => bus.ram[CASE_LOCK] &= 0x7F,
        LOWER_CASE => bus.set_byte(VIC_MEMORY, bus.peek(VIC_MEMORY) | LOWER_CASE_FONT),
        UPPER_CASE => bus.set_byte(VIC_MEMORY, bus.peek(VIC_MEMORY) & !LOWER_CASE_FONT),
        REVERSE_ON => bus.ram[REVERSE] = code,
        REVERSE_OFF => bus.ram[REVERSE] = 0,
        DOWN => move_down(cpu),
        UP => move_up(cpu),
        RIGHT => move_right(cpu),
        LEFT => move_left(cpu),
        HOME => editor::home(cpu),
        CLEAR => editor::clear(cpu),
        DELETE => delete(cpu),
        INSERT => insert(cpu),
        _ => {
            if let Some(colour) = COLOUR_CODES.iter().position(|known| *known == code) {
                bus.ram[TEXT_COLOUR] = colour as u8;
            }
        }
    }
}

fn move_down(cpu: &mut Cpu) {
    leave(cpu).overflow(false);
    let bus = &mut cpu.memory;
    if bus.add(CURSOR_COLUMN, ROW_LENGTH) <= bus.ram[LAST_COLUMN] {
        bus.add(CURSOR_ROW, 1);
    } else {
        bus.ram[CURSOR_COLUMN] %= ROW_LENGTH;
        lines::go_to_next_line(cpu);
    }
}

fn move_up(cpu: &mut Cpu) {
    let bus = &mut cpu.memory;
    if bus.ram[CURSOR_ROW] == 0 {
        return;
    }
    bus.subtract(CURSOR_ROW, 1);
    if bus.ram[CURSOR_COLUMN] >= ROW_LENGTH {
        bus.subtract(CURSOR_COLUMN, ROW_LENGTH);
    } else {
        lines::point_at_cursor(cpu);
    }
    leave(cpu).overflow(false);
}

fn move_right(cpu: &mut Cpu) {
    let was_at_end = cpu.memory.ram[CURSOR_COLUMN] >= cpu.memory.ram[LAST_COLUMN];
    step_right(cpu);
    if was_at_end {
        wrap_to_next_line(cpu);
    }
}

fn move_left(cpu: &mut Cpu) {
    let bus = &mut cpu.memory;
    let column = bus.ram[CURSOR_COLUMN];
    if column > 0 {
        bus.subtract(CURSOR_ROW, (column == ROW_LENGTH).into());
        bus.subtract(CURSOR_COLUMN, 1);
        leave(cpu).overflow(false);
    } else if bus.ram[CURSOR_ROW] > 0 {
        bus.subtract(CURSOR_ROW, 1);
        lines::point_at_cursor(cpu);
        cpu.memory.ram[CURSOR_COLUMN] = cpu.memory.ram[LAST_COLUMN];
    }
}

/// The columns from `first` up to `end`, which is not among them. A cursor that line input has left beyond the
/// end of its line makes that the long way round.
fn columns(first: u8, end: u8) -> impl DoubleEndedIterator<Item = u8> {
    (0..=end.wrapping_sub(first).wrapping_sub(1)).map(move |offset| first.wrapping_add(offset))
}

fn delete(cpu: &mut Cpu) {
    let was_at_start = cpu.memory.ram[CURSOR_COLUMN] == 0;
    if was_at_start && cpu.memory.ram[CURSOR_ROW] == 0 {
        return;
    }
    move_left(cpu);
    let bus = &mut cpu.memory;
    lines::point_at_colours(bus);
    let last = bus.ram[LAST_COLUMN];
    if !was_at_start {
        for column in columns(bus.ram[CURSOR_COLUMN], last) {
            let next = lines::read(bus, column.wrapping_add(1));
            lines::write(bus, column, next);
        }
    }
    lines::blank(bus, last);
}

fn insert(cpu: &mut Cpu) {
    let bus = &mut cpu.memory;
    let (cursor, last) = (bus.ram[CURSOR_COLUMN], bus.ram[LAST_COLUMN]);
    if lines::read_code(bus, last) != b' ' || cursor == last {
        if last == END_OF_SECOND_ROW {
            return;
        }
        lines::extend_by_new_row(cpu, cpu.memory.ram[CURSOR_ROW]);
    }
    let bus = &mut cpu.memory;
    lines::point_at_colours(bus);
    for column in columns(cursor, bus.ram[LAST_COLUMN]).rev() {
        let cell = lines::read(bus, column);
        lines::write(bus, column.wrapping_add(1), cell);
    }
    lines::blank(bus, cursor);
    bus.add(INSERTS, 1);
}
