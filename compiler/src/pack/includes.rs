//! Puts the text of another file in place of each `${path}`, in JSON files and scenarios.

use std::collections::BTreeSet;

use rpg64_language::diagnostics::{Checked, Location, did_you_mean};

use super::files::{Folder, PackFile};
use super::paths;

const MAX_DEPTH: usize = 16;
/// These two are for a whole pack, and count a file each time that it is included.
const MAX_INCLUDES: usize = 10_000;
const MAX_INCLUDED_BYTES: usize = 4 << 20;

#[derive(Clone, Copy, PartialEq)]
enum Syntax {
    /// Anything outside strings and comments.
    Json,
    /// `${name}` is also a variable, so it must stand alone or be plainly a file's path.
    Scenario,
    /// Only `$include{path}`, as a scenario's header can ask.
    Explicit,
}

/// `${path}` or `$include{path}`.
struct Directive {
    at: Location,
    path: String,
    is_explicit: bool,
}

impl Directive {
    /// The one that `rest` starts with.
    fn read(rest: &Location) -> Option<Self> {
        let after_sign = rest.text().strip_prefix('$')?;
        let after_word = after_sign.strip_prefix("include");
        let inside = after_word.unwrap_or(after_sign).trim_start().strip_prefix('{')?;
        let (path, after_path) = inside.split_at(inside.find(['{', '}', '\n'])?);
        let end = rest.bytes.end - after_path.strip_prefix('}')?.len();
        let at = rest.at(rest.bytes.start..end);
        Some(Self { at, path: path.trim().to_owned(), is_explicit: after_word.is_some() })
    }
}

/// The length of the string or comment that `text` starts with, or else of its first character.
fn skipped_length(text: &str) -> usize {
    let through =
        |closing: &str| text[2..].find(closing).map_or(text.len(), |start| 2 + start + closing.len());
    let mut is_escaped = false;
    let closes_string = |byte: u8| {
        let closes = byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        closes
    };
    match text.as_bytes() {
        [b'/', b'/', ..] => through("\n"),
        [b'/', b'*', ..] => through("*/"),
        [b'"', ..] => text.bytes().skip(1).position(closes_string).map_or(text.len(), |inside| inside + 2),
        _ => 1,
    }
}

fn in_json(text: &Location) -> Vec<Directive> {
    let (mut directives, mut rest) = (Vec::new(), text.clone());
    while let Some(skipped) = rest.text().find(['"', '/', '$']) {
        rest.bytes.start += skipped;
        let directive = Directive::read(&rest);
        rest.bytes.start +=
            directive.as_ref().map_or_else(|| skipped_length(rest.text()), |found| found.at.bytes.len());
        directives.extend(directive);
    }
    directives
}

/// `None` for a file that has no includes.
fn syntax_of(file: &PackFile) -> Option<Syntax> {
    let asks_for_explicit = |line: &str| {
        line.split_once(':').is_some_and(|(key, _)| key.trim().eq_ignore_ascii_case("include_syntax"))
    };
    match paths::stem_and_extension(&file.path).1 {
        "json" => Some(Syntax::Json),
        "scenario" if file.contents.text().lines().any(asks_for_explicit) => Some(Syntax::Explicit),
        "scenario" => Some(Syntax::Scenario),
        _ => None,
    }
}

/// Expands the files of one pack.
pub struct Includes<'a> {
    folder: &'a Folder,
    /// The paths of the files that another includes.
    parts: BTreeSet<String>,
    /// The chain of files that are being expanded.
    entered: Vec<String>,
    count: usize,
    bytes: usize,
}

impl<'a> Includes<'a> {
    pub fn of(folder: &'a Folder) -> Self {
        Self { folder, parts: BTreeSet::new(), entered: Vec::new(), count: 0, bytes: 0 }
    }

    pub fn into_parts(self) -> BTreeSet<String> {
        self.parts
    }

    pub fn expanded(&mut self, file: PackFile) -> Checked<PackFile> {
        let Some(syntax) = syntax_of(&file) else { return Ok(file) };
        let mut pieces = Vec::new();
        self.entered.clear();
        self.add_pieces(&file, syntax, &mut pieces)?;
        if pieces.len() == 1 {
            return Ok(file);
        }
        Ok(PackFile { contents: Location::joined(&file.contents.file.name, pieces), ..file })
    }

    fn add_pieces(&mut self, file: &PackFile, syntax: Syntax, pieces: &mut Vec<Location>) -> Checked<()> {
        let (text, mut start) = (&file.contents, file.contents.bytes.start);
        self.entered.push(file.path.clone());
        let directives = if syntax == Syntax::Json { in_json(text) } else { self.in_scenario(file, syntax) };
        for directive in directives {
            pieces.push(text.at(start..directive.at.bytes.start));
            let PackFile { path, contents } = self.included(&directive, paths::folder_of(&file.path))?;
            let contents = match syntax {
                // A comment on its last line must not run on into the file that includes it.
                Syntax::Json => Location::whole(&contents.file.name, format!("{}\n", contents.text())),
                _ => contents.trimmed(),
            };
            self.add_pieces(&PackFile { path, contents }, syntax, pieces)?;
            start = directive.at.bytes.end;
        }
        pieces.push(text.at(start..text.bytes.end));
        self.entered.pop();
        Ok(())
    }

    fn in_scenario(&self, file: &PackFile, syntax: Syntax) -> Vec<Directive> {
        let is_a_file = |written: &str| {
            written.contains(['.', '/']) && self.found(paths::folder_of(&file.path), written).is_some()
        };
        let mut directives = Vec::new();
        for line in file.contents.lines().filter(|line| !line.text().starts_with('#')) {
            let signs = line.text().match_indices('$').map(|(offset, _)| line.bytes.start + offset);
            let all = signs.filter_map(|start| Directive::read(&line.at(start..line.bytes.end)));
            directives.extend(all.filter(|directive| {
                let stands_alone = directive.at.bytes == line.bytes;
                directive.is_explicit
                    || syntax == Syntax::Scenario && (stands_alone || is_a_file(&directive.path))
            }));
        }
        directives
    }

    /// The path as it is written, or else with `.json` added.
    fn found(&self, from: &str, written: &str) -> Option<String> {
        let path = paths::followed(from, written)?;
        let with_extension = format!("{path}.json");
        [path, with_extension].into_iter().find(|path| self.folder.has(path))
    }

    fn included(&mut self, directive: &Directive, from: &str) -> Checked<PackFile> {
        let Directive { at, path: written, .. } = directive;
        let outside =
            || at.error("an included file must lie inside the pack; give its path from this file's folder");
        let meant = paths::followed(from, written).ok_or_else(outside)?;
        let path = self.found(from, written).unwrap_or(meant);
        if self.entered.contains(&path) {
            let chain = self.entered.join(" -> ");
            return Err(at.error(format!("files include each other in a loop: {chain} -> {path}")));
        } else if self.entered.len() > MAX_DEPTH {
            return Err(at.error(format!("includes may nest {MAX_DEPTH} deep at most")));
        }
        let too_many = || {
            at.error(format!(
                "a pack may have {MAX_INCLUDES} includes, of {MAX_INCLUDED_BYTES} bytes in all, at most"
            ))
        };
        self.count += 1;
        if self.count > MAX_INCLUDES || self.bytes > MAX_INCLUDED_BYTES {
            return Err(too_many());
        }
        let file = self.folder.text(&path).ok_or_else(|| {
            let hint = did_you_mean(
                &path,
                self.folder.paths().filter(|other| paths::folder_of(other) == paths::folder_of(&path)),
            );
            at.error(format!("the pack has no file `{path}` to include{hint}"))
        })??;
        self.parts.insert(path);
        self.bytes += file.contents.bytes.len();
        if self.bytes > MAX_INCLUDED_BYTES { Err(too_many()) } else { Ok(file) }
    }
}
