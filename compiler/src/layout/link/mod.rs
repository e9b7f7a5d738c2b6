//! Links a game's sources into one of the memory layouts, and says how much room it takes and leaves.

mod gaps;
mod overflow;

use rpg64_assembler::{Error, Image, Placed, Program, Region, Source};
use rpg64_language::diagnostics::{Checked, Diagnostic};
use rpg64_runtime::{kernal_calls, memory};

use super::{cartridge, disk};
use crate::assets::font::Font;
pub use crate::pack::Layout;
pub use gaps::gaps;
pub use overflow::Owners;

/// Only a game that runs with the ROMs switched out has this routine, which does that.
pub const ROMS_HIDE: &str = "roms_hide";

/// A game that is ready to be linked.
pub struct Unlinked<'a> {
    pub sources: Vec<Source>,
    /// These are kept even if nothing refers to them.
    pub roots: &'a [&'a str],
    pub font: &'a Font,
    pub parts: Vec<Region>,
    /// The others make way for these.
    pub fixed: Vec<Region>,
    /// It has scenery.
    pub has_a_stage: bool,
}

/// The bytes of a game's resident code and data, and how many more its layout would take.
pub struct Usage {
    pub used: usize,
    pub free: usize,
}

fn sizes_in<'a>(pieces: &'a [Placed], segments: &'a [&str]) -> impl Iterator<Item = usize> + 'a {
    pieces.iter().filter(|piece| segments.contains(&piece.segment.as_str())).map(|piece| piece.size)
}

fn variable_bytes(pieces: &[Placed]) -> usize {
    sizes_in(pieces, &["BSS"]).sum()
}

/// The bytes of the variables that are left over when `room` is filled as well as whole variables can fill it.
fn spilt_bytes(pieces: &[Placed], room: usize) -> usize {
    let mut is_a_sum = vec![false; room + 1];
    is_a_sum[0] = true;
    for size in sizes_in(pieces, &["BSS"]) {
        for sum in (size..=room).rev() {
            is_a_sum[sum] |= is_a_sum[sum - size];
        }
    }
    variable_bytes(pieces) - is_a_sum.iter().rposition(|is_one| *is_one).unwrap_or(0)
}

impl Unlinked<'_> {
    /// Takes the plainest memory map that the layout allows and the game fits, so that a game which fits the
    /// bank is the same in `extended`. `owners` is asked only if the game is too large.
    pub fn link(&self, layout: Layout, owners: impl FnOnce() -> Owners) -> Checked<Image> {
        let linked = if layout.has_parts() || self.has_a_stage {
            self.link_without_roms(layout)
        } else {
            match self.link_with_roms(layout) {
                Err(Error::Overflow { .. } | Error::Clash { .. }) if layout == Layout::Extended => {
                    self.link_without_roms(layout)
                }
                outcome => outcome,
            }
        };
        let mut image = linked.map_err(|error| owners().explain(error))?;
        if layout == Layout::Disk {
            disk::mark_the_build(&mut image);
        }
        Ok(image)
    }

    fn program(&self, hides_roms: bool) -> Result<Program, Error> {
        let roots = [&["sys_line", "font"], self.roots].concat();
        let sources = [&[kernal_calls(hides_roms)], &self.sources[..]].concat();
        Ok(Program::new(&sources, &roots)?.shrunk(memory::MOVABLE_SEGMENTS))
    }

    fn link_with_roms(&self, layout: Layout) -> Result<Image, Error> {
        let (program, glyphs) = (self.program(false)?, self.font.unused_codes());
        match program.link(&[memory::bank_regions(&glyphs), self.fixed.clone()].concat()) {
            Err(Error::Overflow { pieces, .. }) if layout == Layout::Extended => program.link(
                &[memory::extended_regions(&glyphs, variable_bytes(&pieces)), self.fixed.clone()].concat(),
            ),
            outcome => outcome,
        }
    }

    fn link_without_roms(&self, layout: Layout) -> Result<Image, Error> {
        let program = self.program(true)?;
        // Only an attempt shows how large the variables are.
        match program.link(&self.regions_without_roms(layout, &[])) {
            Err(Error::Overflow { pieces, .. }) => program.link(&self.regions_without_roms(layout, &pieces)),
            outcome => outcome,
        }
    }

    /// `pieces` are those of the game, wherever they lie.
    fn regions_without_roms(&self, layout: Layout, pieces: &[Placed]) -> Vec<Region> {
        let work_start = if layout.has_parts() { memory::WINDOW.end } else { memory::UNDER_KERNAL.start };
        let work = work_start..memory::UNDER_KERNAL.end;
        let reserved = if layout == Layout::Cartridge { cartridge::RESERVED_BELOW_IO } else { 0 };
        let (top, spilt) = (memory::CHIPS - reserved, spilt_bytes(pieces, work.len()));
        let resident =
            memory::regions_without_roms(&self.font.unused_codes(), top, work, spilt, self.has_a_stage);
        [resident, self.parts.clone(), self.fixed.clone()].concat()
    }

    /// `image` is what [`link`](Self::link) gave.
    pub fn usage(&self, image: &Image, layout: Layout) -> Usage {
        let fixed: usize = self.fixed.iter().map(Region::size).sum();
        let used_by = |image: &Image| sizes_in(image.pieces(), memory::GAME_SEGMENTS).sum::<usize>() + fixed;
        let free_in = |image: &Image, regions: Vec<Region>| {
            regions.iter().map(|region| region.room_for("STORY")).sum::<usize>() - used_by(image)
        };
        let free_without_roms =
            |image: &Image| free_in(image, self.regions_without_roms(layout, image.pieces()));
        let glyphs = self.font.unused_codes();
        let free = if layout == Layout::Bank {
            free_in(image, memory::bank_regions(&glyphs))
        } else if image.address(ROMS_HIDE).is_some() {
            free_without_roms(image)
        } else {
            // The game would hide the ROMs before it ran out of room, and that takes some code.
            self.link_without_roms(layout).map_or(0, |grown| free_without_roms(&grown))
        };
        Usage { used: used_by(image), free }
    }
}

/// For a program that is no whole game.
pub fn link_error(error: Error) -> Diagnostic {
    Owners::default().explain(error)
}
