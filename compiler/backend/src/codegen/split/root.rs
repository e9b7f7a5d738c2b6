//! Square roots of one or two bytes. Wider ones go to a helper.

use rpg64_language::Range;

use super::Splitter;
use super::kernels::shift_all;
use super::words::Word;
use crate::codegen::ir::{Byte, ZERO};
use crate::codegen::machine::Instruction::{
    self, Branch, Compare, Count, Label, Load, SetCarry, Store, Transfer,
};
use crate::codegen::machine::Register::{A, Y};
use crate::codegen::machine::{Alu, Cell, Condition, Operand, Shift};
use crate::plan::Topic;

const ONE_QUARTER: Operand = Operand::Constant(0x40);

impl Splitter<'_, '_> {
    pub(super) fn square_root(&mut self, square: &Word) -> Word {
        let root =
            if self.decide(Topic::Root, false) { self.by_odd_numbers(square) } else { self.by_bits(square) };
        Word::new(Range::new(0, square.range.high.isqrt()), [Byte::At(root)])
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
