//! What users made with a release keeps working: its starter pack, tests with stored screens, and each
//! command's status, files and JSON fields.
//!
//! The files in `tests/released` were made by the commit that their folder is named for, and are never made anew.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::Value;
use walkdir::WalkDir;

use crate::workspace::Workspace;

const RELEASE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released/f8aaddb");

fn copy_of_the_release() -> Workspace {
    let workspace = Workspace::new();
    for entry in WalkDir::new(RELEASE).into_iter().map(Result::unwrap) {
        if entry.file_type().is_file() {
            workspace
                .write(entry.path().strip_prefix(RELEASE).unwrap(), std::fs::read(entry.path()).unwrap());
        }
    }
    workspace
}

/// Each path in a JSON value with its type, such as `.sections[].name: text`.
fn fields(path: &str, value: &Value) -> BTreeSet<String> {
    let leaf = |kind: &str| BTreeSet::from([format!("{path}: {kind}")]);
    match value {
        Value::Object(members) => {
            members.iter().flat_map(|(key, inner)| fields(&format!("{path}.{key}"), inner)).collect()
        }
        Value::Array(entries) => {
            entries.iter().flat_map(|inner| fields(&format!("{path}[]"), inner)).collect()
        }
        Value::Bool(_) => leaf("flag"),
        Value::Number(_) => leaf("number"),
        Value::String(_) => leaf("text"),
        Value::Null => leaf("null"),
    }
}

#[test]
fn released_tests_pass_with_their_stored_screens() {
    assert_eq!(copy_of_the_release().succeed("test tests --json").json()["passed"], 9);
}

#[test]
fn released_commands_keep_their_status_their_files_and_their_json_fields() {
    let workspace = copy_of_the_release();
    let commands = std::fs::read_to_string(Path::new(RELEASE).join("commands.txt")).unwrap();
    for block in commands.split("rpg64 ").skip(1) {
        let (command, promises) = block.split_once('\n').unwrap();
        let outcome = workspace.run(&command.trim().replacen(' ', " --json ", 1));
        let given = fields("", &outcome.json());
        for promise in promises.lines() {
            let is_kept = match promise.trim().split_once(' ').unwrap() {
                ("status", status) => outcome.status.to_string() == status,
                ("file", name) => workspace.path(name).exists(),
                ("json", field) => given.contains(field),
                other => panic!("{other:?} is no promise"),
            };
            assert!(is_kept, "rpg64 {command}: {promise}\n{}", outcome.stderr);
        }
    }
}
