//! What the dialogue and the sheet must show, as lines of screen codes.

use rpg64_language::diagnostics::Checked;

use super::party::{Party, rounded};
use crate::features::menu::lines::COLUMNS;
use crate::features::stats::book::HEALTH;
use crate::features::story::Story;
use crate::features::story::texts::{Atom, TextId};
use crate::features::story::view::Kind;
use crate::features::story::wrapping::HEADING_LINES;
pub use crate::features::story::wrapping::wrap;

pub const BODY_LINES: usize = 21;
const VALUE_COLUMN: usize = 20;
const COUNT_COLUMN: usize = 32;

pub type Lines = Vec<Vec<u8>>;

#[derive(Clone, Default)]
pub struct Page {
    pub head: Lines,
    pub body: Lines,
    pub foot: Lines,
}

impl Page {
    pub fn rows(&self) -> impl Iterator<Item = Vec<u8>> {
        let areas = [(&self.head, HEADING_LINES), (&self.body, BODY_LINES), (&self.foot, 2)].into_iter();
        areas.flat_map(|(lines, height)| {
            (0..height).map(|row| {
                let mut line = lines.get(row).cloned().unwrap_or_default();
                line.resize(COLUMNS, b' ');
                line
            })
        })
    }
}

pub fn numbered(place: usize, text: &[u8]) -> Vec<u8> {
    [&[b'1' + place as u8, b' '], text].concat()
}

/// At least one space, and more until the last line reaches `column`.
fn tabbed(mut text: Vec<u8>, column: usize, after: &[u8]) -> Lines {
    text.push(b' ');
    while wrap(&text).last().is_some_and(|line| line.len() < column) {
        text.push(b' ');
    }
    wrap(&[&text, after].concat())
}

impl Story {
    /// `value` gives what a variable shows.
    pub fn filled(&self, text: TextId, value: &dyn Fn(Atom) -> Vec<u8>) -> Vec<u8> {
        self.texts
            .atoms(text)
            .iter()
            .flat_map(|atom| if let Atom::Glyph(code) = atom { vec![*code] } else { value(*atom) })
            .collect()
    }

    pub fn word(&self, name: &str) -> Vec<u8> {
        self.codes(self.words[name])
    }

    pub fn party_lines(&self, party: &Party) -> Lines {
        let member = |who: usize| {
            let level = if self.view.has_levels {
                format!(" {}", party.people[who].build.level)
            } else {
                String::new()
            };
            [self.codes(self.view.people[who]), format!("{level}  ").into_bytes()].concat()
        };
        wrap(&Vec::from_iter(party.members().into_iter().flat_map(member)))
    }

    /// All its pages.
    pub fn sheet_lines(&self, party: &mut Party, who: usize) -> Checked<Lines> {
        let (view, mut lines, next) = (
            &self.view,
            Vec::new(),
            if self.view.has_levels { party.exp_for_next_level(who)? } else { None },
        );
        let character = &party.people[who];
        if view.has_levels {
            let class = character
                .build
                .archetype
                .map(|archetype| [self.codes(view.archetypes[archetype]), b"  ".to_vec()].concat());
            let level = format!(" {}  ", character.build.level).into_bytes();
            let exp = format!(" {}{}", character.exp, next.map_or(String::new(), |next| format!("/{next}")))
                .into_bytes();
            lines.extend(wrap(
                &[class.unwrap_or_default(), self.word("level"), level, self.word("exp"), exp].concat(),
            ));
            lines.extend(
                character
                    .build
                    .archetype
                    .and_then(|archetype| view.descriptions[archetype])
                    .into_iter()
                    .flat_map(|text| wrap(&self.codes(text))),
            );
        }
        for row in &view.rows {
            let value = &character.values[row.stat];
            let mut shown = match row.kind {
                Kind::Caption => {
                    lines.extend(wrap(&self.codes(row.name)));
                    continue;
                }
                Kind::Health => format!("{}/{}", character.current[HEALTH], character.maximum[HEALTH]),
                Kind::Pool => format!("{}/{}", rounded(&character.pool(row.stat)), rounded(value)),
                Kind::Plain => rounded(value).to_string(),
            };
            shown.extend(
                Some(rounded(&(value - &character.bases[row.stat])))
                    .filter(|gain| *gain != 0)
                    .map(|gain| format!(" ({gain:+})")),
            );
            lines.extend(tabbed([vec![b' '], self.codes(row.name)].concat(), VALUE_COLUMN, shown.as_bytes()));
        }
        lines.extend(wrap(&self.word("equipment")).into_iter().filter(|_| !view.slots.is_empty()));
        for (slot, worn) in character.build.worn.iter().enumerate() {
            let item = self.codes(view.items[worn.map_or(0, |item| item + 1)]);
            lines.extend(tabbed(numbered(slot, &self.codes(view.slots[slot])), VALUE_COLUMN, &item));
        }
        let skills = Vec::from_iter(character.skills.iter().map(|skill| self.codes(view.skills[*skill])))
            .join(&b", "[..]);
        lines.extend(
            wrap(&[self.word("skills"), vec![b' '], skills].concat())
                .into_iter()
                .filter(|_| !character.skills.is_empty()),
        );
        Ok(lines)
    }

    pub fn bag_lines(&self, party: &Party, listed: &[usize]) -> Lines {
        let line = |(place, item): (usize, &usize)| {
            tabbed(
                numbered(place, &self.codes(self.view.items[item + 1])),
                COUNT_COLUMN,
                party.bag[*item].to_string().as_bytes(),
            )
        };
        wrap(&self.word("bag")).into_iter().chain(listed.iter().enumerate().flat_map(line)).collect()
    }
}
