//! Finds each foe's picture, and where it stands in each troop.

use rpg64_language::diagnostics::Checked;

use super::gallery::Exhibit;
use super::kinds::Pictured;
use super::tiles::CHARACTERS;
use crate::assets::kinds::{FoeArt, GlyphData};
use crate::assets::stock::{FOE_COLOURS, Shelf};
use crate::assets::studio::{AS_A_CELLS_COLOUR, Drawing, Studio};
use crate::features::battle::{Battles, Foe};
use crate::features::likeness;
use crate::features::menu::Context;
use crate::features::stats::book::Book;
use crate::pack::View;
use crate::pack::looks::colour;
use rpg64_language::diagnostics::did_you_mean;

/// Those before it are the arena's screen, and the font's digits and bars.
pub const FIRST_CHARACTER: usize = 96;
const COLUMNS: usize = 40;
const BAR_CELLS: usize = 5;
const WIDEST_GAP: usize = 2;

/// Its `Picture`; or else the art with its id, or that with the id of its `Glyph` in its `Colour`; or that glyph.
pub fn drawing_of(foe: &Foe, book: &Book, context: &mut Context) -> Checked<Drawing> {
    let (item, catalogue) = (book.people[foe.person].item.as_ref(), context.catalogue);
    let pictured = item.map(|item| Pictured::of(item));
    if let Some(name) = pictured.as_ref().and_then(|item| item.picture().filled()) {
        let id = name.text()?.trim();
        return context.studio.foe(id, &name.at, catalogue)?.ok_or_else(|| {
            let known =
                Vec::from_iter(catalogue.ids::<FoeArt>().chain(Shelf::Foes.ids().map(|id| id as &str)));
            name.at.error(format!("unknown foe_art `{id}`{}", did_you_mean(id, known)))
        });
    } else if let Some(drawing) = context.studio.foe(&foe.id, &foe.at, catalogue)? {
        return Ok(drawing);
    }
    let (glyph, ink) = item.map_or((None, None), |item| (item.glyph().filled(), item.colour().get()));
    let id = glyph.map_or(Ok(likeness::of_a_creature(&foe.id).1), |glyph| glyph.text())?;
    let is_drawn = catalogue.get::<GlyphData>(id).is_some() && catalogue.get::<FoeArt>(id).is_none();
    match (context.studio.foe(id, &foe.at, catalogue)?.filter(|_| !is_drawn), glyph) {
        (Some(drawing), _) if ink.is_some() => Ok(tinted(drawing, colour(ink, "white")?)),
        (Some(drawing), _) => Ok(drawing),
        (None, Some(glyph)) => {
            Studio::foe_of_a_glyph(glyph, colour(ink, "white")?, &mut context.font, catalogue)
        }
        (None, None) => Err(foe.at.error("this foe has no picture")),
    }
}

/// With the commonest of its cells' own colours replaced.
fn tinted(mut drawing: Drawing, tint: u8) -> Drawing {
    let image = &drawing.frames[0];
    let count = |colour: &u8| image.pixels.iter().filter(|pixel| **pixel == Some(*colour)).count();
    let commonest = (1..8).filter(|colour| !FOE_COLOURS.contains(colour)).max_by_key(count);
    let tint = AS_A_CELLS_COLOUR[usize::from(tint)].max(1);
    drawing.frames = vec![image.recoloured(|colour| if Some(colour) == commonest { tint } else { colour })];
    drawing
}

/// The rules' `Staging` for each foe of each troop. Foes that have no room side by side overlap.
pub fn stagings(
    battles: &Battles,
    exhibit_of_foe: &[usize],
    exhibits: &[Exhibit],
) -> Checked<Vec<Vec<[usize; 4]>>> {
    let mut all = Vec::new();
    for troop in &battles.troops {
        let numbers = Vec::from_iter(troop.foes.iter().map(|foe| exhibit_of_foe[*foe]));
        let columns =
            columns_for(&Vec::from_iter(numbers.iter().map(|number| exhibits[*number].width.max(BAR_CELLS))));
        let (mut staged, mut next_character) = (Vec::<[usize; 4]>::new(), FIRST_CHARACTER);
        for (number, middle) in numbers.into_iter().zip(columns) {
            let exhibit = &exhibits[number];
            let first =
                staged.iter().find(|known| known[0] == number).map_or(next_character, |known| known[2]);
            next_character = next_character.max(first + exhibit.characters);
            let left = |width: usize| (middle.saturating_sub(width) / 2).min(COLUMNS - width);
            staged.push([number, left(exhibit.width), first, left(BAR_CELLS)]);
        }
        if next_character > CHARACTERS {
            return Err(battles.foes[troop.foes[0]].at.error(format!(
                "the different pictures of a troop may have {} cells together that are not blank, and those of `{}` have {}",
                CHARACTERS - FIRST_CHARACTER,
                troop.name,
                next_character - FIRST_CHARACTER
            )));
        }
        all.push(staged);
    }
    Ok(all)
}

/// The middle of each, in half cells.
fn columns_for(widths: &[usize]) -> Vec<usize> {
    let total: usize = widths.iter().sum();
    if total > COLUMNS {
        return (0..widths.len()).map(|place| (2 * place + 1) * COLUMNS / widths.len()).collect();
    }
    let gap = ((COLUMNS - total) / widths.len()).min(WIDEST_GAP);
    let mut left = (COLUMNS - total - gap * (widths.len() - 1)) / 2;
    let middle = |width: &usize| {
        left += width + gap;
        2 * (left - gap) - width
    };
    widths.iter().map(middle).collect()
}
