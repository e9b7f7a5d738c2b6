//! What packs say of floors and fights, and the keys that dungeons add to games, characters and tiles.

use crate::features::menu::kinds::{AnyFloor, GameData};
use crate::features::stats::kinds::{CharacterData, ItemData};
use crate::features::story::kinds::{MetatileData, TileData};
use crate::pack::{Declaration, Kind, kind};

pub const KINDS: &[Declaration] = &[
    DungeonGame::DECLARATION,
    DungeonCharacter::DECLARATION,
    DungeonMetatile::DECLARATION,
    DungeonTile::DECLARATION,
    CombatData::DECLARATION,
    FloorData::DECLARATION,
];

/// With the ring around it, half the circle must lie within a page of the map.
pub const MAX_RADIUS: i64 = 5;
/// In a game with one `Floor`: one on every metatile but the player's.
const MAX_MONSTERS: i64 = 90;

kind! {
    pub struct DungeonGame: GameData {
        floors "Floors": Ids<FloorData>, "From the first to the last, whose stairs win the game"
            .only_in(&[Crawl]) .after("Player");
        floor "Floor": Id<FloorData>, "In place of `Floors`: a game of one floor, always in full view"
            .only_in(&[Dungeon]) .unless(&["Floors"]);
        combat "Combat": Id<CombatData>, "The rules of an attack" .only_in(&[Dungeon, Crawl]);
        max_monsters "MaxMonsters": Whole(0, MAX_MONSTERS), "For a game with one `Floor`"
            .only_in(&[Dungeon]) .after("Keys");
        wall "Wall": Id<TileData>, "What lies round and between rooms" .only_in(&[Crawl]);
        ground "Ground": Id<TileData>, "What doors are, and what things are strewn on" .only_in(&[Crawl]);
        stairs "Stairs": Id<TileData>, "For floors that have none drawn" .only_in(&[Crawl]) .on_demand();
        stairs_up "StairsUp": Id<TileData>, "Where the hero arrives on a floor, in a game with maps"
            .only_in(&[Crawl]);
        sight "Sight": Whole(2, MAX_RADIUS), "How many cells the hero sees" .only_in(&[Crawl]);
        prologue "Prologue": Text, "The scene or scenario before the first floor" .only_in(&[Crawl]);
        victory "Victory": Text, "The scene or scenario after the last floor" .only_in(&[Crawl]);
        defeat "Defeat": Text, "The scene or scenario after the hero's death" .only_in(&[Crawl]);
    }

    pub struct DungeonCharacter: CharacterData {
        numbers "Numbers": Map(&Number), "What combat reads, in a game with one `Floor`"
            .only_in(&[Dungeon]) .after("Point");
        range "Range": Whole(1, 100), "From how many steps away it attacks" .only_in(&[Crawl])
            .after("Behaviour");
    }

    pub struct DungeonMetatile: MetatileData {
        occupant "Occupant": Id<CharacterData>, "Who stands at its centre, in a game with one `Floor`"
            .only_in(&[Dungeon]);
    }

    pub struct DungeonTile: TileData {
        stairs "Stairs": Flag, "Waiting on it leads to the next floor"
            .only_in(&[Crawl]) .unless(&["Occupant", "Item", "Scene"]) .after("Solid");
        scene "Scene": Text,
            "The scene or scenario that stepping on it starts, once; on a solid tile, each bump does"
            .only_in(&[Crawl]) .unless(&["Occupant", "Item"]);
    }

    pub struct CombatData = "combat" {
        roll "Roll": Rule, "The die; later rules read it as `roll`";
        bonus "Bonus": Rule, "Later rules read it as `bonus`; `a.` is the attacker and `b.` the target";
        armour_class "ArmourClass": Rule, "Later rules read it as `armour_class`";
        critical "Critical": Rule, "True unless 0; later rules read it as `critical`" .only_in(&[Crawl]);
        hit "Hit": Rule, "True unless 0";
        damage "Damage": Rule, "To the target, on a hit";
        miss_damage "MissDamage": Rule, "To the attacker, on a miss";
    }

    pub struct FloorData: AnyFloor {
        rows "Rows": List(&Text), "A drawn floor: an id of one character for each cell";
        random "Random": Entries<RandomData>, "What each `?` may be, in a game with one `Floor`"
            .only_in(&[Dungeon]);
        rooms "Rooms": Weights<MetatileData>, "A generated floor: metatiles, each with its weight"
            .only_in(&[Crawl]) .unless(&["Rows"]);
        across "Across": Whole(1, 19), "Rooms in a row" .only_in(&[Crawl]) .unless(&["Rows"]);
        down "Down": Whole(1, 9), "Rooms in a column" .only_in(&[Crawl]) .unless(&["Rows"]);
        loops "Loops": Whole(0, 100), "The chance of a further door, in percent"
            .only_in(&[Crawl]) .unless(&["Rows"]);
        halls "Halls": Whole(0, 100), "The chance that rooms are joined into a hall, in percent"
            .only_in(&[Crawl]) .unless(&["Rows"]);
        colour "Colour": Colour, "Of the tiles whose colour is `floor`" .only_in(&[Crawl]);
        scene "Scene": Text, "The scene or scenario on arrival" .only_in(&[Crawl]);
        stairs "Stairs": Id<TileData>, "In place of the game's" .only_in(&[Crawl]);
        top "Top": Flag, "In a game with maps: it starts a dungeon of its own" .only_in(&[Crawl]);
        spawns "Spawns": Entries<SpawnData>, "What is strewn over it" .only_in(&[Crawl]);
    }

    pub struct RandomData {
        metatile "Metatile": Id<MetatileData>, "What is laid";
        weight "Weight": Whole(1, 256), "How often";
    }

    pub struct SpawnData {
        count "Count": Whole(0, 100), "How many";
        monsters "Monsters": Weights<CharacterData>, "Characters, each with its weight";
        items "Items": Weights<ItemData>, "Items, each with its weight";
        tiles "Tiles": Weights<TileData>, "Tiles, each with its weight";
    }
}
