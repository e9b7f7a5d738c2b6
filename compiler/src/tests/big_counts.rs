//! Games with more characters, skills, items, tiles and scenes than a byte, or a part of one, can count.

use pretty_assertions::assert_eq;
use rpg64_emu::C64;
use rpg64_language::diagnostics::Checked;
use serde_json::{Value, json};

use super::support::{Built, checked};

const CHARACTERS: usize = 250;
const ITEMS: usize = 1000;
const TILES: usize = 250;
const MONSTERS_ON_A_FLOOR: usize = 16;

type File = (String, String);

fn file(name: &str, text: impl ToString) -> File {
    (name.to_owned(), text.to_string())
}

fn items(kind: &str, items: impl Iterator<Item = Value>) -> File {
    file(kind, Vec::from_iter(items.map(|item| item.to_string())).join(","))
}

fn manifest(pack: &str, settings: Value) -> File {
    file("manifest.json", json!({"depends": [pack], "settings": settings}))
}

fn build(files: &[File]) -> Checked<Built> {
    Built::of(&Vec::from_iter(files.iter().map(|(name, text)| (name.as_str(), text.as_str()))), "en")
}

#[track_caller]
fn assert_shows(c64: &C64, text: &str) {
    let screen = c64.screen_text().join("\n");
    assert!(screen.contains(text), "no `{text}` in\n{screen}");
}

/// Item N is called `Thing N`. Every tenth is a sword that adds N / 10 to strength.
fn things(count: usize) -> File {
    let thing = |number: usize| {
        let mut item = json!({"Id": format!("i{number}"), "Name": format!("Thing {number}")});
        if number.is_multiple_of(10) {
            item["Equip"] = "sword".into();
            item["Traits"] = json!([{"Stat": "str", "Add": number / 10}]);
        }
        item
    };
    items("item", (0..count).map(thing))
}

/// Skill N is called `Art N`, and takes N % 5 + 1 health.
fn arts(count: usize) -> File {
    let art = |number: usize| {
        let values = [format!("Formula={}", number % 5 + 1), "Pierce=1".to_owned()];
        json!({"Id": format!("s{number}"), "Name": format!("Art {number}"), "Values": values})
    };
    items("action", (0..count).map(art))
}

#[test]
fn each_of_a_thousand_items_can_be_held_worn_and_asked_about() {
    let scenario = r#"
        action item.add id=i999 count=3
        action item.add id=i743
        action item.remove id=i999
        action equip.put item=i990 give=1
        text "Worn" if="equipped(i990) and not equipped(i730) and item(i999) == 2 and item(i487) == 0"
        action item.add id=i10"#;
    let built =
        checked(build(&[manifest("classic", json!({})), things(ITEMS), file("tale.scenario", scenario)]));
    assert_shows(&built.after(" "), "Worn");
    assert_shows(&built.after("  "), "(+99)");
    let bag = built.after("  b").screen_text();
    let listed = Vec::from_iter(bag[3..6].iter().map(|row| Vec::from_iter(row.split_whitespace()).join(" ")));
    assert_eq!(listed, ["1 Thing 10 1", "2 Thing 743 1", "3 Thing 999 2"]);
    assert_shows(&built.after("  b1b"), "Thing 990");
    built.verified();
}

/// Character N is called `Foe N`, has a luck of N % 90, and knows skill N % `arts`. `more` gives it further keys.
fn foes(count: usize, arts: usize, more: impl Fn(usize) -> Value) -> File {
    let foe = |number: usize| {
        let mut character = more(number);
        character["Id"] = format!("c{number}").into();
        character["Name"] = format!("Foe {number}").into();
        character["Stats"] = json!({"luk": number % 90});
        character["Actions"] = json!([format!("s{}", number % arts)]);
        character
    };
    items("character", (0..count).map(foe))
}

/// The player, and `others` who each get a bonus. The last of them joins.
fn crowded_story(others: usize) -> Vec<File> {
    let last = others - 1;
    let bonuses = String::from_iter((0..others).map(|who| format!("action stat.add who=c{who} stat=luk\n")));
    let check = format!("check luk 1 who=c{last} dice=none quiet=1\nptext \"Luck ${{check_value}}\"");
    vec![
        manifest("classic", json!({"stats.player": "player"})),
        arts(others),
        foes(others, others, |_| json!({})),
        file("tale.scenario", format!("{bonuses}action party.add id=c{last}\n{check}")),
    ]
}

#[test]
fn each_of_250_characters_in_a_story_has_a_sheet_and_a_skill_of_its_own() {
    let mut files = crowded_story(CHARACTERS - 1);
    // The classes of `classic` would bring four more skills.
    files[0] = file("manifest.json", json!({"settings": {"stats.player": "player"}}));
    files.push(items(
        "stat",
        ["luk", "wit", "grit", "pace"].into_iter().map(|id| json!({"Id": id, "Default": 1})),
    ));
    let built = checked(build(&files));
    assert_shows(&built.after(" "), "Luck 69");
    let sheet = built.after("  p");
    assert_shows(&sheet, "Foe 248");
    assert_shows(&sheet, "Art 248");
    built.verified();
}

#[test]
fn one_more_character_or_skill_is_refused() {
    let refusal = |files: &[File]| build(files).err().unwrap().message;
    let named =
        |count| String::from_iter((0..count).map(|who| format!("action stat.exp who=x{who} value=1\n")));
    assert_eq!(
        refusal(&[manifest("classic", json!({})), file("tale.scenario", named(CHARACTERS))]),
        "a game may have 250 characters with sheets at most"
    );
    assert_eq!(refusal(&crowded_story(247)), "a game may have 250 skills at most");
    assert_eq!(
        refusal(&[manifest("crawl", json!({"saves": 1})), file("tale.scenario", named(238))]),
        "the scenarios of a crawl may name 239 characters at most"
    );
}

/// No text of a pack has these, so each can be a tile's id.
fn tile_id(number: usize) -> char {
    char::from_u32(0x4E00 + number as u32).unwrap()
}

fn letter(number: usize) -> char {
    (b'a' + (number % 26) as u8).into()
}

/// The first floor has every tile. The hero stands to the left of the last foe, who drops the last item, and to
/// the right of a tile that tells of itself. The other foes are spawned further down.
fn crowded_crawl(settings: Value) -> Vec<File> {
    const FOES: usize = 240;
    const ARTS: usize = 30;
    // Among those that are dropped is one whose low byte would end a list.
    const THINGS: usize = 300;
    let foe = |number: usize| {
        let loot = json!([{"ItemId": format!("i{}", THINGS - FOES + number), "Probability": 100}]);
        json!({"Glyph": letter(number).to_ascii_uppercase(), "Health": 1, "Attack": 1, "Loot": loot})
    };
    let tile = |number: usize| {
        let mut tile = json!({"Id": tile_id(number), "Glyph": letter(number), "Colour": "green"});
        match number % 5 {
            0 if number > 200 => tile["Solid"] = true.into(),
            1 => tile["Item"] = format!("i{}", number + 40).into(),
            _ => tile["Scene"] = format!("tile{number}").into(),
        }
        tile
    };
    let standing = json!({"Id": "f", "Occupant": format!("c{}", FOES - 1)});
    let mut rows = vec![format!("{}@f>{}", tile_id(TILES - 1), ".".repeat(21))];
    rows.extend((0..TILES).step_by(25).map(|first| String::from_iter((first..first + 25).map(tile_id))));
    rows.insert(9, ".".repeat(25));

    let floors = FOES / MONSTERS_ON_A_FLOOR;
    let floor = |depth: usize| {
        let first = (depth - 1) * MONSTERS_ON_A_FLOOR;
        let weights =
            Value::from_iter((first..first + MONSTERS_ON_A_FLOOR).map(|who| (format!("c{who}"), 1)));
        let spawns = json!([{"Count": 4, "Monsters": weights}, {"Count": 1, "Items": {"i299": 1}}]);
        let rows = vec![".".repeat(12); 7];
        json!({"Id": format!("f{depth}"), "Scene": format!("tile{}", TILES + depth), "Rows": rows, "Spawns": spawns})
    };
    let ids = Vec::from_iter((0..=floors).map(|depth| format!("f{depth}")));
    let scene = |number| file(&format!("tile{number}.scenario"), format!("text \"Tile {number}\""));
    let mut files = vec![
        manifest("crawl", settings),
        file("patches/game.json", json!({"Items": [{"Id": "crawl", "Floors": ids, "Prologue": null}]})),
        file("patches/combat.json", json!({"Items": [{"Id": "d20", "Roll": 19}]})),
        file(
            "patches/character.json",
            json!({"Items": [{"Id": "hero", "Glyph": "@", "Archetype": "classic/mage"}]}),
        ),
        things(THINGS),
        arts(ARTS),
        foes(FOES, ARTS, foe),
        items("tile", (0..TILES).map(tile).chain([standing])),
        items("floor", [json!({"Id": "f0", "Rows": rows})].into_iter().chain((1..=floors).map(floor))),
    ];
    files.extend((0..TILES + 70).map(scene));
    // Their scenes bring the count past 255.
    let more = (TILES + floors + 1..TILES + 70)
        .map(|number| json!({"Id": format!("t{number}"), "Scene": format!("tile{number}")}));
    files.push(file("more.json", json!({"Kind": "tile", "Items": Vec::from_iter(more)})));
    let weights = Value::from_iter((TILES + floors + 1..TILES + 70).map(|number| (format!("t{number}"), 1)));
    files.push(file(
        "patches/floor.json",
        json!({"Items": [{"Id": "f1", "Spawns": [{"Count": 2, "Tiles": weights}]}]}),
    ));
    files
}

#[test]
fn a_crawl_with_hundreds_of_monsters_tiles_scenes_and_items_plays() {
    let built = checked(build(&crowded_crawl(json!({"layout": "cartridge", "saves": 1}))));
    let start = built.after(" ");
    assert_shows(&start, "p@F");
    assert_shows(&start, "a*cde");
    assert_shows(&built.after(" o"), "Tile 249");
    let fight = built.after(" p");
    assert_shows(&fight, "Foe 239 falls.");
    assert_shows(&fight, "Found: Thing 299");
    assert_shows(&built.after(" a"), "Found: Thing 41");
    assert_shows(&built.after(" ppp "), "Tile 251");
    built.verified();
}
