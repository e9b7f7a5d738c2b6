//! Writes 6502 code as values. Import all of it, and code reads much like assembly:
//!
//! ```
//! use rpg64_assembler::code::*;
//!
//! let is_counted = true;
//! let clear = code![
//!     lda(imm(0)),
//!     label("@next"),
//!     sta((at("scores") - 1).x()),
//!     is_counted.then(|| inc("cleared")),
//!     dex(),
//!     bne("@next"),
//! ];
//! let mut source = Source::named("the scores");
//! source.procedure("scores_clear", clear + rts());
//! source.segment("BSS").variable("scores", 8).variable("cleared", 1);
//! assert!(source.text().contains("@next:\n    sta scores-1,x\n    inc cleared\n"));
//! ```

use std::fmt;
use std::ops::{Add, AddAssign};

pub use crate::__code as code;
pub use crate::expr::Expr;
use crate::expr::Name;
use crate::instruction::Instruction;
pub use crate::instruction::Operand;
use crate::opcodes::{Mnemonic, Mode};
pub use crate::source::Source;

const VALUES_PER_LINE: usize = 16;

/// One line of a piece.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Statement {
    Label(Name),
    Instruction(Instruction),
    Bytes(Vec<Expr>),
    Words(Vec<Expr>),
    Reserve(usize),
}

impl Statement {
    pub fn instruction(&self) -> Option<&Instruction> {
        if let Self::Instruction(instruction) = self { Some(instruction) } else { None }
    }

    pub fn label(&self) -> Option<&Name> {
        if let Self::Label(name) = self { Some(name) } else { None }
    }

    pub(crate) fn expressions(&self) -> &[Expr] {
        match self {
            Self::Instruction(instruction) => std::slice::from_ref(&instruction.operand),
            Self::Bytes(values) | Self::Words(values) => values,
            Self::Label(_) | Self::Reserve(_) => &[],
        }
    }

    pub(crate) fn expressions_mut(&mut self) -> &mut [Expr] {
        match self {
            Self::Instruction(instruction) => std::slice::from_mut(&mut instruction.operand),
            Self::Bytes(values) | Self::Words(values) => values,
            Self::Label(_) | Self::Reserve(_) => &mut [],
        }
    }
}

impl fmt::Display for Statement {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let list = |values: &[Expr]| Vec::from_iter(values.iter().map(Expr::to_string)).join(", ");
        match self {
            Self::Label(name) => write!(out, "{name}:"),
            Self::Instruction(instruction) => write!(out, "    {instruction}"),
            Self::Bytes(values) => write!(out, "    .byte {}", list(values)),
            Self::Words(values) => write!(out, "    .word {}", list(values)),
            Self::Reserve(count) => write!(out, "    .res {count}"),
        }
    }
}

/// A run of statements. `+`, `+=`, `collect` and [`code!`] join anything that converts to it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Code(pub Vec<Statement>);

/// Joins instructions, labels, data, other code, and `Option`s of those.
#[doc(hidden)]
#[macro_export]
macro_rules! __code {
    ($($part:expr),* $(,)?) => { $crate::Code::default() $(+ $part)* };
}

impl From<Statement> for Code {
    fn from(statement: Statement) -> Self {
        Self(vec![statement])
    }
}

impl From<Instruction> for Code {
    fn from(instruction: Instruction) -> Self {
        Statement::Instruction(instruction).into()
    }
}

impl<T: Into<Code>> From<Option<T>> for Code {
    fn from(part: Option<T>) -> Self {
        part.map(Into::into).unwrap_or_default()
    }
}

impl From<&Code> for Code {
    fn from(code: &Code) -> Self {
        code.clone()
    }
}

impl<T: Into<Code>> AddAssign<T> for Code {
    fn add_assign(&mut self, more: T) {
        self.0.append(&mut more.into().0);
    }
}

impl<T: Into<Code>> Add<T> for Code {
    type Output = Self;

    fn add(mut self, more: T) -> Self {
        self += more;
        self
    }
}

impl<T: Into<Code>> FromIterator<T> for Code {
    fn from_iter<I: IntoIterator<Item = T>>(parts: I) -> Self {
        parts.into_iter().fold(Self::default(), Add::add)
    }
}

impl fmt::Display for Code {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|statement| writeln!(out, "{statement}"))
    }
}

/// A name or a number as an expression, to add to, index, or take a byte of.
pub fn at(address: impl Into<Expr>) -> Expr {
    address.into()
}

/// `#value`
pub fn imm(value: impl Into<Expr>) -> Operand {
    Operand { mode: Mode::Immediate, value: value.into() }
}

/// `#<value`
pub fn imm_low(value: impl Into<Expr>) -> Operand {
    imm(value.into().low())
}

/// `#>value`
pub fn imm_high(value: impl Into<Expr>) -> Operand {
    imm(value.into().high())
}

/// The accumulator, as the operand of a shift.
pub const A: Operand = Operand::NONE;

/// Defines a local label, whose name starts with `@`.
pub fn label(name: impl AsRef<str>) -> Statement {
    Statement::Label(name.as_ref().into())
}

pub fn bytes(values: impl IntoIterator<Item: Into<Expr>>) -> Code {
    rows(values, Statement::Bytes)
}

pub fn words(values: impl IntoIterator<Item: Into<Expr>>) -> Code {
    rows(values, Statement::Words)
}

fn rows(values: impl IntoIterator<Item: Into<Expr>>, row: fn(Vec<Expr>) -> Statement) -> Code {
    let values = Vec::from_iter(values.into_iter().map(Into::into));
    Code(values.chunks(VALUES_PER_LINE).map(|values| row(values.to_vec())).collect())
}

macro_rules! with_operand {
    ($($function:ident $mnemonic:ident),*) => {$(
        pub fn $function(operand: impl Into<Operand>) -> Instruction {
            Instruction::new(Mnemonic::$mnemonic, operand)
        }
    )*};
}

with_operand! {
    adc Adc, and And, asl Asl, bcc Bcc, bcs Bcs, beq Beq, bit Bit, bmi Bmi, bne Bne, bpl Bpl,
    bvc Bvc, bvs Bvs, cmp Cmp, cpx Cpx, cpy Cpy, dec Dec, eor Eor, inc Inc, jmp Jmp, jsr Jsr,
    lda Lda, ldx Ldx, ldy Ldy, lsr Lsr, ora Ora, rol Rol, ror Ror, sbc Sbc, sta Sta, stx Stx,
    sty Sty
}

macro_rules! implied {
    ($($function:ident $mnemonic:ident),*) => {$(
        pub fn $function() -> Instruction {
            Instruction::implied(Mnemonic::$mnemonic)
        }
    )*};
}

implied! {
    brk Brk, clc Clc, cld Cld, cli Cli, clv Clv, dex Dex, dey Dey, inx Inx, iny Iny, nop Nop,
    pha Pha, php Php, pla Pla, plp Plp, rti Rti, rts Rts, sec Sec, sed Sed, sei Sei, tax Tax,
    tay Tay, tsx Tsx, txa Txa, txs Txs, tya Tya
}
