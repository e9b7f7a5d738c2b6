//! Warns of each key that the model does not have, whether or not a game uses its item.

use rpg64_language::diagnostics::{Diagnostic, did_you_mean};

use super::View;
use super::format::AnyItem;
use super::json::Json;
use super::key::{Key, Shape, key_named};
use super::merge::{entries_of, split_key};

pub fn warn_of_item_keys(item: &Json, keys: &[Key], warnings: &mut Vec<Diagnostic>) {
    warn_of_keys(item, &[AnyItem::KEYS, keys].concat(), warnings);
}

pub fn warn_of_keys(object: &Json, keys: &[Key], warnings: &mut Vec<Diagnostic>) {
    warn_of_keys_beside_settings(object, keys, &[], warnings);
}

/// For a file that holds settings, whose author may have put one of them outside `settings`.
pub fn warn_of_keys_beside_settings(
    object: &Json,
    keys: &[Key],
    settings: &[Key],
    warnings: &mut Vec<Diagnostic>,
) {
    for member in object.as_object().map(|object| object.all_written()).unwrap_or_default() {
        let name = split_key(member).map_or(member.key.as_str(), |(name, _)| name);
        match key_named(keys, name).map(|key| key.shape) {
            Some(Shape::List(Shape::Object(inner))) => {
                for entry in entries_of(&member.value).unwrap_or_default() {
                    warn_of_keys(entry, inner, warnings);
                }
            }
            // The settings check the objects beside them.
            Some(Shape::Object(inner)) if settings.is_empty() => warn_of_keys(&member.value, inner, warnings),
            Some(_) => {}
            None if key_named(settings, name).is_some() => {
                warnings.push(member.key_at.warning(format!("unknown key `{name}`; put it in `settings`")));
            }
            None => warnings.push(member.key_at.warning(format!("unknown key `{name}`{}", hint(name, keys)))),
        }
    }
}

/// The end of a message about an unknown key: the nearest known one, or else all that have an effect.
pub fn hint(name: &str, keys: &[Key]) -> String {
    let near = did_you_mean(name, keys.iter().map(|key| key.name));
    if !near.is_empty() {
        return near;
    }
    let useful = keys.iter().filter(|key| !matches!(key.shape, Shape::Unused)).map(|key| key.name);
    format!("; the known ones are {}", Vec::from_iter(useful).join(", "))
}
