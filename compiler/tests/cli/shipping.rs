//! A built game on its way elsewhere: `build --d64` and `rpg64 vice`.

use crate::toolchains::tool;
use crate::workspace::Workspace;

#[test]
fn a_disk_is_written_only_when_asked_for() {
    let workspace = Workspace::new();
    workspace.succeed("build tutorial");
    assert!(!workspace.path("game.d64").exists());
    workspace.succeed("build tutorial --d64");
    assert_eq!(workspace.read("game.d64").len(), 174_848);
}

#[test]
#[ignore = "needs cbmconvert"]
fn toolchains_cbmconvert_reads_the_same_prg_from_the_disk() {
    let workspace = Workspace::new();
    workspace.succeed("build --d64 -o out/Quest.prg");
    tool(&workspace, "cbmconvert -N -d out/Quest.d64");
    assert!(workspace.read("quest.prg") == workspace.read("out/Quest.prg"));
}

#[test]
fn an_output_named_as_a_disk_is_one() {
    let workspace = Workspace::new();
    workspace.succeed("build tutorial --d64");
    workspace.succeed("build tutorial -o out/game.D64");
    assert!(workspace.read("out/game.D64") == workspace.read("game.d64"));
    assert_eq!(["out/game.lbl", "out/game.prg"].map(|name| workspace.path(name).exists()), [true, false]);
}

#[test]
fn a_disk_keeps_its_other_files_and_a_damaged_one_is_left_alone() {
    let (workspace, first_entry) = (Workspace::new(), 0x16600);
    workspace.succeed("formula -o other.d64 12345");
    workspace.write("game.d64", workspace.read("other.d64"));
    workspace.succeed("build tutorial -o game.d64");
    workspace.succeed("build tutorial -o game.d64 --seed 1");
    let (mut disk, other) = (workspace.read("game.d64"), workspace.read("other.d64"));
    assert_eq!(&disk[first_entry + 5..][..5], b"GAME\xA0");
    assert_eq!(disk[first_entry + 32 + 2..][..30], other[first_entry + 2..][..30]);
    assert_eq!(disk[first_entry + 64..][..32], [0; 32]);
    let first_block = 0x15000;
    assert_eq!(disk[first_block..][..256], other[first_block..][..256]);

    disk[first_block] = 99;
    workspace.write("game.d64", &disk);
    assert!(workspace.run("build tutorial --d64").stderr.contains("damaged in its file `OTHER`"));
    assert!(workspace.read("game.d64") == disk && !workspace.path("game.prg").exists());
}

#[test]
#[ignore = "needs cbmconvert"]
fn toolchains_cbmconvert_finds_its_own_files_beside_the_game() {
    let workspace = Workspace::new();
    // Eight fill the first block of the directory.
    let names = Vec::from_iter((1..=8).map(|number| format!("part{number}.prg")));
    names.iter().for_each(|name| workspace.write(name, name.repeat(100)));
    tool(&workspace, &format!("cbmconvert -D4 quest.d64 -n {}", names.join(" ")));
    workspace.write("part1.d64", workspace.read("quest.d64"));
    assert!(workspace.run("build tutorial -o part1.d64").stderr.contains("`PART1` that rpg64 did not write"));
    workspace.succeed("build tutorial -o quest.d64");
    workspace.succeed("build tutorial");
    names.iter().for_each(|name| std::fs::remove_file(workspace.path(name)).unwrap());
    tool(&workspace, "cbmconvert -N -d quest.d64");
    assert!(names.iter().all(|name| workspace.text(name) == name.repeat(100)));
    assert!(workspace.read("quest.prg") == workspace.read("game.prg"));
}

#[test]
fn a_missing_vice_is_met_with_how_to_get_it() {
    let workspace = Workspace::new();
    let outcome = workspace.run("vice tutorial --vice ./x64sc");
    assert_eq!((outcome.status, workspace.path("game.prg").exists()), (1, true));
    assert!(outcome.stderr.contains("apt install vice"), "{}", outcome.stderr);
}

#[test]
#[cfg(unix)]
fn vice_gets_the_game_and_its_labels_and_keeps_out_of_the_json() {
    let workspace = Workspace::new();
    // The shell stands in for VICE, and takes the first option as its script.
    workspace.write("script", "printf '%s\\n' \"$@\"; exit $(cat status)");
    workspace.write("status", "0");
    let line = "vice tutorial --json --output=-a.prg --vice sh -- script -ntsc";
    let (outcome, folder) = (workspace.succeed(line), workspace.path("").canonicalize().unwrap());
    let expected = format!(
        "-ntsc\n-moncommands\n{0}/-a.lbl\n-autostartprgmode\n1\n-autostart\n{0}/-a.prg\n",
        folder.display()
    );
    assert_eq!((&outcome.stderr, &outcome.json()["ok"]), (&expected, &true.into()));
    workspace.write("status", "3");
    assert_eq!(workspace.run(line).status, 1);
}
