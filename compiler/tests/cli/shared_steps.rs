//! Steps that are written once and used often: repeats, includes and snapshots.

use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use crate::workspace::Workspace;

fn lines(text: &str) -> String {
    text.replace("; ", "\n")
}

fn failures(json: &Value) -> Vec<&Value> {
    let tests = json["tests"].as_array().unwrap_or_else(|| panic!("{json}"));
    tests.iter().map(|test| &test["failure"]["message"]).collect()
}

#[test]
fn a_repeat_performs_its_steps_so_many_times() {
    let file = "repeat 2 times; press a; repeat 3; press b; end; repeat 2 press c; end; \
                expect text \"HIABBBCCABBBCC \"";
    assert_eq!(failures(&Workspace::with_counter().test(&lines(file), "").0), [&Value::Null]);
}

#[test]
fn a_failure_in_a_repeat_gives_its_line_and_round() {
    let (json, _) =
        Workspace::with_counter().test(&lines("repeat 5; press a; expect byte count < 3; end"), "");
    let failure = &json["tests"][0]["failure"];
    assert_eq!((&failure["line"], &failure["message"]), (&json!(3), &json!("it is 3 (in round 3 of 5)")));
}

#[test]
fn a_wrong_repeat_or_snapshot_is_pointed_at() {
    let workspace = Workspace::with_counter();
    for (file, line, message) in [
        ("repeat 2; press a", 1, "has no `end`"),
        ("repeat 2; press a; test a; end", 1, "has no `end`"),
        ("press a; end", 2, "no `repeat` to end"),
        ("repeat 2; end", 1, "repeats nothing"),
        ("repeat 0 press a", 1, "must be from 1 to 100000"),
        ("repeat 1000; repeat 1000 press a; end", 1, "comes to 1000000 steps"),
        ("repeat 2; video ntsc; end", 2, "only steps can be repeated"),
        ("repeat 2 video ntsc", 1, "only a step can be repeated"),
        ("repeat 2; snapshot a; end", 2, "only steps can be repeated"),
        (&"repeat 1; ".repeat(9), 9, "8 deep at most"),
        ("test a; press a; snapshot s; snapshot s", 4, "another snapshot"),
        ("test a; press a; snapshot cave; test b; from cove", 5, "did you mean `cave`?"),
        ("test a; press a; snapshot s; test b; press b; from s", 6, "must be the first line"),
        ("from s", 1, "must be the first line"),
    ] {
        let (json, status) = workspace.test(&lines(file), "");
        let error = &json["diagnostics"][0];
        assert!(error["message"].as_str().unwrap().contains(message), "{file}: {error}");
        assert_eq!((status, &error["line"]), (1, &json!(line)), "{file}");
    }
}

#[test]
fn an_included_file_has_settings_steps_and_tests_whose_paths_start_at_itself() {
    let workspace = Workspace::with_counter();
    workspace.write("shared/start.inc", lines("program ../counter.prg; video ntsc; include keys.inc"));
    workspace.write("shared/keys.inc", "press a");
    workspace.write("shared/tests.inc", lines("test typed; expect text \"HIAA\"; expect byte 678 == 0"));
    workspace.write(
        "a.c64test",
        lines("include shared/start.inc; include shared\\keys.inc; include shared/tests.inc"),
    );
    assert_eq!(workspace.succeed("test a.c64test --json").json()["passed"], 1);
}

#[test]
fn errors_and_failures_point_into_the_included_file() {
    let workspace = Workspace::with_counter();
    workspace.write("a.inc", "\npress a\nexpect byte cuont == 1");
    let error = &workspace.test("include a.inc", "").0["diagnostics"][0];
    assert_eq!([&error["file"], &error["line"], &error["column"]], [&json!("a.inc"), &json!(3), &json!(13)]);
    workspace.edit("a.inc", "cuont == 1", "count == 2");
    assert!(workspace.run("test").stdout.contains("a.inc:3: expect byte count == 2\nit is 1\n"));
    assert!(workspace.run("test --junit a.inc").stderr.contains("it is an input"));
}

#[test]
fn includes_that_would_never_end_are_refused() {
    let workspace = Workspace::with_counter();
    workspace.write("a.inc", "include ./b.inc");
    workspace.write("b.inc", "include a.inc");
    for number in 0..20 {
        workspace.write(format!("deep{number}"), format!("include deep{}", number + 1));
    }
    for number in 0..10 {
        workspace.write(format!("wide{number}"), format!("include wide{}\n", number + 1).repeat(10));
    }
    workspace.write("wide10", "");
    for (name, message) in [
        ("a.inc", "in a circle: `a.inc` includes `./b.inc` includes `./a.inc`"),
        ("counter.c64test", "in a circle"),
        ("deep0", "16 files deep at most"),
        ("wide0", "may include 10000 files"),
        ("none", "there is no file `none`"),
        (".", "there is no file"),
    ] {
        let error = &workspace.test(&format!("include {name}"), "").0["diagnostics"][0];
        assert!(error["message"].as_str().unwrap().contains(message), "{name}: {error}");
    }
}

#[test]
fn a_test_goes_on_from_a_snapshot_as_if_it_had_those_steps() {
    let workspace = Workspace::with_counter();
    let with_snapshots = "press a; \
        test one; video pal ntsc; press b; snapshot after b; press z; \
        test two; from after b; press c; snapshot later; expect text \"HIABC \"; \
        test three; from later; ram 01; press 5; expect text \"AIABC \"; \
        test four; expect text \"HIA \"";
    let written_out = "test one; video pal ntsc; press a b z; \
        test two; video pal ntsc; press a b c; expect text \"HIABC \"; \
        test three; video pal ntsc; ram 01; press a b c 5; expect text \"AIABC \"; \
        test four; press a; expect text \"HIA \"";
    for options in ["-j 1 --profile", "-j 4", "--filter three"] {
        let [shared, alone] = [with_snapshots, written_out].map(|file| workspace.test(&lines(file), options));
        assert_eq!((shared.1, &shared.0), (0, &alone.0), "{options}");
    }
}

#[test]
fn a_failure_before_a_snapshot_fails_every_test_that_starts_there() {
    let file = "test one; expect byte count == 1; snapshot s; test two; from s; press a; test three; press a";
    let (json, _) = Workspace::with_counter().test(&lines(file), "");
    assert_eq!(failures(&json), [&json!("it is 0"), &json!("it is 0"), &Value::Null]);
}
