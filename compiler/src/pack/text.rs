//! Reads a file's bytes, and turns them into text.

use std::io::Read;
use std::path::Path;

use rpg64_language::diagnostics::{Checked, Diagnostic, Location};
use unicode_normalization::UnicodeNormalization;

use super::files::PackFile;
use super::paths;

pub fn unreadable(path: &Path, error: &std::io::Error) -> Diagnostic {
    Diagnostic::error(format!("cannot read `{}`: {error}", path.display()))
}

/// Stops reading at the limit, so that a device or a huge file costs no time.
pub fn read_limited(path: &Path, limit: u64) -> Checked<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = std::fs::File::open(path).and_then(|file| file.take(limit + 1).read_to_end(&mut bytes));
    read.map_err(|error| unreadable(path, &error))?;
    if bytes.len() as u64 > limit {
        return Err(Diagnostic::error(format!("`{}` is too large: {limit} bytes at most", path.display())));
    }
    Ok(bytes)
}

/// UTF-8, unless a byte-order mark says UTF-16.
pub fn decode(inside: &Path, shown: &Path, bytes: &[u8]) -> Checked<PackFile> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    // What comes from a Mac's file names or a PDF may have `й` as a letter and a separate accent.
    let text = String::from_iter(text.nfc());
    // Old Mac line ends would hide the rest of a file in its first comment.
    let contents =
        Location::whole(shown.display().to_string(), text.replace("\r\n", "\n").replace('\r', "\n"));
    if let Some(start) = contents.text().find([char::REPLACEMENT_CHARACTER, '\0']) {
        return Err(contents.at(start..start + 1).error("this file is not UTF-8 text; save it as UTF-8"));
    }
    Ok(PackFile { path: paths::plain(inside), contents })
}
