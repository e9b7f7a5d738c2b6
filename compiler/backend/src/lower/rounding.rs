//! Where a fraction becomes a whole number: the one place that divides.

use num_rational::BigRational;
use num_traits::Signed;
use rpg64_language::Range;

use super::roots::Numerator;
use super::value::{Lowered, Numbers, Value, rational};
use crate::graph::{Binary, Callee, Node};

#[derive(Clone, Copy, PartialEq)]
pub enum Rounding {
    Down,
    Up,
    HalfAwayFromZero,
}

impl Rounding {
    fn apply(self, value: &BigRational) -> BigRational {
        match self {
            Self::Down => value.floor(),
            Self::Up => value.ceil(),
            Self::HalfAwayFromZero => value.round(),
        }
    }
}

impl Numbers {
    pub fn round(&mut self, a: &Value, rounding: Rounding) -> Lowered {
        let rounded = self.round_computed(a, rounding)?;
        let error = self.jump(rounded.error, rounded.error.size.ceil());
        Ok(rounded.with_error(error))
    }

    /// Rounds the computed value. The error given is the one that it had before.
    pub fn round_computed(&mut self, a: &Value, rounding: Rounding) -> Lowered {
        self.fitted([a], |numbers, [a]| {
            let bounds = a.bounds.map(|end| rounding.apply(end));
            if bounds.low == bounds.high {
                return Ok(numbers.constant(bounds.low).with_error(a.error));
            }
            let (numerator, denominator) = numbers.terms(a)?;
            let node = match (rounding, numerator.root) {
                (Rounding::HalfAwayFromZero, Some(_)) => numbers.round_root(a, numerator, denominator)?,
                _ => numbers.round_terms(a, numerator, denominator, rounding),
            };
            let whole = numbers.whole(node);
            numbers.finish(Value { bounds, error: a.error, ..whole })
        })
    }

    fn round_terms(
        &mut self,
        a: &Value,
        numerator: Numerator,
        denominator: Node,
        rounding: Rounding,
    ) -> Node {
        let whole = self.whole_numerator(numerator, rounding == Rounding::Up);
        let graph = &mut self.graph;
        let bias = match rounding {
            Rounding::Down => graph.constant(0),
            Rounding::Up => graph.with_constant(Binary::Subtract, denominator, 1),
            // An odd denominator has no halves to break a tie over.
            Rounding::HalfAwayFromZero
                if !a.bounds.low.is_negative() || graph.known(denominator).is_some_and(|d| d % 2 == 1) =>
            {
                graph.shift_right(denominator, 1)
            }
            Rounding::HalfAwayFromZero => {
                let is_negative = graph.with_constant(Binary::Less, whole, 0);
                let shortened = graph.subtract(denominator, is_negative);
                graph.shift_right(shortened, 1)
            }
        };
        let biased = graph.add(whole, bias);
        self.floor_quotient(biased, denominator)
    }

    /// With the numerator doubled and rounded towards zero, the root no longer matters.
    fn round_root(&mut self, a: &Value, numerator: Numerator, denominator: Node) -> Lowered<Node> {
        let two = self.graph.constant(2);
        let doubled = self.times(numerator, two)?;
        let mut whole = self.whole_numerator(doubled, false);
        if a.bounds.low < rational(0) {
            let (is_negative, above) =
                (self.graph.with_constant(Binary::Less, whole, 0), self.whole_numerator(doubled, true));
            whole = self.graph.select(is_negative, above, whole);
        }
        let denominator = self.product(denominator, two)?;
        Ok(self.round_terms(a, whole.into(), denominator, Rounding::HalfAwayFromZero))
    }

    /// Rounds down, for a dividend of either sign and a positive divisor.
    pub fn floor_quotient(&mut self, dividend: Node, divisor: Node) -> Node {
        let graph = &mut self.graph;
        let Range { low, high } = graph.range(dividend);
        match graph.known(divisor) {
            Some(known) if known.count_ones() == 1 => graph.shift_right(dividend, known.trailing_zeros()),
            _ if low >= 0 => graph.call(Callee::Quotient, &[dividend, divisor]),
            Some(known) => {
                let lowest = low.div_euclid(known);
                let raised = graph.with_constant(Binary::Subtract, dividend, lowest * known);
                let quotient = graph.call(Callee::Quotient, &[raised, divisor]);
                graph.with_constant(Binary::Add, quotient, lowest)
            }
            // For a negative n, n / d rounded down is !(!n / d).
            None => {
                let sign = graph.shift_right(dividend, 63);
                let flipped = graph.binary(Binary::Xor, dividend, sign);
                let flipped = graph.assume(flipped, Range::new(0, high.max(!low)));
                let quotient = graph.call(Callee::Quotient, &[flipped, divisor]);
                let result = graph.binary(Binary::Xor, quotient, sign);
                graph.assume(result, Range::new(low, high.max(0)))
            }
        }
    }
}
