//! Reads the name of a number that a test can compare or print, such as `byte lives` or `sprite 0 x`.

use std::ops::RangeInclusive;

use rpg64_emu::Labels;
use rpg64_language::diagnostics::Checked;

use super::disks::{self, MAX_FILE_BYTES};
use super::game::{self, Reading, Subject};
use super::gauges::{self, Scale};
use super::script::{Operand, Quantity};
use super::steps::Scope;
use super::words::{ADDRESSES, Words};

pub const COLUMNS: usize = 40;
const ROWS: usize = 25;
const BORDER: u16 = 0xD020;
const BACKGROUND: u16 = 0xD021;

pub const FLAGS: [(&str, u8); 6] = [
    ("carry", 0x01),
    ("zero", 0x02),
    ("interrupt", 0x04),
    ("decimal", 0x08),
    ("overflow", 0x40),
    ("negative", 0x80),
];
pub const WIDTHS: [(&str, u16); 3] = [("byte", 1), ("word", 2), ("long", 4)];
const OTHERS: [&str; 12] =
    ["signed", "a", "x", "y", "sp", "pc", "colour", "border", "background", "cycles", "stat", "file"];

/// What fits in so many bytes, with or without a sign.
pub fn values(bytes: u16) -> RangeInclusive<i64> {
    -(1 << (8 * bytes - 1))..=(1 << (8 * bytes)) - 1
}

/// The words that an operand can start with.
pub fn names() -> impl Iterator<Item = &'static str> + Clone {
    WIDTHS
        .map(|(name, _)| name)
        .into_iter()
        .chain(OTHERS)
        .chain(game::NAMES)
        .chain(gauges::NAMES)
        .chain(FLAGS.map(|(name, _)| name))
}

/// `others` are the further words that the line could have had here.
pub fn operand(words: &mut Words, scope: &Scope, others: &[&'static str]) -> Checked<Operand> {
    words.separate('&');
    let is_signed = words.take("signed");
    let quantity = quantity(words, scope, others)?;
    if is_signed && quantity.bytes().is_none() {
        return Err(words.line.error("`signed` is for a byte, a word, a long, A, X or Y"));
    }
    let masks = 1..=i64::MAX >> (quantity.range().end().leading_zeros() - 1);
    let mask = words.take("&").then(|| words.number(&scope.labels, masks)).transpose()?;
    if is_signed && mask.is_some() {
        return Err(words.line.error("a masked number has no sign"));
    }
    Ok(Operand { quantity, mask, is_signed })
}

fn quantity(words: &mut Words, scope: &Scope, others: &[&'static str]) -> Checked<Quantity> {
    if gauges::NAMES.iter().any(|name| words.clone().take(name)) {
        return gauges::read(words);
    }
    let word = words.next("something to check")?;
    let name = word.text.to_lowercase();
    if let Some((_, bit)) = FLAGS.into_iter().find(|(known, _)| *known == name) {
        return Ok(Quantity::Flag(bit));
    }
    if let Some((_, bytes)) = WIDTHS.into_iter().find(|(known, _)| *known == name) {
        return Ok(Quantity::Memory { address: words.address(&scope.labels)?, bytes });
    }
    Ok(match name.as_str() {
        "a" => Quantity::A,
        "x" => Quantity::X,
        "y" => Quantity::Y,
        "sp" => Quantity::Sp,
        "pc" => Quantity::Pc,
        "cycles" => Quantity::Cycles,
        "colour" | "color" => {
            words.take("at");
            Quantity::Colour(cell(words)?)
        }
        "border" => Quantity::ColourRegister(BORDER),
        "background" => Quantity::ColourRegister(BACKGROUND),
        "file" => {
            let name = disks::file_name(words)?;
            words.choice(&[("size", ())])?;
            Quantity::FileSize(name)
        }
        name if game::NAMES.contains(&name) => {
            Quantity::OfTheGame(Reading::read(&word, words, scope.program)?)
        }
        "stat" => Quantity::Stat(super::packs::read_stat(words, scope.program)?),
        _ => return Err(word.unknown(others.iter().copied().chain(names()))),
    })
}

/// A row and a column, counted from 0.
pub fn cell(words: &mut Words) -> Checked<usize> {
    let mut below =
        |end: usize| words.number(&Labels::default(), 0..=end as i64 - 1).map(|number| number as usize);
    Ok(below(ROWS)? * COLUMNS + below(COLUMNS)?)
}

impl Quantity {
    /// The size of one that can be read with or without a sign.
    pub fn bytes(&self) -> Option<u16> {
        match self {
            Self::Memory { bytes, .. } => Some(*bytes),
            Self::A | Self::X | Self::Y => Some(1),
            _ => None,
        }
    }

    /// Unless it is a plain number.
    pub fn scale(&self) -> Option<Scale> {
        match self {
            Self::Colour(_) | Self::ColourRegister(_) => Some(Scale::Colour),
            Self::Flag(_) => Some(Scale::Flag),
            Self::OfTheGame(reading) if reading.subject == Subject::Place => Some(Scale::Position),
            Self::Gauge(gauge, _) => Some(gauge.scale),
            _ => None,
        }
    }

    /// What it may be compared with.
    pub fn range(&self) -> RangeInclusive<i64> {
        match self {
            Self::Memory { bytes, .. } => values(*bytes),
            Self::A | Self::X | Self::Y => values(1),
            Self::Sp => 0..=0xFF,
            Self::Pc => ADDRESSES,
            Self::Flag(_) => 0..=1,
            Self::Colour(_) | Self::ColourRegister(_) => 0..=15,
            Self::Cycles => 0..=i64::MAX,
            Self::OfTheGame(_) => i16::MIN.into()..=u16::MAX.into(),
            Self::Stat(_) => i64::MIN..=i64::MAX,
            Self::FileSize(_) => 0..=MAX_FILE_BYTES,
            Self::Gauge(gauge, _) => 0..=gauge.scale.highest(),
        }
    }
}
