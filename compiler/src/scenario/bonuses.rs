//! Makes room in a stat's bonus for the constants that `stat.add` gives it.

use num_rational::BigRational;
use num_traits::{Signed, ToPrimitive};

use super::{Command, Step};
use crate::book::{Act, Book, Stat};
use crate::diagnostics::{Checked, gather};

/// What a limit that the pack leaves unstated can become.
const WIDER_LIMITS: [i64; 4] = [9_999, 99_999, 999_999, 9_999_999];
/// A line that gives gold may well run again, so a widened bonus has room for it this many times.
const REPEATS: i64 = 10;

/// One end of a bonus's range, with the stat's keys for it.
struct End {
    sign: i64,
    bonus_key: &'static str,
    limit: i64,
    /// The limit of the stat itself on this side.
    stat_limit: Option<BigRational>,
}

impl End {
    fn towards(amount: &BigRational, stat: &Stat) -> Self {
        let (low, high) = stat.bonus_limits;
        if amount.is_negative() {
            Self { sign: -1, bonus_key: "BonusMin", limit: low, stat_limit: stat.min.clone() }
        } else {
            Self { sign: 1, bonus_key: "BonusMax", limit: high, stat_limit: stat.max.clone() }
        }
    }

    /// With room for `size` several times over, and for the stat to reach its own limit.
    fn widened(&self, size: i64) -> Option<i64> {
        let stat_limit = self.stat_limit.as_ref().and_then(|limit| limit.abs().ceil().to_i64()).unwrap_or(0);
        let wanted = size.saturating_mul(REPEATS).max(stat_limit);
        let widest = WIDER_LIMITS[WIDER_LIMITS.len() - 1];
        let limit = WIDER_LIMITS.into_iter().find(|limit| *limit >= wanted).unwrap_or(widest);
        (limit >= size).then_some(self.sign * limit)
    }
}

fn bonus(step: &Step) -> Option<(usize, &BigRational)> {
    if let Command::Act(_, Act::AddBonus(stat, amount)) = &step.command {
        Some((*stat, amount))
    } else {
        None
    }
}

/// A constant past an unstated limit widens that limit. One that a stated limit always cuts short is an error.
pub fn make_room(steps: &[Step], book: &mut Book) -> Checked<()> {
    let of_items = book.items.iter().flat_map(|item| &item.bonuses).map(|(stat, amount)| (*stat, amount));
    let directions =
        steps.iter().filter_map(bonus).chain(of_items).map(|(stat, amount)| (stat, amount.is_negative()));
    let directions = std::collections::BTreeSet::from_iter(directions);
    let mut limits = Vec::from_iter(book.stats.iter().map(|stat| stat.bonus_limits));
    gather(steps.iter().map(|step| {
        let Some((index, amount)) = bonus(step) else { return Ok(()) };
        let (stat, size) = (&book.stats[index], amount.abs().ceil().to_i64().unwrap_or(i64::MAX));
        let (end, (low, high)) = (End::towards(amount, stat), stat.bonus_limits);
        let is_stated = stat.item.as_ref().is_some_and(|item| item.filled(end.bonus_key).is_some());
        // If something else moves the bonus the other way, this may start from the far end.
        let can_start_far = directions.contains(&(index, !amount.is_negative()));
        if size <= end.limit.abs() || is_stated && can_start_far && size <= high - low {
            return Ok(());
        }
        let wider = end.widened(size).filter(|_| !is_stated).ok_or_else(|| {
            step.at.error(format!(
                "this can never fit the bonus of `{}`, which spans {low} to {high}; add less, or give that stat a `{}` of {}",
                stat.id,
                end.bonus_key,
                end.sign * size
            ))
        })?;
        limits[index] = (limits[index].0.min(wider), limits[index].1.max(wider));
        Ok(())
    }))?;
    book.stats.iter_mut().zip(limits).for_each(|(stat, limits)| stat.bonus_limits = limits);
    Ok(())
}
