//! The layout of a character in memory, and the numbers in it that formulas can read.

use rpg64_language::Range;

use super::Engine;
use crate::features::stats::book::{ATTACK, BINDS, Book, DEFENCE, HEALTH, MAX_BOUND, POINT};

pub struct Record {
    /// The bytes of each stat's numbers.
    pub width: usize,
    /// Each field's label and size, in order.
    pub fields: Vec<(&'static str, usize)>,
}

impl Record {
    pub fn new(book: &Book, width: usize) -> Self {
        let mut fields =
            ["my_index", "my_level", "my_archetype", "my_is_in_party", "my_stunned_turns", "my_skill_count"]
                .map(|label| (label, 1))
                .to_vec();
        fields.extend([
            ("my_exp", 3),
            ("my_current", 2 * BINDS),
            ("my_maximum", 2 * BINDS),
            // These and all before them are reached through a pointer, so they must start within a page.
            ("my_value", width * book.stats.len()),
            ("my_skills", book.skills.len()),
            ("my_worn", book.slots.len()),
            ("my_debt", 2 * BINDS),
        ]);
        fields.extend(["my_bonus", "my_base", "my_pool_left"].map(|label| (label, width * book.stats.len())));
        Self { width, fields }
    }

    /// The size of the whole record, for a label that is not in it.
    pub fn offset(&self, label: &str) -> usize {
        self.fields.iter().take_while(|(field, _)| *field != label).map(|(_, size)| size).sum()
    }

    pub fn size(&self) -> usize {
        self.offset("")
    }

    /// How the runtime names a stat.
    pub fn stat(&self, stat: usize) -> usize {
        stat * self.width
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Field {
    Level,
    /// Counted from 1, like `Worn`; 0 is none.
    Archetype,
    Worn(usize),
    Current(usize),
    Maximum(usize),
    Stat(usize),
}

impl Field {
    /// The side and the field of a name such as `a.hp`. The live numbers hide stats of the same name.
    pub fn of_fighter<'a>(name: &'a str, book: &Book) -> Option<(&'a str, Self)> {
        let (side, name) = name.split_once('.').filter(|(side, _)| ["a", "b"].contains(side))?;
        let field = match name {
            "level" => Self::Level,
            "hp" => Self::Current(HEALTH),
            "hp_max" => Self::Maximum(HEALTH),
            "attack" => Self::Current(ATTACK),
            "defence" => Self::Current(DEFENCE),
            "point" => Self::Current(POINT),
            _ => Self::Stat(book.stat(name)?),
        };
        Some((side, field))
    }
}

impl Engine {
    /// The field's address in the selected character, the range of its numerator, and its denominator.
    pub fn cell(&self, field: Field) -> (String, Range, i64) {
        match field {
            Field::Level => ("my_level".to_owned(), Range::new(1, self.book.highest_level()), 1),
            Field::Archetype => {
                ("my_archetype".to_owned(), Range::new(0, self.book.archetypes.len() as i64), 1)
            }
            Field::Worn(slot) => (format!("my_worn+{slot}"), Range::new(0, self.book.items.len() as i64), 1),
            Field::Current(bind) => (format!("my_current+{}", 2 * bind), Range::new(0, MAX_BOUND), 1),
            Field::Maximum(bind) => (format!("my_maximum+{}", 2 * bind), Range::new(0, MAX_BOUND), 1),
            Field::Stat(stat) => (
                format!("my_value+{}", self.record.stat(stat)),
                self.scales[stat].value,
                self.scales[stat].denominator,
            ),
        }
    }
}
