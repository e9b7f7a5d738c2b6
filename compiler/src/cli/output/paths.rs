//! Which file a path means, through links and other spellings.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::{Component, Path, PathBuf};

use same_file::Handle;

const MAX_LINKS: usize = 40;

/// The full path that writing to `path` would reach. Unlike `canonicalize`, this needs no file to be there.
pub fn resolve(path: &Path) -> io::Result<PathBuf> {
    let resolved = follow(path, &mut 0)?;
    // A host that ignores capitals has further spellings, and Windows gives canonical paths a prefix.
    let canonical = resolved.ancestors().find_map(|start| {
        let mut path = start.canonicalize().ok()?;
        path.extend(resolved.strip_prefix(start).ok()?);
        Some(path)
    });
    Ok(canonical.unwrap_or(resolved))
}

fn follow(path: &Path, links_followed: &mut usize) -> io::Result<PathBuf> {
    let mut resolved = PathBuf::new();
    for component in std::path::absolute(path)?.components() {
        if component == Component::ParentDir {
            resolved.pop();
            continue;
        }
        resolved.push(component);
        if let Ok(link) = resolved.read_link() {
            *links_followed += 1;
            if *links_followed > MAX_LINKS {
                return Err(io::Error::other("its links lead round in a circle"));
            }
            resolved.pop();
            resolved = follow(&resolved.join(link), links_followed)?;
        }
    }
    Ok(resolved)
}

/// Files by their identity, so that a link to one of them, hard or symbolic, is found too.
pub struct FileSet(HashSet<u64>);

impl FileSet {
    pub fn of(paths: &[PathBuf]) -> Self {
        Self(paths.iter().filter_map(|path| identity(path)).collect())
    }

    pub fn contains(&self, path: &Path) -> bool {
        identity(path).is_some_and(|identity| self.0.contains(&identity))
    }
}

/// A hash, since a `Handle` keeps its file open and there may be thousands.
fn identity(path: &Path) -> Option<u64> {
    // Opening a pipe could wait for ever.
    if !path.is_file() {
        return None;
    }
    let mut hasher = DefaultHasher::new();
    Handle::from_path(path).ok()?.hash(&mut hasher);
    Some(hasher.finish())
}
