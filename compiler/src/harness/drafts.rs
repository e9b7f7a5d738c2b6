//! Sorts the lines of a file into tests, each with the lines that it starts from.

use std::collections::{HashMap, HashSet};

use rpg64_emu::Labels;
use rpg64_language::diagnostics::{Checked, did_you_mean};

use super::settings::Settings;
use super::source::{Line, Statement};
use super::words::Word;

pub const KEYWORDS: [&str; 6] = ["test", "include", "repeat", "end", "snapshot", "from"];
/// Of one `repeat`, with those inside it.
const MAX_REPEATED_STEPS: u64 = 100_000;
const MAX_REPEAT_DEPTH: usize = 8;

/// A test whose steps have yet to be read, since that takes its program.
#[derive(Clone, Default)]
pub struct Draft {
    pub name: Option<Word>,
    pub settings: Settings,
    /// The number of the latest draft to change the settings. Drafts that agree in it get the same machines.
    pub settings_from: usize,
    pub items: Vec<Item>,
    pub marks: Vec<Mark>,
}

#[derive(Clone)]
pub enum Item {
    Step(Line),
    Repeat(Repeat),
}

#[derive(Clone)]
pub struct Repeat {
    pub line: Line,
    pub times: u64,
    pub body: Vec<Item>,
}

/// A point that several tests may go on from: the end of the file's head, or a `snapshot`.
#[derive(Clone, Copy)]
pub struct Mark {
    /// No other in the file has this.
    pub id: usize,
    pub steps_before: usize,
}

/// Which draft has it, and which of that one's marks it is.
struct Snapshot {
    draft: usize,
    mark: usize,
}

#[derive(Default)]
struct Sorter {
    /// The first is the head of the file.
    finished: Vec<Draft>,
    draft: Draft,
    has_lines: bool,
    /// Those that wait for their `end`, the outermost first.
    repeats: Vec<Repeat>,
    test_names: HashSet<String>,
    snapshots: HashMap<String, Snapshot>,
    marks_made: usize,
}

/// Every test starts with what stands before the first. A file with no `test` line is one test.
pub fn sort(statements: Vec<Statement>) -> Checked<Vec<Draft>> {
    let mut sorter = Sorter::default();
    for statement in statements {
        match statement {
            Statement::Test(name) => sorter.start_test(name)?,
            Statement::Other(line) => sorter.read(line)?,
        }
    }
    sorter.finish_draft()?;
    let mut drafts = sorter.finished;
    if drafts.len() > 1 || drafts[0].items.is_empty() {
        drafts.remove(0);
    }
    Ok(drafts)
}

impl Item {
    fn steps_performed(&self) -> u64 {
        match self {
            Self::Step(_) => 1,
            Self::Repeat(repeat) => repeat.times * repeat.body.iter().map(Self::steps_performed).sum::<u64>(),
        }
    }
}

impl Draft {
    /// A test that goes on from this one, after so many of its marks.
    fn sequel(&self, name: Option<Word>, marks: usize) -> Self {
        let marks = self.marks[..marks].to_vec();
        let steps = marks.last().map_or(0, |mark| mark.steps_before);
        Self {
            name,
            settings: self.settings.inherited(),
            settings_from: self.settings_from,
            items: self.items[..steps].to_vec(),
            marks,
        }
    }
}

impl Sorter {
    fn start_test(&mut self, name: Word) -> Checked<()> {
        if !self.test_names.insert(name.text.clone()) {
            return Err(name.at.error("another test in this file has this name"));
        }
        if self.finished.is_empty() && !self.draft.items.is_empty() {
            self.mark();
        }
        self.finish_draft()?;
        let head = &self.finished[0];
        (self.draft, self.has_lines) = (head.sequel(Some(name), head.marks.len()), false);
        Ok(())
    }

    fn finish_draft(&mut self) -> Checked<()> {
        if let Some(repeat) = self.repeats.last() {
            return Err(repeat.line.words.line.error("this `repeat` has no `end`"));
        }
        self.finished.push(std::mem::take(&mut self.draft));
        Ok(())
    }

    fn read(&mut self, mut line: Line) -> Checked<()> {
        let is_first = !std::mem::replace(&mut self.has_lines, true);
        if line.words.take("repeat") {
            return self.start_repeat(line);
        }
        if line.words.take("end") {
            line.words.take("repeat");
            line.words.finish()?;
            return self.end_repeat(&line);
        }
        if line.words.take("from") {
            self.start_from(&line.words.phrase("a snapshot's name")?, is_first)?;
        } else if line.words.take("snapshot") {
            self.add_snapshot(line.words.phrase("a name")?)?;
        } else if self.draft.settings.read(&mut line.words, &line.file)? {
            self.draft.settings_from = self.finished.len();
        } else {
            self.add(Item::Step(line));
            return Ok(());
        }
        match self.repeats.is_empty() {
            true => Ok(()),
            false => Err(line.words.line.error("only steps can be repeated; write this before the `repeat`")),
        }
    }

    fn add(&mut self, item: Item) {
        self.repeats.last_mut().map_or(&mut self.draft.items, |repeat| &mut repeat.body).push(item);
    }

    fn start_repeat(&mut self, mut line: Line) -> Checked<()> {
        if self.repeats.len() == MAX_REPEAT_DEPTH {
            return Err(line.words.line.error(format!("repeats may go {MAX_REPEAT_DEPTH} deep at most")));
        }
        let times = line.words.number(&Labels::default(), 1..=MAX_REPEATED_STEPS.cast_signed())?;
        line.words.take("times");
        self.repeats.push(Repeat { line: line.clone(), times: times.unsigned_abs(), body: Vec::new() });
        if !line.words.is_empty() {
            self.add(Item::Step(line.clone()));
            self.end_repeat(&line)?;
        }
        Ok(())
    }

    fn end_repeat(&mut self, line: &Line) -> Checked<()> {
        let repeat =
            self.repeats.pop().ok_or_else(|| line.words.line.error("there is no `repeat` to end"))?;
        let at = repeat.line.words.line.clone();
        let item = Item::Repeat(repeat);
        match item.steps_performed() {
            0 => return Err(at.error("this repeats nothing")),
            1..=MAX_REPEATED_STEPS => self.add(item),
            steps => {
                return Err(
                    at.error(format!("this comes to {steps} steps; the most is {MAX_REPEATED_STEPS}"))
                );
            }
        }
        Ok(())
    }

    fn mark(&mut self) {
        self.draft.marks.push(Mark { id: self.marks_made, steps_before: self.draft.items.len() });
        self.marks_made += 1;
    }

    fn add_snapshot(&mut self, name: Word) -> Checked<()> {
        let snapshot = Snapshot { draft: self.finished.len(), mark: self.draft.marks.len() };
        self.mark();
        match self.snapshots.insert(name.text, snapshot) {
            Some(_) => Err(name.at.error("another snapshot in this file has this name")),
            None => Ok(()),
        }
    }

    fn start_from(&mut self, name: &Word, is_first: bool) -> Checked<()> {
        if !is_first || self.finished.is_empty() {
            return Err(name.at.error("`from` must be the first line after `test`"));
        }
        let Some(Snapshot { draft, mark }) = self.snapshots.get(&name.text) else {
            let mut known = Vec::from_iter(self.snapshots.keys());
            known.sort();
            let hint = did_you_mean(&name.text, known);
            return Err(name
                .at
                .error(format!("there is no `snapshot {}` before this line{hint}", name.text)));
        };
        self.draft = self.finished[*draft].sequel(self.draft.name.take(), mark + 1);
        Ok(())
    }
}
