//! Shortens the ends of blocks: a last call becomes a jump, and blocks that end alike share that
//! end.

use cranelift_entity::SecondaryMap;

use super::cells::Cells;
use super::ir::{BlockId, ENTRY};
use super::machine::{Block, End, Op, Operand, Routine};

const JUMP_BYTES: u32 = 3;

/// Copies each bare return, branch or tail call to where that helps, and joins blocks that only
/// follow each other.
pub fn straighten(routine: &mut Routine) {
    let order = routine.order();
    let mut entrances = SecondaryMap::<BlockId, u32>::new();
    order.iter().flat_map(|id| routine.blocks[*id].end.successors()).for_each(|next| entrances[next] += 1);
    for id in order {
        while let End::Jump(next) = routine.blocks[id].end {
            let target = &mut routine.blocks[next];
            let is_bare_exit =
                target.ops.is_empty() && !matches!(target.end, End::Jump(_) | End::Branch { .. });
            let end = match entrances[next] {
                _ if is_bare_exit => target.end,
                1 => std::mem::replace(&mut target.end, End::Stop),
                _ => break,
            };
            let ops = std::mem::take(&mut target.ops);
            routine.blocks[id].ops.extend(ops);
            routine.blocks[id].end = end;
        }
        let block = &mut routine.blocks[id];
        if let (End::Return | End::Stop, Some(Op { operand: Operand::Function(callee), .. })) =
            (block.end, block.ops.last())
        {
            block.end = End::TailCall(*callee);
            block.ops.pop();
        }
    }
}

/// Two blocks that could share their last `length` instructions.
struct Pair {
    blocks: [BlockId; 2],
    length: usize,
    saving: u32,
}

/// Says whether it shared any. In a `fast` function, it adds no jump.
pub fn share_tails(routine: &mut Routine, cells: &Cells, is_fast: bool) -> bool {
    let mut has_shared = false;
    while let Some(pair) = best_pair(routine, cells, is_fast) {
        share(routine, &pair);
        has_shared = true;
    }
    has_shared
}

fn best_pair(routine: &Routine, cells: &Cells, is_fast: bool) -> Option<Pair> {
    let order = routine.order();
    let pairs = order.iter().enumerate().flat_map(|(index, a)| order[..index].iter().map(move |b| [*b, *a]));
    let alike = pairs.filter(|[a, b]| routine.blocks[*a].end == routine.blocks[*b].end);
    alike.filter_map(|blocks| pair(routine, blocks, cells, is_fast)).max_by_key(|pair| pair.saving)
}

fn pair(routine: &Routine, blocks: [BlockId; 2], cells: &Cells, is_fast: bool) -> Option<Pair> {
    let [a, b] = blocks.map(|id| &routine.blocks[id]);
    let common = a.ops.iter().rev().zip(b.ops.iter().rev()).take_while(|(a, b)| a.is_like(b));
    let length = common.clone().count();
    let bytes: u32 = common.map(|(op, _)| op.bytes(cells)).sum();
    let end_bytes = match a.end {
        End::Jump(_) if length == 0 => return None,
        End::Jump(_) | End::TailCall(_) => JUMP_BYTES,
        End::Branch { .. } => 2,
        End::Return => 1,
        End::Stop | End::Dispatch(_) => 0,
    };
    // Where a whole block is shared, what led to it leads to the shared one at no cost.
    let is_whole = |id: BlockId| id != ENTRY && routine.blocks[id].ops.len() == length;
    let needs_jump = !blocks.into_iter().any(is_whole);
    if needs_jump && is_fast && !matches!(a.end, End::Jump(_)) {
        return None;
    }
    let is_bare_exit = length == 0 && !blocks.into_iter().all(is_whole);
    let saving = (bytes + end_bytes).saturating_sub(if needs_jump { JUMP_BYTES } else { 0 });
    (saving > 0 && !is_bare_exit).then_some(Pair { blocks, length, saving })
}

fn share(routine: &mut Routine, pair: &Pair) {
    let [mut ops, twins] = pair.blocks.map(|id| {
        let ops = &mut routine.blocks[id].ops;
        ops.split_off(ops.len() - pair.length)
    });
    for (op, twin) in ops.iter_mut().zip(twins) {
        op.leaves = op.leaves.meet(twin.leaves);
    }

    let shared = routine.blocks.push(Block { ops, end: routine.blocks[pair.blocks[0]].end });
    pair.blocks.into_iter().for_each(|id| routine.blocks[id].end = End::Jump(shared));
    let is_skipped = |id: &BlockId| routine.blocks[*id].ops.is_empty();
    let skipped = Vec::from_iter(pair.blocks.into_iter().filter(is_skipped));
    for block in routine.blocks.values_mut() {
        block.end.redirect(|target| if skipped.contains(&target) { shared } else { target });
    }
}
