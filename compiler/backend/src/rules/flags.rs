//! Finds which flags are known in machine code, and drops the instructions and branches that this
//! makes needless.

use cranelift_entity::SecondaryMap;
use rpg64_assembler::Mnemonic;

use super::dead::Needs;
use super::ir::{BlockId, ENTRY, Flag};
use super::liveness::Temporaries;
use super::machine::{Block, End, Flags, Op, Routine, SIGN_AND_ZERO};
use super::signature::Signatures;

/// What is known as each block ends.
pub fn known_flags(routine: &Routine) -> SecondaryMap<BlockId, Flags> {
    let at_start = at_starts(routine);
    let mut at_end = SecondaryMap::new();
    for (id, block) in &routine.blocks {
        at_end[id] = after(at_start[id].unwrap_or_default(), &block.ops);
    }
    at_end
}

fn after(flags: Flags, ops: &[Op]) -> Flags {
    ops.iter().fold(flags, |flags, op| flags.after(op))
}

fn on_edge(flags: Flags, end: End, target: BlockId) -> Flags {
    match end {
        End::Branch { flag, set, .. } => flags.with(flag, target == set),
        End::Dispatch(_) => Flags::default(),
        _ => flags,
    }
}

fn at_starts(routine: &Routine) -> SecondaryMap<BlockId, Option<Flags>> {
    let mut at_start = SecondaryMap::<BlockId, Option<Flags>>::new();
    at_start[ENTRY] = Some(Flags::default());
    let mut pending = vec![ENTRY];
    while let Some(id) = pending.pop() {
        let block = &routine.blocks[id];
        let flags = after(at_start[id].unwrap_or_default(), &block.ops);
        for next in routine.successors(id) {
            let arriving = on_edge(flags, block.end, next);
            let known = Some(at_start[next].map_or(arriving, |known| known.meet(arriving)));
            if std::mem::replace(&mut at_start[next], known) != known {
                pending.push(next);
            }
        }
    }
    at_start
}

/// Also sends each jump past the blocks that would do nothing for it.
pub fn use_known_flags(routine: &mut Routine) {
    let at_start = at_starts(routine);
    let bare_return = routine.blocks.push(Block { ops: Vec::new(), end: End::Return });
    for id in routine.order().into_iter().rev() {
        let mut flags = at_start[id].unwrap_or_default();
        routine.blocks[id].ops.retain(|op| {
            let is_needless = is_needless(op, flags);
            flags = flags.after(op);
            !is_needless
        });
        let end = settled(routine.blocks[id].end, flags);
        let mut shortened = end;
        shortened.redirect(|target| destination(routine, target, on_edge(flags, end, target), bare_return));
        routine.blocks[id].end = shortened;
    }
}

fn is_needless(op: &Op, flags: Flags) -> bool {
    matches!(op.mnemonic, Mnemonic::Clc | Mnemonic::Sec)
        && flags.get(Flag::Carry) == op.leaves.get(Flag::Carry)
}

fn settled(end: End, flags: Flags) -> End {
    match end {
        End::Branch { flag, set, clear } => {
            flags.get(flag).map_or(end, |is_set| End::Jump(if is_set { set } else { clear }))
        }
        _ => end,
    }
}

fn destination(routine: &Routine, mut id: BlockId, flags: Flags, bare_return: BlockId) -> BlockId {
    // The bound is for a loop with nothing in it.
    for _ in 0..routine.blocks.len() {
        let block = &routine.blocks[id];
        match settled(block.end, flags) {
            _ if !block.ops.iter().all(|op| is_needless(op, flags)) => break,
            End::Jump(next) => id = next,
            End::Return => return bare_return,
            _ => break,
        }
    }
    id
}

/// Drops a transfer or a comparison with 0 that serves only to set flags which are that way
/// already. Selection cannot see that at the start of a loop.
pub fn drop_needless_tests(routine: &mut Routine, signatures: &Signatures) {
    let at_start = at_starts(routine);
    let order = routine.order();
    let temporaries = Temporaries::default();
    let needs = Needs::of(routine, &order, signatures, &temporaries);
    for id in order {
        let mut flags = at_start[id].unwrap_or_default();
        let mut needed_after = needs.after_each(routine, id).into_iter();
        routine.blocks[id].ops.retain(|op| {
            let needed = needed_after.next().unwrap_or_default().low();
            let is_shown = flags.shows & op.tested_register() != 0;
            flags = flags.after(op);
            !is_shown || needed & op.writes & !SIGN_AND_ZERO != 0
        });
    }
}
