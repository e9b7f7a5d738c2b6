//! Notices *splits*: changes that a program makes again in every frame, so that parts of the screen differ.
//!
//! Without them, the registers as they are now describe the whole screen, wherever the beam happens to be.

use super::Vic;
use super::registers::*;
use super::text::BAD_LINES;
use crate::screen::{COLUMNS, ROWS};

/// Stands among the registers for the sprite pointers and the idle byte, which programs split in the same way.
pub const WATCHED_MEMORY: usize = REGISTERS;
/// The line of a row of text whose font and mode count for all of it.
const MIDDLE_OF_ROW: usize = 3;

/// How one row of text is shown.
#[derive(Clone, Copy)]
pub struct TextRow {
    /// The registers when its codes were fetched, and when it was drawn.
    pub fetched_with: Registers,
    pub drawn_with: Registers,
    pub first_cell: usize,
    time: u64,
}

#[derive(Clone)]
pub struct Splits {
    /// How often each register has changed in this frame and the two before.
    changes: [[u8; REGISTERS + 1]; 3],
    rows: [Option<TextRow>; ROWS],
    latest_row: usize,
    frames_since_look: u8,
}

impl Splits {
    pub fn new() -> Self {
        Self {
            changes: [[0; REGISTERS + 1]; 3],
            rows: [None; ROWS],
            latest_row: 0,
            frames_since_look: u8::MAX,
        }
    }

    pub fn begin_frame(&mut self) {
        self.changes = [[0; REGISTERS + 1], self.changes[0], self.changes[1]];
        self.frames_since_look = self.frames_since_look.saturating_add(1);
    }

    pub fn note_change(&mut self, register: usize) {
        self.changes[0][register] = self.changes[0][register].saturating_add(1);
    }

    /// The program has read the raster, or answered its interrupt.
    pub fn note_look_at_beam(&mut self) {
        self.frames_since_look = 0;
    }

    /// A sprite that moves changes once in a frame, and a split twice, though not always on the same side of line 0.
    fn recurs(&self, register: usize) -> bool {
        let [_, latest, earlier] = self.changes.each_ref().map(|frame| frame[register]);
        latest > 0 && earlier > 0 && latest.saturating_add(earlier) >= 3
    }

    /// A program that is only setting up may change a register twice too, but it does not follow the beam.
    fn begins(&self, register: usize) -> bool {
        self.frames_since_look < 2 && self.changes[..2].iter().any(|frame| frame[register] >= 2)
    }
}

impl Vic {
    /// Called once on each line.
    #[inline]
    pub(super) fn note_row(&mut self, is_bad: bool) {
        let splits = &mut self.splits;
        if is_bad {
            splits.latest_row = usize::from(self.raster - BAD_LINES.start()) / 8;
            splits.rows[splits.latest_row] = Some(TextRow {
                fetched_with: self.registers,
                drawn_with: self.registers,
                first_cell: self.text.first_cell,
                time: self.line_start,
            });
        } else if self.text.line_in_row == MIDDLE_OF_ROW
            && let Some(row) = &mut splits.rows[splits.latest_row]
        {
            row.drawn_with = self.registers;
        }
    }

    pub fn has_splits(&self) -> bool {
        (0..=WATCHED_MEMORY).any(|register| self.splits.recurs(register) || self.splits.begins(register))
    }

    /// How a row is shown, if it is. With splits, that is as the beam last drew it.
    pub fn text_row(&self, row: usize) -> Option<TextRow> {
        if [CONTROL, CONTROL_2, MEMORY, BANK].into_iter().any(|register| self.splits.recurs(register)) {
            let is_recent =
                |row: &TextRow| self.line_start - row.time <= self.video.cycles_per_frame() * 9 / 8;
            return self.splits.rows[row].filter(is_recent);
        }
        self.registers.has(CONTROL, SCREEN_ON).then_some(TextRow {
            fetched_with: self.registers,
            drawn_with: self.registers,
            first_cell: row * COLUMNS,
            time: self.line_start,
        })
    }
}
