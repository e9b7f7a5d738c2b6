//! Numerators with a square root in them, which stays unevaluated so that it is rounded and compared exactly.

use super::value::{Lowered, MAX_NUMERATOR_BITS, Numbers, TooWide};
use crate::graph::{Binary, Callee, Node};

/// `factor * sqrt(square)`. The factor may have either sign, and the square of the whole fits a numerator.
#[derive(Clone, Copy, Debug)]
pub struct Root {
    pub factor: Node,
    pub square: Node,
}

/// `whole + root`.
#[derive(Clone, Copy, Debug)]
pub struct Numerator {
    pub whole: Node,
    pub root: Option<Root>,
}

impl From<Node> for Numerator {
    fn from(whole: Node) -> Self {
        Self { whole, root: None }
    }
}

impl Numbers {
    pub fn with_root(&mut self, whole: Node, root: Root) -> Lowered<Numerator> {
        let [factor, square] = [root.factor, root.square].map(|node| self.graph.range(node));
        if Binary::Multiply.range(Binary::Multiply.range(factor, factor), square).bits() > MAX_NUMERATOR_BITS
        {
            return Err(TooWide);
        }
        Ok(Numerator { whole, root: (factor.constant() != Some(0)).then_some(root) })
    }

    /// The root, if a numerator is nothing else.
    pub fn lone_root(&self, numerator: Numerator) -> Option<Root> {
        numerator.root.filter(|_| self.graph.known(numerator.whole) == Some(0))
    }

    /// The square of a root, with its factor.
    pub fn squared(&mut self, root: Root) -> Node {
        let size = self.graph.abs(root.factor);
        let factor = self.graph.binary(Binary::Multiply, size, size);
        self.graph.binary(Binary::Multiply, root.square, factor)
    }

    pub fn negated(&mut self, Numerator { whole, root }: Numerator) -> Numerator {
        let root = root.map(|root| Root { factor: self.graph.negate(root.factor), ..root });
        Numerator { whole: self.graph.negate(whole), root }
    }

    pub fn times(&mut self, numerator: Numerator, factor: Node) -> Lowered<Numerator> {
        let whole = self.product(numerator.whole, factor)?;
        let Some(root) = numerator.root else { return Ok(whole.into()) };
        let factor = self.product(root.factor, factor)?;
        self.with_root(whole, Root { factor, ..root })
    }

    pub fn sum(&mut self, x: Numerator, y: Numerator) -> Lowered<Numerator> {
        let whole = self.graph.add(x.whole, y.whole);
        match (x.root, y.root) {
            (Some(p), Some(q)) if p.square == q.square => {
                let factor = self.graph.add(p.factor, q.factor);
                self.with_root(whole, Root { factor, ..p })
            }
            (Some(_), Some(_)) => Err(TooWide),
            (p, q) => Ok(Numerator { whole, root: p.or(q) }),
        }
    }

    pub fn product_of(&mut self, x: Numerator, y: Numerator) -> Lowered<Numerator> {
        match (x.root, y.root) {
            (_, None) => self.times(x, y.whole),
            (None, _) => self.times(y, x.whole),
            (Some(p), Some(q)) if p.square == q.square => {
                // The second root times the first numerator: its whole part and its root change places.
                let turned = Numerator {
                    whole: self.product(p.factor, p.square)?,
                    root: Some(Root { factor: x.whole, ..p }),
                };
                let (by_whole, by_root) = (self.times(x, y.whole)?, self.times(turned, q.factor)?);
                self.sum(by_whole, by_root)
            }
            (Some(p), Some(q)) => {
                self.lone_root(x).and(self.lone_root(y)).ok_or(TooWide)?;
                let root = Root {
                    factor: self.product(p.factor, q.factor)?,
                    square: self.product(p.square, q.square)?,
                };
                self.with_root(x.whole, root)
            }
        }
    }

    /// A numerator, and a divisor with no root, that make 1 over `x`. Then a number with the divisor's
    /// sign, which may be 0 only where `x` is, and must be there unless the numerator is.
    pub fn rationalised(&mut self, x: Numerator) -> Lowered<(Numerator, Node, Node)> {
        let (zero, one) = (self.graph.constant(0), self.graph.constant(1));
        let Some(root) = x.root else { return Ok((one.into(), x.whole, x.whole)) };
        if self.lone_root(x).is_some() {
            let numerator = Numerator { whole: zero, root: Some(Root { factor: one, ..root }) };
            return Ok((numerator, self.product(root.factor, root.square)?, root.factor));
        }
        // (w + r)(w - r) has no root. Where it is 0, the root is as large as `w`, and `x` is whole.
        let (whole_squared, root_squared) = (self.product(x.whole, x.whole)?, self.squared(root));
        let graph = &mut self.graph;
        let (norm, is_whole) = (
            graph.subtract(whole_squared, root_squared),
            graph.binary(Binary::Equal, whole_squared, root_squared),
        );
        let (size, is_taken) = (graph.abs(x.whole), graph.with_constant(Binary::Less, root.factor, 0));
        let (less, more) = (graph.subtract(x.whole, size), graph.add(x.whole, size));
        let (value, opposite) = (graph.select(is_taken, less, more), graph.negate(root.factor));
        let root = Root { factor: graph.select(is_whole, zero, opposite), ..root };
        let (whole, divisor) = (graph.select(is_whole, one, x.whole), graph.select(is_whole, value, norm));
        Ok((Numerator { whole, root: Some(root) }, divisor, divisor))
    }

    /// Compares squares where they fit, which is far cheaper than taking the root.
    pub fn is_negative(&mut self, x: Numerator) -> Node {
        let Some((root, Ok(whole_squared))) = x.root.map(|root| (root, self.product(x.whole, x.whole)))
        else {
            let floor = self.whole_numerator(x, false);
            return self.graph.with_constant(Binary::Less, floor, 0);
        };
        let root_squared = self.squared(root);
        let graph = &mut self.graph;
        let [whole_is_negative, root_is_negative] =
            [x.whole, root.factor].map(|node| graph.with_constant(Binary::Less, node, 0));
        let (whole_is_larger, root_is_larger) =
            (graph.less(root_squared, whole_squared), graph.less(whole_squared, root_squared));
        let (never, always) = (graph.constant(0), graph.constant(1));
        let if_negative = graph.select(root_is_negative, always, whole_is_larger);
        let otherwise = graph.select(root_is_negative, root_is_larger, never);
        graph.select(whole_is_negative, if_negative, otherwise)
    }

    /// Rounded down, or else `upwards`.
    pub fn whole_numerator(&mut self, Numerator { whole, root }: Numerator, upwards: bool) -> Node {
        let Some(root) = root else { return whole };
        let square = self.squared(root);
        let graph = &mut self.graph;
        let below = graph.call(Callee::SquareRoot, &[square]);
        let below_squared = graph.binary(Binary::Multiply, below, below);
        let falls_short = graph.less(below_squared, square);
        let above = graph.add(below, falls_short);
        let (added, taken) = if upwards { (above, below) } else { (below, above) };
        let (sum, difference) = (graph.add(whole, added), graph.subtract(whole, taken));
        let is_taken = graph.with_constant(Binary::Less, root.factor, 0);
        graph.select(is_taken, difference, sum)
    }

    pub fn select_numerator(&mut self, condition: Node, [x, y]: [Numerator; 2]) -> Lowered<Numerator> {
        let (whole, zero) = (self.graph.select(condition, x.whole, y.whole), self.graph.constant(0));
        let Some(either) = x.root.or(y.root) else { return Ok(whole.into()) };
        let [p, q] = [x, y].map(|numerator| numerator.root.unwrap_or(Root { square: zero, ..either }));
        let root = Root {
            factor: self.graph.select(condition, p.factor, q.factor),
            square: self.graph.select(condition, p.square, q.square),
        };
        self.with_root(whole, root)
    }
}
