//! Works out whether any choice can outgrow its page. Only then does a game get the rules that scroll.

use std::collections::{BTreeMap, BTreeSet};

use rpg64_language::diagnostics::Checked;

use super::Story;
use super::scenario::Command;
use super::texts::{Atom, TextId};
use super::wrapping::wrap;

/// Options are numbered in groups of this many, since a digit picks one.
pub const OPTION_DIGITS: usize = 9;
/// Of a prompt and one group. The runtime counts lines in a byte.
const MOST_LINES: usize = 200;

/// What a check's number or the name of its stat is taken to be as wide as.
const SAMPLE_VALUE: &[u8] = b"0123456789";

/// The same for a number or a name in a variable.
const SAMPLE_NAME: &[u8] = b"01234567890123456789";

/// What the rules know of the page.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Page {
    lines: usize,
    is_unread: bool,
}

impl Page {
    /// The lines that are above a new paragraph.
    fn above(self, kept_lines: usize, room: usize) -> usize {
        let is_cleared = !self.is_unread && (self.lines == 0 || self.lines > kept_lines);
        if is_cleared { 0 } else { self.lines % room + 1 }
    }

    fn with_paragraph(self, [kept_lines, room]: [usize; 2], lines: usize, waits: bool) -> Self {
        let last_line = (self.above(kept_lines, room) + lines).saturating_sub(1) % room;
        Self { lines: last_line + 1, is_unread: !waits }
    }
}

/// Counts the lines of texts, with each variable at its longest.
struct Ruler<'a> {
    story: &'a Story,
    longest_values: BTreeMap<usize, Vec<u8>>,
}

impl<'a> Ruler<'a> {
    fn new(story: &'a Story) -> Self {
        let mut longest_values = BTreeMap::<usize, Vec<u8>>::new();
        for (step, texts) in &story.step_texts {
            if let Command::SetVariable { variable, .. } = story.script.steps[*step].command {
                let value = story.codes(texts[0]);
                let longest = longest_values.entry(variable).or_default();
                if value.len() > longest.len() {
                    *longest = value;
                }
            }
        }
        Self { story, longest_values }
    }

    /// That of a variable which no line gives a text.
    fn unset_value(&self) -> &'static [u8] {
        if self.story.shown.lasting.is_empty() { b"?" } else { SAMPLE_NAME }
    }

    fn lines(&self, start: &[u8], text: TextId) -> usize {
        let mut codes = start.to_vec();
        for atom in self.story.texts.atoms(text) {
            match atom {
                Atom::Glyph(code) => codes.push(*code),
                Atom::Variable(number) => {
                    codes.extend(self.longest_values.get(number).map_or(self.unset_value(), Vec::as_slice));
                }
                _ => codes.extend(SAMPLE_VALUE),
            }
        }
        wrap(&codes, self.story.windows.talk().columns).len()
    }

    /// Those of its prompt and of the longest options that can be in one group.
    fn lines_of_a_choice(&self, texts: &[TextId], options: usize) -> usize {
        let (prompt, options) = texts.split_at(texts.len() - options);
        let prompt = prompt.first().map_or(0, |prompt| self.lines(b"", *prompt) + 1);
        let mut lines = Vec::from_iter(options.iter().map(|option| self.lines(b"1 ", *option)));
        lines.sort_unstable();
        prompt + lines.iter().rev().take(OPTION_DIGITS).sum::<usize>()
    }

    /// The page after a step that is no choice.
    fn after(&self, step: usize, page: Page) -> Checked<Page> {
        let story = self.story;
        let room = story.windows.talk().rows.len();
        Ok(match &story.script.steps[step].command {
            Command::Say { waits, .. } => {
                page.with_paragraph([0, room], self.lines(b"", story.step_texts[&step][0]), *waits)
            }
            Command::Draw(picture) => {
                page.with_paragraph([0, room], picture.rows().require()?.list()?.len(), false)
            }
            Command::Check(check, _) if !check.is_quiet => page.with_paragraph(
                [story.windows.kept_lines(), room],
                self.lines(b"", story.words["check"]),
                true,
            ),
            Command::Title(_) => Page::default(),
            _ => page,
        })
    }
}

impl Story {
    /// In any one choice that can be reached.
    pub(super) fn most_options(&self) -> usize {
        self.step_texts.keys().map(|step| self.options_at(*step)).max().unwrap_or(0)
    }

    fn options_at(&self, step: usize) -> usize {
        match &self.script.steps[step].command {
            Command::Choose { choices, .. } => choices.len(),
            _ => 0,
        }
    }

    /// Refuses a choice that is too long even for scrolling.
    pub(super) fn may_a_choice_outgrow_its_page(&self) -> Checked<bool> {
        let ruler = Ruler::new(self);
        let mut choices = BTreeMap::new();
        for (step, texts) in self.step_texts.iter().filter(|(step, _)| self.options_at(**step) > 0) {
            let lines = ruler.lines_of_a_choice(texts, self.options_at(*step));
            if lines > MOST_LINES {
                return Err(self.script.steps[*step].at.error(format!(
                    "a choice's prompt and any {OPTION_DIGITS} of its options may take {MOST_LINES} lines at \
                     most, and these take {lines}"
                )));
            }
            choices.insert(*step, lines);
        }
        Ok(self.most_options() > OPTION_DIGITS || self.may_any_run_off(&choices, &ruler)?)
    }

    /// Follows each way through the steps with each page that it can have. `choices` has the lines of each.
    fn may_any_run_off(&self, choices: &BTreeMap<usize, usize>, ruler: &Ruler) -> Checked<bool> {
        let mut graph = self.script.step_graph();
        // Any scenario is taken to follow any other, by way of one more node.
        let between_scenarios = graph.len();
        graph.iter_mut().filter(|nexts| nexts.is_empty()).for_each(|nexts| nexts.push(between_scenarios));
        let starts = self.scenarios().into_iter().map(|number| self.script.scenarios[number].steps.start);
        graph.push(starts.collect());
        let mut seen = BTreeSet::new();
        let room = self.windows.talk().rows.len();
        let mut pending = vec![(between_scenarios, Page::default())];
        while let Some((step, page)) = pending.pop() {
            if !seen.insert((step, page)) {
                continue;
            }
            let next_page = match choices.get(&step) {
                Some(lines) if page.above(self.windows.kept_lines(), room) + lines > room => return Ok(true),
                Some(_) => {
                    if self.script.steps[step].command.may_be_skipped() {
                        pending.push((step + 1, page));
                    }
                    Page::default()
                }
                None if step == between_scenarios => page,
                None => ruler.after(step, page)?,
            };
            pending.extend(graph[step].iter().map(|next| (*next, next_page)));
        }
        Ok(false)
    }
}
