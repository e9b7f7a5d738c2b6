//! What each goal promises, on formulas of the kinds that games use.

use rpg64_assembler::Source;
use rpg64_backend::codegen::{self, Address, Labels, Routine, Setting};
use rpg64_backend::graph::{Callee, Node, Op};
use rpg64_backend::optimise::Goal;
use rpg64_language::formula;
use rpg64_language::reference::Dice;
use rpg64_runtime::memory;

use super::interpreter::assert_ranges_hold;
use super::support::{GOALS, compile, compile_at_random, inputs, verified_on};
use crate::emit::standalone;
use crate::features::bench::formula::Cases;
use crate::verify::{self, Program};

const EVERY_CASE: Cases = Cases { all: 10_000, cycles: u64::MAX, ..Cases::USUAL };
const FEW_CASES: Cases = Cases { all: 0, sampled: 48, edges: 48, ..Cases::USUAL };

const FORMULAS: [(&str, &str); 14] = [
    ("20 + vit * 5 + level * 4", "vit=1..99 level=1..40"),
    ("(8 + wis * 2 + level) * 1.2", "wis=1..255 level=1..20"),
    ("atk * 2.5 + bonus", "atk=0..300 bonus=0..9"),
    ("floor(gold * 0.9)", "gold=0..5000"),
    ("floor((a - b) * 5 / 8)", "a=0..70 b=0..50"),
    ("x / 7", "x=-1500..1500"),
    ("turn % 12", "turn=0..999"),
    ("atk * (100 + crit) / 100", "atk=0..255 crit=0..15"),
    ("floor(hp * 100 / most)", "hp=0..60 most=230..290"),
    ("a * b", "a=-40..40 b=-20..20"),
    ("floor(sqrt(xp))", "xp=0..4500"),
    ("clamp(50 + (dex - evasion) * 5, 10, 90)", "dex=1..30 evasion=1..30"),
    ("min(hp + heal, most)", "hp=240..270 heal=0..9 most=250..260"),
    ("roll + dex >= 15 && roll != 1 || roll == 20", "roll=1..20 dex=-3..10"),
];

#[test]
fn each_goal_is_right_in_every_case_and_best_at_what_it_favours() {
    for (text, ranges) in FORMULAS {
        let [balanced, speed, size] = GOALS.map(|goal| {
            let routine = compile(text, ranges, goal).unwrap();
            let outcome = verified_on(EVERY_CASE, &routine, text);
            assert!(outcome.exhaustive, "{text}");
            (outcome.mean_cycles, standalone::link(&routine).unwrap().prg().len() - 2)
        });
        let is_in_order = speed.0 <= balanced.0 && speed.1 <= 1024 && size.1 <= balanced.1;
        assert!(is_in_order, "{text}: balanced {balanced:?}, speed {speed:?}, size {size:?}");
    }
}

#[test]
fn the_plans_that_lose_are_right_too() {
    for (text, ranges) in FORMULAS {
        for seed in 0..24 {
            let setting = if seed % 3 == 0 { Setting::InPack } else { Setting::Alone };
            let routine = compile_at_random(text, ranges, (Goal::Speed, setting), seed).unwrap();
            verified_on(FEW_CASES, &routine, &format!("{text}, by plan {seed}"));
        }
    }
}

#[test]
fn a_clamp_is_right_wherever_its_ends_fall_in_a_byte() {
    let mut rng = fastrand::Rng::with_seed(1);
    for seed in 0..150 {
        let (factor, low) = (rng.i64(-7..=7), rng.i64(-300..=100));
        let high = low + [rng.i64(1..=254), 255, 256][seed as usize % 3];
        let [first, second] = [(); 2].map(|()| rng.i64(low..=high) * factor + rng.i64(-4..=4));
        let text = format!("clamp(x * {factor} + 2, {first}, {second}) * {}", rng.i64(1..=3));
        let ranges = format!("x={low}..{high}");
        let routine = compile_at_random(&text, &ranges, (Goal::Size, Setting::Alone), seed).unwrap();
        verified_on(EVERY_CASE, &routine, &format!("{text} with {ranges}, by plan {seed}"));
    }
}

#[test]
fn terms_that_one_narrow_input_decides_have_their_exact_range() {
    let range = |text: &str| compile(text, "level=1..50", Goal::Size).unwrap().result.to_string();
    assert_eq!(range("25 * level ^ 2 - 25 * level"), "0..61250");
    assert_eq!(range("level * (51 - level)"), "50..650");
    assert_eq!(range("level < 10 ? level * 20 : level"), "10..180");
}

#[test]
fn a_table_of_several_pages_is_never_read_past_its_end() {
    for (text, ranges) in [("floor(sqrt(xp))", "xp=0..700"), ("floor(x * 3 / 7)", "x=-290..150")] {
        let routine = compile(text, ranges, Goal::Speed).unwrap();
        let (function, range) = (&routine.stages.rewritten, routine.inputs[0].range);
        let is_paged = |node: Node| matches!(function.graph.op(node), Op::Call(Callee::Lookup { entries, .. }, _) if entries.len() > 256);
        assert!(function.live_nodes().into_iter().any(is_paged), "{function}");
        (range.low..=range.high).for_each(|x| assert_ranges_hold(function, &[x], Dice(1), text));
        assert!(verified_on(EVERY_CASE, &routine, text).exhaustive);
    }
}

/// The bytes of the routines when linked together. Each is verified there.
fn bytes_together(routines: &[&Routine]) -> usize {
    let cells = Source::new("cells", ".segment \"BSS\"\natk: .res 2\nlevel: .res 1\nresult: .res 2\n");
    let sources = [vec![cells], rpg64_runtime::math_sources(), codegen::sources(routines, &[])].concat();
    let roots: Vec<&str> = routines.iter().map(|routine| routine.labels.routine.as_str()).collect();
    let image = rpg64_assembler::link(&sources, &memory::formula_regions(), &roots).unwrap();
    for routine in routines {
        let outcome =
            verify::verify_formula(routine, Program { prg: &image.prg(), image: &image }, FEW_CASES);
        outcome.unwrap_or_else(|error| panic!("{}", error.render()));
    }
    image.prg().len() - 2
}

#[test]
fn routines_of_a_pack_share_their_subexpressions_and_tables() {
    let routine = |name: &str, text: &str| {
        let (routine, result) = (name.to_owned(), "result".to_owned());
        let cells = vec![Address::of("atk"), Address::of("level")];
        let labels = Labels { segment: "RULES", routine, inputs: cells, result, result_bytes: 2 };
        codegen::compile(formula::parse(text).unwrap(), inputs("atk=0..999 level=1..40"), labels, Goal::Size)
            .unwrap()
    };
    for (common, least_saving) in [("floor(atk * level / 100)", 30), ("floor(level ^ 1.3)", 36)] {
        let (first, second) =
            (routine("first", &format!("{common} + atk")), routine("second", &format!("max({common}, atk)")));
        let (apart, together) =
            (bytes_together(&[&first]) + bytes_together(&[&second]), bytes_together(&[&first, &second]));
        assert!(together + least_saving <= apart, "{common}: {together} bytes together, {apart} apart");
    }
}
