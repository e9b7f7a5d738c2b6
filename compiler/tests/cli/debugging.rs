//! Looking into a program: a joystick, memory, printed values and a second PRG.

use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use crate::workspace::Workspace;

fn run_json(workspace: &Workspace, keys: &str, options: &str) -> Value {
    let output = workspace.command(&format!("run counter.prg --json {options} --keys")).arg(keys).output();
    serde_json::from_slice(&output.unwrap().stdout).unwrap()
}

#[test]
fn a_joystick_is_pushed_between_the_keys_of_a_run() {
    let workspace = Workspace::with_counter();
    // After the key 4, the program takes no more until the second joystick fires.
    let first_row = |keys| run_json(&workspace, keys, "--frames 100")["screen"][0].clone();
    assert_eq!(first_row("4{wait 5}{joy2 fire}a").as_str().unwrap().trim(), "HIA");
    assert_eq!(first_row("4{joy2 up+left 20}a").as_str().unwrap().trim(), "HI");
}

#[test]
fn a_joystick_can_be_held_from_the_start() {
    let workspace = Workspace::with_counter();
    let first_row =
        |option| run_json(&workspace, "4a", option)["screen"][0].as_str().unwrap().trim().to_owned();
    assert_eq!(["--joystick 2:up+fire", "--joystick 2:up"].map(first_row), ["HIA", "HI"]);
    assert_eq!(workspace.run("run counter.prg --joystick 2").status, 2);
}

#[test]
fn the_limit_of_a_run_ends_a_pause() {
    let json = run_json(&Workspace::with_counter(), "{wait 500}a", "--frames 20");
    assert_eq!(json["cycles"].as_u64().unwrap() / 19656, 20);
    assert_eq!(json["diagnostics"][0]["message"], "the run ended with 0 of 2 keys taken");
}

#[test]
fn memory_is_shown_by_label_and_by_address() {
    let workspace = Workspace::with_counter();
    let options = "--memory count --memory $400..$410";
    let row = [[8, 9, 1, 2].as_slice(), &[32; 13]].concat();
    let expected = json!([
        {"name": "count", "address": 0xC000, "bytes": [2]},
        {"name": "$400..$410", "address": 0x400, "bytes": row},
    ]);
    assert_eq!(run_json(&workspace, "ab", options)["memory"], expected);
    let text = workspace.succeed(&format!("run counter.prg --keys ab {options}")).stdout;
    assert!(text.contains("count:\nC000  02  (2)\n$400..$410:\n0400  08 09 01 02 20"), "{text}");
    assert!(text.ends_with(" 20\n0410  20\n"), "{text}");
    assert!(workspace.run("run counter.prg --memory cuont").stderr.contains("did you mean `count`?"));
}

#[test]
fn printed_values_are_in_every_report() {
    let workspace = Workspace::with_counter();
    let file = "print \"first\"\npress a\nprint byte $401 & 1\nprint bytes $400 3\nprint border\n\
                poke count $fe\nprint byte count\nprint signed byte count\nprint cycles\n";
    let (json, status) = workspace.test(file, "--junit a.xml");
    let values =
        Vec::from_iter(json["tests"][0]["printed"].as_array().unwrap().iter().map(|it| &it["value"]));
    assert_eq!((status, json!(values)), (0, json!(["first", 1, [8, 9, 1], 14, 254, -2, null])));
    let text = workspace.succeed("test").stdout;
    for line in ["first", "print border: light blue", "print byte count: 254 ($FE)", "print cycles: unknown"]
    {
        assert!(
            text.contains(&format!("\n      {line}")) && workspace.text("a.xml").contains(line),
            "{line}"
        );
    }
}

#[test]
fn printing_does_not_change_what_a_test_does() {
    let workspace = Workspace::with_counter();
    let outcome = |print: &str| {
        let (json, status) = workspace.test(&format!("press z\n{print}\nwait label echo"), "");
        (status, json["tests"][0]["cycles"].clone())
    };
    assert_eq!(outcome("print screen"), (0, outcome("").1));
}

#[test]
fn a_second_prg_is_loaded_with_its_labels_and_leaves_basics_pointers() {
    let workspace = Workspace::with_counter();
    // At $C100: inc count, rts
    workspace.write("part.prg", b"\x00\xc1\xee\x00\xc0\x60");
    workspace.write("part.lbl", "al C:c100 .add");
    let end = 0x0801 + workspace.read("counter.prg").len() - 2;
    let file = format!(
        "guards on\npress a\nload part.prg\ncall add\nexpect byte count == 2\nexpect word 45 == {end}\npress b"
    );
    assert_eq!(workspace.test(&file, "").1, 0);
    workspace.write("part.prg", b"\xff\xff\x01\x02");
    let error = &workspace.test(&file, "").0["diagnostics"][0];
    assert!(error["message"].as_str().unwrap().contains("past the end of memory") && error["line"] == 3);
}

#[test]
fn a_label_keeps_its_meaning_when_a_register_has_its_name() {
    let workspace = Workspace::with_counter();
    workspace.write("counter.lbl", workspace.text("counter.lbl") + "al C:0007 .x\n");
    assert_eq!(workspace.test("call add x=1 y=7\nexpect y == x", "").1, 0);
}

#[test]
fn a_run_stops_at_a_breakpoint_even_while_a_key_waits() {
    let workspace = Workspace::with_counter();
    let json = run_json(&workspace, "zq", "--break echo");
    assert_eq!(
        (&json["ok"], &json["stop"], &json["hit"]["label"]),
        (&json!(true), &json!("break"), &json!("echo"))
    );
    assert_eq!((&json["registers"]["a"], &json["registers"]["pc"]), (&json!(b'Z'), &json["hit"]["address"]));
    assert_eq!(json["screen"][0].as_str().unwrap().trim(), "HI");
}

#[test]
fn a_run_stops_after_a_watched_write_or_read() {
    let workspace = Workspace::with_counter();
    let json = run_json(&workspace, "3", "--watch $3010..$3020 --memory $3010");
    assert_eq!((&json["stop"], &json["hit"]["address"]), (&json!("watch"), &json!(0x3010)));
    assert_eq!(json["memory"][0]["bytes"], json!([b'3']));
    let text = workspace.succeed("run counter.prg --keys a --watch-read count").stdout;
    assert!(text.contains("the program read count ($C000): `inc count` at read+5"), "{text}");
}
