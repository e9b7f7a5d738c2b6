//! What a saved game needs of a story: names for its flags, scenes and texts, and where each scenario starts.

use std::collections::BTreeMap;

use rpg64_assembler::code::Expr;
use rpg64_language::Range;
use rpg64_language::diagnostics::Checked;

use super::Story;
use super::scenario::{Command, FLAG_NUMBERS, STORED_NUMBERS};
use super::steps::NO_SCENE;
use super::table::Kind;
use crate::features::naming::{Naming, Values};
use crate::features::parts::{PartNumber, RESIDENT};

/// A way into the middle of a scenario that lies in many parts, so that loading need not go through them all.
pub struct Shortcut {
    /// As the rules' `Scenario`.
    pub scenario: usize,
    pub part: PartNumber,
    /// The scenario's first `Place` step in that part.
    pub place: Expr,
}

impl Shortcut {
    pub const TABLE: &str = "place_shortcuts";
}

impl Story {
    /// Those of each scenario are in the order of their parts. Its first part needs none.
    pub fn shortcuts(&self) -> Vec<Shortcut> {
        let in_parts = self.tables.iter().filter(|table| table.part != RESIDENT);
        let ways = in_parts.filter_map(|table| {
            let scenario = self.marked_scenarios.binary_search(&table.scenario?).ok()?;
            Some(Shortcut { scenario, part: table.part, place: table.first(Kind::Place)? })
        });
        let mut last_scenario = None;
        ways.filter(|way| last_scenario.replace(way.scenario) == Some(way.scenario)).collect()
    }

    /// What conditions must be ready for. A save may bring a value that no line of this build sets.
    pub(super) fn flag_range(&self, flag: usize) -> Range {
        match self.has_saves {
            true => STORED_NUMBERS,
            false => self.script.flags[flag].range(),
        }
    }

    pub(super) fn name_saved_state(&self, naming: &mut Naming) {
        let script = &self.script;
        let marked = self.marked_scenarios.iter().map(|number| &script.scenarios[*number].name);
        naming.count("Scenario", 0, marked);
        naming.path("is_played").index = Some("Scenario");

        naming.count("Flag", 0, script.flags.iter().map(|flag| &flag.name));
        // Unlike ids, texts that differ in case are not the same.
        let texts = script.flag_texts.iter().map(|text| text.escape_unicode().to_string());
        naming.name("FlagText", texts, Values::Counted { first: FLAG_NUMBERS.start() - 1, step: -1 });
        naming.path("flags").index = Some("Flag");
        naming.path("flags").values = Some("FlagText");

        naming.count("Variable", 0, &script.variables);
        naming.path("script_variables").index = Some("Variable");
        naming.list("Text", self.texts_that_state_holds());
        naming.list("Step", self.scenes_that_may_follow());
        naming.path("next_scene").values = Some("Step");
        naming.path("check.dice").is_left_out = true;
        naming.path("script_numbers").index = Some("Variable");
        naming.path("script_numbers").values = Some("FlagText");
        naming.others.extend(["next_scene", "script_variables", "script_numbers"]);
    }

    fn texts_that_state_holds(&self) -> Vec<(String, Expr)> {
        let mut of_checks = BTreeMap::new();
        let mut texts =
            Vec::from(["success", "failure"].map(|name| (name.to_owned(), self.words[name].into())));
        for scenario in self.scenarios().into_iter().map(|number| &self.script.scenarios[number]) {
            for (step, written) in self.step_texts.range(scenario.steps.clone()) {
                match &self.script.steps[*step].command {
                    Command::SetVariable { variable, .. } => {
                        let name = format!("{} of {}", self.script.variables[*variable], scenario.name);
                        texts.push((name, written[0].into()));
                    }
                    Command::Check(check, _) => {
                        let stat = check.written_stat.text().unwrap_or_default().to_lowercase();
                        of_checks.insert((format!("check of {stat}"), written[0].to_string()), written[0]);
                    }
                    _ => {}
                }
            }
        }
        texts.extend(of_checks.into_iter().map(|((name, _), text)| (name, text.into())));
        texts.extend(self.shown.lasting.iter().map(|(name, text)| (name.clone(), (*text).into())));
        texts
    }

    /// Each scene, and the rest of it after each of its scenarios.
    fn scenes_that_may_follow(&self) -> Vec<(String, Expr)> {
        let script = &self.script;
        let scenes = self
            .scenes
            .iter()
            .map(|scene| (script.scenes[*scene].name.clone(), self.script.scene_label(*scene)));
        let rests = self.scene_rests.iter().map(|(scenario, rest)| {
            (format!("what follows {}", script.scenarios[*scenario].name), rest.clone())
        });
        scenes.chain(rests).collect()
    }

    /// For each of the rules' `Scenario`. One that cannot be reached has no steps.
    pub fn scenario_starts(&self) -> Vec<Expr> {
        let reached = self.scenarios();
        let start = |number: &usize| match reached.contains(number) {
            true => self.scenario_start(*number),
            false => NO_SCENE.into(),
        };
        self.marked_scenarios.iter().map(start).collect()
    }

    /// Whether any scenario has a `save_allowed`, so that a game is saved only where one says so.
    pub fn limits_saving(&self) -> bool {
        self.script.scenarios.iter().any(|scenario| scenario.save_allowed.is_some())
    }

    /// It is enough that one of its scenarios does.
    pub fn scene_allows_saving(&self, scene: usize) -> Checked<bool> {
        let mut scenarios = self.script.scenes[scene].scenarios.iter();
        scenarios
            .try_fold(false, |allows, number| Ok(self.script.scenarios[*number].allows_saving()? || allows))
    }

    /// For each of the rules' `Scenario`.
    pub fn scenarios_allow_saving(&self) -> Checked<Vec<bool>> {
        let mut allows = vec![false; self.script.scenarios.len()];
        for (number, scene) in self.script.scenes.iter().enumerate() {
            if self.scene_allows_saving(number)? {
                scene.scenarios.iter().for_each(|scenario| allows[*scenario] = true);
            }
        }
        Ok(self.marked_scenarios.iter().map(|number| allows[*number]).collect())
    }

    /// In any one choice.
    pub fn most_conditional_options(&self) -> usize {
        let count = |command: &Command| match command {
            Command::Choose { choices, .. } => {
                choices.iter().filter(|choice| choice.condition.is_some()).count()
            }
            _ => 0,
        };
        self.script.steps.iter().map(|step| count(&step.command)).max().unwrap_or(0)
    }
}
