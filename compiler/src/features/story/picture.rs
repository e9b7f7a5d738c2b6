//! A metatile as a picture in a dialogue.

use rpg64_language::diagnostics::{Checked, gather};

use super::kinds::{MetatileData, TileData};
use crate::assets::font::{Look, Role};
use crate::features::menu::Context;

use crate::pack::looks::{colour, is_floor_colour};
use crate::pack::{Field, Json};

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
    /// Centres the metatile within so many columns.
    pub fn read(columns: usize, metatile: &MetatileData, context: &mut Context) -> Checked<Self> {
        let list = metatile.rows().require()?;
        let rows = gather(list.list()?.iter().map(|row| looks(row, context)))?;
        let width = rows.iter().map(Vec::len).max().unwrap_or(0);
        if width > columns || rows.len() > MAX_ROWS {
            return Err(list.at.error(format!("a picture has at most {MAX_ROWS} rows of {columns} tiles")));
        }
        let centred = |row: Vec<Look>| {
            let mut row = [vec![BLANK; (columns - width) / 2], row].concat();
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
            look(&context.catalogue.find::<TileData>(&symbol.to_string(), &at)?, context)
        }
    }))
}

fn look(tile: &TileData, context: &mut Context) -> Checked<Look> {
    match (tile.occupant().get(), tile.item().get()) {
        (Some(_), _) => {
            let character = tile.occupant().find(context.catalogue)?;
            look_of(character.glyph(), character.colour(), context)
        }
        (_, Some(_)) => {
            let item = tile.item().find(context.catalogue)?;
            look_of(item.glyph(), item.colour(), context)
        }
        _ => look_of(tile.glyph(), tile.colour(), context),
    }
}

fn look_of(glyph: Field, ink: Field, context: &mut Context) -> Checked<Look> {
    // A dialogue has no floor to take a colour from.
    let is_of_the_floor = ink.get().is_some_and(is_floor_colour);
    Ok(Look {
        glyph: context.glyph(glyph.require()?, Role::Text)?,
        colour: if is_of_the_floor { GREY } else { colour(ink.get(), "white")? },
    })
}
