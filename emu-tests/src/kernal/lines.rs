//! The screen's lines. A line is one row, or two once printing has run past the first.
//!
//! The editor reaches the screen only through the pointers [`LINE`] and [`LINE_COLOURS`]. A program that changes
//! the cursor's row or the screen's page, and not those, goes on printing at the old place.

use super::*;
use crate::screen::{COLUMNS, ROWS};

pub const ROW_LENGTH: u8 = COLUMNS as u8;
pub const LAST_ROW: u8 = ROWS as u8 - 1;
pub const END_OF_FIRST_ROW: u8 = ROW_LENGTH - 1;
pub const END_OF_SECOND_ROW: u8 = 2 * ROW_LENGTH - 1;
const STARTS_LINE: u8 = 0x80;
/// The bits of a link that say in which of the screen's four pages its row begins.
const PAGE_IN_SCREEN: u8 = 0x03;

/// What a place on the screen holds.
#[derive(Clone, Copy)]
pub struct Cell {
    pub code: u8,
    pub colour: u8,
}

/// Rows beyond the screen lead round the zero page.
fn link_address(row: u8) -> usize {
    (LINE_LINKS + usize::from(row)) % 0x100
}

pub fn link(bus: &Bus, row: u8) -> u8 {
    bus.ram[link_address(row)]
}

fn starts_line(bus: &Bus, row: u8) -> bool {
    link(bus, row) & STARTS_LINE != 0
}

fn set_starts_line(bus: &mut Bus, row: u8, starts_line: bool) {
    let link = link(bus, row) & !STARTS_LINE | if starts_line { STARTS_LINE } else { 0 };
    bus.set_byte(link_address(row) as u16, link);
}

/// The row on which the line that holds `row` starts.
pub fn first_row(bus: &Bus, row: u8) -> u8 {
    (1..=row).rev().find(|row| starts_line(bus, *row)).unwrap_or(0)
}

/// The row on which the next line starts.
fn row_after_line(bus: &Bus, row: u8) -> u8 {
    let next = row.wrapping_add(1);
    (next..=u8::MAX).find(|row| starts_line(bus, *row)).unwrap_or(next)
}

fn row_address(bus: &Bus, row: u8) -> u16 {
    u16::from_le_bytes([row.wrapping_mul(ROW_LENGTH), link(bus, row) & PAGE_IN_SCREEN | bus.ram[SCREEN_PAGE]])
}

fn colour_address(address: u16) -> u16 {
    COLOUR_RAM | address & 0x03FF
}

pub fn point_at_row(bus: &mut Bus, row: u8) {
    bus.set_ram_word(LINE, row_address(bus, row));
}

/// For a row below the screen, the real KERNAL takes the address from beyond its table, and so from its own code.
pub fn check_row(bus: &mut Bus) {
    let row = bus.ram[CURSOR_ROW];
    if row > LAST_ROW && bus.word(LINE) == row_address(bus, row) {
        bus.raise(Alarm::BelowScreen(row));
    }
}

pub fn point_at_colours(bus: &mut Bus) {
    bus.set_ram_word(LINE_COLOURS, colour_address(bus.word(LINE)));
}

/// Works out the cursor's line from its row, and gives the row after that line.
/// On a line's second row, the column is taken to count from that row, and is made to count from the first.
pub fn point_at_cursor(cpu: &mut Cpu) -> u8 {
    let bus = &mut cpu.memory;
    let row = bus.ram[CURSOR_ROW];
    let first = first_row(bus, row);
    let next = row_after_line(bus, first);
    bus.add(CURSOR_COLUMN, (row - first).wrapping_mul(ROW_LENGTH));
    bus.ram[LAST_COLUMN] = next.wrapping_sub(first).wrapping_mul(ROW_LENGTH).wrapping_sub(1);
    point_at_row(bus, first);
    point_at_colours(bus);
    if bus.ram[LAST_COLUMN] != END_OF_FIRST_ROW {
        leave(cpu).carry(false).overflow(false);
    }
    next
}

pub fn read_code(bus: &mut Bus, column: u8) -> u8 {
    bus.get_byte(bus.word(LINE).wrapping_add(column.into()))
}

pub fn read(bus: &mut Bus, column: u8) -> Cell {
    let colour = bus.get_byte(bus.word(LINE_COLOURS).wrapping_add(column.into()));
    Cell { code: read_code(bus, column), colour }
}

pub fn write(bus: &mut Bus, column: u8, cell: Cell) {
    bus.set_byte(bus.word(LINE).wrapping_add(column.into()), cell.code);
    bus.set_byte(bus.word(LINE_COLOURS).wrapping_add(column.into()), cell.colour);
}

pub fn blank(bus: &mut Bus, column: u8) {
    write(bus, column, Cell { code: b' ', colour: bus.ram[TEXT_COLOUR] });
}

/// Leaves the pointers at that row.
pub fn clear_row(bus: &mut Bus, row: u8) {
    point_at_row(bus, row);
    point_at_colours(bus);
    let (start, colour) = (bus.word(LINE), bus.ram[TEXT_COLOUR]);
    for column in 0..u16::from(ROW_LENGTH) {
        bus.set_byte(start.wrapping_add(column), b' ');
        bus.set_byte(colour_address(start) + column, colour);
    }
}

/// Makes every row a blank line of the screen at [`SCREEN_PAGE`].
pub fn clear(bus: &mut Bus) {
    for row in 0..=ROWS {
        let page_in_screen = (row * COLUMNS / 0x100) as u8;
        bus.ram[LINE_LINKS + row] = (bus.ram[SCREEN_PAGE] | STARTS_LINE).wrapping_add(page_in_screen);
    }
    (0..=LAST_ROW).for_each(|row| clear_row(bus, row));
}

fn copy_row(bus: &mut Bus, from: u8, to: u8) {
    let codes = [from, to].map(|row| row_address(bus, row));
    for [from, to] in [codes, codes.map(colour_address)] {
        for column in 0..u16::from(ROW_LENGTH) {
            let byte = bus.get_byte(from.wrapping_add(column));
            bus.set_byte(to.wrapping_add(column), byte);
        }
    }
}

/// Drops the first line. Leaves the pointers at the last row, and gives the link that row had before it was
/// made a line.
pub fn scroll(bus: &mut Bus) -> u8 {
    let mut last_link = 0;
    for dropped in 0..ROWS {
        (0..LAST_ROW).for_each(|row| copy_row(bus, row + 1, row));
        clear_row(bus, LAST_ROW);
        last_link = link(bus, LAST_ROW);
        (0..LAST_ROW).for_each(|row| set_starts_line(bus, row, starts_line(bus, row + 1)));
        set_starts_line(bus, LAST_ROW, true);
        bus.subtract(INPUT_ROW, 1);
        // The caller is moving down a row, which makes up for the first one dropped.
        if dropped > 0 {
            bus.subtract(CURSOR_ROW, 1);
            bus.subtract(OPENED_ROW, 1);
        }
        if starts_line(bus, 0) {
            break;
        }
    }
    // The real routine then pauses while CTRL is down, and forgets the keys that were typed.
    if keys::stop_column(bus) == keys::ONLY_CONTROL {
        bus.ram[KEYS_WAITING] = 0;
    }
    last_link
}

/// Moves the cursor's row to the start of the next line, scrolling if need be.
pub fn go_to_next_line(cpu: &mut Cpu) {
    let bus = &mut cpu.memory;
    // Any change tells line input that the cursor has left the line of its prompt.
    bus.ram[INPUT_ROW] >>= 1;
    let mut row = row_after_line(bus, bus.ram[CURSOR_ROW]);
    if bus.ram[CURSOR_ROW] <= LAST_ROW && row > LAST_ROW || row == LAST_ROW + 1 {
        scroll(bus);
        let from = bus.ram[CURSOR_ROW];
        row = if starts_line(bus, from) { from } else { row_after_line(bus, from) };
    }
    bus.ram[CURSOR_ROW] = row;
    point_at_cursor(cpu);
}

/// Makes `row` the second of the cursor's line, with whatever it holds.
fn join(cpu: &mut Cpu, row: u8) {
    let bus = &mut cpu.memory;
    set_starts_line(bus, row, false);
    set_starts_line(bus, row.wrapping_add(1), true);
    bus.add(LAST_COLUMN, ROW_LENGTH);
    point_at_row(bus, first_row(bus, row));
    leave(cpu).overflow(false);
}

/// For a cursor that has run off the end of a row: adds the row that it is now on to its line.
pub fn extend_over_next_row(cpu: &mut Cpu) {
    if cpu.memory.ram[CURSOR_ROW] > LAST_ROW {
        scroll(&mut cpu.memory);
        cpu.memory.subtract(CURSOR_ROW, 1);
    }
    join(cpu, cpu.memory.ram[CURSOR_ROW]);
}

/// Adds a blank row to the line that holds `row`, and moves the lines below it down.
pub fn extend_by_new_row(cpu: &mut Cpu, row: u8) {
    let bus = &mut cpu.memory;
    let new_row = row_after_line(bus, row);
    bus.ram[OPENED_ROW] = new_row;
    if new_row > LAST_ROW {
        scroll(bus);
        bus.subtract(CURSOR_ROW, 1);
        let new_row = bus.ram[OPENED_ROW].wrapping_sub(1);
        return join(cpu, new_row);
    }
    for row in (new_row..LAST_ROW).rev() {
        copy_row(bus, row, row + 1);
        set_starts_line(bus, row + 1, starts_line(bus, row));
    }
    clear_row(bus, new_row);
    join(cpu, new_row);
}
