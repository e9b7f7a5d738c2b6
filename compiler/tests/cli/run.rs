use pretty_assertions::assert_eq;
use serde_json::json;

use crate::workspace::Workspace;

#[test]
fn a_game_shows_its_title_and_leaves_on_x() {
    let workspace = Workspace::new();
    workspace.succeed("build tutorial");
    let title = workspace
        .succeed("run game.prg --json --ntsc --frames 10 --dump ram.bin --screenshot title.png")
        .json();
    assert_eq!(
        (title["screen"][4].as_str().unwrap().trim(), &title["stop"]),
        ("The Goblin Cellar", &json!("limit"))
    );
    assert_eq!(title["cycles"].as_u64().unwrap() / 17095, 10);
    let ram = workspace.read("ram.bin");
    assert_eq!((ram.len(), ram[2], &ram[55..57]), (65536, 73, &[0, 0x38][..]));
    assert_eq!(workspace.succeed("run game.prg --json --keys x").json()["stop"], "basic");

    let mut reader =
        png::Decoder::new(std::io::Cursor::new(workspace.read("title.png"))).read_info().unwrap();
    let mut pixels = vec![0; 384 * 272];
    reader.next_frame(&mut pixels).unwrap();
    // The top row of the first brick, orange on black.
    assert_eq!(pixels[35 * 384 + 31..][..9], [0, 8, 8, 8, 8, 8, 0, 8, 8]);
}

#[test]
fn dice_differ_with_the_moment_of_the_first_key_unless_the_seed_is_fixed() {
    let workspace = Workspace::new();
    let dice_differ = |build: &str| {
        workspace.succeed(build);
        let labels = workspace.text("game.lbl");
        let label = labels.lines().find(|line| line.ends_with(" .dice_state")).unwrap();
        let dice = |video: &str| {
            workspace.succeed(&format!("run game.prg --keys {{space}} --dump ram.bin{video}"));
            workspace.read("ram.bin")[usize::from_str_radix(&label[5..9], 16).unwrap()..][..4].to_vec()
        };
        dice("") != dice(" --ntsc")
    };
    assert_eq!(["build tutorial", "build tutorial --seed 7"].map(dice_differ), [true, false]);
}

#[test]
fn the_way_a_program_ends_sets_the_status() {
    let workspace = Workspace::new();
    for (code, status, stop, exit_code) in [
        (&b"\xA9\x00\x8D\xFF\xD7"[..], 0, "exit", json!(0)),
        (b"\xA9\xFF\x8D\xFF\xD7", 1, "exit", json!(255)),
        (b"\x02", 1, "crash", json!(null)),
    ] {
        workspace.write("a.prg", [b"\x01\x08\x0b\x08\x0a\x00\x9e2061\0\0\0", code].concat());
        let outcome = workspace.run("run a.prg --json");
        assert_eq!(
            (outcome.status, &outcome.json()["stop"], &outcome.json()["exit_code"]),
            (status, &json!(stop), &exit_code)
        );
    }
}

#[test]
fn no_output_overwrites_the_program() {
    let workspace = Workspace::with_counter();
    let prg = workspace.read("counter.prg");
    for flag in ["--dump", "--screenshot", "--gif"] {
        let outcome = workspace.run(&format!("run counter.prg {flag} ./counter.prg"));
        assert!(outcome.status == 1 && outcome.stderr.contains("is an input"), "{}", outcome.stderr);
    }
    assert_eq!(workspace.read("counter.prg"), prg);
}

#[test]
fn guards_stop_a_run_only_when_asked_for() {
    let workspace = Workspace::with_counter();
    for (keys, option, message) in [
        ("5", "--guards", "the program read $C900"),
        (
            "3",
            "--protect=12288..14335",
            "the program wrote to $3000, which is protected: `sta $2F80,x` at overrun",
        ),
    ] {
        workspace.succeed(&format!("run counter.prg --keys {keys}"));
        let outcome = workspace.run(&format!("run counter.prg --json --keys {keys} {option}"));
        assert_eq!((outcome.status, &outcome.json()["stop"]), (1, &json!("crash")));
        assert!(outcome.json()["diagnostics"][0]["message"].as_str().unwrap().starts_with(message));
    }
}

#[test]
fn a_file_that_is_cut_short_too_long_or_has_no_start_is_explained() {
    let workspace = Workspace::with_counter();
    for (prg, message) in [
        (workspace.read("counter.prg")[..14].to_vec(), "cut short"),
        (vec![1; 0xFF10], "past the end of memory"),
        (vec![0; 0x2_0000], "too large"),
        (b"\x00\xC0\x60".to_vec(), "give an address to start at"),
    ] {
        workspace.write("a.prg", prg);
        let outcome = workspace.run("run a.prg");
        assert!(outcome.status == 1 && outcome.stderr.contains(message), "{}", outcome.stderr);
    }
    assert_eq!(workspace.succeed("run a.prg --start $c000 --json").json()["stop"], "basic");
}

#[test]
fn the_russian_text_of_a_game_is_printed_in_cyrillic() {
    let workspace = Workspace::new();
    workspace.succeed("build classic --lang ru");
    assert!(workspace.succeed("run game.prg --keys {space}").stdout.contains("Характеристики"));
}

#[test]
fn a_byte_of_rom_that_is_unknown_stops_a_run_unless_the_guards_are_off() {
    let workspace = Workspace::new();
    // lda $a500, sta $0400, rts
    workspace.write("a.prg", b"\x01\x08\x0b\x08\x0a\x00\x9e2061\0\0\0\xad\x00\xa5\x8d\x00\x04\x60");
    let stop = |options: &str| workspace.run(&format!("run a.prg --json{options}")).json()["stop"].clone();
    assert_eq!(["", " --no-guards"].map(stop), ["crash", "basic"]);
    for (guards, status) in [("", 1), ("guards stack", 1), ("guards off", 0)] {
        workspace.write("a.c64test", format!("{guards}\nwait basic"));
        assert_eq!(workspace.run("test").status, status, "{guards}");
    }
}

#[test]
fn a_file_that_is_never_closed_is_named() {
    let workspace = Workspace::new();
    // SETNAM "A", SETLFS 1, 8, 1, OPEN, and back to BASIC.
    let code = b"\xa9\x01\xa2\x22\xa0\x08\x20\xbd\xff\xa9\x01\xa2\x08\xa8\x20\xba\xff\x20\xc0\xff\x60A";
    workspace.write("open.prg", [&b"\x01\x08\x0b\x08\x0a\x00\x9e2061\0\0\0"[..], code].concat());
    assert!(workspace.succeed("run open.prg --disk .").stderr.contains("a.prg` was never closed"));
    workspace.write("open.c64test", "disk .\nwait basic");
    let outcome = workspace.run("test");
    assert!(outcome.status == 1 && outcome.stdout.contains("was never closed"), "{}", outcome.stdout);
}

#[test]
fn an_option_that_could_do_nothing_is_refused() {
    let workspace = Workspace::with_counter();
    workspace.write("counter.c64test", "wait idle");
    for (line, message) in [
        ("run counter.prg --ram 00 --seed 5", "is for random RAM"),
        ("play counter.prg --scene river", "are for packs"),
        ("play counter.prg --lang ru", "are for packs"),
        ("test --set title=A", "are for packs"),
        ("test --layout extended", "are for packs"),
        ("test tutorial --labels counter.lbl", "is for a PRG"),
        ("simulate --games 0 --level 3", "plays none"),
    ] {
        let outcome = workspace.run(line);
        assert!(outcome.status == 1 && outcome.stderr.contains(message), "{line}: {}", outcome.stderr);
    }
    workspace.write("counter.lbl", "no label");
    assert_eq!(["test", "test --deny-warnings"].map(|line| workspace.run(line).status), [0, 1]);
}

#[test]
#[ignore = "needs ROMs in the folder C64_ROMS"]
fn toolchains_roms_do_not_pass_a_file_that_nothing_starts() {
    let (workspace, roms) = (Workspace::new(), std::env::var("C64_ROMS").unwrap());
    // At 49152: lda #0, sta $d7ff
    workspace.write("a.prg", b"\x00\xc0\xa9\x00\x8d\xff\xd7");
    let run = |options: &str| workspace.run(&format!("run a.prg --json --roms {roms}{options}"));
    assert!(run("").stderr.contains("would run nothing; give an address"));
    for options in [" --start 49152", " --keys sys49152{return}"] {
        assert_eq!(run(options).json()["exit_code"], 0, "{options}");
    }
    for (steps, status) in [
        ("wait frames 5", 1),
        ("type \"sys49152{return}\"\nwait exit", 0),
        ("disk .\nrun 49152\nwait exit", 0),
    ] {
        workspace.write("a.c64test", steps);
        assert_eq!(workspace.run(&format!("test --roms {roms}")).status, status, "{steps}");
    }
}
