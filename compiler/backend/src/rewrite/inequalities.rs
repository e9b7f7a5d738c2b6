//! Moves a factor or a divisor to the other side of a comparison.

use rpg64_language::Range;

use super::Pass;
use super::linear::Linear;
use crate::graph::{Binary, Callee, Graph, Node, Op};
use crate::plan::Topic;

/// Up to this, nothing here can wrap.
const MAX_BITS: u32 = 24;

#[derive(Clone, Copy)]
enum Way {
    /// The other side is shifted down, in place of shifting the added terms up.
    AddedUnshifted,
    SubtractedUnshifted,
    /// This term decides the outcome unless its high byte is 0.
    ByteFirst(Node, bool),
}

/// The dividend and divisor of a division by a constant.
pub fn division(graph: &Graph, node: Node) -> Option<(Node, i64)> {
    match *graph.op(node) {
        Op::ShiftRight(dividend, bits @ ..MAX_BITS) => Some((dividend, 1 << bits)),
        Op::Call(Callee::Quotient, ref operands) => Some((operands[0], graph.known(operands[1])?)),
        _ => None,
    }
}

impl Pass<'_, '_> {
    /// Whether `a` is less than `b`, of which one is a quotient, by multiplying the other.
    pub(super) fn less_undivided(&mut self, a: Node, b: Node) -> Option<Node> {
        let source = self.source;
        let (side, (dividend, divisor)) =
            [a, b].into_iter().enumerate().find_map(|(side, node)| Some((side, division(source, node)?)))?;
        let other = [b, a][side];
        let all = source.range(dividend).hull(source.range(other)).hull(Range::only(divisor));
        (all.bits() <= MAX_BITS && self.decide(Topic::Factoring, false)).then_some(())?;
        let (dividend, scaled) = (self.form(dividend), self.form(other).times(divisor));
        Some(match side {
            0 => self.comparison(Binary::Less, &dividend, &scaled),
            _ => self.comparison(Binary::Less, &scaled.offset(divisor - 1), &dividend),
        })
    }

    /// Whether `difference` is below 0, without scaling up one side into further bytes.
    pub(super) fn less_unscaled(&mut self, difference: &Linear) -> Option<Node> {
        let ((added, subtracted), constant) = (difference.sides(), difference.constant);
        (!added.terms.is_empty() && !subtracted.terms.is_empty()).then_some(())?;
        let [added_twos, subtracted_twos] =
            [&added, &subtracted].map(|side| side.common_factor().trailing_zeros());
        let mut ways = vec![None];
        ways.extend((added_twos > 0).then_some(Some(Way::AddedUnshifted)));
        ways.extend((subtracted_twos > 0).then_some(Some(Way::SubtractedUnshifted)));
        for &(node, factor) in difference.terms.iter().filter(|_| self.is_thorough) {
            let range = self.graph.range(node);
            if range.bytes() > 1 && !range.is_signed() && range.low <= 0xFF {
                let outcome = difference.substituted(node, &Linear::constant(0x100)).range(self.graph);
                let is_decided = if factor > 0 { outcome.low >= 0 } else { outcome.high < 0 };
                ways.extend(is_decided.then_some(Some(Way::ByteFirst(node, factor < 0))));
            }
        }
        Some(match self.pick(Topic::Comparison, &ways)? {
            Way::AddedUnshifted => {
                let reaches = self.is_below_multiple(&subtracted.offset(-constant - 1), &added, added_twos);
                self.graph.not(reaches)
            }
            Way::SubtractedUnshifted => {
                self.is_below_multiple(&added.offset(constant), &subtracted, subtracted_twos)
            }
            Way::ByteFirst(node, otherwise) => {
                let is_byte = self.graph.with_constant(Binary::Less, node, 0x100);
                let byte = self.graph.with_constant(Binary::And, node, 0xFF);
                let narrow = difference.substituted(node, &self.atom(byte));
                let holds = self.comparison(Binary::Less, &narrow, &Linear::default());
                let otherwise = self.graph.constant(otherwise.into());
                self.graph.select(is_byte, holds, otherwise)
            }
        })
    }

    /// The factors of `multiple` are multiples of two to the `bits`, and it has no constant.
    fn is_below_multiple(&mut self, value: &Linear, multiple: &Linear, bits: u32) -> Node {
        let (value, unshifted) = (self.build(value), self.build(&multiple.divided(1 << bits)));
        let shifted = self.graph.shift_right(value, bits);
        self.graph.less(shifted, unshifted)
    }
}
