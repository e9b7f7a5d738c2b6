//! Lines that have a row of their own, with the values in them.

use rpg64_language::diagnostics::{Checked, Location};

use super::Context;
use super::keys::{Actions, NAMED_KEYS, action_names};
use super::saving::CONTINUE_ROW;
use crate::pack::Json;

pub use crate::features::bench::screen::{COLUMNS, ROWS};

pub const PARADE_ROW: usize = 4;
/// What a line in the last row may run on into.
pub const BYTES_AFTER_SCREEN: usize = 24;
/// A line that leaves less than this for a name is itself too long.
const SHORTEST_NAME: usize = 8;
const MENU_INDENT: usize = 10;
const TITLE_ROW: usize = 4;
const FIRST_KEY_ROW: usize = 8;
const PROMPT_ROW: usize = 16;
const MENU_LINES: [&str; 3] = ["start", "redefine", "quit"];

#[derive(Clone, Copy)]
pub enum Align {
    Left,
    Menu,
    Centre,
    /// On the left, and running on into the next row if it is long.
    Flowing,
}

impl Align {
    fn room(self) -> usize {
        if matches!(self, Self::Flowing) { COLUMNS + BYTES_AFTER_SCREEN } else { COLUMNS }
    }
}

#[derive(Clone, Debug)]
pub enum Part {
    Codes(Vec<u8>),
    /// The runtime's variable with this label. If `signed`, a number that is not negative gets a `+`.
    Number {
        label: &'static str,
        signed: bool,
    },
    /// The key bound to this action.
    Key(usize),
    /// The name whose number is in the variable with this label.
    Name(&'static str),
    /// The packed text that `phrase` points to.
    Phrase,
    Spaces(usize),
}

#[derive(Clone)]
pub struct Text {
    pub name: String,
    pub row: usize,
    pub parts: Vec<Part>,
}

impl Text {
    /// What the rules call its number.
    pub fn constant_name(&self) -> String {
        format!("TEXT_{}", self.name.to_uppercase())
    }
}

/// A name in braces, what it shows, and the most columns that takes.
pub type Placeholder = (&'static str, Part, usize);

fn placed(
    name: &str,
    row: usize,
    align: Align,
    (mut parts, width): (Vec<Part>, usize),
    at: &Location,
) -> Checked<Text> {
    let room = align.room();
    let spare = room.checked_sub(width).ok_or_else(|| {
        at.error(format!("this line can take {width} columns, and there is room for {room}"))
    })?;
    let indent = match align {
        Align::Left | Align::Flowing => 0,
        Align::Menu => spare.min(MENU_INDENT),
        Align::Centre => spare / 2,
    };
    parts.insert(0, Part::Spaces(indent));
    Ok(Text { name: name.to_owned(), row, parts })
}

impl Context<'_> {
    /// A value is a locale key if the packs have that key, and is otherwise the text itself.
    pub fn translated(&mut self, value: &Json) -> Checked<(String, Location)> {
        let key = value.text()?;
        if let Some(text) = self.catalogue.text(key) {
            return Ok((text.text().to_owned(), text.clone()));
        }
        if key.contains('/') && !key.contains(' ') {
            let hint = self.catalogue.hint_for_text(key);
            self.warnings
                .push(value.at.warning(format!("missing locale key `{key}` is shown as it is{hint}")));
        }
        Ok((key.to_owned(), value.at.clone()))
    }

    /// The runtime counts on the order of the keys, the menu lines and the prompts.
    pub(super) fn menu_lines(&mut self, title: &Json) -> Checked<Vec<Text>> {
        let (title, at) = self.translated(title)?;
        let mut codes = self.encode(&title, &at)?;
        if codes.len() > COLUMNS {
            self.warnings
                .push(at.warning(format!("the title screen shows only {COLUMNS} characters of this title")));
            codes.truncate(COLUMNS);
        }
        // A crawl has more keys to list, and its parade.
        let extra = usize::from(self.actions != Actions::Steps);
        // Saved games add a key, and take the lowest rows.
        let (first_key_row, prompt_row, spacing) = match self.slots {
            0 => (FIRST_KEY_ROW - extra, PROMPT_ROW + extra, 2),
            _ => (FIRST_KEY_ROW - 2 * extra, CONTINUE_ROW - MENU_LINES.len(), 1),
        };
        let mut texts = vec![placed(
            "title",
            TITLE_ROW - 2 * extra,
            Align::Centre,
            (vec![Part::Codes(codes.clone())], codes.len()),
            &at,
        )?];
        let is_a_world = self.actions == Actions::OfAWorld;
        let names = action_names(self.actions, self.slots > 0).into_iter();
        let actions =
            Vec::from_iter(names.map(|name| {
                if name == "Wait" && is_a_world { "act".to_owned() } else { name.to_lowercase() }
            }));
        let widest_key = NAMED_KEYS.iter().map(|(name, _)| name.len()).max().unwrap_or(1);
        for (number, action) in actions.iter().enumerate() {
            let key = [("key", Part::Key(number), widest_key)];
            texts.push(self.line(&format!("key_{action}"), first_key_row + number, Align::Menu, &key)?);
        }
        for (name, row) in MENU_LINES.into_iter().zip((prompt_row..).step_by(spacing)) {
            texts.push(self.line(name, row, Align::Menu, &[])?);
        }
        let prompts = actions.iter().map(|action| (format!("ask_{action}"), prompt_row));
        for (name, row) in
            prompts.chain([("key_taken".to_owned(), prompt_row + 2), ("confirm".to_owned(), prompt_row)])
        {
            texts.push(self.line(&name, row, Align::Centre, &[])?);
        }
        Ok(texts)
    }

    /// The line whose locale key is `ui/` and `name`.
    pub fn line(&mut self, name: &str, row: usize, align: Align, known: &[Placeholder]) -> Checked<Text> {
        let at = self.catalogue.interface_text(name);
        let pieces = self.pieces(&at, known)?;
        let width = pieces.iter().map(|(.., columns)| columns).sum();
        placed(name, row, align, (pieces.into_iter().map(|(_, part, _)| part).collect(), width), &at)
    }

    /// Those of the placeholders `names` that the line shows, each with the most columns that lets it fit.
    pub fn room_for_names(
        &mut self,
        line: &str,
        align: Align,
        known: &[Placeholder],
        names: &[&str],
    ) -> Checked<Vec<(&'static str, usize)>> {
        let pieces = self.pieces(&self.catalogue.interface_text(line), known)?;
        let width = |most: usize| -> usize {
            let columns = |(name, _, columns): &Placeholder| {
                if names.contains(name) { most.min(*columns) } else { *columns }
            };
            pieces.iter().map(columns).sum()
        };
        let most = (SHORTEST_NAME..=align.room()).rfind(|most| width(*most) <= align.room());
        let shown = pieces.iter().filter(|(name, ..)| names.contains(name));
        Ok(shown.filter_map(|(name, ..)| Some((*name, most?))).collect())
    }

    /// The placeholders of the text at `at`, and its characters as placeholders with no name.
    fn pieces(&mut self, at: &Location, known: &[Placeholder]) -> Checked<Vec<Placeholder>> {
        let (mut pieces, mut rest) = (Vec::new(), at.text());
        while !rest.is_empty() {
            let enclosed =
                rest.strip_prefix('{').and_then(|inside| inside.split_once('}')).map(|(name, _)| name);
            let length = enclosed.map_or_else(|| rest.ceil_char_boundary(1), |name| name.len() + 2);
            let start = at.bytes.end - rest.len();
            let here = at.at(start..start + length);
            let piece = match enclosed {
                None => self
                    .encode(here.text(), &here)
                    .map(|codes| ("", Part::Codes(codes.clone()), codes.len()))?,
                Some(name) => {
                    match known.iter().find(|(known, ..)| known.eq_ignore_ascii_case(name.trim())) {
                        Some(placeholder) => placeholder.clone(),
                        None => {
                            let names: String =
                                known.iter().map(|(name, ..)| format!(" {{{name}}}")).collect();
                            let offer = if names.is_empty() { " no values".to_owned() } else { names };
                            return Err(here.error(format!("unknown value; this line can show{offer}")));
                        }
                    }
                }
            };
            pieces.push(piece);
            rest = &rest[length..];
        }
        Ok(pieces)
    }
}
