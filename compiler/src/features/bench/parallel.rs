//! Runs checks on all cores, with the outcome that they would have one after another.

use std::sync::atomic::{AtomicUsize, Ordering};

use fastrand::Rng;
use rayon::prelude::*;
use rpg64_language::diagnostics::Checked;

/// Each job gets a generator of its own. Gives their results in order, or the failure of the first that fails.
pub fn side_by_side<Job: Send, Done: Send>(
    jobs: impl IntoIterator<Item = Job>,
    rng: &mut Rng,
    work: impl Fn(Job, &mut Rng) -> Checked<Done> + Sync,
) -> Checked<Vec<Done>> {
    let first_failure = AtomicUsize::new(usize::MAX);
    let attempt = |(number, (job, mut rng)): (usize, (Job, Rng))| {
        if first_failure.load(Ordering::Relaxed) < number {
            return None;
        }
        Some(work(job, &mut rng).inspect_err(|_| _ = first_failure.fetch_min(number, Ordering::Relaxed)))
    };
    let jobs = Vec::from_iter(jobs.into_iter().map(|job| (job, rng.fork())));
    let outcomes: Vec<_> = jobs.into_par_iter().enumerate().with_max_len(1).map(attempt).collect();
    outcomes.into_iter().flatten().collect()
}

#[cfg(test)]
mod tests {
    use rpg64_language::diagnostics::Diagnostic;

    use super::*;

    #[test]
    fn the_outcome_does_not_depend_on_the_number_of_threads() {
        let outcomes = [1, 8].map(|threads| {
            rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
                let rng = &mut Rng::with_seed(1);
                let draws = side_by_side(0..100, rng, |job, rng| Ok((job, rng.u64(..)))).unwrap();
                let fail_from_40 = |job, _: &mut Rng| match job {
                    ..40 => Ok(()),
                    _ => Err(Diagnostic::error(format!("job {job}"))),
                };
                (draws, side_by_side(0..100, rng, fail_from_40).unwrap_err().message)
            })
        });
        assert_eq!(outcomes[0], outcomes[1]);
        assert_eq!(outcomes[1].1, "job 40");
    }
}
