//! Chooses each stat's denominators, and works out its ranges and the expressions for its numerators.

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{Signed, ToPrimitive, Zero};
use rpg64_backend::lower::{self, Input};
use rpg64_language::Range;
use rpg64_language::diagnostics::{Checked, Diagnostic};
use rpg64_language::formula::Expr;
use rpg64_language::formula::Operator::*;

use crate::features::stats::book::{Book, Formula, Trait};

/// The runtime divides by two bytes.
const MAX_DENOMINATOR: i64 = u16::MAX as i64;
/// For a stat with no exact denominator. It leaves half of 1/256 for the error of the formula itself.
const FINE: i64 = 512;
/// So that the difference of any two numerators fits four bytes.
const MAX_NUMERATOR: i64 = (1 << 30) - 1;
/// How far a base value may pass a stat's limits, where it has to be held at all.
const HEADROOM: i64 = 1 << 16;

pub const SUM: &str = "#sum";
pub const WHO: &str = "#who";
pub const ARCHETYPE: &str = "#archetype";

/// The input that holds a stat's numerator. No name that an author writes bare starts with `#`.
pub fn numerator_name(stat: usize) -> String {
    format!("#stat{stat}")
}

pub fn worn_name(slot: usize) -> String {
    format!("#worn{slot}")
}

#[derive(Clone)]
pub struct Scale {
    /// Of the base value, the bonus and gear's `Add`.
    pub base_denominator: i64,
    /// Of the final value. It is a multiple of the other.
    pub denominator: i64,
    /// Numerators, as are `min` and `max`.
    pub value: Range,
    pub min: i64,
    pub max: Option<i64>,
    pub width: usize,
    /// The limits of the stat's own value, where it would otherwise grow too large to store.
    pub own_limits: Option<(BigRational, BigRational)>,
    pub base_error: f64,
    pub value_error: f64,
    /// All that the expressions may read.
    pub(super) inputs: Vec<Input>,
    /// The numerator of each of `own_choices`.
    pub(super) own: Vec<Expr>,
    /// The final numerator, if there are traits besides gear's `Add`.
    pub(super) traits: Option<Expr>,
}

/// The stat's default, then each formula that can replace it.
pub(super) fn own_choices(book: &Book, stat: usize) -> impl Iterator<Item = Option<&Formula>> {
    std::iter::once(None).chain(book.own_formulas(stat).map(Some))
}

pub fn work_out(book: &Book, warnings: &mut Vec<Diagnostic>) -> Checked<Vec<Scale>> {
    let mut scales: Vec<Option<Scale>> = vec![None; book.stats.len()];
    for &index in &book.order {
        let (stat, planner) = (&book.stats[index], Planner { book, stat: index, earlier: &scales });
        let attempts = [(false, false), (false, true), (true, false), (true, true)];
        let scale = attempts.into_iter().find_map(|(is_rough, is_held)| planner.plan(is_rough, is_held)).ok_or_else(|| {
            stat.at.error(format!("the stat `{}` could grow too large for 32 bits; give it, or a stat it reads, a `Min` and a `Max`", stat.id))
        })?;
        let error = scale.base_error + scale.value_error;
        if error > 0.0 {
            let bound =
                if error < 1.0 { format!("1/{:.0}", error.recip().floor()) } else { format!("{error:.1}") };
            warnings.push(stat.at.warning(format!(
                "the stat `{}` is approximate: each of its formulas is within {bound}",
                stat.id
            )));
        }
        scales[index] = Some(scale);
    }
    Ok(scales.into_iter().flatten().collect())
}

struct Planner<'a> {
    book: &'a Book,
    stat: usize,
    earlier: &'a [Option<Scale>],
}

/// Numerators over one denominator.
struct Fitted {
    exprs: Vec<Expr>,
    denominator: i64,
    range: Range,
    error: f64,
}

/// The denominator is a multiple of `required`. Unless `is_rough`, it must be exact wherever one can be.
fn fit(exprs: &[Expr], inputs: &[Input], required: &BigInt, is_rough: bool) -> Option<Fitted> {
    let natural: Vec<_> = exprs.iter().map(|expr| lower::denominator(expr, inputs)).collect();
    let wanted = natural.iter().map(|own| own.clone().filter(|_| !is_rough).unwrap_or(FINE.into()));
    let denominator = wanted
        .fold(required.clone(), |common, next| common.lcm(&next))
        .to_i64()
        .filter(|d| *d <= MAX_DENOMINATOR)?;
    let mut fitted =
        Fitted { exprs: Vec::new(), denominator, range: Range::new(i64::MAX, i64::MIN), error: 0.0 };
    for (expr, natural) in exprs.iter().zip(natural) {
        // Rounding down first keeps a later rounding of a positive value right.
        let numerator = Expr::of(Floor, [Expr::of(Multiply, [expr.clone(), Expr::whole(denominator)])]);
        let (function, approximation) = lower::lower(&numerator, inputs).ok()?;
        if !natural.is_some_and(|natural| BigInt::from(denominator).is_multiple_of(&natural)) {
            fitted.error =
                fitted.error.max((1.0 + approximation.map_or(0.0, |found| found.error)) / denominator as f64);
        }
        fitted.range = fitted.range.hull(function.graph.range(function.result));
        fitted.exprs.push(numerator);
    }
    Some(fitted)
}

impl Planner<'_> {
    /// If `is_held`, values are cut off past the stat's limits before they are stored.
    fn plan(&self, is_rough: bool, is_held: bool) -> Option<Scale> {
        let stat = &self.book.stats[self.stat];
        let own_limits = is_held.then(|| {
            let beyond = |limit: &Option<BigRational>| -> BigInt {
                limit
                    .as_ref()
                    .map_or(BigInt::from(1) << 40, |limit| (limit.abs().to_integer() + HEADROOM) * 2)
            };
            (BigRational::from(-beyond(&stat.min)), BigRational::from(beyond(&stat.max)))
        });
        let held = |expr: Expr| match &own_limits {
            Some((low, high)) => {
                Expr::of(Clamp, [expr, Expr::number(low.clone()), Expr::number(high.clone())])
            }
            None => expr,
        };
        let own = own_choices(self.book, self.stat)
            .map(|formula| formula.map_or(Expr::number(stat.default.clone()), |formula| self.bound(formula)));
        let mut inputs = self.inputs();
        let required = stat
            .min
            .iter()
            .chain(&stat.max)
            .fold(stat.step_denominator.clone(), |common, limit| common.lcm(limit.denom()));
        let own = fit(&own.map(held).collect::<Vec<_>>(), &inputs, &required, is_rough)?;
        let bonus = Range::new(stat.bonus_limits.0 * own.denominator, stat.bonus_limits.1 * own.denominator);
        let add = |a: Range, b: Range| a.corners(b, |a, b| a + b);
        let (base, gear) = (add(own.range, bonus), self.gear_range(own.denominator)?);
        let sum = add(base, gear);
        inputs.push(Input { name: SUM.to_owned(), range: sum });
        let traits = match self.with_traits(own.denominator) {
            Some(expr) => Some(fit(&[held(expr)], &inputs, &own.denominator.into(), is_rough)?),
            None => None,
        };
        let (denominator, unlimited) =
            traits.as_ref().map_or((own.denominator, sum), |traits| (traits.denominator, traits.range));
        // A limit that is never reached is moved to where it just is not, so that it takes no room.
        let numerator = |limit: &BigRational| {
            (limit * BigInt::from(denominator)).to_integer().clamp(i64::MIN.into(), i64::MAX.into()).to_i64()
        };
        let min = stat.min.as_ref().and_then(numerator).unwrap_or(i64::MIN).max(unlimited.low);
        let raised = Range::new(min, unlimited.high.max(min));
        let max = stat.max.as_ref().and_then(numerator).filter(|max| *max < raised.high);
        let value = max.map_or(raised, |max| Range::new(raised.low.min(max), max));
        let shown_base = base.corners(Range::only(denominator / own.denominator), |a, b| a * b);
        let stored =
            [own.range, base, gear, sum, unlimited, raised, value, Range::only(bonus.high - bonus.low)];
        let size = |range: &Range| range.low.unsigned_abs().max(range.high.unsigned_abs());
        let largest = stored
            .iter()
            .map(size)
            .max()
            .filter(|largest| size(&shown_base).max(*largest) <= MAX_NUMERATOR as u64)?
            .cast_signed();
        Some(Scale {
            base_denominator: own.denominator,
            denominator,
            value,
            min,
            max,
            width: Range::new(-2 * largest, 2 * largest).bytes().max(2),
            own_limits,
            base_error: own.error,
            value_error: traits.as_ref().map_or(0.0, |traits| traits.error),
            inputs,
            own: own.exprs,
            traits: traits.and_then(|mut traits| traits.exprs.pop()),
        })
    }

    fn inputs(&self) -> Vec<Input> {
        let (book, count) = (self.book, |count: usize| Range::new(0, count as i64));
        let fixed = [
            ("level", Range::new(1, book.highest_level())),
            (ARCHETYPE, count(book.archetypes.len())),
            (WHO, count(book.people.len().max(1) - 1)),
        ];
        let worn = (0..book.slots.len()).map(|slot| (worn_name(slot), count(book.items.len())));
        let stats = self
            .earlier
            .iter()
            .enumerate()
            .filter_map(|(stat, scale)| Some((numerator_name(stat), scale.as_ref()?.value)));
        let all = fixed.into_iter().map(|(name, range)| (name.to_owned(), range)).chain(worn).chain(stats);
        all.map(|(name, range)| Input { name, range }).collect()
    }

    /// The formula over numerators. A stat that is not yet worked out reads as 0.
    fn bound(&self, formula: &Formula) -> Expr {
        formula.expr.substituted(&mut |name| match self
            .book
            .stat(name)
            .and_then(|stat| Some((stat, self.earlier[stat].as_ref()?)))
        {
            _ if name == "level" => Expr::name(name),
            Some((stat, scale)) => Expr::name(numerator_name(stat)).over(scale.denominator),
            None => Expr::whole(0),
        })
    }

    fn own_traits<'t>(&self, traits: &'t [Trait]) -> impl Iterator<Item = &'t Trait> + use<'t> {
        let stat = self.stat;
        traits.iter().filter(move |found| found.stat == stat)
    }

    fn gear_range(&self, denominator: i64) -> Option<Range> {
        (0..self.book.slots.len()).try_fold(Range::only(0), |total, slot| {
            let fitting = self.book.items.iter().filter(|item| item.slots.contains(&slot));
            let adds = fitting.map(|item| {
                (self.own_traits(&item.traits).map(|worn| &worn.add).sum::<BigRational>()
                    * BigInt::from(denominator))
                .to_i64()
            });
            let adds = adds.collect::<Option<Vec<_>>>()?;
            Some(total.corners(Range::around(adds.into_iter().chain([0]).map(i128::from)), |a, b| a + b))
        })
    }

    /// Traits count in this order: the archetype's, the character's, then the gear's by slot.
    fn with_traits(&self, base_denominator: i64) -> Option<Expr> {
        let book = self.book;
        let archetypes = book
            .archetypes
            .iter()
            .zip(1..)
            .map(|(archetype, number)| (ARCHETYPE.to_owned(), number, &archetype.layer.traits, true));
        let people = book
            .people
            .iter()
            .zip(0..)
            .map(|(person, number)| (WHO.to_owned(), number, &person.layer.traits, true));
        let gear = (0..book.slots.len()).flat_map(|slot| {
            let fitting = book.items.iter().zip(1..).filter(move |(item, _)| item.slots.contains(&slot));
            fitting.map(move |(item, number)| (worn_name(slot), number, &item.traits, false))
        });
        let (mut terms, mut percents) =
            (vec![Expr::name(SUM).over(base_denominator)], vec![Expr::whole(100)]);
        for (input, number, traits, counts_add) in archetypes.chain(people).chain(gear) {
            let when = |expr: Expr| {
                Expr::of(
                    Choose,
                    [Expr::of(Equal, [Expr::name(&input), Expr::whole(number)]), expr, Expr::whole(0)],
                )
            };
            for found in self.own_traits(traits) {
                terms.extend(
                    (counts_add && !found.add.is_zero()).then(|| when(Expr::number(found.add.clone()))),
                );
                terms.extend(found.formula.as_ref().map(|formula| when(self.bound(formula))));
                percents
                    .extend((!found.percent.is_zero()).then(|| when(Expr::number(found.percent.clone()))));
            }
        }
        (terms.len() + percents.len() > 2)
            .then(|| Expr::of(Multiply, [Expr::sum(terms), Expr::sum(percents).over(100)]))
    }
}
