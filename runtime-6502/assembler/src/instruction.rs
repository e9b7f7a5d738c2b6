//! One instruction of the 6502, with an operand that the linker has yet to work out.

use std::fmt;

use crate::expr::{Expr, Name};
use crate::opcodes::{Mnemonic, Mode};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Instruction {
    pub mnemonic: Mnemonic,
    /// An address counts as absolute. The linker picks the form for the zero page where it can.
    pub mode: Mode,
    /// 0 if the mode is `Implied`.
    pub operand: Expr,
}

/// An expression with its addressing mode. A plain expression converts to an address.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Operand {
    pub mode: Mode,
    pub value: Expr,
}

impl Operand {
    pub const NONE: Self = Self { mode: Mode::Implied, value: Expr::Number(0) };
}

impl<T: Into<Expr>> From<T> for Operand {
    fn from(address: T) -> Self {
        Self { mode: Mode::Absolute, value: address.into() }
    }
}

impl Expr {
    /// `self,x`
    pub fn x(self) -> Operand {
        Operand { mode: Mode::AbsoluteX, value: self }
    }

    /// `self,y`
    pub fn y(self) -> Operand {
        Operand { mode: Mode::AbsoluteY, value: self }
    }

    /// `(self)`
    pub fn indirect(self) -> Operand {
        Operand { mode: Mode::Indirect, value: self }
    }

    /// `(self,x)`
    pub fn indirect_x(self) -> Operand {
        Operand { mode: Mode::IndirectX, value: self }
    }

    /// `(self),y`
    pub fn indirect_y(self) -> Operand {
        Operand { mode: Mode::IndirectY, value: self }
    }
}

impl Instruction {
    /// A branch takes its target as an address.
    pub fn new(mnemonic: Mnemonic, operand: impl Into<Operand>) -> Self {
        let Operand { mode, value } = operand.into();
        let is_relative = mode == Mode::Absolute && mnemonic.is_branch();
        Self { mnemonic, mode: if is_relative { Mode::Relative } else { mode }, operand: value }
    }

    pub fn implied(mnemonic: Mnemonic) -> Self {
        Self::new(mnemonic, Operand::NONE)
    }

    /// Whether it branches, jumps or calls to its operand.
    pub fn goes_to_operand(&self) -> bool {
        let is_jump = matches!(self.mnemonic, Mnemonic::Jmp | Mnemonic::Jsr);
        self.mode == Mode::Relative || (is_jump && self.mode == Mode::Absolute)
    }

    /// The label that it branches, jumps or calls to.
    pub fn target(&self) -> Option<&Name> {
        self.operand.as_name().filter(|_| self.goes_to_operand())
    }

    /// Whether the processor never goes on from it to the next instruction.
    pub fn ends_flow(&self) -> bool {
        matches!(self.mnemonic, Mnemonic::Jmp | Mnemonic::Rts | Mnemonic::Rti)
    }
}

impl fmt::Display for Instruction {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mnemonic = self.mnemonic.name();
        if self.mode == Mode::Implied {
            return write!(out, "{mnemonic}");
        }
        let (before, after) = self.mode.punctuation();
        let operand = self.operand.to_string();
        // An address that starts with a bracket would be read as indirect.
        let guard = if before.is_empty() && operand.starts_with('(') { "0+" } else { "" };
        write!(out, "{mnemonic} {before}{guard}{operand}{after}")
    }
}
