//! What the manual says of the view, checked against what the VIC-II is given; and the host's work for the drivers.

use rpg64_language::Range;
use rpg64_runtime::memory::SCREEN;

use super::Scenery;
use super::memory::{TILE_CHARACTERS, VIEW_SCREENS};
use super::tiles::{BLANK, Colours};
use crate::features::bench::screen::{COLOUR_RAM, COLUMNS};
use crate::features::bench::{Driven, DriverCall, Prompt};
use crate::features::world::{Chart, Place};
use crate::features::{Laws, Witness, require};

/// In cells.
const VIEW: Place = [19, 9];
/// These show things, and change nothing that the rules can see.
const SHOWING_DRIVERS: [&str; 14] = [
    "stage_set",
    "frames_wait",
    "view_cut",
    "glide_await",
    "glide_send",
    "view_flip",
    "view_refresh",
    "keys_hasten",
    "portrait_hang",
    "art_unpack",
    "font_stash",
    "font_restore",
    "arena_open",
    "foe_draw",
];

/// What a map looks like.
pub struct Sight {
    pub colours: Colours,
    pub size: Place,
    /// The shape of each cell, row by row.
    pub cells: Vec<usize>,
    is_fogged: bool,
    /// For each page: its event, and its shape.
    pages: Vec<(usize, Option<usize>)>,
}

impl Sight {
    pub fn of(chart: &Chart, colours: Colours) -> Self {
        Self {
            colours,
            size: chart.terrain.size,
            cells: chart.terrain.cells.iter().map(|cell| cell.look.shape).collect(),
            is_fogged: chart.sight > 0,
            pages: chart.pages().map(|(event, page)| (event, page.look.map(|look| look.shape))).collect(),
        }
    }
}

impl Scenery {
    pub(super) fn do_a_drivers_work(&self, call: &mut DriverCall) -> Option<Driven> {
        match call.name {
            "arena_caption" => Some(call.write("line_length", Range::BYTE, 0).map(|()| 0)),
            "bitmap_show" => {
                let wardrobes = self.bundles.len() - self.pictures.len();
                let picture = &self.pictures[call.rules.local("picture")? as usize - wardrobes];
                call.rules.memory.write(SCREEN, &picture.screen);
                call.rules.memory.write(COLOUR_RAM, &picture.colours);
                Some(Ok(0))
            }
            name => SHOWING_DRIVERS.contains(&name).then_some(Ok(0)),
        }
    }

    fn laws_of_a_picture(&self, prompt: &Prompt) -> Laws {
        let shown = &prompt.c64.ram()[super::memory::BITMAP..];
        require(
            self.pictures.iter().any(|picture| shown.starts_with(&picture.pixels)),
            "a picture is shown whole",
        )
    }

    fn laws_of_the_view(&self, prompt: &Prompt) -> Laws {
        let (state, ram) = (prompt.state(), prompt.c64.ram());
        let sight = &self.sights[state.get("land") as usize - 1];
        let hero = ["hero_x", "hero_y"].map(|name| state.get(name));
        let corner = [0, 1].map(|axis| match (sight.size[axis] as i64, VIEW[axis] as i64) {
            (length, shown) if length <= shown => (length - shown) / 2,
            (length, shown) => (hero[axis] - shown / 2).clamp(0, length - shown),
        });
        let of_event = |name: &str, event: usize| state.variable(name).entry(event as i64).get();
        let pages =
            sight.pages.iter().zip(1..).filter(|((event, _), page)| of_event("event_page", *event) == *page);
        let present =
            Vec::from_iter(pages.map(|((event, shape), _)| {
                (["event_x", "event_y"].map(|name| of_event(name, *event)), *shape)
            }));
        let memory =
            prompt.rules.addresses().of("view_memory").map_or(0, |address| ram[usize::from(address)]);
        let screen = usize::from(memory >> 4) * 1024;
        require(VIEW_SCREENS.contains(&screen), "the stage shows the map")?;
        for [column, row] in (0..VIEW[0] * VIEW[1]).map(|cell| [cell % VIEW[0], cell / VIEW[0]]) {
            let shown = [0, 1, COLUMNS, COLUMNS + 1].map(|offset| {
                let cell = 2 * (row * COLUMNS + column) + offset;
                let rows = &ram[TILE_CHARACTERS + 8 * usize::from(ram[screen + cell])..][..8];
                (rows, prompt.c64.colours()[cell] & 0x0F)
            });
            // The interrupt may be halfway through an animation's frame, so only its colours are compared.
            let shows = |shape: usize| {
                let tile = self.tiler.tile(shape, sight.colours);
                let mut corners = tile[0].iter().zip(shown);
                corners
                    .all(|(own, (rows, colour))| own.colour == colour && (tile.len() > 1 || own.rows == rows))
            };
            let place @ [x, y] = [corner[0] + column as i64, corner[1] + row as i64];
            let is_blank = shown == [(&BLANK.rows[..], BLANK.colour); 4];
            let is_in_fog = sight.is_fogged && is_blank && x.abs_diff(hero[0]) + y.abs_diff(hero[1]) > 1;
            if !(0..sight.size[0] as i64).contains(&x) || !(0..sight.size[1] as i64).contains(&y) {
                require(is_blank, "beyond its edges a map is black")?;
            } else if !is_in_fog && !self.may_show_anything(place, &present) {
                let ground = sight.cells[y as usize * sight.size[0] + x as usize];
                let mut things =
                    present.iter().filter(|(at, _)| *at == place).filter_map(|(_, shape)| *shape);
                let is_bare = things.clone().count() != 1;
                require(
                    things.any(shows) || is_bare && shows(ground),
                    "a cell shows its event, or else its tile",
                )?;
            }
        }
        Ok(())
    }

    /// A figure may be a sprite or a tile, and one that blocks the way unseen brings the look of its first cell.
    fn may_show_anything(&self, place: [i64; 2], present: &[([i64; 2], Option<usize>)]) -> bool {
        present
            .iter()
            .any(|(at, shape)| *at == place && shape.is_none_or(|shape| self.figures.contains_key(&shape)))
    }
}

pub struct Viewer<'a>(pub &'a Scenery);

impl Witness for Viewer<'_> {
    fn laws(&mut self, prompt: &Prompt) -> Laws {
        match prompt.rules.callers().next() {
            Some("land_walk") => self.0.laws_of_the_view(prompt),
            Some("picture_present") => self.0.laws_of_a_picture(prompt),
            _ => Ok(()),
        }
    }

    fn key(&mut self, prompt: &mut Prompt) -> Option<u8> {
        prompt.is_in("picture_present").then_some(b' ')
    }
}
