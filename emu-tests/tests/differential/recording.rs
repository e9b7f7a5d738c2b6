//! What the real ROMs did, stored as text.

use std::path::{Path, PathBuf};

const LINES_OF_CONTEXT: usize = 8;

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/differential").join(name)
}

pub fn read(name: &str) -> Vec<String> {
    std::fs::read_to_string(path(name)).unwrap().lines().map(str::to_owned).collect()
}

pub fn store_or_compare(name: &str, real: &[String]) {
    if std::env::var_os("RECORD").is_some() {
        std::fs::write(path(name), real.join("\n") + "\n").unwrap();
    }
    assert!(read(name) == real, "`{name}` is not what the real ROMs do; store it again with RECORD=1");
}

/// The first line that differs, after those that led to it.
pub fn difference(real: &[String], built_in: &[String]) -> Option<String> {
    let line = (0..real.len().max(built_in.len())).find(|line| real.get(*line) != built_in.get(*line))?;
    let before = real[line.saturating_sub(LINES_OF_CONTEXT)..line].join("\n          ");
    let [real, built_in] = [real, built_in].map(|lines| lines.get(line).map_or("(nothing)", String::as_str));
    Some(format!("line {}:\n          {before}\nreal:     {real}\nbuilt-in: {built_in}\n", line + 1))
}

pub fn assert_same(real: &[String], built_in: &[String]) {
    if let Some(difference) = difference(real, built_in) {
        panic!("{difference}");
    }
}
