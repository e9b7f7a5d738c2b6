//! The way out when exact terms grow too wide: binary fixed point, with the error accounted for.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::Signed;
use rpg64_language::Range;

use super::value::{Error, Lowered, MAX_NUMERATOR_BITS, Numbers, TooWide, Value, float, rational};
use crate::graph::{Binary, Node};

/// 2 to the power of minus `places`.
pub fn unit(places: u32) -> BigRational {
    BigRational::new(1.into(), BigInt::from(1) << places)
}

impl Numbers {
    /// Applies `operation` exactly if it can, or else to the finest approximations that fit.
    pub fn fitted<const N: usize>(
        &mut self,
        operands: [&Value; N],
        operation: impl Fn(&mut Self, [&Value; N]) -> Lowered,
    ) -> Lowered {
        let roughly = |numbers: &mut Self, places: u32| {
            let rough = operands
                .iter()
                .map(|value| numbers.approximate(value, places))
                .collect::<Lowered<Vec<_>>>()?;
            operation(numbers, std::array::from_fn(|index| &rough[index]))
        };
        operation(self, operands).or_else(|TooWide| {
            (0..=self.places).rev().find_map(|places| roughly(self, places).ok()).ok_or(TooWide)
        })
    }

    /// Records that a value reaches a step in a function, and gives the error after that step.
    pub fn jump(&mut self, before: Error, size_after: f64) -> Error {
        if before.is_none() {
            return before;
        }
        if !before.jumps {
            self.drift = self.drift.max(before.size);
        }
        Error { size: size_after, jumps: true }
    }

    /// A value with no root, and a constant denominator of 2 to the `places` at most.
    pub fn approximate(&mut self, value: &Value, places: u32) -> Lowered {
        let unit = unit(places);
        if let Some(known) = value.known().filter(|known| known.denom() > unit.denom()) {
            let near = (known / &unit).round() * unit;
            let error = value.error.plus(float(&(known - &near).abs()).max(f64::MIN_POSITIVE));
            return Ok(self.constant(near).with_error(error));
        }
        let value =
            (0..=places).rev().find_map(|places| self.without_root(value, places).ok()).ok_or(TooWide)?;
        if self.graph.known(value.denominator).is_some() && value.scale.denom() <= unit.denom() {
            return Ok(value);
        }
        let bounds = value.bounds.map(|end| (end / &unit).floor() * &unit);
        if (bounds.largest_size() / &unit).numer().bits() > MAX_NUMERATOR_BITS.into() {
            return Err(TooWide);
        }
        let in_units = Value { scale: &value.scale / &unit, ..value.clone() };
        // Where that fits, the unit may cancel much of the denominator.
        let quotient = match self.terms(&in_units) {
            Ok((numerator, denominator)) => self.floor_quotient(numerator.whole, denominator),
            Err(TooWide) => self.long_quotient(&value, places)?,
        };
        let (error, denominator) = (value.error.plus(float(&unit)), self.graph.constant(1));
        self.finish(Value { scale: unit, numerator: quotient.into(), denominator, bounds, error })
    }

    /// Long division, as many bits a step as there is room for.
    fn long_quotient(&mut self, value: &Value, places: u32) -> Lowered<Node> {
        let (numerator, denominator) = self.terms(value)?;
        let (mut quotient, mut rest, mut places_left) = (self.graph.constant(0), numerator.whole, places);
        loop {
            let step = places_left.min(MAX_NUMERATOR_BITS + 1 - self.graph.range(rest).bits());
            let (dividend, so_far) =
                (self.graph.shift_left(rest, step), self.graph.shift_left(quotient, step));
            let digits = self.floor_quotient(dividend, denominator);
            quotient = self.graph.add(so_far, digits);
            places_left -= step;
            if places_left == 0 {
                return Ok(quotient);
            }
            let taken = self.graph.binary(Binary::Multiply, digits, denominator);
            rest = self.graph.subtract(dividend, taken);
            rest = self.graph.assume(rest, Range::new(0, self.graph.range(denominator).high - 1));
        }
    }

    fn without_root(&mut self, value: &Value, places: u32) -> Lowered {
        if value.numerator.root.is_none() {
            return Ok(value.clone());
        }
        let factor = self.graph.constant(1 << places);
        let finer = self.times(value.numerator, factor)?;
        let scale = &value.scale * unit(places);
        let step = &scale / rational(self.graph.range(value.denominator).low);
        let mut bounds = value.bounds.clone();
        // Rounding down cannot take a numerator below 0.
        bounds.low = if bounds.low.is_negative() {
            &bounds.low - &step
        } else {
            (&bounds.low - &step).max(rational(0))
        };
        let (numerator, error) = (self.whole_numerator(finer, false).into(), value.error.plus(float(&step)));
        self.finish(Value { scale, numerator, denominator: value.denominator, bounds, error })
    }
}
