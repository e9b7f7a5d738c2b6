use pretty_assertions::assert_eq;

use crate::workspace::Workspace;

#[test]
fn a_build_with_no_arguments_writes_the_sample_game_and_its_three_companions() {
    let workspace = Workspace::new();
    let outcome = workspace.succeed("build --json --deny-warnings");
    let (prg, report) = (workspace.read("game.prg"), outcome.json());
    assert_eq!((prg.len(), &prg[..14]), (14337, &b"\x01\x08\x0b\x08\x0a\x00\x9e2061\0\0\0"[..]));
    assert!(workspace.text("game.lbl").contains("al C:3800 .font\n"));
    assert!(workspace.text("game.map").contains("$3800   2048  FONT      font\n"));
    assert!(workspace.text("game.lst").contains(".proc combat_hit"));
    assert!(!workspace.text("game.map").contains("power_step"), "an unused routine was kept");
    assert!(workspace.succeed("run game.prg").stdout.contains("THE SUNKEN BELL"));
    let checks = report["verification"]["checks"].as_array().unwrap();
    assert!(checks.contains(&serde_json::json!({"name": "floors", "cases": 40, "exhaustive": false})));
}

#[test]
fn data_that_outgrows_its_room_takes_the_place_of_unused_glyphs() {
    let workspace = Workspace::new();
    let free = workspace.succeed("build --json").json()["free_bytes"].as_u64().unwrap();
    let mut rng = fastrand::Rng::with_seed(1);
    let lines: String =
        (0..6).map(|_| format!("text {}\n", String::from_iter((0..50).map(|_| rng.lowercase())))).collect();
    workspace.write("more/manifest.json", r#"{"depends": ["crawl"]}"#);
    workspace.write("more/scenarios/prologue.scenario", lines + "text Finis");
    let report = workspace.succeed("build more --json").json();
    assert!(report["free_bytes"].as_u64().unwrap() < free && workspace.read("game.prg").len() == 14337);
    assert!(
        report["sections"]
            .as_array()
            .unwrap()
            .iter()
            .any(|section| (0x3801..0x4000).contains(&section["address"].as_u64().unwrap()))
    );
}

#[test]
fn a_copy_of_a_built_in_pack_builds_the_same_bytes() {
    let workspace = Workspace::with_pack();
    workspace.succeed("build tutorial -o a.prg");
    workspace.succeed("build pack -o new/folder/b.prg");
    assert!(workspace.read("a.prg") == workspace.read("new/folder/b.prg"));
}

#[test]
fn a_failed_build_leaves_the_earlier_output_as_it_was() {
    let workspace = Workspace::with_pack();
    workspace.succeed("formula -o game.prg 7");
    let earlier = workspace.read("game.prg");
    std::fs::create_dir(workspace.path("game.lst")).unwrap();
    assert!(workspace.run("build pack").stderr.contains("cannot write `game.lst`"));
    std::fs::remove_dir(workspace.path("game.lst")).unwrap();
    workspace.edit("pack/combat.json", "rand(1, 20)", "rand(1, 20");
    assert_eq!(workspace.run("build pack").status, 1);
    assert_eq!(
        (workspace.read("game.prg"), std::fs::read_dir(workspace.path(".")).unwrap().count()),
        (earlier, 2)
    );
}

#[test]
fn an_output_named_like_its_own_map_is_refused() {
    assert!(Workspace::new().run("build tutorial -o game.map").stderr.contains("two of the outputs"));
}

#[test]
fn a_pack_too_large_for_the_bank_is_told_what_takes_the_room() {
    let workspace = Workspace::with_pack();
    workspace.edit("pack/characters.json", "\"Health\": 50", "\"Health\": 1000");
    let tables: Vec<_> = (1..=7).map(|number| format!("round(a.health ^ 1.0{number})")).collect();
    workspace.edit(
        "pack/combat.json",
        "\"5\"",
        &format!("\"rand(0, 1) + {}\"", tables.join(" + rand(0, 1) + ")),
    );
    let outcome = workspace.run("build pack");
    assert!(outcome.stderr.contains("there is room for"), "{}", outcome.stderr);
    assert!(!workspace.path("game.prg").exists());
}

#[test]
fn wrong_usage_and_wrong_input_have_their_own_statuses() {
    let workspace = Workspace::new();
    let lines = [
        "build --nonsense",
        "build --seed x",
        "check",
        "run a.prg --frames 1 --cycles 1",
        "build nowhere",
        "run nowhere.prg",
    ];
    assert_eq!(lines.map(|line| workspace.run(line).status), [2, 2, 2, 2, 1, 1]);
}

#[test]
fn a_pack_is_built_for_speed_or_for_size() {
    let workspace = Workspace::new();
    let [speed, size] =
        ["speed", "size"].map(|goal| workspace.succeed(&format!("build classic --json --opt {goal}")).json());
    let cycles =
        |report: &serde_json::Value| report["verification"]["longest_sheet_cycles"].as_u64().unwrap();
    assert!(size["used_bytes"].as_u64().unwrap() < speed["used_bytes"].as_u64().unwrap());
    assert!(cycles(&speed) < cycles(&size));
}

#[test]
fn with_no_pack_named_a_command_takes_the_folder_if_that_is_one_and_says_so() {
    for (file, contents) in [
        ("scenarios/a.scenario", "text \"Hello\""),
        ("a.json", r#"{"Kind": "stat", "Items": [{"Id": "luck"}]}"#),
        ("manifest.json", r#"{"depends": ["tutorial"]}"#),
    ] {
        let workspace = Workspace::new();
        workspace.write(file, contents);
        assert!(
            workspace
                .succeed("build")
                .stdout
                .contains("no pack is named, so this is the pack in this folder")
        );
        workspace.succeed("build . -o named.prg");
        assert!(workspace.read("game.prg") == workspace.read("named.prg"), "{file}");
    }
    let workspace = Workspace::new();
    workspace.write("package.json", r#"{"name": "something else"}"#);
    assert!(workspace.succeed("simulate --games 0").stdout.contains("the built-in sample `crawl`"));
}

#[test]
fn check_and_test_refuse_a_game_too_large_for_its_layout_as_build_does() {
    let (workspace, mut rng) = (Workspace::new(), fastrand::Rng::with_seed(1));
    let mut word = || String::from_iter((0..7).map(|_| rng.lowercase()));
    let lines = (0..150).map(|_| format!("text \"{}\"\n", Vec::from_iter((0..14).map(|_| word())).join(" ")));
    workspace.write("pack/a.scenario", String::from_iter(lines));
    workspace.write("pack/a.c64test", "press space\nexpect text \"NO\"");
    let refusal = workspace.run("build pack").stderr;
    assert!(refusal.contains("--layout extended"), "{refusal}");
    for command in ["check pack", "test pack"] {
        let outcome = workspace.run(command);
        assert_eq!((outcome.status, &outcome.stderr), (1, &refusal));
    }
    workspace.succeed("check pack --layout extended");
    assert!(
        workspace.run("test pack --layout extended").stdout.contains("rpg64 test pack --layout extended")
    );
    workspace.write("pack/a.c64test", "layout extended\npress space");
    workspace.succeed("test pack");
}

#[test]
fn check_and_test_refuse_a_story_that_never_waits_for_a_key_as_build_does() {
    let workspace = Workspace::new();
    workspace.write("pack/a.scenario", "flag n 1\n:again\nwhen \"n == 1\" -> :again\n");
    workspace.write("pack/a.c64test", "wait idle");
    for command in ["build pack", "check pack", "test pack"] {
        let outcome = workspace.run(command);
        assert!(
            outcome.status == 1 && outcome.stderr.contains("waiting for a key"),
            "{command}: {}",
            outcome.stderr
        );
    }
}
