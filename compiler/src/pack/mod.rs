//! Loads packs into one catalogue of items, texts, settings and scenarios.
//!
//! It knows no kind of item. Features declare theirs with [`kind!`], and loading takes them as a [`Model`].

mod amendment;
mod assets;
mod collection;
mod field;
mod files;
mod format;
mod includes;
mod items;
mod json;
mod key;
mod kind;
mod layout;
mod locale;
pub mod looks;
mod lookup;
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

pub use amendment::Amendment;
pub use field::Field;
pub use files::may_read;
use files::{Folder, PackFile};
pub use format::PackSettings;
use format::{Collection, FileOfItems, Manifest, Scene};
pub use items::Entry;
use items::Items;
pub use json::{Json, parse as parse_json};
pub use key::{Key, Purpose, Shape};
pub use kind::{Declaration, Kind, View};
pub(crate) use kind::{keys, kind, settings, shape};
pub use layout::Layout;
use locale::Locale;
pub use model::Model;
use patches::Patches;
pub use schema::schema;
use settings::Settings;
pub use text::{decode, read_limited};
pub use unknown::warn_of_keys;

pub const DEFAULT_LANGUAGE: &str = "en";
/// Enough for every warning and every error that is shown, with room for repeats.
const MAX_HINTS: usize = 3 * MAX_SHOWN;

#[derive(Clone)]
pub struct Catalogue {
    model: &'static Model,
    /// For every routine made from these packs.
    pub goal: Goal,
    /// That of the setting, until the command line replaces it.
    pub layout: Layout,
    /// The game did not fit, so its parts may grow if that leaves more memory.
    pub is_short_of_memory: bool,
    items: Items,
    locale: Locale,
    settings: Settings,
    /// Each with the stem of its file's name, in load order.
    pub scenarios: Vec<(String, Location)>,
    /// Stats Engine's files under `scenes/`, in load order.
    scenes: Vec<Scene>,
    /// The files under `map_events/`, in load order, each with the rest of its path.
    pub map_events: Vec<(String, Json)>,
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
        model: &'static Model,
        paths: &[PathBuf],
        language: &str,
        settings: &[(String, String)],
        further_faults: impl FnOnce(&mut Source) -> Option<Diagnostic>,
        warnings: &mut Vec<Diagnostic>,
    ) -> Checked<Self> {
        let folders = order::in_dependency_order(paths, warnings)?;
        let mut catalogue = Self {
            model,
            goal: Goal::default(),
            is_short_of_memory: false,
            layout: Layout::default(),
            items: Items::default(),
            locale: Locale::default(),
            settings: Settings::new(&model.settings),
            scenarios: scenes::scenarios(&folders),
            scenes: Vec::new(),
            map_events: Vec::new(),
            folders: Vec::new(),
            homes: HashMap::new(),
            hints_given: Cell::new(0),
        };
        let (mut patches, mut outcomes) = (Patches::new(model), Vec::new());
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
        let layout =
            PackSettings::layout(&catalogue).and_then(|name| name.one_of("layout", Layout::NAMES).ok());
        catalogue.layout = layout.map_or(Layout::default(), |number| Layout::ALL[number]);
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
        if FileOfItems::of(&contents).tiled_version().is_given() {
            return Ok(());
        }
        let is_scene =
            !FileOfItems::of(&contents).kind().is_given() && Scene::of(&contents).name().is_given();
        match Vec::from_iter(file.path.split('/'))[..] {
            [order::MANIFEST] => self.settings.add_manifest(&Manifest::of(&contents), warnings),
            [.., "collection.json"] => self.settings.add_collection(&Collection::of(&contents), warnings),
            ["patches", name] => patches.add_file(paths::stem_and_extension(name).0, &contents, warnings),
            ["patches", kind, ..] => patches.add_file(kind, &contents, warnings),
            ["map_events", ref rest @ ..] if !FileOfItems::of(&contents).kind().is_given() => {
                self.map_events.push((rest.join("/"), contents.clone()));
                Ok(())
            }
            ["scenes", ..] if is_scene => {
                self.add_scene(Scene::of(&contents), warnings);
                Ok(())
            }
            _ => self.items.define(&FileOfItems::of(&contents), self.model, pack, warnings),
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

    /// For `settings!` alone. The setting now counts as used.
    pub fn declared_setting(&self, key: &str) -> Option<&Json> {
        self.settings.get(key)
    }

    pub fn amend<K: Kind>(&mut self, changes: Amendment<K>) -> Checked<()> {
        self.items.amend::<K>(changes.written()?)
    }
}
