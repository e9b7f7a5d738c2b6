//! Collects the scenarios of all packs, and Stats Engine's files that describe scenes.

use std::collections::HashSet;

use rpg64_language::diagnostics::{Diagnostic, Location};

use super::files::{Folder, PackFile};
use super::format::Scene;
use super::{Catalogue, Json, View, paths, unknown};

/// Each with its stem, in load order. One replaces an earlier pack's whose path is its own or ends in it.
pub fn scenarios(folders: &[Folder]) -> Vec<(String, Location)> {
    let mut scenarios: Vec<&PackFile> = Vec::new();
    for folder in folders {
        let own = Vec::from_iter(folder.files.iter().filter(|file| file.path.ends_with(".scenario")));
        let own_paths: HashSet<&str> = own.iter().map(|file| file.path.as_str()).collect();
        scenarios.retain(|earlier| {
            let mut endings =
                std::iter::successors(Some(earlier.path.as_str()), |path| Some(path.split_once('/')?.1));
            !endings.any(|ending| own_paths.contains(ending))
        });
        scenarios.extend(own);
    }
    let named = |file: &PackFile| (paths::stem_and_extension(&file.path).0.to_owned(), file.contents.clone());
    scenarios.into_iter().map(named).collect()
}

impl Catalogue {
    pub(super) fn add_scene(&mut self, file: Scene, warnings: &mut Vec<Diagnostic>) {
        unknown::warn_of_keys(&file, Scene::KEYS, warnings);
        self.scenes.push(file);
    }

    /// In load order: a scene's name, and the scenario that plays if no scenario names that scene.
    pub fn default_scenarios(&self) -> Vec<(Json, Json)> {
        let of_scene =
            |file: &Scene| Some((file.name().get()?.clone(), file.default_scenario().filled()?.clone()));
        self.scenes.iter().filter_map(of_scene).collect()
    }
}
