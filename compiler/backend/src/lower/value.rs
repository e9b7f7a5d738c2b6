//! A real number as integer nodes, with what is known of it.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, Signed, ToPrimitive, Zero};
use rpg64_language::Range;

use super::roots::Numerator;
use crate::graph::{Binary, Graph, Node};

/// These leave room in 64 bits for rounding, and for a step of long division.
pub const MAX_NUMERATOR_BITS: u32 = 60;
const MAX_DENOMINATOR_BITS: u32 = 56;

/// The exact result does not fit 64-bit terms, or has no such form.
#[derive(Debug)]
pub struct TooWide;

pub type Lowered<T = Value> = Result<T, TooWide>;

pub fn rational(value: impl Into<BigInt>) -> BigRational {
    value.into().into()
}

pub fn float(value: &BigRational) -> f64 {
    value.to_f64().unwrap_or(f64::INFINITY)
}

#[derive(Clone, Debug)]
pub struct Bounds {
    pub low: BigRational,
    pub high: BigRational,
}

impl Bounds {
    pub fn of(range: Range) -> Self {
        Self { low: rational(range.low), high: rational(range.high) }
    }

    /// The bounds of an operation that has its extremes at the corners.
    pub fn corners(&self, other: &Self, operation: fn(&BigRational, &BigRational) -> BigRational) -> Self {
        let mut corners =
            [&self.low, &self.high].map(|a| [&other.low, &other.high].map(|b| operation(a, b))).concat();
        corners.sort();
        Self { low: corners[0].clone(), high: corners[3].clone() }
    }

    /// The bounds under a function that never falls.
    pub fn map(&self, function: impl Fn(&BigRational) -> BigRational) -> Self {
        Self { low: function(&self.low), high: function(&self.high) }
    }

    pub fn hull(&self, other: &Self) -> Self {
        Self { low: (&self.low).min(&other.low).clone(), high: (&self.high).max(&other.high).clone() }
    }

    pub fn intersect(&self, other: &Self) -> Self {
        Self { low: (&self.low).max(&other.low).clone(), high: (&self.high).min(&other.high).clone() }
    }

    pub fn widened(&self, by: &BigRational) -> Self {
        Self { low: &self.low - by, high: &self.high + by }
    }

    pub fn largest_size(&self) -> BigRational {
        self.low.abs().max(self.high.abs())
    }

    pub fn smallest_size(&self) -> BigRational {
        self.low.clone().max(-&self.high).max(BigRational::zero())
    }

    pub fn span(&self) -> f64 {
        float(&(&self.high - &self.low))
    }
}

/// How far a computed value may be from the true one.
#[derive(Clone, Copy, Debug, Default)]
pub struct Error {
    pub size: f64,
    /// It stems from an approximation that was rounded or compared, so more bits will not shrink it.
    pub jumps: bool,
}

impl Error {
    pub fn is_none(self) -> bool {
        self.size == 0.0
    }

    pub fn plus(self, size: f64) -> Self {
        Self { size: self.size + size, ..self }
    }

    /// The error of a result made from values with these two errors.
    pub fn with(self, other: Self, size: f64) -> Self {
        Self { size, jumps: self.jumps || other.jumps }
    }
}

/// `scale * numerator / denominator`, where the scale and the denominator are positive.
#[derive(Clone, Debug)]
pub struct Value {
    pub scale: BigRational,
    pub numerator: Numerator,
    pub denominator: Node,
    /// Of the computed value, not the true one.
    pub bounds: Bounds,
    pub error: Error,
}

impl Value {
    pub fn known(&self) -> Option<&BigRational> {
        (self.bounds.low == self.bounds.high).then_some(&self.bounds.low)
    }

    pub fn with_error(self, error: Error) -> Self {
        Self { error, ..self }
    }
}

/// Builds values in a graph. Its operations are spread over this module's neighbours.
pub struct Numbers {
    pub graph: Graph,
    /// The binary places to keep where a value has to be approximated.
    pub places: u32,
    /// The largest error of an approximation when it came to be rounded or compared.
    pub drift: f64,
}

impl Numbers {
    pub fn constant(&mut self, value: BigRational) -> Value {
        Value {
            scale: if value.is_zero() { BigRational::one() } else { value.abs() },
            numerator: self
                .graph
                .constant(i64::from(value.is_positive()) - i64::from(value.is_negative()))
                .into(),
            denominator: self.graph.constant(1),
            bounds: Bounds { low: value.clone(), high: value },
            error: Error::default(),
        }
    }

    pub fn integer(&mut self, value: i64) -> Value {
        self.constant(rational(value))
    }

    pub fn whole(&mut self, node: Node) -> Value {
        self.scaled(node, BigRational::one())
    }

    pub fn scaled(&mut self, node: Node, scale: BigRational) -> Value {
        let bounds = Bounds::of(self.graph.range(node)).map(|end| end * &scale);
        if bounds.low == bounds.high {
            return self.constant(bounds.low);
        }
        Value {
            scale,
            numerator: node.into(),
            denominator: self.graph.constant(1),
            bounds,
            error: Error::default(),
        }
    }

    /// Lets the bounds and the node's range narrow each other, and checks that the terms fit.
    pub fn finish(&mut self, mut value: Value) -> Lowered {
        if let (None, Some(denominator)) = (value.numerator.root, self.graph.known(value.denominator)) {
            let scale = &value.scale / rational(denominator);
            let Bounds { low, high } = value.bounds.map(|end| end / &scale);
            let range = Range::new(
                low.ceil().to_i64().unwrap_or(i64::MIN),
                high.floor().to_i64().unwrap_or(i64::MAX),
            );
            let node = self.graph.assume(value.numerator.whole, range);
            value = self.scaled(node, scale).with_error(value.error);
        }
        match value.known() {
            Some(known) => Ok(self.constant(known.clone()).with_error(value.error)),
            None => self.terms(&value).map(|_| value),
        }
    }

    /// The numerator and denominator with the scale multiplied in.
    pub fn terms(&mut self, value: &Value) -> Lowered<(Numerator, Node)> {
        let (above, below) = (self.big(value.scale.numer())?, self.big(value.scale.denom())?);
        let denominator = self.product(value.denominator, below)?;
        if self.graph.range(denominator).bits() > MAX_DENOMINATOR_BITS {
            return Err(TooWide);
        }
        Ok((self.times(value.numerator, above)?, denominator))
    }

    pub fn big(&mut self, value: &BigInt) -> Lowered<Node> {
        Ok(self.graph.constant(value.to_i64().ok_or(TooWide)?))
    }

    pub fn product(&mut self, a: Node, b: Node) -> Lowered<Node> {
        // Checked beforehand, since the graph lets a product of constants wrap.
        let range = self.graph.range(a).corners(self.graph.range(b), |a, b| a * b);
        if range.bits() > MAX_NUMERATOR_BITS {
            Err(TooWide)
        } else {
            Ok(self.graph.binary(Binary::Multiply, a, b))
        }
    }

    /// The largest scale of which both scales are multiples, and the numerators at that scale.
    pub fn common_scale(&mut self, a: &Value, b: &Value) -> Lowered<(BigRational, [Numerator; 2])> {
        use num_integer::Integer;
        let is_zero = |value: &Value| value.known().is_some_and(Zero::is_zero);
        let (x, y) =
            (if is_zero(a) { &b.scale } else { &a.scale }, if is_zero(b) { &a.scale } else { &b.scale });
        let scale = BigRational::new(x.numer().gcd(y.numer()), x.denom().lcm(y.denom()));
        let (a_factor, b_factor) = (self.big((x / &scale).numer())?, self.big((y / &scale).numer())?);
        Ok((scale, [self.times(a.numerator, a_factor)?, self.times(b.numerator, b_factor)?]))
    }

    /// Both values over one scale and one denominator.
    pub fn common_terms(&mut self, a: &Value, b: &Value) -> Lowered<(BigRational, [Numerator; 2], Node)> {
        let (scale, [x, y]) = self.common_scale(a, b)?;
        if a.denominator == b.denominator {
            return Ok((scale, [x, y], a.denominator));
        }
        let numerators = [self.times(x, b.denominator)?, self.times(y, a.denominator)?];
        Ok((scale, numerators, self.product(a.denominator, b.denominator)?))
    }
}
