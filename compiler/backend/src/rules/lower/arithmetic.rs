//! Lowers sums, logic, shifts and products to chains of steps, from the lowest byte up.

use rpg64_language::Range;
use rpg64_language::rules::program::{Binary, Expr, Kind};

use super::values::constant_of;
use super::{Lowering, constant_bytes};
use crate::rules::cells::{Byte, ZERO};
use crate::rules::ir::{Compute, Flag, Operation, Step, Test};
use crate::rules::walk::Part;

impl Lowering<'_> {
    /// `range` is that of the result. It has at least as many bytes as `to`.
    pub(super) fn binary(&mut self, binary: Binary, a: &Expr, b: &Expr, range: Range, to: &[Byte]) {
        let width = to.len();
        let fits = |range: Range| !range.is_signed() && range.bytes() <= width;
        let never_wraps = fits(a.range) && fits(b.range) && fits(range);
        let amount = || constant_of(b).expect("the checker allows only a constant here");
        let operation = match binary {
            Binary::Add => Operation::Add,
            Binary::Subtract => Operation::Subtract,
            Binary::BitAnd => Operation::And,
            Binary::BitOr => Operation::Or,
            Binary::BitXor => Operation::Xor,
            Binary::Multiply | Binary::ShiftLeft => {
                let factor = if binary == Binary::Multiply { amount() } else { 1 << amount() };
                let from = self.value(a, width);
                return self.multiply(to, &from, factor, fits(a.range) && fits(range));
            }
            Binary::ShiftRight => return self.shift_right(to, a, amount() as usize),
            Binary::Min | Binary::Max => unreachable!("these are choices"),
        };
        if width > 2
            && matches!(a.kind, Kind::Binary(..))
            && matches!(b.kind, Kind::Load(_))
            && !Part::Expr(a).has_call()
            && !Part::Expr(b).has_call()
        {
            // A wide result builds up where it belongs, which loops can do, and which needs no room
            // in the frame.
            let b = self.value(b, width);
            let is_apart = |byte: &Byte| {
                !to.iter().any(|to| self.cells.disturbs(*to, *byte) || self.cells.is_volatile(*to))
            };
            let so_far = if b.iter().all(is_apart) { to.to_vec() } else { self.temporary(width) };
            self.write(a, a.range, &so_far);
            return self.chain(operation, to, &so_far, &b, never_wraps);
        }
        let is_signed_difference = operation == Operation::Subtract
            && fits(a.range)
            && fits(b.range)
            && range.is_signed()
            && range.bytes() == width;
        let [a, b] = self.operands(a, width, b, width);
        if is_signed_difference {
            self.chain(operation, to, &a, &b, false);
            if let Some(Step::Compute(top)) = self.blocks[self.current].steps.last_mut() {
                top.borrow_is_sign = true;
            }
        } else if operation.sets_carry() {
            self.sum(operation, to, &a, &b, never_wraps);
        } else {
            self.chain(operation, to, &a, &b, false);
        }
    }

    /// A sum or a difference whose last carry is not wanted.
    pub(super) fn sum(
        &mut self,
        operation: Operation,
        to: &[Byte],
        a: &[Byte],
        b: &[Byte],
        never_wraps: bool,
    ) {
        if operation == Operation::Add && to == b && to != a {
            return self.sum(operation, to, b, a, never_wraps);
        }
        let is_in_place = to == a && to.len() > 1 && b[1..].iter().all(|byte| *byte == ZERO);
        let can_count = to.iter().all(|byte| !matches!(byte, Byte::Indirect { .. }));
        if !is_in_place || !can_count || operation == Operation::Subtract && to.len() > 2 {
            return self.chain(operation, to, a, b, never_wraps);
        }
        // The upper bytes change only with a carry, and then by one.
        let one = [Byte::Constant(1)];
        let next = self.new_block();
        self.chain(operation, &to[..1], &a[..1], &b[..1], false);
        for (number, upper) in to.chunks(1).enumerate().skip(1) {
            let is_counted = operation == Operation::Add && (number > 1 || b[..1] == one);
            let test = if is_counted { Test::Equal(to[number - 1], ZERO) } else { Test::Flag(Flag::Carry) };
            self.leave_if(next, |this, fork| {
                this.test(test, if operation == Operation::Add { fork.negated() } else { fork });
            });
            self.chain(operation, upper, upper, &one, false);
        }
        self.enter(next);
    }

    /// One step for each byte, each of which takes the carry of the one before.
    pub(super) fn chain(
        &mut self,
        operation: Operation,
        to: &[Byte],
        a: &[Byte],
        b: &[Byte],
        never_wraps: bool,
    ) {
        let a = self.apart_from(to, a);
        let b = self.apart_from(to, b);
        let mut takes_carry = false;
        for (number, target) in to.iter().enumerate() {
            let is_last = number + 1 == to.len();
            let is_sum = matches!(operation, Operation::Add | Operation::Subtract);
            if is_sum && !takes_carry && !is_last && b[number] == ZERO {
                self.copy_byte(*target, a[number]);
                continue;
            }
            let compute = Compute::new(operation, Some(*target), a[number], b[number]);
            self.push(Step::Compute(Compute { takes_carry, never_wraps: never_wraps && is_last, ..compute }));
            takes_carry = operation.sets_carry();
        }
    }

    /// By shifts and additions, from the factor's highest bit down.
    pub(super) fn multiply(&mut self, to: &[Byte], from: &[Byte], factor: i64, never_wraps: bool) {
        let width = to.len();
        if factor == 0 || factor.trailing_zeros() as usize >= 8 * width {
            return self.copy(to, &constant_bytes(0, width));
        }
        let whole_bytes = factor.trailing_zeros() as usize / 8;
        if whole_bytes > 0 {
            let from = self.copied(&from[..width - whole_bytes]);
            self.multiply(&to[whole_bytes..], &from, factor >> (8 * whole_bytes), never_wraps);
            return self.copy(&to[..whole_bytes], &constant_bytes(0, whole_bytes));
        }
        let mut operations = Vec::new();
        for bit in (0..factor.ilog2()).rev() {
            operations.push(Operation::ShiftLeft);
            operations.extend((factor >> bit & 1 == 1).then_some(Operation::Add));
        }
        if operations.is_empty() {
            return self.copy(to, from);
        }
        let work = self.temporary(width);
        let nothing = constant_bytes(0, width);
        for (number, operation) in operations.iter().enumerate() {
            let so_far = if number == 0 { from } else { &work };
            let target = if number + 1 == operations.len() { to } else { &work };
            let other = if *operation == Operation::Add { from } else { &nothing };
            self.chain(*operation, target, so_far, other, never_wraps);
        }
    }

    fn shift_right(&mut self, to: &[Byte], operand: &Expr, bits: usize) {
        let is_signed = operand.range.is_signed();
        let bits = bits.min(8 * operand.range.bytes());
        let dropped = bits / 8;
        // One byte above those that are wanted gives the bits that move down into them.
        let has_byte_above = !bits.is_multiple_of(8) && dropped + to.len() < operand.range.bytes();
        let bytes = self.value(operand, dropped + to.len() + usize::from(has_byte_above));
        let mut from = self.copied(&bytes[dropped..]);
        let work = self.temporary(from.len());
        for _ in 0..bits % 8 {
            let top = from[from.len() - 1];
            let mut takes_carry = is_signed && !has_byte_above;
            if takes_carry {
                self.push(Step::Compute(Compute::new(Operation::Subtract, None, top, Byte::Constant(0x80))));
            }
            for (target, byte) in work.iter().zip(&from).rev() {
                let compute = Compute::new(Operation::ShiftRight, Some(*target), *byte, ZERO);
                self.push(Step::Compute(Compute { takes_carry, ..compute }));
                takes_carry = true;
            }
            from.clone_from(&work);
        }
        self.copy(to, &from[..to.len()]);
    }
}
