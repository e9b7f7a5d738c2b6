//! Adds nodes to a graph: works out their ranges, and folds what the ranges decide.

use rpg64_language::Range;

use super::{Binary, Callee, Graph, LOG_PLACES, Node, Op};

impl Graph {
    pub fn known(&self, node: Node) -> Option<i64> {
        self.range(node).constant()
    }

    /// `op` is neither an input nor a die.
    pub fn with_operands(&mut self, op: &Op, operands: &[Node]) -> Node {
        match *op {
            Op::Constant(value) => self.constant(value),
            Op::Input(_) => unreachable!("an input needs its range"),
            Op::Binary(binary, ..) => self.binary(binary, operands[0], operands[1]),
            Op::ShiftLeft(_, bits) => self.shift_left(operands[0], bits),
            Op::ShiftRight(_, bits) => self.shift_right(operands[0], bits),
            Op::Select(..) => self.select(operands[0], operands[1], operands[2]),
            Op::Call(ref callee, _) => self.call(callee.clone(), operands),
        }
    }

    pub fn binary(&mut self, binary: Binary, a: Node, b: Node) -> Node {
        let commutes = !matches!(binary, Binary::Subtract | Binary::Less);
        let (a, b) = if commutes && self.known(a).is_some() { (b, a) } else { (a, b) };
        match (binary, self.known(a), self.known(b)) {
            (_, Some(x), Some(y)) => self.constant(binary.apply(x, y)),
            (Binary::Add | Binary::Subtract | Binary::Or | Binary::Xor, _, Some(0))
            | (Binary::Multiply, _, Some(1))
            | (Binary::And, _, Some(-1)) => a,
            (Binary::Add | Binary::Subtract, _, Some(y)) if y < 0 && y != i64::MIN => {
                let size = self.constant(-y);
                self.binary(if binary == Binary::Add { Binary::Subtract } else { Binary::Add }, a, size)
            }
            (Binary::Equal, _, Some(0)) if self.is_flag(a) => self.not(a),
            (Binary::Equal, _, Some(1)) if self.is_flag(a) => a,
            (Binary::Less, _, Some(0)) if let Op::ShiftRight(unshifted, _) = *self.op(a) => {
                self.less(unshifted, b)
            }
            (Binary::Add, ..) if a == b => self.shift_left(a, 1),
            (Binary::Multiply, _, Some(-1)) => self.negate(a),
            (Binary::Add, ..) if let Some(size) = self.negation_of(b) => self.subtract(a, size),
            (Binary::Add, ..) if let Some(size) = self.negation_of(a) => self.subtract(b, size),
            (Binary::Multiply, ..) if let Some((flag, other)) = self.flag_among(a, b) => {
                let zero = self.constant(0);
                self.select(flag, other, zero)
            }
            _ => self.push(Op::Binary(binary, a, b), self.binary_range(binary, a, b)),
        }
    }

    fn negation_of(&self, node: Node) -> Option<Node> {
        match *self.op(node) {
            Op::Binary(Binary::Subtract, zero, size) if self.known(zero) == Some(0) => Some(size),
            _ => None,
        }
    }

    /// The operand that is 0 or 1, if one is, and then the other.
    fn flag_among(&self, a: Node, b: Node) -> Option<(Node, Node)> {
        [(b, a), (a, b)].into_iter().find(|(flag, _)| self.is_flag(*flag))
    }

    fn binary_range(&self, binary: Binary, a: Node, b: Node) -> Range {
        let range = binary.range(self.range(a), self.range(b));
        match binary {
            Binary::Subtract | Binary::Xor | Binary::Less if a == b => Range::only(0),
            Binary::Equal if a == b => Range::only(1),
            Binary::Multiply if a == b && range != Range::ALL => Range::new(range.low.max(0), range.high),
            _ => range,
        }
    }

    pub fn add(&mut self, a: Node, b: Node) -> Node {
        self.binary(Binary::Add, a, b)
    }

    pub fn subtract(&mut self, a: Node, b: Node) -> Node {
        self.binary(Binary::Subtract, a, b)
    }

    pub fn less(&mut self, a: Node, b: Node) -> Node {
        self.binary(Binary::Less, a, b)
    }

    pub fn is_flag(&self, node: Node) -> bool {
        self.range(node).within(Range::BOOLEAN)
    }

    pub fn with_constant(&mut self, binary: Binary, a: Node, value: i64) -> Node {
        let b = self.constant(value);
        self.binary(binary, a, b)
    }

    pub fn negate(&mut self, a: Node) -> Node {
        let zero = self.constant(0);
        self.negation_of(a).unwrap_or_else(|| self.subtract(zero, a))
    }

    pub fn not(&mut self, flag: Node) -> Node {
        self.opposite_of(flag).unwrap_or_else(|| self.with_constant(Binary::Xor, flag, 1))
    }

    /// The flag of which `flag` was made as the opposite.
    pub fn opposite_of(&self, flag: Node) -> Option<Node> {
        match *self.op(flag) {
            Op::Binary(Binary::Xor, inner, one) if self.known(one) == Some(1) => Some(inner),
            _ => None,
        }
    }

    pub fn shift_left(&mut self, a: Node, bits: u32) -> Node {
        let range = self.range(a).shifted_left(bits);
        if bits == 0 { a } else { self.push(Op::ShiftLeft(a, bits), range) }
    }

    pub fn shift_right(&mut self, a: Node, bits: u32) -> Node {
        let range = self.range(a).shifted_right(bits);
        if bits == 0 { a } else { self.push(Op::ShiftRight(a, bits), range) }
    }

    pub fn select(&mut self, condition: Node, then: Node, otherwise: Node) -> Node {
        match (self.known(condition), self.known(then), self.known(otherwise), self.opposite_of(condition)) {
            (Some(0), ..) => otherwise,
            (Some(_), ..) => then,
            _ if then == otherwise => then,
            (_, Some(1), Some(0), _) => condition,
            (_, Some(0), Some(1), _) => self.not(condition),
            (.., Some(opposite)) => self.select(opposite, otherwise, then),
            _ => {
                let range =
                    self.range_if(then, condition, true).hull(self.range_if(otherwise, condition, false));
                self.push(Op::Select(condition, then, otherwise), range)
            }
        }
    }

    /// The range of `node` when a comparison is known to hold or fail, as in `min`, `max` and `abs`.
    fn range_if(&self, node: Node, condition: Node, holds: bool) -> Range {
        let Op::Binary(Binary::Less, a, b) = *self.op(condition) else { return self.range(node) };
        let [a_range, b_range] = self.range(a).given_less(self.range(b), holds);
        let narrowed = |node: Node| match node {
            _ if node == a => a_range,
            _ if node == b => b_range,
            _ if let Some(bits) = self.bits_shifted_off(a, node) => {
                self.range(node).intersect(a_range.shifted_right(bits))
            }
            _ => self.range(node),
        };
        match *self.op(node) {
            Op::Binary(Binary::Subtract, x, y) => {
                let difference = narrowed(node).intersect(narrowed(x).corners(narrowed(y), |x, y| x - y));
                match (x, y) {
                    _ if self.range(node) == Range::ALL => difference,
                    sides if sides == (a, b) => difference.given_less(Range::only(0), holds)[0],
                    sides if sides == (b, a) => Range::only(0).given_less(difference, holds)[1],
                    _ => difference,
                }
            }
            _ => narrowed(node),
        }
    }

    /// If `node` is `origin` shifted right. A test of its sign is made on `origin`, and must narrow it too.
    fn bits_shifted_off(&self, origin: Node, node: Node) -> Option<u32> {
        let Op::ShiftRight(inner, bits) = *self.op(node) else { return None };
        if inner == origin { Some(bits) } else { Some(bits + self.bits_shifted_off(origin, inner)?) }
    }

    pub fn min(&mut self, a: Node, b: Node) -> Node {
        if self.range(a).high <= self.range(b).low {
            return a;
        }
        let a_is_less = self.less(a, b);
        self.select(a_is_less, a, b)
    }

    pub fn max(&mut self, a: Node, b: Node) -> Node {
        if self.range(a).high <= self.range(b).low {
            return b;
        }
        let a_is_less = self.less(a, b);
        self.select(a_is_less, b, a)
    }

    pub fn at_least(&mut self, a: Node, low: i64) -> Node {
        let low = self.constant(low);
        self.max(a, low)
    }

    pub fn at_most(&mut self, a: Node, high: i64) -> Node {
        let high = self.constant(high);
        self.min(a, high)
    }

    pub fn abs(&mut self, a: Node) -> Node {
        if let Op::Select(_, then, otherwise) = *self.op(a)
            && self.negate(then) == otherwise
        {
            return self.abs(then);
        }
        let (is_negative, negated) = (self.with_constant(Binary::Less, a, 0), self.negate(a));
        let size = self.select(is_negative, negated, a);
        // Folding can hide from `select` that one arm is the other negated.
        let Range { low, high } = self.range(a);
        self.assume(size, Range::around([0, i128::from(low).abs(), i128::from(high).abs()]))
    }

    /// The ranges of `arguments` must already meet the callee's conditions.
    pub fn call(&mut self, callee: Callee, arguments: &[Node]) -> Node {
        let (a, b) = (arguments[0], arguments[arguments.len() - 1]);
        let (x, y) = (self.range(a), self.range(b));
        debug_assert!(
            matches!(callee, Callee::Lookup { .. }) || !x.hull(y).is_signed(),
            "{callee:?} of {x} and {y}"
        );
        let power_of_two = y.constant().filter(|divisor| divisor.count_ones() == 1);
        let range = match (&callee, power_of_two) {
            (Callee::Quotient, Some(divisor)) => return self.shift_right(a, divisor.trailing_zeros()),
            (Callee::Quotient, _) => x.corners(y, |x, y| x / y),
            (Callee::Remainder, Some(divisor)) => return self.with_constant(Binary::And, a, divisor - 1),
            (Callee::Remainder, _) if x.high < y.low => return a,
            (Callee::Remainder, _) if let Some((x, y)) = x.constant().zip(y.constant()) => Range::only(x % y),
            (Callee::Remainder, _) => Range::new(0, x.high.min(y.high - 1)),
            (Callee::SquareRoot, _) => Range::new(x.low.isqrt(), x.high.isqrt()),
            (Callee::Lookup { first, entries }, _) => {
                let reached = (*first..).zip(&entries[..]).filter(|(index, _)| x.contains(*index));
                Range::around(reached.map(|(_, entry)| i128::from(*entry)))
            }
            // The helper's error can take the logarithm of 1 just below 0.
            (Callee::Log2, _) => Range::new(-1 << LOG_PLACES, i64::from(x.bits() + 1) << LOG_PLACES),
            (Callee::Exp2, _) => Range::new(0, 4 << (x.high >> LOG_PLACES)),
            (Callee::Roll, _) => Range::new(0, x.high),
            (Callee::Chance, _) => Range::BOOLEAN,
        };
        self.push(Op::Call(callee, arguments.to_vec()), range)
    }
}
