//! Splits a formula on a factor or divisor that has only a few values, so that each case has a constant there.

use rpg64_language::Range;
use rustc_hash::FxHashMap;

use crate::graph::{Binary, Callee, Function, Graph, Node, Op};

/// Each split can double the code.
const MAX_SPLITS: usize = 3;

/// The function split just at such products and quotients, and split all the way to its result.
pub fn variants(function: &Function) -> Vec<Function> {
    let split_often = |is_whole: bool| {
        std::iter::successors(split(function, is_whole), |last| split(last, is_whole)).take(MAX_SPLITS).last()
    };
    [false, true].into_iter().filter_map(split_often).collect()
}

fn split(function: &Function, is_whole: bool) -> Option<Function> {
    let with_switch = |node: Node| Some((node, switch_of(&function.graph, node)?));
    let (user, switch) = function.live_nodes().into_iter().find_map(with_switch)?;
    let (mut graph, root) = (function.graph.clone(), if is_whole { function.result } else { user });
    let Range { low, high } = graph.range(switch);
    let (condition, values) = match *graph.op(switch) {
        Op::Select(condition, then, otherwise) if high - low > 1 => (condition, [then, otherwise]),
        _ if graph.is_flag(switch) => (switch, [1, 0].map(|value| graph.constant(value))),
        _ => {
            (graph.with_constant(Binary::Less, switch, high), [low, high].map(|value| graph.constant(value)))
        }
    };
    let [then, otherwise] = values.map(|value| replaced(&mut graph, root, [switch, value], false));
    let choice = graph.select(condition, then?, otherwise?);
    let choice = graph.assume(choice, graph.range(root));
    let result = replaced(&mut graph, function.result, [root, choice], true)?;
    Some(Function { graph, inputs: function.inputs.clone(), result, dice: function.dice.clone() })
}

/// The node with few values that decides an operand of a product or a divisor, where that needs a loop.
fn switch_of(graph: &Graph, user: Node) -> Option<Node> {
    let variables = |node: Node| {
        Vec::from_iter(
            graph.op(node).operands().into_iter().filter(|operand| graph.known(*operand).is_none()),
        )
    };
    let mut pending = match graph.op(user) {
        Op::Binary(Binary::Multiply, ..) if variables(user).len() == 2 => variables(user),
        Op::Call(Callee::Quotient | Callee::Remainder, operands) => vec![operands[1]],
        _ => return None,
    };
    while let Some(node) = pending.pop() {
        let has_few_values = graph.range(node).count() == 2 || is_choice_of_constants(graph, node);
        match (graph.op(node), &variables(node)[..]) {
            _ if graph.known(node).is_some() => {}
            _ if graph.is_flag(node) => return Some(node),
            (
                Op::Binary(Binary::Add | Binary::Subtract | Binary::Multiply, ..) | Op::ShiftLeft(..),
                [only],
            ) => {
                pending.push(*only);
            }
            _ if has_few_values && graph.range(node).bits() < 32 => return Some(node),
            _ => {}
        }
    }
    None
}

fn is_choice_of_constants(graph: &Graph, mut node: Node) -> bool {
    while let Op::Select(_, then, otherwise) = *graph.op(node) {
        match [then, otherwise].map(|arm| graph.known(arm).is_some()) {
            [true, true] => return true,
            [true, false] => node = otherwise,
            [false, true] => node = then,
            [false, false] => break,
        }
    }
    false
}

/// `root` with the second node in the place of the first. Only if they are equal do the old ranges still hold.
fn replaced(graph: &mut Graph, root: Node, [old, new]: [Node; 2], are_equal: bool) -> Option<Node> {
    let mut changed = FxHashMap::from_iter([(old, new)]);
    for node in graph.nodes_under([root], &|node| node == old || graph.op(node).rolls_dice()) {
        let op = graph.op(node).clone();
        if !op.operands().iter().any(|operand| changed.contains_key(operand)) {
            continue;
        }
        let operands =
            Vec::from_iter(op.operands().iter().map(|operand| *changed.get(operand).unwrap_or(operand)));
        let is_defined = match (&op, &operands[..]) {
            (Op::Call(Callee::Quotient | Callee::Remainder, _), &[a, b]) => {
                graph.range(a).low >= 0 && graph.range(b).low >= 1
            }
            (Op::Call(..), _) => are_equal,
            _ => true,
        };
        let rebuilt = is_defined.then(|| graph.with_operands(&op, &operands))?;
        let rebuilt = if are_equal { graph.assume(rebuilt, graph.range(node)) } else { rebuilt };
        (graph.range(rebuilt) != Range::ALL).then_some(())?;
        changed.insert(node, rebuilt);
    }
    Some(*changed.get(&root).unwrap_or(&root))
}
