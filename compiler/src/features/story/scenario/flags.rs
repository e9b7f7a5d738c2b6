//! Flags, and the numbers and texts that they hold.

use std::collections::BTreeSet;

use rpg64_language::Range;
use rpg64_language::diagnostics::{Checked, Location};
use rpg64_language::formula::{self, Kind};

use super::unread::Unread;
use super::{Command, Reader, values};
use crate::pack::Json;

/// A flag that holds a text has a number below these.
pub const FLAG_NUMBERS: std::ops::RangeInclusive<i64> = -30_000..=30_000;
const MAX_FLAGS: usize = 4000;
const MAX_FLAG_TEXTS: usize = 1000;
const COUNTING_SIGNS: [&str; 8] = ["+=", "-=", "*=", ":=", "==", "++", "--", "+ "];

pub struct Flag {
    /// In lower case.
    pub name: String,
    /// 0, and each value that it is ever set to.
    pub values: BTreeSet<i64>,
}

impl Flag {
    pub fn range(&self) -> Range {
        Range::around(self.values.iter().map(|value| i128::from(*value)))
    }
}

/// Whether a value with no quotes, which is no number, was hardly meant as a text either.
fn is_hardly_a_text(text: &str, flag: &str) -> bool {
    let starts_with_number = text.split_once(' ').is_some_and(|(first, _)| values::looks_like_number(first));
    let is_number_with_signs =
        values::looks_like_number(text.trim_matches(|sign: char| !sign.is_alphanumeric()));
    let is_formula = formula::parse(text).is_ok_and(|expr| match expr.kind {
        // A date or a name may have a `-` or a `/` in it.
        Kind::Apply(..) => text.contains(['+', '*', ' ', '(']) || expr.reads(flag) && expr.names().len() == 1,
        Kind::Dice(_) => text.starts_with(|first: char| first.is_ascii_digit()),
        Kind::Name(_) => text.starts_with("${"),
        Kind::Number(_) => false,
    });
    let is_counting = COUNTING_SIGNS.iter().any(|sign| text.starts_with(sign));
    starts_with_number || is_number_with_signs || is_formula || is_counting
}

impl Reader<'_, '_> {
    /// Notes that the flag can have the line's value.
    pub(super) fn set_flag(&mut self, parts: &mut Unread) -> Checked<Command> {
        let name = parts.word("a name and a value")?;
        let (lower, flag) = (name.text()?.to_lowercase(), self.flag(name)?);
        parts.equals();
        let is_quoted = parts.is_quoted_next();
        let value = parts.name("a name and a value")?;
        let text = value.text()?;
        let number = if is_quoted {
            self.flag_value(text, &value.at)?
        } else if values::looks_like_number(text) {
            values::whole_number(&value, FLAG_NUMBERS)?
        } else if is_hardly_a_text(text, &lower) {
            return Err(value
                .at
                .error("a flag is set to one number or to a text; if this is a text, put it in quotes"));
        } else {
            self.flag_value(text, &value.at)?
        };
        self.script.flags[flag].values.insert(number);
        Ok(Command::SetFlag(flag, number))
    }

    fn flag(&mut self, name: &Json) -> Checked<usize> {
        let (lower, new) = (name.text()?.to_lowercase(), self.script.flags.len());
        if let Some(known) = self.flag_places.get(&lower) {
            return Ok(*known);
        } else if new == MAX_FLAGS {
            return Err(name.at.error(format!("a game may have {MAX_FLAGS} flags at most")));
        }
        self.flag_places.insert(lower.clone(), new);
        self.script.flags.push(Flag { name: lower, values: [0].into() });
        Ok(new)
    }

    /// How a text is stored. One that spells a number or a truth value is the same as that.
    pub(super) fn flag_value(&mut self, text: &str, at: &Location) -> Checked<i64> {
        let number = values::whole_number(&Json::literal(text, at), FLAG_NUMBERS);
        if number.is_ok() || text.parse::<i128>().is_ok() {
            return number;
        } else if let Ok(truth) = text.to_lowercase().parse::<bool>() {
            return Ok(truth.into());
        } else if let Some(known) = self.flag_texts.get(text) {
            return Ok(*known);
        } else if self.flag_texts.len() == MAX_FLAG_TEXTS {
            return Err(at.error(format!("flags may have {MAX_FLAG_TEXTS} different texts at most")));
        }
        let new = FLAG_NUMBERS.start() - 1 - self.flag_texts.len() as i64;
        self.flag_texts.insert(text.to_owned(), new);
        self.script.flag_texts.push(text.to_owned());
        Ok(new)
    }
}
