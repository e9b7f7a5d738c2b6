//! Small worlds, built, verified and played by test files, as an author's would be.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use rpg64_emu::Picture;
use rpg64_language::diagnostics::{Checked, Diagnostic};

use super::support::{self, Built, checked};
use crate::game::packs;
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
    pictures: Vec<(&'static str, Vec<u8>)>,
}

impl Trial {
    /// A hero, and tiles to draw maps with, in glyphs.
    pub fn bare() -> Self {
        let manifest =
            r#"{"settings": {"graphics": "glyphs",  "layout": "extended", "stats.player": "hero"}}"#;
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

    pub fn in_tiles(self) -> Self {
        let grounds = self.edited("tile", r#""Glyph": ".""#, r#""Glyph": "grass""#);
        grounds.edited("manifest.json", r#""graphics": "glyphs", "#, "")
    }

    /// Adds a PNG, whose pixels are the C64's colours.
    pub fn with_png(
        mut self,
        name: &'static str,
        [width, height]: [usize; 2],
        pixel: impl Fn(usize, usize) -> u8,
    ) -> Self {
        let pixels = Vec::from_iter((0..width * height).map(|offset| pixel(offset % width, offset / width)));
        self.pictures.push((name, Picture::png_of(width, &pixels)));
        self
    }

    fn write(&self, folder: &Path) -> PathBuf {
        let files = Vec::from_iter(self.files.iter().map(|(name, text)| (name.as_str(), text.as_str())));
        let pack = support::write_pack(folder, &files);
        self.pictures.iter().for_each(|(name, png)| std::fs::write(pack.join(name), png).unwrap());
        pack
    }

    fn read(&self, warnings: &mut Vec<Diagnostic>) -> Checked<Product> {
        let folder = tempfile::tempdir().unwrap();
        Product::read(&packs::load(&[self.write(folder.path())], "en", &[], warnings)?, warnings)
    }

    fn linked(&self) -> Checked<Built> {
        let mut warnings = Vec::new();
        Built::linked(self.read(&mut warnings)?, warnings)
    }

    pub fn built(&self) -> Built {
        checked(self.linked())
    }

    pub fn warnings(&self) -> Vec<Diagnostic> {
        let mut warnings = Vec::new();
        checked(self.read(&mut warnings));
        warnings
    }

    pub fn refusal(&self) -> String {
        self.linked().err().expect("the pack is refused").render()
    }

    /// Every test of the file starts with SPACE on the title screen.
    #[track_caller]
    pub fn passes(&self, tests: &str) {
        let (folder, mut warnings) = (tempfile::tempdir().unwrap(), Vec::new());
        let whole = self.clone().with("game.c64test", &format!("press space\n{tests}"));
        let files = checked(discover::find(&[whole.write(folder.path())]));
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
