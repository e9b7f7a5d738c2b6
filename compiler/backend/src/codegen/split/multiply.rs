//! Multiplication by shifting and adding, for as many rounds as the multiplier has bits.

use rpg64_language::Range;

use super::Splitter;
use super::kernels::{in_memory, shift_all};
use super::words::Word;
use crate::codegen::calls::{Call, MATH_C, Service};
use crate::codegen::ir::{Byte, Carry, ZERO};
use crate::codegen::machine::Instruction::{self, Branch, Count, CountIn, Label, Load, SetCarry};
use crate::codegen::machine::{self, Alu, Cell, Condition, Operand, Register, Setting, Shift};
use crate::graph::{Binary, Node, Op};
use crate::plan::Topic;

/// Up to this, a product can be held shifted up to a whole byte.
const MAX_ALIGNED_BITS: u32 = 48;

#[derive(Clone, Copy, PartialEq)]
enum Method {
    LowBitsFirst,
    HighBitsFirst,
    /// A loop for each byte of the multiplier, so that each has only that byte to shift.
    ByBytes,
    /// Adds as many times as the multiplier says.
    Adding,
    Helper,
}

impl Splitter<'_, '_> {
    /// A sum of which one side is a product that can start from the other side.
    pub(super) fn product_plus(&mut self, sum: Node, a: Node, b: Node) -> Option<Word> {
        let graph = self.graph;
        let (product, addend) = [(a, b), (b, a)].into_iter().find(|&(product, addend)| {
            let is_plain =
                |node: Node| !graph.range(node).is_signed() && graph.range(node).bits() <= MAX_ALIGNED_BITS;
            matches!(graph.op(product), Op::Binary(Binary::Multiply, ..))
                && self.is_fusable(product)
                && is_plain(product)
                && is_plain(addend)
        })?;
        let (factors, addend) = (graph.op(product).operands(), self.word(addend));
        Some(
            self.product([factors[0], factors[1]], graph.range(product), Some(addend))
                .narrowed(graph.range(sum)),
        )
    }

    /// `range` is that of the product without the addend.
    pub(super) fn product(&mut self, [a, b]: [Node; 2], range: Range, addend: Option<Word>) -> Word {
        let factors = self.operands(a, b, false);
        self.multiply(factors, [range, Range::ALL], addend.unwrap_or(Word::constant(0)), true)
    }

    /// The ranges are those of the product without the addend, and with it.
    fn multiply(
        &mut self,
        [a, b]: [Word; 2],
        [range, total]: [Range; 2],
        addend: Word,
        may_swap: bool,
    ) -> Word {
        let rounds = |word: &Word| if word.range.is_signed() { u32::MAX } else { word.range.bits() };
        let (a, b) = if may_swap && rounds(&a) < rounds(&b) { (b, a) } else { (a, b) };
        let is_plain =
            !a.range.hull(b.range).is_signed() && a.range.bits() + b.range.bits() <= MAX_ALIGNED_BITS;
        let mut ways = vec![(Method::HighBitsFirst, a, b)];
        if is_plain {
            ways.insert(usize::from(a.width() > 1 && range.bytes() <= 2), (Method::LowBitsFirst, a, b));
            ways.extend((b.width() > 1).then_some((Method::ByBytes, a, b)));
        }
        if is_plain && may_swap && b.width() == 1 {
            ways.extend([(Method::LowBitsFirst, b, a), (Method::HighBitsFirst, b, a)]);
            ways.extend((a.width() > 1).then_some((Method::ByBytes, b, a)));
        }
        for (a, b) in [(a, b), (b, a)].into_iter().take(1 + usize::from(may_swap)) {
            ways.extend(b.range.within(Range::BYTE).then_some((Method::Adding, a, b)));
        }
        if self.setting == Setting::InPack && may_swap {
            ways.push((Method::Helper, a, b));
        }
        let (method, multiplicand, multiplier) = self.pick(Topic::Multiplication, &ways);
        let total = Binary::Add.range(range, addend.range).intersect(total);
        let starts_from_addend = addend.width() <= multiplicand.width()
            || (method == Method::ByBytes && addend.range.constant().is_some());
        let start = if starts_from_addend { addend } else { Word::constant(0) };
        let product = match method {
            Method::LowBitsFirst => self.low_bits_first(&multiplicand, &multiplier, &start),
            Method::ByBytes => self.by_bytes(&multiplicand, &multiplier, &start, range),
            Method::HighBitsFirst => self.high_bits_first(&multiplicand, &multiplier, range),
            Method::Adding => return self.by_adding(&multiplicand, &multiplier, &addend, total),
            Method::Helper => self.by_helper(&multiplicand, &multiplier, range),
        };
        if starts_from_addend && matches!(method, Method::LowBitsFirst | Method::ByBytes) {
            return product.narrowed(total);
        }
        self.builder.add_or_subtract(false, [&product.narrowed(range), &addend], Carry::Known(false), total)
    }

    /// The sum moves down into the multiplier's bytes, so adds are only as wide as the multiplicand.
    fn low_bits_first(&mut self, multiplicand: &Word, multiplier: &Word, start: &Word) -> Word {
        let (rounds, count) = self.rounds(multiplier.range.bits().max(1), true);
        let (mut added, mut carry) = (self.builder.fixed(multiplicand.own_bytes()), vec![SetCarry(false)]);
        if let Some(constant @ 1..) = multiplicand.range.constant() {
            // The carry is set whenever there is an add, and makes up for the 1.
            added =
                (constant - 1).to_le_bytes()[..added.len()].iter().copied().map(Operand::Constant).collect();
            carry.clear();
        }
        let (top, start_bytes) = (added.len() - 1, self.builder.bytes(start, added.len()));
        let low = self.builder.working(multiplier.own_bytes());
        let sum = self.builder.working(&start_bytes[..top]);
        let mut code: Vec<_> =
            shift_all(Shift::Lsr, Shift::Ror, low.iter().rev().copied().map(Some)).collect();
        code.extend(self.builder.repeated(count, rounds, |builder| {
            let skip = builder.label();
            let mut round =
                [&[Branch(Condition::Carry(false), skip)], &carry[..], &in_memory(Alu::Adc, &sum, &added)]
                    .concat();
            round.extend([Instruction::Alu(Alu::Adc, added[top]), Label(skip)]);
            let downwards = [None].into_iter().chain(low.iter().chain(&sum).rev().copied().map(Some));
            round.extend(shift_all(Shift::Ror, Shift::Ror, downwards));
            round
        }));
        let [high] = self.builder.kernel(start_bytes[top], code, [Register::A], Some(false));
        let range =
            Binary::Add.range(Binary::Multiply.range(multiplicand.range, multiplier.range), start.range);
        let spare = 8 * low.len() as u32 - count;
        let raised =
            Word::new(range.shifted_left(spare), low.into_iter().chain(sum).map(Byte::At).chain([high]));
        let product = self.shifted(&raised, spare, false, range);
        self.last_product = (spare > 0).then_some((product, raised, spare));
        product
    }

    fn by_bytes(&mut self, multiplicand: &Word, multiplier: &Word, start: &Word, range: Range) -> Word {
        let low_byte = Word::new(Range::BYTE, multiplier.own_bytes().to_vec());
        // Of a constant that is too wide to start from, the rest joins what is carried.
        let (early, late) = match start.range.constant().filter(|_| start.width() > multiplicand.width()) {
            Some(constant) => (Word::constant(constant & 0xFF), Word::constant(constant >> 8)),
            None => (*start, Word::constant(0)),
        };
        let low = self.low_bits_first(multiplicand, &low_byte, &early);
        let (upper, carried) = (multiplier.without_low_bytes(1), self.builder.shift_right(&low, 8));
        let raised = Binary::Add.range(carried.range, late.range);
        let total = Range::new(0, (range.high + start.range.high) >> 8);
        let raised = raised.intersect(total);
        let carried = self.builder.add_or_subtract(false, [&carried, &late], Carry::Known(false), raised);
        let most = Binary::Multiply.range(multiplicand.range, upper.range).high.min(range.high >> 8);
        let high = self.multiply([*multiplicand, upper], [Range::new(0, most), total], carried, false);
        let bytes = [&low.own_bytes()[..1], high.own_bytes()].concat();
        Word::new(Range::new(0, high.range.high << 8 | 0xFF), bytes)
    }

    /// Keeps only the bytes of `range`, which are the same whatever the signs.
    fn high_bits_first(&mut self, multiplicand: &Word, multiplier: &Word, range: Range) -> Word {
        let width = range.bytes();
        let is_whole = multiplier.range.is_signed() || multiplier.range.bits() > MAX_ALIGNED_BITS;
        let bits = if is_whole { 8 * width as u32 } else { multiplier.range.bits().max(1) };
        let (rounds, count) = self.rounds(bits, true);
        let aligned = self.aligned(multiplier, count);
        let bits = self.builder.bytes(&aligned, count.div_ceil(8) as usize);
        let added = self.builder.bytes(multiplicand, width);
        let added = self.builder.fixed(&added);
        // A product that fits never reaches the multiplier's bits, if those wait at its top.
        let is_shared =
            !is_whole && !multiplicand.range.is_signed() && !range.is_signed() && bits.len() < width;
        let (waiting, apart) = if is_shared { (&bits[..], &[][..]) } else { (&[][..], &bits[..]) };
        let (apart, waiting) = (self.builder.working(apart), self.builder.working(waiting));
        let upper = [self.builder.working(&vec![ZERO; width - 1 - waiting.len()]), waiting].concat();
        let code = self.builder.repeated(count, rounds, |builder| {
            let skip = builder.label();
            let mut round: Vec<_> =
                shift_all(Shift::Asl, Shift::Rol, [None].into_iter().chain(upper.iter().copied().map(Some)))
                    .collect();
            round.extend(shift_all(Shift::Asl, Shift::Rol, apart.iter().copied().map(Some)));
            round.push(Branch(Condition::Carry(false), skip));
            round.extend(add_to(&upper, &added, skip));
            round
        });
        let [low] = self.builder.kernel(ZERO, code, [Register::A], None);
        Word::new(range, [low].into_iter().chain(upper.into_iter().map(Byte::At)))
    }

    fn by_adding(&mut self, multiplicand: &Word, multiplier: &Word, start: &Word, range: Range) -> Word {
        let [added, start] = [multiplicand, start].map(|word| self.builder.bytes(word, range.bytes()));
        let (added, times) = (self.builder.fixed(&added), self.builder.fixed(multiplier.own_bytes())[0]);
        let upper = self.builder.working(&start[1..]);
        let [again, next, done] = [(); 3].map(|()| self.builder.label());
        let mut code = vec![Load(Register::X, times)];
        code.extend(multiplier.range.contains(0).then_some(Branch(Condition::Zero(true), done)));
        code.push(Label(again));
        code.extend(add_to(&upper, &added, next));
        code.extend([CountIn(Register::X, -1), Branch(Condition::Zero(false), again), Label(done)]);
        let [low] = self.builder.kernel(start[0], code, [Register::A], None);
        Word::new(range, [low].into_iter().chain(upper.into_iter().map(Byte::At)))
    }

    /// Few widths are used, so that more callers share each.
    fn by_helper(&mut self, multiplicand: &Word, multiplier: &Word, range: Range) -> Word {
        let width = range.bytes().next_power_of_two().max(2);
        let rounds =
            if multiplier.range.is_signed() { width } else { multiplier.width().next_power_of_two() };
        let widths = [width, rounds.clamp(width / 2, width)].map(|width| width as u8);
        self.builder.call(Call { service: Service::Multiply, widths }, [multiplicand, multiplier]);
        self.builder.fetch(MATH_C, range)
    }
}

/// Adds to the number with its lowest byte in the accumulator and the others in `upper`, and ends in `done`.
fn add_to(upper: &[Cell], added: &[Operand], done: machine::Label) -> Vec<Instruction> {
    let mut code = vec![SetCarry(false), Instruction::Alu(Alu::Adc, added[0])];
    let full = added.iter().rposition(|byte| *byte != Operand::Constant(0)).unwrap_or(0);
    code.extend(in_memory(Alu::Adc, &upper[..full], &added[1..]));
    for (place, cell) in upper[full..].iter().enumerate() {
        let no_carry = if place == 0 { Condition::Carry(false) } else { Condition::Zero(false) };
        code.extend([Branch(no_carry, done), Count(*cell, 1)]);
    }
    code.push(Label(done));
    code
}
