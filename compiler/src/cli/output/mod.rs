//! The one way by which a command writes files.
//!
//! An output never replaces a file that the command read, nor one that rpg64 did not make. Either all the outputs
//! of a command are written, or none is. `clippy.toml` keeps the rest of the crate from writing by itself.

mod batch;
mod kind;
mod paths;
mod programs;

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use rpg64_language::diagnostics::{Checked, Diagnostic, gather};

use crate::harness::discover::has_extension;
use crate::layout::d64::Disk;
use batch::Batch;
pub use kind::Kind;
use paths::FileSet;
pub use paths::resolve;
pub use programs::is_ours;

/// Enough to tell any kind of output, and more than any disk image.
const MAX_EXAMINED_BYTES: u64 = 4 << 20;

/// The files that a command is about to write.
pub struct Outputs {
    inputs: Vec<PathBuf>,
    files: Vec<Output>,
}

struct Output {
    path: PathBuf,
    kind: Kind,
    contents: Vec<u8>,
    /// For an input that the user asked to have changed, what it held when it was read.
    as_read: Option<Vec<u8>>,
}

impl Outputs {
    /// `inputs` are the files that the command has read.
    pub fn sparing(inputs: Vec<PathBuf>) -> Self {
        Self { inputs, files: Vec::new() }
    }

    pub fn add(&mut self, path: impl Into<PathBuf>, kind: Kind, contents: impl Into<Vec<u8>>) {
        self.files.push(Output { path: path.into(), kind, contents: contents.into(), as_read: None });
    }

    /// Changes an input, unless something else has changed it since it was read.
    pub fn update(&mut self, path: &Path, as_read: &[u8], contents: Vec<u8>) {
        let as_read = Some(as_read.to_vec());
        self.files.push(Output { path: path.to_owned(), kind: Kind::Requested, contents, as_read });
    }

    /// Adds a PRG: on a disk if `path` names one, else as a file of its own.
    pub fn add_program(&mut self, path: &Path, prg: Vec<u8>) {
        self.add(path, if is_disk(path) { Kind::ProgramOnDisk } else { Kind::Program }, prg);
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    pub fn write(self) -> Checked<()> {
        self.stage()?.commit()
    }

    /// Fails where `write` would, and leaves nothing behind.
    pub fn rehearse(self) -> Checked<()> {
        self.stage().map(drop)
    }

    fn stage(self) -> Checked<Batch> {
        if self.is_empty() {
            return Ok(Batch::default());
        }
        let inputs = FileSet::of(&self.inputs);
        let (mut batch, mut targets) = (Batch::default(), HashSet::new());
        let mut stage = |path: &Path, kind: Kind, contents: Vec<u8>, as_read: Option<Vec<u8>>| {
            kind.check_name(path).map_err(io::Error::other)?;
            let target = resolve(path)?;
            if !targets.insert(target.clone()) {
                return Err(io::Error::other("two of the outputs would have this name"));
            }
            if as_read.is_none() && inputs.contains(&target) {
                return Err(io::Error::other("it is an input of this command"));
            }
            let earlier = read_earlier(path, &target)?;
            if as_read.is_some() && earlier != as_read {
                return Err(io::Error::other("something else has changed it since it was read"));
            }
            let contents = match kind {
                Kind::ProgramOnDisk => put_on_disk(path, &contents, earlier)?,
                _ if earlier.is_none_or(|earlier| kind.may_replace(&earlier, &contents)) => contents,
                _ => return Err(io::Error::other(kind.refusal())),
            };
            batch.stage(target, &contents)?;
            // Any other output can be made again, but a saved game cannot.
            if as_read.is_some() { batch.flush_latest() } else { Ok(()) }
        };
        gather(self.files.into_iter().map(|Output { path, kind, contents, as_read }| {
            stage(&path, kind, contents, as_read).map_err(|error| cannot_write(&path, &error))
        }))?;
        Ok(batch)
    }
}

pub fn is_disk(path: &Path) -> bool {
    has_extension(path, "d64")
}

/// What an output of this name would replace.
pub fn earlier(path: &Path) -> Checked<Option<Vec<u8>>> {
    resolve(path).and_then(|target| read_earlier(path, &target)).map_err(|error| cannot_write(path, &error))
}

fn cannot_write(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::error(format!("cannot write `{}`: {error}", path.display()))
}

/// What the file holds now, if there is one. `path` is the name as it was given, and `target` where it leads.
fn read_earlier(path: &Path, target: &Path) -> io::Result<Option<Vec<u8>>> {
    if path.to_string_lossy().ends_with(std::path::is_separator) {
        return Err(io::Error::other("this is a folder's name, and a file's is needed"));
    }
    // A device such as /dev/stdout is found only by the name as it was given.
    match path.metadata().or_else(|_| target.metadata()) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error),
        Ok(file) if !file.is_file() => Err(io::Error::other("it is not an ordinary file")),
        Ok(file) if file.permissions().readonly() => Err(io::Error::other("it is read-only")),
        Ok(_) => {
            let mut bytes = Vec::new();
            File::open(target)?.take(MAX_EXAMINED_BYTES).read_to_end(&mut bytes)?;
            Ok(Some(bytes))
        }
    }
}

/// The image with this program on it. The program, and a new disk, are called after the image's file.
fn put_on_disk(path: &Path, prg: &[u8], earlier: Option<Vec<u8>>) -> io::Result<Vec<u8>> {
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let mut disk = Disk::open_or_blank(earlier, &name).map_err(io::Error::other)?;
    disk.put(&name, prg, programs::is_ours).map_err(io::Error::other)?;
    Ok(disk.into_image())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_input_is_not_updated_if_something_else_has_changed_it() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("game.d64");
        std::fs::write(&path, "rebuilt").unwrap();
        let update = |as_read: &str| {
            let mut outputs = Outputs::sparing(vec![path.clone()]);
            outputs.update(&path, as_read.as_bytes(), b"saved".to_vec());
            (outputs.write().is_ok(), std::fs::read_to_string(&path).unwrap())
        };
        assert_eq!(update("first"), (false, "rebuilt".to_owned()));
        assert_eq!(update("rebuilt"), (true, "saved".to_owned()));
    }
}
