//! `rpg64 formula`.

use std::path::PathBuf;

use clap::Args;
use rpg64_backend::lower::Input;
use rpg64_backend::optimise::Goal;
use rpg64_language::Range;
use rpg64_language::diagnostics::{Checked, Diagnostic, Location};
use rpg64_language::formula::{self, Fault};
use serde_json::{Map, Value, json};

use super::Answer;
use super::output::Outputs;
use crate::emit::standalone;
use crate::features::bench::formula::Cases;
use crate::verify::{self, Program};

/// Even at four bytes each, these leave the zero page room for the rest.
const MAX_INPUTS: usize = 40;
const MAX_INPUT_BYTES: usize = 4;

#[derive(Args)]
pub struct Formula {
    /// A name that the formula reads, and its range with both ends included
    #[arg(long = "input", value_name = "NAME=LOW..HIGH", value_parser = parse_input)]
    inputs: Vec<Input>,
    /// What to favour
    #[arg(long, value_enum, default_value_t)]
    opt: Goal,
    /// Write the subroutine as a PRG
    #[arg(short, long, value_name = "F.prg")]
    output: Option<PathBuf>,
    /// Also show the formula at each stage of compilation
    #[arg(long)]
    stages: bool,
    /// The formula; put `--` before one that starts with a minus sign
    text: String,
}

fn parse_input(text: &str) -> Result<Input, String> {
    let form = "write NAME=LOW..HIGH with whole numbers, such as level=1..99";
    let (name, (low, high)) = text
        .rsplit_once('=')
        .and_then(|(name, range)| Some((name.trim(), range.split_once("..")?)))
        .ok_or(form)?;
    let range = Range::new(low.trim().parse().map_err(|_| form)?, high.trim().parse().map_err(|_| form)?);
    match range {
        _ if name.is_empty() => Err(form.to_owned()),
        Range { low, high } if low > high => Err(format!("{low} is above {high}")),
        _ if range.bytes() > MAX_INPUT_BYTES => Err("the range does not fit 32 bits".to_owned()),
        _ => Ok(Input { name: name.to_owned(), range }),
    }
}

impl Formula {
    pub(super) fn run(&self, warnings: &mut Vec<Diagnostic>) -> Checked<Answer> {
        let source = Location::whole("formula", &self.text);
        let error = |fault: Fault| source.at(fault.span).error(fault.message);
        let inputs = self.checked_inputs()?;
        let is_input = |name: &str| inputs.iter().any(|input| input.name == name);
        let expr = formula::parse_among(&self.text, &is_input).map_err(error)?;
        let names: Vec<&str> = inputs.iter().map(|input| input.name.as_str()).collect();
        warnings.extend(
            standalone::unknown_names(&expr, &names)
                .into_iter()
                .map(|fault| source.at(fault.span).warning(fault.message)),
        );
        let routine = standalone::compile(expr, inputs, self.opt).map_err(error)?;
        warnings.extend(standalone::approximation_notice(&routine).map(|notice| source.warning(notice)));
        let image = standalone::link(&routine)?;
        let prg = image.prg();
        let outcome = verify::verify_formula(&routine, Program { prg: &prg, image: &image }, Cases::USUAL)?;
        let bytes = prg.len() - 2;
        if let Some(path) = &self.output {
            let mut outputs = Outputs::sparing(Vec::new());
            outputs.add_program(path, prg);
            outputs.write()?;
        }

        let cell = |label: &str, range: Range| json!({"address": image.address(label), "bytes": range.bytes(), "signed": range.is_signed()});
        let cells = self
            .inputs
            .iter()
            .zip(&routine.labels.inputs)
            .map(|(input, address)| (input.name.clone(), cell(&address.label, input.range)));
        let (min, mean, max) = (outcome.min_cycles, outcome.mean_cycles, outcome.max_cycles);
        let mut json = json!({
            "entry": image.address(&routine.labels.routine),
            "bytes": bytes,
            "cycles": {"min": min, "mean": mean, "max": max},
            "exact": routine.approximation.is_none(),
            "error_bound": routine.approximation.map_or(0.0, |approximation| approximation.drift),
            "inputs": cells.collect::<Map<String, Value>>(),
            "result": cell(&routine.labels.result, routine.result),
            "verification": {"cases": outcome.cases, "exhaustive": outcome.exhaustive},
        });
        if let Some(address) = image.address(rpg64_runtime::DICE_STATE) {
            json["dice"] = json!({"address": address, "bytes": rpg64_runtime::DICE_BYTES});
        }
        if self.stages {
            json["stages"] = routine.stages.to_string().into();
        }
        let mut text = format!(
            "{}{}\n{bytes} bytes; cycles: min {min}, mean {mean:.1}, max {max}\nresult within {}, verified on {} ({})\n",
            if self.stages { format!("{}\n", routine.stages) } else { String::new() },
            image.listing(),
            routine.result,
            if outcome.exhaustive { "every case" } else { "a sample of cases" },
            outcome.cases,
        );
        if self.inputs.is_empty() {
            json["value"] = outcome.last_result.into();
            text += &format!(
                "value: {}{}\n",
                outcome.last_result,
                if routine.expr.rolls_dice() { " (one roll)" } else { "" }
            );
        }
        Ok(Answer { text, json, succeeded: true })
    }

    /// In lower case, as names in a formula are.
    fn checked_inputs(&self) -> Checked<Vec<Input>> {
        if self.inputs.len() > MAX_INPUTS {
            return Err(Diagnostic::error(format!("a formula may have {MAX_INPUTS} inputs at most")));
        }
        let mut inputs: Vec<Input> = Vec::new();
        for Input { name, range } in &self.inputs {
            if inputs.iter().any(|earlier| earlier.name == name.to_lowercase()) {
                return Err(Diagnostic::error(format!("the input `{name}` is given twice")));
            }
            inputs.push(Input { name: name.to_lowercase(), range: *range });
        }
        Ok(inputs)
    }
}
