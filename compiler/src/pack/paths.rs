//! Paths inside a pack. Each is made plain here before it is compared with another.

use std::path::Path;

use unicode_normalization::UnicodeNormalization;

/// In lower case, composed as the text of files is, and with `/` on every host.
pub fn plain(path: &Path) -> String {
    path.to_string_lossy().to_lowercase().replace('\\', "/").nfc().collect()
}

/// Where a path that an author wrote leads from a plain `folder`. `None` if that is outside the pack.
pub fn followed(folder: &str, written: &str) -> Option<String> {
    let path = plain(Path::new(written));
    if path.starts_with('/') || path.get(1..3) == Some(":/") {
        return None;
    }
    let mut parts = Vec::new();
    for part in folder.split('/').chain(path.split('/')) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop()?,
            name => parts.push(name),
        }
    }
    Some(parts.join("/"))
}

/// Empty for a file in the pack's own folder.
pub fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

pub fn stem_and_extension(path: &str) -> (&str, &str) {
    let name = file_name(path);
    name.rsplit_once('.').unwrap_or((name, ""))
}
