//! The values that flags may ever have and the items that may ever be held, and what follows for a condition.

use std::collections::{BTreeMap, BTreeSet};

use num_traits::Zero;
use rpg64_language::formula::{Expr, Kind, Operator};
use rpg64_language::reference::{Dice, evaluate};

use crate::features::story::scenario::{Condition, Probe};

/// With more ways to choose its values, a comparison is taken to go either way.
const MOST_COMBINATIONS: usize = 4096;

#[derive(Clone, Default, PartialEq)]
pub struct Possible {
    /// Besides 0.
    pub values: BTreeMap<usize, BTreeSet<i64>>,
    /// The flags that a formula sets, which may have any.
    pub reckoned: BTreeSet<usize>,
    pub items: BTreeSet<usize>,
}

impl Possible {
    pub fn may_be(&self, flag: usize, value: i64) -> bool {
        self.values_of(Probe::Flag(flag)).is_none_or(|values| values.contains(&value))
    }

    /// Whether the condition may come out as `outcome`.
    pub fn allows(&self, condition: &Condition, outcome: bool) -> bool {
        self.allows_expr(&condition.expr, &condition.probes, outcome)
    }

    /// `None` stands for any.
    fn values_of(&self, probe: Probe) -> Option<Vec<i64>> {
        match probe {
            Probe::Flag(flag) if !self.reckoned.contains(&flag) => {
                Some(self.values.get(&flag).into_iter().flatten().copied().chain([0]).collect())
            }
            Probe::Count { item } | Probe::Wears { item, .. } if !self.items.contains(&item) => Some(vec![0]),
            _ => None,
        }
    }

    fn allows_expr(&self, expr: &Expr, probes: &[Probe], outcome: bool) -> bool {
        let allows = |operand: &Expr| self.allows_expr(operand, probes, outcome);
        match &expr.kind {
            Kind::Apply(Operator::Not, operands) => self.allows_expr(&operands[0], probes, !outcome),
            Kind::Apply(operator @ (Operator::And | Operator::Or), operands)
                if (*operator == Operator::And) == outcome =>
            {
                operands.iter().all(allows)
            }
            Kind::Apply(Operator::And | Operator::Or, operands) => operands.iter().any(allows),
            _ => self.tries(expr, probes, outcome).unwrap_or(true),
        }
    }

    /// Works it out for every choice of values. `None` if those cannot be listed.
    fn tries(&self, expr: &Expr, probes: &[Probe], outcome: bool) -> Option<bool> {
        let names = BTreeSet::from_iter(expr.names().into_iter().map(|(name, _)| name));
        let values = |name: &str| self.values_of(*probes.get(name.parse::<usize>().ok()?)?);
        let choices =
            names.into_iter().map(|name| Some((name, values(name)?))).collect::<Option<Vec<_>>>()?;
        let count = choices.iter().try_fold(1_usize, |count, (_, values)| count.checked_mul(values.len()));
        for mut combination in 0..count.filter(|count| *count <= MOST_COMBINATIONS && !expr.rolls_dice())? {
            let mut chosen = BTreeMap::new();
            for (name, values) in &choices {
                chosen.insert(*name, values[combination % values.len()]);
                combination /= values.len();
            }
            if evaluate(expr, &|name| chosen[name], &mut Dice(0)).ok()?.snapped().is_zero() != outcome {
                return Some(true);
            }
        }
        Some(false)
    }
}
