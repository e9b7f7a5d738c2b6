//! Where a game lies and what it is shipped on, which every feature may ask.

use std::ops::Range;

use clap::ValueEnum;
use rpg64_runtime::memory;

/// Thirteen blocks, less a file's own bytes and what packing may add. A 1541 finds and sends those within 12 seconds.
const DISK_PART_BYTES: usize = 3280;

/// Each holds more than the one before.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, ValueEnum)]
pub enum Layout {
    /// A PRG within the VIC-II's first 16 KB
    #[default]
    Bank,
    /// A PRG that uses all the RAM that it needs
    Extended,
    /// A D64 whose parts load as they are needed
    Disk,
    /// An EasyFlash CRT
    Cartridge,
}

impl Layout {
    pub const ALL: [Self; 4] = [Self::Bank, Self::Extended, Self::Disk, Self::Cartridge];
    pub const NAMES: &[&str] = &["bank", "extended", "disk", "cartridge"];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    pub fn has_parts(self) -> bool {
        self >= Self::Disk
    }

    /// The most that a part may hold, before it is packed.
    pub fn part_bytes(self) -> usize {
        match self {
            Self::Bank | Self::Extended => 0,
            Self::Disk => DISK_PART_BYTES,
            Self::Cartridge => memory::WINDOW.len(),
        }
    }

    /// Where a part lies while it is present.
    pub fn window(self) -> Range<usize> {
        let start = usize::from(memory::WINDOW.start);
        start..start + self.part_bytes()
    }

    /// For a game that is only tried, and so may have outgrown the bank. One that fits it is the same in both.
    pub fn roomy(self) -> Self {
        self.max(Self::Extended)
    }

    /// That of the file that is shipped.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Bank | Self::Extended => "prg",
            Self::Disk => "d64",
            Self::Cartridge => "crt",
        }
    }
}
