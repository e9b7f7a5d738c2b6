//! Writes a crawl's data as the constants and tables that the runtime's sources name.

use rpg64_assembler::Source;
use rpg64_runtime::Part;

use super::floors::{Floor, Metatile};
use super::tiles::Tile;
use super::{Crawl, MAX_MONSTERS, lines, sight};
use crate::emit::assembly::{byte_table, constants, split_table};
use crate::features::stats::engine::NONE;

pub const LAST_MAP_ROW: usize = 20;
const MAX_RUN: usize = 4;

impl crate::features::Feature for Crawl {
    fn rule_files(&self) -> Vec<rpg64_language::rules::File<'static>> {
        Vec::new()
    }

    fn sources(&self) -> Vec<Source> {
        let mut lines = Source::named("the crawl's lines");
        let numbered = self.shell.texts.iter().enumerate().skip_while(|(_, line)| line.name != "status");
        lines.constants(numbered.map(|(number, line)| (line.constant_name(), number)));
        [vec![lines], self.own_sources()].concat()
    }
}

impl Crawl {
    fn own_sources(&self) -> Vec<Source> {
        let (engine, (sight_constants, sight_tables)) = (&self.story.engine, sight::tables(self.sight));
        let has_tile = |is_one: fn(&Tile) -> bool| usize::from(self.tiles.looks.keys().any(is_one));
        let first_person = self.tiles.number(Tile::Person(0));
        let declarations = constants(&[
            ("LAST_MAP_ROW", LAST_MAP_ROW),
            ("FLOORS", self.floors.len()),
            ("FIRST_BARRIER_TILE", self.tiles.number(Tile::Barrier(0))),
            ("FIRST_OPEN_TILE", self.tiles.number(Tile::Ground)),
            ("FIRST_STAIRS_TILE", self.tiles.number(Tile::Stairs(0))),
            ("FIRST_ITEM_TILE", self.tiles.number(Tile::Item(0))),
            ("FIRST_PERSON_TILE", first_person),
            ("FIRST_STANDING_TILE", first_person + self.minds.len()),
            ("HAS_BARRIERS", has_tile(|tile| matches!(tile, Tile::Barrier(_)))),
            ("HAS_COVERED_STAIRS", has_tile(|tile| matches!(tile, Tile::Event(_)) && tile.has_stairs())),
            ("HAS_STANDING_TILES", has_tile(|tile| matches!(tile, Tile::Standing(..)))),
            ("HAS_CLOSE_SKILLS", self.has_close_skills().into()),
            ("HAS_HEALING", lines::has_healing(&self.story).into()),
            ("LAST_OF_THE_PARTY", self.last_of_the_party(self.minds.len())),
            ("PROLOGUE", self.scene_number(self.prologue)),
            ("VICTORY", self.scene_number(self.victory)),
            ("DEFEAT", self.scene_number(self.defeat)),
            ("POOL", self.pool.map_or(NONE, |stat| engine.record.stat(stat))),
            ("HAS_MISS_DAMAGE", self.combat.rule("miss_damage").is_some().into()),
        ]);
        let rules: String =
            self.combat.0.iter().map(|rule| format!("rule_{} = {}\n", rule.name, rule.routine)).collect();
        let tables = [
            sight_tables,
            self.tile_tables(),
            self.floor_tables(),
            self.mind_tables(),
            self.message_tables(),
        ]
        .concat();
        [
            vec![Source::new("the crawl's constants", declarations + &sight_constants)],
            Part::Crawl.sources(),
            vec![Source::new("the crawl's data", format!("{rules}.segment \"RODATA\"\n{tables}"))],
        ]
        .concat()
    }

    /// From 1; 0 is none.
    fn scene_number(&self, scene: Option<usize>) -> usize {
        scene.map_or(0, |scene| self.story.scenes.range(..=scene).count())
    }

    /// Whether a monster that cannot shoot has a skill. One that has been in the party may have learnt it.
    fn has_close_skills(&self) -> bool {
        self.minds.iter().zip(&self.story.engine.book.people).any(|(mind, person)| {
            mind.role.is_monster && mind.range == 1 && (mind.role.is_companion || !person.skills.is_empty())
        })
    }

    fn tile_tables(&self) -> String {
        let tiles = || self.tiles.looks.keys().copied();
        let barriers = tiles().filter(|tile| matches!(tile, Tile::Barrier(_)));
        let taken = || tiles().filter(|tile| matches!(tile, Tile::Item(_) | Tile::Event(_)));
        let standing = || tiles().filter(|tile| matches!(tile, Tile::Standing(..)));
        let scene = |tile: Tile| self.scene_number(self.tiles.scenes.get(&tile).copied());
        let number = |tile: Tile| self.tiles.number(tile);
        [
            byte_table("tile_glyph", self.tiles.looks.values().map(|look| look.glyph)),
            byte_table("tile_colour", self.tiles.looks.values().map(|look| look.colour)),
            byte_table("barrier_scene", barriers.map(scene)),
            byte_table("tile_item", taken().map(|tile| tile.item().map_or(0, |item| item + 1))),
            byte_table("tile_scene", taken().map(scene)),
            byte_table("tile_remains", taken().map(Tile::remains).map(number)),
            byte_table(
                "standing_person",
                standing().filter_map(Tile::occupant).map(Tile::Person).map(number),
            ),
            byte_table("standing_on", standing().map(Tile::terrain).map(number)),
            split_table("scene", self.story.scenes.iter().map(|scene| self.story.scene_label(Some(*scene)))),
        ]
        .concat()
    }

    fn floor_tables(&self) -> String {
        let mut metatiles: Vec<&Metatile> = self.floors.iter().flat_map(|floor| &floor.rooms).collect();
        metatiles.sort();
        metatiles.dedup();
        let list = |entries: Vec<usize>| std::iter::once(entries.len() - 1).chain(entries);
        let record = |(floor, arrival): (&Floor, &Option<usize>)| {
            let odds = [floor.loops, floor.halls, floor.colour].map(usize::from);
            let mut bytes =
                [&floor.corner[..], &floor.end(), &floor.room_size, &odds, &[self.scene_number(*arrival)]]
                    .concat();
            bytes.extend(list(
                floor.rooms.iter().map(|room| metatiles.partition_point(|other| *other < room)).collect(),
            ));
            for group in &floor.groups {
                bytes.extend([group.count, group.least_distance]);
                bytes.extend(list(group.tiles.iter().map(|tile| self.tiles.number(*tile)).collect()));
            }
            [bytes, vec![0]].concat()
        };
        let runs = |metatile: &&Metatile| {
            let cells = metatile.concat();
            let runs = cells.chunk_by(|a, b| a == b).flat_map(|run| run.chunks(MAX_RUN));
            runs.map(|run| (run.len() - 1) << 6 | self.tiles.number(run[0])).collect()
        };
        let listed = |label: &str, all: Vec<Vec<usize>>| {
            let bodies =
                all.iter().enumerate().map(|(number, bytes)| byte_table(&format!("{label}{number}"), bytes));
            split_table(label, (0..all.len()).map(|number| format!("{label}{number}")))
                + &String::from_iter(bodies)
        };
        listed("floor", self.floors.iter().zip(&self.arrivals).map(record).collect())
            + &listed("metatile", metatiles.iter().map(runs).collect())
    }

    /// The last person below `end` who may be in the party, as the hero always is.
    fn last_of_the_party(&self, end: usize) -> usize {
        (0..end).rfind(|person| *person == 0 || self.minds[*person].role.is_companion).unwrap_or(NONE)
    }

    fn mind_tables(&self) -> String {
        let (mut loot, mut starts) = (vec![0], Vec::new());
        for mind in &self.minds {
            starts.push(if mind.loot.is_empty() { 0 } else { loot.len() });
            loot.extend(mind.loot.iter().flat_map(|entry| {
                [entry.item as i64 + 1, entry.percent, entry.least, entry.most - entry.least]
            }));
            loot.extend((!mind.loot.is_empty()).then_some(0));
        }
        // The people come first, and then the records of a floor's monsters.
        let people = self.minds.len();
        let party = (0..people).map(|person| self.last_of_the_party(person));
        let monsters = [NONE].into_iter().chain(people..people + MAX_MONSTERS - 1);
        [
            byte_table("earlier_on_its_side", party.chain(monsters)),
            byte_table("person_behaviour", self.minds.iter().map(|mind| mind.behaviour as u8)),
            byte_table("person_range", self.minds.iter().map(|mind| mind.range)),
            byte_table("person_may_join", self.minds.iter().map(|mind| u8::from(mind.role.is_companion))),
            byte_table("person_loot", starts),
            byte_table("loot", loot),
            byte_table("skill_range", self.story.engine.book.skills.iter().map(|skill| skill.range)),
        ]
        .concat()
    }

    fn message_tables(&self) -> String {
        let messages = || lines::messages(&self.story).iter();
        [
            byte_table("message_colour", messages().map(|(_, colour, ..)| colour)),
            byte_table("message_wave", messages().map(|(_, _, wave, _)| wave)),
            byte_table("message_pitch", messages().map(|(.., pitch)| pitch)),
        ]
        .concat()
    }
}
