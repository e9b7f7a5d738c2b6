//! The host's work for this feature's drivers, from the pack's own formulas and the exact-fraction reference.
//!
//! The reference allows an approximate formula several results. The compiled code says which one the game gets,
//! and that must lie within the formula's own bound.

use num_rational::BigRational;
use num_traits::{Signed, ToPrimitive, Zero};

use super::engine::{Compiled, Engine, Field, counted};
use super::state::{fraction, rounded};
use crate::features::bench::formula::result_range;
use crate::features::bench::{Driven, DriverCall};
use rpg64_language::formula::Expr;
use rpg64_language::reference::fractions::{product, ratio, sum};
use rpg64_language::reference::{Dice, TooLarge, evaluate_fractions};

/// What `sheet_compute` gives for one stat.
#[derive(Clone)]
struct Computed {
    base: BigRational,
    value: BigRational,
}

impl Engine {
    pub(super) fn host_work(&self, call: &mut DriverCall) -> Option<Driven> {
        let stat = call.arguments.first().map_or(0, |id| *id as usize / self.width);
        let my = || self.selected_sheet(call.rules.state());
        Some(match call.name {
            "sheet_compute" => self.compute_sheet(call).map(|()| 0),
            "stat_rounded" => Ok(rounded(&my().value(stat))),
            "stat_gain" => Ok(rounded(&(my().value(stat) - my().base(stat)))),
            "numerator_rounded" => Ok(rounded(&ratio(call.arguments[1], self.scales[stat].denominator))),
            "exp_curve" => {
                let Compiled { expr, routine } = &self.curves[counted(my().archetype())];
                self.formula_between(call, expr, routine, &[("level", call.arguments[0])])
            }
            // The host's formulas read the records themselves.
            "fighters_copy" => Ok(0),
            "skill_formula" => {
                let Compiled { expr, routine } =
                    &self.skill_amounts[call.rules.state().get("skill") as usize];
                self.formula_between(call, expr, routine, &[])
            }
            _ => return None,
        })
    }

    /// Does the work of the routine with this label, which was compiled from `written`: leaves the result in its
    /// cell, and gives it. `a.` is the actor and `b.` the target, and any other name is `known` or reads as 0.
    pub fn formula_between(
        &self,
        call: &mut DriverCall,
        written: &Expr,
        label: &str,
        known: &[(&str, i64)],
    ) -> Driven {
        let Some(routine) = self.routine(label) else { return call.fail(&format!("there is no `{label}`")) };
        let state = call.rules.state();
        let other = |name: &str| known.iter().find(|(own, _)| *own == name).map_or(0, |(_, value)| *value);
        let fighter = |side: &str| {
            let who = state.get(if side == "a" { "actor_index" } else { "target_index" });
            self.sheet(state, who as usize)
        };
        if routine.approximation.is_some() {
            let numerator = |name: &str| match Field::of_fighter(name, &self.book) {
                Some((side, field)) => fighter(side).numerator(field),
                None => other(name),
            };
            let values = Vec::from_iter(routine.inputs.iter().map(|input| numerator(&input.name)));
            return call.formula(routine, &values);
        }
        let filled_in = written.substituted(&mut |name| match Field::of_fighter(name, &self.book) {
            Some((side, field)) => Expr::number(fighter(side).field(field)),
            None => Expr::whole(other(name)),
        });
        let exact = by_the_reference(call, |dice| evaluate_fractions(&filled_in, &|_| fraction(0), dice))?;
        let result = rounded(&exact.rounded());
        call.write(&routine.labels.result, result_range(routine), result)?;
        Ok(result)
    }

    fn compute_sheet(&self, call: &mut DriverCall) -> Driven<()> {
        let book = &self.book;
        let build = self.selected_sheet(call.rules.state()).build();
        let compiled = self.approximate_sheet(call)?;
        let mut values = vec![BigRational::zero(); book.stats.len()];
        for &stat in &book.order {
            let scale = &self.scales[stat];
            let mut own = by_the_reference(call, |dice| build.own_value(book, stat, &values, dice))?;
            if let Some((low, high)) = scale.own_limits.clone() {
                own = own.clamp(low, high);
            }
            let mut base = sum(&own, &build.bonuses[stat]);
            if let Some(compiled) = &compiled {
                base = self.within(call, stat, &base, &compiled[stat].base, scale.base_error)?;
            }
            let mut value =
                by_the_reference(call, |dice| build.final_value(book, stat, &base, &values, dice))?;
            if let Some(compiled) = &compiled {
                value = self.within(call, stat, &value, &compiled[stat].value, scale.value_error)?;
            }
            self.store(call, "base", stat, &base, scale.base_denominator)?;
            self.store(call, "value", stat, &value, scale.denominator)?;
            values[stat] = value;
        }
        Ok(())
    }

    /// Each stat as the compiled code has it, unless they are all exact.
    fn approximate_sheet(&self, call: &mut DriverCall) -> Driven<Option<Vec<Computed>>> {
        if self.scales.iter().all(|scale| scale.base_error + scale.value_error == 0.0) {
            return Ok(None);
        }
        let addresses = call.rules.addresses();
        let my = self.selected_sheet(addresses.in_ram(call.calculate("sheet_compute")?));
        let computed = |stat| Computed { base: my.base(stat), value: my.value(stat) };
        Ok(Some((0..self.book.stats.len()).map(computed).collect()))
    }

    fn within(
        &self,
        call: &DriverCall,
        stat: usize,
        exact: &BigRational,
        compiled: &BigRational,
        bound: f64,
    ) -> Driven<BigRational> {
        if BigRational::from_float(bound).is_some_and(|bound| (exact - compiled).abs() <= bound) {
            return Ok(compiled.clone());
        }
        let id = &self.book.stats[stat].id;
        call.fail(&format!("`{id}` is {compiled}, which is not within {bound} of {exact}"))
    }

    /// Into one of the selected character's arrays of numerators.
    fn store(
        &self,
        call: &mut DriverCall,
        array: &str,
        stat: usize,
        value: &BigRational,
        denominator: i64,
    ) -> Driven<()> {
        let limit = 1 << (8 * self.width - 2);
        let scaled = Some(product(value, &fraction(denominator))).filter(BigRational::is_integer);
        let Some(numerator) =
            scaled.and_then(|whole| whole.numer().to_i64()).filter(|whole| whole.abs() < limit)
        else {
            let id = &self.book.stats[stat].id;
            return call
                .fail(&format!("`{id}` is {value}, which has no numerator over {denominator} that fits"));
        };
        let spot = self.selected_sheet(call.rules.state()).of_stat(array, stat).spot();
        call.rules.memory.set(spot, numerator);
        Ok(())
    }
}

fn by_the_reference<T>(
    call: &mut DriverCall,
    evaluate: impl FnOnce(&mut Dice) -> Result<T, TooLarge>,
) -> Driven<T> {
    call.with_dice(evaluate)?.or_else(|_| call.fail("a formula has a value too large for the reference"))
}
