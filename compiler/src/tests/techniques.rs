//! Each way of compiling a shape of formula is right, whether or not it wins, and the best of them pays.

use rpg64_backend::codegen::Setting;
use rpg64_backend::optimise::Goal;

use super::support::{compile, compile_at_random, verified_on};
use crate::features::bench::formula::Cases;

const EVERY_CASE: Cases = Cases { all: 1 << 16, cycles: u64::MAX, ..Cases::USUAL };
const SOME_CASES: Cases = Cases { all: 200, sampled: 100, edges: 100, ..Cases::USUAL };

/// Each formula has `#` for random constants up to `most`, in its text and its ranges.
fn assert_right_by_any_plan(shapes: &[(&str, &str)], most: i64) {
    for (shape, seed) in shapes.iter().flat_map(|shape| (0..24).map(move |seed| (shape, seed))) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let [text, ranges] = [shape.0, shape.1].map(|text| {
            text.split('#')
                .map(str::to_owned)
                .reduce(|text, piece| format!("{text}{}{piece}", rng.i64(2..=most)))
                .unwrap()
        });
        let routine = compile_at_random(&text, &ranges, (Goal::Speed, Setting::Alone), seed).unwrap();
        verified_on(SOME_CASES, &routine, &format!("{text} with {ranges}, by plan {seed}"));
    }
}

#[test]
fn a_tree_of_decisions_is_right_in_any_order() {
    let shapes = [
        ("clamp(a - b, -#, #)", "a=0..# b=0..#"),
        ("a - b > # ? 3 : a >= b ? 2 : b - a < # ? a : 0", "a=0..# b=-#..#"),
        ("a >= # && a <= 60 + #", "a=-#..200"),
        ("a < # || a > 40 + # ? b : 7", "a=0..255 b=0..#"),
        ("a <= floor(b / 5) ? 3 : a <= floor(b / 2) ? 2 : a <= b", "a=1..# b=1..#"),
        ("max(a, b) + floor(min(a, b) / 2) - max(0, a - #)", "a=0..# b=-#..#"),
    ];
    assert_right_by_any_plan(&shapes, 130);
}

#[test]
fn a_factor_or_a_divisor_may_move_across_a_comparison() {
    let shapes = [
        ("a * 4 < b + #", "a=0..999 b=-#..999"),
        ("a * 8 + # >= b * 3", "a=-#..# b=0..#"),
        ("floor(a / #) < b", "a=-#..999 b=-9..#"),
        ("b < floor(a / #)", "a=0..999 b=-9..#"),
    ];
    assert_right_by_any_plan(&shapes, 40);
}

#[test]
fn every_way_to_divide_is_right() {
    let shapes = [
        ("a % # == 1", "a=0..250"),
        ("floor((a * # + b * # + #) / #)", "a=0..255 b=-#..#"),
        ("(a * 3 + b * 2) / (5 + #)", "a=0..255 b=0..99"),
        ("floor((a + #) / 5) + floor(a / #)", "a=0..#0"),
        ("floor(a * b / #) + #", "a=0..#0 b=0..#"),
        ("a * (100 + b) / 100", "a=0..#9 b=0..#"),
        ("ceil(a * # / b)", "a=0..#0 b=1..#0"),
        ("floor(a / b) + a % b", "a=0..#00 b=1..#"),
    ];
    assert_right_by_any_plan(&shapes, 60);
}

#[test]
fn every_way_to_multiply_is_right() {
    let shapes = [
        ("# * a * a + # * a - #", "a=0..#"),
        ("(a - 1) * (b + #) * # + b", "a=1..# b=0..#"),
        ("floor(a * b / 32) + a * b * 4", "a=0..# b=0..#"),
        ("a * # + 1", "a=0..500"),
        ("a * b + #00", "a=0..999 b=0..#"),
    ];
    assert_right_by_any_plan(&shapes, 50);
}

#[test]
fn the_fastest_ways_are_right_on_every_input_and_take_few_cycles() {
    for (text, ranges, goal, most_cycles) in [
        ("floor(sqrt(xp))", "xp=0..65535", Goal::Speed, 50.0),
        ("floor(sqrt(xp))", "xp=0..65535", Goal::Balanced, 300.0),
        ("floor(damage * (100 - resist) / 100)", "damage=0..150 resist=0..75", Goal::Speed, 60.0),
        ("(9 + a * 5 + b * 3) * 1.3", "a=0..120 b=0..60", Goal::Speed, 45.0),
        ("clamp(a - b, -4, 4)", "a=1..50 b=1..50", Goal::Balanced, 26.0),
    ] {
        let outcome = verified_on(EVERY_CASE, &compile(text, ranges, goal).unwrap(), text);
        assert!(outcome.exhaustive && outcome.mean_cycles <= most_cycles, "{text}: {}", outcome.mean_cycles);
    }
}

#[test]
fn polishing_keeps_code_that_only_one_input_in_thousands_needs() {
    for text in ["a == 77 && b == 131 ? 1 : a", "a * 256 + b == 40000 ? 0 : max(a, b)"] {
        let routine = compile(text, "a=0..199 b=0..199", Goal::Size).unwrap();
        assert!(verified_on(EVERY_CASE, &routine, text).exhaustive);
    }
}
