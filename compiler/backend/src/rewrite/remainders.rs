//! Remainders of a division by a constant, and tests of them.

use rpg64_language::Range;

use super::Pass;
use super::fractions::Fraction;
use super::linear::Linear;
use super::quotients::MAX_REGROUPED_BITS;
use crate::graph::{Binary, Callee, Node, Op};
use crate::plan::Topic;

const MULTIPLIERS_TRIED: usize = 2;

/// A multiplier, the least low byte of the upper group of products, and whether the lower group are the hits.
pub type Parting = (i64, i64, bool);

impl Pass<'_, '_> {
    pub(super) fn remainder(&mut self, dividend: Node, divisor: i64) -> Option<Linear> {
        #[derive(Clone, Copy)]
        enum Way {
            LongDivision,
            FromQuotient,
            /// Takes off the divisor times each power of two that fits.
            Steps,
        }
        let mut rest = self.node(dividend);
        let range = self.graph.range(rest);
        let steps = Range::only(range.high / divisor).bits();
        (range.bits() <= MAX_REGROUPED_BITS && steps > 0).then_some(())?;
        let ways = [Way::LongDivision, Way::FromQuotient, Way::Steps];
        match self.pick(Topic::Remainder, &ways[..if steps <= 8 { 3 } else { 2 }]) {
            Way::LongDivision => return None,
            Way::FromQuotient => {
                let quotient = self.by_fraction(rest, Fraction { factor: 1, constant: 0, divisor })?;
                return Some(self.atom(rest).minus(&self.built_atom(&quotient).times(divisor)));
            }
            Way::Steps => {}
        }
        for step in (0..steps).rev().map(|place| divisor << place) {
            let is_below = self.graph.with_constant(Binary::Less, rest, step);
            let reduced = self.graph.with_constant(Binary::Subtract, rest, step);
            rest = self.graph.select(is_below, rest, reduced);
        }
        Some(self.atom(rest))
    }

    /// Whether a remainder has some value, with no division. The right multiplier takes just those dividends
    /// to one end of a byte.
    pub(super) fn divisibility(&mut self, remainder: Node, value: Node) -> Option<Node> {
        let source = self.source;
        let Op::Call(Callee::Remainder, operands) = source.op(remainder) else { return None };
        let (range, divisor, value) =
            (source.range(operands[0]), source.known(operands[1])?, source.known(value)?);
        range.within(Range::BYTE).then_some(())?;
        let parting = |multiplier: i64| {
            let products = |are_hits: bool| {
                let dividends = (range.low..=range.high).filter(|x| (x % divisor == value) == are_hits);
                dividends.map(|x| Range::only((x * multiplier) & 0xFF)).reduce(Range::hull)
            };
            let (hits, misses) = (products(true)?, products(false)?);
            hits.intersect(misses).is_empty().then_some((
                multiplier,
                hits.low.max(misses.low),
                hits.low < misses.low,
            ))
        };
        let partings = self.partings.entry((remainder, value)).or_insert_with(|| {
            let mut partings = Vec::from_iter((1..=0xFF).filter_map(parting));
            partings.sort_by_key(|(multiplier, ..)| 3 * multiplier.count_ones() + multiplier.ilog2());
            partings
        });
        let tried = partings.iter().take(MULTIPLIERS_TRIED).copied().map(Some);
        let ways = Vec::from_iter([None].into_iter().chain(tried));
        let (multiplier, border, hits_are_below) = self.pick(Topic::Remainder, &ways)?;
        let dividend = self.node(operands[0]);
        let product = self.by_plain_horner(&Linear::multiple(dividend, multiplier));
        let byte = self.graph.with_constant(Binary::And, product, 0xFF);
        let is_below = self.graph.with_constant(Binary::Less, byte, border);
        Some(if hits_are_below { is_below } else { self.graph.not(is_below) })
    }
}
