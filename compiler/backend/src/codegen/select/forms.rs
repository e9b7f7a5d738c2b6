//! The instructions that each step can be made of.

use super::attempt::Attempt;
use super::state::Tested;
use crate::codegen::ir::{Byte, Carry, Step, Test, ZERO};
use crate::codegen::machine::Instruction::{self, Compare, Count, CountIn, Load, SetCarry};
use crate::codegen::machine::Register::{self, A, X, Y};
use crate::codegen::machine::{Alu, Cell, Condition, Label, Operand, Shift};

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    In(Register),
    /// In the accumulator, starting from the second operand.
    Swapped,
    InMemory,
    /// Counts a carry in a register, or else in memory, and on that way also puts the carry back.
    Settling(Option<Register>),
}

use Form::{In, InMemory, Settling, Swapped};

pub fn of(step: &Step) -> &'static [Form] {
    match step {
        Step::Arithmetic { b: Byte::Constant(0 | 0xFF), carry: Carry::Chained, .. }
        | Step::FromCarry { .. } => {
            &[In(A), In(X), In(Y), InMemory, Settling(Some(X)), Settling(Some(Y)), Settling(None)]
        }
        Step::Arithmetic { .. } => &[In(A), Swapped, In(X), In(Y), InMemory],
        Step::Rotate { .. } => &[In(A), InMemory, In(X), In(Y)],
        Step::Logic { .. } => &[In(A), Swapped],
        Step::Branch { test: Test::Equal(..), .. } => &[In(A), Swapped, In(X), In(Y)],
        Step::Branch { test: Test::Carry, .. } | Step::Kernel(_) | Step::Jump(_) | Step::Label(_) => &[In(A)],
        Step::Copy { .. } | Step::SignOf { .. } | Step::Branch { .. } => &[In(A), In(X), In(Y)],
    }
}

impl Attempt<'_> {
    /// `None` if the step has no such form here. `In(A)` is always possible.
    pub fn step(&mut self, step: &Step, form: Form) -> Option<()> {
        let register = if let In(register) = form { register } else { A };
        match *step {
            Step::Copy { out, from } => {
                self.load(register, from);
                self.define(register, out);
            }
            Step::Arithmetic { subtracts: true, out: None, a, b, carry: Carry::Known(true), leaves }
                if form == In(register) =>
            {
                self.compare(register, a, b)?;
                self.state.carry = leaves;
            }
            Step::Arithmetic { subtracts, out, a, b, carry, leaves } if matches!(form, In(A) | Swapped) => {
                self.add_or_subtract(subtracts, [a, b], carry, form == Swapped)?;
                self.state.carry = leaves;
                self.define(A, out);
            }
            Step::Arithmetic { subtracts, out, a, b: Byte::Constant(b), carry, .. }
                if !self.context.carry_is_live =>
            {
                self.count(out?, a, if subtracts { !b } else { b }, carry, form)?;
            }
            Step::Arithmetic { .. } => return None,
            Step::Rotate { left, out, a, carry, leaves } => {
                self.rotate(left, out, a, carry, form)?;
                self.state.carry = leaves;
            }
            Step::Logic { logic, out, a, b } => {
                self.combine(logic, if form == Swapped { [b, a] } else { [a, b] });
                self.define(A, out);
            }
            Step::FromCarry { out, as_sign: false } if form == InMemory && !self.context.carry_is_live => {
                let register = self.state.holder(Operand::Constant(0)).unwrap_or(X);
                self.load(register, ZERO);
                self.define(register, out);
                self.emit(Instruction::Shift(Shift::Rol, Some(out)));
                self.state.carry = Some(false);
            }
            Step::FromCarry { out, as_sign } if form == In(A) => self.carry_to_a(out, as_sign),
            Step::FromCarry { out, as_sign } => {
                self.count(out, ZERO, if as_sign { 0xFF } else { 0 }, Carry::Chained, form)?
            }
            Step::SignOf { out, from } => self.sign(register, out, from),
            Step::Kernel(ref kernel) => self.kernel(kernel),
            Step::Branch { test, holds, target } => self.test(test, holds, target, form, register)?,
            Step::Jump(target) => self.jump(target),
            Step::Label(label) => self.label(label),
        }
        Some(())
    }

    /// Loads `a`, and gives `b` as an operand. An index for `b` may be in the accumulator, so it goes first.
    fn operands(&mut self, [a, b]: [Byte; 2]) -> Operand {
        self.operand(b, A);
        self.load(A, a);
        self.operand(b, A)
    }

    fn combine(&mut self, alu: Alu, bytes: [Byte; 2]) {
        let operand = self.operands(bytes);
        self.emit(Instruction::Alu(alu, operand));
    }

    fn compare(&mut self, register: Register, a: Byte, b: Byte) -> Option<()> {
        (register == A || !matches!(b, Byte::Entry(..))).then_some(())?;
        let operand = if register == A {
            self.operands([a, b])
        } else {
            self.load(register, a);
            self.operand(b, register)
        };
        self.emit(Compare(register, operand));
        Some(())
    }

    fn add_or_subtract(
        &mut self,
        subtracts: bool,
        [a, b]: [Byte; 2],
        carry: Carry,
        is_swapped: bool,
    ) -> Option<()> {
        (!is_swapped || !matches!(b, Byte::Constant(_))).then_some(())?;
        let mut operand = self.operands(if is_swapped { [b, a] } else { [a, b] });
        // Subtracting is adding the complement.
        let alu = if subtracts && !is_swapped { Alu::Sbc } else { Alu::Adc };
        if subtracts && is_swapped {
            self.emit(Instruction::Alu(Alu::Eor, Operand::Constant(0xFF)));
        }
        if let Carry::Known(wanted) = carry
            && self.state.carry != Some(wanted)
        {
            // A constant can make up for a carry that is known to be the wrong one.
            let change = if wanted == (alu == Alu::Adc) { 1 } else { -1 };
            match (operand, self.state.carry) {
                (Operand::Constant(value), Some(_))
                    if let Some(changed) = value.checked_add_signed(change) =>
                {
                    operand = Operand::Constant(changed);
                }
                _ => self.emit(SetCarry(wanted)),
            }
        }
        self.emit(Instruction::Alu(alu, operand));
        Some(())
    }

    /// Adds a small constant, or just the carry, by counting.
    fn count(&mut self, out: Cell, a: Byte, addend: u8, carry: Carry, form: Form) -> Option<()> {
        let register = match form {
            In(register) | Settling(Some(register)) => Some(register),
            _ if a == Byte::At(out) => None,
            _ => return None,
        };
        let counting = |by: i8| register.map_or(Count(out, by), |register| CountIn(register, by));
        register.into_iter().for_each(|register| self.load(register, a));
        match (carry, addend) {
            (Carry::Known(set), _) => {
                let by = addend.wrapping_add(set.into()).cast_signed();
                (-2..=2).contains(&by).then_some(())?;
                (0..by.abs()).for_each(|_| self.emit(counting(by.signum())));
            }
            (Carry::Chained, 0 | 0xFF) => {
                let (counts_when_set, settles) = (addend == 0, matches!(form, Settling(_)));
                (!settles || !self.context.carry_is_live).then_some(())?;
                let counted = [counting(if counts_when_set { 1 } else { -1 }), SetCarry(!counts_when_set)];
                self.emit_if(Condition::Carry(counts_when_set), &counted[..1 + usize::from(settles)]);
                self.state.carry = settles.then_some(!counts_when_set);
            }
            _ => return None,
        }
        register.into_iter().for_each(|register| self.define(register, out));
        Some(())
    }

    fn rotate(&mut self, left: bool, out: Option<Cell>, a: Byte, carry: Carry, form: Form) -> Option<()> {
        let target = match (form, out, a) {
            (In(register), None, _)
                if left && (register != A || a.cell().is_some_and(|cell| self.is_live(cell))) =>
            {
                return self.compare(register, a, Byte::Constant(0x80));
            }
            (In(A), ..) => None,
            (InMemory, Some(out), Byte::At(cell)) if out == cell => Some(cell),
            (InMemory, None, Byte::At(cell)) if !self.is_live(cell) && !matches!(cell, Cell::Input(..)) => {
                Some(cell)
            }
            (In(register), Some(out), _) if a != Byte::At(out) => {
                self.load(register, a);
                self.define(register, out);
                Some(out)
            }
            _ => return None,
        };
        if target.is_none() {
            self.load(A, a);
        }
        let takes_carry = out.is_some() && carry != Carry::Known(false);
        if takes_carry && carry == Carry::Known(true) && self.state.carry != Some(true) {
            self.emit(SetCarry(true));
        }
        let shift =
            [[Shift::Lsr, Shift::Ror], [Shift::Asl, Shift::Rol]][usize::from(left)][usize::from(takes_carry)];
        self.emit(Instruction::Shift(shift, target));
        self.define(A, out.filter(|_| target.is_none()));
        Some(())
    }

    fn carry_to_a(&mut self, out: Cell, as_sign: bool) {
        self.load(A, ZERO);
        if as_sign {
            // This leaves the carry as it was.
            self.emit(Instruction::Alu(Alu::Sbc, Operand::Constant(0)));
        } else if self.context.carry_is_live {
            self.emit_if(Condition::Carry(true), &[Load(A, Operand::Constant(1))]);
        } else {
            self.emit(Instruction::Shift(Shift::Rol, None));
            self.state.carry = Some(false);
        }
        self.define(A, out);
    }

    /// Leaves the carry as it is.
    fn sign(&mut self, register: Register, out: Cell, from: Byte) {
        if register == A {
            self.load(A, from);
            self.emit(Instruction::Alu(Alu::Ora, Operand::Constant(0x7F)));
            self.emit_if(Condition::Negative(false), &[Load(A, Operand::Constant(0))]);
        } else {
            // An entry of a table may need the register for its index.
            if matches!(from, Byte::Entry(..)) {
                self.load(A, from);
            }
            self.load(register, ZERO);
            if !matches!(from, Byte::Entry(..)) {
                self.load(A, from);
            }
            if self.state.tested != Tested::Register(A) {
                let unchanged = self.state;
                self.emit(Instruction::Alu(Alu::Ora, Operand::Constant(0)));
                self.state = unchanged;
            }
            self.emit_if(Condition::Negative(true), &[CountIn(register, -1)]);
        }
        self.define(register, out);
    }

    fn test(&mut self, test: Test, holds: bool, target: Label, form: Form, register: Register) -> Option<()> {
        let condition = match test {
            Test::Carry => Condition::Carry(holds),
            Test::Zero(_) | Test::Equal(..) | Test::Compared(..) => Condition::Zero(holds),
            Test::Negative(_) | Test::NegativeDifference(..) => Condition::Negative(holds),
        };
        match test {
            Test::Carry => {}
            Test::Zero(a) | Test::Negative(a) if self.is_tested(a) => (register == A).then_some(())?,
            Test::Zero(a) | Test::Negative(a) => {
                self.load(register, a);
                if self.state.tested != Tested::Register(register) {
                    self.emit(Compare(register, Operand::Constant(0)));
                    self.state.carry = Some(true);
                }
            }
            Test::Equal(a, b) if self.are_compared(a, b) => (form == In(A)).then_some(())?,
            Test::Equal(a, b) if form == Swapped => self.compare(A, b, a)?,
            Test::Equal(a, b) | Test::Compared(a, b) | Test::NegativeDifference(a, b) => {
                self.compare(register, a, b)?
            }
        }
        self.branch(condition, target, |state, outcome| match (test, state.tested) {
            _ if outcome != Condition::Zero(true) => {}
            (Test::Equal(..) | Test::Compared(..), _) => state.carry = Some(true),
            (_, Tested::Register(register)) => state.learn(register, Operand::Constant(0)),
            _ => {}
        });
        Some(())
    }
}
