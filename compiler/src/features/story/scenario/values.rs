//! Numbers and truth values as people type them.

use std::ops::RangeInclusive;

use num_rational::BigRational;
use rpg64_language::diagnostics::Checked;

use crate::pack::Json;

const MINUS_SIGNS: [char; 4] = ['-', '−', '–', '—'];
const TRUE_WORDS: [&str; 4] = ["true", "yes", "on", "1"];
const FALSE_WORDS: [&str; 4] = ["false", "no", "off", "0"];

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether these are digits in groups of three, as in `12,000`.
fn is_grouped(text: &str, is_separator: fn(char) -> bool) -> bool {
    let groups = Vec::from_iter(text.split(is_separator));
    let starts_well = groups[0].len() <= 3 && !groups[0].starts_with('0');
    let goes_on_well = groups.len() > 1 && groups[1..].iter().all(|group| group.len() == 3);
    starts_well && goes_on_well && groups.iter().all(|group| is_digits(group))
}

/// With a plain minus sign, and with nothing between its thousands.
pub fn plain_number(text: &str) -> String {
    let text = text.trim();
    let (sign, digits) = match text.strip_prefix(MINUS_SIGNS) {
        Some(digits) => ("-", digits.trim_start()),
        None => ("", text.strip_prefix('+').unwrap_or(text)),
    };
    let (whole, fraction) = digits.split_at(digits.find('.').unwrap_or(digits.len()));
    if is_grouped(whole, |character| character.is_whitespace() || ",_'’".contains(character)) {
        return format!(
            "{sign}{}{fraction}",
            whole.replace(|character: char| !character.is_ascii_digit(), "")
        );
    }
    format!("{sign}{digits}")
}

/// Whether it is meant as a number, though it may be none that can be read.
pub fn looks_like_number(text: &str) -> bool {
    let plain = plain_number(text).replacen(',', ".", 1);
    plain.contains(|character: char| character.is_ascii_digit()) && plain.parse::<f64>().is_ok()
}

fn readable(value: &Json) -> Checked<Json> {
    let plain = plain_number(value.text()?);
    if plain.contains(',') && looks_like_number(&plain) {
        let advice = plain.replace(',', ".");
        return Err(value
            .at
            .error(format!("a comma stands only between thousands; a fraction is written `{advice}`")));
    }
    Ok(Json::literal(&plain, &value.at))
}

pub fn fraction(value: &Json) -> Checked<BigRational> {
    readable(value)?.fraction()
}

pub fn whole_number(value: &Json, range: RangeInclusive<i64>) -> Checked<i64> {
    let plain = readable(value)?;
    let text = plain.text()?;
    if is_grouped(text.trim_start_matches('-'), |character| character == '.') {
        let thousands = text.replace('.', "");
        return Err(value.at.error(format!(
            "this point could mark a fraction or thousands; for the latter write `{thousands}`"
        )));
    }
    plain.whole_number(range)
}

pub fn truth(value: &Json) -> Checked<bool> {
    let word = value.text()?.trim().to_lowercase();
    match (TRUE_WORDS.contains(&word.as_str()), FALSE_WORDS.contains(&word.as_str())) {
        (false, false) => Err(value.at.error("expected `true` or `false`, or `1` or `0`")),
        (is_true, _) => Ok(is_true),
    }
}
