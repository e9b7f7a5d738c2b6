//! The `key: value` lines that a scenario may start with.

use rpg64_language::diagnostics::{Checked, Diagnostic, Location, did_you_mean};

use super::line::{is_name_character, starts_with_command};
use super::quotes::{self, QUOTES};
use super::scanner::starts_with_comment;
use super::values;
use crate::pack::Json;

const KEYS: [&str; 6] = ["scene", "priority", "condition", "after", "is_one_run", "save_allowed"];
/// Stats Engine's, for lighting, and the one that the pack's reader has acted on.
const ACCEPTED_KEYS: [&str; 2] = ["light_use_time", "include_syntax"];

#[derive(Default)]
pub struct Header {
    pub scene: Option<Json>,
    pub priority: i64,
    pub condition: Option<Json>,
    pub after: Option<Json>,
    pub is_one_run: bool,
    pub save_allowed: Option<Json>,
}

struct Entry {
    /// In lower case, with `_` between its words.
    key: String,
    value: Json,
    at: Location,
}

fn without_comment(text: &str) -> &str {
    let (mut open_quote, mut follows_space) = (None, true);
    for (start, character) in text.char_indices() {
        match open_quote {
            None if follows_space && starts_with_comment(&text[start..], true) => {
                return text[..start].trim_end();
            }
            None if character == '"' || character == '\'' && text[start + 1..].contains('\'') => {
                open_quote = Some(character);
            }
            Some(quote) if quote == character => open_quote = None,
            _ => {}
        }
        follows_space = character.is_whitespace();
    }
    text
}

/// An editor may have joined the three hyphens into a dash.
fn is_rule(line: &Location) -> bool {
    line.text().starts_with("---") || ["—", "–", "—-", "–-"].contains(&line.text())
}

impl Entry {
    fn read(line: &Location) -> Option<Self> {
        let (key, value) = line.text().split_once([':', '='])?;
        // `goto :hall` and `flag gold = 5` are commands, but `title: The inn` is a key that scenarios lack.
        let is_one_word_key = !key.contains(char::is_whitespace) && value.starts_with(char::is_whitespace);
        let is_command = starts_with_command(line.text()) && !is_one_word_key;
        let key = key.trim().to_lowercase().replace([' ', '-'], "_");
        if key.is_empty() || !key.chars().all(is_name_character) || is_command {
            return None;
        }
        let start = line.bytes.end - value.trim_start().len();
        let at = line.at(start..start + without_comment(value.trim_start()).len());
        let is_quoted =
            at.text().starts_with(QUOTES) && quotes::quoted_length(at.text()) == Some(at.text().len());
        let text =
            if is_quoted { quotes::unescaped(quotes::inside(at.text())) } else { at.text().to_owned() };
        Some(Self { key, value: Json::literal(&text, &at), at: line.clone() })
    }

    fn is_known(&self) -> bool {
        KEYS.iter().chain(&ACCEPTED_KEYS).any(|known| *known == self.key)
    }
}

impl Header {
    /// Gives the lines that follow it, too.
    pub fn read<'a>(
        lines: &'a [Location],
        warnings: &mut Vec<Diagnostic>,
    ) -> Checked<(Self, &'a [Location])> {
        // Front matter, as other tools write it, has a rule above it too.
        let lines = &lines[usize::from(lines.first().is_some_and(is_rule))..];
        let entries = Vec::from_iter(lines.iter().map_while(Entry::read));
        if !lines.get(entries.len()).is_some_and(is_rule) {
            let Some(known) = entries.iter().find(|entry| entry.is_known()) else {
                return Ok((Self::default(), lines));
            };
            if lines.iter().any(is_rule) {
                return Err(
                    lines[entries.len()].error("a header has only `key: value` lines, up to its `---`")
                );
            }
            warnings.push(known.at.warning("this is no header, since no `---` closes it"));
            return Ok((Self::default(), lines));
        }
        let (rule, body) = (&lines[entries.len()], &lines[entries.len() + 1..]);
        if without_comment(rule.text()).contains(char::is_alphanumeric) {
            warnings.push(rule.warning("the words on a `---` line are skipped; start a comment with `#`"));
        }
        Ok((Self::of(entries, warnings)?, body))
    }

    /// Takes each key that it knows, and reports the rest.
    fn of(mut entries: Vec<Entry>, warnings: &mut Vec<Diagnostic>) -> Checked<Self> {
        let [scene, priority, condition, after, is_one_run, save_allowed] = KEYS.map(|key| {
            let entry = entries.remove(entries.iter().position(|entry| entry.key == key)?);
            Some(entry.value).filter(|value| value.text().is_ok_and(|text| !text.is_empty()))
        });
        for Entry { key, at, .. } in
            entries.iter().filter(|entry| !ACCEPTED_KEYS.contains(&entry.key.as_str()))
        {
            if KEYS.contains(&key.as_str()) {
                return Err(at.error(format!("this header already has a `{key}`")));
            }
            let hint = did_you_mean(key, KEYS.iter().chain(&ACCEPTED_KEYS));
            warnings.push(at.warning(format!("unknown key `{key}` is skipped{hint}")));
        }
        if let (None, Some(priority)) = (&scene, &priority) {
            warnings
                .push(priority.at.warning("a priority orders the scenarios of a `scene`, and this has none"));
        }
        let priorities = i32::MIN.into()..=i32::MAX.into();
        Ok(Self {
            scene,
            priority: priority.map_or(Ok(0), |value| values::whole_number(&value, priorities))?,
            condition,
            after,
            save_allowed,
            is_one_run: is_one_run.as_ref().map_or(Ok(false), values::truth)?,
        })
    }
}
