//! A profile and a coverage report, as text and as JSON.

use rpg64_emu::{Labels, Routine};
use serde_json::{Value, json};

/// The text shows this many routines, and the JSON all of them.
const SHOWN_ROUTINES: usize = 30;

#[derive(clap::Args)]
pub struct Measures {
    /// Show the cycles spent under each label
    #[arg(long)]
    profile: bool,
    /// Show the instructions that were never run, by label
    #[arg(long)]
    coverage: bool,
}

impl Measures {
    pub fn are_wanted(&self) -> bool {
        self.profile || self.coverage
    }

    /// Gives the text, and adds the same to a JSON object.
    pub fn report(&self, routines: &[Routine], labels: &Labels, object: &mut Value) -> String {
        let mut text = String::new();
        if self.profile {
            text += &cycles(routines.to_vec(), &mut object["profile"]);
        }
        if self.coverage {
            text += &coverage(routines, labels, &mut object["coverage"]);
        }
        text
    }
}

fn percent(part: u64, whole: u64) -> f64 {
    100.0 * part as f64 / whole.max(1) as f64
}

fn cycles(mut routines: Vec<Routine>, object: &mut Value) -> String {
    routines.retain(|routine| routine.cycles > 0);
    routines.sort_by_key(|routine| std::cmp::Reverse(routine.cycles));
    let row = |routine: &Routine| json!({"label": routine.name, "address": routine.address, "cycles": routine.cycles});
    *object = routines.iter().map(row).collect();
    let total = routines.iter().map(|routine| routine.cycles).sum();
    let line = |name: &str, cycles: u64| format!("{cycles:12} {:5.1}%  {name}\n", percent(cycles, total));
    let (shown, rest) = routines.split_at(routines.len().min(SHOWN_ROUTINES));
    let others = (!rest.is_empty())
        .then(|| line(&format!("({} more)", rest.len()), rest.iter().map(|routine| routine.cycles).sum()));
    let lines: String =
        shown.iter().map(|routine| line(&routine.name, routine.cycles)).chain(others).collect();
    format!("\n      cycles  share  label\n{lines}")
}

fn coverage(routines: &[Routine], labels: &Labels, object: &mut Value) -> String {
    let routines = || routines.iter().filter(|routine| routine.instructions > 0);
    let run = |routine: &Routine| routine.instructions - routine.missed.len();
    let row = |routine: &Routine| json!({"label": routine.name, "instructions": routine.instructions, "run": run(routine), "missed": routine.missed});
    let (all, all_run): (usize, usize) =
        (routines().map(|routine| routine.instructions).sum(), routines().map(run).sum());
    *object = json!({"instructions": all, "run": all_run, "labels": Vec::from_iter(routines().map(row))});
    let line = |routine: &Routine| {
        let first = labels.describe(*routine.missed.first()?);
        Some(format!("{:5} {:5}  {:28} {first}\n", run(routine), routine.instructions, routine.name))
    };
    let (lines, share) =
        (routines().filter_map(line).collect::<String>(), percent(all_run as u64, all as u64));
    let table =
        if lines.is_empty() { lines } else { format!("  run    of  {:28} first missed\n{lines}", "label") };
    format!("\n{table}{all_run} of {all} instructions were run ({share:.1}%)\n")
}
