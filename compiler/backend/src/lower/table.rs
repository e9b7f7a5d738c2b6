//! Turns a function of few input values into a table, computed by the reference and confirmed by `estimate`.

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::ToPrimitive;
use rpg64_language::formula::Expr;
use rpg64_language::reference::{self, Dice, Real};

use super::Input;
use super::approximate::unit;
use super::estimate::{Bounds, estimate};
use super::value::{Error, Lowered, Numbers, TooWide, float};
use crate::graph::{Binary, Callee, Node};

const MAX_ENTRIES: u64 = 1024;
/// What an index register reaches.
const PAGE: usize = 256;
const MAX_DENOMINATOR_BITS: u64 = 32;

/// The values of an expression for every combination of the inputs it reads.
pub struct Table {
    inputs: Vec<usize>,
    entries: Vec<Real>,
}

fn inputs_read(expr: &Expr, inputs: &[Input]) -> Vec<usize> {
    (0..inputs.len()).filter(|index| expr.reads(&inputs[*index].name)).collect()
}

fn combinations(read: &[usize], inputs: &[Input]) -> u64 {
    read.iter().fold(1, |count, index| count.saturating_mul(inputs[*index].range.count()))
}

/// If the two disagree there is no table. The formula is then worked out on the 6502, where verification sets
/// it against the reference and shows the mistake.
fn confirmed(entry: Real, bounds: Bounds) -> Lowered<Real> {
    let is_within = entry.snapped().to_f64().is_some_and(|value| bounds.contains(value));
    debug_assert!(is_within, "the reference gives {}, which is outside {bounds:?}", entry.value);
    if is_within { Ok(entry) } else { Err(TooWide) }
}

impl Table {
    pub fn suits(expr: &Expr, inputs: &[Input]) -> bool {
        !expr.rolls_dice() && combinations(&inputs_read(expr, inputs), inputs) <= MAX_ENTRIES
    }

    /// The first input counts fastest.
    pub fn of(expr: &Expr, inputs: &[Input]) -> Lowered<Self> {
        let read = inputs_read(expr, inputs);
        let entry = |number: u64| {
            let value_of = |name: &str| {
                let Some(place) = read.iter().position(|index| inputs[*index].name == name) else { return 0 };
                let range = inputs[read[place]].range;
                range.low + (number / combinations(&read[..place], inputs) % range.count()).cast_signed()
            };
            let entry = reference::evaluate(expr, &value_of, &mut Dice(0)).map_err(|_| TooWide)?;
            confirmed(entry, estimate(expr, &value_of))
        };
        let entries = (0..combinations(&read, inputs)).map(entry).collect::<Lowered<_>>()?;
        Ok(Self { inputs: read, entries })
    }

    fn common_denominator(&self) -> Option<BigInt> {
        self.entries.iter().try_fold(BigInt::from(1), |common, entry| {
            Some(common.lcm(entry.value.denom()))
                .filter(|common| entry.exact && common.bits() <= MAX_DENOMINATOR_BITS)
        })
    }
}

impl Numbers {
    pub fn look_up(&mut self, table: &Table, inputs: &[Input]) -> Lowered {
        let (scale, error) = match table.common_denominator() {
            Some(denominator) => (BigRational::new(1.into(), denominator), 0.0),
            None => (unit(self.places), float(&unit(self.places))),
        };
        let numerators =
            table.entries.iter().map(|entry| (&entry.value / &scale).round().to_i64().ok_or(TooWide));
        let numerators = numerators.collect::<Lowered<Vec<_>>>()?;
        let mut index = self.graph.constant(0);
        for &input in table.inputs.iter().rev() {
            let range = inputs[input].range;
            let value = self.graph.input(input, range);
            let offset = self.graph.with_constant(Binary::Subtract, value, range.low);
            let row = self.graph.with_constant(Binary::Multiply, index, range.count().cast_signed());
            index = self.graph.add(row, offset);
        }
        let entry = self.paged_lookup(&numerators, index);
        let value = self.scaled(entry, scale);
        self.finish(value.with_error(Error { size: error, jumps: false }))
    }

    /// `index` is below the table's length, or negative where the result goes unused.
    fn paged_lookup(&mut self, entries: &[i64], index: Node) -> Node {
        let (page, rest) = entries.split_at(entries.len().min(PAGE));
        let in_page = self.graph.at_least(index, 0);
        let in_page = self.graph.at_most(in_page, page.len() as i64 - 1);
        let here = self.graph.call(Callee::Lookup { first: 0, entries: page.into() }, &[in_page]);
        if rest.is_empty() {
            return here;
        }
        let is_here = self.graph.with_constant(Binary::Less, index, PAGE as i64);
        let later_index = self.graph.with_constant(Binary::Subtract, index, PAGE as i64);
        let later = self.paged_lookup(rest, later_index);
        self.graph.select(is_here, here, later)
    }
}
