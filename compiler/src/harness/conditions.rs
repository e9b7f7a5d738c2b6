//! Reads what follows `expect` and `wait`.

use std::cmp::Ordering::{Equal, Greater, Less};
use std::ops::RangeInclusive;

use rpg64_emu::Labels;
use rpg64_language::diagnostics::Checked;

use super::program::Program;
use super::script::{Comparison, Condition, Quantity};
use super::words::{ADDRESSES, Words};
use crate::pack::looks::COLOURS;

pub const COLUMNS: usize = 40;
const ROWS: usize = 25;
const BORDER: u16 = 0xD020;
const BACKGROUND: u16 = 0xD021;

const COMPARISONS: [(&str, Comparison); 7] = [
    ("==", &[Equal]),
    ("=", &[Equal]),
    ("!=", &[Less, Greater]),
    ("<", &[Less]),
    ("<=", &[Less, Equal]),
    (">", &[Greater]),
    (">=", &[Greater, Equal]),
];
pub const FLAGS: [(&str, u8); 6] = [
    ("carry", 0x01),
    ("zero", 0x02),
    ("interrupt", 0x04),
    ("decimal", 0x08),
    ("overflow", 0x40),
    ("negative", 0x80),
];
pub const WIDTHS: [(&str, u16); 3] = [("byte", 1), ("word", 2), ("long", 4)];
const OTHERS: [&str; 13] =
    ["text", "no", "bytes", "a", "x", "y", "sp", "pc", "colour", "border", "background", "cycles", "stat"];

/// What fits in so many bytes, with or without a sign.
pub fn values(bytes: u16) -> RangeInclusive<i64> {
    -(1 << (8 * bytes - 1))..=(1 << (8 * bytes)) - 1
}

/// `others` are the further words that the line could have had here.
pub fn read(words: &mut Words, program: &Program, others: &[&'static str]) -> Checked<Condition> {
    let (labels, is_wanted) = (&program.labels, !words.take("no"));
    let word = words.next("something to check")?;
    let name = word.text.to_lowercase();
    let flag = FLAGS.iter().find(|(known, _)| *known == name);
    let width = WIDTHS.iter().find(|(known, _)| *known == name);
    let (quantity, range) = match (name.as_str(), flag, width) {
        ("text", ..) => return text(words, is_wanted),
        _ if !is_wanted => return Err(word.at.error("only `text` can follow `no`")),
        ("bytes", ..) => {
            let address = words.address(labels)?;
            words.choice(&COMPARISONS[..2])?;
            return Ok(Condition::Bytes(address, words.list(|words| byte(words, labels))?));
        }
        (_, Some((_, bit)), _) => (Quantity::Flag(*bit), 0..=1),
        (.., Some(&(_, bytes))) => {
            (Quantity::Memory { address: words.address(labels)?, bytes }, values(bytes))
        }
        ("a", ..) => (Quantity::A, values(1)),
        ("x", ..) => (Quantity::X, values(1)),
        ("y", ..) => (Quantity::Y, values(1)),
        ("sp", ..) => (Quantity::Sp, 0..=0xFF),
        ("pc", ..) => (Quantity::Pc, ADDRESSES),
        ("cycles", ..) => (Quantity::Cycles, 0..=i64::MAX),
        ("colour" | "color", ..) => {
            words.take("at");
            (Quantity::Colour(cell(words)?), 0..=15)
        }
        ("border", ..) => (Quantity::ColourRegister(BORDER), 0..=15),
        ("background", ..) => (Quantity::ColourRegister(BACKGROUND), 0..=15),
        ("stat", ..) => (Quantity::Stat(super::packs::read_stat(words, program)?), i64::MIN..=i64::MAX),
        _ => {
            let known = FLAGS.map(|(name, _)| name).into_iter().chain(WIDTHS.map(|(name, _)| name));
            return Err(word.unknown(others.iter().copied().chain(OTHERS).chain(known)));
        }
    };
    let comparison = words.choice(&COMPARISONS)?;
    let is_colour = matches!(quantity, Quantity::Colour(_) | Quantity::ColourRegister(_));
    let value = if is_colour { colour(words)? } else { words.number(labels, range)? };
    Ok(Condition::Number(quantity, comparison, value))
}

pub fn byte(words: &mut Words, labels: &Labels) -> Checked<u8> {
    words.number(labels, values(1)).map(|value| value as u8)
}

fn text(words: &mut Words, is_wanted: bool) -> Checked<Condition> {
    let word = words.next("a text in quotes")?;
    if !word.is_quoted || word.text.is_empty() {
        return Err(word.at.error("write the text in quotes, with at least one character"));
    }
    let cell = words.take("at").then(|| cell(words)).transpose()?;
    Ok(Condition::Text { text: word.text, cell, is_wanted })
}

/// A row and a column, counted from 0.
fn cell(words: &mut Words) -> Checked<usize> {
    let mut below =
        |end: usize| words.number(&Labels::default(), 0..=end as i64 - 1).map(|number| number as usize);
    Ok(below(ROWS)? * COLUMNS + below(COLUMNS)?)
}

fn colour(words: &mut Words) -> Checked<i64> {
    let word = words.phrase("a colour")?;
    let name = word.text.to_lowercase().replace("gray", "grey").replace(['_', '-'], " ");
    let number = super::words::number(&word.text, &Labels::default(), 0..=15).ok();
    let named = COLOURS.iter().position(|known| *known == name).map(|number| number as i64);
    named.or(number).ok_or_else(|| word.unknown(COLOURS.into_iter()))
}
