//! Integer expressions, each with its range.
//!
//! Arithmetic is on 64 bits. A node's range holds for all inputs, whether or not a `Select` uses
//! the node, so equal nodes are shared and any of them may be computed early.

mod build;
mod meaning;
mod values;

use std::fmt;
use std::sync::Arc;

use rpg64_language::Range;
use rustc_hash::{FxHashMap, FxHashSet};
use values::Values;

/// Operands come before the nodes that use them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Node(usize);

impl Node {
    pub fn index(self) -> usize {
        self.0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    And,
    Or,
    Xor,
    /// Signed. Like `Equal`, it gives 0 or 1.
    Less,
    Equal,
}

/// Work for a helper routine or a table. No argument is negative, but for that of a table.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Callee {
    /// The divisor is at least 1, as for `Remainder`.
    Quotient,
    Remainder,
    /// Rounded down.
    SquareRoot,
    /// The first entry is the one for `first`.
    Lookup {
        first: i64,
        entries: Arc<[i64]>,
    },
    /// From a whole number of at least 1 to `LOG_PLACES` binary places.
    Log2,
    /// From `LOG_PLACES` binary places to a whole number, rounded down.
    Exp2,
    /// From 0 to its argument.
    Roll,
    /// 1 with the odds of its first argument in its second.
    Chance,
}

pub const LOG_PLACES: u32 = 40;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Constant(i64),
    Input(usize),
    Binary(Binary, Node, Node),
    ShiftLeft(Node, u32),
    /// Keeps the sign, and so rounds down.
    ShiftRight(Node, u32),
    /// The condition is 0 or 1.
    Select(Node, Node, Node),
    Call(Callee, Vec<Node>),
}

impl Op {
    pub fn operands(&self) -> Vec<Node> {
        match *self {
            Self::Constant(_) | Self::Input(_) => Vec::new(),
            Self::Binary(_, a, b) => vec![a, b],
            Self::ShiftLeft(a, _) | Self::ShiftRight(a, _) => vec![a],
            Self::Select(condition, a, b) => vec![condition, a, b],
            Self::Call(_, ref arguments) => arguments.clone(),
        }
    }

    /// Such a node is never merged, dropped or reordered.
    pub fn rolls_dice(&self) -> bool {
        matches!(self, Self::Call(Callee::Roll | Callee::Chance, _))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Graph {
    nodes: Vec<(Op, Range)>,
    /// One for each node.
    values: Vec<Option<Values>>,
    shared: FxHashMap<Op, Node>,
}

impl Graph {
    pub fn op(&self, node: Node) -> &Op {
        &self.nodes[node.0].0
    }

    pub fn range(&self, node: Node) -> Range {
        self.nodes[node.0].1
    }

    pub fn find(&self, op: &Op) -> Option<Node> {
        self.shared.get(op).copied()
    }

    /// The roots and all they are made from, operands first. The walk leaves out what `is_given`.
    pub fn nodes_under(
        &self,
        roots: impl IntoIterator<Item = Node>,
        is_given: &dyn Fn(Node) -> bool,
    ) -> Vec<Node> {
        let (mut pending, mut seen) = (Vec::from_iter(roots), FxHashSet::default());
        while let Some(node) = pending.pop() {
            if !is_given(node) && seen.insert(node) {
                pending.extend(self.op(node).operands());
            }
        }
        let mut nodes = Vec::from_iter(seen);
        nodes.sort_unstable();
        nodes
    }

    /// Narrows a range by a fact that holds for all inputs.
    pub fn assume(&mut self, node: Node, range: Range) -> Node {
        let narrowed = self.range(node).intersect(range);
        debug_assert!(narrowed.low <= narrowed.high, "{range} contradicts {}", self.range(node));
        self.nodes[node.0].1 = narrowed;
        narrowed.constant().map_or(node, |value| self.constant(value))
    }

    pub fn constant(&mut self, value: i64) -> Node {
        self.intern(Op::Constant(value), Range::only(value))
    }

    pub fn input(&mut self, index: usize, range: Range) -> Node {
        self.push(Op::Input(index), range)
    }

    /// The node that rolls, even where `range` leaves only one outcome.
    pub fn die(&mut self, callee: Callee, arguments: Vec<Node>, range: Range) -> Node {
        self.intern(Op::Call(callee, arguments), range)
    }

    fn push(&mut self, op: Op, range: Range) -> Node {
        let node = self.intern(op, range);
        self.assume(node, range)
    }

    fn intern(&mut self, op: Op, range: Range) -> Node {
        if let Some(node) = self.shared.get(&op) {
            return *node;
        }
        let node = Node(self.nodes.len());
        if !op.rolls_dice() {
            self.shared.insert(op.clone(), node);
        }
        let values = self.values_of(&op, range);
        self.nodes.push((op, values.as_ref().map_or(range, |values| range.intersect(values.range()))));
        self.values.push(values);
        node
    }
}

/// A graph with its inputs and result.
#[derive(Clone, Debug)]
pub struct Function {
    pub graph: Graph,
    pub inputs: Vec<Range>,
    pub result: Node,
    /// In the order of rolling.
    pub dice: Vec<Node>,
}

impl Function {
    /// Every die in `graph` is rolled.
    pub fn new(graph: Graph, inputs: Vec<Range>, result: Node) -> Self {
        let dice = (0..graph.nodes.len()).map(Node).filter(|node| graph.op(*node).rolls_dice()).collect();
        Self { graph, inputs, result, dice }
    }

    /// The nodes that the result or the dice need, operands first.
    pub fn live_nodes(&self) -> Vec<Node> {
        self.graph.nodes_under([self.result].into_iter().chain(self.dice.iter().copied()), &|_| false)
    }

    /// How often each live node is an operand, the result or a die.
    pub fn use_counts(&self) -> FxHashMap<Node, usize> {
        let operands = self.live_nodes().into_iter().flat_map(|node| self.graph.op(node).operands());
        let mut counts = FxHashMap::default();
        for node in operands.chain([self.result]).chain(self.dice.iter().copied()) {
            *counts.entry(node).or_default() += 1;
        }
        counts
    }
}

impl fmt::Display for Function {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for node in self.live_nodes() {
            let op = self.graph.op(node);
            let name = match op {
                Op::Constant(value) => value.to_string(),
                Op::Input(index) => format!("input {index}"),
                Op::Binary(binary, ..) => format!("{binary:?}"),
                Op::ShiftLeft(_, bits) => format!("shift left {bits}"),
                Op::ShiftRight(_, bits) => format!("shift right {bits}"),
                Op::Select(..) => "select".to_owned(),
                Op::Call(Callee::Lookup { entries, .. }, _) => format!("table of {}", entries.len()),
                Op::Call(callee, _) => format!("{callee:?}"),
            };
            let operands: String = op.operands().iter().map(|operand| format!(" n{}", operand.0)).collect();
            writeln!(out, "n{} = {}{operands}  ; {}", node.0, name.to_lowercase(), self.graph.range(node))?;
        }
        writeln!(out, "result n{}", self.result.0)
    }
}
