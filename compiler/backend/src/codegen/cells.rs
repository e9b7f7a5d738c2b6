//! Gives each temporary a cell: the one it is copied to or changed in where it can, else the first free one.

use rustc_hash::FxHashMap;

use super::ir::{Byte, Program, Step};
use super::liveness::Liveness;
use super::machine::Cell;

pub fn allocate(program: &mut Program) {
    let mut groups = Groups::default();
    // Saving a copy is worth more than being able to shift or count in place.
    let (mut copies, mut in_place) = (Vec::new(), Vec::new());
    let mut live = Liveness::at_return(program.result_bytes);
    for step in program.steps.iter().rev() {
        live.follow(step);
        let mut busy = live.cells.clone();
        match *step {
            Step::Copy { out, from: Byte::At(from) } => {
                busy.retain(|cell| *cell != from);
                copies.push((out, from));
            }
            Step::Rotate { out: Some(out), a: Byte::At(a), .. }
            | Step::Arithmetic { out: Some(out), a: Byte::At(a), b: Byte::Constant(_), .. } => {
                in_place.push((out, a))
            }
            Step::Kernel(ref kernel) => {
                kernel.writes.iter().for_each(|cell| groups.keep_apart(*cell, &kernel.reads));
            }
            _ => {}
        }
        step.writes().into_iter().for_each(|cell| groups.keep_apart(cell, &busy));
        live.pass(step);
    }
    copies.into_iter().chain(in_place).for_each(|(a, b)| groups.join(a, b));

    let mut slots: FxHashMap<Cell, u32> = FxHashMap::default();
    for leader in program.steps.iter().flat_map(Step::writes).map(|cell| groups.leader(cell)) {
        if matches!(leader, Cell::Temp(_)) && !slots.contains_key(&leader) {
            let taken: Vec<u32> =
                groups.rivals(leader).filter_map(|rival| slots.get(&rival).copied()).collect();
            slots.extend((0..).find(|slot| !taken.contains(slot)).map(|slot| (leader, slot)));
        }
    }
    for step in &mut program.steps {
        step.rename(|cell| {
            slots.get(&groups.leader(cell)).map_or(groups.leader(cell), |slot| Cell::Temp(*slot))
        });
    }
    program.steps.retain(|step| !matches!(*step, Step::Copy { out, from } if from == Byte::At(out)));
}

/// Cells that are to be one. A group with a cell that is no temporary is led by that cell.
#[derive(Default)]
struct Groups {
    joined_to: FxHashMap<Cell, Cell>,
    /// By leader, the cells that hold other values while the group is in use.
    conflicts: FxHashMap<Cell, Vec<Cell>>,
}

impl Groups {
    fn leader(&self, mut cell: Cell) -> Cell {
        while let Some(next) = self.joined_to.get(&cell) {
            cell = *next;
        }
        cell
    }

    fn rivals(&self, leader: Cell) -> impl Iterator<Item = Cell> {
        self.conflicts.get(&leader).into_iter().flatten().map(|cell| self.leader(*cell))
    }

    fn keep_apart(&mut self, cell: Cell, others: &[Cell]) {
        for &other in others.iter().filter(|other| **other != cell && !matches!(other, Cell::Input(..))) {
            self.conflicts.entry(cell).or_default().push(other);
            self.conflicts.entry(other).or_default().push(cell);
        }
    }

    fn join(&mut self, a: Cell, b: Cell) {
        let (a, b) = (self.leader(a), self.leader(b));
        // Pairs come latest first, so with the later temporary as leader the chains stay short.
        let (leader, other) =
            if matches!(a.min(b), Cell::Temp(_)) { (a.max(b), a.min(b)) } else { (a.min(b), a.max(b)) };
        let may_join =
            leader != other && matches!(other, Cell::Temp(_)) && !matches!(leader, Cell::Input(..));
        if may_join && self.rivals(other).all(|rival| rival != leader) {
            self.joined_to.insert(other, leader);
            let inherited = self.conflicts.remove(&other).unwrap_or_default();
            self.conflicts.entry(leader).or_default().extend(inherited);
        }
    }
}
