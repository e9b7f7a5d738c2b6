//! Compiles a scenario's conditions and dice as formulas, which its steps name by their addresses.

use rpg64_assembler::code::{Code, Source, imm, jmp};
use rpg64_backend::codegen::{Address, Labels};
use rpg64_language::diagnostics::{Checked, Diagnostic};
use rpg64_language::formula::Operator::*;
use rpg64_language::formula::{Expr, Kind, Pool};

use super::Story;
use super::scenario::{Probe, Roll, STORED_NUMBERS};
use crate::features::parts::{PartNumber, RESIDENT, segment};
use crate::features::stats::Field;
use crate::features::stats::engine::Wanted;
use crate::features::stats::engine::fetch::Fetch;

/// Where the inputs that a condition reads of sheets and the bag are gathered.
pub(super) const ARGUMENTS: &str = "condition_arguments";
const FLAG_BYTES: usize = 2;
/// Of a variable's number.
pub(super) const NUMBER_BYTES: usize = 4;

/// Most checks roll the same dice, which are compiled only once.
pub(super) struct DiceRoutine {
    pool: Pool,
    label: String,
}

const LONGEST_INSTRUCTION: usize = 3;

/// A routine that gathers a condition's inputs, and goes on to its formula.
pub(super) struct Gatherer {
    pub label: String,
    pub part: PartNumber,
    pub code: Code,
    pub formula: String,
}

impl Gatherer {
    pub fn most_bytes(&self) -> usize {
        LONGEST_INSTRUCTION * (self.code.0.len() + 1)
    }
}

impl Story {
    pub(super) fn gatherers(&self) -> Source {
        let mut source = Source::named("the story's conditions");
        for Gatherer { label, part, code, formula } in &self.gatherers {
            source.segment(segment(*part)).cold_procedure(label, code.clone() + jmp(formula));
        }
        source
    }

    /// The label of a routine that sets `condition`.
    pub(super) fn condition_routine(
        &mut self,
        number: usize,
        warnings: &mut Vec<Diagnostic>,
    ) -> Checked<String> {
        let holds = |expr| Expr::of(Unequal, [expr, Expr::whole(0)]);
        let (routine, formula) = self.routine_for(number, holds, ("condition", 1))?;
        self.engine.warn_if_approximate(&formula, &self.script.conditions[number].at, warnings);
        Ok(routine)
    }

    /// The label of a routine that sets `reckoned`.
    pub(super) fn formula_routine(&mut self, number: usize) -> Checked<String> {
        let (routine, formula) = self.routine_for(number, |expr| expr, ("reckoned", NUMBER_BYTES))?;
        if self.engine.routine(&formula).is_some_and(|formula| formula.approximation.is_some()) {
            let message = "this cannot be worked out exactly; put its parts into variables, or round them";
            return Err(self.script.conditions[number].at.error(message));
        }
        Ok(routine)
    }

    /// Compiles a condition of another feature, and gives the number that `condition_test` takes.
    pub fn number_condition(&mut self, number: usize, warnings: &mut Vec<Diagnostic>) -> Checked<usize> {
        let routine = self.condition_routine(number, warnings)?;
        self.numbered_conditions.push((number, routine));
        Ok(self.numbered_conditions.len() - 1)
    }

    /// Gives the label to call, and that of the formula alone.
    fn routine_for(
        &mut self,
        number: usize,
        finished: impl Fn(Expr) -> Expr,
        (result, result_bytes): (&str, usize),
    ) -> Checked<(String, String)> {
        let condition = &self.script.conditions[number];
        let mut fetch = Fetch { storage: ARGUMENTS, ..Fetch::default() };
        let values: Vec<Expr> = condition.probes.iter().map(|probe| self.probe(*probe, &mut fetch)).collect();
        let expr = condition.expr.substituted(&mut |place| {
            place.parse().map_or(Expr::whole(0), |place: usize| values[place].clone())
        });
        self.argument_bytes = self.argument_bytes.max(fetch.bytes());
        let labels = Labels {
            segment: "STORY",
            routine: format!("condition{number}"),
            inputs: fetch.cells,
            result: result.to_owned(),
            result_bytes,
        };
        let wanted = Wanted { expr: finished(expr), inputs: fetch.inputs, labels, at: condition.at.clone() };
        let formula = self.engine.add_routine(wanted)?;
        if fetch.code.0.is_empty() {
            return Ok((formula.clone(), formula));
        }
        let label = format!("condition{number}_gather");
        self.gatherers.push(Gatherer {
            label: label.clone(),
            part: RESIDENT,
            code: fetch.code,
            formula: formula.clone(),
        });
        Ok((label, formula))
    }

    /// The label of a routine that sets `check_roll`.
    pub(super) fn dice_routine(&mut self, step: usize, roll: &Roll) -> Checked<String> {
        let pool = if let Kind::Dice(pool) = roll.dice.kind { Some(pool) } else { None };
        if let Some(known) = self.dice_routines.iter().find(|known| Some(known.pool) == pool) {
            return Ok(known.label.clone());
        }
        let labels = Labels {
            segment: "STORY",
            routine: format!("check_dice{step}"),
            inputs: Vec::new(),
            result: "check_roll".to_owned(),
            result_bytes: 4,
        };
        let wanted = Wanted { expr: roll.dice.clone(), inputs: Vec::new(), labels, at: roll.at.clone() };
        let label = self.engine.add_routine(wanted)?;
        self.dice_routines.extend(pool.map(|pool| DiceRoutine { pool, label: label.clone() }));
        Ok(label)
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
            Probe::Flag(flag) => {
                fetch.direct(Address::new("flags", FLAG_BYTES * flag), self.flag_range(flag))
            }
            Probe::Variable(number) => {
                fetch.direct(Address::new("script_numbers", NUMBER_BYTES * number), STORED_NUMBERS)
            }
            Probe::Count { item } => fetch.count(item),
            Probe::Stat { person, stat } => fetch.rounded_stat(engine, imm(person), stat),
            Probe::Level { person } => fetch.field(engine, imm(person), Field::Level),
        }
    }
}
