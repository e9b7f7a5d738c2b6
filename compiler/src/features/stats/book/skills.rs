//! Reads actions as skills.

use num_rational::BigRational;
use num_traits::Zero;
use rpg64_language::diagnostics::Checked;
use rpg64_language::formula::{Expr, Operator};

use super::values::Values;
use super::{Affliction, Book, Effect, Formula, MAX_BOUND, Skill, SkillExtras, check_count};
use crate::features::stats::kinds::{ActionData, AnyStatus, ValueKey};
use crate::pack::{Json, Source, View};

/// The number of each takes a byte.
const MAX_SKILLS: usize = 250;
/// Stats Engine's three plain actions need no `Values`: their ids bring these.
const PLAIN_ACTIONS: [(&str, ValueKey, &str); 3] = [
    ("physics/attack", ValueKey::Attack, "1"),
    ("physics/defence", ValueKey::Defence, "4"),
    ("physics/stun", ValueKey::Turn, "3"),
];
const DEFAULT_TURN: i64 = 3;

impl Book {
    /// The skill's place in the book; `None`, after a warning, if there is no such action.
    pub fn skill(&mut self, id: &Json, source: &mut Source) -> Checked<Option<usize>> {
        let entry = match source.catalogue.position::<ActionData>(id.text()?.trim(), &id.at) {
            Ok(place) => source.catalogue.at::<ActionData>(place),
            Err(unknown) => {
                source.warnings.push(unknown.into_warning("this is skipped"));
                return Ok(None);
            }
        };
        if let Some(known) = self.skills.iter().position(|skill| skill.id == entry.id) {
            return Ok(Some(known));
        }
        check_count(self.skills.len() + 1, MAX_SKILLS, "skills", &id.at)?;
        let skill = self.read_skill(&entry.id, &entry.item, source)?;
        self.skills.push(skill);
        Ok(Some(self.skills.len() - 1))
    }

    /// Adds one that nobody knows, and that takes effect whenever another feature says. `item` has its `Name`.
    pub fn add_hidden_skill(
        &mut self,
        id: String,
        item: &Json,
        formula: Formula,
        effect: Effect,
    ) -> Checked<usize> {
        check_count(self.skills.len() + 1, MAX_SKILLS, "skills and statuses", &item.at)?;
        self.skills.push(Skill {
            id,
            item: ActionData::of(item),
            formula,
            effect,
            is_for_self: true,
            points: 0,
            range: 1,
            range_at: None,
            cost: None,
            stun: None,
            extras: SkillExtras::default(),
            is_hidden: true,
        });
        Ok(self.skills.len() - 1)
    }

    fn read_skill(&self, id: &str, item: &ActionData, source: &mut Source) -> Checked<Skill> {
        let mut values = Values::read(item, source)?;
        if ![
            ValueKey::Formula,
            ValueKey::Attack,
            ValueKey::Defence,
            ValueKey::State,
            ValueKey::Turn,
            ValueKey::Cures,
        ]
        .into_iter()
        .any(|key| values.has(key))
        {
            match PLAIN_ACTIONS.into_iter().find(|(plain, ..)| plain.eq_ignore_ascii_case(id)) {
                Some((_, key, value)) => values.supply(key, value, &item.at),
                None => source.warn(
                    &item.at,
                    "this skill does nothing: its `Values` need a `Formula`, `Attack`, `Defence`, `State` or `Turn`",
                ),
            }
        }
        let mut extras = SkillExtras { cures: values.take(ValueKey::Cures), ..SkillExtras::default() };
        let stun = stun(&mut values, &mut extras, source)?;
        let has_an_amount = values.has(ValueKey::Formula) || values.has(ValueKey::Attack);
        let (formula, effect) = amount(&mut values, item, &mut extras, source)?;
        let aim = aim_of(item, source);
        let helps = matches!(effect, Effect::Heal | Effect::Shield)
            || extras.cures.is_some()
            || extras.status.as_ref().is_some_and(|given| given.is_a_buff) && !has_an_amount;
        extras.is_for_an_ally = aim == "ToAlias" || aim == "Active" && helps;
        if let Some(targets) = values.take(ValueKey::Targets) {
            extras.for_all = (targets.one_of("word", &["one", "all"])? == 1).then_some(targets.at);
        }
        if matches!(effect, Effect::Damage | Effect::Pierce) {
            extras.element = values.take(ValueKey::Element);
        }
        let range = values.take(ValueKey::Range);
        let skill = Skill {
            id: id.to_owned(),
            item: item.clone(),
            formula,
            effect,
            is_for_self: aim == "ToSelf",
            range: range.as_ref().map_or(Ok(1), |range| range.whole_number(1..=100))?,
            range_at: range.map(|range| range.at),
            points: values.number_or(ValueKey::RequiredPoint, 0, 0..=255)?,
            cost: values.take(ValueKey::Cost).and_then(|cost| self.cost(&cost, source)),
            stun,
            extras,
            is_hidden: false,
        };
        values.warn_of_the_rest(source);
        Ok(skill)
    }

    fn cost(&self, written: &Json, source: &mut Source) -> Option<(usize, i64)> {
        let parts = written.text().ok()?.split_once(':');
        let parsed = parts.and_then(|(pool, amount)| {
            Some((pool, amount.trim().parse().ok().filter(|amount| (0..=MAX_BOUND).contains(amount))?))
        });
        let Some((pool, amount)) = parsed else {
            source
                .warnings
                .push(written.at.warning("a cost is written `pool:number`, so this skill is free"));
            return None;
        };
        let stat = self.known_stat(pool, &written.at, "makes this skill free", source.warnings)?;
        if !self.stats[stat].is_pool {
            let id = &self.stats[stat].id;
            source.warn(&written.at, format!("`{id}` is no `Pool`, so what is spent from it shows nowhere"));
        }
        Some((stat, amount))
    }
}

/// Its `Type`. `Active` leaves it to what the skill does.
fn aim_of(item: &ActionData, source: &mut Source) -> &'static str {
    const TYPES: [&str; 5] = ["ToSelf", "ToEnemy", "ToAlias", "Active", "Passive"];
    let Some(written) = item.target().filled() else { return "Active" };
    match written.one_of("type", &TYPES).map(|known| TYPES[known]) {
        Ok("Passive") => source.warn(&written.at, "no skill is passive, so this one is used like any other"),
        Ok(known) => return known,
        Err(unknown) => source.warnings.push(unknown.into_warning("this skill is `ToEnemy`")),
    }
    "Active"
}

/// The formula of the amount, and what is done with that.
fn amount(
    values: &mut Values,
    item: &ActionData,
    extras: &mut SkillExtras,
    source: &mut Source,
) -> Checked<(Formula, Effect)> {
    let formula = if let Some(written) = values.take(ValueKey::Formula) {
        let formula = source.formula_or_zero(&written)?;
        let effect = values.take(ValueKey::Effect);
        extras.revives = effect.as_ref().is_some_and(|effect| effect.one_of("effect", &["revive"]).is_ok());
        if extras.revives || effect.is_some_and(|effect| heals(&effect, source)) {
            return Ok((formula, Effect::Heal));
        }
        formula
    } else if let Some(written) = values.take(ValueKey::Defence) {
        return Ok((source.formula_or_zero(&written)?, Effect::Shield));
    } else {
        let written = values.take(ValueKey::Attack);
        let factor = written.as_ref().map_or(Ok(BigRational::zero()), Json::fraction)?;
        let expr = Expr::of(Operator::Multiply, [Expr::number(factor), Expr::name("a.attack")]);
        Formula { expr, written: written.unwrap_or_else(|| Json::literal("", &item.at)) }
    };
    let pierces = values.take(ValueKey::Pierce).is_some_and(|written| pierces(&written, source));
    Ok((formula, if pierces { Effect::Pierce } else { Effect::Damage }))
}

fn heals(effect: &Json, source: &mut Source) -> bool {
    let known = effect.one_of("effect", &["heal", "damage"]).map_err(|unknown| {
        source.warnings.push(unknown.into_warning("only `Effect=heal` heals, so this skill does damage"));
    });
    known == Ok(0)
}

fn pierces(written: &Json, source: &mut Source) -> bool {
    let is_one_of = |words: &[&str]| written.one_of("word", words).is_ok();
    match written.fraction() {
        Ok(number) => !number.is_zero(),
        Err(_) if is_one_of(&["false", "no", "off"]) => false,
        Err(_) => {
            if !is_one_of(&["true", "yes", "on"]) {
                source.warn(&written.at, "expected 1 or 0; this counts as 1");
            }
            true
        }
    }
}

/// The turns that it costs its target, and its chance in percent.
/// A `State` that the packs define goes to `extras` instead.
fn stun(values: &mut Values, extras: &mut SkillExtras, source: &mut Source) -> Checked<Option<(i64, i64)>> {
    if let Some(state) = values.take(ValueKey::State) {
        if let Ok(status) = source.catalogue.position::<AnyStatus>(state.text()?, &state.at) {
            let turns = Some(values.number_or(ValueKey::StateTurns, 0, -1..=254)?).filter(|turns| *turns > 0);
            let percent = values.number_or(ValueKey::StateChance, 100, 0..=100)?;
            let sort = source.catalogue.at::<AnyStatus>(status).item;
            let is_a_buff = sort.sort().filled().is_some_and(|sort| sort.one_of("type", &["Buff"]).is_ok());
            extras.status = Some(Affliction { status, turns, percent, is_a_buff });
            return Ok(None);
        }
        if !state.text()?.to_lowercase().contains("stun") {
            source.warn(&state.at, "no `status_effect` has this id, and it names no stun, so it is skipped");
            values.take(ValueKey::StateTurns);
            values.take(ValueKey::StateChance);
            return Ok(None);
        }
        extras.has_a_long_stun = true;
        let turns = values.number_or(ValueKey::StateTurns, 1, -1..=255)?.max(1);
        return Ok(Some((turns, values.number_or(ValueKey::StateChance, 100, 0..=100)?)));
    }
    let Some(written) = (!values.has(ValueKey::Formula)).then(|| values.take(ValueKey::Turn)).flatten()
    else {
        return Ok(None);
    };
    // Stats Engine counts a stun down before it looks at it, so the last turn is not lost.
    let turns = Some(written.whole_number(-1..=256)?).filter(|turns| *turns > 0).unwrap_or(DEFAULT_TURN) - 1;
    if turns == 0 {
        source.warn(&written.at, "this stun is over before its target's next turn; `Turn=2` costs it one");
    }
    Ok((turns > 0).then_some((turns, 100)))
}
