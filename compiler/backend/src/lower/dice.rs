//! `rand`, `chance` and dice such as `4d6kh3`.
//!
//! A die with one face draws nothing, nor does a chance of 0. That is how dice in an arm that is
//! not taken are skipped, with no branch in the graph.

use rpg64_language::Range;
use rpg64_language::formula::Pool;

use super::choice::condition;
use super::roots::Numerator;
use super::rounding::Rounding;
use super::value::{Bounds, Error, Lowered, Numbers, TooWide, Value};
use crate::graph::{Binary, Callee, Node};

/// What decides whether dice are rolled at this point of a formula, and with what result.
pub struct Reach {
    /// True when the lazy operators around this point lead here.
    pub guard: Value,
    /// An approximation has steered some dice, so later ones may differ from the reference's.
    pub astray: bool,
}

impl Numbers {
    pub fn rand(&mut self, a: &Value, b: &Value, reach: &mut Reach) -> Lowered {
        let (smaller, larger) = (self.min(a, b)?, self.max(a, b)?);
        let (low, high) = (self.round(&smaller, Rounding::Up)?, self.round(&larger, Rounding::Down)?);
        let span = self.subtract(&high, &low)?;
        let faces = self.terms(&span)?.0.whole;
        let faces = self.graph.at_least(faces, 0);
        let faces = self.guarded(faces, span.error, reach);
        let roll = self.graph.call(Callee::Roll, &[faces]);
        let roll = self.whole(roll);
        let sum = self.add(&low, &roll)?;
        let possible = Bounds { low: low.bounds.low.clone(), ..low.bounds.hull(&high.bounds) };
        let error = if reach.astray {
            Error { size: possible.span() + 2.0 * span.error.size, jumps: true }
        } else {
            sum.error
        };
        self.finish(Value { bounds: sum.bounds.intersect(&possible), error, ..sum })
    }

    pub fn pool(&mut self, pool: Pool, reach: &mut Reach) -> Lowered {
        let (kept, dropped) = (usize::from(pool.kept), usize::from(pool.count - pool.kept));
        // Only the smaller of the two groups has to be sorted out.
        let tracks_kept = kept <= dropped;
        let tracks_highest = pool.keeps_highest == tracks_kept;
        // Each die counts from 0 here.
        let highest_face = self.graph.constant(i64::from(pool.faces) - 1);
        let highest_face = self.guarded(highest_face, Error::default(), reach);
        let (mut extremes, mut others) = (Vec::new(), self.graph.constant(0));
        for _ in 0..pool.count {
            let die = self.graph.call(Callee::Roll, &[highest_face]);
            let left_over = self.sort_into(&mut extremes, die, tracks_highest);
            if extremes.len() < kept.min(dropped) {
                extremes.push(left_over);
            } else {
                others = self.graph.add(others, left_over);
            }
        }
        let summed = if tracks_kept { extremes } else { vec![others] };
        let sum = summed.into_iter().fold(self.graph.constant(0), |sum, die| self.graph.add(sum, die));
        let most = i64::from(pool.kept) * (i64::from(pool.faces) - 1);
        let sum = self.graph.assume(sum, Range::new(0, most));
        let sum = self.graph.with_constant(Binary::Add, sum, pool.kept.into());
        let error = if reach.astray { Error { size: most as f64, jumps: true } } else { Error::default() };
        Ok(self.whole(sum).with_error(error))
    }

    /// Leaves the highest, or the lowest, of `extremes` and `die` in `extremes`. Gives the one left over.
    fn sort_into(&mut self, extremes: &mut [Node], mut die: Node, keeps_highest: bool) -> Node {
        for extreme in extremes {
            let (low, high) = (self.graph.min(*extreme, die), self.graph.max(*extreme, die));
            (*extreme, die) = if keeps_highest { (high, low) } else { (low, high) };
        }
        die
    }

    pub fn chance(&mut self, percent: &Value, reach: &mut Reach) -> Lowered {
        let hundred = self.integer(100);
        let odds = self.fitted([percent], |numbers, [percent]| {
            let odds = numbers.divide(percent, &hundred)?;
            matches!(numbers.terms(&odds)?, (Numerator { root: None, .. }, _)).then_some(odds).ok_or(TooWide)
        })?;
        let (numerator, denominator) = self.terms(&odds)?;
        let numerator = self.graph.at_least(numerator.whole, 0);
        let error = self.jump(odds.error, 1.0);
        let numerator = self.guarded(numerator, error, reach);
        let outcome = self.graph.call(Callee::Chance, &[numerator, denominator]);
        Ok(self.whole(outcome).with_error(Error { size: u8::from(reach.astray).into(), jumps: reach.astray }))
    }

    fn guarded(&mut self, node: Node, error: Error, reach: &mut Reach) -> Node {
        reach.astray |= !error.is_none() || !reach.guard.error.is_none();
        let zero = self.graph.constant(0);
        self.graph.select(condition(&reach.guard), node, zero)
    }
}
