//! The benchmark formulas, checked and scored on a 6502 that shares no code with this project.

use std::process::{Command, Output};

use serde_json::Value;

const BENCHMARK: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../shared/bench");
/// More formulas, each with its C and Oscar64's figures for that, in the benchmark's form.
const FURTHER_FORMULAS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/formulas.json");
const RPG64: &str = env!("CARGO_BIN_EXE_rpg64");
/// The scorer tries every input up to this many, and above it a sample that differs from ours.
const ALL_SCORED: i64 = 300;

fn scored(goal: &str, options: &[&str]) -> Output {
    let scorer = format!("{BENCHMARK}/score.py");
    Command::new("python3").args(["-B", &scorer, RPG64, "--opt", goal]).args(options).output().unwrap()
}

/// Each formula's cycles and bytes. The scorer fails on a wrong result, a formula behind Oscar64's, or a missed limit.
fn scores(goal: &str, limits: &[&str]) -> Vec<(f64, f64)> {
    let output = scored(goal, limits);
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(output.status.success(), "{stdout}{stderr}");
    let row = |line: &str| {
        let columns: Vec<&str> = line.split_whitespace().collect();
        Some((columns[1].parse().ok()?, columns[3].parse().ok().filter(|_| columns.len() == 5)?))
    };
    stdout.lines().filter_map(row).collect()
}

#[test]
#[ignore = "needs the benchmark in ../shared, and py65"]
fn every_goal_meets_its_target_and_reports_the_cycles_that_the_scorer_counts() {
    let balanced = scores("balanced", &["--max-cycles", "0.56", "--max-bytes", "0.51"]);
    scores("speed", &["--max-cycles", "0.36"]);
    let ratios = scores("size", &[]).into_iter().zip(&balanced).map(|(size, balanced)| size.1 / balanced.1);
    let size_ratio = ratios.product::<f64>().powf((balanced.len() as f64).recip());
    assert!(size_ratio <= 0.9, "{size_ratio}");

    let kernels: Vec<Value> =
        serde_json::from_slice(&std::fs::read(format!("{BENCHMARK}/kernels.json")).unwrap()).unwrap();
    assert_eq!(kernels.len(), balanced.len());
    for (kernel, (cycles, bytes)) in kernels.iter().zip(balanced) {
        let ranges = kernel["inputs"].as_object().unwrap();
        let inputs = ranges.iter().map(|(name, ends)| format!("--input={name}={}..{}", ends[0], ends[1]));
        let formula = kernel["formula"].as_str().unwrap();
        let output =
            Command::new(RPG64).args(["formula", "--json"]).args(inputs).arg(formula).output().unwrap();
        let report: Value = serde_json::from_slice(&output.stdout).unwrap();
        let cases: i64 =
            ranges.values().map(|ends| ends[1].as_i64().unwrap() - ends[0].as_i64().unwrap() + 1).product();
        let [least, most] = ["min", "max"].map(|end| report["cycles"][end].as_f64().unwrap());
        // Three standard errors of the scorer's sample, at most.
        let chance = 3.0 * (most - least) / 2.0 / (ALL_SCORED as f64).sqrt();
        let allowed = if cases <= ALL_SCORED { 0.051 } else { chance.max(cycles * 0.03) };
        assert!(
            (report["cycles"]["mean"].as_f64().unwrap() - cycles).abs() <= allowed,
            "{formula}: {report}, not {cycles}"
        );
        assert_eq!(report["bytes"].as_f64(), Some(bytes));
    }
}

#[test]
#[ignore = "needs the benchmark in ../shared, and py65"]
fn none_of_a_hundred_more_formulas_is_slower_than_oscar64s() {
    for goal in ["balanced", "speed"] {
        let output = scored(goal, &["--kernels", FURTHER_FORMULAS]);
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        let figures = |line: &str| {
            let figures = Vec::from_iter(line.split_whitespace().skip(1).map_while(|word| word.parse().ok()));
            <[f64; 4]>::try_from(figures).ok()
        };
        let rows = Vec::from_iter(stdout.lines().filter_map(figures));
        assert_eq!(rows.len(), 100, "{stdout}{stderr}");
        assert!(rows.iter().all(|[cycles, peers_cycles, ..]| cycles <= peers_cycles), "{stdout}");
    }
}
