//! How a cell or an event looks, which in a game with scenery is a shape of the studio, and otherwise a glyph.

use rpg64_language::diagnostics::{Checked, Location};

use crate::assets::font::{Look, Role};
use crate::features::likeness::Likeness;
use crate::features::menu::Context;
use crate::pack::looks::colour;
use crate::pack::{Field, Json};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Guise {
    /// A screen code, or a place among the studio's shapes.
    pub shape: usize,
    /// With scenery, only a figure has one.
    pub colour: u8,
}

impl Guise {
    /// In a game with no scenery.
    pub fn look(self) -> Look {
        Look { glyph: self.shape as u8, colour: self.colour }
    }
}

impl Context<'_> {
    pub(super) fn guise(&mut self, name: &Json, colour: u8, role: Role) -> Checked<Guise> {
        if !self.frames.has_scenery {
            return Ok(Guise { shape: self.glyph(name, role)?.into(), colour });
        }
        let shape = self.studio.shape(name, colour, &mut self.font, self.catalogue)?;
        Ok(Guise { shape, colour: if self.studio.is_a_figure(shape) { colour } else { 0 } })
    }

    /// The likeness stands in for whichever of the two is left out.
    pub(super) fn guise_or_like(
        &mut self,
        [glyph, ink]: [Option<&Json>; 2],
        (_, stock, stock_ink): Likeness,
        role: Role,
        at: &Location,
    ) -> Checked<Guise> {
        let ink = colour(ink, if glyph.is_some() { "white" } else { stock_ink })?;
        self.guise(glyph.unwrap_or(&Json::literal(stock, at)), ink, role)
    }

    pub(super) fn guise_like(&mut self, like: Likeness, role: Role, at: &Location) -> Checked<Guise> {
        self.guise_or_like([None, None], like, role, at)
    }

    pub(super) fn blank_guise(&mut self, at: &Location) -> Checked<Guise> {
        self.guise(&Json::literal(if self.frames.has_scenery { "void" } else { " " }, at), 0, Role::Floor)
    }

    /// With scenery, what is transparent of `top` shows `below`.
    pub(super) fn laid(&mut self, top: Guise, below: Guise) -> Guise {
        match self.frames.has_scenery {
            true => Guise { shape: self.studio.stack(top.shape, below.shape), colour: 0 },
            false => top,
        }
    }
}

/// An item's `Glyph` and `Colour`. `ink` replaces the latter.
pub fn keys_of<'j>(glyph: Field<'j>, own_ink: Field<'j>, ink: Option<&'j Json>) -> [Option<&'j Json>; 2] {
    [glyph.filled(), ink.or(own_ink.get())]
}
