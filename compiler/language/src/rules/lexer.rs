//! Splits a rule file into words, numbers and signs, and drops its comments.

use super::{Error, File, Site};

/// A longer sign stands before any that it starts with.
const SIGNS: [&str; 39] = [
    "..", "->", "=>", "==", "!=", "<=", ">=", "<<", ">>", "&&", "||", "+=", "-=", "&=", "|=", "^=", "(", ")",
    "[", "]", "{", "}", "<", ">", "=", "+", "-", "*", "/", "%", "&", "|", "^", "!", "?", ",", ";", ":", ".",
];

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    /// Empty for the end of the file.
    pub text: &'a str,
    pub number: Option<i64>,
    pub site: Site<'a>,
}

pub fn tokens(file: File<'_>) -> Result<Vec<Token<'_>>, Error> {
    let mut tokens = Vec::new();
    let mut site = Site { file: file.name, line: 0 };
    for line in file.text.lines() {
        site.line += 1;
        let mut rest = line.trim_start();
        while !rest.is_empty() && !rest.starts_with("//") {
            let token = first_token(rest, site)?;
            rest = rest[token.text.len()..].trim_start();
            tokens.push(token);
        }
    }
    tokens.push(Token { text: "", number: None, site });
    Ok(tokens)
}

fn first_token<'a>(rest: &'a str, site: Site<'a>) -> Result<Token<'a>, Error> {
    if let Some(sign) = SIGNS.iter().find(|sign| rest.starts_with(**sign)) {
        return Ok(Token { text: sign, number: None, site });
    }
    if let [b'\'', character, b'\'', ..] = rest.as_bytes() {
        return Ok(Token { text: &rest[..3], number: Some((*character).into()), site });
    }
    let is_in_a_word = |sign: char| sign.is_ascii_alphanumeric() || sign == '_' || sign == '$';
    let text = &rest[..rest.find(|sign| !is_in_a_word(sign)).unwrap_or(rest.len())];
    let digits = match text.chars().next() {
        None => return Err(site.error(format!("cannot read `{rest}`"))),
        Some('$') => u32::from_str_radix(&text[1..], 16),
        Some('0'..='9') => text.parse(),
        Some(_) => return Ok(Token { text, number: None, site }),
    };
    let number = digits.map_err(|_| site.error(format!("`{text}` is no number of up to 32 bits")))?;
    Ok(Token { text, number: Some(number.into()), site })
}
