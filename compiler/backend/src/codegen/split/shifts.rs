//! Shifts of numbers of several bytes.

use rpg64_language::Range;

use super::words::{Builder, InCarry, Word};
use crate::codegen::ir::{Byte, Carry, Step, ZERO};
use crate::codegen::machine::Alu;

impl Builder {
    /// Passes a carry through `bytes` in their order. `leaves` is the last carry, if that is known.
    pub fn rotate(
        &mut self,
        left: bool,
        bytes: &[Byte],
        mut carry: Carry,
        leaves: Option<bool>,
    ) -> (Vec<Byte>, Carry) {
        let mut outs = Vec::new();
        for &a in bytes {
            let leaves = leaves.filter(|_| outs.len() + 1 == bytes.len());
            let (out, next) = match (a, carry, left) {
                (Byte::Constant(x), Carry::Known(set), true) => {
                    (Byte::Constant(x << 1 | u8::from(set)), Carry::Known(x >= 0x80))
                }
                (Byte::Constant(x), Carry::Known(set), false) => {
                    (Byte::Constant(x >> 1 | u8::from(set) << 7), Carry::Known(x & 1 == 1))
                }
                (ZERO, Carry::Chained, true) => (self.carry_as_byte(carry, false), Carry::Known(false)),
                (_, Carry::Known(false), false) if self.in_carry == InCarry::Flag(a) => {
                    (ZERO, Carry::Chained)
                }
                _ => {
                    let out = self.define(|out| Step::Rotate { left, out: Some(out), a, carry, leaves });
                    self.in_carry = if left { InCarry::Nothing } else { InCarry::LowBit(a) };
                    (out, Carry::Chained)
                }
            };
            outs.push(out);
            carry = next;
        }
        (outs, carry)
    }

    /// `range` may be narrower than the shift alone would make it.
    pub fn shift_left(&mut self, a: &Word, bits: u32, range: Range) -> Word {
        let zeros = (bits as usize / 8).min(range.bytes());
        let width = range.bytes() - zeros;
        let mut word = *a;
        for _ in (0..bits % 8).filter(|_| width > 0) {
            let doubled = word.range.shifted_left(1);
            let bytes = self.bytes(&word, doubled.bytes().min(width));
            let loses_nothing = !doubled.is_signed() && doubled.bytes() <= width;
            // Bytes past `width` are never read, so any will do.
            word = Word::new(
                doubled,
                self.rotate(true, &bytes, Carry::Known(false), loses_nothing.then_some(false)).0,
            );
        }
        let bytes = self.bytes(&word, width);
        let mut shifted = Word::new(range, std::iter::repeat_n(ZERO, zeros).chain(bytes));
        shifted.zero_bits = a.zero_bits + bits;
        shifted
    }

    pub fn shift_right(&mut self, a: &Word, bits: u32) -> Word {
        let whole_bytes = bits as usize / 8;
        if whole_bytes >= a.width() {
            return Word::new(a.range.shifted_right(bits), self.bytes(a, a.width() + 1).pop());
        }
        (0..bits % 8).fold(a.without_low_bytes(whole_bytes), |word, _| self.halved(&word))
    }

    fn halved(&mut self, word: &Word) -> Word {
        if word.range.within(Range::new(-1, 0)) {
            return *word;
        }
        let mut bytes: Vec<Byte> = word.own_bytes().iter().rev().copied().collect();
        let sign_is_inverted = word.known_sign().is_some_and(|sign| self.in_carry == InCarry::Sign(sign));
        let carry = match word.range.shifted_right(63).constant() {
            Some(sign) => Carry::Known(sign < 0),
            None if sign_is_inverted => Carry::Chained,
            None => self.rotate(true, &bytes[..1], Carry::Known(false), None).1,
        };
        if word.ends_in_sign() {
            bytes.remove(0);
        }
        let mut halves = self.rotate(false, &bytes, carry, (word.zero_bits > 0).then_some(false)).0;
        if sign_is_inverted && word.range.shifted_right(63).constant().is_none() {
            halves[0] = self.logic(Alu::Eor, halves[0], Byte::Constant(0x80));
        }
        let mut half = Word::new(word.range.shifted_right(1), halves.into_iter().rev());
        half.zero_bits = word.zero_bits.saturating_sub(1);
        half
    }

    /// Shifts a byte left into two, each of which is made in the accumulator alone.
    pub fn shift_both_ways(&mut self, a: &Word, bits: u32, range: Range) -> Word {
        let high = self.shift_right(a, 8 - bits).top();
        let mut shifted = Word::new(range, [self.shift_left(a, bits, Range::BYTE).top(), high]);
        shifted.zero_bits = a.zero_bits + bits;
        shifted
    }

    /// Shifts a whole byte too far, which is free, and then back.
    pub fn shift_by_overshooting(&mut self, a: &Word, bits: u32, left: bool) -> Word {
        let (whole, back) = (bits.next_multiple_of(8), bits.next_multiple_of(8) - bits);
        if left {
            let far = self.shift_left(a, whole, a.range.shifted_left(whole));
            return self.shift_right(&far, back);
        }
        let kept = a.without_low_bytes(bits as usize / 8);
        self.shift_left(&kept, back, kept.range.shifted_left(back)).without_low_bytes(1)
    }
}
