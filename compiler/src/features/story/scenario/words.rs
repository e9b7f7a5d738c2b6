//! The texts that lines show, and the variables that stand in them.

use rpg64_language::diagnostics::Checked;
use rpg64_language::formula::{self, Kind};

use super::scanner::PRESENTATION_ARGUMENTS;
use super::unread::Unread;
use super::{Command, Reader, Words, quotes, values};
use crate::pack::Json;

const MAX_VARIABLES: usize = 32;

fn is_calculation(text: &str) -> bool {
    let has_operator = formula::parse(text).is_ok_and(|expr| matches!(expr.kind, Kind::Apply(..)));
    has_operator && !values::looks_like_number(text)
}

impl Reader<'_, '_> {
    /// The translation that `key=` names, else the line's own text.
    pub(super) fn words(&mut self, parts: &mut Unread) -> Checked<Words> {
        parts.accept(&PRESENTATION_ARGUMENTS);
        let (key, own) = (parts.argument(&["key"])?, parts.text());
        let has_variables = matches!(parts.line.command.as_str(), "ptext" | "select" | "option");
        let mut words = Words { text: own.text()?.to_owned(), at: own.at.clone(), has_variables };
        if let Some(key) = key {
            let (catalogue, name, has_no_text) = (self.source.catalogue, key.text()?, words.text.is_empty());
            if let Some(text) = catalogue.translation(name).or(catalogue.text(name).filter(|_| has_no_text)) {
                (words.text, words.at) = (quotes::unescaped(text.text()), text.clone());
            } else if catalogue.translates_scenarios() || has_no_text {
                let hint = catalogue.hint_for_text(name);
                self.warn(
                    &key.at,
                    format!("missing locale key `{name}`, so the line's own text is shown{hint}"),
                );
            }
        }
        if let Some(letter) = quotes::foreign_escape(words.at.text()) {
            let message =
                format!("`\\{letter}` is shown as it is; a line break is `\\n`, and a backslash `\\\\`");
            self.warn(&words.at, message);
        }
        if !has_variables && words.text.split_once("${").is_some_and(|(_, rest)| rest.contains('}')) {
            self.warn(
                &words.at,
                "`${...}` is shown as it is; only `ptext`, `select` and `option` fill it in",
            );
        }
        Ok(words)
    }

    /// The variable that a `set` names. `None` if it is given a formula, as Stats Engine allows.
    pub(super) fn variable_set_by(&mut self, parts: &mut Unread) -> Checked<Option<usize>> {
        let name = parts.word("a name")?;
        if let Some(equals) = parts.equals() {
            let touches_name = name.at.bytes.end == equals.at.bytes.start;
            if touches_name || !parts.is_quoted_next() && is_calculation(parts.clone().text().text()?) {
                return Ok(None);
            }
        }
        self.variable(name).map(Some)
    }

    pub(super) fn set_variable(&mut self, parts: &mut Unread) -> Checked<Command> {
        Ok(match self.variable_set_by(parts)? {
            Some(variable) => Command::SetVariable(variable, self.words(parts)?),
            None => self.skip_formula(parts),
        })
    }

    pub(super) fn skip_formula(&mut self, parts: &mut Unread) -> Command {
        parts.skip_all();
        self.warn(
            &parts.line.at,
            "this is skipped: a variable holds a text, not a formula; write `set NAME \"TEXT\"`",
        );
        Command::Nothing
    }

    fn variable(&mut self, name: &Json) -> Checked<usize> {
        let (variables, text) = (&mut self.script.variables, name.text()?);
        let place = variables.iter().position(|known| known == text).unwrap_or(variables.len());
        if place == MAX_VARIABLES {
            return Err(name.at.error(format!("a game may have {MAX_VARIABLES} variables at most")));
        } else if place == variables.len() {
            variables.push(text.to_owned());
        }
        Ok(place)
    }
}
