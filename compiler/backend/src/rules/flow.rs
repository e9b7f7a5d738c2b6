//! The shape of a function's control flow: an order for its blocks, their predecessors, and its loops.
//!
//! It serves the byte IR and machine code alike, so it takes only each block's successors.

use cranelift_entity::{EntityRef, SecondaryMap};

use super::ir::{BlockId, ENTRY};

pub struct Flow {
    /// The blocks that can be reached. Each comes after its predecessors, but for those that loop back to it.
    pub order: Vec<BlockId>,
    pub predecessors: SecondaryMap<BlockId, Vec<BlockId>>,
    /// For a block that something loops back to: the blocks of that loop.
    pub loops: SecondaryMap<BlockId, Vec<BlockId>>,
    /// How many loops each block is in.
    pub depth: SecondaryMap<BlockId, u32>,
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
        let mut depth = SecondaryMap::new();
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
        Self { order, predecessors, loops, depth }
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
