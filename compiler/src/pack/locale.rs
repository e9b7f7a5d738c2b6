//! Texts by key, from `.properties` files.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};

use rpg64_language::diagnostics::{Diagnostic, Location, did_you_mean};

use super::files::{Folder, PackFile};
use super::{Catalogue, DEFAULT_LANGUAGE, paths};

const INTERFACE: [(&str, &str); 2] =
    [("en", include_str!("interface_en.properties")), ("ru", include_str!("interface_ru.properties"))];
/// The keys of the game's own words lie directly in these. Stats Engine has others deeper in `ui/`.
const INTERFACE_FOLDERS: [&str; 4] = ["ui", "ui/crawl", "ui/saves", "ui/world"];
/// Stats Engine's key for one of the game's own lines, and ours.
const CHECK_LINE: (&str, &str) = ("checks/line", "ui/check");

/// By key in lower case. Each text is kept as its place in its file.
type Texts = BTreeMap<String, Location>;

#[derive(Clone, Default)]
pub struct Locale {
    /// English fills the gaps of another language.
    texts: Texts,
    /// The keys that packs give in the chosen language itself.
    translated: BTreeSet<String>,
    translates_scenarios: OnceCell<bool>,
    /// The game's own lines that a pack words otherwise, until the game asks for them. A translation into
    /// a new language is meant for every sort of game, so it is not among these.
    unshown: RefCell<Texts>,
}

/// Whether `file` is `CODE.properties` or `NAME_CODE.properties`.
fn is_for(file: &PackFile, language: &str) -> bool {
    let (stem, extension) = paths::stem_and_extension(&file.path);
    let before_code = stem.strip_suffix(language).filter(|_| extension == "properties");
    before_code.is_some_and(|name| name.is_empty() || name.ends_with('_'))
}

fn has_no_language(file: &PackFile) -> bool {
    let (stem, extension) = paths::stem_and_extension(&file.path);
    let has_code = stem.split(['_', '-']).any(|part| (2..=3).contains(&part.len()));
    extension == "properties" && file.path.starts_with("locale/") && !has_code
}

fn has_java_escape(text: &str) -> bool {
    let is_code = |digits: &str| digits.chars().all(|digit| digit.is_ascii_hexdigit());
    text.split("\\u").skip(1).any(|rest| rest.get(..4).is_some_and(is_code))
}

/// The files are those of one pack in one language.
fn entries<'a>(files: impl IntoIterator<Item = &'a Location>, warnings: &mut Vec<Diagnostic>) -> Texts {
    let mut texts = Texts::new();
    let lines = files.into_iter().flat_map(Location::lines);
    for line in lines.filter(|line| !line.text().is_empty() && !line.text().starts_with('#')) {
        let Some((key, text)) = line.text().split_once('=') else {
            warnings.push(line.warning("this line has no `=`, and is skipped"));
            continue;
        };
        let (key, text) = (key.trim(), line.at(line.bytes.end - text.len()..line.bytes.end).trimmed());
        if has_java_escape(text.text()) {
            warnings
                .push(text.warning("a `\\u` escape is shown as it is; write the letter itself, in UTF-8"));
        }
        if texts.insert(key.to_lowercase(), text).is_some() {
            warnings.push(line.warning(format!("`{key}` is given twice; this text replaces the first")));
        }
    }
    texts
}

fn interface(language: &str) -> Option<Texts> {
    let (_, file) = INTERFACE.iter().find(|(known, _)| *known == language)?;
    Some(entries([&Location::whole("rpg64's own texts", *file)], &mut Vec::new()))
}

fn given_by_packs(folders: &[Folder], language: &str, warnings: &mut Vec<Diagnostic>) -> Texts {
    let mut given = Texts::new();
    for folder in folders {
        let files = folder.files.iter().filter(|file| is_for(file, language));
        given.extend(entries(files.map(|file| &file.contents), warnings));
    }
    given
}

/// The keys in `ui/` that items and scenarios name for texts of their own.
fn own_interface_keys(folders: &[Folder]) -> BTreeSet<String> {
    let files =
        folders.iter().flat_map(|folder| &folder.files).filter(|file| !file.path.ends_with(".properties"));
    let words = files.flat_map(|file| file.contents.text().split([' ', '\t', '\n', '"', '=']));
    let is_in_ui = |word: &&str| word.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("ui/"));
    words.filter(is_in_ui).map(str::to_lowercase).collect()
}

fn warn_of_unknown_keys(given: &Texts, folders: &[Folder], warnings: &mut Vec<Diagnostic>) {
    let (known, own) = (interface(DEFAULT_LANGUAGE).unwrap_or_default(), own_interface_keys(folders));
    for (key, text) in given {
        if key.starts_with("ui/") && !known.contains_key(key) && !own.contains(key) {
            let hint = did_you_mean(key, known.keys());
            if !hint.is_empty() || INTERFACE_FOLDERS.contains(&paths::folder_of(key)) {
                warnings.push(text.warning(format!("unknown locale key `{key}`{hint}")));
            }
        }
    }
}

impl Locale {
    pub fn read(folders: &[Folder], language: &str, warnings: &mut Vec<Diagnostic>) -> Self {
        let (mut locale, language) = (Self::default(), language.trim().to_lowercase());
        let mut codes = vec![DEFAULT_LANGUAGE, &language];
        codes.dedup();
        for code in codes {
            let (built_in, given) = (interface(code), given_by_packs(folders, code, warnings));
            if given.is_empty() && built_in.is_none() {
                warnings.push(Diagnostic::warning(format!("no pack has a `locale/{code}.properties`")));
            }
            warn_of_unknown_keys(&given, folders, warnings);
            locale.add_language(built_in.unwrap_or_default(), given);
        }
        let files = folders.iter().flat_map(|folder| &folder.files);
        for file in files.filter(|file| has_no_language(file) && !is_for(file, &language)) {
            let message =
                "this file is skipped: its name must end in a language, as `items_en.properties` does";
            warnings.push(file.contents.warning(message));
        }
        locale
    }

    fn add_language(&mut self, built_in: Texts, given: Texts) {
        let is_reworded = |(key, text): &(&String, &Location)| {
            key.starts_with("ui/") && built_in.get(*key).is_some_and(|stock| stock.text() != text.text())
        };
        let reworded = given.iter().filter(is_reworded).map(|(key, text)| (key.clone(), text.clone()));
        self.unshown.get_mut().extend(reworded);
        self.translated = given.keys().cloned().collect();
        self.texts.extend(built_in);
        let (theirs, ours) = CHECK_LINE;
        self.texts.extend(given.get(theirs).map(|text| (ours.to_owned(), text.clone())));
        self.texts.extend(given);
    }

    /// Each with its key.
    pub fn unshown_lines(&self) -> Vec<(String, Location)> {
        self.unshown.borrow().clone().into_iter().collect()
    }

    pub fn has(&self, key: &str) -> bool {
        self.texts.contains_key(key)
    }
}

impl Catalogue {
    pub fn text(&self, key: &str) -> Option<&Location> {
        let key = key.trim().to_lowercase();
        self.locale.unshown.borrow_mut().remove(&key);
        self.locale.texts.get(&key)
    }

    /// The end of a message about a missing key. A key that only the chosen language lacks is no slip.
    pub fn hint_for_text(&self, key: &str) -> String {
        if self.text(key).is_some() { String::new() } else { self.hint(key, self.locale.texts.keys()) }
    }

    /// A scenario has its own text to fall back on, so English does not fill in for it.
    pub fn translation(&self, key: &str) -> Option<&Location> {
        self.text(key).filter(|_| self.locale.translated.contains(&key.trim().to_lowercase()))
    }

    /// Whether any line of a scenario has a translation. If none has, they are written in the chosen language.
    pub fn translates_scenarios(&self) -> bool {
        *self.locale.translates_scenarios.get_or_init(|| {
            let keys = self.scenarios.iter().flat_map(|(_, file)| file.text().split_whitespace());
            keys.filter_map(|word| word.strip_prefix("key=")).any(|key| self.translation(key).is_some())
        })
    }

    pub fn interface_text(&self, name: &str) -> Location {
        self.text(&format!("ui/{name}"))
            .cloned()
            .unwrap_or_else(|| Location::whole("rpg64's own texts", name))
    }
}
