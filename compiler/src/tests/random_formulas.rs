//! The reference, Cranelift's interpreter and the emulated 6502 must agree on random formulas.

use fastrand::Rng;
use rpg64_backend::codegen::{Routine, Setting};
use rpg64_backend::optimise::Clif;
use rpg64_language::Range;
use rpg64_language::reference::Dice;

use super::interpreter::{assert_ranges_hold, interpret};
use super::support::{GOALS, compile, compile_at_random, verified_on};
use crate::features::bench::formula::{Cases, allowed_results};

const CASES: Cases = Cases { all: 64, sampled: 32, edges: 32, cycles: 200_000 };
const NAMES: [&str; 3] = ["a", "b", "c"];
const NUMBERS: [&str; 20] = [
    "0", "1", "2", "3", "5", "7", "8", "10", "100", "127", "128", "255", "256", "1000", "65536", "0.5",
    "1.1", "0.25", "2.5", "0.07",
];

/// In each form, `_` stands for a random operand and `#` for a small whole number.
const WHOLE: &[&str] = &[
    "_ + _",
    "_ - _",
    "_ + _",
    "_ - _",
    "_ * _",
    "_ * _",
    "-_",
    "_ % _",
    "floor(_ / _)",
    "ceil(_ / _)",
    "round(_ / _)",
    "_ < _",
    "_ <= _",
    "_ > _",
    "_ >= _",
    "_ == _",
    "_ != _",
    "_ && _",
    "_ || _",
    "!_",
    "_ ? _ : _",
    "if(_, _, _)",
    "min(_, _)",
    "max(_, _, _)",
    "clamp(_, _, _)",
    "abs(_)",
    "floor(sqrt(_))",
    "_ ^ 2",
    "_ * #",
    "_ * # + _ * #",
    "_ * # - _ + #",
    "floor(_ / #)",
    "round((_ * # + _) / #)",
    "ceil((_ - #) / #)",
    "_ % #",
    "clamp(_, -#, #)",
    "clamp(_ * # - #, #, #)",
    "abs(_ - _) <= #",
    "_ * (_ ? # : #)",
    "floor(_ / (# + !_))",
];
const REAL: &[&str] = &[
    "_ / _",
    "_ / _",
    "_ / _",
    "sqrt(_)",
    "sqrt(_)",
    "sqrt(_)",
    "floor(_)",
    "ceil(_)",
    "round(_)",
    "_ ^ 0.5",
    "_ ^ 1.5",
    "_ ^ -1",
    "_ ^ 0.7",
    "1.1 ^ (_ % 40)",
    "_ ^ (_ % 3)",
];
const DICE: &[&str] = &[
    "rand(_, _)",
    "rand(_, _)",
    "rand(1, 6)",
    "chance(_)",
    "chance(_ / _)",
    "_ && chance(50)",
    "_ ? rand(1, 300) : _",
];
const NOTATION: &[&str] = &[
    "d20",
    "2d# + _",
    "_ * D%",
    "4d6kh3 - _",
    "2d#kl1",
    "3d#kh",
    "5d#dl2",
    "4d#kl2 / _",
    "_ ? 3d#dh : _",
    "_ || 2d#k1 > 3",
];

fn random_formula(rng: &mut Rng, forms: &[&str], depth: usize) -> String {
    if depth == 0 || rng.u8(..8) == 0 {
        return if rng.u8(..3) == 0 { rng.choice(NUMBERS) } else { rng.choice(NAMES) }.unwrap().to_owned();
    }
    let pieces = rng.choice(forms).unwrap().split('#').map(str::to_owned);
    let mut number = || {
        let most = rng.choice([5, 12, 120, 1200]).unwrap();
        rng.u32(2..=most).to_string()
    };
    let form = pieces.reduce(|text, piece| text + &number() + &piece).unwrap();
    let parts = form.split('_').map(str::to_owned);
    format!("({})", parts.reduce(|text, part| text + &random_formula(rng, forms, depth - 1) + &part).unwrap())
}

fn random_range(rng: &mut Rng) -> String {
    let high = rng.choice([1, 9, 20, 99, 127, 128, 255, 256, 999, 32767, 65535, 1 << 20]).unwrap();
    format!("{}..{high}", [0, 1, -high, -high - 1, -1, rng.i64(-high..=high)][rng.usize(..6)])
}

/// Checks the stages between the formula and the code on a few inputs.
fn assert_stages_agree(routine: &Routine, description: &str, rng: &mut Rng) {
    let clif = Clif::optimised(&routine.stages.lowered);
    assert!(clif.to_graph().is_some(), "{description}: cannot read back\n{}", clif.function);
    for _ in 0..4 {
        let end_or_any =
            |range: Range| [range.low, range.high, rng.i64(range.low..=range.high)][rng.usize(..4).min(2)];
        let values: Vec<i64> = routine.inputs.iter().map(|input| input.range).map(end_or_any).collect();
        let dice = Dice(rng.u32(..));
        let (result, allowed) =
            (interpret(&clif, &values, &mut { dice }), allowed_results(routine, &values, &mut { dice }));
        assert!(
            Range::only(result).within(allowed.unwrap()),
            "{description}: {values:?} gave {result}, not {allowed:?}"
        );
        for function in [&routine.stages.lowered, &routine.stages.rewritten] {
            assert_ranges_hold(function, &values, dice, description);
        }
    }
}

/// Whether the formula of a seed is exact, if it compiles. The seed also picks the goal.
fn agrees(forms: &[&str], seed: u64, searches: bool) -> Option<bool> {
    let rng = &mut Rng::with_seed(seed);
    let text = random_formula(rng, forms, 1 + seed as usize % 3);
    let ranges = NAMES.map(|name| format!("{name}={}", random_range(rng))).join(" ");
    let goal = GOALS[seed as usize / 3 % 3];
    let description = format!("seed {seed}, {goal:?}: {text} with {ranges}");
    let setting = if rng.bool() { Setting::Alone } else { Setting::InPack };
    let routine = compile_at_random(&text, &ranges, (goal, setting), seed).ok()?;
    assert_stages_agree(&routine, &description, rng);
    verified_on(CASES, &routine, &format!("{description}, by a random plan"));
    if searches {
        verified_on(CASES, &compile(&text, &ranges, goal).unwrap(), &description);
    }
    Some(routine.approximation.is_none())
}

/// Gives how many of the formulas compiled, and how many of those were exact.
fn agree_on(forms: &[&str], seeds: std::ops::Range<u64>) -> (usize, usize) {
    let outcomes: Vec<bool> = seeds.filter_map(|seed| agrees(forms, seed, true)).collect();
    (outcomes.len(), outcomes.iter().filter(|is_exact| **is_exact).count())
}

#[test]
fn formulas_that_round_every_division_agree() {
    let (compiled, exact) = agree_on(WHOLE, 0..300);
    assert!(compiled >= 280 && exact >= compiled - 3, "{compiled} compiled, {exact} exact");
}

#[test]
fn formulas_with_fractions_roots_and_powers_agree() {
    let (compiled, exact) = agree_on(&[WHOLE, REAL].concat(), 1000..1120);
    assert!(compiled >= 100 && exact < compiled, "{compiled} compiled, {exact} exact");
}

#[test]
fn formulas_with_dice_agree() {
    let (compiled, _) = agree_on(&[WHOLE, DICE, DICE].concat(), 2000..2120);
    assert!(compiled >= 110, "{compiled} compiled");
}

#[test]
fn formulas_with_dice_notation_agree() {
    let (compiled, _) = agree_on(&[WHOLE, NOTATION, NOTATION, NOTATION].concat(), 3000..3060);
    assert!(compiled >= 55, "{compiled} compiled");
}

/// `SOAK=10000..20000` gives the seeds. The search takes most of the time, so one formula in ten gets it.
#[test]
#[ignore = "a soak test that takes minutes"]
fn soak_random_formulas() {
    let seeds = std::env::var("SOAK").unwrap_or("10000..16000".to_owned());
    let (first, end) = seeds.split_once("..").unwrap();
    let forms = [WHOLE, REAL, DICE, NOTATION].concat();
    let (mut compiled, mut failed) = (0, Vec::new());
    for seed in first.parse().unwrap()..end.parse().unwrap() {
        match std::panic::catch_unwind(|| agrees(&forms, seed, seed % 10 == 0)) {
            Ok(outcome) => compiled += usize::from(outcome.is_some()),
            Err(_) => failed.push(seed),
        }
    }
    println!("seeds {seeds}: {compiled} formulas compiled and agreed, {} did not agree", failed.len());
    assert!(compiled > 0 && failed.is_empty(), "{failed:?}");
}
