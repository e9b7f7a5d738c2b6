//! The two television standards, and what happens in which cycle of a raster line.
//!
//! The cycles of a line are counted from 1, as in Christian Bauer's article on the chip.

use std::ops::RangeInclusive;

/// The chip starts a line of text again from its first cell.
pub const LINE_OF_TEXT_BEGINS: u8 = 14;
/// On a *bad line*, the first of a row of text, the chip takes the bus to fetch the row's codes and colours.
pub const BAD_LINE_STALL: RangeInclusive<u8> = 12..=54;
pub const CODE_FETCHES: RangeInclusive<u8> = 15..=54;
pub const PIXEL_FETCHES: RangeInclusive<u8> = 16..=55;
pub const REFRESHES: RangeInclusive<u8> = 11..=15;
pub const MIDDLE_OF_LINE: u8 = 36;
pub const LINE_OF_TEXT_ENDS: u8 = 58;
/// Sprites move on to their next row, or end.
pub const SPRITE_ROWS_ADVANCE: u8 = 16;
pub const TALL_SPRITES_TOGGLE: u8 = 56;
/// The chip asks for the bus this many cycles ahead, because the processor may be writing for that long.
pub const BUS_NOTICE: u8 = 3;
/// Each sprite has two cycles, or *slots*, in which to fetch a row. They run on into the next line.
pub const SPRITE_SLOTS: u8 = 16;
/// The cycle that draws the pixels from position 0. All positions are in the coordinates of sprites.
const POSITION_ZERO: u8 = 15;

/// The television standard, which sets the clock and the size of a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Video {
    /// A 6569: 312 lines of 63 cycles.
    Pal,
    /// A 6567R8: 263 lines of 65 cycles.
    Ntsc,
}

impl Video {
    /// The length of one frame.
    pub fn cycles_per_frame(self) -> u64 {
        self.cycles_per_line() * u64::from(self.lines())
    }

    /// The processor's clock rate.
    pub fn cycles_per_second(self) -> u64 {
        if self == Self::Pal { 985_248 } else { 1_022_727 }
    }

    pub(crate) fn last_cycle(self) -> u8 {
        if self == Self::Pal { 63 } else { 65 }
    }

    pub(crate) fn cycles_per_line(self) -> u64 {
        self.last_cycle().into()
    }

    pub(crate) fn lines(self) -> u16 {
        if self == Self::Pal { 312 } else { 263 }
    }

    pub(crate) fn first_sprite_slot(self) -> u8 {
        if self == Self::Pal { 58 } else { 59 }
    }

    /// The cycles since the first sprite's first slot.
    pub(crate) fn slot(self, cycle: u8) -> u8 {
        let first = self.first_sprite_slot();
        if cycle >= first { cycle - first } else { cycle + self.last_cycle() - first }
    }

    /// The position of the first of the eight pixels that a cycle draws.
    pub(crate) fn position(self, cycle: u8) -> u16 {
        let steps = match self {
            Self::Pal if cycle < POSITION_ZERO => cycle + 63 - POSITION_ZERO,
            Self::Ntsc if cycle < POSITION_ZERO => cycle + 64 - POSITION_ZERO,
            // A line has one cycle more than the counter has steps, so one step comes twice.
            Self::Ntsc if cycle >= 64 => cycle - 1 - POSITION_ZERO,
            _ => cycle - POSITION_ZERO,
        };
        u16::from(steps) * 8
    }
}
