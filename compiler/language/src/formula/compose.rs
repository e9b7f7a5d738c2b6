//! Builds formulas that no author wrote, such as a stat with its traits.

use num_rational::BigRational;

use super::{Expr, Kind, Operator};

impl Expr {
    fn unwritten(kind: Kind) -> Self {
        Self { kind, span: 0..0 }
    }

    pub fn number(value: BigRational) -> Self {
        Self::unwritten(Kind::Number(value))
    }

    pub fn whole(value: i64) -> Self {
        Self::number(BigRational::from_integer(value.into()))
    }

    pub fn name(name: impl Into<String>) -> Self {
        Self::unwritten(Kind::Name(name.into()))
    }

    pub fn of(operator: Operator, operands: impl Into<Vec<Self>>) -> Self {
        Self::unwritten(Kind::Apply(operator, operands.into()))
    }

    /// A balanced tree, so that a long sum does not nest deeply. The terms keep their order.
    pub fn sum(mut terms: Vec<Self>) -> Self {
        if terms.len() < 2 {
            return terms.pop().unwrap_or_else(|| Self::whole(0));
        }
        let later = terms.split_off(terms.len().div_ceil(2));
        Self::of(Operator::Add, [Self::sum(terms), Self::sum(later)])
    }

    pub fn over(self, denominator: i64) -> Self {
        if denominator == 1 { self } else { Self::of(Operator::Divide, [self, Self::whole(denominator)]) }
    }

    /// With each name replaced, in reading order.
    pub fn substituted(&self, replace: &mut dyn FnMut(&str) -> Self) -> Self {
        let kind = match &self.kind {
            Kind::Number(_) | Kind::Dice(_) => self.kind.clone(),
            Kind::Name(name) => replace(name).kind,
            Kind::Apply(operator, operands) => {
                Kind::Apply(*operator, operands.iter().map(|operand| operand.substituted(replace)).collect())
            }
        };
        Self { kind, span: self.span.clone() }
    }
}
