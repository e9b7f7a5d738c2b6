//! Pieces and their statements while they are being placed: how large each is, and its bytes.

use crate::Line;
use crate::expr::Expr;
use crate::image::Placed;
use crate::opcodes::{BRANCH_SENSE, JMP_ABSOLUTE, Mnemonic, Mode};
use crate::parser::{Piece, Statement};

/// A piece on its way to an address.
pub struct Slot<'p> {
    pub piece: &'p Piece<'p>,
    pub items: Vec<Item<'p>>,
}

impl<'p> Slot<'p> {
    pub fn new(piece: &'p Piece<'p>) -> Self {
        let item = |(line, statement): &'p (Line, Statement)| Item {
            line: *line,
            statement,
            address: 0,
            wide: false,
        };
        Self { piece, items: piece.statements.iter().map(item).collect() }
    }

    pub fn size(&self) -> usize {
        self.items.iter().map(Item::size).sum()
    }

    pub fn placed(&self) -> Placed {
        let label = &self.items[0];
        Placed {
            name: self.piece.name.clone(),
            segment: self.piece.segment.to_owned(),
            source: label.line.file.to_owned(),
            address: label.address as u16,
            size: self.size(),
        }
    }
}

pub struct Item<'p> {
    pub line: Line<'p>,
    pub statement: &'p Statement,
    pub address: usize,
    /// The short form does not reach: the address is past the zero page, or the branch too far.
    pub wide: bool,
}

impl Item<'_> {
    fn mode(&self, mnemonic: Mnemonic, written: Mode) -> Mode {
        let short = written.in_zero_page().filter(|short| mnemonic.opcode(*short).is_some());
        short.filter(|_| !self.wide).unwrap_or(written)
    }

    pub fn size(&self) -> usize {
        match self.statement {
            Statement::Label(_) => 0,
            Statement::Reserve(count) => *count,
            Statement::Data { width, values } => width * values.len(),
            Statement::Instruction { mode: Mode::Relative, .. } if self.wide => 5,
            Statement::Instruction { mnemonic, mode, .. } => 1 + self.mode(*mnemonic, *mode).operand_bytes(),
        }
    }

    pub fn branch_offset(&self, target: i64) -> i64 {
        target.saturating_sub(self.address as i64 + 2)
    }

    pub fn bytes(&self, value: &dyn Fn(&Expr) -> Result<i64, String>) -> Result<Vec<u8>, String> {
        match self.statement {
            Statement::Label(_) => Ok(Vec::new()),
            Statement::Reserve(count) => Ok(vec![0; *count]),
            Statement::Data { width, values } => {
                let each = values.iter().map(|expr| little_endian(value(expr)?, *width));
                Ok(each.collect::<Result<Vec<_>, _>>()?.concat())
            }
            Statement::Instruction { mnemonic, mode, operand } => {
                let (mode, operand) = (self.mode(*mnemonic, *mode), value(operand)?);
                let opcode = mnemonic.opcode(mode).ok_or("the instruction has no such addressing mode")?;
                match mode {
                    Mode::Relative if self.wide => {
                        Ok([vec![opcode ^ BRANCH_SENSE, 3, JMP_ABSOLUTE], little_endian(operand, 2)?]
                            .concat())
                    }
                    Mode::Relative => Ok(vec![opcode, self.branch_offset(operand) as u8]),
                    Mode::Indirect if operand & 0xFF == 0xFF => {
                        Err("the 6502 cannot jump through a vector that crosses a page".into())
                    }
                    _ => Ok([vec![opcode], little_endian(operand, mode.operand_bytes())?].concat()),
                }
            }
        }
    }
}

fn little_endian(value: i64, width: usize) -> Result<Vec<u8>, String> {
    if value >> (8 * width) == 0 {
        Ok(value.to_le_bytes()[..width].to_vec())
    } else {
        Err(format!("{value} does not fit {} bits", 8 * width))
    }
}
