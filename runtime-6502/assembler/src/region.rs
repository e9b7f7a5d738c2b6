//! The stretches of memory that a program may be linked into.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::Error;

/// A stretch of memory, filled with its segments in the order given.
///
/// The linker defines `__NAME_LAST__` as the first address that the region `NAME` leaves free.
#[derive(Clone, Debug)]
pub struct Region {
    pub(crate) name: String,
    pub(crate) addresses: Range<usize>,
    pub(crate) segments: Vec<String>,
    pub(crate) contents: Contents,
    pub(crate) is_spare: bool,
    pub(crate) is_fixed: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Contents {
    Variables,
    /// Loaded with the PRG, and there ever after.
    Resident,
    Part {
        loaders: BTreeSet<String>,
    },
}

impl Region {
    /// A region whose bytes are part of the PRG.
    pub fn loaded(name: &str, addresses: Range<usize>, segments: &[&str]) -> Self {
        Self::of(Contents::Resident, name, addresses, segments)
    }

    /// A loaded region for the segment of the same name, which may write to itself. It must lie within another
    /// loaded region, which makes way for it.
    pub fn fixed(name: &str, addresses: Range<usize>) -> Self {
        Self { is_fixed: true, ..Self::loaded(name, addresses, &[name]) }
    }

    pub fn size(&self) -> usize {
        self.addresses.len()
    }

    /// A region of working memory, which takes `.res` only.
    pub fn working(name: &str, addresses: Range<usize>, segments: &[&str]) -> Self {
        Self::of(Contents::Variables, name, addresses, segments)
    }

    /// A region that is not in the PRG, but is brought into its `window` while the program runs.
    /// Other parts may have the same window.
    ///
    /// Outside it, only the pieces named in `loaders` may refer to it. They answer for its presence.
    pub fn part(name: &str, window: Range<usize>, segments: &[&str], loaders: &[&str]) -> Self {
        Self::of(Contents::Part { loaders: owned(loaders).into_iter().collect() }, name, window, segments)
    }

    fn of(contents: Contents, name: &str, addresses: Range<usize>, segments: &[&str]) -> Self {
        Self {
            name: name.to_owned(),
            addresses,
            segments: owned(segments),
            contents,
            is_spare: false,
            is_fixed: false,
        }
    }

    /// The region takes pieces of its segments only when they overflow the others, and those of its
    /// first segment first. It may lie within an earlier region, whose bytes it then replaces.
    pub fn spare(self) -> Self {
        Self { is_spare: true, ..self }
    }

    /// How many bytes of the PRG the region has for this segment.
    pub fn room_for(&self, segment: &str) -> usize {
        let has_room = self.contents == Contents::Resident && self.rank_of(segment).is_some();
        if has_room { self.addresses.len() } else { 0 }
    }

    /// The place of a segment among those that the region takes.
    pub(crate) fn rank_of(&self, segment: &str) -> Option<usize> {
        self.segments.iter().position(|own| own == segment)
    }

    pub(crate) fn is_part(&self) -> bool {
        matches!(self.contents, Contents::Part { .. })
    }

    pub(crate) fn has_loader(&self, piece: &str) -> bool {
        matches!(&self.contents, Contents::Part { loaders } if loaders.contains(piece))
    }

    fn clashes_with(&self, earlier: &Self) -> bool {
        let overlaps =
            earlier.addresses.start < self.addresses.end && self.addresses.start < earlier.addresses.end;
        let may_overlap = match (self.is_part(), earlier.is_part()) {
            (false, false) => self.is_spare,
            (one, other) => one && other,
        };
        overlaps && !may_overlap
    }
}

fn owned(names: &[&str]) -> Vec<String> {
    names.iter().map(|name| (*name).to_owned()).collect()
}

/// Cuts each fixed region out of the one that it lies in. What is left above it is spare, and takes all of that
/// one's segments but the first, unless that one was spare itself. A region for one segment alone is never cut.
pub fn around_the_fixed(regions: &[Region]) -> Result<Vec<Region>, Error> {
    let (fixed, mut regions): (Vec<_>, Vec<_>) = regions.iter().cloned().partition(|region| region.is_fixed);
    for own in fixed {
        let Range { start, end } = own.addresses;
        let overlaps = |other: &Region| other.addresses.start < end && start < other.addresses.end;
        let may_be_cut = |other: &Region| other.contents == Contents::Resident && other.segments.len() > 1;
        let holds_it = |other: &Region| other.addresses.start <= start && end <= other.addresses.end;
        let other = regions.iter().find(|other| overlaps(other) && !may_be_cut(other));
        let Some(place) = regions.iter().position(holds_it).filter(|_| other.is_none()) else {
            let other = other.map(|other| other.name.clone());
            return Err(Error::Clash { region: own.name, addresses: own.addresses, other });
        };
        let host = &mut regions[place];
        let segments = host.segments[usize::from(!host.is_spare)..].to_vec();
        let above = Region { addresses: end..host.addresses.end, segments, ..host.clone() }.spare();
        host.addresses.end = start;
        regions.splice(place + 1..place + 1, [own, above]);
    }
    Ok(regions)
}

pub fn check_apart(regions: &[Region]) -> Result<(), Error> {
    for (index, one) in regions.iter().enumerate() {
        if one.addresses.end > 0x1_0000 {
            return Err(Error::Layout(format!("region {} ends beyond $FFFF", one.name)));
        }
        if let Some(other) = regions[..index].iter().find(|earlier| one.clashes_with(earlier)) {
            return Err(Error::Layout(format!("regions {} and {} overlap", other.name, one.name)));
        }
    }
    Ok(())
}
