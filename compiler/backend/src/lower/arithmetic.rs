//! Sums, products, quotients, remainders and square roots.

use num_traits::{Signed, Zero};

use super::roots::{Numerator, Root};
use super::value::{Bounds, Error, Lowered, Numbers, TooWide, Value, float, rational};
use crate::graph::{Binary, Callee};

impl Numbers {
    pub fn negate(&mut self, a: &Value) -> Value {
        Value {
            numerator: self.negated(a.numerator),
            bounds: Bounds { low: -&a.bounds.high, high: -&a.bounds.low },
            ..a.clone()
        }
    }

    pub fn add(&mut self, a: &Value, b: &Value) -> Lowered {
        self.fitted([a, b], |numbers, [a, b]| {
            let bounds = a.bounds.corners(&b.bounds, |a, b| a + b);
            let error = a.error.with(b.error, a.error.size + b.error.size);
            if bounds.low == bounds.high {
                return Ok(numbers.constant(bounds.low).with_error(error));
            }
            let (scale, [x, y], denominator) = numbers.common_terms(a, b)?;
            let numerator = numbers.sum(x, y)?;
            numbers.finish(Value { scale, numerator, denominator, bounds, error })
        })
    }

    pub fn subtract(&mut self, a: &Value, b: &Value) -> Lowered {
        let negated = self.negate(b);
        self.add(a, &negated)
    }

    pub fn multiply(&mut self, a: &Value, b: &Value) -> Lowered {
        self.fitted([a, b], |numbers, [a, b]| numbers.multiply_exactly(a, b))
    }

    pub fn multiply_exactly(&mut self, a: &Value, b: &Value) -> Lowered {
        let numerator = self.product_of(a.numerator, b.numerator)?;
        let denominator = self.product(a.denominator, b.denominator)?;
        let spread = |of: &Value, by: &Value| {
            if of.error.is_none() {
                0.0
            } else {
                of.error.size * (float(&by.bounds.largest_size()) + by.error.size)
            }
        };
        let error = a.error.with(b.error, spread(a, b) + spread(b, a));
        let bounds = a.bounds.corners(&b.bounds, |a, b| a * b);
        self.finish(Value { scale: &a.scale * &b.scale, numerator, denominator, bounds, error })
    }

    pub fn divide(&mut self, a: &Value, b: &Value) -> Lowered {
        self.fitted([a, b], |numbers, [a, b]| {
            let reciprocal = numbers.reciprocal(b)?;
            numbers.multiply_exactly(a, &reciprocal)
        })
    }

    /// The reciprocal of 0 is 0.
    fn reciprocal(&mut self, a: &Value) -> Lowered {
        let smallest = a.bounds.smallest_size();
        let error = match float(&smallest) {
            _ if a.error.is_none() => a.error,
            size if size > a.error.size => {
                Error { size: a.error.size / (size * (size - a.error.size)), ..a.error }
            }
            _ => a.error.plus(f64::INFINITY),
        };
        if let Some(known) = a.known() {
            return Ok(self
                .constant(if known.is_zero() { known.clone() } else { known.recip() })
                .with_error(error));
        }
        let (conjugate, divisor, sign) = self.rationalised(a.numerator)?;
        let graph = &mut self.graph;
        let (zero, negated) = (graph.constant(0), graph.negate(a.denominator));
        let (is_negative, is_positive) = (graph.less(sign, zero), graph.less(zero, sign));
        let unless_negative = graph.select(is_positive, a.denominator, zero);
        let (factor, divisor) = (graph.select(is_negative, negated, unless_negative), graph.abs(divisor));
        let numerator = self.times(conjugate, factor)?;
        let bounds = if smallest.is_zero() {
            // A whole number or a lone root that is not 0 is at least 1. Else the divisor is.
            let most = match conjugate.root.filter(|_| self.lone_root(conjugate).is_none()) {
                Some(_) => [false, true]
                    .map(|upwards| self.whole_numerator(conjugate, upwards))
                    .into_iter()
                    .map(|end| Bounds::of(self.graph.range(end)).largest_size())
                    .fold(rational(1), Ord::max),
                None => rational(1),
            };
            let largest = most * rational(self.graph.range(a.denominator).high) / &a.scale;
            let towards = |end: &num_rational::BigRational| end.signum() * &largest;
            a.bounds.map(towards)
        } else {
            Bounds { low: a.bounds.high.recip(), high: a.bounds.low.recip() }
        };
        Ok(Value {
            scale: a.scale.recip(),
            numerator,
            denominator: self.graph.at_least(divisor, 1),
            bounds,
            error,
        })
    }

    /// Has the sign of `a`, and is 0 when `b` is.
    pub fn remainder(&mut self, a: &Value, b: &Value) -> Lowered {
        self.fitted([a, b], |numbers, [a, b]| {
            let (scale, [x, y], denominator) = numbers.common_terms(a, b)?;
            if x.root.or(y.root).is_some() {
                return Err(TooWide);
            }
            let graph = &mut numbers.graph;
            let (dividend, divisor) = (graph.abs(x.whole), graph.abs(y.whole));
            let divisor = graph.at_least(divisor, 1);
            let size = graph.call(Callee::Remainder, &[dividend, divisor]);
            let (is_negative, negated) = (graph.with_constant(Binary::Less, x.whole, 0), graph.negate(size));
            let numerator = graph.select(is_negative, negated, size).into();
            let (zero, largest) = (Bounds { low: rational(0), high: rational(0) }, b.bounds.largest_size());
            let bounds = a.bounds.hull(&zero).intersect(&zero.widened(&largest));
            let before = a.error.with(b.error, a.error.size + b.error.size);
            let value = numbers.finish(Value { scale, numerator, denominator, bounds, error: before })?;
            Ok(value.with_error(numbers.jump(before, 2.0 * float(&largest) + before.size)))
        })
    }

    /// 0 for a negative number.
    pub fn sqrt(&mut self, a: &Value) -> Lowered {
        self.fitted([a], |numbers, [a]| {
            let (Numerator { whole, root: None }, denominator) = numbers.terms(a)? else {
                return Err(TooWide);
            };
            // sqrt(n / d) is sqrt(n * d) / d.
            let positive = numbers.graph.at_least(whole, 0);
            let square = numbers.product(positive, denominator)?;
            let numerator = match numbers.graph.known(square) {
                Some(known) if known.isqrt().pow(2) == known => numbers.graph.constant(known.isqrt()).into(),
                _ => Numerator {
                    whole: numbers.graph.constant(0),
                    root: Some(Root { factor: numbers.graph.constant(1), square }),
                },
            };
            let fine = rational(1 << 16);
            let Bounds { low, high } = a.bounds.map(|end| end.max(&rational(0)) * &fine * &fine);
            let bounds = Bounds {
                low: rational(low.to_integer().sqrt()) / &fine,
                high: rational(high.to_integer().sqrt() + 1) / &fine,
            };
            // Near 0, where the slope has no bound, the root of the error is the better limit.
            let size = a.error.size.sqrt().min(a.error.size / float(&bounds.low));
            let (scale, denominator) = match numbers.graph.known(denominator) {
                Some(known) => (rational(known).recip(), numbers.graph.constant(1)),
                None => (rational(1), denominator),
            };
            numbers.finish(Value { scale, numerator, denominator, bounds, error: Error { size, ..a.error } })
        })
    }
}
