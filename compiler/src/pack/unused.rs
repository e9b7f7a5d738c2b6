//! Reports what an author wrote and no reader asked for, once a game has been read.

use std::collections::HashSet;

use rpg64_language::diagnostics::{Diagnostic, Location};

use super::format::Scene;
use super::json::{Data, Json};
use super::key::{Key, Purpose, Shape};
use super::{Catalogue, View};

impl Catalogue {
    /// Call this when all has been read without an error. Items that nothing uses are a library, and are left
    /// alone, as are the built-in packs, which the author cannot change.
    pub fn unused(&self, purpose: Purpose) -> Vec<Diagnostic> {
        let is_game = purpose != Purpose::Rules;
        let mut survey = Survey { purpose, read: HashSet::new(), unread: Vec::new() };
        for kind in self.model.kinds.iter().filter(|kind| is_game || kind.is_of_rules) {
            let keys = &kind.keys;
            let items = self.items.of_kind(kind.name).iter().map(|entry| &entry.item);
            items.filter(|item| is_used(item, keys)).for_each(|item| survey.add(item, keys));
        }
        if is_game {
            self.scenes.iter().for_each(|scene| survey.add(scene, Scene::KEYS));
            survey.unread.extend(self.unshown_texts(purpose));
        }
        let Survey { read, unread, .. } = survey;
        let is_the_authors = |at: &Location| self.pack_of(at).is_some() && !self.is_built_in(at);
        let unread = unread.into_iter().filter(|(at, _)| !read.contains(&identity(at)) && is_the_authors(at));
        let mut warnings = Vec::from_iter(unread.map(|(at, message)| at.warning(message)));
        for (key, at) in self.settings.unread().filter(|(_, at)| is_game && !self.is_built_in(at)) {
            let why = why_unread(key, None, purpose);
            warnings
                .extend(why.map(|why| at.warning(format!("the setting `{}` has no effect{why}", key.name))));
        }
        warnings
    }

    fn is_built_in(&self, at: &Location) -> bool {
        self.pack_of(at).is_some_and(|pack| self.folders[pack].is_built_in())
    }

    fn unshown_texts(&self, purpose: Purpose) -> Vec<(Location, String)> {
        let mut unshown = Vec::new();
        for (key, at) in self.locale.unshown_lines() {
            let twin = match purpose {
                Purpose::Crawl => key.replacen("ui/", "ui/crawl/", 1),
                _ => key.replacen("ui/crawl/", "ui/", 1),
            };
            let has_twin = twin != key && self.locale.has(&twin) && purpose != Purpose::Story;
            let hint = if has_twin { format!("; did you mean `{twin}`?") } else { String::new() };
            unshown.push((at, format!("this game never shows `{key}`{hint}")));
        }
        if purpose == Purpose::Dungeon {
            let message = "this scenario has no effect: a game with one `Floor` plays none";
            unshown.extend(self.scenarios.iter().map(|(_, at)| (at.clone(), message.to_owned())));
        }
        unshown
    }
}

/// Asking only for its name or its look, as a picture does, is no use of an item.
fn is_used(item: &Json, keys: &[Key]) -> bool {
    item.as_object().is_some_and(|item| keys.iter().any(|key| !key.is_on_demand && item.was_asked(key.name)))
}

fn identity(at: &Location) -> (usize, usize) {
    (at.file_id(), at.bytes.start)
}

/// Leaving such a value out would mean the same.
fn says_nothing(value: &Json) -> bool {
    match &value.data {
        Data::Text(_) => value.is_blank() || value.flag().is_ok_and(|flag| !flag),
        Data::List(entries) => entries.is_empty(),
        Data::Object(object) => object.layers().is_empty(),
        Data::Null => true,
    }
}

/// The end of a message about a key of `item` that nothing read. `None` if that is no fault.
fn why_unread(key: &Key, item: Option<&Json>, purpose: Purpose) -> Option<String> {
    if !key.readers.is_empty() && !key.readers.contains(&purpose) {
        let readers = Vec::from_iter(key.readers.iter().map(|reader| described(*reader))).join(" or ");
        return (purpose != Purpose::Rules).then(|| format!(": only {readers} reads it"));
    }
    let is_given =
        |rival: &&&str| item.and_then(|item| item.peek(rival)).is_some_and(|value| !says_nothing(value));
    match key.rivals.iter().find(is_given) {
        Some(rival) => Some(format!(" beside `{rival}`")),
        // A sheet is not the whole game, whose battles or floors may read it.
        None if key.is_on_demand || purpose == Purpose::Rules => None,
        None => Some(": nothing in this game reads it".to_owned()),
    }
}

fn described(purpose: Purpose) -> &'static str {
    match purpose {
        Purpose::Dungeon => "a game with one `Floor`",
        Purpose::Crawl => "a crawl",
        Purpose::Story => "a story",
        Purpose::Rules => "a sheet",
    }
}

/// Through `Extends` and patches several items share one written key, and it is enough that one of them uses it.
struct Survey {
    purpose: Purpose,
    /// By `identity`.
    read: HashSet<(usize, usize)>,
    unread: Vec<(Location, String)>,
}

impl Survey {
    fn add(&mut self, item: &Json, keys: &[Key]) {
        let Some(object) = item.as_object() else { return };
        for key in keys {
            let Some(member) = object.member(key.name).filter(|member| !says_nothing(&member.value)) else {
                continue;
            };
            if object.was_asked(key.name) {
                self.read.insert(identity(&member.key_at));
                if let Shape::List(Shape::Object(inner)) = key.shape {
                    member.value.list().unwrap_or_default().iter().for_each(|entry| self.add(entry, inner));
                } else if let Shape::Object(inner) = key.shape {
                    self.add(&member.value, inner);
                }
            } else if let Some(why) = why_unread(key, Some(item), self.purpose) {
                self.unread.push((member.key_at.clone(), format!("`{}` has no effect{why}", key.name)));
            }
        }
    }
}
