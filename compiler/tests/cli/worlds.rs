//! The commands on the template `world`.

use crate::workspace::Workspace;

fn with_the_template() -> Workspace {
    let workspace = Workspace::new();
    workspace.succeed("new mine --template world");
    workspace
}

#[test]
fn the_template_builds_without_a_warning_and_is_played_to_its_end() {
    let workspace = with_the_template();
    assert_eq!(workspace.succeed("test mine --deny-warnings --json").json()["passed"], 6);
    let report = workspace.succeed("build mine --layout cartridge --lang ru -o mine.crt --json").json();
    let checks = report["verification"]["checks"].as_array().unwrap();
    for name in ["maps", "events", "deals", "recipes"] {
        let check = checks.iter().find(|check| check["name"] == name);
        assert!(check.is_some_and(|check| check["exhaustive"] == true), "{name}: {checks:?}");
    }
}

#[test]
fn a_sheet_does_not_warn_of_what_only_battles_read() {
    with_the_template().succeed("sheet mine --who hero --deny-warnings");
}

#[test]
fn a_step_that_cannot_be_done_says_why() {
    let workspace = with_the_template();
    let tests = [
        ("walk 0 0", "no way leads there from 12 9"),
        ("choose Dragon", "no line of a choice or a menu has this text"),
        ("expect map hills", "village"),
        ("expect quest bell == End", "NotStarted"),
    ];
    let lines = String::from_iter(tests.map(|(step, _)| format!("test {step}\n{step}\n")));
    workspace.write("mine/wrong.c64test", format!("press space\nskip\n{lines}"));
    let report = workspace.run("test mine/wrong.c64test --json").json();
    for (number, (step, reason)) in tests.iter().enumerate() {
        let message = &report["tests"][number]["failure"]["message"];
        assert!(message.as_str().is_some_and(|message| message.contains(reason)), "{step}: {message}");
    }
}

#[test]
fn map_draws_one_map_or_the_whole_world() {
    let workspace = with_the_template();
    let size = |line: &str| {
        workspace.succeed(line);
        let png = workspace.read("map.png");
        [16, 20].map(|start| u32::from_be_bytes(png[start..start + 4].try_into().unwrap()))
    };
    let ([width, height], whole) = (size("map mine --map village"), size("map mine"));
    assert!(width >= 30 * 8 && height >= 12 * 8 && whole[0] * whole[1] > 2 * width * height, "{whole:?}");
    assert!(workspace.run("map mine --map vilage").stderr.contains("village"));
    assert_eq!(workspace.run("map ferry").status, 1);
}

#[test]
fn simulate_fights_each_troop_and_a_higher_level_wins_more() {
    let workspace = with_the_template();
    let won = |level: usize| {
        let report = workspace
            .succeed(&format!("simulate mine --games 6 --duel rat_king --level {level} --json"))
            .json();
        report["battles"][0]["won"].as_u64().unwrap_or_else(|| panic!("{report}"))
    };
    assert_eq!([won(1), won(20)], [0, 6]);
}
