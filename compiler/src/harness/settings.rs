//! The lines of a test that choose the program and the machine.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use rpg64_emu::{Guard, Labels, Ram, Video};
use rpg64_language::diagnostics::{Checked, Location};

use super::discover::TestFile;
use super::ram::RamPattern;
use super::setup::Loading;
use super::source::NamedPath;
use super::words::{self, Words};
use crate::game::options::GameOptions;
use crate::game::packs::key_and_value;
use crate::layout::link::Layout;

pub const NAMES: [&str; 15] = [
    "program", "pack", "labels", "roms", "disk", "loading", "video", "ram", "seed", "guards", "layout",
    "lang", "scene", "set", "timeout",
];
/// Further lines of these add to the first.
const REPEATABLE: [&str; 2] = ["pack", "set"];
pub const DEFAULT_SEED: u32 = 64;
/// Half an hour on the C64.
pub const MAX_FRAMES: i64 = 100_000;
pub const DEFAULT_TIMEOUT: u64 = 500;
const MAX_VARIANTS: usize = 1000;
const VIDEOS: [(&str, Video); 2] = [("pal", Video::Pal), ("ntsc", Video::Ntsc)];
const LOADINGS: [(&str, Loading); 2] = [("instant", Loading::Instant), ("timed", Loading::Timed)];
const GUARDS: [(&str, &[Guard]); 7] = [
    ("on", Guard::ALL),
    ("off", &[]),
    ("rom", &[Guard::RomReads]),
    ("reads", &[Guard::UnwrittenReads]),
    ("stack", &[Guard::Stack]),
    ("brk", &[Guard::Brk]),
    ("hang", &[Guard::Hang]),
];

/// What a test changes in the way that its packs are built.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct GameSettings {
    layout: Option<Layout>,
    lang: Option<String>,
    settings: Vec<(String, String)>,
}

impl GameSettings {
    pub fn laid_over(&self, options: &GameOptions) -> GameOptions {
        let mut options = options.clone();
        options.layout = self.layout.or(options.layout);
        options.packs.lang = self.lang.clone().unwrap_or(options.packs.lang);
        options.packs.settings.extend(self.settings.iter().cloned());
        options
    }
}

#[derive(Clone)]
pub struct Settings {
    pub program: Option<NamedPath>,
    /// Folders, or the names of built-in packs.
    pub packs: Vec<PathBuf>,
    pub labels: Option<NamedPath>,
    pub roms: Option<NamedPath>,
    pub disk: Option<NamedPath>,
    /// With its line.
    pub loading: Option<(Loading, Location)>,
    pub guards: Option<Vec<Guard>>,
    pub timeout_frames: Option<u64>,
    pub game: GameSettings,
    /// The settings that this test, or the head of the file, has given itself.
    given: Vec<&'static str>,
    /// The `seed` line, unless a test has since chosen other RAM than it was written for.
    seed_line: Option<Location>,
    seeds: Vec<u32>,
    videos: Vec<Video>,
    rams: Vec<RamPattern>,
}

/// One of the machines that a test asks for.
pub struct Variant {
    pub video: Video,
    pub ram: Ram,
    pub seed: u32,
    /// What tells it from the others, such as ` [ntsc, seed 2]`.
    pub suffix: String,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            program: None,
            packs: Vec::new(),
            labels: None,
            roms: None,
            disk: None,
            loading: None,
            guards: None,
            game: GameSettings::default(),
            given: Vec::new(),
            seed_line: None,
            timeout_frames: None,
            seeds: vec![DEFAULT_SEED],
            videos: vec![Video::Pal],
            rams: vec![RamPattern::RANDOM],
        }
    }
}

impl Settings {
    /// What a test starts with, if these stand before the first.
    pub fn inherited(&self) -> Self {
        Self { given: Vec::new(), ..self.clone() }
    }

    /// Gives whether the line was a setting.
    pub fn read(&mut self, words: &mut Words, file: &TestFile) -> Checked<bool> {
        let Some(name) = NAMES.into_iter().find(|name| words.take(name)) else { return Ok(false) };
        self.note_given(name, &words.line)?;
        match name {
            "program" => {
                self.program = Some(NamedPath::read(words, file, "a PRG, a disk image or a cartridge")?);
                self.packs.clear();
            }
            "pack" => {
                let name = words.phrase("a folder, or a built-in pack")?.text;
                let folder = file.beside(&name);
                self.packs.push(if folder.is_dir() { folder } else { name.into() });
                // The labels at the head of a file go with its program.
                if self.program.take().is_some() && !self.given.contains(&"labels") {
                    self.labels = None;
                }
            }
            "labels" => self.labels = Some(NamedPath::read(words, file, "a label file")?),
            "roms" => self.roms = Some(NamedPath::read(words, file, "a folder")?),
            "disk" => self.disk = Some(NamedPath::read(words, file, "a disk image or a folder")?),
            "loading" => self.loading = Some((words.choice(&LOADINGS)?, words.line.clone())),
            "video" => self.videos = distinct(words.list(|words| words.choice(&VIDEOS))?),
            "ram" => {
                self.rams = distinct(words.list(ram)?);
                self.seed_line.take_if(|_| !self.given.contains(&"seed"));
            }
            "seed" => {
                self.seeds = distinct(words.list(seeds)?.into_iter().flatten());
                self.seed_line = Some(words.line.clone());
            }
            "guards" => self.guards = Some(guards(words)?),
            "layout" => {
                self.game.layout = Some(words.choice(&Layout::ALL.map(|layout| (layout.name(), layout)))?)
            }
            "lang" => self.game.lang = Some(words.next("a language's code")?.text),
            "scene" => self.game.settings.push(("entry.scene".to_owned(), words.phrase("a scene")?.text)),
            "set" => {
                let setting = words.phrase("`KEY=VALUE`")?;
                self.game
                    .settings
                    .push(key_and_value(&setting.text).map_err(|message| setting.at.error(message))?);
            }
            _ => {
                self.timeout_frames = Some(words.number(&Labels::default(), 1..=MAX_FRAMES)?.unsigned_abs());
                words.take("frames");
            }
        }
        if self.videos.len() * self.rams.len() * self.seeds.len() > MAX_VARIANTS {
            return Err(words.line.error(format!("a test may ask for {MAX_VARIANTS} machines at most")));
        }
        words.finish().map(|()| true)
    }

    /// Refuses a line that would silently undo an earlier one.
    fn note_given(&mut self, name: &'static str, line: &Location) -> Checked<()> {
        if !self.given.contains(&name) {
            self.given.push(name);
        } else if !REPEATABLE.contains(&name) {
            return Err(line.error(format!(
                "`{name}` is given twice; a setting holds for its whole test, so write it once, or make two tests"
            )));
        }
        if self.given.contains(&"program") && self.given.contains(&"pack") {
            return Err(line.error("a test has either a `program` or a `pack`, not both"));
        }
        Ok(())
    }

    /// Refuses a setting that would do nothing in a test of a pack.
    pub fn check_for_pack(&self) -> Checked<()> {
        match &self.labels {
            Some(labels) => {
                Err(labels.at.error("`labels` is for a PRG, and this tests a pack, which has its own"))
            }
            None => Ok(()),
        }
    }

    /// Refuses a setting that would do nothing in this test of a PRG.
    pub fn check_for_prg(&self, test: &Location) -> Checked<()> {
        if self.game != GameSettings::default() {
            return Err(test.error("`layout`, `lang`, `scene` and `set` are for packs, and this tests a PRG"));
        }
        match &self.seed_line {
            Some(line) if !self.rams.iter().any(|ram| ram.is_random()) => {
                Err(line.error("for a PRG, `seed` only seeds random RAM, and `ram` asks for none"))
            }
            _ => Ok(()),
        }
    }

    pub fn variants(&self) -> Vec<Variant> {
        let mut variants = Vec::new();
        for &video in &self.videos {
            for (&ram, &seed) in
                self.rams.iter().flat_map(|ram| self.seeds.iter().map(move |seed| (ram, seed)))
            {
                let parts = [
                    (self.videos.len(), format!("{video:?}").to_lowercase()),
                    (self.rams.len(), format!("ram {}", ram.name())),
                    (self.seeds.len(), format!("seed {seed}")),
                ];
                let parts: Vec<_> =
                    parts.into_iter().filter(|(count, _)| *count > 1).map(|(_, part)| part).collect();
                let suffix =
                    if parts.is_empty() { String::new() } else { format!(" [{}]", parts.join(", ")) };
                variants.push(Variant { video, ram: ram.with_seed(seed), seed, suffix });
            }
        }
        variants
    }
}

fn ram(words: &mut Words) -> Checked<RamPattern> {
    let word = words.next("a byte or `random`")?;
    word.text.parse().map_err(|message: String| word.at.error(message))
}

/// One seed, or `FIRST..LAST` with or without spaces.
fn seeds(words: &mut Words) -> Checked<RangeInclusive<u32>> {
    let mut word = words.next("a number")?;
    if words.take("..") {
        word.text = format!("{}..{}", word.text, words.next("a number")?.text);
    }
    let range = words::range(&word.text, &Labels::default(), 0..=u32::MAX.into());
    range.map(|range| *range.start() as u32..=*range.end() as u32).map_err(|message| word.at.error(message))
}

/// Those that are on by default stay on, unless all are turned off.
fn guards(words: &mut Words) -> Checked<Vec<Guard>> {
    match &words.list(|words| words.choice(&GUARDS))?[..] {
        [[]] => Ok(Vec::new()),
        lists if lists.iter().any(|list| list.is_empty()) => {
            Err(words.line.error("`off` turns every guard off, so write it alone"))
        }
        lists => Ok([&lists.concat(), Guard::DEFAULT].concat()),
    }
}

/// Stops at one more than a test may have.
fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    for item in items {
        if kept.len() > MAX_VARIANTS {
            break;
        }
        if !kept.contains(&item) {
            kept.push(item);
        }
    }
    kept
}
