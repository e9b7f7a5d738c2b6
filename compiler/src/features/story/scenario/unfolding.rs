//! Gives the lines that a scenario really plays. A `call` becomes the lines of the scenario that it names, and an
//! action with a variable for a name becomes one action for each name that the variable is given.

use std::collections::BTreeSet;

use rpg64_language::diagnostics::{Checked, Location};

use super::file::{MAX_LINES, Origin};
use super::line::{Line, Part, Role};
use super::scanner::CALCULATED_ARGUMENTS;
use super::unread::Unread;
use super::{File, Reader};
use crate::pack::Json;

/// The label after the lines of a call. No author's can have a space.
pub const AFTER_THE_CALL: &str = "after the call";
const MAX_CALL_DEPTH: usize = 16;
const MAX_VARIANTS: usize = 100;

/// One scenario's lines so far.
struct Unfolded<'f> {
    files: &'f [File],
    lines: Vec<Line>,
    scopes: usize,
    /// The scenarios whose lines are being added, the outermost first.
    entered: Vec<usize>,
}

impl Reader<'_, '_> {
    pub(super) fn unfolded(&mut self, number: usize, files: &[File]) -> Checked<Vec<Line>> {
        let mut unfolded = Unfolded { files, lines: Vec::new(), scopes: 0, entered: Vec::new() };
        if let Origin::Attached(Some(name)) = &files[number].origin
            && let Some(first) = self.scenario_to_borrow(name, files)?
        {
            self.add_lines(first, 0, &mut unfolded)?;
        }
        self.add_lines(number, 0, &mut unfolded)?;
        // Played by itself, a scenario ends where it would jump into the `Commands` of an event.
        for label in self.labels_of_borrowers.remove(&number).unwrap_or_default() {
            if !unfolded.lines.iter().any(|line| line.scope == 0 && line.label() == label.label()) {
                unfolded.lines.push(label);
            }
        }
        let mut lines = Vec::new();
        for line in &unfolded.lines {
            lines.extend(variants(line, &unfolded.lines)?);
        }
        Ok(lines)
    }

    pub(super) fn note_the_labels_of_borrowers(&mut self, files: &[File]) {
        for file in files {
            if let Origin::Attached(Some(name)) = &file.origin
                && let Ok(Some(borrowed)) = self.script.names.scenario(name, None, &mut Vec::new())
            {
                let labels = file.lines.iter().filter(|line| line.label().is_some()).cloned();
                self.labels_of_borrowers.entry(borrowed).or_default().extend(labels);
            }
        }
    }

    /// `None` comes with a warning.
    fn scenario_to_borrow(&mut self, name: &Json, files: &[File]) -> Checked<Option<usize>> {
        let Some(found) = self.script.names.scenario(name, None, self.source.warnings)? else {
            let (text, hint) = (name.text()?, self.script.names.hint_for_scenario(name.text()?));
            self.warn(&name.at, format!("there is no scenario `{text}`, so it is skipped{hint}"));
            return Ok(None);
        };
        let header = &files[found].header;
        if header.is_one_run || header.condition.is_some() || header.after.is_some() {
            let message = "only the lines of this scenario play here: `condition`, `after` and `is_one_run` do not apply";
            self.warn(&name.at, message);
        }
        self.script.scenarios[found].is_borrowed = true;
        Ok(Some(found))
    }

    fn add_lines(&mut self, number: usize, scope: usize, unfolded: &mut Unfolded) -> Checked<()> {
        unfolded.entered.push(number);
        for line in &unfolded.files[number].lines {
            self.lines_read += 1;
            if self.lines_read > MAX_LINES {
                let message =
                    format!("scenarios may have {MAX_LINES} lines in all, counting those of each call");
                return Err(line.at.error(message));
            }
            if line.command == "call" {
                self.add_call(line, unfolded)?;
            } else {
                unfolded.lines.push(Line { scope, ..line.clone() });
            }
        }
        unfolded.entered.pop();
        Ok(())
    }

    fn add_call(&mut self, call: &Line, unfolded: &mut Unfolded) -> Checked<()> {
        let name = Unread::of(call).name("a scenario")?;
        unfolded.scopes += 1;
        let scope = unfolded.scopes;
        unfolded.lines.push(Line { scope, ..call.clone() });
        if let Some(called) = self.scenario_to_borrow(&name, unfolded.files)? {
            if unfolded.entered.contains(&called) {
                let message =
                    "this scenario has led here, so the call would never end; use `goto` or `switch_scene`";
                return Err(name.at.error(message));
            } else if unfolded.entered.len() > MAX_CALL_DEPTH {
                return Err(name.at.error(format!("calls may nest {MAX_CALL_DEPTH} deep at most")));
            }
            self.add_lines(called, scope, unfolded)?;
        }
        let label = Line::read(&Location::whole("a call", format!(":\"{AFTER_THE_CALL}\"")))?;
        unfolded.lines.push(Line { scope, ..label });
        Ok(())
    }
}

/// The first variable in an argument of an action that takes no formula, with that argument's place.
fn named_variable(line: &Line) -> Option<(usize, &str)> {
    line.action()?;
    line.parts.iter().enumerate().find_map(|(place, part)| {
        let Role::Argument(name) = &part.role else { return None };
        let (variable, _) = part.text().split_once("${")?.1.split_once('}')?;
        (!CALCULATED_ARGUMENTS.contains(&name.as_str())).then_some((place, variable))
    })
}

/// What the lines set a variable to.
fn values_of(variable: &str, lines: &[Line]) -> BTreeSet<String> {
    let value = |line: &Line| {
        let mut parts = Unread::of(line);
        (parts.word("a name").ok()?.text().ok()? == variable.trim()).then_some(())?;
        parts.equals();
        Some(parts.text().text().ok()?.to_owned())
    };
    lines.iter().filter(|line| line.command == "set").filter_map(value).collect()
}

/// The line itself, unless it names something by a variable.
fn variants(line: &Line, lines: &[Line]) -> Checked<Vec<Line>> {
    let Some((place, variable)) = named_variable(line) else { return Ok(vec![line.clone()]) };
    let argument = &line.parts[place];
    let values = values_of(variable, lines);
    if values.is_empty() || values.iter().any(|value| value.contains(['\'', '$'])) {
        let message =
            format!("this takes a name, so lines of this scenario must `set {variable}` to plain ones");
        return Err(argument.value.at.error(message));
    }
    let mut all = Vec::new();
    for value in values {
        let mut variant = line.clone();
        let filled_in = argument.text().replace(&format!("${{{variable}}}"), &value);
        variant.parts[place].value = Json::literal(&filled_in, &argument.value.at);
        let own = variant.parts.extract_if(.., |part| part.is_called("if")).next();
        let own = own.map_or(String::new(), |own| format!(" and ({})", own.text()));
        let guard = Json::literal(&format!("${{{variable}}} == '{value}'{own}"), &argument.value.at);
        variant.parts.push(Part {
            role: Role::Argument("if".to_owned()),
            value: guard,
            at: argument.at.clone(),
        });
        all.extend(variants(&variant, lines)?);
        if all.len() > MAX_VARIANTS {
            return Err(line
                .at
                .error(format!("the variables of a line may have {MAX_VARIANTS} values together at most")));
        }
    }
    Ok(all)
}
