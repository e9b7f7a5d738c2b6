//! Changes flags and sheets while a story waits for a key, so that the reader reaches its rarer branches.

use rpg64_language::diagnostics::Checked;
use rpg64_language::formula::{Expr, Kind};
use rpg64_language::reference::{Dice, evaluate};
use rpg64_language::rules::View;

use super::bot::{Reader, ways_out};
use super::scenario::{Check, Command, FLAG_NUMBERS, Probe};
use crate::features::bench::{Branch, Prompt};
use crate::features::stats::book::MAX_COUNT;
use crate::features::stats::engine::counted;
use crate::features::stats::{Field, Sheet, rounded};

/// How many steps ahead a branch that is still wanted is looked for.
const REACH: usize = 12;

fn numbers_in(expr: &Expr) -> Vec<i64> {
    match &expr.kind {
        Kind::Number(value) => vec![rounded(value).clamp(-MAX_COUNT, MAX_COUNT)],
        Kind::Name(_) | Kind::Dice(_) => Vec::new(),
        Kind::Apply(_, operands) => operands.iter().flat_map(numbers_in).collect(),
    }
}

impl Reader<'_> {
    pub(super) fn meddle(&mut self, prompt: &mut Prompt) -> Checked<()> {
        let script = &self.story.script;
        let Some(next) = self.route.next else { return Ok(()) };
        let has_a_wanted_way = |&step: &usize| {
            let mut ways = 0..ways_out(&script.steps[step].command);
            ways.any(|way| self.wants_to_take(Branch { step, way }))
        };
        let Some(goal) = (next..script.steps.len()).take(REACH).find(has_a_wanted_way) else { return Ok(()) };
        // Values that no game leads to must not be what sends a sound story round in circles.
        if *self.could_loop_silently.get_or_init(|| script.could_loop_silently()) {
            return Ok(());
        }
        script.steps[next..=goal].iter().try_for_each(|step| self.shake(&step.command, prompt))
    }

    /// Changes whatever decides the way out of a step.
    fn shake(&mut self, command: &Command, prompt: &mut Prompt) -> Checked<()> {
        let conditions = match command {
            Command::When(condition, _) => vec![*condition],
            Command::Choose { choices, .. } => choices.iter().filter_map(|choice| choice.condition).collect(),
            Command::Check(check, _) => return self.even_the_odds(check, prompt),
            _ => Vec::new(),
        };
        let script = &self.story.script;
        for condition in conditions.into_iter().map(|number| &script.conditions[number]) {
            for probe in &condition.probes {
                let named = prompt.rng.choice(numbers_in(&condition.expr)).unwrap_or(0);
                let goal = named + prompt.rng.i64(-1..=1);
                self.set(*probe, goal, prompt)?;
            }
        }
        Ok(())
    }

    /// Brings the stat to where a sample roll would just succeed.
    fn even_the_odds(&mut self, check: &Check, prompt: &mut Prompt) -> Checked<()> {
        let roll = evaluate(&check.roll.dice, &|_| 0, &mut Dice(prompt.rng.u32(..)));
        let (Some(stat), Ok(roll)) = (check.stat, roll) else { return Ok(()) };
        let goal = check.difficulty - check.bonus - rounded(&roll.snapped());
        self.set(Probe::Stat { person: check.person, stat }, goal, prompt)
    }

    /// A number is brought as near to `goal` as it can be. Anything else is left to chance.
    fn set(&mut self, probe: Probe, goal: i64, prompt: &mut Prompt) -> Checked<()> {
        let engine = &self.story.engine;
        match probe {
            Probe::Flag(flag) => {
                let known = &self.story.script.flags[flag];
                let value = match known.is_reckoned {
                    true => goal.clamp(*FLAG_NUMBERS.start(), *FLAG_NUMBERS.end()),
                    false => prompt.rng.choice(&known.values).copied().unwrap_or(0),
                };
                let spot = prompt.state().variable("flags").entry(flag as i64).spot();
                prompt.set(spot, value);
                self.route.flags.insert(flag, value);
                Ok(())
            }
            // Its text would no longer go with it.
            Probe::Variable(_) => Ok(()),
            Probe::Count { item } => {
                let spot = prompt.state().variable("bag").entry(counted(Some(item)) as i64).spot();
                prompt.set(spot, goal.clamp(0, MAX_COUNT));
                Ok(())
            }
            Probe::Stat { person, stat } => {
                let sheet = engine.sheet(prompt.rules.state(), person);
                let (low, high) = engine.book.stats[stat].bonus_limits;
                let bonus = (rounded(&(sheet.bonus(stat) - sheet.value(stat))) + goal).clamp(low, high);
                let numerator = bonus * engine.scales[stat].base_denominator;
                self.change(person, |sheet| sheet.of_stat("bonus", stat), numerator, prompt)
            }
            Probe::Level { person } => {
                let level = goal.clamp(1, engine.book.highest_level());
                self.change(person, |sheet| sheet.place(Field::Level), level, prompt)
            }
            Probe::IsArchetype { person, archetype } => {
                let archetype = counted(prompt.rng.bool().then_some(archetype));
                self.change(person, |sheet| sheet.place(Field::Archetype), archetype as i64, prompt)
            }
            Probe::Wears { person, item } => engine.book.items[item].slots.iter().try_for_each(|slot| {
                let worn = counted(prompt.rng.bool().then_some(item));
                self.change(person, |sheet| sheet.place(Field::Worn(*slot)), worn as i64, prompt)
            }),
        }
    }

    /// Sets one number of a person's record, and brings the sheet up to date.
    fn change(
        &self,
        person: usize,
        place: impl Fn(Sheet) -> View,
        value: i64,
        prompt: &mut Prompt,
    ) -> Checked<()> {
        prompt.call("character_select", &[person as i64])?;
        let spot = place(self.story.engine.selected_sheet(prompt.rules.state())).spot();
        prompt.rules.memory.set(spot, value);
        prompt.call("character_refresh", &[]).map(drop)
    }
}
