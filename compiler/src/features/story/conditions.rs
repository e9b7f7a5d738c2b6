//! Compiles a scenario's conditions and dice as formulas.

use rpg64_backend::codegen::Labels;
use rpg64_language::diagnostics::{Checked, Diagnostic, Location};
use rpg64_language::formula::Expr;
use rpg64_language::formula::Operator::*;

use rpg64_assembler::code::imm;

use super::Story;
use super::scenario::Probe;
use crate::features::stats::engine::fetch::Fetch;
use crate::features::stats::engine::record::Field;

impl Story {
    /// Code that leaves A at 1 if the condition holds, and at 0 with Z set if not.
    pub(super) fn test(&mut self, number: usize, warnings: &mut Vec<Diagnostic>) -> Checked<String> {
        let condition = &self.script.conditions[number];
        let mut fetch = Fetch { storage: "condition_arguments", ..Fetch::default() };
        let values: Vec<Expr> = condition.probes.iter().map(|probe| self.probe(*probe, &mut fetch)).collect();
        let expr = condition.expr.substituted(&mut |place| {
            place.parse().map_or(Expr::whole(0), |place: usize| values[place].clone())
        });
        self.condition_bytes = self.condition_bytes.max(fetch.bytes());
        let labels = Labels {
            segment: "STORY",
            routine: format!("condition{number}"),
            inputs: fetch.cells,
            result: "condition".to_owned(),
            result_bytes: 1,
        };
        let routine = self.engine.add_routine(
            Expr::of(Unequal, [expr, Expr::whole(0)]),
            fetch.inputs,
            labels,
            &condition.at,
        )?;
        self.engine.warn_if_approximate(&routine, &condition.at, warnings);
        Ok(format!("{}    jsr {routine}\n    lda condition\n", fetch.code))
    }

    /// The label of a routine that leaves the roll in `amount`.
    pub(super) fn dice_routine(&mut self, step: usize, dice: &Expr, at: &Location) -> Checked<String> {
        self.has_dice_formulas = true;
        let labels = Labels {
            segment: "STORY",
            routine: format!("check_dice{step}"),
            inputs: Vec::new(),
            result: "amount".to_owned(),
            result_bytes: 4,
        };
        self.engine.add_routine(dice.clone(), Vec::new(), labels, at)
    }

    fn probe(&self, probe: Probe, fetch: &mut Fetch) -> Expr {
        let engine = &self.engine;
        let mut is = |person: usize, field: Field, index: usize| {
            Expr::of(Equal, [fetch.field(engine, imm(person), field), Expr::whole(index as i64 + 1)])
        };
        match probe {
            Probe::IsArchetype { person, archetype } => is(person, Field::Archetype, archetype),
            Probe::Wears { person, item } => {
                let in_slots =
                    engine.book.items[item].slots.iter().map(|slot| is(person, Field::Worn(*slot), item));
                in_slots.reduce(|a, b| Expr::of(Or, [a, b])).unwrap_or(Expr::whole(0))
            }
            Probe::Flag(flag) => fetch
                .direct(format!("story_state+{}", self.flag_offset(flag)), self.script.flags[flag].range()),
            Probe::Count { item } => fetch.count(item),
            Probe::Stat { person, stat } => fetch.rounded_stat(engine, imm(person), stat),
            Probe::Level { person } => fetch.field(engine, imm(person), Field::Level),
        }
    }
}
