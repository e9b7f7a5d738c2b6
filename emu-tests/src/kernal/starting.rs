//! The reset, and the steps from there to `RUN`, which cartridges and unpackers take one by one.

use super::*;
use crate::basic;
use crate::basic::variables::{INDEX, PROGRAM_START, TEXT_POINTER, VARIABLES_START};
use crate::cpu::{Status, stack};

/// "CBM80", which a program in RAM may have too, so as to get RESTORE and resets.
const SIGNATURE: [u8; 5] = [b'C' | 0x80, b'B' | 0x80, b'M' | 0x80, b'8', b'0'];
/// BASIC's vector for a cold start, in whose place a cartridge of 16 KB has its own.
const LANGUAGE_VECTOR: u16 = 0xA000;
/// `CLR` throws away all that is on the stack but the way back to its caller.
const CLEARED_STACK: u8 = 0xFA;

pub fn find(address: u16) -> Option<(&'static str, Routine)> {
    use Routine::{Jumping, Stopping, Subroutine};
    Some(match address {
        RESET => ("RESET", Jumping(|c64| reset(&mut c64.cpu))),
        0xFCEF | 0xFCF2 => ("RESET", Jumping(|c64| reset_without_cartridge(&mut c64.cpu))),
        0xFD02 => ("A0INT", Subroutine(|c64| _ = look_for_signature(&mut c64.cpu))),
        0xE453 => ("INITV", Subroutine(|c64| reset_basic_vectors(&mut c64.cpu))),
        0xE3BF => ("INITCZ", Subroutine(|c64| reset_basic_variables(&mut c64.cpu))),
        0xE422 => ("INITMS", Subroutine(greet)),
        0xA644 => ("NEW", Subroutine(new)),
        0xA533 => ("LNKPRG", Subroutine(|c64| relink(&mut c64.cpu))),
        0xA659 => ("RUNC", Subroutine(rewind_and_clear)),
        0xA660 => ("CLR", Subroutine(clear)),
        0xA68E => ("STXTPT", Subroutine(|c64| rewind(&mut c64.cpu))),
        0xA871 => ("RUN", Subroutine(prepare_run)),
        RUN => ("NEWSTT", Stopping(next_statement)),
        _ => return None,
    })
}

/// The last byte of the signature that is not there, by its place.
fn mismatch(bus: &Bus) -> Option<usize> {
    (0..SIGNATURE.len()).rfind(|place| bus.peek(CARTRIDGE_SIGNATURE + *place as u16) != SIGNATURE[*place])
}

pub fn has_cartridge_signature(bus: &Bus) -> bool {
    mismatch(bus).is_none()
}

fn look_for_signature(cpu: &mut Cpu) -> bool {
    let mismatch = mismatch(&cpu.memory);
    let place = mismatch.unwrap_or(0);
    let found = cpu.memory.peek(CARTRIDGE_SIGNATURE + place as u16);
    let bytes_left = mismatch.map_or(0, |place| place as u8 + 1);
    leave(cpu).a(SIGNATURE[place]).x(bytes_left).comparison(SIGNATURE[place], found);
    mismatch.is_none()
}

fn reset(cpu: &mut Cpu) {
    cpu.registers.stack_pointer = 0xFF;
    cpu.registers.status.set(Status::DECIMAL_MODE, false);
    leave(cpu).interrupts(false);
    if look_for_signature(cpu) {
        jump_through(cpu, CARTRIDGE_COLD_START);
    } else {
        reset_without_cartridge(cpu);
    }
}

fn reset_without_cartridge(cpu: &mut Cpu) {
    // A program that ends with a reset leaves its memory and its screen for the tester to see.
    if cpu.memory.cartridge.is_none() {
        return system::restart(cpu);
    }
    system::power_on(cpu);
    if cpu.memory.bank(LANGUAGE_VECTOR) == Bank::Rom {
        basic::variables::power_on(&mut cpu.memory);
    }
    leave(cpu).interrupts(true);
    jump_through(cpu, LANGUAGE_VECTOR);
}

fn reset_basic_vectors(cpu: &mut Cpu) {
    basic::variables::reset_hooks(&mut cpu.memory);
    let last_copied = cpu.memory.ram[usize::from(basic::variables::ERROR_HOOK)];
    leave(cpu).a(last_copied).x(0xFF).flags_of(0xFF);
}

fn reset_basic_variables(cpu: &mut Cpu) {
    basic::variables::reset(&mut cpu.memory);
    let [top, start] = [MEMORY_TOP, PROGRAM_START].map(|pointer| cpu.memory.peek(pointer));
    leave(cpu).a(0).x(top).y(0).flags_of(start).carry(true);
}

/// The screen stays blank. But printing would have let interrupts in.
fn greet(c64: &mut C64) {
    leave(&mut c64.cpu).interrupts(true);
    new(c64);
}

fn new(c64: &mut C64) {
    let bus = &mut c64.cpu.memory;
    let start = bus.word(PROGRAM_START);
    (0..2).for_each(|offset| bus.set_byte(start.wrapping_add(offset), 0));
    bus.set_ram_word(VARIABLES_START, start.wrapping_add(2));
    rewind_and_clear(c64);
}

/// Callers take the end of the program from the pointer that this leaves.
fn relink(cpu: &mut Cpu) {
    let bus = &mut cpu.memory;
    basic::relink(bus);
    let next_line = |line: &u16| Some(bus.word(*line)).filter(|next| next > line);
    let end = std::iter::successors(Some(bus.word(PROGRAM_START)), next_line).last().unwrap_or_default();
    bus.set_ram_word(INDEX, end);
    leave(cpu).result(0).x(end.to_le_bytes()[0]).y(1).carry(false);
}

fn before_program(bus: &Bus) -> u16 {
    bus.word(PROGRAM_START).wrapping_sub(1)
}

fn rewind(cpu: &mut Cpu) {
    let pointer = before_program(&cpu.memory);
    cpu.memory.set_ram_word(TEXT_POINTER, pointer);
    leave(cpu).result(pointer.to_le_bytes()[1]).carry(true);
}

fn clear(c64: &mut C64) {
    files::forget_all(c64);
    let cpu = &mut *c64.cpu;
    basic::variables::clear(&mut cpu.memory);
    let caller = u16::from_le_bytes([stack::pull(cpu), stack::pull(cpu)]);
    cpu.registers.stack_pointer = CLEARED_STACK;
    stack::push_word(cpu, caller);
    leave(cpu).result(0).x(CLEARED_STACK).y(caller.to_le_bytes()[0]).carry(true);
}

fn rewind_and_clear(c64: &mut C64) {
    rewind(&mut c64.cpu);
    clear(c64);
}

fn prepare_run(c64: &mut C64) {
    c64.cpu.memory.fill(MESSAGE_MODE, &[0]);
    rewind_and_clear(c64);
}

/// Of BASIC there is only the `SYS` line at the start of a program. After that line the program is over.
fn next_statement(c64: &mut C64) -> Result<(), Stop> {
    let bus = &c64.cpu.memory;
    if bus.word(TEXT_POINTER) != before_program(bus) || !basic::has_program(bus) {
        c64.cpu.registers.program_counter = AFTER_STATEMENT;
        return Ok(());
    }
    let line = basic::sys_line(bus).map_err(|_| Stop::Crash(Crash::UnknownRom(RUN)))?;
    c64.carry_out(line);
    Ok(())
}
