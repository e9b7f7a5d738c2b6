//! Tables in place of arithmetic that depends on one narrow value.

use std::rc::Rc;

use rpg64_language::Range;
use rustc_hash::FxHashMap;

use super::Pass;
use super::linear::Linear;
use crate::graph::{Binary, Callee, Function, Graph, Node};
use crate::plan::Topic;

/// What an index register reaches.
const PAGE: usize = 256;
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

    /// The first entry is for an index of `first`, and the entries cover the index's range.
    pub(super) fn look_up(&mut self, index: Node, first: i64, entries: &[i64]) -> Node {
        let last = first + (entries.len() - 1) as i64;
        if Range::new(first, last).within(Range::BYTE) {
            return self.graph.call(Callee::Lookup { first: first as u8, entries: entries.into() }, &[index]);
        }
        let offset = self.graph.with_constant(Binary::Subtract, index, first);
        if entries.len() <= PAGE {
            return self.look_up(offset, 0, entries);
        }
        let (page, within) =
            (self.graph.shift_right(offset, 8), self.graph.with_constant(Binary::And, offset, 0xFF));
        // An arm may be computed before its test, so the index is held within a short last page.
        let mut pages = entries
            .chunks(PAGE)
            .enumerate()
            .rev()
            .map(|(number, entries)| {
                let index = self.graph.at_most(within, entries.len() as i64 - 1);
                (number, self.graph.call(Callee::Lookup { first: 0, entries: entries.into() }, &[index]))
            })
            .collect::<Vec<_>>()
            .into_iter();
        let last_page = pages.next().map_or(within, |(_, entry)| entry);
        pages.fold(last_page, |later, (number, entry)| {
            let is_here = self.graph.with_constant(Binary::Less, page, number as i64 + 1);
            self.graph.select(is_here, entry, later)
        })
    }
}
