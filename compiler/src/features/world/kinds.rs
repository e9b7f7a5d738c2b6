//! What packs say of maps, their tiles and their events, and of where a game starts.

use crate::pack::{Declaration, Kind, kind, settings};

pub const KINDS: &[Declaration] =
    &[MapData::DECLARATION, TilesetData::DECLARATION, StartSettings::DECLARATION];

pub const LONGEST_SIDE: i64 = 128;
pub const MAX_SIGHT: i64 = 8;
/// In the order of the rules' `Direction`.
pub const DIRECTIONS: &[&str] = &["Up", "Down", "Left", "Right"];
const LOWEST: i64 = i32::MIN as i64;
const HIGHEST: i64 = i32::MAX as i64;

/// An event has all the keys of a page, and some of its own. Both are read through `PageData`.
macro_rules! with_the_keys_of_a_page {
    ($view:ident { $($own:tt)* }) => {
        kind! {
            pub struct $view {
                $($own)*
                condition "Condition": Text, "While it does not hold, this is unseen and does nothing";
                trigger "Trigger": Word(&["Action", "Touch"]), "The key that acts, or a step onto its cell";
                solid "Solid": Flag, "It blocks the way; unless given, it does if it has a look";
                glyph "Glyph": Text, "Its look: a glyph's id, or a single character";
                colour "Colour": Colour, "A colour's name, or 0 to 15";
                sprite "Sprite": Text, "Its look: a character's id, or any name of a creature" .on_demand();
                tile "Tile": Text, "Its look: the number or the id of one of the map's tiles" .on_demand();
                icon "Icon": Text, "Its look: an item's id, or any name of a thing" .on_demand();
                facing "Dir": Word(DIRECTIONS), "Where it faces" .on_demand();
                scenario "Scenario": Text, "What plays" .unless(&["Teleport"]) .on_demand();
                commands "Commands": List(&Text), "Lines of a scenario, which follow those of `Scenario`"
                    .unless(&["Teleport"]) .on_demand();
                teleport "Teleport": Part<TeleportData>, "Where it leads";
                route "Route": Part<RouteData>, "How it walks";
                [unused "Light", "IsSolid"]
            }
        }
    };
}

with_the_keys_of_a_page!(PageData {});
#[expect(dead_code, reason = "the keys of a page are only declared here")]
mod event {
    use super::*;

    with_the_keys_of_a_page!(EventData {
        id "Id": Text, "A later event of the map with this id replaces it";
        x "X": Whole(LOWEST, HIGHEST), "Its column, from 0";
        y "Y": Whole(LOWEST, HIGHEST), "Its row, from 0";
        pages "Pages": Entries<PageData>, "The last whose `Condition` holds replaces the keys that it has";
    });
}
pub use event::EventData;

kind! {
    pub struct MapData = "rpg_map" {
        name "Name": Text, "A locale key, or the text itself";
        rows "Rows": List(&Text), "A tile's id of one character for each cell";
        file "File": Text, "In place of `Rows`: a map of Tiled or CharPad, or a PNG of one" .unless(&["Rows"]);
        converts "Convert": Flag, "What in `File` breaks the VIC-II's colour rules is changed, and not refused";
        tileset "Tileset": Id<TilesetData>, "What the numbers of `Layers` mean" .unless(&["Rows"]);
        width "Width": Whole(LOWEST, LONGEST_SIDE), "In cells" .unless(&["Rows"]);
        height "Height": Whole(LOWEST, LONGEST_SIDE), "In cells" .unless(&["Rows"]);
        layers "Layers": Part<LayersData>, "In place of `Rows`" .unless(&["Rows"]);
        collision "Collision": List(&Text), "For each cell: `#` blocks, `o` is open, and else its tiles decide";
        spawn "Spawn": Part<SpotData>, "Where the hero starts";
        sight "Sight": Whole(0, MAX_SIGHT), "With this the map is fogged, and the hero sees so many cells";
        encounters "Encounters": Part<EncounterData>, "Battles that a step may start";
        events "Events": Entries<EventData>, "Those of a map with `Rows`; any map takes `map_events/ID/*.json`"
            .unless(&["Layers"]) .keyed_by("Id");
        palette "Palette": List(&Colour), "The background and the two other colours that its tiles share";
north "North": Text, "The map beyond the top edge";
        south "South": Text, "The map beyond the bottom edge";
        west "West": Text, "The map beyond the left edge";
        east "East": Text, "The map beyond the right edge";
        [unused "Zoom", "Ambient", "Atmosphere"]
    }

    pub struct LayersData {
        back "Back": List(&Text), "Rows of tiles' numbers with spaces between them; `.` is none";
        main "Main": List(&Text), "What lies on `Back`";
        front "Front": List(&Text), "What lies on top, and never blocks";
    }

    pub struct SpotData {
        x "X": Whole(LOWEST, HIGHEST), "The column, from 0";
        y "Y": Whole(LOWEST, HIGHEST), "The row, from 0";
        facing "Dir": Word(DIRECTIONS), "Where the hero faces";
    }

    pub struct TeleportData {
        map "Map": Text, "The id of a map or a floor; this map unless given";
        x "X": Whole(LOWEST, HIGHEST), "The column; with no `X` and `Y`, it leads to the map's `Spawn`";
        y "Y": Whole(LOWEST, HIGHEST), "The row";
        facing "Dir": Word(DIRECTIONS), "Where the hero then faces";
    }

    pub struct EncounterData {
        steps "Steps": Whole(LOWEST, 65_535), "One step in so many starts a battle";
        groups "Groups": List(&Text), "Each is the ids of characters, with commas between them" .on_demand();
    }

    pub struct RouteData {
        steps "Steps": List(&Text), "Each is `up`, `down`, `left`, `right`, `random`, `toward`, `away`, `wait`, or `face_up` and the like";
        every "Every": Number, "The seconds between them, of which the hero's step takes 2/9; 1 unless given";
        repeats "Repeat": Flag, "It starts over after the last; true unless given";
    }

    pub struct TilesetData = "rpg_tileset" {
        tiles "Tiles": Entries<NumberedTile>, "What is known of its tiles" .keyed_by("Index");
        [unused "Image", "TileSize", "Columns"]
    }

    pub struct NumberedTile {
        index "Index": Whole(0, HIGHEST), "Its number in `Layers`";
        solid "Solid": Flag, "It blocks the way";
        tag "Tag": Text, "What it is, such as `water`, which chooses its look if it has no `Glyph`" .on_demand();
        glyph "Glyph": Text, "A glyph's id, or a single character" .on_demand();
        colour "Colour": Colour, "A colour's name, or 0 to 15" .on_demand();
        [unused "Light", "Autotile"]
    }

    /// A file under `map_events/`.
    pub struct EventFile {
        _schema "$schema": Unused, "The JSON Schema that an editor completes from";
        events "Events": Entries<EventData>, "The events";
    }
}

settings! {
    pub struct StartSettings {
        map "start.map": Text, "The map or the floor to start on";
        at "start.at": Text, "Where on it, as `X,Y`";
        flags "start.flags": Text, "Flags to start with, as `met=1,debt=20`";
        items "start.items": Text, "Items to start with, as `key,money/coin=50`";
        gear "start.gear": Text, "Gear that is worn, by the hero or another, as `sword,coat=wren`";
        quests "start.quests": Text, "Quests to start with, as `rats=Progress`";
        party "start.party": Text, "Those who have joined already, as `wren,ash`";
        class "start.class": Text, "The hero's archetype";
        level "start.level": Whole(1, 255), "The party's level";
    }
}
