//! Lowers conditions to branches, so that a truth value seldom becomes a byte.

use rpg64_language::Range;
use rpg64_language::rules::program::{Comparison, Expr, Kind};

use super::values::constant_of;
use super::{Fork, Lowering, Number};
use crate::rules::cells::{Byte, ZERO};
use crate::rules::ir::{Compute, Flag, Operation, Step, Test};

const SIGN: Byte = Byte::Constant(0x80);

impl Lowering<'_> {
    pub(super) fn branch(&mut self, condition: &Expr, fork: Fork) {
        if let Some(value) = constant_of(condition) {
            return self.settle(value != 0, fork);
        }
        match &condition.kind {
            Kind::Not(inner) => self.branch(inner, fork.negated()),
            Kind::And(a, b) => {
                self.leave_if(fork.no, |this, first| this.branch(a, first.negated()));
                self.branch(b, fork);
            }
            Kind::Or(a, b) => {
                self.leave_if(fork.yes, |this, first| this.branch(a, first));
                self.branch(b, fork);
            }
            Kind::Choose { condition, then, otherwise } => {
                self.either(condition, |this, holds| this.branch(if holds { then } else { otherwise }, fork));
            }
            Kind::Compare(comparison, a, b) => {
                let [a, b] = self.numbers(a, b);
                self.compare(*comparison, &a, &b, fork);
            }
            Kind::Call(call) if !self.returns_bytes(call) => self.call_and_branch(call, fork),
            _ => {
                let value = self.value(condition, 1);
                self.test(Test::Equal(value[0], ZERO), fork.negated());
            }
        }
    }

    fn settle(&mut self, holds: bool, fork: Fork) {
        self.jump(if holds { fork.yes } else { fork.no });
    }

    pub(super) fn compare(&mut self, comparison: Comparison, a: &Number, b: &Number, fork: Fork) {
        match comparison {
            Comparison::Equal => self.equal(a, b, fork),
            Comparison::Unequal => self.equal(a, b, fork.negated()),
            Comparison::Less => self.less(a, b, fork),
            Comparison::AtLeast => self.less(a, b, fork.negated()),
            Comparison::Greater => self.less(b, a, fork),
            Comparison::AtMost => self.less(b, a, fork.negated()),
        }
    }

    fn equal(&mut self, a: &Number, b: &Number, fork: Fork) {
        if a.range.intersect(b.range).is_empty() {
            return self.settle(false, fork);
        }
        if a.range.constant().is_some() && b.range.constant().is_none() {
            return self.equal(b, a, fork);
        }
        let width = a.range.hull(b.range).bytes();
        let a = self.resized(a, width);
        let b = self.resized(b, width);
        self.equal_bytes(&a, &b, fork);
    }

    pub(super) fn equal_bytes(&mut self, a: &[Byte], b: &[Byte], fork: Fork) {
        let mut must_be_zero = Vec::new();
        for (&a, &b) in a.iter().zip(b) {
            if a == ZERO || b == ZERO {
                must_be_zero.push(if a == ZERO { b } else { a });
            } else {
                self.leave_if(fork.no, |this, next| this.test(Test::Equal(a, b), next.negated()));
            }
        }
        let any = self.any_bits(&must_be_zero);
        self.test(Test::Equal(any, ZERO), fork);
    }

    /// A byte that is 0 only if all of these are.
    fn any_bits(&mut self, bytes: &[Byte]) -> Byte {
        let or = |so_far, next| {
            let to = Byte::Direct(self.temporary_slot());
            self.push(Step::Compute(Compute::new(Operation::Or, Some(to), so_far, next)));
            to
        };
        bytes.iter().copied().reduce(or).unwrap_or(ZERO)
    }

    fn less(&mut self, a: &Number, b: &Number, fork: Fork) {
        if a.range.high < b.range.low || a.range.low >= b.range.high {
            return self.settle(a.range.high < b.range.low, fork);
        }
        if let Some(constant) = a.range.constant() {
            return self.less(b, &Number::constant(constant + 1), fork.negated());
        }
        let difference = Range::new(a.range.low - b.range.high, a.range.high - b.range.low);
        let not_negative = Range::new(0, i64::MAX);
        match (a.range.is_signed(), b.range.is_signed()) {
            (false, false) => self.less_unsigned(&a.bytes, &b.bytes, fork),
            (true, false) if b.range == Range::only(0) => self.test(Test::Negative(a.top()), fork),
            _ if difference.bytes() <= a.bytes.len().min(b.bytes.len()) => {
                let bytes = self.temporary(difference.bytes());
                self.chain(Operation::Subtract, &bytes, &a.bytes, &b.bytes, false);
                self.test(Test::Negative(bytes[bytes.len() - 1]), fork);
            }
            (true, false) => {
                self.leave_if(fork.yes, |this, next| this.test(Test::Negative(a.top()), next));
                self.less(&a.within(not_negative), b, fork);
            }
            (false, true) => {
                self.leave_if(fork.no, |this, next| this.test(Test::Negative(b.top()), next));
                self.less(a, &b.within(not_negative), fork);
            }
            (true, true) if b.range.constant().is_none() => {
                let width = a.bytes.len().max(b.bytes.len());
                let [a, b] = [a, b].map(|number| self.resized(number, width));
                let sign = Byte::Direct(self.temporary_slot());
                self.subtract_for_flags(&a, &b, Some(sign));
                self.test(Test::Negative(sign), fork);
            }
            (true, true) => {
                let width = a.bytes.len().max(b.bytes.len());
                let a = self.biased(a, width);
                let b = self.biased(b, width);
                self.less_unsigned(&a, &b, fork);
            }
        }
    }

    /// Leaves the carry of `a - b`. If they are signed, `sign` takes that of the difference.
    fn subtract_for_flags(&mut self, a: &[Byte], b: &[Byte], sign: Option<Byte>) {
        for (number, (&a_byte, &b_byte)) in a.iter().zip(b).enumerate() {
            let to = sign.filter(|_| number + 1 == a.len());
            let operation = if to.is_some() { Operation::SubtractSigned } else { Operation::Subtract };
            let compute = Compute::new(operation, to, a_byte, b_byte);
            self.push(Step::Compute(Compute { takes_carry: number > 0, ..compute }));
        }
    }

    /// With their sign bits flipped, signed numbers are in the order of unsigned ones.
    fn biased(&mut self, number: &Number, width: usize) -> Vec<Byte> {
        let mut bytes = self.resized(number, width);
        let top = Byte::Direct(self.temporary_slot());
        self.push(Step::Compute(Compute::new(Operation::Xor, Some(top), bytes[width - 1], SIGN)));
        bytes[width - 1] = top;
        bytes
    }

    fn less_unsigned(&mut self, a: &[Byte], b: &[Byte], fork: Fork) {
        let byte = |bytes: &[Byte], number: usize| bytes.get(number).copied().unwrap_or(ZERO);
        let width = a.len().max(b.len());
        match b {
            [Byte::Constant(1)] => return self.equal_bytes(a, &vec![ZERO; a.len()], fork),
            [ZERO, upper @ ..] if !upper.is_empty() && a.len() > 1 => {
                return self.less_unsigned(&a[1..], upper, fork);
            }
            [SIGN] if width == 1 => return self.test(Test::Negative(a[0]), fork.negated()),
            [only] if width == 1 => return self.test(Test::AtLeast(a[0], *only), fork.negated()),
            _ => {}
        }
        if a.len() > b.len() + 1 || a.len() == b.len() + 1 && b.len() == 1 {
            let (low, upper) = a.split_at(b.len());
            let any = self.any_bits(upper);
            self.leave_if(fork.no, |this, next| this.test(Test::Equal(any, ZERO), next.negated()));
            return self.less_unsigned(low, b, fork);
        }
        if let ([_], &[low, high]) = (a, b)
            && !high.is_immediate()
        {
            self.leave_if(fork.yes, |this, next| this.test(Test::Equal(high, ZERO), next.negated()));
            return self.less_unsigned(a, &[low], fork);
        }
        if let (&[a_low, a_high], &[b_low, b_high]) = (a, b)
            && self.is_in_hot_loop()
            && !a_high.is_immediate()
            && !b_high.is_immediate()
        {
            // The high bytes mostly differ, and then decide alone.
            self.leave_if(fork.no, |this, next| this.test(Test::AtLeast(b_high, a_high), next.negated()));
            self.leave_if(fork.yes, |this, next| this.test(Test::Equal(b_high, a_high), next.negated()));
            return self.test(Test::AtLeast(a_low, b_low), fork.negated());
        }
        let [a, b] = [a, b].map(|bytes| Vec::from_iter((0..width).map(|number| byte(bytes, number))));
        self.subtract_for_flags(&a, &b, None);
        self.test(Test::Flag(Flag::Carry), fork.negated());
    }
}
