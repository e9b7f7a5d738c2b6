//! Feeds each of our parsers damaged copies of real input. It may refuse them, but never panic.
//!
//! `FUZZ_ROUNDS` makes a run longer, and `FUZZ_SEED` makes it another.

use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;
use rpg64_assembler::{Region, Source, link};
use rpg64_emu::Labels;
use rpg64_language::diagnostics::{Checked, Diagnostic, Location};
use rpg64_language::formula;

use super::support::{catalogue, checked};
use crate::assets::font::Font;
use crate::features::novel::Novel;
use crate::features::stats::book::Book;
use crate::features::story::scenario;
use crate::game::kinds::MODEL;
use crate::harness::discover::{Subject, TestFile};
use crate::harness::{Defaults, Reader};
use crate::pack::{self, Catalogue};

/// Apart by `|`: what lies at the edge of a type, of a token or of UTF-8.
const AWKWARD: &str = "0|-1|255|256|65535|65536|2147483648|4294967296|9223372036854775807|-9223372036854775808|\
    99999999999999999999999999999999999999999|1e999|0.|$|$ffff|$ffffffffffffffff|0x|%|\"|'|\\|“|”|(|)|{|}|[|]|\
    ,|.|..|:|::|=|==|->|#|;|+|-|*|^|<<|>>|<|@|${|\n|\t| |é|İ|ẞ|я|٣|½|😀|\u{a0}|\u{2028}|\u{301}";

/// The most that a scenario or a test file may have. Repeats of repeats would run to gigabytes.
const MAX_BYTES: usize = 1 << 20;

fn damaged(samples: &[String], rng: &mut Rng) -> String {
    let awkward = Vec::from_iter(AWKWARD.split('|'));
    let mut text = samples[rng.usize(..samples.len())].clone();
    for _ in 0..1 << rng.usize(..4) {
        let start = text.floor_char_boundary(rng.usize(..=text.len()));
        let word_length = text[start..].find(|c: char| !c.is_alphanumeric()).unwrap_or(text.len() - start);
        let end = text
            .floor_char_boundary(start + [0, 1, word_length, word_length, rng.usize(..20)][rng.usize(..5)]);
        let other = &samples[rng.usize(..samples.len())];
        let piece = match rng.usize(..16) {
            0..2 => String::new(),
            2..8 => awkward[rng.usize(..awkward.len())].to_owned(),
            8..11 => rng.choice(Vec::from_iter(other.split([' ', '\n']))).unwrap_or_default().to_owned(),
            11..13 => rng.choice(Vec::from_iter(other.split_inclusive('\n'))).unwrap_or_default().to_owned(),
            13..15 => rng.char(' '..='~').to_string(),
            _ => {
                let room = MAX_BYTES.saturating_sub(text.len()) / (end - start).max(1);
                text[start..end].repeat([2, 70, 3000][rng.usize(..3)].min(room))
            }
        };
        text.replace_range(start..end, &piece);
    }
    text
}

pub fn rounds_and_rng() -> (u64, Rng) {
    let setting =
        |name: &str, default: u64| std::env::var(name).map_or(default, |text| text.parse().unwrap());
    (setting("FUZZ_ROUNDS", 300), Rng::with_seed(setting("FUZZ_SEED", 1)))
}

/// `accepts` says whether the parser took the text.
fn fuzz(samples: &[String], mut accepts: impl FnMut(&str) -> bool) {
    let (rounds, mut rng) = rounds_and_rng();
    let mut accepted = 0;
    for round in 0..rounds {
        let text = damaged(samples, &mut rng);
        let outcome = catch_unwind(AssertUnwindSafe(|| accepts(&text)));
        accepted += u64::from(outcome.unwrap_or_else(|_| panic!("round {round} panicked on {text:?}")));
    }
    println!("{accepted} of {rounds} were accepted");
    assert!((1..rounds).contains(&accepted), "the damage must leave some texts sound, and not all");
}

/// Showing a message cuts the text at its place, which is half of what can go wrong.
fn shown<T>(outcome: Checked<T>, warnings: Vec<Diagnostic>) -> bool {
    let is_ok = outcome.is_ok();
    for diagnostic in warnings.into_iter().chain(outcome.err()).flat_map(Diagnostic::flattened).take(5) {
        assert!(!diagnostic.render().is_empty() && diagnostic.to_json().is_object());
    }
    is_ok
}

fn built_in(extension: &str) -> Vec<String> {
    let files = rpg64_rulepacks::names().into_iter().filter_map(rpg64_rulepacks::files).flatten();
    let wanted = files.filter(|(path, _)| path.extension().is_some_and(|end| end == extension));
    wanted.map(|(_, bytes)| String::from_utf8(bytes.to_vec()).unwrap()).collect()
}

#[test]
fn damaged_formulas_never_panic() {
    let samples = [
        "7 + level * 2",
        "floor((a.attack + rand(1, 6)) / 2) * (1 + critical)",
        "!(roll == 20) && -x % 3 >= 1.5 || max(a, b, 2) != clamp(sqrt(str), 0, 9) ^ 2",
        "if(level < 5, abs(hp), round(pow(.5, 2)))",
    ];
    fuzz(&samples.map(str::to_owned), |text| {
        let outcomes = [formula::parse(text).err(), formula::parse_condition(text, &|_| None).err()];
        assert!(outcomes.iter().flatten().all(|fault| text.get(fault.span.clone()).is_some()));
        outcomes[0].is_none()
    });
}

#[test]
fn damaged_scenarios_never_panic() {
    let mut catalogue = checked(Catalogue::load(
        &MODEL,
        &["classic".into(), "ferry".into()],
        "en",
        &[],
        |_| None,
        &mut Vec::new(),
    ));
    catalogue.scenarios.push(("damaged".to_owned(), Location::whole("", "")));
    fuzz(&built_in("scenario"), |text| {
        catalogue.scenarios.last_mut().unwrap().1 = Location::whole("damaged.scenario", text);
        let mut warnings = Vec::new();
        let source = &mut pack::Source { catalogue: &catalogue, warnings: &mut warnings };
        let outcome = scenario::File::read_all(source).and_then(|files| {
            let (mut book, player) = (Book::read(source)?, scenario::player(&files, &catalogue));
            book.person(player.text()?, &player.at, source)?;
            scenario::Script::read(&files, &[], &mut book, source)
        });
        shown(outcome, warnings)
    });
}

#[test]
fn damaged_patches_and_includes_never_panic() {
    let samples = [
        r#"{"Items": [{"Id": "*", "Loot$add": [${../loot.inc}], "Stats": {"a": null}}, /* "${x}" */
            {"Id": "b", "Extends": "a", "Loot$remove": ["gem"]}, {"Id": "c", "$delete": true}]}"#,
        r#"{"Items": [{"Id": "a", "Name": "\"${x}", "Loot$set": [${ ../loot.inc }], // é
            "Traits$add": {"$key": ["Stat"], "$items": [{"Stat": "a", "Add": 1}]}}]}"#,
    ];
    fuzz(&samples.map(str::to_owned), |text| {
        let files = [
            ("character", r#"{"Id": "a"}, {"Id": "b", "Extends": "c"}, {"Id": "c"}"#),
            ("loot.inc", r#"{"ItemId": "gem"}"#),
            ("patches/character.json", text),
        ];
        let mut warnings = Vec::new();
        shown(catalogue(&files, "en", &mut warnings), warnings)
    });
}

#[test]
fn damaged_bdf_fonts_never_panic() {
    let samples = [
        "STARTFONT 2.1\nFONTBOUNDINGBOX 8 8 0 -1\nCHARSET_REGISTRY \"ISO8859\"\nCHARSET_ENCODING \"7\"\n\
         STARTCHAR iota\nENCODING 233\nBBX 4 2 1 0\nBITMAP\nF0\n90\nENDCHAR\n",
        "STARTFONT 2.1\nFONTBOUNDINGBOX 12 12 -1 -2\nSTARTCHAR iota\nENCODING 953\nBBX 12 9 0 -2\nBITMAP\n\
         0000\n0F00\n0900\n0000\nENDCHAR\n",
    ];
    let (folder, settings) = (tempfile::tempdir().unwrap(), [("font".to_owned(), "a.bdf".to_owned())]);
    fuzz(&samples.map(str::to_owned), |text| {
        std::fs::write(folder.path().join("a.bdf"), text).unwrap();
        let catalogue = checked(Catalogue::load(
            &MODEL,
            &[folder.path().into()],
            "en",
            &settings,
            |_| None,
            &mut Vec::new(),
        ));
        let outcome = Font::new(&catalogue).and_then(|mut font| {
            font.encode("ι", &catalogue, &Location::whole("a text", "ι"))?;
            font.check_complete()
        });
        shown(outcome, Vec::new())
    });
}

#[test]
fn damaged_assembly_never_panics() {
    let samples = [
        "SIZE = 2 * (3 + 1) << 1\n.segment \"ZEROPAGE\"\ncell: .res SIZE / 4\n.segment \"CODE\"\n.proc main\n\
         lda #<table\n@loop: sta (cell),y\nasl a\nldx cell+1,y\nbne @loop\njmp (table)\n.endproc\n\
         .segment \"RODATA\"\ntable: .word main, __MAIN_LAST__ - 1\n.byte \"a;\", '0', %101 & $ff, >main, -1 & 7\n",
        "FAST = 1\n.proc main ; a comment\n.if FAST > 0\nbeq @far\n.else\nnop\n.endif\n.res 200\n@far: rts\n.endproc\n",
        "N = 3\nmain: lda (N,x)\n.assert N > 1, error, \"low\"\n.repeat N, i\n.byte i * N\n.endrepeat\n",
    ];
    let regions = [
        Region::working("ZP", 0x10..0x20, &["ZEROPAGE"]),
        Region::loaded("MAIN", 0xF000..0x1_0000, &["CODE", "RODATA"]),
    ];
    fuzz(&samples.map(str::to_owned), |text| {
        let image = link(&[Source::new("damaged.s", text)], &regions, &["main"]);
        image.map(|image| (image.prg(), image.map(), image.vice_labels())).is_ok()
    });
}

#[test]
fn damaged_test_files_never_panic() {
    let folder = tempfile::tempdir().unwrap();
    let prg = folder.path().join("game.prg");
    std::fs::write(&prg, [0x01, 0x08, 0x60]).unwrap();
    std::fs::write(prg.with_extension("lbl"), "al C:0801 .start\nal C:ffff .last\n").unwrap();
    std::fs::write(folder.path().join("a.inc"), "press a\n").unwrap();
    let steps = [
        "test a\nvideo pal ntsc\nram 00 ff random\nseed 1 2\nguards reads stack\ntimeout 9\nbudget 7000\nrun start",
        "press q space ctrl+1\ntype \"run{return}\\\"\"\nhold a b\nrelease\njoystick 2 up fire # why",
        "poke word start+2 $0c -3\ncall start a=1 carry=1\nprotect start..last\nexpect bytes last-1 == %11 0x0c",
        "wait frames 3\nwait label start\nwait exit 1\nwait crash \"JAM\"\nwait no text \"a\"\nexpect long 2 >= -1",
        "expect text \"a\" at 24 0\nexpect colour 1 2 == light blue\nexpect cycles < 9\nexpect screen a.txt",
        "test a\nrepeat 3\nrepeat 2 times press a\nwait cycles 99\nend\nsnapshot s\ntest b\nfrom s\ninclude a.inc",
        "load game.prg\nexpect byte start&$20 != 0\nwait signed word 2 < x\nprint bytes last 9\nprint a & 1",
        "loading timed\ninsert blank disk\nfill disk 3\nwrite protect on\ndrive off\neject\npower cycle",
        "expect no file \"A\"\nwait file \"A\" size > free blocks\nexpect file \"A*\" bytes 2 == 1 $ff",
        "expect sprite 7 at 511 0\nwait no sprite 0 hits sprite\nexpect voice 3 waveform == pulse+noise",
    ];
    fuzz(&[built_in("c64test"), steps.map(str::to_owned).to_vec()].concat(), |text| {
        let file = TestFile {
            path: folder.path().join("game.c64test"),
            // So that no path leads out of the folder.
            contents: Location::whole("damaged.c64test", text.replace('/', "").replace(" \\", " ")),
            built_in: None,
            subject: Some(Subject::Prg(prg.clone())),
            only_for: None,
        };
        let mut warnings = Vec::new();
        let outcome = Reader::new(Defaults::default(), &mut warnings).cases(&file);
        shown(outcome, warnings)
    });
}

#[test]
fn damaged_label_files_never_panic() {
    let samples = [
        "al 000840 ._main\nal C:0801 .start\n\nal 801 .start\nbreak 0810\n",
        ".label start=$801\n.namespace game {\n  .label loop=$810\n  .namespace inner {\n.label a=2049 {\n}\n}\n}\n",
        "\tstart\t= $801\t; ?\ncount = 12\nname = \"text\"\n",
    ];
    fuzz(&samples.map(str::to_owned), |text| {
        Labels::parse(text)
            .is_ok_and(|labels| [0, 0x810, 0xFFFF].iter().all(|at| !labels.describe(*at).is_empty()))
    });
}

#[test]
fn damaged_notes_and_steps_never_panic() {
    let samples = [
        "@own c4:4 d#4 eb4:2 r - !kick | low+5*2 low-12\nloop +0:2 +4 noise off c6:3",
        "low*3 @major a4:32 -:16 |\nsaw -12 on pulse a#7",
    ];
    fuzz(&samples.map(str::to_owned), |text| {
        let (notes, steps) = text.split_once('\n').unwrap_or((text, ""));
        let tune =
            serde_json::json!({"Id": "a", "Patterns": {"low": "c3:8 g3"}, "Voices": [notes]}).to_string();
        let instrument = serde_json::json!({"Id": "own", "Steps": steps}).to_string();
        let files =
            [("tune", tune.as_str()), ("instrument", &instrument), ("scenarios/a.scenario", "music a")];
        let mut warnings = Vec::new();
        let outcome = catalogue(&files, "en", &mut warnings).and_then(|it| Novel::read(&it, &mut warnings));
        shown(outcome, warnings)
    });
}
