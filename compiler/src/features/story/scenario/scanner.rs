//! Splits what follows a command into parts. Every character but spaces and the comment ends up in one.

use rpg64_language::diagnostics::{Checked, Location};

use super::line::{Part, Role, split_name};
use super::quotes::{self, QUOTES};
use super::values::looks_like_number;
use crate::pack::Json;

/// Editors turn `-` into dashes. `=>` is also a slip for `>=`, so it counts only before a `:label`.
const ARROWS: [&str; 8] = ["-->", "->", "- >", "–>", "—>", "−>", "→", "=>"];
/// The arguments that may stand in a text with no quotes, where any other `name=` is part of the text.
const PROSE_ARGUMENTS: [&str; 4] = ["if", "goto", "wait", "key"];
/// Stats Engine's arguments for portraits and speech bubbles.
pub const PRESENTATION_ARGUMENTS: [&str; 6] = ["first", "second", "hide_color", "who", "cue", "duration"];
const CONDITION_ARGUMENTS: [&str; 3] = ["else", "goto", "if"];
/// The arguments whose values may have spaces around their operators.
pub const CALCULATED_ARGUMENTS: [&str; 7] = ["if", "dice", "bonus", "value", "amount", "count", "level"];
const OPERATORS: &str = "<>=!&|+-*/%^?−–×÷≤≥≠";
const OPERATOR_WORDS: [&str; 3] = ["and", "or", "not"];
/// Finding the end of one part can take a look at the rest of the line.
const MAX_PARTS: usize = 2000;

/// What a command's words are, which decides where they end.
#[derive(Clone, Copy, PartialEq)]
pub enum Grammar {
    Plain,
    Prose,
    ProseWithTarget,
    Condition,
    NameAndValue,
    NameAndProse,
}

pub struct Scanner<'a> {
    line: &'a Location,
    /// What has not been read of the line.
    rest: &'a str,
    grammar: Grammar,
    parts: Vec<Part>,
    /// Those of the text, value or condition so far.
    words: usize,
    /// Whether the next word would belong to a text that has no quotes around it.
    is_in_prose: bool,
}

pub fn starts_with_arrow(text: &str) -> bool {
    ARROWS.iter().any(|arrow| text.starts_with(arrow))
}

/// In running text, `#1` is a number.
pub fn starts_with_comment(text: &str, is_in_prose: bool) -> bool {
    text.strip_prefix('#')
        .is_some_and(|rest| !(is_in_prose && rest.starts_with(|c: char| c.is_ascii_digit())))
}

/// The name before an `=` that is no part of `==` or `=>`, and what follows the sign.
fn split_argument(text: &str) -> Option<(String, &str)> {
    let (name, rest) = split_name(text);
    let value = rest.trim_start().strip_prefix('=').filter(|value| !value.starts_with(['=', '>']))?;
    (!name.is_empty()).then(|| (name.to_lowercase(), value))
}

/// Whether a formula that has come as far as `so_far` goes on with `next`.
fn formula_goes_on(so_far: &str, next: &str) -> bool {
    let count = |character: char| so_far.matches(character).count();
    let is_operator_word = |word: &str| OPERATOR_WORDS.iter().any(|known| known.eq_ignore_ascii_case(word));
    let is_operator = |character: char| OPERATORS.contains(character) || character == ':' && count('?') > 0;
    let is_open = count('(') > count(')') || count('\'') % 2 == 1 || count('"') % 2 == 1;
    let lacks_operand = so_far.ends_with(is_operator) && !so_far.to_lowercase().ends_with("d%")
        || so_far.split_whitespace().next_back().is_some_and(is_operator_word);
    is_open || lacks_operand || next.starts_with(is_operator) || is_operator_word(split_name(next).0)
}

impl<'a> Scanner<'a> {
    /// `rest` is the end of `line`.
    pub fn new(line: &'a Location, rest: &'a str, grammar: Grammar) -> Self {
        let is_in_prose =
            matches!(grammar, Grammar::Prose | Grammar::ProseWithTarget | Grammar::NameAndProse);
        Self { line, rest: rest.trim_start(), grammar, parts: Vec::new(), words: 0, is_in_prose }
    }

    pub fn parts(mut self) -> Checked<Vec<Part>> {
        if matches!(self.grammar, Grammar::NameAndValue | Grammar::NameAndProse) && !self.is_at_end() {
            self.name_and_equals()?;
        }
        while !self.is_at_end() {
            if self.parts.len() == MAX_PARTS {
                return Err(self
                    .line
                    .error(format!("a line may have {MAX_PARTS} words outside quotes at most")));
            }
            let start = self.position();
            let (role, value) = self.next_part()?;
            let is_word = matches!(role, Role::Word | Role::QuotedWord);
            // Prose ends at the closing quote of a quoted text, and at whatever follows its words.
            self.is_in_prose &= if is_word { self.words > 0 || role == Role::Word } else { self.words == 0 };
            self.words += usize::from(is_word);
            self.push(role, value, start);
        }
        Ok(self.parts)
    }

    fn position(&self) -> usize {
        self.line.bytes.end - self.rest.len()
    }

    fn is_at_end(&self) -> bool {
        self.rest.is_empty() || starts_with_comment(self.rest, self.is_in_prose)
    }

    fn push(&mut self, role: Role, value: Json, start: usize) {
        let at = self.line.at(start..value.at.bytes.end);
        self.parts.push(Part { role, value, at });
    }

    /// Passes the next `length` bytes and the space after them.
    fn take(&mut self, length: usize) -> Json {
        let at = self.line.at(self.position()..self.position() + length);
        self.rest = self.rest[length..].trim_start();
        Json::literal(at.text(), &at)
    }

    fn name_and_equals(&mut self) -> Checked<()> {
        let start = self.position();
        let bare = &self.rest[..self.bare_length()];
        let (role, name) = match bare.find('=').filter(|_| !bare.starts_with(QUOTES)) {
            Some(sign) => (Role::Word, self.take(bare[..sign].trim_end_matches(['+', '-', ':']).len())),
            None => self.word()?,
        };
        self.push(role, name, start);
        if self
            .rest
            .strip_prefix('=')
            .is_some_and(|value| !value.is_empty() && !value.starts_with(['=', '>']))
        {
            let (start, sign) = (self.position(), self.take(1));
            self.push(Role::Equals, sign, start);
        }
        Ok(())
    }

    fn next_part(&mut self) -> Checked<(Role, Json)> {
        if let Some(length) = self.arrow_length(self.rest) {
            let arrow = self.take(length);
            if self.is_at_end() {
                return Err(arrow.at.error("a label must follow this arrow"));
            }
            return Ok((Role::Target, self.label()?));
        }
        if let Some((name, value)) = split_argument(self.rest).filter(|(name, _)| self.is_argument(name)) {
            let sign = self.take(self.rest.len() - value.len());
            let value = self.value(&name, &sign.at)?;
            return Ok((Role::Argument(name), value));
        }
        if let Some(name) = self.argument_without_equals() {
            let word = self.take(name.len());
            self.take(self.arrow_length(self.rest).unwrap_or(0));
            return Ok((Role::Argument(name.to_owned()), self.value(name, &word.at)?));
        }
        let (role, word) = self.word()?;
        Ok(self.quoted_argument(&role, &word).unwrap_or((role, word)))
    }

    fn arrow_length(&self, text: &str) -> Option<usize> {
        let arrow = ARROWS.into_iter().find(|arrow| text.starts_with(arrow))?;
        let may_be_text = arrow == "=>" || self.is_in_prose && self.grammar != Grammar::ProseWithTarget;
        (!may_be_text || text[arrow.len()..].trim_start().starts_with(':')).then_some(arrow.len())
    }

    /// Whether the `name=` that comes next is an argument, and not part of a text or a condition.
    fn is_argument(&self, name: &str) -> bool {
        if self.grammar == Grammar::Condition {
            return CONDITION_ARGUMENTS.contains(&name);
        } else if !self.is_in_prose {
            return true;
        }
        let touches_sign = split_name(self.rest).1.starts_with('=');
        let is_presentation = PRESENTATION_ARGUMENTS.contains(&name);
        let may_be_argument = match self.words {
            // The text may be still to come, in quotes or by its key.
            0 if is_presentation => self.rest.contains(QUOTES) || self.rest.contains("key="),
            0 => {
                let mut later = self.rest.split_whitespace().filter(|word| split_argument(word).is_none());
                later.next().is_some_and(|word| word.starts_with(QUOTES))
            }
            1 => is_presentation,
            _ => false,
        };
        name == "if" || touches_sign && (may_be_argument || PROSE_ARGUMENTS.contains(&name))
    }

    /// As in `when met -> :greet else :ask`, or `text "Rich!" if gold > 99`.
    fn argument_without_equals(&self) -> Option<&'static str> {
        let (word, rest) = split_name(self.rest);
        let name = CONDITION_ARGUMENTS.into_iter().find(|name| name.eq_ignore_ascii_case(word))?;
        let stands_alone = rest.starts_with(char::is_whitespace) || starts_with_arrow(rest);
        let may_be_function = name == "if" && self.grammar == Grammar::Condition;
        (stands_alone && !may_be_function && !self.is_in_prose && self.words > 0).then_some(name)
    }

    /// Stats Engine's way to put spaces in a value: `"if=gold > 5"`.
    fn quoted_argument(&self, role: &Role, word: &Json) -> Option<(Role, Json)> {
        let text = word.text().ok().filter(|_| *role == Role::QuotedWord)?;
        let (name, value) = split_argument(text)?;
        let is_argument = match self.grammar {
            Grammar::Plain => true,
            Grammar::Condition => CONDITION_ARGUMENTS.contains(&name.as_str()),
            _ if self.words > 0 => PROSE_ARGUMENTS.contains(&name.as_str()),
            // With no other words on the line, these are its text.
            _ => {
                PROSE_ARGUMENTS.contains(&name.as_str()) && !self.is_at_end() && !starts_with_arrow(self.rest)
            }
        };
        let at = word.place_of(&(text.len() - value.len()..text.len()));
        is_argument.then(|| (Role::Argument(name), Json::literal(value, &at)))
    }

    /// `name_at` ends with the `=`, if there is one.
    fn value(&mut self, name: &str, name_at: &Location) -> Checked<Json> {
        let is_next_argument =
            |(next, _): (String, &str)| name != "if" || PROSE_ARGUMENTS.contains(&next.as_str());
        let is_apart = name_at.bytes.end < self.position();
        let is_over = self.is_at_end() || split_argument(self.rest).is_some_and(is_next_argument);
        if self.rest.is_empty() || self.arrow_length(self.rest).is_some() || is_apart && is_over {
            return Ok(Json::literal("", &name_at.at(name_at.bytes.end..name_at.bytes.end)));
        } else if !CALCULATED_ARGUMENTS.contains(&name) {
            return self.label();
        }
        let (_, mut value) = self.word()?;
        for _ in 0..MAX_PARTS {
            let is_over = self.is_at_end() || self.arrow_length(self.rest).is_some();
            if is_over || !formula_goes_on(value.at.text(), self.rest) {
                break;
            }
            let at = self.line.at(value.at.bytes.start..self.word()?.1.at.bytes.end);
            value = Json::literal(at.text(), &at);
        }
        Ok(value)
    }

    /// A word, which may stand apart from a colon before it.
    fn label(&mut self) -> Checked<Json> {
        if self.rest.strip_prefix(':').is_some_and(|name| name.starts_with(char::is_whitespace)) {
            self.take(1);
        }
        Ok(self.word()?.1)
    }

    fn word(&mut self) -> Checked<(Role, Json)> {
        if !self.rest.starts_with(QUOTES) {
            return Ok((Role::Word, self.take(self.bare_length())));
        }
        let unclosed =
            || self.line.at(self.position()..self.position() + 1).error("this quote is never closed");
        let at = self.take(quotes::quoted_length(self.rest).ok_or_else(unclosed)?).at;
        Ok((Role::QuotedWord, Json::literal(&quotes::unescaped(quotes::inside(at.text())), &at)))
    }

    /// At least one character, so that the scanner always moves on.
    fn bare_length(&self) -> usize {
        let ends_word = |(start, character): &(usize, char)| {
            character.is_whitespace() || self.arrow_length(&self.rest[*start..]).is_some()
        };
        let length =
            self.rest.char_indices().skip(1).find(ends_word).map_or(self.rest.len(), |(start, _)| start);
        // A name may have a `#` in it, but a number may not.
        let before_comment = self.rest[..length].split_once('#').map(|(before, _)| before);
        before_comment.filter(|word| !self.is_in_prose && looks_like_number(word)).map_or(length, str::len)
    }
}
