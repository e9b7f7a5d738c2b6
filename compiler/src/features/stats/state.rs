//! Reads characters and the bag from a memory, the machine's or the interpreter's.
//!
//! Stats, items and the rest are named by their places in the book, and stats are given as exact fractions.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{Signed, ToPrimitive};
use rpg64_language::reference::fractions::{ratio, round};
use rpg64_language::rules::{State, View};

use super::engine::{BIND_STEP, Engine, Field, counted};
use super::reference::Build;

pub fn fraction(value: i64) -> BigRational {
    BigInt::from(value).into()
}

/// Half away from zero.
pub fn rounded(value: &BigRational) -> i64 {
    round(value).numer().to_i64().unwrap_or(if value.is_negative() { i64::MIN } else { i64::MAX })
}

pub fn bag_count(state: State, item: usize) -> i64 {
    state.variable("bag").entry(counted(Some(item)) as i64).get()
}

/// One character's record.
#[derive(Clone, Copy)]
pub struct Sheet<'a> {
    engine: &'a Engine,
    pub record: View<'a>,
}

impl Engine {
    pub fn sheet<'a>(&'a self, state: State<'a>, who: usize) -> Sheet<'a> {
        Sheet { engine: self, record: state.variable("records").entry(who as i64) }
    }

    pub fn selected_sheet<'a>(&'a self, state: State<'a>) -> Sheet<'a> {
        Sheet { engine: self, record: state.variable("my") }
    }
}

impl<'a> Sheet<'a> {
    pub fn index(self) -> usize {
        self.number("index") as usize
    }

    /// Whose file it follows. In a game with no patterns, a copy does not know.
    pub fn person(self) -> usize {
        self.record.field("person").entries().next().map_or(self.index(), |person| person.get() as usize)
    }

    pub fn level(self) -> i64 {
        self.number("level")
    }

    pub fn exp(self) -> i64 {
        self.number("exp")
    }

    pub fn archetype(self) -> Option<usize> {
        (self.number("archetype") as usize).checked_sub(1)
    }

    pub fn is_in_party(self) -> bool {
        self.number("is_in_party") != 0
    }

    pub fn stunned_turns(self) -> i64 {
        self.number("stunned_turns")
    }

    pub fn current(self, bind: usize) -> i64 {
        self.of_bind("current", bind).get()
    }

    pub fn maximum(self, bind: usize) -> i64 {
        self.of_bind("maximum", bind).get()
    }

    pub fn worn(self, slot: usize) -> Option<usize> {
        (self.record.field("worn").entry(slot as i64).get() as usize).checked_sub(1)
    }

    /// What is in each slot.
    pub fn gear(self) -> Vec<Option<usize>> {
        (0..self.engine.book.slots.len()).map(|slot| self.worn(slot)).collect()
    }

    /// In the order in which they were learnt.
    pub fn skills(self) -> Vec<usize> {
        let known = self.record.field("skills").entries().take(self.number("skill_count") as usize);
        known.map(|skill| skill.get() as usize).collect()
    }

    pub fn value(self, stat: usize) -> BigRational {
        ratio(self.of_stat("value", stat).get(), self.engine.scales[stat].denominator)
    }

    pub fn base(self, stat: usize) -> BigRational {
        ratio(self.of_stat("base", stat).get(), self.engine.scales[stat].base_denominator)
    }

    pub fn bonus(self, stat: usize) -> BigRational {
        ratio(self.of_stat("bonus", stat).get(), self.engine.scales[stat].base_denominator)
    }

    /// What is left of a pool.
    pub fn pool(self, stat: usize) -> BigRational {
        let is_spent_bit = 1 << (8 * self.engine.width - 1);
        let left = self.of_stat("pool_left", stat).get() - is_spent_bit;
        if left < 0 {
            return self.value(stat);
        }
        ratio(left, self.engine.scales[stat].denominator).min(self.value(stat))
    }

    pub fn field(self, field: Field) -> BigRational {
        match field {
            Field::Stat(stat) => self.value(stat),
            whole => fraction(self.numerator(whole)),
        }
    }

    /// Over the denominator of the field's cell.
    pub fn numerator(self, field: Field) -> i64 {
        self.place(field).get()
    }

    pub fn place(self, field: Field) -> View<'a> {
        match field {
            Field::Level => self.record.field("level"),
            Field::Exp => self.record.field("exp"),
            Field::Archetype => self.record.field("archetype"),
            Field::Worn(slot) => self.record.field("worn").entry(slot as i64),
            Field::Current(bind) => self.of_bind("current", bind),
            Field::Maximum(bind) => self.of_bind("maximum", bind),
            Field::Stat(stat) => self.of_stat("value", stat),
        }
    }

    /// All that a person's stats follow from.
    pub fn build(self) -> Build {
        Build {
            person: self.person(),
            archetype: self.archetype(),
            level: self.level(),
            worn: self.gear(),
            bonuses: (0..self.engine.book.stats.len()).map(|stat| self.bonus(stat)).collect(),
        }
    }

    /// The stat's entry in one of the record's arrays of numerators.
    pub fn of_stat(self, array: &str, stat: usize) -> View<'a> {
        self.record.field(array).entry(self.engine.stat_id(stat) as i64)
    }

    fn of_bind(self, array: &str, bind: usize) -> View<'a> {
        self.record.field(array).entry((BIND_STEP * bind) as i64)
    }

    fn number(self, name: &str) -> i64 {
        self.record.field(name).get()
    }
}
