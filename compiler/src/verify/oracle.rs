//! The values of a party's formulas: the reference's, or where one is approximate, the compiled code's once
//! it is seen to be within its bound.

use std::ops::RangeInclusive;

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{Signed, Zero};
use rpg64_language::diagnostics::{Checked, Diagnostic};
use rpg64_language::formula::{Expr, Operator};
use rpg64_language::reference::{TooLarge, evaluate};

use super::party::{Party, fraction, rounded};
use crate::features::stats::book::{MAX_BOUND, MAX_EXP};
use crate::features::stats::engine::record::Field;

fn too_large(_: TooLarge) -> Diagnostic {
    Diagnostic::error("verification failed: a formula has a value too large for the reference")
}

impl Party<'_> {
    pub fn field(&self, who: usize, field: Field) -> BigRational {
        let (character, counted) =
            (&self.people[who], |index: Option<usize>| index.map_or(0, |index| index as i64 + 1));
        fraction(match field {
            Field::Stat(stat) => return character.values[stat].clone(),
            Field::Exp => character.exp,
            Field::Level => character.build.level,
            Field::Archetype => counted(character.build.archetype),
            Field::Worn(slot) => counted(character.build.worn[slot]),
            Field::Current(bind) => character.current[bind],
            Field::Maximum(bind) => character.maximum[bind],
        })
    }

    /// Runs routines on the calculator, with `who` selected and each of `cells` set to its bytes.
    fn calculate(&mut self, who: usize, routines: &[&str], cells: &[(&str, Vec<u8>)]) -> Checked<()> {
        let state = self.state();
        state.store(&mut self.calculator, who);
        cells.iter().for_each(|(label, bytes)| self.calculator.poke(label, 0, bytes));
        self.calculator.doing = format!("working out the approximate {}", routines.join(", "));
        routines.iter().try_for_each(|routine| self.calculator.call_label(routine, 0, 0).map(drop))
    }

    fn within(
        &self,
        what: &str,
        exact: &BigRational,
        computed: BigRational,
        bound: f64,
    ) -> Checked<BigRational> {
        if BigRational::from_float(bound).is_some_and(|bound| (exact - &computed).abs() <= bound) {
            return Ok(computed);
        }
        Err(self.calculator.failure(what, &format!("{exact}, within {bound}"), &computed.to_string()))
    }

    pub(super) fn compute_sheet(&mut self, who: usize) -> Checked<()> {
        let (book, engine, build) = (self.book(), self.engine, self.people[who].build.clone());
        let is_exact = engine.scales.iter().all(|scale| scale.base_error + scale.value_error == 0.0);
        if !is_exact {
            self.calculate(who, &["sheet_compute"], &[])?;
        }
        let computed = |party: &Self, field: &str, stat: usize, denominator: i64| {
            let offset = engine.record.offset(field) + engine.record.stat(stat);
            fraction(party.calculator.signed("my", offset, engine.record.width)) / BigInt::from(denominator)
        };
        let mut values = vec![BigRational::zero(); book.stats.len()];
        for &stat in &book.order {
            let (scale, what) = (&engine.scales[stat], &book.stats[stat].id);
            let own = build.own_value(book, stat, &values, &mut self.dice).map_err(too_large)?;
            let mut base =
                scale.own_limits.clone().into_iter().fold(own, |own, (low, high)| own.clamp(low, high))
                    + &build.bonuses[stat];
            if !is_exact {
                base = self.within(
                    what,
                    &base,
                    computed(self, "my_base", stat, scale.base_denominator),
                    scale.base_error,
                )?;
            }
            values[stat] =
                build.final_value(book, stat, &base, &values, &mut self.dice).map_err(too_large)?;
            if !is_exact {
                values[stat] = self.within(
                    what,
                    &values[stat],
                    computed(self, "my_value", stat, scale.denominator),
                    scale.value_error,
                )?;
            }
            self.people[who].bases[stat] = base;
        }
        self.people[who].values = values;
        Ok(())
    }

    /// A formula's result, held within `range`. `run` gives the compiled code's, from the calculator.
    fn whole(
        &mut self,
        expr: &Expr,
        range: RangeInclusive<i64>,
        run: impl FnOnce(&mut Self) -> Checked<i64>,
    ) -> Checked<i64> {
        let mut dice = self.dice;
        let exact = rounded(&evaluate(expr, &|_| 0, &mut dice).map_err(too_large)?.rounded())
            .clamp(*range.start(), *range.end());
        let outside_sheets = self.engine.routines.iter().filter(|routine| routine.labels.segment != "SHEET");
        let Some(error) =
            outside_sheets.filter_map(|routine| Some(routine.approximation?.error)).reduce(f64::max)
        else {
            self.dice = dice;
            return Ok(exact);
        };
        let computed = run(self)?;
        self.dice = self.calculator.dice().unwrap_or(dice);
        self.within("a formula's result", &fraction(exact), fraction(computed), error.ceil().max(1.0))
            .map(|_| computed)
    }

    /// `None` at the highest level.
    pub fn exp_for_next_level(&mut self, who: usize) -> Checked<Option<i64>> {
        let (book, build) = (self.book(), &self.people[who].build);
        let (next, curve) = (build.level + 1, book.curve_of(build.archetype));
        if next > book.max_level(build.archetype) {
            return Ok(None);
        }
        let expr = curve.expr.substituted(&mut |name| Expr::whole(if name == "level" { next } else { 0 }));
        let run = |party: &mut Self| {
            party
                .calculate(who, &["exp_for_next_level"], &[])
                .map(|()| party.calculator.signed("amount", 0, 4))
        };
        self.whole(&expr, 0..=MAX_EXP, run).map(Some)
    }

    /// A formula over `a.` and `b.`, and over the named `known`. Its `routine` leaves the result in `cell`.
    pub(super) fn between(
        &mut self,
        [a, b]: [usize; 2],
        expr: &Expr,
        known: &[(&'static str, Vec<u8>, i64)],
        routine: &str,
        (cell, bytes): (&str, usize),
    ) -> Checked<i64> {
        let expr = expr.substituted(&mut |name| match Field::of_fighter(name, self.book()) {
            Some((side, field)) => Expr::number(self.field(if side == "a" { a } else { b }, field)),
            None => {
                Expr::whole(known.iter().find(|(label, ..)| *label == name).map_or(0, |(.., value)| *value))
            }
        });
        let fighters = [("actor_index", vec![a as u8]), ("target_index", vec![b as u8])];
        let cells =
            Vec::from_iter(known.iter().map(|(label, bytes, _)| (*label, bytes.clone())).chain(fighters));
        let run = |party: &mut Self| {
            party
                .calculate(a, &["fighters_fetch", routine], &cells)
                .map(|()| party.calculator.signed(cell, 0, bytes))
        };
        self.whole(&expr, -MAX_BOUND..=MAX_BOUND, run)
    }

    pub(super) fn skill_amount(&mut self, skill: usize, user: usize, target: usize) -> Checked<i64> {
        let (engine, formula) = (self.engine, self.book().skills[skill].formula.expr.clone());
        let number = [("skill", vec![skill as u8], 0)];
        self.between(
            [user, target],
            &Expr::of(Operator::Max, [formula, Expr::whole(0)]),
            &number,
            &engine.skill_amounts[skill].routine,
            ("skill_amount", 2),
        )
    }
}
