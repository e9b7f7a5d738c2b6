//! Gives addresses to the temporaries that are left in memory.
//!
//! There is no recursion, so all functions share one run of bytes. Two temporaries may have the
//! same byte unless one is needed while the other is written: in the same function, or in one that
//! is called meanwhile. It takes the routines of the whole program, and rewrites them to name
//! *frame* cells.

use cranelift_entity::{EntityRef, SecondaryMap};
use rpg64_assembler::Mnemonic;
use rpg64_language::rules::program::FunctionId;
use rustc_hash::FxHashMap;

use super::cells::{Cell, CellId, Cells, Role, Slot, ZeroPage};
use super::dead::Needs;
use super::liveness::Temporaries;
use super::machine::{Op, Operand, Routine};
use super::set::Set;
use super::signature::Signatures;

/// What is known of one byte of a temporary.
#[derive(Default)]
struct Tenant {
    /// The functions whose code names it.
    users: Set,
    /// The functions that may run while it is needed.
    outlasts: Set,
    /// Within its users.
    conflicts: Vec<Slot>,
    /// Those that it is copied to or from. A copy within one byte costs nothing.
    partners: Vec<Slot>,
    uses: u32,
    position: Option<usize>,
}

#[derive(Default)]
pub struct Frames {
    tenants: FxHashMap<Slot, Tenant>,
    pointer_cells: SecondaryMap<CellId, bool>,
}

/// Bytes that must lie together.
struct Group {
    first: Slot,
    bytes: usize,
}

impl Frames {
    /// `reach` has for each function all those that may run during a call of it.
    pub fn survey(
        &mut self,
        routine: &Routine,
        temporaries: &Temporaries,
        signatures: &Signatures,
        reach: &SecondaryMap<FunctionId, Set>,
    ) {
        let order = routine.order();
        let needs = Needs::of(routine, &order, signatures, temporaries);
        let slots =
            |needed: &Set| Vec::from_iter(needed.members().filter_map(|number| temporaries.slot(number)));
        for &id in &order {
            let ops = &routine.blocks[id].ops;
            for (index, (op, needed)) in ops.iter().zip(needs.after_each(routine, id)).enumerate() {
                match op.operand {
                    Operand::Direct(slot) if temporaries.number(slot).is_some() => {
                        self.note_use(slot, routine.function);
                        let source = copied_slot(&ops[..=index])
                            .filter(|source| temporaries.number(*source).is_some());
                        if let Some(source) = source {
                            self.tenant(slot).partners.push(source);
                            self.tenant(source).partners.push(slot);
                        }
                        if op.stores() {
                            // A copy does not conflict with its source: both hold the same.
                            let others = slots(&needed).into_iter().filter(|other| Some(*other) != source);
                            others.for_each(|other| self.note_conflict(slot, other));
                        }
                    }
                    Operand::Indirect(pointer) if temporaries.number(pointer).is_some() => {
                        self.pointer_cells[pointer.cell] = true;
                        [pointer, pointer.plus(1)]
                            .into_iter()
                            .for_each(|slot| self.note_use(slot, routine.function));
                    }
                    Operand::Function(callee) => {
                        let is_result =
                            |slot: &Slot| signatures[callee].result_slots().any(|result| result == *slot);
                        for slot in slots(&needed).into_iter().filter(|slot| !is_result(slot)) {
                            self.tenant(slot).outlasts.absorb(&reach[callee]);
                        }
                    }
                    _ => {}
                }
            }
        }
        let parameters = slots(&needs.at_start[order[0]]);
        for &parameter in &parameters {
            parameters.iter().for_each(|other| self.note_conflict(parameter, *other));
        }
    }

    fn tenant(&mut self, slot: Slot) -> &mut Tenant {
        self.tenants.entry(slot).or_default()
    }

    fn note_use(&mut self, slot: Slot, user: FunctionId) {
        let tenant = self.tenant(slot);
        tenant.users.insert(user.index());
        tenant.uses += 1;
    }

    fn note_conflict(&mut self, a: Slot, b: Slot) {
        if a != b && !self.tenant(a).conflicts.contains(&b) {
            self.tenant(a).conflicts.push(b);
            self.tenant(b).conflicts.push(a);
        }
    }

    /// Adds the frame cells, and puts them in place of all temporaries.
    pub fn settle(mut self, routines: &mut [Routine], cells: &mut Cells) {
        let mut occupants: Vec<Vec<Slot>> = Vec::new();
        // For each position: whether it lies in one piece with the one before, and whether a
        // pointer has it.
        let mut is_joined = Set::default();
        let mut is_pointer = Set::default();
        let mut pending = self.groups(cells);
        pending.reverse();
        while let Some(group) = pending.pop() {
            let start = self.position_for(&group, &occupants);
            // Its partners come next, before others take its place.
            let is_partner = |other: &Group| {
                other.bytes == 1
                    && group.slots().any(|slot| {
                        self.tenants.get(&slot).is_some_and(|it| it.partners.contains(&other.first))
                    })
            };
            pending.sort_by_key(is_partner);
            occupants.resize(occupants.len().max(start + group.bytes), Vec::new());
            for (position, slot) in (start..).zip(group.slots()) {
                self.tenant(slot).position = Some(position);
                occupants[position].push(slot);
                if position > start {
                    is_joined.insert(position);
                }
                if self.pointer_cells[slot.cell] {
                    is_pointer.insert(position);
                }
            }
        }
        let mut homes: Vec<Slot> = Vec::new();
        for position in 0..occupants.len() {
            let home = match homes.last() {
                Some(previous) if is_joined.contains(position) => previous.plus(1),
                _ => Slot::first(cells.all.push(frame_cell(position))),
            };
            cells.all[home.cell].bytes += 1;
            if is_pointer.contains(position) {
                cells.all[home.cell].zero_page = ZeroPage::Always;
            }
            homes.push(home);
        }
        for op in routines
            .iter_mut()
            .flat_map(|routine| routine.blocks.values_mut())
            .flat_map(|block| &mut block.ops)
        {
            if let Operand::Direct(slot) | Operand::Indirect(slot) = &mut op.operand
                && let Some(position) = self.tenants.get(slot).and_then(|tenant| tenant.position)
            {
                *slot = homes[position];
            }
        }
    }

    /// Pointers first, then wide numbers, which loops may work on, then single bytes from the most
    /// used down.
    fn groups(&self, cells: &Cells) -> Vec<Group> {
        let mut slots = Vec::from_iter(self.tenants.keys().copied());
        let is_whole = |slot: &Slot| self.pointer_cells[slot.cell] || cells.all[slot.cell].bytes > 2;
        slots.sort_by_key(|slot| {
            let uses = if is_whole(slot) { u32::MAX } else { self.tenants[slot].uses };
            (!self.pointer_cells[slot.cell], std::cmp::Reverse(uses), *slot)
        });
        let together = slots.chunk_by(|a, b| a.cell == b.cell && is_whole(a));
        let group = |slots: &[Slot]| {
            let bytes = (slots[slots.len() - 1].offset - slots[0].offset) as usize + 1;
            Group { first: slots[0], bytes }
        };
        together.map(group).collect()
    }

    /// Groups are aligned, so that a piece of the frames is never longer than its longest group
    /// needs.
    fn position_for(&self, group: &Group, occupants: &[Vec<Slot>]) -> usize {
        let alignment = group.bytes.next_power_of_two();
        let fits = |start: &usize| {
            let mut places = occupants.iter().skip(*start).zip(group.slots());
            start.is_multiple_of(alignment)
                && places.all(|(others, slot)| others.iter().all(|other| self.can_share(slot, *other)))
        };
        let partners = &self.tenants[&group.first].partners;
        let shared = partners.iter().filter_map(|partner| self.tenants[partner].position);
        let suits_partners = |position: &usize| {
            let others = occupants.get(*position).into_iter().flatten();
            let mut to_come = partners.iter().filter(|partner| self.tenants[partner].position.is_none());
            to_come.all(|partner| others.clone().all(|other| self.can_share(*partner, *other)))
        };
        shared.chain((0..).filter(suits_partners)).find(fits).expect("there is room past the last occupant")
    }

    fn can_share(&self, a: Slot, b: Slot) -> bool {
        let (Some(first), Some(second)) = (self.tenants.get(&a), self.tenants.get(&b)) else { return true };
        !first.outlasts.meets(&second.users)
            && !second.outlasts.meets(&first.users)
            && !first.conflicts.contains(&b)
    }
}

impl Group {
    fn slots(&self) -> impl Iterator<Item = Slot> {
        (0..self.bytes as i64).map(|offset| self.first.plus(offset))
    }
}

fn frame_cell(position: usize) -> Cell {
    Cell { zero_page: ZeroPage::Possibly, ..Cell::fixed(&format!("frame_{position}"), 0, Role::Frame) }
}

/// If these end in a load and a store of the same register: what is loaded.
fn copied_slot(ops: &[Op]) -> Option<Slot> {
    use Mnemonic::*;
    let [.., load, store] = ops else { return None };
    let is_copy = matches!((load.mnemonic, store.mnemonic), (Lda, Sta) | (Ldx, Stx) | (Ldy, Sty));
    if let (Operand::Direct(source), true) = (load.operand, is_copy) { Some(source) } else { None }
}

/// Drops the stores that put a byte of the frames back where it was just loaded from.
pub fn drop_copies_in_place(routine: &mut Routine, cells: &Cells) {
    for block in routine.blocks.values_mut() {
        for index in (0..block.ops.len()).rev() {
            let source =
                copied_slot(&block.ops[..=index]).filter(|source| cells.role(*source) == Role::Frame);
            if source.is_some_and(|source| block.ops[index].operand == Operand::Direct(source)) {
                block.ops.remove(index);
            }
        }
    }
}
