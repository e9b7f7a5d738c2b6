//! A valid pack must build: seeded random crawls, which between them use every key, each built and verified.

mod author;

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;

use rayon::prelude::*;
use rpg64_language::diagnostics::Checked;
use serde_json::Value;

use crate::game::kinds::MODEL;
use crate::game::product::Product;
use crate::layout::link::Layout;
use crate::pack::Catalogue;
use crate::verify::{Program, Report, verify_game};
use author::Pack;

const QUICK_SEEDS: Range<u64> = 0..8;
/// Only a game with one `Floor` reads these.
const NOT_OF_A_CRAWL: [&str; 7] = [
    "game.Floor",
    "game.MaxMonsters",
    "character.Numbers",
    "floor.Random",
    "floor.Random.Metatile",
    "floor.Random.Weight",
    "metatile.Occupant",
];

fn write_crawl(seed: u64, pack: &Path) {
    std::fs::create_dir_all(pack).unwrap();
    for (name, text) in Pack::random(seed).files() {
        std::fs::write(pack.join(name), text).unwrap();
    }
    if seed.is_multiple_of(3) {
        std::fs::write(pack.join("manifest.json"), r#"{"settings": {"saves": 1}}"#).unwrap();
    }
}

fn build_and_verify(pack: &Path) -> Checked<Report> {
    let (catalogue, seed) =
        (Catalogue::load(&MODEL, &[pack.into()], "en", &[], |_| None, &mut Vec::new())?, Some(1));
    let game = Product::read(&catalogue, &mut Vec::new())?;
    let image = game.link(seed, Layout::Extended)?;
    verify_game(&game, Program { prg: &image.prg(), image: &image }, seed)
}

fn fault_of(seed: u64) -> Option<String> {
    let folder = tempfile::tempdir().unwrap();
    write_crawl(seed, folder.path());
    build_and_verify(folder.path()).err().map(|error| format!("seed {seed}: {}", error.render()))
}

fn verify_crawls(seeds: Range<u64>) {
    let faults: Vec<String> = seeds.into_par_iter().filter_map(fault_of).collect();
    assert!(faults.is_empty(), "{} failed\n{}", faults.len(), faults.join("\n"));
}

#[test]
fn random_crawls_build_and_pass_their_verification() {
    verify_crawls(QUICK_SEEDS);
}

#[test]
#[ignore = "takes minutes"]
fn soak_random_crawls() {
    verify_crawls(QUICK_SEEDS.end..QUICK_SEEDS.end + super::support::soaked(200) as u64);
}

/// For looking into a failure: `CRAWL_SEEDS=3,7 CRAWL_FOLDER=/tmp/crawls` writes those packs.
#[test]
#[ignore = "a tool, which needs its two variables"]
fn write_random_crawls() {
    let folder = std::path::PathBuf::from(std::env::var("CRAWL_FOLDER").unwrap());
    for seed in std::env::var("CRAWL_SEEDS").unwrap().split(',') {
        write_crawl(seed.parse().unwrap(), &folder.join(format!("crawl{seed}")));
    }
}

/// Adds the path of each key in `value`, such as `character.Loot.ItemId`.
fn add_written_keys(path: &str, value: &Value, keys: &mut BTreeSet<String>) {
    for entry in value.as_array().into_iter().flatten() {
        add_written_keys(path, entry, keys);
    }
    for (key, inner) in value.as_object().into_iter().flatten() {
        let path = format!("{path}.{key}");
        add_written_keys(&path, inner, keys);
        keys.insert(path);
    }
}

/// The same for the keys that a part of the JSON Schema describes. One with no shape is accepted and unused.
fn add_described_keys(path: &str, schema: &Value, keys: &mut BTreeSet<String>) {
    for (key, property) in schema["items"]["properties"].as_object().into_iter().flatten() {
        let shape = &property["anyOf"][0];
        if shape.as_object().is_some_and(|shape| !shape.is_empty()) {
            let path = format!("{path}.{key}");
            add_described_keys(&path, shape, keys);
            keys.insert(path);
        }
    }
}

/// The starts of keys that belong to worlds, art or music, or to the trial feature.
const TESTED_BY_THEIR_FEATURES: &str =
    "spring. rpg_ shop. quest. recipe. craft_station. status_effect. floor.Top
    game.StairsUp keys.Journal keys.Party item.Cures item.Revives character.DeathScene character.Weak
    character.Resists character.Immune character.Picture figure. foe_art. picture. portrait. tile_art.
    instrument. sound. tune.";

#[test]
fn the_random_crawls_use_every_key() {
    let mut written = BTreeSet::from(NOT_OF_A_CRAWL.map(str::to_owned));
    for (kind, items) in QUICK_SEEDS.flat_map(|seed| Pack::random(seed).items) {
        add_written_keys(kind, &items.into(), &mut written);
    }
    let mut described = BTreeSet::new();
    for rule in crate::pack::schema(&MODEL)["allOf"].as_array().unwrap() {
        if let Some(kind) = rule["if"]["properties"]["Kind"]["const"].as_str() {
            add_described_keys(kind, &rule["then"]["properties"]["Items"], &mut described);
        }
    }
    described.retain(|key| !TESTED_BY_THEIR_FEATURES.split_whitespace().any(|start| key.starts_with(start)));
    // One reader serves this key for every kind.
    described.retain(|key| !key.ends_with(".Extends") || key == "character.Extends");
    assert!(described.contains("character.Loot.MinCount"), "the schema was misread");
    assert_eq!(Vec::from_iter(described.difference(&written)), [""; 0]);
}
