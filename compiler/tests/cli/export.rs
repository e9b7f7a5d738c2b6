//! `rpg64 export`, and programs from other toolchains that use what it writes.

use std::path::Path;

use crate::toolchains::tool;
use crate::workspace::Workspace;

/// Each would end a comment, a line or a name in one of the languages, or has the name of another.
const AWKWARD_IDS: [&str; 9] = [
    "a*/ int x; /*",
    "b\n!error \"x\"\n.error \"x\"\n#error x",
    "c\\",
    "d??/",
    "меч",
    "e-1",
    "e/1",
    "E_1_2",
    "f\r\u{2028}\u{0}\u{1a}",
];

fn example(name: &str) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/examples/export").join(name))
        .unwrap()
}

fn exported(options: &str) -> Workspace {
    let workspace = Workspace::new();
    workspace.succeed(&format!("export {options}"));
    workspace
}

fn with_awkward_ids() -> Workspace {
    let (workspace, long) = (Workspace::new(), "g".repeat(80));
    let ids = AWKWARD_IDS.map(str::to_owned).into_iter().chain([format!("{long}1"), format!("{long}2")]);
    let items = Vec::from_iter(ids.map(|id| serde_json::json!({"Id": id})));
    workspace.write("odd/manifest.json", "{}");
    workspace.write("odd/items.json", serde_json::json!({"Kind": "item", "Items": items}).to_string());
    workspace.write("odd/stats.json", r#"{"Kind": "stat", "Items": [{"Id": "luck", "Default": 7}]}"#);
    workspace
}

fn pass(workspace: &Workspace, name: &str, steps: &str) {
    workspace.write(format!("{name}.c64test"), steps);
    let outcome = workspace.run(&format!("test --guards {name}.c64test"));
    assert_eq!(outcome.status, 0, "{}{}", outcome.stdout, outcome.stderr);
}

#[test]
fn the_warrior_has_42_health_wherever_the_library_lies() {
    for (options, address, zero_page) in [("", 0x8000, 0x39), (" --address $a123 --zero-page 2", 0xA123, 2)] {
        let workspace = Workspace::new();
        let answer = workspace.succeed(&format!("export classic --json{options}")).json();
        assert_eq!(
            (&answer["code"]["address"], &answer["zero_page"]["address"]),
            (&address.into(), &zero_page.into())
        );
        let constant = |name: &str| &answer["constants"][name];
        let steps = format!(
            "poke 1 $36\ncall rpg_reset\ncall rpg_set_archetype a={}\ncall {address} y={} a={}\nexpect a == 42",
            constant("RPG_ARCHETYPE_CLASSIC_WARRIOR"),
            constant("RPG_CALL_STAT"),
            constant("RPG_STAT_HP")
        );
        pass(&workspace, "rules/rules", &steps);
    }
}

#[test]
fn a_place_with_too_little_room_is_refused_with_the_highest_that_has_enough() {
    for (flag, value) in [("--address", "0xcf00"), ("--zero-page", "0xfb")] {
        let workspace = Workspace::new();
        let outcome = workspace.run(&format!("export classic {flag} {value}"));
        assert_eq!((outcome.status, workspace.path("rules").exists()), (1, false));
        let highest = outcome.stderr.split("may be ").nth(1).unwrap().split(' ').next().unwrap();
        workspace.succeed(&format!("export classic {flag} {highest}"));
    }
    assert_eq!(Workspace::new().run("export classic --address 0x100").status, 2);
}

#[test]
fn character_0_is_the_player_of_the_game_and_also_goes_by_that_name() {
    let workspace = Workspace::new();
    workspace.succeed("new mine");
    let constants = &workspace.succeed("export mine --json").json()["constants"];
    assert_eq!([&constants["RPG_CHARACTER_HERO"], &constants["RPG_CHARACTER_PLAYER"]], [0, 0]);
    let [player, hero] =
        ["player", "hero"].map(|who| workspace.succeed(&format!("sheet mine --who {who}")).stdout);
    assert_eq!(player, hero);
}

#[test]
fn a_pack_with_no_stats_still_gives_dice() {
    let workspace = Workspace::new();
    workspace.write("bare/manifest.json", "{}");
    workspace.succeed("export bare");
    let steps =
        "call rpg_reset\ncall rpg_roll a=200 x=1\nexpect a == 200\ncall rpg_use_skill\nexpect carry == 1";
    pass(&workspace, "rules/rules", steps);
}

#[test]
fn the_manual_lists_every_routine_with_its_number() {
    let manual =
        std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/exporting.md")).unwrap();
    let answer = Workspace::new().succeed("export classic --who a --who b --json").json();
    let constants = answer["constants"].as_object().unwrap().iter();
    let calls = Vec::from_iter(
        constants.filter_map(|(name, number)| Some((name.strip_prefix("RPG_CALL_")?, number))),
    );
    assert_eq!(calls.len(), manual.matches(" | `rpg_").count());
    for (name, number) in calls {
        assert!(manual.contains(&format!("| {number} | `rpg_{}(", name.to_lowercase())), "{name}");
    }
}

#[test]
fn every_id_gets_a_plain_name_of_its_own() {
    let answer = with_awkward_ids().succeed("export odd --json").json();
    let names = answer["constants"].as_object().unwrap().keys();
    let items = Vec::from_iter(names.filter(|name| name.starts_with("RPG_ITEM_")));
    assert_eq!(items.len(), AWKWARD_IDS.len() + 2);
    assert!(
        items
            .iter()
            .all(|name| name.len() <= 64 && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_'))
    );
}

#[test]
#[ignore = "needs cc65, ACME and 64tass"]
fn toolchains_make_the_verified_bytes_of_the_source_whatever_the_ids_are() {
    let workspace = with_awkward_ids();
    for packs in ["classic", "odd"] {
        workspace.succeed(&format!("export {packs} -o . --address 0x61f3 --zero-page 0x90"));
        tool(&workspace, "acme -f cbm -o acme.prg rules-acme.asm");
        tool(&workspace, "64tass -o 64tass.prg rules-64tass.asm");
        tool(
            &workspace,
            "cl65 -t none --start-addr 0x61f3 -Wl -D__STACKSTART__=0xd000 -o ca65.bin rules-ca65.s",
        );
        let prg = workspace.read("rules.prg");
        assert!(workspace.read("acme.prg") == prg && workspace.read("64tass.prg") == prg, "{packs}");
        assert!(workspace.read("ca65.bin") == prg[2..], "{packs}");
    }
    let source = "#include <stdio.h>\n#include \"rules.h\"\nlong x;\n\
                  void main(void) { rpg_reset(0); printf(\"luck %d\", rpg_stat(RPG_STAT_LUCK)); }";
    workspace.succeed("export odd -o .");
    workspace.write("odd.c", source);
    tool(&workspace, "cl65 -o odd.prg odd.c rules-cc65.s");
    pass(&workspace, "odd", "wait text \"luck 7\"");
}

#[test]
#[ignore = "needs ACME and 64tass"]
fn toolchains_acme_and_64tass_build_a_host_that_gets_42_health() {
    let workspace = exported("classic");
    workspace.write("host.asm", example("host.asm"));
    for line in [
        "acme -f cbm -o host.prg --vicelabels host.lbl host.asm rules/rules-acme.asm",
        "64tass -o host.prg --vice-labels -l host.lbl host.asm rules/rules-64tass.asm",
    ] {
        tool(&workspace, line);
        pass(&workspace, "host", "run start\nwait label done\nexpect word $fb == 42");
    }
}

#[test]
#[ignore = "needs cc65"]
fn toolchains_cc65_builds_a_host_that_gets_42_health_and_gives_back_the_zero_page() {
    let workspace = exported("classic");
    workspace.write("host.c", example("host.c"));
    tool(&workspace, "cl65 -O -o host.prg host.c rules/rules-cc65.s");
    let sheet = workspace
        .succeed("sheet classic --who a --archetype classic/warrior --equip classic/iron_sword --json");
    let attack = format!("attack {} ", sheet.json()["stats"]["atk"]["value"]);
    let texts =
        ["health 42 ", &attack, "no dagger", "exp 80000 "].map(|text| format!("expect text \"{text}\"\n"));
    pass(
        &workspace,
        "host",
        &format!("poke $54 1 2 3\nwait basic\n{}expect bytes $54 == 1 2 3", texts.concat()),
    );

    workspace.succeed("export classic --zero-page 0x10");
    let mut clash = std::process::Command::new("cl65");
    let clash =
        clash.args(["host.c", "rules/rules-cc65.s"]).current_dir(workspace.path("")).output().unwrap();
    assert!(
        !clash.status.success() && String::from_utf8_lossy(&clash.stderr).contains("another --zero-page")
    );
}
