//! A value held between two constants, with one test for both ends.

use num_integer::Integer;
use rpg64_language::Range;

use super::Pass;
use super::linear::Linear;
use crate::graph::{Binary, Graph, Node, Op};
use crate::plan::Topic;

/// For a `min` or `max` with a constant: the other operand, and the range that it is held within.
fn bounded(graph: &Graph, node: Node) -> Option<(Node, Range)> {
    let Op::Select(condition, then, otherwise) = *graph.op(node) else { return None };
    let Op::Binary(Binary::Less, a, b) = *graph.op(condition) else { return None };
    let is_min = [then, otherwise] == [a, b];
    (is_min || [then, otherwise] == [b, a]).then_some(())?;
    let (value, bound) = graph.known(b).map(|bound| (a, bound)).or_else(|| Some((b, graph.known(a)?)))?;
    Some((value, if is_min { Range::new(i64::MIN, bound) } else { Range::new(bound, i64::MAX) }))
}

impl Pass<'_, '_> {
    /// Counts from the lowest value that is kept, in a byte. Those below then wrap to beyond those above.
    pub(super) fn as_clamp(&mut self) -> Option<Linear> {
        let (inner, outer_bounds) = bounded(self.source, self.place)?;
        let (value, inner_bounds) = bounded(self.source, inner)?;
        let (bounds, form) = (outer_bounds.intersect(inner_bounds), self.form(value));
        (form.known().is_none() && form.is_modest(self.graph)).then_some(())?;
        (!bounds.is_empty() && bounds.within(form.range(self.graph))).then_some(())?;
        let factor = form.common_factor();
        let first = Integer::div_ceil(&(bounds.low - form.constant), &factor);
        let last = (bounds.high - form.constant).div_euclid(factor);
        let steps = form.divided(factor).with_constant(-first);
        let reach = steps.range(self.graph);
        let fits = reach.count() <= 0x100 && first <= last && bounds.bytes() <= 4 && factor < 1 << 32;
        (fits && self.decide(Topic::Clamp, false)).then_some(())?;
        let steps = self.build(&steps);
        let byte = self.graph.with_constant(Binary::And, steps, 0xFF);
        let is_inside = self.graph.with_constant(Binary::Less, byte, last - first + 1);
        let is_above = self.graph.with_constant(Binary::Less, byte, reach.high + 1);
        let inside = Linear::multiple(byte, factor).offset(first * factor + form.constant);
        let outside = self.open_choice(is_above, [bounds.high, bounds.low].map(Linear::constant));
        Some(self.open_choice(is_inside, [inside, outside]))
    }
}
