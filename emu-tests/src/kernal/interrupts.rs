//! The interrupt handlers and the jiffy clock.

use crate::cpu::Status;

use super::keys::Scan;
use super::routines::{ACKNOWLEDGE_AND_LEAVE, LEAVE_INTERRUPT};
use super::*;
use crate::cpu::stack;

/// The entries and exits take what the real ones take, so that a raster interrupt comes at the same cycle.
const ENTRY_CYCLES: u64 = 24;
const ACKNOWLEDGE_CYCLES: u64 = 4;
const PULL_INDEX_CYCLES: u64 = 12;
const TIMER_CYCLES: u64 = 100;
const JIFFIES_PER_DAY: u32 = 24 * 60 * 60 * 60;
/// Bits of the processor's port.
const NO_TAPE_KEY: u8 = 0x10;
const MOTOR_OFF: u8 = 0x20;

fn push_registers(cpu: &mut Cpu) {
    for value in [cpu.registers.accumulator, cpu.registers.index_x, cpu.registers.index_y] {
        stack::push(cpu, value);
    }
}

pub fn enter_irq(cpu: &mut Cpu) {
    let brk_flag = stack::stacked(cpu, 1) & Status::BRK.bits();
    push_registers(cpu);
    // Some handlers find their way into the stack by X.
    let stack_pointer = cpu.registers.stack_pointer;
    leave(cpu).x(stack_pointer).result(brk_flag);
    cpu.cycles += ENTRY_CYCLES;
    jump_through(cpu, if brk_flag != 0 { BRK_HOOK } else { IRQ_HOOK });
}

pub fn handle_timer(cpu: &mut Cpu) {
    tick(cpu);
    handle_timer_without_clock(cpu);
}

pub fn handle_timer_without_clock(cpu: &mut Cpu) {
    editor::blink(&mut cpu.memory);
    cpu.cycles += TIMER_CYCLES;
    control_motor_and_scan(cpu);
}

pub fn control_motor_and_scan(cpu: &mut Cpu) {
    let bus = &mut cpu.memory;
    let port = bus.peek(PROCESSOR_PORT);
    let mut wanted = port;
    if port & NO_TAPE_KEY != 0 {
        (bus.ram[MOTOR_IS_HELD], wanted) = (0, port | MOTOR_OFF);
    } else if bus.ram[MOTOR_IS_HELD] == 0 {
        wanted = port & (MOTOR_OFF - 1);
    }
    if wanted != port {
        bus.set_byte(PROCESSOR_PORT, wanted);
    }
    scan_and_leave(cpu);
}

pub fn scan_and_leave(cpu: &mut Cpu) {
    cpu.registers.program_counter = ACKNOWLEDGE_AND_LEAVE;
    if keys::scan(cpu) == Scan::NeedsHook {
        stack::push_word(cpu, ACKNOWLEDGE_AND_LEAVE - 1);
        jump_through(cpu, KEY_HOOK);
    }
}

pub fn acknowledge(cpu: &mut Cpu) {
    cpu.memory.get_byte(CIA1_INTERRUPTS);
    cpu.cycles += ACKNOWLEDGE_CYCLES;
    cpu.registers.program_counter = LEAVE_INTERRUPT;
}

pub fn pull_registers_and_return(cpu: &mut Cpu) {
    cpu.registers.index_y = stack::pull(cpu);
    cpu.registers.index_x = stack::pull(cpu);
    cpu.cycles += PULL_INDEX_CYCLES;
    cpu::perform(cpu, Instruction::PLA);
    cpu::perform(cpu, Instruction::RTI);
}

pub fn enter_nmi(cpu: &mut Cpu) {
    cpu::perform(cpu, Instruction::SEI);
    jump_through(cpu, NMI_HOOK);
}

pub fn handle_nmi(c64: &mut C64) {
    let cpu = &mut *c64.cpu;
    push_registers(cpu);
    cpu.memory.set_byte(CIA2_INTERRUPTS, 0x7F);
    let is_restore = cpu.memory.get_byte(CIA2_INTERRUPTS) < 0x80;
    if is_restore && starting::has_cartridge_signature(&cpu.memory) {
        return jump_through(cpu, CARTRIDGE_WARM_START);
    }
    if is_restore { handle_restore(c64) } else { pull_registers_and_return(cpu) }
}

/// What RESTORE does when no cartridge wants it, or when the cartridge hands it back.
pub fn handle_restore(c64: &mut C64) {
    keys::note_stop_column(&mut c64.cpu);
    if keys::test_stop(c64) {
        system::reset_editor(&mut c64.cpu);
        return system::restart(&mut c64.cpu);
    }
    pull_registers_and_return(&mut c64.cpu);
}

/// UDTIM.
pub fn tick(cpu: &mut Cpu) {
    let clock = &mut cpu.memory.ram[JIFFY_CLOCK..][..3];
    let jiffies = (u32::from_be_bytes([0, clock[0], clock[1], clock[2]]) + 1) % (1 << 24);
    clock.copy_from_slice(&if jiffies > JIFFIES_PER_DAY { 0 } else { jiffies }.to_be_bytes()[1..]);
    let [time, limit] = [jiffies, JIFFIES_PER_DAY + 1].map(|jiffies| (jiffies << 8).cast_signed());
    leave(cpu).overflow(time.checked_sub(limit).is_none());
    keys::note_stop_column(cpu);
}

pub fn read_clock(cpu: &mut Cpu) {
    let [high, middle, low] = [0, 1, 2].map(|byte| cpu.memory.ram[JIFFY_CLOCK + byte]);
    leave(cpu).a(low).x(middle).y(high).flags_of(high).interrupts(true);
}

pub fn set_clock(cpu: &mut Cpu) {
    let Cpu { registers, memory, .. } = cpu;
    memory.fill(JIFFY_CLOCK, &[registers.index_y, registers.index_x, registers.accumulator]);
    leave(cpu).interrupts(true);
}
