//! `rpg64 new`, and what helps an author at the desk: the schema, help and completions.

use serde_json::Value;

use crate::workspace::Workspace;

#[test]
fn a_new_game_builds_without_a_warning_and_passes_its_tests() {
    let workspace = Workspace::new();
    workspace.succeed("new игры/моя_\"игра\"-漢2");
    std::fs::rename(workspace.path("игры/моя_\"игра\"-漢2"), workspace.path("mine")).unwrap();
    workspace.succeed("build mine --deny-warnings");
    assert_eq!(workspace.succeed("test mine --json").json()["passed"], 2);
    assert!(workspace.text("mine/game.json").contains("\"МОЯ ИГРА 2\""));
    let workflow = workspace.text("mine/.github/workflows/game.yml");
    // A pull request from a fork gets neither of these.
    assert!(workflow.contains("rpg64 test") && !workflow.contains("vars.") && !workflow.contains("secrets."));
    assert_eq!(workspace.text("mine/rpg64.schema.json"), workspace.succeed("schema").stdout);
}

#[test]
fn new_overwrites_nothing() {
    let workspace = Workspace::new();
    workspace.write("used/notes.txt", "mine");
    workspace.write("clone/.gitignore", "mine");
    for taken in ["used", "used/notes.txt"] {
        assert!(workspace.run(&format!("new {taken}")).stderr.contains("not an empty folder"));
    }
    assert_eq!(workspace.path("used").read_dir().unwrap().count(), 1);
    workspace.succeed("new clone");
    assert_eq!([workspace.text("used/notes.txt"), workspace.text("clone/.gitignore")], ["mine"; 2]);
    assert_eq!(workspace.run("new clone").status, 1);
}

#[test]
fn the_schema_gives_each_kind_its_own_keys_with_their_values() {
    let schema = Workspace::new().succeed("schema").json();
    let keys = |kind: &str| {
        let mut parts = schema["allOf"].as_array().unwrap().iter();
        let part = parts.find(|part| part["if"]["properties"]["Kind"]["const"] == kind).unwrap();
        part["then"]["properties"]["Items"]["items"]["properties"].clone()
    };
    assert_eq!(keys("character")["Health"]["anyOf"][0]["maximum"], 32767);
    assert_eq!(keys("character")["Behaviour"]["anyOf"][0]["enum"][1], "guard");
    assert!(
        keys("floor")["Spawns"]["anyOf"][0]["items"]["properties"]["Monsters"]["description"].is_string()
    );
    assert_eq!(keys("tile")["Health"], Value::Null);
}

#[test]
fn help_has_examples_and_completions_know_the_flags() {
    let workspace = Workspace::new();
    assert!(workspace.succeed("--help").stdout.contains("rpg64 new mine"));
    assert!(workspace.succeed("build --help").stdout.contains("rpg64 build mine --watch"));
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(
            workspace.succeed(&format!("completions {shell}")).stdout.contains("deny-warnings"),
            "{shell}"
        );
    }
}
