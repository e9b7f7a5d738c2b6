//! Square roots of one or two bytes. Wider ones go to a helper.

use rpg64_language::Range;

use super::Splitter;
use super::kernels::shift_all;
use super::words::Word;
use crate::codegen::ir::{Byte, ZERO};
use crate::codegen::machine::Instruction::{
    self, Branch, Compare, Count, CountIn, Label, Load, SetCarry, Store, Transfer,
};
use crate::codegen::machine::Register::{A, X, Y};
use crate::codegen::machine::{Alu, Cell, Condition, Operand, Setting, Shift};
use crate::plan::Topic;

const ONE_QUARTER: Operand = Operand::Constant(0x40);

#[derive(Clone, Copy)]
enum Method {
    ByBits,
    OddNumbers,
    FromTheLeft,
    ByPages,
}

impl Splitter<'_, '_> {
    pub(super) fn square_root(&mut self, square: &Word) -> Word {
        let methods = [Method::ByBits, Method::OddNumbers, Method::FromTheLeft, Method::ByPages];
        let is_wide = square.width() == 2 && self.setting == Setting::Alone;
        let root = match self.pick(Topic::Root, &methods[..if is_wide { 4 } else { 2 }]) {
            Method::ByBits => Byte::At(self.by_bits(square)),
            Method::OddNumbers => Byte::At(self.by_odd_numbers(square)),
            Method::FromTheLeft => Byte::At(self.by_bits_from_the_left(square)),
            Method::ByPages => self.by_pages(square),
        };
        Word::new(Range::new(0, square.range.high.isqrt()), [root])
    }

    /// The root grows from the top of its byte, with half of the next bit set, so that a round shifts only once.
    fn by_bits_from_the_left(&mut self, square: &Word) -> Cell {
        // Added, this sets the bit that was tried. Either way, it moves the half on by one place.
        let moves = Operand::Entry(self.builder.table(0, (0..7).rev().map(|round| 0x60 >> round)), X);
        let (low, root) = (self.builder.copy(square.own_bytes()[0]), self.builder.copy(Byte::Constant(0x40)));
        let [again, fits, too_small, moved, last, rounds_up, done] = [(); 7].map(|()| self.builder.label());
        let [if_carry, unless_carry] = [true, false].map(|set| move |to| Branch(Condition::Carry(set), to));
        let (subtract, fetch) =
            (Instruction::Alu(Alu::Sbc, Operand::At(root)), [Transfer(A, Y), Load(A, Operand::At(root))]);
        let shift_low = Instruction::Shift(Shift::Asl, Some(low));
        let mut code = vec![Load(X, Operand::Constant(6)), Label(again), Compare(A, Operand::At(root))];
        code.extend([unless_carry(too_small), Label(fits), subtract]);
        code.extend(fetch);
        code.extend([
            SetCarry(false),
            Instruction::Alu(Alu::Adc, moves),
            unless_carry(moved),
            Label(too_small),
        ]);
        code.extend(fetch);
        code.extend([Instruction::Alu(Alu::Eor, moves), Label(moved), Store(A, root), Transfer(Y, A)]);
        code.extend([shift_low, Instruction::Shift(Shift::Rol, None), CountIn(X, -1)]);
        code.extend([Branch(Condition::Negative(true), last), unless_carry(again), if_carry(fits)]);
        // The last half lies below the byte.
        code.extend([Label(last), if_carry(rounds_up), shift_low, subtract, unless_carry(done)]);
        code.extend([Label(rounds_up), Count(root, 1), Label(done)]);
        self.builder.kernel(square.top(), code, [], None);
        root
    }

    /// Counts up from the least root that the high byte allows. That takes half a step on average.
    fn by_pages(&mut self, square: &Word) -> Byte {
        let high = square.range.high;
        let before_least = self.builder.table(0, (0..=high >> 8).map(|page| ((page << 8).isqrt() - 1) as u8));
        let [low_ends, high_ends] = [0, 8].map(|bits| {
            let ends = (0..=high.isqrt()).map(|root| ((root * (root + 2)) >> bits) as u8);
            Load(A, Operand::Entry(self.builder.table(0, ends), Y))
        });
        let (bytes, again) = (self.builder.fixed(square.own_bytes()), self.builder.label());
        let mut code = vec![Load(X, bytes[1]), Load(Y, Operand::Entry(before_least, X))];
        code.extend([Label(again), CountIn(Y, 1), low_ends, Compare(A, bytes[0])]);
        code.extend([
            high_ends,
            Instruction::Alu(Alu::Sbc, bytes[1]),
            Branch(Condition::Carry(false), again),
        ]);
        let [root] = self.builder.kernel(None, code, [Y], Some(true));
        root
    }

    /// Each round compares the remainder and two more bits with the root and `01`.
    fn by_bits(&mut self, square: &Word) -> Cell {
        let (rounds, bits) = self.rounds(square.range.bits().max(1).next_multiple_of(2), true);
        let aligned = self.aligned(square, bits);
        let bytes = self.builder.bytes(&aligned, bits.div_ceil(8) as usize);
        let (rest, root) = (self.builder.working(&bytes), self.builder.copy(ZERO));
        let top = rest[rest.len() - 1];
        let code = self.builder.repeated(bits / 2, rounds, |builder| {
            let too_small = builder.label();
            let mut round = vec![Load(Y, Operand::At(top)), Compare(Y, ONE_QUARTER), Transfer(A, Y)];
            round.extend([
                Instruction::Alu(Alu::Sbc, Operand::At(root)),
                Branch(Condition::Carry(false), too_small),
            ]);
            round.extend([
                Transfer(A, Y),
                Load(A, Operand::At(top)),
                Instruction::Alu(Alu::Sbc, ONE_QUARTER),
            ]);
            round.extend([Store(A, top), SetCarry(true), Label(too_small)]);
            round.extend([Instruction::Shift(Shift::Rol, Some(root)), Transfer(Y, A)]);
            for _ in 0..2 {
                round.extend(shift_all(Shift::Asl, Shift::Rol, rest.iter().copied().map(Some).chain([None])));
            }
            round
        });
        self.builder.kernel(ZERO, code, [], None);
        root
    }

    /// Takes off 1, 3, 5 and so on, each as the root plus 1 and then the root. The high byte is
    /// complemented and counts up, so that it reaches 0 when the square runs out.
    fn by_odd_numbers(&mut self, square: &Word) -> Cell {
        let bytes = self.builder.bytes(square, 2);
        let root = self.builder.copy(Byte::Constant(0xFF));
        let [again, second_half, done] = [(); 3].map(|()| self.builder.label());
        let subtract = Instruction::Alu(Alu::Sbc, Operand::At(root));
        let mut code = vec![Label(again), Count(root, 1), SetCarry(false), subtract];
        if square.width() == 1 {
            code.extend([
                Branch(Condition::Carry(false), done),
                subtract,
                Branch(Condition::Carry(true), again),
            ]);
        } else {
            let complement = self.builder.logic(Alu::Eor, bytes[1], Byte::Constant(0xFF));
            let borrow = Count(self.builder.copy(complement), 1);
            code.extend([
                Branch(Condition::Carry(true), second_half),
                borrow,
                Branch(Condition::Zero(true), done),
            ]);
            code.extend([
                SetCarry(true),
                Label(second_half),
                subtract,
                Branch(Condition::Carry(true), again),
            ]);
            code.extend([borrow, Branch(Condition::Zero(false), again)]);
        }
        code.push(Label(done));
        self.builder.kernel(bytes[0], code, [], Some(false));
        root
    }
}
