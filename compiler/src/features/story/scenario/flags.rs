//! Flags, and the numbers and texts that they hold.

use std::collections::BTreeSet;

use rpg64_language::Range;
use rpg64_language::diagnostics::{Checked, Location};
use rpg64_language::formula::{self, Kind};

use super::reckoning::spelt_out;
use super::unread::Unread;
use super::{Command, Reader, values};
use crate::pack::Json;

/// A flag that holds a text has a number below these.
pub const FLAG_NUMBERS: std::ops::RangeInclusive<i64> = -30_000..=30_000;
/// All that a flag or a variable can hold, its texts included.
pub const STORED_NUMBERS: Range = Range::new(i16::MIN as i64, i16::MAX as i64);
const MAX_FLAGS: usize = 4000;
const MAX_FLAG_TEXTS: usize = 1000;
const COUNTING_SIGNS: [&str; 8] = ["+=", "-=", "*=", ":=", "==", "++", "--", "+ "];

pub struct Flag {
    /// In lower case.
    pub name: String,
    /// 0, and each value that it is ever set to.
    pub values: BTreeSet<i64>,
    /// A formula sets it too, so it may have any other.
    pub is_reckoned: bool,
}

impl Flag {
    pub fn range(&self) -> Range {
        if self.is_reckoned {
            return STORED_NUMBERS;
        }
        Range::around(self.values.iter().map(|value| i128::from(*value)))
    }
}

/// Whether a value with no quotes is meant as a formula. A date or a name may have a `-` or a `/` in it.
fn is_formula(text: &str, flag: &str, reader: &Reader) -> bool {
    let is_call = text.contains('(') && text.ends_with(')') && !text.contains(" (");
    let parsed = formula::parse(text)
        .or_else(|_| formula::parse_condition(text, &|rest| reader.own_name_length(rest)));
    is_call
        || text.contains("${")
        || parsed.is_ok_and(|expr| match expr.kind {
            Kind::Apply(..) => {
                text.contains(['+', '*', ' ', '(']) || expr.reads(flag) && expr.names().len() == 1
            }
            Kind::Dice(_) => text.starts_with(|first: char| first.is_ascii_digit()),
            Kind::Name(_) | Kind::Number(_) => false,
        })
}

/// Whether a value with no quotes, which is no number and no formula, was hardly meant as a text either.
fn is_hardly_a_text(text: &str) -> bool {
    let starts_with_number = text.split_once(' ').is_some_and(|(first, _)| values::looks_like_number(first));
    let is_number_with_signs =
        values::looks_like_number(text.trim_matches(|sign: char| !sign.is_alphanumeric()));
    starts_with_number || is_number_with_signs || COUNTING_SIGNS.iter().any(|sign| text.starts_with(sign))
}

/// What a `flag` line gives.
enum Given {
    Number(i64),
    /// With no quotes, and the number that it is stored as.
    Text(i64, Json),
    Formula(Json),
}

impl Reader<'_, '_> {
    /// Notes that the flag can have the line's value.
    fn flag_and_value(&mut self, parts: &mut Unread) -> Checked<(usize, Given)> {
        let name = parts.word("a name and a value")?;
        let (lower, flag) = (name.text()?.to_lowercase(), self.flag(name)?);
        parts.equals();
        let is_quoted = parts.is_quoted_next();
        let value = parts.name("a name and a value")?;
        let text = value.text()?;
        let formula =
            spelt_out(&lower, &value).or_else(|| is_formula(text, &lower, self).then(|| value.clone()));
        let number = if is_quoted {
            self.flag_value(text, &value.at)?
        } else if values::looks_like_number(text) {
            values::whole_number(&value, FLAG_NUMBERS)?
        } else if let Some(formula) = formula {
            self.script.flags[flag].is_reckoned = true;
            return Ok((flag, Given::Formula(formula)));
        } else if is_hardly_a_text(text) {
            let message =
                "a flag is set to one number, a formula or a text; if this is a text, put it in quotes";
            return Err(value.at.error(message));
        } else {
            let number = self.flag_value(text, &value.at)?;
            self.script.flags[flag].values.insert(number);
            return Ok((flag, Given::Text(number, value.clone())));
        };
        self.script.flags[flag].values.insert(number);
        Ok((flag, Given::Number(number)))
    }

    pub(super) fn declare_flag(&mut self, parts: &mut Unread) -> Checked<()> {
        self.flag_and_value(parts).map(drop)
    }

    pub(super) fn set_flag(&mut self, parts: &mut Unread) -> Checked<Command> {
        match self.flag_and_value(parts)? {
            (flag, Given::Text(number, written)) => {
                self.warn_if_like_a_formula(&written)?;
                Ok(Command::SetFlag(flag, number))
            }
            (flag, Given::Number(number)) => Ok(Command::SetFlag(flag, number)),
            (flag, Given::Formula(formula)) => self.reckon_flag(flag, &formula),
        }
    }

    fn warn_if_like_a_formula(&mut self, written: &Json) -> Checked<()> {
        let text = written.text()?;
        let is_a_flag = |name: &str| self.flag_places.contains_key(&name.to_lowercase());
        let words = text.split(['-', '/']);
        if text.contains(['-', '/'])
            && words.clone().any(is_a_flag)
            && words.clone().all(|word| is_a_flag(word) || values::looks_like_number(word))
        {
            self.warn(
                &written.at,
                "this is taken as a text; put it in quotes, or for a formula put spaces round its sign",
            );
        }
        Ok(())
    }

    pub fn reckon_flag(&mut self, flag: usize, formula: &Json) -> Checked<Command> {
        self.script.flags[flag].is_reckoned = true;
        Ok(Command::ReckonFlag(flag, self.formula(formula, None)?))
    }

    /// The flag with this name, which can have this value.
    pub fn flag_with_value(&mut self, name: &Json, value: i64) -> Checked<usize> {
        let flag = self.flag(name)?;
        self.script.flags[flag].values.insert(value);
        Ok(flag)
    }

    fn flag(&mut self, name: &Json) -> Checked<usize> {
        let (lower, new) = (name.text()?.to_lowercase(), self.script.flags.len());
        if let Some(known) = self.flag_places.get(&lower) {
            return Ok(*known);
        } else if new == MAX_FLAGS {
            return Err(name.at.error(format!("a game may have {MAX_FLAGS} flags at most")));
        }
        self.flag_places.insert(lower.clone(), new);
        self.script.flags.push(Flag { name: lower, values: [0].into(), is_reckoned: false });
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
