//! The `check` command, and its dice.

use num_traits::ToPrimitive;
use rpg64_backend::lower;
use rpg64_language::Range;
use rpg64_language::diagnostics::{Checked, Location};
use rpg64_language::formula::{self, Expr, Kind, Operator};

use super::unread::Unread;
use super::{Check, Reader, values};
use crate::pack::Json;

/// These two keep a check's total far within 32 bits.
const NUMBERS: std::ops::RangeInclusive<i64> = -1_000_000..=1_000_000;
const ROLLS: Range = Range::new(-10_000_000, 10_000_000);
const DEFAULT_ROLL: Roll = Roll::Sum { count: 1, faces: 20 };
const NO_ROLL: Roll = Roll::Sum { count: 0, faces: 2 };

pub enum Roll {
    /// Equal dice, which the runtime rolls in a loop.
    Sum { count: u8, faces: u16 },
    /// Any other dice, which get a routine of their own. It reads no names.
    Formula(Expr, Location),
}

/// Splits `2d6 + 1` into the dice and what they add to a check's bonus.
fn split_bonus(expr: Expr) -> (Expr, i64) {
    if let Kind::Apply(sign @ (Operator::Add | Operator::Subtract), operands) = &expr.kind
        && let Kind::Number(number) = &operands[1].kind
        && let Some(added) = number.to_i64().filter(|added| number.is_integer() && NUMBERS.contains(added))
    {
        return (operands[0].clone(), if *sign == Operator::Add { added } else { -added });
    }
    (expr, 0)
}

impl Reader<'_, '_> {
    pub(super) fn check(&mut self, parts: &mut Unread) -> Checked<Check> {
        let (roll, added) = match parts.argument(&["dice"])?.or(self.source.catalogue.setting("checks.dice"))
        {
            None => (DEFAULT_ROLL, 0),
            Some(written) => self.roll(written)?,
        };
        let written_stat = parts.word("a stat")?.clone();
        let difficulty = parts.word("a difficulty")?;
        let bonus =
            parts.argument(&["bonus"])?.map_or(Ok(0), |bonus| values::whole_number(bonus, NUMBERS))?;
        Ok(Check {
            person: self.person(parts.argument(&["who"])?)?,
            stat: self.stat(&written_stat, "reads as 0")?,
            written_stat,
            difficulty: values::whole_number(difficulty, NUMBERS)?,
            bonus: added + bonus,
            roll,
            is_quiet: parts.argument(&["quiet"])?.map_or(Ok(false), values::truth)?,
        })
    }

    /// Gives what the dice add to the bonus, too.
    fn roll(&mut self, written: &Json) -> Checked<(Roll, i64)> {
        if written.one_of("dice", &["none", "0"]).is_ok() {
            return Ok((NO_ROLL, 0));
        }
        let problem = match formula::parse(&written.text()?.replace(char::is_whitespace, "")) {
            Ok(expr) if expr.rolls_dice() && expr.names().is_empty() => return roll_of(expr, &written.at),
            Ok(_) => String::new(),
            Err(fault) => format!(" ({})", fault.message),
        };
        self.warn(
            &written.at,
            format!("these dice roll 0{problem}; write them as `d20`, `2d6+1`, `4d6kh3` or `none`"),
        );
        Ok((NO_ROLL, 0))
    }
}

fn roll_of(expr: Expr, at: &Location) -> Checked<(Roll, i64)> {
    let (dice, added) = split_bonus(expr);
    if let Kind::Dice(pool) = dice.kind
        && pool.kept == pool.count
    {
        return Ok((Roll::Sum { count: pool.count, faces: pool.faces }, added));
    }
    let (function, approximation) = lower::lower(&dice, &[]).map_err(|fault| at.error(fault.message))?;
    if approximation.is_some() || !function.graph.range(function.result).within(ROLLS) {
        return Err(at.error(format!("a check's dice must give exact numbers within {ROLLS}")));
    }
    Ok((Roll::Formula(dice, at.clone()), added))
}
