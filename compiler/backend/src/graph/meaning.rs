//! What each operation gives, for values and for ranges.

use rpg64_language::Range;

use super::{Binary, Callee, LOG_PLACES, Op};

impl Binary {
    pub fn apply(self, a: i64, b: i64) -> i64 {
        match self {
            Self::Add => a.wrapping_add(b),
            Self::Subtract => a.wrapping_sub(b),
            Self::Multiply => a.wrapping_mul(b),
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::Less => (a < b).into(),
            Self::Equal => (a == b).into(),
        }
    }

    pub fn range(self, x: Range, y: Range) -> Range {
        let ones = ((1_u64 << x.hull(y).bits()) - 1).cast_signed();
        match self {
            Self::Add => x.corners(y, |x, y| x + y),
            Self::Subtract => x.corners(y, |x, y| x - y),
            Self::Multiply => x.corners(y, |x, y| x * y),
            Self::And if let Some(high) = [x, y].iter().filter(|r| !r.is_signed()).map(|r| r.high).min() => {
                Range::new(0, high)
            }
            Self::And | Self::Or | Self::Xor => {
                Range::new(if x.hull(y).is_signed() { !ones } else { 0 }, ones)
            }
            Self::Less => Range::new((x.high < y.low).into(), (x.low < y.high).into()),
            Self::Equal => Range::new(0, (x.low <= y.high && y.low <= x.high).into()),
        }
    }
}

impl Callee {
    /// `None` for dice, and for arguments that break the callee's conditions. `Log2` and `Exp2` are only
    /// as near as their helpers are to the truth.
    pub fn apply(&self, a: i64, b: i64) -> Option<i64> {
        let one = f64::from(LOG_PLACES).exp2();
        match self {
            Self::Quotient => a.checked_div(b),
            Self::Remainder => a.checked_rem(b),
            Self::SquareRoot => a.checked_isqrt(),
            Self::Lookup { first, entries } => {
                entries.get(usize::try_from(a.checked_sub(*first)?).ok()?).copied()
            }
            Self::Log2 => Some(((a as f64).log2() * one) as i64),
            Self::Exp2 => Some((a as f64 / one).exp2() as i64),
            Self::Roll | Self::Chance => None,
        }
    }
}

impl Op {
    /// Whether `apply` gives just what the 6502 will. The host's logarithms are not the helpers', and differ
    /// between hosts.
    pub fn is_foreseeable(&self) -> bool {
        !self.rolls_dice() && !matches!(self, Self::Call(Callee::Log2 | Callee::Exp2, _))
    }

    /// `None` for an input, and where `Callee::apply` gives that.
    pub fn apply(&self, operands: &[i64]) -> Option<i64> {
        Some(match *self {
            Self::Constant(value) => value,
            Self::Input(_) => return None,
            Self::Binary(binary, ..) => binary.apply(operands[0], operands[1]),
            Self::ShiftLeft(_, bits) => operands[0] << bits,
            Self::ShiftRight(_, bits) => operands[0] >> bits,
            Self::Select(..) => operands[if operands[0] == 0 { 2 } else { 1 }],
            Self::Call(ref callee, _) => callee.apply(operands[0], operands[operands.len() - 1])?,
        })
    }
}
