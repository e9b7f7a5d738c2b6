//! The byte IR: a function as blocks of steps, each of which works on one byte.
//!
//! Steps name memory, never registers. Every value has a cell, and selection drops the stores and
//! loads that registers make needless.

use std::fmt::Write;

use cranelift_entity::{PrimaryMap, entity_impl};
use rpg64_language::rules::program::{FunctionId, Program};

use super::cells::{Byte, Cells, Slot, ZERO};
use super::signature::{PerRegister, Signatures};

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BlockId(u32);
entity_impl!(BlockId, "block");

/// Where every function starts. Nothing jumps to it.
pub const ENTRY: BlockId = BlockId(0);

pub struct Body {
    pub function: FunctionId,
    pub blocks: PrimaryMap<BlockId, Block>,
    /// The slots that take what the registers hold on entry, where a convention fixes that.
    pub arrivals: PerRegister<Option<Slot>>,
    /// The bytes of the parameters, where the back end is free to choose how they come.
    pub free_parameters: Vec<Slot>,
    /// The temporaries in which the caller finds the result.
    pub result_slots: Vec<Slot>,
}

#[derive(Clone, Debug)]
pub struct Block {
    pub steps: Vec<Step>,
    pub exit: Exit,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    Compute(Compute),
    /// Earlier steps have stored the arguments that go in memory. Those here are simple.
    Call {
        callee: FunctionId,
        arguments: PerRegister<Option<Byte>>,
        results: PerRegister<Option<Slot>>,
    },
    /// The steps before it changed variables behind their names.
    Forget,
    /// Notes the stack pointer for `Exit::Leave`.
    CatchLeave,
}

/// `to = a operation b`
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Compute {
    pub operation: Operation,
    /// With none, only the carry is wanted.
    pub to: Option<Byte>,
    pub a: Byte,
    pub b: Byte,
    /// It takes the carry of the last sum or shift in its block. Only copies lie between the two.
    pub takes_carry: bool,
    /// A later step or the block's exit takes its carry. `simplify` works this out.
    pub gives_carry: bool,
    /// As `gives_carry`, where the exit tests the overflow.
    pub gives_overflow: bool,
    /// The ranges show that nothing is carried or borrowed out of it.
    pub never_wraps: bool,
    /// It ends a difference of unsigned numbers that fits as a signed one.
    pub borrow_is_sign: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operation {
    Add,
    Subtract,
    /// The top byte of a signed comparison. Only the sign of its result means anything.
    SubtractSigned,
    And,
    Or,
    Xor,
    /// These three have no `b`.
    Copy,
    ShiftLeft,
    ShiftRight,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Exit {
    Jump(BlockId),
    Branch {
        test: Test,
        yes: BlockId,
        no: BlockId,
    },
    /// `values` are simple. `answer` is a result that goes in a flag.
    Return {
        values: PerRegister<Option<Byte>>,
        answer: Option<bool>,
    },
    Leave,
    /// Control never gets here.
    Unreachable,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Test {
    /// As the block's last call left it, or the carry or overflow of its last sum.
    Flag(Flag),
    Negative(Byte),
    Equal(Byte, Byte),
    AtLeast(Byte, Byte),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flag {
    Carry,
    Zero,
    Negative,
    /// It is tested only straight after a sum, and is never known.
    Overflow,
}

impl Compute {
    pub fn new(operation: Operation, to: Option<Byte>, a: Byte, b: Byte) -> Self {
        Self {
            operation,
            to,
            a,
            b,
            takes_carry: false,
            gives_carry: false,
            gives_overflow: false,
            never_wraps: false,
            borrow_is_sign: false,
        }
    }

    pub fn copy(to: Byte, from: Byte) -> Self {
        Self::new(Operation::Copy, Some(to), from, ZERO)
    }
}

impl Operation {
    pub fn sets_carry(self) -> bool {
        matches!(self, Self::Add | Self::Subtract | Self::SubtractSigned | Self::ShiftLeft | Self::ShiftRight)
    }

    pub fn commutes(self) -> bool {
        matches!(self, Self::Add | Self::And | Self::Or | Self::Xor)
    }
}

impl Step {
    /// Visits each byte that it reads.
    pub fn for_each_operand(&self, signatures: &Signatures, mut visit: impl FnMut(Byte)) {
        match self {
            Self::Compute(compute) => {
                visit(compute.a);
                visit(compute.b);
            }
            Self::Call { callee, arguments, .. } => {
                arguments.iter().flatten().copied().for_each(&mut visit);
                signatures[*callee].parameter_slots().map(Byte::Direct).for_each(visit);
            }
            Self::Forget | Self::CatchLeave => {}
        }
    }

    /// Visits each byte that it writes, but for a callee's variables.
    pub fn for_each_target(&self, signatures: &Signatures, mut visit: impl FnMut(Byte)) {
        match self {
            Self::Compute(compute) => compute.to.into_iter().for_each(visit),
            Self::Call { callee, results, .. } => {
                results.iter().flatten().copied().map(Byte::Direct).for_each(&mut visit);
                signatures[*callee].result_slots().map(Byte::Direct).for_each(visit);
            }
            Self::Forget | Self::CatchLeave => {}
        }
    }

    pub fn for_each_slot_read(&self, signatures: &Signatures, mut visit: impl FnMut(Slot)) {
        self.for_each_operand(signatures, |byte| byte.slots().for_each(&mut visit));
        self.for_each_target(signatures, |byte| byte.addressing().for_each(&mut visit));
    }
}

impl Exit {
    pub fn successors(&self) -> impl DoubleEndedIterator<Item = BlockId> + use<> {
        let targets = match *self {
            Self::Jump(target) => [Some(target), None],
            Self::Branch { yes, no, .. } => [Some(yes), Some(no)],
            _ => [None, None],
        };
        targets.into_iter().flatten()
    }

    pub fn redirect(&mut self, mut new_target: impl FnMut(BlockId) -> BlockId) {
        match self {
            Self::Jump(target) => *target = new_target(*target),
            Self::Branch { yes, no, .. } => {
                *yes = new_target(*yes);
                *no = new_target(*no);
            }
            _ => {}
        }
    }

    pub fn operands(&self) -> impl Iterator<Item = Byte> + use<> {
        let operands = match *self {
            Self::Branch { test: Test::Negative(a), .. } => [Some(a), None, None],
            Self::Branch { test: Test::Equal(a, b) | Test::AtLeast(a, b), .. } => [Some(a), Some(b), None],
            Self::Return { values, .. } => values,
            _ => [None; 3],
        };
        operands.into_iter().flatten()
    }
}

impl Body {
    pub fn for_each_slot_read_by(&self, exit: &Exit, mut visit: impl FnMut(Slot)) {
        exit.operands().flat_map(Byte::slots).for_each(&mut visit);
        if matches!(exit, Exit::Return { .. }) {
            self.result_slots.iter().copied().for_each(visit);
        }
    }

    pub fn order(&self) -> Vec<BlockId> {
        super::flow::reverse_postorder(self.blocks.len(), |block| self.blocks[block].exit.successors())
    }

    pub fn show(&self, program: &Program, cells: &Cells) -> String {
        let list = |bytes: &mut dyn Iterator<Item = Byte>| {
            Vec::from_iter(bytes.map(|byte| cells.show(byte))).join(", ")
        };
        let mut text = String::new();
        for id in self.order() {
            let block = &self.blocks[id];
            _ = writeln!(text, "{id}:");
            for step in &block.steps {
                _ = match *step {
                    Step::Compute(Compute { operation, to, a, b, takes_carry, .. }) => {
                        let is_unary = matches!(
                            operation,
                            Operation::Copy | Operation::ShiftLeft | Operation::ShiftRight
                        );
                        let operands = list(&mut [a, b].into_iter().take(if is_unary { 1 } else { 2 }));
                        let to = to.map_or("carry".to_owned(), |to| cells.show(to));
                        writeln!(
                            text,
                            "    {to} = {operation:?} {operands}{}",
                            if takes_carry { ", carry" } else { "" }
                        )
                    }
                    Step::Call { callee, arguments, results } => {
                        let arguments = list(&mut arguments.into_iter().flatten());
                        let results = list(&mut results.into_iter().flatten().map(Byte::Direct));
                        writeln!(text, "    {}({arguments}) -> ({results})", program.functions[callee].name)
                    }
                    other => writeln!(text, "    {other:?}"),
                };
            }
            let operands = list(&mut block.exit.operands());
            _ = match block.exit {
                Exit::Branch { test, yes, no } => {
                    let name = match test {
                        Test::Flag(flag) => format!("{flag:?}"),
                        Test::Negative(_) => "Negative".to_owned(),
                        Test::Equal(..) => "Equal".to_owned(),
                        Test::AtLeast(..) => "AtLeast".to_owned(),
                    };
                    writeln!(text, "    if {name}({operands}) {yes} else {no}")
                }
                Exit::Return { answer: Some(answer), .. } => {
                    writeln!(text, "    Return({operands}) {answer}")
                }
                Exit::Return { answer: None, .. } => writeln!(text, "    Return({operands})"),
                other => writeln!(text, "    {other:?}"),
            };
        }
        text
    }
}
