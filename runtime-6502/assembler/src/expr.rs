//! Expressions over numbers and names: how they are built, printed and evaluated.

use std::fmt;
use std::ops::{Add, Sub};
use std::sync::Arc;

/// Of a label, a constant or a segment. A label that starts with `@` is local to its piece.
pub type Name = Arc<str>;

/// A value that the linker works out. Numbers convert to it, and so do strings, as names.
///
/// An operator is known by its sign in ca65.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Expr {
    Number(i64),
    Name(Name),
    Unary(&'static str, Arc<Expr>),
    Binary(&'static str, Arc<[Expr; 2]>),
}

impl Expr {
    /// The low byte, `<self`.
    pub fn low(&self) -> Self {
        match self {
            Self::Number(value) => Self::Number(value & 0xFF),
            _ => Self::Unary("<", Arc::new(self.clone())),
        }
    }

    /// The second byte, `>self`.
    pub fn high(&self) -> Self {
        match self {
            Self::Number(value) => Self::Number((value >> 8) & 0xFF),
            _ => Self::Unary(">", Arc::new(self.clone())),
        }
    }

    /// The name, if that is all there is to it.
    pub fn as_name(&self) -> Option<&Name> {
        if let Self::Name(name) = self { Some(name) } else { None }
    }

    /// Offsets are gathered into one, so that equal addresses are equal expressions.
    fn offset_by(self, offset: i64) -> Self {
        let (base, offset) = match &self {
            Self::Number(value) => return Self::Number(value.wrapping_add(offset)),
            Self::Binary(sign, sides) => match (*sign, &**sides) {
                ("+", [base, Self::Number(more)]) => (base.clone(), offset.wrapping_add(*more)),
                ("-", [base, Self::Number(less)]) => (base.clone(), offset.wrapping_sub(*less)),
                _ => (self, offset),
            },
            _ => (self, offset),
        };
        match offset {
            0 => base,
            1.. => Self::Binary("+", Arc::new([base, Self::Number(offset)])),
            _ => Self::Binary("-", Arc::new([base, Self::Number(offset.wrapping_neg())])),
        }
    }

    pub(crate) fn value(&self, lookup: &dyn Fn(&str) -> Result<i64, String>) -> Result<i64, String> {
        match self {
            Self::Number(value) => Ok(*value),
            Self::Name(name) => lookup(name),
            Self::Unary(sign, operand) => {
                let value = operand.value(lookup)?;
                Ok(match *sign {
                    "<" => value & 0xFF,
                    ">" => (value >> 8) & 0xFF,
                    "~" => !value,
                    _ => value.wrapping_neg(),
                })
            }
            Self::Binary(sign, operands) => {
                let left = operands[0].value(lookup)?;
                let right = operands[1].value(lookup)?;
                apply(sign, left, right).ok_or_else(|| format!("{left} {sign} {right} has no value"))
            }
        }
    }

    pub(crate) fn each_name<'a>(&'a self, visit: &mut impl FnMut(&'a Name)) {
        match self {
            Self::Number(_) => {}
            Self::Name(name) => visit(name),
            Self::Unary(_, operand) => operand.each_name(visit),
            Self::Binary(_, operands) => operands.iter().for_each(|side| side.each_name(visit)),
        }
    }

    /// Puts what `meaning` gives in place of each name that it knows.
    pub(crate) fn substitute(&mut self, meaning: &impl Fn(&Name) -> Option<Self>) {
        if let Some(changed) = self.substituted(meaning) {
            *self = changed;
        }
    }

    /// `None` if nothing changes, which spares most expressions a copy.
    fn substituted(&self, meaning: &impl Fn(&Name) -> Option<Self>) -> Option<Self> {
        match self {
            Self::Number(_) => None,
            Self::Name(name) => meaning(name),
            Self::Unary(sign, operand) => Some(Self::Unary(sign, operand.substituted(meaning)?.into())),
            Self::Binary(sign, sides) => match sides.each_ref().map(|side| side.substituted(meaning)) {
                [None, None] => None,
                [left, right] => {
                    let left = left.unwrap_or_else(|| sides[0].clone());
                    let right = right.unwrap_or_else(|| sides[1].clone());
                    Some(Self::Binary(sign, Arc::new([left, right])))
                }
            },
        }
    }
}

fn apply(sign: &str, left: i64, right: i64) -> Option<i64> {
    match sign {
        "+" => left.checked_add(right),
        "-" => left.checked_sub(right),
        "*" => left.checked_mul(right),
        "/" => left.checked_div(right),
        "<<" => left.checked_shl(right.try_into().ok()?),
        ">>" => left.checked_shr(right.try_into().ok()?),
        "&" => Some(left & right),
        "|" => Some(left | right),
        "^" => Some(left ^ right),
        "=" => Some((left == right).into()),
        "<>" => Some((left != right).into()),
        "<" => Some((left < right).into()),
        ">" => Some((left > right).into()),
        "<=" => Some((left <= right).into()),
        ">=" => Some((left >= right).into()),
        "&&" => Some((left != 0 && right != 0).into()),
        "||" => Some((left != 0 || right != 0).into()),
        _ => None,
    }
}

impl<T: Into<Expr>> Add<T> for Expr {
    type Output = Self;

    fn add(self, other: T) -> Self {
        match other.into() {
            Self::Number(offset) => self.offset_by(offset),
            other => Self::Binary("+", Arc::new([self, other])),
        }
    }
}

impl<T: Into<Expr>> Sub<T> for Expr {
    type Output = Self;

    fn sub(self, other: T) -> Self {
        match other.into() {
            Self::Number(offset) => self.offset_by(offset.wrapping_neg()),
            other => Self::Binary("-", Arc::new([self, other])),
        }
    }
}

macro_rules! from_numbers {
    ($($number:ty),*) => {$(
        impl From<$number> for Expr {
            fn from(value: $number) -> Self {
                Self::Number(value as i64)
            }
        }
    )*};
}
from_numbers!(bool, u8, u16, u32, usize, i32, i64);

macro_rules! from_names {
    ($($name:ty),*) => {$(
        impl From<$name> for Expr {
            fn from(name: $name) -> Self {
                Self::Name(name.into())
            }
        }
    )*};
}
from_names!(&str, String, Name);

impl<T: Clone + Into<Expr>> From<&T> for Expr {
    fn from(value: &T) -> Self {
        value.clone().into()
    }
}

impl fmt::Display for Expr {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let nested = |inner: &Self| match inner {
            Self::Binary(..) | Self::Unary(..) | Self::Number(..0) => format!("({inner})"),
            _ => inner.to_string(),
        };
        match self {
            Self::Number(value) => write!(out, "{value}"),
            Self::Name(name) => write!(out, "{name}"),
            Self::Unary(sign, operand) => write!(out, "{sign}{}", nested(operand)),
            Self::Binary(sign, sides) => write!(out, "{}{sign}{}", nested(&sides[0]), nested(&sides[1])),
        }
    }
}
