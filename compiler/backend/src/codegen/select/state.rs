//! What is certain of the registers and flags at a point of a routine.

use crate::codegen::machine::{Cell, Condition, Instruction, Operand, Register};

pub const REGISTERS: [Register; 3] = [Register::A, Register::X, Register::Y];

/// A few things, the latest first. The oldest falls out when there is no room.
#[derive(Clone, Copy, PartialEq)]
pub struct Few<T, const N: usize>([Option<T>; N]);

impl<T: Copy, const N: usize> Default for Few<T, N> {
    fn default() -> Self {
        Self([None; N])
    }
}

impl<T: Copy + PartialEq, const N: usize> Few<T, N> {
    pub fn iter(self) -> impl Iterator<Item = T> {
        self.0.into_iter().map_while(|item| item)
    }

    pub fn has(&self, item: T) -> bool {
        self.0.contains(&Some(item))
    }

    /// Gives what fell out.
    pub fn add(&mut self, item: T) -> Option<T> {
        if self.has(item) {
            return None;
        }
        let oldest = self.0[N - 1];
        self.0.copy_within(..N - 1, 1);
        self.0[0] = Some(item);
        oldest
    }

    pub fn retain(&mut self, mut keeps: impl FnMut(T) -> bool) {
        let mut kept = 0;
        for place in 0..N {
            let Some(item) = self.0[place].take() else { return };
            if keeps(item) {
                self.0[kept] = Some(item);
                kept += 1;
            }
        }
    }
}

/// What the flags N and Z describe.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Tested {
    #[default]
    Nothing,
    Register(Register),
    Cell(Cell),
    /// A register less an operand.
    Difference(Register, Operand),
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct State {
    /// The cells and constants that each register equals.
    values: [Few<Operand, 3>; 3],
    pub carry: Option<bool>,
    pub tested: Tested,
    /// A condition on N or Z that a branch has shown to hold.
    pub shown: Option<Condition>,
    /// Cells whose `Spill` has not been paid for, since so far a register has served every reader.
    pub unpaid: Few<Cell, 4>,
}

impl State {
    pub fn values(&self, register: Register) -> Few<Operand, 3> {
        self.values[register as usize]
    }

    pub fn holds(&self, register: Register, value: Operand) -> bool {
        self.values[register as usize].has(value)
    }

    pub fn holder(&self, value: Operand) -> Option<Register> {
        REGISTERS.into_iter().find(|register| self.holds(*register, value))
    }

    pub fn constant_in(&self, register: Register) -> Option<u8> {
        self.values(register)
            .iter()
            .find_map(|value| if let Operand::Constant(value) = value { Some(value) } else { None })
    }

    pub fn learn(&mut self, register: Register, value: Operand) {
        // Which entry a register holds depends on an index that may change.
        if !matches!(value, Operand::Entry(..)) {
            self.values[register as usize].add(value);
        }
    }

    pub fn forget_register(&mut self, register: Register) {
        self.values[register as usize] = Few::default();
    }

    pub fn forget_cells(&mut self, forgets: impl Fn(Cell) -> bool) {
        self.values
            .iter_mut()
            .for_each(|values| values.retain(|value| !matches!(value, Operand::At(cell) if forgets(cell))));
        self.unpaid.retain(|cell| !forgets(cell));
        if matches!(self.tested, Tested::Cell(cell) | Tested::Difference(_, Operand::At(cell)) if forgets(cell))
        {
            self.tested = Tested::Nothing;
        }
    }

    pub fn forget_flags(&mut self) {
        (self.tested, self.shown) = (Tested::Nothing, None);
    }

    pub fn run(&mut self, instruction: Instruction) {
        let tested = match instruction {
            Instruction::Load(register, value) => {
                self.forget_register(register);
                self.learn(register, value);
                Tested::Register(register)
            }
            Instruction::Transfer(from, to) => {
                self.values[to as usize] = self.values(from);
                Tested::Register(to)
            }
            Instruction::Store(register, cell) | Instruction::Spill(register, cell) => {
                self.forget_cells(|other| other == cell);
                return self.learn(register, Operand::At(cell));
            }
            Instruction::Compare(register, Operand::Constant(0)) => Tested::Register(register),
            Instruction::Compare(_, Operand::Entry(..)) => Tested::Nothing,
            Instruction::Compare(register, operand) => Tested::Difference(register, operand),
            Instruction::Alu(..) | Instruction::Shift(_, None) => {
                self.forget_register(Register::A);
                Tested::Register(Register::A)
            }
            Instruction::CountIn(register, _) => {
                self.forget_register(register);
                Tested::Register(register)
            }
            Instruction::Shift(_, Some(cell)) | Instruction::Count(cell, _) => {
                self.forget_cells(|other| other == cell);
                Tested::Cell(cell)
            }
            Instruction::SetCarry(set) => return self.carry = Some(set),
            Instruction::Label(_) => return self.forget_flags(),
            Instruction::Branch(..) | Instruction::Jump(..) | Instruction::Call(_) | Instruction::Return => {
                return;
            }
        };
        (self.tested, self.shown) = (tested, None);
    }

    /// A condition that is sure to hold.
    pub fn certainty(&self) -> Option<Condition> {
        let of_constant = match self.tested {
            Tested::Register(register) => self.constant_in(register).map(|value| Condition::Zero(value == 0)),
            _ => None,
        };
        self.carry.map(Condition::Carry).or(self.shown).or(of_constant)
    }

    /// What holds on both of two ways to a label. The cells unpaid on either way are left to the caller.
    pub fn common(&self, other: &Self) -> Self {
        let mut values = self.values;
        values
            .iter_mut()
            .zip(&other.values)
            .for_each(|(values, others)| values.retain(|value| others.has(value)));
        Self {
            values,
            carry: self.carry.filter(|_| self.carry == other.carry),
            tested: if self.tested == other.tested { self.tested } else { Tested::Nothing },
            shown: self.shown.filter(|_| self.shown == other.shown),
            unpaid: Few::default(),
        }
    }
}
