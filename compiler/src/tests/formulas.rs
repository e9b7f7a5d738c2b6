//! What the formula compiler promises: exactness, bounded error, and refusal instead of wrapping.

use pretty_assertions::assert_eq;
use rpg64_backend::lower::TARGET_ERROR;
use rpg64_backend::optimise::Goal;
use rpg64_language::Range;

use super::support::{GOALS, compile, verified};

fn assert_exact(text: &str, ranges: &str) {
    for goal in GOALS {
        let routine = compile(text, ranges, goal).unwrap();
        assert!(routine.approximation.is_none(), "{text} is approximate");
        verified(&routine, text);
    }
}

#[test]
fn a_byte_wide_formula_stays_in_a_byte() {
    let routine = compile("7 + level * 2", "level=1..99", Goal::Balanced).unwrap();
    let outcome = verified(&routine, "");
    assert_eq!((outcome.max_cycles, outcome.cases, outcome.exhaustive), (16, 99, true));
}

#[test]
fn division_agrees_for_every_sign_by_constant_and_by_variable() {
    for form in ["-a % _", "floor(a / _)", "ceil(a / _)", "a / _", "a % _"] {
        for divisor in ["2", "-2", "3", "-3", "10", "0", "b"] {
            assert_exact(&form.replace('_', divisor), "a=-130..130 b=-4..4");
        }
    }
}

#[test]
fn comparisons_hold_where_bytes_and_signs_change() {
    let edges = ["-32768..-32767", "-1..0", "127..128", "255..256", "32766..32767"];
    let all = "(a<b) + 2*(a<=b) + 4*(a>b) + 8*(a>=b) + 16*(a==b) + 32*(a!=b) + 64*(min(a,b) + max(a,b)*3 + abs(b) + clamp(b,a,9))";
    for edge in edges {
        assert_exact(all, &format!("a={edge} b=-32768..32767"));
    }
}

#[test]
fn what_the_rules_call_exact_is_exact() {
    for (text, ranges) in [
        ("round(x * 1.1)", "x=0..999"),
        ("floor(x * 0.7)", "x=0..999"),
        ("x * 1.15 * 1.05 * 0.95", "x=-9999..9999"),
        ("ceil(hp * 20 / hp_max)", "hp=0..999 hp_max=0..999"),
        ("a / b > 0.35", "a=-999..999 b=-999..999"),
        ("a / b + b / a", "a=1..999 b=1..999"),
        ("floor(sqrt(xp))", "xp=0..4294967295"),
        ("5 - sqrt(xp / 10) * 1.5", "xp=0..97020"),
        ("min(sqrt(xp), 99.5)", "xp=0..97020"),
        ("sqrt(a) < sqrt(b)", "a=0..9999 b=0..9999"),
        ("1000 / sqrt(a)", "a=0..9999"),
        ("x ^ 1.5", "x=-5..9999"),
        ("x ^ n", "x=-99..99 n=-2..4"),
        ("100 * level ^ 1.7", "level=1..99"),
        ("floor(50 * 1.15 ^ level) + x", "level=1..99 x=0..9999"),
        ("x ^ 0.7", "x=0..999"),
        ("chance(a / b)", "a=-5..999 b=0..7"),
    ] {
        assert_exact(text, ranges);
    }
}

#[test]
fn one_root_is_exact_whatever_its_sign_and_in_a_divisor() {
    for text in [
        "floor(x / sqrt(y))",
        "floor(x * sqrt(y))",
        "floor(sqrt(y) / x)",
        "ceil(sqrt(y) / (x / y))",
        "floor(1000 / (1 + sqrt(y)))",
        "floor(abs(sqrt(y) - 50))",
        "1000 / (x - sqrt(y))",
        "sqrt(y) < x",
        "100 * sqrt(y) / (sqrt(y) + 10)",
        "x > 0 ? sqrt(y) : -sqrt(y)",
        "sqrt(y) * x + sqrt(y) / 3",
    ] {
        // Every case of the narrow ranges is tried, so also each where a divisor is 0.
        assert_exact(text, "x=-9..9 y=0..100");
        assert!(compile(text, "x=-99..99 y=0..9999", Goal::Size).unwrap().approximation.is_none(), "{text}");
    }
}

#[test]
fn the_advice_for_a_power_that_grows_too_large_works() {
    let message = compile("min(9999, 1.1 ^ x)", "x=0..9999", Goal::Size).err().unwrap().message;
    let advice = message.split('`').nth(1).unwrap();
    verified(&compile(&format!("min(9999, {advice})"), "x=0..9999", Goal::Size).unwrap(), advice);
}

#[test]
fn the_rest_is_within_the_target_and_says_so() {
    for (text, ranges) in [
        ("sqrt(a) + sqrt(b)", "a=0..65535 b=0..65535"),
        ("10 * xp ^ 0.7", "xp=0..97020"),
        ("2 ^ (a / b)", "a=-99..99 b=10..99"),
        ("x * 1.07 ^ 30", "x=0..65535"),
        ("x * level ^ 1.7", "x=0..999 level=1..99"),
        ("a / b + b / c + c / d + d / e + e / a", "a=1..9999 b=1..9999 c=1..9999 d=1..9999 e=1..9999"),
        (
            "x * (1+a/100) * (1+b/100) * (1+c/100) * (1+a/200) * (1+b/200) * (1+c/200) * 1.013",
            "x=0..999 a=0..99 b=0..99 c=0..99",
        ),
    ] {
        let routine = compile(text, ranges, Goal::Balanced).unwrap();
        let approximation = routine.approximation.unwrap_or_else(|| panic!("{text} is exact"));
        assert!(approximation.error <= TARGET_ERROR, "{text}: {approximation:?}");
        verified(&routine, text);
    }
}

#[test]
fn constant_factors_never_wrap() {
    for text in ["sqrt(c ^ 1.5)", "sqrt(c) * 4294967296 / 4294967295", "sqrt(c) + 1 / 4294967296"] {
        verified(&compile(text, "c=-1048577..1048576", Goal::Size).unwrap(), text);
    }
}

#[test]
fn dice_are_never_merged_dropped_or_reordered() {
    for text in [
        "rand(1, 6) - rand(1, 6)",
        "0 * rand(1, 6) + rand(1, 20)",
        "a ? rand(1, 6) : rand(1, 70000)",
        "if(a, chance(30), 2)",
        "a ? 3d6kh2 : d8",
    ] {
        assert_exact(text, "a=0..1");
    }
}

#[test]
fn dice_notation_has_its_exact_range() {
    for (text, low, high) in [
        ("d20", 1, 20),
        ("2d6+1", 3, 13),
        ("D%", 1, 100),
        ("4d6kh3", 3, 18),
        ("2d20kl1", 1, 20),
        ("6d300dh3", 3, 900),
        ("2d1kh", 1, 1),
        ("d4 - d4", -3, 3),
    ] {
        let routine = compile(text, "", Goal::Balanced).unwrap();
        assert_eq!(routine.result, Range::new(low, high), "{text}");
        verified(&routine, text);
    }
}

#[test]
fn a_helper_whose_argument_turns_out_narrow_gives_no_stray_high_bytes() {
    // Only the back end sees that an arm is never taken, or that an argument is small within its arm.
    assert_exact("rand(b * 25 == 121 ? c : b, 0)", "b=-521..999 c=-65535..65535");
    assert_exact("c < 100000 ? floor(sqrt(c)) : c", "c=0..1000000");
    assert_exact("c * 65536 < 6553600000 ? floor(sqrt(c * 65536)) : c", "c=0..1000000");
    assert_exact("rand(4.84 - b ? b - a : c, (1.1 > b) - (c > a))", "a=0..9 b=-521..999 c=-65535..65535");
}

#[test]
fn a_sign_tested_before_a_shift_still_bounds_the_shifted_value() {
    assert_exact("floor(sqrt(max(floor((a - b) / 4), 0)))", "a=0..999 b=0..999");
    let routine = compile("max(floor((a - b) / 4), 0)", "a=0..999 b=0..999", Goal::Size).unwrap();
    assert_eq!(routine.result, Range::new(0, 249));
}

#[test]
fn a_formula_that_cannot_be_right_is_refused() {
    for (text, ranges, reason) in [
        ("a * a", "a=0..65536", "could leave 32 bits"),
        ("rnd(-2147483649, 3)", "", "could leave 32 bits"),
        ("10 ^ 1000", "", "too large"),
        ("9 ^ 9 ^ 9 ^ 9", "", "too large"),
        ("a ^ a", "a=0..9999", "too large"),
        ("1 / (sqrt(a) + sqrt(b))", "a=0..9999 b=0..9999", "has no bound"),
        ("rnd(5, 3)", "", "reversed"),
        ("rnd(1.5, 3)", "", "whole numbers"),
    ] {
        let message =
            compile(text, ranges, Goal::Balanced).err().unwrap_or_else(|| panic!("{text} compiled")).message;
        assert!(message.contains(reason), "{text}: {message}");
    }
}

#[test]
fn the_longest_formula_compiles() {
    // Nested to the right, so that every term is kept until the end and the zero page runs out.
    let nested = (1..=30).fold("a".to_owned(), |inner, number| format!("max(a % {}, {inner})", 300 + number));
    assert_exact(&nested, "a=0..9999");
    assert_exact(&format!("{}a", "a + ".repeat(249)), "a=0..9999");
}
