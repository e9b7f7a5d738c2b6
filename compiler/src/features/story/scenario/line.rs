//! A line of a scenario: its command, and the words, arguments and targets that follow.

use rpg64_language::diagnostics::{Checked, Location};

use super::quotes::QUOTES;
use super::scanner::{Grammar, Scanner, starts_with_arrow};
use crate::pack::Json;

pub const COMMANDS: [(&str, Grammar); 19] = [
    ("text", Grammar::Prose),
    ("ptext", Grammar::Prose),
    ("notify", Grammar::Prose),
    ("title", Grammar::Prose),
    ("select", Grammar::Prose),
    ("option", Grammar::ProseWithTarget),
    ("when", Grammar::Condition),
    ("flag", Grammar::NameAndValue),
    ("set", Grammar::NameAndProse),
    ("cset", Grammar::NameAndProse),
    ("call", Grammar::Plain),
    ("draw", Grammar::Plain),
    ("portrait", Grammar::Plain),
    ("picture", Grammar::Plain),
    ("goto", Grammar::Plain),
    ("check", Grammar::Plain),
    ("action", Grammar::Plain),
    ("switch_scene", Grammar::Plain),
    ("end", Grammar::Plain),
];
/// The command of a line that marks a place. Its first word is the label's name.
pub const LABEL: &str = ":";

#[derive(Clone)]
pub struct Line {
    pub at: Location,
    /// Labels belong to one scope. That of a scenario is 0, and each call in it has its own.
    pub scope: usize,
    /// In lower case.
    pub command: String,
    /// Empty unless the command is a label, one of `COMMANDS`, or may name a tune or an effect.
    pub parts: Vec<Part>,
}

#[derive(Clone)]
pub struct Part {
    pub role: Role,
    /// Without its quotes.
    pub value: Json,
    /// All of it, with its name or arrow.
    pub at: Location,
}

#[derive(Clone, PartialEq)]
pub enum Role {
    Word,
    QuotedWord,
    /// The name is in lower case.
    Argument(String),
    /// What follows an arrow.
    Target,
    /// Between the name and the value of a `flag` or a `set`.
    Equals,
}

impl Part {
    pub fn text(&self) -> &str {
        self.value.text().unwrap_or_default()
    }

    pub fn is_word(&self) -> bool {
        matches!(self.role, Role::Word | Role::QuotedWord)
    }

    pub fn is_called(&self, wanted: &str) -> bool {
        matches!(&self.role, Role::Argument(name) if name == wanted)
    }
}

pub fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// The name that a text starts with, and the rest.
pub fn split_name(text: &str) -> (&str, &str) {
    text.split_at(text.find(|character| !is_name_character(character)).unwrap_or(text.len()))
}

/// A command's word may touch what follows it, as in `goto:hall` or `text"Hello"`.
fn known_command(text: &str) -> Option<(&'static str, Grammar, &str)> {
    let (word, rest) = split_name(text);
    let (command, grammar) = COMMANDS.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(word))?;
    let ends_word = |next: char| next.is_whitespace() || QUOTES.contains(&next) || ":(#".contains(next);
    let after_colon = rest.strip_prefix(':').filter(|after| after.starts_with(char::is_whitespace));
    (rest.is_empty() || rest.starts_with(ends_word) || starts_with_arrow(rest)).then_some((
        command,
        grammar,
        after_colon.unwrap_or(rest),
    ))
}

/// Those of `music ID` and `sound ID`, with any `if=`. Stats Engine's lines of these names may hold anything.
fn parts_of_a_cue(at: &Location, command: &str) -> Vec<Part> {
    if !["music", "sound"].contains(&command) {
        return Vec::new();
    }
    let parts = Scanner::new(at, split_name(at.text()).1, Grammar::Plain).parts().unwrap_or_default();
    match &parts[..] {
        [id] if id.is_word() => parts,
        [id, guard] if id.is_word() && guard.is_called("if") => parts,
        _ => Vec::new(),
    }
}

pub fn starts_with_command(text: &str) -> bool {
    known_command(text).is_some()
}

impl Line {
    pub fn read(at: &Location) -> Checked<Self> {
        let label = at.text().strip_prefix(LABEL).map(|name| (LABEL, Grammar::Plain, name));
        let Some((command, grammar, rest)) = label.or_else(|| known_command(at.text())) else {
            let command = at.text().split_whitespace().next().unwrap_or_default().to_lowercase();
            return Ok(Self { at: at.clone(), scope: 0, parts: parts_of_a_cue(at, &command), command });
        };
        let parts = Scanner::new(at, rest, grammar).parts()?;
        Ok(Self { at: at.clone(), scope: 0, command: command.to_owned(), parts })
    }

    /// Looks at an argument without taking it. An empty value counts as left out.
    pub fn peek(&self, name: &str) -> Option<&Json> {
        let part = self.parts.iter().find(|part| part.is_called(name))?;
        (!part.text().is_empty()).then_some(&part.value)
    }

    fn first_word(&self) -> Option<&str> {
        self.parts.iter().find(|part| part.is_word()).map(Part::text)
    }

    /// In lower case, if this line is an action.
    pub fn action(&self) -> Option<String> {
        self.first_word().filter(|_| self.command == "action").map(str::to_lowercase)
    }

    pub fn label(&self) -> Option<&str> {
        self.first_word().filter(|_| self.command == LABEL).map(|name| name.trim_start_matches(LABEL))
    }

    /// Whether it has an `if=` that decides if it runs. An option's decides if it is listed, and a call has a jump.
    pub fn is_guarded(&self) -> bool {
        self.peek("if").is_some() && !["option", "call", LABEL].contains(&self.command.as_str())
    }
}
