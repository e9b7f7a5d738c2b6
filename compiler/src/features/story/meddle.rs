//! Changes flags and sheets while a story waits for a key, so that the reader reaches its rarer branches.

use rpg64_language::diagnostics::Checked;
use rpg64_language::formula::{Expr, Kind};
use rpg64_language::reference::{Dice, evaluate};

use super::bot::{Reader, ways_out};
use super::route::Branch;
use super::scenario::{Check, Command, Probe};
use crate::features::bench::Prompt;
use crate::features::stats::book::{Act, MAX_COUNT};
use crate::features::stats::{fraction, rounded};

/// How many steps ahead a branch that has not been taken is looked for.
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
        let has_a_new_way = |&step: &usize| {
            let mut ways = 0..ways_out(&script.steps[step].command);
            ways.any(|way| !self.taken.contains_key(&Branch { step, way }))
        };
        let Some(goal) = (next..script.steps.len()).take(REACH).find(has_a_new_way) else { return Ok(()) };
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
        let book = &self.story.engine.book;
        let shortfall = goal - self.story.probed(probe, prompt.rules.state());
        match probe {
            Probe::Flag(flag) => {
                let value = prompt.rng.choice(&self.story.script.flags[flag].values).copied().unwrap_or(0);
                let spot = prompt.state().variable("flags").entry(flag as i64).spot();
                prompt.set(spot, value);
                self.route.flags.insert(flag, value);
                Ok(())
            }
            Probe::Count { item } => {
                let spot = prompt.state().variable("bag").entry(item as i64 + 1).spot();
                prompt.set(spot, goal.clamp(0, MAX_COUNT));
                Ok(())
            }
            Probe::Stat { person, stat } => {
                let call = self.story.engine.call(&Act::AddBonus(stat, fraction(shortfall)));
                prompt.call("character_select", &[person as i64])?;
                prompt.call(call.routine, &call.arguments).map(drop)
            }
            Probe::Level { person } => {
                change(person, "level", None, goal.clamp(1, book.highest_level()), prompt)
            }
            Probe::IsArchetype { person, archetype } => {
                let archetype = if prompt.rng.bool() { archetype as i64 + 1 } else { 0 };
                change(person, "archetype", None, archetype, prompt)
            }
            Probe::Wears { person, item } => book.items[item].slots.iter().try_for_each(|slot| {
                let worn = if prompt.rng.bool() { item as i64 + 1 } else { 0 };
                change(person, "worn", Some(*slot), worn, prompt)
            }),
        }
    }
}

/// Sets a field of a person's record, or an entry of that field, and brings the sheet up to date.
fn change(person: usize, field: &str, entry: Option<usize>, value: i64, prompt: &mut Prompt) -> Checked<()> {
    prompt.call("character_select", &[person as i64])?;
    let field = prompt.rules.state().variable("my").field(field);
    let spot = entry.map_or(field, |entry| field.entry(entry as i64)).spot();
    prompt.rules.memory.set(spot, value);
    prompt.call("character_refresh", &[]).map(drop)
}
