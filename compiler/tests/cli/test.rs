//! `rpg64 test`: what it finds, what it reports, and the tests of the built-in packs.

use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use crate::workspace::Workspace;

const PASSES_AND_FAILS: &str =
    "test greets\nexpect text \"HI\"\ntest it's <wrong> & \u{1}\nexpect text \"]]>\"\n";

fn names(json: &Value) -> Vec<String> {
    let name =
        |test: &Value| format!("{}: {}", test["file"].as_str().unwrap(), test["name"].as_str().unwrap());
    json["tests"].as_array().unwrap().iter().map(name).collect()
}

#[test]
fn the_tests_of_every_built_in_pack_pass() {
    for pack in rpg64_rulepacks::names() {
        let outcome = Workspace::new().run(&format!("test {pack} --deny-warnings"));
        assert_eq!(outcome.status, 0, "{pack}\n{}{}", outcome.stdout, outcome.stderr);
    }
}

#[test]
fn a_copied_packs_tests_are_found_from_anywhere_and_notice_a_change() {
    let workspace = Workspace::with_pack();
    let count = names(&workspace.succeed("test tutorial --json").json()).len();
    workspace.edit("pack/locale/en.properties", "Goblin Cellar", "Goblin Attic");
    for paths in ["pack", ".", "pack/tests"] {
        let outcome = workspace.run(&format!("test {paths} --json"));
        let details = outcome.json()["tests"].to_string();
        assert_eq!((outcome.status, names(&outcome.json()).len()), (1, count));
        assert!(
            details.contains("-  4 |           The Goblin Cellar") && details.contains("+  4 |"),
            "{details}"
        );
    }
}

#[test]
fn a_pack_is_guarded_and_its_stats_go_by_name() {
    let workspace = Workspace::new();
    for (path, contents) in rpg64_rulepacks::files("ferry").unwrap() {
        workspace.write(std::path::Path::new("pack").join(path), contents);
    }
    for (steps, message) in [
        ("press space\nexpect stat resolve == 1", "it is 2"),
        ("press space\nexpect stat curage == 1", "did you mean `courage`?"),
        ("expect stat courage == 2", "no stats before the game has begun"),
        ("scene river\npress space\nexpect no text \"Halfway over\"", "the text is at row"),
        ("poke $c000 $8d $00 $38\ncall $c000", "wrote to font ($3800), which is protected"),
    ] {
        workspace.write("pack/mine.c64test", steps);
        let outcome = workspace.run("test pack/mine.c64test");
        assert!(
            outcome.status == 1 && (outcome.stdout.clone() + &outcome.stderr).contains(message),
            "{}{}",
            outcome.stdout,
            outcome.stderr
        );
    }
}

#[test]
fn a_prg_finds_the_tests_beside_it_that_are_not_another_programs() {
    let workspace = Workspace::with_counter();
    workspace.write("other.prg", workspace.read("counter.prg"));
    workspace.write("other.c64test", "wait idle");
    workspace
        .write("tests/a.c64test", "test mine\nwait idle\ntest not mine\nprogram ../other.prg\nwait idle");
    assert_eq!(names(&workspace.succeed("test counter.prg --json").json()), ["tests/a.c64test: mine"]);
    assert!(workspace.run("test tests").stderr.contains("this test has no program"));
}

#[test]
fn a_failure_shows_the_screen_the_trace_and_a_command_that_repeats_only_it() {
    let workspace = Workspace::with_counter();
    workspace.write("counter.c64test", PASSES_AND_FAILS);
    let text = workspace.run("test --guards --screenshots shots --gifs gifs").stdout;
    for part in
        ["counter.c64test:4: expect text", "   0 |HI  ", "jsr GETIN", "jmp read", "\n1 passed, 1 failed\n"]
    {
        assert!(text.contains(part), "{part} is not in {text}");
    }
    let command = text.lines().find_map(|line| line.strip_prefix("to repeat: ")).unwrap();
    let mut repeat = std::process::Command::new(env!("CARGO_BIN_EXE_rpg64"));
    let output =
        repeat.args(&shlex::split(command).unwrap()[1..]).current_dir(workspace.path("")).output().unwrap();
    assert!(command.contains("--guards") && output.stdout.ends_with(b"\n0 passed, 1 failed\n"));
    assert_eq!(std::fs::read_dir(workspace.path("shots")).unwrap().count(), 1);
    assert_eq!(
        (&workspace.read("shots/2-it-s-wrong.png")[1..4], &workspace.read("gifs/1-greets.gif")[..3]),
        (&b"PNG"[..], &b"GIF"[..])
    );
}

#[test]
fn results_are_the_same_however_many_tests_run_at_once() {
    let workspace = Workspace::with_counter();
    let file = format!("seed 1 2 3 4 5\npress 5\n{PASSES_AND_FAILS}");
    let [one, many] = ["1", "7"].map(|jobs| {
        (workspace.test(&file, &format!("--jobs {jobs} --junit r.xml")), workspace.text("r.xml"))
    });
    assert_eq!(one, many);
}

#[test]
fn junit_keeps_names_as_text() {
    let workspace = Workspace::with_counter();
    workspace.test(PASSES_AND_FAILS, "--junit out/r.xml");
    let report = quick_junit::Report::deserialize_from_str(&workspace.text("out/r.xml")).unwrap();
    assert_eq!((report.tests, report.failures), (2, 1));
    assert_eq!(report.test_suites[0].test_cases[1].name.as_str().trim(), "it's <wrong> &");
    assert_eq!(
        (workspace.test(PASSES_AND_FAILS, "--junit counter.c64test").1, workspace.text("counter.c64test")),
        (1, PASSES_AND_FAILS.to_owned())
    );
}

#[test]
fn each_kind_of_failure_can_have_its_own_status() {
    let workspace = Workspace::with_counter();
    for (file, options, detailed) in [
        (PASSES_AND_FAILS, "--filter GREETS", 0),
        (PASSES_AND_FAILS, "", 1),
        ("nonsense", "", 3),
        ("# nothing yet", "", 4),
        (PASSES_AND_FAILS, "--filter greets --exact", 4),
        ("press 5", "--guards", 5),
    ] {
        let statuses =
            ["", "--detailed-status "].map(|flag| workspace.test(file, &format!("{flag}{options}")).1);
        assert_eq!(statuses, [detailed.min(1), detailed], "{file} {options}");
    }
}

#[test]
fn a_screenshot_is_stored_only_when_accepted_and_then_held_to() {
    let workspace = Workspace::with_counter();
    let file = |key: &str| format!("press {key}\nexpect screenshot shots/a.png");
    assert_eq!((workspace.test(&file("a"), "").1, workspace.path("shots").exists()), (1, false));
    assert_eq!([workspace.test(&file("a"), "--accept").1, workspace.test(&file("a"), "").1], [0, 0]);
    let (json, _) = workspace.test(&file("b"), "");
    assert!(
        json["tests"][0]["failure"]["details"].as_str().unwrap().contains("|\n        ^\n   1 |"),
        "{json}"
    );

    let stored = workspace.read("shots/a.png");
    let (json, status) = workspace.test(&format!("test a\n{}\ntest b\n{}", file("a"), file("b")), "--accept");
    assert!(
        status == 1
            && json["diagnostics"].to_string().contains("different screens")
            && workspace.read("shots/a.png") == stored
    );
}

#[test]
fn profile_and_coverage_add_up_over_the_tests() {
    let file = "poke count 0\ntest one\ncall add\ntest two\ncall add\ncall add\ntest three\npress 3";
    let (json, _) = Workspace::with_counter().test(file, "--profile --coverage");
    let row = |rows: &Value, label: &str| {
        rows.as_array().unwrap().iter().find(|row| row["label"] == label).unwrap().clone()
    };
    let program = &json["programs"][0];
    assert_eq!(row(&program["profile"], "add")["cycles"], 30);
    let covered = ["add", "wait_for_fire"]
        .map(|label| row(&program["coverage"]["labels"], label))
        .map(|row| json!([row["run"], row["instructions"]]));
    assert_eq!(covered, [json!([2, 2]), json!([0, 6])]);
}

#[test]
fn a_bad_label_file_is_an_error_if_named_and_a_warning_if_only_found() {
    let workspace = Workspace::with_counter();
    workspace.write("counter.lbl", "al C:0801 .start\nal nowhere .count\n");
    let (json, status) = workspace.test("labels counter.lbl\nwait idle", "");
    assert_eq!((status, &json["diagnostics"][0]["line"]), (1, &json!(2)));
    assert!(workspace.succeed("run counter.prg").stderr.contains("`counter.lbl` is not used"));
}

#[test]
fn each_seed_of_a_test_gives_the_very_game_that_build_gives_with_it() {
    let workspace = Workspace::new();
    let mut file = "pack tutorial\n".to_owned();
    for seed in [0, 1, 0x0403_0201, 0xFEDC_BA98_u32] {
        workspace.succeed(&format!("build tutorial --seed {seed}"));
        let bytes = Vec::from_iter(workspace.read("game.prg")[2..].iter().map(u8::to_string)).join(" ");
        file += &format!("test {seed}\nseed {seed}\nexpect bytes $0801 == {bytes}\n");
    }
    workspace.write("seeds.c64test", file);
    let json = workspace.succeed("test --json --coverage").json();
    assert_eq!((&json["passed"], json["programs"].as_array().unwrap().len()), (&json!(4), 1));
}

#[test]
fn the_signs_that_only_ascii_has_read_back_from_a_game() {
    let (workspace, text) = (Workspace::new(), "a_b {c} ~^`|");
    workspace.write("pack/a.scenario", format!("text \"{text}\""));
    workspace.write("pack/a.c64test", format!("press space\nexpect text \"{text}\""));
    workspace.succeed("test pack");
    workspace.succeed("build pack");
    assert!(workspace.succeed("run game.prg --keys {space}").stdout.contains(text));
}

#[test]
fn several_prgs_each_get_their_own_tests_and_those_that_name_no_program() {
    let workspace = Workspace::with_counter();
    for name in ["a", "b", "c"] {
        workspace.write(format!("{name}.prg"), workspace.read("counter.prg"));
        workspace.write(format!("{name}.c64test"), "wait idle");
    }
    workspace.write("tests/any.c64test", "wait idle");
    let expected = ["a.c64test: a", "b.c64test: b", "tests/any.c64test: any", "tests/any.c64test: any"];
    assert_eq!(names(&workspace.succeed("test a.prg b.prg --json").json()), expected);
}
