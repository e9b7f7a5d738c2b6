//! What is said of a game's size is true.

use crate::workspace::Workspace;

/// Paragraphs of random words, which pack to about 80 bytes each.
fn tale(paragraphs: usize) -> String {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut word = |_| String::from_iter((0..5).map(|_| rng.lowercase()));
    (0..paragraphs)
        .map(|_| format!("text \"{}\"\n", Vec::from_iter((0..20).map(&mut word)).join(" ")))
        .collect()
}

fn starter_with_victory(scenario: &str) -> Workspace {
    let workspace = Workspace::new();
    workspace.succeed("new game");
    workspace.write("game/scenarios/victory.scenario", scenario);
    workspace
}

/// The rows of an overflow's table, as sizes and owners.
fn charges(report: &str) -> Vec<(usize, &str)> {
    let rows = report.lines().filter_map(|row| row.trim().split_once("  "));
    rows.filter_map(|(size, owner)| Some((size.parse().ok()?, owner))).collect()
}

#[test]
fn an_overflow_charges_the_scenario_and_its_rows_sum_to_the_size() {
    let report = starter_with_victory(&tale(100)).run("build game").stderr;
    let charges = charges(&report);
    assert_eq!(charges[0].1, "the text and commands of scenario `victory`", "{report}");
    assert!((7000..8000).contains(&charges[0].0), "{report}");
    assert_eq!(charges.last().unwrap().1, "rpg64's own code and variables");
    let sum: usize = charges.iter().map(|(size, _)| size).sum();
    assert!(report.contains(&format!("code and data take {sum} bytes")), "{report}");
    assert!(report.contains("`--layout extended` has room"), "{report}");
}

#[test]
fn an_overflow_names_the_stat_or_the_rule_whose_formula_is_large() {
    let workspace = starter_with_victory(&tale(55));
    let stat = r#"{"Id": "aura", "Formula": "floor(level ^ 2.7) + floor(level ^ 2.3)"}"#;
    workspace.write("game/aura.json", format!(r#"{{"Kind": "stat", "Items": [{stat}]}}"#));
    let report = workspace.run("build game").stderr;
    let owners = Vec::from_iter(charges(&report).into_iter().map(|(_, owner)| owner));
    assert_eq!(owners.iter().filter(|owner| owner.contains("stat `aura`")).count(), 1, "{report}");
    assert!(owners.contains(&"the combat rules"), "{report}");
}

#[test]
fn an_extended_story_can_take_nearly_all_the_bytes_that_were_called_free() {
    let workspace = starter_with_victory(&tale(120));
    let free_bytes = || {
        let answer = workspace.succeed("build game --layout extended --json").json();
        answer["free_bytes"].as_u64().unwrap() as usize
    };
    let free = free_bytes();
    assert!(free > 8000, "{free}");
    workspace.write("game/scenarios/victory.scenario", tale(120 + free / 83));
    assert!(free_bytes() < free / 8);
}
