//! Simplifies the byte IR: joins blocks, drops steps whose results nothing reads, and computes a
//! value straight into the place to which it was copied. It takes turns with `propagate` until
//! neither finds more to do.

use cranelift_entity::{EntityRef, PrimaryMap, SecondaryMap};

use super::cells::{Byte, Cells, Role, Slot, ZERO};
use super::ir::{Block, BlockId, Body, Compute, Exit, Flag, Operation, Step, Test};
use super::liveness::Liveness;
use super::propagate::propagate;
use super::signature::Signatures;

/// Each round follows chains of copies to their ends, so few functions change after the second.
const MOST_ROUNDS: usize = 6;

pub fn simplify(body: &mut Body, signatures: &Signatures, cells: &Cells) {
    for round in 1..=MOST_ROUNDS {
        join_blocks(body);
        let has_dropped = drop_dead_steps(body, signatures, cells);
        let has_propagated = round < MOST_ROUNDS && propagate(body, signatures, cells);
        if !has_dropped && !has_propagated {
            break;
        }
    }
    join_blocks(body);
    renumber_blocks(body);
}

/// Drops those that nothing leads to. The rest keep their order.
fn renumber_blocks(body: &mut Body) {
    let mut reached = body.order();
    reached.sort_unstable();
    let mut blocks: PrimaryMap<BlockId, _> = reached.iter().map(|id| body.blocks[*id].clone()).collect();
    for block in blocks.values_mut() {
        block.exit.redirect(|target| BlockId::new(reached.partition_point(|id| *id < target)));
    }
    body.blocks = blocks;
}

/// Afterwards no branch has the same block on both sides.
fn join_blocks(body: &mut Body) {
    for id in body.order().into_iter().rev() {
        let mut exit = body.blocks[id].exit;
        exit.redirect(|target| past_empty_blocks(body, target));
        if let Exit::Branch { yes, no, .. } = exit
            && yes == no
        {
            exit = Exit::Jump(yes);
        }
        body.blocks[id].exit = exit;
        test_where_flags_are_set(body, id);
    }
    let order = body.order();
    let mut entrances = SecondaryMap::<BlockId, u32>::new();
    order.iter().flat_map(|id| body.blocks[*id].exit.successors()).for_each(|next| entrances[next] += 1);
    for id in order {
        while let Exit::Jump(next) = body.blocks[id].exit
            && entrances[next] == 1
        {
            let steps = std::mem::take(&mut body.blocks[next].steps);
            body.blocks[id].steps.extend(steps);
            body.blocks[id].exit = std::mem::replace(&mut body.blocks[next].exit, Exit::Unreachable);
        }
    }
}

/// A block that has just computed a byte can test it at no cost, where the block that it jumps to
/// would load it.
fn test_where_flags_are_set(body: &mut Body, id: BlockId) {
    let block = &body.blocks[id];
    let (Exit::Jump(next), Some(Step::Compute(last))) = (block.exit, block.steps.last()) else { return };
    let Block { steps, exit } = &body.blocks[next];
    if let Exit::Branch { test: Test::Equal(byte, ZERO) | Test::Negative(byte), .. } = *exit
        && steps.is_empty()
        && last.to == Some(byte)
        && !last.a.is_immediate()
    {
        body.blocks[id].exit = *exit;
    }
}

/// The top byte of a sum of two narrower numbers is only their carry, so a test of it can test
/// that.
fn test_carry_itself(block: &mut Block, is_dead: impl Fn(Slot) -> bool) {
    if let Exit::Branch { test: Test::Equal(tested @ Byte::Direct(slot), ZERO), yes, no } = block.exit
        && let Some(Step::Compute(Compute {
            operation: Operation::Add,
            to,
            a: ZERO,
            b: ZERO,
            takes_carry: true,
            ..
        })) = block.steps.last()
        && *to == Some(tested)
        && is_dead(slot)
    {
        block.steps.pop();
        block.exit = Exit::Branch { test: Test::Flag(Flag::Carry), yes: no, no: yes };
    }
}

fn past_empty_blocks(body: &Body, mut id: BlockId) -> BlockId {
    // The bound is for a loop with nothing in it.
    for _ in 0..body.blocks.len() {
        match body.blocks[id].exit {
            Exit::Jump(next) if body.blocks[id].steps.is_empty() => id = next,
            _ => break,
        }
    }
    id
}

/// Also sets each step's `gives_carry`. Says whether anything changed.
fn drop_dead_steps(body: &mut Body, signatures: &Signatures, cells: &Cells) -> bool {
    let order = body.order();
    let liveness = Liveness::of(body, &order, signatures, cells);
    let mut has_changed = false;
    for id in order {
        let successors = Vec::from_iter(body.blocks[id].exit.successors());
        test_carry_itself(&mut body.blocks[id], |slot| {
            cells.is_temporary(slot)
                && !successors.iter().any(|next| liveness.temporaries.is_in(&liveness.at_start[*next], slot))
        });
        let mut live = liveness.before_exit(body, &body.blocks[id]);
        let mut is_carry_wanted = matches!(body.blocks[id].exit, Exit::Branch { test: Test::Flag(_), .. });
        let mut is_overflow_wanted =
            matches!(body.blocks[id].exit, Exit::Branch { test: Test::Flag(Flag::Overflow), .. });
        let steps = &mut body.blocks[id].steps;
        for index in (0..steps.len()).rev() {
            let is_dead = |slot| cells.is_temporary(slot) && !liveness.temporaries.is_in(&live, slot);
            let (earlier, rest) = steps.split_at_mut(index);
            if let Step::Compute(compute) = &mut rest[0] {
                compute.to = compute.to.filter(|to| !to.slot().is_some_and(is_dead));
                compute.gives_carry = is_carry_wanted && compute.operation.sets_carry();
                compute.gives_overflow = compute.gives_carry && std::mem::take(&mut is_overflow_wanted);
                let is_needless = match (compute.operation, compute.to, compute.a) {
                    (_, None, _) => !compute.gives_carry,
                    (Operation::Copy, Some(to), from) if to == from => !cells.is_volatile(to),
                    (Operation::Copy, Some(to), Byte::Direct(from)) => {
                        let is_own = cells.role(from) == Role::Temporary(body.function);
                        is_own && is_dead(from) && retarget(earlier, from, to, signatures, cells)
                    }
                    _ => false,
                };
                if is_needless {
                    steps.remove(index);
                    has_changed = true;
                    continue;
                }
                if compute.operation.sets_carry() {
                    is_carry_wanted = compute.takes_carry;
                }
            } else {
                is_carry_wanted = false;
            }
            liveness.step_back(&mut live, &steps[index], signatures);
        }
    }
    has_changed
}

/// Makes the step that computes `from` store to `to` instead, if no step after it can tell.
fn retarget(steps: &mut [Step], from: Slot, to: Byte, signatures: &Signatures, cells: &Cells) -> bool {
    if cells.is_volatile(to) || to.addressing().any(|slot| slot == from) {
        return false;
    }
    for step in steps.iter_mut().rev() {
        let mut can_tell = false;
        step.for_each_slot_read(signatures, |slot| {
            can_tell |= slot == from || cells.disturbs(to, Byte::Direct(slot))
        });
        let Step::Compute(compute) = step else { return false };
        if compute.to == Some(Byte::Direct(from)) {
            compute.to = Some(to);
            return true;
        }
        let Compute { a, b, to: written, .. } = *compute;
        can_tell |= [a, b].into_iter().chain(written).any(|byte| cells.disturbs(to, byte));
        if can_tell || written.is_some_and(|written| cells.disturbs(written, to)) {
            return false;
        }
    }
    false
}
