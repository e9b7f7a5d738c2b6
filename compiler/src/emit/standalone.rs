//! One formula as a PRG of its own, and the warnings that any formula can get.

use rpg64_assembler::{Image, Source};
use rpg64_backend::codegen::{self, Address, Labels, Routine, Setting};
use rpg64_backend::lower::{Input, TARGET_ERROR};
use rpg64_backend::optimise::Goal;
use rpg64_language::diagnostics::{Checked, did_you_mean};
use rpg64_language::formula::{Expr, Fault};
use rpg64_runtime::memory;

use super::assembly::label_for;
use crate::layout::link::link_error;

pub fn labels(inputs: &[Input]) -> Labels {
    let cells = inputs
        .iter()
        .enumerate()
        .map(|(number, input)| Address::of(label_for("in", number, &input.name)))
        .collect();
    Labels {
        segment: "RULES",
        routine: "formula".to_owned(),
        inputs: cells,
        result: "result".to_owned(),
        result_bytes: 1,
    }
}

pub fn compile(expr: Expr, inputs: Vec<Input>, goal: Goal) -> Result<Routine, Fault> {
    let labels = labels(&inputs);
    codegen::compile_for(Setting::Alone, expr, inputs, labels, goal)
}

pub fn sources(routine: &Routine) -> Vec<Source> {
    let inputs =
        routine.labels.inputs.iter().zip(&routine.inputs).map(|(cell, input)| (&cell.label, input.range));
    let cells = inputs.chain([(&routine.labels.result, routine.result)]);
    let mut variables = Source::named("the command line");
    variables.segment("ZEROPAGE");
    for (label, range) in cells {
        variables.variable(label, range.bytes());
    }
    let mut sources = vec![variables];
    sources.extend(rpg64_runtime::math_sources());
    sources.extend(codegen::sources(&[routine], &[]));
    sources
}

/// Every input keeps its cell, used or not.
pub fn link(routine: &Routine) -> Checked<Image> {
    let inputs = routine.labels.inputs.iter().map(|cell| cell.label.as_str());
    let roots = Vec::from_iter(inputs.chain([routine.labels.routine.as_str()]));
    rpg64_assembler::link(&sources(routine), &memory::formula_regions(), &roots).map_err(link_error)
}

pub fn unknown_names(expr: &Expr, known: &[&str]) -> Vec<Fault> {
    let unknown = expr.names().into_iter().filter(|(name, _)| !known.contains(name));
    unknown
        .map(|(name, span)| {
            Fault::new(span, format!("unknown name `{name}` reads as 0{}", did_you_mean(name, known)))
        })
        .collect()
}

pub fn approximation_notice(routine: &Routine) -> Option<String> {
    let approximation = routine.approximation?;
    let bound = match approximation.drift {
        0.0 => "exact to the limit of the arithmetic".to_owned(),
        drift if drift <= TARGET_ERROR => {
            format!("within 1/{:.0} before it is rounded", drift.recip().floor())
        }
        drift => {
            format!("only within {drift:.4} before it is rounded, as its values leave too few bits for more")
        }
    };
    Some(format!(
        "this formula is approximate: {bound}, so a result may be off by {}",
        approximation.error.ceil().max(1.0)
    ))
}
