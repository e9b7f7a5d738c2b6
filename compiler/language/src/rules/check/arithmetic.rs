//! Builds expressions from their operands: the range of each, and its value where that is constant.

use crate::Range;
use crate::rules::program::{Binary, Comparison, Expr, Kind, NONE};

pub(super) fn binary(operation: Binary, a: Expr, b: Expr) -> Expr {
    use Binary::*;
    match (a.known(), operation, b.known()) {
        (Some(a), _, Some(b)) => Expr::constant(operation.apply(a, b)),
        (_, Add | Subtract | ShiftLeft | ShiftRight | BitOr | BitXor, Some(0)) | (_, Multiply, Some(1)) => a,
        (Some(0), Add | BitOr | BitXor, _) => b,
        _ => Expr {
            range: range_of(operation, a.range, b.range),
            kind: Kind::Binary(operation, a.into(), b.into()),
        },
    }
}

fn range_of(operation: Binary, a: Range, b: Range) -> Range {
    match operation {
        Binary::Subtract => Range::new(a.low - b.high, a.high - b.low),
        Binary::BitAnd => Range::new(0, a.high.min(b.high)),
        Binary::BitOr | Binary::BitXor => Range::new(0, (1 << a.hull(b).bits()) - 1),
        // The others never fall when an operand rises, or have a constant for the second.
        _ => Range::new(operation.apply(a.low, b.low), operation.apply(a.high, b.high)),
    }
}

fn truth(kind: Kind) -> Expr {
    Expr { kind, range: Range::BOOLEAN }
}

pub(super) fn compare(comparison: Comparison, a: Expr, b: Expr) -> Expr {
    match a.known().zip(b.known()) {
        Some((a, b)) => Expr::constant(comparison.holds(a, b).into()),
        None => truth(Kind::Compare(comparison, a.into(), b.into())),
    }
}

/// `value == none`, for a byte that is otherwise within `values`. Where it can, this tests just the top bit,
/// which the 6502 does for nothing.
pub(super) fn is_none(value: Expr, values: Range) -> Expr {
    match values.within(Range::new(0, i8::MAX.into())) {
        true => compare(Comparison::Greater, value, Expr::constant(i8::MAX.into())),
        false => compare(Comparison::Equal, value, Expr::constant(NONE)),
    }
}

pub(super) fn not(a: Expr) -> Expr {
    a.known().map_or_else(|| truth(Kind::Not(a.into())), |known| Expr::constant(1 - known))
}

pub(super) fn and(a: Expr, b: Expr) -> Expr {
    match (a.known(), b.known()) {
        (Some(0), _) | (_, Some(1)) => a,
        (Some(_), _) => b,
        _ => truth(Kind::And(a.into(), b.into())),
    }
}

pub(super) fn or(a: Expr, b: Expr) -> Expr {
    match (a.known(), b.known()) {
        (Some(1), _) | (_, Some(0)) => a,
        (Some(_), _) => b,
        _ => truth(Kind::Or(a.into(), b.into())),
    }
}

/// `value` brought within `range` by `Kind::Clamp`, `Kind::Wrap` or `Kind::Narrow`, unless it always is.
pub(super) fn within(range: Range, value: Expr, kind: fn(Box<Expr>) -> Kind) -> Expr {
    if value.range.within(range) { value } else { Expr { kind: kind(value.into()), range } }
}

/// All that the bytes of `range` can hold.
pub(super) fn whole_bytes(range: Range) -> Range {
    let count = 1 << (8 * range.bytes());
    if range.is_signed() { Range::new(-count / 2, count / 2 - 1) } else { Range::new(0, count - 1) }
}
