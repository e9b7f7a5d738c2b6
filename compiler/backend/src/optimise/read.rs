//! Reads optimised Cranelift IR back into a graph, which works out the ranges anew.

use std::collections::HashMap;

use cranelift_codegen::entity::EntityRef;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self, InstructionData, Opcode};
use rpg64_language::Range;

use super::Clif;
use crate::graph::{Binary, Function, Graph, Node};

impl Clif {
    /// `None` if the optimiser brought in something that a graph cannot express.
    pub fn to_graph(&self) -> Option<Function> {
        let (dfg, block) = (&self.function.dfg, self.function.layout.entry_block()?);
        let mut graph = Graph::default();
        let parameters = dfg.block_params(block).iter().zip(&self.inputs).enumerate();
        let mut nodes: HashMap<ir::Value, Node> =
            parameters.map(|(index, (value, range))| (*value, graph.input(index, *range))).collect();
        for instruction in self.function.layout.block_insts(block) {
            let values = dfg.inst_args(instruction).iter().map(|value| dfg.resolve_aliases(*value));
            let operands: Vec<Node> = values.map(|value| nodes[&value]).collect();
            let node = match dfg.insts[instruction] {
                data if data.opcode() == Opcode::Return => {
                    let result = graph.assume(operands[0], self.result);
                    return Some(Function::new(graph, self.inputs.clone(), result));
                }
                InstructionData::Call { func_ref, .. } => {
                    let site = &self.calls[func_ref.index()];
                    let arguments = operands.iter().zip(&site.arguments);
                    let arguments: Vec<_> =
                        arguments.map(|(node, range)| graph.assume(*node, *range)).collect();
                    let call = graph.call(site.callee.clone(), &arguments);
                    graph.assume(call, site.result)
                }
                data => pure(&mut graph, data, &operands)?,
            };
            // A narrow value is held with its sign extended, so it must neither wrap nor be read as unsigned.
            let result = dfg.first_result(instruction);
            let is_narrow = |value: ir::Value| dfg.value_type(value) != ir::types::I64;
            let misread = matches!(dfg.insts[instruction].opcode(), Opcode::Uextend | Opcode::Ushr)
                && is_narrow(dfg.inst_args(instruction)[0])
                && graph.range(operands[0]).is_signed();
            if misread || (is_narrow(result) && !graph.range(node).within(Range::new(-128, 127))) {
                return None;
            }
            nodes.insert(result, node);
        }
        None
    }
}

fn pure(graph: &mut Graph, data: InstructionData, operands: &[Node]) -> Option<Node> {
    if let InstructionData::UnaryImm { imm, .. } = data {
        return Some(graph.constant(imm.bits()));
    }
    let (a, b) = (*operands.first()?, *operands.last()?);
    let shift = graph.known(b).map(|bits| (bits & 63) as u32);
    Some(match data.opcode() {
        Opcode::Uextend | Opcode::Sextend | Opcode::Ireduce => a,
        Opcode::Iadd => graph.add(a, b),
        Opcode::Isub => graph.subtract(a, b),
        Opcode::Imul => graph.binary(Binary::Multiply, a, b),
        Opcode::Band => graph.binary(Binary::And, a, b),
        Opcode::Bor => graph.binary(Binary::Or, a, b),
        Opcode::Bxor => graph.binary(Binary::Xor, a, b),
        Opcode::Bnot => graph.with_constant(Binary::Xor, a, -1),
        Opcode::Ineg => graph.negate(a),
        Opcode::Iabs => graph.abs(a),
        Opcode::Smin => graph.min(a, b),
        Opcode::Smax => graph.max(a, b),
        Opcode::Ishl => graph.shift_left(a, shift?),
        Opcode::Sshr => graph.shift_right(a, shift?),
        Opcode::Ushr => {
            let shifted = graph.shift_right(a, shift?);
            let mask = if graph.range(a).is_signed() { u64::MAX >> shift? } else { u64::MAX };
            graph.with_constant(Binary::And, shifted, mask.cast_signed())
        }
        Opcode::Icmp => compare(graph, data.cond_code()?, a, b),
        Opcode::Bmask => {
            let is_set = is_nonzero(graph, a);
            graph.negate(is_set)
        }
        Opcode::Select => {
            let condition = is_nonzero(graph, a);
            graph.select(condition, operands[1], b)
        }
        _ => return None,
    })
}

fn is_nonzero(graph: &mut Graph, a: Node) -> Node {
    let zero = graph.constant(0);
    compare(graph, IntCC::NotEqual, a, zero)
}

fn compare(graph: &mut Graph, test: IntCC, a: Node, b: Node) -> Node {
    use IntCC::*;
    // Flipping the sign bits turns the unsigned order into the signed one.
    let flips = test == test.unsigned() && graph.range(a).hull(graph.range(b)).is_signed();
    let [x, y] = [a, b].map(|node| graph.with_constant(Binary::Xor, node, if flips { i64::MIN } else { 0 }));
    let holds = match test {
        Equal | NotEqual => graph.binary(Binary::Equal, a, b),
        SignedLessThan | UnsignedLessThan | SignedGreaterThanOrEqual | UnsignedGreaterThanOrEqual => {
            graph.less(x, y)
        }
        SignedGreaterThan | UnsignedGreaterThan | SignedLessThanOrEqual | UnsignedLessThanOrEqual => {
            graph.less(y, x)
        }
    };
    match test {
        Equal | SignedLessThan | UnsignedLessThan | SignedGreaterThan | UnsignedGreaterThan => holds,
        _ => graph.not(holds),
    }
}
