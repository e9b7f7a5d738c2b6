//! Reads stats, and the layers and traits that change them.

use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{Signed, ToPrimitive};
use rpg64_language::diagnostics::{Checked, Diagnostic, Location, did_you_mean};

use super::{ATTACK, Book, DEFENCE, HEALTH, Layer, POINT, Stat, Trait, check_count};
use crate::features::stats::kinds::{StatData, TraitData};
use crate::pack::{Field, Source};

/// At four bytes each, an index register reaches them all.
const MAX_STATS: usize = 56;
const DEFAULT_BONUS_LIMITS: (i64, i64) = (-128, 127);
/// What a limit that the pack leaves unstated can become.
const WIDER_BONUS_LIMITS: [i64; 4] = [9_999, 99_999, 999_999, 9_999_999];
/// What gives gold may well do so again, so a widened bonus has room for it this many times.
const REPEATS: i64 = 10;

const BIND_NAMES: [(&str, usize); 10] = [
    ("health", HEALTH),
    ("hp", HEALTH),
    ("attack", ATTACK),
    ("atk", ATTACK),
    ("defence", DEFENCE),
    ("defense", DEFENCE),
    ("def", DEFENCE),
    ("point", POINT),
    ("points", POINT),
    ("ap", POINT),
];

impl Stat {
    /// A limit for the bonus with room for `amount` several times over, and for the stat to reach its own limit.
    pub fn wider_bonus_limit(&self, amount: &BigRational) -> Option<i64> {
        let size_of = |number: &BigRational| number.abs().ceil().to_i64();
        let (sign, own_limit) = if amount.is_negative() { (-1, &self.min) } else { (1, &self.max) };
        let size = size_of(amount)?;
        let wanted = size.saturating_mul(REPEATS).max(own_limit.as_ref().and_then(size_of).unwrap_or(0));
        let [.., widest] = WIDER_BONUS_LIMITS;
        let limit = WIDER_BONUS_LIMITS.into_iter().find(|limit| *limit >= wanted).unwrap_or(widest);
        (limit >= size).then_some(sign * limit)
    }
}

impl Book {
    pub(super) fn read_stats(&mut self, source: &mut Source) -> Checked<()> {
        for entry in source.catalogue.all::<StatData>() {
            let (item, index) = (&entry.item, self.stat_or_new(&entry.id, &entry.item.at)?);

            let stat = &mut self.stats[index];
            stat.item = Some(item.clone());
            stat.default = item.default().fraction()?.unwrap_or_default();
            stat.min = item.min().fraction()?;
            stat.max = item.max().fraction()?;
            if let Some(min) = item.min().get().filter(|_| stat.max.is_some() && stat.min > stat.max) {
                source.warn(&min.at, "this is above `Max`, so the stat is always at its `Max`");
            }
            stat.is_pool = item.pool().flag()?;
            stat.bonus_limits = (
                item.bonus_min().number_or(DEFAULT_BONUS_LIMITS.0)?,
                item.bonus_max().number_or(DEFAULT_BONUS_LIMITS.1)?,
            );
            if let Some(written) = item.formula().filled() {
                stat.formula = source.formula(written, "the stat has its `Default`")?;
            }
            if let Some(bind) = item.binds().filled() {
                match bind.one_of("bind", &BIND_NAMES.map(|(name, _)| name)) {
                    Ok(known) => {
                        if let Some(earlier) = self.binds[BIND_NAMES[known].1].replace(index) {
                            let earlier = &self.stats[earlier].id;
                            source.warn(
                                &bind.at,
                                format!("`{earlier}` binds the same, and gives way to this stat"),
                            );
                        }
                    }
                    Err(unknown) => source.warnings.push(unknown.into_warning("this stat binds nothing")),
                }
            }
        }
        // The runtime's arrays are never empty.
        if self.stats.is_empty() {
            self.stat_or_new("", &self.curve.written.at.clone())?;
        }
        Ok(())
    }

    pub fn stat(&self, id: &str) -> Option<usize> {
        let id = id.trim().to_lowercase();
        self.stats.iter().position(|stat| stat.id == id)
    }

    /// Warns if there is no such stat. `then` says what follows from that.
    pub fn known_stat(
        &self,
        id: &str,
        at: &Location,
        then: &str,
        warnings: &mut Vec<Diagnostic>,
    ) -> Option<usize> {
        self.stat(id).or_else(|| {
            let hint = did_you_mean(id, self.stats.iter().map(|stat| &stat.id));
            warnings.push(at.warning(format!("unknown stat `{id}` {then}{hint}")));
            None
        })
    }

    /// Makes room in a stat's denominator for `amount` to be added to it.
    pub fn allow_step(&mut self, stat: usize, amount: &BigRational) {
        self.stats[stat].step_denominator = self.stats[stat].step_denominator.lcm(amount.denom());
    }

    /// Widens a limit that the pack has not stated, if an item's bonus of `amount` could never fit it.
    pub(super) fn allow_bonus(
        &mut self,
        stat: usize,
        amount: &BigRational,
        at: &Location,
        source: &mut Source,
    ) {
        self.allow_step(stat, amount);
        let wider = self.stats[stat].wider_bonus_limit(amount);
        let Stat { id, item, bonus_limits: (low, high), .. } = &mut self.stats[stat];
        let (limit, key) = if amount.is_negative() { (low, "BonusMin") } else { (high, "BonusMax") };
        // With a limit of 0, the item is a cure for a bonus of the other sign.
        if *limit == 0 || amount.abs() <= BigRational::from_integer(limit.abs().into()) {
            return;
        }
        match wider
            .filter(|_| !item.as_ref().is_some_and(|item| item.states_bonus_limit(amount.is_negative())))
        {
            Some(wider) => *limit = wider,
            None => source.warn(at, format!("the bonus of `{id}` stops at {limit}, its `{key}`")),
        }
    }

    fn stat_or_new(&mut self, id: &str, at: &Location) -> Checked<usize> {
        if let Some(known) = self.stat(id) {
            return Ok(known);
        }
        check_count(self.stats.len() + 1, MAX_STATS, "stats", at)?;
        self.stats.push(Stat {
            id: id.trim().to_lowercase(),
            item: None,
            at: at.clone(),
            default: BigRational::default(),
            formula: None,
            min: None,
            max: None,
            is_pool: false,
            bonus_limits: DEFAULT_BONUS_LIMITS,
            step_denominator: 1.into(),
        });
        Ok(self.stats.len() - 1)
    }

    /// A layer may bring a stat of its own, but one that is nearly a defined stat is more likely a slip.
    fn stat_of_layer(&mut self, id: &str, at: &Location, source: &mut Source) -> Checked<usize> {
        let defined = self.stats.iter().filter(|stat| stat.item.is_some()).map(|stat| &stat.id);
        let hint = if self.stat(id).is_some() { String::new() } else { did_you_mean(id, defined) };
        if !hint.is_empty() {
            source
                .warnings
                .push(at.warning(format!("`{id}` is not a defined stat, so it is not shown{hint}")));
        }
        self.stat_or_new(id, at)
    }

    pub(super) fn read_layer(
        &mut self,
        stats: Field,
        traits: Field<TraitData>,
        source: &mut Source,
    ) -> Checked<Layer> {
        let mut layer = Layer { traits: self.read_traits(traits, source)?, ..Layer::default() };
        for member in stats.members()? {
            let stat = self.stat_of_layer(&member.key, &member.key_at, source)?;
            layer.stats.insert(stat, source.formula(&member.value, "the stat has its `Default`")?);
        }
        Ok(layer)
    }

    pub(super) fn read_traits(
        &mut self,
        traits: Field<TraitData>,
        source: &mut Source,
    ) -> Checked<Vec<Trait>> {
        let read = |written: &TraitData| {
            let id = written.stat().require()?;
            Ok(Trait {
                stat: self.stat_of_layer(id.text()?, &id.at, source)?,
                add: written.add().fraction()?.unwrap_or_default(),
                percent: written.percent().fraction()?.unwrap_or_default(),
                formula: written.formula().filled().map(|text| source.formula_or_zero(text)).transpose()?,
            })
        };
        traits.entries(MAX_TRAITS)?.iter().map(read).collect()
    }
}

/// So that an item's table of them stays within a page.
const MAX_TRAITS: usize = 50;
