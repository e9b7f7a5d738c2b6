//! BASIC's routines that print a text and a number. They work in BASIC's part of the zero page, and so destroy
//! what a program keeps there.

use super::*;
use crate::basic::variables::*;
use crate::cpu::stack;

/// Where CHROUT returns to after each character. Going through it lets a program's own CHROUT see the text.
pub const AFTER_CHARACTER: u16 = 0xAB30;
/// Where a number is written out.
const DIGITS: u16 = PRINTED_SIGN as u16 + 1;
const PRECISION: u32 = 9;
/// Where BASIC keeps the number that it scales others up to.
const LIMIT_IN_ROM: u16 = 0xBDB3;
/// A text's length and address.
const DESCRIPTOR_LENGTH: u8 = 3;
const IS_A_STRING: u8 = 0xFF;

/// Prints the text at A and Y, which ends at a 0 or a quote.
pub fn write_text(cpu: &mut Cpu) {
    let start = u16::from_le_bytes([cpu.registers.accumulator, cpu.registers.index_y]);
    let bus = &mut cpu.memory;
    let is_end = |offset: &u8| b"\0\"".contains(&bus.get_byte(start.wrapping_add((*offset).into())));
    let length = (0..u8::MAX).find(is_end).unwrap_or(u8::MAX);
    let end = start.wrapping_add(length.into());
    let is_quoted = bus.peek(end) == b'"';
    (bus.ram[FIRST_DELIMITER], bus.ram[SECOND_DELIMITER]) = (b'"', b'"');
    bus.set_ram_word(TEXT_END, end.wrapping_add(is_quoted.into()));
    bus.set_ram_word(TEXT_START, start);
    let bottom = bus.word(STRINGS_BOTTOM);
    if let [0 | 2, _] = start.to_be_bytes() {
        let copy = copy_to_string_space(bus, start, length);
        describe(bus, copy, length);
        // These come from giving the copy's space back.
        let [low, _] = copy.to_le_bytes();
        let overflows = low.cast_signed().checked_add(length.cast_signed()).is_none();
        leave(cpu).carry(low.checked_add(length).is_none()).overflow(overflows);
    } else {
        describe(bus, start, length);
        leave(cpu).carry(start >= bottom).overflow(false);
    }
    leave(cpu).a(length).x(length).y(0);
    write_next(cpu);
}

/// BASIC does not trust a text to stay in the zero page or the input buffer. The copy's space is free again at once.
fn copy_to_string_space(bus: &mut Bus, start: u16, length: u8) -> u16 {
    let bottom = bus.word(STRINGS_BOTTOM);
    let copy = bottom.wrapping_sub(length.into());
    for offset in 0..length.into() {
        let byte = bus.peek(start.wrapping_add(offset));
        bus.set_byte(copy.wrapping_add(offset), byte);
    }
    bus.ram[HAS_COLLECTED] >>= 1;
    bus.set_ram_word(STRING_SOURCE, bus.word(FLOAT_LOW));
    bus.set_ram_word(NEW_STRING, bottom);
    copy
}

/// The text becomes a temporary string, which is used up at once.
fn describe(bus: &mut Bus, start: u16, length: u8) {
    let ([low, high], place) = (start.to_le_bytes(), bus.ram[NEXT_DESCRIPTOR]);
    for (offset, byte) in (0..).zip([length, low, high]) {
        bus.ram[FLOAT + usize::from(offset)] = byte;
        bus.set_byte(place.wrapping_add(offset).into(), byte);
    }
    bus.set_ram_word(FLOAT_LOW, place.into());
    bus.set_ram_word(INDEX, start);
    (bus.ram[VALUE_TYPE], bus.ram[FLOAT_ROUNDING]) = (IS_A_STRING, 0);
    if bus.ram[LAST_DESCRIPTOR + 1] == 0 {
        bus.ram[LAST_DESCRIPTOR] = place.wrapping_sub(DESCRIPTOR_LENGTH);
    } else {
        (bus.ram[LAST_DESCRIPTOR], bus.ram[NEXT_DESCRIPTOR]) = (place, place.wrapping_add(DESCRIPTOR_LENGTH));
    }
}

/// X counts the characters that are left, and Y those that are done.
fn write_next(cpu: &mut Cpu) {
    if cpu.registers.index_x == 0 {
        leave(cpu).flags_of(0);
        return return_to_caller(cpu);
    }
    let code = cpu.memory.get_byte(cpu.memory.word(INDEX).wrapping_add(cpu.registers.index_y.into()));
    leave(cpu).result(code);
    stack::push_word(cpu, AFTER_CHARACTER - 1);
    jump_through(cpu, CHROUT_HOOK);
}

pub fn go_on_writing(cpu: &mut Cpu) {
    let code = cpu.registers.accumulator;
    let (left, done) = (cpu.registers.index_x.wrapping_sub(1), cpu.registers.index_y.wrapping_add(1));
    leave(cpu).a(if code == RETURN { !code } else { code }).x(left).y(done).carry(code >= RETURN);
    write_next(cpu);
}

/// Prints the number in X and A.
pub fn write_number(cpu: &mut Cpu) {
    let number = u16::from_le_bytes([cpu.registers.index_x, cpu.registers.accumulator]);
    write_out(&mut cpu.memory, number);
    let [low, high] = DIGITS.to_le_bytes();
    leave(cpu).a(low).y(high);
    write_text(cpu);
}

/// BASIC scales a number up to nine digits, rounds it, writes them all with a point, and then cuts off the rest.
fn write_out(bus: &mut Bus, number: u16) {
    let mut digits = format!(" {number}\0");
    (bus.ram[FLOAT_SIGN], bus.ram[FLOAT_OVERFLOW]) = (b' ', 0);
    if let Some(magnitude) = number.checked_ilog10() {
        let zeros = PRECISION - 1 - magnitude;
        digits += &"0".repeat(zeros as usize);
        let scaled = u32::from(number) * 10_u32.pow(zeros);
        // The half that was added, as shifted to line up with the number.
        let half = (0x8000_0000_u32 >> (scaled.ilog2() + 1)).to_be_bytes();
        bus.fill(SECOND_FLOAT, &[&[0x80][..], &half, &[0]].concat());
        bus.fill(DECIMAL_EXPONENTS, &[(zeros as u8).wrapping_neg(), 0]);
        bus.set_ram_word(SECOND_INDEX, LIMIT_IN_ROM);
        (bus.ram[VARIABLE_POINTER], bus.ram[OLD_ROUNDING]) = (4 * PRECISION as u8, 0);
    }
    for (address, code) in (DIGITS - 1..).zip(digits.bytes()) {
        bus.set_byte(address, code);
    }
}
