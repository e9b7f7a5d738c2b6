//! The sources are real ca65: it must assemble them to the same bytes.

use std::process::Command;

use rpg64_assembler::{Region, Source};
use rpg64_backend::optimise::Goal;
use rpg64_runtime::memory;

use super::support::{Built, compile};
use crate::emit::standalone;

/// Roomier than a game's own layout, since nothing is dropped.
const GAME_CONFIG: &str = "MEMORY {
    ZP: start = $03, size = $FD, file = \"\";
    MAIN: start = $0801, size = $47FF, fill = yes, define = yes;
    FONT: start = $5000, size = $0800;
    WORK: start = $6000, size = $6000, file = \"\";
} SEGMENTS {
    ZEROPAGE: load = ZP, type = zp; STARTUP: load = MAIN; CODE: load = MAIN; RULES: load = MAIN;
    SHEET: load = MAIN, optional = yes; RODATA: load = MAIN; STORY: load = MAIN, optional = yes;
    FONT: load = FONT; BSS: load = WORK, type = bss;
}";
const FORMULA_CONFIG: &str = "MEMORY {
    ZP: start = $03, size = $FD, file = \"\";
    MAIN: start = $1000, size = $9000;
    WORK: start = $C000, size = $1000, file = \"\";
} SEGMENTS { ZEROPAGE: load = ZP, type = zp; RULES: load = MAIN; BSS: load = WORK, type = bss; }";

/// ld65 drops nothing, so every routine and label is made a root. One within an `.if` may not exist.
fn assert_same_bytes(sources: &[Source], regions: &[Region], config: &str) {
    let text: String = sources.iter().map(Source::text).collect();
    let mut depth = 0;
    let unconditional = text.lines().filter(|line| {
        depth += i32::from(line.starts_with(".if")) - i32::from(line.starts_with(".endif"));
        depth == 0
    });
    let labels = unconditional
        .filter_map(|line| line.strip_prefix(".proc ").or_else(|| Some(line.split_once(':')?.0)));
    let roots: Vec<&str> =
        labels.filter(|label| label.chars().all(|c| c.is_alphanumeric() || c == '_')).collect();
    let ours = rpg64_assembler::link(sources, regions, &roots).unwrap().prg();
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("all.s"), format!(".import __MAIN_LAST__\n{text}")).unwrap();
    std::fs::write(folder.path().join("all.cfg"), config).unwrap();
    for (tool, arguments) in [("ca65", "all.s -o all.o"), ("ld65", "-C all.cfg all.o -o all.bin")] {
        let output = Command::new(tool).args(arguments.split(' ')).current_dir(&folder).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }
    let theirs = std::fs::read(folder.path().join("all.bin")).unwrap();
    let first_difference = ours[2..].iter().zip(&theirs).position(|(a, b)| a != b);
    assert_eq!((ours.len() - 2, first_difference), (theirs.len(), None));
}

#[test]
#[ignore = "needs ca65 and ld65"]
fn ca65_assembles_the_game_to_the_same_bytes() {
    let random_floor = r#"{"Id": "cellar", "Rows": ["@?"], "Random": [{"Metatile": "g"}]}"#;
    let regions = [
        Region::working("ZP", 0x03..0x100, &["ZEROPAGE"]),
        Region::loaded("MAIN", 0x0801..0x5000, &["STARTUP", "CODE", "RULES", "SHEET", "RODATA", "STORY"]),
        Region::loaded("FONT", 0x5000..0x5800, &["FONT"]),
        Region::working("WORK", 0x6000..0xC000, &["BSS"]),
    ];
    for (built, seed) in [
        (Built::with(&[]), None),
        (Built::upon("ferry", &[]), None),
        (Built::upon("classic", &[]), None),
        (Built::upon("crawl", &[]), None),
        (Built::with(&[("floor", random_floor)]), Some(0xFEDC_BA98)),
    ] {
        assert_same_bytes(&built.game.sources(seed), &regions, GAME_CONFIG);
    }
}

#[test]
#[ignore = "needs ca65 and ld65"]
fn ca65_assembles_every_helper_to_the_same_bytes() {
    for (text, ranges) in [
        ("a * b + a % b + floor(sqrt(a)) + rand(0, a) + chance(a / 7)", "a=0..999 b=1..99"),
        ("a ^ 0.7", "a=1..9999"),
    ] {
        let routine = compile(text, ranges, Goal::Size).unwrap();
        assert_same_bytes(&standalone::sources(&routine), &memory::formula_regions(), FORMULA_CONFIG);
    }
}
