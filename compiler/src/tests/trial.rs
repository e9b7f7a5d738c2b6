//! Small worlds, built, verified and played by test files, as an author's would be.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;

use rpg64_language::diagnostics::Diagnostic;

use super::support::{self, Built, checked};
use crate::game::product::Product;
use crate::harness::{self, Defaults, Options, Reader, discover};

/// 9 by 7 open cells, with the hero in the middle.
const YARD: &str = r#"{"Id": "yard", "Name": "The yard", "Spawn": {"X": 4, "Y": 3},
    "Rows": [".........", ".........", ".........", ".........", ".........", ".........", "........."]}"#;
const TILES: &str = r##"{"Id": ".", "Glyph": "."}, {"Id": "#", "Glyph": "#", "Solid": true}"##;

#[derive(Clone, Default)]
pub struct Trial {
    /// As `support::catalogue` takes them.
    files: BTreeMap<String, String>,
}

impl Trial {
    /// A hero, and tiles to draw maps with.
    pub fn bare() -> Self {
        let manifest = r#"{"settings": {"layout": "extended", "stats.player": "hero"}}"#;
        let hero = r#"{"Id": "hero", "Name": "Ada", "Health": 30, "Attack": 10}"#;
        Self::default().with("manifest.json", manifest).with("tile", TILES).with("character", hero)
    }

    pub fn yard() -> Self {
        Self::bare().with("rpg_map", YARD)
    }

    /// Adds items of a kind, or replaces a file.
    pub fn with(mut self, name: &str, text: &str) -> Self {
        let earlier = self.files.remove(name).filter(|_| !name.contains('.'));
        self.files
            .insert(name.to_owned(), earlier.map_or(text.to_owned(), |items| format!("{items}, {text}")));
        self
    }

    pub fn edited(mut self, name: &str, old: &str, new: &str) -> Self {
        let text = self.files.get_mut(name).unwrap();
        assert!(text.contains(old), "{name} has no {old}");
        *text = text.replacen(old, new, 1);
        self
    }

    /// `setting` is a key of JSON with its value.
    pub fn setting(self, setting: &str) -> Self {
        self.edited("manifest.json", r#""layout""#, &format!(r#"{setting}, "layout""#))
    }

    pub fn events(self, map: &str, events: &str) -> Self {
        self.with(&format!("map_events/{map}/events.json"), &format!("{{\"Events\": [\n{events}]}}"))
    }

    /// Each script is that of a sign in the top row of the yard, from the left.
    pub fn signs(self, scripts: &[&str]) -> Self {
        let sign = |(x, script): (usize, &&str)| {
            let lines = Vec::from_iter(script.lines().map(str::trim));
            serde_json::json!({"Id": format!("sign{x}"), "X": x, "Y": 0, "Glyph": "?", "Commands": lines})
                .to_string()
        };
        self.events("yard", &Vec::from_iter(scripts.iter().enumerate().map(sign)).join(",\n"))
    }

    fn borrowed(&self) -> Vec<(&str, &str)> {
        self.files.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect()
    }

    pub fn built(&self) -> Built {
        checked(Built::of(&self.borrowed(), "en"))
    }

    pub fn warnings(&self) -> Vec<Diagnostic> {
        let mut warnings = Vec::new();
        let catalogue = checked(support::catalogue(&self.borrowed(), "en", &mut warnings));
        checked(Product::read(&catalogue, &mut warnings));
        warnings
    }

    pub fn refusal(&self) -> String {
        Built::of(&self.borrowed(), "en").err().expect("the pack is refused").render()
    }

    /// Every test of the file starts with SPACE on the title screen.
    #[track_caller]
    pub fn passes(&self, tests: &str) {
        let (folder, mut warnings) = (tempfile::tempdir().unwrap(), Vec::new());
        let whole = self.clone().with("game.c64test", &format!("press space\n{tests}"));
        let files = checked(discover::find(&[support::write_pack(folder.path(), &whole.borrowed())]));
        let cases = checked(Reader::new(Defaults::default(), &mut warnings).cases(&files[0]));
        let options = Options { accepts: false, profiles: false, films: false, records_sound: false };
        let (outcomes, _) = harness::run_all(&cases, options, NonZeroUsize::MIN);
        let failures = cases.iter().zip(outcomes).filter_map(|(case, outcome)| {
            let failure = outcome.failure?;
            Some(format!("{}: `{}`: {}\n{}\n", case.name, failure.step, failure.message, failure.details))
        });
        let failures = String::from_iter(failures);
        assert!(!cases.is_empty() && failures.is_empty(), "{failures}");
    }
}
