//! Parts: code and data that are linked at fixed addresses, but are not always in memory.
//!
//! A segment belongs to a part by [`Region::part`]. Nothing is relocated when a part is loaded.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::code::Statement;
use crate::program::Piece;
use crate::{Error, Program, Region};

/// The bytes of a part, and where they belong.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Part {
    pub name: String,
    pub address: u16,
    pub bytes: Vec<u8>,
}

impl Part {
    /// What nothing may write to while the part is present.
    pub fn addresses(&self) -> Range<usize> {
        usize::from(self.address)..usize::from(self.address) + self.bytes.len()
    }
}

/// Refuses any reference to a part that may be absent when the reference is used.
pub fn check_references(program: &Program, regions: &[Region]) -> Result<(), Error> {
    let parts = parts_by_segment(regions)?;
    let part_of = |piece: &Piece| parts.get(&*piece.segment).copied();
    let mut owners = FxHashMap::default();
    for piece in &*program.pieces {
        let Some(part) = part_of(piece) else { continue };
        owners.extend(piece.statements().filter_map(Statement::label).map(|label| (label, (piece, part))));
    }
    if owners.is_empty() {
        return Ok(());
    }
    for piece in &*program.pieces {
        let own_part = part_of(piece).map(|part| &part.name);
        let may_be_absent = |part: &Region| own_part != Some(&part.name) && !part.has_loader(&piece.name);
        for item in &piece.items {
            let mut absent = None;
            for expr in item.statement.expressions() {
                program.symbols.each_label(expr, &mut |label| {
                    absent = absent.or(owners.get(label).filter(|(_, part)| may_be_absent(part)));
                });
            }
            if let Some((target, part)) = absent {
                let message = format!(
                    "`{}` refers to `{}`, but part {} may be absent",
                    piece.name, target.name, part.name
                );
                return Err(program.error(piece, item, message));
            }
        }
    }
    Ok(())
}

/// A piece's segment alone must say whether it can be absent.
fn parts_by_segment(regions: &[Region]) -> Result<FxHashMap<&str, &Region>, Error> {
    let takers = |segment: &str| regions.iter().filter(|region| region.rank_of(segment).is_some()).count();
    let mut parts = FxHashMap::default();
    for part in regions.iter().filter(|region| region.is_part()) {
        for segment in &part.segments {
            if takers(segment) > 1 {
                let message = format!("segment {segment} is in part {} and in another region", part.name);
                return Err(Error::Layout(message));
            }
            parts.insert(segment.as_str(), part);
        }
    }
    Ok(parts)
}
