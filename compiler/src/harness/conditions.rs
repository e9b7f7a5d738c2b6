//! Reads what follows `expect` and `wait`.

use std::cmp::Ordering::{Equal, Greater, Less};

use rpg64_emu::{Labels, Waveform};
use rpg64_language::diagnostics::Checked;

use super::disks::{self, FileCheck};
use super::game::Subject;
use super::gauges::{self, LAST_X, LAST_Y, Scale};
use super::quantities::{self, cell, values};
use super::script::{Comparison, Condition, Expected, Operand, Quantity};
use super::steps::Scope;
use super::words::Words;
use crate::pack::looks::COLOURS;

const COMPARISONS: [(&str, Comparison); 7] = [
    ("==", &[Equal]),
    ("=", &[Equal]),
    ("!=", &[Less, Greater]),
    ("<", &[Less]),
    ("<=", &[Less, Equal]),
    (">", &[Greater]),
    (">=", &[Greater, Equal]),
];
const NAMES: [&str; 3] = ["text", "no", "bytes"];

/// `others` are the further words that the line could have had here.
pub fn read(words: &mut Words, scope: &Scope, others: &[&'static str]) -> Checked<Condition> {
    let is_wanted = !words.take("no");
    if words.take("text") {
        return text(words, is_wanted);
    }
    if let Some(condition) = file(words, scope, is_wanted)? {
        return Ok(condition);
    }
    let first = words.clone().next("something to check")?;
    if is_wanted && words.take("bytes") {
        let address = words.address(&scope.labels)?;
        return Ok(Condition::Bytes(address, equal_bytes(words, &scope.labels)?));
    }
    let mut operand = quantities::operand(words, scope, &[others, &NAMES].concat())?;
    match operand.quantity.scale() {
        Some(Scale::Flag) if words.is_empty() => return Ok(equals(operand, is_wanted.into())),
        _ if !is_wanted => {
            return Err(first.at.error("`no` is for a text, a file, or a check with no comparison"));
        }
        Some(Scale::Position) => {
            let (x, y) = (words.number(&scope.labels, 0..=LAST_X)?, words.number(&scope.labels, 0..=LAST_Y)?);
            return Ok(equals(operand, gauges::position(x, y)));
        }
        _ => {}
    }
    let is_a_map =
        matches!(&operand.quantity, Quantity::OfTheGame(reading) if reading.subject == Subject::Map);
    let has_no_sign = is_a_map && words.clone().choice(&COMPARISONS).is_err();
    let comparison = if has_no_sign { &[Equal] } else { words.choice(&COMPARISONS)? };
    let expected = expected(words, scope, &operand, comparison)?;
    operand.is_signed |= matches!(expected, Expected::Number(..0));
    Ok(Condition::Number(operand, comparison, expected))
}

fn equals(operand: Operand, value: i64) -> Condition {
    Condition::Number(operand, &[Equal], Expected::Number(value))
}

/// Any check of a file but that of its size, which is a number like others.
fn file(words: &mut Words, scope: &Scope, is_wanted: bool) -> Checked<Option<Condition>> {
    let mut rest = words.clone();
    if !rest.take("file") {
        return Ok(None);
    }
    let name = disks::file_name(&mut rest)?;
    if rest.take("size") {
        return Ok(None);
    }
    *words = rest;
    let check = if is_wanted { disks::file_check(words, &scope.labels)? } else { FileCheck::IsNotThere };
    Ok(Some(Condition::File(name, check)))
}

pub fn byte(words: &mut Words, labels: &Labels) -> Checked<u8> {
    words.number(labels, values(1)).map(|value| value as u8)
}

/// `== 1 2 3`.
pub fn equal_bytes(words: &mut Words, labels: &Labels) -> Checked<Vec<u8>> {
    words.choice(&COMPARISONS[..2])?;
    words.list(|words| byte(words, labels))
}

/// A label goes before a register of the same name, as in `pc == x`.
fn expected(
    words: &mut Words,
    scope: &Scope,
    operand: &Operand,
    comparison: Comparison,
) -> Checked<Expected> {
    let mut rest = words.clone();
    let constant = constant(&mut rest, scope, operand, comparison);
    let is_complete = constant.is_ok() && rest.is_empty();
    if !is_complete && quantities::names().chain(["color"]).any(|name| words.clone().take(name)) {
        return quantities::operand(words, scope, &[]).map(Expected::Operand);
    }
    *words = rest;
    constant.map(Expected::Number)
}

fn constant(words: &mut Words, scope: &Scope, operand: &Operand, comparison: Comparison) -> Checked<i64> {
    let Some(mask) = operand.mask else {
        let range = operand.quantity.range();
        if let Quantity::OfTheGame(reading) = &operand.quantity {
            return reading.value(words);
        }
        return match operand.quantity.scale() {
            Some(Scale::Colour) => colour(words),
            Some(Scale::Waveform) => waveform(words),
            _ if operand.is_signed => words.number(&scope.labels, *range.start()..=-range.start() - 1),
            _ => words.number(&scope.labels, range),
        };
    };
    let at = words.clone().next("a number")?.at;
    let value = words.number(&scope.labels, 0..=*operand.quantity.range().end())?;
    let is_about_equality = comparison.contains(&Less) == comparison.contains(&Greater);
    if is_about_equality && value & !mask != 0 {
        return Err(at.error(format!("this has bits that the mask ${mask:02X} clears, so it is never equal")));
    }
    Ok(value)
}

fn text(words: &mut Words, is_wanted: bool) -> Checked<Condition> {
    let word = words.next("a text in quotes")?;
    if !word.is_quoted || word.text.is_empty() {
        return Err(word.at.error("write the text in quotes, with at least one character"));
    }
    let cell = words.take("at").then(|| cell(words)).transpose()?;
    Ok(Condition::Text { text: word.text, cell, is_wanted })
}

fn waveform(words: &mut Words) -> Checked<i64> {
    let word = words.phrase("a waveform")?;
    let waveform = word.text.to_lowercase().replace(' ', "").parse::<Waveform>();
    waveform.map(gauges::waveform_bits).map_err(|error| word.at.error(error.to_string()))
}

fn colour(words: &mut Words) -> Checked<i64> {
    let word = words.phrase("a colour")?;
    let name = word.text.to_lowercase().replace("gray", "grey").replace(['_', '-'], " ");
    let number = super::words::number(&word.text, &Labels::default(), 0..=15).ok();
    let named = COLOURS.iter().position(|known| *known == name).map(|number| number as i64);
    named.or(number).ok_or_else(|| word.unknown(COLOURS.into_iter()))
}
