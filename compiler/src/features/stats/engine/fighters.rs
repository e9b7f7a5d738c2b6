//! Formulas over `a.` and `b.`, those of skills among them. Compiled formulas read fixed addresses, so a driver
//! first copies there what they need of the two records.

use rpg64_assembler::code::*;

use super::dispatch::dispatch;
use super::{Engine, Field, Wanted};
use crate::emit::assembly::label_for;
use crate::features::stats::book::{Formula, MAX_BOUND};
use rpg64_backend::codegen::{Address, Labels};
use rpg64_backend::lower::Input;
use rpg64_language::diagnostics::{Checked, Diagnostic};
use rpg64_language::formula::{Expr, Operator};

/// What formulas that run together read of the fighters. Its driver is `NAME_copy`.
pub struct Operands {
    name: &'static str,
    fields: Vec<Field>,
}

impl Operands {
    pub fn named(name: &'static str) -> Self {
        Self { name, fields: Vec::new() }
    }

    fn label(&self, ending: impl std::fmt::Display) -> String {
        format!("{}_{ending}", self.name)
    }
}

impl Engine {
    /// The formula over the fighters' numerators, with those inputs and their cells. Other names stay.
    pub fn over_fighters(&self, expr: &Expr, operands: &mut Operands) -> (Expr, Vec<Input>, Vec<Address>) {
        let mut inputs = Vec::<Input>::new();
        let mut cells = Vec::new();
        let bound = expr.substituted(&mut |name| {
            let Some((side, field)) = Field::of_fighter(name, &self.book) else { return Expr::name(name) };
            let cell = self.cell(field);
            if inputs.iter().all(|input| input.name != name) {
                cells.push(Address::new(operands.label(side), self.copied_offset(field, operands)));
                inputs.push(Input { name: name.to_owned(), range: cell.range });
            }
            Expr::name(name).over(cell.denominator)
        });
        (bound, inputs, cells)
    }

    /// Where a field lies in the copy of a fighter. From now on it is copied.
    fn copied_offset(&self, field: Field, operands: &mut Operands) -> usize {
        if !operands.fields.contains(&field) {
            operands.fields.push(field);
        }
        let earlier = operands.fields.iter().take_while(|other| **other != field);
        earlier.map(|other| self.cell(*other).range.bytes()).sum()
    }

    /// Generates the driver that copies from `actor` and `target`.
    pub fn add_copying(&mut self, operands: &Operands) {
        let addresses = operands.fields.iter().flat_map(|field| self.cell(*field).bytes());
        let offsets = Vec::from_iter(addresses.map(|address| (address - at("my")).low()));
        let [of_a, of_b, table] = ["a", "b", "offsets"].map(|ending| operands.label(ending));
        let copying = code![
            ldx(imm(offsets.len())),
            label("@next"),
            ldy((at(&table) - 1).x()),
            lda(at("actor").indirect_y()),
            sta((at(&of_a) - 1).x()),
            lda(at("target").indirect_y()),
            sta((at(&of_b) - 1).x()),
            dex(),
            bne("@next"),
        ];
        let body = code![(!offsets.is_empty()).then_some(copying), rts()];
        self.glue.segment("BSS").variable(of_a, offsets.len()).variable(of_b, offsets.len());
        self.glue.segment("RODATA").byte_table(table, offsets);
        self.glue.segment("CODE").procedure(operands.label("copy"), body);
    }

    /// Generates the drivers `fighters_copy` and `skill_formula`.
    pub(super) fn compile_skills(&mut self, warnings: &mut Vec<Diagnostic>) -> Checked<()> {
        let mut formulas = Vec::new();
        let mut operands = Operands::named("fighters");
        for number in 0..self.book.skills.len() {
            let Formula { expr, written } = self.book.skills[number].formula.clone();
            let expr = Expr::of(Operator::Clamp, [expr, Expr::whole(0), Expr::whole(MAX_BOUND)]);
            let (bound, inputs, cells) = self.over_fighters(&expr, &mut operands);
            let labels = Labels {
                segment: "RULES",
                routine: label_for("skill", number, &self.book.skills[number].id),
                inputs: cells,
                result: "skill_amount".to_owned(),
                result_bytes: 2,
            };
            formulas.push((expr, Wanted { expr: bound, inputs, labels, at: written.at }));
        }
        self.add_copying(&operands);
        self.skill_amounts = self.add_formulas(formulas, warnings)?;
        let routines = Vec::from_iter(self.skill_amounts.iter().map(|amount| amount.routine.clone()));
        let entry = dispatch(self.glue.segment("RULES"), "skill_by_number", "skill", &routines);
        self.glue.constant("skill_formula", entry);
        Ok(())
    }
}
