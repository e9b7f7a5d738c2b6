//! LOAD and SAVE.

use crate::cpu::Status;

use super::files::{self, Failure, SHOWS_PROGRESS};
use super::serial::{END_OF_FILE, READ_TIMED_OUT};
use super::*;
use crate::cpu::stack;
use crate::disk::{LOAD_CHANNEL, SAVE_CHANNEL};

/// A bit of [`STATUS`].
const MISMATCH: u8 = 0x10;
/// Places in LOAD's loop.
pub const NEXT_BYTE: u16 = 0xF4F3;
pub const AFTER_STOP_TEST: u16 = 0xF4FC;

pub fn begin_load(cpu: &mut Cpu) {
    cpu.memory.set_ram_word(LOAD_START, xy(cpu));
    jump_through(cpu, LOAD_HOOK);
}

/// A names the pointer in the zero page to the first byte, and X and Y are the address after the last.
pub fn begin_save(cpu: &mut Cpu) {
    cpu.memory.set_ram_word(LOAD_END, xy(cpu));
    let pointer = cpu.registers.accumulator;
    for offset in [0, 1] {
        let byte = cpu.memory.ram[usize::from(pointer.wrapping_add(offset))];
        cpu.memory.ram[usize::from(SAVE_START) + usize::from(offset)] = byte;
        leave(cpu).x(pointer).result(byte);
    }
    jump_through(cpu, SAVE_HOOK);
}

fn serial_device(bus: &mut Bus) -> Result<u8, Failure> {
    let device = bus.ram[DEVICE];
    if device == TAPE {
        bus.raise(Alarm::UnknownDevice(device));
    }
    if device >= FIRST_SERIAL_DEVICE { Ok(device) } else { Err(Failure::IllegalDevice) }
}

fn check_name(bus: &Bus) -> Result<(), Failure> {
    if bus.ram[NAME_LENGTH] > 0 { Ok(()) } else { Err(Failure::MissingName) }
}

fn announce(c64: &mut C64, words: &[u8], names_file: bool) {
    if c64.cpu.memory.ram[MESSAGE_MODE] & SHOWS_PROGRESS != 0 {
        let name = if names_file { files::name(&mut c64.cpu.memory) } else { Vec::new() };
        files::say(c64, &[b"\r", words, &name].concat());
    }
}

/// RUN/STOP ends a transfer with error 0.
fn break_off(c64: &mut C64) {
    files::close_on_device(c64);
    leave(&mut c64.cpu).result(0).carry(true);
}

/// Loads if A is 0, and else only compares.
pub fn load(c64: &mut C64) {
    match find_file(c64) {
        Ok(()) => c64.cpu.registers.program_counter = NEXT_BYTE,
        Err(failure) => {
            files::fail(c64, failure);
            return_to_caller(&mut c64.cpu);
        }
    }
}

/// Opens it, and reads where it is to go.
fn find_file(c64: &mut C64) -> Result<(), Failure> {
    let bus = &mut c64.cpu.memory;
    (bus.ram[IS_VERIFYING], bus.ram[STATUS]) = (c64.cpu.registers.accumulator, 0);
    let device = serial_device(bus)?;
    check_name(bus)?;
    let secondary = serial::DATA | LOAD_CHANNEL;
    let is_moved = std::mem::replace(&mut bus.ram[SECONDARY_ADDRESS], secondary) == 0;
    announce_search(c64);
    files::open_on_device(c64)?;
    serial::talk(c64, device, Some(secondary));
    let low = serial::receive(c64);
    c64.cpu.memory.ram[usize::from(LOAD_END)] = low;
    if c64.cpu.memory.ram[STATUS] & READ_TIMED_OUT != 0 {
        return Err(Failure::FileNotFound);
    }
    let own_address = u16::from_le_bytes([low, serial::receive(c64)]);
    let bus = &mut c64.cpu.memory;
    bus.set_ram_word(LOAD_END, if is_moved { bus.word(LOAD_START) } else { own_address });
    announce_loading(c64);
    Ok(())
}

pub fn announce_search(c64: &mut C64) {
    announce(c64, b"SEARCHING FOR ", true);
}

pub fn announce_loading(c64: &mut C64) {
    announce(c64, if c64.cpu.memory.ram[IS_VERIFYING] != 0 { b"VERIFYING" } else { b"LOADING" }, false);
}

/// Looks at RUN/STOP before each byte. That goes through a vector, by which a file can start itself.
pub fn go_on_loading(c64: &mut C64) {
    while c64.cpu.registers.program_counter == NEXT_BYTE && !serial::is_ahead_of_time(c64) {
        let bus = &mut c64.cpu.memory;
        bus.ram[STATUS] &= !READ_TIMED_OUT;
        if bus.bank(bus.word(STOP_HOOK)) == Bank::Ram {
            stack::push_word(&mut c64.cpu, AFTER_STOP_TEST - 1);
            return jump_through(&mut c64.cpu, STOP_HOOK);
        }
        keys::test_stop(c64);
        load_byte(c64);
        if c64.cpu.memory.alarm.is_some() || c64.device().dos.crash.is_some() {
            return;
        }
    }
    c64.cpu.cycles += JUMP_CYCLES;
}

/// Z is set if RUN/STOP is down.
pub fn load_byte(c64: &mut C64) {
    if c64.cpu.registers.status.contains(Status::ZERO) {
        break_off(c64);
        return return_to_caller(&mut c64.cpu);
    }
    c64.cpu.registers.program_counter = NEXT_BYTE;
    let byte = serial::receive(c64);
    if c64.cpu.memory.ram[STATUS] & READ_TIMED_OUT != 0 {
        // A program that has taken over the test of RUN/STOP can end the load by itself.
        if c64.cpu.memory.bank(c64.cpu.memory.word(STOP_HOOK)) != Bank::Ram {
            let dos = &mut c64.device_mut().dos;
            dos.crash.get_or_insert(Crash::EndlessLoad(dos.status()));
        }
        return;
    }
    let bus = &mut c64.cpu.memory;
    let address = bus.word(LOAD_END);
    if bus.ram[IS_VERIFYING] == 0 {
        bus.set_byte(address, byte);
    } else if bus.get_byte(address) != byte {
        bus.ram[STATUS] |= MISMATCH;
    }
    bus.set_ram_word(LOAD_END, bus.word(LOAD_END).wrapping_add(1));
    if bus.ram[STATUS] & END_OF_FILE != 0 {
        serial::untalk(c64);
        files::close_on_device(c64);
        let end = c64.cpu.memory.word(LOAD_END);
        leave(&mut c64.cpu).pointer(end).carry(false);
        return_to_caller(&mut c64.cpu);
    }
}

/// As on a real drive, a file that is refused shows only on the command channel.
pub fn save(c64: &mut C64) -> Result<(), Failure> {
    let bus = &mut c64.cpu.memory;
    let (device, secondary) = (serial_device(bus)?, serial::DATA | SAVE_CHANNEL);
    bus.ram[SECONDARY_ADDRESS] = secondary;
    check_name(bus)?;
    bus.ram[STATUS] = 0;
    files::open_on_device(c64)?;
    announce(c64, b"SAVING ", true);
    serial::listen(c64, device, Some(secondary));
    let (start, end) = (c64.cpu.memory.word(SAVE_START), c64.cpu.memory.word(LOAD_END));
    c64.cpu.memory.set_ram_word(SAVE_POINTER, start);
    leave(&mut c64.cpu).y(0);
    start.to_le_bytes().into_iter().for_each(|byte| serial::send(c64, byte));
    for address in start..end {
        let byte = c64.cpu.memory.get_byte(address);
        serial::send(c64, byte);
        if keys::test_stop(c64) {
            break_off(c64);
            return Ok(());
        }
        c64.cpu.memory.set_ram_word(SAVE_POINTER, address + 1);
    }
    serial::unlisten(c64);
    files::close_on_device(c64);
    Ok(())
}
