//! Lowers a formula over real numbers to integer expressions.

mod approximate;
mod arithmetic;
mod choice;
mod dice;
mod estimate;
mod power;
mod roots;
mod rounding;
mod table;
mod value;
mod walk;

use rpg64_language::Range;
use rpg64_language::formula::{Expr, Fault};

use crate::graph::Function;
pub use walk::denominator;

/// The aim for every approximation.
pub const TARGET_ERROR: f64 = 1.0 / 256.0;
/// The binary places to try, cheapest first.
const PLACES: [u32; 5] = [10, 16, 24, 32, 40];

/// A name that a formula may read, and the whole numbers it may stand for.
#[derive(Clone, Debug)]
pub struct Input {
    pub name: String,
    pub range: Range,
}

/// How far an inexact formula may stray.
#[derive(Clone, Copy, Debug)]
pub struct Approximation {
    /// The largest error of a value at the moment it is rounded or compared.
    pub drift: f64,
    /// The error of the result before its last rounding. An inner `floor` or comparison that goes
    /// the other way makes it larger than `drift`.
    pub error: f64,
}

/// Gives a function whose result is the formula's value, rounded half away from zero.
pub fn lower(expr: &Expr, inputs: &[Input]) -> Result<(Function, Option<Approximation>), Fault> {
    let mut tables = walk::Tables::default();
    let drift = |attempt: &Result<(Function, Option<Approximation>), Fault>| match attempt {
        Ok((_, approximation)) => approximation.map_or(0.0, |approximation| approximation.drift),
        Err(_) => f64::INFINITY,
    };
    let mut best = walk::lower_at(expr, inputs, PLACES[0], &mut tables);
    for places in &PLACES[1..] {
        if drift(&best) <= TARGET_ERROR {
            break;
        }
        let attempt = walk::lower_at(expr, inputs, *places, &mut tables);
        if drift(&attempt) < drift(&best) {
            best = attempt;
        }
    }
    best
}
