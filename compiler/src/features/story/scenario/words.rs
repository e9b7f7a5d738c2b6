//! The texts that lines show, and the variables that stand in them.

use rpg64_language::diagnostics::Checked;
use rpg64_language::formula::{self, Kind};

use super::reckoning::spelt_out;
use super::scanner::PRESENTATION_ARGUMENTS;
use super::unread::Unread;
use super::{Command, Insert, Reader, Words, quotes, values};
use crate::features::story::texts::is_set_by_checks;
use crate::pack::Json;

const MAX_VARIABLES: usize = 32;
/// In the texts of one line, or of one choice.
const MAX_INSERTS: usize = 60;
/// Starts the names of the variables that hold what texts show. No author's can.
const UNNAMED: char = '#';

fn is_calculation(text: &str) -> bool {
    let has_operator = formula::parse(text).is_ok_and(|expr| matches!(expr.kind, Kind::Apply(..)));
    has_operator && !values::looks_like_number(text)
}

/// What stands in each `${...}`.
fn placeholders(text: &str) -> impl Iterator<Item = &str> {
    text.split("${").skip(1).filter_map(|rest| Some(rest.split_once('}')?.0.trim()))
}

impl Reader<'_, '_> {
    /// The translation that `key=` names, else the line's own text.
    pub(super) fn words(&mut self, parts: &mut Unread) -> Checked<Words> {
        parts.accept(&PRESENTATION_ARGUMENTS);
        let (key, own) = (parts.argument(&["key"])?, parts.text());
        let mut words = Words::plain(own.text()?, &own.at);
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
        self.fill_in(&mut words, &parts.line.command)?;
        Ok(words)
    }

    /// Gives a variable of its own to each formula and each name that the text shows.
    fn fill_in(&mut self, words: &mut Words, command: &str) -> Checked<()> {
        let text = words.text.clone();
        let mut knows_all = true;
        for written in placeholders(&text).filter(|_| command != "set") {
            if is_set_by_checks(written) || self.script.variables.iter().any(|known| known == written) {
                continue;
            }
            let inside = |text| Json::literal(text, &words.at);
            let insert = match written.strip_prefix("name(").and_then(|rest| rest.strip_suffix(')')) {
                Some(who) => Insert::Name(self.person(Some(&inside(who.trim_matches([' ', '\'', '"']))))?),
                None if self.is_a_formula(written) => Insert::Formula(self.formula(&inside(written), None)?),
                None => {
                    knows_all = false;
                    continue;
                }
            };
            if self.inserts == MAX_INSERTS {
                return Err(words
                    .at
                    .error(format!("a line or a choice may show {MAX_INSERTS} values at most")));
            }
            let variable = self.variable_or_new(&format!("{UNNAMED}{}", self.inserts));
            self.inserts += 1;
            words.inserts.push((written.to_owned(), variable, insert));
        }
        words.has_variables =
            matches!(command, "ptext" | "select" | "option") || knows_all && command != "set";
        if !words.has_variables && placeholders(&text).next().is_some() {
            let reason =
                if command == "set" { "`set` fills in nothing" } else { "no variable or flag has this name" };
            self.warn(&words.at, format!("`${{...}}` is shown as it is; {reason}"));
        }
        Ok(())
    }

    /// The variable that a `set` or a `cset` names.
    pub(super) fn variable_set_by(&mut self, parts: &mut Unread) -> Checked<usize> {
        let name = parts.word("a name")?;
        let named = self.script.variables.iter().filter(|known| !known.starts_with(UNNAMED));
        let text = name.text()?;
        if named.clone().count() == MAX_VARIABLES && named.clone().all(|known| known != text) {
            return Err(name.at.error(format!("a game may have {MAX_VARIABLES} variables at most")));
        }
        Ok(self.variable_or_new(text))
    }

    pub(super) fn set_variable(&mut self, parts: &mut Unread) -> Checked<Command> {
        let name_end = parts.clone().word("a name")?.at.bytes.end;
        let variable = self.variable_set_by(parts)?;
        let equals = parts.equals();
        let (value, is_quoted) = (parts.clone().text(), parts.is_quoted_next());
        let counting = spelt_out(&self.script.variables[variable], &value).filter(|_| !is_quoted);
        let is_formula = match equals {
            _ if parts.line.command == "cset" || counting.is_some() => true,
            // Stats Engine's own form, in which quotes only hold the spaces.
            Some(sign) if sign.at.bytes.start == name_end => {
                self.is_a_formula(value.text()?) || !is_quoted && is_calculation(value.text()?)
            }
            Some(_) => !is_quoted && (is_calculation(value.text()?) || value.text()?.contains(['(', '$'])),
            None => false,
        };
        if !is_formula {
            return Ok(Command::SetVariable { variable, words: self.words(parts)?, number: None });
        }
        parts.name("a formula")?;
        Ok(Command::ReckonVariable(variable, self.formula(&counting.unwrap_or(value), None)?))
    }

    fn variable_or_new(&mut self, name: &str) -> usize {
        let variables = &mut self.script.variables;
        variables.iter().position(|known| known == name).unwrap_or_else(|| {
            variables.push(name.to_owned());
            variables.len() - 1
        })
    }
}
