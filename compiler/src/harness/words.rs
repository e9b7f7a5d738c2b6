//! The words of one line of a test file, and the numbers and addresses that they stand for.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use rpg64_emu::Labels;
use rpg64_language::diagnostics::{Checked, Diagnostic, Location, did_you_mean};

/// Editors put the curly ones in for the plain one.
const QUOTES: [char; 3] = ['"', '“', '”'];
const SIGNS: [char; 4] = ['=', '<', '>', '!'];
pub const ADDRESSES: RangeInclusive<i64> = 0..=0xFFFF;

#[derive(Clone)]
pub struct Word {
    pub text: String,
    pub is_quoted: bool,
    pub at: Location,
}

#[derive(Clone)]
pub struct Words {
    pub line: Location,
    rest: VecDeque<Word>,
}

impl Words {
    /// Splits at spaces and around comparisons. `#` starts a comment.
    pub fn split(line: Location) -> Checked<Self> {
        let (mut rest, mut text) = (VecDeque::new(), line.text().trim_start());
        while !text.is_empty() && !text.starts_with('#') {
            let start = line.bytes.end - text.len();
            let (is_quoted, is_sign) = (text.starts_with(QUOTES), text.starts_with(SIGNS));
            let (word, length) = if is_quoted {
                unquote(text)
                    .ok_or_else(|| line.at(start..line.bytes.end).error("this text has no closing quote"))?
            } else {
                let end = text.find(|next: char| next.is_whitespace() || SIGNS.contains(&next) != is_sign);
                let length = end.unwrap_or(text.len());
                (text[..length].to_owned(), length)
            };
            rest.push_back(Word { text: word, is_quoted, at: line.at(start..start + length) });
            text = text[length..].trim_start();
        }
        Ok(Self { line, rest })
    }

    pub fn is_empty(&self) -> bool {
        self.rest.is_empty()
    }

    /// `what` is for the message if the line has ended.
    pub fn next(&mut self, what: &str) -> Checked<Word> {
        self.rest.pop_front().ok_or_else(|| self.line.error(format!("this line needs {what} at its end")))
    }

    /// Takes the next word if it is this one, in any case.
    pub fn take(&mut self, keyword: &str) -> bool {
        self.rest.pop_front_if(|word| !word.is_quoted && word.text.eq_ignore_ascii_case(keyword)).is_some()
    }

    /// Makes `sign` a word of its own in the rest of the line. Elsewhere it may be a key, or in a file's name.
    pub fn separate(&mut self, sign: char) {
        for word in std::mem::take(&mut self.rest) {
            if word.is_quoted {
                self.rest.push_back(word);
                continue;
            }
            let start = word.at.bytes.start;
            let around_signs = word.text.match_indices(sign).flat_map(|(at, sign)| [at, at + sign.len()]);
            let cuts = Vec::from_iter([0].into_iter().chain(around_signs).chain([word.text.len()]));
            for cut in cuts.windows(2).filter(|cut| cut[0] < cut[1]) {
                let at = word.at.at(start + cut[0]..start + cut[1]);
                self.rest.push_back(Word { text: at.text().to_owned(), is_quoted: false, at });
            }
        }
    }

    /// One or more, to the end of the line.
    pub fn list<T>(&mut self, mut read: impl FnMut(&mut Self) -> Checked<T>) -> Checked<Vec<T>> {
        let mut items = vec![read(self)?];
        while !self.is_empty() {
            items.push(read(self)?);
        }
        Ok(items)
    }

    pub fn choice<T: Clone>(&mut self, choices: &[(&str, T)]) -> Checked<T> {
        let names = || choices.iter().map(|(name, _)| *name);
        let word = self.next(&format!("one of {}", Vec::from_iter(names()).join(", ")))?;
        let found = choices.iter().find(|(name, _)| word.text.eq_ignore_ascii_case(name));
        found.map(|(_, value)| value.clone()).ok_or_else(|| word.unknown(names()))
    }

    /// A number, a label, or a sum of those with no spaces in it.
    pub fn number(&mut self, labels: &Labels, range: RangeInclusive<i64>) -> Checked<i64> {
        let word = self.next("a number")?;
        number(&word.text, labels, range).map_err(|message| word.at.error(message))
    }

    pub fn address(&mut self, labels: &Labels) -> Checked<u16> {
        self.number(labels, ADDRESSES).map(|address| address as u16)
    }

    /// The rest of the line as one text, which needs no quotes.
    pub fn phrase(&mut self, what: &str) -> Checked<Word> {
        let first = self.next(what)?;
        let Some(last) = std::mem::take(&mut self.rest).pop_back() else { return Ok(first) };
        let at = first.at.at(first.at.bytes.start..last.at.bytes.end);
        Ok(Word { text: at.text().to_owned(), is_quoted: false, at })
    }

    pub fn finish(&self) -> Checked<()> {
        self.rest.front().map_or(Ok(()), |word| Err(word.at.error("the line should end before this")))
    }
}

impl Word {
    pub fn unknown<'a>(&self, known: impl Iterator<Item = &'a str> + Clone) -> Diagnostic {
        let hint = Some(did_you_mean(&self.text, known.clone())).filter(|hint| !hint.is_empty());
        let all = Vec::from_iter(known).join(", ");
        let hint = hint.unwrap_or_else(|| {
            if all.is_empty() { "; the game uses none".to_owned() } else { format!("; write one of: {all}") }
        });
        self.at.error(format!("`{}` means nothing here{hint}", self.text))
    }
}

/// The text between the quotes, where `\` keeps the next character as it is, and the length with them.
fn unquote(text: &str) -> Option<(String, usize)> {
    let (mut characters, mut inside) = (text.char_indices().skip(1), String::new());
    loop {
        match characters.next()? {
            (_, '\\') => inside.push(characters.next()?.1),
            (index, quote) if QUOTES.contains(&quote) => return Some((inside, index + quote.len_utf8())),
            (_, character) => inside.push(character),
        }
    }
}

pub fn number(text: &str, labels: &Labels, range: RangeInclusive<i64>) -> Result<i64, String> {
    let signed = text.replace('-', "+-");
    let mut sum = 0_i128;
    for part in signed.strip_prefix('+').unwrap_or(&signed).split('+') {
        let (sign, part) = part.strip_prefix('-').map_or((1, part), |part| (-1, part));
        sum += sign
            * i128::from(
                term(part, labels).map_err(|error| error.unwrap_or(format!("`{text}` is not a number")))?,
            );
    }
    let fits = i64::try_from(sum).ok().filter(|sum| range.contains(sum));
    fits.ok_or_else(|| format!("`{text}` must be from {} to {}", range.start(), range.end()))
}

/// The error has a message if the term looks like a label.
fn term(text: &str, labels: &Labels) -> Result<u64, Option<String>> {
    if text.starts_with(|first: char| first.is_alphabetic() || "_.@".contains(first)) {
        return label(text.trim_start_matches('.'), labels).map(u64::from).map_err(Some);
    }
    let prefixes = [("$", 16), ("0x", 16), ("0X", 16), ("%", 2)];
    let prefixed = prefixes.iter().find_map(|(prefix, radix)| Some((text.strip_prefix(prefix)?, *radix)));
    let (digits, radix) = prefixed.unwrap_or((text, 10));
    u64::from_str_radix(&digits.replace('_', ""), radix).map_err(|_| None)
}

fn label(name: &str, labels: &Labels) -> Result<u16, String> {
    // cc65 puts an underscore before every name from C.
    let found = [name.to_owned(), format!("_{name}")].map(|name| labels.addresses(&name));
    match found.iter().find(|addresses| !addresses.is_empty()).map(Vec::as_slice) {
        Some([address]) => Ok(*address),
        Some(several) => Err(format!("the label `{name}` has several addresses: {several:04X?}")),
        None if labels.names().next().is_none() => {
            Err(format!("`{name}` is no number, and the program has no labels"))
        }
        None => Err(format!("unknown label `{name}`{}", did_you_mean(name, labels.names()))),
    }
}

/// `FIRST..LAST` with both included, or one number.
pub fn range(
    text: &str,
    labels: &Labels,
    within: RangeInclusive<i64>,
) -> Result<RangeInclusive<i64>, String> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    let (first, last) = (number(first, labels, within.clone())?, number(last, labels, within)?);
    if first <= last { Ok(first..=last) } else { Err(format!("`{text}` ends before it starts")) }
}

pub fn addresses(text: &str, labels: &Labels) -> Result<RangeInclusive<u16>, String> {
    range(text, labels, ADDRESSES).map(|range| *range.start() as u16..=*range.end() as u16)
}
