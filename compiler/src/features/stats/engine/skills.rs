//! Generates `skill_formula`, which leaves the amount of the skill being used in `amount`.

use rpg64_backend::codegen::Labels;
use rpg64_language::diagnostics::{Checked, Diagnostic};
use rpg64_language::formula::{Expr, Operator};

use super::Engine;
use crate::emit::assembly::{jump_table, label_for};
use crate::features::stats::book::{Formula, MAX_BOUND};

impl Engine {
    pub(super) fn compile_skills(&mut self, warnings: &mut Vec<Diagnostic>) -> Checked<()> {
        let mut entries = Vec::new();
        for number in 0..self.book.skills.len() {
            let Formula { expr, written } = self.book.skills[number].formula.clone();
            let (expr, inputs, cells) = self.over_fighters(&expr);
            let routine = label_for("skill", number, &self.book.skills[number].id);
            let labels = Labels {
                segment: "RULES",
                routine,
                inputs: cells,
                result: "amount".to_owned(),
                result_bytes: 2,
            };
            let amount = Expr::of(Operator::Clamp, [expr, Expr::whole(0), Expr::whole(MAX_BOUND)]);
            entries.push(self.add_routine(amount, inputs, labels, &written.at)?);
            self.warn_if_approximate(&entries[number], &written.at, warnings);
        }
        let (entry, code) = jump_table("skill_by_number", "skill", &entries);
        self.glue += &format!(".segment \"RULES\"\n{code}skill_formula = {entry}\n");
        self.skill_formula = entry;
        Ok(())
    }
}
