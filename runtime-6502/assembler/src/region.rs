//! The stretches of memory that a program may be linked into.

use std::ops::Range;

use crate::Error;

/// A stretch of memory, filled with its segments in the order given.
///
/// The linker defines `__NAME_LAST__` as the first address that the region `NAME` leaves free.
#[derive(Clone, Debug)]
pub struct Region {
    pub(crate) name: &'static str,
    pub(crate) addresses: Range<usize>,
    pub(crate) segments: &'static [&'static str],
    pub(crate) loaded: bool,
    pub(crate) is_spare: bool,
}

impl Region {
    /// A region whose bytes are part of the PRG.
    pub fn loaded(name: &'static str, addresses: Range<usize>, segments: &'static [&'static str]) -> Self {
        Self { name, addresses, segments, loaded: true, is_spare: false }
    }

    /// A region of working memory, which takes `.res` only.
    pub fn working(name: &'static str, addresses: Range<usize>, segments: &'static [&'static str]) -> Self {
        Self { name, addresses, segments, loaded: false, is_spare: false }
    }

    /// The region takes pieces of its segments only when they overflow the others, and those of its first
    /// segment first. It may lie within an earlier region, whose bytes it then replaces.
    pub fn spare(self) -> Self {
        Self { is_spare: true, ..self }
    }

    /// How many bytes of the PRG the region has for this segment.
    pub fn room_for(&self, segment: &str) -> usize {
        if self.loaded && self.segments.contains(&segment) { self.addresses.len() } else { 0 }
    }
}

pub(crate) fn check_apart(regions: &[Region]) -> Result<(), Error> {
    for (index, one) in regions.iter().enumerate() {
        let (start, end) = (one.addresses.start, one.addresses.end);
        if end > 0x1_0000 {
            return Err(Error::Layout(format!("region {} ends beyond $FFFF", one.name)));
        }
        if let Some(other) = regions[..index]
            .iter()
            .find(|r| !one.is_spare && r.addresses.start < end && start < r.addresses.end)
        {
            return Err(Error::Layout(format!("regions {} and {} overlap", other.name, one.name)));
        }
    }
    Ok(())
}
