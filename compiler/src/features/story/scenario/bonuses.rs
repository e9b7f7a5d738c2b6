//! Makes room in a stat's bonus for the constants that `stat.add` gives it.

use num_rational::BigRational;
use num_traits::{Signed, ToPrimitive};
use rpg64_language::diagnostics::{Checked, gather};

use super::{Command, Step};
use crate::features::stats::book::{Act, Book, Stat};

/// One end of a bonus's range, with the stat's keys for it.
struct End {
    sign: i64,
    bonus_key: &'static str,
    limit: i64,
}

impl End {
    fn towards(amount: &BigRational, stat: &Stat) -> Self {
        let (low, high) = stat.bonus_limits;
        if amount.is_negative() {
            Self { sign: -1, bonus_key: "BonusMin", limit: low }
        } else {
            Self { sign: 1, bonus_key: "BonusMax", limit: high }
        }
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
        let is_stated = stat.item.as_ref().is_some_and(|item| item.states_bonus_limit(amount.is_negative()));
        // If something else moves the bonus the other way, this may start from the far end.
        let can_start_far = directions.contains(&(index, !amount.is_negative()));
        if size <= end.limit.abs() || is_stated && can_start_far && size <= high - low {
            return Ok(());
        }
        let wider = stat.wider_bonus_limit(amount).filter(|_| !is_stated).ok_or_else(|| {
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
