//! Breaks a text into lines, as the manual says and `print.s` does.

use std::ops::Range;

/// Among screen codes, this ends a line. The font gives no glyph a code as high.
pub const LINE_BREAK: u8 = 0xFE;

/// The last space that lets the first line fit, or an empty gap within a word that fills the line.
/// `None` if all fits.
pub fn first_break(text: &[u8], columns: usize) -> Option<Range<usize>> {
    if text.len() <= columns {
        return None;
    }
    let space = (1..=columns).rfind(|column| text[*column] == b' ');
    Some(space.map_or(columns..columns, |space| space..space + 1))
}

pub fn without_blanks(line: &[u8]) -> &[u8] {
    &line[..line.iter().rposition(|code| *code != b' ').map_or(0, |last| last + 1)]
}

pub fn wrap(text: &[u8], columns: usize) -> Vec<Vec<u8>> {
    let mut lines = Vec::new();
    for mut text in text.split(|code| *code == LINE_BREAK) {
        while let Some(gap) = first_break(text, columns) {
            lines.push(text[..gap.start].to_vec());
            text = &text[gap.end..];
        }
        lines.push(text.to_vec());
    }
    lines
}
