//! Scenes: which scenarios play in each, and where a story starts.

use std::collections::BTreeSet;

use rpg64_language::diagnostics::Checked;

use super::{Command, File, Scenario, Script};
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
            script.names.add_scenario(number, file, scene, catalogue);
            script.scenarios.push(Scenario {
                name: file.name.clone(),
                steps: 0..0,
                condition: None,
                after: None,
                is_one_run: file.header.is_one_run,
                save_allowed: file.header.save_allowed.clone(),
            });
            scenes.push(scene);
        }
        script.link_afters(files, &scenes)?;
        script.put_in_order(files, &scenes);
        script.add_default_scenarios(catalogue)?;
        Ok(script)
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
        let first = (!self.scenarios.is_empty()).then(|| self.scene_of_only(0))?;
        let followers = BTreeSet::from_iter(led_to.iter().map(|scene| self.scenes[*scene].scenarios[0]));
        let leads_to_first = |scenario: &usize| {
            let next = Vec::from_iter(self.switches(self.scenarios[*scenario].steps.clone()));
            self.scenes_from(&next).contains(&first)
        };
        let beginning =
            (0..self.scenarios.len()).filter(|scenario| !followers.contains(scenario)).find(leads_to_first);
        Some(beginning.map_or(first, |scenario| self.scene_of_only(scenario)))
    }

    fn scene_of_only(&mut self, scenario: usize) -> usize {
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
            .filter_map(|step| if let Command::SwitchScene(next) = step.command { next } else { None })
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
