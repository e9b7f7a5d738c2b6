//! Turns one checked function into the byte IR, with the functions that it inlines.
//!
//! A value is computed in just the bytes that are wanted of it, and straight into the place that
//! wants it. An operand is left in memory until its step reads it, so it is copied first if a call
//! lies between.

mod areas;
mod arithmetic;
mod calls;
mod conditions;
mod places;
mod statements;
mod values;

use cranelift_entity::PrimaryMap;
use rpg64_language::Range;
use rpg64_language::rules::program::{Function, FunctionId, LocalId, Program};

use super::call_graph::CallGraph;
use super::cells::{Byte, CellId, Cells, Role, Slot};
use super::ir::{Block, BlockId, Body, Compute, ENTRY, Exit, Step, Test};
use super::signature::{Location, PerRegister, REGISTERS, Signatures};

/// For a function with no convention, this also settles where its signature has the result.
pub fn lower(
    program: &Program,
    graph: &CallGraph,
    signatures: &mut Signatures,
    cells: &mut Cells,
    id: FunctionId,
) -> Body {
    let function = &program.functions[id];
    if function.convention.is_none() {
        calls::choose_result(function, id, &mut signatures[id], cells);
    }
    let scope = Scope::new(function, id, cells, Outcome::Dropped { next: ENTRY });
    let blocks = PrimaryMap::new();
    let mut lowering =
        Lowering { program, graph, signatures, cells, owner: id, blocks, current: ENTRY, scope };
    lowering.current = lowering.new_block();
    lowering.function(function)
}

struct Lowering<'a> {
    program: &'a Program,
    graph: &'a CallGraph,
    signatures: &'a Signatures,
    cells: &'a mut Cells,
    owner: FunctionId,
    blocks: PrimaryMap<BlockId, Block>,
    current: BlockId,
    scope: Scope<'a>,
}

/// The function whose statements are being lowered: the owner, or one that it inlines.
struct Scope<'a> {
    function: &'a Function,
    locals: PrimaryMap<LocalId, CellId>,
    loops: Vec<LoopTargets>,
    outcome: Outcome,
}

#[derive(Clone, Copy)]
struct LoopTargets {
    on_continue: BlockId,
    on_break: BlockId,
    /// It is in a `fast` function, and has many rounds.
    is_hot: bool,
}

/// What `return` does with its value.
#[derive(Clone)]
enum Outcome {
    Dropped { next: BlockId },
    Stored { to: Vec<Byte>, range: Range, next: BlockId },
    Tested(Fork),
}

/// Where a condition leads.
#[derive(Clone, Copy)]
struct Fork {
    yes: BlockId,
    no: BlockId,
}

/// A value in as many bytes as its range needs.
#[derive(Clone)]
struct Number {
    bytes: Vec<Byte>,
    range: Range,
}

impl Fork {
    fn negated(self) -> Self {
        Self { yes: self.no, no: self.yes }
    }
}

impl Number {
    fn constant(value: i64) -> Self {
        let range = Range::only(value);
        Self { bytes: constant_bytes(value, range.bytes()), range }
    }

    fn top(&self) -> Byte {
        self.bytes[self.bytes.len() - 1]
    }
}

fn constant_bytes(value: i64, width: usize) -> Vec<Byte> {
    (0..width).map(|number| Byte::Constant((value >> (8 * number).min(63)) as u8)).collect()
}

/// What is left of `range` where the value must also lie in `wanted`.
fn narrowed(range: Range, wanted: Range) -> Range {
    let both = range.intersect(wanted);
    if both.is_empty() { wanted } else { both }
}

impl<'a> Scope<'a> {
    fn new(function: &'a Function, owner: FunctionId, cells: &mut Cells, outcome: Outcome) -> Self {
        let locals =
            function.locals.values().map(|local| cells.temporary(owner, &local.name, local.range.bytes()));
        Self { function, locals: locals.collect(), loops: Vec::new(), outcome }
    }
}

impl<'a> Lowering<'a> {
    fn function(mut self, function: &'a Function) -> Body {
        let signature = &self.signatures[self.owner];
        let mut arrivals = [None; 3];
        let mut free_parameters = Vec::new();
        let parameters = Vec::from_iter(function.locals.keys().take(function.parameters));
        for (number, local) in parameters.into_iter().enumerate() {
            let bytes = self.local(local);
            if function.convention.is_none() {
                free_parameters.extend(bytes.iter().filter_map(|byte| byte.slot()));
                continue;
            }
            for (byte, location) in bytes.into_iter().zip(&signature.parameters[number]) {
                match *location {
                    Location::Register(register) => arrivals[register as usize] = byte.slot(),
                    Location::Memory(slot) => self.copy_byte(byte, Byte::Direct(slot)),
                    Location::Nowhere => {}
                }
            }
        }
        let kept = self.set_kept_registers_aside(&mut arrivals);
        if function.catches_leave {
            self.push(Step::CatchLeave);
        }
        self.scope.outcome = self.own_outcome(kept);
        self.body();
        let result_slots = signature.result_slots().filter(|slot| self.cells.is_temporary(*slot)).collect();
        Body { function: self.owner, blocks: self.blocks, arrivals, free_parameters, result_slots }
    }

    /// A register that must be kept is a value that arrives in it and is returned in it.
    fn set_kept_registers_aside(
        &mut self,
        arrivals: &mut PerRegister<Option<Slot>>,
    ) -> PerRegister<Option<Byte>> {
        REGISTERS.map(|register| {
            if !self.signatures[self.owner].keeps[register as usize] {
                return None;
            }
            let kept = self.temporary_slot();
            if let Some(parameter) = arrivals[register as usize].replace(kept) {
                self.copy_byte(Byte::Direct(parameter), Byte::Direct(kept));
            }
            Some(Byte::Direct(kept))
        })
    }

    /// Makes the blocks that return from the owner, with `values` in the registers besides any
    /// result.
    fn own_outcome(&mut self, mut values: PerRegister<Option<Byte>>) -> Outcome {
        let signature = &self.signatures[self.owner];
        if signature.answer.is_some() {
            let yes = self.block_with(Exit::Return { values, answer: Some(true) });
            let no = self.block_with(Exit::Return { values, answer: Some(false) });
            return Outcome::Tested(Fork { yes, no });
        }
        let mut to = Vec::new();
        for location in &signature.result {
            let byte = Byte::Direct(location.slot().unwrap_or_else(|| self.temporary_slot()));
            if let Location::Register(register) = location {
                values[*register as usize] = Some(byte);
            }
            to.push(byte);
        }
        let next = self.block_with(Exit::Return { values, answer: None });
        match self.scope.function.result {
            Some(range) => Outcome::Stored { to, range, next },
            None => Outcome::Dropped { next },
        }
    }

    fn body(&mut self) {
        self.statements(&self.scope.function.body);
        match self.scope.outcome {
            Outcome::Dropped { next } => self.jump(next),
            _ => self.end(Exit::Unreachable),
        }
    }

    fn new_block(&mut self) -> BlockId {
        self.block_with(Exit::Unreachable)
    }

    fn block_with(&mut self, exit: Exit) -> BlockId {
        self.blocks.push(Block { steps: Vec::new(), exit })
    }

    fn new_fork(&mut self) -> Fork {
        Fork { yes: self.new_block(), no: self.new_block() }
    }

    fn push(&mut self, step: Step) {
        self.blocks[self.current].steps.push(step);
    }

    /// Ends the current block. What follows is unreachable until `current` is set again.
    fn end(&mut self, exit: Exit) {
        self.blocks[self.current].exit = exit;
        self.current = self.new_block();
    }

    fn jump(&mut self, target: BlockId) {
        self.end(Exit::Jump(target));
    }

    /// Runs on into `target`, and goes on there.
    fn enter(&mut self, target: BlockId) {
        self.blocks[self.current].exit = Exit::Jump(target);
        self.current = target;
    }

    fn test(&mut self, test: Test, Fork { yes, no }: Fork) {
        self.end(Exit::Branch { test, yes, no });
    }

    /// Lets `decide` branch to `target`, which is its fork's `yes`, and goes on where it does not.
    fn leave_if(&mut self, target: BlockId, decide: impl FnOnce(&mut Self, Fork)) {
        let next = self.new_block();
        decide(self, Fork { yes: target, no: next });
        self.current = next;
    }

    fn temporary(&mut self, bytes: usize) -> Vec<Byte> {
        let cell = self.cells.temporary(self.owner, "", bytes);
        self.bytes_of(cell)
    }

    fn temporary_slot(&mut self) -> Slot {
        Slot::first(self.cells.temporary(self.owner, "", 1))
    }

    fn local(&self, local: LocalId) -> Vec<Byte> {
        self.bytes_of(self.scope.locals[local])
    }

    fn bytes_of(&self, cell: CellId) -> Vec<Byte> {
        (0..self.cells.all[cell].bytes as i32).map(|offset| Byte::Direct(Slot { cell, offset })).collect()
    }

    fn copy_byte(&mut self, to: Byte, from: Byte) {
        self.push(Step::Compute(Compute::copy(to, from)));
    }

    /// The same value in new temporaries. `simplify` drops the copies that turn out to be needless.
    fn copied(&mut self, bytes: &[Byte]) -> Vec<Byte> {
        let copies = self.temporary(bytes.len());
        copies.iter().zip(bytes).for_each(|(to, from)| self.copy_byte(*to, *from));
        copies
    }

    /// The same value where no call can change it, and where reading it needs no index.
    fn held(&mut self, bytes: Vec<Byte>) -> Vec<Byte> {
        let is_own = |slot| self.cells.role(slot) == Role::Temporary(self.owner);
        let is_safe = |byte: &Byte| byte.is_immediate() || byte.slot().is_some_and(is_own);
        if bytes.iter().all(is_safe) { bytes } else { self.copied(&bytes) }
    }
}
