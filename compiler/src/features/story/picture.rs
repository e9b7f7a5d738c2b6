//! A metatile as a picture in a dialogue.

use rpg64_language::diagnostics::{Checked, gather};

use crate::assets::font::{Look, Role};
use crate::features::menu::Context;
use crate::features::menu::lines::COLUMNS;
use crate::pack::Json;
use crate::pack::looks::{colour, is_floor_colour};

/// What one page of a dialogue holds.
const MAX_ROWS: usize = 21;
/// A run's length shares a byte with its colour.
const MAX_RUN: usize = 15;
const END_OF_ROW: u8 = 1;
const END_OF_PICTURE: u8 = 0;
const GREY: u8 = 12;
const BLANK: Look = Look { glyph: b' ', colour: 0 };

/// Each row starts at the screen's left edge, and ends at its last tile.
pub struct Picture(Vec<Vec<Look>>);

impl Picture {
    /// Centres the metatile on the screen.
    pub fn read(metatile: &Json, context: &mut Context) -> Checked<Self> {
        let list = metatile.require("Rows")?;
        let rows = gather(list.list()?.iter().map(|row| looks(row, context)))?;
        let width = rows.iter().map(Vec::len).max().unwrap_or(0);
        if width > COLUMNS || rows.len() > MAX_ROWS {
            return Err(list.at.error(format!("a picture has at most {MAX_ROWS} rows of {COLUMNS} tiles")));
        }
        let centred = |row: Vec<Look>| {
            let mut row = [vec![BLANK; (COLUMNS - width) / 2], row].concat();
            while row.pop_if(|look| *look == BLANK).is_some() {}
            row
        };
        Ok(Self(rows.into_iter().map(centred).collect()))
    }

    /// As `picture_show` reads it.
    pub fn bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        for row in &self.0 {
            let runs = row.chunk_by(|a, b| a == b).flat_map(|run| run.chunks(MAX_RUN));
            bytes.extend(runs.flat_map(|run| [(run.len() as u8) << 4 | run[0].colour, run[0].glyph]));
            bytes.push(END_OF_ROW);
        }
        bytes.push(END_OF_PICTURE);
        bytes
    }
}

fn looks(row: &Json, context: &mut Context) -> Checked<Vec<Look>> {
    gather(row.text()?.char_indices().map(|(start, symbol)| match symbol {
        ' ' => Ok(BLANK),
        _ => {
            let at = row.place_of(&(start..start + symbol.len_utf8()));
            look(context.catalogue.find("tile", &symbol.to_string(), &at)?, context)
        }
    }))
}

fn look(tile: &Json, context: &mut Context) -> Checked<Look> {
    let shown = match (tile.get("Occupant"), tile.get("Item")) {
        (Some(id), _) => context.catalogue.named_by("character", id)?,
        (_, Some(id)) => context.catalogue.named_by("item", id)?,
        _ => tile,
    };
    // A dialogue has no floor to take a colour from.
    let is_of_the_floor = shown.get("Colour").is_some_and(is_floor_colour);
    Ok(Look {
        glyph: context.glyph(shown.require("Glyph")?, Role::Text)?,
        colour: if is_of_the_floor { GREY } else { colour(Some(shown), "Colour", "white")? },
    })
}
