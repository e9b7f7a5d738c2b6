//! Programs on disks: running them, keeping what they save, and what a test can do to the drive.

use pretty_assertions::assert_eq;
use rpg64_emu::{Disk, FileKind, Format};
use serde_json::{Value, json};

use crate::programs::assemble;
use crate::workspace::Workspace;

/// Loads SCORE at the start and on L, and shows it. Any other key adds 1, and S also saves it.
const SAVER: &str = r#"
SCORE = $c000
.segment "CODE"
sys_line:
    .byte $0b, $08, 10, 0, $9e, '2', '0', '6', '1', 0, 0, 0
.proc start
    lda #0
    sta SCORE
@load:
    jsr name_file
    lda #0
    jsr $ffd5
    ror failed
@show:
    lda SCORE
    ora #'0'
    sta $0400
@read:
    jsr $ffe4
    beq @read
    cmp #'L'
    beq @load
    inc SCORE
    cmp #'S'
    bne @show
    jsr save
    jmp @show
.endproc
.proc name_file
    lda #8
    ldx #<name
    ldy #>name
    jsr $ffbd
    lda #1
    ldx #8
    ldy #1
    jmp $ffba
.endproc
.proc save
    jsr name_file
    lda #<SCORE
    sta $fb
    lda #>SCORE
    sta $fc
    lda #$fb
    ldx #<(SCORE + 1)
    ldy #>(SCORE + 1)
    jmp $ffd8
.endproc
name: .byte "@0:SCORE"
failed: .byte 0
"#;

fn image(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut disk = Disk::blank(Format::STANDARD, "TEST");
    files.iter().for_each(|(name, bytes)| disk.add_file(name, FileKind::Program, bytes).unwrap());
    disk.image().to_vec()
}

/// With the program as `saver.prg` and on `game.d64`, and with a score of 7 on `other.d64`.
fn with_saver() -> Workspace {
    let (workspace, program) = (Workspace::new(), assemble(SAVER, &["sys_line", "start"]));
    workspace.write("saver.prg", program.prg());
    workspace.write("game.d64", image(&[("GAME", &program.prg())]));
    workspace.write("game.lbl", program.vice_labels());
    workspace.write("other.d64", image(&[("SCORE", &[0x00, 0xC0, 7])]));
    workspace
}

fn score(workspace: &Workspace, options: &str) -> char {
    let json = workspace.succeed(&format!("run --json {options}")).json();
    json["screen"][0].as_str().unwrap().chars().next().unwrap()
}

/// The failure of each test, whose lines are divided by `;`.
fn failures(workspace: &Workspace, tests: &[&str]) -> Vec<Value> {
    let file = tests.iter().map(|lines| format!("test {lines}\n{}\n", lines.replace("; ", "\n")));
    workspace.write("game.c64test", String::from_iter(file));
    let json = workspace.run("test --json").json();
    assert_eq!(json["diagnostics"], json!([]));
    json["tests"].as_array().unwrap().iter().map(|test| test["failure"]["message"].clone()).collect()
}

#[test]
fn the_disk_that_build_writes_is_run_and_tested() {
    let workspace = Workspace::new();
    workspace.succeed("build tutorial -o quest.d64");
    assert!(workspace.succeed("run quest.d64 --guards --keys {space}").stdout.contains("Health"));
    workspace.write("a.c64test", "press space\nexpect text \"Health\"\npower cycle\nexpect text \"SPACE\"");
    assert_eq!(workspace.succeed("test quest.d64 --json").json()["passed"], 1);
}

#[test]
fn an_image_changes_only_with_write_and_a_run_without_it_says_so() {
    let workspace = with_saver();
    let before = workspace.read("game.d64");
    assert_eq!(workspace.succeed("run game.d64 --keys a").stderr, "");
    assert!(workspace.succeed("run game.d64 --keys as").stderr.contains("`--write` keeps it"));
    assert!(workspace.read("game.d64") == before);
    assert_eq!(workspace.succeed("run game.d64 --keys as --write").stderr, "");
    assert_eq!(score(&workspace, "game.d64"), '2');
    assert_eq!(score(&workspace, "saver.prg --disk other.d64 --keys s --write"), '8');
    assert_eq!(score(&workspace, "saver.prg --disk other.d64"), '8');
}

#[test]
fn an_image_is_left_as_it_was_if_any_output_is_refused() {
    let workspace = with_saver();
    let before = workspace.read("other.d64");
    workspace.write("mine.png", "mine");
    for output in ["--write --screenshot mine.png", "--write --dump other.d64", "--dump other.d64"] {
        assert_eq!(workspace.run(&format!("run saver.prg --disk other.d64 --keys s {output}")).status, 1);
        assert!(workspace.read("other.d64") == before, "{output}");
    }
}

#[test]
fn a_folder_gets_saved_files_and_loses_none() {
    let workspace = with_saver();
    workspace.write("files/notes", "mine");
    workspace.succeed("run saver.prg --disk files --keys s");
    assert_eq!(score(&workspace, "saver.prg --disk files --keys s"), '2');
    assert_eq!(workspace.read("files/score.prg"), [0x00, 0xC0, 2]);
    // SETNAM "S:*", SETLFS 15, 8, 15, and OPEN.
    let code = b"\xa9\x03\xa2\x21\xa0\x08\x20\xbd\xff\xa9\x0f\xa2\x08\xa8\x20\xba\xff\x4c\xc0\xffS:*";
    workspace.write("wipe.prg", [&b"\x01\x08\x0b\x08\x0a\x00\x9e2061\0\0\0"[..], code].concat());
    let warnings = workspace.succeed("run wipe.prg --disk files").stderr;
    assert!(
        warnings.contains("notes`, but it stays") && workspace.text("files/notes") == "mine",
        "{warnings}"
    );
}

#[test]
fn a_test_handles_the_drive_and_never_changes_an_image() {
    let workspace = with_saver();
    let before = ["game.d64", "other.d64"].map(|name| workspace.read(name));
    let tests = [
        r#"expect no file "SCORE"; expect drive status == 62; press s; expect file "score""#,
        r#"press a s; expect file "SCORE" size == 3; expect file "SCORE" bytes 2 == 2; expect file "S*" bytes == 0"#,
        r#"expect free blocks == 663; press s; wait file "SCORE" size > 2; expect free blocks == 662"#,
        r#"press s a a; expect text "3" at 0 0; power cycle; expect text "1" at 0 0"#,
        r#"program saver.prg; disk other.d64; press s a; power cycle; expect text "8" at 0 0"#,
        r#"press s; insert other.d64; press l; expect text "7" at 0 0; insert ./game.d64; press l; expect text "1""#,
        r#"insert blank disk; press s; eject; insert blank disk; expect file "SCORE"; expect no file "GAME""#,
        r#"fill disk; press s; expect drive status == 67; expect free blocks == 0"#,
        r#"fill disk 2; press s; expect file "SCORE"; expect free blocks == 1"#,
        r#"write protect on; press s; expect drive status == 26; write protect off; press s; expect file "SCORE""#,
        r#"press s a; drive off; press l; expect byte failed & $80 != 0; drive on; press l; expect text "1" at 0 0"#,
        r#"wait idle; eject; press l; expect drive status == 74"#,
        r#"poke start+1 5; expect text "5" at 0 0"#,
    ];
    for (failure, test) in failures(&workspace, &tests).iter().zip(tests) {
        assert_eq!(*failure, Value::Null, "{test}");
    }
    assert!(["game.d64", "other.d64"].map(|name| workspace.read(name)) == before);
}

#[test]
fn a_wrong_check_of_the_disk_says_what_there_is() {
    let cases = [
        (r#"expect file "SCORE""#, r#"there is no such file; the disk has "GAME""#),
        (r#"expect file "SCORE" size == 3"#, "there is no such file"),
        (r#"press s; expect no file "SCORE""#, "the file is there, with 3 bytes"),
        (r#"press s; expect file "SCORE" size == 1"#, "it is 3"),
        (r#"press s; expect file "SCORE" bytes 1 == $c0 2"#, "they are $C0 $01"),
        (r#"press s; expect file "SCORE" bytes 2 == 1 1"#, "the file has only 3 bytes"),
        (r#"eject; expect no file "SCORE""#, "there is no disk in the drive"),
        ("program saver.prg; fill disk", "there is no disk in the drive"),
        ("fill disk 700", "the disk has only 663 free blocks"),
        ("insert blank disk; power cycle", "FILE NOT FOUND"),
    ];
    for (failure, (test, message)) in failures(&with_saver(), &cases.map(|(test, _)| test)).iter().zip(cases)
    {
        assert!(failure.as_str().is_some_and(|failure| failure.contains(message)), "{test}: {failure}");
    }
}

#[test]
fn the_power_can_be_cut_in_the_middle_of_a_timed_save() {
    let tests = [
        "press s; wait idle; expect cycles < 100000",
        "loading timed; press s; wait idle; expect cycles > 500000",
        r#"loading timed; press s; wait cycles 1000; power cycle; expect text "0" at 0 0"#,
        r#"loading timed; press s; power cycle; expect text "1" at 0 0"#,
    ];
    assert_eq!(failures(&with_saver(), &tests), [const { Value::Null }; 4]);
}

#[test]
fn slow_loading_outlasts_the_usual_time_outs_but_not_one_that_is_given() {
    let workspace = with_saver();
    // 12 KB take a 1541 half a minute.
    workspace.write("long.d64", image(&[("SCORE", &[[0x01, 0x90].as_slice(), &[3; 0x3000]].concat())]));
    assert_eq!(score(&workspace, "saver.prg --disk long.d64 --loading timed"), '3');
    assert_eq!(score(&workspace, "saver.prg --disk long.d64 --loading timed --keys {space}"), '4');
    let test = r#"program saver.prg; disk long.d64; loading timed; wait text "3""#;
    let failures = failures(&workspace, &[test, &format!("timeout 500; {test}")]);
    assert!(failures[0].is_null() && failures[1].as_str().unwrap().contains("time-out"), "{failures:?}");
}

#[test]
fn what_cannot_be_run_as_a_disk_is_explained() {
    let workspace = with_saver();
    workspace.write("short.d64", &workspace.read("game.d64")[..1000]);
    workspace.write("empty.d64", image(&[]));
    workspace.write("game.zip", "PK");
    for (options, message) in [
        ("short.d64", "cannot read `short.d64`"),
        ("empty.d64", "cannot run `empty.d64`"),
        ("game.zip", "unpack it first"),
        ("saver.prg --disk saver.prg", "cannot read `saver.prg`"),
        ("game.d64 --disk other.d64", "the drive holds one disk"),
        ("saver.prg --write", "there is neither"),
        ("saver.prg --loading timed", "there is none"),
    ] {
        let outcome = workspace.run(&format!("run {options}"));
        assert!(outcome.status == 1 && outcome.stderr.contains(message), "{options}: {}", outcome.stderr);
    }
}

#[test]
fn an_image_is_known_under_any_name() {
    let workspace = with_saver();
    for name in ["GAME.D64", "game.img"] {
        workspace.write(format!("copies/{name}"), workspace.read("game.d64"));
        assert_eq!(score(&workspace, &format!("copies/{name} --keys a")), '1');
    }
}

#[test]
#[ignore = "needs Commodore's ROMs, with a 1541's, in the folder COMMODORE_ROMS"]
fn a_real_drive_takes_a_save_right_after_a_disk_is_handled() {
    let roms = std::env::var("COMMODORE_ROMS").unwrap();
    let tests = [
        format!(r#"roms {roms}; press s; insert blank disk; press s; expect file "SCORE" bytes 2 == 2"#),
        format!(r#"roms {roms}; write protect on; press s; write protect off; press s; expect file "SCORE""#),
    ];
    assert_eq!(failures(&with_saver(), &tests.each_ref().map(String::as_str)), [const { Value::Null }; 2]);
}
