//! How a file's name in a folder stands for its name and type on the disk.

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, percent_encode};

use crate::disk::entry::{Entry, NAME_LENGTH, PADDING};
use crate::disk::{FileKind, names};

/// These are written as `%2F` and the like, so that any name stays a plain file in the folder.
const UNSAFE: &AsciiSet = &CONTROLS
    .add(b'/')
    .add(b'\\')
    .add(b':')
    .add(b'*')
    .add(b'?')
    .add(b'"')
    .add(b'<')
    .add(b'>')
    .add(b'|')
    .add(b'%');
/// What is left of a name that has to be told from another by a number.
const NUMBERED_STEM: usize = 11;

pub struct Meaning {
    /// Without the ending that gives the type.
    pub stem: Vec<u8>,
    pub whole: Vec<u8>,
    pub kind: FileKind,
    /// From an ending such as `.rel40`.
    pub record_length: Option<u8>,
}

fn decoded(text: &str) -> Vec<u8> {
    names::folded(&percent_decode_str(text).take_while(|code| *code != PADDING).collect::<Vec<u8>>())
}

impl Meaning {
    pub fn of(host_name: &str) -> Self {
        let (stem, ending) = host_name.rsplit_once('.').unwrap_or((host_name, ""));
        let ending = ending.to_ascii_lowercase();
        let record_length = ending.strip_prefix("rel").and_then(|digits| digits.parse().ok());
        let (stem, kind) = match &ending[..] {
            "prg" => (stem, FileKind::Program),
            "seq" => (stem, FileKind::Sequential),
            "usr" => (stem, FileKind::User),
            _ if record_length.is_some() => (stem, FileKind::Relative),
            _ => (host_name, FileKind::Program),
        };
        Self { stem: decoded(stem), whole: decoded(host_name), kind, record_length }
    }

    /// The best first, and without end.
    pub fn names_on_disk(&self) -> impl Iterator<Item = Vec<u8>> {
        let cut = |name: &[u8], length: usize| name[..name.len().min(length)].to_vec();
        let numbered =
            move |number| [cut(&self.stem, NUMBERED_STEM), format!("-{number}").into_bytes()].concat();
        [cut(&self.stem, NAME_LENGTH), cut(&self.whole, NAME_LENGTH)].into_iter().chain((2..).map(numbered))
    }
}

/// Names for a new file in the folder, the best first, and without end.
pub fn names_on_host(entry: &Entry) -> impl Iterator<Item = String> {
    let ending = match entry.kind() {
        FileKind::Relative => format!(".rel{}", entry.record_length()),
        kind => format!(".{kind}").to_lowercase(),
    };
    let name = entry.name().to_ascii_lowercase();
    let plain = percent_encode(&name, UNSAFE).to_string();
    let (first, rest) = name.split_first().unwrap_or((&PADDING, &[]));
    // It reads back as the same name.
    let disguised = format!("%{first:02X}{}", percent_encode(rest, UNSAFE));
    let best = [plain.ends_with(&ending).then(|| plain.clone()), Some(format!("{plain}{ending}"))];
    let is_visible = |name: &String| !name.starts_with('.');
    let others = (1..).map(move |number| match number {
        1 => format!("{disguised}{ending}"),
        _ => format!("{disguised}-{number}{ending}"),
    });
    best.into_iter().flatten().filter(is_visible).chain(others)
}
