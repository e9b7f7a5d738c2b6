//! The screen as the interpreter's memory has it.

use rpg64_language::rules::Memory;
use rpg64_runtime::memory::SCREEN;

use super::Machine;
use crate::assets::font::Look;
use rpg64_language::diagnostics::Checked;

pub const COLUMNS: usize = 40;
pub const ROWS: usize = 25;
pub const COLOUR_RAM: u16 = 0xD800;
pub const CELLS: usize = COLUMNS * ROWS;

/// `cell` counts row by row.
pub fn put(memory: &mut Memory, cell: usize, look: Look) {
    memory.write_byte(SCREEN + cell as u16, look.glyph);
    memory.write_byte(COLOUR_RAM + cell as u16, look.colour);
}

/// Leaves the colours as they are.
pub fn write(memory: &mut Memory, cell: usize, glyphs: &[u8]) {
    memory.write(SCREEN + cell as u16, glyphs);
}

pub fn paint(memory: &mut Memory, cells: std::ops::Range<usize>, colour: u8) {
    memory.write(COLOUR_RAM + cells.start as u16, &vec![colour; cells.len()]);
}

/// A blank cell shows no colour, so it may have any.
fn seen(glyph: u8, colour: u8) -> Look {
    Look { glyph, colour: if glyph == b' ' { 0 } else { colour & 0x0F } }
}

/// Nothing is compared until the model has drawn a screen.
pub(super) fn compare(model: &Memory, machine: &Machine) -> Checked<()> {
    if model.byte(SCREEN).is_none() {
        return Ok(());
    }
    let [glyphs, colours] = [SCREEN, COLOUR_RAM].map(|start| &model.bytes()[start.into()..][..CELLS]);
    let actual_glyphs = &machine.c64.ram()[SCREEN.into()..][..CELLS];
    let actual_colours = &machine.c64.colours()[..CELLS];
    // With no early end, the host compares many cells at once.
    let stray_bits = |cell: usize| seen(glyphs[cell], colours[cell] ^ actual_colours[cell]).colour;
    if glyphs == actual_glyphs && (0..CELLS).fold(0, |bits, cell| bits | stray_bits(cell)) == 0 {
        return Ok(());
    }
    for cell in 0..CELLS {
        let expected = seen(glyphs[cell], colours[cell]);
        let actual = seen(actual_glyphs[cell], actual_colours[cell]);
        if expected != actual {
            let place = format!("the screen at row {}, column {}", cell / COLUMNS, cell % COLUMNS);
            return machine.expect(&place, expected, actual);
        }
    }
    Ok(())
}
