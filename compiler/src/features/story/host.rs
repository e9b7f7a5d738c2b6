//! The host's work for a scenario's conditions and dice: what its line says, put to the reference.
//!
//! The line is found by where the script stands, and not by the routine that its table names.

use num_rational::BigRational;
use num_traits::Zero;
use rpg64_language::diagnostics::Diagnostic;
use rpg64_language::formula::Expr;
use rpg64_language::reference::evaluate_fractions;
use rpg64_language::rules::{Interpreter, State};

use super::Story;
use super::scenario::{Command, Probe, SILENT_LOOP};
use super::table::{Kind, Row, Table};
use crate::features::bench::{Driven, DriverCall};
use crate::features::stats::{bag_count, fraction, rounded};

/// With no key pressed, more rounds of the rules' loops than this are taken for a story that never ends.
const MOST_SILENT_ROUNDS: u32 = 100_000;

impl Story {
    /// The table and the row that have this address.
    pub(super) fn row_at(&self, rules: &Interpreter, address: i64) -> Option<(&Table, &Row)> {
        let found = self.table_locator.find(rules, address.try_into().ok()?)?;
        let table = &self.tables[found.piece];
        Some((table, table.row_at(found.offset)))
    }

    /// The one whose bytes the rules read last.
    fn latest_row(&self, rules: &Interpreter) -> Option<(&Table, &Row)> {
        self.row_at(rules, rules.state().get("script") - 1)
    }

    /// Names the line at which a story goes round, if that is why the rules stopped.
    pub(super) fn silent_loop(&self, rules: &Interpreter) -> Option<Diagnostic> {
        if rules.rounds() <= MOST_SILENT_ROUNDS {
            return None;
        }
        // After a jump the script stands at a row's start, so the byte before tells nothing.
        let state = rules.state();
        let places = [state.get("script") - 1, state.get("script"), state.get("next_scene")];
        let mut rows = places.into_iter().filter_map(|address| self.row_at(rules, address));
        let (_, row) = rows.find(|(table, row)| table.scenario.is_some() && row.kind != Kind::End)?;
        Some(self.script.steps[row.origin.step].at.error(SILENT_LOOP))
    }

    /// The value of the condition or the formula of the row that was read last.
    fn value_of_the_row(&self, call: &mut DriverCall) -> Driven<BigRational> {
        match self.latest_row(call.rules).and_then(|(_, row)| row.origin.condition) {
            Some(number) => self.value_of(number, call),
            None => call.fail("this step has no formula"),
        }
    }

    fn value_of(&self, number: usize, call: &mut DriverCall) -> Driven<BigRational> {
        let condition = &self.script.conditions[number];
        let values =
            Vec::from_iter(condition.probes.iter().map(|probe| self.probed(*probe, call.rules.state())));
        evaluate(&condition.expr, &values, call)
    }

    pub(super) fn condition_holds(&self, call: &mut DriverCall) -> Driven {
        Ok((!self.value_of_the_row(call)?.is_zero()).into())
    }

    pub(super) fn numbered_condition_holds(&self, call: &mut DriverCall) -> Driven {
        let (number, _) = self.numbered_conditions[call.rules.state().get("condition_number") as usize];
        Ok((!self.value_of(number, call)?.is_zero()).into())
    }

    pub(super) fn reckon(&self, call: &mut DriverCall) -> Driven {
        let value = rounded(&self.value_of_the_row(call)?);
        call.rules.set("reckoned", value);
        Ok(0)
    }

    pub(super) fn roll_check(&self, call: &mut DriverCall) -> Driven {
        let step = self.latest_row(call.rules).map(|(_, row)| &self.script.steps[row.origin.step]);
        let Some(Command::Check(check, _)) = step.map(|step| &step.command) else {
            return call.fail("this step is no check");
        };
        let roll = rounded(&evaluate(&check.roll.dice, &[], call)?);
        call.rules.set("check_roll", roll);
        Ok(0)
    }

    /// What a condition reads.
    pub(super) fn probed(&self, probe: Probe, state: State) -> i64 {
        let sheet = |person: usize| self.engine.sheet(state, person);
        match probe {
            Probe::Flag(flag) => state.variable("flags").entry(flag as i64).get(),
            Probe::Variable(number) => state.variable("script_numbers").entry(number as i64).get(),
            Probe::Count { item } => bag_count(state, item),
            Probe::Stat { person, stat } => rounded(&sheet(person).value(stat)),
            Probe::Level { person } => sheet(person).level(),
            Probe::IsArchetype { person, archetype } => (sheet(person).archetype() == Some(archetype)).into(),
            Probe::Wears { person, item } => {
                let mut slots = 0..self.engine.book.slots.len();
                slots.any(|slot| sheet(person).worn(slot) == Some(item)).into()
            }
        }
    }
}

/// Each name in `expr` is a place in `values`.
fn evaluate(expr: &Expr, values: &[i64], call: &mut DriverCall) -> Driven<BigRational> {
    if call.rules.rounds() > MOST_SILENT_ROUNDS {
        return call.fail("the story never waits for a key");
    }
    let value_of = |place: &str| fraction(place.parse().map_or(0, |place: usize| values[place]));
    match call.with_dice(|dice| evaluate_fractions(expr, &value_of, dice))? {
        Ok(value) => Ok(value.snapped()),
        Err(_) => call.fail("a scenario has a value too large for the reference"),
    }
}
