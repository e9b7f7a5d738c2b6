//! Turns a crawl's data into the constants and tables that its rules and drivers are given.

use rpg64_assembler::code::{Expr, Source};
use rpg64_language::Range;

use super::floors::{Floor, Metatile};
use super::minds::{Loot, Mind};
use super::tiles::Tile;
use super::{Crawl, MAX_MONSTERS, lines, sight};
use crate::features::stats::engine::counted;
use crate::features::{Constant, constants};

pub const LAST_MAP_ROW: usize = 20;
/// The rules' `none`, which also ends a list.
const NONE: usize = 255;
/// A run of a metatile has its tile in these bits, and its length less 1 in the rest.
const TILE_BITS: usize = 6;
const LONGEST_RUN: usize = 4;

impl Crawl {
    pub(super) fn counts(&self) -> Vec<Constant> {
        let has_tile = |is_one: fn(&Tile) -> bool| usize::from(self.tiles.looks.keys().any(is_one));
        let first_person = self.tiles.number(Tile::Person(0));
        constants([
            ("LAST_MAP_ROW", LAST_MAP_ROW),
            ("FLOORS", self.floors.len()),
            ("LAST_MONSTER", self.cast() + MAX_MONSTERS - 1),
            ("STAIRS_UP", self.stairs_up.map_or(0, |tile| self.tiles.number(tile))),
            ("HAS_DEATH_SCENES", self.death_scenes.iter().any(Option::is_some).into()),
            ("HAS_SKILLED_COMPANIONS", self.has_skilled_companions().into()),
            (
                "HAS_WIDE_SKILLS",
                self.story.engine.book.skills.iter().any(|skill| skill.extras.for_all.is_some()).into(),
            ),
            ("METATILES", if self.story.parts.is_some() { 1 } else { self.metatiles().len() }),
            ("HAS_WIDE_TILES", self.tiles.are_wide().into()),
            ("WALL", self.tiles.number(Tile::Wall)),
            ("LAST_TILE", self.tiles.last_number()),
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
            ("HAS_MISS_DAMAGE", self.combat.rule("miss_damage").is_some().into()),
            ("HAS_POOL", self.pool.is_some().into()),
            ("POOL", self.pool.map_or(NONE, |stat| self.story.engine.stat_id(stat))),
            ("LAST_OF_THE_PARTY", self.last_of_the_party(self.cast())),
            ("CRAWL_SCENES", self.entries.len()),
            ("PROLOGUE", self.scene_number(self.prologue)),
            ("VICTORY", self.scene_number(self.victory)),
            ("DEFEAT", self.scene_number(self.defeat)),
        ])
    }

    pub(super) fn tables(&self) -> Source {
        let mut source = Source::named("the crawl's data");
        source.segment("RODATA");
        self.add_formula_names(&mut source);
        sight::add_tables(self.sight, &mut source);
        self.add_tiles(&mut source);
        self.add_floors(&mut source);
        self.add_minds(&mut source);
        self.add_messages(&mut source);
        source
    }

    fn tile_bytes(&self) -> usize {
        1 + usize::from(self.tiles.are_wide())
    }

    fn scene_bytes(&self) -> usize {
        Range::new(0, self.entries.len() as i64).bytes()
    }

    /// From 1; 0 is none.
    fn scene_number(&self, scene: Option<usize>) -> usize {
        scene.map_or(0, |scene| self.entries.range(..=scene).count())
    }

    pub(super) fn has_skilled_companions(&self) -> bool {
        !self.story.engine.book.skills.is_empty() && self.minds.iter().any(|mind| mind.uses_skills)
    }

    /// Whether a monster that cannot shoot has a skill. One that has been in the party may have learnt it.
    fn has_close_skills(&self) -> bool {
        self.minds.iter().zip(&self.story.engine.book.people).any(|(mind, person)| {
            mind.role.is_monster && mind.range == 1 && (mind.role.is_companion || !person.skills.is_empty())
        })
    }

    /// Formulas that compile to the same code share one routine.
    fn add_formula_names(&self, source: &mut Source) {
        source.constant("damage", "skill_amount");
        for rule in &self.combat.0 {
            let driver = format!("combat_{}", rule.name);
            if driver != rule.routine {
                source.constant(driver, rule.routine.as_str());
            }
        }
    }

    fn add_tiles(&self, source: &mut Source) {
        let tiles = || self.tiles.looks.keys().copied();
        let barriers = tiles().filter(|tile| matches!(tile, Tile::Barrier(_)));
        let taken = || tiles().filter(|tile| matches!(tile, Tile::Item(_) | Tile::Event(_)));
        let standing = || tiles().filter(|tile| matches!(tile, Tile::Standing(..)));
        let scene_of = |tile: Tile| self.scene_number(self.tiles.scenes.get(&tile).copied());
        let scene = |tile: Tile| bytes(scene_of(tile), self.scene_bytes());
        let item = |tile: Tile| bytes(counted(tile.item()), self.story.engine.book.item_bytes());
        let number = |tile: Tile| bytes(self.tiles.number(tile), self.tile_bytes());
        let scene_starts = self.entries.iter().map(|scene| self.story.script.scene_label(*scene));
        source
            .byte_table("tile_glyph", self.tiles.looks.values().map(|look| look.glyph))
            .byte_table("tile_colour", self.tiles.looks.values().map(|look| look.colour))
            .byte_table("barrier_scene", barriers.flat_map(scene))
            .byte_table("tile_item", taken().flat_map(item))
            .byte_table("tile_scene", taken().flat_map(scene))
            .byte_table("tile_remains", taken().map(Tile::remains).flat_map(number))
            .byte_table(
                "standing_person",
                standing().filter_map(Tile::occupant).map(Tile::Person).flat_map(number),
            )
            .byte_table("standing_on", standing().map(Tile::terrain).flat_map(number))
            .split_table("scene_start", scene_starts);
    }

    /// Those of all floors, sorted and without repeats.
    pub(super) fn metatiles(&self) -> Vec<&Metatile> {
        let mut metatiles = Vec::from_iter(self.floors.iter().flat_map(|floor| &floor.rooms));
        metatiles.sort();
        metatiles.dedup();
        metatiles
    }

    fn add_floors(&self, source: &mut Source) {
        if self.story.parts.is_some() {
            return self.add_floors_in_parts(source);
        }
        let metatiles = self.metatiles();
        let floors = self.floors.iter().zip(&self.arrivals);
        let floor_data = floors.map(|(floor, arrival)| self.floor_data(floor, *arrival, &metatiles));
        add_pointed_at(source, "floor_data", floor_data.collect());
        add_pointed_at(source, "metatile_runs", metatiles.iter().map(|room| self.runs(room)).collect());
    }

    /// As `floors.rules` describes it.
    pub(super) fn floor_data(
        &self,
        floor: &Floor,
        arrival: Option<usize>,
        metatiles: &[&Metatile],
    ) -> Vec<usize> {
        let list = |entries: Vec<usize>| std::iter::once(entries.len() - 1).chain(entries);
        let place_of = |room: &Metatile| metatiles.partition_point(|other| *other < room);
        let mut plan = [floor.corner, floor.end(), floor.room_size].concat();
        plan.extend([floor.loops, floor.halls, floor.colour].map(usize::from));
        plan.extend(bytes(self.scene_number(arrival), self.scene_bytes()));
        plan.resize(plan.len().next_multiple_of(self.tile_bytes()), 0);

        let mut numbers = Vec::from_iter(list(floor.rooms.iter().map(place_of).collect()));
        for group in &floor.groups {
            numbers.extend([group.count, group.least_distance]);
            numbers.extend(list(group.tiles.iter().map(|tile| self.tiles.number(*tile)).collect()));
        }
        numbers.push(0);
        plan.into_iter()
            .chain(numbers.into_iter().flat_map(|number| bytes(number, self.tile_bytes())))
            .collect()
    }

    pub(super) fn runs(&self, metatile: &Metatile) -> Vec<usize> {
        let cells = metatile.concat();
        let mut encoded = Vec::new();
        for run in cells.chunk_by(|a, b| a == b).flat_map(|run| run.chunks(LONGEST_RUN)) {
            encoded.extend(bytes(self.tiles.number(run[0]), self.tile_bytes()));
            let last = encoded.len() - 1;
            encoded[last] |= (run.len() - 1) << TILE_BITS;
        }
        encoded
    }

    /// The last person below `end` who may be in the party, as the hero always is.
    fn last_of_the_party(&self, end: usize) -> usize {
        (0..end).rfind(|person| *person == 0 || self.minds[*person].role.is_companion).unwrap_or(NONE)
    }

    fn add_minds(&self, source: &mut Source) {
        // The cast comes first, and then the records of a floor's monsters.
        let cast = self.cast();
        let party = (0..cast).map(|person| self.last_of_the_party(person));
        let monsters = [NONE].into_iter().chain(cast..cast + MAX_MONSTERS - 1);
        source
            .byte_table("earlier_on_its_side", party.chain(monsters))
            .byte_table("person_behaviour", self.minds.iter().map(|mind| mind.behaviour as u8))
            .byte_table("person_range", self.minds.iter().map(|mind| mind.range))
            .byte_table("person_uses_skills", self.minds[..cast].iter().map(|mind| mind.uses_skills))
            .byte_table(
                "person_death_scene",
                self.death_scenes
                    .iter()
                    .flat_map(|scene| bytes(self.scene_number(*scene), self.scene_bytes())),
            )
            .byte_table("floor_is_top", self.floors.iter().map(|floor| floor.is_top).chain([true]))
            .byte_table("person_may_join", self.minds[..cast].iter().map(|mind| mind.role.is_companion))
            .byte_table("skill_range", self.story.engine.book.skills.iter().map(|skill| skill.range));
        let loot = self.minds.iter().map(|mind| loot_list(mind, self.story.engine.book.item_bytes()));
        add_pointed_at(source, "person_loot", loot.collect());
    }

    fn add_messages(&self, source: &mut Source) {
        let messages = lines::messages(&self.story, self.annexes.has_statuses);
        source
            .byte_table("message_colour", messages.iter().map(|message| message.colour))
            .byte_table("message_wave", messages.iter().map(|message| message.wave))
            .byte_table("message_pitch", messages.iter().map(|message| message.pitch));
    }
}

/// The lowest first.
fn bytes(number: usize, count: usize) -> impl Iterator<Item = usize> {
    number.to_le_bytes().into_iter().take(count).map(usize::from)
}

fn loot_list(mind: &Mind, item_bytes: usize) -> Vec<usize> {
    let row = |loot: &Loot| {
        let item = bytes(counted(Some(loot.item)), item_bytes);
        let counts = [loot.least, loot.most - loot.least].map(|count| count as usize);
        [loot.percent as usize].into_iter().chain(item).chain(counts)
    };
    mind.loot.iter().flat_map(row).chain([NONE]).collect()
}

/// Adds a split table of the addresses of these entries. Equal ones are stored once.
fn add_pointed_at(source: &mut Source, table: &str, entries: Vec<Vec<usize>>) {
    let label = |number: usize| format!("{table}{number}");
    let mut addresses = Vec::new();
    for (number, bytes) in entries.iter().enumerate() {
        let earlier = entries[..number].iter().position(|other| other == bytes);
        if earlier.is_none() {
            source.byte_table(label(number), bytes);
        }
        addresses.push(Expr::from(label(earlier.unwrap_or(number))));
    }
    source.split_table(table, addresses);
}
