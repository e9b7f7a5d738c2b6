//! Puts the finished code of a routine in place of the one call of it.
//!
//! That inlines what was too long to be tuned together with its caller.

use cranelift_entity::EntityRef;
use rpg64_language::rules::program::FunctionId;

use super::ir::BlockId;
use super::machine::{Block, End, Op, Operand, Routine};
use super::signature::Signatures;

fn calls(block: &Block, callee: FunctionId) -> usize {
    let calls = block.ops.iter().filter(|op| op.operand == Operand::Function(callee));
    calls.count() + usize::from(block.end == End::TailCall(callee))
}

/// The index of the routine that has the only call of `callee`.
pub fn only_caller(routines: &[Routine], callee: FunctionId) -> Option<usize> {
    let mut found = Vec::new();
    for (index, routine) in routines.iter().enumerate() {
        if routine.blocks.values().any(|block| calls(block, callee) > 0) {
            let count = routine.order().into_iter().map(|id| calls(&routine.blocks[id], callee)).sum();
            found.extend(std::iter::repeat_n(index, count));
        }
    }
    if let [only] = found[..] { Some(only) } else { None }
}

pub fn spliced(caller: &Routine, callee: &Routine, signatures: &Signatures) -> Routine {
    let mut whole = caller.clone();
    whole.may_loop |= callee.may_loop;
    let has_call = |id: &BlockId| calls(&caller.blocks[*id], callee.function) > 0;
    let site = caller.order().into_iter().find(has_call).expect("the caller has the call");
    let before = &mut whole.blocks[site];

    let after = match before.ops.iter().position(|op| op.operand == Operand::Function(callee.function)) {
        Some(call) => Block { ops: before.ops.drain(call..).skip(1).collect(), end: before.end },
        None => Block { ops: Vec::new(), end: End::Return },
    };
    let start = whole.blocks.len();
    let moved = |id: BlockId| BlockId::new(start + id.index());
    let resumed = BlockId::new(start + callee.blocks.len());
    whole.blocks[site].end = End::Jump(BlockId::new(start));
    for mut block in callee.blocks.values().cloned() {
        block.end.redirect(moved);
        if let End::TailCall(further) = block.end {
            block.ops.push(Op::call(further, &signatures[further]));
            block.end = if signatures[further].never_returns { End::Stop } else { End::Return };
        }
        if block.end == End::Return {
            block.end = End::Jump(resumed);
        }
        whole.blocks.push(block);
    }
    whole.blocks.push(after);
    whole
}
