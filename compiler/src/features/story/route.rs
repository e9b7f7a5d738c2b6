//! Follows the rules through the script, and holds them to what its lines say.
//!
//! The machine and the interpreter read the same tables, so only this shows that a table is true to its script.

use std::collections::{BTreeMap, BTreeSet};

use rpg64_language::rules::Interpreter;

use super::Story;
use super::scenario::{Check, Command, Probe, Who};
use super::table::{Kind, Row, Table};
use crate::features::bench::Branch;
use crate::features::stats::book::Act;
use crate::features::stats::engine::Call;
use crate::features::{Laws, require};

/// A check that has been made, with the value that its stat had then.
pub struct MadeCheck<'a> {
    pub check: &'a Check,
    pub value: i64,
    /// `None` until the story goes on.
    pub succeeded: Option<bool>,
}

/// One game's way through a story.
pub struct Route<'a> {
    story: &'a Story,
    /// The step under way, and the one that must follow it. There is neither between scenarios.
    pub step: Option<usize>,
    pub next: Option<usize>,
    /// The options of the latest choice whose conditions held.
    pub listed: Vec<usize>,
    /// What the lines that were played have set.
    pub flags: BTreeMap<usize, i64>,
    pub latest_check: Option<MadeCheck<'a>>,
    /// The scenario whose step has just been reached.
    pub reached: Option<usize>,
    played: BTreeSet<usize>,
    /// The rule that the step under way must call.
    awaited_call: Option<Call>,
    /// The first law that was broken.
    verdict: Laws,
}

impl<'a> Route<'a> {
    pub fn new(story: &'a Story) -> Self {
        Self {
            story,
            step: None,
            next: None,
            listed: Vec::new(),
            flags: BTreeMap::new(),
            latest_check: None,
            reached: None,
            played: BTreeSet::new(),
            awaited_call: None,
            verdict: Ok(()),
        }
    }

    pub fn verdict(&self) -> Laws {
        self.verdict.clone()
    }

    pub fn command(&self) -> Option<&'a Command> {
        self.step.map(|step| &self.story.script.steps[step].command)
    }

    /// Hears of a call. Gives the branch that it takes, if any.
    pub fn follow(&mut self, rules: &Interpreter, function: &str, arguments: &[i64]) -> Option<Branch> {
        match function {
            "next_byte" if rules.callers().next() == Some("steps_play") => {
                let (table, row) = self.story.row_at(rules, rules.state().get("script"))?;
                self.reach(table, row, rules);
            }
            "flag_set" => _ = self.flags.insert(arguments[0] as usize, arguments[1]),
            "fork" => return self.fork(arguments[0] != 0),
            _ => {
                if let Some(call) = self.awaited_call.take_if(|call| call.routine == function) {
                    self.hold(call.arguments == arguments, "an action has the values that its line gives");
                    self.hold(self.is_about_the_selected(rules), "an action is about whom its line names");
                }
            }
        }
        None
    }

    /// The reader picks the option at this place of the list.
    pub fn choose(&mut self, place: usize) -> Option<Branch> {
        let Command::Choose { choices, .. } = self.command()? else { return None };
        let way = self.listed[place];
        self.next = Some(choices[way].target);
        Some(Branch { step: self.step?, way })
    }

    /// Notes a broken law, which is reported at the next key.
    pub fn hold(&mut self, holds: bool, law: &str) {
        if self.verdict.is_ok() {
            self.verdict = require(holds, law);
        }
    }

    fn reach(&mut self, table: &Table, row: &Row, rules: &Interpreter) {
        let Some(number) = table.scenario else { return };
        let scenario = &self.story.script.scenarios[number];
        if row.kind == Kind::MarkPlayed {
            let is_new = self.played.insert(number);
            self.hold(is_new || !scenario.is_one_run, "a scenario with `is_one_run` plays once");
        }
        if row.origin.starts_step {
            let is_due = scenario.after.is_none_or(|earlier| self.played.contains(&earlier));
            self.hold(is_due || row.kind == Kind::End, "a scenario waits for the one that `after` names");
            self.reached = (row.kind != Kind::End).then_some(number);
            self.start_step(row.origin.step, rules);
        }
        self.listed.extend(row.origin.option);
    }

    fn start_step(&mut self, step: usize, rules: &Interpreter) {
        let steps = &self.story.script.steps;
        let is_passed_over = |step: usize| match &steps[step].command {
            Command::Choose { choices, .. } => choices.is_empty(),
            command => matches!(command, Command::Nothing),
        };
        let follows = self.next.is_none_or(|next| next <= step && (next..step).all(is_passed_over));
        self.hold(follows, "a scenario goes on at the next line, or where a line sends it");
        self.hold(self.awaited_call.is_none(), "an action is carried out");
        self.step = Some(step);
        self.next = Some(step + 1);
        self.listed.clear();
        match &steps[step].command {
            Command::Goto(target) => self.next = Some(*target),
            Command::SetFlag(flag, value) => _ = self.flags.insert(*flag, *value),
            Command::Act(_, act) => self.awaited_call = Some(self.story.engine.call(act)),
            &Command::Give { item, slot, .. } => {
                self.awaited_call = Some(self.story.engine.call(&Act::Equip { item, slot, give: false }));
            }
            Command::Check(check, _) => {
                let probe = check.stat.map(|stat| Probe::Stat { person: check.person, stat });
                let value = probe.map_or(0, |probe| self.story.probed(probe, rules.state()));
                self.latest_check = Some(MadeCheck { check, value, succeeded: None });
            }
            Command::End => {
                self.step = None;
                self.next = None;
            }
            _ => {}
        }
    }

    fn fork(&mut self, holds: bool) -> Option<Branch> {
        let command = self.command()?;
        let (Command::When(_, targets) | Command::Check(_, targets)) = command else { return None };
        if let (Command::Check(..), Some(made)) = (command, &mut self.latest_check) {
            made.succeeded = Some(holds);
        }
        let way = usize::from(!holds);
        self.next = Some(targets[way]);
        Some(Branch { step: self.step?, way })
    }

    /// For the whole party, an action starts with the player.
    fn is_about_the_selected(&self, rules: &Interpreter) -> bool {
        let selected = rules.state().variable("my").field("index").get() as usize;
        match self.command() {
            Some(Command::Act(_, Act::AddItem(..) | Act::RemoveItem(..))) => true,
            Some(Command::Act(Who::Person(person), _) | Command::Give { who: Who::Person(person), .. }) => {
                selected == *person
            }
            _ => selected == 0,
        }
    }
}
