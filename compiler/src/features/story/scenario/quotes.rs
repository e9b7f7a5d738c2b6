//! Quoted texts as people type them: straight or curly, with quotes and escapes inside.

const STRAIGHT: [char; 1] = ['"'];
const CURLY: [char; 3] = ['“', '”', '„'];
pub const QUOTES: [char; 4] = ['"', '“', '”', '„'];

/// The length in bytes, with both its quotes, of the text that `text` starts with. `None` if it is never closed.
pub fn quoted_length(text: &str) -> Option<usize> {
    // Quotes of the other kind are part of the text, unless an editor has curled only one of the pair.
    let own_kind: &[char] = if text.starts_with(STRAIGHT) { &STRAIGHT } else { &CURLY };
    [own_kind, &QUOTES].into_iter().find_map(|kind| {
        let later = Vec::from_iter(unescaped_quotes(text, kind).skip(1));
        let (start, quote) = balancing_quote(text, &later).or(later.first().copied())?;
        Some(start + quote.len_utf8())
    })
}

/// Each with its place.
pub fn unescaped_quotes(text: &str, kind: &[char]) -> impl Iterator<Item = (usize, char)> {
    let mut is_escaped = false;
    text.char_indices().filter(move |(_, character)| {
        let counts = !is_escaped && kind.contains(character);
        is_escaped = !is_escaped && *character == '\\';
        counts
    })
}

/// The one of `later` that closes the first quote, once each inner pair has been closed.
fn balancing_quote(text: &str, later: &[(usize, char)]) -> Option<(usize, char)> {
    let mut open = 1;
    later.iter().copied().find(|(start, quote)| {
        open += if opens(&text[..*start], &text[start + quote.len_utf8()..]) { 1 } else { -1 };
        open == 0
    })
}

/// An opening quote leans on what follows it, and a closing one on what went before.
fn opens(before: &str, after: &str) -> bool {
    let Some(next) = after.chars().next() else { return false };
    next.is_alphanumeric() || before.ends_with(char::is_whitespace) && !next.is_whitespace()
}

/// Without its first and last character.
pub fn inside(quoted: &str) -> &str {
    let mut characters = quoted.chars();
    characters.next();
    characters.next_back();
    characters.as_str()
}

/// A backslash that starts no escape stays.
pub fn unescaped(text: &str) -> String {
    let (mut plain, mut characters) = (String::new(), text.chars().peekable());
    while let Some(character) = characters.next() {
        let is_escape = |next: &char| character == '\\' && (QUOTES.contains(next) || "n\\'".contains(*next));
        plain.push(match characters.next_if(is_escape) {
            Some('n') => '\n',
            Some(escaped) => escaped,
            None => character,
        });
    }
    plain
}

/// The letter of something like `\t`, which is an escape in other languages.
pub fn foreign_escape(text: &str) -> Option<char> {
    let after_backslashes = text.split("\\\\").flat_map(|piece| piece.split('\\').skip(1));
    after_backslashes.filter_map(|after| after.chars().next()).find(|letter| "rtuxN".contains(*letter))
}
