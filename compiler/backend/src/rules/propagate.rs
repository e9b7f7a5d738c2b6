//! Replaces a temporary by what it is known to hold: a constant, another byte, or a result worked
//! out before.
//!
//! It takes and gives the byte IR. What is known flows along the blocks, and a join keeps what all
//! its ways agree on.

use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::cells::{Byte, Cells, Role, Slot, ZERO};
use super::ir::{BlockId, Body, Compute, ENTRY, Exit, Operation, Step, Test};
use super::signature::Signatures;
use rpg64_language::rules::program::FunctionId;

/// `slot` holds `a operation b`.
#[derive(Clone, Copy, PartialEq)]
struct Fact {
    slot: Slot,
    operation: Operation,
    a: Byte,
    b: Byte,
}

struct Propagation<'a> {
    function: FunctionId,
    signatures: &'a Signatures,
    cells: &'a Cells,
    reads: FxHashMap<Slot, u32>,
    pointers: FxHashSet<Slot>,
    facts: Vec<Fact>,
}

/// Says whether anything changed.
pub fn propagate(body: &mut Body, signatures: &Signatures, cells: &Cells) -> bool {
    let order = body.order();
    let function = body.function;
    let (reads, pointers) = Default::default();
    let mut this = Propagation { function, signatures, cells, reads, pointers, facts: Vec::new() };
    this.count_reads(body, &order);
    let mut at_start = this.facts_at_starts(body, &order);
    let mut has_changed = false;
    for id in order {
        this.facts = at_start[id].take().unwrap_or_default();
        for step in &mut body.blocks[id].steps {
            let simpler = this.rewrite(*step);
            has_changed |= simpler != *step;

            *step = simpler;
            this.learn(step);
        }
        let mut exit = this.rewrite_exit(body.blocks[id].exit);
        let equal = match exit {
            Exit::Branch { test: Test::Equal(Byte::Direct(slot), a @ Byte::Constant(_)), yes, no }
                if yes != no =>
            {
                Some((yes, Fact { slot, operation: Operation::Copy, a, b: ZERO }))
            }
            _ => None,
        };
        exit.redirect(|target| {
            let learnt =
                equal.filter(|(yes, fact)| *yes == target && !cells.is_volatile(Byte::Direct(fact.slot)));
            this.past_settled_branches(body, target, learnt.map(|(_, fact)| fact))
        });
        has_changed |= exit != body.blocks[id].exit;
        body.blocks[id].exit = exit;
    }
    has_changed
}

impl Propagation<'_> {
    fn count_reads(&mut self, body: &Body, order: &[BlockId]) {
        for block in order.iter().map(|id| &body.blocks[*id]) {
            let mut note_pointer = |byte: Byte| {
                if let Byte::Indirect { pointer, .. } = byte {
                    self.pointers.extend([pointer, pointer.plus(1)]);
                }
            };
            block.exit.operands().for_each(&mut note_pointer);
            let mut count = |slot| *self.reads.entry(slot).or_default() += 1;
            body.for_each_slot_read_by(&block.exit, &mut count);
            for step in &block.steps {
                step.for_each_slot_read(self.signatures, &mut count);
                step.for_each_operand(self.signatures, &mut note_pointer);
                step.for_each_target(self.signatures, &mut note_pointer);
            }
        }
    }

    fn facts_at_starts(
        &mut self,
        body: &Body,
        order: &[BlockId],
    ) -> SecondaryMap<BlockId, Option<Vec<Fact>>> {
        let mut at_start = SecondaryMap::<BlockId, Option<Vec<Fact>>>::new();
        at_start[ENTRY] = Some(Vec::new());
        let mut has_shrunk = true;
        while std::mem::take(&mut has_shrunk) {
            let mut is_done = SecondaryMap::<BlockId, bool>::new();
            for &id in order {
                is_done[id] = true;
                self.facts = at_start[id].clone().unwrap_or_default();
                body.blocks[id].steps.iter().for_each(|step| self.learn(step));
                // An indexed read is moved only within its block, where its index is likely still
                // at hand.
                self.facts.retain(|fact| fact.a.is_simple() || self.pointers.contains(&fact.slot));
                for next in body.blocks[id].exit.successors() {
                    let known = at_start[next].get_or_insert_with(|| self.facts.clone());
                    let count = known.len();
                    known.retain(|fact| self.facts.contains(fact));
                    has_shrunk |= is_done[next] && known.len() < count;
                }
            }
        }
        at_start
    }

    fn learn(&mut self, step: &Step) {
        let cells = self.cells;
        step.for_each_target(self.signatures, |written| {
            let is_stale = |fact: &Fact| {
                cells.disturbs(written, Byte::Direct(fact.slot))
                    || cells.disturbs(written, fact.a)
                    || cells.disturbs(written, fact.b)
            };
            self.facts.retain(|fact| !is_stale(fact));
        });
        match *step {
            Step::Compute(Compute {
                operation,
                to: Some(to @ Byte::Direct(slot)),
                a,
                b,
                takes_carry,
                ..
            }) => {
                let lasts = |byte| !cells.is_volatile(byte) && !cells.disturbs(to, byte);
                let is_own = cells.role(slot) == Role::Temporary(self.function);
                let is_set_variable = operation == Operation::Copy
                    && a.is_immediate()
                    && cells.role(slot) == Role::Number
                    && !cells.is_volatile(to);
                if (is_own || is_set_variable) && !takes_carry && lasts(a) && lasts(b) {
                    self.facts.push(Fact { slot, operation, a, b });
                }
            }
            Step::Call { callee, .. } => {
                let writes = &self.signatures[callee].writes;
                let lasts = |byte| !writes.disturb(byte, self.function, cells);
                // After a call, only a plain copy is cheaper to read again than to keep.
                let is_plain = |fact: &Fact| fact.operation == Operation::Copy && fact.a.is_simple();
                let is_wanted = |fact: &Fact| is_plain(fact) || self.pointers.contains(&fact.slot);
                self.facts.retain(|fact| {
                    is_wanted(fact) && lasts(Byte::Direct(fact.slot)) && lasts(fact.a) && lasts(fact.b)
                });
            }
            Step::Forget => self.facts.clear(),
            Step::Compute(_) | Step::CatchLeave => {}
        }
    }

    /// What a slot is a copy of.
    fn source(&self, slot: Slot) -> Option<Byte> {
        let is_copy = |fact: &&Fact| fact.slot == slot && fact.operation == Operation::Copy;
        self.facts.iter().find(is_copy).map(|fact| fact.a)
    }

    /// The same value, in a byte that needs no index.
    fn simple(&self, mut byte: Byte) -> Byte {
        while let Some(source) =
            byte.slot().and_then(|slot| self.source(slot)).filter(|source| source.is_simple())
        {
            byte = source;
        }
        byte
    }

    fn operand(&self, byte: Byte) -> Byte {
        let Byte::Direct(slot) = byte else { return self.place(byte) };
        match self.source(slot) {
            Some(source) if !source.is_simple() && self.reads.get(&slot) == Some(&1) => source,
            _ => self.simple(byte),
        }
    }

    /// The same place, with its index and its pointer simplified.
    fn place(&self, byte: Byte) -> Byte {
        match byte {
            Byte::Indexed { base, index } => match self.simple(Byte::Direct(index)) {
                Byte::Constant(offset) => Byte::Direct(base.plus(offset.into())),
                Byte::Direct(index) => Byte::Indexed { base, index },
                _ => byte,
            },
            Byte::Indirect { mut pointer, mut index, mut offset } => {
                match index.map(|index| self.simple(Byte::Direct(index))) {
                    Some(Byte::Constant(more)) => (index, offset) = (None, offset.wrapping_add(more)),
                    Some(Byte::Direct(slot)) => index = Some(slot),
                    _ => {}
                }
                match [pointer, pointer.plus(1)].map(|slot| self.simple(Byte::Direct(slot))) {
                    [Byte::Direct(low), Byte::Direct(high)]
                        if high == low.plus(1) && self.cells.can_be_pointer(low) =>
                    {
                        pointer = low;
                    }
                    [Byte::Address { of, is_high: false }, Byte::Address { of: other, is_high: true }]
                        if of == other =>
                    {
                        let base = of.plus(offset.into());
                        return index.map_or(Byte::Direct(base), |index| Byte::Indexed { base, index });
                    }
                    _ => {}
                }
                Byte::Indirect { pointer, index, offset }
            }
            _ => byte,
        }
    }

    fn rewrite(&self, step: Step) -> Step {
        match step {
            Step::Compute(compute) => {
                let to = compute.to.map(|to| self.place(to));
                // `inc` is shorter than a store of what it gives, and keeps to one cell.
                let is_sum = matches!(compute.operation, Operation::Add | Operation::Subtract);
                if is_sum
                    && compute.to == Some(compute.a)
                    && compute.a.is_simple()
                    && compute.b == Byte::Constant(1)
                {
                    return step;
                }
                let compute =
                    Compute { to, a: self.operand(compute.a), b: self.operand(compute.b), ..compute };
                match (to, self.known_result(&compute)) {
                    (Some(to), Some(result)) => Step::Compute(Compute::copy(to, result)),
                    _ => Step::Compute(compute),
                }
            }
            Step::Call { callee, arguments, results } => {
                let arguments = arguments.map(|argument| argument.map(|byte| self.simple(byte)));
                Step::Call { callee, arguments, results }
            }
            Step::Forget | Step::CatchLeave => step,
        }
    }

    /// A byte that already holds what a step would work out.
    fn known_result(&self, compute: &Compute) -> Option<Byte> {
        use Byte::Constant;
        let Compute { operation, a, b, .. } = *compute;

        if compute.takes_carry || compute.gives_carry {
            return None;
        }
        let folded = match (operation, a, b) {
            (Operation::Add, Constant(a), Constant(b)) => Constant(a.wrapping_add(b)),
            (Operation::Subtract, Constant(a), Constant(b)) => Constant(a.wrapping_sub(b)),
            (Operation::And, Constant(a), Constant(b)) => Constant(a & b),
            (Operation::Or, Constant(a), Constant(b)) => Constant(a | b),
            (Operation::Xor, Constant(a), Constant(b)) => Constant(a ^ b),
            (Operation::ShiftLeft, Constant(a), _) => Constant(a << 1),
            (Operation::ShiftRight, Constant(a), _) => Constant(a >> 1),
            (Operation::And, ZERO, _) | (Operation::And, _, ZERO) => ZERO,
            (Operation::And, Constant(u8::MAX), other) | (Operation::And, other, Constant(u8::MAX)) => other,
            (Operation::Add | Operation::Or | Operation::Xor, ZERO, other) => other,
            (Operation::Add | Operation::Subtract | Operation::Or | Operation::Xor, other, ZERO) => other,
            _ => {
                let is_pointer =
                    compute.to.and_then(Byte::slot).is_some_and(|slot| self.pointers.contains(&slot));
                let is_worth_keeping = operation != Operation::Copy || is_pointer && !a.is_simple();
                let is_same = |fact: &&Fact| fact.operation == operation && fact.a == a && fact.b == b;
                return self
                    .facts
                    .iter()
                    .find(is_same)
                    .filter(|_| is_worth_keeping)
                    .map(|fact| Byte::Direct(fact.slot));
            }
        };
        Some(folded)
    }

    fn rewrite_exit(&self, exit: Exit) -> Exit {
        match exit {
            Exit::Branch { test, yes, no } => {
                let test = match test {
                    Test::Flag(_) => test,
                    Test::Negative(a) => Test::Negative(self.operand(a)),
                    Test::Equal(a, b) => match [a, b].map(|byte| self.operand(byte)) {
                        [a, b] if a.is_immediate() => Test::Equal(b, a),
                        [a, b] => Test::Equal(a, b),
                    },
                    Test::AtLeast(a, b) => Test::AtLeast(self.operand(a), self.operand(b)),
                };
                let holds = match test {
                    Test::Negative(Byte::Constant(a)) => a >= 0x80,
                    Test::Equal(Byte::Constant(a), Byte::Constant(b)) => a == b,
                    Test::AtLeast(Byte::Constant(a), Byte::Constant(b)) => a >= b,
                    Test::AtLeast(_, ZERO) => true,
                    _ => return Exit::Branch { test, yes, no },
                };
                Exit::Jump(if holds { yes } else { no })
            }
            Exit::Return { values, answer } => {
                Exit::Return { values: values.map(|value| value.map(|byte| self.simple(byte))), answer }
            }
            _ => exit,
        }
    }

    /// Skips the blocks that only test what is known here, or is `learnt` on the way to them.
    fn past_settled_branches(&mut self, body: &Body, mut target: BlockId, learnt: Option<Fact>) -> BlockId {
        self.facts.splice(0..0, learnt);
        // The bound is for a loop with nothing in it.
        for _ in 0..body.blocks.len() {
            let block = &body.blocks[target];
            match self.rewrite_exit(block.exit) {
                Exit::Jump(next) if block.steps.is_empty() => target = next,
                _ => break,
            }
        }
        self.facts.drain(..usize::from(learnt.is_some()));
        target
    }
}
