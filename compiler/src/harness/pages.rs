//! Reads from the screen whether a text waits to be paged through, and which key picks a line of a menu.

use rpg64_emu::{C64, Key};

use super::quantities::COLUMNS;
use crate::game::hints::Hints;

const YELLOW: u8 = 7;
const DIALOGUE_KEYS_ROW: usize = 23;
const LAST_ROW: usize = 24;

/// The rows of text, and the columns that a frame takes on the left. With a frame, only what is within it counts.
fn unframed(c64: &C64) -> (Vec<String>, usize) {
    let rows = c64.screen_text();
    if !rows[DIALOGUE_KEYS_ROW].starts_with('└') {
        return (rows, 0);
    }
    let within = |row: &String| {
        row.strip_prefix(['│', '└']).unwrap_or_default().trim_end_matches(['│', '─', '┘']).to_owned()
    };
    (rows.iter().map(within).collect(), 1)
}

impl Hints {
    pub fn is_text_waiting(&self, c64: &C64) -> bool {
        let (screen, _) = unframed(c64);
        let is_text = screen[DIALOGUE_KEYS_ROW].starts_with(&self.dialogue)
            || [DIALOGUE_KEYS_ROW, LAST_ROW].iter().any(|row| screen[*row].starts_with(&self.go_on));
        is_text && numbered(c64, true).is_empty()
    }

    pub fn has_more_lines(&self, c64: &C64) -> bool {
        let starts_with_a_hint = |row: &str| self.more.iter().any(|hint| row.trim_start().starts_with(hint));
        unframed(c64).0.iter().any(|row| starts_with_a_hint(row))
            || starts_with_a_hint(&c64.screen_text()[LAST_ROW])
    }
}

fn squeezed(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

/// Each line that starts with a digit, with the rows that it runs on into. Ours are yellow, and in the first column.
fn numbered(c64: &C64, are_ours: bool) -> Vec<(char, String)> {
    let (mut lines, mut runs_on) = (Vec::<(char, String)>::new(), false);
    let (rows, margin) = unframed(c64);
    for (row, text) in rows.iter().enumerate() {
        let is_ours = c64.colours()[row * COLUMNS + margin] & 0x0F == YELLOW && !text.starts_with(' ');
        let mut signs = text.trim_start().chars();
        match (signs.next(), signs.next(), lines.last_mut()) {
            (Some(digit @ '1'..='9'), Some(' ' | '>' | '.' | ')' | ':'), _) if is_ours || !are_ours => {
                lines.push((digit, squeezed(signs.as_str())));
                runs_on = true;
            }
            (Some(_), _, Some((_, line))) if runs_on && row < DIALOGUE_KEYS_ROW => {
                *line += &format!(" {}", squeezed(text))
            }
            _ => runs_on = false,
        }
    }
    lines
}

/// As on a title screen: the name of a key, two spaces or more, and what it does.
fn keyed(c64: &C64) -> Vec<(Key, String)> {
    let line = |row: &String| {
        let (name, rest) = row.trim().split_once("  ")?;
        let written = if name.chars().count() == 1 { name.to_lowercase() } else { format!("{{{name}}}") };
        Some((*Key::parse_all(&written).ok()?.first()?, squeezed(rest)))
    };
    unframed(c64).0.iter().filter_map(line).collect()
}

/// The key of the line that is just this text, or else of the first that contains it.
pub fn key_for(text: &str, c64: &C64) -> Option<Key> {
    let wanted = squeezed(text);
    let ours = numbered(c64, true);
    let digits = if ours.is_empty() { numbered(c64, false) } else { ours };
    let digits = digits.into_iter().filter_map(|(digit, line)| Some((Key::from_petscii(digit as u8)?, line)));
    let lines = Vec::from_iter(digits.chain(keyed(c64)));
    let found = lines
        .iter()
        .find(|(_, line)| *line == wanted)
        .or_else(|| lines.iter().find(|(_, line)| line.contains(&wanted)));
    found.map(|(key, _)| *key)
}
