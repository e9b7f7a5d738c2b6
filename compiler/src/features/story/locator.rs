//! Finds which of many pieces an address lies in, since the rules know texts and steps only by their addresses.

use std::collections::BTreeMap;
use std::sync::{PoisonError, RwLock};

use rpg64_language::rules::Interpreter;

use crate::features::parts::{PartNumber, RESIDENT, present};

pub struct Piece {
    pub label: String,
    pub part: PartNumber,
    pub bytes: usize,
}

pub struct Found {
    /// Its place among those that the locator was given.
    pub piece: usize,
    pub offset: usize,
}

/// The pieces by their parts and first addresses.
type Starts = BTreeMap<(PartNumber, u16), usize>;

#[derive(Default)]
pub struct Locator {
    pieces: Vec<Piece>,
    /// As the latest program had them. A story may be linked again, so each answer is checked.
    starts: RwLock<Starts>,
}

impl Locator {
    pub fn new(pieces: impl IntoIterator<Item = Piece>) -> Self {
        Self { pieces: pieces.into_iter().collect(), starts: RwLock::default() }
    }

    /// Among those that are resident, or in the part that is present.
    pub fn find(&self, rules: &Interpreter, address: u16) -> Option<Found> {
        let addresses = rules.addresses();
        let search_part = |starts: &Starts, part: PartNumber| {
            let (&(_, start), &piece) = starts.range((part, 0)..=(part, address)).next_back()?;
            let Piece { label, bytes, .. } = &self.pieces[piece];
            let offset = usize::from(address - start);
            (offset < *bytes && addresses.of(label) == Some(start)).then_some(Found { piece, offset })
        };
        let search =
            |starts: &Starts| search_part(starts, RESIDENT).or_else(|| search_part(starts, present(rules)));
        let remembered = search(&self.starts.read().unwrap_or_else(PoisonError::into_inner));
        remembered.or_else(|| {
            let numbered = self.pieces.iter().enumerate();
            let linked = numbered
                .filter_map(|(number, piece)| Some(((piece.part, addresses.of(&piece.label)?), number)));
            let mut starts = self.starts.write().unwrap_or_else(PoisonError::into_inner);
            *starts = linked.collect();
            search(&starts)
        })
    }
}
