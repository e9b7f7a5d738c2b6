//! How other features add actions and terms of conditions to the language of scenarios.
//!
//! An *errand* is an action that another feature carries out. The story only takes its arguments. The feature then
//! turns those into the values that its rule reads, when the event `errand_due` comes.

use std::collections::BTreeMap;

use rpg64_language::diagnostics::{Checked, Location, gather};
use rpg64_language::formula::Expr;

use super::unread::Unread;
use super::{Command, Probe, Reader, Script};
use crate::features::story::table::Value;
use crate::features::{VERB_OF_A_CUE, VOCABULARIES};
use crate::pack::{Catalogue, Json};

/// What one feature adds.
pub struct Vocabulary {
    pub verbs: &'static [Verb],
    pub terms: Option<Terms>,
}

pub struct Verb {
    /// Such as `trade.open`.
    pub name: &'static str,
    pub meaning: Meaning,
}

pub enum Meaning {
    /// With the names of its arguments. That of a flag which it sets to 1 is `win_flag`.
    Errand(&'static [&'static str], Manner),
    /// It is short for one of the story's own commands.
    Command(fn(&mut Reader, &mut Unread) -> Checked<Command>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Manner {
    Silent,
    /// It is silent, and says what follows the scenario.
    Leaves,
    /// It first waits until the page has been read.
    TurnsThePage,
    /// The same, and then it waits for keys of its own.
    Waits,
}

pub struct Terms {
    /// Of the term that a text starts with.
    pub length: fn(&Catalogue, &str) -> Option<usize>,
    pub read: fn(&mut Reader, &Json, &mut Vec<Probe>) -> Checked<Expr>,
}

pub(super) const FLAG_ARGUMENT: &str = "win_flag";

pub struct Errand {
    pub verb: &'static str,
    pub manner: Manner,
    /// Its place in the script.
    pub step: usize,
    pub at: Location,
    arguments: BTreeMap<&'static str, Json>,
    /// The one that it sets to 1.
    pub flag: Option<usize>,
    /// `None` until a feature has taken it on.
    pub plan: Option<ErrandPlan>,
}

/// What a feature has made of an errand.
#[derive(Default)]
pub struct ErrandPlan {
    /// For its rule to read.
    pub values: Vec<Value>,
    /// The scenes that may follow, and the items that the party may get.
    pub scenes: Vec<usize>,
    pub items: Vec<usize>,
}

impl ErrandPlan {
    pub fn of_bytes(bytes: impl IntoIterator<Item = usize>) -> Self {
        Self { values: bytes.into_iter().map(Value::byte).collect(), ..Self::default() }
    }
}

pub fn verbs() -> impl Iterator<Item = &'static Verb> + Clone {
    VOCABULARIES.iter().flat_map(|vocabulary| vocabulary.verbs)
}

/// What the rules call its number. `USES_` and the same says whether a game has it.
pub fn errand_constant(verb: &str) -> String {
    format!("ERRAND_{}", verb.replace('.', "_").to_uppercase())
}

impl Errand {
    pub fn argument(&self, name: &str) -> Option<&Json> {
        self.arguments.get(name)
    }

    pub fn required(&self, name: &str) -> Checked<&Json> {
        self.argument(name).ok_or_else(|| self.at.error(format!("this needs `{name}=`")))
    }
}

impl Reader<'_, '_> {
    /// For a command that is short for the errand with this verb, and whose one word is its `id`.
    pub(super) fn errand_of_an_id(&mut self, name: &str, parts: &mut Unread) -> Checked<Command> {
        let arguments = BTreeMap::from([("id", parts.name("an id")?)]);
        Ok(match verbs().find(|verb| verb.name == name) {
            Some(&Verb { name: verb, meaning: Meaning::Errand(_, manner) }) => {
                let (step, at) = (self.script.steps.len(), parts.line.at.clone());
                Command::Errand(Errand { verb, manner, step, at, arguments, flag: None, plan: None }.into())
            }
            _ => Command::Nothing,
        })
    }

    /// The errand that `music ID` or `sound ID` is short for.
    pub(super) fn cue(&mut self, command: &str, id: &Json) -> Checked<Command> {
        let Some(verb) = VERB_OF_A_CUE(command, id, self.source)? else { return Ok(Command::Nothing) };
        let (step, at, arguments) = (self.script.steps.len(), id.at.clone(), [("id", id.clone())].into());
        let errand = Errand { verb, manner: Manner::Silent, step, at, arguments, flag: None, plan: None };
        Ok(Command::Errand(errand.into()))
    }

    pub(super) fn verb(&mut self, verb: &Verb, parts: &mut Unread) -> Checked<Command> {
        let (names, manner) = match verb.meaning {
            Meaning::Command(read) => return read(self, parts),
            Meaning::Errand(names, manner) => (names, manner),
        };
        let mut arguments = BTreeMap::new();
        for name in names {
            arguments.extend(parts.argument(&[name])?.map(|value| (*name, value.clone())));
        }
        let flag = arguments.get(FLAG_ARGUMENT).map(|name| self.flag_with_value(name, 1)).transpose()?;
        let at = parts.line.at.clone();
        Ok(Command::Errand(
            Errand {
                verb: verb.name,
                manner,
                step: self.script.steps.len(),
                at,
                arguments,
                flag,
                plan: None,
            }
            .into(),
        ))
    }
}

impl Script {
    pub fn errands(&self) -> impl Iterator<Item = &Errand> {
        self.steps.iter().filter_map(|step| match &step.command {
            Command::Errand(errand) => Some(&**errand),
            _ => None,
        })
    }

    pub fn has_errand(&self, verb: &str) -> bool {
        self.errands().any(|errand| errand.verb == verb)
    }

    /// Has `plan` take on each errand with this verb. Where it gives `None`, after a warning, the line is skipped.
    pub fn plan_errands(
        &mut self,
        verb: &str,
        mut plan: impl FnMut(&Errand, &mut Self) -> Checked<Option<ErrandPlan>>,
    ) -> Checked<()> {
        let planned = (0..self.steps.len()).map(|step| {
            let command = std::mem::replace(&mut self.steps[step].command, Command::Nothing);
            self.steps[step].command = match command {
                Command::Errand(errand) if errand.verb == verb => match plan(&errand, self)? {
                    Some(plan) => Command::Errand(Errand { plan: Some(plan), ..*errand }.into()),
                    None => Command::Nothing,
                },
                other => other,
            };
            Ok(())
        });
        gather(planned).map(drop)
    }
}
