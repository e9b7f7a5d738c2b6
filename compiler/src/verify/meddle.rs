//! Changes flags and sheets while a story waits for a key, so that a walk reaches its rarer branches.

use rpg64_language::formula::{Expr, Kind};
use rpg64_language::reference::Dice;

use super::party::{fraction, rounded};
use super::reader::Reading;
use super::walk::{Walk, rolled, ways_out};
use crate::features::stats::book::MAX_COUNT;
use crate::features::story::scenario::{Command, Probe};

/// How many steps ahead a branch that has not been taken is looked for.
const REACH: usize = 12;

fn numbers(expr: &Expr) -> Vec<i64> {
    match &expr.kind {
        Kind::Number(value) => vec![rounded(value).clamp(-MAX_COUNT, MAX_COUNT)],
        Kind::Name(_) | Kind::Dice(_) => Vec::new(),
        Kind::Apply(_, operands) => operands.iter().flat_map(numbers).collect(),
    }
}

impl Walk<'_, '_> {
    /// `next` is the step that follows the key.
    pub(super) fn meddle(&mut self, next: usize) -> Reading {
        let script = &self.reader.story.script;
        let is_open = |step: &usize| {
            (0..ways_out(&script.steps[*step].command)).any(|way| !self.taken.contains_key(&(*step, way)))
        };
        let Some(step) = (next..script.steps.len()).take(REACH).find(is_open).filter(|_| self.meddles) else {
            return Ok(());
        };
        // Values that no game leads to must not be what sends a sound story round in circles.
        if *self.memory.could_loop_silently.get_or_init(|| script.could_loop_silently()) {
            return Ok(());
        }
        self.reader.compare()?;
        (next..=step).try_for_each(|on_the_way| self.shake(&script.steps[on_the_way].command))?;
        let machine = &mut self.reader.session.machine;
        self.reader.party.state().store(machine, machine.bytes("my", 0, 1)[0].into());
        for (flag, value) in &self.memory.flags {
            machine.poke(
                "story_state",
                self.reader.story.flag_offset(*flag),
                &value.to_le_bytes()[..script.flags[*flag].range().bytes()],
            );
        }
        Ok(())
    }

    /// Changes whatever decides the way out of a step.
    fn shake(&mut self, command: &Command) -> Reading {
        let conditions = match command {
            Command::When(condition, _) => vec![*condition],
            Command::Choose { choices, .. } => choices.iter().filter_map(|choice| choice.condition).collect(),
            Command::Check(check, _) => {
                let roll = rolled(&check.roll, &mut Dice(self.reader.rng.u32(..)))?;
                let probe = check.stat.map(|stat| Probe::Stat { person: check.person, stat });
                return probe.map_or(Ok(()), |probe| self.set(probe, check.difficulty - check.bonus - roll));
            }
            _ => Vec::new(),
        };
        for condition in conditions.into_iter().map(|number| &self.reader.story.script.conditions[number]) {
            for probe in &condition.probes {
                let goal = self.reader.rng.choice(numbers(&condition.expr)).unwrap_or(0)
                    + self.reader.rng.i64(-1..=1);
                self.set(*probe, goal)?;
            }
        }
        Ok(())
    }

    /// A number is brought as near to `goal` as it can be; anything else is left to chance.
    fn set(&mut self, probe: Probe, goal: i64) -> Reading {
        let (party, rng) = (&mut *self.reader.party, &mut *self.reader.rng);
        let person = match probe {
            Probe::Flag(flag) => {
                self.memory.flags.extend(
                    rng.choice(&self.reader.story.script.flags[flag].values).map(|value| (flag, *value)),
                );
                return Ok(());
            }
            Probe::Count { item } => {
                party.bag[item] = goal.clamp(0, MAX_COUNT);
                return Ok(());
            }
            Probe::Stat { person, stat } => {
                party.add_bonus(person, stat, &fraction(goal - rounded(&party.people[person].values[stat])));
                person
            }
            Probe::Level { person } => {
                party.people[person].build.level = goal.clamp(1, party.book().highest_level());
                person
            }
            Probe::IsArchetype { person, archetype } => {
                party.people[person].build.archetype = rng.bool().then_some(archetype);
                person
            }
            Probe::Wears { person, item } => {
                party.book().items[item]
                    .slots
                    .iter()
                    .for_each(|slot| party.people[person].build.worn[*slot] = rng.bool().then_some(item));
                person
            }
        };
        Ok(party.refresh(person)?)
    }
}
