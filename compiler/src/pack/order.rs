//! Reads manifests, and puts packs after those that they depend on.

use std::collections::BTreeMap;
use std::path::PathBuf;

use rpg64_language::diagnostics::{Checked, Diagnostic};

use super::files::Folder;
use super::format::Manifest;
use super::json::{self, Json};
use super::{View, collection};

pub const MANIFEST: &str = "manifest.json";
/// Mods of Stats Engine that are code, not data. So is every `*_base`.
const ENGINE_PARTS: [&str; 8] =
    ["stat_checks", "equipment", "battle_formulas", "rpg", "trading", "crafting", "ff_battle", "card_battle"];

struct Pack {
    folder: Folder,
    depends: Vec<Json>,
}

fn read_manifest(folder: Folder) -> Checked<(String, Pack)> {
    let Some(file) = folder.files.iter().find(|file| file.path == MANIFEST) else {
        return Ok((folder.name.to_lowercase(), Pack { folder, depends: Vec::new() }));
    };
    let manifest = Manifest::of(&json::parse(&file.contents)?);
    manifest.object()?;
    let id = manifest.id().get().map_or(Ok(folder.name.as_str()), Json::text)?.trim().to_lowercase();
    let depends = manifest.depends().list(usize::MAX)?.to_vec();
    Ok((id, Pack { folder, depends }))
}

/// Packs that do not depend on each other go by id, so the order given never matters.
pub fn in_dependency_order(paths: &[PathBuf], warnings: &mut Vec<Diagnostic>) -> Checked<Vec<Folder>> {
    let mut order = Order {
        waiting: BTreeMap::new(),
        entered: Vec::new(),
        placed: Vec::new(),
        mod_folders: Vec::new(),
        warnings,
    };
    for path in paths {
        let (id, mut pack) = read_manifest(Folder::open(path)?)?;
        if let Some(mods) = collection::mods_of(&pack.folder, path)? {
            pack.depends.extend(mods.needed);
            order.mod_folders.push(mods.folder);
        }
        if order.waiting.insert(id.clone(), pack).is_some() {
            return Err(Diagnostic::error(format!(
                "two packs have the id `{id}`; give each its own in {MANIFEST}"
            )));
        }
    }
    while let Some((id, pack)) = order.waiting.pop_first() {
        order.place(id, pack)?;
    }
    Ok(order.placed.into_iter().map(|(_, folder)| folder).collect())
}

struct Order<'a> {
    waiting: BTreeMap<String, Pack>,
    /// The chain of packs whose dependencies are being placed.
    entered: Vec<String>,
    placed: Vec<(String, Folder)>,
    /// Those of the collections among the packs.
    mod_folders: Vec<PathBuf>,
    warnings: &'a mut Vec<Diagnostic>,
}

impl Order<'_> {
    fn place(&mut self, id: String, pack: Pack) -> Checked<()> {
        self.entered.push(id.clone());
        for dependency in &pack.depends {
            let written = dependency.text()?.trim();
            let needed =
                written.split(['<', '>', '=', '^', '?', ' ']).next().unwrap_or_default().to_lowercase();
            if self.entered.contains(&needed) {
                let chain = self.entered.join(" -> ");
                return Err(dependency
                    .at
                    .error(format!("packs depend on each other in a loop: {chain} -> {needed}")));
            } else if self.placed.iter().any(|(placed, _)| *placed == needed) {
                continue;
            } else if let Some(given) = self.waiting.remove(&needed) {
                self.place(needed, given)?;
            } else if let Some(path) = collection::find(&self.mod_folders, &needed) {
                self.place(needed, read_manifest(Folder::open(&path)?)?.1)?;
            } else if let Some(built_in) = Folder::built_in(&needed) {
                self.place(needed, read_manifest(built_in)?.1)?;
            } else if !(written.ends_with('?')
                || needed.ends_with("_base")
                || ENGINE_PARTS.contains(&needed.as_str()))
            {
                self.warnings
                    .push(dependency.at.warning(format!("pack `{needed}` is neither given nor built in")));
            }
        }
        self.entered.pop();
        self.placed.push((id, pack.folder));
        Ok(())
    }
}
