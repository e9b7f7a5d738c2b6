//! The code for the idioms that matter most. Each file in `listings/` holds rules, a line of
//! dashes, and their code.
//!
//! The rules are also run. With `BLESS=1`, the code in the files is brought up to date.

use std::fs;
use std::path::Path;

use super::bench::Bench;

const DIVIDER: &str = "---\n";

/// The procedures, without their directives.
fn code_of(bench: &Bench) -> String {
    let text = bench.rules.text();
    let (_, procedures) = text.split_once(".segment \"RULES\"\n").unwrap();
    let line = |line: &str| match line.strip_prefix(".proc ") {
        Some(heading) => format!("{}:\n", heading.split(' ').next().unwrap()),
        None => format!("{line}\n"),
    };
    procedures.lines().filter(|line| *line != ".endproc").map(line).collect()
}

#[test]
fn each_idiom_compiles_to_its_listing_and_runs_as_it_is_interpreted() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/rules/tests/listings");
    let paths = Vec::from_iter(fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()));
    assert!(!paths.is_empty());
    for path in paths {
        let file = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
        let (rules, expected) = file.split_once(DIVIDER).unwrap();
        let bench = Bench::new(rules);
        assert!(bench.compare(0, 40) > 0, "{}", path.display());
        if std::env::var_os("BLESS").is_some() {
            fs::write(&path, format!("{rules}{DIVIDER}{}", code_of(&bench))).unwrap();
        } else {
            pretty_assertions::assert_eq!(expected, code_of(&bench), "{}", path.display());
        }
    }
}

#[test]
fn the_byte_ir_prints_a_step_for_each_byte() {
    let bench = Bench::new("saved gold: u16; entry fn earn(gain: u16 in ax) { gold = clamp(gold + gain); }");
    let expected = "fn earn
block0:
    gold = Add gold, gain
    gold+1 = Add gold+1, gain+1, carry
    if Carry() block2 else block1
block2:
    gold = Copy 255
    gold+1 = Copy 255
    Jump(block1)
block1:
    Return()
";
    pretty_assertions::assert_eq!(expected, crate::rules::show_ir(&bench.program).unwrap());
}
