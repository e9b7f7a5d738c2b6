//! Replaces a long chain of tests for constants, as a `match` gives, by a table of addresses.
//!
//! An arm then costs two bytes in place of three or four, and one that only jumps to a function
//! needs no code. This runs last before layout, since no other pass knows of a block with more than
//! two successors.

use rpg64_assembler::Mnemonic::*;
use rpg64_language::rules::program::Register;

use super::cells::Byte;
use super::dead::Needs;
use super::flow::Flow;
use super::ir::{BlockId, Flag};
use super::liveness::Temporaries;
use super::machine::{Block, End, Op, Operand, Routine, Y, resource};
use super::signature::Signatures;

/// `cpx` and `bcs`, then `lda` and `pha` twice, and `rts`.
const DISPATCH_BYTES: usize = 13;

/// Blocks that each test a register for a constant, and go on to the next if it differs.
struct Chain {
    first: BlockId,
    register: Register,
    /// By what the register holds before the first test.
    arms: Vec<(u8, BlockId)>,
    otherwise: BlockId,
    /// Those that a table would spare.
    bytes: usize,
}

pub fn use_tables(routine: &mut Routine, signatures: &Signatures) {
    if signatures[routine.function].keeps[Register::X as usize] {
        return;
    }
    while let Some(chain) = find_chain(routine, signatures) {
        let count = chain.entries();
        let arm_for = |value| chain.arms.iter().find(|(own, _)| usize::from(*own) == value);
        let arms = (0..count).map(|value| arm_for(value).map_or(chain.otherwise, |(_, arm)| *arm));
        let end = End::Dispatch(routine.tables.len());
        routine.tables.push(arms.collect());

        let dispatch = routine.blocks.push(Block { ops: Vec::new(), end });
        let block = &mut routine.blocks[chain.first];
        block.ops.pop();
        let into_x = [&[Tax][..], &[], &[Tya, Tax]][chain.register as usize];
        block.ops.extend(into_x.iter().copied().map(Op::implied));
        block.ops.push(Op::new(Cpx, Operand::Immediate(Byte::Constant(count as u8))));
        block.end = End::Branch { flag: Flag::Carry, set: chain.otherwise, clear: dispatch };
    }
}

impl Chain {
    fn entries(&self) -> usize {
        self.arms.iter().map(|(value, _)| usize::from(*value) + 1).max().unwrap_or(0)
    }

    fn pays(&self) -> bool {
        let transfers = [1, 0, 2][self.register as usize];
        self.entries() < 256 && self.bytes > DISPATCH_BYTES + transfers + 2 * self.entries()
    }
}

fn find_chain(routine: &Routine, signatures: &Signatures) -> Option<Chain> {
    let flow = routine.flow();
    let chains = flow.order.iter().filter_map(|first| chain_from(routine, &flow, *first));
    chains.filter(Chain::pays).find(|chain| {
        let temporaries = Temporaries::default();
        let needs = Needs::of(routine, &flow.order, signatures, &temporaries);
        let targets = chain.arms.iter().map(|(_, arm)| *arm).chain([chain.otherwise]);
        let needed = targets.fold(0, |needed, target| needed | needs.at_start[target].low());
        let untouched = Y & !resource(chain.register);
        needed & !untouched == 0
    })
}

fn chain_from(routine: &Routine, flow: &Flow, first: BlockId) -> Option<Chain> {
    let register = match routine.blocks[first].ops.last()?.mnemonic {
        Cmp => Register::A,
        Cpx | Dex => Register::X,
        Cpy | Dey => Register::Y,
        _ => return None,
    };
    let mut chain = Chain { first, register, arms: Vec::new(), otherwise: first, bytes: 0 };
    let mut counted_down = 0_u8;
    loop {
        let block = &routine.blocks[chain.otherwise];
        let is_only_a_test = block.ops.len() == 1 && flow.predecessors[chain.otherwise].len() == 1;
        let (Some(test), End::Branch { flag: Flag::Zero, set, clear }) = (block.ops.last(), block.end) else {
            break;
        };
        if test.reads != resource(register) || !is_only_a_test && !chain.arms.is_empty() {
            break;
        }
        let value = match (test.mnemonic, test.operand) {
            (Cmp | Cpx | Cpy, Operand::Immediate(Byte::Constant(value))) => value.wrapping_add(counted_down),
            (Dex | Dey, _) => {
                counted_down = counted_down.wrapping_add(1);
                counted_down
            }
            _ => break,
        };
        let arm = &routine.blocks[set];
        let only_jumps = arm.ops.is_empty() && matches!(arm.end, End::TailCall(_));
        chain.bytes += if test.operand == Operand::None { 3 } else { 4 } + if only_jumps { 3 } else { 0 };
        chain.arms.push((value, set));
        chain.otherwise = clear;
    }
    Some(chain)
}
