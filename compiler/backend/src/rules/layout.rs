//! Puts a routine's blocks in an order that needs few jumps, and writes it as the linker's instructions.

use cranelift_entity::SecondaryMap;
use rpg64_assembler::code::{Code, Expr, at, imm, imm_high, imm_low, label};
use rpg64_assembler::{Instruction, Mnemonic};
use rpg64_language::rules::program::{Flag, FunctionId, Program, Register};

use super::cells::{Byte, Cells, Slot};
use super::flags::known_flags;
use super::ir::{BlockId, ENTRY};
use super::machine::{End, FLAGS, Flags, Op, Operand, Routine};
use super::signature::Signatures;

/// A little less than a branch reaches, since sizes here are not quite the linker's.
const BRANCH_REACH: u32 = 120;

#[derive(Clone, Copy)]
enum Line {
    Start(BlockId),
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
}

#[derive(Clone, Copy)]
enum Target {
    Block(BlockId),
    /// Whichever `rts` is nearest.
    Return,
    Function(FunctionId),
}

pub struct Layout<'a> {
    routine: &'a Routine,
    cells: &'a Cells,
    lines: Vec<Line>,
}

impl<'a> Layout<'a> {
    pub fn new(routine: &'a Routine, signatures: &Signatures, cells: &'a Cells) -> Self {
        let known = known_flags(routine, signatures);
        let mut layout = Self { routine, cells, lines: Vec::new() };
        let order = layout.block_order(&known);
        for (position, &id) in order.iter().enumerate() {
            layout.add_block(id, order.get(position + 1).copied(), known[id], &order);
        }
        layout
    }

    /// Links blocks into chains that run on into each other, the links that save most first.
    fn block_order(&self, known: &SecondaryMap<BlockId, Flags>) -> Vec<BlockId> {
        let blocks = &self.routine.blocks;
        let flow = self.routine.flow();
        let mut links = Vec::new();
        for &from in &flow.order {
            for to in blocks[from].end.successors() {
                let saving = match blocks[from].end {
                    End::Jump(_) if known[from] == Flags::default() => 5,
                    End::Jump(_) => 4,
                    _ if self.bare_exit(to).is_some() => 1,
                    _ if flow.predecessors[to].len() == 1 => 3,
                    _ => 2,
                };
                links.push((from, to, saving));
            }
        }
        links.sort_by_key(|&(from, to, saving)| {
            std::cmp::Reverse((saving, flow.depth[from].min(flow.depth[to])))
        });
        let mut next = SecondaryMap::<BlockId, Option<BlockId>>::new();
        let mut is_followed_into = SecondaryMap::<BlockId, bool>::new();
        for (from, to, _) in links {
            let makes_ring = std::iter::successors(Some(to), |id| next[*id]).any(|id| id == from);
            if next[from].is_none() && !is_followed_into[to] && !makes_ring {
                next[from] = Some(to);
                is_followed_into[to] = true;
            }
        }
        let returns_elsewhere = |id: BlockId| {
            let is_laid_out =
                |other: BlockId| is_followed_into[other] || other == ENTRY || self.bare_exit(other).is_none();
            flow.order
                .iter()
                .any(|&other| other != id && blocks[other].end == End::Return && is_laid_out(other))
        };
        // Branches to a bare exit can go straight to another `rts`, or to the function that it jumps to.
        let is_needed = |id: BlockId| match self.bare_exit(id) {
            _ if id == ENTRY => true,
            Some(Target::Return) => !returns_elsewhere(id),
            Some(_) => flow.predecessors[id].len() > 1,
            None => true,
        };
        let heads = flow.order.iter().copied().filter(|id| !is_followed_into[*id] && is_needed(*id));
        heads.flat_map(|head| std::iter::successors(Some(head), |id| next[*id])).collect()
    }

    fn bare_exit(&self, id: BlockId) -> Option<Target> {
        let block = &self.routine.blocks[id];
        match block.end {
            End::Return if block.ops.is_empty() => Some(Target::Return),
            End::TailCall(callee) if block.ops.is_empty() => Some(Target::Function(callee)),
            _ => None,
        }
    }

    fn add_block(&mut self, id: BlockId, next: Option<BlockId>, known: Flags, order: &[BlockId]) {
        let block = &self.routine.blocks[id];
        self.lines.push(Line::Start(id));
        self.lines.extend(block.ops.iter().copied().map(Line::Op));
        match block.end {
            End::Jump(target) => self.go_to(target, next, known),
            End::Branch { flag, set, clear } => {
                let is_set = Some(set) != next && (Some(clear) == next || self.bare_exit(set).is_none());
                let (taken, other) = if is_set { (set, clear) } else { (clear, set) };
                let target = match self.bare_exit(taken) {
                    Some(Target::Function(_)) if order.contains(&taken) => Target::Block(taken),
                    bare => bare.unwrap_or(Target::Block(taken)),
                };
                self.lines.push(Line::Branch { flag, is_set, target });
                self.go_to(other, next, known.with(flag, !is_set));
            }
            End::Return => self.lines.push(Line::Return),
            End::TailCall(callee) => self.lines.push(Line::TailCall(callee)),
            End::Stop => {}
        }
    }

    fn go_to(&mut self, target: BlockId, next: Option<BlockId>, known: Flags) {
        self.lines.push(match self.bare_exit(target) {
            _ if Some(target) == next => return,
            Some(Target::Function(callee)) => Line::TailCall(callee),
            Some(_) => Line::Return,
            None => Line::Jump { target, known },
        });
    }

    /// Where each line starts, near enough.
    fn offsets(&self) -> Vec<u32> {
        let mut offset = 0;
        let advance = |line: &Line| {
            let bytes = match line {
                Line::Start(_) => 0,
                Line::Return => 1,
                Line::Op(op) => op.bytes(self.cells),
                Line::Branch { target: Target::Function(_), .. } => 5,
                Line::Branch { .. } => 2,
                Line::Jump { .. } | Line::TailCall(_) => 3,
            };
            offset += bytes;
            offset - bytes
        };
        self.lines.iter().map(advance).collect()
    }

    pub fn code(&self, program: &Program) -> Code {
        let offsets = self.offsets();
        let distance = |a: usize, b: usize| offsets[a].abs_diff(offsets[b]);
        let mut starts = SecondaryMap::<BlockId, usize>::new();
        for (number, line) in self.lines.iter().enumerate() {
            if let Line::Start(id) = line {
                // Blocks that start at one place share a label.
                starts[*id] = (number..self.lines.len())
                    .find(|at| !matches!(self.lines[*at], Line::Start(_)))
                    .unwrap_or(number);
            }
        }
        let nearest_return = |from: usize| {
            let returns = (0..self.lines.len()).filter(|line| matches!(self.lines[*line], Line::Return));
            returns.min_by_key(|line| distance(from, *line)).expect("one return is always laid out")
        };
        let destinations = Vec::from_iter(self.lines.iter().enumerate().map(|(number, line)| match *line {
            Line::Branch { target: Target::Block(id), .. } | Line::Jump { target: id, .. } => {
                Some(starts[id])
            }
            Line::Branch { target: Target::Return, .. } => Some(nearest_return(number)),
            _ => None,
        }));
        let mut labelled = Vec::from_iter(destinations.iter().flatten().copied());
        labelled.sort_unstable();
        labelled.dedup();
        let name_of =
            |line: usize| labelled.binary_search(&line).ok().map(|number| format!("@l{}", number + 1));
        let function = |id: FunctionId| program.functions[id].name.as_str();

        let mut code = Code::default();
        for (number, line) in self.lines.iter().enumerate() {
            code += name_of(number).map(label);
            let destination = || destinations[number].and_then(name_of).unwrap_or_default();
            code += match *line {
                Line::Start(_) => continue,
                Line::Op(op) => instruction(op, self.cells, program),
                Line::Branch { flag, is_set, target: Target::Function(id) } => {
                    Instruction::new(branch(flag, is_set), function(id))
                }
                Line::Branch { flag, is_set, .. } => Instruction::new(branch(flag, is_set), destination()),
                Line::Jump { target, known } => {
                    let taken = FLAGS.into_iter().find_map(|flag| Some(branch(flag, known.get(flag)?)));
                    let mnemonic = taken.filter(|_| distance(number, starts[target]) <= BRANCH_REACH);
                    Instruction::new(mnemonic.unwrap_or(Mnemonic::Jmp), destination())
                }
                Line::TailCall(id) => Instruction::new(Mnemonic::Jmp, function(id)),
                Line::Return => Instruction::implied(Mnemonic::Rts),
            };
        }
        code
    }
}

fn branch(flag: Flag, is_set: bool) -> Mnemonic {
    use Mnemonic::*;
    [[Bcc, Bcs], [Bne, Beq], [Bpl, Bmi]][flag as usize][usize::from(is_set)]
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
