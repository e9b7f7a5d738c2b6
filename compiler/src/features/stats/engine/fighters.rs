//! Formulas over `a.` and `b.`, those of skills among them. They read what `fighters_copy` takes from two records.

use rpg64_assembler::code::{self, at};

use super::dispatch::dispatch;
use super::{Engine, Field, Wanted};
use crate::emit::assembly::label_for;
use crate::features::stats::book::{Formula, MAX_BOUND};
use rpg64_backend::codegen::{Address, Labels};
use rpg64_backend::lower::Input;
use rpg64_language::diagnostics::{Checked, Diagnostic};
use rpg64_language::formula::{Expr, Operator};

impl Engine {
    /// The formula over the fighters' numerators, with those inputs and their cells. Other names stay.
    pub fn over_fighters(&mut self, expr: &Expr) -> (Expr, Vec<Input>, Vec<Address>) {
        let mut inputs = Vec::<Input>::new();
        let mut cells = Vec::new();
        let bound = expr.substituted(&mut |name| {
            let Some((side, field)) = Field::of_fighter(name, &self.book) else { return Expr::name(name) };
            let cell = self.cell(field);
            if inputs.iter().all(|input| input.name != name) {
                cells.push(Address::new(format!("fighter_{side}"), self.copied_offset(field)));
                inputs.push(Input { name: name.to_owned(), range: cell.range });
            }
            Expr::name(name).over(cell.denominator)
        });
        (bound, inputs, cells)
    }

    /// Where a field lies in the copy of a fighter. From now on it is copied.
    fn copied_offset(&mut self, field: Field) -> usize {
        if !self.fighter_fields.contains(&field) {
            self.fighter_fields.push(field);
        }
        let earlier = self.fighter_fields.iter().take_while(|other| **other != field);
        earlier.map(|other| self.cell(*other).range.bytes()).sum()
    }

    /// For each byte of the copy of a fighter, its offset in a record.
    pub(super) fn fighter_offsets(&self) -> Vec<code::Expr> {
        let addresses = self.fighter_fields.iter().flat_map(|field| self.cell(*field).bytes());
        addresses.map(|address| (address - at("my")).low()).collect()
    }

    /// Generates the driver `skill_formula`.
    pub(super) fn compile_skills(&mut self, warnings: &mut Vec<Diagnostic>) -> Checked<()> {
        let mut formulas = Vec::new();
        for number in 0..self.book.skills.len() {
            let Formula { expr, written } = self.book.skills[number].formula.clone();
            let expr = Expr::of(Operator::Clamp, [expr, Expr::whole(0), Expr::whole(MAX_BOUND)]);
            let (bound, inputs, cells) = self.over_fighters(&expr);
            let labels = Labels {
                segment: "RULES",
                routine: label_for("skill", number, &self.book.skills[number].id),
                inputs: cells,
                result: "skill_amount".to_owned(),
                result_bytes: 2,
            };
            formulas.push((expr, Wanted { expr: bound, inputs, labels, at: written.at }));
        }
        self.skill_amounts = self.add_formulas(formulas, warnings)?;
        let routines = Vec::from_iter(self.skill_amounts.iter().map(|amount| amount.routine.clone()));
        let entry = dispatch(self.glue.segment("RULES"), "skill_by_number", "skill", &routines);
        self.glue.constant("skill_formula", entry);
        Ok(())
    }
}
