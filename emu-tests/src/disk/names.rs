//! The names of files, and the patterns that find them.

use super::entry::{NAME_LENGTH, PADDING};

/// `?` stands for any character, and `*` for the rest of the name. Only 16 characters count.
pub fn matches(pattern: &[u8], name: &[u8]) -> bool {
    let pattern = &pattern[..pattern.len().min(NAME_LENGTH)];
    let fixed = pattern.split(|code| *code == b'*').next().unwrap_or_default();
    let is_open = fixed.len() < pattern.len();
    let fixed = fixed.split(|code| *code == PADDING).next().unwrap_or_default();
    (name.len() == fixed.len() || is_open && name.len() > fixed.len())
        && fixed.iter().zip(name).all(|(wanted, found)| *wanted == b'?' || wanted == found)
}

pub fn is_pattern(name: &[u8]) -> bool {
    name.iter().any(|code| b"*?".contains(code))
}

/// With letters of any case as the plain ones of PETSCII.
pub fn folded(name: &[u8]) -> Vec<u8> {
    let fold = |code: &u8| match code {
        0xC1..=0xDA => code & 0x7F,
        _ => code.to_ascii_uppercase(),
    };
    name.iter().map(fold).collect()
}

/// For a person to read.
pub fn shown(name: &[u8]) -> String {
    let show = |code: u8| if (b' '..=b'_').contains(&code) { char::from(code) } else { '?' };
    folded(name).into_iter().map(show).collect()
}
