//! Links a game's sources into one of the memory layouts, and says how much room it takes and leaves.

mod overflow;

use clap::ValueEnum;
use rpg64_assembler::{Error, Image, Placed, Program, Region, Source};
use rpg64_language::diagnostics::{Checked, Diagnostic};
use rpg64_runtime::memory;

use crate::assets::font::Font;
pub use overflow::Owners;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, ValueEnum)]
pub enum Layout {
    /// Everything within the VIC-II's first 16 KB
    Bank,
    /// What does not fit below the font goes above it
    Extended,
}

impl Layout {
    /// `pieces` are those of the game, wherever they lie.
    fn regions(self, font: &Font, pieces: &[Placed]) -> Vec<Region> {
        match self {
            Self::Bank => memory::bank_regions(&font.unused_codes()),
            Self::Extended => memory::extended_regions(&font.unused_codes(), bytes_in(pieces, &["BSS"])),
        }
    }
}

fn bytes_in(pieces: &[Placed], segments: &[&str]) -> usize {
    pieces.iter().filter(|piece| segments.contains(&piece.segment.as_str())).map(|piece| piece.size).sum()
}

/// The bytes of a game's code and data, and how many more its layout would take.
pub struct Usage {
    pub used: usize,
    pub free: usize,
}

impl Usage {
    pub fn of(image: &Image, font: &Font, layout: Layout) -> Self {
        let used = bytes_in(image.pieces(), memory::GAME_SEGMENTS);
        let regions = layout.regions(font, image.pieces());
        let room: usize = regions.iter().map(|region| region.room_for("STORY")).sum();
        Self { used, free: room - used }
    }
}

/// A game that fits the bank is the same under both layouts. `roots` are kept even if nothing refers to
/// them. `owners` is asked only if the game is too large.
pub fn link(
    sources: &[Source],
    roots: &[&str],
    font: &Font,
    layout: Layout,
    owners: impl FnOnce() -> Owners,
) -> Checked<Image> {
    let roots = [&["sys_line", "font"], roots].concat();
    let program = Program::new(sources, &roots).map_err(link_error)?.shrunk(memory::MOVABLE_SEGMENTS);
    let attempt = |layout: Layout, pieces: &[Placed]| program.link(&layout.regions(font, pieces));
    let in_bank = match attempt(Layout::Bank, &[]) {
        Ok(image) => return Ok(image),
        Err(error) => error,
    };
    let Error::Overflow { pieces, .. } = &in_bank else { return Err(link_error(in_bank)) };
    let extended = attempt(Layout::Extended, pieces);
    if layout == Layout::Extended {
        return extended.map_err(|error| owners().explain(error));
    }
    let mut failure = owners().explain(in_bank);
    if extended.is_ok() {
        failure.message += "; `--layout extended` has room";
    }
    Err(failure)
}

/// For a program that is no whole game.
pub fn link_error(error: Error) -> Diagnostic {
    Owners::default().explain(error)
}
