//! What a command works on when it is given no pack: the current folder if that is one, else the sample game.

use std::path::{Path, PathBuf};

use crate::harness::discover::has_extension;
use crate::pack::read_limited;

const SAMPLE_PACK: &str = "crawl";
const MANIFESTS: [&str; 2] = ["manifest.json", "collection.json"];
const MAX_JSON_BYTES: u64 = 1 << 20;

pub struct Packs {
    pub paths: Vec<PathBuf>,
    /// A line that says which pack was taken. Empty if the user named them.
    pub notice: String,
}

impl Packs {
    pub fn or_default(given: &[PathBuf]) -> Self {
        if !given.is_empty() {
            return Self { paths: given.to_vec(), notice: String::new() };
        }
        let (path, what) = if is_in_a_pack() {
            (".", "the pack in this folder".to_owned())
        } else if Path::new(SAMPLE_PACK).is_dir() {
            (SAMPLE_PACK, format!("the folder `{SAMPLE_PACK}`"))
        } else {
            (SAMPLE_PACK, format!("the built-in sample `{SAMPLE_PACK}`"))
        };
        Self { paths: vec![path.into()], notice: format!("note: no pack is named, so this is {what}\n") }
    }
}

/// A pack needs no manifest, but any project may have JSON files of its own.
fn is_in_a_pack() -> bool {
    let entries = [".", "scenarios"].into_iter().flat_map(|folder| Path::new(folder).read_dir()).flatten();
    let mut files = entries.flatten().map(|entry| entry.path()).filter(|path| path.is_file());
    MANIFESTS.iter().any(|name| Path::new(name).is_file())
        || files.any(|file| has_extension(&file, "scenario") || holds_items(&file))
}

fn holds_items(file: &Path) -> bool {
    let has_keys = |bytes: Vec<u8>| {
        let text = String::from_utf8_lossy(&bytes);
        text.contains("\"Kind\"") && text.contains("\"Items\"")
    };
    has_extension(file, "json") && read_limited(file, MAX_JSON_BYTES).is_ok_and(has_keys)
}
