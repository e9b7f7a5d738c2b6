//! Conditions, and the flags that they read.

use super::{Condition, Flag, Probe, Reader};
use crate::diagnostics::{Checked, Location, did_you_mean};
use crate::formula::{self, Expr, Kind, Operator::*};
use crate::pack::Json;

const FUNCTIONS: [&str; 5] = ["stat", "level", "archetype", "equipped", "item"];
const QUOTES: [char; 2] = ['\'', '"'];
/// A flag that holds a text has a number below these.
const FLAG_NUMBERS: std::ops::RangeInclusive<i64> = -30_000..=30_000;
const MAX_FLAGS: usize = 1000;
const MAX_FLAG_TEXTS: usize = 1000;

/// A quoted text, a call of one of `FUNCTIONS`, or a flag whose name has signs in it.
fn own_name_length(text: &str, flags: &[Flag]) -> Option<usize> {
    if let Some(quote) = text.chars().next().filter(|first| QUOTES.contains(first)) {
        return Some(text[1..].find(quote)? + 2);
    }
    if text
        .split_once('(')
        .is_some_and(|(name, _)| FUNCTIONS.contains(&name.trim_end().to_lowercase().as_str()))
    {
        return Some(text.find(')')? + 1);
    }
    let length = text.find(|c: char| !c.is_alphanumeric() && !"_./:-".contains(c)).unwrap_or(text.len());
    let name = text[..length].to_lowercase();
    (length > 0 && flags.iter().any(|flag| flag.name == name)).then_some(length)
}

impl Reader<'_, '_> {
    /// Notes that the flag can have this value. Gives its place, and the value as it is stored.
    pub(super) fn flag(&mut self, name: &Json, value: &Json) -> Checked<(usize, i64)> {
        let (lower, number) = (name.text()?.to_lowercase(), self.flag_value(value.text()?, &value.at)?);
        let flags = &mut self.script.flags;
        let place = flags.iter().position(|flag| flag.name == lower).unwrap_or(flags.len());
        if place == MAX_FLAGS {
            return Err(name.at.error(format!("a game may have {MAX_FLAGS} flags at most")));
        } else if place == flags.len() {
            flags.push(Flag { name: lower, values: [0].into() });
        }
        flags[place].values.insert(number);
        Ok((place, number))
    }

    fn flag_value(&mut self, text: &str, at: &Location) -> Checked<i64> {
        if text.parse::<i128>().is_ok() {
            return Json::literal(text, at).whole_number(FLAG_NUMBERS);
        } else if let Ok(truth) = text.to_lowercase().parse::<bool>() {
            return Ok(truth.into());
        }
        let texts = &mut self.script.flag_texts;
        let place = texts.iter().position(|known| known == text).unwrap_or(texts.len());
        if place == MAX_FLAG_TEXTS {
            return Err(at.error(format!("flags may have {MAX_FLAG_TEXTS} different texts at most")));
        } else if place == texts.len() {
            texts.push(text.to_owned());
        }
        Ok(FLAG_NUMBERS.start() - 1 - place as i64)
    }

    /// Gives its place in the script. A broken one never holds, and a blank one always does.
    pub(super) fn condition(&mut self, written: &Json) -> Checked<usize> {
        let text = Some(written.text()?).filter(|text| !text.trim().is_empty()).unwrap_or("true");
        let parsed = formula::parse_condition(text, &|rest| own_name_length(rest, &self.script.flags))
            .unwrap_or_else(|fault| {
                let message = format!("broken condition, so it never holds: {}", fault.message);
                self.source.warnings.push(written.place_of(&fault.span).warning(message));
                Expr::whole(0)
            });
        let mut probes = Vec::new();
        let expr = self.resolved(&parsed, written, &mut probes)?;
        self.script.conditions.push(Condition { expr, probes, at: written.at.clone() });
        Ok(self.script.conditions.len() - 1)
    }

    fn resolved(&mut self, expr: &Expr, written: &Json, probes: &mut Vec<Probe>) -> Checked<Expr> {
        let at = written.place_of(&expr.span);
        match &expr.kind {
            Kind::Number(_) | Kind::Dice(_) => Ok(expr.clone()),
            Kind::Name(name) if name.starts_with(QUOTES) => {
                self.flag_value(name.trim_matches(QUOTES), &at).map(Expr::whole)
            }
            Kind::Name(name) => Ok(self.probe(name, &at)?.map_or(Expr::whole(0), |probe| {
                probes.extend((!probes.contains(&probe)).then_some(probe));
                Expr::name(probes.iter().take_while(|known| **known != probe).count().to_string())
            })),
            Kind::Apply(operator, operands) => {
                let operands = operands
                    .iter()
                    .map(|operand| self.resolved(operand, written, probes))
                    .collect::<Checked<Vec<_>>>()?;
                // A text is neither less nor more than anything.
                let is_ordering = matches!(operator, Less | AtMost | Greater | AtLeast);
                let texts: Vec<Expr> = operands
                    .iter()
                    .filter(|operand| is_ordering && self.may_be_text(operand, probes))
                    .cloned()
                    .collect();
                let is_number = |flag: Expr| Expr::of(AtLeast, [flag, Expr::whole(*FLAG_NUMBERS.start())]);
                Ok(texts.into_iter().fold(Expr::of(*operator, operands), |whole, flag| {
                    Expr::of(And, [is_number(flag), whole])
                }))
            }
        }
    }

    fn may_be_text(&self, expr: &Expr, probes: &[Probe]) -> bool {
        let Kind::Name(place) = &expr.kind else { return false };
        let Ok(Probe::Flag(flag)) = place.parse().map(|place: usize| probes[place]) else { return false };
        self.script.flags[flag].range().low < *FLAG_NUMBERS.start()
    }

    /// `None`, after a warning, for what reads as 0.
    fn probe(&mut self, name: &str, at: &Location) -> Checked<Option<Probe>> {
        let Some((function, inside)) = name.strip_suffix(')').and_then(|call| call.split_once('(')) else {
            let flag = self.script.flags.iter().position(|flag| flag.name == name.to_lowercase());
            if flag.is_none() {
                let hint = match self.book.stat(name) {
                    Some(_) => format!("; did you mean `stat({name})`?"),
                    None => did_you_mean(name, self.script.flags.iter().map(|flag| &flag.name)),
                };
                self.source
                    .warnings
                    .push(at.warning(format!("no scenario sets the flag `{name}`, so it reads as 0{hint}")));
            }
            return Ok(flag.map(Probe::Flag));
        };
        let arguments: Vec<Json> = inside
            .split(',')
            .map(|argument| Json::literal(argument.trim().trim_matches(QUOTES), at))
            .collect();
        let (function, catalogue) = (function.trim().to_lowercase(), self.source.catalogue);
        let find = |kind: &str, id: &Json| catalogue.position(kind, id.text()?, at);
        let (who, id) = match (function.as_str(), arguments.as_slice()) {
            ("item", [id]) => return Ok(Some(Probe::Count { item: find("item", id)? })),
            ("level", [who]) => return Ok(Some(Probe::Level { person: self.person(Some(who))? })),
            (_, [id]) => (None, id),
            ("stat" | "archetype" | "equipped", [who, id]) => (Some(who), id),
            _ => return Err(at.error(format!("`{function}` has too many arguments"))),
        };
        let person = self.person(who)?;
        Ok(match function.as_str() {
            "stat" => self.stat(id, "reads as 0")?.map(|stat| Probe::Stat { person, stat }),
            "archetype" => Some(Probe::IsArchetype { person, archetype: find("archetype", id)? }),
            _ => Some(Probe::Wears { person, item: find("item", id)? }),
        })
    }
}
