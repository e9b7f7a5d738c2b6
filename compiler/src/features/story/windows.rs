//! Where text goes on the screen. A game with scenery has several windows, and any other only the plain one.

use std::ops::Range;

use rpg64_assembler::Source;

use crate::features::bench::screen::{COLUMNS, ROWS};

/// The rows of the frames' tops.
pub const PANEL_TOP: usize = 19;
pub const TALK_TOP: usize = 15;
pub const ARENA_TOP: usize = 9;
/// The keys stand in the bottom of a frame.
pub const KEYS_ROW: usize = ROWS - 2;
pub const PAGE_TOP: usize = 2;
pub const FRAMED_COLUMNS: usize = COLUMNS - 2;
const PORTRAIT_COLUMNS: usize = 7;
/// As in the rules' `Window`, whose values are as far apart as there are areas.
const AREAS: usize = 3;
const TALK: usize = 3 * AREAS;
const BODY: usize = 1;

#[derive(Clone)]
pub struct Area {
    pub rows: Range<usize>,
    pub columns: usize,
}

/// The head, the body and the foot of each of the rules' `Window`s.
pub struct Windows(Vec<Area>);

impl Windows {
    pub fn new(has_scenery: bool, has_portraits: bool) -> Self {
        let whole =
            |columns| [0..PAGE_TOP, PAGE_TOP..KEYS_ROW, KEYS_ROW..ROWS].map(|rows| Area { rows, columns });
        let below = |top: usize| {
            [top..top + 1, top + 1..KEYS_ROW, KEYS_ROW..KEYS_ROW + 1]
                .map(|rows| Area { rows, columns: FRAMED_COLUMNS })
        };
        if !has_scenery {
            return Self(whole(COLUMNS).into());
        }
        let mut areas =
            [whole(COLUMNS), whole(FRAMED_COLUMNS), below(PANEL_TOP), below(TALK_TOP), below(ARENA_TOP)]
                .concat();
        areas[TALK + BODY].columns -= if has_portraits { PORTRAIT_COLUMNS } else { 0 };
        Self(areas)
    }

    pub fn are_framed(&self) -> bool {
        self.0.len() > AREAS
    }

    pub fn area(&self, window: usize, area: usize) -> &Area {
        &self.0[window + area]
    }

    pub fn body(&self, window: usize) -> &Area {
        self.area(window, BODY)
    }

    fn of_a_dialogue(&self) -> usize {
        if self.are_framed() { TALK } else { 0 }
    }

    /// Where paragraphs and choices go.
    pub fn talk(&self) -> &Area {
        self.body(self.of_a_dialogue())
    }

    pub fn heading(&self) -> &Area {
        self.area(self.of_a_dialogue(), 0)
    }

    /// A choice or a check goes below a paragraph of up to this many lines.
    pub fn kept_lines(&self) -> usize {
        self.talk().rows.len() / 2
    }

    /// The first of the cells that are put aside while another screen covers a dialogue.
    pub fn first_kept_cell(&self) -> usize {
        self.heading().rows.start * COLUMNS
    }

    /// As `print.s` reads them.
    pub fn add_tables(&self, source: &mut Source) {
        source
            .byte_table("area_top", self.0.iter().map(|area| area.rows.start))
            .byte_table("area_lines", self.0.iter().map(|area| area.rows.len()))
            .byte_table("area_width", self.0.iter().map(|area| area.columns));
    }
}
