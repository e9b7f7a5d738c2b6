//! What each act does to the characters and the bag, on the host. It shares no code with the runtime.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{Signed, ToPrimitive, Zero};
use rpg64_language::diagnostics::Checked;
use rpg64_language::reference::Dice;

use crate::features::bench::Machine;
use crate::features::stats::book::{
    Act, BINDS, Book, DEFENCE, Effect, HEALTH, MAX_BOUND, MAX_COUNT, MAX_EXP, POINT,
};
use crate::features::stats::engine::Engine;
use crate::features::stats::reference::Build;

const MAX_DEBT: i64 = 1 << 15;

/// Gear and a class can be changed back; a level and a bonus last.
#[derive(Clone, Copy, PartialEq)]
enum Change {
    Reversible,
    Lasting,
}

#[derive(Clone)]
pub struct Character {
    pub build: Build,
    pub exp: i64,
    pub is_in_party: bool,
    pub stunned_turns: i64,
    pub current: [i64; BINDS],
    pub maximum: [i64; BINDS],
    /// What gear or a class took from each maximum, beyond what the current value lost.
    pub debts: [i64; BINDS],
    pub skills: Vec<usize>,
    pub bases: Vec<BigRational>,
    pub values: Vec<BigRational>,
    /// `None` until it is first spent from.
    pub pools: Vec<Option<BigRational>>,
}

impl Character {
    pub fn pool(&self, stat: usize) -> BigRational {
        self.pools[stat].iter().cloned().fold(self.values[stat].clone(), Ord::min)
    }

    pub fn can_be_healed(&self) -> bool {
        (1..self.maximum[HEALTH]).contains(&self.current[HEALTH])
    }

    pub fn heal(&mut self, amount: i64) {
        if self.current[HEALTH] > 0 {
            self.raise(HEALTH, amount);
        }
    }

    pub fn refill(&mut self, bind: usize) {
        (self.current[bind], self.debts[bind]) = (self.maximum[bind], 0);
    }

    fn restore_health(&mut self) {
        if self.current[HEALTH] > 0 {
            self.refill(HEALTH);
        }
    }

    /// What passes the maximum pays off the debt.
    fn raise(&mut self, bind: usize, amount: i64) {
        let surplus = (self.current[bind] + amount - self.maximum[bind]).max(0);
        self.current[bind] += amount - surplus;
        self.debts[bind] = (self.debts[bind] - surplus).max(0);
    }

    fn set_maximum(&mut self, bind: usize, new: i64, change: Change) {
        let old = std::mem::replace(&mut self.maximum[bind], new);
        let mut gain = new - old;
        if change == Change::Reversible {
            let owed = self.debts[bind] - gain;
            (self.debts[bind], gain) = (owed.clamp(0, MAX_DEBT), -owed);
        }
        let is_dead = bind == HEALTH && old > 0 && self.current[HEALTH] == 0;
        self.raise(bind, if is_dead { 0 } else { gain.max(0) });
    }

    pub fn wound(&mut self, amount: i64) {
        self.current[HEALTH] = (self.current[HEALTH] - amount).max(0);
    }

    fn learn(&mut self, skill: usize) {
        self.skills.extend((!self.skills.contains(&skill)).then_some(skill));
    }
}

pub fn rounded(value: &BigRational) -> i64 {
    value.round().to_i64().unwrap_or(if value.is_negative() { i64::MIN } else { i64::MAX })
}

pub fn fraction(value: i64) -> BigRational {
    BigInt::from(value).into()
}

pub struct Party<'a> {
    pub engine: &'a Engine,
    pub people: Vec<Character>,
    pub bag: Vec<i64>,
    pub dice: Dice,
    /// The reference allows an approximate rule more than one result. This says which one the game gets.
    pub(super) calculator: Machine<'a>,
}

impl<'a> Party<'a> {
    /// Call `reset` before anything else.
    pub fn new(engine: &'a Engine, calculator: Machine<'a>) -> Self {
        Self { engine, people: Vec::new(), bag: Vec::new(), dice: Dice(0), calculator }
    }

    pub fn book(&self) -> &'a Book {
        &self.engine.book
    }

    pub fn reset(&mut self) -> Checked<()> {
        let book = self.book();
        let zeros = vec![BigRational::zero(); book.stats.len()];
        let character = |(person, file): (usize, &crate::features::stats::book::Person)| Character {
            build: Build {
                person,
                archetype: file.archetype,
                level: file.level,
                worn: vec![None; book.slots.len()],
                bonuses: zeros.clone(),
            },
            exp: file.exp,
            is_in_party: person == 0,
            stunned_turns: 0,
            current: [0; BINDS],
            maximum: [0; BINDS],
            debts: [0; BINDS],
            skills: Vec::new(),
            bases: zeros.clone(),
            values: zeros.clone(),
            pools: vec![None; zeros.len()],
        };
        (self.people, self.bag) =
            (book.people.iter().enumerate().map(character).collect(), vec![0; book.items.len()]);
        (0..book.people.len()).rev().try_for_each(|who| {
            book.people[who].skills.iter().for_each(|skill| self.people[who].learn(*skill));
            self.refresh(who)
        })
    }

    pub fn members(&self) -> Vec<usize> {
        (0..self.book().people.len()).filter(|who| self.people[*who].is_in_party).collect()
    }

    /// Brings the sheet, the binds and the skills up to date.
    pub fn refresh(&mut self, who: usize) -> Checked<()> {
        self.update(who, Change::Lasting)
    }

    fn update(&mut self, who: usize, change: Change) -> Checked<()> {
        self.compute_sheet(who)?;
        let (book, character) = (self.book(), &mut self.people[who]);
        let Build { archetype, level, ref worn, ref bonuses, .. } = character.build;
        let uses_sheet = archetype.is_some()
            || bonuses.iter().any(|bonus| !bonus.is_zero())
            || worn.iter().flatten().any(|item| !book.items[*item].traits.is_empty());
        for bind in 0..BINDS {
            let from_sheet = book.binds[bind]
                .filter(|_| uses_sheet || book.people[who].from_sheet[bind])
                .map(|stat| rounded(&character.values[stat]).clamp(0, MAX_BOUND));
            character.set_maximum(bind, from_sheet.unwrap_or(book.people[who].numbers[bind]), change);
        }
        if let Some(archetype) = archetype.filter(|_| character.is_in_party) {
            let reached = book.archetypes[archetype].learnings.iter().filter(|(_, from)| *from <= level);
            reached.for_each(|(skill, _)| character.learn(*skill));
        }
        Ok(())
    }

    /// Says whether the act was carried out; it may be refused.
    pub fn act(&mut self, who: usize, act: &Act) -> Checked<bool> {
        let (book, character) = (self.book(), &mut self.people[who]);
        match *act {
            Act::AddBonus(stat, ref amount) => {
                self.add_bonus(who, stat, amount);
                self.refresh(who)?;
            }
            Act::SetArchetype(archetype) => {
                character.build.archetype = archetype.or(book.people[who].archetype);
                self.update(who, Change::Reversible)?;
            }
            Act::AddExp(amount) => {
                character.exp = (character.exp + amount).min(MAX_EXP);
                let level = character.build.level;
                while self.exp_for_next_level(who)?.is_some_and(|needed| self.people[who].exp >= needed) {
                    self.people[who].build.level += 1;
                }
                if self.people[who].build.level > level {
                    self.refresh(who)?;
                }
            }
            Act::RestoreAll => {
                character.pools.fill(None);
                character.restore_health();
            }
            Act::RestoreHealth => character.restore_health(),
            Act::RestorePool(stat) => character.pools[stat] = None,
            Act::Equip { item, slot, give } => return self.equip(who, item, slot, give),
            Act::Unequip(slot) => self.wear(who, slot, None)?,
            Act::AddItem(item, count) => self.bag[item] = (self.bag[item] + count).min(MAX_COUNT),
            Act::RemoveItem(item, count) => return Ok(self.take(item, count)),
            Act::UseItem(item) => return self.use_item(who, item),
            Act::Join if character.is_in_party => return Ok(false),
            Act::Join => {
                (character.is_in_party, character.build.level, character.exp) =
                    (true, book.people[who].level, book.people[who].exp);
                self.refresh(who)?;
            }
            Act::UseSkill { skill, target } => {
                let (is_paid, target) =
                    (self.pay(who, skill), target.filter(|_| !book.skills[skill].is_for_self).unwrap_or(who));
                return if is_paid { self.perform(skill, who, target).map(|_| true) } else { Ok(false) };
            }
        }
        Ok(true)
    }

    pub fn add_bonus(&mut self, who: usize, stat: usize, amount: &BigRational) {
        let ((low, high), bonus) =
            (self.book().stats[stat].bonus_limits, &mut self.people[who].build.bonuses[stat]);
        *bonus = (&*bonus + amount).clamp(fraction(low), fraction(high));
    }

    fn take(&mut self, item: usize, count: i64) -> bool {
        let has_enough = self.bag[item] >= count;
        self.bag[item] -= if has_enough { count } else { 0 };
        has_enough
    }

    fn wear(&mut self, who: usize, slot: usize, item: Option<usize>) -> Checked<()> {
        if let Some(old) = std::mem::replace(&mut self.people[who].build.worn[slot], item) {
            self.bag[old] = (self.bag[old] + 1).min(MAX_COUNT);
        }
        self.update(who, Change::Reversible)
    }

    fn equip(&mut self, who: usize, item: usize, asked: Option<usize>, give: bool) -> Checked<bool> {
        let (gear, build) = (&self.book().items[item], &self.people[who].build);
        let is_allowed =
            gear.archetypes.is_empty() || build.archetype.is_some_and(|own| gear.archetypes.contains(&own));
        let fitting = gear.slots.iter().copied().filter(|slot| asked.is_none_or(|asked| asked == *slot));
        match fitting.min_by_key(|slot| build.worn[*slot].is_some()) {
            Some(slot) if is_allowed && (give || self.take(item, 1)) => {
                self.wear(who, slot, Some(item)).map(|()| true)
            }
            _ => Ok(false),
        }
    }

    /// Whether using the item up would change anything.
    pub fn would_gain_by(&self, who: usize, item: usize) -> bool {
        let (book, character) = (self.book(), &self.people[who]);
        let has_room = |(stat, amount): &(usize, BigRational)| {
            let ((low, high), bonus) = (book.stats[*stat].bonus_limits, &character.build.bonuses[*stat]);
            amount.is_positive() && *bonus < fraction(high) || amount.is_negative() && *bonus > fraction(low)
        };
        book.items[item].bonuses.iter().any(has_room)
            || book.items[item].heal > 0 && character.can_be_healed()
    }

    fn use_item(&mut self, who: usize, item: usize) -> Checked<bool> {
        let used = &self.book().items[item];
        if !used.is_used_up() {
            return self.equip(who, item, None, false);
        } else if !self.would_gain_by(who, item) || !self.take(item, 1) {
            return Ok(false);
        }
        used.bonuses.iter().for_each(|(stat, amount)| self.add_bonus(who, *stat, amount));
        self.refresh(who)?;
        self.people[who].heal(used.heal);
        Ok(true)
    }

    /// Says whether there was enough to pay with.
    pub fn pay(&mut self, who: usize, number: usize) -> bool {
        let (skill, user) = (&self.book().skills[number], &mut self.people[who]);
        let left = skill
            .cost
            .filter(|_| user.is_in_party)
            .map(|(pool, cost)| (pool, user.pool(pool) - fraction(cost)));
        if user.current[POINT] < skill.points || left.as_ref().is_some_and(|(_, left)| left.is_negative()) {
            return false;
        }
        user.current[POINT] -= skill.points;
        left.into_iter().for_each(|(pool, left)| user.pools[pool] = Some(left));
        true
    }

    /// Gives the skill's amount.
    pub fn perform(&mut self, number: usize, who: usize, target: usize) -> Checked<i64> {
        let skill = &self.book().skills[number];
        let amount = self.skill_amount(number, who, target)?;
        let target = &mut self.people[target];
        match skill.effect {
            Effect::Heal => target.heal(amount),
            Effect::Shield => target.current[DEFENCE] = (target.current[DEFENCE] + amount).min(MAX_BOUND),
            Effect::Pierce => target.wound(amount),
            Effect::Damage => {
                let absorbed = amount.min(target.current[DEFENCE]);
                target.current[DEFENCE] -= absorbed;
                target.wound(amount - absorbed);
            }
        }
        if let Some((turns, _)) = skill
            .stun
            .filter(|(_, chance)| target.current[HEALTH] > 0 && self.dice.roll(99).cast_signed() < *chance)
        {
            target.stunned_turns = target.stunned_turns.max(turns);
        }
        Ok(amount)
    }
}
