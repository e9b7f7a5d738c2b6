//! A game on an EasyFlash.

use rpg64_assembler::{Image, Region, Source};
use rpg64_language::diagnostics::{Checked, Diagnostic};

/// The bytes just below the chips that the cartridge's own regions take.
pub const RESERVED_BELOW_IO: u16 = 0;

/// `part_load`, and all that it needs.
pub fn sources() -> Vec<Source> {
    Vec::new()
}

pub fn regions() -> Vec<Region> {
    Vec::new()
}

/// The CRT file.
pub fn ship(_image: &Image, _name: &str) -> Checked<Vec<u8>> {
    Err(Diagnostic::error("rpg64 cannot write a cartridge yet"))
}
