//! Checks the types of expressions.

use super::arithmetic::{and, binary, compare, is_none, not, or, whole_bytes, within};
use super::places::Named;
use super::{Checked, Checker, Value};
use crate::Range;
use crate::rules::program::{Binary, Comparison, Expr, Kind, NONE};
use crate::rules::syntax;
use crate::rules::types::{Class, Scalar};

/// Sums and products of such numbers cannot overflow the host's.
const LIMITS: Range = Range::new(-(1 << 40), 1 << 40);
const FACTORS: Range = Range::new(0, 1 << 20);
const LEFT_SHIFTS: Range = Range::new(0, 20);
const RIGHT_SHIFTS: Range = Range::new(0, 32);

fn number(expr: Expr) -> Value {
    Value { scalar: Scalar::number(expr.range), expr }
}

fn truth(expr: Expr) -> Value {
    Value { expr, scalar: Scalar::BOOL }
}

fn comparison(sign: &str) -> Option<Comparison> {
    Some(match sign {
        "==" => Comparison::Equal,
        "!=" => Comparison::Unequal,
        "<" => Comparison::Less,
        "<=" => Comparison::AtMost,
        ">" => Comparison::Greater,
        ">=" => Comparison::AtLeast,
        _ => return None,
    })
}

impl Checker<'_> {
    pub(super) fn known(&self, expr: &Expr) -> Checked<i64> {
        expr.known().map_or_else(|| self.fail("this must be a constant"), Ok)
    }

    pub(super) fn constant(&mut self, written: &syntax::Expr) -> Checked<i64> {
        let value = self.value(written, None)?;
        self.known(&value.expr)
    }

    pub(super) fn check_mix(&self, wanted: &Class, found: &Class) -> Checked<()> {
        if wanted.mixes_with(found) { Ok(()) } else { self.fail(format!("expected {wanted}, not {found}")) }
    }

    /// A value for a place of the type `wanted`.
    pub(super) fn converted(&mut self, written: &syntax::Expr, wanted: &Scalar) -> Checked<Expr> {
        let value = self.value(written, Some(wanted))?;
        self.check_mix(&wanted.class, &value.scalar.class)?;
        Ok(value.expr)
    }

    pub(super) fn condition(&mut self, written: &syntax::Expr) -> Checked<Expr> {
        self.converted(written, &Scalar::BOOL)
    }

    /// `wanted` is the type that `clamp` and `wrap` bring a value into.
    pub(super) fn value(&mut self, written: &syntax::Expr, wanted: Option<&Scalar>) -> Checked<Value> {
        Ok(match written {
            syntax::Expr::Number(value) => Value::number(*value),
            syntax::Expr::Name(_) | syntax::Expr::Field(..) | syntax::Expr::Index(..) => {
                match self.named(written)? {
                    Named::Value(value) => value,
                    Named::Located(located) => {
                        located.loaded().map_or_else(|| self.fail("this is not one number"), Ok)?
                    }
                }
            }
            syntax::Expr::Call(name, arguments) => self.result_of(name, arguments, wanted)?,
            syntax::Expr::Prefix("!", operand) => truth(not(self.condition(operand)?)),
            syntax::Expr::Prefix("&", operand) => self.whole(operand)?.reference(),
            syntax::Expr::Prefix(sign, operand) => self.infix(Value::number(0), sign, operand)?,
            syntax::Expr::Infix(left, sign, right) => {
                let left = self.value(left, None)?;
                self.infix(left, sign, right)?
            }
            syntax::Expr::As(inner, name) => {
                let scalar = self.scalar(&syntax::Type::Named(name))?;
                let value = self.value(inner, Some(&scalar))?.expr;
                let overlap = Some(value.range.intersect(scalar.range())).filter(|range| !range.is_empty());
                Value { expr: within(overlap.unwrap_or(scalar.range()), value, Kind::Narrow), scalar }
            }
            syntax::Expr::If { condition, then, otherwise } => {
                let condition = self.condition(condition)?;
                if let Some(known) = condition.known() {
                    return self.value(if known == 1 { then } else { otherwise }, wanted);
                }
                let then = self.value(then, wanted)?;
                let otherwise = self.value(otherwise, wanted)?;
                self.either(condition, then, otherwise)?
            }
        })
    }

    fn either(&self, condition: Expr, then: Value, otherwise: Value) -> Checked<Value> {
        self.check_mix(&then.scalar.class, &otherwise.scalar.class)?;
        let telling = if then.scalar.class == Class::Number { &otherwise.scalar } else { &then.scalar };
        let scalar = Scalar { values: then.scalar.range().hull(otherwise.scalar.range()), ..telling.clone() };
        let range = then.expr.range.hull(otherwise.expr.range);
        let kind = Kind::Choose {
            condition: condition.into(),
            then: then.expr.into(),
            otherwise: otherwise.expr.into(),
        };
        Ok(Value { expr: Expr { kind, range }, scalar })
    }

    fn result_of(
        &mut self,
        name: &str,
        arguments: &[syntax::Expr],
        wanted: Option<&Scalar>,
    ) -> Checked<Value> {
        match (name, arguments) {
            ("size", [syntax::Expr::Name(name)]) => Ok(Value::number(self.named_type(name)?.size() as i64)),
            ("min" | "max", [left, right]) => {
                let left = self.value(left, None)?;
                self.infix(left, name, right)
            }
            ("clamp" | "wrap", [inner]) => {
                let Some(wanted) = wanted else {
                    return self.fail(format!("nothing says what to {name} this to; add `as` and a type"));
                };
                let value = self.value(inner, None)?.expr;
                let Range { low, high } = wanted.range();
                let clamped = Range::new(value.range.low.clamp(low, high), value.range.high.clamp(low, high));
                Ok(number(match name {
                    "clamp" => within(clamped, value, Kind::Clamp),
                    _ => within(whole_bytes(wanted.range()), value, Kind::Wrap),
                }))
            }
            _ => match self.call(name, arguments)? {
                (call, Some(result)) => Ok(Value::new(Kind::Call(call), result)),
                (_, None) => self.fail(format!("`{name}` has no result")),
            },
        }
    }

    pub(super) fn infix(&mut self, left: Value, sign: &str, right: &syntax::Expr) -> Checked<Value> {
        if let "&&" | "||" = sign {
            self.check_mix(&Class::Bool, &left.scalar.class)?;
            // What can never be reached is not checked, as it may name what this pack lacks.
            if left.expr.known() == Some((sign == "||").into()) {
                return Ok(left);
            }
            let join = if sign == "&&" { and } else { or };
            return Ok(truth(join(left.expr, self.condition(right)?)));
        }
        let right = self.value(right, None)?;
        if let Some(comparison) = comparison(sign) {
            self.check_mix(&left.scalar.class, &right.scalar.class)?;
            let asks_for_none = left.scalar.is_optional && right.expr.known() == Some(NONE);
            return Ok(truth(match comparison {
                Comparison::Equal if asks_for_none => is_none(left.expr, left.scalar.values),
                Comparison::Unequal if asks_for_none => not(is_none(left.expr, left.scalar.values)),
                _ => compare(comparison, left.expr, right.expr),
            }));
        }
        self.check_mix(&Class::Number, &left.scalar.class)?;
        self.check_mix(&Class::Number, &right.scalar.class)?;
        let result = self.arithmetic(left.expr, sign, right.expr)?;
        if result.range.within(LIMITS) { Ok(number(result)) } else { self.fail("this could grow too large") }
    }

    fn arithmetic(&self, a: Expr, sign: &str, b: Expr) -> Checked<Expr> {
        let is_constant_in =
            |expr: &Expr, range: Range| expr.known().is_some_and(|known| range.contains(known));
        let has_no_sign = !a.range.is_signed() && !b.range.is_signed();
        Ok(match (sign, a.known(), b.known()) {
            ("+", ..) => binary(Binary::Add, a, b),
            ("-", ..) => binary(Binary::Subtract, a, b),
            ("min", ..) => binary(Binary::Min, a, b),
            ("max", ..) => binary(Binary::Max, a, b),
            ("&", ..) if has_no_sign => binary(Binary::BitAnd, a, b),
            ("|", ..) if has_no_sign => binary(Binary::BitOr, a, b),
            ("^", ..) if has_no_sign => binary(Binary::BitXor, a, b),
            ("&" | "|" | "^", ..) => return self.fail(format!("`{sign}` takes no negative number")),
            ("*", ..) if is_constant_in(&b, FACTORS) => binary(Binary::Multiply, a, b),
            ("*", ..) if is_constant_in(&a, FACTORS) => binary(Binary::Multiply, b, a),
            ("<<", Some(a @ 0..=255), Some(b @ 0..=32)) => Expr::constant(a << b),
            ("<<", ..) if is_constant_in(&b, LEFT_SHIFTS) => binary(Binary::ShiftLeft, a, b),
            (">>", ..) if is_constant_in(&b, RIGHT_SHIFTS) => binary(Binary::ShiftRight, a, b),
            ("/", Some(a), Some(b @ 1..)) => Expr::constant(a.div_euclid(b)),
            ("%", Some(a), Some(b @ 1..)) => Expr::constant(a.rem_euclid(b)),
            ("/" | "%", ..) => return self.fail(format!("`{sign}` takes two constants, the second above 0")),
            _ => return self.fail(format!("`{sign}` takes a small constant that is not negative")),
        })
    }
}
