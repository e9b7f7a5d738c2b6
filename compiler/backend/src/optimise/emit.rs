//! Writes a graph as Cranelift IR.

use std::collections::HashMap;

use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self, AbiParam, InstBuilder, Signature};
use cranelift_codegen::isa::CallConv;

use super::{CallSite, Clif};
use crate::graph::{Binary, Function, Node, Op};

pub fn emit(source: &Function) -> Clif {
    let mut function =
        ir::Function::with_name_signature(ir::UserFuncName::default(), signature(source.inputs.len()));
    let block = function.dfg.make_block();
    let inputs: Vec<_> = source.inputs.iter().map(|_| function.dfg.append_block_param(block, I64)).collect();
    let mut cursor = FuncCursor::new(&mut function);
    cursor.insert_block(block);
    let (graph, mut calls) = (&source.graph, Vec::new());
    let mut values: HashMap<Node, ir::Value> = HashMap::new();
    for node in source.live_nodes() {
        let operands: Vec<_> = graph.op(node).operands().iter().map(|operand| values[operand]).collect();
        let value = match graph.op(node) {
            Op::Constant(value) => cursor.ins().iconst(I64, *value),
            Op::Input(index) => inputs[*index],
            Op::Binary(operation, ..) => binary(&mut cursor, *operation, operands[0], operands[1]),
            Op::ShiftLeft(_, bits) => {
                let bits = cursor.ins().iconst(I64, i64::from(*bits));
                cursor.ins().ishl(operands[0], bits)
            }
            Op::ShiftRight(_, bits) => {
                let bits = cursor.ins().iconst(I64, i64::from(*bits));
                cursor.ins().sshr(operands[0], bits)
            }
            Op::Select(..) => cursor.ins().select(operands[0], operands[1], operands[2]),
            Op::Call(callee, arguments) => {
                let arguments = arguments.iter().map(|argument| graph.range(*argument)).collect();
                calls.push(CallSite { callee: callee.clone(), arguments, result: graph.range(node) });
                call(&mut cursor, calls.len() - 1, &operands)
            }
        };
        values.insert(node, value);
    }
    cursor.ins().return_(&[values[&source.result]]);
    Clif { function, calls, inputs: source.inputs.clone(), result: graph.range(source.result) }
}

fn signature(parameters: usize) -> Signature {
    Signature {
        params: vec![AbiParam::new(I64); parameters],
        returns: vec![AbiParam::new(I64)],
        call_conv: CallConv::Fast,
    }
}

fn binary(cursor: &mut FuncCursor, operation: Binary, a: ir::Value, b: ir::Value) -> ir::Value {
    match operation {
        Binary::Add => cursor.ins().iadd(a, b),
        Binary::Subtract => cursor.ins().isub(a, b),
        Binary::Multiply => cursor.ins().imul(a, b),
        Binary::And => cursor.ins().band(a, b),
        Binary::Or => cursor.ins().bor(a, b),
        Binary::Xor => cursor.ins().bxor(a, b),
        Binary::Less | Binary::Equal => {
            let test = if operation == Binary::Less { IntCC::SignedLessThan } else { IntCC::Equal };
            let holds = cursor.ins().icmp(test, a, b);
            cursor.ins().uextend(I64, holds)
        }
    }
}

fn call(cursor: &mut FuncCursor, site: usize, arguments: &[ir::Value]) -> ir::Value {
    let name = cursor.func.declare_imported_user_function(ir::UserExternalName::new(0, site as u32));
    let signature = cursor.func.import_signature(signature(arguments.len()));
    let data =
        ir::ExtFuncData { name: ir::ExternalName::User(name), signature, colocated: true, patchable: false };
    let callee = cursor.func.import_function(data);
    let call = cursor.ins().call(callee, arguments);
    cursor.func.dfg.first_result(call)
}
