//! Compiles a rule book: its formulas to routines, and the rest to the tables that the rules read.

mod calls;
mod dispatch;
pub mod fetch;
mod fields;
mod fighters;
mod levels;
mod scales;
mod sheet;
mod tables;

use std::collections::HashMap;

use rayon::prelude::*;
use rpg64_assembler::Source;

use super::book::Book;
use crate::emit::standalone::approximation_notice;
pub use calls::{Call, NONE};
pub use fields::{BIND_STEP, Field};
pub use fighters::Operands;
use rpg64_backend::codegen::{self, Labels, Routine};
use rpg64_backend::lower::Input;
use rpg64_backend::optimise::Goal;
use rpg64_language::diagnostics::{Checked, Diagnostic, Location};
use rpg64_language::formula::Expr;
pub use scales::Scale;

/// That of a book with no stats.
const LEAST_WIDTH: usize = 2;

pub struct Engine {
    pub book: Book,
    /// One for each stat.
    pub scales: Vec<Scale>,
    /// The bytes of each stat's numerators.
    pub width: usize,
    pub routines: Vec<Routine>,
    /// While routines are being added: their places, by their fingerprints.
    lookalikes: HashMap<u64, Vec<usize>>,
    /// Records besides those of the cast, for copies of people.
    pub spare_records: usize,
    /// For no archetype, and then for each.
    pub(super) curves: Vec<Compiled>,
    pub(super) skill_amounts: Vec<Compiled>,
    /// The generated code that calls the routines.
    pub(super) glue: Source,
}

/// A formula of the pack, and the label of the routine that works it out.
pub(super) struct Compiled {
    /// As it was written, and held to what its result may be.
    pub expr: Expr,
    pub routine: String,
}

/// A formula that is to become a routine.
pub struct Wanted {
    pub expr: Expr,
    pub inputs: Vec<Input>,
    pub labels: Labels,
    pub at: Location,
}

impl Wanted {
    fn compile(self, goal: Goal) -> Checked<Routine> {
        codegen::compile(self.expr, self.inputs, self.labels, goal)
            .map_err(|fault| self.at.error(fault.message))
    }
}

impl Engine {
    pub fn compile(mut book: Book, warnings: &mut Vec<Diagnostic>) -> Checked<Self> {
        book.finish(warnings);
        let scales = scales::work_out(&book, warnings)?;
        let width = scales.iter().map(|scale| scale.width).max().unwrap_or(LEAST_WIDTH);
        let mut engine = Self {
            book,
            width,
            scales,
            routines: Vec::new(),
            lookalikes: HashMap::new(),
            spare_records: 0,
            curves: Vec::new(),
            skill_amounts: Vec::new(),
            glue: Source::named("the rule book's code"),
        };
        engine.compile_sheet()?;
        engine.compile_curves(warnings)?;
        engine.compile_skills(warnings)?;
        Ok(engine)
    }

    /// How the rules name a stat of the book.
    pub fn stat_id(&self, stat: usize) -> usize {
        stat * self.width
    }

    /// The label of the byte that says which person the selected character is.
    fn person_label(&self) -> &'static str {
        if self.book.first_pattern.is_some() { "my_person" } else { "my_index" }
    }

    /// Gives the routine's label, which is an earlier one's if that has the same code.
    pub fn add_routine(&mut self, wanted: Wanted) -> Checked<String> {
        Ok(self.keep(wanted.compile(self.book.goal)?))
    }

    /// The same for several, which are compiled side by side.
    fn add_routines(&mut self, wanted: Vec<Wanted>) -> Checked<Vec<String>> {
        let goal = self.book.goal;
        let compiled: Vec<_> = wanted.into_par_iter().with_max_len(1).map(|one| one.compile(goal)).collect();
        compiled.into_iter().map(|routine| Ok(self.keep(routine?))).collect()
    }

    fn keep(&mut self, routine: Routine) -> String {
        let lookalikes = self.lookalikes.entry(routine.fingerprint()).or_default();
        let mut others = lookalikes.iter().map(|place| &self.routines[*place]);
        if let Some(twin) = others.find(|other| other.has_same_code(&routine)) {
            return twin.labels.routine.clone();
        }
        lookalikes.push(self.routines.len());
        let label = routine.labels.routine.clone();
        self.routines.push(routine);
        label
    }

    /// Compiles formulas as the pack has them, each with the routine that it is to become.
    fn add_formulas(
        &mut self,
        formulas: Vec<(Expr, Wanted)>,
        warnings: &mut Vec<Diagnostic>,
    ) -> Checked<Vec<Compiled>> {
        let places = Vec::from_iter(formulas.iter().map(|(_, wanted)| wanted.at.clone()));
        let (exprs, wanted): (Vec<_>, Vec<_>) = formulas.into_iter().unzip();
        let routines = self.add_routines(wanted)?;
        for (routine, at) in routines.iter().zip(&places) {
            self.warn_if_approximate(routine, at, warnings);
        }
        Ok(exprs.into_iter().zip(routines).map(|(expr, routine)| Compiled { expr, routine }).collect())
    }

    pub fn routine(&self, label: &str) -> Option<&Routine> {
        self.routines.iter().find(|routine| routine.labels.routine == label)
    }

    pub fn warn_if_approximate(&self, label: &str, at: &Location, warnings: &mut Vec<Diagnostic>) {
        // It is mostly the latest.
        let routine = self.routines.iter().rfind(|routine| routine.labels.routine == label);
        let notice = routine.and_then(approximation_notice);
        warnings.extend(notice.map(|notice| at.warning(notice)));
    }
}

/// How the rules name an archetype or an item of the book: from 1, with 0 for none.
pub fn counted(index: Option<usize>) -> usize {
    index.map_or(0, |index| index + 1)
}
