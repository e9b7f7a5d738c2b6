//! The numbers of a character that formulas can read, and where they lie.

use rpg64_assembler::code::{Expr, at};

use super::{Engine, Scale};
use crate::features::stats::book::{ATTACK, Book, DEFENCE, HEALTH, MAX_BOUND, MAX_EXP, POINT};
use rpg64_backend::codegen::Address;
use rpg64_language::Range;

/// The bytes of each of a bind's numbers, and so the step of the rules' `Bind`.
pub const BIND_STEP: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Field {
    Level,
    Exp,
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

/// A field of the selected character.
pub struct Cell {
    /// The label of the part of the record that it lies in.
    pub array: &'static str,
    pub offset: usize,
    /// That of the numerator.
    pub range: Range,
    pub denominator: i64,
}

impl Cell {
    /// Of a whole number.
    fn new(array: &'static str, offset: usize, range: Range) -> Self {
        Self { array, offset, range, denominator: 1 }
    }

    pub fn address(&self) -> Address {
        Address::new(self.array, self.offset)
    }

    /// The address of each of its bytes, the lowest first.
    pub fn bytes(&self) -> Vec<Expr> {
        (self.offset..).take(self.range.bytes()).map(|offset| at(self.array) + offset).collect()
    }
}

impl Engine {
    pub fn cell(&self, field: Field) -> Cell {
        let book = &self.book;
        let up_to = |most: i64| Range::new(0, most);
        match field {
            Field::Level => Cell::new("my_level", 0, Range::new(1, book.highest_level())),
            Field::Exp => Cell::new("my_exp", 0, up_to(MAX_EXP)),
            Field::Archetype => Cell::new("my_archetype", 0, up_to(book.archetypes.len() as i64)),
            Field::Worn(slot) => {
                Cell::new("my_worn", slot * book.item_bytes(), up_to(book.items.len() as i64))
            }
            Field::Current(bind) => Cell::new("my_current", BIND_STEP * bind, up_to(MAX_BOUND)),
            Field::Maximum(bind) => Cell::new("my_maximum", BIND_STEP * bind, up_to(MAX_BOUND)),
            Field::Stat(stat) => {
                let Scale { value, denominator, .. } = self.scales[stat];
                Cell { denominator, ..Cell::new("my_value", self.stat_id(stat), value) }
            }
        }
    }
}
