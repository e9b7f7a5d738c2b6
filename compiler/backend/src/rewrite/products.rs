//! Products and roots of variables.

use rpg64_language::Range;

use super::Pass;
use super::linear::Linear;
use crate::graph::{Binary, Node};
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
            return Some(forms[1 - place].times(forms[place].constant));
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
            Way::Loop => return None,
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

    /// Finds the root bit by bit in a table of squares.
    pub(super) fn root_by_table(&mut self, square: Node) -> Option<Linear> {
        let bits = self.source.range(self.place).bits();
        (bits <= 8 && 2 << bits <= self.table_limit && self.decide(Topic::Root, false)).then_some(())?;
        let square = self.node(square);
        let squares: Vec<i64> = (0..1 << bits).map(|root| root * root).collect();
        let mut root = self.graph.constant(0);
        for place in (0..bits).rev() {
            let tried = self.graph.with_constant(Binary::Or, root, 1 << place);
            let tried_square = self.look_up(tried, 0, &squares);
            let is_too_large = self.graph.less(square, tried_square);
            root = self.graph.select(is_too_large, root, tried);
        }
        Some(self.atom(root))
    }
}
