//! Names the places of a scenario at which a saved game can stand, by what an edit of its texts leaves alone.
//!
//! A place is named for the last label and for the command that it follows, without that command's numbers.

use std::collections::BTreeMap;
use std::ops::Range;

use rpg64_language::diagnostics::Checked;

use super::scenario::{Command, Manner, Script, Step};
use crate::features::naming::{Repeats, hashed};

/// Each name has this bit, so that none is a scenario's number.
const IS_A_NAME: u32 = 1 << 23;
/// The rules count the waits since a place in a byte.
const LONGEST_RUN: usize = 100;

pub struct Place {
    /// It stands before this one.
    pub step: usize,
    pub name: u32,
}

fn label_of(step: &Step) -> Option<String> {
    let is_label = matches!(step.command, Command::Nothing) && step.at.text().starts_with(':');
    is_label.then(|| step.at.text()[1..].split_whitespace().next().unwrap_or_default().to_owned())
}

fn only_shows(step: &Step) -> bool {
    matches!(step.command, Command::Say { .. } | Command::Title(_) | Command::Draw(_))
}

/// The words of a line up to any comment, but for its numbers.
fn wording(text: &str) -> String {
    let before_comment = text.split(" #").next().unwrap_or_default();
    let words = before_comment.split(|sign: char| !sign.is_alphanumeric() && sign != '_');
    Vec::from_iter(words.filter(|word| word.contains(|sign: char| !sign.is_ascii_digit()))).join(" ")
}

impl Script {
    /// What a step does. `None` if it only shows something, does nothing, or never leads to the next.
    fn deed(&self, step: &Step) -> Option<String> {
        Some(match &step.command {
            Command::Nothing | Command::Goto(_) | Command::End => return None,
            Command::Say { .. } | Command::Title(_) | Command::Draw(_) => return None,
            Command::Choose { .. } => "select".to_owned(),
            Command::When(condition, _) => format!("when {}", wording(self.conditions[*condition].at.text())),
            Command::Check(check, _) => format!("check {}", check.written_stat.text().unwrap_or_default()),
            Command::SetFlag(flag, _) | Command::ReckonFlag(flag, _) => {
                format!("flag {}", self.flags[*flag].name)
            }
            Command::SetVariable { variable, .. } | Command::ReckonVariable(variable, _) => {
                format!("set {}", self.variables[*variable])
            }
            Command::SwitchScene(_) => "switch_scene".to_owned(),
            Command::Act(..) | Command::Give { .. } | Command::ReckonedAct { .. } | Command::Errand(_) => {
                wording(step.at.text())
            }
        })
    }

    /// Those among the steps of one scenario, in order.
    pub(super) fn places(&self, steps: Range<usize>) -> Checked<Vec<Place>> {
        let mut places = Vec::new();
        let mut known = BTreeMap::new();
        let (mut label, mut repeats) = (String::new(), Repeats::default());
        // What the next step comes after, the `if=` that it is under, and how many paragraphs follow each other.
        let (mut pending, mut guard, mut run) = (Some("start".to_owned()), None, 0);
        let mut last_to_show = None;
        for number in steps.clone() {
            let step = &self.steps[number];
            if number == steps.start || label_of(step).is_some() {
                let block =
                    (number + 1..steps.end).take_while(|later| label_of(&self.steps[*later]).is_none());
                last_to_show =
                    [number].into_iter().chain(block).filter(|at| only_shows(&self.steps[*at])).last();
            }
            if let Some(name) = label_of(step) {
                (label, pending) = (repeats.numbered(&format!(":{name}")), Some("start".to_owned()));
                continue;
            }
            if matches!(step.command, Command::Nothing) && guard.is_none() {
                continue;
            }
            let deed = self.deed(step).map(|deed| repeats.numbered(&format!("{label} {deed}")));
            let after = pending.take().filter(|_| last_to_show >= Some(number));
            let waits_itself = match &step.command {
                Command::Errand(errand) => matches!(errand.manner, Manner::TurnsThePage | Manner::Waits),
                other => matches!(other, Command::Choose { .. } | Command::Check(..)),
            };
            let own = deed.clone().filter(|_| waits_itself);
            for name in after.map(|deed| format!("{label} after {deed}")).into_iter().chain(own) {
                let hash = hashed(&name) | IS_A_NAME;
                if known.insert(hash, number).is_some() {
                    let message =
                        "a saved game could not tell this place from an earlier one; put a label before it";
                    return Err(step.at.error(message));
                }
                places.push(Place { step: number, name: hash });
                run = 0;
            }
            run += 1;
            let is_a_guard = self.steps.get(number + 1).is_some_and(|next| is_same_line(step, next));
            pending = match guard.take() {
                Some(guard) => Some(format!("the line under {guard}")),
                None if deed.is_none() && run == LONGEST_RUN => {
                    Some(repeats.numbered(&format!("{label} a run")))
                }
                None => deed.clone(),
            };
            guard = deed.filter(|_| is_a_guard);
        }
        Ok(places)
    }
}

fn is_same_line(step: &Step, next: &Step) -> bool {
    matches!(step.command, Command::When(..))
        && step.at.bytes == next.at.bytes
        && step.at.text() == next.at.text()
}
