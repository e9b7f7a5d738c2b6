//! Writes a game's data as the constants and tables that the runtime's sources name.

use rpg64_assembler::Source;
use rpg64_backend::codegen::{self, Routine};
use rpg64_runtime::{Helper, Part};

use super::Game;
use super::floor::METATILE_SIDE;
use super::rules::RESULT_BYTES;
use crate::emit::assembly::{byte_table, constants, split_table};
use crate::features::menu::keys::STEPS;
use crate::features::stats::engine::Engine;

impl Game {
    pub fn sources(&self, seed: Option<u32>) -> Vec<Source> {
        let mut sources = vec![declarations(self)];
        sources.extend(
            self.shell.sources(&Vec::from_iter(self.cast.iter().map(|character| &character.name)), seed),
        );
        let (mut routines, mut helpers): (Vec<&Routine>, _) =
            (self.rules.all().into(), vec![Helper::new("roll", 1, 1)]);
        if let Some(engine) = &self.engine {
            sources.extend([engine.sources(), Part::Cast.sources()].concat());
            routines.extend(&engine.routines);
            helpers.extend(Engine::helpers());
        }
        let tables = [floor(self), cast(self), steps()].concat();
        let data =
            Source::new("the pack's data", format!("{}.segment \"RODATA\"\n{tables}", monster_stats(self)));
        [sources, Part::Dungeon.sources(), codegen::sources(&routines, &helpers), vec![data]].concat()
    }
}

fn declarations(game: &Game) -> Source {
    let (floor, (columns, rows), (left, top)) = (&game.floor, game.floor.size(), game.map_corner());
    let mut text = constants(&[
        ("MAP_COLUMNS", columns),
        ("MAP_ROWS", rows),
        ("MAP_LEFT", left),
        ("MAP_TOP", top),
        ("METATILE_SIDE", METATILE_SIDE),
        ("METATILES", floor.metatiles.len()),
        ("TOTAL_WEIGHT", floor.total_weight()),
        ("MAX_MONSTERS", floor.max_monsters),
        ("RANDOM_MONSTERS", floor.max_monsters - floor.drawn_monsters),
        ("HAS_SHEETS", game.engine.is_some().into()),
    ]);
    text += ".segment \"ZEROPAGE\"\n";
    text.extend(
        ["roll", "bonus", "armour_class", "hit", "damage"]
            .map(|result| format!("{result}: .res {RESULT_BYTES}\n")),
    );
    text += &format!(".segment \"BSS\"\nrule_arguments: .res {}\n", game.rules.fetch.bytes());
    text.extend(
        game.rules
            .monster_stats
            .iter()
            .map(|stat| format!("{}: .res {}\n", stat.label, stat.input.range.bytes())),
    );
    Source::new("the pack's constants", text)
}

fn floor(game: &Game) -> String {
    let floor = &game.floor;
    let or_marker =
        |number: Option<usize>, marker: &str| number.map_or(marker.to_owned(), |number| number.to_string());
    let cell = |tile: usize| format!("{tile}{}", if floor.tiles[tile].solid { "|BLOCKED" } else { "" });
    let cells = (0..METATILE_SIDE.pow(2))
        .flat_map(|part| floor.metatiles.iter().map(move |metatile| cell(metatile.tiles[part])));
    let sums = floor.random.iter().scan(0, |sum, (_, weight)| {
        *sum += weight;
        Some(*sum - 1)
    });
    [
        byte_table("tile_glyph", floor.tiles.iter().map(|tile| tile.look.glyph)),
        byte_table("tile_colour", floor.tiles.iter().map(|tile| tile.look.colour)),
        byte_table("metatile_cells", cells),
        byte_table(
            "metatile_occupant",
            floor.metatiles.iter().map(|metatile| or_marker(metatile.occupant, "NOBODY")),
        ),
        byte_table("floor_plan", floor.plan.iter().flatten().map(|cell| or_marker(*cell, "RANDOM_METATILE"))),
        byte_table("random_metatile", floor.random.iter().map(|(metatile, _)| metatile)),
        byte_table("random_last_roll", sums),
    ]
    .concat()
}

fn cast(game: &Game) -> String {
    [
        byte_table("character_glyph", game.cast.iter().map(|character| character.look.glyph)),
        byte_table("character_colour", game.cast.iter().map(|character| character.look.colour)),
        if game.engine.is_some() {
            String::new()
        } else {
            split_table("character_health", game.cast.iter().map(|character| character.health))
        },
    ]
    .concat()
}

/// One table for each byte of each stat, and the routine that copies a character's into the rules' cells.
fn monster_stats(game: &Game) -> String {
    let (mut copies, mut tables) = (String::new(), String::new());
    for stat in &game.rules.monster_stats {
        let (cell, name) = (&stat.label, stat.input.name.strip_prefix("b.").unwrap_or_default());
        for offset in 0..stat.input.range.bytes() {
            let table = format!("{cell}_byte{offset}");
            copies += &format!("    lda {table},y\n    sta {cell}+{offset}\n");
            tables += &byte_table(
                &table,
                game.cast.iter().map(|character| character.number(name).to_le_bytes()[offset]),
            );
        }
    }
    format!(
        ".segment \"RULES\"\n.proc opponent_load_stats\n{copies}{}    rts\n.endproc\n{tables}",
        game.rules.fetch.code
    )
}

fn steps() -> String {
    byte_table("action_step_x", STEPS.map(|(x, _)| x.cast_unsigned()))
        + &byte_table("action_step_y", STEPS.map(|(_, y)| y.cast_unsigned()))
}
