//! Writes scenes and scenarios as 6502 routines.

use std::collections::BTreeSet;

use rpg64_language::diagnostics::Checked;

use rpg64_assembler::code::imm;

use super::Story;
use super::picture::Picture;
use super::scenario::{Check, Choice, Command, Roll, Who, Words};
use super::texts::TextId;
use super::wrapping::{HEADING_LINES, wrap};
use crate::emit::assembly::{byte_table, label_for};
use crate::features::menu::Context;
use crate::features::stats::book::Act;
use crate::features::stats::engine::NONE;
use crate::features::stats::engine::fetch::select;

/// In a check's record, in place of the number of dice.
pub const DICE_BY_FORMULA: u8 = 0xFF;

fn call_with(routine: &str, address: impl std::fmt::Display) -> String {
    format!("    lda #<{address}\n    ldx #>{address}\n    jsr {routine}\n")
}

fn store_address(cell: &str, address: impl std::fmt::Display) -> String {
    format!("    lda #<{address}\n    sta {cell}\n    lda #>{address}\n    sta {cell}+1\n")
}

/// `mnemonics` branch on success and on failure. The linker widens a branch that cannot reach.
fn branches(step: usize, mnemonics: [&str; 2], targets: [usize; 2]) -> String {
    let taken = mnemonics.into_iter().zip(targets).filter(|(_, target)| *target != step + 1);
    taken.map(|(mnemonic, target)| format!("    {mnemonic} @step{target}\n")).collect()
}

/// Runs `code` with each character in turn selected.
fn for_each(who: Who, step: usize, code: &str) -> String {
    match who {
        Who::Person(person) => select(imm(person)).to_string() + code,
        Who::Party => {
            format!("{}@member{step}:\n{code}    jsr party_next\n    bcc @member{step}\n", select(imm(0)))
        }
    }
}

/// By way of the bag, so that an item that is refused is not lost. X keeps the item throughout.
fn give(item: usize, slot: Option<usize>) -> String {
    let wear = match slot {
        None => "    jsr item_use\n".to_owned(),
        // An `amount` of 0 takes the item from the bag.
        Some(slot) => format!("    dec amount\n    txa\n    ldx #{slot}\n    jsr equip_put\n"),
    };
    format!("    ldx #{}\n    jsr amount_one\n    jsr item_add\n{wear}", item + 1)
}

impl Story {
    pub fn scene_label(&self, scene: Option<usize>) -> String {
        scene.map_or("story_end".to_owned(), |scene| {
            label_for("scene", scene, &self.script.scenes[scene].name)
        })
    }

    fn scenario_label(&self, scenario: usize) -> String {
        label_for("scenario", scenario, &self.script.scenarios[scenario].name)
    }

    pub(super) fn compile_script(&mut self, context: &mut Context) -> Checked<()> {
        let awaited = BTreeSet::from_iter(self.script.scenarios.iter().filter_map(|scenario| scenario.after));
        for scene in self.scenes.clone() {
            let code = self.scene(scene, &awaited, context)?;
            self.code +=
                &format!(".proc {} ; cold\n{code}@done:\n    rts\n.endproc\n", self.scene_label(Some(scene)));
        }
        // Steps are lent out, so that texts and conditions can be added while they are read.
        let (scenarios, steps) = (self.scenarios(), std::mem::take(&mut self.script.steps));
        for scenario in scenarios {
            let (mut code, mut data) = (String::new(), String::new());
            code.extend((!self.script.variables.is_empty()).then_some("    jsr variables_clear\n"));
            for step in self.script.scenarios[scenario].steps.clone() {
                code +=
                    &format!("@step{step}:\n{}", self.step(step, &steps[step].command, &mut data, context)?);
            }
            self.code += &format!(".proc {} ; cold\n{code}{data}.endproc\n", self.scenario_label(scenario));
        }
        self.script.steps = steps;
        Ok(())
    }

    /// `awaited` has the scenarios that an `after` names.
    fn scene(&mut self, scene: usize, awaited: &BTreeSet<usize>, context: &mut Context) -> Checked<String> {
        let (mut code, order) = (String::new(), self.script.scenes[scene].scenarios.clone());
        for (place, &number) in order.iter().enumerate() {
            let played = |scenario: usize| format!("story_state+{}", self.played_offset(scenario));
            let (scenario, own_mark) = (&self.script.scenarios[number], played(number));
            let is_noted = scenario.is_one_run || awaited.contains(&number);
            code.extend((place > 0).then_some("    lda next_scene+1\n    bne @done\n"));
            code.extend(scenario.is_one_run.then(|| format!("    lda {own_mark}\n    bne @skip{place}\n")));
            code.extend(
                scenario.after.map(|earlier| format!("    lda {}\n    beq @skip{place}\n", played(earlier))),
            );
            if let Some(condition) = scenario.condition {
                code += &format!("{}    beq @skip{place}\n", self.test(condition, context.warnings)?);
            }
            code.extend(is_noted.then(|| format!("    lda #1\n    sta {own_mark}\n")));
            code += &format!("    jsr {}\n@skip{place}:\n", self.scenario_label(number));
        }
        Ok(code)
    }

    fn noted(&mut self, step: usize, text: TextId) -> TextId {
        self.step_texts.entry(step).or_default().push(text);
        text
    }

    fn text(&mut self, step: usize, words: &Words, context: &mut Context) -> Checked<TextId> {
        let text = self.texts.words(words, &self.script.variables, context)?;
        Ok(self.noted(step, text))
    }

    fn step(
        &mut self,
        step: usize,
        command: &Command,
        data: &mut String,
        context: &mut Context,
    ) -> Checked<String> {
        Ok(match command {
            Command::Nothing => String::new(),
            Command::Choose { choices, .. } if choices.is_empty() => String::new(),
            Command::Say { words, waits } => {
                call_with(if *waits { "say" } else { "say_and_go_on" }, self.text(step, words, context)?)
            }
            Command::Title(words) => {
                let text = self.text(step, words, context)?;
                if wrap(&self.codes(text)).len() > HEADING_LINES {
                    let message =
                        format!("a heading has room for {HEADING_LINES} lines, so the rest is cut off");
                    context.warnings.push(words.at.warning(message));
                }
                call_with("heading", text)
            }
            Command::Draw(metatile) => {
                let picture = Picture::read(metatile, context)?;
                *data += &byte_table(&format!("@data{step}"), picture.bytes());
                self.pictures.insert(step, picture);
                call_with("picture_show", format!("@data{step}"))
            }
            Command::Choose { prompt, choices } => {
                self.choice(step, prompt.as_ref(), choices, data, context)?
            }
            Command::Goto(target) => format!("    jmp @step{target}\n"),
            Command::When(condition, targets) => {
                self.test(*condition, context.warnings)? + &branches(step, ["bne", "beq"], *targets)
            }
            Command::Check(check, targets) => {
                *data += &self.check_record(step, check, context)?;
                select(imm(check.person)).to_string()
                    + &call_with("check", format!("@data{step}"))
                    + &branches(step, ["bcs", "bcc"], *targets)
            }
            Command::SetFlag(flag, value) => {
                let bytes = value.to_le_bytes().into_iter().take(self.script.flags[*flag].range().bytes());
                bytes
                    .zip(self.flag_offset(*flag)..)
                    .map(|(byte, offset)| format!("    lda #{byte}\n    sta story_state+{offset}\n"))
                    .collect()
            }
            Command::SetVariable(variable, words) => {
                store_address(&format!("script_variables+{}", 2 * variable), self.text(step, words, context)?)
            }
            Command::SwitchScene(scene) => store_address("next_scene", self.scene_label(*scene)),
            Command::Act(_, act @ (Act::AddItem(..) | Act::RemoveItem(..))) => {
                self.engine.call(act).code().to_string()
            }
            Command::Act(who, act) => for_each(*who, step, &self.engine.call(act).code().to_string()),
            Command::Give { who, item, slot } => for_each(*who, step, &give(*item, *slot)),
            Command::End => "    rts\n".to_owned(),
        })
    }

    fn choice(
        &mut self,
        step: usize,
        prompt: Option<&Words>,
        choices: &[Choice],
        data: &mut String,
        context: &mut Context,
    ) -> Checked<String> {
        let prompt = prompt
            .map(|words| self.text(step, words, context))
            .transpose()?
            .map_or("0".to_owned(), |text| text.to_string());
        *data += &format!("@data{step}:\n    .byte {}\n    .word {prompt}\n", choices.len());
        let mut code = String::new();
        for (place, choice) in choices.iter().enumerate() {
            *data +=
                &format!("    .word {}, @step{}\n", self.text(step, &choice.words, context)?, choice.target);
            if let Some(condition) = choice.condition {
                code += &format!(
                    "{}    eor #1\n    sta option_hidden+{place}\n",
                    self.test(condition, context.warnings)?
                );
            }
        }
        Ok(code + &call_with("choose", format!("@data{step}")))
    }

    fn check_record(&mut self, step: usize, check: &Check, context: &mut Context) -> Checked<String> {
        let name = match check.stat.and_then(|stat| self.engine.book.stats[stat].item.as_ref()) {
            Some(item) => context.name_of(item)?,
            None => (check.written_stat.text()?.to_owned(), check.written_stat.at.clone()),
        };
        let name = self.texts.plain(name, context)?;
        let (count, faces_or_routine) = match &check.roll {
            Roll::Sum { count, faces } => (*count, (faces - 1).to_string()),
            Roll::Formula(dice, at) => (DICE_BY_FORMULA, self.dice_routine(step, dice, at)?),
        };
        let numbers =
            [check.bonus, check.difficulty].into_iter().flat_map(|number| (number as i32).to_le_bytes());
        Ok(format!(
            "{}    .word {}, {}\n    .byte {}, {}, {}\n",
            byte_table(&format!("@data{step}"), numbers),
            self.noted(step, name),
            faces_or_routine,
            count,
            check.stat.map_or(NONE, |stat| self.engine.record.stat(stat)),
            u8::from(check.is_quiet)
        ))
    }
}
