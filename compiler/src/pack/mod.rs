//! Loads packs into one catalogue of items, texts, settings and scenarios.

mod assets;
mod files;
mod includes;
mod items;
mod json;
mod locale;
pub mod looks;
mod merge;
mod model;
mod object;
mod order;
mod patches;
mod paths;
mod review;
mod scenes;
mod schema;
mod settings;
mod text;
mod unknown;
mod unused;

use std::cell::Cell;
use std::collections::HashMap;
use std::path::PathBuf;

use rpg64_backend::optimise::Goal;
use rpg64_language::diagnostics::{Checked, Diagnostic, Location, MAX_SHOWN, did_you_mean, gather};

pub use files::may_read;
use files::{Folder, PackFile};
pub use items::Entry;
use items::Items;
pub use json::Json;
use locale::Locale;
pub use model::{MAX_EXP, MAX_RADIUS, Purpose};
use patches::Patches;
pub use schema::schema;
use settings::Settings;
pub use text::{decode, read_limited};

pub const DEFAULT_LANGUAGE: &str = "en";
/// Enough for every warning and every error that is shown, with room for repeats.
const MAX_HINTS: usize = 3 * MAX_SHOWN;

#[derive(Clone, Default)]
pub struct Catalogue {
    /// For every routine made from these packs.
    pub goal: Goal,
    items: Items,
    locale: Locale,
    settings: Settings,
    /// Each with the stem of its file's name, in load order.
    pub scenarios: Vec<(String, Location)>,
    /// Stats Engine's files under `scenes/`, in load order.
    scenes: Vec<Json>,
    /// In load order.
    folders: Vec<Folder>,
    /// By `Location::file_id`: the pack's place in `folders`, and the file's path in the pack.
    homes: HashMap<usize, (usize, String)>,
    hints_given: Cell<usize>,
}

/// The catalogue and the warnings, while a feature reads its part.
pub struct Source<'a> {
    pub catalogue: &'a Catalogue,
    pub warnings: &'a mut Vec<Diagnostic>,
}

impl Catalogue {
    /// A later pack's item, text, setting or scenario replaces an earlier one's, and `settings` replace those.
    ///
    /// If a file is faulty, `further_faults` is asked for those that only a feature can find.
    pub fn load(
        paths: &[PathBuf],
        language: &str,
        settings: &[(String, String)],
        further_faults: impl FnOnce(&mut Source) -> Option<Diagnostic>,
        warnings: &mut Vec<Diagnostic>,
    ) -> Checked<Self> {
        let folders = order::in_dependency_order(paths, warnings)?;
        let mut catalogue = Self { scenarios: scenes::scenarios(&folders), ..Self::default() };
        let (mut patches, mut outcomes) = (Patches::default(), Vec::new());
        for (pack, folder) in folders.iter().enumerate() {
            catalogue.settings.start_pack(&folder.name);
            catalogue
                .homes
                .extend(folder.files.iter().map(|file| (file.contents.file_id(), (pack, file.path.clone()))));
            let data = folder.files.iter().filter(|file| file.path.ends_with(".json"));
            // A kind's folder of patches goes before its single file, though it sorts after.
            let (single, others): (Vec<_>, Vec<_>) =
                data.partition(|file| paths::folder_of(&file.path) == "patches");
            for file in others.into_iter().chain(single) {
                outcomes.push(catalogue.add_file(file, pack, &mut patches, warnings));
            }
            warnings.extend(folder.skipped.iter().cloned());
            outcomes.extend(folder.unreadable.iter().cloned().map(Err));
        }
        catalogue.folders = folders;
        // With a file missing, these would warn of items that are in it.
        let warnings = if outcomes.iter().all(Result::is_ok) { warnings } else { &mut Vec::new() };
        outcomes.push(patches.resolve(&mut catalogue.items, warnings));
        if let Err(first) = gather(outcomes) {
            let further = further_faults(&mut Source { catalogue: &catalogue, warnings });
            return Err(first.and(catalogue.reviewed(false).1).and(further));
        }
        catalogue.locale = Locale::read(&catalogue.folders, language, warnings);
        for (key, value) in settings {
            let at = Location::whole(format!("--set {key}"), value);
            catalogue.settings.set(key, &at, &Json::literal(value, &at), warnings)?;
        }
        Ok(catalogue)
    }

    fn add_file(
        &mut self,
        file: &PackFile,
        pack: usize,
        patches: &mut Patches,
        warnings: &mut Vec<Diagnostic>,
    ) -> Checked<()> {
        let contents = json::parse(&file.contents)?;
        match Vec::from_iter(file.path.split('/'))[..] {
            [order::MANIFEST] => self.settings.add_file(&contents, model::MANIFEST, warnings),
            [.., "collection.json"] => self.settings.add_file(&contents, model::COLLECTION, warnings),
            ["patches", name] => patches.add_file(paths::stem_and_extension(name).0, &contents, warnings),
            ["patches", kind, ..] => patches.add_file(kind, &contents, warnings),
            ["scenes", ..] if !contents.has("Kind") && contents.has("name") => {
                self.add_scene(contents, warnings);
                Ok(())
            }
            _ => self.items.define(&contents, pack, warnings),
        }
    }

    /// The place in the load order of the pack in which this was written.
    pub fn pack_of(&self, at: &Location) -> Option<usize> {
        self.homes.get(&at.file_id()).map(|(pack, _)| *pack)
    }

    /// The path inside its pack of the scenario in which this was written, in lower case and with `/`.
    pub fn scenario_path(&self, at: &Location) -> Option<&str> {
        self.homes.get(&at.file_id()).map(|(_, path)| path.as_str())
    }

    /// As `did_you_mean`, until so many were given that no more will be shown. Each compares every known name.
    fn hint<T: AsRef<str>>(&self, name: &str, known: impl IntoIterator<Item = T>) -> String {
        self.hints_given.update(|count| count + 1);
        if self.hints_given.get() > MAX_HINTS { String::new() } else { did_you_mean(name, known) }
    }

    /// The setting now counts as used.
    pub fn setting(&self, key: &str) -> Option<&Json> {
        self.settings.get(key)
    }

    /// Lays `changes` over the item with their `Id`, or adds them as an item.
    pub fn amend(&mut self, kind: &'static str, changes: &serde_json::Value) -> Checked<()> {
        self.items.amend(kind, json::parse(&Location::whole("the command line", changes.to_string()))?)
    }

    /// The one loaded last.
    pub fn game(&self) -> Option<&Json> {
        self.items.of_kind("game").last().map(|entry| &entry.item)
    }

    pub fn all(&self, kind: &str) -> &[Entry] {
        self.items.of_kind(kind)
    }

    pub fn entry(&self, kind: &str, id: &str) -> Option<&Entry> {
        self.items.position(kind, id).map(|place| &self.all(kind)[place])
    }

    pub fn get(&self, kind: &str, id: &str) -> Option<&Json> {
        self.entry(kind, id).map(|entry| &entry.item)
    }

    /// The place in `all(kind)`. `used_at` is where the author wrote the id.
    pub fn position(&self, kind: &str, id: &str, used_at: &Location) -> Checked<usize> {
        self.items.position(kind, id).ok_or_else(|| {
            let ids = || self.all(kind).iter().map(|entry| &entry.id);
            let last_part = format!("/{id}");
            let in_a_folder = ids().find(|known| known.ends_with(&last_part));
            let hint = in_a_folder
                .map_or_else(|| self.hint(id, ids()), |known| format!("; did you mean `{known}`?"));
            used_at.error(format!("unknown {kind} `{id}`{hint}"))
        })
    }

    pub fn find(&self, kind: &str, id: &str, used_at: &Location) -> Checked<&Json> {
        Ok(&self.all(kind)[self.position(kind, id, used_at)?].item)
    }

    pub fn named_by(&self, kind: &str, id: &Json) -> Checked<&Json> {
        self.find(kind, id.text()?, &id.at)
    }
}
