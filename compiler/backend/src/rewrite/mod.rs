//! Rewrites a graph into the operations that suit the 6502, in whichever way a plan asks for.

pub mod cases;
mod clamps;
mod conditions;
pub mod decisions;
mod factoring;
mod fractions;
mod inequalities;
mod linear;
mod products;
mod quotients;
mod remainders;
mod sums;
mod tabled_quotients;
mod tables;

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::graph::{Binary, Callee, Function, Graph, Node, Op};
use crate::plan::{Chooser, Topic};
use linear::Linear;
use remainders::Parting;

/// Keeps one target graph for all plans, so that they share its nodes and what is known of them.
pub struct Rewriter<'a> {
    source: &'a Function,
    users: FxHashMap<Node, Vec<Node>>,
    tables: tables::Tables,
    target: Function,
    /// The ways found to compute each sum, the most promising first.
    sums: FxHashMap<Linear, Rc<[Node]>>,
    /// By a remainder of the source, and the value that it is compared with.
    partings: FxHashMap<(Node, i64), Vec<Parting>>,
    /// The most bytes that a table in place of arithmetic may have.
    table_limit: usize,
    /// Whether to offer the choices that only buy cycles with bytes.
    is_thorough: bool,
}

impl<'a> Rewriter<'a> {
    pub fn new(source: &'a Function, table_limit: usize, is_thorough: bool) -> Self {
        let mut users: FxHashMap<Node, Vec<Node>> = FxHashMap::default();
        for node in source.live_nodes() {
            for operand in source.graph.op(node).operands() {
                users.entry(operand).or_default().push(node);
            }
        }
        let mut graph = Graph::default();
        let nothing = graph.constant(0);
        let target = Function::new(graph, source.inputs.clone(), nothing);
        let tables = tables::Tables::new(source);
        Self {
            source,
            users,
            tables,
            target,
            sums: FxHashMap::default(),
            partings: FxHashMap::default(),
            table_limit,
            is_thorough,
        }
    }

    pub fn rewrite(&mut self, chooser: &mut Chooser) -> &Function {
        let source = self.source;
        let mut pass = Pass {
            source: &source.graph,
            users: &self.users,
            tables: &mut self.tables,
            table_limit: self.table_limit,
            is_thorough: self.is_thorough,
            graph: &mut self.target.graph,
            sums: &mut self.sums,
            partings: &mut self.partings,
            chooser,
            place: source.result,
            forms: FxHashMap::default(),
            built: FxHashMap::default(),
            selects: FxHashMap::default(),
            products: FxHashMap::default(),
        };
        let dice = source.dice.iter().map(|die| pass.die(*die)).collect();
        (self.target.result, self.target.dice) = (pass.node(source.result), dice);
        &self.target
    }
}

/// One rewriting. Its methods are spread over this module's children.
struct Pass<'a, 'plan> {
    source: &'a Graph,
    users: &'a FxHashMap<Node, Vec<Node>>,
    tables: &'a mut tables::Tables,
    table_limit: usize,
    is_thorough: bool,
    graph: &'a mut Graph,
    sums: &'a mut FxHashMap<Linear, Rc<[Node]>>,
    partings: &'a mut FxHashMap<(Node, i64), Vec<Parting>>,
    chooser: &'a mut Chooser<'plan>,
    /// The node of the source that questions are about.
    place: Node,
    /// Each node of the source, as a sum of nodes of the target.
    forms: FxHashMap<Node, Linear>,
    built: FxHashMap<Linear, Node>,
    /// The condition and arms of each `Select` of the target.
    selects: FxHashMap<Node, (Node, [Linear; 2])>,
    /// The factors of each `Multiply` of the target.
    products: FxHashMap<Node, [Linear; 2]>,
}

impl Pass<'_, '_> {
    fn pick<T: Clone>(&mut self, topic: Topic, options: &[T]) -> T {
        self.chooser.pick(topic, self.place.index(), options)
    }

    fn decide(&mut self, topic: Topic, usually: bool) -> bool {
        self.chooser.decide(topic, self.place.index(), usually)
    }

    fn at<T>(&mut self, place: Node, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.place, place);
        let outcome = work(self);
        self.place = outer;
        outcome
    }

    fn atom(&self, node: Node) -> Linear {
        Linear::of(self.graph, node)
    }

    /// The target's node for one of the source.
    fn node(&mut self, source: Node) -> Node {
        let form = self.form(source);
        self.at(source, |pass| pass.build_here(&form))
    }

    /// Builds a sum that is the value of the current place.
    fn build_here(&mut self, form: &Linear) -> Node {
        let node = self.build(form);
        self.graph.assume(node, self.source.range(self.place))
    }

    fn build(&mut self, form: &Linear) -> Node {
        match (form.only_term(), form.constant, self.built.get(form)) {
            (Some((node, 1)), 0, _) | (.., Some(&node)) => return node,
            _ if form.terms.is_empty() => return self.graph.constant(form.constant),
            _ => {}
        }
        let node = self.computed_in_arms(form).or_else(|| self.factored(form)).unwrap_or_else(|| {
            let ways = self.ways_to_sum(form);
            self.pick(Topic::Sum, &ways)
        });
        self.built.insert(form.clone(), node);
        node
    }

    fn built_atom(&mut self, form: &Linear) -> Linear {
        let node = self.build(form);
        self.atom(node)
    }

    /// Gives the node that rolls, even where its outcome is known.
    fn die(&mut self, source: Node) -> Node {
        let Op::Call(callee, arguments) = self.source.op(source) else { unreachable!("a die is a call") };
        let arguments: Vec<Node> = arguments.iter().map(|argument| self.node(*argument)).collect();
        let die = self.graph.die(callee.clone(), arguments, self.source.range(source));
        self.forms.insert(source, self.atom(die));
        die
    }

    fn form(&mut self, source: Node) -> Linear {
        if let Some(form) = self.forms.get(&source) {
            return form.clone();
        }
        let form = self.at(source, |pass| {
            let form = pass.tabulated().unwrap_or_else(|| pass.computed());
            let is_shared = pass.users.get(&source).is_some_and(|users| users.len() > 1);
            match (form.only_term(), form.constant) {
                (Some((_, 1)), 0) => {
                    let node = pass.build_here(&form);
                    pass.atom(node)
                }
                _ if is_shared && form.known().is_none() => pass.shared(form),
                _ => form,
            }
        });
        self.forms.insert(source, form.clone());
        form
    }

    /// How much of a sum with several users is computed once, and how much is left for each to regroup.
    fn shared(&mut self, form: Linear) -> Linear {
        let factor = form.common_factor();
        let core = form.with_constant(0).divided(factor);
        let core_is_narrower = core.range(self.graph).bytes() < self.source.range(self.place).bytes();
        let mut options = vec![Some(form.clone()), Some(core.clone()), None];
        options.swap(0, core_is_narrower.into());
        options.dedup();
        match self.pick(Topic::Sharing, &options) {
            Some(part) if part == form => {
                let node = self.build_here(&form);
                self.atom(node)
            }
            Some(core) => {
                let regrouped = self.built_atom(&core).times(factor).offset(form.constant);
                if regrouped.is_modest(self.graph) { regrouped } else { form }
            }
            None => form,
        }
    }

    fn computed(&mut self) -> Linear {
        let source = self.source;
        let op = source.op(self.place);
        let regrouped = match *op {
            Op::Constant(value) => return Linear::constant(value),
            Op::Select(condition, then, otherwise) => {
                return self.as_clamp().unwrap_or_else(|| self.select(condition, [then, otherwise]));
            }
            Op::Binary(Binary::Add, a, b) => Some(self.form(a).plus(&self.form(b))),
            Op::Binary(Binary::Subtract, a, b) => Some(self.form(a).minus(&self.form(b))),
            Op::Binary(Binary::Multiply, a, b) => self.product(a, b),
            Op::Binary(test @ (Binary::Less | Binary::Equal), a, b) => {
                let undivided =
                    if test == Binary::Less { self.less_undivided(a, b) } else { self.divisibility(a, b) };
                let flag = undivided.unwrap_or_else(|| {
                    let (a, b) = (self.form(a), self.form(b));
                    self.comparison(test, &a, &b)
                });
                Some(self.atom(flag))
            }
            Op::ShiftLeft(a, bits) => Some(self.form(a).times(1 << bits)),
            Op::ShiftRight(a, bits @ ..48) => self.quotient(a, 1 << bits),
            Op::Call(Callee::Quotient, ref operands) if let Some(divisor) = source.known(operands[1]) => {
                self.quotient(operands[0], divisor)
            }
            Op::Call(Callee::Remainder, ref operands) if let Some(divisor) = source.known(operands[1]) => {
                self.remainder(operands[0], divisor)
            }
            Op::Call(Callee::Quotient, ref operands) => self.rounded_up(operands[0], operands[1]),
            _ => None,
        };
        regrouped.filter(|form| form.is_modest(self.graph)).unwrap_or_else(|| self.copied(op))
    }

    fn copied(&mut self, op: &Op) -> Linear {
        let operands: Vec<Node> = op.operands().into_iter().map(|operand| self.node(operand)).collect();
        let node = match *op {
            Op::Input(index) => self.graph.input(index, self.source.range(self.place)),
            _ => self.graph.with_operands(op, &operands),
        };
        self.atom(node)
    }
}
