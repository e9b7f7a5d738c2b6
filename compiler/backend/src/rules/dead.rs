//! Finds what machine code still needs at each point, and drops the instructions that give nothing
//! needed.
//!
//! Selection stores every value in its temporary. This is where most of those stores go.

use cranelift_entity::SecondaryMap;

use super::cells::Slot;
use super::ir::BlockId;
use super::liveness::Temporaries;
use super::machine::{End, Op, Operand, Routine, X, flag_resource};
use super::set::Set;
use super::signature::Signatures;

/// Each set holds registers and flags as `Resources`, and temporaries by their numbers.
pub struct Needs<'a> {
    signatures: &'a Signatures,
    temporaries: &'a Temporaries,
    pub at_start: SecondaryMap<BlockId, Set>,
}

impl<'a> Needs<'a> {
    pub fn of(
        routine: &Routine,
        order: &[BlockId],
        signatures: &'a Signatures,
        temporaries: &'a Temporaries,
    ) -> Self {
        let at_start = SecondaryMap::with_capacity(routine.blocks.len());
        let mut needs = Self { signatures, temporaries, at_start };

        loop {
            let mut has_grown = false;
            for &id in order.iter().rev() {
                let mut needed = needs.at_end(routine, id);
                routine.blocks[id].ops.iter().rev().for_each(|op| _ = needs.step_back(&mut needed, op));
                has_grown |= needs.at_start[id].absorb(&needed);
            }
            if !has_grown || !routine.may_loop {
                return needs;
            }
        }
    }

    /// What is needed after each instruction of a block.
    pub fn after_each(&self, routine: &Routine, id: BlockId) -> Vec<Set> {
        let mut needed = self.at_end(routine, id);
        let step = |op: &Op| {
            let after = needed.clone();
            self.step_back(&mut needed, op);
            after
        };
        let mut all = Vec::from_iter(routine.blocks[id].ops.iter().rev().map(step));
        all.reverse();
        all
    }

    pub fn at_end(&self, routine: &Routine, id: BlockId) -> Set {
        let end = routine.blocks[id].end;
        let mut needed = Set::default();
        routine.successors(id).for_each(|next| _ = needed.absorb(&self.at_start[next]));
        if matches!(end, End::Return | End::TailCall(_)) {
            needed.insert_low(routine.returned);
            routine.result_slots.iter().for_each(|slot| self.temporaries.insert(&mut needed, *slot));
        }
        match end {
            End::Dispatch(_) => needed.insert_low(X),
            End::Branch { flag, .. } => needed.insert_low(flag_resource(flag)),
            End::TailCall(callee) => {
                _ = self.step_back(&mut needed, &Op::call(callee, &self.signatures[callee]))
            }
            _ => {}
        }
        needed
    }

    /// Turns what is needed after `op` into what is needed before it, and says whether `op` itself
    /// is.
    pub fn step_back(&self, needed: &mut Set, op: &Op) -> bool {
        let temporary =
            if let Operand::Direct(slot) = op.operand { self.temporaries.number(slot) } else { None };
        let store_is_needed = op.stores() && temporary.is_none_or(|number| needed.contains(number));
        if !op.is_essential() && !store_is_needed && needed.low() & op.writes == 0 {
            return false;
        }
        needed.remove_low(op.writes);
        needed.insert_low(op.reads);
        let insert = |needed: &mut Set, slot: Slot| self.temporaries.insert(needed, slot);
        match (op.operand, temporary) {
            (_, Some(number)) if !op.only_stores() => needed.insert(number),
            (_, Some(number)) => needed.remove(number),
            (Operand::Indirect(pointer), _) => {
                [pointer, pointer.plus(1)].into_iter().for_each(|slot| insert(needed, slot))
            }
            (Operand::Function(callee), _) => {
                self.signatures[callee].result_slots().for_each(|slot| self.temporaries.remove(needed, slot));
                self.signatures[callee].parameter_slots().for_each(|slot| insert(needed, slot));
            }
            _ => {}
        }
        true
    }
}

/// Gives what the routine needs on entry.
pub fn drop_dead(routine: &mut Routine, signatures: &Signatures, temporaries: &Temporaries) -> Set {
    let order = routine.order();
    let mut needs = Needs::of(routine, &order, signatures, temporaries);
    for &id in &order {
        let mut needed = needs.at_end(routine, id);
        let ops = &mut routine.blocks[id].ops;
        ops.reverse();
        ops.retain(|op| needs.step_back(&mut needed, op));
        ops.reverse();
    }
    std::mem::take(&mut needs.at_start[order[0]])
}
