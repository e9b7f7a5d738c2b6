//! Formulas that give a number: for a variable, a flag, an action or a text.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use rpg64_language::diagnostics::Checked;
use rpg64_language::formula::Operator::*;
use rpg64_language::formula::{self, Expr, Kind};

use super::{Command, Condition, FLAG_NUMBERS, Probe, Reader, Script};
use crate::pack::Json;

fn may_be_a_fraction(expr: &Expr) -> bool {
    match &expr.kind {
        Kind::Number(number) => !number.is_integer(),
        Kind::Name(_) | Kind::Dice(_) => false,
        Kind::Apply(Divide | Sqrt, _) => true,
        Kind::Apply(
            Add | Subtract | Multiply | Remainder | Power | Negate | Min | Max | Clamp | Abs,
            operands,
        ) => operands.iter().any(may_be_a_fraction),
        Kind::Apply(Choose | If, operands) => operands[1..].iter().any(may_be_a_fraction),
        Kind::Apply(..) => false,
    }
}

/// Spells out `+= 2`, `-= 2`, `*= 2`, `++` and `--` as a formula over the name that they follow.
pub fn spelt_out(name: &str, value: &Json) -> Option<Json> {
    let formula = match value.text().ok()?.trim().split_at_checked(2)? {
        (signs @ ("++" | "--"), "") => format!("${{{name}}} {} 1", &signs[..1]),
        (signs @ ("+=" | "-=" | "*="), rest) => format!("${{{name}}} {} ({rest})", &signs[..1]),
        _ => return None,
    };
    Some(Json::literal(&formula, &value.at))
}

impl Reader<'_, '_> {
    /// Gives its place among the script's conditions. Its result is rounded, and held within `limits`.
    /// With none, that is for a flag or a variable, which may be given the text of another.
    pub fn formula(&mut self, written: &Json, limits: Option<RangeInclusive<i64>>) -> Checked<usize> {
        let parsed = formula::parse_condition(written.text()?, &|rest| self.own_name_length(rest)).map_err(
            |fault| written.place_of(&fault.span).error(format!("broken formula: {}", fault.message)),
        )?;
        if may_be_a_fraction(&parsed) {
            self.warn(
                &written.at,
                "this is rounded to a whole number; say how with `round()`, `floor()` or `ceil()`",
            );
        }
        let mut probes = Vec::new();
        let mut expr = self.resolved(&parsed, false, written, &mut probes)?;
        let is_a_copy =
            matches!((&expr.kind, &probes[..]), (Kind::Name(_), [Probe::Flag(_) | Probe::Variable(_)]));
        if let Some(limits) = limits.or((!is_a_copy).then_some(FLAG_NUMBERS)) {
            expr =
                Expr::of(Clamp, [expr.rounded(), Expr::whole(*limits.start()), Expr::whole(*limits.end())]);
        }
        self.script.conditions.push(Condition { expr, probes, at: written.at.clone() });
        Ok(self.script.conditions.len() - 1)
    }

    /// Whether a text is a formula whose names are all known.
    pub(super) fn is_a_formula(&self, text: &str) -> bool {
        let is_known = |name: &str| {
            self.own_name_length(name) == Some(name.len()) || self.variable_called(name).is_some()
        };
        formula::parse_condition(text, &|rest| self.own_name_length(rest))
            .is_ok_and(|expr| expr.names().iter().all(|(name, _)| is_known(name)))
    }

    /// Formulas ignore the case of names.
    pub(super) fn variable_called(&self, name: &str) -> Option<usize> {
        self.script.variables.iter().position(|known| known.to_lowercase() == name.to_lowercase())
    }

    /// A variable that formulas read keeps a number for each text too, as a flag does.
    pub(super) fn number_the_texts_of_variables(&mut self) -> Checked<()> {
        let read = self.script.variables_in_formulas();
        for step in 0..self.script.steps.len() {
            let Command::SetVariable { variable, words, .. } = &self.script.steps[step].command else {
                continue;
            };
            if read.contains(variable) {
                let (variable, words) = (*variable, words.clone());
                let number = Some(self.flag_value(&words.untranslated, &words.at)?);
                self.script.steps[step].command = Command::SetVariable { variable, words, number };
            }
        }
        Ok(())
    }
}

impl Script {
    pub fn variables_in_formulas(&self) -> BTreeSet<usize> {
        let probes = self.conditions.iter().flat_map(|condition| &condition.probes);
        probes
            .filter_map(|probe| if let Probe::Variable(number) = probe { Some(*number) } else { None })
            .collect()
    }
}
