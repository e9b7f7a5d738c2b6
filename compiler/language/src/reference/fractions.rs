//! Arithmetic on fractions, which is done in the host's own integers where the numbers are small.
//!
//! Nearly all of a game's numbers are, and reducing a fraction of `BigInt`s takes far longer.

use num_rational::{BigRational, Ratio};
use num_traits::ToPrimitive;

/// Products of two of these, and sums of two such products, fit an `i64`.
fn small(value: &BigRational) -> Option<Ratio<i64>> {
    Some(Ratio::new_raw(value.numer().to_i32()?.into(), value.denom().to_i32()?.into()))
}

fn big(value: Ratio<i64>) -> BigRational {
    BigRational::new_raw((*value.numer()).into(), (*value.denom()).into())
}

/// The denominator must be above 0.
pub fn ratio(numerator: i64, denominator: i64) -> BigRational {
    big(if denominator == 1 { numerator.into() } else { Ratio::new(numerator, denominator) })
}

pub fn sum(a: &BigRational, b: &BigRational) -> BigRational {
    small(a).zip(small(b)).map_or_else(|| a + b, |(a, b)| big(a + b))
}

pub fn difference(a: &BigRational, b: &BigRational) -> BigRational {
    small(a).zip(small(b)).map_or_else(|| a - b, |(a, b)| big(a - b))
}

pub fn product(a: &BigRational, b: &BigRational) -> BigRational {
    small(a).zip(small(b)).map_or_else(|| a * b, |(a, b)| big(a * b))
}

/// `b` must not be 0.
pub fn quotient(a: &BigRational, b: &BigRational) -> BigRational {
    small(a).zip(small(b)).map_or_else(|| a / b, |(a, b)| big(a / b))
}

pub fn floor(value: &BigRational) -> BigRational {
    small(value).map_or_else(|| value.floor(), |value| big(value.floor()))
}

/// Half away from zero.
pub fn round(value: &BigRational) -> BigRational {
    small(value).map_or_else(|| value.round(), |value| big(value.round()))
}

#[test]
fn small_and_large_fractions_give_what_big_integers_give() {
    let edge = i64::from(i32::MAX);
    let numerators = [0, 1, -1, 5, -7, 100, edge, -edge - 1, edge + 1, i64::MAX];
    let over_each = |numerator: i64| {
        [1, 2, 6, edge, edge + 1].map(|denominator| BigRational::new(numerator.into(), denominator.into()))
    };
    let values = numerators.map(over_each).concat();
    // As text, which also shows whether a fraction is in its lowest terms.
    let same = |ours: BigRational, theirs: BigRational| assert_eq!(ours.to_string(), theirs.to_string());
    for a in &values {
        same(floor(a), a.floor());
        same(round(a), a.round());
        for b in &values {
            same(sum(a, b), a + b);
            same(difference(a, b), a - b);
            same(product(a, b), a * b);
            if *b != ratio(0, 1) {
                same(quotient(a, b), a / b);
            }
        }
    }
}
