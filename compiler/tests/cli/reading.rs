//! Whatever a pack's files say is used, or is reported.

use pretty_assertions::assert_eq;

use crate::workspace::Workspace;

/// Each diagnostic as `file:line: message`.
fn findings(workspace: &Workspace, command: &str) -> Vec<String> {
    let report = workspace.run(&format!("{command} --json")).json();
    let described = |found: &serde_json::Value| {
        let message = found["message"].as_str().unwrap();
        found["file"]
            .as_str()
            .map_or(message.to_owned(), |file| format!("{file}:{}: {message}", found["line"]))
    };
    report["diagnostics"].as_array().unwrap().iter().map(described).collect()
}

/// A pack in `pack`. A name without a dot is a kind, and its text is the items of a file of that kind.
fn pack_of(files: &[(&str, &str)]) -> Workspace {
    let workspace = Workspace::new();
    for (name, text) in files {
        match name.split_once('/') {
            _ if name.contains('.') => workspace.write(format!("pack/{name}"), text),
            Some(("patches", _)) => {
                workspace.write(format!("pack/{name}.json"), format!(r#"{{"Items": [{text}]}}"#))
            }
            _ => workspace
                .write(format!("pack/{name}.json"), format!(r#"{{"Kind": "{name}", "Items": [{text}]}}"#)),
        }
    }
    workspace
}

const ON_TUTORIAL: (&str, &str) = ("manifest.json", r#"{"depends": ["tutorial"]}"#);

/// The value of one stat on a character's sheet.
fn stat(workspace: &Workspace, who: &str, id: &str) -> i64 {
    let sheet = workspace.succeed(&format!("sheet pack --who {who} --json")).json();
    sheet["stats"][id]["value"].as_i64().unwrap_or_else(|| panic!("{sheet}"))
}

/// The screen after the title.
fn first_page(workspace: &Workspace, packs: &str) -> String {
    workspace.succeed(&format!("build {packs} --deny-warnings"));
    workspace.succeed("run game.prg --keys {space}").stdout
}

#[test]
fn the_built_in_packs_use_all_that_they_say_when_they_are_an_authors_own() {
    let workspace = Workspace::new();
    for pack in rpg64_rulepacks::names() {
        for (path, contents) in rpg64_rulepacks::files(pack).unwrap() {
            workspace.write(std::path::Path::new("own").join(pack).join(path), contents);
        }
    }
    workspace.succeed("new own/starter");
    for packs in ["own/tutorial", "own/ferry", "own/classic", "own/classic own/crawl", "own/starter"] {
        assert_eq!(findings(&workspace, &format!("check {packs}")), [""; 0], "{packs}");
    }
    assert_eq!(findings(&workspace, "sheet own/classic own/crawl --who goblin"), [""; 0]);
}

#[test]
fn a_key_that_a_crawl_does_not_read_is_reported_with_the_reason() {
    let workspace = Workspace::new();
    workspace.succeed("new pack");
    workspace.write(
        "pack/patches/game.json",
        r#"{"Items": [{"Id": "game", "MaxMonsters": 1, "Floor": "cellar"}]}"#,
    );
    workspace.write("pack/patches/floor.json", r#"{"Items": [{"Id": "cellar", "Rooms": {"hall": 1}}]}"#);
    workspace.write("pack/locale/en.properties", "ui/status=Alive\nui/crawl/death={b} is no more.");
    assert_eq!(
        findings(&workspace, "check pack --set title=Mine"),
        [
            "pack/patches/game.json:1: `Floor` has no effect: only a game with one `Floor` reads it",
            "pack/patches/game.json:1: `MaxMonsters` has no effect: only a game with one `Floor` reads it",
            "pack/patches/floor.json:1: `Rooms` has no effect beside `Rows`",
            "pack/locale/en.properties:1: this game never shows `ui/status`; did you mean `ui/crawl/status`?",
            "--set title:1: the setting `title` has no effect: only a story reads it",
        ]
    );
}

#[test]
fn what_a_game_of_one_floor_does_not_read_is_reported_once_for_the_items_that_it_uses() {
    let workspace = pack_of(&[
        ON_TUTORIAL,
        ("patches/character", r#"{"Id": "*", "Behaviour": "flee"}"#),
        ("patches/tile", r#"{"Id": "*", "Stairs": false}"#),
        ("character", r#"{"Id": "never_met", "Range": 3}"#),
        ("intro.scenario", "text Hello"),
    ]);
    assert_eq!(
        findings(&workspace, "check pack --set font.order=ascii"),
        [
            "pack/patches/character.json:1: `Behaviour` has no effect: only a crawl reads it",
            "pack/intro.scenario:1: this scenario has no effect: a game with one `Floor` plays none",
            "--set font.order:1: the setting `font.order` has no effect: nothing in this game reads it",
        ]
    );
}

#[test]
fn every_unknown_key_is_reported_and_those_of_stats_engine_are_not() {
    let workspace = pack_of(&[
        (
            "manifest.json",
            r#"{"version": "1", "font": "a.bin", "settings": {"battle.core": "ff", "weather": "on", "stats.leveling": "al"}}"#,
        ),
        ("stat", r#"{"Id": "luck", "Short": "LCK", "Icon": "clover", "Flavour": "sweet"}"#),
        (
            "item",
            r#"{"Id": "ring", "Cost": 3, "Traits$add": [{"Stat": "luck", "Ad": 1}], "Extends": "base"}, {"Id": "base"}"#,
        ),
        ("patches/item.json", r#"{"Kind": "stat", "Items": [], "Item": []}"#),
        (
            "locale/en.properties",
            "ui/greeting=Hi\nui/mine=Mine\nui/inventory/verb_eat=Eat\nui/levl=L\nx=caf\\u00e9",
        ),
        ("locale/names.properties", "a=b"),
        ("character", r#"{"Id": "player", "Name": "ui/mine"}"#),
        ("skills.json.txt", "{}"),
    ]);
    let found = findings(&workspace, "sheet pack --who player");
    let expected = [
        "pack/item.json:1: unknown key `Ad`; did you mean `Add`?",
        "pack/manifest.json:1: unknown key `font`; put it in `settings`",
        "pack/manifest.json:1: unknown setting `weather`; the known ones are title,",
        "pack/manifest.json:1: this has no effect: `stats.leveling` takes `all`",
        "pack/stat.json:1: unknown key `Flavour`; the known ones are Id, Extends, Name,",
        "pack/patches/item.json:1: unknown key `Item`; did you mean `Items`?",
        "pack/patches/item.json:1: this has no effect: by its path, the file patches `item`",
        "`pack/skills.json.txt` is skipped: its name must end in `.json`",
        "pack/locale/en.properties:5: a `\\u` escape is shown as it is",
        "pack/locale/en.properties:1: unknown locale key `ui/greeting`",
        "pack/locale/en.properties:4: unknown locale key `ui/levl`; did you mean `ui/level`?",
        "pack/locale/names.properties:1: this file is skipped: its name must end in a language",
        "pack/item.json:1: `Traits` has no effect: it is for gear",
    ];
    let starts = Vec::from_iter(
        found.iter().zip(expected).map(|(found, start)| found.get(..start.len()).unwrap_or(found)),
    );
    assert_eq!((starts, found.len()), (expected.to_vec(), expected.len()), "{found:#?}");
}

#[test]
fn a_setting_that_one_file_gives_twice_is_reported() {
    let manifest = r#"{"settings": {"stats.player": "a", "stats": {"Player": "b"}}}"#;
    assert_eq!(
        findings(&pack_of(&[("manifest.json", manifest), POWER]), "sheet pack --who player"),
        ["pack/manifest.json:1: `stats.player` is given twice; this value replaces the first"]
    );
}

#[test]
fn settings_may_be_grouped_and_an_entry_may_be_a_bare_name() {
    let workspace = pack_of(&[
        ("manifest.json", r#"{"entry": "second", "settings": {"stats": {"exp_curve": "7 * (level - 1)"}}}"#),
        ("archetype", r#"{"Id": "monk"}"#),
        ("first.scenario", "text One"),
        ("second.scenario", "text Two"),
    ]);
    workspace.succeed("build pack");
    assert!(workspace.succeed("run game.prg --keys {space}").stdout.contains("Two"));
    assert_eq!(workspace.succeed("sheet pack --who x --archetype monk --level 3 --json").json()["exp"], 14);
}

const POWER: (&str, &str) = ("stat", r#"{"Id": "power"}, {"Id": "wits"}"#);

#[test]
fn an_items_patches_apply_after_it_has_extended_its_patched_parent() {
    let workspace = pack_of(&[
        POWER,
        (
            "character",
            r#"{"Id": "pup", "Extends": "wolf", "Traits$add": [{"Stat": "power", "Add": 100}]},
               {"Id": "wolf", "Stats": {"wits": 5}, "Traits": [{"Stat": "power", "Add": 1}]}"#,
        ),
        (
            "patches/character",
            r#"{"Id": "pup", "Stats": {"wits": null}, "Traits$add": [{"Stat": "power", "Add": 1000}]},
               {"Id": "wolf", "Traits$add": [{"Stat": "power", "Add": 10}]}"#,
        ),
    ]);
    assert_eq!([stat(&workspace, "pup", "power"), stat(&workspace, "pup", "wits")], [1111, 0]);
}

#[test]
fn a_list_is_patched_by_the_key_that_the_patch_names() {
    let traits = r#"{"Id": "hero", "Traits": [{"Stat": "power", "Add": 4, "Percent": 50}, {"Stat": "wits", "Add": 3}]}"#;
    for (change, expected) in [
        (r#""Traits$add": {"$key": "Stat", "$items": [{"Stat": "POWER", "Add": 10}]}"#, [15, 3]),
        (r#""Traits$add": [{"Stat": "power", "Add": 10}]"#, [21, 3]),
        (r#""Traits$remove": {"$key": "Stat", "$items": ["wits"]}"#, [6, 0]),
        (r#""Traits$remove": {"$key": ["Stat", "Add"], "$items": [{"Stat": "power", "Add": 4.0}]}"#, [0, 3]),
        (r#""Traits$remove": [{"stat": "wits", "Add": 3, "Percent": null}]"#, [6, 0]),
    ] {
        let patch = format!(r#"{{"Id": "hero", {change}}}"#);
        let workspace = pack_of(&[POWER, ("character", traits), ("patches/character", &patch)]);
        assert_eq!(["power", "wits"].map(|id| stat(&workspace, "hero", id)), expected, "{change}");
    }
}

#[test]
fn loot_is_patched_by_its_item() {
    let built = |loot: &str, change: &str| {
        let workspace = Workspace::new();
        workspace.succeed("new pack");
        workspace.write("pack/gem.json", r#"{"Kind": "item", "Items": [{"Id": "gem"}]}"#);
        let patches =
            format!(r#"{{"Items": [{{"Id": "ogre", "Loot": [{loot}]}}, {{"Id": "ogre", {change}}}]}}"#);
        workspace.write("pack/patches/character.json", patches);
        workspace.succeed("build pack --seed 1 --deny-warnings");
        workspace.read("game.prg")
    };
    let row = |item: &str, percent| {
        format!(r#"{{"ItemId": "{item}", "Probability": {percent}, "MinCount": 1, "MaxCount": 2}}"#)
    };
    let before = [row("potion", 10), row("gem", 20), row("potion", 30)].join(",");
    let change = r#""Loot$remove": ["Potion"], "Loot$add": [{"ItemId": "gem", "Probability": 75}]"#;
    assert!(built(&before, change) == built(&row("gem", 75), r#""Loot$add": []"#));
}

#[test]
fn a_change_that_cannot_apply_is_reported_and_the_others_apply() {
    let workspace = pack_of(&[
        POWER,
        (
            "character",
            "{\"Id\": \"hero\", \"Name\": \"Al\"},\n{\"Id\": \"a\", \"Extends\": \"a\"},\n{\"Id\": \"b\", \"Extends\": \"a\", \"Stats\": {\"wits\": 2}},\n{\"Id\": \"c\", \"Actions$add\": []}",
        ),
        (
            "patches/character",
            r#"{"Id": "hero", "Stats": {"power": 9}, "Name$add": ["x"]},
               {"Id": "hero", "Stats": {"wits": 4}, "Actions$remove": ["fly"]},
               {"Id": "heor", "Level": 2}"#,
        ),
    ]);
    assert_eq!(
        [("hero", "power"), ("hero", "wits"), ("b", "wits")].map(|(who, id)| stat(&workspace, who, id)),
        [0, 4, 2]
    );
    assert_eq!(
        findings(&workspace, "sheet pack --who hero"),
        [
            "pack/patches/character.json:3: there is no character `heor` to patch; did you mean `hero`?",
            "pack/patches/character.json:1: this patch is skipped: `Name` is not a list",
            "pack/patches/character.json:2: the list has no such entry to remove",
            "pack/character.json:2: this character is dropped: its `Extends` loops, or is over 32 deep",
            "pack/character.json:4: `Actions$add` starts from nothing, as this item has no `Extends`; to change an item, put this in `patches/character.json`",
        ]
    );
}

#[test]
fn a_wide_item_keeps_the_last_value_of_each_key_through_many_patches() {
    let ids = Vec::from_iter((0..40).map(|number| format!("s{number}")));
    let stats = Vec::from_iter(ids.iter().map(|id| format!(r#"{{"Id": "{id}"}}"#))).join(",");
    let patch = |step: usize| format!(r#"{{"Id": "hero", "Stats": {{"S{}": {step}}}}}"#, step * 7 % 40);
    let patches = Vec::from_iter((0..100).map(patch)).join(",");
    let workspace =
        pack_of(&[("stat", &stats), ("character", r#"{"Id": "hero"}"#), ("patches/character", &patches)]);
    let sheet = workspace.succeed("sheet pack --who hero --json").json();
    for step in 60..100 {
        assert_eq!(sheet["stats"][&ids[step * 7 % 40]]["value"], step);
    }
}

#[test]
fn json_includes_nest_from_their_own_folders_and_leave_strings_and_comments_alone() {
    let workspace = pack_of(&[
        ("stat", "${ parts/Two } /* ${no} */ // \"${no}\n"),
        ("parts/two.json", r#"{"Id": "luck", "Name": "\"${name}", ${../more/keys.inc}}, {"Id": "wits"}"#),
        ("more/keys.inc", "\"Default\": 7 // a last comment"),
    ]);
    let outcome = workspace.succeed("sheet pack --who player --deny-warnings");
    assert!(
        outcome.stdout.lines().any(|line| line.contains("\"${name}") && line.ends_with('7')),
        "{}",
        outcome.stdout
    );
}

#[test]
fn a_fault_is_shown_in_the_file_where_it_was_written() {
    let workspace = pack_of(&[
        ("stat", "${luck.inc},\n{\"Id\": \"wits\", \"Mni\": 1}"),
        ("luck.inc", "\n\n{\"Id\": \"luck\",\n \"Default\": \"seven\"}"),
    ]);
    assert_eq!(
        findings(&workspace, "check pack"),
        [
            "pack/stat.json:2: unknown key `Mni`; did you mean `Min`?",
            "pack/luck.inc:4: expected a number, such as `2` or `-1.5`"
        ]
    );
    assert!(
        workspace
            .run("check pack")
            .stderr
            .contains(" --> pack/luck.inc:4:13\n  |\n4 |  \"Default\": \"seven\"}\n")
    );
}

#[test]
fn an_include_that_is_missing_loops_escapes_or_swells_is_refused() {
    let workspace =
        pack_of(&[("stat", "${a.inc}"), ("b.inc", "${a.inc}"), ("big.inc", &" ".repeat(1 << 20))]);
    workspace.write("secret.inc", "a private note");
    for level in 0..10 {
        workspace.write(format!("pack/{level}.inc"), format!("${{{}.inc}}", level + 1).repeat(10));
    }
    workspace.write("pack/10.inc", "");
    for (text, message) in [
        ("${c.inc}", "pack/a.inc:1: the pack has no file `c.inc` to include"),
        (
            "${b.inc}",
            "pack/b.inc:1: files include each other in a loop: stat.json -> a.inc -> b.inc -> a.inc",
        ),
        ("${../secret.inc}", "pack/a.inc:1: an included file must lie inside the pack"),
        ("${0.inc}", "a pack may have 10000 includes"),
        (&"${big.inc}".repeat(5), "4194304 bytes in all"),
    ] {
        workspace.write("pack/a.inc", text);
        let found = findings(&workspace, "check pack");
        assert!(found.len() == 1 && found[0].contains(message), "{found:?}");
    }
}

#[test]
fn a_scenario_includes_files_and_still_shows_its_variables() {
    let workspace = pack_of(&[
        ("story.scenario", "${parts/start.scenario}\n# ${none}\n:on\nptext \"${stat} ${parts/who.txt}\""),
        ("parts/start.scenario", "set stat 5\ngoto :on\n"),
        ("parts/who.txt", "gulls\n"),
        POWER,
    ]);
    assert!(first_page(&workspace, "pack").contains("5 gulls"));
    workspace.write("pack/story.scenario", "include_syntax: explicit-v1\n---\n$include{parts/start.scenario}\n:on\nptext \"${stat} ${parts/who.txt}\"");
    assert!(
        findings(&workspace, "check pack").iter().any(|found| found.contains("nothing sets `parts/who.txt`"))
    );
}

#[test]
fn a_later_pack_replaces_a_scenario_however_its_path_is_stored() {
    let workspace = Workspace::new();
    workspace.write("base/Scenarios/Cafe\u{301}.scenario", "scene: gate\n---\ntext Old");
    workspace.write("pack/scenarios/café.scenario", "scene: gate\n---\ntext New");
    workspace.write("pack/manifest.json", r#"{"depends": ["base"]}"#);
    assert!(first_page(&workspace, "base pack").contains("New"));
}

#[test]
fn items_under_scenes_are_read_and_a_scene_of_stats_engine_is_accepted() {
    let workspace = pack_of(&[
        ("scenes/stats.json", r#"{"Kind": "stat", "Items": [{"Id": "luck", "Default": 7}]}"#),
        ("scenes/inn.json", r#"{"name": "inn", "defaultBackground": "inn", "defaultAmbient": ""}"#),
        ("scenes/notes.json", r#"{"Items": []}"#),
    ]);
    assert_eq!(stat(&workspace, "player", "luck"), 7);
    assert_eq!(
        findings(&workspace, "check pack"),
        ["pack/scenes/notes.json:1: this file has no `Kind`, and is skipped"]
    );
}

#[cfg(unix)]
#[test]
fn lock_files_and_dangling_links_do_not_stop_a_build() {
    let workspace = pack_of(&[POWER, ("~$stat.json", "\0\0")]);
    for (target, name) in
        [("me@host.123:456", ".#stat.json"), ("gone", "notes"), (".", "here"), ("gone", "old.json")]
    {
        std::os::unix::fs::symlink(target, workspace.path("pack").join(name)).unwrap();
    }
    workspace.succeed("sheet pack --who player");
    assert_eq!(
        findings(&workspace, "sheet pack --who player"),
        ["`pack/old.json` is skipped: it is a link that leads nowhere"]
    );
}

#[test]
fn stats_engines_line_for_a_check_is_shown() {
    let workspace = pack_of(&[
        POWER,
        ("a.scenario", "check power 0 dice=none"),
        ("locale/en.properties", "checks/line = ${check_result} at ${check_stat}"),
    ]);
    assert!(first_page(&workspace, "pack").contains("Success at power"));
}
