//! What a formula means. This is the oracle for compiled code, so it imports nothing from lowering.

mod dice;
pub mod fractions;
mod real;

use std::cmp::Ordering;

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{Signed, ToPrimitive, Zero};

use crate::formula::{Expr, Kind, Operator};
pub use dice::Dice;
pub use real::{Real, TooLarge};

/// Gives the value of a name. An unknown one is 0.
pub type Names<'a, T> = &'a dyn Fn(&str) -> T;

pub fn evaluate(expr: &Expr, names: Names<i64>, dice: &mut Dice) -> Result<Real, TooLarge> {
    evaluate_fractions(expr, &|name| BigInt::from(names(name)).into(), dice)
}

/// Operands are evaluated left to right, which fixes the order of the dice.
pub fn evaluate_fractions(expr: &Expr, names: Names<BigRational>, dice: &mut Dice) -> Result<Real, TooLarge> {
    let (operator, operands) = match &expr.kind {
        Kind::Number(value) => return Real::exact(value.clone()).limited(),
        Kind::Name(name) => return Ok(Real::exact(names(name))),
        Kind::Dice(pool) => return Ok(Real::whole(dice.pool(*pool))),
        Kind::Apply(operator, operands) => (*operator, operands),
    };
    let mut operand = |index: usize| evaluate_fractions(&operands[index], names, dice);
    match operator {
        Operator::And => Ok(Real::whole(is_true(&operand(0)?) && is_true(&operand(1)?))),
        Operator::Or => Ok(Real::whole(is_true(&operand(0)?) || is_true(&operand(1)?))),
        Operator::Choose => {
            let holds = is_true(&operand(0)?);
            operand(if holds { 1 } else { 2 })
        }
        _ => {
            let values = (0..operands.len()).map(operand).collect::<Result<Vec<_>, _>>()?;
            apply(operator, values, dice)?.limited()
        }
    }
}

fn apply(operator: Operator, mut values: Vec<Real>, dice: &mut Dice) -> Result<Real, TooLarge> {
    let by_value = |a: &Real, b: &Real| a.value.cmp(&b.value);
    let (a, b) = (&values[0], &values[values.len() - 1]);
    Ok(match operator {
        Operator::Add => a.with(b, fractions::sum),
        Operator::Subtract => a.with(b, fractions::difference),
        Operator::Multiply => a.with(b, fractions::product),
        Operator::Divide | Operator::Remainder if !is_true(b) => Real::whole(0),
        Operator::Divide => a.with(b, fractions::quotient),
        Operator::Remainder => {
            let times = Real::exact(a.with(b, fractions::quotient).snapped().trunc());
            a.with(&b.with(&times, |b, times| b * times), |a, whole_part| a - whole_part)
        }
        Operator::Power => a.power(b)?,
        Operator::Negate => Real { value: -&a.value, exact: a.exact },
        Operator::Abs => Real { value: a.value.abs(), exact: a.exact },
        Operator::Less => Real::whole(compare(a, b).is_lt()),
        Operator::AtMost => Real::whole(compare(a, b).is_le()),
        Operator::Greater => Real::whole(compare(a, b).is_gt()),
        Operator::AtLeast => Real::whole(compare(a, b).is_ge()),
        Operator::Equal => Real::whole(compare(a, b).is_eq()),
        Operator::Unequal => Real::whole(compare(a, b).is_ne()),
        Operator::Not => Real::whole(!is_true(a)),
        Operator::And => Real::whole(is_true(a) && is_true(b)),
        Operator::Or => Real::whole(is_true(a) || is_true(b)),
        Operator::If | Operator::Choose => values[if is_true(a) { 1 } else { 2 }].clone(),
        Operator::Min | Operator::Max | Operator::Clamp => {
            values.sort_by(by_value);
            // Clamping between sorted bounds gives the middle one of the three.
            let place = match operator {
                Operator::Min => 0,
                Operator::Max => values.len() - 1,
                _ => 1,
            };
            values.swap_remove(place)
        }
        Operator::Floor => Real::exact(fractions::floor(&a.snapped())),
        Operator::Ceil => Real::exact(a.snapped().ceil()),
        Operator::Round => Real::exact(a.rounded()),
        Operator::Sqrt => a.sqrt(),
        Operator::Rand | Operator::Rnd => {
            let (a, b) = (a.snapped(), b.snapped());
            let (low, high) = ((&a).min(&b).ceil(), a.max(b).floor());
            let span = (high - &low).max(BigRational::zero()).to_u64().ok_or(TooLarge)?;
            Real::exact(low + BigInt::from(dice.roll(span)))
        }
        Operator::Chance => Real::whole(dice.chance(a.snapped() / BigInt::from(100))),
    })
}

fn is_true(real: &Real) -> bool {
    !real.snapped().is_zero()
}

fn compare(a: &Real, b: &Real) -> Ordering {
    a.with(b, fractions::difference).snapped().cmp(&BigRational::zero())
}

#[cfg(test)]
mod tests {
    use pretty_assertions::assert_eq;

    use super::*;

    fn value(text: &str) -> Result<Real, TooLarge> {
        let names = |name: &str| match name {
            "a.atk" => 12,
            "сила" | "max hp" => 8,
            _ => 0,
        };
        evaluate(&crate::formula::parse(text).unwrap(), &names, &mut Dice(1))
    }

    #[test]
    fn formulas_have_their_documented_values() {
        let cases = "2 + 3 * 4 → 14; (2 + 3) * 4 → 20; 10 - 3 - 2 → 5; 2 ^ 3 ^ 2 → 512; -2^2 → -4; 2^-1 → 1/2; \
            5 / 2 → 5/2; 5 / 0 → 0; 5 % 0 → 0; -7 % 3 → -1; 7 % -3 → 1; 5.5 % 2 → 3/2; 0^0 → 1; 0^-1 → 0; \
            (-8)^0.5 → 0; .5 + 5. + 1e3 + 1E-1 → 5028/5; !0 == 1 → 1; 3 > 2 > 1 → 0; 1 || 0 && 0 → 1; \
            0 ? 30 : 0 ? 20 : 10 → 10; if(0, 1/0, 7) → 7; TRUE + false → 1; A.Atk. * 2 → 24; Сила + ${Max HP} → 16; \
            unknown + 0 → 0; MIN(9, 2, 5) → 2; max(1, 3 - 10) → 1; clamp(42, 10, 0) → 10; clamp(-1, 0, 10) → 0; \
            round(2.5) → 3; round(-2.5) → -3; floor(-0.5) → -1; ceil(-0.5) → 0; abs(-3) → 3; floor(90 * 0.7) → 63; \
            sqrt(-4) → 0; sqrt(2.25) → 3/2; floor(sqrt(2) * sqrt(2)) → 2; floor(27 ^ (1/3)) → 3; \
            round(6.25 ^ 0.5) → 3; floor(1e12 * 10 ^ 0.3) → 1995262314968; floor(1e9 * 0.999 ^ 5000) → 6721111; \
            chance(100) → 1; chance(0) → 0; rnd(3, 3) → 3; rand(2.8, 2.2) → 3; \
            3d1 + 1 → 4; 4D1KH3 → 3; 2 × 3 − 8 ÷ 4 → 4; 2 ≥ 2 → 1";
        for (text, expected) in cases.split("; ").map(|case| case.split_once(" → ").unwrap()) {
            assert_eq!(value(text).unwrap().value.to_string(), expected, "{text}");
        }
    }

    #[test]
    fn only_the_lazy_operators_skip_dice() {
        let rolls = |text| {
            let mut dice = Dice(1);
            evaluate(&crate::formula::parse(text).unwrap(), &|_| 0, &mut dice).unwrap();
            dice != Dice(1)
        };
        let texts =
            ["0 && rand(1,6)", "1 || rand(1,6)", "1 ? 2 : rand(1,6)", "if(1, 2, rand(1,6))", "0 * rand(1,6)"];
        assert_eq!(texts.map(rolls), [false, false, false, true, true]);
    }

    #[test]
    fn dice_are_rolled_as_rand_rolls_them_and_then_chosen() {
        for seed in 1..50 {
            let roll = |text: &str, dice: &mut Dice| {
                evaluate(&crate::formula::parse(text).unwrap(), &|_| 0, dice).unwrap().value.to_i64().unwrap()
            };
            let mut one_by_one = Dice(seed * 7919);
            let mut faces = [(); 4].map(|()| roll("rand(1, 100)", &mut one_by_one));
            faces.sort_unstable();
            for (text, kept) in [
                ("4d100", &faces[..]),
                ("d% + 3D%", &faces[..]),
                ("4d100kh3", &faces[1..]),
                ("4d100dl", &faces[1..]),
                ("4d100k2", &faces[2..]),
                ("4d%kl", &faces[..1]),
                ("4d100dh2", &faces[..2]),
            ] {
                let mut dice = Dice(seed * 7919);
                assert_eq!((roll(text, &mut dice), dice), (kept.iter().sum(), one_by_one), "{text}");
            }
        }
    }

    #[test]
    fn a_huge_power_is_refused_without_being_computed() {
        assert!(value("9 ^ 9 ^ 9 ^ 9").is_err());
    }
}
