//! The parts of a line that its command has not taken yet. Whatever is left at the end is reported.

use rpg64_language::diagnostics::{Checked, Diagnostic, did_you_mean};

use super::line::{Line, Part, Role, is_name_character};
use super::quotes::{self, QUOTES};
use crate::pack::Json;

/// Stats Engine carries these over from one action to the next, so its scenarios write `who=` to clear one.
const MAY_BE_EMPTY: [&str; 8] = ["id", "who", "slot", "stat", "give", "count", "key", "if"];
const SENTENCE_ENDS: [char; 4] = ['.', '!', '?', '…'];

#[derive(Clone)]
pub struct Unread<'a> {
    pub line: &'a Line,
    /// `None` once it is taken.
    parts: Vec<Option<&'a Part>>,
    /// The names of the arguments that the command has asked for.
    asked: Vec<&'static str>,
    takes_target: bool,
}

/// Words as they are written, with one space wherever there is any.
fn as_written(words: &[&Part]) -> String {
    let mut text = String::new();
    for (place, word) in words.iter().enumerate() {
        if place > 0 && words[place - 1].at.bytes.end < word.at.bytes.start {
            text.push(' ');
        }
        text += word.at.text();
    }
    text
}

/// Whether words that start with a quote are running text, as in `"Halt," she says.`
fn is_sentence(written: &str, first_outside_quotes: &Part) -> bool {
    let is_foreign_comment = first_outside_quotes.text().starts_with(['/', ';']);
    (written.ends_with(SENTENCE_ENDS) || written.ends_with(QUOTES)) && !is_foreign_comment
}

impl<'a> Unread<'a> {
    pub fn of(line: &'a Line) -> Self {
        Self { line, parts: line.parts.iter().map(Some).collect(), asked: Vec::new(), takes_target: false }
    }

    fn take(&mut self, is_wanted: impl Fn(&Part) -> bool) -> Option<&'a Part> {
        self.parts.iter_mut().find_map(|part| part.take_if(|part| is_wanted(part)))
    }

    /// For a line that is skipped with a warning of its own.
    pub fn skip_all(&mut self) {
        self.parts.clear();
    }

    /// The argument under any of its names. An empty value counts as left out.
    pub fn argument(&mut self, names: &[&'static str]) -> Checked<Option<&'a Json>> {
        self.asked.extend(names);
        let Some(part) = self.take(|part| names.iter().any(|name| part.is_called(name))) else {
            return Ok(None);
        };
        if part.value.at.text().is_empty() && !MAY_BE_EMPTY.iter().any(|name| part.is_called(name)) {
            return Err(part.at.error("this argument has no value"));
        }
        Ok((!part.text().is_empty()).then_some(&part.value))
    }

    pub fn required(&mut self, names: &[&'static str]) -> Checked<&'a Json> {
        self.argument(names)?.ok_or_else(|| self.line.at.error(format!("this needs `{}=`", names[0])))
    }

    /// Takes arguments that are allowed and do nothing.
    pub fn accept(&mut self, names: &[&str]) {
        while self.take(|part| names.iter().any(|name| part.is_called(name))).is_some() {}
    }

    pub fn equals(&mut self) -> Option<&'a Part> {
        self.take(|part| part.role == Role::Equals)
    }

    /// The label after an arrow, `goto=` or `target=`, or else a last word such as `:label`.
    pub fn target(&mut self) -> Checked<Option<&'a Json>> {
        self.takes_target = true;
        if let Some(part) = self.take(|part| part.role == Role::Target) {
            self.asked.extend(["goto", "target"]);
            return Ok(Some(&part.value));
        } else if let Some(label) = self.argument(&["goto", "target"])? {
            return Ok(Some(label));
        }
        let last_word = self.parts.iter_mut().rfind(|part| part.is_some_and(Part::is_word));
        let is_label = |word: &mut &Part| {
            word.at.text().strip_prefix(':').is_some_and(|name| name.starts_with(is_name_character))
        };
        // In a condition, that could be the last arm of a `?:`.
        let may_be_arm = self.line.command == "when" && self.line.at.text().contains('?');
        Ok(last_word.filter(|_| !may_be_arm).and_then(|word| word.take_if(is_label)).map(|word| &word.value))
    }

    /// `what` names it for the error if there is none.
    pub fn word(&mut self, what: &str) -> Checked<&'a Json> {
        self.take(Part::is_word).map(|word| &word.value).ok_or_else(|| self.lacks(what))
    }

    pub fn lacks(&self, what: &str) -> Diagnostic {
        self.line.at.error(format!("`{}` needs {what}", self.line.command))
    }

    /// The next words that stand side by side.
    fn next_words(&self) -> Vec<&'a Part> {
        let from_first = self.parts.iter().skip_while(|part| !part.is_some_and(Part::is_word));
        from_first.map_while(|part| part.filter(|part| part.is_word())).collect()
    }

    /// Takes `words`, which have been read as `text`.
    fn take_as(&mut self, words: &[&Part], text: &str) -> Json {
        let Some((first, last)) = words.first().zip(words.last()) else {
            return Json::literal("", &self.line.at);
        };
        let bytes = first.at.bytes.start..last.at.bytes.end;
        for part in &mut self.parts {
            part.take_if(|part| bytes.contains(&part.at.bytes.start));
        }
        Json::literal(text, &self.line.at.at(bytes))
    }

    pub fn is_quoted_next(&self) -> bool {
        self.next_words().first().is_some_and(|word| word.role == Role::QuotedWord)
    }

    /// The next words as a condition, in which quotes keep their meaning unless they enclose it all.
    pub fn formula(&mut self) -> Json {
        let words = self.next_words();
        let text = match words[..] {
            [] => String::new(),
            [only] => only.text().to_owned(),
            [first, .., last] => self.line.at.at(first.at.bytes.start..last.at.bytes.end).text().to_owned(),
        };
        self.take_as(&words, &text)
    }

    /// The next words as a text. It is empty if there are none.
    pub fn text(&mut self) -> Json {
        let words = self.next_words();
        let written = as_written(&words);
        let (quoted, outside) =
            words.split_at(words.iter().take_while(|word| word.role == Role::QuotedWord).count());
        if !quoted.is_empty() && !outside.first().is_some_and(|word| is_sentence(&written, word)) {
            return self.take_as(quoted, &Vec::from_iter(quoted.iter().map(|word| word.text())).join(" "));
        }
        // As in `"A 6" nail"`, where the inner quote has no partner.
        let has_lone_quote = quotes::unescaped_quotes(&written, &QUOTES).count() % 2 == 1;
        let is_enclosed = has_lone_quote && !quoted.is_empty() && written.ends_with(QUOTES);
        self.take_as(
            &words,
            &quotes::unescaped(if is_enclosed { quotes::inside(&written) } else { &written }),
        )
    }

    /// The next words as a name, which may have spaces in it.
    pub fn name(&mut self, what: &str) -> Checked<Json> {
        if self.next_words().is_empty() { Err(self.lacks(what)) } else { Ok(self.text()) }
    }

    /// An argument that the command does not have is a warning, since Stats Engine has more. All else is an error.
    pub fn report(self, warnings: &mut Vec<Diagnostic>) -> Checked<()> {
        let command = self.line.action().unwrap_or_else(|| self.line.command.clone());
        let has_quotes = self.line.parts.iter().any(|part| part.role == Role::QuotedWord);
        for part in self.parts.iter().flatten() {
            let message = match &part.role {
                Role::Argument(name) if !self.asked.contains(&name.as_str()) => {
                    let hint = did_you_mean(name, &self.asked);
                    warnings
                        .push(part.at.warning(format!(
                            "`{command}` has no argument `{name}`, so it is skipped{hint}"
                        )));
                    continue;
                }
                Role::Argument(_) => "this line already has this argument".to_owned(),
                Role::Target if self.takes_target => "this line already has a target".to_owned(),
                Role::Target => format!("`{command}` does not jump; write a `goto` on the next line"),
                _ if has_quotes => {
                    format!("`{command}` has no use for `{}`, which is outside the quotes", part.at.text())
                }
                _ => format!(
                    "`{command}` has no use for `{}`; put a value that has spaces in quotes",
                    part.at.text()
                ),
            };
            return Err(part.at.error(message));
        }
        Ok(())
    }
}
