//! The 6510: the `mos6502` core, with the chip's timing on the bus and mended where the two differ.

mod mended;
pub mod opcodes;
pub mod stack;

use mos6502::instruction::{AddressingMode, Instruction, Nmos6502, OpInput};
use mos6502::memory::Bus as _;
use mos6502::registers::Status;

use crate::bus::{Alarm, Bank, Bus};
use crate::kernal;
use opcodes::{Kind, Opcode};

pub type Cpu = mos6502::cpu::CPU<Bus, Nmos6502>;

pub const NMI_VECTOR: u16 = 0xFFFA;
pub const RESET_VECTOR: u16 = 0xFFFC;
pub const IRQ_VECTOR: u16 = 0xFFFE;
pub const INTERRUPT_CYCLES: u64 = 7;

/// Executes one instruction, and gives its opcode. The caller holds the table to spare a look-up.
#[inline(always)]
pub fn execute(cpu: &mut Cpu, opcodes: &[Opcode; 256]) -> u8 {
    let code = cpu.memory.get_byte(cpu.registers.program_counter);
    let opcode = &opcodes[usize::from(code)];
    let operand = fetch_operand(cpu, opcode);
    let is_special = match operand {
        OpInput::UseAddress { address, page_crossed } => page_crossed || address & 0xF000 == 0xD000,
        _ => false,
    };
    if is_special
        || !matches!(opcode.kind, Kind::Plain | Kind::Store | Kind::Modify)
        || cpu.registers.status.contains(Status::PS_DECIMAL_MODE)
    {
        execute_with_care(cpu, opcode, operand);
    } else {
        cpu.execute_instruction((opcode.instruction, opcode.mode, operand));
    }
    code
}

#[inline(always)]
fn fetch_operand(cpu: &mut Cpu, opcode: &Opcode) -> OpInput {
    let (pc, x, y) = (cpu.registers.program_counter, cpu.registers.index_x, cpu.registers.index_y);
    cpu.registers.program_counter = pc.wrapping_add(opcode.length.into());
    let bus = &mut cpu.memory;
    let byte = |bus: &mut Bus| bus.get_byte(pc.wrapping_add(1));
    let word = |bus: &mut Bus| u16::from_le_bytes([byte(bus), bus.get_byte(pc.wrapping_add(2))]);
    // The high byte of a pointer comes from the same page as its low byte.
    let pointer = |bus: &mut Bus, at: u16| {
        u16::from_le_bytes([bus.get_byte(at), bus.get_byte(at & 0xFF00 | at.wrapping_add(1) & 0xFF)])
    };
    let (base, index) = match opcode.mode {
        AddressingMode::Immediate => return OpInput::UseImmediate(byte(bus)),
        AddressingMode::Relative => {
            return OpInput::UseRelative(i16::from(byte(bus).cast_signed()).cast_unsigned());
        }
        AddressingMode::ZeroPage => (byte(bus).into(), 0),
        AddressingMode::ZeroPageX => (byte(bus).wrapping_add(x).into(), 0),
        AddressingMode::ZeroPageY => (byte(bus).wrapping_add(y).into(), 0),
        AddressingMode::Absolute => (word(bus), 0),
        AddressingMode::AbsoluteX => (word(bus), x),
        AddressingMode::AbsoluteY => (word(bus), y),
        AddressingMode::BuggyIndirect => {
            let at = word(bus);
            (pointer(bus, at), 0)
        }
        AddressingMode::IndexedIndirectX => {
            let at = byte(bus).wrapping_add(x);
            (pointer(bus, at.into()), 0)
        }
        AddressingMode::IndirectIndexedY => {
            let at = byte(bus);
            (pointer(bus, at.into()), y)
        }
        _ => return OpInput::UseImplied,
    };
    let address = base.wrapping_add(index.into());
    OpInput::UseAddress { address, page_crossed: (address ^ base) > 0xFF }
}

#[inline(never)]
fn execute_with_care(cpu: &mut Cpu, opcode: &Opcode, mut operand: OpInput) {
    if let OpInput::UseAddress { address, page_crossed } = operand {
        // What writes always takes the slow path, so crossing a page costs it nothing more.
        let is_late = page_crossed && opcode.kind == Kind::Plain;
        time_access(cpu, opcode, address, page_crossed, is_late);
        if opcode.kind == Kind::Modify {
            operand = OpInput::UseAddress { address, page_crossed: false };
        }
    }
    match opcode.kind {
        Kind::Jam => {
            cpu.registers.program_counter = cpu.registers.program_counter.wrapping_sub(1);
            cpu.memory.raise(Alarm::Jam);
        }
        Kind::Unstable(unstable) => mended::execute_unstable(cpu, unstable, opcode, operand),
        _ if cpu.registers.status.contains(Status::PS_DECIMAL_MODE) => {
            mended::execute_in_decimal_mode(cpu, opcode, operand);
        }
        _ => cpu.execute_instruction((opcode.instruction, opcode.mode, operand)),
    }
    cpu.memory.chips.is_modifying = false;
    if opcode.kind == Kind::Unmask {
        cpu.memory.chips.call_for_attention();
    } else if opcode.kind == Kind::Break && kernal::handles_brk(&cpu.memory) {
        cpu.memory.raise(Alarm::Brk);
    }
}

/// Brings the chips to the cycle in which the operand is read or written, and makes the stray read before it.
fn time_access(cpu: &mut Cpu, opcode: &Opcode, address: u16, page_crossed: bool, is_late: bool) {
    use AddressingMode::{AbsoluteX, AbsoluteY, IndirectIndexedY};
    let stray = address.wrapping_sub(u16::from(page_crossed) << 8);
    if [address, stray].iter().all(|address| cpu.memory.bank(*address) != Bank::Chips) {
        return;
    }
    let cycles_after = if opcode.kind == Kind::Modify { 3 } else { 1 };
    let offset = u64::from(opcode.cycles + u8::from(is_late) - cycles_after);
    let is_indexed = matches!(opcode.mode, AbsoluteX | AbsoluteY | IndirectIndexedY);
    if is_indexed && (is_late || opcode.kind != Kind::Plain) && cpu.memory.bank(stray) == Bank::Chips {
        cpu.cycles += cpu.memory.catch_up(cpu.cycles + offset - 1);
        cpu.memory.get_byte(stray);
    }
    cpu.cycles += cpu.memory.catch_up(cpu.cycles + offset);
    cpu.memory.chips.is_modifying = opcode.kind == Kind::Modify;
}

pub fn interrupt(cpu: &mut Cpu, vector: u16) {
    stack::push_word(cpu, cpu.registers.program_counter);
    stack::push(cpu, ((cpu.registers.status | Status::PS_UNUSED) - Status::PS_BRK).bits());
    cpu.registers.status.insert(Status::PS_DISABLE_INTERRUPTS);
    cpu.registers.program_counter = cpu.memory.fetch_word(vector);
    cpu.cycles += INTERRUPT_CYCLES;
}

/// Executes an instruction that has no operand, without fetching it.
pub fn perform(cpu: &mut Cpu, instruction: Instruction) {
    cpu.execute_instruction((instruction, AddressingMode::Implied, OpInput::UseImplied));
}

/// Sets the accumulator, and N and Z as a load does.
pub fn load_accumulator(cpu: &mut Cpu, value: u8) {
    cpu.registers.accumulator = value;
    cpu.registers.status.set(Status::PS_ZERO, value == 0);
    cpu.registers.status.set(Status::PS_NEGATIVE, value & 0x80 != 0);
}
