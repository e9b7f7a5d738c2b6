//! The sources are real ca65: it must assemble them to the same bytes.

use std::process::Command;

use rpg64_assembler::{Placed, Region, Source};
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
const FLAT_CONFIG: &str = "MEMORY { MAIN: start = 0, size = $10000; } SEGMENTS { CODE: load = MAIN; }";

/// What ca65 and ld65 make of a text.
fn assembled(text: &str, config: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("all.s"), text).unwrap();
    std::fs::write(folder.path().join("all.cfg"), config).unwrap();
    for (tool, arguments) in [("ca65", "all.s -o all.o"), ("ld65", "-C all.cfg all.o -o all.bin")] {
        let output = Command::new(tool).args(arguments.split(' ')).current_dir(&folder).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }
    std::fs::read(folder.path().join("all.bin")).unwrap()
}

fn assert_equal(ours: &[u8], theirs: &[u8]) {
    let first_difference = ours.iter().zip(theirs).position(|(a, b)| a != b);
    assert_eq!((ours.len(), first_difference), (theirs.len(), None));
}

/// ld65 drops nothing, so every piece is made a root.
fn assert_same_bytes(sources: &[Source], regions: &[Region], config: &str) {
    let pieces = rpg64_assembler::outline(sources).unwrap();
    let roots = Vec::from_iter(pieces.iter().map(|piece| piece.name.as_str()));
    let image = rpg64_assembler::link(sources, regions, &roots).unwrap();
    let ours = image.prg();
    let text: String = sources.iter().map(Source::text).collect();
    // ca65 reads once, so it takes a name that is defined later for an address outside the zero page.
    let variables = pieces.iter().filter(|piece| piece.segment == "ZEROPAGE").map(|piece| &*piece.name);
    let constants = text.lines().filter_map(|line| Some(line.split_once(" = ")?.0.trim_end()));
    let small = constants.filter(|name| image.value(name).is_some_and(|value| value < 0x100));
    let early: String = variables.chain(small).map(|name| format!(".globalzp {name}\n")).collect();
    assert_equal(&ours[2..], &assembled(&format!(".import __MAIN_LAST__\n{early}{text}"), config));
}

/// The game as it is shipped: shrunk, and with pieces among the glyphs.
#[test]
#[ignore = "needs ca65 and ld65"]
fn ca65_assembles_the_text_of_a_linked_game_to_its_bytes() {
    for pack in ["tutorial", "ferry", "classic", "crawl"] {
        let Built { image, .. } = Built::upon(pack, &[]);
        let is_variable = |piece: &&Placed| ["ZEROPAGE", "BSS"].contains(&piece.segment.as_str());
        let (variables, loaded): (Vec<_>, Vec<_>) = image.pieces().iter().partition(is_variable);
        let mut text =
            String::from_iter(variables.iter().map(|cell| format!("{} = {}\n", cell.name, cell.address)));
        // The text runs on from region to region, so each piece is told its address.
        let mut pieces = loaded.iter().peekable();
        for line in image.flat_source(".byte", &str::to_owned).lines() {
            if let Some(piece) = pieces.next_if(|piece| line.strip_suffix(':') == Some(&piece.name)) {
                text += &format!(".org {}\n", piece.address);
            }
            text += &format!("{line}\n");
        }
        let prg = image.prg();
        let bytes_of =
            |piece: &&Placed| &prg[usize::from(piece.address - memory::PROGRAM) + 2..][..piece.size];
        let mut ours = Vec::from_iter(loaded.iter().map(bytes_of));
        // Pieces replace some of the font's bytes.
        let font = loaded.iter().position(|piece| piece.name == "font").unwrap();
        let font_start = ours[..font].concat().len();
        let theirs = assembled(&text, FLAT_CONFIG);
        ours[font] = &theirs[font_start..][..loaded[font].size];
        assert_equal(&ours.concat(), &theirs);
    }
}

/// The sources as they are written. Larger games have branches that only our linker can widen.
#[test]
#[ignore = "needs ca65 and ld65"]
fn ca65_assembles_the_game_to_the_same_bytes() {
    let regions = [
        Region::working("ZP", 0x03..0x100, &["ZEROPAGE"]),
        Region::loaded("MAIN", 0x0801..0x5000, &["STARTUP", "CODE", "RULES", "SHEET", "RODATA", "STORY"]),
        Region::loaded("FONT", 0x5000..0x5800, &["FONT"]),
        Region::working("WORK", 0x6000..0xC000, &["BSS"]),
    ];
    let built = Built::with(&[]);
    for seed in [None, Some(0xFEDC_BA98)] {
        let sources = [vec![rpg64_runtime::kernal_calls(false)], built.game.sources(seed)].concat();
        assert_same_bytes(&sources, &regions, GAME_CONFIG);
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
