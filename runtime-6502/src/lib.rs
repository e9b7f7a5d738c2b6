//! The 6502 side of rpg64: the games, the arithmetic helpers and the memory map.

mod helpers;
mod kernal;
pub mod memory;

use rpg64_assembler::Source;

pub use helpers::{Helper, math_sources};
pub use kernal::kernal_calls;

/// The label of the dice's generator in `dice.s`, and its size.
pub const DICE_STATE: &str = "dice_state";
pub const DICE_BYTES: usize = 4;

/// The files of a folder, which are parsed only the first time.
macro_rules! sources {
    ($folder:literal: $($name:literal),*) => {{
        static PARSED: std::sync::LazyLock<Vec<Source>> = std::sync::LazyLock::new(|| {
            vec![$(Source::new($name, include_str!(concat!($folder, "/", $name)))),*]
        });
        PARSED.clone()
    }};
}
use sources;

/// A part of the runtime. Each takes its constants from a source before it, and its tables from any.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Part {
    /// Start-up, the keys, the screen and its lines of text. It calls `menu`, and needs [`kernal_calls`].
    Shell,
    /// `part_load` for a disk. It needs `Shell`.
    DiskLoader,
    /// For a game that has packed data, and no `DiskLoader`.
    Unpacker,
    /// A program of its own, which unpacks a game and starts it.
    Crunched,
    /// `restore`, which is packed with a game, and undoes what made it pack better.
    Restorer,
    /// The steps of a sheet, and rounding.
    Stats,
    /// The drivers of dialogue and the character sheet. It needs `Stats`.
    Story,
    /// The keys of a game that is only a story.
    Novel,
    /// The routines that other programs call in an exported library. It needs `Stats`.
    Library,
}

impl Part {
    pub fn sources(self) -> Vec<Source> {
        match self {
            Self::Shell => {
                let files =
                    sources!("shell": "c64.s", "state.s", "boot.s", "roms.s", "keys.s", "screen.s", "text.s");
                [vec![memory::constants()], files].concat()
            }
            Self::DiskLoader => sources!("loading": "disk.s", "unpack.s"),
            Self::Crunched => {
                [sources!("shell": "c64.s"), sources!("loading": "crunched.s", "unpack.s")].concat()
            }
            Self::Unpacker => sources!("loading": "unpack.s"),
            Self::Restorer => sources!("loading": "restore.s", "unpack.s"),
            Self::Stats => {
                sources!("stats": "sheet.s", "amounts.s")
            }
            Self::Story => sources!("story": "print.s", "coded.s", "drivers.s"),
            Self::Novel => sources!("story": "novel.s"),
            Self::Library => sources!("library": "gate.s", "routines.s"),
        }
    }
}
