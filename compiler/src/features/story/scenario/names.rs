//! Finds scenes and scenarios by the names that authors call them.

use std::collections::BTreeMap;

use rpg64_language::diagnostics::{Checked, Diagnostic, did_you_mean};

use super::File;
use crate::pack::{Catalogue, Json};

/// One of the scenarios whose files have the same stem.
struct Namesake {
    scenario: usize,
    /// Its place in the order of loading.
    pack: usize,
    /// Inside its pack, with a `/` in front and no extension.
    path: String,
    scene: Option<usize>,
}

/// All keys are in lower case.
#[derive(Default)]
pub struct Names {
    scenes: BTreeMap<String, usize>,
    /// By the stems of their files.
    scenarios: BTreeMap<String, Vec<Namesake>>,
}

fn as_path(name: &str) -> String {
    let path = name.trim().to_lowercase().replace('\\', "/");
    format!("/{}", path.strip_suffix(".scenario").unwrap_or(&path))
}

impl Names {
    pub fn scene(&self, name: &str) -> Option<usize> {
        self.scenes.get(&name.trim().to_lowercase()).copied()
    }

    pub fn add_scene(&mut self, name: &str, scene: usize) {
        self.scenes.insert(name.trim().to_lowercase(), scene);
    }

    pub fn add_scenario(
        &mut self,
        scenario: usize,
        file: &File,
        scene: Option<usize>,
        catalogue: &Catalogue,
    ) {
        let pack = catalogue.pack_of(&file.at).unwrap_or_default();
        let path = as_path(catalogue.scenario_path(&file.at).unwrap_or(&file.name));
        self.scenarios.entry(file.name.clone()).or_default().push(Namesake { scenario, pack, path, scene });
    }

    /// By its stem, with as many of its folders as the author cares to give.
    /// One in `own_scene` goes before the others, then one of a later pack, then one in fewer folders.
    pub fn scenario(
        &self,
        name: &Json,
        own_scene: Option<usize>,
        warnings: &mut Vec<Diagnostic>,
    ) -> Checked<Option<usize>> {
        let path = as_path(name.text()?);
        let namesakes = self.scenarios.get(path.rsplit('/').next().unwrap_or_default()).into_iter().flatten();
        let mut found = Vec::from_iter(namesakes.filter(|namesake| namesake.path.ends_with(&path)));
        let rank = |namesake: &Namesake| (own_scene.is_some() && namesake.scene == own_scene, namesake.pack);
        let best = found.iter().map(|namesake| rank(namesake)).max();
        found.retain(|namesake| Some(rank(namesake)) == best);
        // Of equals, the last one counts, as with items.
        found.reverse();
        found.sort_by_key(|namesake| namesake.path.matches('/').count());
        if let [chosen, other, ..] = found[..]
            && chosen.path != path
        {
            let [chosen, other] = [chosen, other].map(|namesake| &namesake.path[1..]);
            let message = format!(
                "this is taken for `{chosen}`, but could also be `{other}`; write the one that you mean"
            );
            warnings.push(name.at.warning(message));
        }
        Ok(found.first().map(|namesake| namesake.scenario))
    }

    pub fn hint_for_scenario(&self, name: &str) -> String {
        did_you_mean(name, self.scenarios.keys())
    }

    pub fn hint_for_scene(&self, name: &str) -> String {
        did_you_mean(name, self.scenes.keys().chain(self.scenarios.keys()))
    }
}
