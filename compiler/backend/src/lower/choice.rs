//! Comparisons, and the functions that choose between values.

use num_traits::Signed;

use super::value::{Bounds, Error, Lowered, Numbers, Value};
use crate::graph::{Binary, Node};

/// A truth value is the whole number 0 or 1, so its numerator is the condition.
pub fn condition(truth: &Value) -> Node {
    truth.numerator.whole
}

impl Numbers {
    pub fn less(&mut self, a: &Value, b: &Value) -> Lowered {
        self.compare(a, b, Self::is_less)
    }

    pub fn equal(&mut self, a: &Value, b: &Value) -> Lowered {
        self.compare(a, b, |numbers, a, b| match numbers.common_terms(a, b)? {
            (_, [x, y], _) if x.root.or(y.root).is_none() => {
                Ok(numbers.graph.binary(Binary::Equal, x.whole, y.whole))
            }
            _ => {
                let (below, above) = (numbers.is_less(a, b)?, numbers.is_less(b, a)?);
                let differs = numbers.graph.binary(Binary::Or, below, above);
                Ok(numbers.graph.not(differs))
            }
        })
    }

    pub fn not(&mut self, truth: &Value) -> Value {
        let opposite = self.graph.not(condition(truth));
        self.whole(opposite).with_error(truth.error)
    }

    /// 1 for anything but 0.
    pub fn truth(&mut self, a: &Value) -> Lowered {
        let (zero, one) = (self.integer(0), self.integer(1));
        let is_whole = a.scale == one.scale && a.denominator == one.denominator && a.numerator.root.is_none();
        if is_whole && !a.bounds.low.is_negative() && a.bounds.high <= one.scale && a.error.is_none() {
            return Ok(a.clone());
        }
        let is_zero = self.equal(a, &zero)?;
        Ok(self.not(&is_zero))
    }

    fn compare(
        &mut self,
        a: &Value,
        b: &Value,
        test: fn(&mut Self, &Value, &Value) -> Lowered<Node>,
    ) -> Lowered {
        self.fitted([a, b], |numbers, [a, b]| {
            let holds = test(numbers, a, b)?;
            let before = a.error.with(b.error, a.error.size + b.error.size);
            let error = numbers.jump(before, 1.0);
            Ok(numbers.whole(holds).with_error(error))
        })
    }

    fn is_less(&mut self, a: &Value, b: &Value) -> Lowered<Node> {
        if a.bounds.high < b.bounds.low || a.bounds.low >= b.bounds.high {
            return Ok(self.graph.constant((a.bounds.high < b.bounds.low).into()));
        }
        let (_, [x, y], _) = self.common_terms(a, b)?;
        match (x.root, y.root) {
            (None, None) => Ok(self.graph.less(x.whole, y.whole)),
            (Some(p), Some(q))
                if x.whole == y.whole
                    && let Some(are_taken) = self.common_sign(p.factor, q.factor) =>
            {
                let (p, q) = (self.squared(p), self.squared(q));
                Ok(if are_taken { self.graph.less(q, p) } else { self.graph.less(p, q) })
            }
            _ => {
                let negated = self.negated(y);
                let difference = self.sum(x, negated)?;
                Ok(self.is_negative(difference))
            }
        }
    }

    /// Whether both are negative, if they are sure to lie on one side of 0.
    fn common_sign(&self, a: Node, b: Node) -> Option<bool> {
        let both = self.graph.range(a).hull(self.graph.range(b));
        (both.low >= 0 || both.high <= 0).then_some(both.low < 0)
    }

    pub fn choose(&mut self, truth: &Value, then: &Value, otherwise: &Value) -> Lowered {
        if let Some(known) = truth.known().filter(|_| truth.error.is_none()) {
            return Ok(if known.is_positive() { then } else { otherwise }.clone());
        }
        self.fitted([then, otherwise], |numbers, [a, b]| {
            let bounds = a.bounds.hull(&b.bounds);
            let mut error = a.error.with(b.error, a.error.size.max(b.error.size));
            if !truth.error.is_none() {
                error = truth.error.with(error, error.size + bounds.span());
            }
            numbers.select(condition(truth), [a, b], bounds, error)
        })
    }

    pub fn min(&mut self, a: &Value, b: &Value) -> Lowered {
        self.extreme(a, b, false)
    }

    pub fn max(&mut self, a: &Value, b: &Value) -> Lowered {
        self.extreme(a, b, true)
    }

    fn extreme(&mut self, a: &Value, b: &Value, largest: bool) -> Lowered {
        self.fitted([a, b], |numbers, [a, b]| {
            let a_is_less = if a.bounds.high <= b.bounds.low {
                numbers.graph.constant(1)
            } else {
                numbers.is_less(a, b)?
            };
            let error = a.error.with(b.error, a.error.size.max(b.error.size));
            if largest {
                numbers.select(a_is_less, [b, a], a.bounds.corners(&b.bounds, |a, b| a.max(b).clone()), error)
            } else {
                numbers.select(a_is_less, [a, b], a.bounds.corners(&b.bounds, |a, b| a.min(b).clone()), error)
            }
        })
    }

    pub fn abs(&mut self, a: &Value) -> Lowered {
        if !a.bounds.low.is_negative() {
            return Ok(a.clone());
        }
        if !a.bounds.high.is_positive() {
            return Ok(self.negate(a));
        }
        self.fitted([a], |numbers, [a]| {
            let bounds = Bounds { low: a.bounds.smallest_size(), high: a.bounds.largest_size() };
            let numerator = if a.numerator.root.is_none() {
                numbers.graph.abs(a.numerator.whole).into()
            } else {
                let (is_negative, negated) = (numbers.is_negative(a.numerator), numbers.negated(a.numerator));
                numbers.select_numerator(is_negative, [negated, a.numerator])?
            };
            numbers.finish(Value { numerator, bounds, ..a.clone() })
        })
    }

    fn select(&mut self, condition: Node, [a, b]: [&Value; 2], bounds: Bounds, error: Error) -> Lowered {
        if let Some(known) = self.graph.known(condition) {
            return Ok(if known == 1 { a } else { b }.clone().with_error(error));
        }
        let (scale, numerators) = self.common_scale(a, b)?;
        let numerator = self.select_numerator(condition, numerators)?;
        let denominator = self.graph.select(condition, a.denominator, b.denominator);
        self.finish(Value { scale, numerator, denominator, bounds, error })
    }
}
