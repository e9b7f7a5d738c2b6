//! Stats Engine's own packs, where they lie beside the checkout.

use pretty_assertions::assert_eq;

use crate::sheet::values;
use crate::workspace::Workspace;

fn packs() -> String {
    let folders =
        std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../shared/stats-engine/mods")).unwrap();
    Vec::from_iter(folders.map(|folder| folder.unwrap().path().display().to_string())).join(" ")
}

#[test]
#[ignore = "needs ../shared"]
fn stats_engine_scenarios_play_through_every_branch_in_both_languages() {
    let workspace = Workspace::new();
    for (scene, language) in ["prologue", "training_yard", "seer", "trainer"]
        .into_iter()
        .flat_map(|scene| [(scene, "en"), (scene, "ru")])
    {
        let report =
            workspace.succeed(&format!("build {} --scene {scene} --lang {language} --json", packs())).json();
        let checks = report["verification"]["checks"].as_array().unwrap();
        assert!(
            checks.iter().any(|check| check["name"] == "branches" && check["exhaustive"] == true),
            "{scene}: {checks:?}"
        );
    }
    workspace.succeed(&format!("build {}", packs()));
    let end =
        workspace.succeed("run game.prg --keys {space}{space}{space}1{space}{space}2{space}{space}").stdout;
    assert!(end.contains("42/42 (+4)") && end.contains("12 (+2)"), "{end}");
}

#[test]
#[ignore = "needs ../shared"]
fn stats_engine_sheets_have_the_numbers_of_the_classic_pack() {
    let (workspace, packs) = (Workspace::new(), packs());
    let sheet =
        |packs: &str, options: &str| workspace.succeed(&format!("sheet {packs} {options} --json")).json();
    assert_eq!(values(&sheet(&packs, "--who rpg_wolf"), "hp def atk"), [31, 2, 7]);
    for (class, item) in [
        ("warrior", "iron_sword"),
        ("warrior", "leather_armor"),
        ("mage", "oak_staff"),
        ("mage", "robe"),
        ("rogue", "dagger"),
        ("rogue", "silver_ring"),
    ] {
        let options = format!("--who x --archetype classic/{class} --level 37 --equip classic/{item}");
        let [theirs, ours] = [packs.as_str(), "classic"].map(|packs| sheet(packs, &options));
        assert_eq!([&theirs["stats"], &theirs["actions"]], [&ours["stats"], &ours["actions"]]);
    }
}

/// A step in the forest may start a battle, so each walk there is tried several times.
const WALKTHROUGH: &str = r#"skip
    expect map rpg_village
    walk 31 9
    skip
    expect map rpg_forest
    repeat 12
        walk 24 8
        fight
        skip
    end
    use 25 8
    skip
    fight
    expect text "Victory!"
    expect flag rpg_wolf_dead == 1
    skip
    repeat 12
        walk 1 8
        fight
        skip
    end
    walk 0 8
    walk 6 6
    skip
    use 6 3
    expect text "The wolf is gone?""#;

#[test]
#[ignore = "needs ../shared"]
fn stats_engine_editions_play_to_the_elders_thanks() {
    let editions = concat!(env!("CARGO_MANIFEST_DIR"), "/../../shared/stats-engine/game/collections");
    let workspace = Workspace::new();
    for (edition, prologue) in [("rpg_demo", ""), ("rpg_plus", "choose \"A soldier\"\nchoose \"Walk past\"")]
    {
        let settings = format!("pack \"{editions}/{edition}\"\nlayout disk\nseed 1..10");
        workspace.write("game.c64test", format!("{settings}\npress space\n{prologue}\n{WALKTHROUGH}"));
        assert_eq!(workspace.succeed("test game.c64test --deny-warnings --json").json()["passed"], 10);
    }
}
