//! What some sources define and refer to, for a compiler that has to fit its code in beside them.

use std::collections::BTreeSet;

use crate::gather::{Gathered, gather};
use crate::{Code, Error, Source, slot};

/// A procedure, table or variable.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outline {
    pub name: String,
    pub segment: String,
    /// `None` if it has instructions, whose size only linking settles.
    pub size: Option<usize>,
    pub is_cold: bool,
    /// The other pieces that it names, also through constants, and names that nothing defines.
    pub refers_to: BTreeSet<String>,
    /// With `.if` and `.repeat` carried out, and `@label` spelt `NAME__label`.
    pub code: Code,
}

/// Every piece, used or not. Only the constants of `.if`, `.repeat`, `.res` and `.assert` must be defined.
pub fn outline(sources: &[Source]) -> Result<Vec<Outline>, Error> {
    let Gathered { pieces, symbols } = gather(sources)?;
    let outlines = pieces.iter().map(|piece| {
        let mut refers_to = BTreeSet::new();
        for expr in piece.expressions() {
            symbols.each_label(expr, &mut |label| {
                let owner = symbols.piece_of(label).map_or(label, |owner| &pieces[owner].name);
                refers_to.insert(owner.to_string());
            });
        }
        refers_to.remove(&*piece.name);
        let is_plain = piece.statements().all(|statement| statement.instruction().is_none());
        let size = piece.statements().map(|statement| slot::size(statement, false)).sum();
        Outline {
            name: piece.name.to_string(),
            segment: piece.segment.to_string(),
            size: is_plain.then_some(size),
            is_cold: piece.is_cold,
            refers_to,
            code: Code(piece.statements().cloned().collect()),
        }
    });
    Ok(outlines.collect())
}
