//! The pieces of some sources that are in use, before they have addresses.

use std::ops::Range;
use std::sync::Arc;

use crate::code::Statement;
use crate::expr::{Expr, Name};
use crate::gather::{Gathered, gather};
use crate::symbols::Symbols;
use crate::{Error, Source};

/// What the linker keeps or drops as a whole. Its first item is its label.
#[derive(Clone, Debug)]
pub struct Piece {
    pub name: Name,
    pub segment: Name,
    /// The number of its source.
    pub source: usize,
    pub is_cold: bool,
    pub items: Vec<Item>,
}

#[derive(Clone, Debug)]
pub struct Item {
    pub statement: Statement,
    /// `None` for what the linker wrote itself.
    pub origin: Option<Origin>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Origin {
    pub source: usize,
    pub line: usize,
}

impl Item {
    pub fn made(statement: Statement) -> Self {
        Self { statement, origin: None }
    }
}

impl Piece {
    pub fn statements(&self) -> impl DoubleEndedIterator<Item = &Statement> {
        self.items.iter().map(|item| &item.statement)
    }

    pub fn expressions(&self) -> impl Iterator<Item = &Expr> {
        self.statements().flat_map(Statement::expressions)
    }
}

/// It can be linked into several layouts. Copies share their contents.
#[derive(Clone, Debug)]
pub struct Program {
    pub(crate) sources: Arc<[Source]>,
    pub(crate) symbols: Arc<Symbols>,
    pub(crate) pieces: Arc<Vec<Piece>>,
    /// Divides the pieces into the runs that must lie together, in their order.
    pub(crate) runs: Vec<Range<usize>>,
}

impl Program {
    /// Keeps the pieces that `roots` name, and all that they refer to.
    pub fn new(sources: &[Source], roots: &[&str]) -> Result<Self, Error> {
        let Gathered { mut pieces, symbols } = gather(sources)?;
        if let Some(root) = roots.iter().find(|root| symbols.get(root).is_none()) {
            return Err(Error::Layout(format!("`{root}` is not defined")));
        }
        let mut is_kept = reachable(&pieces, &symbols, roots).into_iter();
        pieces.retain(|_| is_kept.next() == Some(true));
        let runs = (0..pieces.len()).map(|piece| piece..piece + 1).collect();
        Ok(Self { sources: sources.into(), symbols: symbols.into(), pieces: pieces.into(), runs })
    }

    pub(crate) fn error(&self, piece: &Piece, item: &Item, message: String) -> Error {
        match item.origin {
            Some(Origin { source, line }) => self.sources[source].error(line, message),
            None => Error::Layout(format!("in `{}`: {message}", piece.name)),
        }
    }
}

/// For each piece, whether the roots reach it.
fn reachable(pieces: &[Piece], symbols: &Symbols, roots: &[&str]) -> Vec<bool> {
    let mut is_kept = vec![false; pieces.len()];
    let mut pending = Vec::new();
    for root in roots {
        symbols.each_label(&Expr::from(*root), &mut |label| pending.extend(symbols.piece_of(label)));
    }
    while let Some(piece) = pending.pop() {
        if !std::mem::replace(&mut is_kept[piece], true) {
            for expr in pieces[piece].expressions() {
                symbols.each_label(expr, &mut |label| pending.extend(symbols.piece_of(label)));
            }
        }
    }
    is_kept
}
