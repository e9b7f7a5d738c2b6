//! Which cells still have a reader, worked out from the end of a routine to its start.

use rustc_hash::FxHashMap;

use super::ir::{Program, Step};
use super::machine::{Cell, Label};

/// Goes backwards over code whose jumps all go forwards.
pub struct Liveness {
    /// Few cells are live at once, so a list is the fastest set.
    pub cells: Vec<Cell>,
    at_labels: FxHashMap<Label, Vec<Cell>>,
}

impl Liveness {
    pub fn at_return(result_bytes: u8) -> Self {
        Self { cells: (0..result_bytes).map(Cell::Result).collect(), at_labels: FxHashMap::default() }
    }

    pub fn has(&self, cell: Cell) -> bool {
        self.cells.contains(&cell)
    }

    pub fn read(&mut self, cell: Cell) {
        if !self.has(cell) {
            self.cells.push(cell);
        }
    }

    pub fn write(&mut self, cell: Cell) {
        self.cells.retain(|live| *live != cell);
    }

    pub fn label(&mut self, label: Label) {
        self.at_labels.insert(label, self.cells.clone());
    }

    pub fn branch(&mut self, target: Label) {
        self.at_labels.get(&target).cloned().into_iter().flatten().for_each(|cell| self.read(cell));
    }

    pub fn jump(&mut self, target: Label) {
        self.cells.clear();
        self.branch(target);
    }

    /// Takes in where `step` may go next, so that `cells` are those live after it.
    pub fn follow(&mut self, step: &Step) {
        match *step {
            Step::Label(label) => self.label(label),
            Step::Branch { target, .. } => self.branch(target),
            Step::Jump(target) => self.jump(target),
            _ => {}
        }
    }

    /// From after `step` to before it.
    pub fn pass(&mut self, step: &Step) {
        step.writes().into_iter().for_each(|cell| self.write(cell));
        step.reads().into_iter().for_each(|cell| self.read(cell));
    }
}

/// Drops the steps whose results nothing uses. This is what narrows arithmetic to the bytes wanted.
pub fn remove_dead(program: &mut Program) {
    let (mut live, mut carry_is_live) = (Liveness::at_return(program.result_bytes), false);
    program.steps.reverse();
    program.steps.retain_mut(|step| {
        live.follow(step);
        let is_needed = match step {
            Step::Arithmetic { out, .. } | Step::Rotate { out, .. } => {
                *out = out.filter(|out| live.has(*out));
                out.is_some() || carry_is_live
            }
            Step::Copy { out, .. }
            | Step::Logic { out, .. }
            | Step::FromCarry { out, .. }
            | Step::SignOf { out, .. } => live.has(*out),
            Step::Kernel(kernel) => {
                kernel.gives.retain(|(_, cell)| live.has(*cell));
                true
            }
            Step::Branch { .. } | Step::Jump(_) | Step::Label(_) => true,
        };
        if is_needed {
            live.pass(step);
            carry_is_live = step.needs_carry(carry_is_live);
        }
        is_needed
    });
    program.steps.reverse();
}
