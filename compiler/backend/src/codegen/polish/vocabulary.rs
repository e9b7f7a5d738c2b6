//! The instructions that a change may bring in.

use crate::codegen::machine::Register::{A, X, Y};
use crate::codegen::machine::{Alu, Cell, Instruction, Operand, Register, Shift};

const REGISTERS: [Register; 3] = [A, X, Y];
const SHIFTS: [Shift; 4] = [Shift::Asl, Shift::Lsr, Shift::Rol, Shift::Ror];

/// All that have no operand, and all that have one of `operands`.
pub fn over(operands: impl IntoIterator<Item = Operand>) -> Vec<Instruction> {
    let mut all = Vec::from(SHIFTS.map(|shift| Instruction::Shift(shift, None)));
    all.extend([false, true].map(Instruction::SetCarry));
    for index in [X, Y] {
        all.extend([Instruction::Transfer(A, index), Instruction::Transfer(index, A)]);
        all.extend([1, -1].map(|by| Instruction::CountIn(index, by)));
    }
    let mut seen = Vec::new();
    for operand in operands {
        if !seen.contains(&operand) {
            seen.push(operand);
            all.extend(with(operand).into_iter().filter(|instruction| exists(*instruction)));
        }
    }
    all
}

fn with(operand: Operand) -> Vec<Instruction> {
    let alus = [Alu::Adc, Alu::Sbc, Alu::And, Alu::Ora, Alu::Eor];
    let mut all = Vec::from(alus.map(|alu| Instruction::Alu(alu, operand)));
    all.extend(REGISTERS.map(|register| Instruction::Load(register, operand)));
    all.extend(REGISTERS.map(|register| Instruction::Compare(register, operand)));
    if let Operand::At(cell @ (Cell::Temp(_) | Cell::Result(_))) = operand {
        all.extend(REGISTERS.map(|register| Instruction::Store(register, cell)));
        all.extend(SHIFTS.map(|shift| Instruction::Shift(shift, Some(cell))));
        all.extend([1, -1].map(|by| Instruction::Count(cell, by)));
    }
    all
}

/// Whether the 6502 has it.
fn exists(instruction: Instruction) -> bool {
    match instruction {
        Instruction::Load(register, Operand::Entry(_, index)) => index != A && index != register,
        Instruction::Compare(register, Operand::Entry(_, index)) => index != A && register == A,
        Instruction::Alu(_, Operand::Entry(_, index)) | Instruction::CountIn(index, _) => index != A,
        Instruction::Transfer(from, to) => (from == A) != (to == A),
        _ => true,
    }
}

/// The same with a constant that is a little more or less, or with another register or way of shifting.
pub fn relatives(instruction: Instruction) -> Vec<Instruction> {
    let nearby = |value: u8| [1, -1, 2, -2].map(|by| Operand::Constant(value.wrapping_add_signed(by)));
    let mut all = match instruction {
        Instruction::Load(register, Operand::Constant(value)) => {
            nearby(value).map(|operand| Instruction::Load(register, operand)).into()
        }
        Instruction::Compare(register, Operand::Constant(value)) => {
            nearby(value).map(|operand| Instruction::Compare(register, operand)).into()
        }
        Instruction::Alu(alu, Operand::Constant(value)) => {
            nearby(value).map(|operand| Instruction::Alu(alu, operand)).into()
        }
        Instruction::Shift(_, cell) => SHIFTS.map(|shift| Instruction::Shift(shift, cell)).into(),
        Instruction::SetCarry(set) => vec![Instruction::SetCarry(!set)],
        _ => Vec::new(),
    };
    all.extend([[A, X], [A, Y], [X, Y]].into_iter().filter_map(|pair| exchanged(instruction, pair)));
    all.retain(|other| *other != instruction);
    all
}

/// With each of two registers in the place of the other, if the 6502 has that.
pub fn exchanged(instruction: Instruction, pair: [Register; 2]) -> Option<Instruction> {
    let other =
        |register: Register| pair.iter().position(|one| *one == register).map_or(register, |at| pair[1 - at]);
    let operand = |operand: Operand| match operand {
        Operand::Entry(table, index) => Operand::Entry(table, other(index)),
        _ => operand,
    };
    let changed = match instruction {
        Instruction::Load(register, from) => Instruction::Load(other(register), operand(from)),
        Instruction::Compare(register, with) => Instruction::Compare(other(register), operand(with)),
        Instruction::Store(register, cell) => Instruction::Store(other(register), cell),
        Instruction::Transfer(from, to) => Instruction::Transfer(other(from), other(to)),
        Instruction::CountIn(register, by) => Instruction::CountIn(other(register), by),
        Instruction::Alu(alu, with) => Instruction::Alu(alu, operand(with)),
        _ => instruction,
    };
    exists(changed).then_some(changed)
}
