//! The modules are layers: each imports only those before it, so that no circle can form.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use walkdir::WalkDir;

const SOURCES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src");
const LAYERS: [&str; 12] = [
    "pack",
    "assets",
    "layout",
    "emit",
    "features",
    "game",
    "export",
    "verify",
    "simulation",
    "harness",
    "play",
    "cli",
];
/// A further feature need not be listed, but must be in no circle.
const FEATURES: [&str; 5] = ["menu", "parts", "stats", "story", "dungeon"];

/// For each module, the others beside it that its files name.
type Imports = BTreeMap<String, BTreeSet<String>>;

/// Every path in `text` that starts with `crate` or `super`, from the crate's root. `module` is the text's own.
fn paths_in(text: &str, module: &[String]) -> Vec<Vec<String>> {
    let mut paths = Vec::new();
    let mut module = module.to_vec();
    // The paths before each open `{` of an import.
    let mut stems: Vec<Vec<String>> = Vec::new();
    for line in text.lines().filter(|line| !line.trim_start().starts_with("//")) {
        if line == "mod tests {" {
            module.push("tests".to_owned());
        }
        for word in line.split_inclusive(|sign: char| !sign.is_alphanumeric() && !"_:".contains(sign)) {
            let written = word.trim_end_matches(|sign: char| !sign.is_alphanumeric());
            let is_rooted = written.starts_with("crate") || written.starts_with("super");
            if let Some(mut path) = stems.last().cloned().or(is_rooted.then(|| module.clone())) {
                for name in written.split("::") {
                    match name {
                        "crate" => path.clear(),
                        "super" => drop(path.pop()),
                        _ => path.push(name.to_owned()),
                    }
                }
                if word.ends_with("::{") { stems.push(path) } else { paths.push(path) }
            }
            if word.ends_with('}') {
                stems.pop();
            }
        }
    }
    paths
}

/// Of the modules directly within the one that `parent` names.
fn imports_within(parent: &[&str]) -> Imports {
    let member = |path: &[String]| {
        let name = path.get(parent.len()).filter(|_| path[..parent.len()] == *parent);
        name.cloned()
    };
    let mut imports = Imports::new();
    for entry in WalkDir::new(SOURCES).into_iter().map(Result::unwrap) {
        let file = entry.path();
        if file.extension().is_none_or(|extension| extension != "rs") {
            continue;
        }
        let module = module_of(file.strip_prefix(SOURCES).unwrap());
        // A feature's own tests build whole games.
        if module.iter().skip(1).any(|name| name == "tests") {
            continue;
        }
        let Some(importer) = member(&module) else { continue };
        let paths = paths_in(&std::fs::read_to_string(file).unwrap(), &module);
        let imported = paths.iter().filter_map(|path| member(path)).filter(|name| *name != importer);
        imports.entry(importer.clone()).or_default().extend(imported);
    }
    imports
}

fn module_of(file: &Path) -> Vec<String> {
    let names = Vec::from_iter(file.with_extension("").iter().map(|name| name.display().to_string()));
    names.into_iter().filter(|name| !["mod", "lib", "main"].contains(&name.as_str())).collect()
}

fn assert_in_order(order: &[&str], imports: &Imports) {
    for (place, importer) in order.iter().enumerate() {
        for later in &order[place + 1..] {
            assert!(
                !imports[*importer].contains(*later),
                "`{importer}` imports `{later}`, which comes later"
            );
        }
    }
}

#[test]
fn a_module_imports_only_those_before_it() {
    let mut imports = imports_within(&[]);
    imports.remove("tests");
    assert_eq!(BTreeSet::from_iter(imports.keys().map(String::as_str)), BTreeSet::from(LAYERS));
    assert_in_order(&LAYERS, &imports);
}

#[test]
fn features_import_one_another_in_no_circle() {
    let mut imports = imports_within(&["features"]);
    assert_in_order(&FEATURES, &imports);
    while let Some(lowest) =
        imports.keys().find(|name| imports[*name].iter().all(|other| !imports.contains_key(other)))
    {
        imports.remove(&lowest.clone());
    }
    assert!(imports.is_empty(), "there is a circle among {:?}", imports.keys());
}

#[test]
fn imports_are_found_however_they_are_written() {
    let text = "use crate::{cli, play::{self, Key}};\nuse super::super::game;\n// crate::pack\nlet x = crate::emit::f();";
    let paths = paths_in(text, &["verify", "crawl"].map(str::to_owned));
    let modules =
        BTreeSet::from_iter(paths.iter().filter_map(|path| path.first()).filter(|name| !name.is_empty()));
    assert_eq!(Vec::from_iter(modules), ["cli", "emit", "game", "play"]);
}
