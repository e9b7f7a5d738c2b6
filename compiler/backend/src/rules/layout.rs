//! Writes a routine as the linker's instructions, with the branches and jumps that the order of its
//! blocks needs.

use cranelift_entity::SecondaryMap;
use rpg64_assembler::code::{
    Code, Expr, at, bvc, bytes, code, eor, imm, imm_high, imm_low, jmp, label, lda, pha, rts,
};
use rpg64_assembler::{Instruction, Mnemonic};
use rpg64_language::rules::program::{FunctionId, Program, Register};

use super::cells::{Byte, Cells, Slot};

use super::ir::{BlockId, Flag};
use super::machine::{End, FLAGS, Flags, Op, Operand, Routine};
use super::placement::{Placement, Target};

/// A little less than a branch reaches, since sizes here are not quite the linker's.
const BRANCH_REACH: u32 = 120;

#[derive(Clone, Copy)]
enum Line {
    /// Of a block.
    Start,
    Op(Op),
    Branch {
        flag: Flag,
        is_set: bool,
        target: Target,
    },
    /// A branch on one of the known flags does as well, if it reaches.
    Jump {
        target: BlockId,
        known: Flags,
    },
    TailCall(FunctionId),
    Return,
    /// The code that jumps by a table, and then that table.
    Dispatch(usize),
}

pub struct Layout<'a> {
    routine: &'a Routine,
    cells: &'a Cells,
    placement: Placement<'a>,
    lines: Vec<Line>,
    starts: SecondaryMap<BlockId, usize>,
}

impl<'a> Layout<'a> {
    pub fn new(routine: &'a Routine, cells: &'a Cells, is_fast: bool) -> Self {
        let placement = Placement::new(routine, is_fast);
        let order = placement.order();
        let mut layout = Self { routine, cells, placement, lines: Vec::new(), starts: SecondaryMap::new() };
        for (position, &id) in order.iter().enumerate() {
            let block = &routine.blocks[id];
            layout.starts[id] = layout.lines.len();
            layout.lines.push(Line::Start);
            layout.lines.extend(block.ops.iter().copied().map(Line::Op));
            layout.add_end(id, order.get(position + 1).copied());
        }
        let wants_return =
            |line: &Line| matches!(line, Line::Branch { target: Target::Return, .. } | Line::Dispatch(_));
        if layout.lines.iter().any(wants_return)
            && !layout.lines.iter().any(|line| matches!(line, Line::Return))
        {
            layout.lines.push(Line::Return);
        }
        layout
    }

    fn add_end(&mut self, id: BlockId, next: Option<BlockId>) {
        let known = self.placement.known[id];
        match self.placement.end_before(id, next) {
            End::Jump(target) => self.go_to(target, next, known),
            End::Branch { flag, set, clear } => {
                let is_set = self.placement.branches_when_set(set, clear, next);
                let (taken, other) = if is_set { (set, clear) } else { (clear, set) };
                self.lines.push(Line::Branch { flag, is_set, target: self.placement.target(taken) });
                self.go_to(other, next, known.with(flag, !is_set));
            }
            End::Return => self.lines.push(Line::Return),
            End::TailCall(callee) => self.lines.push(Line::TailCall(callee)),
            End::Dispatch(table) => self.lines.push(Line::Dispatch(table)),
            End::Stop => {}
        }
    }

    fn go_to(&mut self, target: BlockId, next: Option<BlockId>, known: Flags) {
        self.lines.push(match self.placement.target(target) {
            _ if Some(target) == next => return,
            Target::Function(callee) => Line::TailCall(callee),
            Target::Return => Line::Return,
            Target::Block(target) => Line::Jump { target, known },
        });
    }

    /// The line that a branch or jump from the line `from` goes to, if that is in this routine.
    fn line_of(&self, target: Target, from: usize, offsets: &[u32]) -> Option<usize> {
        match target {
            // Blocks that start at one place share a label.
            Target::Block(id) => {
                let start = self.starts[id];
                (start..self.lines.len())
                    .find(|line| !matches!(self.lines[*line], Line::Start))
                    .or(Some(start))
            }
            Target::Return => {
                let returns = (0..self.lines.len()).filter(|line| matches!(self.lines[*line], Line::Return));
                returns.min_by_key(|line| offsets[from].abs_diff(offsets[*line]))
            }
            Target::Function(_) => None,
        }
    }

    /// Where each line starts, and then where the last one ends, if `is_near` says which branches
    /// reach.
    fn offsets(&self, is_near: impl Fn(usize) -> bool) -> Vec<u32> {
        let mut offsets = vec![0];
        for (number, line) in self.lines.iter().enumerate() {
            let size = match line {
                Line::Start => 0,
                Line::Return => 1,
                Line::Dispatch(table) => 9 + 2 * self.routine.tables[*table].len() as u32,
                Line::Op(op) => op.bytes(self.cells),
                Line::Branch { target: Target::Function(_), .. } => 5,
                Line::Branch { .. } => {
                    if is_near(number) {
                        2
                    } else {
                        5
                    }
                }
                Line::Jump { known, .. } if is_near(number) && taken_branch(*known).is_some() => 2,
                Line::Jump { .. } | Line::TailCall(_) => 3,
            };
            offsets.push(offsets[number] + size);
        }
        offsets
    }

    fn reaches(&self) -> Vec<Reach> {
        let offsets = self.offsets(|_| true);
        let reach = |(from, to): (usize, Option<usize>)| Reach {
            to,
            is_near: to.is_some_and(|to| offsets[from].abs_diff(offsets[to]) <= BRANCH_REACH),
        };
        let destination = |from: usize| match self.lines[from] {
            Line::Branch { target, .. } => self.line_of(target, from, &offsets),
            Line::Jump { target, .. } => self.line_of(Target::Block(target), from, &offsets),
            _ => None,
        };
        let mut reaches = Vec::from_iter((0..self.lines.len()).map(|from| reach((from, destination(from)))));
        // A branch that falls short can go by way of a line that is sure to go on to the same
        // place.
        for from in 0..reaches.len() {
            let (Line::Branch { flag, is_set, .. }, Reach { to: Some(to), is_near: false }) =
                (self.lines[from], reaches[from])
            else {
                continue;
            };
            let goes_on = |via: &usize| {
                let is_sure = match self.lines[*via] {
                    Line::Branch { flag: other, is_set: when, .. } => other == flag && when == is_set,
                    Line::Jump { known, .. } => !reaches[*via].is_near || taken_branch(known).is_none(),
                    _ => false,
                };
                is_sure && *via != from && reaches[*via].to == Some(to) && reach((from, Some(*via))).is_near
            };
            if let Some(via) = (0..reaches.len()).filter(goes_on).min_by_key(|via| via.abs_diff(to)) {
                reaches[from] = Reach { to: Some(via), is_near: true };
            }
        }
        reaches
    }

    /// Near enough to compare two routines.
    pub fn bytes(&self) -> u32 {
        let reaches = self.reaches();
        self.offsets(|line| reaches[line].is_near)[self.lines.len()]
    }

    pub fn code(&self, program: &Program) -> Code {
        let reaches = self.reaches();
        let offsets = self.offsets(|_| true);
        let entry_line = |arm: &BlockId| self.line_of(self.placement.target(*arm), 0, &offsets);
        let mut labelled = Vec::from_iter(reaches.iter().filter_map(|reach| reach.to));
        labelled.extend(self.routine.tables.iter().flatten().filter_map(entry_line));
        labelled.sort_unstable();
        labelled.dedup();
        let name_of =
            |line: usize| labelled.binary_search(&line).ok().map(|number| format!("@l{}", number + 1));
        let function = |id: FunctionId| program.functions[id].name.as_str();

        let mut code = Code::default();
        for (number, (line, reach)) in self.lines.iter().zip(&reaches).enumerate() {
            code += name_of(number).map(label);
            let destination = || reach.to.and_then(name_of).unwrap_or_default();
            match *line {
                Line::Start => {}
                Line::Op(Op { mnemonic: Mnemonic::Bvc, .. }) => {
                    let has_sign = format!("@signed{number}");
                    code += code![bvc(&has_sign), eor(imm(0x80)), label(&has_sign)];
                }
                Line::Op(op) => code += instruction(op, self.cells, program),
                Line::Branch { flag, is_set, target: Target::Function(id) } => {
                    code += Instruction::new(branch(flag, is_set), function(id))
                }
                Line::Branch { flag, is_set, .. } => {
                    code += Instruction::new(branch(flag, is_set), destination())
                }
                Line::Jump { known, .. } => {
                    let mnemonic = taken_branch(known).filter(|_| reach.is_near);
                    code += Instruction::new(mnemonic.unwrap_or(Mnemonic::Jmp), destination());
                }
                Line::TailCall(id) => code += jmp(function(id)),
                Line::Return => code += rts(),
                Line::Dispatch(table) => {
                    let name = |arm: &BlockId| match self.placement.target(*arm) {
                        Target::Function(id) => function(id).to_owned(),
                        _ => entry_line(arm).and_then(name_of).unwrap_or_default(),
                    };
                    code += dispatch(table, Vec::from_iter(self.routine.tables[table].iter().map(name)));
                }
            }
        }
        code
    }
}

/// Where a line goes to, if anywhere, and whether a branch gets there.
#[derive(Clone, Copy)]
struct Reach {
    to: Option<usize>,
    is_near: bool,
}

/// `rts` goes to the address after the one on the stack.
fn dispatch(table: usize, arms: Vec<String>) -> Code {
    let [low, high] = ["low", "high"].map(|half| format!("@arms{table}_{half}"));
    let addresses = || arms.iter().map(|arm| at(arm) - 1);
    code![
        lda(at(&high).x()),
        pha(),
        lda(at(&low).x()),
        pha(),
        rts(),
        label(&low),
        bytes(addresses().map(|address| address.low())),
        label(&high),
        bytes(addresses().map(|address| address.high())),
    ]
}

/// A branch that is sure to be taken.
fn taken_branch(known: Flags) -> Option<Mnemonic> {
    FLAGS.into_iter().find_map(|flag| Some(branch(flag, known.get(flag)?)))
}

fn branch(flag: Flag, is_set: bool) -> Mnemonic {
    use Mnemonic::*;
    [[Bcc, Bcs], [Bne, Beq], [Bpl, Bmi], [Bvc, Bvs]][flag as usize][usize::from(is_set)]
}

fn instruction(op: Op, cells: &Cells, program: &Program) -> Instruction {
    let address = |slot: Slot| -> Expr {
        if slot.cell == cells.origin { at(slot.offset) } else { at(&cells.all[slot.cell].name) + slot.offset }
    };
    let operand = match op.operand {
        Operand::None => return Instruction::implied(op.mnemonic),
        Operand::Immediate(Byte::Constant(value)) => imm(value),
        Operand::Immediate(Byte::Address { of, is_high: false }) => imm_low(address(of)),
        Operand::Immediate(Byte::Address { of, is_high: true }) => imm_high(address(of)),
        Operand::Immediate(byte) => unreachable!("{byte:?} is not immediate"),
        Operand::Direct(slot) => address(slot).into(),
        Operand::Indexed(slot, Register::X) => address(slot).x(),
        Operand::Indexed(slot, _) => address(slot).y(),
        Operand::Indirect(pointer) => address(pointer).indirect_y(),
        Operand::Function(id) => at(&program.functions[id].name).into(),
    };
    Instruction::new(op.mnemonic, operand)
}
