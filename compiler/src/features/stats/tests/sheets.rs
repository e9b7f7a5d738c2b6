//! The layers of a sheet, and the files they come from. Each number is read from the compiled code.

use pretty_assertions::assert_eq;
use rpg64_emu::{Ram, Video};
use rpg64_language::Range;

use super::{shown, with_rig};
use crate::features::bench::{Machine, Program};
use crate::features::stats::book::Act;
use crate::features::stats::fraction;
use crate::tests::support::{Built, checked};

fn sheet(files: &[(&str, &str)], ids: &str) -> (String, Vec<String>) {
    let mut numbers = String::new();
    let warnings = checked(with_rig(files, &["hero"], |rig| numbers = shown(rig, ids)));
    (numbers, warnings)
}

#[test]
fn a_bonus_comes_before_traits_and_limits_come_last() {
    let stats = r#"{"Id": "a", "Default": 10}, {"Id": "b", "Default": 5, "Max": 9}, {"Id": "c", "Default": 2, "Min": "0"},
        {"Id": "twice_a", "Formula": "a * 2"}"#;
    let hero = r#"{"Id": "hero", "Level": 4, "Traits": [{"Stat": "a", "Add": 3}, {"Stat": "a", "Percent": 50, "Formula": "level"}]}"#;
    checked(with_rig(&[("stat", stats), ("character", hero)], &["hero"], |rig| {
        [(0, 2), (1, 10), (2, -8)]
            .into_iter()
            .for_each(|(stat, amount)| _ = checked(rig.act(0, &Act::AddBonus(stat, fraction(amount)))));
        assert_eq!(shown(rig, "a b c twice_a"), "29(+17) 9(-6) 0(+6) 57");
    }));
}

#[test]
fn own_entry_beats_archetype_beats_formula_beats_default() {
    let stats = r#"{"Id": "hp", "Formula": "30 + vit * 6 + level * 4"}, {"Id": "a", "Formula": "7"}, {"Id": "b", "Formula": "7"},
        {"Id": "c", "Default": 1, "Formula": "2 + level"}, {"Id": "vit", "Default": 3}, {"Id": "e", "Default": 9, "Formula": "1"}"#;
    let class = r#"{"Id": "knight", "Stats": {"a": 1, "b": "6 + level * 2", "e": "2 +* 3"}}"#;
    let hero = r#"{"Id": "hero", "Level": 3, "Archetype": "knight", "Stats": {"A": "12"}}"#;
    let (numbers, warnings) =
        sheet(&[("stat", stats), ("archetype", class), ("character", hero)], "a b c hp e");
    assert_eq!(numbers, "12 12 5 60 9");
    assert!(warnings.len() == 1 && warnings[0].starts_with("broken formula, so the stat has its `Default`"));
}

#[test]
fn percents_add_up_and_are_exact() {
    let stats =
        r#"{"Id": "a", "Default": 50}, {"Id": "b", "Default": 50}, {"Id": "c", "Formula": "ceil(b)"}"#;
    let hero = r#"{"Id": "hero", "Traits": [{"Stat": "a", "Percent": 10}, {"Stat": "a", "Percent": 5}, {"Stat": "b", "Percent": 10}]}"#;
    assert_eq!(
        sheet(&[("stat", stats), ("character", hero)], "a b c"),
        ("58(+8) 55(+5) 55".to_owned(), vec![])
    );
}

#[test]
fn a_loop_reads_zero_and_is_spelled_out() {
    let (numbers, warnings) = sheet(
        &[("stat", r#"{"Id": "a", "Formula": "b + 1"}, {"Id": "b", "Formula": "a + 1 + vitt"}"#)],
        "a b",
    );
    assert_eq!(numbers, "2 1");
    assert_eq!(
        warnings,
        ["`a` reads as 0 here, since stats form a loop: a -> b -> a", "unknown name `vitt` reads as 0"]
    );
}

#[test]
fn an_approximate_stat_is_named_and_one_that_could_overflow_is_refused() {
    let (numbers, warnings) =
        sheet(&[("stat", r#"{"Id": "a", "Default": 200}, {"Id": "b", "Formula": "sqrt(a) * 10"}"#)], "b");
    assert!(numbers == "141" && warnings[0].starts_with("the stat `b` is approximate"), "{warnings:?}");
    let stats = |limits| {
        format!(r#"{{"Id": "a", "Default": 900}}, {{"Id": "b", "Formula": "a * a * a * a"{limits}}}"#)
    };
    let refusal = with_rig(&[("stat", &stats(""))], &["hero"], |_| {}).unwrap_err().message;
    assert!(refusal.contains("`b` could grow too large") && refusal.contains("`Max`"), "{refusal}");
    assert!(sheet(&[("stat", &stats(r#", "Min": 0, "Max": 999"#))], "b").0.starts_with("999("));
}

#[test]
fn patches_and_extends_change_what_packs_define() {
    let files = [
        ("manifest.json", r#"{"depends": ["classic"]}"#),
        ("stat", r#"{"Id": "luk", "Default": 1}"#),
        (
            "character",
            r#"{"Id": "wolf", "Level": 2, "Stats": {"agi": 7, "cha": 1}}, {"Id": "hero", "Extends": "wolf", "Stats": {"int": 2}}"#,
        ),
        (
            "patches/character.json",
            r#"{"Items": [{"Id": "WOLF", "Stats": {"str": 5, "cha": null}}, {"Id": "*", "Stats": {"str": 9, "vit": 5}}]}"#,
        ),
        (
            "patches/stat/more.json",
            r#"{"Items": [{"Id": "mag", "Formula": "int * 50"}, {"Id": "mp", "$delete": true}]}"#,
        ),
    ];
    // The hero's own `str` comes from the patch for all, and so hides the wolf's.
    assert_eq!(sheet(&files, "str agi cha luk hp def mag").0, "9 7 5 1 31 2 100");
}

#[test]
fn binds_feed_combat_and_a_character_with_no_sheet_keeps_its_numbers() {
    let characters = r#"{"Id": "hero", "Glyph": "@", "Archetype": "classic/warrior"},
        {"Id": "goblin", "Glyph": "g", "Health": 99, "Defence": 3}"#;
    let combat = r#"{"Id": "d20", "Roll": 20, "Bonus": 0, "ArmourClass": "8 + b.defence + b.def / 2", "Hit": 1, "Damage": "a.attack", "MissDamage": 0}"#;
    let built = checked(Built::of(
        &[
            ("manifest.json", r#"{"depends": ["classic", "tutorial"]}"#),
            ("character", characters),
            ("combat", combat),
            ("floor", r#"{"Id": "cellar", "Rows": ["@g"]}"#),
        ],
        "en",
    ));
    let lines =
        Vec::from_iter(built.after(" pp").screen_text()[22..].iter().map(|line| line.trim().to_owned()));
    assert_eq!(
        lines,
        ["Health 42/42   Goblins 1", "You roll 20+0 against 12.", "You hit the goblin for 10."]
    );
    built.verified();
}

#[test]
fn a_classic_sheet_is_within_its_budget() {
    let built = Built::upon("classic", &[]);
    let bytes: usize =
        built.image.pieces().iter().filter(|piece| piece.segment == "SHEET").map(|piece| piece.size).sum();
    let cycles = built.verified().longest_sheet_cycles;
    assert!((1..=1200).contains(&bytes) && (1..=3000).contains(&cycles), "{bytes} bytes, {cycles} cycles");
}

#[test]
fn the_short_division_is_right_for_every_divisor() {
    let built = Built::upon("classic", &[]);
    let (prg, mut rng) = (built.image.prg(), fastrand::Rng::with_seed(1));
    let program = Program { prg: &prg, image: &built.image };
    let mut machine = checked(Machine::load(program, Video::Pal, Ram::Junk(1), 1));
    let [entry, math_a, math_b] =
        ["divide_short", "math_a", "math_b"].map(|label| checked(machine.label(label)));
    let long = Range::new(0, u32::MAX.into());
    for divisor in 1..=255 {
        for dividend in
            [0, divisor - 1, divisor, 256 * divisor - 1, 256 * divisor, 0xFFFF, rng.i64(0..=0xFFFF)]
        {
            machine.write(math_a, long, dividend);
            machine.write(math_b, Range::new(0, 0xFFFF), divisor);
            machine.c64.call(entry, rng.u32(..).to_le_bytes(), 10_000).unwrap();
            assert_eq!(machine.read(math_a, long), dividend / divisor, "{dividend} / {divisor}");
        }
    }
}
