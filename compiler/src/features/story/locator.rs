//! Finds which of many pieces an address lies in, since the rules know texts and steps only by their addresses.

use std::collections::BTreeMap;
use std::sync::{PoisonError, RwLock};

use rpg64_language::rules::Addresses;

pub struct Piece {
    pub label: String,
    pub bytes: usize,
}

pub struct Found {
    /// Its place among those that the locator was given.
    pub piece: usize,
    pub offset: usize,
}

#[derive(Default)]
pub struct Locator {
    pieces: Vec<Piece>,
    /// As the latest program had them. A story may be linked again, so each answer is checked.
    by_start: RwLock<BTreeMap<u16, usize>>,
}

impl Locator {
    pub fn new(pieces: impl IntoIterator<Item = Piece>) -> Self {
        Self { pieces: pieces.into_iter().collect(), by_start: RwLock::default() }
    }

    pub fn find(&self, addresses: &Addresses, address: u16) -> Option<Found> {
        let search = |by_start: &BTreeMap<u16, usize>| {
            let (&start, &piece) = by_start.range(..=address).next_back()?;
            let Piece { label, bytes } = &self.pieces[piece];
            let offset = usize::from(address - start);
            (offset < *bytes && addresses.of(label) == Some(start)).then_some(Found { piece, offset })
        };
        let remembered = search(&self.by_start.read().unwrap_or_else(PoisonError::into_inner));
        remembered.or_else(|| {
            let numbered = self.pieces.iter().enumerate();
            let linked = numbered.filter_map(|(number, piece)| Some((addresses.of(&piece.label)?, number)));
            let mut by_start = self.by_start.write().unwrap_or_else(PoisonError::into_inner);
            *by_start = linked.collect();
            search(&by_start)
        })
    }
}
