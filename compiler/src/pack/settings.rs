//! The settings of manifests, collections and the command line.

use std::cell::Cell;
use std::collections::BTreeMap;

use rpg64_language::diagnostics::{Checked, Diagnostic, Location};

use super::format::{Collection, Manifest, PackSettings};
use super::json::Json;
use super::key::{Key, Shape, key_named};
use super::{Field, View, unknown};

#[derive(Clone)]
struct Setting {
    value: Json,
    /// Where it is named. `None` for a title that is only a pack's name, which a game is free to ignore.
    key_at: Option<Location>,
    was_read: Cell<bool>,
}

#[derive(Clone)]
pub struct Settings {
    declared: &'static [Key],
    given: BTreeMap<&'static str, Setting>,
}

impl Settings {
    pub fn new(declared: &'static [Key]) -> Self {
        Self { declared, given: BTreeMap::new() }
    }

    /// A blank value counts as left out.
    pub fn get(&self, key: &str) -> Option<&Json> {
        let setting = self.given.get(key)?;
        setting.was_read.set(true);
        Some(&setting.value).filter(|value| value.text().is_ok() && !value.is_blank())
    }

    /// Those that have a value which nothing has read.
    pub fn unread(&self) -> impl Iterator<Item = (&'static Key, &Location)> {
        self.declared.iter().filter_map(|key| {
            let Setting { value, key_at, was_read } = self.given.get(key.name)?;
            let is_unread = !was_read.get() && !value.is_null() && !value.is_blank();
            Some((key, key_at.as_ref().filter(|_| is_unread)?))
        })
    }

    pub fn start_pack(&mut self, folder: &str) {
        self.name_pack(&Json::literal(folder, &Location::whole("the name of the pack's folder", folder)));
    }

    fn name_pack(&mut self, name: &Json) {
        self.given.insert(
            PackSettings::TITLE,
            Setting { value: name.clone(), key_at: None, was_read: Cell::new(false) },
        );
    }

    pub fn add_manifest(&mut self, file: &Manifest, warnings: &mut Vec<Diagnostic>) -> Checked<()> {
        unknown::warn_of_keys_beside_settings(file, Manifest::KEYS, self.declared, warnings);
        file.object()?;
        self.add(file.name(), file.entry(), file.settings(), warnings)
    }

    pub fn add_collection(&mut self, file: &Collection, warnings: &mut Vec<Diagnostic>) -> Checked<()> {
        unknown::warn_of_keys_beside_settings(file, Collection::KEYS, self.declared, warnings);
        file.object()?;
        self.add(file.name(), file.entry(), file.settings(), warnings)
    }

    fn add(
        &mut self,
        name: Field,
        entry: Field,
        settings: Field,
        warnings: &mut Vec<Diagnostic>,
    ) -> Checked<()> {
        if let Some(name) = name.get() {
            name.text()?;
            self.name_pack(name);
        }
        if let Some(given) = entry.member() {
            let key = if given.value.as_object().is_some() { entry.name } else { PackSettings::ENTRY_SCENE };
            self.set(key, &given.key_at, &given.value, warnings)?;
        }
        for member in settings.get().map(Json::object).transpose()?.iter().flat_map(|all| all.all_written()) {
            self.set(&member.key, &member.key_at, &member.value, warnings)?;
        }
        Ok(())
    }

    /// An object gives several: `"stats": { "player": "hero" }` is `stats.player`.
    pub fn set(
        &mut self,
        name: &str,
        at: &Location,
        value: &Json,
        warnings: &mut Vec<Diagnostic>,
    ) -> Checked<()> {
        let name = name.trim().to_lowercase();
        if let Some(group) = value.as_object() {
            return group.all_written().into_iter().try_for_each(|member| {
                self.set(&format!("{name}.{}", member.key), &member.key_at, &member.value, warnings)
            });
        }
        let Some(key) = key_named(self.declared, &name) else {
            warnings
                .push(at.warning(format!("unknown setting `{name}`{}", unknown::hint(&name, self.declared))));
            return Ok(());
        };
        if !value.is_null() && !value.is_blank() {
            value.text()?;
            if let Shape::Word(words) = key.shape
                && value.one_of("word", words).is_err()
            {
                warnings.push(
                    value.at.warning(format!("this has no effect: `{name}` takes `{}`", words.join("`, `"))),
                );
            }
        }
        let setting = Setting { value: value.clone(), key_at: Some(at.clone()), was_read: Cell::new(false) };
        let earlier = self.given.insert(key.name, setting).and_then(|earlier| earlier.key_at);
        if earlier.is_some_and(|earlier| earlier.file_id() == at.file_id()) {
            warnings.push(at.warning(format!("`{name}` is given twice; this value replaces the first")));
        }
        Ok(())
    }
}
