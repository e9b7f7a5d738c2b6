//! Ranges of whole numbers, and the bytes that hold them.

use std::fmt;

/// Both ends are included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Range {
    pub low: i64,
    pub high: i64,
}

impl Range {
    pub const ALL: Self = Self::new(i64::MIN, i64::MAX);
    pub const BOOLEAN: Self = Self::new(0, 1);
    pub const BYTE: Self = Self::new(0, 255);

    pub const fn new(low: i64, high: i64) -> Self {
        Self { low, high }
    }

    pub const fn only(value: i64) -> Self {
        Self::new(value, value)
    }

    /// The range around `values`. If one would wrap in 64 bits, the result could be anything.
    pub fn around(values: impl IntoIterator<Item = i128>) -> Self {
        let ranges = values.into_iter().map(|value| i64::try_from(value).map_or(Self::ALL, Self::only));
        ranges.reduce(Self::hull).unwrap_or(Self::only(0))
    }

    /// The range of an operation that has its extremes at the corners.
    pub fn corners(self, other: Self, operation: fn(i128, i128) -> i128) -> Self {
        let ends = |range: Self| [range.low, range.high].map(i128::from);
        Self::around(ends(self).into_iter().flat_map(|a| ends(other).map(|b| operation(a, b))))
    }

    pub fn shifted_left(self, bits: u32) -> Self {
        Self::around([self.low, self.high].map(|end| i128::from(end) << bits))
    }

    pub fn shifted_right(self, bits: u32) -> Self {
        Self::new(self.low >> bits.min(63), self.high >> bits.min(63))
    }

    /// What is left of both ranges once a value of this one is known to be less than one of `other`, or not.
    pub fn given_less(self, other: Self, holds: bool) -> [Self; 2] {
        let below = |high: i64| Self::new(i64::MIN, high);
        let above = |low: i64| Self::new(low, i64::MAX);
        if holds {
            let (high, low) = (other.high.saturating_sub(1), self.low.saturating_add(1));
            [self.intersect(below(high)), other.intersect(above(low))]
        } else {
            [self.intersect(above(other.low)), other.intersect(below(self.high))]
        }
    }

    #[inline]
    pub fn contains(self, value: i64) -> bool {
        self.low <= value && value <= self.high
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    #[inline]
    pub fn hull(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    pub fn intersect(self, other: Self) -> Self {
        Self::new(self.low.max(other.low), self.high.min(other.high))
    }

    pub fn within(self, other: Self) -> bool {
        other.low <= self.low && self.high <= other.high
    }

    pub fn constant(self) -> Option<i64> {
        (self.low == self.high).then_some(self.low)
    }

    pub fn count(self) -> u64 {
        self.high.abs_diff(self.low).saturating_add(1)
    }

    #[inline]
    pub fn is_signed(self) -> bool {
        self.low < 0
    }

    /// The bits needed besides a sign.
    #[inline]
    pub fn bits(self) -> u32 {
        let bits = |value: i64| 64 - (value ^ (value >> 63)).leading_zeros();
        bits(self.low).max(bits(self.high))
    }

    /// The size in memory, in two's complement if signed.
    #[inline]
    pub fn bytes(self) -> usize {
        (self.bits() + u32::from(self.is_signed())).div_ceil(8).max(1) as usize
    }
}

impl fmt::Display for Range {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}..{}", self.low, self.high)
    }
}

#[test]
fn a_range_takes_the_fewest_bytes_that_hold_it() {
    let ranges =
        [(0, 0), (0, 255), (0, 256), (-128, 127), (-1, 128), (-129, 0), (0, u32::MAX.into()), (i64::MIN, 0)];
    assert_eq!(ranges.map(|(low, high)| Range::new(low, high).bytes()), [1, 1, 2, 1, 2, 2, 4, 8]);
}
