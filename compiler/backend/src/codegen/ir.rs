//! The byte IR: one step for each operation on a byte, with the carries between them.
//!
//! Every jump goes forwards. Loops are sealed inside kernels.

use std::fmt;

use super::machine::{Alu, Cell, Instruction, Label, Register, Table};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Byte {
    Constant(u8),
    At(Cell),
    /// A table by its number, and the cell that indexes it.
    Entry(u16, Cell),
}

pub const ZERO: Byte = Byte::Constant(0);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Carry {
    Known(bool),
    /// The one that the last `Arithmetic` or `Rotate` left. No kernel or test lies between, and no label but
    /// that of a `Test::Compared`.
    Chained,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Test {
    Carry,
    Zero(Byte),
    Negative(Byte),
    Equal(Byte, Byte),
    /// As `Equal`, and the carry is then that of the first less the second.
    Compared(Byte, Byte),
    /// Bit 7 of the first less the second.
    NegativeDifference(Byte, Byte),
}

/// Ready-made instructions: a loop, or a call.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Kernel {
    pub code: Vec<Instruction>,
    /// In the accumulator.
    pub takes: Option<Byte>,
    pub gives: Vec<(Register, Cell)>,
    pub reads: Vec<Cell>,
    pub writes: Vec<Cell>,
    pub leaves: Option<bool>,
}

/// With no `out`, only the carry is wanted. `leaves` is that carry, if the ranges decide it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    Copy {
        out: Cell,
        from: Byte,
    },
    Arithmetic {
        subtracts: bool,
        out: Option<Cell>,
        a: Byte,
        b: Byte,
        carry: Carry,
        leaves: Option<bool>,
    },
    Rotate {
        left: bool,
        out: Option<Cell>,
        a: Byte,
        carry: Carry,
        leaves: Option<bool>,
    },
    Logic {
        logic: Alu,
        out: Cell,
        a: Byte,
        b: Byte,
    },
    /// The carry as 0 or 1, or else `as_sign`: 255 or 0.
    FromCarry {
        out: Cell,
        as_sign: bool,
    },
    /// 255 if bit 7 is set, else 0.
    SignOf {
        out: Cell,
        from: Byte,
    },
    Kernel(Box<Kernel>),
    Branch {
        test: Test,
        holds: bool,
        target: Label,
    },
    Jump(Label),
    Label(Label),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Program {
    pub steps: Vec<Step>,
    pub tables: Vec<Table>,
    pub result_bytes: u8,
    /// Labels from this number on are unused.
    pub labels: u32,
}

impl Byte {
    pub fn cell(self) -> Option<Cell> {
        if let Self::At(cell) | Self::Entry(_, cell) = self { Some(cell) } else { None }
    }

    fn cell_mut(&mut self) -> Option<&mut Cell> {
        if let Self::At(cell) | Self::Entry(_, cell) = self { Some(cell) } else { None }
    }
}

impl Step {
    /// The operands, and the cell of the outcome. A kernel has further cells.
    fn parts(&mut self) -> ([Option<&mut Byte>; 2], Option<&mut Cell>) {
        match self {
            Self::Copy { out, from } | Self::SignOf { out, from } => ([Some(from), None], Some(out)),
            Self::Arithmetic { out, a, b, .. } => ([Some(a), Some(b)], out.as_mut()),
            Self::Rotate { out, a, .. } => ([Some(a), None], out.as_mut()),
            Self::Logic { out, a, b, .. } => ([Some(a), Some(b)], Some(out)),
            Self::FromCarry { out, .. } => ([None, None], Some(out)),
            Self::Kernel(kernel) => ([kernel.takes.as_mut(), None], None),
            Self::Branch { test: Test::Zero(a) | Test::Negative(a), .. } => ([Some(a), None], None),
            Self::Branch {
                test: Test::Equal(a, b) | Test::Compared(a, b) | Test::NegativeDifference(a, b),
                ..
            } => ([Some(a), Some(b)], None),
            Self::Branch { test: Test::Carry, .. } | Self::Jump(_) | Self::Label(_) => ([None, None], None),
        }
    }

    pub fn reads(&self) -> Vec<Cell> {
        match self {
            Self::Kernel(kernel) => {
                kernel.reads.iter().copied().chain(kernel.takes.and_then(Byte::cell)).collect()
            }
            _ => self.clone().parts().0.into_iter().filter_map(|byte| byte?.cell()).collect(),
        }
    }

    pub fn writes(&self) -> Vec<Cell> {
        match self {
            Self::Kernel(kernel) => {
                kernel.writes.iter().chain(kernel.gives.iter().map(|(_, cell)| cell)).copied().collect()
            }
            _ => Vec::from_iter(self.clone().parts().1.copied()),
        }
    }

    pub fn rename(&mut self, new: impl Fn(Cell) -> Cell) {
        let (operands, out) = self.parts();
        operands
            .into_iter()
            .filter_map(|byte| byte?.cell_mut())
            .chain(out)
            .for_each(|cell| *cell = new(*cell));
        if let Self::Kernel(kernel) = self {
            let Kernel { code, gives, reads, writes, .. } = &mut **kernel;
            let named = code.iter_mut().filter_map(Instruction::cell_mut).chain(reads).chain(writes);
            named.chain(gives.iter_mut().map(|(_, cell)| cell)).for_each(|cell| *cell = new(*cell));
        }
    }

    /// Whether the carry is wanted before this step, given whether it is wanted after.
    pub fn needs_carry(&self, afterwards: bool) -> bool {
        match self {
            Self::Arithmetic { carry, .. } | Self::Rotate { carry, .. } => *carry == Carry::Chained,
            Self::FromCarry { .. } | Self::Branch { test: Test::Carry, .. } => true,
            Self::Branch { test: Test::Compared(..), .. } => false,
            _ => afterwards,
        }
    }
}

impl fmt::Display for Byte {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Constant(value) => value.fmt(out),
            Self::At(Cell::Temp(number)) => write!(out, "t{number}"),
            Self::At(Cell::Input(number, offset)) => write!(out, "input{number}[{offset}]"),
            Self::At(Cell::Result(offset)) => write!(out, "result[{offset}]"),
            Self::At(Cell::Math(operand, offset)) => {
                write!(out, "math_{}[{offset}]", char::from(b'a' + operand))
            }
            Self::Entry(table, index) => write!(out, "table{table}[{}]", Self::At(index)),
        }
    }
}

impl fmt::Display for Step {
    fn fmt(&self, text: &mut fmt::Formatter) -> fmt::Result {
        let list = |cells: Vec<Cell>| {
            Vec::from_iter(cells.iter().map(|cell| Byte::At(*cell).to_string())).join(", ")
        };
        let carried = |carry: &Carry| match carry {
            Carry::Known(set) => format!("carry {}", u8::from(*set)),
            Carry::Chained => "carry".to_owned(),
        };
        let value = match self {
            Self::Copy { from, .. } => from.to_string(),
            Self::Arithmetic { subtracts, a, b, carry, .. } => {
                format!("{a} {} {b}, {}", if *subtracts { '-' } else { '+' }, carried(carry))
            }
            Self::Rotate { left, a, carry, .. } => {
                format!("{a} rotated {}, {}", if *left { "left" } else { "right" }, carried(carry))
            }
            Self::Logic { logic, a, b, .. } => format!("{a} {logic:?} {b}").to_lowercase(),
            Self::FromCarry { as_sign, .. } => format!("carry{}", if *as_sign { " - 1" } else { "" }),
            Self::SignOf { from, .. } => format!("sign of {from}"),
            Self::Kernel(kernel) if let [Instruction::Call(call)] = kernel.code[..] => {
                return write!(text, "    call {} with {}", call.label(), list(self.reads()));
            }
            Self::Kernel(_) => format!("loop over {}", list(self.reads())),
            Self::Branch { test, holds, target } => {
                let test = match test {
                    Test::Carry => "carry".to_owned(),
                    Test::Zero(a) => format!("{a} == 0"),
                    Test::Negative(a) => format!("{a} < 0"),
                    Test::Equal(a, b) | Test::Compared(a, b) => format!("{a} == {b}"),
                    Test::NegativeDifference(a, b) => format!("{a} - {b} < 0"),
                };
                return write!(text, "    to l{} {} {test}", target.0, if *holds { "if" } else { "unless" });
            }
            Self::Jump(target) => return write!(text, "    to l{}", target.0),
            Self::Label(label) => return write!(text, "l{}:", label.0),
        };
        let outs = list(self.writes());
        write!(text, "    {} = {value}", if outs.is_empty() { "_" } else { &outs })
    }
}

impl fmt::Display for Program {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.steps.iter().try_for_each(|step| writeln!(out, "{step}"))
    }
}
