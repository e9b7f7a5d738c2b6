//! A 6502 for the instructions of formulas, made to run one routine very many times.
//!
//! It only ranks and compares candidates, so it may treat helpers roughly. Verification uses the emulator.

use fastrand::Rng;
use rustc_hash::FxHashMap;

use super::calls::{Call, MATH_A, MATH_B, MATH_BYTES, MATH_C, Service};
use super::machine::{
    Alu, Cell, Code, Condition, Instruction, Label, Operand, Register, Setting, Shift, ZERO_PAGE_TEMPS,
};
use crate::graph::Callee;

// Registers, flags, cells, constants and tables all have addresses, so that every operand is read alike.
const CARRY: usize = 3;
const FLAGS: usize = 4;
const MATH: usize = 8;
const RESULT: usize = 32;
const TEMPS: usize = 40;
/// Of the addresses below this, a strict run knows which have been written.
const CONSTANTS: usize = 64;
const INPUTS: usize = CONSTANTS + 256;
const NUMBER_BYTES: usize = 8;

#[derive(Clone, Copy, PartialEq)]
enum Action {
    Nothing,
    Load,
    Store,
    Compare,
    Add,
    Subtract,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    RotateLeft,
    RotateRight,
    Count,
    SetCarry,
    IfCarry,
    IfZero,
    IfNegative,
    Jump,
    Call,
    Return,
}

/// An instruction that is ready to run.
#[derive(Clone, Copy)]
pub struct Op {
    /// Its label means nothing: `target` says where it goes.
    pub instruction: Instruction,
    pub target: u32,
    pub bytes: u8,
    pub cycles: u8,
    action: Action,
    /// What a branch wants its flag to be.
    sense: bool,
    index: u8,
    first_entry: u8,
    /// 0 unless the operand is in a table.
    entries: u16,
    to: u32,
    from: u32,
    reads: u64,
    writes: u64,
}

impl Op {
    pub fn going_to(self, target: u32) -> Self {
        Self { target, ..self }
    }
}

/// What a run gave and took.
#[derive(Clone, Copy, Default)]
pub struct Run {
    pub result: u64,
    pub cycles: u32,
}

pub struct Processor {
    memory: Vec<u8>,
    /// The address of each table, its first index and its length.
    tables: Vec<(usize, u8, u16)>,
    far_temps: usize,
    result_bytes: u8,
    setting: Setting,
    dice: Rng,
    /// How many instructions have run.
    pub steps: u64,
}

impl Processor {
    pub fn new(code: &Code, inputs: usize, result_bytes: u8, setting: Setting) -> Self {
        let mut memory = vec![0; CONSTANTS];
        memory.extend(0..=u8::MAX);
        memory.resize(INPUTS + inputs * NUMBER_BYTES, 0);
        let mut tables = Vec::new();
        for table in &code.tables {
            tables.push((memory.len(), table.first, table.bytes.len() as u16));
            memory.extend(&table.bytes);
        }
        let far_temps = memory.len();
        memory.resize(far_temps + code.temps() as usize, 0);
        Self { memory, tables, far_temps, result_bytes, setting, dice: Rng::with_seed(6), steps: 0 }
    }

    fn address(&self, operand: Operand) -> usize {
        match operand {
            Operand::Constant(value) => CONSTANTS + usize::from(value),
            Operand::Entry(table, _) => self.tables[usize::from(table)].0,
            Operand::At(Cell::Math(operand, offset)) => MATH + usize::from(operand * MATH_BYTES + offset),
            Operand::At(Cell::Result(offset)) => RESULT + usize::from(offset),
            Operand::At(Cell::Temp(slot @ ..ZERO_PAGE_TEMPS)) => TEMPS + slot as usize,
            Operand::At(Cell::Temp(slot)) => self.far_temps + slot as usize,
            Operand::At(Cell::Input(input, offset)) => {
                INPUTS + usize::from(input) * NUMBER_BYTES + usize::from(offset)
            }
        }
    }

    pub fn ops(&self, instructions: &[Instruction]) -> Vec<Op> {
        let place_of = |(instruction, place): (&Instruction, u32)| match instruction {
            Instruction::Label(label) => Some((*label, place)),
            _ => None,
        };
        let places: FxHashMap<Label, u32> = instructions.iter().zip(0..).filter_map(place_of).collect();
        let op = |instruction: &Instruction| {
            self.op(*instruction).going_to(instruction.target().map_or(0, |label| places[&label]))
        };
        instructions.iter().map(op).collect()
    }

    pub fn op(&self, instruction: Instruction) -> Op {
        use Action::*;
        const A: usize = Register::A as usize;
        let operand = instruction.operand().map_or(A, |operand| self.address(operand));
        let constant = |value: u8| self.address(Operand::Constant(value));
        let (action, to, from) = match instruction {
            Instruction::Load(register, _) => (Load, register as usize, operand),
            Instruction::Transfer(from, to) => (Load, to as usize, from as usize),
            Instruction::Store(register, _) | Instruction::Spill(register, _) => {
                (Store, operand, register as usize)
            }
            Instruction::Compare(register, _) => (Compare, register as usize, operand),
            Instruction::Alu(Alu::Adc, _) => (Add, A, operand),
            Instruction::Alu(Alu::Sbc, _) => (Subtract, A, operand),
            Instruction::Alu(Alu::And, _) => (And, A, operand),
            Instruction::Alu(Alu::Ora, _) => (Or, A, operand),
            Instruction::Alu(Alu::Eor, _) => (Xor, A, operand),
            Instruction::Shift(Shift::Asl, _) => (ShiftLeft, operand, operand),
            Instruction::Shift(Shift::Lsr, _) => (ShiftRight, operand, operand),
            Instruction::Shift(Shift::Rol, _) => (RotateLeft, operand, operand),
            Instruction::Shift(Shift::Ror, _) => (RotateRight, operand, operand),
            Instruction::Count(_, by) => (Count, operand, constant(by.cast_unsigned())),
            Instruction::CountIn(register, by) => (Count, register as usize, constant(by.cast_unsigned())),
            Instruction::SetCarry(set) => (SetCarry, CARRY, constant(set.into())),
            Instruction::Branch(Condition::Carry(_), _) => (IfCarry, A, CARRY),
            Instruction::Branch(Condition::Zero(_), _) => (IfZero, A, FLAGS),
            Instruction::Branch(Condition::Negative(_), _) => (IfNegative, A, FLAGS),
            Instruction::Jump(..) => (Jump, A, CONSTANTS),
            Instruction::Label(_) => (Nothing, A, CONSTANTS),
            Instruction::Call(_) => (Call, A, CONSTANTS),
            Instruction::Return => (Return, A, CONSTANTS),
        };
        let bit = |address: usize| if address < CONSTANTS { 1 << address } else { 0 };
        let (reads, writes) = match action {
            Load => (0, bit(to) | bit(FLAGS)),
            Store | SetCarry => (0, bit(to)),
            Compare => (bit(to), bit(CARRY) | bit(FLAGS)),
            ShiftLeft | ShiftRight => (0, bit(CARRY) | bit(FLAGS)),
            Add | Subtract | RotateLeft | RotateRight => (bit(to) | bit(CARRY), bit(FLAGS)),
            And | Or | Xor | Count => (bit(to), bit(FLAGS)),
            Return => (((1 << self.result_bytes) - 1) << RESULT, 0),
            Nothing | IfCarry | IfZero | IfNegative | Jump | Call => (0, 0),
        };
        let (index, (_, first_entry, entries)) = match instruction.operand() {
            Some(Operand::Entry(table, index)) => (Some(index as usize), self.tables[usize::from(table)]),
            _ => (None, (0, 0, 0)),
        };
        let (bytes, cycles) = instruction.cost(self.setting);
        Op {
            instruction,
            target: 0,
            bytes: bytes as u8,
            cycles: cycles as u8,
            action,
            sense: matches!(instruction, Instruction::Branch(condition, _) if condition.is_set()),
            index: index.unwrap_or(A) as u8,
            first_entry,
            entries,
            to: to as u32,
            from: from as u32,
            reads: reads | bit(from) | index.map_or(0, bit),
            writes,
        }
    }

    /// `None` after `most_cycles`. A `STRICT` run also gives that if it reads what it has not written, or
    /// reads past a table, so its result cannot depend on what was in the machine before.
    pub fn run<const STRICT: bool>(&mut self, ops: &[Op], inputs: &[i64], most_cycles: u32) -> Option<Run> {
        let memory = &mut self.memory[..];
        for (cell, value) in memory[INPUTS..].chunks_exact_mut(NUMBER_BYTES).zip(inputs) {
            cell.copy_from_slice(&value.to_le_bytes());
        }
        // `tested` is the value that N and Z describe.
        let (mut carry, mut tested) = (false, 0_u8);
        let (mut next, mut cycles, mut written, mut steps) = (0, 0, 0, 0);
        let has_returned = loop {
            let Some(op) = ops.get(next) else { break false };
            (next, cycles, steps) = (next + 1, cycles + u32::from(op.cycles), steps + 1);
            if STRICT && op.reads & !written != 0 {
                break false;
            }
            written |= op.writes;
            let mut from = op.from as usize;
            if op.entries > 0 {
                let entry = memory[usize::from(op.index)].wrapping_sub(op.first_entry);
                match u16::from(entry) < op.entries {
                    true => from += usize::from(entry),
                    false if STRICT => break false,
                    false => from = CONSTANTS,
                }
            }
            let (operand, to) = (memory[from], op.to as usize);
            let (value, carry_out) = match op.action {
                Action::Load => (operand, carry),
                Action::Add => memory[to].carrying_add(operand, carry),
                Action::Subtract => memory[to].carrying_add(!operand, carry),
                Action::And => (memory[to] & operand, carry),
                Action::Or => (memory[to] | operand, carry),
                Action::Xor => (memory[to] ^ operand, carry),
                Action::ShiftLeft => (operand << 1, operand >= 0x80),
                Action::ShiftRight => (operand >> 1, operand & 1 == 1),
                Action::RotateLeft => (operand << 1 | u8::from(carry), operand >= 0x80),
                Action::RotateRight => (operand >> 1 | u8::from(carry) << 7, operand & 1 == 1),
                Action::Count => (memory[to].wrapping_add(operand), carry),
                Action::Return => break true,
                Action::Nothing => continue,
                Action::Store => {
                    memory[to] = operand;
                    continue;
                }
                Action::Compare => {
                    (tested, carry) = memory[to].carrying_add(!operand, true);
                    continue;
                }
                Action::SetCarry => {
                    carry = operand == 1;
                    continue;
                }
                Action::Call => {
                    if let Instruction::Call(call) = op.instruction {
                        carry |= imitate(call, memory, &mut self.dice);
                        cycles += call.cost().1;
                    }
                    continue;
                }
                Action::IfCarry if carry != op.sense => continue,
                Action::IfZero if (tested == 0) != op.sense => continue,
                Action::IfNegative if (tested >= 0x80) != op.sense => continue,
                Action::IfCarry | Action::IfZero | Action::IfNegative | Action::Jump => {
                    (next, cycles) = (op.target as usize, cycles + u32::from(op.action != Action::Jump));
                    if cycles > most_cycles {
                        break false;
                    }
                    continue;
                }
            };
            (memory[to], tested, carry) = (value, value, carry_out);
        };
        self.steps += steps;
        has_returned.then(|| Run { result: number(&memory[RESULT..][..self.result_bytes.into()]), cycles })
    }
}

fn number(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |value, byte| value << 8 | u64::from(*byte))
}

/// Does a helper's work, and says whether that sets the carry.
fn imitate(call: Call, memory: &mut [u8], dice: &mut Rng) -> bool {
    let start = |operand: u8| MATH + usize::from(operand * MATH_BYTES);
    let [a, b] = [MATH_A, MATH_B]
        .map(|operand| number(&memory[start(operand)..][..call.widths[usize::from(operand)].into()]))
        .map(u64::cast_signed);
    let mut give = |operand: u8, value: Option<i64>| {
        memory[start(operand)..][..NUMBER_BYTES].copy_from_slice(&value.unwrap_or(0).to_le_bytes())
    };
    match call.service {
        Service::Multiply => give(MATH_C, Some(a.wrapping_mul(b))),
        Service::Divide => {
            give(MATH_A, Callee::Quotient.apply(a, b));
            give(MATH_C, Callee::Remainder.apply(a, b));
        }
        Service::SquareRoot => give(MATH_B, Callee::SquareRoot.apply(a, b)),
        // The host's logarithms differ between hosts, and the output must not.
        Service::Log2 | Service::Exp2 => give(MATH_C, Some(1)),
        Service::Roll => give(MATH_C, Some(dice.i64(0..=a.max(0)))),
        Service::RollByte => memory[Register::A as usize] = dice.u8(0..=memory[Register::A as usize]),
        Service::Chance => give(MATH_C, Some((dice.i64(0..b.max(1)) < a).into())),
    }
    call.service == Service::RollByte
}
