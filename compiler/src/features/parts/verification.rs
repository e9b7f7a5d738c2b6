//! The host's work for the loader, and the checks that the machine has the part that the interpreter has.

use std::collections::BTreeSet;

use fastrand::Rng;
use rpg64_assembler::Part;
use rpg64_emu::C64;
use rpg64_language::Range;
use rpg64_language::diagnostics::Checked;
use rpg64_language::rules::Interpreter;

use super::{PartNumber, Parts, RESIDENT};
use crate::features::bench::{Bench, Build, Check, Driven, DriverCall, Prompt, Report, Tally, side_by_side};
use crate::features::{Laws, Witness, require};
use crate::layout::booting::PART_PRESENT;

/// A machine takes about as long to boot as to load this many.
const PARTS_FOR_A_MACHINE: usize = 16;

/// The part in the interpreter's window, or `RESIDENT` if there is none.
pub fn present(rules: &Interpreter) -> PartNumber {
    rules.addresses().of(PART_PRESENT).and_then(|address| rules.memory.byte(address)).unwrap_or(RESIDENT)
}

fn numbered(parts: &[Part], number: PartNumber) -> Option<&Part> {
    parts.get(usize::from(number).checked_sub(1)?)
}

pub fn load(call: &mut DriverCall) -> Driven {
    let number = call.arguments[0];
    let Some(part) = numbered(call.parts, number as PartNumber) else {
        return call.fail(&format!("there is no part {number}"));
    };
    call.rules.memory.write(part.address, &part.bytes);
    call.write(PART_PRESENT, Range::BYTE, number)?;
    Ok(0)
}

fn first_wrong_byte(part: &Part, c64: &C64) -> Option<usize> {
    let loaded = &c64.ram()[part.addresses()];
    (loaded != part.bytes).then(|| loaded.iter().zip(&part.bytes).position(|(one, other)| one != other))?
}

impl Parts {
    /// Has the game's own loader bring in each part, compares it with the linker's, and lets `visit` try it.
    pub fn enter_each(
        &self,
        build: &Build,
        rng: &mut Rng,
        visit: impl Fn(&mut Bench, PartNumber, &mut Rng) -> Checked<Report> + Sync,
    ) -> Checked<Report> {
        let all = Vec::from_iter(self.numbers().zip(&build.parts));
        build.progress.inc_length(all.len() as u64);
        let reports = side_by_side(all.chunks(PARTS_FOR_A_MACHINE), rng, |parts, rng| {
            let mut bench = Bench::new(build, rng)?;
            let mut report = Report::default();
            for &(number, part) in parts {
                bench.call("part_load", &[number.into()])?;
                let wrong_byte = first_wrong_byte(part, &bench.machine.c64);
                bench.machine.expect(&format!("the first wrong byte of part {number}"), None, wrong_byte)?;
                report = report.merged(visit(&mut bench, number, rng)?);
                build.progress.inc(1);
            }
            Ok(report)
        })?;
        let entered = Check { exhaustive: true, ..Check::sampled("parts", all.len()) };
        Ok(Report::of(entered).merged(Report::of_all(reports)))
    }
}

/// Notes the parts that games lead to.
pub struct Watcher {
    count: usize,
    played: BTreeSet<PartNumber>,
}

impl Watcher {
    pub fn new(count: usize) -> Self {
        Self { count, played: BTreeSet::new() }
    }
}

impl Witness for Watcher {
    fn watch(&mut self, _rules: &Interpreter, function: &str, arguments: &[i64]) {
        if function == "part_load" {
            self.played.insert(arguments[0] as PartNumber);
        }
    }

    fn laws(&mut self, prompt: &Prompt) -> Laws {
        let Some(part) = numbered(&prompt.build.parts, present(prompt.rules)) else { return Ok(()) };
        let is_whole = first_wrong_byte(part, prompt.c64).is_none();
        require(is_whole, "the window holds the part that was last asked for")
    }

    fn report(&mut self, tally: &mut Tally) {
        tally.parts = Some(self.count);
        tally.parts_played.extend(&self.played);
    }
}
