//! Each file in `tests/listings` holds a formula and its expected code, which is also run.
//!
//! `BLESS=1 cargo test listings` rewrites the expectations.

use clap::ValueEnum;
use pretty_assertions::assert_eq;
use rpg64_backend::codegen;
use rpg64_backend::optimise::Goal;

use super::support::{compile, verified};

#[test]
fn listings_are_as_expected() {
    let files: Vec<_> =
        std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/listings")).unwrap().collect();
    assert!(!files.is_empty());
    for path in files.into_iter().map(|entry| entry.unwrap().path()) {
        let text = std::fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
        let (header, expected) = text.split_once("---\n").unwrap();
        let field = |name: &str| header.lines().find_map(|line| line.strip_prefix(name)).unwrap();
        let goal = Goal::from_str(field("opt:").trim(), false).unwrap();
        let routine = compile(field("formula:"), field("inputs:"), goal).unwrap();
        verified(&routine, header);
        let source = codegen::sources(&[&routine], &[]).remove(0).text();
        let (_, actual) = source.split_once(".proc formula\n").unwrap();
        let actual = actual.replace(".endproc\n", "");
        if std::env::var_os("BLESS").is_some() {
            std::fs::write(&path, format!("{header}---\n{actual}")).unwrap();
        } else {
            assert_eq!(expected, actual, "{}", path.display());
        }
    }
}
