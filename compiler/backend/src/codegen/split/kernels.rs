//! What loops and calls have in common.

use rpg64_language::Range;

use super::Splitter;
use super::words::{Builder, Word};
use crate::codegen::calls::{Call, Service};
use crate::codegen::ir::{Byte, Kernel, Step};
use crate::codegen::machine::Register::{A, X, Y};
use crate::codegen::machine::{Alu, Cell, Condition, Instruction, Operand, Register, Shift};
use crate::plan::Topic;

/// Longer loops are never unrolled.
const MAX_UNROLLED_ROUNDS: u32 = 16;

#[derive(Clone, Copy, PartialEq)]
pub enum Rounds {
    /// One for each bit that can matter. The operand may need shifting into place.
    Counted,
    /// Eight for each byte, which needs no shifting.
    WholeBytes,
    Unrolled,
}

/// The first of `cells` with `first`, and the carry on through the others with `then`.
pub fn shift_all(
    first: Shift,
    then: Shift,
    cells: impl IntoIterator<Item = Option<Cell>>,
) -> impl Iterator<Item = Instruction> {
    cells
        .into_iter()
        .enumerate()
        .map(move |(place, cell)| Instruction::Shift(if place == 0 { first } else { then }, cell))
}

/// Adds or subtracts `operands` in `cells`, with the accumulator kept in Y meanwhile.
pub fn in_memory(alu: Alu, cells: &[Cell], operands: &[Operand]) -> Vec<Instruction> {
    let each = cells.iter().zip(operands).flat_map(|(&cell, &operand)| {
        [Instruction::Load(A, Operand::At(cell)), Instruction::Alu(alu, operand), Instruction::Store(A, cell)]
    });
    let kept = [Instruction::Transfer(A, Y)].into_iter().chain(each).chain([Instruction::Transfer(Y, A)]);
    if cells.is_empty() { Vec::new() } else { kept.collect() }
}

impl Builder {
    /// Bytes as a kernel can read them: it has no register to spare for indexing a table.
    pub fn fixed(&mut self, bytes: &[Byte]) -> Vec<Operand> {
        let operand = |&byte: &Byte| match byte {
            Byte::Constant(value) => Operand::Constant(value),
            Byte::At(cell) => Operand::At(cell),
            Byte::Entry(..) => Operand::At(self.copy(byte)),
        };
        bytes.iter().map(operand).collect()
    }

    /// Cells for a kernel to change.
    pub fn working(&mut self, bytes: &[Byte]) -> Vec<Cell> {
        bytes.iter().map(|byte| self.copy(*byte)).collect()
    }

    /// X counts the rounds, and the carry passes from one to the next.
    pub fn repeated(
        &mut self,
        count: u32,
        rounds: Rounds,
        round: impl Fn(&mut Self) -> Vec<Instruction>,
    ) -> Vec<Instruction> {
        if rounds == Rounds::Unrolled || count == 1 {
            return (0..count).flat_map(|_| round(self)).collect();
        }
        let again = self.label();
        let start = [Instruction::Load(X, Operand::Constant(count as u8)), Instruction::Label(again)];
        let end = [Instruction::CountIn(X, -1), Instruction::Branch(Condition::Zero(false), again)];
        [&start[..], &round(self), &end].concat()
    }

    /// Runs `code` with `takes` in the accumulator, and gives what it leaves in the registers `gives`.
    pub fn kernel<const N: usize>(
        &mut self,
        takes: impl Into<Option<Byte>>,
        code: Vec<Instruction>,
        gives: [Register; N],
        leaves: Option<bool>,
    ) -> [Byte; N] {
        let gives = gives.map(|register| (register, self.temp()));
        let cells = |writes_only: bool| {
            let named = code.iter().filter(|instruction| instruction.writes_cell() || !writes_only);
            let mut cells: Vec<Cell> = named.filter_map(|instruction| instruction.cell()).collect();
            cells.sort_unstable();
            cells.dedup();
            cells
        };
        let (reads, writes) = (cells(false), cells(true));
        self.push(Step::Kernel(Box::new(Kernel {
            code,
            takes: takes.into(),
            gives: gives.to_vec(),
            reads,
            writes,
            leaves,
        })));
        gives.map(|(_, cell)| Byte::At(cell))
    }

    /// Adds 1 to two bytes in memory, where no carry shows that the low one has wrapped.
    pub fn incremented(&mut self, word: &Word, range: Range) -> Word {
        let (cells, done) = (self.working(word.own_bytes()), self.label());
        let [low, high] = [cells[0], cells[1]].map(|cell| Instruction::Count(cell, 1));
        let code =
            vec![low, Instruction::Branch(Condition::Zero(false), done), high, Instruction::Label(done)];
        self.kernel(None, code, [], None);
        Word::new(range, cells.into_iter().map(Byte::At))
    }

    pub fn call(&mut self, call: Call, arguments: [&Word; 2]) {
        for (operand, (word, width)) in (0..).zip(arguments.into_iter().zip(call.widths)) {
            self.store(&Vec::from_iter((0..width).map(|offset| Cell::Math(operand, offset))), word);
        }
        self.push(Step::Kernel(Box::new(calling(call))));
    }

    /// What a helper has left in one of its operands.
    pub fn fetch(&mut self, operand: u8, range: Range) -> Word {
        let bytes =
            (0..range.bytes() as u8).map(|offset| Byte::At(self.copy(Byte::At(Cell::Math(operand, offset)))));
        Word::new(range, Vec::from_iter(bytes))
    }

    pub fn roll_byte(&mut self, highest: Byte) -> Byte {
        let call = calling(Call { service: Service::RollByte, widths: [0; 2] });
        let kernel = |out| Kernel { takes: Some(highest), gives: vec![(A, out)], leaves: Some(true), ..call };
        self.define(|out| Step::Kernel(Box::new(kernel(out))))
    }
}

fn calling(call: Call) -> Kernel {
    let (reads, writes) = (call.reads().collect(), Call::writes().collect());
    Kernel { code: vec![Instruction::Call(call)], reads, writes, ..Kernel::default() }
}

impl Splitter<'_, '_> {
    /// How to loop over `bits` bits, and how many rounds that makes.
    pub(super) fn rounds(&mut self, bits: u32, may_round_up: bool) -> (Rounds, u32) {
        let mut options = vec![(Rounds::Counted, bits)];
        options.extend(
            (may_round_up && !bits.is_multiple_of(8))
                .then_some((Rounds::WholeBytes, bits.next_multiple_of(8))),
        );
        options.extend((bits <= MAX_UNROLLED_ROUNDS).then_some((Rounds::Unrolled, bits)));
        self.pick(Topic::Rounds, &options)
    }

    /// Shifts `word` left until its lowest `bits` bits fill whole bytes.
    pub(super) fn aligned(&mut self, word: &Word, bits: u32) -> Word {
        let by = bits.next_multiple_of(8) - bits;
        self.shifted(word, by, true, word.range.shifted_left(by))
    }
}
