//! A linked program, and the files that describe it.

use std::collections::{BTreeMap, BTreeSet};

use crate::flat::Flat;
use crate::symbols::Symbols;

const LISTED_BYTES_PER_ROW: usize = 4;

/// A routine, table or variable at its address.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Placed {
    pub name: String,
    pub segment: String,
    /// The name of the `Source` that defines it.
    pub source: String,
    pub address: u16,
    pub size: usize,
}

#[derive(Clone, Debug)]
pub struct Image {
    bytes: BTreeMap<usize, u8>,
    labels: BTreeMap<String, u16>,
    dropped: BTreeSet<String>,
    pieces: Vec<Placed>,
    listing: String,
    pub(crate) flat: Vec<Flat>,
}

impl Image {
    pub(crate) fn new(labels: &BTreeMap<String, usize>, symbols: &Symbols) -> Self {
        Self {
            bytes: BTreeMap::new(),
            labels: labels.iter().map(|(name, address)| (name.clone(), *address as u16)).collect(),
            dropped: symbols.labels().filter(|name| !labels.contains_key(*name)).cloned().collect(),
            pieces: Vec::new(),
            listing: String::new(),
            flat: Vec::new(),
        }
    }

    pub(crate) fn begin_piece(&mut self, piece: Placed) {
        if self.pieces.last().is_none_or(|last| last.segment != piece.segment) || piece.size > 8 {
            let gap = if self.listing.is_empty() { "" } else { "\n" };
            self.listing += &format!("{gap}{:19}; {}, from {}\n", "", piece.segment, piece.source);
        }
        self.pieces.push(piece);
    }

    pub(crate) fn add_line(&mut self, address: usize, bytes: &[u8], text: &str) {
        self.bytes.extend((address..).zip(bytes.iter().copied()));
        let shown: String =
            bytes.iter().take(LISTED_BYTES_PER_ROW).map(|byte| format!("{byte:02X} ")).collect();
        let more = if bytes.len() > LISTED_BYTES_PER_ROW { '+' } else { ' ' };
        self.listing += &format!("{address:04X}  {shown:12}{more}{text}\n");
    }

    /// The load address, then the loaded regions with zeros between them.
    pub fn prg(&self) -> Vec<u8> {
        let (Some((&first, _)), Some((&last, _))) =
            (self.bytes.first_key_value(), self.bytes.last_key_value())
        else {
            return Vec::new();
        };
        let body = (first..=last).map(|address| self.bytes.get(&address).copied().unwrap_or(0));
        (first as u16).to_le_bytes().into_iter().chain(body).collect()
    }

    pub fn address(&self, label: &str) -> Option<u16> {
        self.labels.get(label).copied()
    }

    /// The sources define this label, but nothing that was kept refers to it.
    pub fn has_dropped(&self, label: &str) -> bool {
        self.dropped.contains(label)
    }

    /// The pieces that were kept, region by region in address order.
    pub fn pieces(&self) -> &[Placed] {
        &self.pieces
    }

    /// Addresses and bytes beside the source lines that made them.
    pub fn listing(&self) -> &str {
        &self.listing
    }

    /// The loaded pieces, one after another, as labels, instructions and bytes in the syntax that 6502 assemblers
    /// share. The caller defines the variables. `rename` gives each label its name in that text.
    pub fn flat_source(&self, byte_directive: &str, rename: &dyn Fn(&str) -> String) -> String {
        self.flat.iter().map(|statement| statement.text(byte_directive, rename)).collect()
    }

    /// Commands for VICE's monitor, as `-moncommands` reads them.
    pub fn vice_labels(&self) -> String {
        let mut labels: Vec<_> = self.labels.iter().collect();
        labels.sort_by_key(|(_, address)| **address);
        labels.iter().map(|(name, address)| format!("al C:{address:04x} .{name}\n")).collect()
    }

    /// A table of every piece with its address and size.
    pub fn map(&self) -> String {
        let row = |piece: &Placed| {
            format!("${:04X}  {:5}  {:9} {}\n", piece.address, piece.size, piece.segment, piece.name)
        };
        format!("start  bytes  segment   name\n{}", self.pieces.iter().map(row).collect::<String>())
    }
}
