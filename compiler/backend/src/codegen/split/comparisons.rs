//! Comparisons, as jumps or as the carry.

use rpg64_language::Range;

use super::Splitter;
use super::words::{InCarry, Word};
use crate::codegen::ir::{Byte, Carry, Step, Test, ZERO};
use crate::codegen::machine::{Alu, Label};
use crate::graph::{Binary, Node, Op};
use crate::plan::Topic;

const NOT_NEGATIVE: Range = Range::new(0, i64::MAX);

/// How the bytes of two words are compared.
#[derive(Clone, Copy, PartialEq)]
enum Order {
    Upwards,
    /// Top bytes that differ jump straight to the outcome.
    TopJumps,
    /// They only skip the low bytes, which takes one branch less.
    TopSkips,
}

impl Splitter<'_, '_> {
    /// Whether a flag can be had in the carry with no branch, and without first being made a byte.
    pub(super) fn suits_carry(&self, flag: Node) -> bool {
        let graph = self.graph;
        match *graph.op(flag) {
            _ if let Some(opposite) = graph.opposite_of(flag) => {
                !self.is_ready(opposite) && self.suits_carry(opposite)
            }
            Op::Binary(Binary::Less, a, b) => !graph.range(a).hull(graph.range(b)).is_signed(),
            Op::Binary(Binary::Equal, a, b) => graph.known(b) == Some(0) && !graph.range(a).is_signed(),
            Op::Binary(Binary::And, _, mask) => graph.known(mask) == Some(1),
            _ => false,
        }
    }

    /// Leaves the carry set just when `flag` is as `holds` says.
    pub(super) fn carry_from(&mut self, flag: Node, holds: bool) -> Carry {
        let byte = match *self.graph.op(flag) {
            _ if self.is_ready(flag) || !self.suits_carry(flag) => self.word(flag).top(),
            _ if let Some(opposite) = self.graph.opposite_of(flag) => {
                return self.carry_from(opposite, !holds);
            }
            Op::Binary(Binary::Less, a, b) => {
                let [a, b] = self.operands(a, b, !holds);
                return self.carry_from_less(&a, &b, holds);
            }
            Op::Binary(Binary::Equal, a, _) => {
                let a = self.word(a);
                return self.carry_from_less(&a, &Word::constant(1), holds);
            }
            _ => self.word(self.graph.op(flag).operands()[0]).own_bytes()[0],
        };
        if holds && self.builder.in_carry == InCarry::LowBit(byte) {
            return Carry::Chained;
        }
        let bit = self.builder.logic(Alu::Eor, byte, Byte::Constant((!holds).into()));
        self.builder.rotate(false, &[bit], Carry::Known(false), None).1
    }

    /// Neither is negative.
    fn carry_from_less(&mut self, a: &Word, b: &Word, holds: bool) -> Carry {
        match (Binary::Less.range(a.range, b.range).constant(), a.range.constant(), b.range.constant()) {
            (Some(outcome), ..) => Carry::Known((outcome == 1) == holds),
            _ if !holds => self.at_least(a, b, true),
            (_, Some(a), _) => self.at_least(b, &Word::constant(a + 1), true),
            (.., Some(b)) => self.at_least(&Word::constant(b - 1), a, true),
            _ => self.at_least(b, a, false),
        }
    }

    /// Leaves the carry set if `a` is above `b`, or equal and `carry` is set. Neither is negative.
    fn at_least(&mut self, a: &Word, b: &Word, carry: bool) -> Carry {
        if a.width() == 2 && b.width() == 2 && self.decide(Topic::TopByteFirst, false) {
            self.at_least_from_the_top(a, b, carry)
        } else {
            self.builder.at_least(a, b, carry)
        }
    }

    /// As `at_least`, for two bytes each. The low bytes are compared only if the top ones are equal.
    fn at_least_from_the_top(&mut self, a: &Word, b: &Word, carry: bool) -> Carry {
        let (&[a_low, a_top], &[b_low, b_top]) = (a.own_bytes(), b.own_bytes()) else {
            return self.builder.at_least(a, b, carry);
        };
        let (decided, carry) = (self.builder.label(), Carry::Known(carry));
        self.builder.push(Step::Branch { test: Test::Compared(a_top, b_top), holds: false, target: decided });
        self.builder.push(Step::Arithmetic {
            subtracts: true,
            out: None,
            a: a_low,
            b: b_low,
            carry,
            leaves: None,
        });
        self.builder.push(Step::Label(decided));
        Carry::Chained
    }

    pub(super) fn branch(&mut self, test: Test, holds: bool, target: Label) {
        let outcome = match test {
            Test::Zero(Byte::Constant(a)) => a == 0,
            Test::Negative(Byte::Constant(a)) => a >= 0x80,
            Test::Equal(Byte::Constant(a), Byte::Constant(b)) => a == b,
            Test::Equal(a, ZERO) | Test::Equal(ZERO, a) => return self.branch(Test::Zero(a), holds, target),
            Test::Zero(a) if self.builder.in_carry == InCarry::Flag(a) => {
                return self.branch(Test::Carry, !holds, target);
            }
            _ => return self.builder.push(Step::Branch { test, holds, target }),
        };
        self.branch_on_carry(Carry::Known(outcome), holds, target);
    }

    pub(super) fn branch_on_carry(&mut self, carry: Carry, set: bool, target: Label) {
        match carry {
            Carry::Chained => self.branch(Test::Carry, set, target),
            Carry::Known(known) if known == set => self.builder.push(Step::Jump(target)),
            Carry::Known(_) => {}
        }
    }

    pub(super) fn jump_on_comparison(&mut self, test: Binary, [a, b]: [Word; 2], holds: bool, target: Label) {
        let onwards = self.builder.label();
        match test.range(a.range, b.range).constant() {
            Some(outcome) => self.branch_on_carry(Carry::Known(outcome == 1), holds, target),
            None if test == Binary::Less => self.jump_on_less(a, b, holds, [target, onwards]),
            None => self.jump_on_equal(&a, &b, holds, [target, onwards]),
        }
        self.builder.push(Step::Label(onwards));
    }

    /// The second label is where the code goes on when it does not jump.
    fn jump_on_equal(&mut self, a: &Word, b: &Word, holds: bool, [target, onwards]: [Label; 2]) {
        // Numbers that agree in so many bytes are too near each other to differ above them.
        let gap = Binary::Subtract.range(a.range, b.range);
        let width = Range::new(0, gap.high.max(gap.low.saturating_neg())).bytes();
        let [a, b] = [a, b].map(|word| self.builder.bytes(word, width));
        if b != [ZERO] && self.decide(Topic::TopByteFirst, b.iter().all(|byte| *byte == ZERO)) {
            let differing = a.into_iter().zip(b).fold(ZERO, |so_far, (a, b)| {
                let bits = self.builder.logic(Alu::Eor, a, b);
                self.builder.logic(Alu::Ora, so_far, bits)
            });
            return self.branch(Test::Zero(differing), holds, target);
        }
        for offset in 0..width {
            let test = Test::Equal(a[offset], b[offset]);
            if offset + 1 == width {
                self.branch(test, holds, target);
            } else {
                self.branch(test, false, if holds { onwards } else { target });
            }
        }
    }

    fn jump_on_less(&mut self, a: Word, b: Word, holds: bool, labels: [Label; 2]) {
        let [target, onwards] = labels;
        let if_less = |is_less: bool| if is_less == holds { target } else { onwards };
        let both = a.range.hull(b.range);
        let gap_bytes = Binary::Subtract.range(a.range, b.range).hull(Range::only(-1)).bytes();
        match (a.range.constant(), b.range.constant()) {
            _ if let Some(outcome) = Binary::Less.range(a.range, b.range).constant() => {
                self.branch_on_carry(Carry::Known(outcome == 1), holds, target);
            }
            (Some(a), _) => self.jump_on_less(b, Word::constant(a + 1), !holds, labels),
            (_, Some(0)) => self.jump_on_negative(&a, holds, target),
            (_, Some(1)) if !both.is_signed() => self.jump_on_equal(&a, &Word::constant(0), holds, labels),
            (_, Some(b)) if b % 0x100 == 0 => {
                self.jump_on_less(a.without_low_bytes(1), Word::constant(b >> 8), holds, labels);
            }
            _ if !both.is_signed() => self.jump_on_below(a, b, holds, labels),
            _ if gap_bytes == 1 => {
                self.branch(Test::NegativeDifference(a.own_bytes()[0], b.own_bytes()[0]), holds, target);
            }
            _ if let Some(signed) =
                [(a, b), (b, a)].iter().position(|(x, y)| x.range.high >= 0 && !y.range.is_signed()) =>
            {
                self.jump_on_negative(&[a, b][signed], true, if_less(signed == 0));
                self.jump_on_less(a.narrowed(NOT_NEGATIVE), b.narrowed(NOT_NEGATIVE), holds, labels);
            }
            _ => {
                let width = both.bytes();
                let [mut a, mut b] = [a, b].map(|word| self.builder.bytes(&word, width));
                if gap_bytes <= width && width < 8 {
                    let gap = self.builder.chain(true, [&a, &b], Carry::Known(true), None).0;
                    return self.branch(Test::Negative(gap[width - 1]), holds, target);
                }
                // Flipping the sign bits turns the signed order into the unsigned one.
                for bytes in [&mut b, &mut a] {
                    bytes[width - 1] = self.builder.logic(Alu::Eor, bytes[width - 1], Byte::Constant(0x80));
                }
                let carry = self.builder.chain(true, [&a, &b], Carry::Known(true), None).1;
                self.branch_on_carry(carry, !holds, target);
            }
        }
    }

    /// Neither is negative. The top bytes often decide alone, so they may be looked at first.
    fn jump_on_below(&mut self, mut a: Word, mut b: Word, holds: bool, [target, onwards]: [Label; 2]) {
        let if_less = |is_less: bool| if is_less == holds { target } else { onwards };
        let top = a.width().max(b.width()) - 1;
        let [x, y] = [a, b].map(|word| word.own_bytes().get(top).copied().unwrap_or(ZERO));
        let orders: &[Order] = match top {
            0 => &[Order::Upwards],
            _ if x == ZERO || y == ZERO => &[Order::TopJumps, Order::Upwards],
            1 => &[Order::Upwards, Order::TopJumps, Order::TopSkips],
            _ => &[Order::Upwards, Order::TopJumps],
        };
        let order = self.pick(Topic::TopByteFirst, orders);
        if order == Order::TopJumps {
            if x != ZERO && y != ZERO {
                let carry = self.builder.chain(true, [&[x], &[y]], Carry::Known(true), None).1;
                self.branch_on_carry(carry, false, if_less(true));
            }
            self.branch(Test::Equal(x, y), false, if_less(x == ZERO));
            [a, b] =
                [a, b].map(|word| Word::new(Range::new(0, (1 << (8 * top)) - 1), word.own_bytes().to_vec()));
        }
        let carry = match order {
            Order::TopSkips => self.at_least_from_the_top(&a, &b, true),
            _ => self.builder.at_least(&a, &b, true),
        };
        self.branch_on_carry(carry, !holds, target);
    }

    fn jump_on_negative(&mut self, a: &Word, holds: bool, target: Label) {
        if a.known_sign().is_some_and(|sign| self.builder.in_carry == InCarry::Sign(sign)) {
            self.branch(Test::Carry, !holds, target);
        } else {
            self.branch(Test::Negative(a.top()), holds, target);
        }
    }
}
