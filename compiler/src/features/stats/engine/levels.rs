//! Generates the driver `exp_curve`, which goes on to the curve of the selected character's archetype.

use super::dispatch::dispatch;
use super::{Engine, Wanted};
use crate::features::stats::book::{Formula, MAX_EXP};
use rpg64_backend::codegen::{Address, Labels};
use rpg64_backend::lower::Input;
use rpg64_language::Range;
use rpg64_language::diagnostics::{Checked, Diagnostic};
use rpg64_language::formula::{Expr, Operator};

/// Nobody earns level 1.
const FIRST_EARNED_LEVEL: i64 = 2;

impl Engine {
    pub(super) fn compile_curves(&mut self, warnings: &mut Vec<Diagnostic>) -> Checked<()> {
        let mut formulas = Vec::new();
        for (number, archetype) in self.book.archetype_choices().enumerate() {
            let Formula { expr, written } = self.book.curve_of(archetype).clone();
            if expr.rolls_dice() {
                return Err(written.at.error("an exp curve cannot roll dice"));
            }
            let expr =
                expr.substituted(&mut |name| if name == "level" { Expr::name(name) } else { Expr::whole(0) });
            let expr = Expr::of(Operator::Clamp, [expr, Expr::whole(0), Expr::whole(MAX_EXP)]);
            let highest = self.book.max_level(archetype).max(FIRST_EARNED_LEVEL);
            let level = Input { name: "level".to_owned(), range: Range::new(FIRST_EARNED_LEVEL, highest) };
            let labels = Labels {
                segment: "RULES",
                routine: format!("exp_curve{number}"),
                inputs: vec![Address::of("next_level")],
                result: "amount".to_owned(),
                result_bytes: 4,
            };
            formulas.push((expr.clone(), Wanted { expr, inputs: vec![level], labels, at: written.at }));
        }
        self.curves = self.add_formulas(formulas, warnings)?;
        let routines = Vec::from_iter(self.curves.iter().map(|curve| curve.routine.clone()));
        let entry = dispatch(self.glue.segment("RULES"), "exp_curve_by_archetype", "my_archetype", &routines);
        self.glue.constant("exp_curve", entry);
        Ok(())
    }
}
