//! Pieces and their statements while they are being placed: how large each is, and its bytes.

use crate::code::Statement;
use crate::expr::Expr;
use crate::instruction::Instruction;
use crate::opcodes::{BRANCH_SENSE, JMP_ABSOLUTE, Mode};
use crate::program::Piece;

/// A branch over a `jmp`.
const WIDE_BRANCH_BYTES: usize = 5;

/// A piece on its way to an address.
#[derive(Clone, Debug)]
pub struct Slot {
    /// Its number in the program.
    pub piece: usize,
    /// One for each item of the piece.
    pub spots: Vec<Spot>,
}

/// Where a statement lies, and in which form.
#[derive(Clone, Copy, Debug)]
pub struct Spot {
    pub address: usize,
    pub size: usize,
    /// The short form does not reach: the address is past the zero page, or the branch too far.
    pub is_wide: bool,
}

impl Slot {
    pub fn new(number: usize, piece: &Piece) -> Self {
        let spot = |statement| Spot { address: 0, size: size(statement, false), is_wide: false };
        Self { piece: number, spots: piece.statements().map(spot).collect() }
    }

    pub fn address(&self) -> usize {
        self.spots[0].address
    }

    pub fn size(&self) -> usize {
        self.spots.iter().map(|spot| spot.size).sum()
    }
}

pub fn size(statement: &Statement, is_wide: bool) -> usize {
    match statement {
        Statement::Label(_) => 0,
        Statement::Reserve(count) => *count,
        Statement::Bytes(values) => values.len(),
        Statement::Words(values) => 2 * values.len(),
        Statement::Instruction(Instruction { mode: Mode::Relative, .. }) if is_wide => WIDE_BRANCH_BYTES,
        Statement::Instruction(instruction) => 1 + mode(instruction, is_wide).operand_bytes(),
    }
}

fn mode(instruction: &Instruction, is_wide: bool) -> Mode {
    let exists = |short: &Mode| instruction.mnemonic.opcode(*short).is_some();
    let short = instruction.mode.in_zero_page().filter(exists);
    short.filter(|_| !is_wide).unwrap_or(instruction.mode)
}

impl Spot {
    pub fn branch_offset(&self, target: i64) -> i64 {
        target.saturating_sub(self.address as i64 + 2)
    }

    /// Adds the statement's bytes to `out`.
    pub fn encode(
        &self,
        statement: &Statement,
        value: &dyn Fn(&Expr) -> Result<i64, String>,
        out: &mut Vec<u8>,
    ) -> Result<(), String> {
        match statement {
            Statement::Label(_) => {}
            Statement::Reserve(count) => out.resize(out.len() + count, 0),
            Statement::Bytes(values) => values.iter().try_for_each(|expr| put(value(expr)?, 1, out))?,
            Statement::Words(values) => values.iter().try_for_each(|expr| put(value(expr)?, 2, out))?,
            Statement::Instruction(instruction) => {
                let operand = value(&instruction.operand)?;
                let mode = mode(instruction, self.is_wide);
                let opcode = instruction.mnemonic.opcode(mode);
                let opcode = opcode.ok_or("the instruction has no such addressing mode")?;
                match mode {
                    Mode::Relative if self.is_wide => {
                        out.extend([opcode ^ BRANCH_SENSE, 3, JMP_ABSOLUTE]);
                        put(operand, 2, out)?;
                    }
                    Mode::Relative => out.extend([opcode, self.branch_offset(operand) as u8]),
                    Mode::Indirect if operand & 0xFF == 0xFF => {
                        return Err("the 6502 cannot jump through a vector that crosses a page".into());
                    }
                    _ => {
                        out.push(opcode);
                        put(operand, mode.operand_bytes(), out)?;
                    }
                }
            }
        }
        Ok(())
    }
}

/// Adds `value` as `width` bytes, the lowest first.
fn put(value: i64, width: usize, out: &mut Vec<u8>) -> Result<(), String> {
    if value >> (8 * width) != 0 {
        return Err(format!("{value} does not fit {} bits", 8 * width));
    }
    out.extend(&value.to_le_bytes()[..width]);
    Ok(())
}
