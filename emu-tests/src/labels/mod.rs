//! Names for addresses, read from the files that assemblers write.

mod overlays;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// An address further than this from the label before it gets no name.
const MAX_OFFSET: u16 = 2047;
const MAX_ZERO_PAGE_OFFSET: u16 = 7;
/// Where the zero page, the system's pages, the screen, the program, the chips and the KERNAL start.
/// A label in one of them says nothing about the next.
const AREAS: [u16; 6] = [0, 0x0100, 0x0400, 0x0800, CHIPS, 0xE000];
const CHIPS: u16 = 0xD000;

/// The labels of a program.
#[derive(Clone, Debug, Default)]
pub struct Labels {
    addresses: BTreeMap<String, BTreeSet<u16>>,
    /// The most telling name of each address.
    names: BTreeMap<u16, String>,
    /// Addresses that hold code at first and variables later, and their names as code.
    startup_code: Range<u16>,
    startup_names: BTreeMap<u16, String>,
    /// Addresses that hold now one part of the program and now another.
    overlays: Range<u16>,
}

/// A line of a label file that cannot be read.
#[derive(Debug, thiserror::Error)]
#[error("this is not a label: expected `al C:0801 .name`, `.label name=$801` or `name = $801`")]
#[non_exhaustive]
pub struct LabelError {
    /// Counted from 1.
    pub line: usize,
}

impl Labels {
    /// Reads what `rpg64 build`, `ld65 -Ln`, `acme --vicelabels` or `-l`, `64tass --vice-labels` or `-l`, and
    /// Kick Assembler (`.sym` or `.vs`) write. A label in a namespace is named `namespace.label`.
    pub fn parse(text: &str) -> Result<Self, LabelError> {
        let (mut labels, mut scopes) = (Self::default(), Vec::new());
        for (line, text) in (1..).zip(text.trim_start_matches('\u{FEFF}').lines()) {
            let text =
                text.split(';').next().and_then(|text| text.split("//").next()).unwrap_or_default().trim();
            labels.read_line(text, &mut scopes).ok_or(LabelError { line })?;
        }
        labels.separate_startup_code();
        labels.find_shared_overlays();
        Ok(labels)
    }

    fn read_line(&mut self, text: &str, scopes: &mut Vec<String>) -> Option<()> {
        // Only Kick Assembler has scopes. In another's list, a brace is part of some text.
        let opening = text.strip_suffix('{').filter(|statement| !statement.contains(['"', '\'']));
        let (statement, opens_scope) = (opening.unwrap_or(text), opening.is_some());
        let words: Vec<&str> = statement.split_whitespace().collect();
        let name = match (words.first().map(|word| word.to_lowercase()).as_deref(), &words[..]) {
            (None, _) => "",
            (Some("}"), [_]) => return scopes.pop().map(drop),
            (Some(".namespace"), [_, name]) => name,
            (Some("al"), [_, address, name]) => {
                let digits = address.rsplit(':').next()?.trim_start_matches('$');
                // 64tass writes a colon where its source has a dot.
                self.add(
                    name.trim_start_matches('.').replace(':', "."),
                    u64::from_str_radix(digits, 16).ok()?,
                );
                ""
            }
            // Commands for VICE's monitor that Kick Assembler puts among the labels.
            (Some("break" | "watch" | "trace"), _) if !statement.contains('=') => "",
            _ => {
                let (name, value) = statement.split_once('=')?;
                let (name, value) = (name.trim_end_matches(':').split_whitespace().last()?, value.trim());
                if !name.chars().all(|character| character.is_alphanumeric() || "_.@".contains(character)) {
                    return None;
                }
                if let Value::Number(number) = Value::read(value)? {
                    let path = scopes.iter().map(String::as_str).filter(|scope| !scope.is_empty());
                    self.add(Vec::from_iter(path.chain([name])).join("."), number);
                }
                name
            }
        };
        scopes.extend(opens_scope.then(|| name.to_owned()));
        Some(())
    }

    /// A number too large for an address is some other constant.
    fn add(&mut self, name: String, number: u64) {
        if let Ok(address) = number.try_into() {
            self.insert(&name, address);
        }
    }

    /// Adds a label.
    pub fn insert(&mut self, name: &str, address: u16) {
        self.addresses.entry(name.to_owned()).or_default().insert(address);
        if !is_minor(name) {
            keep_best(&mut self.names, name, address);
        }
    }

    /// The addresses that have this name. There are several if different modules use it.
    pub fn addresses(&self, name: &str) -> Vec<u16> {
        self.addresses.get(name).into_iter().flatten().copied().collect()
    }

    /// Every name, in order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.addresses.keys().map(String::as_str)
    }

    /// The label at or before an address, with its own address.
    pub(crate) fn before(&self, address: u16) -> Option<(u16, &str)> {
        if self.overlays.contains(&address) {
            return None;
        }
        let area = AREAS.into_iter().rfind(|start| *start <= address).unwrap_or(0);
        let reach = match area {
            CHIPS => 0,
            0 => MAX_ZERO_PAGE_OFFSET,
            _ => MAX_OFFSET,
        };
        let lowest = area.max(address.saturating_sub(reach));
        self.names.range(lowest..=address).next_back().map(|(address, name)| (*address, name.as_str()))
    }

    /// The same for an address that is executed.
    pub(crate) fn before_code(&self, address: u16) -> Option<(u16, &str)> {
        if !self.startup_code.contains(&address) {
            return self.before(address);
        }
        self.startup_names.range(..=address).next_back().map(|(address, name)| (*address, name.as_str()))
    }

    /// An address as `label`, `label+3` or `$C000`.
    pub fn describe(&self, address: u16) -> String {
        describe(address, self.before(address))
    }

    pub(crate) fn describe_code(&self, address: u16) -> String {
        describe(address, self.before_code(address))
    }
}

fn describe(address: u16, label: Option<(u16, &str)>) -> String {
    match label {
        Some((start, name)) if start == address => name.to_owned(),
        Some((start, name)) => format!("{name}+{}", address - start),
        None if address < 0x100 => format!("${address:02X}"),
        None => format!("${address:04X}"),
    }
}

/// What a symbol stands for.
enum Value {
    Number(u64),
    /// A symbol list also holds texts, lists, fractions, and numbers that are negative or huge.
    Other,
}

impl Value {
    fn read(text: &str) -> Option<Self> {
        // 64tass keeps the addressing mode, as in `$10,x`.
        let number = text.split(',').next().filter(|number| !number.is_empty())?.trim_end();
        let prefixed = [("$", 16), ("0x", 16), ("%", 2)]
            .into_iter()
            .find_map(|(prefix, radix)| Some((number.strip_prefix(prefix)?, radix)));
        if let Some((digits, radix)) = prefixed
            && !digits.chars().all(|digit| digit.is_digit(radix) || digit == '.')
        {
            return None;
        }
        let (digits, radix) = prefixed.unwrap_or((number, 10));
        Some(u64::from_str_radix(digits, radix).map_or(Self::Other, Self::Number))
    }
}

/// `__MAIN_START__` and `_main` may lie where `start` does.
fn keep_best(names: &mut BTreeMap<u16, String>, name: &str, address: u16) {
    let rank = |name: &str| (name.len() - name.trim_start_matches('_').len(), name.len(), name.to_owned());
    let best = names.entry(address).or_insert_with(|| name.to_owned());
    if rank(name) < rank(best) {
        name.clone_into(best);
    }
}

/// Local labels, those that cc65 numbers, and the linker's sizes and ends would only hide the routine or table.
fn is_minor(name: &str) -> bool {
    let is_numbered = name.strip_prefix('L').is_some_and(|digits| {
        digits.len() == 4
            && digits.starts_with(['0', '1'])
            && digits.bytes().all(|digit| digit.is_ascii_hexdigit())
    });
    // rpg64 writes a local label as `routine__label`, and ld65 its own symbols as `__NAME__`.
    is_numbered || name.contains('@') || name.trim_start_matches('_').contains("__")
}
