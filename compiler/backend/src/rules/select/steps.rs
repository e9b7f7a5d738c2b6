//! Selects the instructions for one step.

use rpg64_assembler::Mnemonic::*;
use rpg64_language::rules::program::FunctionId;
use rpg64_language::rules::program::Register::{self, A, X, Y};

use super::knowledge::{Content, Knowledge};
use super::moves::Worth;
use super::{Selector, Way};
use crate::rules::cells::{Byte, Slot};
use crate::rules::ir::{Compute, Flag, Operation, Step};
use crate::rules::machine::{Op, Operand};
use crate::rules::signature::{PerRegister, REGISTERS};

/// Counting further than this is longer than adding.
const FURTHEST_COUNT: u8 = 4;
const FURTHEST_COUNT_IN_MEMORY: u8 = 2;

impl Selector<'_> {
    pub(super) fn step(&mut self, step: &Step) {
        match *step {
            Step::Compute(compute) => self.compute(compute),
            Step::Call { callee, arguments, results } => {
                self.load_all(arguments);
                self.call(callee);
                self.take_results(results);
            }
            Step::Forget => self.known = Knowledge::default(),
            Step::CatchLeave => {
                self.emit_implied(Tsx);
                self.store(X, Byte::Direct(Slot::first(self.survey.cells.leave_stack)));
            }
        }
    }

    /// A sum may take a carry that is known to be wrong, if a constant is added next that can make up for it.
    pub(super) fn with_wrong_carry(&self, first: Step, second: Step) -> Option<[Step; 2]> {
        let (Step::Compute(first), Step::Compute(second)) = (first, second) else { return None };
        let sign = |compute: Compute| match compute.operation {
            _ if compute.takes_carry || compute.gives_carry || compute.gives_overflow => None,
            _ if steps_counted(&compute).is_some() => None,
            Operation::Add => Some(1),
            Operation::Subtract => Some(-1),
            _ => None,
        };
        let (error, Byte::Constant(constant)) = (sign(first)?, second.b) else { return None };
        let between = first.to.filter(|to| *to == second.a && !first.b.is_immediate())?.slot()?;
        let is_spent = second.to == first.to
            || !self.survey.liveness.temporaries.is_in(&self.survey.live_before[self.site + 2], between);
        let is_private = self.survey.cells.is_temporary(between) && second.to?.is_simple();
        (is_spent && is_private && self.known.flags.get(Flag::Carry) == Some(error > 0)).then_some(())?;
        let b = Byte::Constant(constant.wrapping_add_signed(-error * sign(second)?));
        let pair = [Compute { takes_carry: true, ..first }, Compute { b, ..second }];
        Some(
            pair.map(|compute| {
                Step::Compute(Compute { never_wraps: false, borrow_is_sign: false, ..compute })
            }),
        )
    }

    fn call(&mut self, callee: FunctionId) {
        self.emit(Op::call(callee, &self.survey.signatures[callee]));
        let survey = self.survey;
        let writes = &survey.signatures[callee].writes;
        self.known.forget(|byte| writes.disturb(byte, survey.body.function, survey.cells));
    }

    /// Stores what a call or the caller has left in the registers.
    pub(super) fn take_results(&mut self, results: PerRegister<Option<Slot>>) {
        for (register, result) in REGISTERS.into_iter().zip(results) {
            result.into_iter().for_each(|slot| self.store(register, Byte::Direct(slot)));
        }
        if let Some(byte) = results[A as usize].map(Byte::Direct)
            && let Some(favourite) =
                self.favourite(byte).filter(|register| results[*register as usize].is_none())
        {
            self.load(favourite, byte);
        }
    }

    fn compute(&mut self, compute: Compute) {
        let Compute { operation, a, b, takes_carry, .. } = compute;
        match (operation, compute.to) {
            (Operation::Copy, Some(to)) => self.copy(to, a),
            (Operation::Subtract, None) if !takes_carry && !compute.gives_overflow => self.compare(a, b),
            (_, Some(to)) if let Some(steps) = steps_counted(&compute) => self.add_small(compute, to, steps),
            (Operation::ShiftLeft | Operation::ShiftRight, _) => self.shift(compute),
            (Operation::SubtractSigned, to) => {
                if !takes_carry {
                    self.set_carry(true);
                }
                self.load(A, a);
                let operand = self.operand(b);
                self.emit(Op::new(Sbc, operand));
                self.emit_implied(Bvc);

                self.finish(to);
                // Only the sign is ever tested.
                self.known.shows_byte = to;
            }
            _ => {
                self.accumulate(compute);
                self.finish(compute.to);
                let is_steady = |to: &Byte| to.is_simple() && !self.survey.cells.is_volatile(*to);
                self.known.borrow_is_sign_of = compute
                    .to
                    .filter(is_steady)
                    .filter(|_| compute.borrow_is_sign)
                    .or(self.known.borrow_is_sign_of);
            }
        }
    }

    fn copy(&mut self, to: Byte, from: Byte) {
        if !to.is_simple() {
            self.load(A, from);
            return self.store(A, to);
        }
        let holder = self.known.holder(from);
        let spare = if from.is_simple() { self.cheapest(&REGISTERS) } else { A };
        let usual = self.favourite(to).or(holder).or(self.favourite(from)).unwrap_or(spare);
        // For a temporary with only this source, trying its favourites tries all that there is.
        let is_settled = self.survey.is_written_once(to);
        let register = if is_settled { usual } else { self.choose_register(usual, &[to, from]) };
        self.load_by_any_means(register, from);
        self.store(register, to);
    }

    /// Stores the result that is in A, and leaves a copy in its favourite register.
    fn finish(&mut self, to: Option<Byte>) {
        let Some(to) = to else { return };
        self.store(A, to);
        if let Some(favourite) = self.favourite(to).filter(|register| *register != A) {
            self.transfer(A, favourite);
        }
    }

    /// Leaves `a operation b` in A.
    fn accumulate(&mut self, compute: Compute) {
        let Compute { operation, mut a, mut b, takes_carry, never_wraps, .. } = compute;
        let rank = |byte: Byte| match self.known.holder(byte) {
            Some(A) => 0,
            Some(_) if self.is_live(byte) => 1,
            _ if byte.is_immediate() => 3,
            _ => 2,
        };
        // `a - b` is `a + !b` with the same carries, which spares a temporary that is already in A
        // its store.
        let is_reversed = operation == Operation::Subtract && rank(b) == 0 && rank(a) > 0 && self.is_live(b);
        if is_reversed || operation.commutes() && rank(b) < rank(a) {
            std::mem::swap(&mut a, &mut b);
        }
        let subtracts = operation == Operation::Subtract;
        let adds_something = operation == Operation::Add && matches!(b, Byte::Constant(1..));
        if operation.sets_carry() && !takes_carry {
            let is_carry_wrong = self.known.flags.get(Flag::Carry) == Some(!subtracts);
            match b {
                // That carry stands for a 1 of the constant. The overflow would tell only for $80.
                Byte::Constant(value @ 1..) if value != 0x80 && is_carry_wrong && !is_reversed => {
                    b = Byte::Constant(value - 1)
                }
                Byte::Constant(value @ 0..0x7F) if is_carry_wrong && is_reversed => {
                    b = Byte::Constant(value + 1)
                }
                _ => self.set_carry(subtracts),
            }
        }
        self.load(A, a);
        let mnemonic = match operation {
            Operation::Subtract if is_reversed => {
                self.emit(Op::new(Eor, Operand::Immediate(Byte::Constant(u8::MAX))));
                Adc
            }
            Operation::Add => Adc,
            Operation::Subtract => Sbc,
            Operation::And => And,
            Operation::Or => Ora,
            _ => Eor,
        };
        let mut op = Op::new(mnemonic, self.operand(b));
        if never_wraps && operation.sets_carry() {
            op.leaves = op.leaves.with(Flag::Carry, subtracts);
        }
        if never_wraps && adds_something {
            op.leaves = op.leaves.with(Flag::Zero, false);
        }
        self.emit(op);
    }

    pub(super) fn set_carry(&mut self, is_set: bool) {
        if self.known.flags.get(Flag::Carry) != Some(is_set) {
            self.emit_implied(if is_set { Sec } else { Clc });
        }
    }

    fn add_small(&mut self, compute: Compute, to: Byte, steps: i8) {
        let from = compute.a;
        let is_short = steps.unsigned_abs() <= FURTHEST_COUNT_IN_MEMORY;
        let can_modify = is_short && can_modify(to, from);
        let is_near =
            |register: &Register| self.known.of(*register).distance_to(Content::exactly(from)).is_some();
        let spare = Some(self.cheapest(&[X, Y])).filter(|register| self.worth(*register) == Worth::Nothing);
        let counter =
            [X, Y].into_iter().find(is_near).or(self.favourite(to).filter(|register| *register != A));
        let usual = match counter {
            Some(register) if !can_modify || to.is_simple() && !self.holds_other_temporary(register, to) => {
                Way::Through(register)
            }
            _ if can_modify => Way::InMemory,
            _ if self.known.of(A).holds(from) || !is_short => Way::Through(A),
            _ => Way::Through(spare.filter(|_| to.is_simple() && self.favourite(to).is_none()).unwrap_or(A)),
        };
        let ways = [Way::Through(A), Way::Through(X), Way::Through(Y), Way::InMemory];
        let is_never_zero = compute.never_wraps && compute.operation == Operation::Add;
        match self.choose(usual, &ways[..if can_modify { 4 } else { 3 }]) {
            Way::Through(A) => {
                self.accumulate(compute);
                self.finish(Some(to));
            }
            Way::Through(register) => {
                let sum = Content { byte: from, plus: steps };
                let known_distance =
                    self.known.of(register).distance_to(sum).filter(|_| !from.is_immediate());
                let remaining = known_distance
                    .filter(|left| left.unsigned_abs() <= FURTHEST_COUNT)
                    .unwrap_or_else(|| {
                        self.load_by_any_means(register, from);
                        steps
                    });
                self.count(register, remaining);
                if is_never_zero && remaining != 0 {
                    self.note_not_zero();
                }
                self.store(register, to);
            }
            _ => {
                (0..steps.unsigned_abs()).for_each(|_| self.modify(if steps > 0 { Inc } else { Dec }, to));
                if is_never_zero {
                    self.note_not_zero();
                }
            }
        }
    }

    fn holds_other_temporary(&self, register: Register, than: Byte) -> bool {
        self.known
            .of(register)
            .iter()
            .any(|content| content.plus == 0 && content.byte != than && self.is_live(content.byte))
    }

    /// Of the last instruction's result.
    fn note_not_zero(&mut self) {
        if let Some(op) = self.routine.blocks[self.current].ops.last_mut() {
            op.leaves = op.leaves.with(Flag::Zero, false);
        }
    }

    fn shift(&mut self, compute: Compute) {
        let mnemonic = match (compute.operation, compute.takes_carry) {
            (Operation::ShiftLeft, false) => Asl,
            (Operation::ShiftLeft, true) => Rol,
            (_, false) => Lsr,
            (_, true) => Ror,
        };
        if let Some(to) = compute.to.filter(|to| can_modify(*to, compute.a)) {
            let usual = if self.known.holder(to).is_some() { Way::Through(A) } else { Way::InMemory };
            if self.choose(usual, &[Way::Through(A), Way::InMemory]) == Way::InMemory {
                return self.modify(mnemonic, to);
            }
        }
        self.load(A, compute.a);
        let mut op = Op::implied(mnemonic);
        if compute.never_wraps {
            op.leaves = op.leaves.with(Flag::Carry, false);
        }
        self.emit(op);
        self.finish(compute.to);
    }

    /// Changes a byte where it lies. Only X can index such an instruction.
    fn modify(&mut self, mnemonic: rpg64_assembler::Mnemonic, byte: Byte) {
        let operand = match byte {
            Byte::Indexed { base, index } => {
                self.load(X, Byte::Direct(index));
                Operand::Indexed(base, X)
            }
            _ => self.operand(byte),
        };
        self.emit(Op::new(mnemonic, operand));
        self.note_change(byte);
        self.known.shows_byte =
            Some(byte).filter(|_| !self.moves_itself(byte) && !self.survey.cells.is_volatile(byte));
    }
}

fn can_modify(to: Byte, from: Byte) -> bool {
    to == from && !matches!(to, Byte::Indirect { .. })
}

/// For a step that only adds or takes a small constant: how far it counts up.
fn steps_counted(compute: &Compute) -> Option<i8> {
    let steps = match (compute.operation, compute.b) {
        (Operation::Add, Byte::Constant(value)) => value as i8,
        (Operation::Subtract, Byte::Constant(value)) => value.wrapping_neg() as i8,
        _ => return None,
    };
    let is_alone = !compute.takes_carry && !compute.gives_carry;
    (is_alone && (1..=FURTHEST_COUNT).contains(&steps.unsigned_abs())).then_some(steps)
}
