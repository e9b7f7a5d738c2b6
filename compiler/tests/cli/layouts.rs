//! The commands follow a pack's layout, and write the file that it calls for.

use crate::workspace::Workspace;

const ON_DISK: &str = r#"{"depends": ["ferry"], "settings": {"layout": "disk"}}"#;

fn with_a_disk_game() -> Workspace {
    let workspace = Workspace::new();
    workspace.write("tale/manifest.json", ON_DISK);
    workspace
}

#[test]
fn the_setting_gives_a_disk_that_starts_and_the_option_overrides_it() {
    let workspace = with_a_disk_game();
    assert_eq!(workspace.succeed("build tale --json").json()["layout"], "disk");
    assert!(workspace.succeed("run game.d64").stdout.contains("SPACE  start"));
    assert!(workspace.succeed("build tale").stdout.contains(" blocks free), with .lbl"));
    assert_eq!(workspace.succeed("build tale --layout bank --json").json()["file_bytes"], 14_337);
}

#[test]
fn a_name_that_does_not_suit_the_layout_is_refused() {
    let workspace = with_a_disk_game();
    let refusal = workspace.run("build tale -o tale.prg").stderr;
    assert!(refusal.contains("the layout `disk` gives a .d64 file"), "{refusal}");
    let refusal = workspace.run("build ferry -o tale.crt").stderr;
    assert!(refusal.contains("use `--layout cartridge`"), "{refusal}");
}

#[test]
fn a_disk_game_is_tested_from_its_disk_with_its_seed_and_over_a_power_cycle() {
    let workspace = with_a_disk_game();
    let steps = "expect text \"SPACE  start\"\npress space\nexpect no text \"SPACE  start\"\n";
    workspace.write(
        "start.c64test",
        format!("pack tale\nseed 1 .. 2\nloading timed\n{steps}power cycle\n{steps}"),
    );
    workspace.succeed("test start.c64test");
}

#[test]
fn a_crunched_game_is_smaller_shows_the_same_and_can_be_replaced() {
    let workspace = Workspace::new();
    let built = |options: &str| {
        let answer = workspace.succeed(&format!("build tutorial --seed 1 --json{options}")).json();
        let screen = workspace.succeed("run game.prg --keys {space}").stdout;
        (answer["file_bytes"].as_u64().unwrap(), Vec::from_iter(screen.lines().take(25).map(str::to_owned)))
    };
    let (crunched, plain) = (built(" --crunch"), built(""));
    assert!(2 * crunched.0 < plain.0, "{}", crunched.0);
    assert_eq!(crunched.1, plain.1);
}

#[test]
fn run_waits_until_a_crunched_game_has_unpacked() {
    let workspace = Workspace::new();
    workspace.succeed("build crawl --crunch");
    assert!(workspace.succeed("run game.prg").stdout.contains("exit to BASIC"));
}

#[test]
fn a_game_is_built_again_over_a_players_save_which_it_then_continues() {
    for (layout, file) in [("disk", "game.d64"), ("cartridge", "game.crt")] {
        let workspace = Workspace::new();
        let build = format!("build ferry --set saves=1 --layout {layout}");
        workspace.succeed(&build);
        assert!(!workspace.succeed(&format!("run {file}")).stdout.contains("Continue"));
        workspace.succeed(&format!("run {file} --write --keys {{space}}{{f1}}1"));
        workspace.succeed(&build);
        assert!(workspace.succeed(&format!("run {file}")).stdout.contains("Continue"), "{layout}");
    }
}
