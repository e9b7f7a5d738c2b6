//! Selects the instructions that end a block: tests and branches, and returns.

use rpg64_assembler::Mnemonic::*;
use rpg64_language::rules::program::Register::{self, A, X, Y};

use super::knowledge::Content;
use super::moves::{LOADS, Worth};
use super::{Selector, Way};
use crate::rules::cells::{Byte, Slot, ZERO};
use crate::rules::ir::{BlockId, Exit, Flag, Test};
use crate::rules::machine::{End, Op, Operand};
use crate::rules::signature::{PerRegister, REGISTERS};

impl Selector<'_> {
    pub(super) fn exit(&mut self, exit: Exit) {
        match exit {
            Exit::Jump(target) => {
                self.routine.blocks[self.current].end = End::Jump(target);
                self.follow_edge(target, self.known.clone());
            }
            Exit::Branch { test, yes, no } => self.test(test, yes, no),
            Exit::Return { values, answer } => {
                self.give(values, answer);
                self.routine.blocks[self.current].end = End::Return;
            }
            Exit::Leave => {
                self.load(X, Byte::Direct(Slot::first(self.survey.cells.leave_stack)));
                self.emit_implied(Txs);
                self.emit_implied(Rts);
            }
            Exit::Unreachable => {}
        }
    }

    fn test(&mut self, test: Test, yes: BlockId, no: BlockId) {
        let flag = match test {
            Test::Flag(flag) => flag,
            Test::Negative(byte) if self.known.borrow_is_sign_of == Some(byte) => {
                return self.branch(Flag::Carry, no, yes, None);
            }
            Test::Negative(byte) => {
                self.show(byte, true);
                Flag::Negative
            }
            Test::Equal(byte, ZERO) => {
                self.show(byte, false);
                Flag::Zero
            }
            Test::Equal(a, Byte::Constant(value)) if self.count_to_zero(a, value) => Flag::Zero,
            Test::Equal(a, b) => {
                let is_swapped =
                    self.known.holder(a).is_none() && self.known.holder(b).is_some() && !b.is_immediate();
                if self.known.zero_of != Some([a, b]) && self.known.zero_of != Some([b, a]) {
                    if is_swapped { self.compare(b, a) } else { self.compare(a, b) }
                }
                Flag::Zero
            }
            Test::AtLeast(a, b) if self.known.carry_of == Some([a, b]) => Flag::Carry,
            // `b - a - 1` borrows unless `b` is greater.
            Test::AtLeast(a, b) if self.can_spend_accumulator(a, b, [yes, no]) => {
                self.set_carry(false);
                let operand = self.operand(a);
                self.emit(Op::new(Sbc, operand));
                return self.branch(Flag::Carry, no, yes, None);
            }
            Test::AtLeast(a, b) if self.is_better_reversed(a, b) => return self.at_most(b, a, yes, no),
            // After `a >= n` has been tested, `a >= n + 1` needs no second comparison.
            Test::AtLeast(a, Byte::Constant(limit @ 1..))
                if self.has_compared(a, Byte::Constant(limit - 1)) =>
            {
                return self.at_most(a, Byte::Constant(limit - 1), no, yes);
            }
            Test::AtLeast(a, b) => {
                self.compare(a, b);
                Flag::Carry
            }
        };
        self.branch(flag, yes, no, Some(test));
    }

    /// Tests for a constant with `inx` or the like, if X or Y is one away from `a - value`. Says
    /// whether it did.
    fn count_to_zero(&mut self, a: Byte, value: u8) -> bool {
        let difference = Content { byte: a, plus: (value as i8).wrapping_neg() };
        let steps_in =
            |register: Register| Some((register, self.known.of(register).distance_to(difference)?));
        let near = [X, Y].into_iter().filter_map(steps_in).find(|(_, steps)| steps.unsigned_abs() == 1);
        let Some((register, steps)) = near.filter(|_| !a.is_immediate()) else { return false };
        let is_wanted_whole = self.known.of(register).holds(a) && self.survey.is_read_after(self.site, a);
        let usual = if is_wanted_whole { Way::Through(register) } else { Way::Counted };
        let is_counted = self.choose(usual, &[Way::Counted, Way::Through(register)]) == Way::Counted;
        if is_counted {
            self.count(register, steps);
        }
        is_counted
    }

    fn has_compared(&self, a: Byte, b: Byte) -> bool {
        self.known.carry_of == Some([a, b]) && self.known.zero_of == Some([a, b])
    }

    /// Whether `b` is a temporary that only A holds, and that nothing reads after this test.
    fn can_spend_accumulator(&self, a: Byte, b: Byte, successors: [BlockId; 2]) -> bool {
        let liveness = &self.survey.liveness;
        let is_read_later =
            |slot| successors.iter().any(|next| liveness.temporaries.is_in(&liveness.at_start[*next], slot));
        let is_spent = self.is_live(b) && !b.slot().is_some_and(is_read_later);
        is_spent && self.known.of(A).holds(b) && self.known.holder(a).is_none() && !self.has_compared(b, a)
    }

    fn is_better_reversed(&mut self, a: Byte, b: Byte) -> bool {
        let Some(holder) = self.known.holder(b).filter(|_| !b.is_immediate()) else { return false };
        if self.has_compared(b, a) {
            return true;
        }
        // The second branch costs as much as a load, so it pays only by sparing a store or a
        // register.
        let is_possible = self.known.holder(a).is_none() && (holder == A || a.is_simple());
        let usual = if self.is_live(b) { Way::Reversed } else { Way::Through(A) };
        is_possible && self.choose(usual, &[Way::Reversed, Way::Through(A)]) == Way::Reversed
    }

    /// Branches on `a <= b`, by two flags.
    fn at_most(&mut self, a: Byte, b: Byte, yes: BlockId, no: BlockId) {
        if !self.has_compared(a, b) {
            self.compare(a, b);
        }
        if self.known.flags.get(Flag::Carry) == Some(true) {
            return self.branch(Flag::Zero, yes, no, None);
        }
        let second = self.new_block(End::Stop);
        self.routine.blocks[self.current].end = End::Branch { flag: Flag::Carry, set: second, clear: yes };
        let mut known = self.known.clone();
        known.flags = known.flags.with(Flag::Carry, false);
        self.follow_edge(yes, known);
        self.current = second;
        self.known.flags = self.known.flags.with(Flag::Carry, true);
        self.branch(Flag::Zero, yes, no, None);
    }

    fn branch(&mut self, flag: Flag, set: BlockId, clear: BlockId, test: Option<Test>) {
        self.routine.blocks[self.current].end = End::Branch { flag, set, clear };
        let mut when_set = self.known.clone();
        when_set.flags = when_set.flags.with(flag, true);
        if let Some(Test::Equal(byte, constant @ Byte::Constant(_))) = test {
            when_set.registers.iter_mut().filter(|held| held.holds(byte)).for_each(|held| held.add(constant));
        }
        if flag == Flag::Zero && when_set.zero_of.is_some() && when_set.zero_of == when_set.carry_of {
            when_set.flags = when_set.flags.with(Flag::Carry, true);
        }
        let mut when_clear = self.known.clone();
        when_clear.flags = when_clear.flags.with(flag, false);
        self.follow_edge(set, when_set);
        self.follow_edge(clear, when_clear);
    }

    /// Makes the flags show a byte's sign, and unless only that is wanted, whether it is zero.
    fn show(&mut self, byte: Byte, only_sign: bool) {
        if self.known.flags_show(byte) {
            return;
        }
        if let Some(holder) = self.known.holder(byte) {
            let other = if holder == A { self.cheapest(&[X, Y]) } else { A };
            let usual = if self.worth(other) < Worth::Much { other } else { holder };
            let ways =
                if holder == A { &super::THROUGH_ANY[..] } else { &[Way::Through(A), Way::Through(holder)] };
            return match self.choose(Way::Through(usual), ways) {
                Way::Through(register) if register != holder => self.transfer(holder, register),
                _ => self.compare_in(holder, byte, ZERO),
            };
        }
        let spare = if byte.is_simple() { self.cheapest(&REGISTERS) } else { A };
        let usual = self.favourite(byte).unwrap_or(spare);
        if !self.has_choice(usual, &[byte]) {
            return self.load_from_memory(usual, byte);
        }
        let ways = [Way::Through(A), Way::Through(X), Way::Through(Y), Way::InMemory];
        let can_peek = only_sign && byte.slot().is_some();
        match self.choose(Way::Through(usual), &ways[..if can_peek { 4 } else { 3 }]) {
            Way::Through(register) => self.load_from_memory(register, byte),
            _ => {
                let operand = self.operand(byte);
                self.emit(Op::new(Bit, operand));
            }
        }
    }

    /// Sets the flags as `a - b` would.
    pub(super) fn compare(&mut self, a: Byte, b: Byte) {
        let register = match self.known.holder(a) {
            _ if !b.is_simple() => A,
            Some(holder) => holder,
            None => {
                let spare = if a.is_simple() { self.cheapest(&REGISTERS) } else { A };
                self.choose_register(self.favourite(a).unwrap_or(spare), &[a])
            }
        };
        self.load(register, a);
        self.compare_in(register, a, b);
    }

    fn compare_in(&mut self, register: Register, a: Byte, b: Byte) {
        let operand = self.operand(b);
        self.emit(Op::new([Cmp, Cpx, Cpy][register as usize], operand));
        let is_steady = !self.survey.cells.is_volatile(a) && !self.survey.cells.is_volatile(b);
        self.known.carry_of = is_steady.then_some([a, b]);
        self.known.zero_of = self.known.carry_of;
    }

    fn give(&mut self, values: PerRegister<Option<Byte>>, is_true: Option<bool>) {
        let (Some(is_true), Some(answer)) = (is_true, self.plan.answer) else { return self.load_all(values) };
        let is_set = is_true == answer.when_true;
        if answer.flag == Flag::Carry {
            self.load_all(values);
            return self.set_carry(is_set);
        }
        let value = match (answer.flag, is_set) {
            (Flag::Zero, true) | (Flag::Negative, false) => 0,
            _ => u8::MAX,
        };
        let set_flag =
            |register: Register| Op::new(LOADS[register as usize], Operand::Immediate(Byte::Constant(value)));
        if let Some(free) = REGISTERS.into_iter().find(|register| values[*register as usize].is_none()) {
            self.load_all(values);
            if self.known.flags.get(answer.flag) != Some(is_set) {
                self.emit(set_flag(free));
            }
        } else {
            self.emit(set_flag(A));
            self.emit_implied(Php);
            self.load_all(values);
            self.emit_implied(Plp);
        }
    }
}
