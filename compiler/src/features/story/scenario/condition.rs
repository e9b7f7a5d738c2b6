//! Conditions: formulas over flags, sheets and the bag.

use rpg64_language::diagnostics::{Checked, Location, did_you_mean};
use rpg64_language::formula::Operator::*;
use rpg64_language::formula::{self, Expr, Kind, Operator};

use super::flags::FLAG_NUMBERS;
use super::quotes::inside;
use super::{Condition, Probe, Reader, Terms};
use crate::features::VOCABULARIES;
use crate::features::stats::kinds::{ArchetypeData, ItemData};
use crate::pack::Json;

const FUNCTIONS: [&str; 5] = ["stat", "level", "archetype", "equipped", "item"];
/// Each opening quote, with those that close it.
const QUOTES: [(char, &[char]); 6] = [
    ('\'', &['\'']),
    ('"', &['"']),
    ('‘', &['’', '\'']),
    ('’', &['’']),
    ('“', &['”', '"']),
    ('„', &['“', '”']),
];
/// Each suggestion compares a name with every flag, and only the first warnings are shown.
const MAX_SUGGESTIONS: usize = 100;

/// With its quotes.
fn quoted_length(text: &str) -> Option<usize> {
    let (opening, closing) = QUOTES.iter().find(|(opening, _)| text.starts_with(*opening))?;
    let (start, quote) = text[opening.len_utf8()..].match_indices(*closing).next()?;
    Some(opening.len_utf8() + start + quote.len())
}

fn unquoted(text: &str) -> &str {
    if quoted_length(text) == Some(text.len()) { inside(text) } else { text }
}

/// Whether the operand at `place` is one that a text can be.
fn may_take_text(operator: Operator, operands: &[Expr], place: usize) -> bool {
    match operator {
        Equal | Unequal => !matches!(operands[1 - place].kind, Kind::Number(_)),
        Choose | If => place > 0,
        _ => false,
    }
}

impl Probe {
    /// The name that stands for it in a condition with these probes, which it joins if it is new.
    pub fn among(self, probes: &mut Vec<Self>) -> Expr {
        let place = probes.iter().position(|known| *known == self).unwrap_or(probes.len());
        if place == probes.len() {
            probes.push(self);
        }
        Expr::name(place.to_string())
    }
}

impl Reader<'_, '_> {
    /// Gives its place in the script. A broken one never holds, and a blank one always does.
    pub(super) fn condition(&mut self, written: &Json) -> Checked<usize> {
        let mut probes = Vec::new();
        let expr = self.read_condition(written, &mut probes)?;
        self.script.conditions.push(Condition { expr, probes, at: written.at.clone() });
        Ok(self.script.conditions.len() - 1)
    }

    /// One that is asked between scenarios, as a header's or an event's is.
    pub(super) fn outer_condition(&mut self, written: &Json) -> Checked<usize> {
        let condition = self.condition(written)?;
        for probe in self.script.conditions[condition].probes.clone() {
            if let Probe::Variable(variable) = probe {
                let name = &self.script.variables[variable];
                let message = format!(
                    "the variable `{name}` is lost when the next scenario starts; set it with `flag`"
                );
                self.warn(&written.at, message);
            }
        }
        Ok(condition)
    }

    fn read_condition(&mut self, written: &Json, probes: &mut Vec<Probe>) -> Checked<Expr> {
        let text = Some(written.text()?).filter(|text| !text.trim().is_empty()).unwrap_or("true");
        match formula::parse_condition(text, &|rest| self.own_name_length(rest)) {
            Ok(parsed) => self.resolved(&parsed, false, written, probes),
            Err(fault) => {
                let message = format!("broken condition, so it never holds: {}", fault.message);
                self.warn(&written.place_of(&fault.span), message);
                Ok(Expr::whole(0))
            }
        }
    }

    /// A quoted text, a call of one of `FUNCTIONS`, or a flag whose name has signs in it.
    pub(super) fn own_name_length(&self, text: &str) -> Option<usize> {
        if let Some(length) = quoted_length(text).or_else(|| Some(self.term_at(text)?.1)) {
            return Some(length);
        }
        let is_function =
            |name: &str| FUNCTIONS.iter().any(|known| known.eq_ignore_ascii_case(name.trim_end()));
        if text.split_once('(').is_some_and(|(name, _)| is_function(name)) {
            return Some(text.find(')')? + 1);
        }
        let length = text.find(|c: char| !c.is_alphanumeric() && !"_./:-".contains(c)).unwrap_or(text.len());
        (length > 0 && self.flag_places.contains_key(&text[..length].to_lowercase())).then_some(length)
    }

    /// The other feature whose term a text starts with, and the term's length.
    fn term_at(&self, text: &str) -> Option<(&'static Terms, usize)> {
        let mut all = VOCABULARIES.iter().filter_map(|vocabulary| vocabulary.terms.as_ref());
        all.find_map(|terms| Some((terms, (terms.length)(self.source.catalogue, text)?)))
    }

    /// With each name replaced by a number, or by the place of its probe.
    pub(super) fn resolved(
        &mut self,
        expr: &Expr,
        may_be_text: bool,
        written: &Json,
        probes: &mut Vec<Probe>,
    ) -> Checked<Expr> {
        let at = written.place_of(&expr.span);
        let (operator, operands) = match &expr.kind {
            Kind::Number(_) | Kind::Dice(_) => return Ok(expr.clone()),
            Kind::Name(name) if quoted_length(name).is_some() && may_be_text => {
                return self.text(inside(name), &at);
            }
            // Where no text can stand, quotes only group.
            Kind::Name(name) if quoted_length(name).is_some() => {
                return self.read_condition(&Json::literal(inside(name), &at), probes);
            }
            // As in `mood == happy`.
            Kind::Name(name) if may_be_text && self.is_text_and_no_flag(name, at.text()) => {
                return self.text(at.text(), &at);
            }
            Kind::Name(name) => return self.reading(name, &at, probes),
            Kind::Apply(operator, operands) => (*operator, operands),
        };
        let mut resolved = Vec::new();
        for (place, operand) in operands.iter().enumerate() {
            resolved.push(self.resolved(
                operand,
                may_take_text(operator, operands, place),
                written,
                probes,
            )?);
        }
        // A text is neither less nor more than anything.
        let is_ordering = matches!(operator, Less | AtMost | Greater | AtLeast);
        let texts = resolved.iter().filter(|operand| is_ordering && self.may_hold_text(operand, probes));
        let texts = Vec::from_iter(texts.cloned());
        let is_number = |flag: Expr| Expr::of(AtLeast, [flag, Expr::whole(*FLAG_NUMBERS.start())]);
        Ok(texts
            .into_iter()
            .fold(Expr::of(operator, resolved), |whole, flag| Expr::of(And, [is_number(flag), whole])))
    }

    fn is_text_and_no_flag(&self, name: &str, as_written: &str) -> bool {
        self.flag_texts.contains_key(as_written)
            && !self.flag_places.contains_key(&name.to_lowercase())
            && self.variable_called(name).is_none()
    }

    fn text(&mut self, text: &str, at: &Location) -> Checked<Expr> {
        let is_new = !self.flag_texts.contains_key(text);
        let hint = if is_new { self.suggestion(text, self.flag_texts.keys()) } else { String::new() };
        let value = self.flag_value(text, at)?;
        if !hint.is_empty() && !FLAG_NUMBERS.contains(&value) {
            self.warn(at, format!("no flag is ever set to `{text}`{hint}"));
        }
        Ok(Expr::whole(value))
    }

    fn suggestion<'k>(&self, name: &str, known: impl Iterator<Item = &'k String>) -> String {
        if self.source.warnings.len() < MAX_SUGGESTIONS { did_you_mean(name, known) } else { String::new() }
    }

    fn may_hold_text(&self, expr: &Expr, probes: &[Probe]) -> bool {
        let Kind::Name(place) = &expr.kind else { return false };
        let Ok(Probe::Flag(flag)) = place.parse().map(|place: usize| probes[place]) else { return false };
        self.script.flags[flag].values.first().is_some_and(|least| least < FLAG_NUMBERS.start())
    }

    fn reading(&mut self, name: &str, at: &Location, probes: &mut Vec<Probe>) -> Checked<Expr> {
        if let Some((terms, _)) = self.term_at(name) {
            return (terms.read)(self, &Json::literal(name, at), probes);
        }
        let probe = match name.strip_suffix(')').and_then(|call| call.split_once('(')) {
            Some((function, arguments)) => self.call(&function.trim().to_lowercase(), arguments, at)?,
            None => match self.variable_called(name) {
                Some(variable) if self.means_the_variable(name, at) => Some(Probe::Variable(variable)),
                _ => self.known_flag(name, at).map(Probe::Flag),
            },
        };
        Ok(probe.map_or(Expr::whole(0), |probe| probe.among(probes)))
    }

    /// Where a flag has the same name, only `${name}` does, and any name in a line that sets a variable.
    fn means_the_variable(&self, name: &str, at: &Location) -> bool {
        self.is_setting_a_variable
            || at.text().contains("${")
            || !self.flag_places.contains_key(&name.to_lowercase())
    }

    /// `None` comes with a warning.
    fn known_flag(&mut self, name: &str, at: &Location) -> Option<usize> {
        let flag = self.flag_places.get(&name.to_lowercase()).copied();
        if flag.is_none() {
            let hint = match self.book.stat(name) {
                Some(_) => format!("; did you mean `stat({name})`?"),
                None if name == "level" => "; did you mean `level()`?".to_owned(),
                None => self.suggestion(name, self.flag_places.keys()),
            };
            self.warn(at, format!("no scenario sets the flag `{name}`, so it reads as 0{hint}"));
        }
        flag
    }

    /// `None`, after a warning, for what reads as 0.
    fn call(&mut self, function: &str, arguments: &str, at: &Location) -> Checked<Option<Probe>> {
        let arguments =
            Vec::from_iter(arguments.split(',').map(|text| Json::literal(unquoted(text.trim()), at)));
        let catalogue = self.source.catalogue;
        let item = |id: &Json| catalogue.position::<ItemData>(id.text()?, at);
        let archetype = |id: &Json| catalogue.position::<ArchetypeData>(id.text()?, at);
        let (who, id) = match (function, arguments.as_slice()) {
            ("item", [id]) => return Ok(Some(Probe::Count { item: item(id)? })),
            ("level", [who]) => return Ok(Some(Probe::Level { person: self.person(Some(who))? })),
            (_, [id]) => (None, id),
            ("stat" | "archetype" | "equipped", [who, id]) => (Some(who), id),
            _ => return Err(at.error(format!("`{function}` has too many arguments"))),
        };
        let person = self.person(who)?;
        Ok(match function {
            "stat" => self.stat(id, "reads as 0")?.map(|stat| Probe::Stat { person, stat }),
            "archetype" => Some(Probe::IsArchetype { person, archetype: archetype(id)? }),
            _ => Some(Probe::Wears { person, item: item(id)? }),
        })
    }
}
