//! Sums of multiples of nodes, kept open so that they can be regrouped before any code is chosen.

use num_integer::Integer;
use rpg64_language::Range;

use crate::graph::{Graph, Node};

/// Below this, no regrouping of a sum can wrap.
const MAX_SIZE: i128 = 1 << 60;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Linear {
    /// Each node once, in order, with a factor that is not 0.
    pub terms: Vec<(Node, i64)>,
    pub constant: i64,
}

impl Linear {
    pub fn constant(constant: i64) -> Self {
        Self { terms: Vec::new(), constant }
    }

    pub fn of(graph: &Graph, node: Node) -> Self {
        graph.known(node).map_or_else(|| Self::multiple(node, 1), Self::constant)
    }

    pub fn multiple(node: Node, factor: i64) -> Self {
        Self { terms: vec![(node, factor)], constant: 0 }
    }

    pub fn known(&self) -> Option<i64> {
        self.terms.is_empty().then_some(self.constant)
    }

    pub fn only_term(&self) -> Option<(Node, i64)> {
        (self.terms.len() == 1).then(|| self.terms[0])
    }

    /// Changes every factor, and drops the terms that this makes 0.
    pub fn map(&self, factor: impl Fn(i64) -> i64, constant: i64) -> Self {
        let terms = self.terms.iter().map(|&(node, old)| (node, factor(old)));
        Self { terms: terms.filter(|(_, factor)| *factor != 0).collect(), constant }
    }

    pub fn with_constant(&self, constant: i64) -> Self {
        Self { terms: self.terms.clone(), constant }
    }

    pub fn offset(&self, by: i64) -> Self {
        self.with_constant(self.constant.wrapping_add(by))
    }

    pub fn times(&self, by: i64) -> Self {
        self.map(|factor| factor.wrapping_mul(by), self.constant.wrapping_mul(by))
    }

    pub fn plus(&self, other: &Self) -> Self {
        let mut sum = self.offset(other.constant);
        for &(node, factor) in &other.terms {
            match sum.terms.binary_search_by_key(&node, |term| term.0) {
                Ok(place) => sum.terms[place].1 = sum.terms[place].1.wrapping_add(factor),
                Err(place) => sum.terms.insert(place, (node, factor)),
            }
        }
        sum.terms.retain(|(_, factor)| *factor != 0);
        sum
    }

    pub fn minus(&self, other: &Self) -> Self {
        self.plus(&other.times(-1))
    }

    /// The sum with `value` in the place of `node`.
    pub fn substituted(&self, node: Node, value: &Self) -> Self {
        match self.terms.iter().find(|term| term.0 == node) {
            Some(&(_, factor)) => self.minus(&Self::multiple(node, factor)).plus(&value.times(factor)),
            None => self.clone(),
        }
    }

    /// How many times the terms of `part` are among these, if they all are so equally often.
    pub fn times_holding(&self, part: &Self) -> Option<i64> {
        let factor_of = |node: Node| self.terms.iter().find(|term| term.0 == node).map(|term| term.1);
        let &(first, factor) = part.terms.first()?;
        let times = factor_of(first)?.checked_div(factor)?;
        part.terms.iter().all(|&(node, factor)| factor_of(node) == factor.checked_mul(times)).then_some(times)
    }

    /// The greatest common divisor of the factors, or 0 if there are none.
    pub fn common_factor(&self) -> i64 {
        self.terms.iter().fold(0, |common, (_, factor)| common.gcd(factor))
    }

    /// Divides by a factor of every term. The constant is rounded down.
    pub fn divided(&self, by: i64) -> Self {
        self.map(|factor| factor / by, self.constant.div_euclid(by))
    }

    /// The terms that are added and those that are subtracted, without the constant.
    pub fn sides(&self) -> (Self, Self) {
        (self.map(|factor| factor.max(0), 0), self.map(|factor| (-factor).max(0), 0))
    }

    /// Only for a sum that `is_modest`.
    pub fn range(&self, graph: &Graph) -> Range {
        self.terms.iter().fold(Range::only(self.constant), |sum, &(node, factor)| {
            let term = graph.range(node).corners(Range::only(factor), |a, b| a * b);
            sum.corners(term, |a, b| a + b)
        })
    }

    /// Arithmetic on sums wraps as the graph's does. A modest sum has its true value all the same.
    pub fn is_modest(&self, graph: &Graph) -> bool {
        let size = |&(node, factor): &(Node, i64)| i128::from(factor).abs() << graph.range(node).bits();
        self.terms.iter().map(size).fold(i128::from(self.constant).abs(), i128::saturating_add) < MAX_SIZE
    }
}
