//! Every kind of item, key and setting. Warnings, the list of faults and the JSON Schema come from here.
//!
//! A range is the widest that any sort of game takes.

use Purpose::*;
use Shape::*;

pub const MAX_EXP: i64 = 0xFF_FFFF;
/// With the ring around it, half the circle must lie within a page of the map.
pub const MAX_RADIUS: i64 = 5;

#[derive(Clone, Copy)]
pub enum Shape {
    Text,
    /// A broken one is only a warning.
    Formula,
    /// A formula that must be whole.
    Rule,
    Flag,
    Number,
    Whole(i64, i64),
    Colour,
    Pixels,
    /// One that only warns of any other word.
    Word(&'static [&'static str]),
    Choice(&'static [&'static str]),
    /// That of an item of this kind.
    Id(&'static str),
    List(&'static Shape),
    /// With any keys.
    Map(&'static Shape),
    /// Ids of this kind, each with a weight.
    Weights(&'static str),
    Object(&'static [Key]),
    /// Stats Engine's, and accepted whatever it holds.
    Unused,
}

/// What packs are read for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// A game with one `Floor`.
    Dungeon,
    Crawl,
    Story,
    /// The stats engine without a game.
    Rules,
}

#[derive(Clone, Copy)]
pub struct Key {
    pub name: &'static str,
    pub shape: Shape,
    /// What it is for.
    pub about: &'static str,
    /// The sorts of game that read it; all of them if this is empty.
    pub readers: &'static [Purpose],
    /// Beside one of these keys it has no effect.
    pub rivals: &'static [&'static str],
    /// A game reads it only if it shows or needs it, so it is no fault that nothing did.
    pub is_on_demand: bool,
}

const fn key(name: &'static str, shape: Shape, about: &'static str) -> Key {
    Key { name, shape, about, readers: &[], rivals: &[], is_on_demand: false }
}

/// Accepted in silence, although nothing reads it.
const fn unused(name: &'static str) -> Key {
    key(name, Unused, "Stats Engine's; rpg64 makes no use of it").on_demand()
}

impl Key {
    const fn only_in(self, readers: &'static [Purpose]) -> Self {
        Self { readers, ..self }
    }

    const fn unless(self, rivals: &'static [&'static str]) -> Self {
        Self { rivals, ..self }
    }

    const fn on_demand(self) -> Self {
        Self { is_on_demand: true, ..self }
    }
}

/// Keys ignore case.
pub fn key_named<'a>(keys: impl IntoIterator<Item = &'a Key>, name: &str) -> Option<&'a Key> {
    keys.into_iter().find(|key| key.name.eq_ignore_ascii_case(name))
}

const AMOUNT: Shape = Whole(0, 32_767);
const PERCENT: Shape = Whole(0, 100);
const NAME: Key = key("Name", Text, "A locale key, or the text itself").on_demand();
const DESCRIPTION: Key = key("Description", Text, "A locale key, or the text itself").on_demand();
const GLYPH: Key = key("Glyph", Text, "A glyph's id, or a single character");
const COLOUR: Key = key("Colour", Colour, "A colour's name, or 0 to 15");
const ORDER: Key =
    key("Order", Whole(i32::MIN as i64, i32::MAX as i64), "Its place on the sheet").on_demand();
const STATS: Key = key("Stats", Map(&Formula), "Formulas in place of the stats' own");
const TRAITS: Key = key("Traits", List(&Object(TRAIT)), "Changes to stats");

pub const OF_EVERY_ITEM: &[Key] = &[
    key("Id", Text, "What other items call it; a later item with this id replaces it").on_demand(),
    key("Extends", Text, "The id of an item of this kind to start from").on_demand(),
];

pub const KINDS: [(&str, &[Key]); 13] = [
    ("game", GAME),
    ("character", CHARACTER),
    ("combat", COMBAT),
    ("floor", FLOOR),
    ("metatile", METATILE),
    ("tile", TILE),
    ("glyph", PICTURE),
    ("keys", KEYS),
    ("stat", STAT),
    ("archetype", ARCHETYPE),
    ("item", ITEM),
    ("equip_slot", SLOT),
    ("action", ACTION),
];

const GAME: &[Key] = &[
    key("Title", Text, "What the title screen shows"),
    key("Player", Id("character"), "The hero"),
    key("Floors", List(&Id("floor")), "From the first to the last, whose stairs win the game")
        .only_in(&[Crawl]),
    key("Floor", Id("floor"), "In place of `Floors`: a game of one floor, always in full view")
        .only_in(&[Dungeon])
        .unless(&["Floors"]),
    key("Combat", Id("combat"), "The rules of an attack").only_in(&[Dungeon, Crawl]),
    key("Keys", Id("keys"), "The keys until the player redefines them"),
    key("MaxMonsters", Whole(0, 90), "For a game with one `Floor`").only_in(&[Dungeon]),
    key("Wall", Id("tile"), "What lies round and between rooms").only_in(&[Crawl]),
    key("Ground", Id("tile"), "What doors are, and what things are strewn on").only_in(&[Crawl]),
    key("Stairs", Id("tile"), "For floors that have none drawn").only_in(&[Crawl]).on_demand(),
    key("Sight", Whole(2, MAX_RADIUS), "How many cells the hero sees").only_in(&[Crawl]),
    key("Prologue", Text, "The scene or scenario before the first floor").only_in(&[Crawl]),
    key("Victory", Text, "The scene or scenario after the last floor").only_in(&[Crawl]),
    key("Defeat", Text, "The scene or scenario after the hero's death").only_in(&[Crawl]),
    key("Border", Colour, "Of the screen's border"),
    key("Background", Colour, "Of the screen"),
    key("Ink", Colour, "Of text"),
];

const CHARACTER: &[Key] = &[
    NAME,
    GLYPH.on_demand(),
    COLOUR.on_demand(),
    key("Health", AMOUNT, "Unless a stat binds it"),
    key("Attack", AMOUNT, "Unless a stat binds it"),
    key("Defence", AMOUNT, "Unless a stat binds it"),
    key("Point", AMOUNT, "Actions in a turn, unless a stat binds it"),
    key("Numbers", Map(&Number), "What combat reads, in a game with one `Floor`").only_in(&[Dungeon]),
    key("Level", Whole(0, 255), "The level it starts at"),
    key("Exp", Whole(0, MAX_EXP), "What it starts with, or what a monster's death gives"),
    key("Actions", List(&Text), "The ids of its skills"),
    key("Archetype", Id("archetype"), "Its class"),
    STATS,
    TRAITS,
    key("Loot", List(&Object(LOOT)), "What a monster may leave").only_in(&[Crawl]),
    key("Behaviour", Choice(&["chase", "guard", "wander", "flee", "shoot", "base"]), "How it moves")
        .only_in(&[Crawl]),
    key("Range", Whole(1, 100), "From how many steps away it attacks").only_in(&[Crawl]),
    unused("Image"),
    unused("RecruitmentChance"),
];

const LOOT: &[Key] = &[
    key("ItemId", Id("item"), "What is left"),
    key("Probability", Whole(i32::MIN as i64, i32::MAX as i64), "In percent; without it nothing drops"),
    key("MinCount", Whole(i32::MIN as i64, 255), "The fewest"),
    key("MaxCount", Whole(i32::MIN as i64, 255), "The most"),
];

const TRAIT: &[Key] = &[
    key("Stat", Text, "The id of the stat that changes"),
    key("Add", Number, "Added to it"),
    key("Percent", Number, "Raises the sum"),
    key("Formula", Formula, "Added to it"),
];

const COMBAT: &[Key] = &[
    key("Roll", Rule, "The die; later rules read it as `roll`"),
    key("Bonus", Rule, "Later rules read it as `bonus`; `a.` is the attacker and `b.` the target"),
    key("ArmourClass", Rule, "Later rules read it as `armour_class`"),
    key("Critical", Rule, "True unless 0; later rules read it as `critical`").only_in(&[Crawl]),
    key("Hit", Rule, "True unless 0"),
    key("Damage", Rule, "To the target, on a hit"),
    key("MissDamage", Rule, "To the attacker, on a miss"),
];

const FLOOR: &[Key] = &[
    key("Rows", List(&Text), "A drawn floor: an id of one character for each cell"),
    key("Random", List(&Object(RANDOM)), "What each `?` may be, in a game with one `Floor`")
        .only_in(&[Dungeon]),
    key("Rooms", Weights("metatile"), "A generated floor: metatiles, each with its weight")
        .only_in(&[Crawl])
        .unless(&["Rows"]),
    key("Across", Whole(1, 19), "Rooms in a row").only_in(&[Crawl]).unless(&["Rows"]),
    key("Down", Whole(1, 9), "Rooms in a column").only_in(&[Crawl]).unless(&["Rows"]),
    key("Loops", PERCENT, "The chance of a further door, in percent").only_in(&[Crawl]).unless(&["Rows"]),
    key("Halls", PERCENT, "The chance that rooms are joined into a hall, in percent")
        .only_in(&[Crawl])
        .unless(&["Rows"]),
    key("Colour", Colour, "Of the tiles whose colour is `floor`").only_in(&[Crawl]),
    key("Scene", Text, "The scene or scenario on arrival").only_in(&[Crawl]),
    key("Stairs", Id("tile"), "In place of the game's").only_in(&[Crawl]),
    key("Spawns", List(&Object(SPAWN)), "What is strewn over it").only_in(&[Crawl]),
];

const RANDOM: &[Key] =
    &[key("Metatile", Id("metatile"), "What is laid"), key("Weight", Whole(1, 256), "How often")];

const SPAWN: &[Key] = &[
    key("Count", Whole(0, 100), "How many"),
    key("Monsters", Weights("character"), "Characters, each with its weight"),
    key("Items", Weights("item"), "Items, each with its weight"),
    key("Tiles", Weights("tile"), "Tiles, each with its weight"),
];

const METATILE: &[Key] = &[
    key("Rows", List(&Text), "A tile's id for each cell"),
    key("Occupant", Id("character"), "Who stands at its centre, in a game with one `Floor`")
        .only_in(&[Dungeon]),
];

const TILE: &[Key] = &[
    GLYPH.unless(&["Occupant", "Item"]),
    key("Colour", Colour, "A colour's name, 0 to 15, or `floor` for that of the floor")
        .unless(&["Occupant", "Item"]),
    key("Solid", Flag, "Nobody can enter it")
        .only_in(&[Dungeon, Crawl])
        .unless(&["Occupant", "Item", "Scene", "Stairs"]),
    key("Stairs", Flag, "Waiting on it leads to the next floor")
        .only_in(&[Crawl])
        .unless(&["Occupant", "Item", "Scene"]),
    key(
        "Scene",
        Text,
        "The scene or scenario that stepping on it starts, once; on a solid tile, each bump does",
    )
    .only_in(&[Crawl])
    .unless(&["Occupant", "Item"]),
    key("Item", Id("item"), "What lies here").only_in(&[Crawl]).unless(&["Occupant"]),
    key("Occupant", Id("character"), "Who starts here").only_in(&[Crawl]),
];

const PICTURE: &[Key] = &[
    key("Rows", Pixels, "8 rows of 8 pixels, each `#` or `.`"),
    key("File", Text, "In place of `Rows`: a character set or a PNG in the pack"),
    key("Index", Whole(0, 16_383), "Which cell of the `File`, from 0").unless(&["Rows"]),
];

const KEYS: &[Key] = &[
    key("Up", Text, "A letter, digit or sign, or a key's name"),
    key("Down", Text, "A letter, digit or sign, or a key's name"),
    key("Left", Text, "A letter, digit or sign, or a key's name"),
    key("Right", Text, "A letter, digit or sign, or a key's name"),
    key("Wait", Text, "Passes a turn, or takes the stairs"),
    key("Skill", Text, "Uses the chosen skill").only_in(&[Crawl]),
    key("NextSkill", Text, "Chooses another skill").only_in(&[Crawl]),
    key("Sheet", Text, "Opens the sheet").only_in(&[Crawl]),
    key("Bag", Text, "Opens the bag").only_in(&[Crawl]),
];

const STAT: &[Key] = &[
    NAME,
    key("Group", Text, "Its heading on the sheet").on_demand(),
    ORDER,
    key("Default", Number, "Its value if it has no formula"),
    key("Formula", Formula, "May read `level` and other stats"),
    key("Min", Number, "Its lowest value"),
    key("Max", Number, "Its highest value"),
    key("Pool", Flag, "Skills can spend from it"),
    key(
        "Binds",
        Word(&["health", "attack", "defence", "point"]),
        "The live number that it is the maximum of",
    ),
    key("Hidden", Flag, "The sheet does not show it").on_demand(),
    key("BonusMin", Whole(-(1 << 26), 0), "The lowest permanent bonus"),
    key("BonusMax", Whole(0, 1 << 26), "The highest permanent bonus"),
    unused("Short"),
    unused("Description"),
    unused("Icon"),
];

const ARCHETYPE: &[Key] = &[
    NAME,
    DESCRIPTION,
    STATS,
    TRAITS,
    key("ExpCurve", Formula, "The total exp that `level` takes"),
    key("MaxLevel", Whole(i32::MIN as i64, 255), "99 unless given"),
    key("Learnings", List(&Object(LEARNING)), "Its skills"),
    unused("Icon"),
];

const LEARNING: &[Key] =
    &[key("Level", Whole(0, 255), "When it is learnt"), key("Action", Text, "The skill's id")];

const ITEM: &[Key] = &[
    NAME,
    GLYPH.on_demand(),
    COLOUR.on_demand(),
    key("Equip", Text, "Its type, which a slot accepts"),
    key("Archetypes", List(&Id("archetype")), "Who may put it on; anyone if empty"),
    TRAITS,
    key("StatUp", Map(&Number), "The permanent bonuses that using it gives"),
    key("Heal", Whole(0, i32::MAX as i64), "The health that using it gives"),
    unused("Description"),
    unused("Cost"),
    unused("Sprite"),
    unused("ItemType"),
    unused("ItemAction"),
    unused("Verb"),
];

const SLOT: &[Key] = &[NAME, ORDER, key("Accepts", List(&Text), "Types of item; its own id if empty")];

const ACTION: &[Key] = &[
    NAME,
    key("Type", Word(&["ToEnemy", "ToSelf", "ToAlias", "Active"]), "`ToSelf` targets its user"),
    key("Values", List(&Text), "Each is `Key=value`, such as `Formula=a.attack * 2` or `Cost=mp:4`"),
    unused("Description"),
    unused("Image"),
];

const SCHEMA: Key = key("$schema", Unused, "The JSON Schema that an editor completes from");
const TITLE: Key = key("name", Text, "The title, unless the game has its own");
const ENTRY: Key = key("entry", Object(&[key("scene", Text, "The setting `entry.scene`")]), "Where to start");
const ALL_SETTINGS: Key = key("settings", Object(SETTINGS), "What `--set` can change too");

pub const FILE_OF_ITEMS: &[Key] =
    &[SCHEMA, key("Kind", Text, "What the items of this file are"), key("Items", List(&Unused), "The items")];

pub const MANIFEST: &[Key] = &[
    SCHEMA,
    key("id", Text, "What other packs call this one; by default its folder's name"),
    TITLE,
    key("depends", List(&Text), "The ids of the packs that load first"),
    ENTRY,
    ALL_SETTINGS,
    unused("version"),
    unused("author"),
    unused("description"),
    unused("category"),
    unused("categories"),
    unused("conflicts_with"),
    unused("depends_native"),
    unused("sources"),
    unused("gd_sources"),
    unused("test_sources"),
    unused("test_suites"),
    unused("ui"),
    unused("main_menu"),
];

pub const COLLECTION: &[Key] = &[
    SCHEMA,
    TITLE,
    ENTRY,
    ALL_SETTINGS,
    unused("id"),
    unused("kind"),
    unused("version"),
    unused("author"),
    unused("description"),
    unused("cover"),
    unused("tags"),
    unused("locale"),
    unused("mechanics"),
    unused("provides"),
    unused("requires"),
    unused("source_urls"),
];

/// Of a file under `scenes/` that has no `Kind`.
pub const SCENE: &[Key] = &[
    SCHEMA,
    key("name", Text, "The scene's name").on_demand(),
    key("defaultScenario", Text, "What plays if no scenario names this scene"),
    unused("defaultBackground"),
    unused("defaultAmbient"),
];

pub const SETTINGS: &[Key] = &[
    key("title", Text, "The title of a story").only_in(&[Story]),
    key("entry.scene", Text, "The scene or scenario to start with").only_in(&[Crawl, Story]),
    key("font", Text, "A character set, a PNG or a BDF font in the pack"),
    key("font.order", Choice(&["screen", "ascii"]), "The order of the font's glyphs"),
    key("stats.player", Text, "The id of a story's hero").only_in(&[Story]),
    key("stats.exp_curve", Formula, "The total exp that `level` takes"),
    key("stats.leveling", Word(&["all"]), "With `all`, characters with no archetype level up too"),
    key("checks.dice", Text, "What a scenario's `check` rolls, such as `2d6`")
        .only_in(&[Crawl, Story])
        .on_demand(),
    unused("battle.core"),
    unused("rpg.player_charset"),
];
