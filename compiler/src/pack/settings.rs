//! The settings of manifests, collections and the command line.

use std::cell::Cell;
use std::collections::BTreeMap;

use rpg64_language::diagnostics::{Checked, Diagnostic, Location};

use super::json::Json;
use super::model::{Key, SETTINGS, Shape, key_named};
use super::unknown;

#[derive(Clone)]
struct Setting {
    value: Json,
    /// Where it is named. `None` for a title that is only a pack's name, which a game is free to ignore.
    key_at: Option<Location>,
    was_read: Cell<bool>,
}

#[derive(Clone, Default)]
pub struct Settings(BTreeMap<&'static str, Setting>);

impl Settings {
    /// A blank value counts as left out.
    pub fn get(&self, key: &str) -> Option<&Json> {
        let setting = self.0.get(key)?;
        setting.was_read.set(true);
        Some(&setting.value).filter(|value| value.text().is_ok() && !value.is_blank())
    }

    /// Those that have a value which nothing has read.
    pub fn unread(&self) -> impl Iterator<Item = (&'static Key, &Location)> {
        SETTINGS.iter().filter_map(|key| {
            let Setting { value, key_at, was_read } = self.0.get(key.name)?;
            let is_unread = !was_read.get() && !value.is_null() && !value.is_blank();
            Some((key, key_at.as_ref().filter(|_| is_unread)?))
        })
    }

    pub fn start_pack(&mut self, folder: &str) {
        self.name_pack(&Json::literal(folder, &Location::whole("the name of the pack's folder", folder)));
    }

    fn name_pack(&mut self, name: &Json) {
        self.0.insert("title", Setting { value: name.clone(), key_at: None, was_read: Cell::new(false) });
    }

    /// A manifest or a collection, with the keys that it may have.
    pub fn add_file(&mut self, file: &Json, keys: &[Key], warnings: &mut Vec<Diagnostic>) -> Checked<()> {
        unknown::warn_of_keys(file, keys, warnings);
        if let Some(name) = file.get("name") {
            name.text()?;
            self.name_pack(name);
        }
        if let Some(entry) = file.object()?.member("entry") {
            let key = if entry.value.as_object().is_some() { "entry" } else { "entry.scene" };
            self.set(key, &entry.key_at, &entry.value, warnings)?;
        }
        for member in
            file.get("settings").map(Json::object).transpose()?.iter().flat_map(|all| all.all_written())
        {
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
        let Some(key) = key_named(SETTINGS, &name) else {
            warnings.push(at.warning(format!("unknown setting `{name}`{}", unknown::hint(&name, SETTINGS))));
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
        let earlier = self.0.insert(key.name, setting).and_then(|earlier| earlier.key_at);
        if earlier.is_some_and(|earlier| earlier.file_id() == at.file_id()) {
            warnings.push(at.warning(format!("`{name}` is given twice; this value replaces the first")));
        }
        Ok(())
    }
}
