//! The `check` command, and its dice.

use num_traits::ToPrimitive;
use rpg64_backend::lower;
use rpg64_language::Range;
use rpg64_language::diagnostics::{Checked, Location};
use rpg64_language::formula::{self, Expr, Kind, Operator, Pool};

use super::unread::Unread;
use super::{Check, Reader, values};
use crate::features::story::kinds::CheckSettings;
use crate::pack::Json;

/// These two keep a check's total far within 32 bits.
const NUMBERS: std::ops::RangeInclusive<i64> = -1_000_000..=1_000_000;
const ROLLS: Range = Range::new(-10_000_000, 10_000_000);
const DEFAULT_DICE: Pool = Pool { count: 1, faces: 20, kept: 1, keeps_highest: true };

/// A check's dice.
pub struct Roll {
    /// It reads no names.
    pub dice: Expr,
    pub at: Location,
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
        let written_dice = parts.argument(&["dice"])?.or(CheckSettings::dice(self.source.catalogue));
        let (dice, added) = match written_dice {
            None => (Expr { kind: Kind::Dice(DEFAULT_DICE), ..Expr::whole(0) }, 0),
            Some(written) => self.dice(written)?,
        };
        let written_stat = parts.word("a stat")?.clone();
        let roll = Roll { dice, at: written_dice.unwrap_or(&written_stat).at.clone() };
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
    fn dice(&mut self, written: &Json) -> Checked<(Expr, i64)> {
        if written.one_of("dice", &["none", "0"]).is_ok() {
            return Ok((Expr::whole(0), 0));
        }
        let problem = match formula::parse(&written.text()?.replace(char::is_whitespace, "")) {
            Ok(expr) if expr.rolls_dice() && expr.names().is_empty() => return exact_dice(expr, &written.at),
            Ok(_) => String::new(),
            Err(fault) => format!(" ({})", fault.message),
        };
        self.warn(
            &written.at,
            format!("these dice roll 0{problem}; write them as `d20`, `2d6+1`, `4d6kh3` or `none`"),
        );
        Ok((Expr::whole(0), 0))
    }
}

fn exact_dice(expr: Expr, at: &Location) -> Checked<(Expr, i64)> {
    let (dice, added) = split_bonus(expr);
    let (function, approximation) = lower::lower(&dice, &[]).map_err(|fault| at.error(fault.message))?;
    if approximation.is_some() || !function.graph.range(function.result).within(ROLLS) {
        return Err(at.error(format!("a check's dice must give exact numbers within {ROLLS}")));
    }
    Ok((dice, added))
}
