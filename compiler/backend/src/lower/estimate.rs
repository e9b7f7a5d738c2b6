//! A second opinion on the entries of a table: bounds on a formula's value, in floating point.
//!
//! Tables are filled by the reference, and verification compares them with the reference, which cannot show a
//! mistake in it. These bounds share no code with it, and take roots and powers from the host's own library.

use num_traits::ToPrimitive;
use rpg64_language::formula::{Expr, Kind, Operator};

/// The relative error allowed to each operation. It is far more than any host's library makes.
const SLACK: f64 = 1e-12;
/// Up to here, sums and products of whole numbers are exact.
const EXACT_LIMIT: f64 = (1u64 << 52) as f64;
const UNKNOWN: Bounds = Bounds { low: f64::NEG_INFINITY, high: f64::INFINITY };

#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub low: f64,
    pub high: f64,
}

impl Bounds {
    fn only(value: f64) -> Self {
        Self { low: value, high: value }
    }

    /// Of results that may each have been rounded.
    fn around(values: &[f64]) -> Self {
        if values.iter().any(|value| !value.is_finite()) {
            return UNKNOWN;
        }
        let margin = |value: &f64| value.abs() * SLACK + SLACK * SLACK;
        Self {
            low: values.iter().map(|value| value - margin(value)).fold(f64::INFINITY, f64::min),
            high: values.iter().map(|value| value + margin(value)).fold(f64::NEG_INFINITY, f64::max),
        }
    }

    fn of_truth(can_fail: bool, can_hold: bool) -> Self {
        Self { low: if can_fail { 0.0 } else { 1.0 }, high: if can_hold { 1.0 } else { 0.0 } }
    }

    pub fn contains(self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    fn whole(self) -> Option<f64> {
        Some(self.low).filter(|low| *low == self.high && low.fract() == 0.0 && low.abs() < EXACT_LIMIT)
    }

    fn is_zero(self) -> bool {
        self.whole() == Some(0.0)
    }

    /// For a function that never falls, and does not round.
    fn map(self, rising: fn(f64) -> f64) -> Self {
        Self { low: rising(self.low), high: rising(self.high) }
    }

    fn zip(self, other: Self, rising: fn(f64, f64) -> f64) -> Self {
        Self { low: rising(self.low, other.low), high: rising(self.high, other.high) }
    }

    /// For an operation whose extremes lie at the ends of both ranges.
    fn at_corners(self, other: Self, operation: fn(f64, f64) -> f64) -> Self {
        let corners = [self.low, self.high].map(|a| [other.low, other.high].map(|b| operation(a, b)));
        Self::around(corners.as_flattened())
    }

    /// The same for an operation that keeps whole numbers whole.
    fn exactly_if_whole(self, other: Self, operation: fn(f64, f64) -> f64) -> Self {
        let exact = self.whole().zip(other.whole()).map(|(a, b)| Self::only(operation(a, b)));
        exact.filter(|exact| exact.whole().is_some()).unwrap_or_else(|| self.at_corners(other, operation))
    }

    fn minus(self, other: Self) -> Self {
        self.exactly_if_whole(other, |a, b| a - b)
    }

    fn times(self, other: Self) -> Self {
        self.exactly_if_whole(other, |a, b| a * b)
    }

    fn over(self, divisor: Self) -> Self {
        match (self.whole(), divisor.whole()) {
            (_, Some(0.0)) => divisor,
            (Some(a), Some(b)) if a % b == 0.0 => Self::only(a / b),
            _ if divisor.contains(0.0) => UNKNOWN,
            _ => self.at_corners(divisor, |a, b| a / b),
        }
    }

    fn power(self, exponent: Self) -> Self {
        let is_a_fraction = exponent.low.ceil() > exponent.high;
        if self.low > 0.0 || (self.high < 0.0 && exponent.whole().is_some()) {
            self.at_corners(exponent, f64::powf)
        } else if self.is_zero() {
            exponent.not()
        } else if self.high < 0.0 && is_a_fraction {
            Self::only(0.0)
        } else {
            UNKNOWN
        }
    }

    fn not(self) -> Self {
        Self::of_truth(!self.is_zero(), self.contains(0.0))
    }

    fn truth(self) -> Self {
        self.not().not()
    }

    fn less(self, other: Self) -> Self {
        Self::of_truth(self.high >= other.low, self.low < other.high)
    }

    fn choose(self, then: Self, otherwise: Self) -> Self {
        match self.truth().whole() {
            Some(0.0) => otherwise,
            Some(_) => then,
            None => Self { low: then.low.min(otherwise.low), high: then.high.max(otherwise.high) },
        }
    }
}

pub fn estimate(expr: &Expr, value_of: &dyn Fn(&str) -> i64) -> Bounds {
    match &expr.kind {
        Kind::Number(number) => {
            let near = Bounds::only(number.to_f64().unwrap_or(f64::NAN));
            if number.is_integer() && near.whole().is_some() { near } else { Bounds::around(&[near.low]) }
        }
        Kind::Name(name) => Bounds::only(value_of(name) as f64),
        Kind::Dice(_) => UNKNOWN,
        Kind::Apply(operator, operands) => {
            apply(*operator, &Vec::from_iter(operands.iter().map(|operand| estimate(operand, value_of))))
        }
    }
}

fn apply(operator: Operator, values: &[Bounds]) -> Bounds {
    let (a, b) = (values[0], values[values.len() - 1]);
    let negated = Bounds { low: -a.high, high: -a.low };
    match operator {
        Operator::Add => a.exactly_if_whole(b, |a, b| a + b),
        Operator::Subtract => a.minus(b),
        Operator::Multiply => a.times(b),
        Operator::Divide => a.over(b),
        Operator::Remainder => b.choose(a.minus(b.times(a.over(b).map(f64::trunc))), b),
        Operator::Power => a.power(b),
        Operator::Negate => negated,
        Operator::Less => a.less(b),
        Operator::Greater => b.less(a),
        Operator::AtLeast => a.less(b).not(),
        Operator::AtMost => b.less(a).not(),
        Operator::Equal => a.minus(b).not(),
        Operator::Unequal => a.minus(b).truth(),
        Operator::Not => a.not(),
        Operator::And => a.truth().zip(b.truth(), f64::min),
        Operator::Or => a.truth().zip(b.truth(), f64::max),
        Operator::Choose | Operator::If => a.choose(values[1], b),
        Operator::Min => values.iter().fold(a, |least, next| least.zip(*next, f64::min)),
        Operator::Max => values.iter().fold(a, |most, next| most.zip(*next, f64::max)),
        Operator::Clamp => {
            a.zip(values[1].zip(b, f64::min), f64::max).zip(values[1].zip(b, f64::max), f64::min)
        }
        Operator::Abs => a.zip(negated, f64::max),
        Operator::Floor => a.map(f64::floor),
        Operator::Ceil => a.map(f64::ceil),
        Operator::Round => a.map(f64::round),
        Operator::Sqrt => Bounds::around(&[a.low, a.high].map(|end| end.max(0.0).sqrt())),
        Operator::Rand | Operator::Rnd | Operator::Chance => UNKNOWN,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bounds(text: &str) -> Bounds {
        estimate(&rpg64_language::formula::parse(text).unwrap(), &|_| 7)
    }

    #[test]
    fn the_bounds_hold_the_value_and_little_else() {
        let cases = [
            ("x ^ 1.5", 18.520_259_177_452_13),
            ("floor(100 * 1.1 ^ x)", 194.0),
            ("sqrt(x) + sqrt(-x)", 2.645_751_311_064_591),
            ("-x % 3 + x / 0 + (-x) ^ 0.5 + 0 ^ 0", 0.0),
            ("x > 6.5 && x != 8 ? clamp(x / 4, 3, 1) : 9", 1.75),
            ("round(-x / 3) * abs(min(x, -2)) + ceil(max(x, 1) / 2) + (x <= 7) + !x", 1.0),
        ];
        for (text, value) in cases {
            let bounds = bounds(text);
            assert!(bounds.contains(value) && bounds.high - bounds.low < 1e-9, "{text}: {bounds:?}");
        }
    }

    #[test]
    fn a_rounding_that_is_too_close_to_call_allows_both_results() {
        let Bounds { low, high } = bounds("floor(90 * 0.7)");
        assert_eq!([low, high], [62.0, 63.0]);
    }
}
