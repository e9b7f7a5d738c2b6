//! A scenario's file: its header and its lines.

use rpg64_language::diagnostics::{Checked, Location, gather};

use super::header::Header;
use super::line::Line;
use crate::pack::{Json, Source};

/// A full cartridge has about ten bytes for each of this many.
pub const MAX_LINES: usize = 100_000;
/// Pasted text brings these along, and nobody can see them.
const INVISIBLE: [char; 5] = ['\u{200B}', '\u{200E}', '\u{200F}', '\u{2060}', '\u{FEFF}'];

pub struct File {
    pub(super) name: String,
    pub(super) at: Location,
    pub(super) header: Header,
    pub(super) lines: Vec<Line>,
    pub(super) origin: Origin,
}

/// Other features bring scenarios of their own, which no author can name.
pub enum Origin {
    Written,
    /// It starts with the lines of the scenario that has this name, if any.
    Attached(Option<Json>),
    /// It plays first in the scene that has this name.
    Opening(Json),
}

/// `None` for a blank line or a comment.
fn contents(line: Location) -> Option<Location> {
    let is_blank = |character: char| character.is_whitespace() || INVISIBLE.contains(&character);
    let text = line.text().trim_start_matches(is_blank);
    let start = line.bytes.end - text.len();
    (!text.is_empty() && !text.starts_with('#'))
        .then(|| line.at(start..start + text.trim_end_matches(is_blank).len()))
}

impl File {
    pub fn read_all(source: &mut Source) -> Checked<Vec<Self>> {
        let mut room = MAX_LINES;
        gather(source.catalogue.scenarios.iter().map(|(name, at)| Self::read(name, at, &mut room, source)))
    }

    fn read(name: &str, at: &Location, room: &mut usize, source: &mut Source) -> Checked<Self> {
        let lines = Vec::from_iter(at.lines().filter_map(contents));
        *room = room
            .checked_sub(lines.len() + 1)
            .ok_or_else(|| at.error(format!("scenarios may have {MAX_LINES} lines in all")))?;
        let (header, body) = Header::read(&lines, source.warnings)?;
        let lines = gather(body.iter().map(Line::read))?;
        Ok(Self { name: name.to_owned(), at: at.clone(), header, lines, origin: Origin::Written })
    }

    pub fn has_action(&self, name: &str) -> bool {
        self.lines.iter().any(|line| line.action().as_deref() == Some(name))
    }

    /// One that a feature brings. Each of `lines` is a text of one line or more.
    pub fn of_a_feature(name: String, at: &Location, origin: Origin, lines: &[Location]) -> Checked<Self> {
        let lines = lines.iter().flat_map(Location::lines).filter_map(contents).map(|line| Line::read(&line));
        Ok(Self { name, at: at.clone(), header: Header::default(), lines: gather(lines)?, origin })
    }
}
