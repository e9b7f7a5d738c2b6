//! A linked program, and the files that describe it.

use std::ops::Range;
use std::sync::OnceLock;

use crate::link::Labels;
use crate::region::Contents;
use crate::slot::Slot;
use crate::symbols::Symbol;
use crate::{Part, Program, Region, listing};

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

/// A region with what the linker put into it.
#[derive(Clone, Debug)]
pub struct Filled {
    pub region: Region,
    pub slots: Vec<Slot>,
    /// From the region's start. Working memory has none.
    pub bytes: Vec<u8>,
}

impl Filled {
    fn addresses(&self) -> Range<usize> {
        self.region.addresses.start..self.region.addresses.start + self.bytes.len()
    }
}

#[derive(Clone, Debug)]
pub struct Image {
    pub(crate) program: Program,
    pub(crate) regions: Vec<Filled>,
    pub(crate) labels: Labels,
    pieces: Vec<Placed>,
    listing: OnceLock<String>,
}

impl Image {
    pub(crate) fn new(program: Program, regions: Vec<Filled>, labels: Labels) -> Self {
        let slots = regions.iter().flat_map(|filled| &filled.slots);
        let pieces = slots.map(|slot| program.placed(slot)).collect();
        Self { program, regions, labels, pieces, listing: OnceLock::new() }
    }

    /// The regions that have bytes in the PRG.
    pub(crate) fn resident(&self) -> impl Iterator<Item = &Filled> {
        let loaded = self.regions.iter().filter(|filled| filled.region.contents == Contents::Resident);
        loaded.filter(|filled| !filled.bytes.is_empty())
    }

    fn prg_addresses(&self) -> Option<Range<usize>> {
        let start = self.resident().map(|filled| filled.addresses().start).min()?;
        let end = self.resident().map(|filled| filled.addresses().end).max()?;
        Some(start..end)
    }

    /// The load address, then the loaded regions with zeros between them.
    pub fn prg(&self) -> Vec<u8> {
        let Some(addresses) = self.prg_addresses() else { return Vec::new() };
        let mut body = vec![0; addresses.len()];
        for filled in self.resident() {
            let offset = filled.addresses().start - addresses.start;
            body[offset..][..filled.bytes.len()].copy_from_slice(&filled.bytes);
        }
        [&(addresses.start as u16).to_le_bytes()[..], &body].concat()
    }

    /// In the order of their regions.
    pub fn parts(&self) -> Vec<Part> {
        let parts = self.regions.iter().filter(|filled| filled.region.is_part());
        let part = |Filled { region, bytes, .. }: &Filled| Part {
            name: region.name.clone(),
            address: region.addresses.start as u16,
            bytes: bytes.clone(),
        };
        parts.map(part).collect()
    }

    /// What the program must never write to: all of the PRG but windows, fixed regions and working memory.
    pub fn read_only(&self) -> Vec<Range<usize>> {
        let mut ranges = Vec::from_iter(self.prg_addresses());
        for filled in self
            .regions
            .iter()
            .filter(|filled| filled.region.contents != Contents::Resident || filled.region.is_fixed)
        {
            let hole = &filled.region.addresses;
            let around = |range: Range<usize>| {
                [range.start..range.end.min(hole.start), range.start.max(hole.end)..range.end]
            };
            ranges = ranges.into_iter().flat_map(around).filter(|range| !range.is_empty()).collect();
        }
        ranges
    }

    pub fn address(&self, label: &str) -> Option<u16> {
        self.labels.get(label).map(|address| *address as u16)
    }

    /// The address of a label, or the value of a constant, if it follows from what was kept and has 16 bits.
    pub fn value(&self, name: &str) -> Option<u16> {
        match self.program.symbols.get(name) {
            Some(Symbol::Constant(meaning)) => {
                self.program.value(meaning, &self.labels).ok()?.try_into().ok()
            }
            _ => self.address(name),
        }
    }

    /// The sources define this label, but nothing that was kept refers to it.
    pub fn has_dropped(&self, label: &str) -> bool {
        self.program.symbols.piece_of(label).is_some() && !self.labels.contains_key(label)
    }

    /// The pieces that were kept, region by region in address order.
    pub fn pieces(&self) -> &[Placed] {
        &self.pieces
    }

    /// Addresses and bytes beside the source lines that made them.
    pub fn listing(&self) -> &str {
        self.listing.get_or_init(|| listing::listing(self))
    }

    /// Commands for VICE's monitor, as `-moncommands` reads them.
    pub fn vice_labels(&self) -> String {
        let mut labels = Vec::from_iter(self.labels.iter().map(|(name, address)| (*address as u16, name)));
        labels.sort();
        labels.iter().map(|(address, name)| format!("al C:{address:04x} .{name}\n")).collect()
    }

    /// A table of every piece with its address and size.
    pub fn map(&self) -> String {
        let row = |piece: &Placed| {
            format!("${:04X}  {:5}  {:9} {}\n", piece.address, piece.size, piece.segment, piece.name)
        };
        format!("start  bytes  segment   name\n{}", self.pieces.iter().map(row).collect::<String>())
    }
}
