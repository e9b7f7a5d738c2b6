//! Writes a game's data as the constants and tables that its rules are given.

use rpg64_assembler::code::*;
use rpg64_runtime::memory::SCREEN;

use super::Game;
use crate::features::menu::lines::COLUMNS;
use crate::features::{Constant, constants};

const ADDRESSES: usize = 0x1_0000;

impl Game {
    pub(super) fn counts(&self) -> Vec<Constant> {
        let floor = &self.floor;
        let (columns, rows) = floor.size();
        constants([
            ("MAP_COLUMNS", columns),
            ("MAP_ROWS", rows),
            ("TILES", floor.tiles.len()),
            ("METATILES", floor.metatiles.len()),
            ("FLOOR_CELLS", floor.plan.iter().flatten().count()),
            ("RANDOM_CHOICES", floor.random.len()),
            ("TOTAL_WEIGHT", floor.total_weight()),
            ("MAX_MONSTERS", floor.max_monsters),
            ("RANDOM_MONSTERS", floor.max_monsters - floor.drawn_monsters),
            ("FIGHTER_KINDS", self.cast.len()),
            ("HAS_SHEETS", self.engine.is_some().into()),
        ])
    }

    pub(super) fn tables(&self) -> Source {
        let mut source = Source::named("the pack's data");
        self.write_formula_inputs(&mut source);
        source
            .segment("RODATA")
            .byte_table("character_glyph", self.cast.iter().map(|character| character.look.glyph))
            .byte_table("character_colour", self.cast.iter().map(|character| character.look.colour))
            .split_table("character_health", self.cast.iter().map(|character| character.health));
        self.write_rows(&mut source);
        self.write_floor(&mut source);
        source
    }

    fn write_rows(&self, source: &mut Source) {
        let (_, rows) = self.floor.size();
        let (left, top) = self.map_corner();
        let corner = usize::from(SCREEN) + top * COLUMNS + left;
        source
            .constant("terrain_to_screen", at(corner + ADDRESSES) - at("terrain"))
            .split_table("terrain_rows", (0..rows).map(|middle| at("terrain") + middle * COLUMNS - COLUMNS));
    }

    fn write_floor(&self, source: &mut Source) {
        let floor = &self.floor;
        let or_none = |number: Option<usize>| number.unwrap_or(u8::MAX.into());
        let cell = |&tile: &usize| if floor.tiles[tile].solid { at("BLOCKED") + tile } else { tile.into() };
        let last_rolls = floor.random.iter().scan(0, |sum, (_, weight)| {
            *sum += weight;
            Some(*sum - 1)
        });
        source
            .byte_table("tile_glyph", floor.tiles.iter().map(|tile| tile.look.glyph))
            .byte_table("tile_colour", floor.tiles.iter().map(|tile| tile.look.colour))
            .byte_table(
                "metatile_cells",
                floor.metatiles.iter().flat_map(|metatile| &metatile.tiles).map(cell),
            )
            .byte_table(
                "metatile_occupant",
                floor.metatiles.iter().map(|metatile| or_none(metatile.occupant)),
            )
            .byte_table("floor_plan", floor.plan.iter().flatten().map(|cell| or_none(*cell)))
            .byte_table("random_metatile", floor.random.iter().map(|(metatile, _)| metatile))
            .byte_table("random_last_roll", last_rolls);
    }

    /// The cells that formulas read the opponent's numbers from, and the routine that fills them.
    fn write_formula_inputs(&self, source: &mut Source) {
        let mut copies = code![(!self.rules.monster_stats.is_empty()).then(|| ldy(at("opponent")))];
        for stat in &self.rules.monster_stats {
            let name = stat.input.name.strip_prefix("b.").unwrap_or_default();
            source.segment("BSS").variable(&stat.cell.label, stat.input.range.bytes()).segment("RODATA");
            for offset in 0..stat.input.range.bytes() {
                let table = format!("{}_byte{offset}", stat.cell.label);
                copies += code![lda(at(&table).y()), sta(at(&stat.cell.label) + offset)];
                source.byte_table(
                    table,
                    self.cast.iter().map(|member| member.number(name).to_le_bytes()[offset]),
                );
            }
        }
        source.segment("BSS").variable("rule_arguments", self.rules.fetch.bytes());
        source
            .segment("RULES")
            .procedure("opponent_load_stats", code![copies, &self.rules.fetch.code, rts()]);
    }
}
