//! What the manual says of a choice that scrolls, and how the reader gets to an option in one.

use super::Story;
use super::choices::OPTION_DIGITS;
use super::wrapping::without_blanks;
use crate::features::bench::Prompt;
use crate::features::{Laws, require};

/// A page of a choice that scrolls.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Scrolled {
    /// The place, among those that hold, of the option that has the digit 1.
    pub first: usize,
    /// The lines of its group that are above the page.
    skipped: usize,
}

impl Scrolled {
    /// `None` if the choice that waits for a key fits its page.
    pub fn shown(story: &Story, prompt: &Prompt) -> Option<Self> {
        let scrolls = story.has_long_choices && prompt.state().get("choice_scrolls") != 0;
        scrolls.then(|| Self::named("group", prompt))
    }

    fn named(name: &str, prompt: &Prompt) -> Self {
        let read = |field: &str| prompt.state().get(&format!("{name}_{field}")) as usize;
        Self { first: read("first"), skipped: read("skipped") }
    }

    /// Whether a digit picks the option at this place.
    pub fn offers(self, place: usize) -> bool {
        (self.first..self.first + OPTION_DIGITS).contains(&place)
    }

    /// `lines` are those of the prompt and the group, and `listed` is how many options hold.
    pub fn laws(self, story: &Story, lines: &[Vec<u8>], listed: usize, prompt: &Prompt) -> Laws {
        let rows = &story.windows.talk().rows;
        // The line below these says that there is more.
        let scrolled_lines = rows.len() - 1;
        let is_shown = |row: usize| {
            let line = lines.get(self.skipped + row).map_or(&[][..], Vec::as_slice);
            without_blanks(prompt.screen_row(rows.start + row)) == without_blanks(line)
        };
        require((0..scrolled_lines).all(is_shown), "a choice scrolls through its prompt and nine options")?;
        let next = Self::named("next_group", prompt);
        let page_end = self.skipped + scrolled_lines;
        let follows = if lines.len() > page_end {
            next.first == self.first && (self.skipped + 1..=page_end).contains(&next.skipped)
        } else {
            let first = Some(self.first + OPTION_DIGITS).filter(|first| *first < listed).unwrap_or(0);
            next == Self { first, skipped: 0 }
        };
        require(follows, "the next page of a choice leaves out no line, and the first follows the last")
    }
}
