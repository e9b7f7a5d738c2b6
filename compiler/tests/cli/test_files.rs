//! What the lines of a test file do, and what wrong ones are told.

use pretty_assertions::assert_eq;
use serde_json::Value;

use crate::workspace::Workspace;

/// One test for each text, whose steps are divided by `;`.
fn run_each(tests: &[&str]) -> Vec<Value> {
    let file =
        tests.iter().map(|steps| format!("test {}\n{}\n", steps.replace('#', ""), steps.replace("; ", "\n")));
    let (json, _) = Workspace::with_counter().test(&String::from_iter(file), "");
    assert_eq!(json["diagnostics"], serde_json::json!([]));
    json["tests"].as_array().unwrap().clone()
}

#[test]
fn right_expectations_pass() {
    let tests = [
        r#"expect text "HI" at 0 0; expect no text "HO"; expect colour at 0 1 == light blue; expect background = 6"#,
        r#"type "ab{return}c"; expect text "HIAB"; expect text "C" at 1 0; expect byte count == 4"#,
        r#"press ctrl+3 # red; press a; expect color 0 2 == RED"#,
        r#"hold space; wait frames 60; release; expect byte count > 10; wait 9 frames; expect byte count <= 14"#,
        r#"press 4; joystick 2 fire left; wait border == red; joystick 2 centre; wait idle"#,
        r#"press z; wait label echo; expect a == $5a; expect pc == echo; expect no text "Z"; wait text "Z""#,
        r#"wait label read; wait label read; expect cycles < 400"#,
        r#"poke count 200; budget 10; call add a=55 carry=1; expect a == 0; expect carry == 1; expect cycles == 10"#,
        r#"poke word count -2; call add; expect word count == -2; expect bytes count+0 == $fe %11111111; expect a < -1"#,
        r#"press a; call add a=1 x=7; expect x == 7; press b; expect text "HIAB""#,
        r#"press 1; wait basic; run; expect text "HIHI"; expect byte count == 0"#,
        r#"press 2; expect byte count == 1; wait exit 50"#,
        r#"protect $3000..$37ff; press 3; wait crash "`sta $2F80,x` at overrun""#,
        r#"ram 01; press 5; expect text "AI""#,
        r#"video ntsc; expect byte 678 == 0"#,
        r#"poke $d418 15; wait frames 1; expect byte $d418 == 15"#,
        r#"poke count $a5; call echo a=$41; expect byte count & $f0 == $a0; expect byte count&%11!=0; expect a & 2 == 0"#,
        r#"press a; poke count 200 3; expect byte count > byte count+1; expect signed byte count < byte count+1"#,
        r#"poke count 7; call add a=0 x=7; expect a == x; expect x == byte count; expect border != background"#,
        r#"press a; poke count+1 3; hold space; wait byte count == byte count+1; expect byte count == 3"#,
        r#"press &; wait cycles 1000; wait 2000 cycles; expect text "HI&""#,
        r#"run echo; wait basic; expect no text "HI""#,
    ];
    for test in run_each(&tests) {
        assert_eq!(test["failure"]["message"], Value::Null, "{}", test["name"]);
    }
}

#[test]
fn wrong_expectations_fail_at_their_line_and_say_what_there_is() {
    let cases = [
        (r#"expect text "HO""#, "the text is not on the screen"),
        (r#"expect text "hi""#, "only with other capitals"),
        (r#"expect text "HI" at 0 1"#, r#"the screen has "I " there"#),
        (r#"expect no text "I""#, "row 0, column 1"),
        (r#"poke $d011 $0b; wait frames 2; expect text "HI""#, "the display is off"),
        ("poke echo 0; press a", "met BRK"),
        ("expect border == red", "it is light blue"),
        ("press a; expect byte count != 1", "it is 1"),
        ("expect bytes $400 == 8 10", "they are $08 $09"),
        ("poke count 9; call add a=9; expect a >= 19", "it is 18 ($12)"),
        ("press a; expect byte $401 & $0c == 0", "it is 8, and without the mask 9"),
        ("press a; expect byte count >= byte $401", "the first is 1, and the second is 9"),
        ("budget 9; call add", "the call took 10 cycles, and the budget is 9"),
        ("budget 100; press a", "a key took"),
        ("budget 9000; press 4", "must ask the KERNAL for the next key"),
        ("expect cycles == 0", "no `call` or `wait`"),
        (
            r#"timeout 20; press 4; wait text "HO""#,
            "time-out of 20 frames was reached; it was running wait_for_fire",
        ),
        ("wait label echo", "time-out of 500 frames"),
        ("call read", "the call did not return"),
        ("press 2", "exit code 50"),
        ("press 2; wait exit", "exit code 50"),
        (r#"press 1; wait text "HO""#, "returned to BASIC"),
        ("press 1; wait basic; press a", "only ROMs can take keys"),
        ("guards on; press 5", "read $C900, which nothing has written: `lda "),
        ("protect 12288..14335; press 3", "wrote to $3000"),
    ];
    let mut line = 0;
    for (test, (steps, message)) in run_each(&cases.map(|(steps, _)| steps)).iter().zip(cases) {
        line += 2 + steps.matches(';').count();
        assert!(test["failure"]["message"].as_str().is_some_and(|actual| actual.contains(message)), "{test}");
        assert_eq!(test["failure"]["line"], line, "{steps}");
    }
}

#[test]
fn lines_before_the_first_test_start_every_test_on_every_machine() {
    let file = "video pal ntsc\npress a\ntest one\nram 00 random\nexpect text \"A\"\ntest two\nvideo pal\nseed 1 2\nexpect text \"A\"";
    let (json, status) = Workspace::with_counter().test(file, "");
    let names = json["tests"].as_array().unwrap().iter().map(|test| test["name"].as_str().unwrap());
    let expected = "one [pal, ram 00]; one [pal, ram random]; one [ntsc, ram 00]; one [ntsc, ram random]; two [seed 1]; two [seed 2]";
    assert_eq!((status, Vec::from_iter(names).join("; ")), (0, expected.to_owned()));
}

#[test]
fn a_file_as_editors_save_it_gives_the_same_result() {
    let workspace = Workspace::with_counter();
    let clean =
        "program counter.prg\ntest counts\ntype \"ab\"\nexpect byte count == 2\nexpect screen a.txt\n";
    let (expected, status) = workspace.test(clean, "--accept");
    workspace.write("a.txt", "\u{FEFF}HIAB   \r\n\r\n");
    let saved = "\u{FEFF}PROGRAM .\\counter.prg \r\nTest \"counts\"\r\tType “ab” # two\r\n\tEXPECT Byte count==2\r\nexpect screen \"a.txt\"";
    assert_eq!((workspace.test(saved, ""), status), ((expected, 0), 0));
}

#[test]
fn a_wrong_line_is_pointed_at_before_anything_runs() {
    let workspace = Workspace::with_counter();
    for (line, column, message) in [
        ("exepct a == 1", 1, "did you mean `expect`?"),
        ("expect byte cuont == 1", 13, "did you mean `count`?"),
        ("expect byte count == 256", 22, "must be from -128 to 255"),
        ("expect byte count == 1 2", 24, "should end before this"),
        ("expect byte count", 1, "needs one of =="),
        ("expect byte $10000+-+ == 1", 13, "is not a number"),
        ("expect byte count & $20 == 1", 28, "so it is never equal"),
        ("expect byte count & 256 == 0", 21, "must be from 1 to 255"),
        ("expect byte count == byte cuont", 27, "did you mean `count`?"),
        ("expect signed byte count == 200", 29, "must be from -128 to 127"),
        ("expect signed pc == 1", 1, "`signed` is for"),
        ("wait cycles 0", 13, "must be from 1 to"),
        ("print bytes count", 1, "needs a number"),
        ("expect sprite 8 on", 15, "must be from 0 to 7"),
        ("expect sprite 0 hits wall", 22, "write one of: sprite, background"),
        ("expect voice 0 gate", 14, "must be from 1 to 3"),
        ("expect no byte count == 1", 11, "`no` is for"),
        ("expect file SAVE", 13, "in quotes"),
        ("insert counter.prg", 8, "cannot read `counter.prg`"),
        ("power off", 7, "write one of: cycle"),
        ("load none.prg", 6, "there is no `none.prg`"),
        ("expect text \"open", 13, "no closing quote"),
        ("expect text \"\"", 13, "at least one character"),
        ("expect text \"x\" at 25 0", 20, "from 0 to 24"),
        ("expect border == pink", 18, "write one of: black"),
        ("expect stat hp == 1", 13, "has no stats"),
        ("expect screen ../a.txt", 15, "in this test's folder"),
        ("expect screenshot counter.prg", 19, "name a .png file"),
        ("press hello", 7, "for a whole text"),
        ("type \"é\"", 6, "`é` is not a key"),
        ("joystick 3 up", 10, "`3` means nothing here"),
        ("wait frames 99999999999999999999", 13, "is not a number"),
        ("protect $3000..$2000", 9, "ends before it starts"),
        ("ram junk", 5, "RAM holds `random`"),
        ("seed 9 .. 2", 6, "ends before it starts"),
        ("seed 0..4294967295", 1, "1000 machines at most"),
        ("guards off stack", 1, "write it alone"),
        ("labels none.lbl", 8, "there is no `none.lbl`"),
        ("test first", 1, "another test in this file has this name"),
        ("test second", 1, "this test does nothing"),
    ] {
        let (json, status) = workspace.test(&format!("test first\nwait idle\n{line}\n"), "");
        let error = &json["diagnostics"][0];
        assert!(error["message"].as_str().unwrap().contains(message), "{line}: {error}");
        assert_eq!((status, &error["line"], &error["column"]), (1, &3.into(), &column.into()), "{line}");
    }
}

#[test]
fn a_setting_that_would_do_nothing_is_refused() {
    let workspace = Workspace::with_counter();
    for (settings, line, message) in [
        ("timeout 5; wait idle; timeout 9", 3, "`timeout` is given twice"),
        ("program counter.prg; pack tutorial", 2, "not both"),
        ("labels counter.lbl; pack tutorial", 1, "`labels` is for a PRG"),
        ("layout extended", 1, "are for packs"),
        ("seed 1 2; ram 00", 1, "only seeds random RAM"),
        ("loading timed", 1, "`loading` is for a disk"),
    ] {
        let (json, status) = workspace.test(&format!("{}\nwait idle", settings.replace("; ", "\n")), "");
        let error = &json["diagnostics"][0];
        assert!(error["message"].as_str().unwrap().contains(message), "{settings}: {error}");
        assert_eq!((status, &error["line"]), (1, &line.into()), "{settings}");
    }
}

#[test]
fn a_tests_own_settings_take_the_place_of_those_at_the_head() {
    let file = "program counter.prg\nlabels counter.lbl\nseed 1..2 4 .. 5\ntest prg\nram 00\nwait text \"HI\"\n\
                test pack\npack tutorial\nseed 3\nwait text \"Goblin\"";
    let (json, status) = Workspace::with_counter().test(file, "");
    let names = Vec::from_iter(json["tests"].as_array().unwrap().iter().map(|test| &test["name"]));
    assert_eq!(names, ["prg [seed 1]", "prg [seed 2]", "prg [seed 4]", "prg [seed 5]", "pack"]);
    assert_eq!(status, 0);
}

#[test]
fn no_jumble_of_the_languages_words_makes_a_panic() {
    let words = "test expect wait call poke press hold run budget protect text no at byte word bytes a pc colour cycles \
                 frames label exit crash count add == < = -1 0 $ffff 0..1 \"HI\" \" \\ # { é";
    let (words, workspace) = (Vec::from_iter(words.split(' ')), Workspace::with_counter());
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..150 {
        let rest =
            (0..rng.usize(..5)).map(|_| rng.choice(&words).copied().unwrap()).collect::<Vec<_>>().join(" ");
        let file = format!("timeout 5\n{} {rest}\n", words[rng.usize(..10)]);
        let (json, status) = workspace.test(&file, "");
        assert_eq!(status, i32::from(json["ok"] == false), "{file}");
    }
}
