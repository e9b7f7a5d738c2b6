//! Splits a graph into the byte IR, each node as wide as its range.
//!
//! A node is computed when it is first needed, and forgotten again at the end of the arm it was needed in.

mod branches;
mod comparisons;
mod divide;
mod kernels;
mod multiply;
mod root;
mod shifts;
mod tables;
mod words;

use rpg64_language::Range;
use rustc_hash::FxHashMap;

use super::calls::{Call, MATH_B, MATH_C, Service};
use super::ir::{Byte, Carry, Program};
use super::liveness::remove_dead;
use super::machine::{Alu, Cell, Setting};
use crate::graph::{Binary, Callee, Function, Graph, Node, Op};
use crate::plan::{Chooser, Topic};
use words::{Builder, Word};

/// Leaves room in a word for shifting a byte too far.
const MAX_OVERSHOT_BITS: u32 = 54;

pub fn split(function: &Function, result_bytes: u8, setting: Setting, chooser: &mut Chooser) -> Program {
    let mut splitter = Splitter {
        graph: &function.graph,
        uses: function.use_counts(),
        setting,
        chooser,
        builder: Builder::default(),
        words: FxHashMap::default(),
        replaced: Vec::new(),
        last_product: None,
    };
    for die in &function.dice {
        let outcome = splitter.compute(*die);
        splitter.remember(*die, outcome);
    }
    let (result, mut builder) = (splitter.word(function.result), splitter.builder);
    builder.store(&Vec::from_iter((0..result_bytes).map(Cell::Result)), &result);
    builder.program.result_bytes = result_bytes;
    remove_dead(&mut builder.program);
    builder.program
}

/// Its methods are spread over this module's children.
struct Splitter<'a, 'plan> {
    graph: &'a Graph,
    uses: FxHashMap<Node, usize>,
    setting: Setting,
    chooser: &'a mut Chooser<'plan>,
    builder: Builder,
    words: FxHashMap<Node, Word>,
    /// What `words` held before each change, to put back at the end of an arm.
    replaced: Vec<(Node, Option<Word>)>,
    /// A product, and the same as its loop left it: so many bits further left.
    last_product: Option<(Word, Word, u32)>,
}

impl Splitter<'_, '_> {
    /// Nodes differ from one plan to the next, so questions here go by their order alone.
    fn pick<T: Clone>(&mut self, topic: Topic, options: &[T]) -> T {
        self.chooser.pick(topic, 0, options)
    }

    fn decide(&mut self, topic: Topic, usually: bool) -> bool {
        self.chooser.decide(topic, 0, usually)
    }

    fn remember(&mut self, node: Node, word: Word) {
        self.replaced.push((node, self.words.insert(node, word)));
    }

    fn word(&mut self, node: Node) -> Word {
        self.words.get(&node).copied().unwrap_or_else(|| {
            let word = self.graph.known(node).map_or_else(|| self.compute(node), Word::constant);
            self.remember(node, word);
            word
        })
    }

    fn is_ready(&self, node: Node) -> bool {
        self.words.contains_key(&node)
            || self.graph.known(node).is_some()
            || matches!(self.graph.op(node), Op::Input(_))
    }

    /// Its one user may compute it in passing, without giving it bytes of its own.
    fn is_fusable(&self, node: Node) -> bool {
        self.uses[&node] == 1 && !self.is_ready(node)
    }

    /// The one computed last is still in the registers.
    fn operands(&mut self, a: Node, b: Node, usually_a_last: bool) -> [Word; 2] {
        if !self.is_ready(a) && !self.is_ready(b) && self.decide(Topic::Order, usually_a_last) {
            self.word(b);
        }
        [self.word(a), self.word(b)]
    }

    /// Inside an arm, the operands' ranges can say more than the graph's do.
    fn range(&self, node: Node, from_operands: Range) -> Range {
        Some(self.graph.range(node).intersect(from_operands))
            .filter(|range| !range.is_empty())
            .unwrap_or(self.graph.range(node))
    }

    fn compute(&mut self, node: Node) -> Word {
        let range = self.graph.range(node);
        match *self.graph.op(node) {
            Op::Constant(value) => Word::constant(value),
            Op::Input(input) => {
                Word::new(range, (0..).map(|offset| Byte::At(Cell::Input(input as u16, offset))))
            }
            Op::Binary(binary @ (Binary::Add | Binary::Subtract), a, b) => self.sum(node, binary, a, b),
            Op::Binary(Binary::Multiply, a, b) => self.product([a, b], range, None),
            Op::Binary(Binary::Less | Binary::Equal, ..) => self.flag(node),
            Op::Binary(binary, a, b) => self.logic(node, binary, a, b),
            Op::ShiftLeft(a, bits) => self.shift(node, a, bits, true),
            Op::ShiftRight(a, bits) => self.shift(node, a, bits, false),
            Op::Select(condition, then, otherwise) => self.select(node, condition, [then, otherwise]),
            Op::Call(Callee::Quotient | Callee::Remainder, ref arguments)
                if let Some([quotient, remainder]) = self.both_of_division(arguments) =>
            {
                let [a, b] = self.operands(arguments[0], arguments[1], true);
                let words = self.divide(&a, &b, self.graph.range(quotient).high);
                for (part, word) in [quotient, remainder].into_iter().zip(words) {
                    self.remember(part, word.narrowed(self.graph.range(part)));
                }
                self.words[&node]
            }
            Op::Call(ref callee, ref arguments) => {
                let [a, b] = self.operands(arguments[0], arguments[arguments.len() - 1], arguments.len() > 1);
                self.call(callee, &a, &b, range)
            }
        }
    }

    /// The quotient and the remainder, if both are needed.
    fn both_of_division(&self, arguments: &[Node]) -> Option<[Node; 2]> {
        let needed = |callee: Callee| {
            self.graph.find(&Op::Call(callee, arguments.to_vec())).filter(|node| self.uses.contains_key(node))
        };
        Some([needed(Callee::Quotient)?, needed(Callee::Remainder)?])
    }

    fn sum(&mut self, node: Node, binary: Binary, a: Node, b: Node) -> Word {
        let (graph, subtracts) = (self.graph, binary == Binary::Subtract);
        if !subtracts && let Some(sum) = self.product_plus(node, a, b) {
            return sum;
        }
        let (words, flag) = match *graph.op(a) {
            Op::Binary(inner, x, y) if inner == binary && graph.is_flag(b) && self.is_fusable(a) => {
                // A shift goes last, since the bit that it leaves in the carry may be the flag.
                let x_last = subtracts || matches!(graph.op(x), Op::ShiftRight(_, 1));
                (self.operands(x, y, x_last), Some(b))
            }
            _ if self.suits_carry(b) && self.is_fusable(b) => ([self.word(a), Word::constant(0)], Some(b)),
            _ => (self.operands(a, b, subtracts), None),
        };
        let carry = flag.map_or(Carry::Known(subtracts), |flag| self.carry_from(flag, !subtracts));
        let range = binary.range(words[0].range, words[1].range);
        let range = self.range(node, flag.map_or(range, |flag| binary.range(range, graph.range(flag))));
        let is_increment = !subtracts && flag.is_none() && words[1].range.constant() == Some(1);
        if is_increment && words[0].width() == 2 && range.bytes() == 2 && self.decide(Topic::Shift, false) {
            return self.builder.incremented(&words[0], range);
        }
        self.builder.add_or_subtract(subtracts, [&words[0], &words[1]], carry, range)
    }

    fn logic(&mut self, node: Node, binary: Binary, a: Node, b: Node) -> Word {
        if self.graph.opposite_of(node).is_some_and(|flag| self.graph.is_flag(flag) && self.is_fusable(flag))
        {
            return self.flag(node);
        }
        let logic = match binary {
            Binary::And => Alu::And,
            Binary::Or => Alu::Ora,
            _ => Alu::Eor,
        };
        let [a, b] = self.operands(a, b, false);
        let range = self.range(node, binary.range(a.range, b.range));
        let [a, b] = [a, b].map(|word| self.builder.bytes(&word, range.bytes()));
        Word::new(range, Vec::from_iter(a.into_iter().zip(b).map(|(a, b)| self.builder.logic(logic, a, b))))
    }

    fn shift(&mut self, node: Node, a: Node, bits: u32, left: bool) -> Word {
        self.last_product = None;
        let a = self.word(a);
        let range =
            self.range(node, if left { a.range.shifted_left(bits) } else { a.range.shifted_right(bits) });
        match self.last_product.take().filter(|(product, ..)| product.own_bytes() == a.own_bytes()) {
            Some((_, raised, spare)) if !left => self.shifted(&raised, spare + bits, false, range),
            Some((_, raised, spare)) => self.shifted(&raised, bits.abs_diff(spare), bits > spare, range),
            None => self.shifted(&a, bits, left, range),
        }
    }

    fn shifted(&mut self, a: &Word, bits: u32, left: bool, range: Range) -> Word {
        let moved_bytes = if left { range.bytes() } else { a.width() }.saturating_sub(bits as usize / 8);
        let fits = a.range.bits() + if left { bits } else { 0 } <= MAX_OVERSHOT_BITS;
        let widens_a_byte =
            left && a.range.within(Range::BYTE) && range.bytes() == 2 && (3..8).contains(&bits);
        if widens_a_byte && self.decide(Topic::Shift, bits == 4) {
            self.builder.shift_both_ways(a, bits, range)
        } else if moved_bytes > 1 && bits % 8 >= 3 && fits && self.decide(Topic::Shift, bits % 8 >= 5) {
            self.builder.shift_by_overshooting(a, bits, left).narrowed(range)
        } else if left {
            self.builder.shift_left(a, bits, range)
        } else {
            self.builder.shift_right(a, bits).narrowed(range)
        }
    }

    /// A callee with one argument has it as both `a` and `b`.
    fn call(&mut self, callee: &Callee, a: &Word, b: &Word, range: Range) -> Word {
        let both = a.width().max(b.width());
        let (service, widths, result_in) = match callee {
            Callee::Quotient => return self.divide(a, b, range.high)[0].narrowed(range),
            Callee::Remainder => return self.divide(a, b, i64::MAX)[1].narrowed(range),
            Callee::Lookup { first, entries } => return self.look_up(*first, entries, a, range),
            Callee::SquareRoot if a.width() <= 2 => return self.square_root(a).narrowed(range),
            Callee::SquareRoot => (Service::SquareRoot, [both, 0], MATH_B),
            Callee::Log2 => (Service::Log2, [8, 0], MATH_C),
            Callee::Exp2 => (Service::Exp2, [6, 0], MATH_C),
            Callee::Roll if both == 1 => return Word::new(range, [self.builder.roll_byte(a.top())]),
            Callee::Roll => (Service::Roll, [both, 0], MATH_C),
            Callee::Chance => (Service::Chance, [both, both], MATH_C),
        };
        self.builder.call(Call { service, widths: widths.map(|width| width as u8) }, [a, b]);
        // A helper writes only the bytes that its argument calls for, which may be fewer than `range` has.
        let written = match service {
            Service::Roll => Range::new(0, a.range.high),
            Service::SquareRoot => Range::new(0, a.range.high.isqrt()),
            _ => range,
        };
        self.builder.fetch(result_in, written).narrowed(range)
    }
}
