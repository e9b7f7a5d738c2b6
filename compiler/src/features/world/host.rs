//! The host's work for the drivers of `view.rules`.

use crate::assets::font::Look;
use crate::features::bench::screen::{self, COLUMNS};
use crate::features::bench::{Driven, DriverCall};

/// `None` if the driver is not the world's.
pub fn drive(call: &mut DriverCall) -> Option<Driven> {
    match call.name {
        "view_prepare" | "view_pause" => {}
        "view_blit" => blit(call),
        _ => return None,
    }
    Some(Ok(0))
}

fn blit(call: &mut DriverCall) {
    let chart = call.rules.state().variable("chart");
    let [width, columns, rows, first_column, first_row] =
        ["width", "view_columns", "view_rows", "view_column", "view_row"]
            .map(|name| chart.field(name).get() as usize);
    let [cells, glyphs, colours] =
        ["cells", "glyphs", "colours"].map(|name| usize::from(chart.field(name).address()));
    let [left, top] = [0, 1].map(|place| call.arguments[place] as usize);
    let memory = &mut call.rules.memory;
    for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column))) {
        let cell = usize::from(memory.bytes()[cells + (top + row) * width + left + column]);
        let look = Look { glyph: memory.bytes()[glyphs + cell], colour: memory.bytes()[colours + cell] };
        screen::put(memory, (first_row + row) * COLUMNS + first_column + column, look);
    }
}
