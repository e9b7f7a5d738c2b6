//! Loads the constants of one arm of a choice before its branch, where the other arm does not mind.
//!
//! The first arm is then empty, and the jump from one arm over the other goes.

use rpg64_assembler::Mnemonic;
use rpg64_language::rules::program::Flag;

use super::dead::Needs;
use super::ir::BlockId;
use super::liveness::Temporaries;
use super::machine::{ALL_REGISTERS, End, Op, Operand, Resources, Routine, SIGN_AND_ZERO};
use super::signature::Signatures;

/// Hoists one arm, and says whether there was one.
pub fn hoist_loads(routine: &mut Routine, signatures: &Signatures) -> bool {
    let flow = routine.flow();
    let temporaries = Temporaries::default();
    let needs = Needs::of(routine, &flow.order, signatures, &temporaries);
    for &id in &flow.order {
        let End::Branch { flag, set, clear } = routine.blocks[id].end else { continue };
        for [arm, other] in [[set, clear], [clear, set]] {
            let loads = &routine.blocks[arm].ops;
            let is_alone = flow.predecessors[arm].len() == 1;
            let is_a_choice = match routine.blocks[arm].end {
                End::Jump(join) => join != other,
                End::Return => true,
                _ => false,
            };
            if !is_alone || !is_a_choice || loads.is_empty() || !loads.iter().all(loads_a_constant) {
                continue;
            }
            let changed = loads.iter().fold(0, |changed, op| changed | op.writes);
            let is_minded = needs.at_start[other].low() & changed != 0
                || needs.at_end(routine, arm).low() & SIGN_AND_ZERO != 0;
            if let Some(place) = place_for(routine, id, flag, changed & ALL_REGISTERS).filter(|_| !is_minded)
            {
                let loads = std::mem::take(&mut routine.blocks[arm].ops);
                routine.blocks[id].ops.splice(place..place, loads);
                return true;
            }
        }
    }
    false
}

fn loads_a_constant(op: &Op) -> bool {
    matches!(op.mnemonic, Mnemonic::Lda | Mnemonic::Ldx | Mnemonic::Ldy)
        && matches!(op.operand, Operand::Immediate(_))
}

/// A load spoils the sign and zero flags, so for a branch on those it must come before the test.
fn place_for(routine: &Routine, id: BlockId, flag: Flag, registers: Resources) -> Option<usize> {
    let ops = &routine.blocks[id].ops;
    if flag == Flag::Carry {
        return Some(ops.len());
    }
    let test = ops.iter().rposition(|op| op.writes & SIGN_AND_ZERO != 0)?;
    let is_in_the_way = |op: &Op| (op.reads | op.writes) & registers != 0 || op.mnemonic == Mnemonic::Bvc;
    (!ops[test..].iter().any(is_in_the_way)).then_some(test)
}
