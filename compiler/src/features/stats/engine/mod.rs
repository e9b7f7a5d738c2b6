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

use rpg64_assembler::Source;

use super::book::Book;
use crate::emit::standalone::approximation_notice;
pub use calls::{Call, NONE};
pub use fields::{BIND_STEP, Cell, Field};
use rpg64_backend::codegen::{self, Labels, Routine};
use rpg64_backend::lower::Input;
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
    /// Records besides the people's, for copies of them.
    pub spare_records: usize,
    /// For no archetype, and then for each.
    pub(super) curves: Vec<Compiled>,
    pub(super) skill_amounts: Vec<Compiled>,
    /// What formulas read of `a.` and `b.`.
    fighter_fields: Vec<Field>,
    /// The generated code that calls the routines.
    pub(super) glue: Source,
}

/// A formula of the pack, and the label of the routine that works it out.
pub(super) struct Compiled {
    /// As it was written, and held to what its result may be.
    pub expr: Expr,
    pub routine: String,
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
            spare_records: 0,
            curves: Vec::new(),
            skill_amounts: Vec::new(),
            fighter_fields: Vec::new(),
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

    /// Gives the routine's label, which is an earlier one's if that has the same code.
    pub fn add_routine(
        &mut self,
        expr: Expr,
        inputs: Vec<Input>,
        labels: Labels,
        at: &Location,
    ) -> Checked<String> {
        let routine = codegen::compile(expr, inputs, labels, self.book.goal)
            .map_err(|fault| at.error(fault.message))?;
        if let Some(twin) = self.routines.iter().find(|other| other.has_same_code(&routine)) {
            return Ok(twin.labels.routine.clone());
        }
        let label = routine.labels.routine.clone();
        self.routines.push(routine);
        Ok(label)
    }

    pub fn routine(&self, label: &str) -> Option<&Routine> {
        self.routines.iter().find(|routine| routine.labels.routine == label)
    }

    pub fn warn_if_approximate(&self, label: &str, at: &Location, warnings: &mut Vec<Diagnostic>) {
        let notice = self.routine(label).and_then(approximation_notice);
        warnings.extend(notice.map(|notice| at.warning(notice)));
    }
}

/// How the rules name an archetype or an item of the book: from 1, with 0 for none.
pub fn counted(index: Option<usize>) -> usize {
    index.map_or(0, |index| index + 1)
}
