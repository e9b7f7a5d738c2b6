//! Runs graphs on the host, and optimised IR in Cranelift's own interpreter.

use std::collections::HashMap;

use cranelift_codegen::data_value::DataValue;
use cranelift_codegen::entity::EntityRef;
use cranelift_codegen::ir::{InstructionData, Opcode};
use cranelift_interpreter::instruction::DfgInstructionContext;
use cranelift_interpreter::interpreter::InterpreterState;
use cranelift_interpreter::state::State;
use cranelift_interpreter::step::{ControlFlow, step};
use num_rational::BigRational;
use rpg64_backend::graph::{Callee, Function, Op};
use rpg64_backend::optimise::Clif;
use rpg64_language::reference::Dice;

pub fn interpret(clif: &Clif, inputs: &[i64], dice: &mut Dice) -> i64 {
    let (dfg, block) = (&clif.function.dfg, clif.function.layout.entry_block().unwrap());
    let mut state = InterpreterState::default();
    state.push_frame(&clif.function);
    for (parameter, value) in dfg.block_params(block).iter().zip(inputs) {
        state.current_frame_mut().set(*parameter, DataValue::I64(*value));
    }
    for instruction in clif.function.layout.block_insts(block) {
        let argument = |index: usize| match state.current_frame().get(dfg.inst_args(instruction)[index]) {
            DataValue::I64(value) => *value,
            other => panic!("{other} is not 64 bits wide"),
        };
        let value = match dfg.insts[instruction] {
            data if data.opcode() == Opcode::Return => return argument(0),
            InstructionData::Call { func_ref, .. } => {
                let last = argument(dfg.inst_args(instruction).len() - 1);
                DataValue::I64(call(&clif.calls[func_ref.index()].callee, argument(0), last, dice))
            }
            _ => match step(&mut state, DfgInstructionContext::new(instruction, dfg)).unwrap() {
                ControlFlow::Assign(values) => values[0].clone(),
                _ => panic!("{} gave no value", dfg.display_inst(instruction)),
            },
        };
        state.current_frame_mut().set(dfg.first_result(instruction), value);
    }
    panic!("the function has no return")
}

fn call(callee: &Callee, a: i64, b: i64, dice: &mut Dice) -> i64 {
    match callee {
        Callee::Roll => dice.roll(a as u64) as i64,
        Callee::Chance => dice.chance(BigRational::new(a.into(), b.into())).into(),
        _ => callee.apply(a, b).unwrap_or_else(|| panic!("{callee:?} of {a} and {b}")),
    }
}

/// Every node has its value within its range, whether or not a `Select` uses it.
pub fn assert_ranges_hold(function: &Function, inputs: &[i64], mut dice: Dice, description: &str) {
    let mut values = HashMap::new();
    for node in function.live_nodes() {
        let (op, range) = (function.graph.op(node), function.graph.range(node));
        let operands: Vec<i64> = op.operands().iter().map(|operand| values[operand]).collect();
        let value = match op {
            Op::Input(index) => inputs[*index],
            Op::Call(callee, _) => call(callee, operands[0], operands[operands.len() - 1], &mut dice),
            _ => op.apply(&operands).unwrap(),
        };
        assert!(range.contains(value), "{description}: {node:?} is {value} for {inputs:?} in\n{function}");
        values.insert(node, value);
    }
}
