//! Compiled rules are run in the emulator beside the interpreter, and must do the same.

mod bench;
mod generator;
mod listings;
mod routines;

use self::bench::Bench;

/// Gives how many calls were compared. Those that the interpreter fails on are not.
fn compare_random_programs(seeds: std::ops::Range<u64>) -> usize {
    let compare = |seed| {
        let text = generator::program(seed);
        let compared = std::panic::catch_unwind(|| Bench::new(&text).compare(seed, 6));
        compared.unwrap_or_else(|_| panic!("seed {seed} fails:\n{text}"))
    };
    seeds.map(compare).sum()
}

#[test]
fn random_programs_give_the_same_results_compiled_and_interpreted() {
    assert!(compare_random_programs(0..150) > 1000);
}

#[test]
#[ignore = "takes minutes"]
fn many_more_random_programs_give_the_same_results() {
    assert!(compare_random_programs(150..20_000) > 100_000);
}
