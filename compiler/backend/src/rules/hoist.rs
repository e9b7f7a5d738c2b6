//! Moves instructions from the arms of a choice to before its branch.
//!
//! Those with which both arms start are then needed once. An arm that only loads constants becomes
//! empty, if the other does not mind, and the jump from one arm over the other goes.

use rpg64_assembler::Mnemonic;

use super::cells::Byte;
use super::dead::Needs;
use super::ir::{BlockId, Flag};
use super::liveness::Temporaries;
use super::machine::{ALL_REGISTERS, End, Op, Operand, Resources, Routine, SIGN_AND_ZERO, flag_resource};
use super::signature::Signatures;

/// Changes one choice, and says whether it could.
pub fn hoist(routine: &mut Routine, signatures: &Signatures) -> bool {
    let flow = routine.flow();
    let temporaries = Temporaries::default();
    let needs = Needs::of(routine, &flow.order, signatures, &temporaries);
    for &id in &flow.order {
        let End::Branch { flag, set, clear } = routine.blocks[id].end else { continue };
        // `dispatch` can do better with a chain of bare tests, if that is left whole.
        let is_bare_test = |id: BlockId| {
            let block = &routine.blocks[id];
            block.ops.len() == 1 && matches!(block.end, End::Branch { flag: Flag::Zero, .. })
        };
        if is_bare_test(id) && is_bare_test(clear) {
            continue;
        }
        let are_alone = [set, clear].iter().all(|arm| flow.predecessors[*arm].len() == 1);
        if are_alone && hoist_common_start(routine, id, flag, [set, clear]) {
            return true;
        }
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
                if flow.predecessors[other].len() == 1 {
                    loads.iter().for_each(|load| count_from(load, &mut routine.blocks[other].ops));
                }
                routine.blocks[id].ops.splice(place..place, loads);
                return true;
            }
        }
    }
    false
}

fn hoist_common_start(routine: &mut Routine, id: BlockId, flag: Flag, arms: [BlockId; 2]) -> bool {
    let [Some(mut op), Some(twin)] = arms.map(|arm| routine.blocks[arm].ops.first().copied()) else {
        return false;
    };
    let can_move = op.is_like(&twin)
        && op.writes & flag_resource(flag) == 0
        && !op.is_essential()
        && op.mnemonic != Mnemonic::Bit;
    if can_move {
        op.leaves = op.leaves.meet(twin.leaves);
        arms.into_iter().for_each(|arm| _ = routine.blocks[arm].ops.remove(0));
        routine.blocks[id].ops.push(op);
    }
    can_move
}

/// Where `ops` first change the register of `load` to a constant next to its own, they count
/// instead.
fn count_from(load: &Op, ops: &mut [Op]) {
    use Mnemonic::*;
    let Some(op) = ops.iter_mut().find(|op| op.writes & load.writes & ALL_REGISTERS != 0) else { return };
    let (Operand::Immediate(Byte::Constant(from)), Operand::Immediate(Byte::Constant(to))) =
        (load.operand, op.operand)
    else {
        return;
    };
    let mnemonic = match (op.mnemonic, to.wrapping_sub(from) as i8) {
        (Ldx, 1) => Inx,
        (Ldx, -1) => Dex,
        (Ldy, 1) => Iny,
        (Ldy, -1) => Dey,
        _ => return,
    };
    *op = Op { leaves: op.leaves, ..Op::implied(mnemonic) };
}

fn loads_a_constant(op: &Op) -> bool {
    matches!(op.mnemonic, Mnemonic::Lda | Mnemonic::Ldx | Mnemonic::Ldy)
        && matches!(op.operand, Operand::Immediate(_))
}

/// A load spoils the sign and zero flags, so for a branch on those it must come before the test.
fn place_for(routine: &Routine, id: BlockId, flag: Flag, registers: Resources) -> Option<usize> {
    let ops = &routine.blocks[id].ops;
    if flag_resource(flag) != SIGN_AND_ZERO {
        return Some(ops.len());
    }
    let test = ops.iter().rposition(|op| op.writes & SIGN_AND_ZERO != 0)?;
    let is_in_the_way = |op: &Op| (op.reads | op.writes) & registers != 0 || op.mnemonic == Mnemonic::Bvc;
    (!ops[test..].iter().any(is_in_the_way)).then_some(test)
}
