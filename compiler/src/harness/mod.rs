//! `rpg64 test`: finds test files, reads them, runs them in the emulator, and reports.

mod checks;
mod conditions;
pub mod discover;
mod disks;
mod drafts;
mod file;
mod game;
mod gauges;
pub mod media;
pub mod packs;
mod pages;
pub mod patience;
mod printing;
pub mod profile;
pub mod program;
mod programs;
mod quantities;
mod ram;
pub mod report;
mod runner;
mod script;
mod settings;
pub mod setup;
mod source;
mod starts;
mod steps;
mod stored;
mod totals;
pub mod words;

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};

pub use file::{Defaults, Reader};
pub use ram::RamPattern;
pub use runner::{Options, Outcome};
pub use script::Case;
pub use settings::{DEFAULT_SEED, DEFAULT_TIMEOUT, MAX_FRAMES};
use starts::Starts;
pub use steps::{PORTS, POSITIONS};
pub use stored::files_to_accept;
use totals::{Measured, Totals};

/// The outcomes are in the order of the cases, however many run at once.
pub fn run_all(cases: &[Case], options: Options, jobs: NonZeroUsize) -> (Vec<Outcome>, Vec<Measured>) {
    let (next, totals) = (AtomicUsize::new(0), Totals::new(cases));
    let starts = Starts::new(cases.iter().flat_map(|case| &case.starts).map(|start| start.key));
    let run = |case| {
        let (outcome, profile) = runner::run(case, options, &starts);
        totals.add(&case.program, profile);
        outcome
    };
    let work = || {
        let numbers = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        Vec::from_iter(numbers.map_while(|number| Some((number, run(cases.get(number)?)))))
    };
    let mut outcomes: Vec<_> = std::thread::scope(|scope| {
        let workers: Vec<_> = (0..jobs.get().min(cases.len())).map(|_| scope.spawn(work)).collect();
        let finished = workers.into_iter().map(|worker| worker.join());
        finished
            .flat_map(|outcomes| outcomes.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    });
    outcomes.sort_by_key(|(number, _)| *number);
    (outcomes.into_iter().map(|(_, outcome)| outcome).collect(), totals.finish(cases))
}
