//! Scenes: which scenarios play in each, and where a story starts.

use std::collections::BTreeSet;

use rpg64_assembler::code::Expr;
use rpg64_language::diagnostics::Checked;

use super::{Command, File, Manner, Origin, Scenario, Script};
use crate::emit::assembly::label_for;
use crate::pack::{Catalogue, Json};

pub struct Scene {
    pub name: String,
    /// In the order in which they play.
    pub scenarios: Vec<usize>,
    /// No header names it: it stands for one scenario that was asked for by name.
    is_implied: bool,
}

impl Script {
    /// With every scene and scenario, but no steps or conditions yet.
    pub(super) fn with_scenes(files: &[File], catalogue: &Catalogue) -> Checked<Self> {
        let (mut script, mut scenes) = (Self::default(), Vec::new());
        for (number, file) in files.iter().enumerate() {
            let name = file.header.scene.as_ref().map(Json::text).transpose()?;
            let scene = name.map(|name| script.add_to_scene(name, number));
            if matches!(file.origin, Origin::Written) {
                script.names.add_scenario(number, file, scene, catalogue);
            }
            script.scenarios.push(Scenario {
                name: file.name.clone(),
                steps: 0..0,
                condition: None,
                after: None,
                is_one_run: file.header.is_one_run,
                save_allowed: file.header.save_allowed.clone(),
                is_borrowed: false,
                is_written: matches!(file.origin, Origin::Written),
                is_an_opening: matches!(file.origin, Origin::Opening(_)),
            });
            scenes.push(scene);
        }
        script.link_afters(files, &scenes)?;
        script.put_in_order(files, &scenes);
        script.add_default_scenarios(catalogue)?;
        for (number, file) in files.iter().enumerate() {
            if let Origin::Opening(name) = &file.origin {
                script.open_scene_with(name, number)?;
            }
        }
        Ok(script)
    }

    /// The scene gets a scenario before all its others. If there is none of that name, one is made.
    fn open_scene_with(&mut self, name: &Json, opening: usize) -> Checked<()> {
        let found = self.find_scene(name)?;
        if let Some(scene) = found.filter(|scene| !self.scenes[*scene].is_implied) {
            self.scenes[scene].scenarios.insert(0, opening);
            return Ok(());
        }
        let rest = found.map(|scene| self.scenes[scene].scenarios[0]);
        self.names.add_scene(name.text()?, self.scenes.len());
        let scenarios = [opening].into_iter().chain(rest).collect();
        self.scenes.push(Scene { name: name.text()?.to_owned(), scenarios, is_implied: false });
        Ok(())
    }

    /// Stats Engine enters a scene again after a battle. This gives the scene that a step plays in, unless its
    /// scenario would only lead there again, or says itself where to go on.
    pub fn scene_to_enter_again(&self, step: usize) -> Option<usize> {
        let number = self.scenarios.iter().position(|scenario| scenario.steps.contains(&step))?;
        let scenario = &self.scenarios[number];
        let leads_on = self.steps[scenario.steps.clone()].iter().any(|step| match &step.command {
            Command::SwitchScene(_) => true,
            Command::Errand(errand) => errand.manner == Manner::Leaves,
            _ => false,
        });
        let is_guarded = scenario.is_one_run || scenario.condition.is_some();
        self.scenes
            .iter()
            .position(|scene| !scene.is_implied && scene.scenarios.contains(&number))
            .filter(|_| is_guarded && !leads_on)
    }

    /// The address of a scene's first step.
    pub fn scene_label(&self, scene: usize) -> Expr {
        match self.scenes[scene].scenarios[..] {
            [only] => self.scenario_label(only).into(),
            _ => label_for("scene", scene, &self.scenes[scene].name).into(),
        }
    }

    pub fn scenario_label(&self, scenario: usize) -> String {
        label_for("scenario", scenario, &self.scenarios[scenario].name)
    }

    /// A scene's own file may name what plays if no header names that scene. A later pack's goes first.
    fn add_default_scenarios(&mut self, catalogue: &Catalogue) -> Checked<()> {
        for (name, default) in catalogue.default_scenarios().iter().rev() {
            if self.names.scene(name.text()?).is_some() {
                continue;
            }
            match self.names.scenario(default, None, &mut self.warnings)? {
                Some(scenario) => {
                    let scene = self.scene_of_only(scenario);
                    self.names.add_scene(name.text()?, scene);
                }
                None => {
                    self.warnings.push(default.at.warning("there is no such scenario, so this is skipped"))
                }
            }
        }
        Ok(())
    }

    fn add_to_scene(&mut self, name: &str, scenario: usize) -> usize {
        let scene = self.names.scene(name).unwrap_or(self.scenes.len());
        if scene == self.scenes.len() {
            self.names.add_scene(name, scene);
            self.scenes.push(Scene { name: name.to_owned(), scenarios: Vec::new(), is_implied: false });
        }
        self.scenes[scene].scenarios.push(scenario);
        scene
    }

    /// The scene of that name, else one for the scenario of that name.
    pub(super) fn find_scene(&mut self, name: &Json) -> Checked<Option<usize>> {
        if let Some(scene) = self.names.scene(name.text()?) {
            return Ok(Some(scene));
        }
        let scenario = self.names.scenario(name, None, &mut self.warnings)?;
        Ok(scenario.map(|scenario| self.scene_of_only(scenario)))
    }

    /// As `find_scene`, for a name that must exist.
    pub fn entry(&mut self, name: &Json) -> Checked<usize> {
        let text = name.text()?.trim();
        self.find_scene(name)?.ok_or_else(|| {
            name.at
                .error(format!("there is no scene or scenario `{text}`{}", self.names.hint_for_scene(text)))
        })
    }

    /// The first scene that no scenario switches to, else the first scene.
    /// With no scenes it is the first scenario, or the one that leads to that.
    pub fn default_entry(&mut self) -> Option<usize> {
        let led_to = BTreeSet::from_iter(self.switches(0..self.steps.len()));
        let named = Vec::from_iter((0..self.scenes.len()).filter(|scene| !self.scenes[*scene].is_implied));
        if let Some(first) = named.first() {
            return Some(*named.iter().find(|scene| !led_to.contains(scene)).unwrap_or(first));
        }
        let first = self.scenarios.iter().position(|scenario| !scenario.is_borrowed)?;
        let first = self.scene_of_only(first);
        let followers = BTreeSet::from_iter(led_to.iter().map(|scene| self.scenes[*scene].scenarios[0]));
        let leads_to_first = |scenario: &usize| {
            let next = Vec::from_iter(self.switches(self.scenarios[*scenario].steps.clone()));
            self.scenes_from(&next).contains(&first)
        };
        let beginning =
            (0..self.scenarios.len()).filter(|scenario| !followers.contains(scenario)).find(leads_to_first);
        Some(beginning.map_or(first, |scenario| self.scene_of_only(scenario)))
    }

    pub fn scene_of_only(&mut self, scenario: usize) -> usize {
        let known = self.scenes.iter().position(|scene| scene.is_implied && scene.scenarios[0] == scenario);
        known.unwrap_or_else(|| {
            let name = self.scenarios[scenario].name.clone();
            self.scenes.push(Scene { name, scenarios: vec![scenario], is_implied: true });
            self.scenes.len() - 1
        })
    }

    fn switches(&self, steps: std::ops::Range<usize>) -> impl Iterator<Item = usize> {
        self.steps[steps]
            .iter()
            .flat_map(|step| match &step.command {
                Command::SwitchScene(next) => next.as_slice(),
                Command::Errand(errand) => errand.plan.as_ref().map_or(&[][..], |plan| &plan.scenes),
                _ => &[],
            })
            .copied()
    }

    /// The scenes that these lead to, themselves included.
    pub fn scenes_from(&self, entries: &[usize]) -> BTreeSet<usize> {
        let (mut found, mut pending) = (BTreeSet::new(), entries.to_vec());
        while let Some(scene) = pending.pop() {
            if found.insert(scene) {
                let scenarios =
                    self.scenes[scene].scenarios.iter().map(|scenario| &self.scenarios[*scenario]);
                pending.extend(scenarios.flat_map(|scenario| self.switches(scenario.steps.clone())));
            }
        }
        found
    }
}
