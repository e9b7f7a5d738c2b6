//! What packs say of the tiles that pictures are made of, and of checks. Dungeons add to the tiles.

use crate::features::stats::kinds::{CharacterData, ItemData};
use crate::pack::{Declaration, Kind, kind, settings};

pub const KINDS: &[Declaration] =
    &[MetatileData::DECLARATION, TileData::DECLARATION, CheckSettings::DECLARATION];

kind! {
    pub struct MetatileData = "metatile" {
        rows "Rows": List(&Text), "A tile's id for each cell";
    }

    pub struct TileData = "tile" {
        glyph "Glyph": Text, "A glyph's id, or a single character" .unless(&["Occupant", "Item"]);
        colour "Colour": Colour, "A colour's name, 0 to 15, or `floor` for that of the floor"
            .unless(&["Occupant", "Item"]);
        solid "Solid": Flag, "Nobody can enter it" .only_in(&[Dungeon, Crawl])
            .unless(&["Occupant", "Item", "Scene", "Stairs"]);
        item "Item": Id<ItemData>, "What lies here" .only_in(&[Crawl]) .unless(&["Occupant"]);
        occupant "Occupant": Id<CharacterData>, "Who starts here" .only_in(&[Crawl]);
    }
}

settings! {
    pub struct CheckSettings {
        dice "checks.dice": Text, "What a scenario's `check` rolls, such as `2d6`"
            .only_in(&[Crawl, Story]) .on_demand();
    }
}
