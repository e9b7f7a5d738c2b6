//! Tables in place of arithmetic that depends on one narrow value.

use std::rc::Rc;

use rpg64_language::Range;
use rustc_hash::FxHashMap;

use super::Pass;
use super::linear::Linear;
use crate::graph::{Binary, Callee, Function, Graph, Node};
use crate::plan::Topic;

/// What an index register reaches.
const PAGE: u64 = 256;
const INDICES_TRIED: usize = 2;

pub struct Tables {
    /// For each node, the nearest earlier one whose value alone decides it.
    deciders: FxHashMap<Node, Node>,
    /// By node and index.
    entries: FxHashMap<(Node, Node), Rc<[i64]>>,
}

impl Tables {
    pub fn new(source: &Function) -> Self {
        let (graph, mut deciders) = (&source.graph, FxHashMap::default());
        for node in source.live_nodes() {
            let op = graph.op(node);
            if !op.is_foreseeable() {
                continue;
            }
            let mut variables = op.operands().into_iter().filter(|operand| graph.known(*operand).is_none());
            let decider = variables.next().and_then(|first| {
                variables.try_fold(first, |mut a, mut b| {
                    while a != b {
                        let later = if a > b { &mut a } else { &mut b };
                        *later = *deciders.get(later)?;
                    }
                    Some(a)
                })
            });
            deciders.extend(decider.map(|decider| (node, decider)));
        }
        Self { deciders, entries: FxHashMap::default() }
    }

    /// The value of `node` for each of `index`. An index that cannot really occur may get any value in range.
    fn entries(&mut self, graph: &Graph, node: Node, index: Node) -> Rc<[i64]> {
        let compute = || {
            let between = graph.nodes_under([node], &|other| other == index);
            let place = |operand: &Node| between.binary_search(operand).map_or(0, |place| place + 1);
            let places: Vec<Vec<usize>> =
                between.iter().map(|node| graph.op(*node).operands().iter().map(place).collect()).collect();
            let mut values = vec![0; between.len() + 1];
            let entry = |x: i64| {
                values[0] = x;
                for (number, (node, places)) in between.iter().zip(&places).enumerate() {
                    let operands: [i64; 3] =
                        std::array::from_fn(|at| places.get(at).map_or(0, |at| values[*at]));
                    let Range { low, high } = graph.range(*node);
                    let value = graph.op(*node).apply(&operands[..places.len()]);
                    values[number + 1] = value.unwrap_or(low).clamp(low, high);
                }
                values[between.len()]
            };
            (graph.range(index).low..=graph.range(index).high).map(entry).collect()
        };
        self.entries.entry((node, index)).or_insert_with(compute).clone()
    }
}

impl Pass<'_, '_> {
    /// The current place as a table, if the plan wants that.
    pub(super) fn tabulated(&mut self) -> Option<Linear> {
        let (source, node) = (self.source, self.place);
        let room = (self.table_limit / source.range(node).bytes()) as u64;
        let deciders = std::iter::successors(Some(node), |node| self.tables.deciders.get(node).copied());
        let mut indices: Vec<_> =
            deciders.skip(1).filter(|index| source.range(*index).count() <= room).collect();
        indices.reverse();
        let options: Vec<_> =
            [None].into_iter().chain(indices.into_iter().take(INDICES_TRIED).map(Some)).collect();
        let index = self.pick(Topic::Table, &options)?;
        let entries = self.tables.entries(source, node, index);
        let built = self.node(index);
        let entry = self.look_up(built, source.range(index).low, &entries);
        Some(self.atom(entry))
    }

    pub(super) fn table_of(&mut self, index: Node, entry: impl Fn(i64) -> i64) -> Linear {
        let Range { low, high } = self.graph.range(index);
        let entries: Vec<i64> = (low..=high).map(entry).collect();
        let entry = self.look_up(index, low, &entries);
        self.atom(entry)
    }

    /// `entry` of a sum, whose constant goes into the table.
    pub(super) fn table_over(&mut self, form: &Linear, entry: impl Fn(i64) -> i64) -> Node {
        let (mut index, range) = (form.with_constant(0), form.range(self.graph));
        if self.counts_from_zero(index.range(self.graph)) {
            index = form.offset(-range.low);
        }
        let (node, first) = (self.build(&index), range.low - form.constant + index.constant);
        let node = self.graph.assume(node, index.range(self.graph));
        self.graph
            .call(Callee::Lookup { first, entries: (range.low..=range.high).map(entry).collect() }, &[node])
    }

    /// The first entry is for an index of `first`, and the entries cover the index's range.
    pub(super) fn look_up(&mut self, mut index: Node, mut first: i64, entries: &[i64]) -> Node {
        if self.counts_from_zero(Range::new(first, first + (entries.len() - 1) as i64)) {
            (index, first) = (self.graph.with_constant(Binary::Subtract, index, first), 0);
        }
        self.graph.call(Callee::Lookup { first, entries: entries.into() }, &[index])
    }

    /// Whether an index is moved to start at 0. One that is not may need a whole page, or one page more.
    fn counts_from_zero(&mut self, index: Range) -> bool {
        let pages = index.shifted_right(8).count();
        pages > index.count().div_ceil(PAGE)
            && (self.table_limit < PAGE as usize || self.decide(Topic::Sum, false))
    }
}
