//! Parts: code and data that are linked at fixed addresses, but are not always in memory.
//!
//! A segment belongs to a part by [`Region::part`]. Nothing is relocated when a part is loaded.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::code::Statement;
use crate::region::Contents;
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
    for part in regions {
        let Contents::Part { loaders } = &part.contents else { continue };
        check_sole_owner(part, regions)?;
        let (inside, outside): (Vec<_>, Vec<_>) =
            program.pieces.iter().partition(|piece| part.rank_of(&piece.segment).is_some());
        let owners: FxHashMap<_, _> = inside
            .iter()
            .flat_map(|piece| {
                piece.statements().filter_map(Statement::label).map(move |label| (label, piece))
            })
            .collect();
        for piece in outside.iter().filter(|piece| !loaders.iter().any(|name| *name == *piece.name)) {
            for item in &piece.items {
                let mut absent = None;
                for expr in item.statement.expressions() {
                    program.symbols.each_label(expr, &mut |label| absent = absent.or(owners.get(label)));
                }
                if let Some(target) = absent {
                    let message = format!(
                        "`{}` refers to `{}`, but part {} may be absent",
                        piece.name, target.name, part.name
                    );
                    return Err(program.error(piece, item, message));
                }
            }
        }
    }
    Ok(())
}

/// A piece's segment alone must say whether it can be absent.
fn check_sole_owner(part: &Region, regions: &[Region]) -> Result<(), Error> {
    let takers = |segment: &str| regions.iter().filter(|region| region.rank_of(segment).is_some()).count();
    match part.segments.iter().find(|segment| takers(segment) > 1) {
        Some(segment) => {
            Err(Error::Layout(format!("segment {segment} is in part {} and in another region", part.name)))
        }
        None => Ok(()),
    }
}
