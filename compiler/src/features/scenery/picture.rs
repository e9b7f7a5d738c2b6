//! Draws the cells of maps for `rpg64 map`.

use std::collections::BTreeMap;

use rpg64_art::{Image, chars};

use super::Scenery;
use crate::assets::stock::FIGURE_COLOURS;
use crate::assets::studio::{Shape, Studio, as_a_tile};
use crate::features::world::Guise;

const WHITE: u8 = 1;
const FACING_DOWN: usize = 2;

/// Each figure as it stands on its cell, by its shape.
pub fn figures_of(studio: &Studio) -> BTreeMap<usize, Image> {
    let figures = studio.shapes.iter().enumerate().filter_map(|(number, shape)| match shape {
        Shape::Figure(drawing) => Some((number, as_a_tile(&drawing.frames[FACING_DOWN]))),
        _ => None,
    });
    figures.collect()
}

impl Scenery {
    /// As it looks on this map.
    pub fn image_of(&self, guise: Guise, map: usize) -> Image {
        let colours = self.sights[map].colours;
        match self.figures.get(&guise.shape) {
            Some(image) if guise.colour > WHITE => {
                let own =
                    image.pixels.iter().flatten().copied().filter(|colour| !FIGURE_COLOURS.contains(colour));
                let own =
                    own.clone().max_by_key(|colour| own.clone().filter(|other| other == colour).count());
                image.recoloured(|colour| if Some(colour) == own { guise.colour } else { colour })
            }
            Some(image) => image.clone(),
            None => chars::decode(&self.tiler.tile(guise.shape, colours)[0], 2, colours),
        }
    }
}
