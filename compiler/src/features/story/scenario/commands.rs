//! Turns a scenario's lines into steps: one for each line, and one more before it for an `if=`.

use std::collections::BTreeMap;

use rpg64_language::diagnostics::{Checked, Location, did_you_mean, gather};

use super::line::{COMMANDS, LABEL, Line};
use super::unfolding::AFTER_THE_CALL;
use super::unread::Unread;
use super::{Choice, Command, Reader, Step, values};
use crate::pack::Json;

/// Stats Engine's own, for images and sounds that a C64 cannot hold.
const PRESENTATION: &str = "background background_color background_show_hide foreground effect animation music \
    music_play music_pause sound light_set light_use_time delay show_dialog hide_dialog empty interactive_add \
    interactive_remove interactive_clear interactive_set";
const MAX_CHOICES: usize = 50;

/// A file's labels, and the step after the line being read.
struct Targets<'a> {
    /// By their scopes and names.
    labels: &'a BTreeMap<(usize, &'a str), usize>,
    scope: usize,
    next: usize,
}

impl Targets<'_> {
    fn find(&self, label: Option<&Json>) -> Checked<usize> {
        let Some(label) = label else { return Ok(self.next) };
        let name = label.text()?.trim_start_matches(LABEL).trim_start();
        let unknown = || {
            let own = self.labels.keys().filter(|(scope, _)| *scope == self.scope);
            let hint = did_you_mean(name, own.map(|(_, name)| name));
            label.at.error(format!("this scenario has no label `{name}`{hint}"))
        };
        self.labels.get(&(self.scope, name)).copied().ok_or_else(unknown)
    }

    /// Where the call that the line belongs to is over.
    fn after_the_call(&self) -> Option<usize> {
        self.labels.get(&(self.scope, AFTER_THE_CALL)).copied()
    }

    /// The labels for success and for failure.
    fn labels_of<'l>(parts: &mut Unread<'l>) -> Checked<[Option<&'l Json>; 2]> {
        Ok([parts.target()?, parts.argument(&["else"])?])
    }

    fn find_both(&self, [success, failure]: [Option<&Json>; 2]) -> Checked<[usize; 2]> {
        Ok([self.find(success)?, self.find(failure)?])
    }
}

fn steps_of(line: &Line) -> usize {
    1 + usize::from(line.is_guarded())
}

impl Reader<'_, '_> {
    pub(super) fn read_steps(&mut self, lines: &[Line], file: &Location) -> Checked<()> {
        let (first, labels) = (self.script.steps.len(), self.labels(lines));
        let mut open_choice = None;
        let outcome = gather(lines.iter().map(|line| {
            let targets = Targets {
                labels: &labels,
                scope: line.scope,
                next: self.script.steps.len() + steps_of(line),
            };
            if line.command != "option" {
                self.inserts = 0;
            }
            let outcome = self.read_line(line, open_choice, &targets);
            // In place of a faulty line stands one that its options can still join.
            let stand_in = || Step {
                command: Command::Choose { prompt: None, choices: Vec::new() },
                at: line.at.clone(),
            };
            self.script.steps.resize_with(targets.next, stand_in);
            if line.command != "option" {
                open_choice = (line.command == "select").then_some(targets.next - 1);
            }
            outcome
        }));
        self.script.steps.push(Step { command: Command::End, at: file.clone() });
        outcome?;
        for step in &self.script.steps[first..] {
            if matches!(&step.command, Command::Choose { choices, .. } if choices.is_empty()) {
                self.source
                    .warnings
                    .push(step.at.warning("no `option` follows this `select`, so it is skipped"));
            }
        }
        Ok(())
    }

    fn labels<'f>(&mut self, lines: &'f [Line]) -> BTreeMap<(usize, &'f str), usize> {
        let (mut labels, mut step) = (BTreeMap::new(), self.script.steps.len());
        for line in lines {
            if line.label().is_some_and(|name| *labels.entry((line.scope, name)).or_insert(step) != step) {
                self.warn(&line.at, "this label is given twice, and jumps go to the first");
            }
            step += steps_of(line);
        }
        labels
    }

    /// Every line goes through here, so none can leave a part unread and unreported.
    fn read_line(&mut self, line: &Line, open_choice: Option<usize>, targets: &Targets) -> Checked<()> {
        let mut parts = Unread::of(line);
        let condition = if line.command == LABEL { None } else { parts.argument(&["if"])? };
        let condition = condition.map(|text| self.condition(text)).transpose()?;
        if let Some(condition) = condition.filter(|_| line.is_guarded()) {
            let command = Command::When(condition, [targets.next - 1, targets.next]);
            self.script.steps.push(Step { command, at: line.at.clone() });
        }
        self.is_setting_a_variable = line.command.ends_with("set");
        let command = match line.command.as_str() {
            "option" => {
                self.option(&mut parts, condition, open_choice, targets).map(|()| Command::Nothing)?
            }
            "call" => {
                parts.name("a scenario")?;
                let jump = condition.zip(targets.after_the_call());
                jump.map_or(Command::Nothing, |(condition, after)| {
                    Command::When(condition, [targets.next, after])
                })
            }
            _ => self.command(&mut parts, targets)?,
        };
        self.is_setting_a_variable = false;
        self.script.steps.push(Step { command, at: line.at.clone() });
        parts.report(self.source.warnings)
    }

    fn command(&mut self, parts: &mut Unread, targets: &Targets) -> Checked<Command> {
        let line = parts.line;
        Ok(match line.command.as_str() {
            LABEL => parts.word("a name").map(|_| Command::Nothing)?,
            "text" | "ptext" | "notify" => {
                let waits = parts.argument(&["wait"])?.map_or(Ok(line.command != "notify"), values::truth)?;
                Command::Say { words: self.words(parts)?, waits }
            }
            "title" => Command::Title(self.words(parts)?),
            "draw" => Command::Draw(self.source.catalogue.named_by(&parts.name("a metatile")?)?),
            "select" => {
                let prompt = Some(self.words(parts)?).filter(|prompt| !prompt.text.is_empty());
                Command::Choose { prompt, choices: Vec::new() }
            }
            "goto" => {
                let label = parts.target()?.cloned().map_or_else(|| parts.name("a label"), Ok)?;
                Command::Goto(targets.find(Some(&label))?)
            }
            "when" => {
                let labels = Targets::labels_of(parts)?;
                let condition = self.condition(&parts.formula())?;
                if labels.iter().all(Option::is_none) {
                    let message = "with no `-> :label` or `else=`, the next line follows either way; to make a \
                                   line depend on this, give that line an `if=`";
                    self.warn(&line.at, message);
                }
                Command::When(condition, targets.find_both(labels)?)
            }
            "check" => {
                let labels = Targets::labels_of(parts)?;
                Command::Check(self.check(parts)?.into(), targets.find_both(labels)?)
            }
            "portrait" | "picture" => self.errand_of_an_id(&format!("show.{}", line.command), parts)?,
            "flag" => self.set_flag(parts)?,
            "set" | "cset" => self.set_variable(parts)?,
            "action" => self.action(parts)?,
            "switch_scene" => self.switch_scene(&parts.name("a scene")?)?,
            "end" => targets.after_the_call().map_or(Command::End, Command::Goto),
            "music" | "sound" if !line.parts.is_empty() => self.cue(&line.command, parts.word("an id")?)?,
            other => {
                if !PRESENTATION.split(' ').any(|known| known == other) {
                    let known = COMMANDS.iter().map(|(name, _)| *name).chain(PRESENTATION.split(' '));
                    self.warn(
                        &line.at,
                        format!("unknown command `{other}` is skipped{}", did_you_mean(other, known)),
                    );
                }
                Command::Nothing
            }
        })
    }

    /// `select` is the step that it joins.
    fn option(
        &mut self,
        parts: &mut Unread,
        condition: Option<usize>,
        select: Option<usize>,
        targets: &Targets,
    ) -> Checked<()> {
        let (at, label) = (&parts.line.at, parts.target()?);
        let choice = Choice { words: self.words(parts)?, condition, target: targets.find(label)? };
        match select.map(|step| &mut self.script.steps[step].command) {
            Some(Command::Choose { choices, .. }) if choices.len() < MAX_CHOICES => choices.push(choice),
            Some(_) => return Err(at.error(format!("a choice may have {MAX_CHOICES} options at most"))),
            None => self.warn(at, "this option follows no `select`, and is skipped"),
        }
        Ok(())
    }

    fn switch_scene(&mut self, name: &Json) -> Checked<Command> {
        let (text, scene) = (name.text()?, self.script.find_scene(name)?);
        if scene.is_none() {
            let hint = self.script.names.hint_for_scene(text);
            self.warn(
                &name.at,
                format!("there is no scene or scenario `{text}`, so no further one plays{hint}"),
            );
        }
        Ok(Command::SwitchScene(scene))
    }
}
