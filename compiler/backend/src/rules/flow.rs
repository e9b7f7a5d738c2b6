//! The shape of a function's control flow: an order for its blocks, their predecessors, and its
//! loops.
//!
//! It serves the byte IR and machine code alike, so it takes only each block's successors.

use cranelift_entity::{EntityRef, SecondaryMap};

use super::ir::{BlockId, ENTRY};

/// The frequency of what runs once in each call.
pub const ONCE: u32 = 16;
/// How many rounds a loop is taken to have.
const ROUNDS: u32 = 4;

pub struct Flow {
    /// The blocks that can be reached. Each comes after its predecessors, but for those that loop
    /// back to it.
    pub order: Vec<BlockId>,
    pub predecessors: SecondaryMap<BlockId, Vec<BlockId>>,
    /// For a block that something loops back to: the blocks of that loop.
    pub loops: SecondaryMap<BlockId, Vec<BlockId>>,
    /// A guess at how often each block runs.
    pub frequency: SecondaryMap<BlockId, u32>,
}

impl Flow {
    pub fn new<Successors>(blocks: usize, successors: impl Fn(BlockId) -> Successors) -> Self
    where
        Successors: DoubleEndedIterator<Item = BlockId>,
    {
        let order = reverse_postorder(blocks, &successors);
        let mut position = SecondaryMap::<BlockId, usize>::new();
        let mut predecessors = SecondaryMap::<BlockId, Vec<BlockId>>::new();
        for (number, &block) in order.iter().enumerate() {
            position[block] = number;
            successors(block).for_each(|next| predecessors[next].push(block));
        }
        let mut loops = SecondaryMap::<BlockId, Vec<BlockId>>::new();
        let mut depth = SecondaryMap::<BlockId, u32>::new();
        for &header in &order {
            let is_inside = |block: &&BlockId| position[**block] >= position[header];
            let mut pending = Vec::from_iter(predecessors[header].iter().filter(is_inside).copied());
            while let Some(block) = pending.pop() {
                if !loops[header].contains(&block) {
                    loops[header].push(block);
                    depth[block] += 1;
                    pending.extend(predecessors[block].iter().filter(is_inside));
                }
            }
        }
        // Each branch within a loop is taken to go either way as often.
        let mut chance = SecondaryMap::<BlockId, u32>::new();
        let mut frequency = SecondaryMap::new();
        chance[ENTRY] = ONCE * ONCE;
        for &block in &order {
            let own = chance[block].clamp(1, ONCE * ONCE);
            let ways = successors(block).filter(|next| depth[*next] >= depth[block]).count().max(1) as u32;
            successors(block)
                .filter(|next| position[*next] > position[block])
                .for_each(|next| chance[next] += own / ways);
            // It is the longest turn that counts, so a rare block weighs more than its chance.
            frequency[block] = own.isqrt() * ROUNDS.pow(depth[block].min(2));
        }
        Self { order, predecessors, loops, frequency }
    }
}

/// A block's first successor comes as soon after it as it can.
pub fn reverse_postorder<Successors>(
    blocks: usize,
    successors: impl Fn(BlockId) -> Successors,
) -> Vec<BlockId>
where
    Successors: DoubleEndedIterator<Item = BlockId>,
{
    let mut is_seen = vec![false; blocks];
    let mut order = Vec::with_capacity(blocks);
    let mut path = vec![(ENTRY, successors(ENTRY))];
    is_seen[ENTRY.index()] = true;
    while let Some((block, rest)) = path.last_mut() {
        match rest.next_back() {
            Some(next) if is_seen[next.index()] => {}
            Some(next) => {
                is_seen[next.index()] = true;
                path.push((next, successors(next)));
            }
            None => {
                order.push(*block);
                path.pop();
            }
        }
    }
    order.reverse();
    order
}
