//! Numbers a function's temporaries, and finds where the byte IR still needs each.

use cranelift_entity::SecondaryMap;

use super::cells::{CellId, Cells, Slot};
use super::ir::{Block, BlockId, Body, Step};
use super::set::Set;
use super::signature::Signatures;

/// The lower numbers stand for the registers and flags, so that one `Set` can hold all that machine
/// code needs.
pub const FIRST_TEMPORARY: usize = 5;

/// The temporaries that a function names: its own, and the parameters and results of its callees.
#[derive(Default)]
pub struct Temporaries {
    /// 0 for any other cell.
    first_number: SecondaryMap<CellId, u32>,
    slots: Vec<Slot>,
}

impl Temporaries {
    pub fn of(body: &Body, order: &[BlockId], signatures: &Signatures, cells: &Cells) -> Self {
        let mut all = Self::default();
        let mut add = |slot: Slot| {
            if cells.is_temporary(slot) && all.first_number[slot.cell] == 0 {
                all.first_number[slot.cell] = (FIRST_TEMPORARY + all.slots.len()) as u32;
                let offsets = 0..cells.all[slot.cell].bytes as i32;
                all.slots.extend(offsets.map(|offset| Slot { offset, ..slot }));
            }
        };
        body.arrivals.iter().flatten().chain(&body.free_parameters).copied().for_each(&mut add);
        for block in order.iter().map(|id| &body.blocks[*id]) {
            for step in &block.steps {
                step.for_each_slot_read(signatures, &mut add);
                step.for_each_target(signatures, |target| target.slots().for_each(&mut add));
            }
            body.for_each_slot_read_by(&block.exit, &mut add);
        }
        all
    }

    pub fn number(&self, slot: Slot) -> Option<usize> {
        let first = self.first_number[slot.cell] as usize;
        (first != 0).then(|| first + slot.offset as usize)
    }

    pub fn slot(&self, number: usize) -> Option<Slot> {
        number.checked_sub(FIRST_TEMPORARY).map(|index| self.slots[index])
    }

    pub fn insert(&self, set: &mut Set, slot: Slot) {
        self.number(slot).into_iter().for_each(|number| set.insert(number));
    }

    pub fn remove(&self, set: &mut Set, slot: Slot) {
        self.number(slot).into_iter().for_each(|number| set.remove(number));
    }

    pub fn is_in(&self, set: &Set, slot: Slot) -> bool {
        self.number(slot).is_some_and(|number| set.contains(number))
    }
}

pub struct Liveness {
    pub temporaries: Temporaries,
    pub at_start: SecondaryMap<BlockId, Set>,
}

impl Liveness {
    pub fn of(body: &Body, order: &[BlockId], signatures: &Signatures, cells: &Cells) -> Self {
        let temporaries = Temporaries::of(body, order, signatures, cells);
        let mut liveness = Self { temporaries, at_start: SecondaryMap::new() };
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            for &id in order.iter().rev() {
                let block = &body.blocks[id];
                let mut live = liveness.before_exit(body, block);
                block.steps.iter().rev().for_each(|step| liveness.step_back(&mut live, step, signatures));
                has_grown |= liveness.at_start[id].absorb(&live);
            }
        }
        liveness
    }

    pub fn before_exit(&self, body: &Body, block: &Block) -> Set {
        let mut live = Set::default();
        block.exit.successors().for_each(|next| _ = live.absorb(&self.at_start[next]));
        body.for_each_slot_read_by(&block.exit, |slot| self.temporaries.insert(&mut live, slot));
        live
    }

    /// Turns what is live after a step into what is live before it.
    pub fn step_back(&self, live: &mut Set, step: &Step, signatures: &Signatures) {
        step.for_each_target(signatures, |target| {
            target.slot().into_iter().for_each(|slot| self.temporaries.remove(live, slot));
        });
        step.for_each_slot_read(signatures, |slot| self.temporaries.insert(live, slot));
    }
}
