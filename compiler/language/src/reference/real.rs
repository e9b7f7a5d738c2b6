//! Numbers that are exact fractions wherever they can be, and good to about 60 digits elsewhere.

use std::sync::LazyLock;

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{One, Signed, ToPrimitive, Zero};

/// The binary places of an irrational number.
const PLACES: u64 = 256;
/// An inexact number this near a whole one is taken to be it, so `sqrt(2) * sqrt(2)` floors to 2.
const SNAP_PLACES: u64 = 128;
/// A fraction with a longer denominator is cut to `PLACES`.
const MAX_EXACT_BITS: u64 = 4096;
const MAX_MAGNITUDE_BITS: u64 = 1024;

/// A value past 2 to the power of 1024.
#[derive(Debug)]
pub struct TooLarge;

#[derive(Clone, Debug)]
pub struct Real {
    pub value: BigRational,
    pub exact: bool,
}

impl Real {
    pub fn exact(value: BigRational) -> Self {
        Self { value, exact: true }
    }

    pub fn whole(value: impl Into<BigInt>) -> Self {
        Self::exact(value.into().into())
    }

    fn from_fixed(fixed: BigInt) -> Self {
        Self { value: BigRational::new(fixed, BigInt::one() << PLACES), exact: false }
    }

    /// Applies an operation that keeps fractions exact.
    pub fn with(&self, other: &Self, operation: fn(&BigRational, &BigRational) -> BigRational) -> Self {
        Self { value: operation(&self.value, &other.value), exact: self.exact && other.exact }
    }

    /// The value to use wherever a tiny error could change the outcome.
    pub fn snapped(&self) -> BigRational {
        if self.exact {
            return self.value.clone();
        }
        let nearest = self.value.round();
        let is_near =
            ((&self.value - &nearest).abs() * (BigInt::one() << SNAP_PLACES)).to_integer().is_zero();
        if is_near { nearest } else { self.value.clone() }
    }

    /// Half away from zero. Doubling lets an inexact number snap to a half.
    pub fn rounded(&self) -> BigRational {
        if self.exact {
            return super::fractions::round(&self.value);
        }
        (self.with(self, |a, b| a + b).snapped() / BigInt::from(2)).round()
    }

    /// Keeps a hostile formula from growing numbers without end.
    pub fn limited(self) -> Result<Self, TooLarge> {
        let (above, below) = (self.value.numer().bits(), self.value.denom().bits());
        if above > below + MAX_MAGNITUDE_BITS {
            return Err(TooLarge);
        }
        Ok(if below > MAX_EXACT_BITS { Self::from_fixed(fixed(&self.value)) } else { self })
    }

    pub fn sqrt(&self) -> Self {
        let value = self.snapped().max(BigRational::zero());
        let root = BigRational::new(value.numer().sqrt(), value.denom().sqrt());
        if &root * &root == value {
            return Self { value: root, exact: self.exact };
        }
        Self::from_fixed(((value.numer() << (2 * PLACES)) / value.denom()).sqrt())
    }

    /// 0 where there is no real result: 0 to a negative power, or a negative number to a fraction.
    pub fn power(&self, exponent: &Self) -> Result<Self, TooLarge> {
        let (base, times, exact) = (self.snapped(), exponent.snapped(), self.exact && exponent.exact);
        if base.is_zero() || (base.is_negative() && !times.is_integer()) {
            return Ok(Self::whole(times.is_zero()));
        }
        let bits = base.numer().bits().max(base.denom().bits());
        if let Some(times) = times.to_integer().to_i32().filter(|_| times.is_integer())
            && bits * u64::from(times.unsigned_abs()) <= MAX_EXACT_BITS
        {
            return Ok(Self { value: base.pow(times), exact });
        }
        let size = exp((&times * ln(&base.abs())).to_integer())?;
        Ok(Self::from_fixed(if base.is_negative() && times.to_integer().is_odd() { -size } else { size }))
    }
}

fn fixed(value: &BigRational) -> BigInt {
    (value.numer() << PLACES) / value.denom()
}

/// In fixed point, like `LN_2` and `exp`.
fn ln(value: &BigRational) -> BigInt {
    let twos = value.numer().bits() as i64 - value.denom().bits() as i64;
    let (above, below) = (value.numer() << (-twos).max(0), value.denom() << twos.max(0));
    twice_atanh(((&above - &below) << PLACES) / (above + below)) + &*LN_2 * twos
}

static LN_2: LazyLock<BigInt> = LazyLock::new(|| twice_atanh((BigInt::one() << PLACES) / 3));

/// For `x` within a third of 0, where each term gains three bits.
fn twice_atanh(x: BigInt) -> BigInt {
    let square = (&x * &x) >> PLACES;
    let powers = std::iter::successors(Some(x), |power| Some((power * &square) >> PLACES));
    powers.zip((1..PLACES * 2 / 3).step_by(2)).map(|(power, odd)| power * 2 / odd).sum()
}

fn exp(x: BigInt) -> Result<BigInt, TooLarge> {
    let (twos, rest) = x.div_mod_floor(&LN_2);
    let twos = twos.max(-BigInt::from(2 * PLACES)).to_i64().filter(|twos| *twos <= MAX_MAGNITUDE_BITS as i64);
    let twos = twos.ok_or(TooLarge)?;
    let (mut sum, mut term) = (BigInt::zero(), BigInt::one() << PLACES);
    for divisor in 1..PLACES / 4 {
        sum += &term;
        term = ((term * &rest) >> PLACES) / divisor;
    }
    Ok(sum << twos.max(0) >> (-twos).max(0))
}
