//! No command loses a file that it read, or that the user made.

use std::collections::BTreeMap;
use std::path::PathBuf;

use pretty_assertions::assert_eq;

use crate::workspace::Workspace;

const STATS: &str = r#"{"Kind": "stat", "Items": [{"Id": "luck", "Default": 7}]}"#;

/// Each command line has a `?` where a number changes what it writes, and is followed by its outputs.
const COMMANDS: [(&str, &[&str]); 6] = [
    ("build pack --d64 --set title=? -o o/a.prg", &["o/a.prg", "o/a.lbl", "o/a.map", "o/a.lst", "o/a.d64"]),
    (
        "export stats --address 0x?000 -o o",
        &[
            "o/rules.prg",
            "o/rules.lbl",
            "o/rules.h",
            "o/rules-cc65.s",
            "o/rules-ca65.s",
            "o/rules-acme.asm",
            "o/rules-64tass.asm",
            "o/rules-kick.asm",
        ],
    ),
    ("formula --input n=3..99 -o o/f.prg floor(1000/n)+rand(1,?)", &["o/f.prg"]),
    (
        "run counter.prg --keys ? --frames 9 --screenshot o/s.png --gif o/s.gif --dump o/s.bin",
        &["o/s.png", "o/s.gif", "o/s.bin"],
    ),
    (
        "test ?.c64test --junit o/r.xml --screenshots o --gifs o",
        &["o/r.xml", "o/1-fails.png", "o/1-fails.gif"],
    ),
    ("simulate classic --games 0 --chart o/c.svg --set stats.player=p?", &["o/c.svg"]),
];

/// With all that the `COMMANDS` read.
fn with_inputs() -> Workspace {
    let workspace = Workspace::with_counter();
    workspace.write("pack/a.scenario", "text \"Hello\"");
    workspace.write("stats/stats.json", STATS);
    for key in [6, 7] {
        let test = format!("program counter.prg\ntest fails\npress {key}\nexpect text \"NO\"");
        workspace.write(format!("{key}.c64test"), test);
    }
    workspace
}

/// Every file with its contents, and every folder and link.
fn everything(workspace: &Workspace) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let entries = walkdir::WalkDir::new(workspace.path("")).into_iter().map(Result::unwrap);
    let contents =
        |entry: &walkdir::DirEntry| entry.file_type().is_file().then(|| std::fs::read(entry.path()).unwrap());
    entries.map(|entry| (entry.path().to_owned(), contents(&entry))).collect()
}

/// Also checks that the command changed nothing at all.
fn assert_refused(workspace: &Workspace, line: &str, message: &str) {
    let before = everything(workspace);
    let outcome = workspace.run(line);
    assert!(outcome.status == 1 && outcome.stderr.contains(message), "{line}: {}", outcome.stderr);
    assert!(everything(workspace) == before, "{line} changed a file");
}

#[test]
fn no_output_replaces_a_file_of_the_users_and_then_none_is_written() {
    for (line, outputs) in COMMANDS {
        for output in outputs {
            let workspace = with_inputs();
            workspace.write(output, "my own notes\n");
            assert_refused(&workspace, &line.replace('?', "6"), &format!("cannot write `{output}`"));
        }
    }
}

#[test]
fn every_output_replaces_an_earlier_one_or_an_empty_file() {
    for (line, outputs) in COMMANDS {
        let workspace = with_inputs();
        let run = |number: &str| {
            assert_eq!(workspace.run(&line.replace('?', number)).stderr, "", "{line}");
            Vec::from_iter(outputs.iter().map(|output| workspace.read(output)))
        };
        outputs.iter().for_each(|output| workspace.write(output, ""));
        let (first, second) = (run("6"), run("7"));
        assert!(first.iter().all(|contents| !contents.is_empty()), "{line}");
        // A text that comes out the same would prove nothing, so give it the line ends that Git may give it.
        for (output, contents) in outputs.iter().zip(&second) {
            if let Ok(text) = str::from_utf8(contents) {
                workspace.write(output, text.replace('\n', "\r\n"));
            }
        }
        assert!(run("6") == first && run("7") == second, "{line}");
    }
}

#[test]
fn the_programs_of_the_first_release_are_known_as_ours() {
    let workspace = Workspace::new();
    for start in [
        "01080b080a009e32303631000000d8202208204d0820e108a9008d1e40209e094c8a08a900a2388537863885338634a9\
         60a213852d862e852f863085318632a91e8d18d0a9808d9102a949850260",
        "00800878d88de0908ee190a237b5389de590cad0f8ade090aee190203480",
        "0010a5030a65030a6503850460",
    ] {
        let bytes = (0..start.len()).step_by(2).map(|at| u8::from_str_radix(&start[at..at + 2], 16).unwrap());
        workspace.write("old.prg", Vec::from_iter(bytes));
        workspace.succeed("formula -o old.prg 7");
    }
}

#[test]
fn other_tools_files_of_the_same_formats_are_the_users() {
    let workspace = with_inputs();
    let mut picture = Vec::new();
    png::Encoder::new(&mut picture, 384, 272)
        .write_header()
        .unwrap()
        .write_image_data(&[0; 384 * 272])
        .unwrap();
    for (name, contents, line) in [
        ("a.prg", workspace.read("counter.prg"), "build pack -o a.prg"),
        // lda #15, sta $fb, sta $d418, rts
        ("tune.prg", b"\x00\x10\xa9\x0f\x85\xfb\x8d\x18\xd4\x60".to_vec(), "formula -o tune.prg 7"),
        ("b.lbl", workspace.read("counter.lbl"), "build pack -o b.prg"),
        ("eprom.bin", vec![0xFF; 0x1_0000], "run counter.prg --dump eprom.bin"),
        ("title.png", picture, "run counter.prg --screenshot title.png"),
        ("r.xml", b"<?xml version=\"1.0\"?>\n<testsuites name=\"pytest\">".to_vec(), "test --junit r.xml"),
        (
            "logo.svg",
            b"<svg width=\"1020\" height=\"9\"/>".to_vec(),
            "simulate classic --games 0 --chart logo.svg",
        ),
    ] {
        workspace.write(name, contents);
        assert_refused(&workspace, line, "that rpg64 wrote");
    }
}

#[test]
fn an_input_is_spared_even_if_rpg64_wrote_it() {
    let workspace = with_inputs();
    workspace.succeed("formula -o pack/glyphs.prg 7");
    let mut glyphs = workspace.read("pack/glyphs.prg");
    glyphs.resize(2 + 64, 0);
    workspace.write("pack/glyphs.prg", glyphs);
    workspace.write("pack/a.json", r#"{"Kind": "glyph", "Items": [{"Id": "a", "File": "glyphs.prg"}]}"#);
    workspace.write("pack/a.c64test", "test 1\nexpect screenshot 1-1.png\nexpect text \"NO\"");
    workspace.run("test pack --accept");
    for line in [
        "build pack -o pack/glyphs.prg",
        "build pack -o pack/a.json",
        "build pack -o pack/new/../a.scenario",
        "test pack --junit pack/a.c64test",
        "test pack --junit pack/glyphs.prg",
        "test pack --screenshots pack",
        "run counter.prg --dump counter.lbl",
    ] {
        assert_refused(&workspace, line, "it is an input");
    }
}

#[test]
fn accepting_replaces_a_stored_screen_whatever_it_holds_but_no_other_input() {
    let workspace = Workspace::with_counter();
    workspace.write("a.txt", "<<<<<<< a conflict");
    assert_eq!(
        (workspace.test("expect screen a.txt", "--accept").1, workspace.text("a.txt")),
        (0, "HI\n".into())
    );
    workspace.write("labels.txt", workspace.read("counter.lbl"));
    workspace.write("counter.c64test", "labels labels.txt\nexpect screen labels.txt");
    assert_refused(&workspace, "test --accept", "it is an input");
}

#[test]
#[cfg(unix)]
fn a_link_counts_as_the_file_that_it_leads_to() {
    use std::os::unix::fs::symlink;
    let workspace = with_inputs();
    workspace.succeed("build pack");
    workspace.write("notes", "mine");
    std::fs::hard_link(workspace.path("game.prg"), workspace.path("hard")).unwrap();
    for (link, target) in [("soft", "game.prg"), ("a.map", "notes"), ("round", "round"), ("ahead", "out/ram")]
    {
        symlink(target, workspace.path(link)).unwrap();
    }
    assert_refused(&workspace, "run game.prg --dump hard", "it is an input");
    assert_refused(&workspace, "run game.prg --dump soft", "it is an input");
    assert_refused(&workspace, "build pack -o a.prg", "cannot write `a.map`");
    assert_refused(&workspace, "run game.prg --dump round", "in a circle");
    assert_refused(&workspace, "run game.prg --dump ahead --gif out/ram", "two of the outputs");
    workspace.succeed("run game.prg --dump ahead");
    assert!(workspace.path("ahead").is_symlink() && workspace.read("out/ram").len() == 0x1_0000);
}

#[test]
fn a_read_only_output_and_a_name_that_would_mislead_are_refused() {
    let workspace = with_inputs();
    workspace.succeed("build pack");
    let mut permissions = workspace.path("game.lst").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(workspace.path("game.lst"), permissions).unwrap();
    assert_refused(&workspace, "build pack --set title=Other", "it is read-only");
    assert_refused(&workspace, "build pack -o a.crt", "no .crt file");
    assert_refused(&workspace, "build pack -o out/", "a folder's name");
    assert_refused(&workspace, "run game.prg --screenshot a.JPG", "end its name in `.png`");
}

#[test]
fn a_failed_new_leaves_nothing_in_the_way_of_the_next() {
    let workspace = Workspace::new();
    workspace.write("mine/.github", "a file where a folder is needed");
    assert_refused(&workspace, "new mine", "game.yml");
    std::fs::remove_file(workspace.path("mine/.github")).unwrap();
    workspace.succeed("new mine");
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_on_standard_output_is_a_failure_with_a_message() {
    for argument in ["schema", "--help"] {
        let full = std::fs::File::create("/dev/full").unwrap();
        let output = Workspace::new().command(argument).stdout(full).output().unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert!(
            output.status.code() == Some(1) && stderr.contains("cannot write to standard output"),
            "{stderr}"
        );
    }
}
