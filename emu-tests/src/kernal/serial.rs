//! The computer's end of the serial bus, a byte at a time. It is the only way from the KERNAL to the drive.

use super::*;
use crate::cpu::stack;
pub use crate::disk::device::{CLOSE, DATA, OPEN};
use crate::disk::device::{LISTEN, TALK, UNLISTEN, UNTALK};

/// Bits of [`STATUS`].
pub const READ_TIMED_OUT: u8 = 0x02;
pub const END_OF_FILE: u8 = 0x40;
pub const NO_ANSWER: u8 = 0x80;

/// Bits of [`SERIAL_PORT`].
pub const ATTENTION_OUT: u8 = 0x08;
pub const CLOCK_OUT: u8 = 0x10;
pub const DATA_OUT: u8 = 0x20;
const ALL_LINES_OUT: u8 = 0x38;
const ALL_LINES_IN: u8 = 0xC0;

/// Where the processor stays while the drive is busy, so that interrupts go on.
pub const WAITING: u16 = 0xED5A;
const WAIT_CYCLES: u64 = 27;

/// A secondary address with bit 7 set is not sent.
pub fn is_sent(secondary: u8) -> bool {
    secondary & 0x80 == 0
}

pub fn has_no_answer(c64: &C64) -> bool {
    c64.cpu.memory.ram[STATUS] & NO_ANSWER != 0
}

/// Whether the bytes that have been moved should have taken until some later time.
pub fn is_ahead_of_time(c64: &C64) -> bool {
    c64.device().transfer_ends_at > c64.cpu.cycles
}

/// Makes the processor wait for the drive before it goes on.
pub fn begin_waiting(cpu: &mut Cpu) {
    stack::push_word(cpu, cpu.registers.program_counter.wrapping_sub(1));
    cpu.registers.program_counter = WAITING;
}

pub fn wait(c64: &mut C64) {
    if is_ahead_of_time(c64) {
        c64.cpu.cycles += WAIT_CYCLES;
    } else {
        cpu::perform(&mut c64.cpu, Instruction::RTS);
    }
}

/// Pulls these lines, lets the others go, and gives what the port then reads.
fn pull_lines(c64: &mut C64, lines: u8) -> u8 {
    let bus = &mut c64.cpu.memory;
    bus.set_byte(SERIAL_PORT, bus.peek(SERIAL_PORT) & !ALL_LINES_OUT | lines);
    bus.peek(SERIAL_PORT)
}

fn pulled_lines(c64: &C64) -> u8 {
    c64.cpu.memory.peek(SERIAL_PORT) & ALL_LINES_OUT
}

/// The real routines time each byte with the first CIA's timer B, which a program thus loses.
fn use_timer(bus: &mut Bus, high_byte: u8) {
    bus.set_byte(0xDC07, high_byte);
    bus.set_byte(0xDC0F, 0x19);
}

/// What the real routines leave that end by waiting for CLOCK and DATA to be low.
fn leave_port_shifted(cpu: &mut Cpu) {
    let port = cpu.memory.peek(SERIAL_PORT) & !ALL_LINES_IN;
    leave(cpu).result(port << 1);
}

/// Sends the byte in [`SERIAL_OUT`]. It is shifted out of there, and ones come in.
fn transmit(c64: &mut C64) {
    let (ram, now) = (&c64.cpu.memory.ram, c64.cpu.cycles);
    let (byte, marks) = (ram[SERIAL_OUT], ram[SERIAL_IS_LAST]);
    if c64.device().is_listening() {
        pull_lines(c64, pulled_lines(c64) & ATTENTION_OUT | CLOCK_OUT);
        c64.device_mut().take(byte, marks & 0x80 != 0, now);
        let bus = &mut c64.cpu.memory;
        bus.chips.serial.wire.rest();
        (bus.ram[SERIAL_OUT], bus.ram[SERIAL_BITS]) = (0xFF, 0);
        use_timer(bus, 4);
        leave(&mut c64.cpu).overflow_of(marks);
        leave_port_shifted(&mut c64.cpu);
    } else {
        c64.cpu.memory.ram[STATUS] |= NO_ANSWER;
        release_bus(c64);
    }
    leave(&mut c64.cpu).carry(false).interrupts(true);
}

/// Both flags of the bus are set by shifting a one in at the top, and cleared by shifting a zero in.
fn shift_flag(bus: &mut Bus, flag: usize, is_set: bool) {
    bus.ram[flag] = bus.ram[flag] >> 1 | u8::from(is_set) << 7;
}

/// Ends what was being sent, and leaves ATN low for a secondary address.
fn command(c64: &mut C64, byte: u8) {
    let is_held = c64.cpu.memory.ram[SERIAL_IS_HELD];
    leave(&mut c64.cpu).overflow_of(is_held);
    if is_held & 0x80 != 0 {
        shift_flag(&mut c64.cpu.memory, SERIAL_IS_LAST, true);
        transmit(c64);
        shift_flag(&mut c64.cpu.memory, SERIAL_IS_HELD, false);
        shift_flag(&mut c64.cpu.memory, SERIAL_IS_LAST, false);
    }
    pull_lines(c64, ATTENTION_OUT | CLOCK_OUT);
    transmit_byte(c64, byte);
}

fn transmit_byte(c64: &mut C64, byte: u8) {
    c64.cpu.memory.ram[SERIAL_OUT] = byte;
    transmit(c64);
}

/// LISTEN.
pub fn address_listener(c64: &mut C64, device: u8) {
    command(c64, LISTEN | device);
}

/// TALK.
pub fn address_talker(c64: &mut C64, device: u8) {
    c64.kernal.talker = device;
    command(c64, TALK | device);
}

/// SECOND.
pub fn send_after_listen(c64: &mut C64, secondary: u8) {
    transmit_byte(c64, secondary);
    release(c64, ATTENTION_OUT);
}

/// TKSA.
pub fn send_after_talk(c64: &mut C64, secondary: u8) {
    transmit_byte(c64, secondary);
    turn_round(c64);
}

/// The computer becomes the listener.
pub fn turn_round(c64: &mut C64) {
    pull_lines(c64, DATA_OUT);
    if !c64.device().is_talker() {
        c64.cpu.memory.raise(Alarm::AbsentTalker(c64.kernal.talker));
    }
    leave_port_shifted(&mut c64.cpu);
    leave(&mut c64.cpu).carry(false).interrupts(true);
}

/// `secondary` is one of [`DATA`], [`OPEN`] and [`CLOSE`] with a channel.
pub fn listen(c64: &mut C64, device: u8, secondary: Option<u8>) {
    address_listener(c64, device);
    match secondary {
        Some(secondary) => send_after_listen(c64, secondary),
        None => release(c64, ATTENTION_OUT),
    }
}

pub fn talk(c64: &mut C64, device: u8, secondary: Option<u8>) {
    address_talker(c64, device);
    match secondary {
        Some(secondary) => send_after_talk(c64, secondary),
        None => turn_round(c64),
    }
}

pub fn unlisten(c64: &mut C64) {
    command(c64, UNLISTEN);
    release_bus(c64);
}

pub fn untalk(c64: &mut C64) {
    command(c64, UNTALK);
    release_bus(c64);
}

fn release_bus(c64: &mut C64) {
    let port = pull_lines(c64, 0);
    leave(&mut c64.cpu).result(port);
}

/// Lets one line go. A is then what the port read before, without that line's bit.
pub fn release(c64: &mut C64, line: u8) {
    let port = c64.cpu.memory.peek(SERIAL_PORT) & !line;
    pull_lines(c64, port & ALL_LINES_OUT);
    leave(&mut c64.cpu).result(port);
}

pub fn pull(c64: &mut C64, line: u8) {
    let port = c64.cpu.memory.peek(SERIAL_PORT) | line;
    pull_lines(c64, port & ALL_LINES_OUT);
    leave(&mut c64.cpu).result(port);
}

/// Leaves DATA in carry, and CLOCK in N.
pub fn read_lines(cpu: &mut Cpu) {
    let port = cpu.memory.get_byte(SERIAL_PORT);
    leave(cpu).result(port << 1).carry(port & 0x80 != 0);
}

/// Each byte is held back until the next, since the last one must be marked as such. Leaves it in A.
pub fn send(c64: &mut C64, byte: u8) {
    let is_held = c64.cpu.memory.ram[SERIAL_IS_HELD];
    leave(&mut c64.cpu).overflow_of(is_held);
    if is_held & 0x80 != 0 {
        transmit(c64);
        leave(&mut c64.cpu).flags_of(byte);
    } else {
        shift_flag(&mut c64.cpu.memory, SERIAL_IS_HELD, true);
        leave(&mut c64.cpu).flags_of(0x80);
    }
    c64.cpu.memory.ram[SERIAL_OUT] = byte;
    leave(&mut c64.cpu).a(byte).carry(false);
}

/// Gives the next byte, also in A. If none comes, that is whatever the port reads.
pub fn receive(c64: &mut C64) -> u8 {
    let now = c64.cpu.cycles;
    use_timer(&mut c64.cpu.memory, 1);
    c64.cpu.memory.chips.serial.wire.rest();
    if let Some(offer) = c64.device_mut().offer() {
        c64.device_mut().give(now);
        pull_lines(c64, if offer.is_last { 0 } else { DATA_OUT });
        let bus = &mut c64.cpu.memory;
        (bus.ram[SERIAL_IN], bus.ram[SERIAL_BITS]) = (offer.byte, 0);
        bus.ram[STATUS] |= if offer.is_last { END_OF_FILE } else { 0 };
        let status = bus.ram[STATUS];
        leave(&mut c64.cpu).result(offer.byte).overflow_of(status);
    } else {
        c64.device_mut().transfer(now, 0);
        c64.cpu.memory.ram[STATUS] |= END_OF_FILE | READ_TIMED_OUT;
        c64.cpu.memory.ram[SERIAL_BITS] = 1;
        release_bus(c64);
    }
    leave(&mut c64.cpu).carry(false).interrupts(true);
    c64.cpu.registers.accumulator
}
