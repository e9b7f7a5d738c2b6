//! Keeps a temporary on the stack if every way from its store comes to exactly one load, and both
//! use A.
//!
//! `pha` and `pla` are a byte shorter each, and leave the zero page to others.

use rpg64_assembler::Mnemonic;

use super::cells::{Cells, Role};
use super::dead::Needs;
use super::ir::BlockId;
use super::liveness::Temporaries;
use super::machine::{Op, Operand, Routine};
use super::set::Set;
use super::signature::Signatures;

/// A store or a load of a temporary.
struct Access {
    temporary: usize,
    block: BlockId,
    index: usize,
    needed_after: Set,
}

pub fn keep_on_stack(
    routine: &mut Routine,
    temporaries: &Temporaries,
    signatures: &Signatures,
    cells: &Cells,
) {
    // Flags that wait on the stack would be in the way.
    if routine.ops().any(|op| op.mnemonic == Mnemonic::Php) {
        return;
    }
    let order = routine.order();
    let needs = Needs::of(routine, &order, signatures, temporaries);
    let mut accesses = Vec::new();
    let mut unfit = needs.at_start[order[0]].clone();
    routine.result_slots.iter().for_each(|slot| temporaries.insert(&mut unfit, *slot));
    for &block in &order {
        let ops = routine.blocks[block].ops.iter().zip(needs.after_each(routine, block));
        for (index, (op, needed_after)) in ops.enumerate() {
            match op.operand {
                Operand::Indirect(pointer) => [pointer, pointer.plus(1)]
                    .into_iter()
                    .for_each(|slot| temporaries.insert(&mut unfit, slot)),
                Operand::Direct(slot) if let Some(temporary) = temporaries.number(slot) => {
                    let is_own = cells.role(slot) == Role::Temporary(routine.function);
                    let pairs_up = op.mnemonic
                        == if needed_after.contains(temporary) { Mnemonic::Sta } else { Mnemonic::Lda };
                    if !is_own || !pairs_up {
                        unfit.insert(temporary);
                    }
                    accesses.push(Access { temporary, block, index, needed_after });
                }
                _ => {}
            }
        }
        // One that is dropped on some way would be left on the stack.
        let at_end = needs.at_end(routine, block);
        for next in routine.blocks[block].end.successors() {
            at_end
                .members()
                .filter(|number| !needs.at_start[next].contains(*number))
                .for_each(|number| unfit.insert(number));
        }
    }
    let mut chosen = Vec::new();
    for temporary in accesses.iter().map(|access| access.temporary) {
        let nests = |other: &usize| {
            is_steady(&accesses, temporary, *other) && is_steady(&accesses, *other, temporary)
        };
        if !unfit.contains(temporary) && !chosen.contains(&temporary) && chosen.iter().all(nests) {
            chosen.push(temporary);
        }
    }
    for access in accesses.iter().filter(|access| chosen.contains(&access.temporary)) {
        let op = &mut routine.blocks[access.block].ops[access.index];
        *op = Op::implied(if op.only_stores() { Mnemonic::Pha } else { Mnemonic::Pla });
    }
}

/// Whether `other` is needed at all the accesses of `temporary`, or at none.
fn is_steady(accesses: &[Access], temporary: usize, other: usize) -> bool {
    let own = accesses.iter().filter(|access| access.temporary == temporary);
    let mut is_needed = own.map(|access| access.needed_after.contains(other));
    let first = is_needed.next();
    is_needed.all(|is_needed| Some(is_needed) == first)
}
