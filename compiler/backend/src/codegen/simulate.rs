//! Counts a routine's cycles by running it on sample inputs, since branches and loops depend on the data.
//!
//! This only ranks candidates, so it may treat helpers roughly. Verification uses the emulator.

use fastrand::Rng;
use rpg64_language::Range;
use rustc_hash::FxHashMap;

use super::calls::{Call, MATH_A, MATH_B, MATH_C, Service};
use super::machine::{Alu, Cell, Code, Condition, Instruction, Operand, Register, Setting, Shift};
use crate::graph::Callee;

const SAMPLES: usize = 32;
/// A rough helper can hand a loop a divisor of 0.
const MAX_CYCLES: u32 = 1 << 20;

/// One value from each equal part of every range, paired at random.
pub fn samples(inputs: &[Range]) -> Vec<Vec<i64>> {
    let rng = &mut Rng::with_seed(64);
    let mut rows = vec![Vec::new(); SAMPLES];
    for range in inputs {
        let at =
            |part: usize| (i128::from(range.count()) * part as i128 / SAMPLES as i128) as i64 + range.low;
        let mut values: Vec<i64> =
            (0..SAMPLES).map(|part| rng.i64(at(part)..at(part + 1).max(at(part) + 1))).collect();
        rng.shuffle(&mut values);
        rows.iter_mut().zip(values).for_each(|(row, value)| row.push(value));
    }
    rows
}

pub fn mean_cycles(code: &Code, samples: &[Vec<i64>], setting: Setting) -> f64 {
    let labels = code.instructions.iter().enumerate();
    let places: FxHashMap<_, _> =
        labels
            .filter_map(|(place, instruction)| {
                if let Instruction::Label(label) = instruction { Some((*label, place)) } else { None }
            })
            .collect();
    let prepare = |instruction: &Instruction| {
        (*instruction, instruction.cost(setting).1, instruction.target().map_or(0, |label| places[&label]))
    };
    let prepared: Vec<_> = code.instructions.iter().map(prepare).collect();
    let mut processor = Processor {
        code,
        inputs: &[],
        dice: Rng::with_seed(6),
        registers: [0; 3],
        carry: false,
        tested: 0,
        math: [[0; 8]; 4],
        temps: Vec::new(),
    };
    let mut total = 0;
    for inputs in samples {
        processor.inputs = inputs;
        let (mut next, mut cycles) = (0, 0);
        while let Some(&(instruction, cost, target)) = prepared.get(next).filter(|_| cycles < MAX_CYCLES) {
            (next, cycles) = (next + 1, cycles + cost);
            match instruction {
                Instruction::Return => break,
                Instruction::Jump(..) => next = target,
                Instruction::Branch(condition, _) if processor.meets(condition) => {
                    (next, cycles) = (target, cycles + 1)
                }
                Instruction::Call(call) => cycles += processor.call(call),
                _ => processor.run(instruction),
            }
        }
        total += cycles;
    }
    f64::from(total) / samples.len() as f64
}

struct Processor<'a> {
    code: &'a Code,
    inputs: &'a [i64],
    dice: Rng,
    registers: [u8; 3],
    carry: bool,
    /// The value that N and Z describe.
    tested: u8,
    /// The three operands of the helpers, and then the result.
    math: [[u8; 8]; 4],
    temps: Vec<u8>,
}

impl Processor<'_> {
    fn cell(&mut self, cell: Cell) -> &mut u8 {
        match cell {
            Cell::Math(operand, offset) => &mut self.math[usize::from(operand)][usize::from(offset)],
            Cell::Result(offset) => &mut self.math[3][usize::from(offset)],
            Cell::Temp(slot) => {
                self.temps.resize(self.temps.len().max(slot as usize + 1), 0);
                &mut self.temps[slot as usize]
            }
            Cell::Input(..) => unreachable!("inputs are never written"),
        }
    }

    fn value(&mut self, operand: Operand) -> u8 {
        match operand {
            Operand::Constant(value) => value,
            Operand::At(Cell::Input(input, offset)) => {
                (self.inputs[usize::from(input)] >> (8 * offset)) as u8
            }
            Operand::At(cell) => *self.cell(cell),
            Operand::Entry(table, index) => {
                let table = &self.code.tables[usize::from(table)];
                table
                    .bytes
                    .get(usize::from(self.registers[index as usize].wrapping_sub(table.first)))
                    .copied()
                    .unwrap_or(0)
            }
        }
    }

    fn meets(&self, condition: Condition) -> bool {
        match condition {
            Condition::Carry(set) => self.carry == set,
            Condition::Zero(set) => (self.tested == 0) == set,
            Condition::Negative(set) => (self.tested >= 0x80) == set,
        }
    }

    fn add(&mut self, a: u8, b: u8, carry: bool) -> u8 {
        let sum = u16::from(a) + u16::from(b) + u16::from(carry);
        self.carry = sum > 0xFF;
        sum as u8
    }

    fn shifted(&mut self, shift: Shift, value: u8) -> u8 {
        let entering = u8::from(self.carry && matches!(shift, Shift::Rol | Shift::Ror));
        let is_left = matches!(shift, Shift::Asl | Shift::Rol);
        self.carry = value & if is_left { 0x80 } else { 1 } != 0;
        if is_left { value << 1 | entering } else { value >> 1 | entering << 7 }
    }

    fn run(&mut self, instruction: Instruction) {
        let (a, operand) =
            (self.registers[0], instruction.operand().map_or(0, |operand| self.value(operand)));
        let (register, value) = match instruction {
            Instruction::Load(register, _) => (Some(register), operand),
            Instruction::Transfer(from, to) => (Some(to), self.registers[from as usize]),
            Instruction::CountIn(register, by) => {
                (Some(register), self.registers[register as usize].wrapping_add_signed(by))
            }
            Instruction::Compare(register, _) => {
                (None, self.add(self.registers[register as usize], !operand, true))
            }
            Instruction::Alu(Alu::Adc, _) => (Some(Register::A), self.add(a, operand, self.carry)),
            Instruction::Alu(Alu::Sbc, _) => (Some(Register::A), self.add(a, !operand, self.carry)),
            Instruction::Alu(Alu::And, _) => (Some(Register::A), a & operand),
            Instruction::Alu(Alu::Ora, _) => (Some(Register::A), a | operand),
            Instruction::Alu(Alu::Eor, _) => (Some(Register::A), a ^ operand),
            Instruction::Shift(shift, None) => (Some(Register::A), self.shifted(shift, a)),
            Instruction::Shift(shift, Some(_)) => (None, self.shifted(shift, operand)),
            Instruction::Count(_, by) => (None, operand.wrapping_add_signed(by)),
            Instruction::Store(register, cell) => {
                return *self.cell(cell) = self.registers[register as usize];
            }
            Instruction::SetCarry(set) => return self.carry = set,
            _ => return,
        };
        self.tested = value;
        match (register, instruction) {
            (Some(register), _) => self.registers[register as usize] = value,
            (_, Instruction::Shift(_, Some(cell)) | Instruction::Count(cell, _)) => *self.cell(cell) = value,
            _ => {}
        }
    }

    /// Gives the cycles.
    fn call(&mut self, call: Call) -> u32 {
        let [a, b] = [0, 1].map(|operand| {
            let bytes = &self.math[operand][..call.widths[operand].into()];
            bytes.iter().rev().fold(0, |value: i64, byte| value << 8 | i64::from(*byte))
        });
        let mut give = |operand: u8, value: Option<i64>| {
            self.math[usize::from(operand)] = value.unwrap_or(0).to_le_bytes()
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
            Service::Roll => give(MATH_C, Some(self.dice.i64(0..=a.max(0)))),
            Service::RollByte => {
                (self.registers[0], self.carry) = (self.dice.u8(0..=self.registers[0]), true)
            }
            Service::Chance => give(MATH_C, Some((self.dice.i64(0..b.max(1)) < a).into())),
        }
        call.cost().1
    }
}
