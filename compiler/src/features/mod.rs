//! The parts that games are made of. Each folder is one feature: its kinds of data, its tables, its rules, the
//! host's work for its drivers, its laws and its bot. `docs/architecture.md` shows how to add one.

pub mod annexes;
mod assemble;
pub mod battle;
pub mod bench;
pub mod dice;
pub mod dungeon;
pub mod forms;
pub mod frames;
pub mod joystick;
mod likeness;
pub mod menu;
pub mod music;
pub mod naming;
pub mod novel;
pub mod parts;
pub mod party;
pub mod quests;
pub mod saves;
pub mod scenery;
pub mod stats;
pub mod statuses;
pub mod storage;
pub mod story;
pub mod trade;
pub mod world;

use fastrand::Rng;
use rpg64_assembler::{Region, Source};
use rpg64_language::rules::program::Program;
use rpg64_language::rules::{File, Interpreter};
use rpg64_runtime::Helper;

use crate::layout::link::Owners;
use crate::layout::shipping::SaveFile;
use crate::pack::{self, Catalogue, Declaration, Json};
pub use assemble::Assembled;
use bench::{Build, Driven, DriverCall, Prompt, Report, Tally};
use rpg64_backend::codegen::Routine;
use rpg64_language::diagnostics::{Checked, Diagnostic, gather};

/// Declares the features that no other depends on, and that a game has only if its packs ask for them.
/// Each folder gives its `KINDS`, and a function `read` that is a `ReadExtra`.
macro_rules! extras {
    (if #[cfg(true)] { $($(#[$condition:meta])* pub mod $name:ident;)* }) => {
        $($(#[$condition])* pub mod $name;)*

        /// What each feature declares. Each comes after those whose kinds it adds keys to.
        pub const KINDS: &[&[Declaration]] = &[
            menu::kinds::KINDS,
            stats::kinds::KINDS,
            story::kinds::KINDS,
            statuses::KINDS,
            trade::kinds::KINDS,
            quests::KINDS,
            world::kinds::KINDS,
                scenery::kinds::KINDS,
            dungeon::kinds::KINDS,
            music::kinds::KINDS,
            $($(#[$condition])* $name::KINDS,)*
        ];

        const EXTRAS: &[ReadExtra] = &[$($(#[$condition])* $name::read,)*];
    };
}

// rustfmt finds the modules that a macro declares only if it has this name and this form.
use extras as cfg_if;
cfg_if! {
    if #[cfg(true)] {
        #[cfg(test)] pub mod springs;
    }
}

/// What features add to the language of scenarios.
pub const VOCABULARIES: &[story::scenario::Vocabulary] = &[
    party::VOCABULARY,
    trade::VOCABULARY,
    quests::VOCABULARY,
    battle::VOCABULARY,
    world::VOCABULARY,
    scenery::kinds::VOCABULARY,
    music::VOCABULARY,
];

/// The errand that a line `music ID` or `sound ID` is short for, if the id is known.
pub const VERB_OF_A_CUE: fn(&str, &Json, &mut pack::Source) -> Checked<Option<&'static str>> =
    music::verb_of_a_cue;

/// Gives `None` if the packs have no use for the feature.
type ReadExtra = fn(&Catalogue, &mut Vec<Diagnostic>) -> Checked<Option<Box<dyn Feature>>>;

/// Those of the extras that the packs ask for.
pub fn read_extras(catalogue: &Catalogue, warnings: &mut Vec<Diagnostic>) -> Checked<Vec<Box<dyn Feature>>> {
    let extras = gather(EXTRAS.iter().map(|read| read(catalogue, warnings)))?;
    Ok(extras.into_iter().flatten().collect())
}

/// The rule files with these names, from the folder of the file that uses this.
macro_rules! rule_files {
    ($($name:literal),*) => {
        vec![$(rpg64_language::rules::File { name: $name, text: include_str!($name) }),*]
    };
}
pub(crate) use rule_files;

/// The value of a `given const`.
pub type Constant = (String, i64);

pub fn constants<const COUNT: usize>(values: [(&str, usize); COUNT]) -> Vec<Constant> {
    values.map(|(name, value)| (name.to_owned(), value as i64)).into()
}

/// What a feature has made of a pack.
pub trait Feature: Send + Sync {
    fn rule_files(&self) -> Vec<File<'static>>;

    /// Those that its rule files are given.
    fn constants(&self) -> Vec<Constant> {
        Vec::new()
    }

    /// Its drivers, the rules that it keeps in assembly, and its tables.
    fn sources(&self) -> Vec<Source> {
        Vec::new()
    }

    /// Tables that follow from the checked rules of all features. `sources` are all that those have given.
    fn derived_sources(
        &self,
        _rules: &Program,
        _features: &[&dyn Feature],
        _sources: &[Source],
    ) -> Checked<Vec<Source>> {
        Ok(Vec::new())
    }

    /// Gives the author's ids for the types of its `saved` state. Plain numbers need nothing.
    fn name_state(&self, _naming: &mut naming::Naming) {}

    fn formulas(&self) -> Vec<&Routine> {
        Vec::new()
    }

    /// The arithmetic that its drivers call.
    fn helpers(&self) -> Vec<Helper> {
        Vec::new()
    }

    /// Labels to keep although the game does not refer to them.
    fn roots(&self) -> Vec<&'static str> {
        Vec::new()
    }

    /// One for each part that it puts segments into. Parts are numbered from 1, in this order.
    fn part_regions(&self) -> Vec<Region> {
        Vec::new()
    }

    /// Stretches of memory that it needs at their own addresses.
    fn fixed_regions(&self) -> Vec<Region> {
        Vec::new()
    }

    /// Refuses to share a game with what else runs in each frame, which is known only when all has been read.
    fn check_beside(&self, _frames: frames::Frames) -> Checked<()> {
        Ok(())
    }

    /// Every file that it may write to the game's disk.
    fn save_files(&self) -> Vec<SaveFile> {
        Vec::new()
    }

    /// Says what the author calls its pieces, for a game that is too large.
    fn charge(&self, _owners: &mut Owners) {}

    /// Does a driver's work for the interpreter, or gives `None` if the driver is not this feature's.
    fn drive(&self, _call: &mut DriverCall) -> Option<Driven> {
        None
    }

    /// When the rules have failed or do not end: the author's mistake behind that, if there is one.
    fn blame(&self, _rules: &Interpreter) -> Option<Diagnostic> {
        None
    }

    /// Verifies routines by calling them directly.
    fn check(&self, _build: &Build, _rng: &mut Rng) -> Checked<Report> {
        Ok(Report::default())
    }

    /// Its part in the games that verification plays. Each machine has a witness of its own.
    fn witness(&self) -> Option<Box<dyn Witness + '_>> {
        None
    }
}

/// A law that does not hold, in the manual's words.
pub type Laws = Result<(), String>;

#[inline]
pub fn require(holds: bool, law: &str) -> Laws {
    if holds { Ok(()) } else { Err(law.to_owned()) }
}

/// Follows games for one feature. It checks that feature's laws, and presses its keys.
pub trait Witness {
    /// `number` counts the games that it has followed before.
    fn start_game(&mut self, _number: usize) {}

    /// Hears of each call that the interpreter makes.
    fn watch(&mut self, _rules: &Interpreter, _function: &str, _arguments: &[i64]) {}

    /// Called whenever a game waits for a key. Laws are written from the manual and read the machine's own state,
    /// so they are an opinion that does not come from the rules.
    fn laws(&mut self, _prompt: &Prompt) -> Laws {
        Ok(())
    }

    /// In PETSCII. Later features are asked first. If none has a key, RUN/STOP is pressed.
    fn key(&mut self, _prompt: &mut Prompt) -> Option<u8> {
        None
    }

    /// It has not yet seen all that it could.
    fn wants_more_games(&self) -> bool {
        false
    }

    /// Brings the tally up to date with what it has seen.
    fn report(&mut self, _tally: &mut Tally) {}

    /// It is to follow the further games that it wants, after those that other witnesses have seen.
    fn take_over(&mut self, _tally: &Tally) {}
}
