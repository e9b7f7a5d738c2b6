//! What the manual says of characters and of acts, checked against the machine's own state.

use rpg64_language::rules::State;

use super::book::{Act, BINDS, DEFENCE, Effect, HEALTH, MAX_BOUND, MAX_COUNT, MAX_EXP, POINT, Skill};
use super::engine::Engine;
use super::state::{Sheet, bag_count, fraction, rounded};
use crate::features::bench::Prompt;
use crate::features::{Laws, Witness, require};

/// Follows games, in which it presses no key.
pub(super) struct PartyWitness<'a> {
    engine: &'a Engine,
    /// Each person's record when the laws last held for it. Most keys change none.
    lawful: Vec<Vec<u8>>,
}

impl<'a> PartyWitness<'a> {
    pub fn new(engine: &'a Engine) -> Self {
        Self { engine, lawful: vec![Vec::new(); engine.book.cast()] }
    }
}

impl Witness for PartyWitness<'_> {
    fn laws(&mut self, prompt: &Prompt) -> Laws {
        let addresses = prompt.rules.addresses();
        let has_begun = addresses.of("my").and_then(|my| prompt.rules.memory.byte(my)).is_some();
        let Some(size) = addresses.program.variable("my").filter(|_| has_begun) else { return Ok(()) };
        let size = addresses.program.variables[size].bytes;
        for (who, lawful) in self.lawful.iter_mut().enumerate() {
            let sheet = self.engine.sheet(prompt.state(), who);
            let bytes = &prompt.c64.ram()[sheet.record.address().into()..][..size];
            if bytes != lawful.as_slice() {
                of_person(self.engine, who, sheet)?;
                bytes.clone_into(lawful);
            }
        }
        Ok(())
    }
}

/// These hold for each person at all times.
pub(super) fn of_person(engine: &Engine, who: usize, sheet: Sheet) -> Laws {
    let book = &engine.book;
    require(
        sheet.person() == who && (sheet.index() == who || who >= book.cast()),
        "a record stays its owner's",
    )?;
    require(who > 0 || sheet.is_in_party(), "the player is in the party")?;
    require((1..=book.highest_level()).contains(&sheet.level()), "a level is from 1 to the highest")?;
    for (slot, item) in sheet.gear().into_iter().enumerate() {
        let fits = |item: usize| book.items.get(item).is_some_and(|item| item.slots.contains(&slot));
        require(item.is_none_or(fits), "gear is worn in a slot that accepts it")?;
    }
    for (stat, written) in book.stats.iter().enumerate() {
        let (low, high) = written.bonus_limits;
        let is_within = (fraction(low)..=fraction(high)).contains(&sheet.bonus(stat));
        require(is_within, "a bonus stays from `BonusMin` to `BonusMax`")?;
    }
    of_binds(engine, who, sheet)?;
    of_skills(engine, who, sheet)
}

fn of_binds(engine: &Engine, who: usize, sheet: Sheet) -> Laws {
    let book = &engine.book;
    let person = &book.people[who];
    let has_sheet = sheet.archetype().is_some()
        || (0..book.stats.len()).any(|stat| sheet.bonus(stat) != fraction(0))
        || sheet
            .gear()
            .into_iter()
            .flatten()
            .map(|item| &book.items[item])
            .any(|item| !item.traits.is_empty() && !item.is_hidden);
    for bind in 0..BINDS {
        let bound = book.binds[bind].filter(|_| has_sheet || person.from_sheet[bind]);
        let from_sheet = bound.map(|stat| rounded(&sheet.value(stat)).clamp(0, MAX_BOUND));
        require(
            sheet.maximum(bind) == from_sheet.unwrap_or(person.numbers[bind]),
            "a maximum is its bound stat, or the file's number for one with no sheet",
        )?;
        let most = if bind == DEFENCE { MAX_BOUND } else { sheet.maximum(bind) };
        require((0..=most).contains(&sheet.current(bind)), "only defence may pass its maximum")?;
    }
    Ok(())
}

fn of_skills(engine: &Engine, who: usize, sheet: Sheet) -> Laws {
    let known = sheet.skills();
    let knows_once = |skill: &usize| known.iter().filter(|own| *own == skill).count() == 1;
    require(known.iter().all(knows_once), "no skill is learnt twice")?;
    require(engine.book.people[who].skills.iter().all(knows_once), "a character has its file's actions")?;
    let class = sheet.archetype().filter(|_| sheet.is_in_party());
    let mut learnings = class.into_iter().flat_map(|class| &engine.book.archetypes[class].learnings);
    require(
        learnings.all(|(skill, level)| *level > sheet.level() || knows_once(skill)),
        "a member of the party learns each action at its level",
    )
}

/// One act, with the machine's state on either side of it.
pub(super) struct Deed<'a> {
    pub engine: &'a Engine,
    pub who: usize,
    pub act: &'a Act,
    pub was_done: bool,
    pub before: State<'a>,
    pub after: State<'a>,
}

impl Deed<'_> {
    pub fn laws(&self) -> Laws {
        if !self.was_done {
            return require(self.before.saved() == self.after.saved(), "a refusal changes nothing");
        }
        let [old, new] = self.sheets(self.who);
        of_person(self.engine, self.who, new)?;
        let was_dead = old.current(HEALTH) == 0 && old.maximum(HEALTH) > 0;
        let may_revive = match *self.act {
            Act::UseItem(item) => self.engine.book.items[item].revives,
            Act::UseSkill { skill, .. } => self.engine.book.skills[skill].extras.revives,
            _ => false,
        };
        require(!was_dead || may_revive || new.current(HEALTH) == 0, "the dead stay dead")?;
        require(new.skills().starts_with(&old.skills()), "a skill is never lost")?;
        self.goods_add_up()?;
        self.has_its_effect()
    }

    /// Before and after.
    fn sheets(&self, who: usize) -> [Sheet<'_>; 2] {
        [self.before, self.after].map(|state| self.engine.sheet(state, who))
    }

    fn goods_add_up(&self) -> Laws {
        let items = &self.engine.book.items;
        let mut expected = Vec::from_iter((0..items.len()).map(|item| bag_count(self.before, item)));
        let [old, new] = self.sheets(self.who);
        old.gear().into_iter().flatten().for_each(|item| expected[item] += 1);
        new.gear().into_iter().flatten().for_each(|item| expected[item] -= 1);
        match *self.act {
            Act::AddItem(item, count) => expected[item] += count,
            Act::RemoveItem(item, count) => expected[item] -= count,
            Act::Equip { item, give: true, .. } => expected[item] += 1,
            Act::UseItem(item) if items[item].is_used_up() => expected[item] -= 1,
            _ => {}
        }
        let is_right = |(item, count): (usize, &i64)| bag_count(self.after, item) == MAX_COUNT.min(*count);
        require(expected.iter().enumerate().all(is_right), "an item comes and goes only as the act says")
    }

    fn has_its_effect(&self) -> Laws {
        let book = &self.engine.book;
        let person = &book.people[self.who];
        let [old, new] = self.sheets(self.who);
        let is_full = |pool: usize| new.pool(pool) == new.value(pool);
        let is_healed = old.current(HEALTH) == 0 || new.current(HEALTH) == new.maximum(HEALTH);
        match *self.act {
            Act::AddBonus(stat, ref amount) => {
                let (low, high) = book.stats[stat].bonus_limits;
                let sum = (old.bonus(stat) + amount).clamp(fraction(low), fraction(high));
                require(new.bonus(stat) == sum, "a bonus adds up, and stops at its limits")
            }
            Act::SetArchetype(class) => require(
                new.archetype() == class.or(person.archetype),
                "the class is the new one, or the file's",
            ),
            Act::AddExp(gain) => {
                require(new.exp() == MAX_EXP.min(old.exp() + gain), "exp adds up, and stops at its end")?;
                let highest = book.max_level(old.archetype()).max(old.level());
                require((old.level()..=highest).contains(&new.level()), "exp brings no level past `MaxLevel`")
            }
            Act::RestoreAll => require(is_healed && (0..book.stats.len()).all(is_full), "all is restored"),
            Act::RestoreHealth => require(is_healed, "health is restored"),
            Act::RestorePool(pool) => require(is_full(pool), "the pool is restored"),
            Act::Equip { item, slot, .. } => self.is_put_on(item, slot),
            Act::UseItem(item) if !book.items[item].is_used_up() => self.is_put_on(item, None),
            Act::Unequip(slot) => require(new.worn(slot).is_none(), "the slot is emptied"),
            Act::Join => require(
                !old.is_in_party()
                    && new.is_in_party()
                    && new.level() == person.level
                    && new.exp() == person.exp,
                "one who joins takes the level and the exp of its file",
            ),
            Act::UseSkill { skill, target } => self.is_used(&book.skills[skill], target),
            Act::AddItem(..) | Act::RemoveItem(..) | Act::UseItem(_) => Ok(()),
        }
    }

    fn is_put_on(&self, item: usize, asked: Option<usize>) -> Laws {
        let gear = &self.engine.book.items[item];
        let [old, new] = self.sheets(self.who);
        let is_for_wearer = old.archetype().is_some_and(|class| gear.archetypes.contains(&class));
        require(gear.archetypes.is_empty() || is_for_wearer, "only its `Archetypes` put gear on")?;
        let empty = gear.slots.iter().copied().find(|slot| old.worn(*slot).is_none());
        let slot = asked.or(empty).or(gear.slots.first().copied());
        require(
            slot.is_some_and(|slot| new.worn(slot) == Some(item)),
            "gear goes into the slot asked for, else the first empty one that accepts it, else the first",
        )
    }

    fn is_used(&self, skill: &Skill, aimed_at: Option<usize>) -> Laws {
        let [old, new] = self.sheets(self.who);
        require(new.current(POINT) == old.current(POINT) - skill.points, "a skill costs its points")?;
        if let Some((pool, cost)) = skill.cost {
            let paid = fraction(if old.is_in_party() { cost } else { 0 });
            require(new.pool(pool) == old.pool(pool) - paid, "the party pays from pools, and nobody else")?;
        }
        let [old, new] = self.sheets(aimed_at.filter(|_| !skill.is_for_self).unwrap_or(self.who));
        let [health, defence] = [HEALTH, DEFENCE].map(|bind| new.current(bind) - old.current(bind));
        let is_as_said = match skill.effect {
            Effect::Damage => defence <= 0 && (health == 0 || health < 0 && new.current(DEFENCE) == 0),
            Effect::Pierce => defence == 0 && health <= 0,
            Effect::Heal => defence == 0 && health >= 0,
            Effect::Shield => defence >= 0 && health == 0,
        };
        require(is_as_said, "a skill changes its target's health and defence as its effect says")?;
        let stun = skill.stun.filter(|_| new.current(HEALTH) > 0).map_or(0, |(turns, _)| turns);
        require(
            [old.stunned_turns(), old.stunned_turns().max(stun)].contains(&new.stunned_turns()),
            "only the living are stunned, and of two stuns the longer lasts",
        )
    }
}
