//! Makes a program smaller before it is placed, whether its code was compiled or written by hand.
//!
//! Only cold procedures get slower. Every global label stays, and still leads to code or data that
//! does what it did. A local label goes if its code goes.
//!
//! | Module | Saves |
//! |---|---|
//! | `jumps` | `jsr` before `rts`, jumps to `rts`, and code that nothing reaches |
//! | `twins` | A procedure that is the end of another |
//! | `tables` | A table that is part of another |
//! | `repeats` | In cold procedures, code that also stands elsewhere |
//! | `order` | Jumps, by putting procedures next to each other |

mod body;
mod jumps;
mod order;
mod repeats;
mod stack;
mod tables;
mod tokens;
mod twins;

use crate::Program;
use body::Bodies;

/// A later round finds repeats that contain calls of an earlier round's subroutines.
const ROUNDS: usize = 2;

impl Program {
    /// Works on the pieces of `segments`, which must be read-only and always in memory together.
    /// A piece may end up in another of them.
    pub fn shrunk(self, segments: &[&str]) -> Self {
        let Self { sources, symbols, pieces, .. } = self;
        let mut bodies = Bodies::new(std::sync::Arc::unwrap_or_clone(pieces), &symbols, segments);
        tables::merge(&mut bodies);
        jumps::shorten(&mut bodies);
        twins::merge(&mut bodies);
        for _ in 0..ROUNDS {
            if !repeats::share(&mut bodies) {
                break;
            }
            jumps::shorten(&mut bodies);
        }
        let mut pieces = Vec::new();
        let mut runs = Vec::new();
        for run in order::arrange(bodies) {
            runs.push(pieces.len()..pieces.len() + run.len());
            pieces.extend(run.into_iter().map(body::Body::into_piece));
        }
        Self { sources, symbols, pieces: pieces.into(), runs }
    }
}
