//! Products of variables.

use rpg64_language::Range;

use super::Pass;
use super::linear::Linear;
use crate::graph::{Binary, Node, Op};
use crate::plan::Topic;

const MAX_REGROUPED_BITS: u32 = 24;

#[derive(Clone, Copy)]
enum Way {
    Loop,
    /// Raises one operand to 0 or above, and takes off what that adds.
    Raised(usize),
    /// `a * b` is a quarter of the square of `a + b`, less a quarter of that of `a - b`.
    Squares,
}

impl Pass<'_, '_> {
    pub(super) fn product(&mut self, a: Node, b: Node) -> Option<Linear> {
        let forms = [self.form(a), self.form(b)];
        if let Some(place) = forms.iter().position(|form| form.known().is_some()) {
            let factor = forms[place].constant;
            return self.by_byte_tables([a, b][1 - place], factor).or(Some(forms[1 - place].times(factor)));
        }
        let nodes = [self.node(a), self.node(b)];
        let ranges = nodes.map(|node| self.graph.range(node));
        (ranges[0].hull(ranges[1]).bits() <= MAX_REGROUPED_BITS).then_some(())?;
        let mut ways = vec![Way::Loop];
        ways.extend((0..2).filter(|side| ranges[*side].is_signed()).map(Way::Raised));
        if ranges.iter().all(|range| range.is_signed()) {
            ways.swap(0, if ranges[0].count() < ranges[1].count() { 1 } else { 2 });
        }
        if 2 * (ranges[0].count() + ranges[1].count()) <= self.table_limit as u64 {
            ways.push(Way::Squares);
        }
        Some(match self.pick(Topic::Product, &ways) {
            Way::Loop => {
                let product = self.graph.binary(Binary::Multiply, nodes[0], nodes[1]);
                if matches!(self.graph.op(product), Op::Binary(Binary::Multiply, ..)) {
                    self.products.insert(product, forms);
                }
                self.atom(product)
            }
            Way::Raised(side) => {
                let by = ranges[side].low.unsigned_abs().next_power_of_two().cast_signed();
                let raised = self.graph.with_constant(Binary::Add, nodes[side], by);
                let product = self.graph.binary(Binary::Multiply, raised, nodes[1 - side]);
                self.atom(product).minus(&self.atom(nodes[1 - side]).times(by))
            }
            Way::Squares if nodes[0] == nodes[1] => self.table_of(nodes[0], |x| x * x),
            Way::Squares => self.by_squares(nodes),
        })
    }

    fn by_squares(&mut self, [a, b]: [Node; 2]) -> Linear {
        let (sum, difference) = (self.graph.add(a, b), self.graph.subtract(a, b));
        let [sum, gap] = [sum, difference].map(|node| self.graph.abs(node));
        // One table serves both.
        let both = Range::new(0, self.graph.range(sum).hull(self.graph.range(gap)).high);
        let squares: Vec<i64> = (0..=both.high).map(|x| x * x / 4).collect();
        let [above, below] = [sum, gap].map(|index| self.look_up(index, 0, &squares));
        self.atom(above).minus(&self.atom(below))
    }

    /// A wide value times a constant, with a table for each of its two bytes.
    fn by_byte_tables(&mut self, source: Node, factor: i64) -> Option<Linear> {
        let range = self.source.range(source);
        let is_worth_it = factor.count_ones() > 1 && (1..1 << 16).contains(&factor) && self.table_limit > 512;
        (is_worth_it && range.bytes() == 2 && !range.is_signed()).then_some(())?;
        self.decide(Topic::Product, false).then_some(())?;
        let node = self.node(source);
        let (low, high) =
            (self.graph.with_constant(Binary::And, node, 0xFF), self.graph.shift_right(node, 8));
        let [low, high] =
            [(low, factor), (high, factor << 8)].map(|(byte, by)| self.table_of(byte, |x| x * by));
        Some(self.built_atom(&low.plus(&high)))
    }
}
