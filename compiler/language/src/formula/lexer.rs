//! Splits a formula into tokens.

use num_bigint::BigInt;
use num_rational::BigRational;

use super::dice::Notation;
use super::{Fault, Pool, Span};

const MAX_BYTES: usize = 4096;
/// Also bounds the depth of the tree, and so every recursion over it.
const MAX_TOKENS: usize = 500;
const MAX_DIGITS: usize = 100;
const MAX_EXPONENT: i32 = 308;

/// Longer signs first, so that `<=` is not read as `<`.
const SIGNS: [&str; 20] = [
    "<=", ">=", "==", "!=", "&&", "||", "<", ">", "+", "-", "*", "/", "%", "^", "!", "?", ":", "(", ")", ",",
];
/// What editors and printed rule books have for the plain signs.
const TYPESET_SIGNS: [(char, &str); 8] =
    [('−', "-"), ('–', "-"), ('—', "-"), ('×', "*"), ('÷', "/"), ('≤', "<="), ('≥', ">="), ('≠', "!=")];
/// A condition assigns nothing and is read as a sentence, so these can only mean one thing.
const CONDITION_WORDS: [(&str, &str); 3] = [("and", "&&"), ("or", "||"), ("not", "!")];

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    Number(BigRational),
    /// In lower case, unless it is one of `OwnNames`.
    Name(String),
    Dice(Pool),
    Sign(&'static str),
    End,
}

/// Gives the length of the name that a text starts with, if it is one that formulas do not have.
pub type OwnNames<'a> = &'a dyn Fn(&str) -> Option<usize>;

#[derive(Clone, Copy)]
pub enum Dialect<'a> {
    /// Says whether a word in lower case is a name, which it then stays even if it looks like dice.
    Formula(&'a dyn Fn(&str) -> bool),
    Condition(OwnNames<'a>),
}

/// A token or what is wrong with it, and its length.
type Found = (Result<Token, String>, usize);

/// The last token is always `End`.
pub fn tokens(text: &str, dialect: Dialect) -> Result<Vec<(Token, Span)>, Fault> {
    if text.len() > MAX_BYTES {
        return Err(Fault::new(&(0..0), format!("a formula may be {MAX_BYTES} bytes long at most")));
    }
    let mut found = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let start = text.len() - rest.len();
        let (token, length) = match dialect {
            Dialect::Formula(is_name) => dice(rest, is_name),
            Dialect::Condition(own_names) => {
                condition_token(rest, own_names).or_else(|| dice(rest, &|_| false))
            }
        }
        .unwrap_or_else(|| first_token(first, rest));
        let span = start..start + length;
        if found.len() == MAX_TOKENS {
            return Err(Fault::new(
                &span,
                format!("a formula may have {MAX_TOKENS} numbers, names and signs at most"),
            ));
        }
        found.push((token.map_err(|message| Fault::new(&span, message))?, span));
        rest = rest[length..].trim_start();
    }
    found.push((Token::End, text.len()..text.len()));
    Ok(found)
}

fn dice(text: &str, is_name: &dyn Fn(&str) -> bool) -> Option<Found> {
    let notation = Notation::at_start_of(text)?;
    let could_be_name = !text.starts_with(|c: char| c.is_ascii_digit());
    if could_be_name && is_name(&first_word(text).to_lowercase()) {
        return None;
    }
    Some((notation.pool().map(Token::Dice), notation.length))
}

fn condition_token(text: &str, own_names: OwnNames) -> Option<Found> {
    if let Some(length) = own_names(text) {
        return Some((Ok(Token::Name(text[..length].to_owned())), length));
    }
    if text.strip_prefix('=').is_some_and(|rest| !rest.starts_with('=')) {
        return Some((Ok(Token::Sign("==")), 1));
    }
    let (word, sign) =
        CONDITION_WORDS.into_iter().find(|(word, _)| first_word(text).eq_ignore_ascii_case(word))?;
    Some((Ok(Token::Sign(sign)), word.len()))
}

fn first_word(text: &str) -> &str {
    &text[..length_while(text, |c| c.is_alphanumeric() || c == '_' || c == '.')]
}

fn first_token(first: char, text: &str) -> Found {
    if first.is_ascii_digit() || first == '.' {
        let length = number_length(text);
        (number(&text[..length]).map(Token::Number), length)
    } else if first.is_alphabetic() || first == '_' {
        let length = first_word(text).len();
        let token = match text[..length].trim_end_matches('.').to_lowercase() {
            name if name == "true" || name == "false" => Token::Number(BigInt::from(name == "true").into()),
            name => Token::Name(name),
        };
        (Ok(token), length)
    } else if let Some(inside) = text.strip_prefix("${") {
        match inside.split_once('}') {
            Some((name, _)) => (Ok(Token::Name(name.to_lowercase())), name.len() + 3),
            None => (Err("this `${` has no `}`".to_owned()), 2),
        }
    } else if let Some(sign) = SIGNS.iter().find(|sign| text.starts_with(**sign)) {
        (Ok(Token::Sign(sign)), sign.len())
    } else if let Some((_, sign)) = TYPESET_SIGNS.iter().find(|(typeset, _)| *typeset == first) {
        (Ok(Token::Sign(sign)), first.len_utf8())
    } else {
        (Err(stray(first)), first.len_utf8())
    }
}

fn stray(character: char) -> String {
    let meant = match character {
        '=' => "==",
        '&' => "&&",
        '|' => "||",
        _ => return format!("`{}` has no meaning in a formula", character.escape_debug()),
    };
    format!("`{character}` has no meaning in a formula: write `{meant}`")
}

fn length_while(text: &str, belongs: impl Fn(char) -> bool) -> usize {
    text.find(|c| !belongs(c)).unwrap_or(text.len())
}

fn number_length(text: &str) -> usize {
    let mantissa = length_while(text, |c| c.is_ascii_digit() || c == '.');
    let Some(exponent) = text[mantissa..].strip_prefix(['e', 'E']) else { return mantissa };
    let unsigned = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
    match length_while(unsigned, |c| c.is_ascii_digit()) {
        0 => mantissa,
        digits => text.len() - unsigned.len() + digits,
    }
}

fn number(text: &str) -> Result<BigRational, String> {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits: BigInt =
        format!("{whole}{fraction}").parse().map_err(|_| format!("`{text}` is not a number"))?;
    match exponent.parse::<i32>() {
        Ok(exponent)
            if (-MAX_EXPONENT..=MAX_EXPONENT).contains(&exponent) && mantissa.len() <= MAX_DIGITS =>
        {
            Ok(BigRational::from(BigInt::from(10)).pow(exponent - fraction.len() as i32) * digits)
        }
        _ => Err(format!("a number may have {MAX_DIGITS} digits and an exponent of {MAX_EXPONENT} at most")),
    }
}
