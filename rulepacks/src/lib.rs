//! The rule packs built into rpg64. Each is a folder of this crate.

use include_dir::{Dir, DirEntry, include_dir};

static PACKS: [(&str, Dir); 5] = [
    ("classic", include_dir!("$CARGO_MANIFEST_DIR/classic")),
    ("crawl", include_dir!("$CARGO_MANIFEST_DIR/crawl")),
    ("ferry", include_dir!("$CARGO_MANIFEST_DIR/ferry")),
    ("lantern", include_dir!("$CARGO_MANIFEST_DIR/lantern")),
    ("tutorial", include_dir!("$CARGO_MANIFEST_DIR/tutorial")),
];

/// The names of the built-in packs.
pub fn names() -> Vec<&'static str> {
    PACKS.iter().map(|(name, _)| *name).collect()
}

/// Each file of a built-in pack, with its path inside the pack.
pub fn files(name: &str) -> Option<Vec<(&'static std::path::Path, &'static [u8])>> {
    let mut pending: Vec<&DirEntry> =
        PACKS.iter().find(|(known, _)| *known == name)?.1.entries().iter().collect();
    let mut files = Vec::new();
    while let Some(entry) = pending.pop() {
        pending.extend(entry.children());
        files.extend(entry.as_file().map(|file| (file.path(), file.contents())));
    }
    Some(files)
}
