//! Moves the store of a temporary past a branch, if only one way from that branch needs it.
//!
//! The other way is then quicker, and the temporary may fit on the stack.

use super::cells::Slot;
use super::dead::Needs;
use super::liveness::Temporaries;
use super::machine::{End, Op, Operand, Routine};
use super::signature::Signatures;

pub fn sink_stores(routine: &mut Routine, temporaries: &Temporaries, signatures: &Signatures) {
    let flow = routine.flow();
    // A block that a store moves into comes later, and what its own successors need has not
    // changed.
    let needs = Needs::of(routine, &flow.order, signatures, temporaries);
    for &id in &flow.order {
        let End::Branch { set, clear, .. } = routine.blocks[id].end else { continue };
        for index in (0..routine.blocks[id].ops.len()).rev() {
            let ops = &routine.blocks[id].ops;
            let Some(slot) = movable_store(&ops[index], &ops[index + 1..]) else { continue };
            let arm = match [set, clear].map(|arm| temporaries.is_in(&needs.at_start[arm], slot)) {
                [true, false] => set,
                [false, true] => clear,
                _ => continue,
            };
            // An arm with nothing in it would come to need a jump.
            if flow.predecessors[arm].len() == 1 && !routine.blocks[arm].ops.is_empty() {
                let store = routine.blocks[id].ops.remove(index);
                routine.blocks[arm].ops.insert(0, store);
            }
        }
    }
}

/// What `op` stores to, if it could as well come after all of `later`.
fn movable_store(op: &Op, later: &[Op]) -> Option<Slot> {
    let Operand::Direct(slot) = op.operand else { return None };
    let is_in_the_way = |other: &Op| {
        let uses_slot = match other.operand {
            Operand::Direct(other) | Operand::Indirect(other) => other.cell == slot.cell,
            operand => matches!(operand, Operand::Function(_)),
        };
        uses_slot || other.writes & op.reads != 0
    };
    (op.only_stores() && !later.iter().any(is_in_the_way)).then_some(slot)
}
