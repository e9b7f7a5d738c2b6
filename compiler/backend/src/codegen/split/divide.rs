//! Long division, for only as many bits as the quotient can have.

use rpg64_language::Range;

use super::Splitter;
use super::kernels::{Rounds, in_memory, shift_all};
use super::words::Word;
use crate::codegen::calls::{Call, MATH_A, MATH_C, Service};
use crate::codegen::ir::{Byte, Carry};
use crate::codegen::machine::Instruction::{self, Branch, Compare, Count, CountIn, Label, Load, SetCarry};
use crate::codegen::machine::Register::{A, X, Y};
use crate::codegen::machine::{Alu, Condition, Operand, Setting, Shift};
use crate::plan::Topic;

/// Up to this, a dividend can be shifted up to a whole byte.
const MAX_ALIGNED_BITS: u32 = 48;
/// A quotient below this is usually found soonest by counting.
const SMALL_QUOTIENT: i64 = 8;
const SELDOM_FITTING: i64 = 2;

#[derive(Clone, Copy)]
enum Method {
    Shifting,
    /// A loop for each byte of the quotient, so that each has only that byte to shift.
    ByBytes,
    Subtracting,
    /// Compares before it subtracts, which is sooner done where the divisor seldom fits.
    Comparing,
    Helper,
}

impl Splitter<'_, '_> {
    /// The quotient, which is known not to pass `most`, and the remainder.
    pub(super) fn divide(&mut self, dividend: &Word, divisor: &Word, most: i64) -> [Word; 2] {
        let most = most.min(dividend.range.high / divisor.range.low.max(1));
        let ranges = [Range::new(0, most), Range::new(0, dividend.range.high.min(divisor.range.high - 1))];
        let mut methods = vec![Method::Shifting];
        match most {
            0 => return [Word::constant(0), *dividend],
            1..SMALL_QUOTIENT => methods.insert(0, Method::Subtracting),
            SMALL_QUOTIENT..=0xFF => methods.push(Method::Subtracting),
            _ => methods.extend((dividend.width() <= 4).then_some(Method::ByBytes)),
        }
        let is_narrow = dividend.width() == 1 && divisor.width() == 1;
        methods.extend((is_narrow && most <= SELDOM_FITTING).then_some(Method::Comparing));
        methods.extend((self.setting == Setting::InPack).then_some(Method::Helper));
        match self.pick(Topic::Division, &methods) {
            Method::Shifting => self.by_shifting(dividend, divisor, ranges),
            Method::Subtracting => self.by_subtracting(dividend, divisor, ranges),
            Method::Comparing => self.by_comparing(dividend, divisor, ranges),
            Method::ByBytes => {
                let [high, carried] = self.divide(&dividend.without_low_bytes(1), divisor, most >> 8);
                let bytes = [&dividend.own_bytes()[..1], carried.own_bytes()].concat();
                let rest = Word::new(Range::new(0, carried.range.high << 8 | 0xFF), bytes);
                let [low, remainder] = self.divide(&rest, divisor, 0xFF);
                [Word::new(ranges[0], [low.own_bytes(), high.own_bytes()].concat()), remainder]
            }
            Method::Helper => {
                // Few widths are used, so that more callers share each.
                let width = dividend.width().next_power_of_two().max(2);
                let widths =
                    [width, divisor.width().next_power_of_two().max(width / 2)].map(|width| width as u8);
                self.builder.call(Call { service: Service::Divide, widths }, [dividend, divisor]);
                [self.builder.fetch(MATH_A, ranges[0]), self.builder.fetch(MATH_C, ranges[1])]
            }
        }
    }

    /// The bits of the dividend above those of the quotient are already less than the divisor, so they
    /// are the first remainder. Its top byte stays in the accumulator.
    fn by_shifting(&mut self, dividend: &Word, divisor: &Word, ranges: [Range; 2]) -> [Word; 2] {
        let (rounds, count) = match ranges[0].bits() {
            bits if dividend.range.bits() > MAX_ALIGNED_BITS => {
                (Rounds::WholeBytes, bits.next_multiple_of(8))
            }
            bits => self.rounds(bits, true),
        };
        let (quotient_bytes, top) = (count.div_ceil(8) as usize, divisor.width() - 1);
        let taken = self.builder.fixed(divisor.own_bytes());
        let aligned = self.aligned(dividend, count);
        let bytes = self.builder.bytes(&aligned, quotient_bytes + top + 1);
        let cells = self.builder.working(&bytes[..quotient_bytes + top]);
        let (quotient, rest) = cells.split_at(quotient_bytes);
        let may_outgrow = i128::from(divisor.range.high) > 0x80 << (8 * top);
        let mut code: Vec<_> =
            shift_all(Shift::Asl, Shift::Rol, quotient.iter().copied().map(Some)).collect();
        code.extend(self.builder.repeated(count, rounds, |builder| {
            let (fits, too_small) = (builder.label(), builder.label());
            let mut round: Vec<_> =
                shift_all(Shift::Rol, Shift::Rol, rest.iter().copied().map(Some).chain([None])).collect();
            round.extend(may_outgrow.then_some(Branch(Condition::Carry(true), fits)));
            round.extend([Compare(A, taken[top]), Branch(Condition::Carry(false), too_small)]);
            for (cell, operand) in rest.iter().zip(&taken).rev() {
                round.extend([
                    Branch(Condition::Zero(false), fits),
                    Load(Y, Operand::At(*cell)),
                    Compare(Y, *operand),
                ]);
                round.push(Branch(Condition::Carry(false), too_small));
            }
            round.push(Label(fits));
            round.extend(in_memory(Alu::Sbc, rest, &taken));
            round.push(Instruction::Alu(Alu::Sbc, taken[top]));
            round.extend(may_outgrow.then_some(SetCarry(true)));
            round.push(Label(too_small));
            round.extend(shift_all(Shift::Rol, Shift::Rol, quotient.iter().copied().map(Some)));
            round
        }));
        // The last bit to leave the quotient is the 0 that was shifted in first.
        let [high] = self.builder.kernel(bytes[quotient_bytes + top], code, [A], Some(false));
        let [quotient, rest] = [quotient, rest].map(|cells| cells.iter().copied().map(Byte::At));
        [Word::new(ranges[0], quotient), Word::new(ranges[1], rest.chain([high]))]
    }

    /// Both are one byte.
    fn by_comparing(&mut self, dividend: &Word, divisor: &Word, ranges: [Range; 2]) -> [Word; 2] {
        let taken = self.builder.fixed(divisor.own_bytes())[0];
        let (again, done) = (self.builder.label(), self.builder.label());
        let mut code = vec![Load(X, Operand::Constant(0)), Label(again), Compare(A, taken)];
        code.extend([
            Branch(Condition::Carry(false), done),
            Instruction::Alu(Alu::Sbc, taken),
            CountIn(X, 1),
        ]);
        code.extend((ranges[0].high > 1).then_some(Branch(Condition::Carry(true), again)));
        code.push(Label(done));
        let [remainder, quotient] = self.builder.kernel(dividend.top(), code, [A, X], None);
        [Word::new(ranges[0], [quotient]), Word::new(ranges[1], [remainder])]
    }

    /// A divisor with a high byte does not fit at all, so the loop needs only the low one.
    fn byte_by_word(&mut self, dividend: &Word, divisor: &Word, ranges: [Range; 2]) -> [Word; 2] {
        let taken = self.builder.fixed(divisor.own_bytes());
        let (again, done) = (self.builder.label(), self.builder.label());
        let mut code = vec![Load(X, Operand::Constant(0)), Load(Y, taken[1])];
        code.extend([Branch(Condition::Zero(false), done), CountIn(X, -1), SetCarry(true)]);
        code.extend([Label(again), CountIn(X, 1), Instruction::Alu(Alu::Sbc, taken[0])]);
        code.extend([
            Branch(Condition::Carry(true), again),
            Instruction::Alu(Alu::Adc, taken[0]),
            Label(done),
        ]);
        let [remainder, quotient] = self.builder.kernel(dividend.top(), code, [A, X], None);
        [Word::new(ranges[0], [quotient]), Word::new(ranges[1], [remainder])]
    }

    /// Subtracts once too often. The divisor is added back only if the remainder is used.
    fn by_subtracting(&mut self, dividend: &Word, divisor: &Word, ranges: [Range; 2]) -> [Word; 2] {
        if (dividend.width(), divisor.width()) == (1, 2) {
            return self.byte_by_word(dividend, divisor, ranges);
        }
        let width = dividend.width().max(divisor.width());
        let [bytes, taken] = [dividend, divisor].map(|word| self.builder.bytes(word, width));
        let (operands, upper) = (self.builder.fixed(&taken), self.builder.working(&bytes[1..]));
        let (borrowed, again) = (self.builder.label(), self.builder.label());
        let mut code = vec![Load(X, Operand::Constant(0xFF)), Label(borrowed), SetCarry(true), Label(again)];
        code.extend([CountIn(X, 1), Instruction::Alu(Alu::Sbc, operands[0])]);
        if let [high] = upper[..]
            && divisor.width() == 1
            && dividend.range.bits() < 16
        {
            code.extend([
                Branch(Condition::Carry(true), again),
                Count(high, -1),
                Branch(Condition::Negative(false), borrowed),
            ]);
        } else {
            code.extend(in_memory(Alu::Sbc, &upper, &operands[1..]));
            code.push(Branch(Condition::Carry(true), again));
        }
        let [low, quotient] = self.builder.kernel(bytes[0], code, [A, X], Some(false));
        let overdrawn: Vec<Byte> = [low].into_iter().chain(upper.into_iter().map(Byte::At)).collect();
        let leaves = (width == 1).then_some(true);
        let remainder = self.builder.chain(false, [&overdrawn, &taken], Carry::Known(false), leaves).0;
        [Word::new(ranges[0], [quotient]), Word::new(ranges[1], remainder)]
    }
}
