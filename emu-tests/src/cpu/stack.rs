//! The processor's stack, for the built-in KERNAL. These take no time.

use super::{Cpu, Notice, STACK_PAGE};

pub fn push(cpu: &mut Cpu, value: u8) {
    let pointer = cpu.registers.stack_pointer;
    cpu.memory.set_byte(STACK_PAGE + u16::from(pointer), value);
    if pointer == 0 {
        cpu.memory.notice(Notice::StackOverflow);
    }
    cpu.registers.stack_pointer = pointer.wrapping_sub(1);
}

pub fn push_word(cpu: &mut Cpu, value: u16) {
    value.to_be_bytes().into_iter().for_each(|byte| push(cpu, byte));
}

pub fn pull(cpu: &mut Cpu) -> u8 {
    cpu.registers.stack_pointer = cpu.registers.stack_pointer.wrapping_add(1);
    if cpu.registers.stack_pointer == 0 {
        cpu.memory.notice(Notice::StackUnderflow);
    }
    stacked(cpu, 0)
}

/// The byte `depth` above the stack pointer.
pub fn stacked(cpu: &Cpu, depth: u8) -> u8 {
    cpu.memory.peek(STACK_PAGE + u16::from(cpu.registers.stack_pointer.wrapping_add(depth)))
}
