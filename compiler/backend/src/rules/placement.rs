//! Puts a routine's blocks in an order that needs few jumps.
//!
//! It starts from the order of the source, and swaps neighbouring runs of blocks for as long as
//! that pays.

use cranelift_entity::SecondaryMap;
use rpg64_language::rules::program::FunctionId;

use super::flags::known_flags;
use super::flow::Flow;
use super::ir::{BlockId, ENTRY};
use super::machine::{End, FLAGS, Flags, Routine};
use super::weights::Weights;

/// The two runs of a swap have at most this many blocks together, which also keeps branches short.
const LONGEST_SWAP: usize = 20;

#[derive(Clone, Copy)]
pub enum Target {
    Block(BlockId),
    /// These two stand for a block with nothing else in it, which needs no place of its own.
    Return,
    Function(FunctionId),
}

pub struct Placement<'a> {
    routine: &'a Routine,
    flow: Flow,
    weights: Weights,
    /// As each block ends.
    pub known: SecondaryMap<BlockId, Flags>,
}

/// What the end of a block costs, by the block that follows it.
#[derive(Clone, Default)]
struct EndCosts {
    special: [Option<(BlockId, u32)>; 3],
    usual: u32,
}

impl<'a> Placement<'a> {
    pub fn new(routine: &'a Routine, is_fast: bool) -> Self {
        Self { routine, flow: routine.flow(), weights: Weights { is_fast }, known: known_flags(routine) }
    }

    pub fn target(&self, id: BlockId) -> Target {
        let block = &self.routine.blocks[id];
        match block.end {
            _ if id == ENTRY || !block.ops.is_empty() => Target::Block(id),
            End::Return => Target::Return,
            End::TailCall(callee) if self.flow.predecessors[id].len() == 1 => Target::Function(callee),
            _ => Target::Block(id),
        }
    }

    /// How a block ends if `next` follows it. A jump to a bare branch may as well be that branch.
    pub fn end_before(&self, id: BlockId, next: Option<BlockId>) -> End {
        let end = self.routine.blocks[id].end;
        let End::Jump(target) = end else { return end };
        let further = &self.routine.blocks[target];
        let is_bare_branch = further.ops.is_empty() && matches!(further.end, End::Branch { .. });
        let goes_on = |way: BlockId| Some(way) == next || matches!(self.target(way), Target::Return);
        if is_bare_branch && Some(target) != next && further.end.successors().any(goes_on) {
            further.end
        } else {
            end
        }
    }

    /// Which way of a branch takes the instruction. The other runs on, or takes a second one.
    pub fn branches_when_set(&self, set: BlockId, clear: BlockId, next: Option<BlockId>) -> bool {
        let is_exit = |id| !matches!(self.target(id), Target::Block(_));
        match next {
            Some(next) if next == set || next == clear => next == clear,
            _ if is_exit(set) != is_exit(clear) => is_exit(clear),
            _ => self.flow.frequency[set] >= self.flow.frequency[clear],
        }
    }

    pub fn order(&self) -> Vec<BlockId> {
        let has_place = |id: &BlockId| matches!(self.target(*id), Target::Block(_));
        let mut order = Vec::from_iter(self.flow.order.iter().copied().filter(has_place));
        let mut costs = SecondaryMap::<BlockId, EndCosts>::new();
        order.iter().for_each(|id| costs[*id] = self.end_costs(*id));
        while swap_runs(&mut order, &costs) {}
        order
    }

    fn end_costs(&self, id: BlockId) -> EndCosts {
        let end = self.routine.blocks[id].end;
        let mut followers = Vec::from_iter(end.successors());
        if let End::Jump(target) = end {
            followers.extend(self.routine.blocks[target].end.successors());
        }
        let special =
            [0, 1, 2].map(|index| followers.get(index).map(|next| (*next, self.end_cost(id, Some(*next)))));
        EndCosts { special, usual: self.end_cost(id, None) }
    }

    fn end_cost(&self, id: BlockId, next: Option<BlockId>) -> u32 {
        let frequency = |to: BlockId| self.flow.frequency[id].min(self.flow.frequency[to]);
        let go_to = |to: BlockId, is_flag_known: bool| match self.target(to) {
            _ if Some(to) == next => 0,
            Target::Return => self.weights.cost(1, 0, 0),
            Target::Function(_) => self.weights.cost(3, 0, 0),
            Target::Block(_) => self.weights.cost(if is_flag_known { 2 } else { 3 }, 3, frequency(to)),
        };
        match self.end_before(id, next) {
            End::Jump(to) => go_to(to, FLAGS.iter().any(|flag| self.known[id].get(*flag).is_some())),
            End::Branch { set, clear, .. } => {
                let (taken, other) =
                    if self.branches_when_set(set, clear, next) { (set, clear) } else { (clear, set) };
                // Another function is seldom near enough for a branch.
                let bytes = if matches!(self.target(taken), Target::Function(_)) { 5 } else { 2 };
                self.weights.cost(bytes, 1, frequency(taken)) + go_to(other, true)
            }
            _ => 0,
        }
    }
}

impl EndCosts {
    fn before(&self, next: Option<&BlockId>) -> u32 {
        let mut special = self.special.iter().flatten();
        special.find(|(id, _)| Some(id) == next).map_or(self.usual, |(_, cost)| *cost)
    }
}

/// Makes each swap that pays, and says whether there was one. The first block stays first.
fn swap_runs(order: &mut [BlockId], costs: &SecondaryMap<BlockId, EndCosts>) -> bool {
    let mut has_swapped = false;
    for start in 1..order.len() {
        let furthest = order.len().min(start + LONGEST_SWAP);
        for middle in start + 1..furthest {
            // The cost of the block before one cut, if the block after another follows it.
            let link = |from: usize, to: usize| costs[order[from - 1]].before(order.get(to));
            let kept = link(start, start) + link(middle, middle);
            let swapped = link(start, middle);
            let pays =
                |end: &usize| swapped + link(*end, start) + link(middle, *end) < kept + link(*end, *end);
            if let Some(end) = (middle + 1..=furthest).find(pays) {
                order[start..end].rotate_left(middle - start);
                has_swapped = true;
            }
        }
    }
    has_swapped
}
