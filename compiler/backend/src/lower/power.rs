//! Powers: by multiplication where the exponent is whole or a half, else through logarithms.

use num_rational::BigRational;
use num_traits::{Signed, ToPrimitive};

use super::approximate::unit;
use super::value::{Bounds, Error, Lowered, Numbers, TooWide, Value, float, rational};
use crate::graph::{Binary, Callee, LOG_PLACES, Node};

/// Past this, repeated multiplication takes more code than the logarithms do.
const MAX_MULTIPLIED_EXPONENT: i64 = 64;
/// Each of the helpers' 39 steps loses at most three units in the last of 40 places.
const HELPER_ERROR: f64 = 1.0 / (1_u64 << 32) as f64;
/// The largest power of two that `Exp2` is asked for.
const MAX_EXP2: f64 = 57.0;

impl Numbers {
    pub fn power(&mut self, base: &Value, exponent: &Value) -> Lowered {
        self.power_by_multiplying(base, exponent).or_else(|TooWide| self.power_by_logarithms(base, exponent))
    }

    fn power_by_multiplying(&mut self, base: &Value, exponent: &Value) -> Lowered {
        if !exponent.error.is_none() || exponent.bounds.largest_size() > rational(MAX_MULTIPLIED_EXPONENT) {
            return Err(TooWide);
        }
        let (numerator, denominator) = self.terms(exponent)?;
        let (times, zero, one) = (self.graph.abs(numerator.whole), self.integer(0), self.integer(1));
        let size = match self.graph.known(denominator).filter(|_| numerator.root.is_none()) {
            Some(1) => self.whole_power(base, times)?,
            Some(2) if exponent.known().is_some() => {
                let (positive, whole_times) = (self.max(base, &zero)?, self.graph.shift_right(times, 1));
                let (whole_part, root) = (self.whole_power(&positive, whole_times)?, self.sqrt(&positive)?);
                self.multiply(&whole_part, &root)?
            }
            _ => return Err(TooWide),
        };
        if !exponent.bounds.low.is_negative() {
            return Ok(size);
        }
        let (is_negative, reciprocal) = (self.less(exponent, &zero)?, self.divide(&one, &size)?);
        self.choose(&is_negative, &reciprocal, &size)
    }

    /// Squares and multiplies, from the exponent's highest bit down.
    fn whole_power(&mut self, base: &Value, times: Node) -> Lowered {
        let mut power = self.integer(1);
        for bit in (0..self.graph.range(times).bits()).rev() {
            let so_far = self.graph.shift_right(times, bit);
            let is_set = self.graph.with_constant(Binary::And, so_far, 1);
            let (is_set, one) = (self.whole(is_set), self.integer(1));
            let (squared, factor) = (self.multiply(&power, &power)?, self.choose(&is_set, base, &one)?);
            power = self.multiply(&squared, &factor)?;
            // Ranges alone would take every bit of the exponent to be set at once.
            if power.error.is_none() {
                let largest =
                    base.bounds.largest_size().max(rational(1)).pow(self.graph.range(so_far).high as i32);
                let bounds = power.bounds.intersect(&Bounds { low: -&largest, high: largest });
                power = self.finish(Value { bounds, ..power })?;
            }
        }
        Ok(power)
    }

    fn power_by_logarithms(&mut self, base: &Value, exponent: &Value) -> Lowered {
        let [zero, one, two] = [0, 1, 2].map(|value| self.integer(value));
        let size = self.abs(base)?;
        let logarithm = self.fitted([&size], |numbers, [size]| numbers.log2(size))?;
        // The error of the product is multiplied by the result, so it gets every bit there is.
        let places = std::mem::replace(&mut self.places, LOG_PLACES);
        let product =
            self.multiply(&logarithm, exponent).and_then(|product| self.approximate(&product, LOG_PLACES));
        self.places = places;
        let mut power = self.exp2(&product?)?;
        if base.bounds.low.is_negative() {
            let (fraction, parity) = (self.remainder(exponent, &one)?, self.remainder(exponent, &two)?);
            let (is_whole, is_even) = (self.equal(&fraction, &zero)?, self.equal(&parity, &zero)?);
            let negated = self.negate(&power);
            let signed = self.choose(&is_even, &power, &negated)?;
            let (of_negative, is_negative) =
                (self.choose(&is_whole, &signed, &zero)?, self.less(base, &zero)?);
            power = self.choose(&is_negative, &of_negative, &power)?;
        }
        if base.bounds.smallest_size().is_positive() {
            return Ok(power);
        }
        let (is_zero, of_zero) = (self.equal(base, &zero)?, self.equal(exponent, &zero)?);
        self.choose(&is_zero, &of_zero, &power)
    }

    /// For 0, where the caller has no use for it, this gives some other value within the bounds.
    fn log2(&mut self, a: &Value) -> Lowered {
        let (numerator, denominator) = self.terms(a)?;
        if numerator.root.is_some() {
            return Err(TooWide);
        }
        let above = self.graph.at_least(numerator.whole, 1);
        let [log_above, log_below] = [above, denominator].map(|node| match self.graph.known(node) {
            Some(known) => {
                self.graph.constant(((known as f64).log2() * f64::from(LOG_PLACES).exp2()).round() as i64)
            }
            None => self.graph.call(Callee::Log2, &[node]),
        });
        let difference = self.graph.subtract(log_above, log_below);
        let quotients = Bounds::of(self.graph.range(above))
            .corners(&Bounds::of(self.graph.range(denominator)), |a, b| a / b);
        let slack = 2.0 * HELPER_ERROR;
        let bounds =
            bounds_between(float(&quotients.low).log2() - slack, float(&quotients.high).log2() + slack)?;
        let inherited = match float(&a.bounds.low) {
            _ if a.error.is_none() => 0.0,
            low if low > a.error.size => (low / (low - a.error.size)).log2(),
            _ => f64::INFINITY,
        };
        let value = self.scaled(difference, unit(LOG_PLACES));
        self.finish(Value { bounds, error: Error { size: inherited + slack, ..a.error }, ..value })
    }

    fn exp2(&mut self, a: &Value) -> Lowered {
        let (low, high) = (float(&a.bounds.low), float(&a.bounds.high));
        if high > MAX_EXP2 {
            return Err(TooWide);
        }
        let places = self.places.min((MAX_EXP2 - high.max(0.0)) as u32);
        let (offset, fine) = (self.integer(places.into()), self.constant(unit(LOG_PLACES).recip()));
        let raised = self.add(a, &offset)?;
        let fixed = self.multiply(&raised, &fine)?;
        let fixed = self.round_computed(&fixed, super::rounding::Rounding::Down)?;
        let argument = self.terms(&fixed)?.0.whole;
        // Below 0 the result is less than one unit, and one unit is given.
        let argument = self.graph.at_least(argument, 0);
        let result = self.graph.call(Callee::Exp2, &[argument]);
        let (step, slack) = (float(&unit(places)), 2.0 * HELPER_ERROR);
        let bounds = bounds_between(((low - slack).exp2() - step).max(0.0), (high + slack).exp2() + step)?;
        let size = high.exp2() * ((raised.error.size + slack).exp2() - 1.0) + step;
        let value = self.scaled(result, unit(places));
        self.finish(Value { bounds, error: Error { size, ..a.error }, ..value })
    }
}

/// Rounds outwards to few bits, so that the last bit of the host's `log2` cannot reach the output.
fn bounds_between(low: f64, high: f64) -> Lowered<Bounds> {
    let coarse = |value: f64| BigRational::from_float(value.to_f32()?);
    let (low, high) = coarse(low).zip(coarse(high)).ok_or(TooWide)?;
    Ok(Bounds { low: &low - low.abs() * unit(22), high: &high + high.abs() * unit(22) })
}
