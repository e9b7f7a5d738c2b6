//! Breaks a text into lines, as `print.s` does.

use crate::features::menu::lines::COLUMNS;

/// Among screen codes, this ends a line. The font gives no glyph a code as high.
pub const LINE_BREAK: u8 = 0xFE;
pub const HEADING_LINES: usize = 2;

/// Breaks at the last space that lets a line fit, and within a word only if that fills the line.
pub fn wrap(text: &[u8]) -> Vec<Vec<u8>> {
    let mut lines = Vec::new();
    for mut text in text.split(|code| *code == LINE_BREAK) {
        while text.len() > COLUMNS {
            let space = (1..=COLUMNS).rfind(|column| text[*column] == b' ');
            lines.push(text[..space.unwrap_or(COLUMNS)].to_vec());
            text = &text[space.map_or(COLUMNS, |space| space + 1)..];
        }
        lines.push(text.to_vec());
    }
    lines
}
