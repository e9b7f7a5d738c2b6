//! Tells a program that depends on ROM bytes which we do not have from one that only passes them by.
//!
//! Copying such a byte is harmless, so the copy is marked, and reading it is then judged in the same way.

use crate::cpu::{AddressingMode, Instruction};

use crate::bus::{AWAITS_ROM_COPY, Bank, ROM_COPY};
use crate::cpu::opcodes::Opcode;
use crate::{C64, Stop, kernal, trace};

/// How many instructions after a load are searched for a use of what it loaded.
const LOOK_AHEAD: usize = 8;
const ROM_SIZE: u16 = 0x2000;

#[derive(Clone, Copy, PartialEq)]
enum Register {
    A,
    X,
    Y,
}

impl C64 {
    /// Whether the instruction that has just read an unknown byte makes no use of its value.
    pub(crate) fn excuse_rom_read(&mut self, code: u8) -> bool {
        match Opcode::of(code).instruction {
            // A `BIT` whose flags nobody tests is only there to skip its operand.
            Instruction::BIT => !self.next_instructions().take(1).any(|(_, next)| tests_flags(next)),
            Instruction::LDA => self.mark_copies(Register::A),
            Instruction::LDX => self.mark_copies(Register::X),
            Instruction::LDY => self.mark_copies(Register::Y),
            _ => false,
        }
    }

    /// A whole ROM that was copied to the RAM under it works as the ROM does. What a changed one would do cannot
    /// be known, so then the alarm stays.
    #[cold]
    pub(crate) fn run_rom_copy(&mut self) -> Result<(), Stop> {
        let bus = &mut self.cpu.memory;
        let (address, first) = (bus.instruction, bus.instruction / ROM_SIZE * ROM_SIZE);
        let is_unchanged = |address: u16| {
            bus.marks[usize::from(address)] & ROM_COPY != 0 || kernal::known_byte(address).is_some()
        };
        if kernal::routine_name(address).is_none() || !(first..=first + (ROM_SIZE - 1)).all(is_unchanged) {
            return Ok(());
        }
        (bus.alarm, self.cpu.registers.program_counter) = (None, address);
        self.serve_built_in()
    }

    /// Whether a register goes straight to RAM that is not on show, and nowhere else. If so, marks that RAM.
    fn mark_copies(&mut self, register: Register) -> bool {
        let stores = self.next_instructions().take_while(|(_, opcode)| stored(*opcode) == Some(register));
        let targets: Vec<u16> = stores.map(|(address, _)| self.operand_address(address)).collect();
        let is_shown =
            |target: &u16| self.cpu.memory.bank(*target) == Bank::Chips || self.is_on_screen(*target);
        if targets.is_empty() || targets.iter().any(is_shown) || self.uses_later(register, targets.len()) {
            return false;
        }
        for target in targets {
            self.cpu.memory.marks[usize::from(target)] |= AWAITS_ROM_COPY;
        }
        true
    }

    /// Whether the code after the stores goes on to work with the register, or with the flags of its load.
    fn uses_later(&self, register: Register, stores: usize) -> bool {
        use Instruction::{BRK, JMP, JSR, RTI, RTS};
        for (position, (_, opcode)) in self.next_instructions().skip(stores).enumerate() {
            if reads(opcode, register) || position == 0 && tests_flags(opcode) {
                return true;
            }
            if loaded(opcode) == Some(register) || matches!(opcode.instruction, BRK | JMP | JSR | RTI | RTS) {
                break;
            }
        }
        false
    }

    /// The instructions from the program counter on, with their addresses, as if no branch were taken.
    fn next_instructions(&self) -> impl Iterator<Item = (u16, Opcode)> {
        let at = |address: u16| (address, Opcode::of(self.peek(address)));
        let after = move |(address, opcode): &(u16, Opcode)| Some(at(address.wrapping_add(opcode.length())));
        std::iter::successors(Some(at(self.registers().pc)), after).take(LOOK_AHEAD)
    }

    /// Where the store at `address` would write, with the registers as they are now.
    fn operand_address(&self, address: u16) -> u16 {
        let bytes = [0, 1, 2].map(|offset| self.peek(address.wrapping_add(offset)));
        let (base, registers) = (trace::target(address, bytes), self.registers());
        let pointer = |at: u8| u16::from_le_bytes([at, at.wrapping_add(1)].map(|at| self.peek(at.into())));
        match Opcode::of(bytes[0]).mode {
            AddressingMode::ZeroPageX => bytes[1].wrapping_add(registers.x).into(),
            AddressingMode::ZeroPageY => bytes[1].wrapping_add(registers.y).into(),
            AddressingMode::AbsoluteX => base.wrapping_add(registers.x.into()),
            AddressingMode::AbsoluteY => base.wrapping_add(registers.y.into()),
            AddressingMode::IndirectX => pointer(bytes[1].wrapping_add(registers.x)),
            AddressingMode::IndirectY => pointer(bytes[1]).wrapping_add(registers.y.into()),
            _ => base,
        }
    }
}

/// Whether it branches on a flag that a load or `BIT` sets.
fn tests_flags(opcode: Opcode) -> bool {
    opcode.is_branch() && !matches!(opcode.instruction, Instruction::BCC | Instruction::BCS)
}

fn stored(opcode: Opcode) -> Option<Register> {
    match opcode.instruction {
        Instruction::STA => Some(Register::A),
        Instruction::STX => Some(Register::X),
        Instruction::STY => Some(Register::Y),
        _ => None,
    }
}

fn loaded(opcode: Opcode) -> Option<Register> {
    use Instruction::*;
    match opcode.instruction {
        LDA | PLA | TXA | TYA => Some(Register::A),
        LDX | TAX | TSX => Some(Register::X),
        LDY | TAY => Some(Register::Y),
        _ => None,
    }
}

fn reads(opcode: Opcode, register: Register) -> bool {
    use AddressingMode::*;
    use Instruction::*;
    let Opcode { instruction, mode, .. } = opcode;
    stored(opcode) == Some(register)
        || match register {
            Register::A => {
                matches!(instruction, ADC | AND | CMP | EOR | ORA | SBC | TAX | TAY)
                    || matches!(mode, Accumulator)
            }
            Register::X => {
                matches!(instruction, CPX | DEX | INX | TXA | TXS)
                    || matches!(mode, ZeroPageX | AbsoluteX | IndirectX)
            }
            Register::Y => {
                matches!(instruction, CPY | DEY | INY | TYA)
                    || matches!(mode, ZeroPageY | AbsoluteY | IndirectY)
            }
        }
}
