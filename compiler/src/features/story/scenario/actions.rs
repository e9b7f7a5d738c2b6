//! The `action` command.

use std::ops::RangeInclusive;

use num_traits::{Signed, ToPrimitive};
use rpg64_language::diagnostics::{Checked, did_you_mean};

use super::unread::Unread;
use super::{Command, Reader, Who, values, verbs};
use crate::features::stats::book::{Act, HEALTH, MAX_COUNT, MAX_EXP};
use crate::features::stats::kinds::{ArchetypeData, ItemData};
use crate::pack::{Json, Kind};

/// Reads an action's arguments. It gives `Command::Nothing` for one that would change nothing.
type ReadAction = fn(&mut Reader, &mut Unread) -> Checked<Command>;

const ACTIONS: [(&str, ReadAction); 9] = [
    ("stat.add", add_bonus),
    ("stat.archetype", set_archetype),
    ("stat.exp", add_exp),
    ("stat.restore", restore),
    ("equip.put", equip),
    ("equip.remove", unequip),
    ("item.add", |reader, parts| change_bag(reader, parts, Act::AddItem)),
    ("item.remove", |reader, parts| change_bag(reader, parts, Act::RemoveItem)),
    ("party.add", join),
];
/// One action calls it `value` and the next `count`, so each takes all of these.
const VALUE: [&str; 3] = ["value", "amount", "count"];
const COUNT: [&str; 3] = ["count", "amount", "value"];
const PLAYER: Who = Who::Person(0);

impl Reader<'_, '_> {
    pub(super) fn action(&mut self, parts: &mut Unread) -> Checked<Command> {
        let written = parts.word("a name")?;
        let name = written.text()?.to_lowercase();
        if let Some((_, read)) = ACTIONS.iter().find(|(known, _)| *known == name) {
            return read(self, parts);
        }
        if let Some(verb) = verbs().find(|verb| verb.name == name) {
            return self.verb(verb, parts);
        }
        parts.skip_all();
        let hint = did_you_mean(
            &name,
            ACTIONS.map(|(known, _)| known).into_iter().chain(verbs().map(|verb| verb.name)),
        );
        self.warn(&written.at, format!("unknown action `{name}` is skipped{hint}"));
        Ok(Command::Nothing)
    }

    /// `then` says what follows if there is no such stat.
    pub(super) fn stat(&mut self, id: &Json, then: &str) -> Checked<Option<usize>> {
        Ok(self.book.known_stat(id.text()?, &id.at, then, self.source.warnings))
    }

    fn place_of<K: Kind>(&self, id: &Json) -> Checked<usize> {
        self.source.catalogue.position::<K>(id.text()?, &id.at)
    }

    fn slot(&self, id: &Json) -> Checked<usize> {
        id.one_of("slot", &Vec::from_iter(self.book.slots.iter().map(|(id, _)| id.as_str())))
    }
}

/// An amount that is no plain number.
fn formula_in(written: Option<&Json>) -> Option<&Json> {
    written.filter(|written| written.text().is_ok_and(|text| !values::looks_like_number(text)))
}

impl Reader<'_, '_> {
    fn reckoned(
        &mut self,
        who: Who,
        act: Act,
        formula: &Json,
        limits: RangeInclusive<i64>,
    ) -> Checked<Command> {
        if !self.is_a_formula(formula.text()?) {
            return Err(formula
                .at
                .error("expected a number, or a formula of flags and variables that lines set"));
        }
        Ok(Command::ReckonedAct { who, act, formula: self.formula(formula, Some(limits))? })
    }
}

fn add_bonus(reader: &mut Reader, parts: &mut Unread) -> Checked<Command> {
    let who = reader.who(parts, PLAYER)?;
    let one = Json::literal("1", &parts.line.at);
    let written = parts.argument(&VALUE)?.unwrap_or(&one);
    let formula = formula_in(Some(written));
    let amount = values::fraction(if formula.is_some() { &one } else { written })?;
    let Some(stat) = reader.stat(parts.required(&["stat", "id"])?, "gets no bonus")? else {
        return Ok(Command::Nothing);
    };
    if let Some(formula) = formula {
        return reader.reckoned(who, Act::AddBonus(stat, amount), formula, -MAX_EXP..=MAX_EXP);
    }
    reader.book.allow_step(stat, &amount);
    Ok(Command::Act(who, Act::AddBonus(stat, amount)))
}

fn set_archetype(reader: &mut Reader, parts: &mut Unread) -> Checked<Command> {
    let who = reader.who(parts, PLAYER)?;
    let archetype = parts.argument(&["id", "archetype"])?.map(|id| reader.place_of::<ArchetypeData>(id));
    Ok(Command::Act(who, Act::SetArchetype(archetype.transpose()?)))
}

fn add_exp(reader: &mut Reader, parts: &mut Unread) -> Checked<Command> {
    let (who, written) = (reader.who(parts, Who::Party)?, parts.required(&VALUE)?);
    if formula_in(Some(written)).is_some() {
        return reader.reckoned(who, Act::AddExp(1), written, 0..=MAX_EXP);
    }
    let amount = values::fraction(written)?;
    if amount.is_negative() {
        reader.warn(&written.at, "exp is never taken away, so this is skipped");
        return Ok(Command::Nothing);
    }
    let whole = amount.to_integer().to_i64().filter(|whole| *whole <= MAX_EXP);
    let whole =
        whole.ok_or_else(|| written.at.error(format!("a character can have {MAX_EXP} exp at most")))?;
    if amount.is_integer() {
        values::whole_number(written, 0..=MAX_EXP)?;
    } else {
        reader.warn(&written.at, format!("exp is a whole number, so this gives {whole}"));
    }
    Ok(if whole > 0 { Command::Act(who, Act::AddExp(whole)) } else { Command::Nothing })
}

fn restore(reader: &mut Reader, parts: &mut Unread) -> Checked<Command> {
    let who = reader.who(parts, Who::Party)?;
    let Some(id) = parts.argument(&["stat", "id"])? else { return Ok(Command::Act(who, Act::RestoreAll)) };
    if id.one_of("stat", &["health", "hp"]).is_ok() {
        return Ok(Command::Act(who, Act::RestoreHealth));
    }
    let Some(stat) = reader.stat(id, "is not restored")? else { return Ok(Command::Nothing) };
    if !reader.book.stats[stat].is_pool {
        if reader.book.binds[HEALTH] == Some(stat) {
            return Ok(Command::Act(who, Act::RestoreHealth));
        }
        reader.warn(&id.at, "this stat is neither health nor a `Pool`, so there may be nothing to restore");
    }
    Ok(Command::Act(who, Act::RestorePool(stat)))
}

fn equip(reader: &mut Reader, parts: &mut Unread) -> Checked<Command> {
    let (who, id) = (reader.who(parts, PLAYER)?, parts.required(&["item", "id"])?);
    let item = reader.place_of::<ItemData>(id)?;
    let slot = parts.argument(&["slot"])?.map(|slot| reader.slot(slot)).transpose()?;
    let give = parts.argument(&["give"])?.map_or(Ok(false), values::truth)?;
    let fitting = &reader.book.items[item].slots;
    if slot.map_or(fitting.is_empty(), |slot| !fitting.contains(&slot)) {
        let place = if slot.is_some() { "that slot" } else { "any slot" };
        reader.warn(&id.at, format!("`{}` does not fit {place}, so it stays in the bag", id.text()?));
        return Ok(if give { Command::Act(PLAYER, Act::AddItem(item, 1)) } else { Command::Nothing });
    }
    Ok(if give {
        // Naming the only slot that it fits changes nothing, and would take longer code.
        let slot = slot.filter(|_| fitting.len() > 1);
        Command::Give { who, item, slot }
    } else {
        Command::Act(who, Act::Equip { item, slot, give: false })
    })
}

fn unequip(reader: &mut Reader, parts: &mut Unread) -> Checked<Command> {
    let who = reader.who(parts, PLAYER)?;
    Ok(Command::Act(who, Act::Unequip(reader.slot(parts.required(&["slot"])?)?)))
}

fn change_bag(reader: &mut Reader, parts: &mut Unread, act: fn(usize, i64) -> Act) -> Checked<Command> {
    let item = reader.place_of::<ItemData>(parts.required(&["id", "item"])?)?;
    let written = parts.argument(&COUNT)?;
    if let Some(formula) = formula_in(written) {
        return reader.reckoned(PLAYER, act(item, 1), formula, 0..=MAX_COUNT);
    }
    let count = written.map_or(Ok(1), |count| values::whole_number(count, 1..=MAX_COUNT))?;
    Ok(Command::Act(PLAYER, act(item, count)))
}

fn join(reader: &mut Reader, parts: &mut Unread) -> Checked<Command> {
    let person = reader.person(Some(parts.required(&["id", "who"])?))?;
    Ok(Command::Act(Who::Person(person), Act::Join))
}
