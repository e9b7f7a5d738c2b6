//! Finds which flags are known in machine code, and drops the instructions and branches that this makes needless.

use cranelift_entity::SecondaryMap;
use rpg64_assembler::Mnemonic;
use rpg64_language::rules::program::Flag;

use super::ir::{BlockId, ENTRY};
use super::machine::{End, Flags, Op, Routine};
use super::signature::Signatures;

/// What is known as each block ends.
pub fn known_flags(routine: &Routine, signatures: &Signatures) -> SecondaryMap<BlockId, Flags> {
    let at_start = at_starts(routine, signatures);
    let mut at_end = SecondaryMap::new();
    for (id, block) in &routine.blocks {
        at_end[id] = after(at_start[id].unwrap_or_default(), &block.ops, signatures);
    }
    at_end
}

fn after(flags: Flags, ops: &[Op], signatures: &Signatures) -> Flags {
    ops.iter().fold(flags, |flags, op| flags.after(op, op.effects(signatures).writes))
}

fn on_edge(flags: Flags, end: End, target: BlockId) -> Flags {
    match end {
        End::Branch { flag, set, .. } => flags.with(flag, target == set),
        _ => flags,
    }
}

fn at_starts(routine: &Routine, signatures: &Signatures) -> SecondaryMap<BlockId, Option<Flags>> {
    let mut at_start = SecondaryMap::<BlockId, Option<Flags>>::new();
    at_start[ENTRY] = Some(Flags::default());
    let mut pending = vec![ENTRY];
    while let Some(id) = pending.pop() {
        let block = &routine.blocks[id];
        let flags = after(at_start[id].unwrap_or_default(), &block.ops, signatures);
        for next in block.end.successors() {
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
pub fn use_known_flags(routine: &mut Routine, signatures: &Signatures) {
    let at_start = at_starts(routine, signatures);
    for id in routine.order().into_iter().rev() {
        let mut flags = at_start[id].unwrap_or_default();
        routine.blocks[id].ops.retain(|op| {
            let is_needless = is_needless(op, flags);
            flags = flags.after(op, op.effects(signatures).writes);
            !is_needless
        });
        let end = settled(routine.blocks[id].end, flags);
        let mut shortened = end;
        shortened.redirect(|target| destination(routine, target, on_edge(flags, end, target)));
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

fn destination(routine: &Routine, mut id: BlockId, flags: Flags) -> BlockId {
    // The bound is for a loop with nothing in it.
    for _ in 0..routine.blocks.len() {
        let block = &routine.blocks[id];
        match settled(block.end, flags) {
            End::Jump(next) if block.ops.iter().all(|op| is_needless(op, flags)) => id = next,
            _ => break,
        }
    }
    id
}
