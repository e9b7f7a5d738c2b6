//! Lowers expressions that give numbers.
//!
//! `value` gives bytes to read, and `write` puts them in a place. Either may ask for more bytes
//! than the value has, which extends it, or for fewer, which gives the low ones.

use rpg64_language::Range;
use rpg64_language::rules::program::{Binary, Comparison, Expr, Kind};

use super::{Fork, Lowering, Number, constant_bytes, narrowed};
use crate::rules::cells::{Byte, Slot, ZERO};
use crate::rules::ir::{Flag, Operation, Test};
use crate::rules::walk::Part;

impl Lowering<'_> {
    pub(super) fn number(&mut self, expr: &Expr) -> Number {
        Number { bytes: self.value(expr, expr.range.bytes()), range: expr.range }
    }

    /// Both operands, from left to right.
    pub(super) fn numbers(&mut self, a: &Expr, b: &Expr) -> [Number; 2] {
        let [first, second] = self.operands(a, a.range.bytes(), b, b.range.bytes());
        [Number { bytes: first, range: a.range }, Number { bytes: second, range: b.range }]
    }

    pub(super) fn operands(&mut self, a: &Expr, a_width: usize, b: &Expr, b_width: usize) -> [Vec<Byte>; 2] {
        let mut first = self.value(a, a_width);
        if Part::Expr(b).has_call() {
            first = self.held(first);
        }
        [first, self.value(b, b_width)]
    }

    pub(super) fn value(&mut self, expr: &Expr, width: usize) -> Vec<Byte> {
        self.value_within(expr, expr.range, width)
    }

    /// As `value`, where it is known to lie in `range`.
    pub(super) fn value_within(&mut self, expr: &Expr, range: Range, width: usize) -> Vec<Byte> {
        if let Some(value) = constant_of(expr) {
            return constant_bytes(value, width);
        }
        let own_width = width.min(range.bytes());
        let bytes = match &expr.kind {
            Kind::Symbol(name) => address_bytes(Slot::first(self.cells.symbol(name))),
            Kind::AddressOf(address) => self.address_value(address),
            Kind::Load(place) => self.place(place),
            Kind::Narrow(inner) => self.value_within(inner, narrowed(inner.range, range), own_width),
            Kind::Wrap(inner) => self.value(inner, own_width),
            Kind::Call(call) if self.returns_bytes(call) => {
                let mut bytes = self.call_for_bytes(call);
                // A variable that carries a result has all its bytes filled.
                let is_in_memory = self.signatures[call.function].result_slots().count() >= width;
                if is_in_memory {
                    bytes.truncate(width);
                    return bytes;
                }
                bytes
            }
            _ => {
                let to = self.temporary(own_width);
                self.write(expr, range, &to);
                to
            }
        };
        let bytes = bytes.into_iter().take(own_width).collect();
        self.resized(&Number { bytes, range }, width)
    }

    pub(super) fn resized(&mut self, number: &Number, width: usize) -> Vec<Byte> {
        let mut bytes = number.bytes.clone();
        let filler = if width > bytes.len() { self.sign_of(number) } else { ZERO };
        bytes.resize(width, filler);
        bytes
    }

    /// The byte that extends a number: 255 if it is negative, or else 0.
    fn sign_of(&mut self, number: &Number) -> Byte {
        if !number.range.is_signed() {
            return ZERO;
        }
        if number.range.high < 0 {
            return Byte::Constant(u8::MAX);
        }
        self.count_if(Operation::Subtract, |this, fork| this.test(Test::Negative(number.top()), fork))
    }

    /// 0, counted up or down by one where `decide` takes its fork's `yes`. That needs no jump
    /// between two arms.
    fn count_if(&mut self, operation: Operation, decide: impl FnOnce(&mut Self, Fork)) -> Byte {
        let byte = Byte::Direct(self.temporary_slot());
        let next = self.new_block();
        self.copy_byte(byte, ZERO);
        self.leave_if(next, |this, fork| decide(this, fork.negated()));
        self.chain(operation, &[byte], &[byte], &[Byte::Constant(1)], false);
        self.enter(next);
        byte
    }

    /// Stores an expression, whose value is known to lie in `range`.
    pub(super) fn write(&mut self, expr: &Expr, range: Range, to: &[Byte]) {
        if let Some(value) = constant_of(expr) {
            return self.copy(to, &constant_bytes(value, to.len()));
        }
        if to.len() > range.bytes() && !self.is_read_in_place(expr) {
            let (low, high) = to.split_at(range.bytes());
            self.write(expr, range, low);
            let sign = self.sign_of(&Number { bytes: low.to_vec(), range });
            return high.iter().for_each(|byte| self.copy_byte(*byte, sign));
        }
        match &expr.kind {
            _ if self.is_read_in_place(expr) => {
                let from = self.value_within(expr, range, to.len());
                self.copy(to, &from);
            }
            Kind::Narrow(inner) => self.write(inner, narrowed(inner.range, range), to),
            Kind::Wrap(inner) => self.write(inner, inner.range, to),
            Kind::Clamp(inner) => self.clamp(inner, expr.range, to),
            Kind::Binary(binary @ (Binary::Min | Binary::Max), a, b) => self.extreme(*binary, a, b, to),
            Kind::Binary(binary, a, b) => self.binary(*binary, a, b, range, to),
            Kind::Choose { condition, then, otherwise } => self.either(condition, |this, holds| {
                let chosen = if holds { then } else { otherwise };
                this.write(chosen, narrowed(chosen.range, range), to);
            }),
            Kind::Call(call) if self.graph.nodes[call.function].is_inlined => {
                self.inline_into(call, range, to)
            }
            _ if !Part::Expr(expr).has_call() => {
                let truth = self.count_if(Operation::Add, |this, fork| this.branch(expr, fork));
                self.copy(to, &[truth]);
            }
            _ => self.either(expr, |this, holds| this.copy(to, &constant_bytes(holds.into(), to.len()))),
        }
    }

    /// Its bytes lie somewhere already, so there is nothing to compute into a place.
    fn is_read_in_place(&self, expr: &Expr) -> bool {
        match &expr.kind {
            Kind::Symbol(_) | Kind::AddressOf(_) | Kind::Load(_) => true,
            Kind::Call(call) => self.returns_bytes(call),
            _ => false,
        }
    }

    pub(super) fn copy(&mut self, to: &[Byte], from: &[Byte]) {
        let from = self.apart_from(to, from);
        to.iter().zip(from).for_each(|(to, from)| self.copy_byte(*to, from));
    }

    /// An operand that can be read while `to` is being written, as `p.next` cannot while `p` is.
    pub(super) fn apart_from(&mut self, to: &[Byte], operand: &[Byte]) -> Vec<Byte> {
        let mut addressing = operand.iter().flat_map(|byte| byte.addressing());
        let is_at_risk = to.len() > 1 && addressing.any(|slot| to.contains(&Byte::Direct(slot)));
        if is_at_risk { self.copied(operand) } else { operand.to_vec() }
    }

    fn extreme(&mut self, binary: Binary, a: &Expr, b: &Expr, to: &[Byte]) {
        let [a, b] = self.numbers(a, b);
        // Where the two are equal either will do, so `Less` serves for both, and it is the cheapest
        // test.
        let fork = self.new_fork();
        self.compare(Comparison::Less, &a, &b, fork);
        self.arms(fork, |this, a_is_less| {
            let (chosen, other) = if a_is_less == (binary == Binary::Min) { (&a, &b) } else { (&b, &a) };
            let is_above_zero = binary == Binary::Max && !other.range.is_signed();
            let range = if is_above_zero { Range::new(0, chosen.range.high.max(0)) } else { chosen.range };
            let from = this.resized(&Number { bytes: chosen.bytes.clone(), range }, to.len());
            this.copy(to, &from);
        });
    }

    fn clamp(&mut self, inner: &Expr, limits: Range, to: &[Byte]) {
        if inner.range.within(limits) {
            return self.write(inner, inner.range, to);
        }
        let [too_low, too_high, next] = [(); 3].map(|()| self.new_block());
        let unclamped = match &inner.kind {
            Kind::Binary(binary, a, b) if let Some(rest) = range_without_carry(*binary, a, b, limits) => {
                // The carry says all that a further byte would.
                let width = a.range.bytes().max(b.range.bytes());
                let [a, b] = self.operands(a, width, b, width);
                let bytes = if width == to.len() { to.to_vec() } else { self.temporary(width) };
                let carry = Test::Flag(Flag::Carry);
                if *binary == Binary::Add {
                    self.chain(Operation::Add, &bytes, &a, &b, false);
                    self.leave_if(too_high, |this, fork| this.test(carry, fork));
                } else {
                    self.chain(Operation::Subtract, &bytes, &a, &b, false);
                    self.leave_if(too_low, |this, fork: Fork| this.test(carry, fork.negated()));
                }
                let range = narrowed(inner.range, rest);
                Number { bytes: bytes[..range.bytes()].to_vec(), range }
            }
            Kind::Binary(binary, a, b)
                if let Some(rest) = range_without_overflow(*binary, a, b, inner.range, limits) =>
            {
                let width = rest.bytes();
                let [a, b] = self.operands(a, width, b, width);
                let bytes = if width == to.len() { to.to_vec() } else { self.temporary(width) };
                let operation = if *binary == Binary::Add { Operation::Add } else { Operation::Subtract };
                self.chain(operation, &bytes, &a, &b, false);
                let sum = Number { bytes, range: rest };
                let fork = self.new_fork();
                self.test(Test::Flag(Flag::Overflow), fork);
                self.current = fork.yes;
                // An overflow leaves the wrong sign.
                match (inner.range.low < rest.low, inner.range.high > rest.high) {
                    (true, true) => self.test(Test::Negative(sum.top()), Fork { yes: too_high, no: too_low }),
                    (can_be_too_low, _) => self.jump(if can_be_too_low { too_low } else { too_high }),
                }
                self.current = fork.no;
                sum.within(inner.range)
            }
            _ if inner.range.bytes() == to.len() && to.len() > 1 && !self.is_read_in_place(inner) => {
                self.write(inner, inner.range, to);
                Number { bytes: to.to_vec(), range: inner.range }
            }
            _ => self.number(inner),
        };
        let lowest = Number::constant(limits.low);
        self.leave_if(too_low, |this, fork| this.compare(Comparison::Less, &unclamped, &lowest, fork));
        let not_too_low = unclamped.within(Range::new(limits.low, unclamped.range.high.max(limits.low)));
        let highest = Number::constant(limits.high);
        self.leave_if(too_high, |this, fork| this.compare(Comparison::Greater, &not_too_low, &highest, fork));
        let from = self.resized(&not_too_low.within(limits), to.len());
        self.copy(to, &from);
        for (block, limit) in [(too_low, limits.low), (too_high, limits.high)] {
            self.jump(next);
            self.current = block;
            self.copy(to, &constant_bytes(limit, to.len()));
        }
        self.enter(next);
    }
}

impl Number {
    /// The same number, once it is known to lie in `range` too.
    pub(super) fn within(&self, range: Range) -> Self {
        let range = self.range.intersect(range);
        if range.is_empty() {
            return self.clone();
        }
        Self { bytes: self.bytes.iter().copied().take(range.bytes()).collect(), range }
    }
}

/// For a sum or difference whose carry or borrow puts it beyond `limits`: its range where there is
/// none.
fn range_without_carry(binary: Binary, a: &Expr, b: &Expr, limits: Range) -> Option<Range> {
    let width = a.range.bytes().max(b.range.bytes());
    if a.range.is_signed() || b.range.is_signed() || width > 4 {
        return None;
    }
    let all = Range::new(0, (1 << (8 * width)) - 1);
    let is_beyond = match binary {
        Binary::Add => limits.high <= all.high && a.range.high + b.range.high > all.high,
        Binary::Subtract => limits.low >= 0 && a.range.low < b.range.high,
        _ => false,
    };
    is_beyond.then_some(all)
}

/// As `range_without_carry`, for signed numbers, whose `sum` needs a byte more than they do.
fn range_without_overflow(binary: Binary, a: &Expr, b: &Expr, sum: Range, limits: Range) -> Option<Range> {
    let operands = a.range.hull(b.range);
    if !matches!(binary, Binary::Add | Binary::Subtract) || !operands.is_signed() || operands.bytes() > 4 {
        return None;
    }
    let half = 1 << (8 * operands.bytes() - 1);
    let all = Range::new(-half, half - 1);
    (limits.within(all) && !sum.within(all)).then_some(all)
}

pub(super) fn constant_of(expr: &Expr) -> Option<i64> {
    expr.range.constant().filter(|_| !Part::Expr(expr).has_call())
}

pub(super) fn address_bytes(of: Slot) -> Vec<Byte> {
    vec![Byte::Address { of, is_high: false }, Byte::Address { of, is_high: true }]
}
