//! Arithmetic on numbers of several bytes, as steps of the byte IR. Constant bytes fold away.

use rpg64_language::Range;

use crate::codegen::ir::{Byte, Carry, Program, Step, ZERO};
use crate::codegen::machine::{Alu, Cell, Label};

const MAX_BYTES: usize = 8;

/// The bytes that a range needs, the lowest first.
#[derive(Clone, Copy)]
pub struct Word {
    pub range: Range,
    bytes: [Byte; MAX_BYTES],
    /// The byte that would repeat above them, if that is at hand.
    sign: Option<Byte>,
    /// So many of the lowest bits are 0.
    pub zero_bits: u32,
}

impl Word {
    /// `bytes` may go on past what the range needs, or stop where the rest are 0.
    pub fn new(range: Range, bytes: impl IntoIterator<Item = Byte>) -> Self {
        let mut given = bytes.into_iter().take(range.bytes());
        let bytes = match range.constant() {
            Some(value) => value.to_le_bytes().map(Byte::Constant),
            None => std::array::from_fn(|_| given.next().unwrap_or(ZERO)),
        };
        Self { range, bytes, sign: None, zero_bits: range.constant().map_or(0, i64::trailing_zeros) }
    }

    pub fn constant(value: i64) -> Self {
        Self::new(Range::only(value), [])
    }

    pub fn own_bytes(&self) -> &[Byte] {
        &self.bytes[..self.width()]
    }

    pub fn width(&self) -> usize {
        self.range.bytes()
    }

    pub fn top(&self) -> Byte {
        self.bytes[self.width() - 1]
    }

    /// An empty range can only be met in code that never runs, so the word may as well stay as it is.
    pub fn narrowed(self, range: Range) -> Self {
        let range = self.range.intersect(range);
        if range.is_empty() {
            self
        } else {
            Self { sign: self.sign, zero_bits: self.zero_bits, ..Self::new(range, self.bytes) }
        }
    }

    pub fn without_low_bytes(&self, count: usize) -> Self {
        let range = self.range.shifted_right(8 * count as u32);
        let bytes = self.own_bytes().iter().skip(count).copied().chain(self.known_sign());
        Self {
            sign: self.sign,
            zero_bits: self.zero_bits.saturating_sub(8 * count as u32),
            ..Self::new(range, bytes)
        }
    }

    /// Whether the top byte is nothing but the sign.
    pub fn ends_in_sign(&self) -> bool {
        self.range.shifted_right(8 * (self.width() as u32 - 1)).within(Range::new(-1, 0))
    }

    pub fn known_sign(&self) -> Option<Byte> {
        match self.range.shifted_right(63).constant() {
            Some(sign) => Some(Byte::Constant(sign as u8)),
            None if self.ends_in_sign() => Some(self.top()),
            None => self.sign,
        }
    }
}

/// What the carry still tells of a byte, so that it need not be worked out again.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum InCarry {
    #[default]
    Nothing,
    /// The byte is the carry.
    Flag(Byte),
    /// The byte is the carry less 1.
    Sign(Byte),
    LowBit(Byte),
}

#[derive(Default)]
pub struct Builder {
    pub program: Program,
    pub in_carry: InCarry,
    temps: u32,
}

impl Builder {
    pub fn temp(&mut self) -> Cell {
        self.temps += 1;
        Cell::Temp(self.temps - 1)
    }

    pub fn label(&mut self) -> Label {
        self.program.labels += 1;
        Label(self.program.labels - 1)
    }

    pub fn push(&mut self, step: Step) {
        if !matches!(
            step,
            Step::Copy { .. } | Step::Logic { .. } | Step::FromCarry { .. } | Step::SignOf { .. }
        ) {
            self.in_carry = InCarry::Nothing;
        }
        self.program.steps.push(step);
    }

    pub fn define(&mut self, step: impl FnOnce(Cell) -> Step) -> Byte {
        let out = self.temp();
        self.push(step(out));
        Byte::At(out)
    }

    /// A cell of its own, to start with the value of `from`.
    pub fn copy(&mut self, from: Byte) -> Cell {
        let out = self.temp();
        self.push(Step::Copy { out, from });
        out
    }

    /// Cut or extended to `count`.
    pub fn bytes(&mut self, word: &Word, count: usize) -> Vec<Byte> {
        let mut bytes = word.own_bytes().to_vec();
        let sign = word.known_sign().or((count <= bytes.len()).then_some(ZERO));
        let sign = sign.unwrap_or_else(|| self.define(|out| Step::SignOf { out, from: word.top() }));
        bytes.resize(count, sign);
        bytes
    }

    pub fn store(&mut self, cells: &[Cell], word: &Word) {
        for (from, &out) in self.bytes(word, cells.len()).into_iter().zip(cells) {
            self.push(Step::Copy { out, from });
        }
    }

    pub fn logic(&mut self, logic: Alu, a: Byte, b: Byte) -> Byte {
        use Byte::Constant;
        match (logic, a, b) {
            (Alu::And, Constant(x), Constant(y)) => Constant(x & y),
            (Alu::Ora, Constant(x), Constant(y)) => Constant(x | y),
            (Alu::Eor, Constant(x), Constant(y)) => Constant(x ^ y),
            (_, Constant(_), _) => self.logic(logic, b, a),
            (Alu::And, _, ZERO) | (Alu::Ora, _, Constant(0xFF)) => b,
            (Alu::And, _, Constant(0xFF)) | (Alu::Ora | Alu::Eor, _, ZERO) => a,
            _ => self.define(|out| Step::Logic { logic, out, a, b }),
        }
    }

    pub fn carry_as_byte(&mut self, carry: Carry, as_sign: bool) -> Byte {
        let Carry::Known(set) = carry else {
            let byte = self.define(|out| Step::FromCarry { out, as_sign });
            self.in_carry = if as_sign { InCarry::Sign(byte) } else { InCarry::Flag(byte) };
            return byte;
        };
        Byte::Constant(u8::from(set).wrapping_sub(as_sign.into()))
    }

    /// Passes a carry through pairs of bytes. `leaves` is the last carry, if the ranges decide it.
    pub fn chain(
        &mut self,
        subtracts: bool,
        [a, b]: [&[Byte]; 2],
        mut carry: Carry,
        leaves: Option<bool>,
    ) -> (Vec<Byte>, Carry) {
        let mut outs = Vec::new();
        for (&x, &y) in a.iter().zip(b) {
            let (x, y) = if !subtracts && matches!(x, Byte::Constant(_)) { (y, x) } else { (x, y) };
            let leaves = leaves.filter(|_| outs.len() + 1 == a.len());
            let (out, next) = self.folded(subtracts, x, y, carry).unwrap_or_else(|| {
                let step = |out| Step::Arithmetic { subtracts, out: Some(out), a: x, b: y, carry, leaves };
                (self.define(step), Carry::Chained)
            });
            outs.push(out);
            carry = next;
        }
        (outs, carry)
    }

    /// The result and carry of a step that needs no adder.
    fn folded(&mut self, subtracts: bool, a: Byte, b: Byte, carry: Carry) -> Option<(Byte, Carry)> {
        let Byte::Constant(b) = b else { return None };
        let addend = u16::from(if subtracts { !b } else { b });
        match (a, carry) {
            (Byte::Constant(a), Carry::Known(set)) => {
                let sum = u16::from(a) + addend + u16::from(set);
                Some((Byte::Constant(sum as u8), Carry::Known(sum > 0xFF)))
            }
            (_, Carry::Known(set)) if (addend + u16::from(set)) % 0x100 == 0 => Some((a, carry)),
            (Byte::Constant(a), Carry::Chained) => match u16::from(a) + addend {
                0 => Some((self.carry_as_byte(carry, false), Carry::Known(false))),
                0xFF => Some((self.carry_as_byte(carry, true), carry)),
                _ => None,
            },
            _ => None,
        }
    }

    /// `range` holds for the true outcome, the carry included.
    pub fn add_or_subtract(
        &mut self,
        subtracts: bool,
        [a, b]: [&Word; 2],
        carry: Carry,
        range: Range,
    ) -> Word {
        let width = range.bytes();
        // What lies above the bytes of the operands and of the outcome differs by just the carry.
        let above = [a.range, b.range, range].map(|range| range.shifted_right(8 * width as u32).constant());
        let leaves = match above {
            [Some(a), Some(b), Some(sum)] if width < MAX_BYTES => {
                Some(if subtracts { a - b == sum } else { a + b != sum })
            }
            _ => None,
        };
        let [x, y] = [a, b].map(|word| self.bytes(word, width));
        if let Some(logic) = carry_free(subtracts, a, b).filter(|_| carry == Carry::Known(subtracts)) {
            let bytes = Vec::from_iter(x.into_iter().zip(y).map(|(x, y)| self.logic(logic, x, y)));
            return Word { zero_bits: a.zero_bits.min(b.zero_bits), ..Word::new(range, bytes) };
        }
        let (bytes, last_carry) = self.chain(subtracts, [&x, &y], carry, leaves);
        let mut word = Word::new(range, bytes);
        if subtracts && above[..2] == [Some(0); 2] && width < MAX_BYTES && word.known_sign().is_none() {
            word.sign = Some(self.carry_as_byte(last_carry, true));
        }
        if carry == Carry::Known(subtracts) {
            word.zero_bits = a.zero_bits.min(b.zero_bits);
        }
        word
    }

    /// Leaves the carry set unless `a` is below `b`. Neither is negative.
    pub fn at_least(&mut self, a: &Word, b: &Word, carry: bool) -> Carry {
        let [x, y] = [a, b].map(|word| self.bytes(word, a.width().max(b.width())));
        self.chain(true, [&x, &y], Carry::Known(carry), None).1
    }
}

/// What adds or subtracts these, if no bit can carry into the next.
fn carry_free(subtracts: bool, a: &Word, b: &Word) -> Option<Alu> {
    let lies_below = |word: &Word, bits: u32| !word.range.is_signed() && word.range.bits() <= bits;
    if subtracts {
        a.range.constant().filter(|ones| lies_below(b, ones.trailing_ones())).map(|_| Alu::Eor)
    } else {
        (lies_below(a, b.zero_bits) || lies_below(b, a.zero_bits)).then_some(Alu::Ora)
    }
}
