//! The host's work for the crawl's drivers, from the pack's own tiles and formulas, in the interpreter's memory.

use rpg64_language::rules::{Interpreter, Memory};

use super::board::{HERO, MAP_CELLS, Place, SEEN, Terrain, VISIBLE, offset_of};
use super::sight;
use crate::assets::font::Look;
use crate::features::bench::{Driven, DriverCall, screen};
use crate::features::dungeon::crawl::Crawl;
use crate::features::dungeon::crawl::combat::Rule;
use crate::features::dungeon::crawl::tiles::{FLOOR_COLOUR, Tile};
use crate::features::menu::lines::COLUMNS;
use crate::features::menu::{LIGHT_BLUE, WHITE};

const DARK_GREY: u8 = 11;

impl Crawl {
    /// `None` if the driver is not the crawl's.
    pub(in super::super) fn do_drivers_work(&self, call: &mut DriverCall) -> Option<Driven> {
        let done = match call.name {
            "row_select" => self.select_row(call),
            "cell_draw" => self.draw_cell(call),
            "map_screen_clear" => clear_screen(call),
            "map_draw" => self.draw_map(call),
            "sight_update" => self.update_sight(call),
            "text_paint" => paint_text(call),
            // The host reads the records themselves, and has its own lines of sight.
            "combatants_copy" | "sight_prepare" => Ok(()),
            // Verification does not listen.
            "sound_play" => Ok(()),
            other => return Some(self.apply(self.combat.rule(other.strip_prefix("combat_")?)?, call)),
        };
        Some(done.map(|()| 0))
    }

    fn apply(&self, rule: &Rule, call: &mut DriverCall) -> Driven {
        let earlier = self.combat.0.iter().take_while(|other| other.cell != rule.cell);
        let known = Vec::from_iter(earlier.map(|other| (other.name, call.rules.state().get(other.cell))));
        self.story.engine.formula_between(call, &rule.expr, &rule.routine, &known)
    }

    fn select_row(&self, call: &mut DriverCall) -> Driven<()> {
        let wide_layer = self.tiles.are_wide().then_some(("low_byte_row", "low_bytes"));
        for (pointer, layer) in
            [("terrain_row", "terrain"), ("occupant_row", "occupants")].into_iter().chain(wide_layer)
        {
            let row = call.rules.state().variable("map").field(layer).entry(call.arguments[0]).address();
            call.rules.set(pointer, row.into());
        }
        Ok(())
    }

    fn draw_cell(&self, call: &mut DriverCall) -> Driven<()> {
        let map = Map::of(self, call.rules);
        let row_start = call.rules.state().get("terrain_row") - i64::from(map.terrain.address);
        map.draw(&mut call.rules.memory, (row_start + call.arguments[0]) as usize);
        Ok(())
    }

    fn draw_map(&self, call: &mut DriverCall) -> Driven<()> {
        clear_screen(call)?;
        let map = Map::of(self, call.rules);
        let memory = &mut call.rules.memory;
        for cell in 0..MAP_CELLS {
            map.draw(memory, cell);
        }
        Ok(())
    }

    fn update_sight(&self, call: &mut DriverCall) -> Driven<()> {
        let map = Map::of(self, call.rules);
        let creatures = call.rules.state().variable("creatures");
        let hero = ["x", "y"].map(|axis| creatures.field(axis).entry(HERO as i64).get() as usize);
        let memory = &mut call.rules.memory;
        let is_open = |place: Place| map.tile(memory, offset_of(place)).is_open();
        let in_sight = sight::seen_from(hero, self.sight as usize, is_open);
        for (cell, is_visible) in in_sight.into_iter().enumerate() {
            let address = map.terrain.address + cell as u16;
            let old = memory.bytes()[usize::from(address)];
            let new = if is_visible { old | VISIBLE | SEEN } else { old & !VISIBLE };
            if new != old {
                memory.write_byte(address, new);
                map.draw(memory, cell);
            }
        }
        Ok(())
    }
}

fn clear_screen(call: &mut DriverCall) -> Driven<()> {
    call.call("screen_clear", &[])?;
    screen::paint(&mut call.rules.memory, 0..COLUMNS, WHITE);
    screen::paint(&mut call.rules.memory, COLUMNS..2 * COLUMNS, LIGHT_BLUE);
    Ok(())
}

fn paint_text(call: &mut DriverCall) -> Driven<()> {
    let row = call.arguments[0] as usize;
    let length = call.rules.memory.bytes()[usize::from(call.address("row_lengths")?) + row];
    let start = row * COLUMNS;
    screen::paint(&mut call.rules.memory, start..start + usize::from(length), call.arguments[1] as u8);
    Ok(())
}

/// Where the map lies in the interpreter's memory, and how its tiles look.
struct Map<'a> {
    crawl: &'a Crawl,
    floor_colour: u8,
    terrain: Terrain<'a>,
    occupants: u16,
    /// These two have a byte for each creature.
    persons: u16,
    visibilities: u16,
}

impl<'a> Map<'a> {
    fn of(crawl: &'a Crawl, rules: &Interpreter) -> Self {
        let state = rules.state();
        let map = state.variable("map");
        let creatures = state.variable("creatures");
        Self {
            crawl,
            floor_colour: crawl.floors[state.get("depth") as usize - 1].colour,
            terrain: Terrain::of(&crawl.tiles, state),
            occupants: map.field("occupants").address(),
            persons: creatures.field("person").address(),
            visibilities: creatures.field("visibility").address(),
        }
    }

    /// A number that is no tile's counts as the wall here, and breaks a law.
    fn tile(&self, memory: &Memory, cell: usize) -> Tile {
        self.terrain.tile(memory.bytes(), cell).unwrap_or(Tile::Wall)
    }

    /// Also notes whether the cell's occupant is visible. `cell` counts row by row.
    fn draw(&self, memory: &mut Memory, cell: usize) {
        let terrain = memory.bytes()[usize::from(self.terrain.address) + cell];
        let occupant = memory.bytes()[usize::from(self.occupants) + cell].checked_sub(1);
        let is_visible = terrain & VISIBLE != 0;
        let mut shown = self.tile(memory, cell);
        if let Some(who) = occupant.map(u16::from) {
            memory.write_byte(self.visibilities + who, terrain & VISIBLE);
            if is_visible {
                shown = Tile::Person(memory.bytes()[usize::from(self.persons + who)].into());
            }
        }
        if terrain & SEEN == 0 {
            return;
        }
        let Look { glyph, colour } = self.crawl.tiles.looks[&shown];
        let colour = match colour {
            _ if !is_visible && shown < Tile::Stairs(0) => DARK_GREY,
            FLOOR_COLOUR => self.floor_colour,
            own => own,
        };
        screen::put(memory, cell, Look { glyph, colour });
    }
}
