//! Shortcuts for building formulas and games in tests.

use std::path::{Path, PathBuf};

use rpg64_assembler::Image;
use rpg64_backend::codegen::{self, Routine, Setting};
use rpg64_backend::lower::Input;
use rpg64_backend::optimise::Goal;
use rpg64_emu::{C64, Key, Ram, Video};
use rpg64_language::Range;
use rpg64_language::diagnostics::{Checked, Diagnostic};
use rpg64_language::formula::{self, Fault};

use crate::emit::standalone;
use crate::features::bench::formula::{Cases, Outcome};
use crate::features::dungeon::arena::Game;
use crate::game::packs;
use crate::game::product::{Mode, Product};
use crate::layout::booting;
use crate::layout::link::Layout;
use crate::layout::shipping::Shipping;
use crate::pack::Catalogue;
use crate::verify::{self, Program, Report};

const KEY_LIMIT: u64 = 20_000_000;
pub const GOALS: [Goal; 3] = [Goal::Balanced, Goal::Speed, Goal::Size];

/// How much of `whole` a long run tries: all, or the share in `SOAK_PERCENT`.
pub fn soaked(whole: usize) -> usize {
    whole * std::env::var("SOAK_PERCENT").map_or(100, |percent| percent.parse().unwrap()) / 100
}

/// Reads `a=1..9 b=-5..5`.
pub fn inputs(text: &str) -> Vec<Input> {
    let input = |word: &str| {
        let (name, range) = word.split_once('=').unwrap();
        let (low, high) = range.split_once("..").unwrap();
        Input { name: name.to_owned(), range: Range::new(low.parse().unwrap(), high.parse().unwrap()) }
    };
    text.split_whitespace().map(input).collect()
}

pub fn compile(text: &str, ranges: &str, goal: Goal) -> Result<Routine, Fault> {
    standalone::compile(formula::parse(text).unwrap(), inputs(ranges), goal)
}

pub fn compile_at_random(
    text: &str,
    ranges: &str,
    aims: (Goal, Setting),
    seed: u64,
) -> Result<Routine, Fault> {
    let labels = standalone::labels(&inputs(ranges));
    codegen::compile_at_random(aims, seed, formula::parse(text).unwrap(), inputs(ranges), labels)
}

/// Runs a routine in the emulator against the reference.
pub fn verified(routine: &Routine, description: &str) -> Outcome {
    verified_on(Cases::USUAL, routine, description)
}

pub fn verified_on(cases: Cases, routine: &Routine, description: &str) -> Outcome {
    let image = standalone::link(routine).unwrap_or_else(|error| panic!("{description}\n{}", error.render()));
    let outcome = verify::verify_formula(routine, Program { prg: &image.prg(), image: &image }, cases);
    outcome.unwrap_or_else(|error| panic!("{description}\n{}\n{}", routine.stages, error.render()))
}

/// Loads a pack of these files. A name with no extension is a kind, and its text is the items.
pub fn catalogue(
    files: &[(&str, &str)],
    language: &str,
    warnings: &mut Vec<Diagnostic>,
) -> Checked<Catalogue> {
    let folder = tempfile::tempdir().unwrap();
    packs::load(&[write_pack(folder.path(), files)], language, &[], warnings)
}

/// Gives the pack's folder, which is made within `folder`.
pub fn write_pack(folder: &Path, files: &[(&str, &str)]) -> PathBuf {
    let pack = folder.join("pack");
    for (name, text) in files {
        let (path, text) = match name.contains('.') {
            true => (pack.join(name), text.to_string()),
            false => {
                (pack.join(format!("{name}.json")), format!(r#"{{"Kind": "{name}", "Items": [{text}]}}"#))
            }
        };
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    pack
}

pub fn checked<T>(outcome: Checked<T>) -> T {
    outcome.unwrap_or_else(|error| panic!("{}", error.render()))
}

pub struct Built {
    pub game: Product,
    pub image: Image,
    pub seed: Option<u32>,
    pub warnings: Vec<String>,
}

impl Built {
    pub fn of(files: &[(&str, &str)], language: &str) -> Checked<Self> {
        let mut warnings = Vec::new();
        Self::linked(Product::read(&catalogue(files, language, &mut warnings)?, &mut warnings)?, warnings)
    }

    pub fn linked(game: Product, warnings: Vec<Diagnostic>) -> Checked<Self> {
        let seed = Some(1);
        let warnings = warnings.into_iter().map(|warning| warning.message).collect();
        Ok(Self { image: game.link(seed, Layout::Extended)?, game, seed, warnings })
    }

    /// A built-in pack, with the given files added.
    pub fn upon(pack: &str, changes: &[(&str, &str)]) -> Self {
        let manifest = format!(r#"{{"depends": ["{pack}"]}}"#);
        checked(Self::of(&[&[("manifest.json", manifest.as_str())], changes].concat(), "en"))
    }

    pub fn with(changes: &[(&str, &str)]) -> Self {
        Self::upon("tutorial", changes)
    }

    pub fn dungeon(&self) -> &Game {
        let Mode::Dungeon(game) = &self.game.mode else { panic!("no dungeon") };
        game
    }

    /// As it is shipped.
    pub fn file(&self) -> Vec<u8> {
        checked(self.game.ship(&self.image, &Shipping::default()))
    }

    /// The machine after these keys, the first of them at the title screen.
    pub fn after(&self, keys: &str) -> C64 {
        let mut c64 = C64::new(Video::Pal, Ram::Junk(3));
        booting::boot(&mut c64, &self.file(), &self.image).unwrap();
        if !self.game.layout.has_parts() {
            c64.start().unwrap();
        }
        for key in Key::parse_all(keys).unwrap() {
            c64.press(key, KEY_LIMIT).and_then(|()| c64.run_until_idle(KEY_LIMIT)).unwrap();
        }
        c64
    }

    pub fn verify(&self, prg: &[u8]) -> Checked<Report> {
        verify::verify_game(&self.game, Program { prg, image: &self.image }, self.seed)
    }

    pub fn verified(&self) -> Report {
        checked(self.verify(&self.file()))
    }
}
