//! Names the state of the characters and of a crawl by the author's ids.

use rpg64_language::diagnostics::Checked;

use crate::features::dungeon::crawl::Crawl;
use crate::features::dungeon::crawl::tiles::Tile;
use crate::features::dungeon::kinds::DungeonGame;
use crate::features::naming::{Naming, Values};
use crate::features::stats::engine::Engine;
use crate::features::stats::kinds::{ArchetypeData, ItemData};
use crate::features::story::kinds::TileData;
use crate::pack::Catalogue;

/// In the last byte of what is left of a pool.
const POOL_IS_SPENT: u8 = 0x80;
/// In a cell of terrain. What the hero sees now is worked out again.
const TILE_BITS: u8 = 0x3F;
const SEEN: u8 = 0x40;
/// The rest of a byte of colour RAM is noise.
const COLOUR_BITS: u8 = 0x0F;

/// Then a sheet that is worked out again may differ.
pub fn sheets_roll_dice(engine: &Engine) -> bool {
    let mut of_sheets = engine.routines.iter().filter(|routine| routine.labels.routine.starts_with("stat"));
    of_sheets.any(|routine| routine.expr.rolls_dice())
}

pub fn of_the_page(naming: &mut Naming) {
    naming.fixed.insert("Stand");
    naming.path("place_scenario").values = Some("Scenario");
    naming.others.insert("saved_screen");
    naming.path("saved_screen.gap").is_left_out = true;
    naming.path("saved_screen.colours").mask = Some(COLOUR_BITS);
}

pub fn of_the_characters(engine: &Engine, catalogue: &Catalogue, naming: &mut Naming) {
    let book = &engine.book;
    let copies = (1..=engine.spare_records).map(|number| format!("the floor's monster {number}"));
    let creatures =
        Vec::from_iter(book.people[..book.cast()].iter().map(|person| person.id.clone()).chain(copies));
    naming.count("Creature", 0, &creatures);
    naming.count("Occupant", 1, &creatures);
    naming.fixed.insert("Bind");
    naming.count("Archetype", 1, catalogue.ids::<ArchetypeData>());
    naming.count("Item", 1, book.items.iter().map(|item| &item.id));
    naming.count("Person", 0, book.people.iter().map(|person| &person.id));
    naming.path("records.person").values = Some("Person");
    naming.count("Slot", 0, book.slots.iter().map(|(id, _)| id));
    naming.count("Skill", 0, book.skills.iter().map(|skill| &skill.id));
    let by_width = Values::Counted { first: 0, step: engine.width as i64 };
    naming.name("Stat", book.stats.iter().map(|stat| &stat.id), by_width);

    for path in ["records.base", "records.value"] {
        naming.path(path).is_derived = !sheets_roll_dice(engine);
    }
    let pool_left = naming.path("records.pool_left");
    (pool_left.mask, pool_left.marks) = (Some(!POOL_IS_SPENT), Some(POOL_IS_SPENT));
}

pub fn of_a_crawl(crawl: &Crawl, catalogue: &Catalogue, naming: &mut Naming) -> Checked<()> {
    let listed = catalogue.last::<DungeonGame>();
    let floors = listed.as_ref().map_or(Ok(&[][..]), |game| game.floors().list(crawl.floors.len()))?;
    naming.count("Floor", 1, floors.iter().map(|id| id.text()).collect::<Checked<Vec<_>>>()?);
    naming.path("depth").values = Some("Floor");
    naming.fixed.extend(["Axis", "Direction"]);
    if crawl.stairs_up.is_some() {
        naming.path("floor_due").values = Some("Floor");
        for path in [
            "floor_is_known",
            "floor_dice",
            "floor_seen",
            "floor_untaken",
            "floor_monster_x",
            "floor_monster_y",
            "floor_monster_health",
        ] {
            naming.path(path).index = Some("Floor");
        }
    }
    naming.path("creatures.person").values = Some("Person");
    naming.path("map.occupants").values = Some("Occupant");
    naming.path("plan.scene").is_left_out = true;

    let terrain = crawl.tiles.looks.keys().take_while(|tile| tile.occupant().is_none());
    naming.count(
        "Tile",
        crawl.tiles.number(Tile::Wall) as i64,
        terrain.map(|tile| tile_name(*tile, catalogue)),
    );
    let cells = naming.path("map.terrain");
    (cells.values, cells.mask, cells.marks) = (Some("Tile"), Some(TILE_BITS), Some(SEEN));
    cells.low_bytes = crawl.tiles.are_wide().then_some("map_low_bytes");
    for path in ["map.above", "map.below", "map.low_bytes"] {
        naming.path(path).is_left_out = true;
    }
    Ok(())
}

/// One tile of a pack may be several here: stairs are left of it once its item has been taken.
fn tile_name(tile: Tile, catalogue: &Catalogue) -> String {
    let id = |place: usize| catalogue.at::<TileData>(place).id;
    match tile {
        Tile::Wall => "the wall".to_owned(),
        Tile::Ground | Tile::Person(_) | Tile::Standing(..) => "the ground".to_owned(),
        Tile::Solid(place) | Tile::Barrier(place) => format!("solid {}", cased(&id(place))),
        Tile::Open(place) => format!("open {}", cased(&id(place))),
        Tile::Event(event) => format!("open {}", cased(&id(event.place))),
        Tile::Stairs(place) => format!("stairs {}", cased(&id(place))),
        Tile::Item(item) => format!("item {}", catalogue.at::<ItemData>(item).id),
    }
}

/// The rows of a floor tell a tile `a` from a tile `A`.
fn cased(id: &str) -> String {
    id.chars().flat_map(|letter| letter.is_uppercase().then_some('^').into_iter().chain([letter])).collect()
}
