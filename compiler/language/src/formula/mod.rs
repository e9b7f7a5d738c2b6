//! The formula language as written: its syntax tree and parser.

mod compose;
mod dice;
mod lexer;
mod parser;

use std::ops::Range;

use num_rational::BigRational;

pub use dice::Pool;
pub use parser::{parse, parse_among, parse_condition};

/// Byte offsets into the formula's text.
pub type Span = Range<usize>;

/// Something wrong with a formula, and where.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    pub message: String,
    pub span: Span,
}

impl Fault {
    pub fn new(span: &Span, message: impl Into<String>) -> Self {
        Self { message: message.into(), span: span.clone() }
    }
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: Kind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Kind {
    Number(BigRational),
    Name(String),
    Dice(Pool),
    /// The parser has checked the number of operands.
    Apply(Operator, Vec<Expr>),
}

/// Signs and functions alike.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Negate,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Equal,
    Unequal,
    Not,
    And,
    Or,
    /// `?:`, which evaluates only the arm it takes.
    Choose,
    /// `if()`, which evaluates both.
    If,
    Min,
    Max,
    Clamp,
    Abs,
    Floor,
    Ceil,
    Round,
    Sqrt,
    Rand,
    Rnd,
    Chance,
}

impl Expr {
    /// Every use of a name, in reading order.
    pub fn names(&self) -> Vec<(&str, &Span)> {
        match &self.kind {
            Kind::Number(_) | Kind::Dice(_) => Vec::new(),
            Kind::Name(name) => vec![(name, &self.span)],
            Kind::Apply(_, operands) => operands.iter().flat_map(Self::names).collect(),
        }
    }

    pub fn reads(&self, name: &str) -> bool {
        self.names().iter().any(|(used, _)| *used == name)
    }

    pub fn rolls_dice(&self) -> bool {
        match &self.kind {
            Kind::Number(_) | Kind::Name(_) => false,
            Kind::Dice(_) | Kind::Apply(Operator::Rand | Operator::Rnd | Operator::Chance, _) => true,
            Kind::Apply(_, operands) => operands.iter().any(Self::rolls_dice),
        }
    }

    /// The whole number that a formula's result is.
    pub fn rounded(self) -> Self {
        Self { span: self.span.clone(), kind: Kind::Apply(Operator::Round, vec![self]) }
    }
}
